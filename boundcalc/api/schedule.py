"""`check_schedule`: whether the steps of online gradient descent make its regret telescope."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..catalogue import Bound, catalog
from ..kernel.certificate import Certificate
from ..kernel.claim import Claim
from ..kernel.errors import InputError
from ..kernel.terms import Term, substitute
from ..report.model import Report
from ..report.schedule import schedule_report
from ..search import Budget
from ..solver.schedules import Analysis, analyse, t
from ..syntax import Condition, Formula, Problem, parse_formula, read_expression, read_name
from ..syntax.elaborate.lets import assignments, listed
from ..syntax.elaborate.names import may_vary
from .answers import VerdictResult
from .evaluate import refuse_unmet
from .inputs import read_seconds
from .problems import resolve

_RANGES = {
    "H > 0": "the costs are H-strongly convex",
    "G > 0": "G bounds the norm of the gradients",
    "D > 0": "D bounds the distance from each iterate to the comparator",
    "T >= 1": "T counts rounds",
}


@dataclass(frozen=True, repr=False, eq=False)
class ScheduleResult(VerdictResult):
    """The verdict on the telescoping conditions, and the regret bound that follows whatever it is."""

    problem: Problem
    index: str
    step: Formula  # the one after round t
    analysis: Analysis

    @property
    def verdict(self) -> str:
        """proved if the sum telescopes; refuted or undefined if a condition fails; else unknown."""
        verdicts = {outcome.verdict for outcome in (*self.analysis.outcomes, *self.analysis.lemmas)}
        return next((word for word in ("refuted", "undefined", "unknown") if word in verdicts), "proved")

    @property
    def leftover(self) -> Formula | None:
        """The term that does not telescope away, which is 0 if the verdict is proved."""
        return None if self.analysis.leftover is None else Formula(self.analysis.leftover)

    @property
    def bound(self) -> Bound | None:
        """The regret bound, leftover included. None unless the steps are proved positive."""
        return self._bound(self.analysis.regret)

    @property
    def closed_form(self) -> Bound | None:
        """A bound at least as large with no sum over the steps, where one is proved."""
        return self._bound(self.analysis.closed_form)

    @property
    def certificate(self) -> Certificate | None:
        """The verdicts on the conditions that were settled, and the lemmas that turn them into the bounds."""
        outcomes = (*self.analysis.outcomes, *self.analysis.lemmas)
        judgements = tuple(outcome.judgement for outcome in outcomes if outcome.judgement)
        return Certificate(judgements) if judgements else None

    def _bound(self, term: Term | None) -> Bound | None:
        if term is None:
            return None
        conditions = [
            replace(c, term=substitute(c.term, self.problem.given)) for c in self.problem.conditions
        ]
        needed = [c for c in conditions if c.term.free & term.free or (c.term.free and c.origin == "user")]
        return Bound(
            term, conditions=needed, integers=self.problem.integers & term.free, assumes=catalog.ogd.assumes
        )

    def report(self) -> Report:
        return schedule_report(self.verdict, self.problem, self.index, self.step.term, self.analysis)

    def record(self) -> Mapping[str, Any]:
        checks = [
            {"statement": outcome.claim.statement, "verdict": outcome.verdict, "witness": outcome.witness}
            for outcome in self.analysis.outcomes
        ]
        bounds = {"bound": self.bound, "closed_form": self.closed_form}
        return {"verdict": self.verdict, "step": self.step, "checks": checks, "leftover": self.leftover} | {
            name: bound and bound.formula for name, bound in bounds.items()
        }


def check_schedule(
    step: Any, index: str = "after", *, where: Any = None, given: Any = None, timeout: float = 10.0
) -> ScheduleResult:
    """Check a step schedule, a formula in t, for gradient descent on H-strongly convex costs.

    With `index="after"` it is the step taken after round t. With "before" it is the step that leads to round
    t, so the step after round t is its value at t + 1. The regret telescopes if 1/eta_1 <= H and
    1/eta_t - 1/eta_(t-1) <= H. G bounds the gradients, T is the horizon, and D bounds the distance from
    each iterate to the comparator.

    >>> print(check_schedule("1/(H*t)").closed_form.formula)
    G^2/(2*H)*(1 + log(T))
    >>> literal = check_schedule("1/(H*t)", index="before")
    >>> literal.verdict, literal.leftover
    ('refuted', H*D^2/2)
    """
    if index not in ("after", "before"):
        raise InputError(f"index is 'after' or 'before' the round, not {index!r}")
    budget = Budget(read_seconds(timeout))
    if any(read_name(name) == "t" for name, _ in assignments(given, "given")):
        raise InputError("t is the round, and takes no value; T is the horizon")
    ranges = [Condition(parse_formula(text), "printed", reason) for text, reason in _RANGES.items()]
    problem = read_expression(step, [*ranges, *listed(where)], "T", given=given, resolve=resolve)
    if any("t" in term.free for term in problem.where):
        raise InputError("a hypothesis may not mention t: the conditions must hold in every round")
    for name in (name for name in problem.claim.variables if name != "t" and may_vary(name, "t")):
        raise InputError(f"unknown sequence: {name} changes with the round; write it as a formula in t")
    if problem.claim.theories:
        raise InputError(
            "unknown sequence: its value changes with the round; write the step as a formula in t"
        )
    refuse_unmet(problem)

    after = substitute(problem.term, {"t": t + 1}) if index == "before" else problem.term
    idle = {c.term for c in ranges if c.term.free.isdisjoint({"H", *after.free})}
    idle -= {c.term for c in ranges for h in problem.where[len(ranges) :] if c.term.free & h.free}
    hypotheses = [term for term in problem.claim.hypotheses if term not in idle]
    analysis = analyse(Claim(after, tuple(hypotheses), problem.integers), problem.given, budget)
    if analysis.outcomes[0].verdict == "vacuous":
        raise InputError("no point meets the hypotheses")
    return ScheduleResult(problem, index, Formula(after), analysis)
