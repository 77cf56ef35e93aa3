"""Failures too shallow for doubles to see, at or next to a point where the two sides nearly touch."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ...kernel import ball
from ...kernel.claim import Claim
from ...kernel.errors import Undecided, Undefined
from ...kernel.terms import Term, conjuncts, subterms
from ...numerics.short import exact_term, exactly, roundings
from ..engine.noise import gap_of
from ..engine.samples import samples_of
from .hunt import Hunt
from .witness import Point

_PRECISION, _DIGITS = 1024, 80
_STARTS, _ROUNDS = 3, 24
_STEP = fmpq(1, 2**300)  # of the differences that stand for derivatives, relative to the variable
_PROGRESS = fmpq(3, 4)  # a round must shrink the gap by this factor
_ORDINARY = 1e3  # starts lie between this and its reciprocal; the hunt looks at the far ends itself

Values = dict[str, Any]


def at_minima(hunt: Hunt) -> Iterator[Point | None]:
    """Newton's method in Arb, from the samples with the least margin, on where the slope vanishes.

    log(x) + 1e-30 <= 2*(sqrt(x) - 1) fails only within 1e-14 of x = 1, and there by less than rounding.
    """
    claim = hunt.claim
    names = sorted(claim.statement.free - claim.integers)
    if not names or any(node.op == "sum" for node in subterms(claim.statement)):
        return
    samples = samples_of(hunt.context, hunt.names)
    sizes = np.abs(np.array([samples.values[name] for name in names]))
    ordinary = ((sizes < _ORDINARY) & (sizes > 1 / _ORDINARY)).all(axis=0)
    for relation in (part for part in conjuncts(claim.statement) if part.op in ("<", "<=", ">", ">=")):
        gap = gap_of(relation)
        heights = np.where(ordinary, np.nan_to_num(samples.read(gap).value, nan=np.inf), np.inf)
        margins = np.where(ordinary, np.nan_to_num(samples.margin(relation)[0], nan=np.inf), np.inf)
        for start in dict.fromkeys([*np.argsort(heights)[:1], *np.argsort(margins)[: _STARTS - 1]]):
            values = {name: exactly(column[start]) for name, column in samples.values.items()}
            found = None
            with suppress(Undecided, Undefined), ctx.workprec(_PRECISION):
                if _descended(gap, values, names):
                    found = _shortened(claim, values)
            yield found


def _descended(gap: Term, values: Values, names: list[str]) -> bool:
    """Moves the values downhill, one variable at a time. Whether the gap has become negative."""

    def height(name: str, x: Any) -> Any:
        return arb(ball.Point({**values, name: x}).value(gap))

    for _ in range(_ROUNDS):
        ball.pulse()
        moved = False
        for name in names:
            x = values[name]
            step = _STEP * (abs(x) or 1)
            left, here, right = (height(name, x + k * step) for k in (-1, 0, 1))
            if here < 0:
                return True
            slope, bend = (right - left) / (2 * step), (left + right - 2 * here) / step**2
            if not bend > 0:
                continue
            with suppress(Undecided, Undefined):
                # Newton's step, and those that suit a zero of the slope of order 3 or 5.
                for order in (1, 3, 5):
                    trial = ball.rational(x - order * slope / bend)
                    if not (there := height(name, trial)) < here:
                        break
                    moved |= bool(there < here * _PROGRESS)
                    values[name], here = trial, there
        if not moved:
            break
    return False


def _shortened(claim: Claim, values: Values) -> Point | None:
    """The shortest roundings at which the claim still fails. If the best point is excluded, a neighbour."""

    def fails(trial: Values) -> bool:
        point = ball.Point(trial)
        with suppress(Undecided, Undefined):
            return all(map(point.truth, claim.hypotheses)) and point.truth(claim.statement) is False
        return False

    if not fails(values):
        return None
    for name in values:
        choices = [fmpq(0), *roundings(values[name], _DIGITS)] if name not in claim.integers else []
        values = next((trial for x in choices if fails(trial := {**values, name: x})), values)
    return {name: exact_term(x) for name, x in values.items()}
