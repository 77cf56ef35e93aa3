"""The standing of one step. Samples choose what to try, and the checker's verdicts are the evidence."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from ...kernel.terms import Term
from ...search import Budget, refute, structured
from .accusing import accusation
from .confirming import ATTEMPTS, confirmation, plausible, seems
from .findings import Finding, Question
from .ordinary import TYPICAL, strongest
from .premises import Premises, choices
from .quantities import has_analysis, residual

MAX_PROVED = 4  # readings that get a search for a proof
_FOR_RELYING = 0.1  # of the budget: a step that needs an outside fact fails at almost any instance


def judge(question: Question, budget: Budget) -> Finding:
    """A step is confirmed under any of its usual readings, but suspect only if it fails under all of them."""
    readings = [choices(step, question.facts, question.notation) for step in question.readings]
    may_hold = False
    for reading in readings[:MAX_PROVED]:
        for premises in islice(plausible(reading), ATTEMPTS):
            may_hold = may_hold or bool(seems(premises))
            if finding := confirmation(premises, budget.share(0.7)):
                return finding
    first = readings[0]
    step = first[0].step
    if question.may_define and all(choice.one_sided for choice in first):
        return Finding("assumed", "it introduces a name", step)
    if not question.is_claimed and not (question.continues and step.op == "=="):
        return Finding("assumed", "a goal or a condition, which is not asserted", step)
    finding = Finding("unknown", "it seems true, but no proof was found", step)
    if not may_hold:
        finding = _failing(readings, question, budget)
    if question.is_stated and finding.standing != "suspect":
        return Finding("assumed", "the statement of a result", step)
    return finding


def _failing(readings: list[list[Premises]], question: Question, budget: Budget) -> Finding:
    first = readings[0]
    step = first[0].step
    if all(len(choice.one_sided) > 1 for choice in first):
        return _relying(step, "it relates quantities of which nothing is known")
    for reading in () if question.is_guarded else readings[:2]:
        if charge := accusation(reading, question, budget.share(0.7)):
            refutations = [_refutation(other, budget.share(0.5)) for other in readings]
            if all(refutations) and (found := refutations[readings.index(reading)]):
                return replace(
                    charge,
                    statement=found.statement,
                    outcome=found.outcome,
                    used=found.used,
                    added=found.added,
                )
            return Finding("unknown", "it seems false, but no counterexample was certified", step)
    if all(choice.one_sided for choice in first) or _refutation(first, budget.share(_FOR_RELYING)):
        return _relying(step, "it does not follow from the hypotheses that were found")
    return Finding("unknown", "neither a proof nor a counterexample was found", step)


def _refutation(reading: list[Premises], budget: Budget) -> Finding | None:
    """A counterexample under all the facts that bear on the step, and the ordinary conditions."""
    premises = max(reading, key=lambda choice: len(choice.facts) + len(choice.definitions)).up_to(TYPICAL)
    is_structured = premises.claim.theories and not has_analysis(premises.claim.statement)
    outcome = (structured.refute if is_structured else refute)(premises.claim, budget)
    if outcome.verdict != "refuted":
        return None
    used = (*premises.definitions, *premises.facts)
    return Finding("relies", "", premises.step, outcome, used, strongest(premises.added))


def _relying(step: Term, reason: str) -> Finding:
    return Finding("relies", reason, step, needs=residual(step))


def conclusion(question: Question, budget: Budget) -> Finding:
    """Whether the two ends of a chain are related as it says, given its other steps."""
    reading = choices(question.readings[0], question.facts, question.notation)
    for premises in islice(plausible(reading), ATTEMPTS):
        if finding := confirmation(premises, budget.share(0.7)):
            return finding
    return Finding("unknown", "", question.readings[0])
