"""Terms to plain syntax. The layout here (brackets, signs, chains) also serves LaTeX."""

from __future__ import annotations

from ...kernel.operators import APPROACH, BINDERS, LABEL, OPERATORS
from ...kernel.terms import RELATIONS, Term, stem
from ..numerals import decimal_spelling
from .templates import groups, is_opaque
from .tidy import tidied

# How tightly each form binds.
OR, AND, RELATION, SUM, SIGNED, PRODUCT, POWER, ATOM = range(8)

Printed = tuple[str, int]

# An operator is written as a call by its own name, unless it is here.
_CALLED = {"expect": "E[{}]", "variance": "Var[{}]", "prob": "P[{}]", "tuple": "({})"}
_CALLED |= {"bigO": "O({})", "littleo": "o({})", "bigOmega": "Omega({})", "bigTheta": "Theta({})"}


def labelled(term: Term) -> tuple[tuple[Term, ...], Term | None]:
    """The arguments of an expectation or a norm, and the label that tells it from the plain one."""
    takes = OPERATORS[term.op].takes if term.op in OPERATORS else ""
    if LABEL in takes and len(term.args) > takes.index(LABEL):
        return term.args[:-1], term.args[-1]
    return term.args, None


def side_of(side: Term) -> str:
    """The sign that marks a limit from one side, if it is one."""
    return "-" if side.op == "neg" or side.value < 0 else "+" if side.value > 0 else ""


def operands(term: Term) -> list[Term]:
    """The arguments of a call, with those of a nested `min` or `max` in one list."""
    if term.op not in ("min", "max"):
        return list(term.args)
    return [x for arg in term.args for x in (operands(arg) if arg.op == term.op else [arg])]


