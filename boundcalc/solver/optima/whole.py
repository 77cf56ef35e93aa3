"""The best integer as a formula: one of the two next to the best real value, if the cost has one valley."""

from __future__ import annotations

from dataclasses import replace

from ...kernel.claim import Claim
from ...kernel.terms import Term, all_of, conjuncts, fresh, make, num, rel, var
from ...numerics.space import simple_bound
from ...search import Budget
from ...search.engine.goal import Plan
from ...search.optima.closed import Case, Exact, closed_form
from ...search.optima.task import Task
from ...search.outlines import cases, in_turn, lemma
from ...search.questions import proof_of


def over_the_reals(task: Task) -> Task:
    """With m > 0 as m >= 1, so that the integers next to an admissible value are admissible too."""

    def closed(hypothesis: Term) -> Term:
        bound = simple_bound(hypothesis)
        if bound is None or bound[0] not in task.over:
            return hypothesis
        name, side, end = bound
        inwards = side * end.number
        return rel(
            var(name),
            "<=" if side > 0 else ">=",
            num(side * (inwards.floor() if end.closed else inwards.ceil() - 1)),
        )

    hypotheses = (*task.setting, *map(closed, task.constraints))
    return replace(task, hypotheses=hypotheses, integers=task.integers - set(task.over))


def best_integer(task: Task, budget: Budget) -> Exact | None:
    real, (name,) = over_the_reals(task), task.over
    found = closed_form(real, budget.share(0.5))
    if found is None or found.at[name].op == "piecewise":
        return None
    task, real, middle = task.assuming(*found.conditions), real.assuming(*found.conditions), found.at[name]
    x, s = var(name), fresh("s", [*task.parameters, name])
    below, above = make("floor", middle), make("ceil", middle)
    first, second = task.at({name: below}), task.at({name: above})
    value = make("min" if task.sign > 0 else "max", first, second)

    def side(op: str, neighbour: Term) -> Plan | None:
        general = real.assuming(*conjuncts(real.admissible({name: s})), rel(x, op, s), rel(s, op, middle))
        claim = general.claim(task.no_better_than(task.at({name: s})))
        rounding = Claim(rel(x, op, make(neighbour.op, s)), (rel(x, op, s),), frozenset(task.over))
        falling = lemma(claim, {s.value: neighbour}, Plan("monotone", (rel(x, op, s),)))
        u, v, w, beats = var("u"), var("v"), var("w"), task.no_better_than(value).op
        either = Claim(rel(u, beats, make(value.op, v, w)), (rel(u, beats, v if neighbour is below else w),))
        ending = lemma(either, {"u": task.objective, "v": first, "w": second})
        return in_turn([lemma(rounding, {s.value: middle}), falling, ending])

    outline = cases(rel(x, "<=", middle), side("<=", below), side(">=", above))
    both = all_of([task.admissible({name: below}), task.admissible({name: above}), rel(value, "==", value)])
    achieved = proof_of(task.about_parameters(both), budget.share(0.4))
    bound = achieved and proof_of(task.claim(task.no_better_than(value)), budget, outline)
    if not achieved or not bound:
        return None
    at = {name: make("piecewise", rel(first, "<=" if task.sign > 0 else ">=", second), below, above)}
    return Exact(at, value, found.conditions, (Case((), at, value, bound, achieved),))
