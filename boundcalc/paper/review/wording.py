"""What the English around a formula says of it: assumed or asserted, with which reason, of what kind."""

from __future__ import annotations

import re
from enum import Enum

from .outline import FORMULA, Mention


class Role(Enum):
    DEFINITION = "a definition"
    HYPOTHESIS = "a hypothesis"
    CASE = "a hypothesis of one case"
    RANGE = "the range of a variable"
    REASON = "a fact that is given as a reason"
    ASSERTION = "an assertion"
    GOAL = "a condition or a goal, which is not asserted"


_CUES = {
    Role.GOAL: r"""(want|wish|like|need|have|remains?|aim|goal is|suffices|sufficient|enough|order|going)
        ( to( \w+)?)( show| prove| have| ensure| get| obtain| verify| check| satisfy| guarantee
        | establish| find| make)
        |(will|shall|must|let us|let's|now) (show|prove|have)|we (want|need|claim)|goals?
        |to (show|prove|ensure|guarantee)|if and only if|iff|equivalent(ly| to)|whether|solv(e|es|ing)
        |solutions?( \w+)? (of|to)|roots? of|subject to|constraints?|equations?(?! \\ref)|contradict\w*|not
        |unless|is said to|is called|we say|event|ideally|hope""",
    Role.CASE: r"""if|when(ever)?|(?<!this\s)(?<!that\s)(?<!which\s)case|as soon as|as long as|provided
        |on the event""",
    Role.DEFINITION: r"""(defin|denot)(e|es|ed|ing)( by| as)?|set(ting)?|put(ting)?|writ(e|ing)|where|with
        |cho(ose|osing|ice)|tak(e|ing)|pick(ing)?|let(ting)?|given by|introduc(e|ing)|plugging in
        |substituting""",
    Role.HYPOTHESIS: r"""(suppos|assum)(e|es|ing)|assumptions|conditions?|fix(ed|ing)?|given|consider
        |requir(e|ing)|such that|s\.t\.?|satisfying|(that|which|to) satisf(y|ies)""",
    Role.RANGE: r"for( (all|any|every|each|some|a|fixed))?|any|every|each|all",
    Role.REASON: r"since|because|as|us(e|es|ed|ing)|from|recall(ing)?|by|fact that|due to",
    Role.ASSERTION: r"""then|thus|hence|therefore|so|whence|consequently|it follows|holds?|that is|i\.e
        |we( \w+)? (have|get|obtain|see|find|conclude|deduce|know|arrive at|bound|write)
        |one( \w+)? (has|gets|obtains|finds)|(giv|yield|impl|show|lead|mean|prov)(e|es|s|ies|ying|ing)
        |yield|show|not(e|ice|ing) that|observ(e|ing)|satisf(y|ies)|(this|that|which) case|clearly|becomes?
        |finally|moreover|furthermore|similarly""",
}
_CUE = re.compile(
    "|".join(
        rf"\b(?P<{role.name}>{pattern})\b"
        for role, words in _CUES.items()
        for pattern in [re.sub(r"\n *", "", words).replace(" ", r"\s+")]
    ),
    re.IGNORECASE,
)
_NAMES_A_PLACE = re.compile(
    r"\b(?:from|to|over|at|through|until)\s*$", re.IGNORECASE
)  # "from t = 1 to t = T"
_CHOICE = re.compile(r"set|cho|tak|pick|plug|subst|put", re.IGNORECASE)
_EXISTENCE = re.compile(r"\bthere(?:\s+\w+)?\s+(?:is|are|exists?)\b", re.IGNORECASE)
_REASONS = re.compile(
    r"\\(?:eq|c|auto)?ref|\\cite|\b(?:by|since|because|using|use[sd]?|from|follows|due|thanks|apply(?:ing)?"
    r"|lemma|theorem|assumption|hypothesis|independen\w+|inequality|property|definition|def|i\.?i\.?d"
    r"|plugging|substituting|inserting|recall\w*|symmetry|convexity|optimality|unbiased\w*|orthogonal\w*)\b",
    re.IGNORECASE,
)
_CLASSICAL = (
    r"(?:triangle|triangular|cauchy\W+schwart?z|young|am\W+gm|jensen|markov"
    r"|chebyshev|h\S{1,4}lder|union\s+bound)"
    r"(?:['’]s)?\b(?:\s+inequality)?"
)
# A reason of this kind brings in nothing from outside.
_ROUTINE = re.compile(
    r"\b(?:by|using|from|follows\s+from|apply(?:ing)?)?\s*"
    r"(?:the\s+|a\s+)?(?:(?:simple|some|direct|basic|elementary)\s+)?"
    rf"(?:algebra|rearrang\w+|simplif\w+|expand\w+|telescop\w+|linearity"
    rf"|calculations?|computations?|{_CLASSICAL})",
    re.IGNORECASE,
)
_VAGUE = re.compile(
    r"(?:large|small|big)\s+enough|sufficiently|approximate\w*|roughly|asymptotic\w*|heuristic\w*|informal\w*"
    r"|up\s+to\s+(?:a\s+)?(?:const|log|univ|mult|lower|first|second)|ignor\w+|neglect\w*|contradict\w*|absurd"
    r"|may\s+(?:change|vary|differ)|line\s+to\s+line|impossible|wrong|incorrect\w*|false|mistake|modulo",
    re.IGNORECASE,
)
_SORTS = {
    "integer": r"integers?|natural\s+numbers?",
    "positive": r"(?<!non-)(?<!non\s)positive(?!\s+(?:semi|def))",
    "nonnegative": r"non-?\s?negative",
    "random": r"random\s+(?:variables?|vectors?|matri\w+)|martingale|r\.v\.?",
    "vector": r"vectors?(?!\s+space)",
    "matrix": r"matri(?:x|ces)|operators?",
    "function": r"functions?|mapping|kernel",
}
_NAMES = rf"(?:{FORMULA}\s*(?:,|and|, and)\s*)*"