class Printer:
    """Plain syntax. A subclass changes the spelling of each form."""

    brackets = "({})"
    words = {"and": " and ", "or": " or ", "true": "0 == 0", "false": "0 != 0", "whole": "{} is an integer"}
    words |= {"converges": "{} converges", "keyword": "{}={}", "member": "{} in {}"}
    words |= {"lesssim": "{} <~ {}", "gtrsim": "{} >~ {}"}
    symbols: dict[str, str] = {}

    def text(self, term: Term, least: int = OR) -> str:
        text, level = self.form(term)
        return text if level >= least else self.brackets.format(text)

    def symbol(self, op: str) -> str:
        return self.symbols.get(op, op)

    def form(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "var":
            return self.name(term.value), ATOM
        if op == "num":
            return ("-" + self.number(-term.value)[0], SIGNED) if term.value < 0 else self.number(term.value)
        if op in ("e", "pi", "inf"):
            return self.symbol(op), ATOM
        if op == "add":
            return self.text(args[0], SUM) + "".join(map(self._summand, args[1:])), SUM
        if op == "neg":
            return "-" + self.text(args[0], PRODUCT), SIGNED
        if op == "mul":
            return self.product(args)
        if op == "div":
            return self.quotient(*args)
        if op == "pow":
            return self.power(*args)
        if op in RELATIONS:
            return self._relation(term), RELATION
        if op in ("and", "or"):
            return self._connected(term)
        if op in ("apply", "set"):
            return self.application(args[0], args[1:])
        if op == "symbol":
            return self.name(term.value), ATOM
        if op == "tends":
            return self.tending(*args), RELATION
        if op in BINDERS:
            return self.binder(term)
        if op in self.words:
            return self.words[op].format(*map(self.text, args)), RELATION
        return self.call(term)

    def interval(self, low: Term, high: Term) -> str:
        opening, closing = "(" if low.op == "open" else "[", ")" if high.op == "open" else "]"
        return f"{opening}{self.text(low.args[0])}, {self.text(high.args[0])}{closing}"

    def membership(self, binder: Term) -> str | None:
        """`i in S` or `x in (0, 1]`, unless the index runs between two limits."""
        _, index, low, high = binder.args
        if low.op not in ("set", "open", "closed"):
            return None
        span = self.text(low) if low.op == "set" else self.interval(low, high)
        return self.words["member"].format(self.text(index), span)

    def _summand(self, term: Term) -> str:
        if term.op == "neg":
            return " - " + self.text(term.args[0], PRODUCT)
        return " + " + self.text(term, PRODUCT)

    def _relation(self, term: Term) -> str:
        left, right = term.args
        if _says_whole(term):
            return self.words["whole"].format(self.text(right))
        return f"{self.text(left)} {self.symbol(term.op)} {self.text(right)}"

    def _connected(self, term: Term) -> Printed:
        if not term.args:
            return self.words["true" if term.op == "and" else "false"], RELATION
        parts: list[str] = []
        end, direction = None, ""
        for part in term.args:
            links = term.op == "and" and part.op in RELATIONS and part.op != "!=" and not _says_whole(part)
            way = part.op[0].strip("=")
            if links and part.args[0] is end and len({direction, way} - {""}) < 2:
                parts[-1] += f" {self.symbol(part.op)} {self.text(part.args[1])}"
                direction = direction or way
            else:
                parts.append(self.text(part, RELATION))
                direction = way
            end = part.args[1] if links else None
        return self.words[term.op].join(parts), RELATION if len(
            parts
        ) == 1 else AND if term.op == "and" else OR

    def name(self, name: str) -> str:
        return name

    def number(self, value: object) -> Printed:
        decimal = decimal_spelling(value)
        return (decimal, ATOM) if decimal else (str(value), PRODUCT)

    def product(self, factors: tuple[Term, ...]) -> Printed:
        return "*".join(self.text(f, POWER if i else PRODUCT) for i, f in enumerate(factors)), PRODUCT

    def quotient(self, top: Term, bottom: Term) -> Printed:
        return f"{self.text(top, PRODUCT)}/{self.text(bottom, POWER)}", PRODUCT

    def power(self, base: Term, exponent: Term) -> Printed:
        return f"{self.text(base, ATOM)}^{self.text(exponent, ATOM)}", POWER

    def application(self, function: Term, args: tuple[Term, ...]) -> Printed:
        texts = list(map(self.text, args))
        if is_opaque(function.value):
            return function.value + (f"({', '.join(texts)})" if texts else ""), ATOM
        text = stem(function)
        if f"{text}[{{}}]" in _CALLED.values() and function.value.startswith(f"{text}["):
            text += "_"  # the member E_[t] is no expectation
        for opening, inside in groups(function.value, texts):
            text += opening + ", ".join(inside) + ("]" if opening == "[" else ")")
        return text, ATOM

    def tending(self, variable: Term, point: Term, side: Term) -> str:
        return f"{self.text(variable)} -> {self.text(point, ATOM if side_of(side) else OR)}{side_of(side)}"

    def binder(self, term: Term) -> Printed:
        body, index, low, high = term.args
        if APPROACH in OPERATORS[term.op].over:
            parts = [self.text(index), self.text(low), *([f'"{side_of(high)}"'] if side_of(high) else [])]
        elif span := self.membership(term):
            parts = [span]
        else:
            parts = [self.text(index), self.text(low), self.text(high)]
        return f"{term.op}({', '.join([self.text(body), *parts])})", ATOM

    def call(self, term: Term) -> Printed:
        name, args = (term.args[0].value, term.args[1:]) if term.op == "call" else (term.op, operands(term))
        inside, label = labelled(term)
        text = ", ".join(map(self.text, inside if label else args)) + (
            f"; {self.text(label)}" if label else ""
        )
        return _CALLED[term.op].format(text) if term.op in _CALLED else f"{name}({text})", ATOM


def _says_whole(term: Term) -> bool:
    return term.op == "==" and term.args[0].op == "floor" and term.args[0].args[0] is term.args[1]


def plain(term: Term, *, tidy: bool = True) -> str:
    """Plain syntax, which reads back with the same value and the same domain.

    >>> from boundcalc.kernel.terms import num, var
    >>> plain(num(-3, 2) * var("x") ** -2)
    '-3/(2*x^2)'
    """
    return Printer().text(tidied(term) if tidy else term)
