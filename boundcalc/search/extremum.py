"""The supremum of a term over the points that meet a constraint. It is numerical, and only proposes.

Floats go first. Where Arb shows that they have chased rounding error, or the supremum lies beyond their
range, the same search runs on Arb's values.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from flint import arb, ctx

from ..kernel.ball import Point
from ..kernel.claim import Claim
from ..kernel.errors import Undecided, Undefined
from ..kernel.terms import TRUE, Term, num
from ..numerics.batch import Floats
from ..numerics.chart import coordinates, located, rescaled
from ..numerics.optimiser import Islands
from ..numerics.space import SUM_TERMS, WIDE, Space, truths, values
from .budget import Budget
from .refute.witness import Prospector

HUGE = 1e100  # a larger supremum counts as infinite
FLOAT_REACH, ARB_REACH = 660.0, 2e15  # logarithms of the largest distances: 1e286, and far beyond
_FAR = 0.8  # a coordinate beyond this is near the end of its reach


@dataclass(frozen=True)
class Extremum:
    value: float  # confirmed by Arb at `row`; inf if it seems to have no bound
    row: Floats  # coordinates on the space's chart
    reach: float


class Landscape:
    """An objective on a space. Each method gives -inf for a row that is excluded."""

    def __init__(self, space: Space, objective: Term, constraint: Term = TRUE) -> None:
        self.space, self.objective, self.constraint = space, objective, constraint

    def rough(self, rows: Floats, reach: float) -> Floats:
        points, admitted = self.space.place(rows, reach)
        found = values(self.objective, points)
        return np.where(admitted & truths(self.constraint, points) & np.isfinite(found), found, -np.inf)

    def careful(self, rows: Floats, reach: float) -> Floats:
        return np.array([self._careful(row, reach) for row in rows])

    def _careful(self, row: Floats, reach: float) -> float:
        for prec in (192, 1280):
            with ctx.workprec(prec), suppress(Undecided):
                try:
                    point = Point(located(self.space.axes, row, reach), SUM_TERMS)
                    admitted, met = self.space.admits(point, row), point.truth(self.constraint)
                    if admitted is False or met is False:
                        break
                    found = arb(point.value(self.objective))
                except Undefined:
                    break
                if admitted and met and (found.rel_accuracy_bits() > 60 or found.rad() < 1 / HUGE):
                    return max(min(float(found), HUGE), -HUGE)
        return -math.inf

    def numbers(self, found: Extremum) -> dict[str, Any]:
        """Each variable at an extremum, as a ball or a rational."""
        with ctx.workprec(1280):
            return located(self.space.axes, found.row, found.reach)

    def witness(self, found: Extremum, claim: Claim) -> dict[str, Term] | None:
        """A point near the extremum, with as few digits as will do, at which `claim` seems to fail."""
        with np.errstate(all="ignore"):
            point = Prospector(claim, self.space.axes).witness(found.row, found.reach)
        return None if point is None else {name: point.get(name, num(1)) for name in claim.variables}

    def is_level_around(self, found: Extremum) -> bool:
        """False at a pole, which the last bits of a coordinate keep finite, and on a slope without end."""
        jolts = 1e-12 * np.diag(np.abs(found.row))
        around = self.careful(np.vstack([found.row + jolts, found.row - jolts]), found.reach)
        around = np.append(
            around, self.careful(found.row[None], found.reach / 2) if self._is_far(found) else []
        )
        return bool((np.abs(around[np.isfinite(around)] - found.value) < 1e-3).all())

    def _is_far(self, found: Extremum) -> bool:
        return found.reach == ARB_REACH and bool((np.abs(found.row) > _FAR).any())


def supremum(
    landscape: Landscape,
    tolerance: float,
    budget: Budget,
    seeds: Iterable[Mapping[str, Term] | Extremum] = (),
) -> Extremum | None:
    """To a relative `tolerance`, as far as a search can tell. None if it finds no point."""
    search, space = _Search(landscape, tolerance, budget, list(seeds)), landscape.space
    if not space.names:
        value = landscape.careful(np.zeros((1, 0)), WIDE)[0]
        return Extremum(value, np.zeros(0), WIDE) if value > -math.inf else None
    best = search.in_floats()
    if best:
        checked = float(landscape.careful(best.row[None], best.reach)[0])
        if math.isclose(checked, best.value, rel_tol=tolerance) and not search.beaten_beyond_floats(best):
            return _unbounded_or(Extremum(checked, best.row, best.reach))
    careful = search.in_balls(best)
    return careful and _unbounded_or(careful)


def _unbounded_or(found: Extremum) -> Extremum:
    return Extremum(math.inf, found.row, found.reach) if found.value >= HUGE else found


class _Search:
    def __init__(
        self,
        landscape: Landscape,
        tolerance: float,
        budget: Budget,
        seeds: list[Mapping[str, Term] | Extremum],
    ) -> None:
        self.landscape, self.space = landscape, landscape.space
        self.tolerance, self.budget, self.seeds = tolerance, budget, seeds
        self.size = 30 + 15 * len(self.space.names)  # of a population
        self.scattered = coordinates(len(self.space.names), 3000).T
        self.random = np.random.default_rng(0)

    def _rows(self, reach: float, *more: Extremum | None) -> Floats:
        """The known points, as rows at this reach."""
        known = [
            rescaled(self.space.axes, seed.row, seed.reach, reach)
            if isinstance(seed, Extremum)
            else self.space.locate(seed, reach)
            for seed in (*self.seeds, *more)
            if seed is not None
        ]
        return np.array(known).reshape(-1, len(self.space.names))

    def _around(self, rows: Floats, count: int, nearest: float) -> Floats:
        spread = np.geomspace(nearest, 0.3, count)[:, None, None]
        near = rows + spread * self.random.standard_normal((count, *rows.shape))
        return np.clip(np.vstack([rows, *near]), -1, 1)

    def in_floats(self) -> Extremum | None:
        best = None
        for reach in (WIDE / 4, FLOAT_REACH):  # among equally bad points, an ordinary one tells more
            rows = np.vstack([self._around(self._rows(reach, best), 150, 1e-13), self.scattered])
            found = self._climb(self.landscape.rough, rows, reach, self.size, 600)
            if found and (best is None or found.value > best.value + self.tolerance / 4 * abs(best.value)):
                best = found
        return best and self._past_neighbours(best)

    def beaten_beyond_floats(self, best: Extremum) -> bool:
        """Is there more to be had farther out, or where floats overflow?"""
        some = self.scattered[:: len(self.scattered) // 24]
        unseen = some[self.landscape.rough(some, FLOAT_REACH) == -np.inf]
        farther = rescaled(self.space.axes, best.row, best.reach, 4 * FLOAT_REACH)
        rivals = [
            *self.landscape.careful(unseen, FLOAT_REACH),
            *self.landscape.careful(
                np.where(np.abs(best.row) > 0.6, best.row, farther)[None], 4 * FLOAT_REACH
            ),
        ]
        return self._beats(rivals, best)

    def _beats(self, rivals: Iterable[float], best: Extremum) -> bool:
        return bool(max(rivals) > best.value + self.tolerance * abs(best.value))

    def in_balls(self, rough: Extremum | None) -> Extremum | None:
        order = np.argsort(-self.landscape.rough(self.scattered, WIDE), kind="stable")
        rows = np.vstack([self._rows(WIDE, rough), self.scattered[order[:400:8]], self.scattered[::30]])
        best = self._climb(self.landscape.careful, rows, WIDE, self.size // 3, 400)
        rows = np.vstack([self._rows(ARB_REACH, rough, best), self.scattered[::60]])
        rows = np.vstack([rows, rows * 10 ** self.random.uniform(-3, 0, rows.shape)])
        if (
            best
            and (np.abs(best.row) < _FAR).all()
            and not self._beats(self.landscape.careful(rows, ARB_REACH), best)
        ):
            return best
        far = self._climb(self.landscape.careful, rows, ARB_REACH, self.size // 3, 400)
        return far if far and (best is None or far.value > best.value) else best

    def _past_neighbours(self, best: Extremum) -> Extremum:
        """Each value of an integer has a peak of its own, so climb again next door until nothing gains."""
        while not self.budget.exhausted:
            rivals = [
                self._climb(_pinned(self.landscape.rough, column, x), rows, best.reach, self.size, 300)
                for column, x in self.space.neighbours(best.row, best.reach)
                for rows in [self._around(best.row[None], 600, 1e-4)]
            ]
            rival = max((r for r in rivals if r), key=lambda r: r.value, default=best)
            if rival.value <= best.value + 1e-6 * abs(best.value):
                break
            best = rival
        return best

    def _climb(
        self,
        score: Callable[[Floats, float], Floats],
        rows: Floats,
        reach: float,
        size: int,
        generations: int,
    ) -> Extremum | None:
        islands = Islands(rows, -score(rows, reach), 1, size)
        if not len(islands):
            return None
        for _ in islice(islands.generations(lambda r: -score(r, reach), 3 * size, 1 / 6), generations):
            self.budget.spend(1)
            best, worst = -islands.costs[0, 0], -islands.costs[0, -1]
            is_settled = best - worst <= self.tolerance / 30 * max(abs(best), 1e-30)
            if is_settled or best >= HUGE or self.budget.exhausted:
                break
        cost, row = islands.leaders()[0]
        return Extremum(-cost, row, reach)


def _pinned(
    score: Callable[[Floats, float], Floats], column: int, coordinate: float
) -> Callable[[Floats, float], Floats]:
    def pinned(rows: Floats, reach: float) -> Floats:
        rows[:, column] = coordinate
        return score(rows, reach)

    return pinned
