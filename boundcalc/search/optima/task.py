"""What is to be made least or greatest, and the claims that say that a choice does it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from ...kernel.claim import Claim, is_whole
from ...kernel.context import assuming
from ...kernel.errors import Undecided
from ...kernel.interval import NEGATIVE, NIL, POSITIVE
from ...kernel.isolate import isolate
from ...kernel.terms import RELATIONS, Term, all_of, conjuncts, make, rel, substitute, var
from ...numerics.space import MILD, ORDINARY, Points, Space, truths, values
from ..relations import flipped
from ..sampling import proportion

_SAMPLES = 400
_ROUNDING = 1e-7  # relative: a sample that beats a choice by less may owe that to floats


class End(NamedTuple):
    value: Term
    closed: bool


@dataclass(frozen=True)
class Task:
    """`sign` is 1 to minimise the objective over the variables in `over`, and -1 to maximise it."""

    objective: Term
    over: tuple[str, ...]
    hypotheses: tuple[Term, ...] = ()
    integers: frozenset[str] = frozenset()
    sign: int = 1

    @property
    def cost(self) -> Term:
        """What is to be least."""
        return self.objective if self.sign > 0 else -self.objective

    @cached_property
    def parameters(self) -> list[str]:
        return sorted(self.objective.free.union(*(h.free for h in self.hypotheses)) - set(self.over))

    @cached_property
    def constraints(self) -> list[Term]:
        """The hypotheses that restrict the choice."""
        return [h for h in conjuncts(all_of(self.hypotheses)) if not h.free.isdisjoint(self.over)]

    @cached_property
    def setting(self) -> list[Term]:
        """The hypotheses on the parameters alone."""
        return [h for h in conjuncts(all_of(self.hypotheses)) if h.free.isdisjoint(self.over)]

    def assuming(self, *conditions: Term) -> Task:
        return replace(self, hypotheses=tuple(dict.fromkeys((*self.hypotheses, *conditions))))

    def claim(self, statement: Term) -> Claim:
        return Claim(statement, self.hypotheses, self.integers)

    def about_parameters(self, statement: Term) -> Claim:
        return Claim(statement, tuple(self.setting), self.integers - set(self.over))

    def no_better_than(self, value: Term) -> Term:
        return rel(self.objective, ">=" if self.sign > 0 else "<=", value)

    def admissible(self, point: Mapping[str, Term]) -> Term:
        whole = [is_whole(var(name)) for name in self.over if name in self.integers]
        return substitute(all_of([*whole, *self.constraints]), point)

    def at(self, point: Mapping[str, Term]) -> Term:
        return substitute(self.objective, point)

    def achieves(self, point: Mapping[str, Term], op: str, value: Term) -> Claim:
        """The choice is admissible, and the objective there stands in this relation to the value."""
        return self.about_parameters(all_of([self.admissible(point), rel(self.at(point), op, value)]))

    def ends(self, name: str, side: int) -> list[End]:
        """The upper limits on a variable for side 1, or the lower ones for -1."""
        wanted, found = NEGATIVE if side > 0 else POSITIVE, []
        context = assuming(self.hypotheses)
        for part in (h for h in self.constraints if name in h.free and h.op in RELATIONS and h.op != "!="):
            part = flipped(part) if part.args[1] is var(name) else part
            if part.args[0] is var(name) and name not in part.args[1].free:
                if part.op[0] != ("<" if side < 0 else ">"):
                    found.append(End(part.args[1], "=" in part.op))
                continue
            try:
                limit = isolate(context, context.fact(part), name)
            except Undecided:
                continue
            if limit and not limit.signs & ~(wanted | NIL):
                found.append(End(limit.value.term, bool(limit.signs & NIL)))
        return found

    def cap(self, name: str, side: int) -> Term | None:
        """The tightest of the limits that a variable may reach on one side."""
        closed = [end.value for end in self.ends(name, side) if end.closed]
        return reduce(lambda a, b: make("min" if side > 0 else "max", a, b), closed) if closed else None

    def samples(self, reach: float = ORDINARY) -> Points:
        """Of the parameters alone."""
        return Space(self.parameters, self.setting, self.integers).sample(_SAMPLES, reach)

    def seems_always(self, formula: Term) -> bool:
        return all(proportion(truths(formula, self.samples(reach))) > 0.995 for reach in (MILD, ORDINARY))

    def seems_best(self, point: Mapping[str, Term]) -> bool:
        """Whether samples suggest that a choice is admissible, and that no other beats it."""
        space = Space([*self.parameters, *self.over], self.hypotheses, self.integers)
        for reach in (MILD, ORDINARY):
            rivals = space.sample(4 * _SAMPLES, reach)
            chosen = {**rivals, **{name: values(term, rivals) for name, term in point.items()}}
            own, other = values(self.cost, chosen), values(self.cost, rivals)
            with np.errstate(all="ignore"):
                beaten = other < own - _ROUNDING * (abs(own) + abs(other)) - _ROUNDING**2
            is_usable = ~np.isnan(own) & _nearly(all_of(self.constraints), chosen)
            if proportion(beaten) > 0.001 * (reach > MILD):
                return False
            if proportion(is_usable) < (0.999 if reach == MILD else 0.8):  # farther out, floats overflow
                return False
        return True


def _nearly(formula: Term, points: Points) -> np.ndarray:
    """Where a formula holds, but for rounding at a limit that a choice sits on."""
    met = truths(all_of([]), points)
    for part in conjuncts(formula):
        holds = truths(part, points)
        if part.op in ("<=", ">=", "=="):
            holds = holds | np.isclose(values(part.args[0], points), values(part.args[1], points), 1e-9, 0)
        met = met & holds
    return np.asarray(met)
