"""Two terms between which an optimum in a claim may lie, the most telling first. They are only proposals."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...kernel.asymptotics.limits import value_of
from ...kernel.claim import Claim
from ...kernel.context import assuming
from ...kernel.errors import Undecided, Undefined
from ...kernel.inferences.optima import LOWER_END, UPPER_END, Optimum, optima_in
from ...kernel.meaning.kinds import labels
from ...kernel.sorts import scalar_sort, sort_of
from ...kernel.terms import INF, ONE, RELATIONS, ZERO, Term, conjuncts, fresh, rel, replace, substitute
from ...numerics.inversion import isolate
from ...numerics.space import Array, Points, values
from ..budget import Budget
from ..engine.goal import Plan
from ..reducing import spend
from ..sampling import proportion
from .choices import GRID_WORK, choices, sampled_optimum
from .closed import closed_form, open_signs
from .numeric import best_point, either_side, outline_around
from .stationary import ALGEBRA_WORK, Algebra
from .task import Task

_DIGITS = (3, 12, 30)  # to which an optimum with no parameters is enclosed, until that settles the claim


class Bounds(NamedTuple):
    """The evidence of the inference `optima.enclosed`, with an outline of the proof of `bound`."""

    bound: Term
    value: Term
    choice: Term
    outline: Plan | None = None


class Proposer:
    """Works on a scalar `task`, in which a variable stands for each sum, norm or expectation."""

    def __init__(self, optimum: Optimum, budget: Budget) -> None:
        self.optimum, self.budget, self.parts = optimum, budget, dict[Term, Term]()
        body = self._scalar(self._without_inner_optima())
        hypotheses = [replace(h, self.parts) for h in (*optimum.setting, optimum.inside(optimum.x))]
        usable = [part for h in hypotheses for part in conjuncts(h) if scalar_sort(part)]
        usable += [rel(name, ">", 0) for name in self.parts.values()]
        self.task = Task(body, (optimum.x.value,), tuple(usable), optimum.claim.integers, optimum.sign)
        self.is_scalar = bool(scalar_sort(body))
        self.is_verbatim = self.is_scalar and body is optimum.body

    def _without_inner_optima(self) -> Term:
        body = self.optimum.body
        for node in optima_in(body):
            inner = Proposer(Optimum(self.optimum.throughout(rel(body, "==", body)), node), self.budget)
            if exact := next(inner.exact(), None):
                body = replace(body, {node: exact.value})
        return body

    def _scalar(self, term: Term) -> Term:
        if scalar_sort(term):
            return term
        if (
            term.op in ("add", "mul", "neg", "div", "pow", "sqrt", "log", "exp")
            or self.optimum.x.value in term.free
        ):
            operands = (arg for arg in term.args if sort_of(arg) == "t" and arg not in labels([term]))
            return replace(term, {arg: self._scalar(arg) for arg in operands})
        taken = [*self.optimum.claim.variables, self.optimum.x.value, *(v.value for v in self.parts.values())]
        return self.parts.setdefault(term, fresh("total", taken))

    def _restored(self, bound: Term, value: Term, choice: Term, outline: Plan | None = None) -> Bounds:
        back = {name.value: part for part, name in self.parts.items()}
        bound, value, choice = (substitute(term, back) for term in (bound, value, choice))
        return Bounds(bound, value, choice, outline if self.is_verbatim else None)

    def proposals(self) -> Iterator[Bounds]:
        if not self.is_scalar:
            for choice in (self.task.cap(self.task.over[0], -1), self.task.cap(self.task.over[0], 1), ONE):
                if choice is not None:
                    yield from (Bounds(bound, self.optimum.at(choice), choice) for bound in self._limits())
            return
        yield from self.exact()
        for side in (-1, 1):
            if (value := self.at_end(side)) is not None and not self.optimum.must_attain:
                end = LOWER_END if side < 0 else UPPER_END
                yield from (
                    self._restored(b, value, end) for b in (value, *self._limits()) if self.seems_bound(b)
                )
        yield from self._by_simple_choices() if self.task.parameters else self._numerically()

    def exact(self) -> Iterator[Bounds]:
        if self.is_scalar and (found := closed_form(self.task, self.budget.share(0.4), may_assume=False)):
            yield self._restored(found.value, found.value, found.at[self.task.over[0]], found.outline())

    def at_end(self, side: int) -> Term | None:
        """The finite limit of the body at an open end."""
        with suppress(Undecided, Undefined):
            if self.optimum.ends[side].op == "open" and self.is_verbatim:
                limit = value_of(assuming(self.task.setting), self.optimum.limit(self.task.objective, side))
                return None if limit in (INF, -INF) else Algebra(self.task).neat(limit)
        return None

    def _limits(self) -> list[Term]:
        """What the claim says that the optimum is at least, or else 0, which shows that it is finite."""
        m, found = self.optimum.stand_in, []
        for part in conjuncts(replace(self.optimum.claim.statement, {self.optimum.node: m})):
            if part.op in RELATIONS and m.value in part.free and (edge := isolate(part, m.value)) is not None:
                found.append(replace(edge, self.parts))
        return [*(edge for edge in found if not optima_in(edge)), ZERO]

    @cached_property
    def _sampled(self) -> tuple[Points, Array]:
        self.budget.spend(GRID_WORK)
        points = self.task.samples()
        return points, sampled_optimum(self.task, points)

    def seems_bound(self, bound: Term) -> bool:
        if not scalar_sort(bound) or not bound.free <= set(self.task.parameters):
            return True
        points, least = self._sampled
        claimed = self.task.sign * values(bound, points)
        with np.errstate(all="ignore"):
            return proportion(least < claimed - 1e-7 * abs(claimed) - 1e-14) < 0.005

    def _by_simple_choices(self) -> Iterator[Bounds]:
        task, (name,) = self.task, self.task.over
        spend(self.budget, ALGEBRA_WORK)
        points = [*choices(Algebra(task.assuming(*open_signs(task)))).points, ONE, ZERO]
        bounds = [bound for bound in self._limits() if self.seems_bound(bound)]
        for point in sorted(dict.fromkeys(points), key=lambda term: term.size):
            if task.seems_always(task.admissible({name: point})):
                yield from (self._restored(bound, task.at({name: point}), point) for bound in bounds)

    def _numerically(self) -> Iterator[Bounds]:
        for digits in _DIGITS:
            point = best_point(self.task, digits, self.budget.share(0.3))
            if point and (ends := either_side(self.task, point, digits)):
                yield Bounds(*ends, point[self.task.over[0]], outline_around(self.task, point, digits))


def seems_true(claim: Claim, optimum: Optimum, bounds: Bounds) -> bool:
    """Whether samples leave the statement true with the optimum at either bound."""
    statements = [replace(claim.statement, {optimum.node: end}) for end in (bounds.bound, bounds.value)]
    if bounds.bound is bounds.value or not all(map(scalar_sort, (*statements, *claim.hypotheses))):
        return True
    return all(Task(part, (), claim.hypotheses, claim.integers).seems_always(part) for part in statements)
