"""Recursive descent over terms. Where two readings are both usual, it shows them and refuses."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import islice
from typing import TypeVar

from ...kernel.errors import InputError
from ...kernel.terms import INF, ONE, PI, ZERO, E, Term, make, num, product, total, var
from ..elaborate.names import NameReader
from ..limits import MAX_NESTING, MAX_NUMERALS, within_limits
from ..numerals import decimal_value, negative, quotient
from ..write.plain import plain
from . import calls
from .spelling import CLOSERS, CLOSING, NAME_IT, OPERATORS
from .tokens import APART, TOUCHING, Token

T = TypeVar("T")

CONSTANTS = {"e": E, "pi": PI}
BRACKETS = ("(", "[", "\\{")
STARTS = frozenset(
    {*CLOSING, "number", "name", "phrase", "function", "accent", "frac", "binom", "sqrt", "√", "sum"}
)
POWERS = ("^", "**")
_POSTFIX = frozenset({"!", "percent", "_", *POWERS})
_LOOSE = frozenset({"end", "rel", ",", "+", "and", "or", "for"})


class TermParser(NameReader, ABC):
    nesting = numerals = 0
    in_bars = False  # whether the next | closes an absolute value
    after_relation = False

    def ambiguous(self, first: Token, *readings: Term) -> InputError:
        shown = " or ".join(plain(within_limits(reading)) for reading in readings)
        return self.error(f"ambiguous: {shown}; add brackets or a *", first, self.previous)

    def nested(self, read: Callable[[], T], in_bars: bool = False) -> T:
        if self.nesting >= MAX_NESTING:
            raise self.error(f"too deep: brackets and powers may nest {MAX_NESTING} levels")
        outer = self.in_bars, self.after_relation
        self.nesting, self.in_bars, self.after_relation = self.nesting + 1, in_bars, False
        result = read()
        self.nesting -= 1
        self.in_bars, self.after_relation = outer
        return result

    def at_operand(self) -> bool:
        return self.token.kind in STARTS or (self.token.kind == "|" and not self.in_bars)

    def require_operand(self, what: str) -> None:
        kind = self.token.kind
        if kind in CLOSERS or kind in ("end", "rel", ",", "*", "/", "^", "**", "and", "or"):
            raise self.error(f"missing operand: {what}")

    # Sums and products

    def expression(self) -> Term:
        first = self.token
        parts = [self.term()]
        while self.token.kind in ("+", "-"):
            sign = self.advance()
            self.require_operand(f"nothing follows {sign.text}")
            parts.append(self.term() if sign.kind == "+" else -self.term())
        if self.token.kind not in ("wedge", "vee") or self.is_connective():
            return total(parts)
        kind = self.token.kind
        summed = len(parts) > 1
        while self.token.kind == kind and not self.is_connective():
            self.advance()
            parts.append(self.term())
        if summed or self.token.kind in ("+", "-"):
            raise self.error(
                "ambiguous: how far this minimum or maximum reaches; add brackets", first, self.token
            )
        return calls.extremum("min" if kind == "wedge" else "max", parts)

    def is_connective(self) -> bool:
        """Whether the ∧ or ∨ here stands between two relations, and so is not a minimum or maximum."""
        if not self.after_relation:
            return False
        stops = (kind for kind in self.ahead(1) if kind in ("rel", "in", ",", "and", "or", "for", "end"))
        return next(stops, "end") in ("rel", "in")

    def term(self) -> Term:
        signs = self.signs()
        first = self.token
        factors = self.adjacent()
        while self.token.kind in ("*", "/", "//"):
            operator = self.advance().kind
            self.require_operand(f"nothing follows {operator}")
            inner_signs = self.signs()
            head, *rest = self.adjacent()
            head = signed(head, inner_signs)
            if operator == "*":
                factors += [head, *rest]
                continue
            top = product(factors)
            if rest:
                left, under = plain(top / head, tidy=False), top / product([head, *rest])
                readings = (
                    f"({left})*{plain(ONE * product(rest), tidy=False)[2:]} or {plain(under, tidy=False)}"
                )
                raise self.error(f"ambiguous: {readings}; add brackets or a *", first, self.previous)
            if operator == "//":  # Python floors after it negates
                factors, signs = [make("floor", signed(top, signs) / head)], 0
            else:
                factors = [quotient(top, head)]
        return signed(product(factors), signs)

    def signs(self) -> int:
        count = 0
        while self.token.kind in ("+", "-"):
            count += self.advance().kind == "-"
            self.require_operand("nothing follows the sign")
        return count

    def adjacent(self) -> list[Term]:
        """Factors that stand side by side."""
        first = self.token
        factors = [self.power()]
        since_bar = 0 if first.kind == "|" else None
        while self.at_operand() and self.token.gap < APART:
            if self.token.kind == "|" and since_bar:
                raise self.error("ambiguous: which bars pair up; write abs(...)", first, self.token)
            since_bar = 0 if self.token.kind == "|" else None if since_bar is None else since_bar + 1
            factors.append(self.next_factor(factors[-1]))
        return factors

    def next_factor(self, last: Term) -> Term:
        before, token = self.previous, self.token
        after_number = last.op == "num" and before.kind == "number"
        if token.kind == "number":
            raised = self.peek().kind in POWERS
            if after_number or not (raised or before.kind in CLOSERS):
                pair = self.spelt(before, token)
                raise self.error(f"missing operator: in '{pair}'; write * for a product, _ for a subscript")
        if after_number and last in (ZERO, ONE) and token.gap and token.kind == "name":
            raise self.error("missing operator: write * for a product, or a comma between two relations")
        factor = self.power()
        if after_number and token.kind == "frac" and all(a.op == "num" for a in factor.args):
            mixed, times = plain(last + factor), plain(last * factor, tidy=False)
            raise self.error(
                f"ambiguous: the mixed number {mixed} or the product {times}", before, self.previous
            )
        return factor

    # Powers and other marks after an operand

    def power(self) -> Term:
        first = self.token
        base = self.primary()
        while self.token.kind in _POSTFIX:
            if self.accept("!"):
                if self.token.kind == "!":
                    raise self.error("unsupported: the double factorial; write (n!)! for a repeated one")
                base = make("factorial", base)
            elif self.accept("percent"):
                base = base / 100
            elif (
                self.token.kind in ("_", *POWERS) and self.previous.kind in (")", "]", "\\}") and self._plus()
            ):
                base = make("max", base, ZERO)
            elif self.token.kind in POWERS:
                base = self._raised(base, first)
            else:
                break
        return base

    def _plus(self) -> bool:
        mark = self.token.kind
        lone = self.latex or mark == "_" or self.peek(2).kind not in STARTS
        return self.accept(mark, "{", "+", "}") or (lone and self.accept(mark, "+"))

    def _raised(self, base: Term, first: Token) -> Term:
        caret = self.advance().kind == "^"
        typeset = caret and self.latex
        start = self.token
        self.require_operand("the exponent")
        if typeset and base.op == "var" and [self.peek(i).kind for i in (0, 1, 3, 4)] == list("{()}"):
            raise self.error(
                "ambiguous: a power, or a label; drop the brackets or use a subscript", first, self.peek(4)
            )
        if typeset and start.kind == "number" and len(start.text) > 1:
            raise self.error(
                f"ambiguous: {self.spelt(first, self.previous)}{{{start.text}}}, or the power {start.text[0]}"
                f" followed by {start.text[1:]} as LaTeX prints it"
            )
        if start.kind == "+" and base.op == "var" and (typeset or self.peek().gap):
            raise self.error(f"ambiguous: a name, or max({base.value}, 0); write ({base.value})_+ for that")
        exponent = self.exponent(typeset)
        if typeset and self.token.kind in POWERS:
            raise self.error("ambiguous: a double superscript; add braces")
        if typeset and self.token.kind == "_" and base.op == "var":  # x^2_i
            self.scope.bare.add(name := self.decorated(base.value))
            base = var(name)
        loose = start.kind == "-" or (not typeset and start.kind not in CLOSING and not base.free)
        if loose and self.at_operand() and self.token.gap == TOUCHING:
            factor = self.power()
            raise self.ambiguous(first, base**exponent * factor, base ** (exponent * factor))
        is_unlikely = start.kind == "-" or (start.kind == "number" and exponent is ONE)  # e^-x/2, n^1/2
        if is_unlikely and caret and self.token.kind == "/" and self.token.gap == TOUCHING:
            self.advance()
            bottom = self.power()
            raise self.ambiguous(first, base**exponent / bottom, base ** (exponent / bottom))
        return make("exp", exponent) if base is E else base**exponent

    def exponent(self, typeset: bool) -> Term:
        signs = self.signs()
        if self.token.kind == "{":
            value = self.argument("the exponent")
            if not typeset and self.token.kind in POWERS:
                raise self.error("ambiguous: a double superscript; add brackets")
        elif typeset and not signs:
            value = self.argument("the exponent")
        else:
            value = self.nested(self.power, self.in_bars)
        return signed(value, signs)

    def argument(self, what: str) -> Term:
        """What TeX takes as an argument: a group in braces, or one symbol."""
        self.require_operand(what)
        if self.token.kind == "{":
            opening = self.advance()
            self.require_operand(what)
            return self._group_value(opening)
        if self.token.kind == "number":
            return num(int(self.first_digit()))
        if self.token.kind == "name" and self.token.text not in OPERATORS:
            return self.variable(self.advance().text)
        return self.nested(self.primary, self.in_bars)

    # Operands

    def primary(self) -> Term:
        kind = self.token.kind
        if kind == "number":
            return self.number()
        if kind in ("name", "accent", "function"):
            return self.named()
        if kind == "phrase":
            return self.variable(self.advance().text)
        if kind in CLOSING or kind == "|":
            return self._bracketed()
        if self.accept("frac"):
            return self._fraction()
        if self.accept("binom"):
            return make("binomial", self.argument("the top of the binomial"), self.argument("its bottom"))
        if kind in ("sqrt", "√"):
            return self._root()
        if self.accept("sum"):
            return self.nested(self.sigma, self.in_bars)
        self.require_operand("a number, a name or a bracket should come here")
        raise self.unexpected()

    def _fraction(self) -> Term:
        first = self.previous
        top_has_d = "d" in (self.token.text, self.token.kind == "{" and self.peek().text)
        top = self.argument("the numerator")
        if top_has_d and (self.token.kind, self.peek().text, self.peek(2).kind) == ("{", "d", "name"):
            raise self.error("unsupported: a derivative; write out its formula", first, self.peek(2))
        return quotient(top, self.argument("the denominator"))

    def number(self) -> Term:
        before, token = self.previous, self.advance()
        mantissa, _, exponent = token.text.partition("e")
        if (
            before.kind == ","
            and token.gap == TOUCHING
            and token.text[0] == "0"
            and token.text[1:2].isdigit()
        ):
            raise self.error("ambiguous: a comma inside a number; write 1000 or 0.05", before, token)
        if self.latex and exponent[:1] in ("+", "-") and mantissa != "1":
            raise self.error(
                f"ambiguous: {mantissa}\\cdot 10^{{{exponent}}}, or {mantissa}*e {exponent[0]} {exponent[1:]}"
                " as LaTeX prints it",
                token,
            )
        try:
            number = decimal_value(token.text)
        except InputError as error:
            raise self.error(str(error), token) from None
        self.numerals += number.value.height_bits() * 3 // 10
        if self.numerals > MAX_NUMERALS:
            raise self.error(f"too large: the numbers in a formula may have {MAX_NUMERALS:,} digits", token)
        return number

    def _group_value(self, opening: Token) -> Term:
        value = self.nested(self.expression, opening.kind == "|")
        if self.accept("over"):
            value = quotient(value, self.nested(self.expression))
        elif self.accept("choose"):
            value = make("binomial", value, self.nested(self.expression))
        self.close(opening)
        return value

    def _bracketed(self) -> Term:
        before, opening = self.previous, self.advance()
        doubled = opening.kind == self.token.kind == "|"
        summed = opening.kind == "{" and not {"+", "-"}.isdisjoint(islice(self.ahead(), 1, None))
        value = self._group_value(opening)
        if opening.kind in ("|", "|("):
            if doubled and value.op == "abs":
                raise self.error(f"unsupported: a norm; {NAME_IT}", opening, self.previous)
            return make("abs", value)
        if opening.kind in ("⌊", "⌈"):
            return make("floor" if opening.kind == "⌊" else "ceil", value)
        if opening.kind == "{" and value.op == "var":
            return self.variable(self.decorated(value.value))
        if summed and value.op == "add":
            free_before = before.kind in _LOOSE or before.kind in CLOSING
            free_after = self.token.kind in _LOOSE or self.token.kind in CLOSERS or self.token.kind == "-"
            if not (free_before and free_after):
                message = "ambiguous: LaTeX does not print these braces; write (...) if they are meant"
                raise self.error(message, opening, self.previous)
        return value

    def _root(self) -> Term:
        first = self.advance()
        if first.kind == "sqrt":
            degree = self._group_value(self.advance()) if self.token.kind == "[" else None
            value = self.argument("what the root is taken of")
            if self.token.kind == "number" and self.token.gap == TOUCHING and self.previous.kind != "}":
                raise self.error("ambiguous: LaTeX puts only the first digit under the root; add braces")
            return make("sqrt", value) if degree is None else value ** quotient(ONE, degree)
        bracketed = self.token.kind in CLOSING
        value = self.nested(self.primary, self.in_bars)
        if not bracketed and self.token.kind in (*POWERS, "!"):
            raise self.error("ambiguous: how far the root reaches; add brackets", first, self.token)
        if not bracketed and self.at_operand() and self.token.gap == TOUCHING and not self.at_function():
            factor = self.power()
            raise self.ambiguous(first, make("sqrt", value) * factor, make("sqrt", value * factor))
        return make("sqrt", value)

    def variable(self, name: str) -> Term:
        self.scope.bare.add(name)
        return CONSTANTS.get(name) or var(name)

    @abstractmethod
    def at_function(self) -> bool: ...

    @abstractmethod
    def named(self) -> Term: ...

    @abstractmethod
    def sigma(self) -> Term: ...

    def limit(self) -> Term:
        """A term, or the infinity that may end a sum or an interval."""
        for signs, value in ((), INF), (("+",), INF), (("-",), -INF):
            named = calls.without_module(self.peek(len(signs)).text) == "inf"
            if self.accept(*signs, "inf") or (named and self.accept(*signs, "name")):
                return value
        self.require_operand("a limit")
        return self.nested(self.expression)


def signed(term: Term, signs: int) -> Term:
    return negative(term) if signs % 2 else term
