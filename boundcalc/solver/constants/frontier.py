"""How far one variable can go among the counterexamples to a claim. It is all numerical."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from flint import arb, fmpq

from ...kernel.ball import value
from ...kernel.claim import Claim
from ...kernel.errors import Undecided, Undefined
from ...kernel.functions import log
from ...kernel.terms import (
    RELATIONS,
    Term,
    all_of,
    conjuncts,
    make,
    negate,
    num,
    substitute,
    subterms,
    var,
)
from ...numerics.inversion import isolate
from ...numerics.short import exactly, simple_between
from ...numerics.space import Space, ends_of, simple_bound
from ...search import Budget
from ...search.budget import OutOfBudget
from ...search.extremum import Extremum, Landscape, supremum
from ...search.questions import on_the_clock

TOLERANCE = 2e-14  # about as close as doubles come to an extremum
_NUDGE = num(1, 10**7)  # relative: past rounding error, and short of a second crossing
_NEAR_ZERO = num(1, 10**30)  # the same, from exactly 0
_SMALL, _LARGE = 1e-9, 1e90  # an extremum beyond these is searched for again by its logarithm
_LARGEST_LOGARITHM = 20_000  # beyond it, a number counts as 0 or as infinite


def fixed(claim: Claim, name: str, number: Term) -> Claim:
    """The claim with a number in place of a variable."""
    put = {name: number}
    hypotheses = tuple(substitute(h, put) for h in claim.hypotheses)
    statement, integers, constants = (
        substitute(claim.statement, put),
        claim.integers - {name},
        claim.constants - {name},
    )
    return replace(claim, statement=statement, hypotheses=hypotheses, integers=integers, constants=constants)


def critical(claim: Claim, name: str) -> Term | None:
    """The value of `name` at which a point starts to be a counterexample, if one relation fixes that."""
    relations = [
        term
        for term in subterms(all_of([claim.statement, *claim.hypotheses]))
        if term.op in RELATIONS and name in term.free and (term is claim.statement or not simple_bound(term))
    ]
    return isolate(relations[0], name) if len(relations) == 1 else None


class Frontier:
    """`sign` is 1 for the largest value of `name` at a counterexample, and -1 for the smallest.

    `of` is a rising function of it to measure. Without that, the variable is solved for if it can be.
    """

    def __init__(self, claim: Claim, name: str, sign: int, *, of: Term | None = None) -> None:
        self.claim, self.name, self.sign = claim, name, sign
        solved = None if of else critical(claim, name)
        self.quantity = solved or of or var(name)
        if solved is None:
            space = Space(claim.variables, claim.hypotheses, claim.integers)
            failing = negate(claim.statement)
        else:
            parts = [*conjuncts(all_of(claim.hypotheses)), negate(claim.statement)]
            others = [h for h in parts[:-1] if name not in h.free]
            space = Space(set(claim.variables) - {name}, others, claim.integers)
            fails = all_of(p for p in parts if p not in others)
            size = make("abs", solved)
            is_zero = 1 - make("ceil", make("min", size, num(1, 2)))
            failing = substitute(fails, {name: solved - sign * (_NUDGE * size + _NEAR_ZERO * is_zero)})
        self.space, self.failing = space, failing
        self.ends = ends_of(claim.hypotheses)
        self.was_cut_short = False
        self.scale = fmpq(1)  # the unit in which an extremum is measured
        self.landscape = Landscape(space, sign * self.quantity, failing)

    def search(
        self, tolerance: float, budget: Budget, known: Iterable[Mapping[str, Term]] = ()
    ) -> Extremum | None:
        """`known` holds counterexamples to start from. The value found is `sign` times the variable."""
        with suppress(OutOfBudget), on_the_clock(budget):
            return supremum(self.landscape, tolerance, budget.share(0.9), known)
        self.was_cut_short = True
        return None

    def level(self, found: Extremum) -> fmpq:
        """`sign` times the variable at a finite extremum."""
        return exactly(found.value) * self.scale

    def farthest(self, budget: Budget) -> Extremum | None:
        """As `search`, right to as many digits whether the answer is 3 or 1e-400."""
        found = self.search(TOLERANCE, budget.share(0.7))
        if found is None or _SMALL < abs(found.value) < _LARGE:
            return found
        with suppress(OutOfBudget), on_the_clock(budget):
            for side in (1, -1) if found.value == 0 else (1 if found.value > 0 else -1,):
                if sized := self._by_size(side, found, budget.share(0.5)):
                    if abs(sized.value) >= _LARGEST_LOGARITHM:
                        return replace(sized, value=math.inf if side == 1 and sized.value > 0 else 0.0)
                    self.scale = fmpq(10) ** round(side * sized.value / math.log(10))
                    objective = self.sign * self.quantity / num(self.scale)
                    self.landscape = Landscape(self.space, objective, self.failing)
                    return supremum(self.landscape, TOLERANCE, budget, [sized])
        return found if abs(found.value) >= _LARGE else replace(found, value=0.0)

    def _by_size(self, side: int, start: Extremum, budget: Budget) -> Extremum | None:
        """The extremum among values of this sign, as `side` times the logarithm of its size."""
        size = make("min", side * log(side * self.sign * self.quantity), num(_LARGEST_LOGARITHM))
        landscape = Landscape(self.space, size, self.failing)
        found = supremum(landscape, 1e-6, budget, [start])
        if found and side < 0 and not landscape.is_level_around(found):
            return replace(found, value=_LARGEST_LOGARITHM)  # it is on its way to 0
        return found

    def location(self, found: Extremum) -> tuple[dict[str, float], bool]:
        """Where the extremum seems to lie, and whether it is attained there or only approached."""
        point = {name: float(arb(x)) for name, x in self.landscape.numbers(found).items()}
        attained = all(map(math.isfinite, point.values()))

        def as_high(column: int, coordinate: float) -> bool:
            row = found.row.copy()
            row[column] = coordinate
            height = self.landscape.careful(row[None], found.reach)[0]
            return bool(height >= found.value - 1e-11 * abs(found.value))

        for column, axis in enumerate(self.space.axes):
            side = 1 if found.row[column] > 0 else -1
            end = self.ends.get((axis.name, side))
            is_open = not axis.reaches(axis.highs if side > 0 else axis.lows)
            if is_open and as_high(column, side) and not as_high(column, 0.0):
                if end or not (axis.has_high if side > 0 else axis.has_low):
                    point[axis.name] = float(end.number) if end else side * math.inf
                attained = False
        if attained and (hole := self._hole(point)):
            return hole, False
        return {name: x for name, x in sorted(point.items()) if name != self.name}, attained

    def _hole(self, point: Mapping[str, float]) -> dict[str, float] | None:
        """A simple point close by at which the quantity has no value, as with 0/0."""
        if not all(map(math.isfinite, point.values())):
            return None
        exact, reach = {n: exactly(x) for n, x in point.items()}, fmpq(1, 2000)
        simple = {name: simple_between(x - reach, x + reach) for name, x in exact.items()}
        try:
            value(self.quantity, simple)
        except Undefined:
            return {name: float(x or 0) for name, x in simple.items()}
        except Undecided:
            pass
        return None
