"""Intervals with open, closed or infinite ends, and the enclosure of a term over a box of them.

An enclosure holds every value that the term takes *where it is defined*. It says nothing of definedness.
Ends are exact Arb numbers, rounded outward; an open end is certainly not attained.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from .ball import Number, Point, rational
from .errors import Undecided, Undefined, Unsupported
from .functions import FUNCTIONS, exp, log
from .terms import INF, ZERO, Term, fold, make

# What is known of a sign is the set of signs still possible.
NEGATIVE, NIL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
SIGNS = {"<": NEGATIVE, "==": NIL, "<=": NONPOSITIVE, ">": POSITIVE, "!=": NONZERO, ">=": NONNEGATIVE}
RELATION = {signs: op for op, signs in SIGNS.items()}

UP, DOWN, _ZERO, _ONE, _FAR = arb("inf"), arb("-inf"), arb(0), arb(1), arb(2**60)
_NOUGHT, _HALF, _UNIT = fmpq(0), fmpq(1, 2), fmpq(1)  # FLINT compares faster within one type


def mirrored(signs: int) -> int:
    return (signs & NIL) | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def sign_of_product(a: int, b: int) -> int:
    return (b if a & POSITIVE else 0) | (mirrored(b) if a & NEGATIVE else 0) | (a & NIL)


def below(ball: Any) -> Any:
    return ball.lower() if ball.is_finite() else DOWN


def above(ball: Any) -> Any:
    return ball.upper() if ball.is_finite() else UP


class Interval(NamedTuple):
    low: Any
    high: Any
    low_open: bool = False
    high_open: bool = False

    @property
    def signs(self) -> int:
        low, high, low_open, high_open = self
        if low > _ZERO or (low_open and low.is_zero()):
            return POSITIVE
        if high < _ZERO or (high_open and high.is_zero()):
            return NEGATIVE
        return NIL | (NEGATIVE if low < _ZERO else 0) | (POSITIVE if high > _ZERO else 0)

    @property
    def bounded(self) -> bool:
        return bool(self.low.is_finite() and self.high.is_finite())

    @property
    def empty(self) -> bool:
        return bool(self.low > self.high or (self.low == self.high and (self.low_open or self.high_open)))


_new = tuple.__new__  # a third of the cost of calling `Interval`
LINE = Interval(DOWN, UP, True, True)
RAY = Interval(_ZERO, UP, False, True)


def _outward(low: Any, high: Any, low_open: bool = False, high_open: bool = False) -> Interval:
    """From two balls. It is the innermost step of most proofs, so it calls nothing that it can spell out."""
    low, high = low.lower() if low.is_finite() else DOWN, high.upper() if high.is_finite() else UP
    return _new(Interval, (low, high, low_open, high_open))


def around(number: Number) -> Interval:
    ball = arb(number)
    return _outward(ball, ball)


def meet(a: Interval, b: Interval) -> Interval:
    low = a if a.low > b.low or (a.low_open and a.low == b.low) else b
    high = a if a.high < b.high or (a.high_open and a.high == b.high) else b
    return low if low is high else _new(Interval, (low[0], high[1], low[2], high[3]))


def hull(a: Interval, b: Interval) -> Interval:
    low = a if a.low < b.low or (b.low_open and a.low == b.low) else b
    high = a if a.high > b.high or (b.high_open and a.high == b.high) else b
    return Interval(low.low, high.high, low.low_open, high.high_open)


def whole_numbers(a: Interval) -> Interval:
    low, high, low_open, high_open = a
    if low.is_finite():
        low, low_open = below(low.floor() + 1 if low_open else low.ceil()), False
    if high.is_finite():
        high, high_open = above(high.ceil() - 1 if high_open else high.floor()), False
    return Interval(low, high, low_open, high_open)


def plus(a: Interval, b: Interval) -> Interval:
    return _outward(a[0] + b[0], a[1] + b[1], a[2] or b[2], a[3] or b[3])


def minus(a: Interval) -> Interval:
    return _outward(-a.high, -a.low, a.high_open, a.low_open)


def _corner(x: Any, x_open: bool, y: Any, y_open: bool) -> tuple[Any, bool]:
    x_nil, y_nil = x.is_zero(), y.is_zero()
    if x_nil or y_nil:
        return _ZERO, not ((x_nil and not x_open) or (y_nil and not y_open))
    return x * y, x_open or y_open


def times(a: Interval, b: Interval) -> Interval:
    if a[0] > _ZERO and b[0] > _ZERO:
        return _outward(a[0] * b[0], a[1] * b[1], a[2] or b[2], a[3] or b[3])
    if not b.low >= _ZERO:
        if b.high <= _ZERO:
            return minus(times(a, minus(b)))
        return hull(times(a, meet(b, RAY)), minus(times(a, meet(minus(b), RAY))))
    for_low, for_high = 0 if a[0] >= _ZERO else 1, 0 if a[1] <= _ZERO else 1  # which end of b goes with each
    low, low_open = _corner(a[0], a[2], b[for_low], b[for_low + 2])
    high, high_open = _corner(a[1], a[3], b[for_high], b[for_high + 2])
    return _outward(low, high, low_open, high_open)


def scaled(a: Interval, factor: Any) -> Interval:
    """By a nonzero rational."""
    if factor == _UNIT:
        return a
    ball = arb(factor)
    if ball > _ZERO:
        return _outward(a[0] * ball, a[1] * ball, a[2], a[3])
    return _outward(a[1] * ball, a[0] * ball, a[3], a[2])


def reciprocal(a: Interval) -> Interval:
    if a.low < 0:
        return minus(reciprocal(minus(a))) if a.high <= 0 else LINE
    if a.high.is_zero():
        return LINE
    low = below(1 / a.high) if a.high.is_finite() else _ZERO
    high = UP if a.low.is_zero() else above(1 / a.low)
    return Interval(low, high, a.high_open or not a.high.is_finite(), a.low_open)


def magnitude(a: Interval) -> Interval:
    return a if a.low >= 0 else minus(a) if a.high <= 0 else hull(meet(a, RAY), meet(minus(a), RAY))


def raised(a: Interval, power: Any) -> Interval:
    if power <= _NOUGHT:
        return reciprocal(raised(a, -power)) if power else Interval(_ONE, _ONE)
    if a.low < 0:
        if power.q == 1 and power.p % 2:
            negative = minus(raised(meet(minus(a), RAY), power))
            return negative if a.high <= 0 else hull(negative, raised(meet(a, RAY), power))
        a = magnitude(a) if power.q == 1 else meet(a, RAY)
        if a.empty:
            return LINE

    if power == _UNIT:
        return meet(_outward(*a), RAY)

    def at(x: Any) -> Any:
        return x if x.is_zero() or not x.is_finite() else x.sqrt() if power == _HALF else x**power

    return meet(_outward(at(a.low), at(a.high), a.low_open, a.high_open), RAY)


def _constant(term: Term | None, infinity: Any) -> Interval:
    return Interval(infinity, infinity) if term is None else around(Point({}).value(term))


@lru_cache(maxsize=256)
def _extent(name: str, _prec: int) -> tuple[Interval, Interval, Interval]:
    """The two ends of a monotone function's domain, and its image."""
    function = FUNCTIONS[name]
    rising = function.trend > 0
    start, stop = _constant(function.span[0], DOWN), _constant(function.span[1], UP)
    first = _constant(function.ends[0], DOWN if rising else UP)
    last = _constant(function.ends[1], UP if rising else DOWN)
    # A limit at infinity is never attained.
    first_open, last_open = function.span[0] is None, function.span[1] is None
    if rising:
        return start, stop, Interval(first.low, last.high, first_open, last_open)
    return start, stop, Interval(last.low, first.high, last_open, first_open)


