"""Terms to LaTeX, which needs amsmath and amssymb and which the parser reads back."""

from __future__ import annotations

import re
from typing import Any

from ...kernel.functions import FUNCTIONS
from ...kernel.terms import ZERO, Term
from ..elaborate.names import name_parts
from ..numerals import decimal_spelling
from ..read.spelling import ACCENTS, GREEK_NAMES
from .plain import ATOM, POWER, PRODUCT, Printed, Printer, operands
from .tidy import tidied

_FENCES = {
    "abs": r"\left|{}\right|",
    "floor": r"\left\lfloor {}\right\rfloor",
    "ceil": r"\left\lceil {}\right\rceil",
    "sqrt": r"\sqrt{{{}}}",
    "binomial": r"\binom{{{}}}{{{}}}",
}


def _word(word: str) -> str:
    if word in GREEK_NAMES:
        return r"\varepsilon" if word == "epsilon" else f"\\{word}"
    if word.startswith("("):
        return re.sub("[A-Za-z]+", lambda match: _word(match[0]), word[1:-1])
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def _takes_a_subscript(word: str) -> bool:
    return len(word) == 1 or word in GREEK_NAMES or word == "eps"


class _Typesetter(Printer):
    brackets = r"\left({}\right)"
    words = Printer.words | {"and": r" \text{ and } ", "or": r" \text{ or } ", "true": "0 = 0"}
    words |= {"false": r"0 \ne 0", "whole": r"{} \in \mathbb{{Z}}", "converges": r"{} \text{{ converges}}"}
    words |= {"forall": r"{} \text{{ for each integer }} {}"}
    symbols = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "pi": r"\pi", "inf": r"\infty"}

    def name(self, name: str) -> str:
        if "." in name:
            return r"\mathrm{" + name.replace("_", r"\_") + "}"
        stem, marks, subscripts = name_parts(name)
        numbered = re.fullmatch(r"([A-Za-z]+)(\d+)", stem)
        if numbered and not marks and _takes_a_subscript(numbered[1]) and stem != "sigma2":  # a variance
            stem, subscripts = numbered[1], [numbered[2], *subscripts]
        text = _word(stem)
        for mark in marks:
            if mark in ACCENTS:
                text = f"\\{ACCENTS[mark]}{{{text}}}"
        text += "'" * marks.count("prime") if "star" not in marks else ""
        if subscripts:
            text += f"_{{{','.join(map(_word, subscripts))}}}"
        if "star" in marks:
            text = "{" + text + "'" * marks.count("prime") + "}" if "prime" in marks else text
            text += "^{*}"
        return text

    def number(self, value: Any) -> Printed:
        decimal = decimal_spelling(value)
        if decimal is None:
            return rf"\frac{{{value.p}}}{{{value.q}}}", POWER
        mantissa, _, exponent = decimal.partition("e")
        if not exponent:
            return decimal, ATOM
        return (
            (f"10^{{{exponent}}}", POWER)
            if mantissa == "1"
            else (rf"{mantissa} \cdot 10^{{{exponent}}}", PRODUCT)
        )

    def product(self, factors: tuple[Term, ...]) -> Printed:
        text = ""
        for place, factor in enumerate(factors):
            piece = self.text(factor, PRODUCT)
            if factor.op == "sum" and place < len(factors) - 1:
                piece = self.brackets.format(piece)
            if place:
                before = factors[place - 1]
                numeric = (
                    piece[0].isdigit()
                    or before is ZERO
                    or (before.op == "num" and piece.startswith(r"\frac"))
                )
                like_a_call = piece.startswith(r"\left(") and before.op in ("var", "e", "pi")
                text += r" \cdot " if numeric or like_a_call else " "
            text += piece
        return text, PRODUCT

    def quotient(self, top: Term, bottom: Term) -> Printed:
        return rf"\frac{{{self.text(top)}}}{{{self.text(bottom)}}}", POWER

    def power(self, base: Term, exponent: Term) -> Printed:
        text = self.text(base, ATOM)
        if base.op == "var" and ("^" in text or "'" in text):
            text = f"{{{text}}}"
        raised = str(exponent.value) if exponent.op == "num" and exponent.value.q > 1 else self.text(exponent)
        return f"{text}^{{{raised}}}", POWER

    def call(self, term: Term) -> Printed:
        if term.op == "sum":
            body, index, low, high = term.args
            limits = f"_{{{self.text(index)}={self.text(low)}}}^{{{self.text(high)}}}"
            return rf"\sum{limits} {self.text(body, PRODUCT)}", PRODUCT
        if term.op == "factorial":
            return self.text(term.args[0], ATOM) + "!", POWER
        if term.op in _FENCES:
            return _FENCES[term.op].format(*map(self.text, term.args)), POWER if term.op == "sqrt" else ATOM
        if term.op == "call":
            name, args = self.name(term.args[0].value), list(term.args[1:])
        else:
            name, args = FUNCTIONS[term.op].latex, operands(term)
        inside = ", ".join(map(self.text, args))
        is_short = all(not arg.args and "\\frac" not in inside for arg in args)
        return name + (f"({inside})" if is_short else self.brackets.format(inside)), POWER


def latex(term: Term) -> str:
    r"""LaTeX for math mode. A name such as c1 is set, and so read back, as its twin c_1.

    >>> from boundcalc.syntax import parse_term
    >>> print(latex(parse_term("sqrt(log(n)/Delta_i)")))
    \sqrt{\frac{\log(n)}{\Delta_{i}}}
    """
    return _Typesetter().text(tidied(term))
