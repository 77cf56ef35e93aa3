"""How far one variable can go among the counterexamples to a claim. It is all numerical."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress

import numpy as np
from flint import arb, ctx, fmpq

from ..kernel.ball import Point, rational, value
from ..kernel.claim import Claim
from ..kernel.errors import Undecided, Undefined
from ..kernel.functions import exp
from ..kernel.terms import RELATIONS, Term, all_of, conjuncts, make, negate, num, substitute, subterms, var
from ..search import Budget
from ..search.budget import OutOfBudget
from ..search.numbers import exactly
from .decimals import nearest, simple_between
from .evidence import on_the_clock
from .extremum import Extremum, Landscape, supremum
from .isolate import isolate
from .space import Array, Space, simple_bound, values

_NUDGE = num(1, 10**7)
_TINY = num(1, 10**30)


def fixed(claim: Claim, name: str, number: Term) -> Claim:
    """The claim with a number in place of a variable."""
    put = {name: number}
    hypotheses = tuple(substitute(h, put) for h in claim.hypotheses)
    return Claim(substitute(claim.statement, put), hypotheses, claim.integers - {name})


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
            just_inside = solved - sign * (_NUDGE * make("abs", solved) + _TINY)
            failing = substitute(all_of(p for p in parts if p not in others), {name: just_inside})
        self.space = space
        self.landscape = Landscape(space, sign * self.quantity, failing)

    def search(
        self, tolerance: float, budget: Budget, known: Iterable[Mapping[str, Term]] = ()
    ) -> Extremum | None:
        """`known` holds counterexamples to start from. The value found is `sign` times the variable."""
        with suppress(OutOfBudget), on_the_clock(budget):
            return supremum(self.landscape, tolerance, budget.share(0.9), map(self._row, known))
        return None

    def _row(self, point: Mapping[str, Term]) -> Array:
        return np.array([self.space.locate(name, point[name]) for name in self.space.names])

    def witness(self, found: Extremum, claim: Claim) -> dict[str, Term] | None:
        """A point near the extremum, with as few digits as will do, at which `claim` seems to fail."""
        numbers = {n: x for n, x in self.landscape.numbers(found.row).items() if n in claim.variables}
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
                return make("ceil", term) if name in self.claim.integers else term
            return num(nearest(number if isinstance(number, fmpq) else rational(ball), digits))

    def location(self, found: Extremum) -> tuple[dict[str, float], bool]:
        """Where the extremum seems to lie, and whether it is attained there or only approached."""
        numbers = self.landscape.numbers(found.row)
        point = {name: float(arb(x)) for name, x in numbers.items()}
        attained = True

        def as_high(column: int, coordinate: float) -> bool:
            row = found.row.copy()
            row[column] = coordinate
            return bool(self.landscape.careful(row[None])[0] >= found.value - 1e-11 * abs(found.value))

        for column, name in enumerate(self.space.names):
            side = 1 if found.row[column] > 0 else -1
            end = self.space.ends.get((name, side))
            far = side * max(abs(found.row[column]) + 1, 5)
            if not (end and end.closed) and as_high(column, far) and not as_high(column, 0.0):
                point[name], attained = float(end.number) if end else side * math.inf, False
        if attained and (hole := self._hole(point)):
            return hole, False
        point |= {name: float(values(term, point)[0]) for name, term in self.space.solved.items()}
        return {name: x for name, x in sorted(point.items()) if name != self.name}, attained

    def _hole(self, point: Mapping[str, float]) -> dict[str, float] | None:
        """A simple point close by at which the quantity has no value, as with 0/0."""
        if not all(map(math.isfinite, point.values())):
            return None
        exact, reach = {n: exactly(x) for n, x in point.items()}, fmpq(1, 2000)
        simple = {name: simple_between(x - reach, x + reach) for name, x in exact.items()}
        try:
            value(substitute(self.quantity, self.space.solved), simple)
        except Undefined:
            return {name: float(x or 0) for name, x in simple.items()}
        except Undecided:
            pass
        return None


def _fails(claim: Claim, point: Mapping[str, Term]) -> bool:
    failing = all_of([claim.admissible(point), substitute(negate(claim.statement), point)])
    for prec in (256, 4096):
        with ctx.workprec(prec), suppress(Undecided, Undefined):
            if (answer := Point({}).truth(failing)) is not None:
                return answer
    return False
