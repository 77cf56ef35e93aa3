"""The templates that name unknown functions and opaque terms, filled with their arguments.

An opaque template is LaTeX, and may come from a stranger's certificate. So only the commands listed here are
passed on. Any other is set as a word, and a template that is not well nested is set as text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from ..read.spelling import GREEK_NAMES, VARIANTS

# Commands of LaTeX, amsmath and amssymb that only draw mathematics.
_SYMBOLS = r"""
    aleph hbar imath jmath wp Re Im partial nabla infty emptyset varnothing top bot perp dagger ddagger prime
    star ast cdot cdots ldots dots vdots ddots times div pm mp circ bullet oplus ominus otimes odot cup cap
    setminus wedge vee land lor neg lnot sqcup sqcap uplus triangle diamond square sharp flat natural intercal
    le leq ge geq ne neq ll gg sim simeq approx cong equiv propto asymp lesssim gtrsim prec succ preceq
    succeq preccurlyeq succcurlyeq in notin ni subset supset subseteq supseteq subsetneq mid nmid parallel not
    forall exists nexists to gets mapsto rightarrow leftarrow leftrightarrow Rightarrow Leftarrow
    Leftrightarrow uparrow downarrow longrightarrow rightsquigarrow implies iff triangleq colon bmod
    surd boxtimes lrcorner gtrapprox lessapprox complement
    sum prod int iint oint bigcup bigcap bigoplus bigotimes bigvee bigwedge limits nolimits
    log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan
    min max sup inf lim limsup liminf arg det dim ker deg gcd Pr varpi varsigma quad qquad
"""
_DELIMITERS = r"langle rangle lfloor rfloor lceil rceil lvert rvert lVert rVert vert Vert backslash { } |"
_WITH_ARGUMENTS = r"""
    frac tfrac dfrac binom sqrt hat widehat bar overline underline tilde widetilde dot ddot check breve vec
    mathring mathrm mathbf mathcal mathbb mathfrak mathsf mathtt mathit boldsymbol operatorname text
    overset underset stackrel underbrace overbrace mathop mathbin mathrel pmod
"""
_ALLOWED = frozenset(
    f"{_SYMBOLS} {_DELIMITERS} {_WITH_ARGUMENTS} left right middle , ; : ! % & $ _".split()
).union(GREEK_NAMES, VARIANTS, " ")
_STAND_INS = {
    r"\mathscr": r"\mathcal",
    r"\mathds": r"\mathbb",
    r"\mathbbm": r"\mathbb",
    r"\bm": r"\boldsymbol",
}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_HARMLESS = re.compile(r"[A-Za-z0-9 +\-*/=<>()\[\]|,.;:!?'@]")
_NESTING = {"{": "}", r"\left": r"\right"}
_OPENS, _CLOSES = ("(", "[", "{", r"\{", r"\langle", r"\lVert"), (")", "]", "}", r"\}", r"\rangle", r"\rVert")
_SEPARATES = (",", ";", "|", r"\|", r"\mid", r"\right", r"\middle")
_GROUP = re.compile(r"\[#(?:,#)*\]|\(#(?:,#)*\)")

Argument = tuple[str, str]  # as it stands between commas, and as it stands beside other symbols


def is_opaque(template: str) -> bool:
    return template.startswith("`")


def groups(template: str, arguments: list[str]) -> Iterator[tuple[str, list[str]]]:
    """The opening bracket and the arguments of each group, as of `[#]` and then `(#)` in `N[#](#)`."""
    left = iter(arguments)
    for group in _GROUP.findall(template):
        yield group[0], [next(left, "") for _ in range(group.count("#"))]


def as_text(text: str) -> str:
    """Any characters, as LaTeX for math mode that only draws them."""
    drawn = {"\\": r"\backslash{}", "^": r"\wedge{}", "~": r"\sim{}"} | {c: "\\" + c for c in "{}_#%&$"}
    return "".join(c if _HARMLESS.match(c) else drawn.get(c, "?") for c in text)


def opaque_latex(source: str, arguments: list[Argument]) -> str:
    r"""The LaTeX of an opaque term, with its arguments in its holes.

    >>> print(opaque_latex(r"\operatorname{tr}(# A) \input{x}", [("x + y", "(x + y)")]))
    \operatorname{tr}({(x + y)} A) \mathrm{input}{x}
    """
    tokens = _TOKEN.findall(source)
    if not _well_nested(tokens) or tokens.count("#") != len(arguments):
        listed = ", ".join(alone for alone, _ in arguments)
        return rf"\mathtt{{{as_text(source)}}}" + (f"({listed})" if arguments else "")
    left = iter(arguments)
    pieces = []
    for place, token in enumerate(tokens):
        if token != "#":
            pieces.append(_drawn(token))
            continue
        alone, bracketed = next(left)
        text = alone if _stands_alone(tokens, place) else bracketed
        pieces.append(text if tokens[place - 1 : place + 2] == ["{", "#", "}"] else f"{{{text}}}")
    return "".join(pieces)


def filled_in(source: str, arguments: list[Argument]) -> str:
    """The same for a terminal, where no command is run."""
    tokens, left = _TOKEN.findall(source), iter(arguments)
    spelt = (
        next(left, ("", ""))[not _stands_alone(tokens, n)] if t == "#" else t for n, t in enumerate(tokens)
    )
    return "".join(spelt)


def _drawn(token: str) -> str:
    token = _STAND_INS.get(token, token)
    if token in ("{", "}", "_", "^") or (token[0] == "\\" and token[1:] in _ALLOWED):
        return token
    return rf"\mathrm{{{token[1:]}}}" if re.fullmatch(r"\\[A-Za-z]+", token) else as_text(token)


def _well_nested(tokens: list[str]) -> bool:
    """Also false for `^^`, with which TeX spells any character, and for a command that lacks its argument."""
    expected = []
    for token, following in pairwise([*tokens, ""]):
        if token in _NESTING:
            expected.append(_NESTING[token])
        elif token in _NESTING.values() and (not expected or expected.pop() != token):
            return False
        takes_one = token in ("^", "_", r"\left", r"\right") or token[1:] in _WITH_ARGUMENTS.split()
        if takes_one and following in ("", "^", "_", "}"):
            return False
    return not expected


def _stands_alone(tokens: list[str], place: int) -> bool:
    before = next((token for token in reversed(tokens[:place]) if token != " "), "{")
    after = next((token for token in tokens[place + 1 :] if token != " "), "}")
    return before in ("_", "^") or (before in _OPENS + _SEPARATES and after in _CLOSES + _SEPARATES)
