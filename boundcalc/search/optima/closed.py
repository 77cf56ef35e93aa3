"""The optimum as a formula: propose the point, and prove that no other does better.

The point is a critical one, an end of the range, or a critical one held within the ends. Each of these
cases gets two proofs: that the objective is never better than its value, and that the point achieves it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...kernel.calculus import defined, derivative
from ...kernel.certificate import Judgement
from ...kernel.context import assuming
from ...kernel.errors import Undecided
from ...kernel.ground import holds
from ...kernel.terms import TRUE, ZERO, Term, all_of, conjuncts, fresh, make, negate, rel, substitute, var
from ...numerics.space import truths
from ..budget import Budget
from ..engine.goal import Plan
from ..outlines import cases, have, in_turn, lemma
from ..questions import at_most, attempt, proof_of
from ..sampling import proportion
from .stationary import ALGEBRA_WORK, Algebra
from .task import Task

_BRIEF_WORK = 200  # for a side condition, which is kept as a hypothesis if this does not prove it
_MOST_PROPOSALS = 3  # that samples agree with, and whose proofs are then tried


@dataclass(frozen=True)
class Case:
    """Where `tests` hold, the optimum is `value`, at `at`. `bound` and `achieved` prove it."""

    tests: tuple[Term, ...]
    at: Mapping[str, Term]
    value: Term
    bound: Judgement
    achieved: Judgement
    outline: Plan | None = None  # of `bound`


@dataclass(frozen=True)
class Exact:
    """Under `conditions`, the optimum is `value`, at `at`. Each is one formula that covers all the cases."""

    at: Mapping[str, Term]
    value: Term
    conditions: tuple[Term, ...]
    cases: tuple[Case, ...]
    covering: tuple[Judgement, ...] = ()  # that each test has a truth value, so that the cases leave no gap

    @property
    def judgements(self) -> tuple[Judgement, ...]:
        return (*(j for case in self.cases for j in (case.bound, case.achieved)), *self.covering)

    def outline(self) -> Plan | None:
        """Of one proof, over all the cases, that the objective is never better than `value`."""

        def from_case(case: Case) -> Plan | None:
            return in_turn(
                [lemma(case.bound.claim, by=case.outline), have(rel(self.value, "==", case.value))]
            )

        first, *others = self.cases
        plan = from_case(first) if others else first.outline
        for case in others:
            plan = cases(case.tests[0], from_case(case), plan)
        return plan


class _Proposal(NamedTuple):
    point: Term
    cases: Sequence[tuple[tuple[Term, ...], Term]]  # the tests of each, and its point
    value: Term | None = None  # if it is not simply the objective at `point`


def closed_form(task: Task, budget: Budget, *, may_assume: bool = True) -> Exact | None:
    """For one real variable. With `may_assume`, conditions on the parameters are added where it needs them.

    >>> from boundcalc.syntax import parse_formula, parse_term, plain
    >>> task = Task(parse_term("a/x + x"), ("x",), (parse_formula("x > 0"),))
    >>> found = closed_form(task, Budget())
    >>> plain(found.value), plain(found.at["x"]), plain(found.conditions[0])
    ('2*sqrt(a)', 'sqrt(a)', 'a > 0')
    """
    if budget.exhausted:
        return None
    budget.spend(ALGEBRA_WORK)
    signs = open_signs(task) if may_assume else []
    algebra, tried = Algebra(task.assuming(*signs)), 0
    for proposal in _proposals(algebra):
        if budget.exhausted or tried == _MOST_PROPOSALS:
            break
        point = {task.over[0]: proposal.point}
        needs = unproved(algebra, _needs(algebra.task, proposal), budget) if may_assume else []
        check = _Check(task, proposal, point)
        if needs is None or not check.passes([*signs, *needs]):
            continue
        tried += 1
        for conditions in dict.fromkeys([check.fewest(signs, needs), (*signs, *needs)]):
            if found := _proved(task.assuming(*conditions), proposal, algebra, budget.share(0.7)):
                return replace(found, conditions=conditions)
    return None


def open_signs(task: Task) -> list[Term]:
    """p > 0 for each parameter that may be positive, but need not be."""
    points, signs = task.samples(), [rel(var(name), ">", 0) for name in task.parameters]
    return [sign for sign in signs if 0 < proportion(truths(sign, points)) < 1]


def unproved(algebra: Algebra, needs: Sequence[Term], budget: Budget) -> list[Term] | None:
    """Those of `needs` that must be assumed. None if one never holds."""
    task, kept = algebra.task, []
    for need in dict.fromkeys(needs):
        if not need.free and holds(need):
            continue
        if not truths(need, task.samples()).any():
            return None
        briefly = at_most(budget.share(1 / 8), _BRIEF_WORK)
        if not (task.seems_always(need) and proof_of(task.about_parameters(need), briefly)):
            kept.append(algebra.condition(need))
            task = task.assuming(kept[-1])
    return kept


def _needs(task: Task, proposal: _Proposal) -> list[Term]:
    """What the point needs in order to have a value and to lie inside the open ends of its range."""
    (name,), points = task.over, [point for _, point in proposal.cases]
    lows, highs = task.ends(name, -1), task.ends(name, 1)
    needs = defined(*(end.value for end in lows + highs))
    needs += [rel(a.value, "<=" if a.closed and b.closed else "<", b.value) for a in lows for b in highs]
    needs += defined(points[0])
    needs += [rel(points[0], ">", end.value) for end in lows if not end.closed]
    needs += [rel(points[0], "<", end.value) for end in highs if not end.closed]
    return [need for need in defined(task.objective) if name not in need.free] + needs


class _Check(NamedTuple):
    task: Task
    proposal: _Proposal
    point: Mapping[str, Term]

    def passes(self, conditions: Sequence[Term]) -> bool:
        task = self.task.assuming(*conditions)
        if self.proposal.value is None:
            return task.seems_best(self.point)
        return all(task.assuming(*tests).seems_best({task.over[0]: x}) for tests, x in self.proposal.cases)

    def fewest(self, signs: Sequence[Term], needs: Sequence[Term]) -> tuple[Term, ...]:
        """Without the signs that seem not to matter to the point."""
        kept = list(signs)
        for sign in signs:
            others = [other for other in kept if other is not sign]
            kept = others if self.passes([*others, *needs]) else kept
        return (*kept, *needs)


def _proposals(algebra: Algebra) -> Iterator[_Proposal]:
    """The simplest first."""
    task, (name,) = algebra.task, algebra.task.over
    low, high = (cap and algebra.neat(cap) for cap in (task.cap(name, -1), task.cap(name, 1)))
    critical = algebra.critical_points(task.objective, name)
    yield from (_Proposal(point, [((), point)]) for point in (*critical, low, high) if point is not None)
    for point in critical:
        below, above = (
            cap and algebra.condition(rel(point, op, cap)) for cap, op in ((low, ">="), (high, "<="))
        )
        if high and above:
            yield _Proposal(make("min", point, high), [((above,), point), ((negate(above),), high)])
        if low and below:
            yield _Proposal(make("max", low, point), [((below,), point), ((negate(below),), low)])
        if low and high and below and above:
            held = make("max", low, make("min", point, high))
            yield _Proposal(
                held, [((below, above), point), ((negate(below),), low), ((negate(above),), high)]
            )
    if low and high:
        first, last = (algebra.neat(task.objective, {name: end}) for end in (low, high))
        test = rel(first, "<=" if task.sign > 0 else ">=", last)
        value = make("min" if task.sign > 0 else "max", first, last)
        yield _Proposal(make("piecewise", test, low, high), [((test,), low), ((negate(test),), high)], value)


def _proved(task: Task, proposal: _Proposal, algebra: Algebra, budget: Budget) -> Exact | None:
    (name,), found = task.over, []
    whole = task.at({name: proposal.point}) if proposal.value is None else proposal.value
    for index, (tests, point) in enumerate(proposal.cases):
        within = task.assuming(*tests)
        # The formula that covers all cases must agree with this one.
        agrees = (
            rel(proposal.point, "==", point)
            if proposal.value is None
            else rel(whole, "==", task.at({name: point}))
        )
        for value in (algebra.neat(task.objective, {name: point}), task.at({name: point})):
            claim = within.achieves({name: point}, "==", value)
            claim = replace(claim, statement=all_of([claim.statement, *[agrees] * bool(tests)]))
            if achieved := proof_of(claim, at_most(budget.share(0.3), 3 * _BRIEF_WORK)):
                break
        else:
            return None
        if not (bound := _bound(within, point, value, budget.share(1 / (len(proposal.cases) - index)))):
            return None
        found.append(Case(tests, {name: point}, value, bound[0], achieved, bound[1]))
    have_values = all_of(rel(side, "==", side) for test in found[0].tests for side in test.args if side.args)
    covering = [] if have_values is TRUE else [proof_of(task.about_parameters(have_values), budget)]
    if None in covering:
        return None
    value = whole if found[1:] else found[0].value
    return Exact({name: proposal.point}, value, (), tuple(found), tuple(filter(None, covering)))


def _bound(task: Task, point: Term, value: Term, budget: Budget) -> tuple[Judgement, Plan | None] | None:
    """A proof that nothing beats the value at the point, and the outline that led to it."""
    claim, outlines = task.claim(task.no_better_than(value)), list(_outlines(task, point, value))
    for effort in (_BRIEF_WORK, 10 * _BRIEF_WORK, math.inf):
        for index, outline in enumerate(outlines):
            share = budget.share(1 / (len(outlines) - index))
            outcome = attempt(claim, at_most(share, effort), outline)
            if outcome.judgement:
                return (outcome.judgement, outline) if outcome.verdict == "proved" else None
    return None


def _outlines(task: Task, point: Term, value: Term) -> Iterator[Plan | None]:
    (name,) = task.over
    x, (s, m) = var(name), (fresh(stem, [*task.parameters, name]) for stem in "sm")
    sides = [side for side in (-1, 1) if point is not _neat_cap(task, side)]
    yield _away_from(x, point, sides)
    yield None
    with suppress(Undecided):
        # With a name for the point, all that the proof needs of it is the sign of the slope there.
        slope = substitute(assuming(task.hypotheses).normal(derivative(task.cost, name)).term, {name: s})
        facts = [rel(slope, "==" if sides[1:] else ">=" if sides == [1] else "<=", ZERO)]
        facts += [] if sides[1:] else [rel(x, ">=" if sides == [1] else "<=", s)]
        facts += [rel(task.at({name: s}), "==", m)]
        general = task.assuming(*conjuncts(task.admissible({name: s})), *facts)
        claim = general.claim(task.no_better_than(m))
        for plan in (_away_from(x, s, sides), None):
            yield lemma(claim, {s.value: point, m.value: value}, plan)


def _neat_cap(task: Task, side: int) -> Term | None:
    cap = task.cap(task.over[0], side)
    return cap and Algebra(task).neat(cap)


def _away_from(x: Term, point: Term, sides: Sequence[int]) -> Plan | None:
    """The objective gets no better as x moves away from the point, to each of these sides."""
    plans = [Plan("monotone", (rel(x, ">=" if side > 0 else "<=", point),)) for side in sides]
    return cases(rel(x, "<=", point), *plans) if plans[1:] else plans[0] if plans else None
