"""Facts about sums as constraints, and the multiples of them that may leave every term of a goal positive."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from ....kernel.firstorder.formulas import RESERVED, gap
from ....kernel.firstorder.polynomials import UNIT, Polynomial, added, of_atom
from ....kernel.lazy import lazy
from ....kernel.terms import HALF, ONE, RELATIONS, ZERO, Term, replace, var
from ...engine.graph import FAILURES
from ..models import FEWEST_FAILURES
from ..paths import Path
from ..preparing import ground_facts
from ..shapes import Range, applications, finite_sums, outer_variables, slope, split_by, summand, totals

MAX_CONSTRAINTS, MAX_CANDIDATES = 6, 12
TOLERANCE = 1e-9  # of the size of the parts, below which a negative term is taken for rounding


class Merged(NamedTuple):
    """The sum of `term` over a range, plus `rest`."""

    term: Polynomial
    rest: Polynomial


class Constraint(NamedTuple):
    """It is zero, or not negative. Without a `fact`, the normal form knows so itself."""

    merged: Merged
    is_equation: bool
    fact: Term | None = None


Choice = list[tuple[Constraint, Polynomial]]


class Merger:
    """Sees polynomials in totals as sums over one range."""

    def __init__(self, path: Path, span: Range) -> None:
        self.path, self.span = path, span
        self.index = path.search.index(path.scope, span.over("sum", ZERO, var(RESERVED)))
        self.inside = path.scope.entering(span.over("sum", ZERO, self.index), self.index)
        self._terms: dict[Term, Polynomial | None] = {}

    @property
    def totals(self) -> list[Term]:
        return [total for total, term in self._terms.items() if term]

    def tidy(self, term: Polynomial) -> Polynomial:
        return self.inside.algebra.normal(term.term)

    def term_of(self, total: Term) -> Polynomial | None:
        if total not in self._terms:
            is_open = finite_sums([total]) and total not in self.path.allowance.used
            found = summand(self.path.algebra, total, self.span, self.index) if is_open else None
            self._terms[total] = self.inside.algebra.normal(found) if found else None
        return self._terms[total]

    def merged(self, poly: Polynomial) -> Merged:
        """Of a product of sums, the largest is opened and the others are held."""
        terms, rest = [], []
        for monomial, c in poly.parts.items():
            part = Polynomial({monomial: c})
            if sums := [atom for atom, power in monomial if power > 0 and self.term_of(atom)]:
                terms.append(part / of_atom(sums[-1]) * (self.term_of(sums[-1]) or UNIT))
            else:
                rest.append(part)
        return Merged(self.tidy(added(terms)), added(rest))

    @lazy
    def constraints(self) -> list[Constraint]:
        """The sums whose values are known, the facts about sums, and last the number of terms."""
        path, found = self.path, []
        for total, value in path.algebra.values.items():
            if not totals(value) and (term := self.term_of(total)):
                found.append(Constraint(Merged(term, -path.algebra.normal(value)), True))
        for fact in ground_facts(path):
            is_usable = fact.op == "==" or (
                fact.op in RELATIONS and not {fact.op, path.goal.op} & {"==", "!="}
            )
            if is_usable and totals(fact) and ZERO is not fact.args[0] and fact not in path.allowance.used:
                merged = self.merged(path.algebra.normal(gap(fact)))
                found += [Constraint(merged, fact.op == "==", fact)] if merged.term else []
        length = self.span.count(path.algebra)
        is_counted = (
            not length.term.free
            or not length.term.free <= path.search.mere_lengths - outer_variables(path.gap.term)
        )
        count = [Constraint(Merged(UNIT, -length), True)] if is_counted else []
        wanted = {member.args[0] for member in applications(path.gap.term)}
        found.sort(key=lambda c: -len({m.args[0] for m in applications(c.merged.term.term)} & wanted))
        related = [c for c in found if any(m.args[0] in wanted for m in applications(c.merged.term.term))]
        return related[:MAX_CONSTRAINTS] + count


def choices(merger: Merger, goal: Merged) -> Iterator[Choice]:
    """Simple ones first, and only those that the samples allow.

    Up to two constraints get multipliers from `_candidates`. One more may then take up what is left outside
    the sum, as the weights of an expectation take up a constant.
    """
    constraints, check = merger.constraints, _Check(merger, goal)
    seen: set[tuple[Polynomial, Polynomial]] = set()
    options: dict[int, list[Polynomial]] = {}
    for size in range(3 if merger.path.search.models else 2):
        for places in combinations(range(len(constraints)), size):
            for place in (place for place in places if place not in options):
                found = dict.fromkeys(filter(None, _candidates(merger, goal, constraints[place])))
                options[place] = [m for m in found if check.allows_sign(constraints[place], m)][
                    :MAX_CANDIDATES
                ]
            for multipliers in product(*(options[place] for place in places)):
                merger.path.search.spend(0.05)
                chosen = [(constraints[place], m) for place, m in zip(places, multipliers, strict=True)]
                others = [c for place, c in enumerate(constraints) if place not in places]
                for choice in check.completions(chosen, others):
                    left = _left(goal, choice)
                    if left not in seen:
                        seen.add(left)
                        yield choice


def _left(goal: Merged, choice: Choice) -> Merged:
    return Merged(*(goal[k] - added(m * c.merged[k] for c, m in choice) for k in range(2)))


def _candidates(merger: Merger, goal: Merged, constraint: Constraint) -> Iterator[Polynomial]:
    (term, rest), wanted = constraint.merged, split_by(goal.term, merger.index)
    for monomial, c in split_by(term, merger.index).items():  # to cancel a part of the term
        if monomial in wanted:
            yield wanted[monomial] / c
    for monomial, c in rest.parts.items():  # or of the rest
        if monomial:
            yield goal.rest.having(*monomial) / Polynomial({monomial: c})
    if not merger.path.search.round.uses_models:
        return
    with suppress(*FAILURES):
        yield from _tangents(merger, goal, constraint)
    if rest:
        yield (goal.rest / rest).scaled(HALF.value)  # as in a*x + b/x, whose least value has equal parts
    for atom in (
        atom for atom in goal.rest.atoms if atom.op == "log" and rest
    ):  # the slope of c*log(x) is c/x
        yield goal.rest.having((atom, 1)) / of_atom(atom) / rest
    for size in [UNIT, *wanted.values()]:
        yield from (size, -size)


def _tangents(merger: Merger, goal: Merged, constraint: Constraint) -> Iterator[Polynomial]:
    """If the constraint fixes the mean of x, the slope of the term there; for an indicator, its jump."""
    term, rest = constraint.merged
    algebra = merger.inside.algebra
    for weights in (
        c.merged for c in merger.constraints if c.is_equation and c is not constraint and c.merged.rest
    ):
        ratio = term / weights.term
        moving = [atom for atom in ratio.atoms if merger.index.value in atom.free]
        if len(ratio) != 1 or len(moving) != 1 or (moving[0], 1) not in ratio.ordered[0][0]:
            continue
        x, each = moving[0], merger.tidy(goal.term / weights.term).term
        scale = ratio / of_atom(x)
        if x.op == "indicator":
            found = algebra.normal(replace(each, {x: ONE}) - replace(each, {x: ZERO}))
        else:
            found = algebra.normal(
                replace(slope(algebra, each, x).term, {x: (rest / weights.rest / scale).term})
            )
        if merger.index.value not in found.term.free:
            yield found / scale


class _Check:
    """Tests multipliers on the samples, where there are any."""

    def __init__(self, merger: Merger, goal: Merged) -> None:
        self.merger, self.goal, self.models = merger, goal, merger.path.search.models
        self.is_equation = merger.path.goal.op == "=="
        self._readings: dict[Polynomial, Any] = {}
        try:
            if self.models and not len(self._read(goal.term)[0]):
                self.models = None
        except FAILURES:
            self.models = None

    def _read(self, poly: Polynomial) -> Any:
        assert self.models is not None
        if poly not in self._readings:
            value, noise = self.models.read(self.merger.inside, poly.term)
            self._readings[poly] = value, noise + TOLERANCE * abs(value)
        return self._readings[poly]

    def allows_sign(self, constraint: Constraint, multiplier: Polynomial) -> bool:
        if self.models is None:
            return constraint.is_equation or any(c > 0 for c in multiplier.parts.values())
        value, noise = self._read(multiplier)
        return bool(np.isfinite(value).mean() > 0.5) and (
            constraint.is_equation or _seems_positive(value, noise)
        )

    def _less(self, side: int, choice: Choice) -> tuple[Any, Any]:
        value, noise = self._read(self.goal[side])
        for constraint, multiplier in choice:
            (a, a_noise), (b, b_noise) = self._read(constraint.merged[side]), self._read(multiplier)
            value, noise = value - a * b, noise + abs(a) * b_noise + abs(b) * a_noise
        return value, noise

    def _passes(self, value: Any, noise: Any) -> bool:
        return _seems_positive(-abs(value) if self.is_equation else value, noise)

    def completions(self, chosen: Choice, others: list[Constraint]) -> Iterator[Choice]:
        absorbers = [c for c in others if c.merged.rest and not totals(c.merged.rest.term)]
        if not self.merger.span.has_terms(self.merger.path.algebra):  # nothing is spread over no terms
            absorbers = [c for c in absorbers if c.merged.term != UNIT]
        if self.models is None:
            rest = _left(self.goal, chosen).rest
            spread = [
                [*chosen, (c, rest / c.merged.rest)] for c in absorbers if rest and not totals(rest.term)
            ]
            yield from [*(s for s in spread if self.allows_sign(*s[-1])), chosen]
            return
        (term, term_noise), (rest, rest_noise) = self._less(0, chosen), self._less(1, chosen)
        if self._passes(term, term_noise) and self._passes(rest, rest_noise):
            yield chosen
        for constraint in absorbers:
            (h, h_noise), (d, d_noise) = (
                self._read(constraint.merged.term),
                self._read(constraint.merged.rest),
            )
            share, share_noise = rest / d, (rest_noise + abs(rest / d) * d_noise) / abs(d)
            if self._passes(term - share * h, term_noise + share_noise * abs(h) + abs(share) * h_noise):
                left = _left(self.goal, chosen).rest
                if left and (constraint.is_equation or _seems_positive(share, share_noise)):
                    yield [*chosen, (constraint, left / constraint.merged.rest)]


def _seems_positive(value: Any, noise: Any) -> bool:
    return bool(np.count_nonzero(value < -noise) < FEWEST_FAILURES)
