"""Where the words leave one case of an argument for another, so that what was supposed no longer holds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto

from .outline import FIRST_ITEM, FORMULA, NEXT_ITEM, Mention, Sentence

MAX_SENTENCES = 20  # between two formulas


class Turn(Enum):
    SENTENCE = auto()  # one that does not argue on from the last
    LIST = auto()
    ITEM = auto()  # after the first
    CASE = auto()  # "Case 1"
    LATER_CASE = auto()  # "Conversely", "For the inductive step"
    ALL_CASES = auto()  # "In both cases"
    OTHERWISE = auto()
    ASIDE = auto()  # "otherwise swap them", which leaves a supposition in force
    NEXT_IF = auto()  # "...; and if"
    SIBLING_IF = auto()  # a sentence that starts with "if", straight after another
    IF = auto()
    SUPPOSE = auto()
    DISMISSED = auto()  # "there is nothing to prove"
    CONTRADICTION = auto()


SAME_CASE = re.compile(
    r"\W*(?:then|thus|hence|so|therefore|in th(?:is|at) case|it follows|we (?:then|thus))\b", re.IGNORECASE
)
_OPENING = r"^\W*(?:(?:now|next|finally|first)\W+)?(?:(?:we|let us) (?:now |next |first )?)?"
_ABOUT = r"(?:(?:for|in|consider|treat|prove|turn to|to (?:prove|see|show)) )?(?:the )?"
_PART = r" (?:\w+ )?(?:cases?|directions?|implication|regime|situation|values)\b"
_EASY = r"(?:trivial(?:ly true)?|obvious|immediate|clear|vacuous)"
_PATTERNS = {
    Turn.ALL_CASES: r"\b(?:in (?:both|either|all|each) cases?|combining (?:\w+ ){0,2}cases)\b",
    Turn.LATER_CASE: rf"""{_OPENING}(?:conversely|in general\b|{_ABOUT}(?:converse\b|inducti\w+ (?:step|case)
        |(?:second|third|last|latter|other|opposite|reverse|remaining|general|larger|smaller){_PART}))""",
    Turn.CASE: rf"{_OPENING}(?:(?:sub)?case\b|{_ABOUT}(?:first|former|base|forward){_PART})",
    Turn.NEXT_IF: r"""(?:[;,]|\b(?:while|but))\s*(?:and\s*)?(?:if|when)\b|\bother hand\b
        |(?<=ed\s)otherwise|^_\s*otherwise\W*$""",
    Turn.OTHERWISE: r"\b(?:otherwise|else|other case|if not|(?:assume|suppose) the (?:opposite|contrary))\b",
    Turn.IF: r"\b(?:if|when(?:ever)?|either)\b",
    Turn.SUPPOSE: r"\b(?:suppose|assume)\b",
    Turn.DISMISSED: rf"""\b(?:(?:are|'re) done|nothing (?:\w+ )?to (?:prove|show|do)|holds trivially
        |trivially holds|(?:is|are) {_EASY})\b(?! that)""",
    Turn.CONTRADICTION: r"""(?<!for\s)(?<!for\sa\s)(?<!by\s)(?<!of\s)(?<!ward\sa\s)(?<!wards\sa\s)
        \b(?:contradict\w*|absurd\w*)""",
}
_TURN = re.compile(
    "|".join(
        f"(?P<{turn.name}>{pattern})"
        for turn, words in _PATTERNS.items()
        for pattern in [re.sub(r"\n *", "", words).replace(" ", r"\s+")]
    ),
    re.IGNORECASE,
)
_DIRECTION = re.compile(
    r"[\s(]*\\(?:(?:Long)?(?:[Rr]ight|[Ll]eft)arrow|implies|impliedby|su[bp]set(?:eq)?)[\s).:]*"
)
# A reason may follow these, so they close a case only with their sentence, or where the argument goes on.
_CLOSING = (Turn.DISMISSED, Turn.CONTRADICTION)
_GOES_ON = re.compile(r"\W*(?:and\s+)?(?:so|thus|hence|therefore|while|whereas|but)\b")
_ANNOUNCING = re.compile(r"\b(?:will|shall|aim|goal|want|seek)\b.*\bcontradiction", re.DOTALL)
_IF = re.compile(r"\W*(?:if|when)\b(?!\W*(?:we|moreover|further|in\s+addition|also))", re.IGNORECASE)
_ASIDE = re.compile(r"\botherwise\b[^;]*\b(?:swap|exchange|replace|trivial|done|nothing|holds)", re.I)


def turns_before(mention: Mention, last: Mention | None) -> Iterator[Turn]:
    """Those in the words since the last formula of its scope."""
    sentence = mention.sentence
    if last and last.sentence is sentence:
        yield from _turns(sentence, last.position + 1, mention.position)
    else:
        between: list[Sentence] = []
        earlier = sentence.previous
        while earlier and not (last and earlier is last.sentence) and len(between) < MAX_SENTENCES:
            between.append(earlier)
            earlier = earlier.previous
        if last:
            yield from _to_its_end(last.sentence, last.position + 1)
        for other in reversed(between):
            yield Turn.SENTENCE
            yield from _to_its_end(other, 0) if other.scope is mention.scope else ()
        yield from [] if SAME_CASE.match(sentence.words) else [Turn.SENTENCE]
        yield from _turns(sentence, 0, mention.position)
    if _DIRECTION.fullmatch(mention.maths.text) and FORMULA not in mention.before:
        yield Turn.CASE


def _to_its_end(sentence: Sentence, start: int) -> Iterator[Turn]:
    yield from _turns(sentence, start, len(sentence.words))
    for match in () if _ANNOUNCING.search(sentence.words) else _TURN.finditer(sentence.words):
        if (turn := Turn[match.lastgroup or ""]) in _CLOSING and not _GOES_ON.match(
            match.string, match.end()
        ):
            yield turn


def _turns(sentence: Sentence, start: int, end: int) -> Iterator[Turn]:
    if not start and sentence.previous and _IF.match(sentence.words) and _IF.match(sentence.previous.words):
        yield Turn.SIBLING_IF
    for number, words in enumerate(re.split(f"([{FIRST_ITEM}{NEXT_ITEM}])", sentence.words[start:end])):
        if number % 2:
            yield Turn.LIST if words == FIRST_ITEM else Turn.ITEM
            continue
        is_opening = number > 0 or not start  # elsewhere a "_" keeps the patterns for openings from matching
        for match in _TURN.finditer(words if is_opening else "_ " + words):
            turn = Turn[match.lastgroup or ""]
            if turn not in _CLOSING or _GOES_ON.match(match.string, match.end()):
                yield Turn.ASIDE if turn is Turn.OTHERWISE and _ASIDE.search(words) else turn
