"""Grids of short numbers. They need no reasoning about the hypotheses, so a hunt starts with them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, reduce

import numpy as np

from ...kernel.claim import Claim
from ...kernel.context import Context
from ...kernel.errors import Undecided, Undefined
from ...kernel.ground import holds
from ...kernel.poly import Poly
from ...kernel.terms import TRUE, Term, all_of, conjuncts, num, rel, substitute
from ...numerics.batch import Batch, Floats
from ...numerics.short import exactly, simplest
from ..engine.noise import Noisy
from .witness import Point

_SHORT = np.array([1, 2, 0, 0.5, -1, 3, 0.1, 10, -0.5, 0.25, 0.9, 4, 100, -2, 0.01, 5, 0.75, 1.5, 1e-3, 1e3])
_WHOLE, _ALL = np.floor(_SHORT) == _SHORT, np.ones(len(_SHORT), bool)
_POINTS, _MOST_VARIABLES = 600, 11


class Grid:
    """The points that meet a claim's hypotheses, the simplest first."""

    def __init__(self, values: dict[str, Floats], hypotheses: list[Term]) -> None:
        self.batch = Noisy(values, 300)
        if hypotheses and self.batch.size:
            kept = reduce(np.logical_and, map(self.batch.allows, hypotheses))
            self.batch = Noisy({name: column[kept] for name, column in values.items()}, 300)

    def point(self, place: int) -> Point:
        return {name: _exact(float(column[place])) for name, column in self.batch.values.items()}

    def first_admissible(self) -> Point | None:
        return self.point(0) if self.batch.size else None

    def suspects(self, margin: Floats, noise: Floats, strict: bool) -> Iterator[Point]:
        yield from map(self.point, (margin < -noise).nonzero()[0][:4])
        if strict:
            yield from map(self.point, (abs(margin) <= noise).nonzero()[0][:6])


def short_numbers(claim: Claim, names: list[str]) -> Grid:
    """Each variable takes the first few short numbers that its own hypotheses allow."""
    batch, ties = Batch(dict.fromkeys(names, _SHORT), 300), []
    allowed = {name: _WHOLE if name in claim.integers else _ALL for name in names}
    for part in (part for hypothesis in claim.hypotheses for part in conjuncts(hypothesis)):
        if len(part.free) == 1 and part.op != "==":
            (name,) = part.free
            allowed[name] = allowed[name] & batch.truth(part)
        else:
            ties.append(part)
    count = max(2, int(_POINTS ** (1 / len(names)))) if 0 < len(names) <= _MOST_VARIABLES else 1
    ranks = [allowed[name].nonzero()[0][:count] for name in names]
    places = _product(tuple(map(len, ranks)))
    ranks = [rank[place] for rank, place in zip(ranks, places, strict=True)]
    order = sum(ranks, np.zeros(1, np.int16)).argsort(kind="stable")
    return Grid({name: _SHORT[rank[order]] for name, rank in zip(names, ranks, strict=True)}, ties)


def vanishes(context: Context, poly: Poly) -> bool:
    """Whether it is exactly zero at some short numbers. Random samples miss that, or see only rounding."""
    domain, grid = _within(context, context.variables | poly.free)
    if not poly.free or not grid.batch.size:
        return False
    for place in (abs(grid.batch.plain.value(poly.term)) < 1e-14).nonzero()[0][:2]:
        point = grid.point(place)
        with suppress(Undecided, Undefined):
            if holds(all_of([domain.admissible(point), rel(substitute(poly.term, point), "==", 0)])):
                return True
    return False


@lru_cache(maxsize=64)
def _within(context: Context, names: frozenset[str]) -> tuple[Claim, Grid]:
    domain = Claim(TRUE, (*(fact.formula for fact in context.facts), *context.choices), context.integers)
    return domain, short_numbers(domain, sorted(names))


def small_integers(claim: Claim, lows: dict[str, float]) -> Grid:
    """A claim can fail at one integer with nothing nearby to hint at it, so the first are all tried."""
    count = int(20_000 ** (1 / len(lows)))
    starts = [low if abs(low) < 1e8 else -(count // 2) for low in lows.values()]
    columns = np.indices((count,) * len(lows)).reshape(len(lows), -1) + np.array(starts, float)[:, None]
    return Grid(dict(zip(lows, columns, strict=True)), list(claim.hypotheses))


def _product(sizes: tuple[int, ...]) -> list[np.ndarray]:
    """Every choice of one index below each size, one array for each."""
    serial, places = np.arange(math.prod(sizes)), []
    for size in reversed(sizes):
        serial, place = np.divmod(serial, max(size, 1))
        places.append(place)
    return places[::-1]


@lru_cache(maxsize=64)
def _exact(x: float) -> Term:
    return num(
        int(x) if x.is_integer() else simplest(*sorted([exactly(x * (1 - 1e-9)), exactly(x * (1 + 1e-9))]))
    )
