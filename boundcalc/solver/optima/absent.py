"""Proofs that no choice is best: the objective has no bound, or only approaches it."""

from __future__ import annotations

from dataclasses import dataclass

from ...kernel.certificate import Judgement
from ...kernel.inferences.optima import Optimum
from ...kernel.terms import INF, Term, make, rel, var
from ...search import Budget
from ...search.optima.bounds import Proposer
from ...search.optima.choices import sampled_optimum
from ...search.optima.closed import open_signs
from ...search.optima.task import Task
from ...search.questions import proof_of


@dataclass(frozen=True)
class Absent:
    """`kind` is empty, unbounded or approached. The last two happen as the variable tends to `end`."""

    kind: str
    judgements: tuple[Judgement, ...]
    end: Term | None = None
    limit: Term | None = None
    conditions: tuple[Term, ...] = ()


def no_optimum(task: Task, budget: Budget) -> Absent | None:
    """For one real variable that ranges over an interval."""
    signs = open_signs(task)
    task = task.assuming(*signs)
    if (optimum := _as_operator(task)) is None or not (wide := proof_of(optimum.wide(), budget.share(0.2))):
        return None
    proposer = Proposer(optimum, budget)
    for side, end in ((side, end.args[0]) for side, end in optimum.ends.items() if end.op == "open"):
        limit = proposer.at_end(side)
        if limit is None and (sampled_optimum(task, task.samples()) < 0).all():
            if proof := proof_of(optimum.diverges(side, -task.sign), budget.share(0.4)):
                return Absent("unbounded", (proof, wide), end, None, tuple(signs))
        elif limit is not None and proposer.seems_bound(limit):
            beyond = proof_of(
                optimum.throughout(rel(optimum.body, optimum.no_better[0], limit)), budget.share(0.5)
            )
            if beyond and (proof := proof_of(optimum.tends(side, "==", limit), budget.share(0.5))):
                return Absent("approached", (beyond, proof, wide), end, limit, tuple(signs))
    return None


def _as_operator(task: Task) -> Optimum | None:
    """None unless each constraint is a plain bound on the variable, with at most one on each side."""
    x = var(task.over[0])
    lows, highs = task.ends(x.value, -1), task.ends(x.value, 1)
    is_plain = all(
        h.op != "==" and [side for side in h.args if x.value in side.free] == [x] for h in task.constraints
    )
    if not is_plain or lows[1:] or highs[1:] or len(lows + highs) != len(task.constraints):
        return None
    ends = [
        make("closed" if side[0].closed else "open", side[0].value) if side else make("open", infinity)
        for side, infinity in ((lows, -INF), (highs, INF))
    ]
    node = make("infimum" if task.sign > 0 else "supremum", task.objective, x, *ends)
    return Optimum(task.about_parameters(rel(node, "==", node)), node)