def _monotone(name: str, a: Interval) -> Interval:
    function = FUNCTIONS[name]
    assert function.ball
    rising = function.trend > 0
    start, stop, image = _extent(name, ctx.prec)
    for end, is_open, is_low in ((a.low, a.low_open, rising), (a.high, a.high_open, not rising)):
        if start.high < end < stop.low:
            ball = function.ball(end)
            if not ball.is_finite() and (end > _FAR if is_low == rising else end < -_FAR):
                ball = function.ball(_FAR if is_low == rising else -_FAR)  # nearer in, so still a bound
            ray = (below(ball), UP, is_open, True) if is_low else (DOWN, above(ball), True, is_open)
            image = meet(image, Interval(*ray))
    return image


def _wave(name: str, a: Interval) -> Interval:
    """Sine or cosine: the ends, and each crest or trough that may lie between them."""
    if not a.bounded:
        return Interval(-_ONE, _ONE)
    ends = [getattr(x, name)() for x in a[:2]]
    image = hull(*(_outward(y, y, o, o) for y, o in zip(ends, a[2:], strict=True)))
    turns = [x / (2 * arb.pi()) - fmpq(name == "sin", 4) for x in a[:2]]
    for extreme, phase in ((_ONE, 0), (-_ONE, fmpq(1, 2))):
        if not whole_numbers(_outward(turns[0] - phase, turns[1] - phase, *a[2:])).empty:
            image = hull(image, Interval(extreme, extreme))
    if a.low == a.high:
        image = Interval(image.low, image.high)
    return meet(image, Interval(-_ONE, _ONE))


def _least(a: Interval, b: Interval) -> Interval:
    low, high = hull(a, b), meet(a, b)
    return Interval(low.low, high.high, low.low_open, high.high_open)


