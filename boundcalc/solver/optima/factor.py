"""A choice that is short enough to print, and proved to be within a factor of the best."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial

from flint import fmpq

from ...kernel.certificate import Judgement
from ...kernel.terms import Term, conjuncts, fresh, negate, num, rel, substitute, subterms, total, var
from ...kernel.terms import replace as replaced
from ...search import Budget
from ...search.engine.goal import Plan
from ...search.optima.choices import choices, sampled_optimum, split, worst_ratio
from ...search.optima.closed import Exact, closed_form, open_signs
from ...search.optima.stationary import Algebra
from ...search.optima.task import Task
from ...search.outlines import cases, in_turn, lemma
from ...search.questions import at_most, proof_of
from ...search.sampling import proportion
from .whole import over_the_reals

_FACTORS = [fmpq(k, 20) for k in (22, 25, 30, 40, 50, 60, 80, 120, 200)]
_NODES_PER_DOUBLING = 60  # a choice may be this much longer for each halving of its factor
_MOST_CHOICES = 3
_FIRST_WORK = 400  # for a proof of the first look at each choice


@dataclass(frozen=True)
class NearOptimal:
    """Under `conditions`, `at` is admissible and achieves `value`, within `factor` of every other choice."""

    at: dict[str, Term]
    value: Term
    factor: Term
    conditions: tuple[Term, ...]
    judgements: tuple[Judgement, ...]


def near_optimal(task: Task, budget: Budget) -> NearOptimal | None:
    signs = open_signs(task)
    task, (name,) = task.assuming(*signs), task.over
    algebra = Algebra(task)
    points, equations = choices(algebra)
    elementary = [c for c in points if not any(n.op in ("W", "Wm1") for n in subterms(c))]
    rated = [(ratio, c) for c in elementary if (ratio := worst_ratio(task, c)) < float(_FACTORS[-1])]
    rated.sort(key=lambda pair: pair[0] * 2 ** (pair[1].size / _NODES_PER_DOUBLING))
    prover = _Prover(task, equations, budget)
    for work in (_FIRST_WORK, 8 * _FIRST_WORK):
        for ratio, choice in rated[:_MOST_CHOICES]:
            if not budget.exhausted and (found := prover.least_factor(choice, ratio, work)):
                at = {name: choice}
                for value in sorted([task.at(at), algebra.neat(task.objective, at)], key=lambda t: t.size):
                    if achieved := proof_of(task.achieves(at, "==", value), at_most(budget, _FIRST_WORK)):
                        return NearOptimal(at, value, found[0], tuple(signs), (found[1], achieved))
    return None


class _Prover:
    def __init__(self, task: Task, equations: Mapping[Term, Term], budget: Budget) -> None:
        self.task, self.equations, self.budget, self.name = task, equations, budget, task.over[0]
        self.parts = split(task)
        self.is_negative = proportion(sampled_optimum(task, task.samples()) < 0) > 0.5

    def statement(self, choice: Term, factor: Term, other: Term) -> Term:
        """The choice is within the factor of `other`, which stands for the objective somewhere."""
        own, op = self.task.at({self.name: choice}), "<=" if self.task.sign > 0 else ">="
        return rel(factor * own, op, other) if self.is_negative else rel(own, op, factor * other)

    def least_factor(self, choice: Term, ratio: float, work: int) -> tuple[Term, Judgement] | None:
        """A loose factor first, to find an outline that serves. Then tighter ones, while they are proved."""
        factors = [num(k) for k in _FACTORS if float(k) > 1.01 * ratio]
        loose = [k for k in factors if k.value >= 2][:3]  # one side's terms alone are at best half the cost
        first = self._from_a_floor if self.name in self.task.integers else self._by_branches
        best = None
        for method, levels in ((first, factors[:4]), (partial(self._by_branches, by_sides=True), loose)):
            for factor in reversed(levels if best is None else []):
                claim = self.task.claim(self.statement(choice, factor, self.task.objective))
                if not (
                    proof := proof_of(claim, at_most(self.budget.share(0.3), work), method(choice, factor))
                ):
                    break
                best = factor, proof
        return best

    def _by_branches(self, choice: Term, factor: Term, *tests: Term, by_sides: bool = False) -> Plan | None:
        """A case for each argument of a max or min. In each, the choice is known only by its equation."""
        if choice.op in ("max", "min"):
            first, second = choice.args
            test = rel(first, ">=" if choice.op == "max" else "<=", second)
            branches = ((first, test), (second, negate(test)))
            return cases(
                test, *(self._by_branches(x, factor, *tests, case, by_sides=by_sides) for x, case in branches)
            )
        task, equation = self.task, self.equations.get(choice)
        s = choice if equation is None else fresh("s", [*task.parameters, self.name])
        known = [replaced(test, {choice: s}) for test in tests]
        if equation is not None:
            known += [*conjuncts(task.admissible({self.name: s})), substitute(equation, {self.name: s})]
        claim = task.assuming(*known).claim(self.statement(s, factor, task.objective))
        outline = self._from_either_side(s) if by_sides and equation is not None else None
        return lemma(claim, {} if equation is None else {s.value: choice}, outline)

    @cached_property
    def _relaxed(self) -> tuple[Task, Exact | None]:
        real = over_the_reals(self.task)
        return real, closed_form(real, self.budget.share(0.3), may_assume=False)

    def _from_a_floor(self, choice: Term, factor: Term) -> Plan | None:
        """No integer does better than the best real value."""
        real, found = self._relaxed
        if found is None or not self.task.seems_always(enough := self.statement(choice, factor, found.value)):
            return None
        floor = lemma(real.claim(real.no_better_than(found.value)), by=found.outline())
        return in_turn([floor, lemma(self.task.about_parameters(enough))])

    def _from_either_side(self, choice: Term) -> Plan | None:
        """Short of the choice, the falling terms cost no less than there; past it, the rising ones."""
        task, x = self.task, var(self.name)
        s = fresh("s", [*task.parameters, self.name, *choice.free])
        general = task.assuming(*conjuncts(task.admissible({self.name: s})))

        def side(op: str, terms: list[Term]) -> Plan:
            floor = substitute(total([*terms, *self.parts.others]), {self.name: s})
            return lemma(
                general.assuming(rel(x, op, s)).claim(rel(task.cost, ">=", floor)), {s.value: choice}
            )

        beyond = cases(rel(x, ">", choice), side(">", self.parts.rising), None)
        return cases(rel(x, "<", choice), side("<", self.parts.falling), beyond)
