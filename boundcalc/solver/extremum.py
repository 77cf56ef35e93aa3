"""The supremum of a term over the points that meet a constraint, by differential evolution.

Floats go first. Where Arb shows that they have chased rounding error, or the supremum lies beyond their
range, the same search runs on Arb's values.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from flint import arb, ctx, fmpq

from ..kernel.ball import Point, rational, value
from ..kernel.claim import Claim
from ..kernel.errors import Undecided, Undefined
from ..kernel.functions import exp
from ..kernel.terms import Term, all_of, make, negate, num, substitute, var
from ..numerics.decimals import nearest
from ..search import Budget
from .space import ARB_REACH, FLOAT_REACH, ORDINARY, SUM_TERMS, WIDE, Array, Space, truths, values

Score: TypeAlias = Callable[[Array], Array]  # a value for each row of coordinates; -inf where it is excluded

HUGE = 1e100


@dataclass(frozen=True)
class Extremum:
    value: float  # confirmed by Arb at `row`; inf if it seems to have no bound
    row: Array


class Landscape:
    def __init__(self, space: Space, objective: Term, constraint: Term) -> None:
        self.space = space
        self.objective = space.charted(objective)
        self.constraint = all_of([space.charted(space.constraint), space.charted(constraint)])

    def rough(self, rows: Array) -> Array:
        coordinates = self.space.coordinates(rows)
        found = values(self.objective, coordinates)
        return np.where(truths(self.constraint, coordinates) & np.isfinite(found), found, -np.inf)

    def careful(self, rows: Array) -> Array:
        return np.array([self._careful(row) for row in rows])

    def _careful(self, row: Array) -> float:
        for prec in (192, 1024):
            with ctx.workprec(prec), suppress(Undecided):
                point = self.at(row)
                try:
                    if (met := point.truth(self.constraint)) is False:
                        break
                    found = arb(point.value(self.objective))
                except Undefined:
                    break
                if met and (found.rel_accuracy_bits() > 60 or found.rad() < 1e-100):
                    return max(min(float(found), HUGE), -HUGE)
        return -math.inf

    def is_level_around(self, found: Extremum) -> bool:
        """False at a pole, which the last bits of a coordinate keep finite, and on a slope without end."""
        jolts = 1e-12 * np.eye(len(found.row))
        pulled_in = np.where(np.abs(found.row) > ARB_REACH - 1, 0.9 * found.row, found.row)
        around = self.careful(np.vstack([found.row + jolts, found.row - jolts, pulled_in]))
        return bool((np.abs(around[np.isfinite(around)] - found.value) < 1e-3).all())

    def at(self, row: Array) -> Point:
        return Point({name: arb(x) for name, x in self.space.coordinates(row).items()}, SUM_TERMS)

    def numbers(self, row: Array) -> dict[str, arb | fmpq]:
        """The variables at these coordinates."""
        with ctx.workprec(1024):
            point = self.at(row)
            return {name: point.value(self.space.charted(var(name))) for name in self.space.names}

    def witness(self, found: Extremum, claim: Claim) -> dict[str, Term] | None:
        """A point near the extremum, with as few digits as will do, at which `claim` seems to fail."""
        numbers = {n: x for n, x in self.numbers(found.row).items() if n in claim.variables}
        lengths = (1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 25, 40, 80, 300)

        def at(digits: Mapping[str, int]) -> dict[str, Term]:
            point = {name: self._spelled(name, x, digits[name]) for name, x in numbers.items()}
            return point | {name: substitute(term, point) for name, term in self.space.solved.items()}

        for length in lengths:
            digits = dict.fromkeys(numbers, length)
            if _fails(claim, at(digits)):
                for name in numbers:
                    digits[name] = next(n for n in lengths if _fails(claim, at(digits | {name: n})))
                return at(digits)
        return None

    def _spelled(self, name: str, number: arb | fmpq, digits: int) -> Term:
        with ctx.workprec(1024):
            ball = arb(number)
            for side in (-1, 1):
                end = self.space.ends.get((name, side))
                if end and end.closed and ball.overlaps(arb(value(end.value, prec=1024))):
                    return end.value
            if ball != 0 and abs(size := abs(ball).log()) > 2000:
                term = exp(num(nearest(rational(size), digits)))
                term = term if ball > 0 else -term
                return make("ceil", term) if name in self.space.integers else term
            return num(nearest(number if isinstance(number, fmpq) else rational(ball), digits))


def _fails(claim: Claim, point: Mapping[str, Term]) -> bool:
    failing = all_of([claim.admissible(point), substitute(negate(claim.statement), point)])
    for prec in (256, 4096):
        with ctx.workprec(prec), suppress(Undecided, Undefined):
            if (answer := Point({}).truth(failing)) is not None:
                return answer
    return False


def supremum(
    landscape: Landscape, tolerance: float, budget: Budget, seeds: Iterable[Array] = ()
) -> Extremum | None:
    """To a relative `tolerance`, as far as a search can tell. None if it finds no point."""
    space, rng = landscape.space, np.random.default_rng(0)
    known = np.array(list(seeds)).reshape(-1, len(space.names)) if space.names else np.zeros((1, 0))
    if not space.names:
        value = landscape.careful(known)[0]
        return Extremum(value, known[0]) if value > -math.inf else None
    near = [known + rng.normal(0, 10.0**-k, known.shape) for k in range(13) for _ in range(12)]
    rows = np.vstack([known, *near, *(space.scatter(1500, reach, rng, 0.2) for reach in (2, WIDE, 6))])
    size = 30 + 15 * len(space.names)
    rough = None
    for reach in (ORDINARY, FLOAT_REACH):  # among equally bad points, an ordinary one tells more
        start = np.vstack([np.clip(rows, -reach, reach), *([rough.row] if rough else [])])
        found = _climb(landscape.rough, start, size, reach, tolerance, 600, budget, rng)
        if found and (rough is None or found.value > rough.value + tolerance / 4 * abs(rough.value)):
            rough = found
    best = rough and _past_neighbours(landscape, rough, size, tolerance, budget, rng)
    if best:
        checked = float(landscape.careful(best.row[None])[0])
        if math.isclose(checked, best.value, rel_tol=tolerance) and not _still_rising(
            landscape, best, tolerance
        ):
            return _unbounded_or(Extremum(checked, best.row))
    shortlist = rows[np.argsort(-landscape.rough(rows), kind="stable")]
    rows = np.vstack([known, shortlist[:400:8], rows[:: len(rows) // 150], *([best.row] if best else [])])
    careful = _climb(landscape.careful, rows, size // 3, ARB_REACH, tolerance, 400, budget, rng)
    return careful and _unbounded_or(careful)


def _unbounded_or(found: Extremum) -> Extremum:
    return Extremum(math.inf, found.row) if found.value >= HUGE else found


def _still_rising(landscape: Landscape, best: Extremum, tolerance: float) -> bool:
    """Is there more to be had where floats overflow?"""
    far = np.where(np.abs(best.row) > 4.5, 2 * best.row, best.row)
    return bool(landscape.careful(far[None])[0] > best.value + tolerance * abs(best.value))


def _past_neighbours(
    landscape: Landscape,
    best: Extremum,
    size: int,
    tolerance: float,
    budget: Budget,
    rng: np.random.Generator,
) -> Extremum:
    """Each value of an integer has a peak of its own, so climb again around the best until nothing gains."""
    while landscape.space.integers & set(landscape.space.names) and not budget.exhausted:
        rivals = [
            _climb(_pinned(landscape.rough, i, x), rows, size, FLOAT_REACH, tolerance, 300, budget, rng)
            for i, name in enumerate(landscape.space.names)
            if name in landscape.space.integers
            for x in landscape.space.neighbours(name, best.row[i])
            for rows in [
                best.row + rng.normal(0, 1, (600, len(best.row))) * np.geomspace(1e-3, 1, 600)[:, None]
            ]
        ]
        rival = max((r for r in rivals if r), key=lambda r: r.value, default=best)
        if rival.value <= best.value + 1e-6 * abs(best.value):
            break
        best = rival
    return best


def _pinned(score: Score, column: int, coordinate: float) -> Score:
    def pinned(rows: Array) -> Array:
        rows[:, column] = coordinate
        return score(rows)

    return pinned


def _climb(
    score: Score,
    rows: Array,
    size: int,
    reach: float,
    tolerance: float,
    generations: int,
    budget: Budget,
    rng: np.random.Generator,
) -> Extremum | None:
    """Children step from a leader along the difference of two members, so the steps follow any ridge."""
    scores = score(rows)
    for _ in range(generations):
        order = np.argsort(-scores, kind="stable")[:size]
        order = order[scores[order] > -np.inf]
        if not len(order):
            return None
        rows, scores = rows[order], scores[order]
        settled = len(rows) == size and scores[0] - scores[-1] <= tolerance / 30 * max(abs(scores[0]), 1e-30)
        if settled or scores[0] >= HUGE or budget.exhausted:
            break
        budget.spend(1)
        count = 3 * size
        base, first, second = (rows[rng.integers(len(rows), size=count)] for _ in range(3))
        stretch = rng.uniform(0.3, 1.1, (count, 1)) * np.where(rng.random((count, 1)) < 0.1, 4, 1)
        children = base + rng.uniform(0, 0.7, (count, 1)) * (rows[0] - base) + stretch * (first - second)
        jolted = slice(count if len(rows) < size else count // 6)
        noise = rng.normal(0, 1, children.shape) * 10 ** rng.uniform(-9, 0.5, (count, 1))
        children[jolted] += (noise * (rng.random(children.shape) < 0.6))[jolted]
        children = np.clip(children, -reach, reach)
        found = score(children)
        rows, scores = np.vstack([rows, children]), np.concatenate([scores, found])
    best = int(np.argmax(scores))
    return Extremum(float(scores[best]), rows[best])
