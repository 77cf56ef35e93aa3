"""Text to tokens. Plain text and LaTeX differ here in little but how letters form names."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from ..limits import MAX_NESTING
from .calls import function_named
from .layout import DISPLAYS, SIZES, WIDE_SPACE, Note, argument_at, without_comments, without_decoration
from .spelling import COMBINING, GREEK_NAMES, KEYWORDS, OPERATORS, PROSE, SYMBOLS, VARIANTS
from .tree import APART, NEW_COLUMN, NEW_ROW, SPACED, TOUCHING, Node, Source

Piece = tuple[str, str]

_WORD = r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*"
_DIGITS = r"[0-9]+(?:_[0-9]{3})*(?:(?:\{,\}|\\,)[0-9]{3}(?![0-9]))*"
_NUMBER = rf"(?:{_DIGITS}(?:\.[0-9]+|\.(?=[eE][-+]?[0-9]|\s*[-+*/)<>=]))?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵃᵇᶜᵈᵉʲˡᵏᵐᵖʳˢᵗˣʸᵀᴺᴷᵅᵝᐟ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_TEXT_FONTS = "text(?:rm|it|sf|tt|sc|bf|sl|md|normal|up)?|emph|mbox|hbox|condition\\*?|tag|[cC]?ref|eqref"
_MATH_FONTS = "operatorname\\*?|mathrm|mathit|mathsf|mathtt|mathop"
_BOLD_WORDS = "Pr|Tr|tr|Var|Cov"
_LEFT, _RIGHT = r"\\(?:m?left|[bB]igg?l)\s*", r"\\(?:m?right|[bB]igg?r)\s*"
_BAR = r"(?:\\?\||\\[vV]ert(?![A-Za-z])|[<>])"


@cache
def _scanner(latex: bool) -> re.Pattern[str]:
    """Compiled on first use, since most programs need only one of the two."""
    patterns = _LATEX if latex else _PLAIN
    shared = {
        "number": _NUMBER,
        "raised": f"[{_RAISED}]+",
        "lowered": f"[{_LOWERED}]+",
        "symbol": r"==>|\.\.\.?|\*\*|//|&&|[<>=!:~]=|=[<>:]|<[<>~]|>[>~]|->|(?s:.)",
    }
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in (patterns | shared).items()))


_SPACE = rf"[^\S\n{WIDE_SPACE}]+|[\u200b-\u200d\u2060-\u2062\ufeff]"
_QUANTIFIER = r"[Ff]or\s+(?:all|any|every|each)(?:\s+integers?)?(?![A-Za-z0-9_])"
_PLAIN = {
    "quantifier": _QUANTIFIER,
    "call": r"forall(?=\()",
    "member": rf"{_WORD}_(?=\[)",
    "space": rf"{_SPACE}|&(?=\s*[<>=≤≥])",
    "apart": rf"\n|#.*|{WIDE_SPACE}",
    "code": r"__\w+|lambda(?:\s+\w+(?:\s*,\s*\w+)*)?\s*:",
    "quoted": r"""`[^`]+`|"[-+]"|'[-+]'(?=\s*\))""",
    "word": rf"log(?=_(?:[0-9]+|[a-z])[ (])|lambda_(?![\w(])|{_WORD}(?:\.{_WORD})*",
}
_MEASURED = r"\s*[-+]?[0-9.]+\s*(?:pt|e[mx]|[mc]m|mu|in|bp|pc|sp|fil+)"
_LENGTH = rf"(?:{_MEASURED}|[-+0-9. ]*\\(?:jot|[a-z]+(?:skip|amount|sep|indent|width|height|length)))"
_LATEX = {
    "quantifier": _QUANTIFIER,
    "row": rf"\\\\\*?(?:\[{_LENGTH}\s*\]| +\[{_MEASURED}\s*\])?|\\(?:cr|newline)(?![A-Za-z])",
    "column": "&",
    "apart": rf"\\(?:q?quad|hfill)(?![A-Za-z])|\$+|\\[][()]|{WIDE_SPACE}",
    "opens": _LEFT + _BAR,
    "closes": _RIGHT + _BAR,
    "sized": rf"{SIZES}\{{(?:[][()|]|\\[{{}}|])\}}",
    "space": rf"{_SPACE}|\n|~|(?:[_^]\s*)?\{{(?:\s|\\[,;:!])*\}}|\\[,;:!>/\s]|\\$"
    rf"|(?:{_LEFT}|{_RIGHT})\.|{SIZES}"
    rf"|\\begin\{{align(?:ed)?at\*?\}}\{{\d+\}}|\\(?:begin|end)\{{{DISPLAYS}\}}(?:\[[tbc]\])?"
    rf"|\\(?:[mhv]skip|m?kern){_LENGTH}(?:\s*(?:plus|minus){_MEASURED})*|\\penalty\s*-?[0-9]+"
    r"|\\(?:(?:display|text|script|scriptscript)style|(?:no)?limits|nonumber|notag|qed(?:here)?|boxed|ensuremath"
    r"|en(?:space|skip)|(?:neg)?(?:thin|med|thick)space|xspace|(?:allow|good|no)?break|(?:small|med|big)skip|hline"
    r"|relax|(?:math)?strut|tiny|small|(?:footnote|script|normal)size|[lL]arge|selectfont|centering"
    r"|IEEEeqnarraynumspace|IEEE(?:no|yes)(?:sub)?number)(?![A-Za-z])",
    "font": rf"\\(?:{_MATH_FONTS})\s*\{{(?:[A-Za-z0-9. ~-]|\\[_,; ])*\}}|\{{\\(?:rm|sf|it|tt)\s[^{{}}\\]*\}}"
    rf"|\\mathbf\s*\{{(?:{_BOLD_WORDS}|\{{(?:{_BOLD_WORDS})\}})\}}",
    "text": rf"\\(?:{_TEXT_FONTS})(?![A-Za-z])",
    "argument": r"arg\s*(?:\\[,;:!]\s*)?\\?m(?:in|ax)(?![A-Za-z])",
    "environment": r"\\begin\{(?:sub)?array\}(?:\[.\])?\{[^{}]*\}|\\(?:begin|end)\{[A-Za-z*]+\}",
    "command": r"\\[A-Za-z]+|\\.",
    "word": r"[a-z][a-z0-9_]+(?:\.[a-z][a-z0-9_]+)+",
    "letters": r"[A-Za-z]+",
}
_GAPS = {"space": SPACED, "apart": APART, "column": NEW_COLUMN, "row": NEW_ROW}

# Among LaTeX's adjacent letters these are words that lack their backslash, not products.
_UNMARKED = {*OPERATORS, *GREEK_NAMES, *VARIANTS, "eps", "min", "max", "abs", "floor", "ceil", "erf", "erfc"}
_UNMARKED |= {"sum", "binomial", "factorial", "loggamma"}
_LETTERS = re.compile("|".join(sorted((w for w in _UNMARKED if len(w) > 2), key=len, reverse=True)) + "|.")
_PRONOUNCEABLE = re.compile(r"[A-Za-z][aeiou][a-z]|([a-z])\1[a-z]|[a-z]([a-z])\2|[a-z]{5}")  # Reg, gap, err
_INNER_FONT = re.compile(r"(?:\s*\\(?:text(?:rm|sf|up|normal)|selectfont)\s*\{)+[A-Za-z]+\}+")
_DIGIT_GROUPS = re.compile(r"\{,\}|\\,|_")
_LATEX_MARKS = frozenset("\\${}")
_QUOTED = re.compile(r"`[^`]+`")
_PHRASES: dict[str, Piece] = {
    r"(for|for ?all|for (any|every|each)) integers?": ("for", "integer"),
    r"(and )?(for|for ?all|for (any|every|each))": ("for", "for"),
    r"(if|when|whenever|provided|as long as|assuming|assume|suppose)( that)?": ("for", "if"),
    r"where|with": ("for", "where"),
    r"such that|s\.t": (":", ":"),
    r"and": ("and", "and"),
    r"or": ("or", "or"),
    r"implies": ("implies", "implies"),
    r"iff|if and only if": ("implies", "iff"),
}
_CONCLUSION = re.compile(r"\W*(?:and )?(?:so|hence|thus|therefore|then|whence)\W*", re.IGNORECASE)
_TRAILING_WORD = re.compile(r"[\s,]*(?:holds?|then)[\s,.:]*")
_BRACKETED_CONDITION = re.compile(r"\s*\(((?:for|if|when)[a-z ]*\$.*\$)\s*\)[\s.,]*")
_NO_OPERAND = {"rel", "+", "*", "/", "^", "_", ",", ")", "]", "}"}
_LOOSE = {
    True: re.compile(r"(?:\s*(?:~|\\[ ;:>])){2}|(?:\s*\\[ ;:>,]){3}"),
    False: re.compile(r"\t| {3}"),
}
_SWITCHES = {r"\bf": "bf", r"\cal": "cal", r"\rm": "rm", r"\sf": "sf", r"\it": "it", r"\tt": "tt"}


def is_latex(text: str) -> bool:
    return not _LATEX_MARKS.isdisjoint(_QUOTED.sub("", text) if "`" in text else text)


def tokenize(source: Source) -> tuple[list[Node], list[Note]]:
    """The tokens, and the notes on them. What cannot be read becomes a "refused" token."""
    visible, notes = without_decoration(without_comments(source.text)) if source.latex else (source.text, [])
    tokens = _scan(source, visible, 0, len(visible))
    while tokens and tokens[-1].kind in (",", ";", "."):
        tokens.pop()
    return _parted(_with_angles(_without_repeats(tokens)), visible), notes


def _without_repeats(tokens: list[Node]) -> list[Node]:
    """Some typeset the sign at a line break on both lines, where `a - \\\\ - b` is `a - b`."""
    return [
        token
        for token, after in zip(tokens, [*tokens[1:], None], strict=False)
        if not (after and after.gap == NEW_ROW and token[:2] == after[:2] and token.kind in ("-", "*"))
    ]


def _with_angles(tokens: list[Node]) -> list[Node]:
    """`<a, b>` is an inner product where no operand follows, so that its `>` can be no relation."""
    signs = [place for place, token in enumerate(tokens) if token.kind == "rel"]
    for opening, closing in pairwise(signs):
        if tokens[opening].spelt == "<" and tokens[closing].spelt == ">":
            follower = tokens[closing + 1].kind if closing + 1 < len(tokens) else ","
            if follower in _NO_OPERAND and any(token.kind == "," for token in tokens[opening:closing]):
                tokens[opening] = tokens[opening]._replace(kind="⟨", text="⟨")
                tokens[closing] = tokens[closing]._replace(kind="⟩", text="⟩")
    return tokens


def _parted(tokens: list[Node], visible: str) -> list[Node]:
    r"""Between two relations, a run of spaces such as `\;\;` parts them as `\quad` does."""
    signs = [place for place, token in enumerate(tokens) if token.kind == "rel"]
    for place in range(signs[0] + 2, signs[-1]) if signs else ():
        before, token = tokens[place - 1 : place + 1]
        if token.gap == SPACED and _LOOSE[token.source.latex].search(visible, before.end, token.start):
            tokens[place] = token._replace(gap=APART)
    return tokens


def _scan(source: Source, visible: str, start: int, stop: int, depth: int = 0) -> list[Node]:
    scan = _scanner(source.latex).match
    tokens: list[Node] = []
    gap = SPACED
    while match := scan(visible, start, stop):
        group, end = match.lastgroup or "", match.end()
        if group in _GAPS:
            gap, start = max(gap, _GAPS[group]), end
            continue
        if single := _single(group, match[0]):
            tokens.append(Node(single[0], single[1], start, end, gap, source))
            gap, start = TOUCHING, end
            continue
        if group == "text":
            end = argument_at(visible, end)[1]
            found = _typeset_words(Node("text", match[0], start, end, gap, source), visible, depth)
        else:
            found, place = [], start
            for kind, spelt in _pieces(match):
                after = place + len(spelt) if group == "letters" and spelt != match[0] else end
                found.append(Node(kind, spelt, place, min(after, end), TOUCHING if found else gap, source))
                place = after if group == "letters" else start
        tokens += found
        gap, start = TOUCHING if found else max(gap, SPACED), end
    return tokens


def _single(group: str, text: str) -> Piece | None:
    """The commonest matches, each of which is one token."""
    if group == "word":
        return _word(text)
    if group == "number":
        return "number", text if text.isdigit() else _DIGIT_GROUPS.sub("", text).replace("−", "-")
    if group == "letters":
        return ("name", text) if len(text) == 1 else None
    return SYMBOLS.get(text)


def _pieces(match: re.Match[str]) -> Iterator[Piece]:
    group, text = match.lastgroup, match[0]
    if group == "quantifier":
        yield "for", "integer" if "integer" in text else "for"
    elif group in ("call", "member"):  # E_[t] is a member of a sequence, where E[t] is an expectation
        yield "name", text
    elif group == "argument":
        yield "big", rf"\arg\{text[-3:]}"
    elif group == "letters":
        is_script = match.string.endswith("_", 0, match.start()) and text in ("if", "is")  # p_if(x)
        yield from (
            map(_word, text) if is_script else _letters(text, match.string[match.end() : match.end() + 5])
        )
    elif group == "font":
        yield from _words(re.sub(r"^\\[a-z*]+\s*\{+|^\{\\[a-z]+|\}+$", " ", text), text)
    elif group in ("raised", "lowered"):
        inner = unicodedata.normalize("NFKC", text.replace("ᐟ", "/").replace("ᵅ", "α"))
        if group == "raised" and re.search("[^\\W\\d]\\d", inner):
            yield "refused", f"ambiguous: {text} may hold a power, a product or a name; write it with ^"
            return
        inner = re.sub("(?<=[^\\W\\d])(?=[^\\W\\d])", " ", inner) if group == "raised" else inner
        yield from [("**", "**") if group == "raised" else ("_", "_"), ("{", "{")]
        yield from (token[:2] for token in _scan(Source(inner, False), inner, 0, len(inner)))
        yield "}", "}"
    elif group in ("opens", "closes"):
        bar = "‖" if text.endswith(("\\|", "Vert")) else "|"
        yield {"<": ("⟨", "⟨"), ">": ("⟩", "⟩")}.get(text[-1], (bar, group))
    elif group == "sized":
        yield SYMBOLS[text[text.index("{") + 1 : -1]]
    elif group == "environment":
        which, name = re.findall("[A-Za-z]+", text)[:2]
        yield which, name
    elif group == "quoted":
        yield ("quoted", text) if text[0] == "`" else ("side", text[1])
    elif group == "code":
        yield "broken", "unsupported: Python code; only formulas are read"
    elif group == "command":
        yield ("accent", _SWITCHES[text]) if text in _SWITCHES else ("command", text)
    else:
        yield from _character(text)


def _word(word: str) -> Piece:
    return KEYWORDS.get(word) or ("name", spelt_name(word))


def spelt_name(word: str) -> str:
    if len(word) == 1:
        return word
    stem, bar, rest = word.removesuffix("_").partition("_")  # Python spells lambda as lambda_
    return VARIANTS.get(stem, stem) + bar + rest


def _letters(run: str, following: str) -> Iterator[Piece]:
    called = following.startswith(("(", r"\left"))
    parts = _LETTERS.findall(run)
    letters = "".join(part if len(part) == 1 else " " for part in parts)
    if (
        run in KEYWORDS
        or (run == "Pr" and following.startswith(("(", "[", r"\left")))
        or (called and function_named(run))
    ):
        yield _word(run)
    elif letters in GREEK_NAMES or letters == "ln" or _PRONOUNCEABLE.search(letters):
        yield "word", run
    else:
        yield from map(_word, parts)


def _spaced(words: str) -> str:
    return " ".join(re.sub(r"\\[ ,;:!]|~|\\q?quad", " ", words).split())


def _phrase(words: str) -> list[Piece] | None:
    """The tokens for words that only join formulas, such as ", for all"."""
    comma = [(",", ",")] if words.startswith((",", ";")) else []
    bare = words.strip(",;.: ").lower()
    if bare in ("", "a.s", "almost surely"):  # what holds surely is all that a claim or a hypothesis says
        return comma
    return next(([*comma, piece] for form, piece in _PHRASES.items() if re.fullmatch(form, bare)), None)


def _words(text: str, command: str) -> list[Piece]:
    """Upright words are a name, an operator, a word of logic, or else a remark."""
    words = _spaced(_INNER_FONT.sub(lambda match: match[0].rpartition("{")[2].rstrip("}"), text))
    if extreme := re.fullmatch("arg ?(min|max)", words):
        return [("big", rf"\arg\{extreme[1]}")]
    if (phrase := _phrase(words)) is not None:
        return phrase
    name = words.replace("\\_", "_")
    if name.lower() in PROSE or not re.fullmatch(rf"{_WORD}(?:\.{_WORD})*", name):
        return [("number", name) if name.isdigit() else ("text", words)]
    if command.startswith((r"\operatorname", r"\mathop")) and not function_named(name):
        return [("operator", name)]
    if len(name) > 1:
        return [("name", spelt_name(name))]
    font = re.match(r"\{?\\(?:math|text)?(sf|tt|it|bf)", command)
    return [("accent", font[1] if font else "rm"), ("name", name)]


def _typeset_words(whole: Node, visible: str, depth: int) -> list[Node]:
    r"""`\text{for any $x \ge 1$}` is part of the formula, and `\text{since $x \ge 1$}` is one remark."""
    start, end = argument_at(visible, whole.start + len(whole.text))
    start, end = (start + 1, end - 1) if visible[start] == "{" else (start, end)
    remark = [whole._replace(text=_spaced(visible[start:end]))]
    if whole.text.endswith("ref") or depth >= MAX_NESTING:
        return remark
    is_condition = whole.text.startswith(r"\condition")
    if bracketed := _BRACKETED_CONDITION.fullmatch(visible, start, end):
        start, end = bracketed.span(1)
    stretches = visible[start:end].split("$")
    if whole.text == r"\condition*":
        stretches = ["", visible[start:end]]
        start -= 1
    tokens = [whole._replace(kind="for", text="if")] if is_condition else []
    for place, stretch in enumerate(stretches):
        if place % 2:
            tokens += _scan(whole.source, visible, start, start + len(stretch), depth + 1)
        else:
            is_alone = len(stretches) == 1 and not is_condition
            pieces = _words(stretch, whole.text) if is_alone else _phrase(_spaced(stretch))
            if pieces is None and tokens and _TRAILING_WORD.fullmatch(stretch):
                pieces = [("text", "then")] * ("then" in stretch)
            elif pieces is None and not is_alone and _CONCLUSION.fullmatch(stretch):
                pieces = [("text", _spaced(stretch))]
            if pieces is None:
                return remark
            tokens += [whole._replace(kind=kind, text=text, gap=SPACED) for kind, text in pieces]
        start += len(stretch) + 1
    if is_condition and tokens[1:] and tokens[1].kind == "for":
        del tokens[0]
    return [tokens[0]._replace(gap=whole.gap), *tokens[1:]] if tokens else []


def _character(character: str) -> Iterator[Piece]:
    """Fractions, accented letters and the mathematical alphabets, by way of their Unicode decomposition."""
    usual = unicodedata.normalize("NFKD", character)
    if unicodedata.decomposition(character).startswith(("<super>", "<sub>")):
        yield "refused", f"unsupported: the raised or lowered {character}; write it with ^ or _"
    elif character in ("&", "."):
        yield ("and", "and") if character == "&" else (".", ".")
    elif character in COMBINING:
        yield "mark", COMBINING[character]
    elif fraction := re.fullmatch("([0-9]+)⁄([0-9]+)", usual):
        yield "frac", "frac"
        for digits in fraction.groups():
            yield from [("{", "{"), ("number", digits), ("}", "}")]
    elif usual in SYMBOLS:
        yield SYMBOLS[usual]
    elif re.fullmatch(f"[A-Za-z1][{''.join(COMBINING)}]?", usual):
        style = unicodedata.name(character).split()
        fonts = (("SCRIPT", "cal"), ("BOLD", "bf"), ("DOUBLE-STRUCK", "bb"))
        yield "number" if usual[0] == "1" else "name", usual[0]
        yield from (("mark", font) for word, font in fonts if word in style)
        yield from (("mark", COMBINING[accent]) for accent in usual[1:])
    else:
        yield "refused", f"unexpected character: {character!r}"
