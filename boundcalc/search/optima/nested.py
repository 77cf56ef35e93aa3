"""The optimum over two variables in closed form: first over one, with the other as a parameter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import permutations

from ...kernel.terms import Term, conjuncts, rel, substitute
from ..budget import Budget
from ..outlines import in_turn, lemma
from ..questions import proof_of
from .closed import Case, Exact, closed_form, open_signs, unproved
from .stationary import Algebra
from .task import Task


def exact_optimum(task: Task, budget: Budget) -> Exact | None:
    """Over one real variable or two.

    >>> from boundcalc.syntax import parse_formula, parse_term, plain
    >>> task = Task(parse_term("1/x + x/y + y"), ("x", "y"), (parse_formula("x > 0 and y > 0"),))
    >>> plain(exact_optimum(task, Budget()).value)
    '3'
    """
    if len(task.over) == 1:
        return closed_form(task, budget)
    signs = open_signs(task)
    for inner in _inner_tasks(task.assuming(*signs)):
        first = closed_form(inner, budget.share(0.3), may_assume=False)
        if (
            first
            and not first.cases[1:]
            and (found := _outer(task.assuming(*signs), inner, first, budget.share(0.6)))
        ):
            return replace(found, conditions=(*signs, *found.conditions))
    return None


def _inner_tasks(task: Task) -> Iterator[Task]:
    """Each variable in turn. Then each without its caps, which the best choice may meet anyway."""
    for x, _ in permutations(task.over):
        inner = replace(task, over=(x,))
        yield inner.assuming(*_room(inner))
    for x, _ in permutations(task.over):
        kept = [h for h in task.constraints if x not in h.free or (len(h.free) == 1 and h.op in ("<", ">"))]
        if kept != task.constraints:
            yield replace(task, over=(x,), hypotheses=(*task.setting, *kept))


def _room(task: Task) -> list[Term]:
    """What the limits on one variable imply of the others: y < b, from 0 < x <= b - y."""
    lows, highs = (task.ends(task.over[0], side) for side in (-1, 1))
    gaps = [rel(a.value, "<=" if a.closed and b.closed else "<", b.value) for a in lows for b in highs]
    return [gap for gap in gaps if gap.free and gap.args[0] is not gap.args[1]]


def _outer(task: Task, inner: Task, first: Exact, budget: Budget) -> Exact | None:
    (x,), algebra = inner.over, Algebra(task)
    (y,) = (name for name in task.over if name != x)
    outer = Task(first.value, (y,), tuple(inner.setting), task.integers, task.sign)
    second = closed_form(outer, budget.share(0.5))
    if second is None or any(part.op == "piecewise" for part in second.at.values()):
        return None

    def both(point: Mapping[str, Term]) -> dict[str, Term]:
        chosen = {x: algebra.neat(first.at[x], point), **point}
        return {name: chosen[name] for name in task.over}

    task, at = task.assuming(*second.conditions), both(second.at)
    caps = [h for h in task.constraints if h not in inner.constraints + inner.setting]
    needs = conjuncts(replace(task, hypotheses=tuple(caps)).admissible(at))
    if (more := unproved(Algebra(task), needs, budget)) is None:
        return None
    task, found = task.assuming(*more), []
    for case in second.cases:
        within, point = task.assuming(*case.tests), both(case.at)
        steps = [lemma(part.bound.claim, by=part.outline) for part in (first.cases[0], case)]
        bound = proof_of(within.claim(task.no_better_than(case.value)), budget.share(0.5), in_turn(steps))
        claim = within.achieves(point, "==", case.value)
        if not bound or not (achieved := proof_of(claim, budget.share(0.5))):
            return None
        found.append(Case(case.tests, point, case.value, bound, achieved, in_turn(steps)))
    agreeing = [case.achieved for case in second.cases if case.tests]
    if agreeing:  # the one formula for x, which covers every case, needs a proof of its own
        at = {**at, x: substitute(first.at[x], second.at)}
        if not (achieved := proof_of(task.achieves(at, "==", second.value), budget)):
            return None
        agreeing.append(achieved)
    return Exact(at, second.value, (*second.conditions, *more), tuple(found), (*agreeing, *second.covering))
