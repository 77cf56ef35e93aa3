"""The value of a term with no variables that may hold integrals, series, products and limits."""

from __future__ import annotations

import operator
from collections.abc import Callable

from flint import arb, ctx, fmpq

from ..asymptotics.limits import LIMITS, value_of
from ..ball import MAX_SUM_TERMS, Number, Point, pulse
from ..context import EMPTY
from ..errors import TooLarge, Undecided, Undefined
from ..functions import log
from ..ground import holds
from ..operators import BETWEEN
from ..sorts import range_kind, scalar_sort
from ..terms import BINDERS, INF, ONE, ZERO, Term, make, num, rel, substitute
from .quadrature import enclose_integral
from .summation import enclose_series

_FIRST_FACTORS = 32  # of an infinite product: they may have any sign, and the rest must be positive
_LONGEST_FRACTION = 1 << 14  # bits; a longer product goes on as a ball


def _extreme(op: str) -> Callable[[Number, Number], Number]:
    pick = {"max": max, "min": min}[op]
    return lambda a, b: pick(a, b) if type(a) is type(b) is fmpq else getattr(arb(a), op)(b)


_COMBINED = {
    "sum": operator.add,
    "prod": operator.mul,
    "maximum": _extreme("max"),
    "minimum": _extreme("min"),
}


class Closed(Point):
    """Evaluation at the working precision. Raises `Undefined` only where that is certain."""

    def __init__(self) -> None:
        super().__init__({})
        self._at_precision: dict[
            int, Closed
        ] = {}  # each remembers values: nested integrals ask again and again

    def number(self, term: Term) -> Number:
        """As `value`, at whatever the precision is now."""
        if term.op == "num":
            return term.value
        if ctx.prec not in self._at_precision:
            self._at_precision[ctx.prec] = Closed()
        return self._at_precision[ctx.prec].value(term)

    def value(self, term: Term) -> Number:
        return super().value(self._chosen(term))

    def _chosen(self, term: Term) -> Term:
        """With each indicator and piecewise term settled. A branch that is not chosen need have no value."""
        if term.op in BINDERS or scalar_sort(term) or not term.args:
            return term
        if term.op not in ("indicator", "piecewise"):
            return make(term.op, *map(self._chosen, term.args))
        test, *branches = term.args
        if (met := holds(test) if scalar_sort(test) else None) is None:
            raise Undecided("a test could not be settled")
        return self._chosen((branches or [ONE, ZERO])[0 if met else 1])

    def _visit(self, node: Term, args: list[Number]) -> Number:
        if node.op not in BINDERS:
            return super()._visit(node, args)
        if node.op in LIMITS:
            if (limit := value_of(EMPTY, node)) in (INF, -INF):
                raise Undecided("a limit is infinite")
            return self.value(limit)
        if range_kind(node) != BETWEEN or node.op not in ("integral", *_COMBINED):
            raise Undecided(f"{node.op} over that range cannot be evaluated")
        if node.op == "integral":
            return self._integral(node)
        if node.op == "sum" and scalar_sort(node):
            try:
                return super()._visit(node, args)
            except Undecided:
                if node.args[3] is not INF:
                    raise
            return enclose_series(node, self.number)
        return self._term_by_term(node)

    def _integral(self, node: Term) -> Number:
        pulse()
        for end in node.args[2:]:
            if end not in (INF, -INF):
                self.value(end)
        try:
            return enclose_integral(node, self.number)
        except Undefined as error:  # of a part of the integrand, which an empty range would not need
            raise Undecided("a part of the integrand has no value") from error

    def _term_by_term(self, node: Term) -> Number:
        body, index, low, high = node.args
        if low is -INF or (high is INF and node.op != "prod"):
            raise Undecided(f"that {node.op} over an infinite range cannot be evaluated")
        first = self._whole(low)
        last = first + _FIRST_FACTORS if high is INF else self._whole(high)
        if last - first >= MAX_SUM_TERMS:
            raise TooLarge(f"more than {MAX_SUM_TERMS:,} terms")
        result = {"sum": fmpq(0), "prod": fmpq(1)}.get(node.op)
        if result is None and last < first:
            raise Undefined(node, rel(low, "<=", high))
        for k in range(first, last + 1):
            pulse()
            if scalar_sort(body):
                part = Point({index.value: fmpq(k)}).value(body)
            else:
                part = self.number(substitute(body, {index.value: num(k)}))
            result = part if result is None else _COMBINED[node.op](result, part)
            if type(result) is fmpq and result.height_bits() > _LONGEST_FRACTION:
                result = arb(result)
        if high is not INF:
            return result
        try:
            return result * arb(self.value(make("sum", log(body), index, num(last + 1), INF))).exp()
        except Undefined as error:
            raise Undecided("the factors of an infinite product are not all positive") from error

    def _whole(self, end: Term) -> int:
        number = self.value(end)
        if type(number) is not fmpq or number.q != 1:
            raise Undecided("a limit of a sum or a product is not known to be whole")
        return int(number)


def enclosure(term: Term, precision: int) -> Number:
    with ctx.workprec(precision):
        return Closed().value(term)
