"""The sign of a function of one variable on an interval, by Taylor's theorem with Lagrange's remainder."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

from flint import arb, arb_series, ctx

from .ball import Point, pulse
from .calculus import smooth
from .errors import Undecided, Undefined
from .interval import ANY, NIL, POSITIVE, SIGNS, Box, Interval, around, hull, minus, mirrored, plus, times
from .terms import RELATIONS, Term, fold

_ANALYTIC: dict[str, Callable[[Any], Any]] = {
    **{op: getattr(arb_series, op) for op in ("exp", "log", "sin", "cos", "atan", "asin", "erfc")},
    "loggamma": arb_series.lgamma,
    "W": arb_series.lambertw,
    "Wm1": lambda series: series.lambertw(-1),
}


def has_series(op: str) -> bool:
    return op in _ANALYTIC or op in ("var", "add", "mul", "pow")


def coefficients(term: Term, name: str, ball: Any, count: int) -> list[Any]:
    """Balls that hold f(x), f'(x), f''(x)/2, ... for every x in a ball on which a normal form is smooth."""
    constants = Point({})

    def visit(node: Term, args: list[Any]) -> Any:
        if not node.free:
            return arb(constants.value(node))
        if node.op == "var" and node.value == name:
            return arb_series([ball, 1], prec=count)
        if node.op in ("add", "mul"):
            return reduce(operator.add if node.op == "add" else operator.mul, args)
        if node.op == "pow" and node.args[1].op == "num":
            return _power(args[0], node.args[1].value)
        if node.op in _ANALYTIC:
            return _ANALYTIC[node.op](args[0])
        raise Undecided(f"{node.op} has no Taylor series here")

    with _series_length(count):
        try:
            series = fold(term, visit)
        except (ValueError, ZeroDivisionError) as error:
            raise Undecided("too near a singularity") from error
    if not isinstance(series, arb_series) or series.prec < count:  # a missing coefficient would read as 0
        raise Undecided("the series is cut short")
    return [series[k] for k in range(count)]


@contextmanager
def _series_length(count: int) -> Iterator[None]:
    before, ctx.cap = ctx.cap, count
    try:
        yield
    finally:
        ctx.cap = before


def _power(base: Any, power: Any) -> Any:
    if power.q > 1:
        return (base.log() * arb(power)).exp()
    if power < 0 and base[0].contains(0):  # Arb would cancel a common zero in silence
        raise Undecided("too near a pole")
    return _whole_power(base.inv() if power < 0 else base, abs(int(power)))


def _whole_power(base: Any, count: int) -> Any:
    if count < 2:
        return base if count else base * 0 + 1
    half = _whole_power(base, count // 2)
    return half * half * base if count % 2 else half * half


class Quotient:
    """g = f/(x - a)^m, for an f whose first m Taylor coefficients vanish at a.

    For f = x^2 - sin(x)^2, a = 0 and m = 4 it is 1/3 - 2*x^2/45 + ..., which is plainly positive near 0.
    """

    def __init__(self, f: Term, name: str, contact: Term, multiplicity: int, order: int) -> None:
        self.f, self.name, self.multiplicity, self.order = f, name, multiplicity, order
        self.contact = around(Point({}).value(contact))
        self.regular = smooth(f, f.free)

    def signs(self, piece: Interval) -> int:
        """The signs that g may take on a bounded interval, wherever f is defined."""
        pulse()
        offset = plus(piece, minus(self.contact)).signs if self.multiplicity else POSITIVE
        found = ANY
        if not offset & NIL:
            found = Box({self.name: piece}).enclose(self.f).signs
            if found & NIL:
                found &= self._expanded(piece, around(((piece.low + piece.high) / 2).mid()), 0)
            if self.multiplicity % 2 and offset != POSITIVE:
                found = mirrored(found)
        if self.multiplicity and found & NIL:
            found &= self._expanded(piece, self.contact, self.multiplicity)
        return found

    def _expanded(self, piece: Interval, centre: Interval, skipped: int) -> int:
        reach = hull(Interval(piece.low, piece.high), centre)
        box, count = Box({self.name: reach}), skipped + self.order
        for condition in self.regular:
            if condition.op not in RELATIONS:
                return ANY
            if box.enclose(condition.args[0] - condition.args[1]).signs & ~SIGNS[condition.op]:
                return ANY
        try:
            known = coefficients(self.f, self.name, centre.low.union(centre.high), count)
            remainder = coefficients(self.f, self.name, reach.low.union(reach.high), count + 1)[count]
        except (Undecided, Undefined):
            return ANY
        step, value = plus(piece, minus(centre)), around(remainder)
        for coefficient in reversed(known[skipped:]):
            value = plus(times(value, step), around(coefficient))
        return value.signs
