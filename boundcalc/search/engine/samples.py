"""Sample points of a domain, and the signs that terms seem to take on them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

import numpy as np
from flint import arb
from numpy.typing import NDArray

from ...kernel.ball import value
from ...kernel.calculus import derivative
from ...kernel.context import Context
from ...kernel.errors import Undecided, Undefined
from ...kernel.interval import NEGATIVE, NIL, POSITIVE
from ...kernel.poly import Poly
from ...kernel.signs import Fact
from ...kernel.terms import Term
from ...numerics.batch import Batch, Floats
from ...numerics.chart import Axis, chart, coordinates, placed
from .noise import Noisy, Reading

SIZE, REACH = 320, 16.0
_NEWTON_REACH, _NEWTON_STEPS = 3.0, 16
_SPOILT = 1e-5
_REMEMBERED = 128  # subterms, at 8 kB each; without a limit the samples are half of all memory
_REMEMBERED_READINGS = 512  # at 5 kB each; the samples of a common domain, such as x > 0, stay for good


class Samples(Noisy):
    """Points that seem to lie in a context. Use it under `np.errstate(all="ignore")`."""

    def __init__(self, context: Context, names: frozenset[str]) -> None:
        axes = chart(context, names)
        for trial in map(Noisy, _trials(context, axes)):
            kept = _admissible(context, axes, trial)
            if 4 * np.count_nonzero(kept) > min(SIZE, trial.size):
                break
        if axes and not kept.any() and all(axis.span.bounded for axis in axes):
            # Rounding can spoil every limit of a variable with a tiny range, so draw from the ranges alone.
            axes = tuple(axis._replace(lows=[], highs=[]) for axis in axes)
            trial = Noisy(placed(axes, coordinates(len(axes), 4 * SIZE) / 2, REACH))
            kept = _admissible(context, axes, trial)
        chosen = kept.nonzero()[0]
        chosen = chosen[:: max(1, len(chosen) // SIZE)]
        super().__init__({name: column[chosen] for name, column in trial.values.items()})
        self.size = len(chosen)
        self._readings: dict[Poly, Reading] = {}

    def read(self, term: Term) -> Reading:
        self._make_room()
        return super().read(term)

    def _make_room(self) -> None:
        if len(self.memo) > _REMEMBERED:
            self.memo.clear()

    def of(self, poly: Poly) -> Reading:
        if (reading := self._readings.get(poly)) is None:
            self._make_room()
            reading = self.read_sum(poly)
            if self.size and poly and sum(reading.counts) < min(self.size, 6):
                reading = self._sharpened(poly.term, reading)
            if len(self._readings) > _REMEMBERED_READINGS:
                self._readings.clear()
            self._readings[poly] = reading
        return reading

    def signs(self, poly: Poly) -> int:
        return self.of(poly).signs

    def seen(self, poly: Poly) -> int:
        """Its signs if it has been read already, and otherwise none."""
        return self._readings[poly].signs if poly in self._readings else 0

    def side(self, poly: Poly) -> int:
        """1 or -1 if the polynomial seems never to take the other sign, else 0."""
        return {POSITIVE: 1, NEGATIVE: -1}.get(self.signs(poly) & ~NIL, 0)

    def contradicts(self, fact: Fact) -> bool:
        return bool(self.signs(fact.poly) & ~fact.signs & ~NIL)

    def _sharpened(self, term: Term, reading: Reading) -> Reading:
        """Where doubles see nothing, a few points are read with Arb."""
        values, noise = np.array(reading.value), np.array(reading.noise)
        if any(node.op == "sum" for node in term.poly.atoms):
            return reading
        for i in range(self.size // 12, self.size, max(1, self.size // 6)):
            # An error bar on each input keeps a point on a limit from showing a false sign.
            point = {
                name: arb(float(c[i]), 0 if c[i] == round(c[i]) else abs(c[i]) * 1e-15)
                for name, c in self.values.items()
            }
            try:
                ball = arb(value(term, point, 320))
            except (Undecided, Undefined):
                continue
            if ball > 0 or ball < 0:
                values[i], noise[i] = 1e-280 if ball > 0 else -1e-280, 0
        return Reading(values, noise)


def _admissible(context: Context, axes: tuple[Axis, ...], trial: Noisy) -> NDArray[np.bool_]:
    kept = np.ones(trial.size, bool)
    for column in trial.values.values():
        kept &= np.isfinite(column)
    for hypothesis in (*(fact.formula for fact in context.facts), *context.choices):
        kept &= trial.allows(hypothesis)
    for axis in axes:
        for edge in (limit.value for limit in (*axis.lows, *axis.highs) if limit.value.free):
            # A value placed by a limit that cancellation has spoilt would make true goals look false.
            kept &= trial.read(edge.term).noise < _SPOILT * abs(trial.values[axis.name]) + 1e-280
    for poly, signs in context.facts:
        coupled = signs & ~NIL == POSITIVE and len(poly.free) > 1
        if coupled and not ((reading := trial.read(poly.term)).positive & kept).any():
            # No point meets it clearly: the domain is flat or empty, and rounding let these in.
            kept &= (reading.value >= 0) & bool(signs & NIL)
    return kept


def _trials(context: Context, axes: tuple[Axis, ...]) -> Iterator[dict[str, Floats]]:
    """Candidates for samples, for as long as too few of them meet the hypotheses."""
    if not axes:
        yield {}
        return
    yield placed(axes, coordinates(len(axes), SIZE), REACH)
    if equations := [fact.poly.term for fact in context.facts if fact.signs == NIL]:
        with suppress(Undecided):
            start = placed(axes, coordinates(len(axes), 2 * SIZE), _NEWTON_REACH)
            yield _onto(equations, start, fixed=context.integers)
    yield placed(axes, coordinates(len(axes), 12 * SIZE), REACH)


def _onto(equations: list[Term], values: dict[str, Floats], fixed: frozenset[str]) -> dict[str, Floats]:
    """Moves points to where some terms vanish, for an equation such as s^2 + c^2 = 1 that gives no variable.

    It takes the shortest Newton step for each in turn, in the logarithms of the variables, so signs are kept.
    """
    gradients = [{name: derivative(term, name) for name in sorted(term.free - fixed)} for term in equations]
    for _ in range(_NEWTON_STEPS):
        for term, gradient in zip(equations, gradients, strict=True):
            batch = Batch(values, max_terms=200)
            slopes = {name: batch.value(slope) * values[name] for name, slope in gradient.items()}
            length = batch.value(term) / sum(slope * slope for slope in slopes.values())
            for name, slope in slopes.items():
                values[name] = values[name] * np.exp(-np.clip(length * slope, -1, 1))
    return values


@lru_cache(maxsize=64)
def _samples(context: Context, names: frozenset[str]) -> Samples:
    return Samples(context, names)


def samples_of(context: Context, names: Iterable[str]) -> Samples:
    return _samples(context, context.variables | frozenset(names))
