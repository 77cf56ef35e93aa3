"""Certified values and comparisons, in ball arithmetic."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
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
