"""The one root finder: safeguarded secant steps in ball arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flint import arb, ctx

from ..kernel.errors import Undecided

_GUARD_BITS = 48
_MOST_STEPS = 300
_CHEAP_BITS = 1000  # up to here, a step costs little more than the Python round it


def root(rising: Callable[[Any], Any], guess: Any = 0) -> Any:
    """A ball round the zero of a function that rises through 0 on the real line.

    Secant steps propose it, and a certain sign at each end of the ball proves it. The steps converge
    soonest if the slope is near 1, so callers take logarithms of both the variable and the value.
    """
    x, slope = arb(guess).mid(), arb(1)
    for precision in _ladder(ctx.prec):  # each rung doubles the digits, so only the last few steps are dear
        with ctx.workprec(precision), suppress(Undecided):
            x, _, slope = secant(rising, x, slope)
    x, y, slope = secant(rising, x, slope)
    radius = (4 * abs(y) / slope + _ulp(x)).upper()
    for _ in range(4):
        if rising(x - radius) < 0 < rising(x + radius):
            return arb(x, radius)
        radius *= 16
    raise Undecided("the root is not isolated at this precision")


def _ladder(precision: int) -> list[int]:
    """The lower precisions that lead up to this one."""
    below = precision // 2 + _GUARD_BITS
    return [*_ladder(below), below] if precision > _CHEAP_BITS else []


def secant(
    rising: Callable[[Any], Any], x: Any, slope: Any, low: Any = None, high: Any = None
) -> tuple[Any, Any, Any]:
    """A point as near the zero as the working precision tells, the value there, and the latest slope.

    A step that would leave the bracket known so far, which starts as `low` and `high`, halves it instead.
    """
    y, reach = _finite(rising(x)), arb(2)
    for _ in range(_MOST_STEPS):
        step = (y / slope).mid()
        if y.contains(0) or abs(step) < _ulp(x):
            break
        low, high = (low, x) if y > 0 else (x, high)
        if abs(step) > reach:
            step, reach = reach * step.sgn(), reach * reach.min(1 << 20)
        after = (x - step).mid()
        if low is not None and high is not None and not low < after < high:
            after = ((low + high) / 2).mid()
        value = _finite(rising(after))
        chord = (value - y) / (after - x)
        if chord > 0 and chord.rel_accuracy_bits() > 4:
            slope = chord.mid()
        x, y = after, value
    return x, y, slope


def _ulp(x: Any) -> Any:
    return (1 + abs(x)) * arb(2) ** (2 - ctx.prec)


def _finite(value: Any) -> Any:
    if not value.is_finite():
        raise Undecided("the value is not enclosed at this precision")
    return value
