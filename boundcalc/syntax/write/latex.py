"""Terms to LaTeX, which needs amsmath and amssymb and which the parser reads back."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from ...kernel.functions import FUNCTIONS
from ...kernel.operators import APPROACH, BINDERS, OPERATORS
from ...kernel.terms import INF, ONE, ZERO, Term, stem
from ..elaborate.names import name_parts
from ..numerals import decimal_spelling
from ..read.spelling import ACCENTS, GREEK_NAMES
from .plain import AND, ATOM, OR, POWER, PRODUCT, RELATION, Printed, Printer, labelled, operands, side_of
from .templates import as_text, groups, is_opaque, opaque_latex
from .tidy import tidied

_FENCES = {
    "abs": r"\left|{}\right|",
    "floor": r"\left\lfloor {}\right\rfloor",
    "ceil": r"\left\lceil {}\right\rceil",
    "sqrt": r"\sqrt{{{}}}",
    "binomial": r"\binom{{{}}}{{{}}}",
    "size": r"\left|{}\right|",
    "indicator": r"\mathbf{{1}}\left\{{{}\right\}}",
    "piecewise": r"\begin{{cases}} {1} & \text{{if }} {0} \\ {2} & \text{{otherwise}} \end{{cases}}",
    "occurs": "{}",
}
_CONDITION = re.compile(r"`[^:|]*(?:\\[lgn]e(?![a-z])|[<>=])[^{}]*`")  # a set that is given by nothing else
# The sign of a binder or an order. One that is not here is set as a word.
_SIGNS = {"sum": r"\sum", "prod": r"\prod", "integral": r"\int", "maximum": r"\max", "minimum": r"\min"}
_SIGNS |= {
    "supremum": r"\sup",
    "infimum": r"\inf",
    "lim": r"\lim",
    "limsup": r"\limsup",
    "liminf": r"\liminf",
}
_SIGNS |= {"bigO": "O", "littleo": "o", "bigOmega": r"\Omega", "bigTheta": r"\Theta"}
_SIGNS |= {"softO": r"\tilde{O}", "softOmega": r"\tilde{\Omega}", "softTheta": r"\tilde{\Theta}"}
_MEASURES = {
    "expect": (r"\mathbb{E}", "[", "]"),
    "prob": (r"\mathbb{P}", "(", ")"),
    "variance": (r"\operatorname{Var}", "[", "]"),
}
_TALL = re.compile(r"\\(frac|sum|prod|int|left|binom|begin)(?![a-z])")
_NAME = re.compile(r"[^\W\d][-+*/^,.\w ()']*", re.ASCII)


def _sign(op: str) -> str:
    return _SIGNS.get(op) or rf"\operatorname{{{as_text(op)}}}"


def _fenced(opening: str, inside: str, closing: str) -> str:
    """The brackets grow only round something tall."""
    left, right = (r"\left", r"\right") if _TALL.search(inside) else ("", "")
    return f"{left}{opening}{' ' * opening[-1].isalpha()}{inside}{right}{closing}"


def _reaches_right(term: Term) -> bool:
    """Whether it ends in a binder, whose body would seem to take in a factor that follows."""
    if term.op in ("mul", "neg"):
        return _reaches_right(term.args[-1])
    return term.op in BINDERS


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
    words |= {"member": r"{} \in {}", "lesssim": r"{} \lesssim {}", "gtrsim": r"{} \gtrsim {}"}
    words |= {"asymp": r"{} \asymp {}"}
    symbols = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "pi": r"\pi", "inf": r"\infty"}

    def name(self, name: str, indices: Sequence[str] = ()) -> str:
        if "." in name or not _NAME.fullmatch(name) or "^^" in name:
            return rf"\mathrm{{{as_text(name)}}}" + (f"_{{{','.join(indices)}}}" if indices else "")
        name = name.replace("'", "_prime")
        letter, marks, subscripts = name_parts(name)
        numbered = re.fullmatch(r"([A-Za-z]+)(\d+)", letter)
        if numbered and not marks and _takes_a_subscript(numbered[1]) and letter != "sigma2":  # a variance
            letter, subscripts = numbered[1], [numbered[2], *subscripts]
        text = _word(letter)
        for mark in marks:
            if mark in ACCENTS:
                text = f"\\{ACCENTS[mark]}{{{text}}}"
        text += "'" * marks.count("prime") if "star" not in marks else ""
        if subscripts or indices:
            text += f"_{{{','.join([*map(_word, subscripts), *indices])}}}"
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
            if _reaches_right(factor) and place < len(factors) - 1:
                piece = self.brackets.format(piece)
            if place:
                before = factors[place - 1]
                numeric = (
                    piece[0].isdigit()
                    or before is ZERO
                    or (before.op == "num" and piece.startswith(r"\frac"))
                )
                like_a_call = piece.startswith(r"\left(") and before.op in ("var", "apply", "e", "pi")
                text += r" \cdot " if numeric or like_a_call else " "
            text += piece
        return text, PRODUCT

    def quotient(self, top: Term, bottom: Term) -> Printed:
        return rf"\frac{{{self.text(top)}}}{{{self.text(bottom)}}}", POWER

    def power(self, base: Term, exponent: Term) -> Printed:
        text = self.text(base, ATOM)
        if base.op in ("var", "apply") and ("^" in text or "'" in text):
            text = f"{{{text}}}"
        raised = str(exponent.value) if exponent.op == "num" and exponent.value.q > 1 else self.text(exponent)
        return f"{text}^{{{raised}}}", POWER

    def application(self, function: Term, args: tuple[Term, ...]) -> Printed:
        if is_opaque(function.value):
            return self._opaque(function.value[1:-1], args), POWER
        parts = list(groups(function.value, list(map(self.text, args))))
        indices = parts.pop(0)[1] if parts and parts[0][0] == "[" else []
        text = self.name(stem(function), indices)
        for opening, inside in parts:
            listed = ", ".join(inside)
            text = f"{{{text}}}_{{{listed}}}" if opening == "[" else text + _fenced("(", listed, ")")
        return text, ATOM

    def _opaque(self, source: str, args: Sequence[Term]) -> str:
        return opaque_latex(source, [(self.text(arg), self.text(arg, ATOM)) for arg in args])

    def tending(self, variable: Term, point: Term, side: Term) -> str:
        target = f"{self.text(point, ATOM)}^{{{side_of(side)}}}" if side_of(side) else self.text(point)
        return rf"{self.text(variable)} \to {target}"

    def binder(self, term: Term) -> Printed:
        body, index, low, high = term.args
        if term.op == "forall":
            return rf"{self.text(body, AND)} \text{{ for }} {self._span(term)}", OR
        sign, inside = _sign(term.op), self.text(body, PRODUCT)
        if term.op == "integral":
            limits = f"_{{{self.text(low)}}}^{{{self.text(high)}}}"
            return rf"{sign}{limits} {inside} \, \mathrm{{d}}{self.text(index)}", PRODUCT
        if APPROACH in OPERATORS[term.op].over:
            limits = f"_{{{self.tending(index, low, high)}}}"
        elif low.op == "set" and low.args[0].value == f"all_{index.value}":  # it was given no range
            limits = f"_{{{self.text(index)}}}"
        elif low.op == "set" and _CONDITION.fullmatch(low.args[0].value):
            limits = f"_{{{self.text(index)} : {self.text(low)}}}"
        elif term.op in ("sum", "prod") and not self.membership(term):
            limits = f"_{{{self.text(index)}={self.text(low)}}}^{{{self.text(high)}}}"
        else:
            limits = f"_{{{self._span(term)}}}"
        return f"{sign}{limits} {inside}", PRODUCT

    def _span(self, binder: Term) -> str:
        """The range of an index, written so that it is plain whether it holds integers or reals."""
        _, index, low, high = binder.args
        if span := self.membership(binder):
            return span
        if low is ONE and high is not INF:
            span = f"[{self.text(high)}]"
        elif low is -INF and high is INF:
            span = r"\mathbb{Z}"
        elif low is -INF:
            span = rf"\{{\dots, {self.text(high)}\}}"
        else:
            span = rf"\{{{self.text(low)}, \dots" + ("" if high is INF else f", {self.text(high)}") + r"\}"
        return rf"{self.text(index)} \in {span}"

    def _label(self, label: Term | None) -> tuple[str, str]:
        r"""A subscript and a condition: `\mathbb{E}_t[X \mid F]` has the label `_{t} \mid F`."""
        if label is None:
            return "", ""
        if label.op != "apply" or not is_opaque(label.args[0].value):
            return f"_{{{self.text(label)}}}", ""
        below, *given = re.split(r"\\mid(?![A-Za-z])", label.args[0].value[1:-1], maxsplit=1)
        args, count = label.args[1:], below.count("#")
        subscript = self._opaque(below.strip(), args[:count])
        if subscript and not subscript.startswith(("_", "^")):
            subscript = f"_{{{subscript}}}"
        return subscript, rf" \mid {self._opaque(given[0].strip(), args[count:])}" if given else ""

    def _with_label(self, term: Term) -> Printed:
        args, label = labelled(term)
        inside, (below, given) = ", ".join(map(self.text, args)), self._label(label)
        if term.op in _MEASURES:
            sign, opening, closing = _MEASURES[term.op]
            return sign + below + _fenced(opening, inside + given, closing), POWER
        fences = (r"\|", r"\|") if term.op == "norm" else (r"\langle", r"\rangle")
        return _fenced(fences[0], inside + given, fences[1]) + below, POWER if "^" in below else ATOM

    def call(self, term: Term) -> Printed:
        if term.op in _MEASURES or term.op in ("norm", "inner"):
            return self._with_label(term)
        if term.op == "fails":
            return rf"\neg {self.text(term.args[0], POWER)}", RELATION
        if term.op == "tuple":
            return _fenced("(", ", ".join(map(self.text, term.args)), ")"), ATOM
        if term.op == "factorial":
            return self.text(term.args[0], ATOM) + "!", POWER
        if term.op in _FENCES:
            return _FENCES[term.op].format(*map(self.text, term.args)), POWER if term.op == "sqrt" else ATOM
        if term.op == "call":
            name, args = self.name(term.args[0].value), list(term.args[1:])
        else:
            name, args = (term.op in FUNCTIONS and FUNCTIONS[term.op].latex) or _sign(term.op), operands(term)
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
