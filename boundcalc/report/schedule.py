"""How the check of a step schedule is shown."""

from __future__ import annotations

from ..kernel.terms import ZERO, Term
from ..solver.schedules import Analysis
from ..syntax import Problem
from .claims import labelled, point
from .model import Fields, Line, Math, Report, Styled, joined, status

_HEADLINES = {
    "proved": "the regret telescopes",
    "refuted": "the regret does not telescope",
    "undefined": "the step has no value in some round",
    "unknown": "whether the regret telescopes",
}
_CONDITIONS = (
    Math("eta_t > 0", r"\eta_t > 0"),
    Math("1/eta_1 <= H", r"1/\eta_1 \le H"),
    Math("1/eta_t - 1/eta_(t-1) <= H", r"1/\eta_t - 1/\eta_{t-1} \le H"),
)


def schedule_report(verdict: str, problem: Problem, index: str, step: Term, analysis: Analysis) -> Report:
    rows: list[tuple[str, Line]] = [("step", [problem.statement, f" {index} round t"])]
    rows += [("", ["so ", step, " after round t"])] * (index == "before")
    rows += labelled("given", [point(problem.given)] if problem.given else [])
    rows += labelled("where", [joined(condition.term for condition in problem.conditions)])
    for position, (condition, outcome) in enumerate(zip(_CONDITIONS, analysis.outcomes, strict=False)):
        reads: Line = [", that is ", outcome.claim.statement] if position else ""
        at: Line = [", fails at ", point(outcome.witness)] if outcome.witness else ""
        rows.append((outcome.verdict, [condition, reads, at]))
    if analysis.regret is None:
        cause = "the time ran out" if analysis.lemmas else "the steps are not proved to be positive"
        rows.append(("regret", f"no bound, since {cause}"))
    else:
        if analysis.leftover is not None and analysis.leftover is not ZERO:
            meaning = Styled("  (D bounds the distance from an iterate to the comparator)", "dim")
            rows.append(("left over", [analysis.leftover, meaning]))
        bounds = [term for term in (analysis.regret, analysis.closed_form) if term is not None]
        rows += labelled("regret", [["at most ", term] for term in bounds])
    headline = "the step is not always positive" if verdict == "refuted" and not analysis.lemmas else ""
    return Report([status(verdict.upper()), "  ", headline or _HEADLINES[verdict]], [Fields(rows)])
