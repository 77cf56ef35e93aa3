"""Certified roots and comparisons, in ball arithmetic."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cmp_to_key
from typing import Any

from flint import arb, ctx

from ...kernel.ball import value as value_at
from ...kernel.errors import InputError, TooLarge, Undecided
from ...kernel.ground import holds
from ...kernel.terms import Term, rel
from ...syntax import plain

_GUARD_BITS = 48
_MOST_EXTRA_BITS = 1 << 14  # spent on cancellation, such as between means that nearly tie
_MOST_STEPS = 300
_CHEAP_BITS = 1000  # up to here, a step costs little more than the Python round it


def ball(term: Term, **point: Any) -> Any:
    """An enclosure of the term at the working precision."""
    return arb(value_at(term, point, ctx.prec))


def is_true(formula: Term) -> bool:
    truth = holds(formula)
    if truth is None:
        raise InputError(f"cannot tell whether {plain(formula)}: the two sides are too close")
    return truth


def compare(left: Term, right: Term) -> int:
    if left.op == right.op == "num":
        return int(left.value > right.value) - int(left.value < right.value)
    return 1 if is_true(rel(left, ">", right)) else -int(is_true(rel(left, "<", right)))


def descending(values: Iterable[Term]) -> list[Term]:
    return sorted(values, key=cmp_to_key(compare), reverse=True)


def suboptimal(means: Sequence[Term]) -> tuple[Term, Counter[Term]]:
    """The top mean, and how often each lower one occurs, in descending order."""
    best, *others = descending(means)
    return best, Counter(mean for mean in others if compare(mean, best))


def refined(compute: Callable[[], Sequence[Any]], bits: int) -> Sequence[Any]:
    """The nonzero balls that `compute` returns, at a precision that gets `bits` of each right."""
    extra = _GUARD_BITS
    while extra <= _MOST_EXTRA_BITS:
        with ctx.workprec(bits + extra):
            try:
                balls = compute()
            except TooLarge:
                raise
            except Undecided:
                pass
            else:
                if all(value.rel_accuracy_bits() >= bits for value in balls):
                    return balls
        extra *= 4
    raise Undecided(f"{_MOST_EXTRA_BITS} bits of extra precision do not settle the digits")


def root(rising: Callable[[Any], Any], guess: Any = 0) -> Any:
    """A ball round the zero of a function that rises through 0 on the real line.

    Secant steps propose it, and a certain sign at each end of the ball proves it. The steps converge
    soonest if the slope is near 1, so callers take logarithms of both the variable and the value.
    """
    x, slope = arb(guess).mid(), arb(1)
    for precision in _ladder(ctx.prec):  # each rung doubles the digits, so only the last few steps are dear
        with ctx.workprec(precision), suppress(Undecided):
            x, _, slope = _secant(rising, x, slope)
    x, y, slope = _secant(rising, x, slope)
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


def _secant(rising: Callable[[Any], Any], x: Any, slope: Any) -> tuple[Any, Any, Any]:
    """A point as near the zero as the working precision tells, the value there, and the latest slope."""
    y, reach = _finite(rising(x)), arb(2)
    low = high = None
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
        secant = (value - y) / (after - x)
        if secant > 0 and secant.rel_accuracy_bits() > 4:
            slope = secant.mid()
        x, y = after, value
    return x, y, slope


def _ulp(x: Any) -> Any:
    return (1 + abs(x)) * arb(2) ** (2 - ctx.prec)


def _finite(value: Any) -> Any:
    if not value.is_finite():
        raise Undecided("the value is not enclosed at this precision")
    return value