def role_of(mention: Mention) -> Role:
    """The role that the nearest cue before it gives.

    A comma after a formula closes that formula's clause: in "if x > 0, y > x" the second is asserted,
    unless the sentence goes on to its main clause.
    """
    before = mention.before[-400:]
    if _NAMES_A_PLACE.search(before) and re.fullmatch(r"\s*\\?\w+\s*=[^=<>]*", mention.maths.text):
        return Role.GOAL
    cues = list(_CUE.finditer(before))
    if not cues:
        return Role.DEFINITION if mention.scope.kind == "definition" else Role.ASSERTION
    role, since = Role[cues[-1].lastgroup or ""], before[cues[-1].end() :]
    if role is Role.HYPOTHESIS and _EXISTENCE.search(before) and cues[-1][0][:2] in ("su", "s."):
        return _asserted(cues[:1]) if cues[0].start() < 4 else Role.ASSERTION  # "there is an x such that"
    if role is Role.ASSERTION:
        return _asserted(cues[:-1])
    if role is Role.GOAL or not re.search(r"[,:;]", since):
        is_bare_reason = role is Role.REASON and mention.maths.environment and FORMULA not in since
        return Role.ASSERTION if is_bare_reason or _is_main_clause(mention, role, since) else role
    if FORMULA not in since and not re.fullmatch(r"[\w\s]*:\s*", since):
        return Role.ASSERTION
    goes_on = role in (Role.DEFINITION, Role.HYPOTHESIS) and cues[0].lastgroup != Role.ASSERTION.name
    if mention.maths.environment:
        return (
            role
            if FORMULA not in since or (goes_on and "and" in since.split(FORMULA)[-1])
            else Role.ASSERTION
        )
    is_listed = re.fullmatch(rf".*{FORMULA}\s*,\s*(?:and\s*)?", since, re.DOTALL)
    is_last = not re.search(rf"[a-z]{{2}}|{FORMULA}", mention.after)
    return role if is_listed and (goes_on or not is_last or cues[0].start() > 8) else Role.ASSERTION


def _asserted(earlier: list[re.Match[str]]) -> Role:
    """In "suppose that we have x > 0", the assertion is inside a hypothesis."""
    if earlier and (role := Role[earlier[-1].lastgroup or ""]) in (Role.HYPOTHESIS, Role.GOAL, Role.CASE):
        last = earlier[-1]
        rest = last.string[last.end() :]
        if FORMULA not in rest and "," not in rest and not re.search(r"\bthen\b", rest, re.IGNORECASE):
            return role
    return Role.ASSERTION


