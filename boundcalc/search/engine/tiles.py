"""Branch and bound: finding cuts that the rule `boxes` accepts."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from flint import ctx, fmpq

from ...kernel.ball import rational
from ...kernel.boxes import Ranges, Tiling
from ...kernel.certificate import Step
from ...kernel.interval import Interval
from ...kernel.terms import TRUE, Term, num, rel, var
from ...numerics.short import dyadic
from .goal import Attempt, Goal
from .weights import WEIGHTS

SLICE, MAX_BOXES, MAX_DEPTH = 12, 60_000, 70


def tilings(goal: Goal) -> Iterator[Attempt]:
    """Halves the domain until an enclosure shows the sign on each box.

    exp(x) > x + 0.4 on [0, 1] takes two. It never ends where the sides touch, as for exp(x) >= 1 + x at 0,
    unless that point is a corner from which the function plainly rises.
    """
    if goal.ease < math.inf:
        yield Attempt(
            "boxes",
            _tiled(goal, 30 if goal.ease > 0.5 and len(goal.names) == 1 else MAX_DEPTH),
            goal.size * goal.ease * (WEIGHTS.boxes_beside_taylor if goal.has_taylor_model else 1),
        )


def _tiled(goal: Goal, max_depth: int) -> Iterator[Step | float]:
    count = len(goal.poly.free)
    size, precision = goal.poly.term.size, 192
    order = 1 if count > 2 or size > 100 or goal.has_taylor_model else 4 if count == 1 and size < 30 else 2
    per_slice = max(1, min(SLICE, 1500 // (size * order * (count + 1))))
    with ctx.workprec(precision):
        tiling = Tiling(goal.sequent, order)
    bounded = all(span.bounded for span in tiling.whole.values())  # else no share of the domain is ever done
    cuts: list[Term] = []
    waiting: list[tuple[Ranges, bool, int]] = [(tiling.whole, False, 0)]
    while waiting and len(cuts) < MAX_BOXES:
        with ctx.workprec(precision):
            for _ in range(per_slice):
                if not waiting:
                    break
                ranges, on_face, depth = waiting.pop()
                left = tiling.unsettled(ranges, on_face)
                if left is None:
                    cuts.append(TRUE)
                    continue
                ranges, on_face = left
                if (cut := next_cut(tiling, ranges)) is None or depth >= max_depth:
                    return
                name, at = cut
                cuts.append(rel(var(name), "<=", num(at)))
                waiting += [(half, on_face, depth + 1) for half in reversed(tiling.halves(ranges, name, at))]
        if waiting:
            yield 1 - sum(0.5**depth for *_, depth in waiting) if bounded else 0.0
    if not waiting:
        yield Step("boxes", (num(order), num(precision), *cuts))


def next_cut(tiling: Tiling, ranges: Ranges) -> tuple[str, Any] | None:
    """The variable to cut the box just examined along, and where."""
    name = _widest(tiling, ranges)
    return None if name is None else (name, middle(ranges[name], name in tiling.integers))


def _widest(tiling: Tiling, ranges: Ranges) -> str | None:
    def gain(name: str) -> tuple[float, float]:
        span, whole = ranges[name], tiling.whole[name]
        if not span.bounded:
            finite = [abs(float(end)) for end in span[:2] if end.is_finite()]
            return 0, 1 / math.log(3 + sum(finite))
        width = float(span.high - span.low)
        if whole.bounded:
            return _smear(tiling.slopes.get(name), width), width / float(whole.high - whole.low)
        return _smear(tiling.slopes.get(name), width), width / (
            1 + abs(float(span.low)) + abs(float(span.high))
        )

    gains = {name: gain(name) for name, span in ranges.items() if span.low < span.high}
    if not gains:
        return None
    broadest = max(gains, key=lambda name: gains[name][1])
    steepest = max(gains, key=lambda name: gains[name][0])
    useful = all(ranges[name].bounded for name in gains) and 0 < gains[steepest][0] < math.inf
    lopsided = gains[broadest][1] > (4 if tiling.constrained else 64) * gains[steepest][1]
    return steepest if useful and not lopsided else broadest


def _smear(slope: Interval | None, width: float) -> float:
    return 0 if slope is None else float(slope.high - slope.low) * width


def middle(span: Interval, whole: bool) -> Any:
    low, high = (rational(end) if end.is_finite() else None for end in span[:2])
    if low is None or high is None:
        end, outward = (low, 1) if high is None else (high, -1)
        return fmpq(0) if end is None or outward * end < 0 else outward * (2 * outward * end + 1)
    if low > 0 and high > 64 * low:
        at = low * 2 ** ((high / low).floor().bit_length() // 2)
        at = dyadic(at, 2 * at)
    else:
        at = dyadic((5 * low + 3 * high) / 8, (3 * low + 5 * high) / 8)
    return fmpq(at.floor()) if whole else at
