"""Text to tokens. Plain text and LaTeX differ here in little but how letters form names."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from .calls import function_named
from .layout import DISPLAYS, SIZES, without_comments, without_decoration
from .source import refuse_damaged
from .spelling import COMBINING, GREEK_NAMES, KEYWORDS, NAME_IT, OPERATORS, SYMBOLS, VARIANTS

TOUCHING, SPACED, APART = 0, 1, 2


class Token(NamedTuple):
    kind: str
    text: str  # its one spelling; for the kind "refused", the reason
    start: int
    end: int
    gap: int  # what stands before it: nothing, a space, or a break such as \quad or \\


Piece = tuple[str, str]

_WORD = r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*"
_DIGITS = r"[0-9]+(?:_[0-9]{3})*(?:(?:\{,\}|\\,)[0-9]{3}(?![0-9]))*"
_NUMBER = rf"(?:{_DIGITS}(?:\.[0-9]+|\.(?=[eE][-+]?[0-9]|\s*[-+*/)<>=]))?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵃᵇᶜᵈᵉʲˡᵏᵐᵖʳˢᵗˣʸᵀᴺᴷᵅᵝᐟ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_FONTS = "operatorname\\*?|mathrm|mathit|mathsf|mathtt|mathop|text(?:rm|it|sf|tt|sc|bf|normal|up)?|mbox"
_BAR = r"\s*(?:\||\\vert(?![A-Za-z]))"


def _scanner(**patterns: str) -> re.Pattern[str]:
    shared = {
        "number": _NUMBER,
        "raised": f"[{_RAISED}]+",
        "lowered": f"[{_LOWERED}]+",
        "symbol": r"==>|\.\.\.?|\*\*|//|&&|[<>=!:~]=|=[<>]|<[<>~]|>[>~]|->|(?s:.)",
    }
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in (patterns | shared).items()))


_SPACE = r"[^\S\n]+|[\u200b-\u200d\u2060-\u2062\ufeff]"
_QUANTIFIER = r"[Ff]or\s+(?:all|any|every|each)(?![A-Za-z0-9_])"
_PLAIN = _scanner(
    quantifier=_QUANTIFIER,
    space=rf"{_SPACE}|&(?=\s*[<>=≤≥])",
    apart=r"\n|#.*",
    code=r"__\w+|lambda(?:\s+\w+(?:\s*,\s*\w+)*)?\s*:",
    word=rf"log(?=_(?:[0-9]+|[a-z])[ (])|lambda_(?![\w(])|{_WORD}(?:\.{_WORD})*",
)
_LATEX = _scanner(
    quantifier=_QUANTIFIER,
    apart=r"\\\\(?:\[[-0-9. ]+[a-z]{2}\])?|\\q?quad(?![A-Za-z])|&|\$+|\\[][()]",
    opening=rf"\\(?:m?left|[bB]igg?l){_BAR}",
    closing=rf"\\(?:m?right|[bB]igg?r){_BAR}",
    space=rf"{_SPACE}|\n|~|\{{\}}|\\[,;:!>\s]|\\$|\\(?:left|right)\.|{SIZES}"
    rf"|\\(?:begin|end)\{{{DISPLAYS}\}}"
    r"|\\(?:(?:display|text|script)style|(?:no)?limits|nonumber|notag|qedhere|boxed|ensuremath|enspace"
    r"|thinspace|xspace|allowbreak)(?![A-Za-z])",
    text=rf"\\(?:{_FONTS})\s*\{{[^{{}}]*\}}|\{{\\(?:rm|sf|it)\s[^{{}}]*\}}|\\mathrm\s+[A-Za-z]",
    board=r"\\math(?:bb|bbm|ds)\s*(?:\{\s*\w\s*\}|\w)",
    command=r"\\begin\{[A-Za-z*]+\}|\\[A-Za-z]+|\\.",
    word=r"[a-z][a-z0-9_]+(?:\.[a-z][a-z0-9_]+)+",
    letters=r"[A-Za-z]+",
)

# Among LaTeX's adjacent letters these are words that lack their backslash, not products.
_UNMARKED = {*OPERATORS, *GREEK_NAMES, *VARIANTS, "eps", "min", "max", "abs", "floor", "ceil", "erf", "erfc"}
_UNMARKED |= {"sum", "binomial", "factorial", "loggamma"}
_LETTERS = re.compile("|".join(sorted((w for w in _UNMARKED if len(w) > 2), key=len, reverse=True)) + "|.")
_PRONOUNCEABLE = re.compile(r"[A-Za-z][aeiou][a-z]|([a-z])\1[a-z]|[a-z]([a-z])\2|[a-z]{5}")  # Reg, gap, err
_DIGIT_GROUPS = re.compile(r"\{,\}|\\,|_")
_LATEX_MARKS = frozenset("\\${}")
_PHRASE = re.compile(r"(for|where|if|when|whenever|with|provided)( (all|any|every|each|that))?")


def is_latex(text: str) -> bool:
    return not _LATEX_MARKS.isdisjoint(text)


def tokenize(text: str, latex: bool) -> list[Token]:
    """The tokens, ending with one of the kind "end". What cannot be read becomes a "refused" token."""
    refuse_damaged(text)
    visible = without_decoration(without_comments(text)) if latex else text
    tokens: list[Token] = []
    gap = SPACED
    for match in (_LATEX if latex else _PLAIN).finditer(visible):
        group = match.lastgroup
        if group in ("space", "apart"):
            gap = max(gap, SPACED if group == "space" else APART)
            continue
        start, end = match.span()
        if single := _single(group, match[0]):
            tokens.append(Token(*single, start, end, gap))
            gap = TOUCHING
            continue
        pieces = list(_pieces(match))
        for kind, spelt in pieces:
            if group == "letters" and len(pieces) > 1:
                end = start + len(spelt)
            tokens.append(Token(kind, spelt, start, end, gap))
            start, gap = end if group == "letters" else start, TOUCHING
    while tokens and (tokens[-1].kind == "," or text[tokens[-1].start : tokens[-1].end] == "."):
        tokens.pop()
    stop = tokens[-1].end if tokens else 0
    return [*tokens, Token("end", "", stop, stop, SPACED)]


def _single(group: str | None, text: str) -> Piece | None:
    """The commonest matches, each of which is one token."""
    if group == "number":
        return "number", _DIGIT_GROUPS.sub("", text).replace("−", "-")
    return _word(text) if group == "word" else SYMBOLS.get(text) if group == "symbol" else None


def _pieces(match: re.Match[str]) -> Iterator[Piece]:
    group, text = match.lastgroup, match[0]
    if group == "quantifier":
        yield "for", "for"
    elif group == "letters":
        yield from _letters(text, match.string[match.end() : match.end() + 5])
    elif group == "text":
        yield from _text(re.sub(r"^\\[a-z*]+\s*\{?|^\{\\[a-z]+|\}$|\\[ ,;]|~", " ", text).strip())
    elif group == "board":
        letter = text.rstrip("} ")[-1]
        yield ("set", letter) if letter in "NZR" else _opaque(f"\\mathbb{{{letter}}}")
    elif group in ("raised", "lowered"):
        inner = unicodedata.normalize("NFKC", text.replace("ᐟ", "/").replace("ᵅ", "α"))
        yield from [("**", "**") if group == "raised" else ("_", "_"), ("{", "{")]
        yield from (token[:2] for token in tokenize(inner, False)[:-1])
        yield "}", "}"
    elif group in ("opening", "closing"):
        yield ("|(", "|(") if group == "opening" else (")|", ")|")
    elif group == "code":
        yield "refused", "unsupported: Python code; only formulas are read"
    elif text in SYMBOLS:
        yield SYMBOLS[text]
    elif group == "command":
        yield "command", text
    else:
        yield from _character(text)


def _word(word: str) -> Piece:
    return KEYWORDS.get(word) or ("name", spelt_name(word))


def spelt_name(word: str) -> str:
    stem, bar, rest = word.removesuffix("_").partition("_")  # Python spells lambda as lambda_
    return VARIANTS.get(stem, stem) + bar + rest


def _letters(run: str, following: str) -> Iterator[Piece]:
    called = following.startswith(("(", r"\left"))
    parts = _LETTERS.findall(run)
    letters = "".join(part if len(part) == 1 else " " for part in parts)
    if run in KEYWORDS or (called and function_named(run)):
        yield _word(run)
    elif letters in GREEK_NAMES or letters == "ln" or _PRONOUNCEABLE.search(letters):
        yield "word", run
    else:
        yield from map(_word, parts)


def _text(words: str) -> Iterator[Piece]:
    if _PHRASE.fullmatch(words):
        yield "for", "for"
    elif re.fullmatch(rf"{_WORD}(?:\.{_WORD})*", name := words.replace("\\_", "_")):
        yield _word(name)
    elif words in (",", ";"):
        yield ",", ","
    elif words.strip("."):
        yield "refused", f"unsupported: the remark '{words}' inside a formula; remove it"


def _opaque(spelt: str) -> Piece:
    return "refused", f"unsupported: {spelt} has no value as a formula in real numbers; {NAME_IT}"


def _character(character: str) -> Iterator[Piece]:
    """Fractions, accented letters and the mathematical alphabets, by way of their Unicode decomposition."""
    usual = unicodedata.normalize("NFKD", character)
    if unicodedata.decomposition(character).startswith(("<super>", "<sub>")):
        yield "refused", f"unsupported: the raised or lowered {character}; write it with ^ or _"
    elif character == "&":
        yield "and", "and"
    elif character in COMBINING:
        yield "mark", COMBINING[character]
    elif fraction := re.fullmatch("([0-9]+)⁄([0-9]+)", usual):
        yield "frac", "frac"
        for digits in fraction.groups():
            yield from [("{", "{"), ("number", digits), ("}", "}")]
    elif usual in SYMBOLS:
        yield SYMBOLS[usual]
    elif re.fullmatch(f"[A-Za-z][{''.join(COMBINING)}]?", usual):
        style = unicodedata.name(character)
        yield _opaque(character) if "DOUBLE-STRUCK" in style else ("name", usual[0])
        yield from (("mark", m) for word, m in (("SCRIPT", "cal"), ("BOLD", "bf")) if word in style.split())
        yield from (("mark", COMBINING[accent]) for accent in usual[1:])
    else:
        yield "refused", f"unexpected character: {character!r}"
