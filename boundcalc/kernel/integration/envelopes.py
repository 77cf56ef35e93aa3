"""Enclosures on a ray x >= X that can be integrated: each value is v*(x/X)^e, for v and e in intervals.

Plain intervals see only 0 times infinity in log(x)/x^2. Here log(x) is log(X)*(x/X)^e with e from 0 to
1/log(X), so the quotient has e <= -2 + 1/log(X), and its integral from X on is at most that of a power.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

from flint import arb, fmpq

from ..ball import Point, pulse
from ..calculus import defined, derivative, smooth
from ..claim import is_whole
from ..context import EMPTY
from ..errors import Undecided, Undefined
from ..functions import FUNCTIONS, domain, exp, log
from ..interval import (
    DOWN,
    NEGATIVE,
    NIL,
    POSITIVE,
    SIGNS,
    UP,
    Box,
    Interval,
    around,
    hull,
    magnitude,
    plus,
    reciprocal,
    times,
)
from ..poly import UNIT, quotient
from ..terms import RELATIONS, ZERO, Term, make, num, product, rel, substitute, total, var

_NOTHING, _ONE = Interval(arb(0), arb(0)), Interval(arb(1), arb(1))
_FRACTION, _EITHER = Interval(arb(0), arb(1)), Interval(arb(-1), arb(1))
_U = var("u")


class Envelope(NamedTuple):
    factor: Interval
    power: Interval = _NOTHING

    @property
    def span(self) -> Interval:
        """All its values."""
        low, high = self.power.low, self.power.high
        return times(
            self.factor, Interval(arb(1 if low >= 0 else 0), arb(1) if high <= 0 else UP, low < 0, high > 0)
        )

    def times(self, other: Envelope) -> Envelope:
        return Envelope(times(self.factor, other.factor), plus(self.power, other.power))

    def plus(self, other: Envelope) -> Envelope:
        if self.factor.signs == NIL or other.factor.signs == NIL:
            return other if self.factor.signs == NIL else self
        a, b = (self, other) if self.power.high >= other.power.high else (other, self)
        if a.power.low == a.power.high == b.power.low:
            return Envelope(plus(a.factor, b.factor), a.power)
        for large, small in ((a, b), (b, a)):
            if large.power.low >= small.power.high:
                return Envelope(plus(large.factor, times(small.factor, _FRACTION)), large.power)
        if a.factor.signs == b.factor.signs in (POSITIVE, NEGATIVE):
            return Envelope(plus(a.factor, b.factor), hull(a.power, b.power))
        if not a.power.high.is_finite():
            raise Undecided("two terms that grow fast may cancel")
        factor = plus(times(a.factor, _FRACTION), times(b.factor, _FRACTION))
        return Envelope(factor, Interval(a.power.high, a.power.high))


class Split(NamedTuple):
    """An exact number plus an envelope. Keeping them apart lets exp(1/x) - 1 be seen to fall like 1/x."""

    offset: Term
    rest: Envelope


def is_true_on(box: Box, formula: Term) -> bool:
    if formula.op in RELATIONS:
        return not box.enclose(formula.args[0] - formula.args[1]).signs & ~SIGNS[formula.op]
    return (all if formula.op == "and" else any)(is_true_on(box, part) for part in formula.args)


def _image(function: Term, span: Interval) -> Interval:
    return Box({"u": span}).enclose(function)


class Ray:
    """The values x >= start, or with `whole` the integers among them. An envelope shows its term defined."""

    def __init__(self, x: Term, start: Any, whole: bool = False) -> None:
        self.x, self.start = x, start
        self.context = EMPTY.assume(*([is_whole(x)] if whole else []), rel(x, ">=", 2 if start >= 2 else 1))
        self.numbers, self.known = Point({}), dict[Term, Split]()

    def tail(self, term: Term) -> tuple[Any, Any]:
        """`(b, d)`: from y times the start on, the integral of |term| is at most b*y^-d.

        With y = 1, that bounds the sum after the start too.
        """
        for form in self.forms(term):
            with suppress(Undecided, Undefined):
                factor, power = self.envelope(form)
                size = magnitude(factor).high
                if size.is_zero():
                    return size, arb(1)
                if power.high < -1 and size.is_finite():
                    decay = (-1 - power.high.max(arb(-(2**60)))).lower()
                    return (size * self.start / decay).upper(), decay
        raise Undecided("no bound on the tail was found")

    def forms(self, term: Term) -> Iterator[Term]:
        yield term
        with suppress(Undecided):
            if all(map(self.shows, defined(term))):
                yield (poly := self.context.normal(term)).term
                if len(poly) > 1:
                    yield quotient(poly, UNIT).term

    def shows(self, formula: Term) -> bool:
        """Whether a formula that is defined on the ray is seen to be true there."""
        if formula.op not in RELATIONS:
            return formula.op in ("and", "or") and (all if formula.op == "and" else any)(
                map(self.shows, formula.args)
            )
        with suppress(Undecided, Undefined):
            if not self.envelope(formula.args[0] - formula.args[1]).factor.signs & ~SIGNS[formula.op]:
                return True
        return self.context.plainly_true(formula)

    def envelope(self, term: Term) -> Envelope:
        offset, rest = self._split(term)
        return rest if offset is ZERO else rest.plus(self._number(offset))

    def _number(self, term: Term) -> Envelope:
        size = around(self.numbers.value(term))
        is_zero = size.signs & NIL and not EMPTY.normal(term)
        return Envelope(_NOTHING if is_zero else size)

    def _split(self, term: Term) -> Split:
        if term not in self.known:
            pulse()
            self.known[term] = self._visit(term)
        return self.known[term]

    def _visit(self, node: Term) -> Split:
        op, args = node.op, node.args
        if not node.free:
            self.numbers.value(node)  # raises unless it is defined
            return Split(node, Envelope(_NOTHING))
        if node is self.x:
            return Split(ZERO, Envelope(around(self.start), _ONE))
        if op == "add":
            parts = [self._split(arg) for arg in args]
            offset = total(part.offset for part in parts if part.offset is not ZERO)
            return Split(offset, reduce(Envelope.plus, (part.rest for part in parts)))
        if op == "mul":
            (c, r), (d, s) = self._split(args[0]), self._split(later := product(args[1:]))
            rest = r.times(self.envelope(later)).plus(s.times(self._number(c)))
            return Split(ZERO if ZERO in (c, d) else c * d, rest)
        if op in ("neg", "div"):
            return self._split(num(-1) * args[0] if op == "neg" else args[0] * args[1] ** -1)
        if op == "pow" and args[1].free:
            return self._exponential(*args)
        if op in FUNCTIONS and (definition := FUNCTIONS[op].definition):
            return self._split(definition(*args))
        if op in ("min", "max"):
            return self._extreme(node)
        if op == "pow" or (op in FUNCTIONS and len(args) == 1):
            function = make(op, _U, *args[1:])
            return self._by_slope(function, args[0]) or Split(ZERO, self._applied(function, args[0]))
        raise Undecided(f"{op} has no envelope")

    def _exponential(self, base: Term, power: Term) -> Split:
        if self.envelope(base).factor.signs == NEGATIVE and self.context.is_whole(self.context.normal(power)):
            self._split(power)
            return Split(ZERO, self.envelope(exp(power * log(-base))).times(Envelope(_EITHER)))
        return self._split(exp(power * log(base)))

    def _extreme(self, node: Term) -> Split:
        a, b = node.args
        signs = self.envelope(a - b).factor.signs
        if signs in (POSITIVE, NEGATIVE):
            return self._split(a if (signs == POSITIVE) == (node.op == "max") else b)
        one, other = self.envelope(a), self.envelope(b)
        return Split(ZERO, Envelope(hull(one.factor, other.factor), hull(one.power, other.power)))

    def _by_slope(self, function: Term, argument: Term) -> Split | None:
        """The mean value theorem, for an argument that settles at its offset."""
        offset, rest = self._split(argument)
        if not rest.power.high < 0 or (function.op == "pow" and self._number(offset).factor.signs & NIL):
            return None
        span = plus(self._number(offset).factor, times(rest.factor, _FRACTION))
        if not all(is_true_on(Box({"u": span}), condition) for condition in smooth(function, _U.free)):
            return None
        slope = derivative(function, "u")
        if function.op in ("cos", "sin") and not EMPTY.normal(substitute(slope, {"u": offset})):
            rest, slope = rest.times(rest), derivative(slope, "u") / 2  # at a peak, by Taylor's theorem
        return Split(make(function.op, offset, *function.args[1:]), rest.times(Envelope(_image(slope, span))))

    def _applied(self, function: Term, argument: Term) -> Envelope:
        op, inner = function.op, self.envelope(argument)
        factor, power = inner
        if not is_true_on(Box({"u": inner.span}), domain(function)):
            raise Undecided("it may have no value on the ray")
        if op == "abs":
            return Envelope(magnitude(factor), power)
        if op == "pow":
            return Envelope(_image(function, factor), times(power, self._number(function.args[1]).factor))
        if op == "log":
            return _logarithm(_image(function, factor), power)
        if op == "exp" and power.low > 0 and factor.signs in (POSITIVE, NEGATIVE):
            least = times(factor, around(power.low))  # v*y^e is beyond v + v*e*log(y)
            beyond = Interval(least.low, UP) if factor.signs == POSITIVE else Interval(DOWN, least.high)
            return Envelope(_image(function, factor), beyond)
        if op == "erfc" and factor.signs == POSITIVE:
            return self.envelope(exp(-(argument**2))).times(Envelope(_FRACTION))
        if op == "loggamma" and inner.span.low >= 10:  # by Stirling, it is x*(log(x) - c) with c in [1, 1.25]
            return inner.times(self.envelope(log(argument)).plus(Envelope(Interval(arb(-1.25), arb(-1)))))
        if op in ("floor", "ceil"):
            return inner.plus(Envelope(_EITHER))
        return Envelope(_image(function, inner.span))


def _logarithm(start: Interval, power: Interval) -> Envelope:
    """start + power*log(y). With one sign this is start*(1 + c*log(y)), and 1 + c*log(y) <= y^c."""
    if (
        start.signs in (POSITIVE, NEGATIVE)
        and not (ratio := times(power, reciprocal(start))).signs & NEGATIVE
    ):
        return Envelope(start, hull(_NOTHING, ratio))
    small = around(fmpq(1, 16))  # log(y) <= 6*y^(1/16)
    return Envelope(start).plus(Envelope(times(power, Interval(arb(0), arb(6))), small))
