"""A chart of a domain: each variable in turn is placed between the limits that the earlier ones give it.

A coordinate in [-1, 1] says where. Its outer tenths sit on the limits, and the rest stretches so that
points very near a limit, or very far out, are as likely as ordinary ones.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from ...kernel.context import Context
from ...kernel.interval import LINE, NEGATIVE, NIL, POSITIVE, Interval
from ...kernel.isolate import Limit
from ...numerics.batch import Batch, Floats

EDGE = 0.88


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


def ties(context: Context, name: str) -> tuple[int, int]:
    """How many facts tie a variable to others: those that cannot be solved for it, and those that can."""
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
        unsolved, solved = ties(context, name)
        pinned = any(limit and limit.signs == NIL for _, limit in context.solved(name))
        size = sum(limit.value.term.size for _, limit in context.solved(name) if limit)
        return not pinned, unsolved, name in context.integers, solved, size

    tied = [name for name in sorted(names) if ties(context, name)[1]]
    if not tied:
        return tuple(map(axis, sorted(names)))
    last = min(tied, key=awkwardness)
    return (*_axes(context.forget(last), names - {last}), axis(last))


def chart(context: Context, names: Iterable[str]) -> tuple[Axis, ...]:
    return _axes(context, context.variables | frozenset(names))


def logarithm(axis: Axis, coordinate: Any, reach: float) -> Any:
    """The logarithm of the distance that a coordinate stands for, up to `reach` either way."""
    limited = axis.has_low or axis.has_high
    inner = np.minimum(np.maximum(coordinate / EDGE, -1), 1) if limited else 2 * abs(coordinate) - 1
    cube = inner * inner * inner
    return inner * (3 + (reach - 3) * cube * cube)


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
