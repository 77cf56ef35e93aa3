"""A chart of a domain: each variable in turn is placed between the limits that the earlier ones give it.

A coordinate in [-1, 1] says where. Its outer tenths sit on the limits, and the rest stretches so that
points very near a limit, or very far out, are as likely as ordinary ones.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from ..kernel.ball import Point, rational
from ..kernel.context import Context
from ..kernel.interval import LINE, NEGATIVE, NIL, POSITIVE, Interval
from ..kernel.isolate import Limit
from ..kernel.terms import Term
from .batch import Batch, Floats

EDGE = 0.88  # a coordinate beyond this sits on a limit
_LONGEST = 1 << 19  # bits of a whole number that is written out


class Axis(NamedTuple):
    name: str
    lows: list[Limit]
    highs: list[Limit]
    span: Interval
    whole: bool

    @property
    def has_low(self) -> bool:
        return bool(self.lows or self.span.low.is_finite())

    @property
    def has_high(self) -> bool:
        return bool(self.highs or self.span.high.is_finite())

    def reaches(self, limits: list[Limit]) -> bool:
        return any(self.whole or limit.signs & NIL for limit in limits)


def couplings(context: Context, name: str) -> tuple[int, int]:
    """How many facts couple a variable to others: those that cannot be solved for it, and those that can."""
    shared = [limit for fact, limit in context.solved(name) if len(fact.poly.free) > 1]
    return shared.count(None), len(shared) - shared.count(None)


@lru_cache(maxsize=256)
def _axes(context: Context, names: frozenset[str]) -> tuple[Axis, ...]:
    def axis(name: str) -> Axis:
        lows, highs = (
            [x for x in context.limits(name, side) if x.value.free <= names] for side in (POSITIVE, NEGATIVE)
        )
        return Axis(name, lows, highs, context.ranges.get(name, LINE), name in context.integers)

    def awkwardness(name: str) -> tuple[Any, ...]:
        unsolved, solved = couplings(context, name)
        pinned = any(limit and limit.signs == NIL for _, limit in context.solved(name))
        size = sum(limit.value.term.size for _, limit in context.solved(name) if limit)
        return not pinned, unsolved, name in context.integers, solved, size

    coupled = [name for name in sorted(names) if couplings(context, name)[1]]
    if not coupled:
        return tuple(map(axis, sorted(names)))
    last = min(coupled, key=awkwardness)
    return (*_axes(context.forget(last), names - {last}), axis(last))


def chart(context: Context, names: Iterable[str]) -> tuple[Axis, ...]:
    return _axes(context, context.variables | frozenset(names))


@lru_cache(maxsize=64)
def coordinates(dimension: int, count: int, seed: int = 0) -> Floats:
    """Points at which to look for trouble, one row an axis, the same each time."""
    if dimension == 1:
        return np.linspace(-1, 1, count)[None]
    random = np.random.default_rng(seed)
    points = random.uniform(-1, 1, (dimension, count))
    # Corners and edges are where claims break, and chance alone seldom visits them.
    edgy = random.random((dimension, count)) < np.linspace(-0.6, 0.9, count)
    return np.where(edgy, random.choice([-1.0, -1.0, 1.0], (dimension, count)), points)


def logarithm(axis: Axis, coordinate: Any, reach: float) -> Any:
    """The logarithm of the distance that a coordinate stands for, up to `reach` either way."""
    limited = axis.has_low or axis.has_high
    inner = np.minimum(np.maximum(coordinate / EDGE, -1), 1) if limited else 2 * abs(coordinate) - 1
    cube = inner * inner * inner
    return inner * (3 + (reach - 3) * cube * cube)


def spread(axes: tuple[Axis, ...], count: int, reach: float) -> Floats:
    """Typical points, one row each: half of them even over all scales within reach, and half nearer to 1."""
    random = np.random.default_rng(0)
    logarithms = random.uniform(-reach, reach, (count, len(axes)))
    rows = np.where(random.random((count, 1)) < 0.5, logarithms, np.sinh(np.arcsinh(logarithms) / 2))
    for column, axis in zip(rows.T, axes, strict=True):
        limited = axis.has_low or axis.has_high
        grid = np.linspace(-EDGE, EDGE, 200) if limited else np.linspace(0, 1, 200)
        column[:] = np.interp(column, logarithm(axis, grid, reach), grid)
        column *= 1 if limited else random.choice([-1, 1], count)
        for side, limits in ((-1, axis.lows), (1, axis.highs)):
            column[axis.reaches(limits) & (random.random(count) < 0.1)] = side
    return rows


def rescaled(axes: tuple[Axis, ...], spot: Floats, reach: float, new_reach: float) -> Floats:
    """The coordinates of the same point at another reach, as far as that goes."""
    moved = spot.copy()
    for i, axis in enumerate(axes):
        if not (axis.reaches(axis.lows if spot[i] < 0 else axis.highs) and abs(spot[i]) >= EDGE):
            wanted = logarithm(axis, spot[i], reach)
            limited = axis.has_low or axis.has_high
            size = bisected(lambda c: logarithm(axis, c, new_reach) < wanted, -EDGE * limited, 1)  # noqa: B023
            moved[i] = size if limited else np.copysign(size, spot[i])
    return moved


def bisected(is_below: Callable[[float], bool], low: float, high: float) -> float:
    """The least coordinate that is not below what is wanted."""
    for _ in range(62):
        middle = (low + high) / 2
        low, high = (middle, high) if is_below(middle) else (low, middle)
    return high


def between(low: Any, high: Any, distance: Any, sign: Any) -> Any:
    """For arrays and for balls alike. A missing limit is None."""
    if low is None:
        return sign * distance if high is None else high - (1 + abs(high) / 1000) / distance
    return (
        low + (1 + abs(low) / 1000) * distance if high is None else (low + high * distance) / (1 + distance)
    )


def placed(axes: tuple[Axis, ...], coordinates: Floats, reach: float) -> dict[str, Floats]:
    """The points at these coordinates, one row an axis. Use it under `np.errstate(all="ignore")`."""
    batch = Batch({}, max_terms=200)
    for axis, coordinate in zip(axes, coordinates, strict=True):
        low = reduce(np.fmax, (batch.value(x.value.term) for x in axis.lows), float(axis.span.low))
        high = reduce(np.fmin, (batch.value(x.value.term) for x in axis.highs), float(axis.span.high))
        distance = np.exp(logarithm(axis, coordinate, reach))
        x = between(
            low if axis.has_low else None, high if axis.has_high else None, distance, np.sign(coordinate)
        )
        if axis.reaches(axis.lows):
            x = np.where(coordinate <= -EDGE, low, x)
        if axis.reaches(axis.highs):
            x = np.where(coordinate >= EDGE, high, x)
        if axis.whole:
            x = np.minimum(np.maximum(x.round(), np.ceil(low - 1e-9)), np.floor(high + 1e-9))
        batch.values[axis.name] = x
    return batch.values


def located(
    axes: tuple[Axis, ...], spot: Floats, reach: float, fixed: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """As `placed`, for one point in balls, with some variables `fixed` beforehand."""
    values = dict(fixed or {})
    for axis, coordinate in zip(axes, spot, strict=True):
        if axis.name not in values:
            values[axis.name] = on_axis(axis, coordinate, reach, Point(values, terms_left=2000))
    return values


def _tightest(limits: list[Any], point: Point, pick: Any) -> Term | None:
    terms = [limit.value.term for limit in limits]
    return pick(terms, key=lambda term: arb(point.value(term)).mid()) if terms else None


def limit_reached(axis: Axis, coordinate: float, point: Point) -> Term | None:
    """The limit that a coordinate sits on, if any."""
    pinned = [
        low for low in axis.lows if low.signs & NIL and any(low.value == high.value for high in axis.highs)
    ]
    if pinned or (coordinate <= -EDGE and axis.reaches(axis.lows)):
        return _tightest(pinned or axis.lows, point, max)
    return _tightest(axis.highs, point, min) if coordinate >= EDGE and axis.reaches(axis.highs) else None


def on_axis(axis: Axis, coordinate: float, reach: float, point: Point) -> Any:
    low, high = (
        point.value(term) if (term := _tightest(limits, point, pick)) else end if end.is_finite() else None
        for limits, pick, end in ((axis.lows, max, axis.span.low), (axis.highs, min, axis.span.high))
    )
    if limit := limit_reached(axis, coordinate, point):
        x = point.value(limit)
    else:
        distance = arb(float(logarithm(axis, coordinate, reach))).exp().mid()
        x = between(low, high, distance, 1 if coordinate > 0 else -1).mid()
    if not axis.whole:
        return x
    if not abs(arb(x)) < arb(2) ** _LONGEST:
        return x  # a ball's midpoint this large is a whole number
    whole = (rational(arb(x)) + fmpq(1, 2)).floor()
    if low is not None and whole < low:
        return fmpq(whole + 1)
    return fmpq(whole - 1 if high is not None and whole > high else whole)
