"""The best choice of one or two free parameters, by the most exact method that succeeds."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from ...kernel.calculus import defined
from ...kernel.certificate import Judgement
from ...kernel.errors import Undecided, Undefined
from ...kernel.terms import RELATIONS, Term, subterms
from ...search import Budget, decide
from ...search.budget import OutOfBudget
from ...search.optima.closed import Exact
from ...search.optima.nested import exact_optimum
from ...search.optima.numeric import Enclosed, best_point, enclosed
from ...search.optima.task import Task
from ...search.questions import NEVER, at_most, on_the_clock, proof_of
from ...search.relations import solved_for_variable
from .absent import Absent, no_optimum
from .factor import NearOptimal, near_optimal
from .whole import best_integer

T = TypeVar("T")

ENOUGH_DIGITS = 10  # tried if the digits that were asked for cannot be proved
_BRIEF_WORK = 150


@dataclass(frozen=True)
class Tuned:
    """What is proved. `domain` holds the hypotheses that were added for the objective to have a value."""

    domain: tuple[Term, ...] = ()
    exact: Exact | None = None
    enclosed: Enclosed | None = None
    digits: int = 0  # that `enclosed` settles
    near: NearOptimal | None = None
    absent: Absent | None = None
    conjecture: dict[str, Term] | None = None  # a point that seems best, where nothing is proved

    @property
    def status(self) -> str:
        return "solved" if self.exact or self.enclosed or self.near else "none" if self.absent else "unknown"

    @property
    def judgements(self) -> tuple[Judgement, ...]:
        parts = (self.exact, self.enclosed, self.near, self.absent)
        return tuple(judgement for part in parts if part for judgement in part.judgements)


def tune(task: Task, digits: int, budget: Budget) -> Tuned:
    domain = _within(budget.share(0.2), lambda share: _domain(task, share)) or ()
    task, found = task.assuming(*domain), Tuned(domain)
    empty = decide(task.claim(NEVER), at_most(budget.share(0.1), _BRIEF_WORK))
    if empty.judgement and empty.verdict == "vacuous":
        return replace(found, absent=Absent("empty", (empty.judgement,)))
    is_real = task.integers.isdisjoint(task.over)
    if is_real or (task.parameters and not task.over[1:]):
        method = exact_optimum if is_real else best_integer
        found = replace(
            found, exact=_within(budget.share(0.6 if task.parameters else 0.3), lambda b: method(task, b))
        )
    if not found.exact and not task.over[1:] and is_real:
        found = replace(found, absent=_within(budget.share(0.3), lambda share: no_optimum(task, share)))
    if found.absent or (found.exact and (is_elementary(found.exact) or not task.parameters)):
        return found
    if not task.parameters:
        return _within(budget, lambda share: _numerically(task, found, digits, share)) or found
    share = at_most(budget.share(0.5), 6 * _BRIEF_WORK) if found.exact else budget  # then a mere convenience
    return replace(found, near=None if task.over[1:] else _within(share, lambda b: near_optimal(task, b)))


def is_elementary(exact: Exact) -> bool:
    return not any(node.op in ("W", "Wm1", "floor") for node in subterms(exact.value))


def _within(budget: Budget, method: Callable[[Budget], T | None]) -> T | None:
    with suppress(OutOfBudget, Undecided, Undefined), on_the_clock(budget), np.errstate(all="ignore"):
        return method(budget)
    return None


def _domain(task: Task, budget: Budget) -> tuple[Term, ...]:
    """What the objective needs of the free parameters for a value, if the hypotheses leave that open."""
    added: list[Term] = []
    for need in defined(task.objective):
        if need.op in RELATIONS and need.op != "!=" and not need.free.isdisjoint(task.over):
            question = task.assuming(*added).claim(need)
            if need.free <= set(task.over) and not proof_of(question, at_most(budget, _BRIEF_WORK)):
                added.append(solved_for_variable(need))
    return tuple(added)


def _numerically(task: Task, found: Tuned, digits: int, budget: Budget) -> Tuned:
    point = best_point(task, digits, budget.share(0.4))
    for wanted, share in ((digits, 0.6), (ENOUGH_DIGITS, 1)) if digits > ENOUGH_DIGITS else ((digits, 1),):
        if point and (proved := enclosed(task, point, wanted, budget.share(share))):
            return replace(
                found, enclosed=proved, digits=digits if proved.limit is proved.reached else wanted
            )
    return replace(found, conjecture=point)