def _floor(a: Interval) -> Interval:
    low = below(a.low.floor()) if a.low.is_finite() else DOWN
    return Interval(low, whole_numbers(a).high)


def _by_ball(function: Callable[..., Any], *args: Interval) -> Interval:
    if not all(a.bounded for a in args):
        return LINE
    return around(function(*(a.low if a.low == a.high else a.low.union(a.high) for a in args)))


def _closed_ends(function: Callable[[Any], Any], a: Interval, trend: int) -> Interval:
    """For a function that is monotone on `a`."""
    start, stop = (function(x) if x.is_finite() else arb("nan") for x in a[:2][::trend])
    return _outward(start, stop)


def _special(op: str, args: list[Interval]) -> Interval:
    ball, a = FUNCTIONS[op].ball, args[-1]
    assert ball
    if op == "cosh":
        return meet(_closed_ends(ball, magnitude(a), 1), Interval(_ONE, UP))
    if op == "factorial":
        return meet(_closed_ends(ball, whole_numbers(meet(a, RAY)), 1), Interval(_ONE, UP))
    if op == "loggamma" and a.low >= 2:
        return _closed_ends(ball, a, 1)
    if op == "zeta" and a.low >= 1:
        return meet(_closed_ends(ball, a, -1), Interval(_ONE, UP, True))
    if op == "polygamma" and args[0].low == args[0].high and a.low >= 0:
        order = args[0].low.unique_fmpz()
        if order is None or order < 0:
            return LINE
        image = _closed_ends(lambda x: ball(args[0].low, x), a, -1 if order % 2 else 1)
        positive = Interval(_ZERO, UP, True)
        return meet(image, positive if order % 2 else minus(positive) if order else LINE)
    if op == "binomial":
        return meet(_by_ball(ball, *args), RAY) if all(x.low == x.high for x in args) else RAY
    return meet(_by_ball(ball, *args), RAY if op == "kl" else LINE)


class Box:
    """Ranges of variables, by name, and the enclosures over them at the working precision."""

    def __init__(self, ranges: Mapping[str, Interval]) -> None:
        self.ranges = ranges
        self.memo: dict[Term, Interval] = {}

    def enclose(self, term: Term) -> Interval:
        return fold(term, self._visit, self.memo)

    def _visit(self, node: Term, args: list[Interval]) -> Interval:
        op = node.op
        if op == "mul":
            return reduce(times, args)
        if op == "add":
            return reduce(plus, args)
        if op == "num":
            return around(node.value)
        if op == "neg":
            return minus(args[0])
        if op == "div":
            return times(args[0], reciprocal(args[1]))
        if op == "pow":
            return self._power(node, *args)
        if op == "var":
            return self.ranges.get(node.value, LINE)
        if op in ("e", "pi"):
            return _constant(node, None)
        if op == "sum":
            return self._sum(node)
        if op not in FUNCTIONS:
            raise Unsupported(op)
        function = FUNCTIONS[op]
        if function.trend:
            return _monotone(op, args[0])
        if op in _PIECEWISE:
            return _PIECEWISE[op](*args)
        if function.ball:
            return _special(op, args)
        assert function.definition
        return self.enclose(function.definition(*node.args))

    def _power(self, node: Term, base: Interval, power: Interval) -> Interval:
        x, y = node.args
        if y.op == "num":
            return raised(base, y.value)
        if base.signs == POSITIVE:
            return self.enclose(exp(y * log(x)))
        size = hull(self.enclose(exp(y * log(make("abs", x)))), Interval(_ZERO, _ZERO))
        if power.signs & NIL:
            size = hull(size, Interval(_ONE, _ONE))
        return size if base.low >= 0 else hull(size, minus(size))

    def _sum(self, node: Term) -> Interval:
        body, index, low, high = node.args
        known = {name: r.low for name, r in self.ranges.items() if name in node.free and r.low == r.high}
        if len(known) == len(node.free):
            with suppress(Undecided, Undefined):
                point = {name: rational(end) for name, end in known.items()}
                return around(Point(point, terms_left=5000).value(node))
        first, last = self.enclose(low), Interval(UP, UP) if high is INF else self.enclose(high)
        count = Interval(_ONE, UP) if high is INF else self.enclose(make("max", high - low + 1, ZERO))
        indices = whole_numbers(Interval(first.low, last.high))
        if indices.empty:
            return Interval(_ZERO, _ZERO)
        each = Box({**self.ranges, index.value: indices}).enclose(body)
        return times(each, meet(count, RAY))


_PIECEWISE: dict[str, Callable[..., Interval]] = {
    "abs": magnitude,
    "min": _least,
    "max": lambda a, b: minus(_least(minus(a), minus(b))),
    "floor": _floor,
    "ceil": lambda a: minus(_floor(minus(a))),
    "sin": lambda a: _wave("sin", a),
    "cos": lambda a: _wave("cos", a),
}
