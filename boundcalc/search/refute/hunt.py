"""Looking for a point at which a formula fails: short numbers first, then descent in doubles, then in Arb."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator

import numpy as np

from ...kernel.claim import Claim
from ...kernel.context import Context, assuming
from ...kernel.lazy import lazy
from ...kernel.terms import Term
from ...numerics.batch import Floats
from ...numerics.chart import EDGE, Axis, chart, coordinates, placed
from ...numerics.optimiser import Islands
from ..engine.noise import Noisy
from .grids import Grid, short_numbers, small_integers
from .witness import Point, Prospector, is_strict

_REACH = 40.0  # the logarithm of the farthest distance from a limit that doubles are asked about
_SHORT_SUM, _LONGEST_SUM = 300, 300_000  # terms added up at a first look, and at most
_ISLANDS, _MEMBERS, _BROOD = 10, 6, 48  # many small populations, since a claim may be tight in many places
_JOLTED = 0.6  # the share of children that take a random step
_NEAR_MISS = 1e-3  # a relative margin below this is looked at again in Arb


class Hunt:
    """`slices` yields None after each piece of work, and each point at which the statement seems to fail.

    It looks within `place`, which by default is where the claim's hypotheses hold.
    """

    def __init__(self, claim: Claim, place: Context | None = None, names: Iterable[str] = ()) -> None:
        self.claim, self.place = claim, place
        self.names = sorted({*claim.variables, *names, *(place.variables if place else ())})
        self.closest: tuple[float, dict[str, float]] | None = None

    @property
    def context(self) -> Context:
        return self.place or assuming(self.claim.hypotheses, self.claim.integers)

    @lazy
    def short(self) -> Grid:
        return short_numbers(self.claim, self.names)

    @lazy
    def axes(self) -> tuple[Axis, ...]:
        return chart(self.context, self.names)

    @lazy
    def prospector(self) -> Prospector:
        return Prospector(self.claim, self.axes)

    def slices(self, *, quick: bool = False) -> Iterator[Point | None]:
        if not self.names:
            yield {}
            return
        yield from self._on_grid(self.short)
        yield from self._descent(400, 0, 0)
        if quick:
            return
        if self.claim.integers.issuperset(self.names) and len(self.names) <= 4:
            lows = {axis.name: float(axis.span.low) for axis in self.axes}
            yield from self._on_grid(small_integers(self.claim, {name: lows[name] for name in self.names}))
        far = self.prospector.scattered(0)
        yield from filter(None, itertools.islice(far, 1))  # a first look costs less than the descent
        yield from self._descent(1500, 14, 1)
        yield from far
        for seed in itertools.count(2):
            yield from self._descent(4000, 30, seed)
            if seed > 5:
                return
            yield from self.prospector.scattered(seed)

    def _margins(self, batch: Noisy, hypotheses: Iterable[Term]) -> tuple[Floats, Floats]:
        """Infinite at the points that are not admissible. The least so far is noted."""
        margin, noise = batch.margin(self.claim.statement)
        allowed = np.isfinite(margin)
        for hypothesis in hypotheses:
            allowed &= batch.allows(hypothesis)
        margin[~allowed] = np.inf
        best = margin.argmin()
        if margin[best] < (self.closest[0] if self.closest else math.inf):
            point = {name: float(column[best]) for name, column in batch.values.items()}
            self.closest = max(float(margin[best]), 0.0), point
        return margin, noise

    def _margins_at(self, spots: Floats, max_terms: int) -> tuple[Floats, Floats]:
        return self._margins(Noisy(placed(self.axes, spots, _REACH), max_terms), self.claim.hypotheses)

    def _on_grid(self, grid: Grid) -> Iterator[Point | None]:
        if grid.batch.size:
            yield from grid.suspects(*self._margins(grid.batch, ()), is_strict(self.claim.statement))
        yield None

    def _descent(self, count: int, rounds: int, seed: int) -> Iterator[Point | None]:
        """Samples the chart, then lets the samples with the least margins evolve for some rounds."""
        spots = coordinates(len(self.axes), count + seed, seed)
        margin, noise = self._margins_at(spots, _LONGEST_SUM if rounds else _SHORT_SUM)
        yield from self._examined(spots, margin, noise)
        if not rounds:
            return
        suspects = []

        def cost(rows: Floats) -> Floats:
            margin, noise = self._margins_at(rows.T, 10 * _SHORT_SUM)
            if (margin < -noise).any():
                suspects.append((rows.T, margin, noise))
            return margin + noise

        islands = Islands(spots.T, margin + noise, _ISLANDS, _MEMBERS)
        for turn, _ in zip(range(rounds), islands.generations(cost, _BROOD, _JOLTED, seed), strict=False):
            while suspects:
                yield from self._examined(*suspects.pop())
            if turn % 4 == 3:
                yield None
        for score, spot in islands.leaders()[: 2 if seed < 2 else 4]:
            if score < _NEAR_MISS:
                yield from self.prospector.polished(spot, _REACH)

    def _examined(self, spots: Floats, margin: Floats, noise: Floats) -> Iterator[Point | None]:
        failing = np.flatnonzero(margin < -noise)
        ordinary = failing[np.argsort(np.minimum(np.abs(spots[:, failing]), EDGE).sum(axis=0))]
        ties = np.flatnonzero((np.abs(margin) <= noise) & (np.abs(spots) >= EDGE).any(axis=0))
        for i in [
            *ordinary[:3],
            *failing[np.argsort(margin[failing])[:2]],
            *(ties[:3] if self.prospector.strict else ()),
        ]:
            if (point := self.prospector.witness(spots[:, i], _REACH)) is not None:
                yield point
        yield None