def _is_main_clause(mention: Mention, role: Role, since: str) -> bool:
    """A display straight after the formula of a subordinate clause, as in "for all x > 0 [display]"."""
    is_next = re.search(rf"{FORMULA}\s*$", since) is not None
    return bool(mention.maths.environment) and role is not Role.GOAL and (is_next or role is Role.RANGE)


def has_cue(mention: Mention) -> bool:
    """Whether words such as "we have" or "so" lead straight to it."""
    cues = list(_CUE.finditer(mention.before[-100:]))
    rest = cues[-1].string[cues[-1].end() :] if cues else "none"
    return re.fullmatch(r"(?:\W|that|also|and)*", rest) is not None


def is_choice(mention: Mention) -> bool:
    """Whether it gives a parameter a value for the argument at hand, as "taking" does."""
    cues = list(_CUE.finditer(mention.before[-400:]))
    return bool(cues and _CHOICE.match(cues[-1][0]))


def follows_a_noun(mention: Mention) -> bool:
    phrase = r"\b(?:an?|the|with|some)(?:\s+(?!(?:of|for|that|case|event|where|when|if)\b)[\w-]+){1,3}\s*$"
    return re.search(phrase, mention.before[-80:], re.IGNORECASE) is not None


def restricts(remark: str) -> bool:
    """Whether a remark may be a condition on its step."""
    words = re.sub(r"\b(?:for (?:all|any|every|each)|if|when|where|for) \$[^$]*[<>=][^$]*\$", "", remark)
    return bool(re.search(r"\b(?:for|if|when|whenever|provided|assuming|unless|on|under|w\.p|with)\b", words))


def ends_a_case(mention: Mention) -> bool:
    since = mention.before.rpartition(FORMULA)[2]
    is_next_case = FORMULA in mention.before and re.search(
        r"(?:[;,]|\b(?:while|but))\s*(?:and\s*)?(?:if|when)\b", since
    )
    return bool(is_next_case or re.search(r"\b(?:otherwise|else|other hand|other case)\b", since, re.I))


def explanation(mention: Mention) -> str:
    """The words that may justify a display: its own sentence, and the next if that looks back at it."""
    following = mention.sentence.following
    looks_back = following and re.search(
        r"\b(?:here|above|last|first|second|third|final|step|line|(?:in)?equalit\w+|we\s+(?:have\s+)?used)\b",
        following.words,
        re.IGNORECASE,
    )
    return mention.sentence.words + (following.words if following and looks_back else "")


def cites_a_reason(words: str) -> bool:
    return bool(_REASONS.search(_ROUTINE.sub(" ", words)))


def names_an_inequality(words: str) -> bool:
    return re.search(rf"\b{_CLASSICAL}", words, re.IGNORECASE) is not None


def is_loose(words: str) -> bool:
    """Whether the text admits that the step is not meant exactly, or not meant to be true."""
    return bool(_VAGUE.search(words))


def sorts_of(mention: Mention) -> set[str]:
    """What "a positive integer n" or "let X and Y be random vectors" says of the names in a formula."""
    described = re.match(rf"\s*(?:(?:,|and)\s*{FORMULA}\s*)*(?:be|is|are)\b([^,.;{FORMULA}]*)", mention.after)
    words = (
        re.split(r"\b(?:of|on|in|with|that|which|for|over|from|and|to)\b", described[1])[0]
        if described
        else ""
    )
    words += " " + " ".join(re.sub(rf"{_NAMES}$", "", mention.before[-80:]).split()[-2:])
    if re.search(rf"\b(?:of|on|in|to|by|for|is|not|that|and|with)\s*$|[,{FORMULA})]\s*$", words):
        words = words[: words.rfind(" ", 0, max(words.rfind(" "), 0)) + 1]
    return {
        sort for sort, pattern in _SORTS.items() if re.search(rf"\b(?:{pattern})\b", words, re.IGNORECASE)
    }
