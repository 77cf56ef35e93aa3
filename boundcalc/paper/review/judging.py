"""The standing of one step. Samples choose what to try, and the checker's verdicts are the evidence."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from ...kernel.terms import Term
from ...search import Budget, refute
from .accusing import accusation
from .confirming import ATTEMPTS, confirmation, plausible
from .findings import Finding, Question
from .ordinary import TYPICAL, strongest
from .premises import Premises, choices
from .quantities import residual

MAX_READINGS = 4


def judge(question: Question, budget: Budget) -> Finding:
    """A step is confirmed under any of its usual readings, but suspect only if it fails under all of them."""
    readings = [choices(step, question.facts, question.notation) for step in question.readings[:MAX_READINGS]]
    may_hold = False
    for reading in readings:
        for premises in islice(plausible(reading), ATTEMPTS):
            may_hold = True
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
    charge = None
    for reading in () if question.is_guarded else readings:
        if charge := accusation(reading, question, budget.share(0.7)):
            first = reading
            break
    refutations = [
        _refutation(reading[-1], budget.share(0.5)) for reading in (readings if charge else [first])
    ]
    if charge and all(refutations):
        found = refutations[readings.index(first)]
        assert found is not None
        return replace(
            found, standing="suspect", reason=charge.reason, slip=charge.slip, repair=charge.repair
        )
    if refutations[0] or all(choice.one_sided for choice in first):
        return _relying(step, "it does not follow from the hypotheses that were found")
    return Finding("unknown", "neither a proof nor a counterexample was found", step)


def _refutation(choice: Premises, budget: Budget) -> Finding | None:
    premises = choice.up_to(TYPICAL)
    outcome = refute(premises.claim, budget)
    if outcome.verdict != "refuted":
        return None
    added = strongest(premises.added)
    return Finding("relies", "", premises.step, outcome, (*premises.definitions, *premises.facts), added)


def _relying(step: Term, reason: str) -> Finding:
    return Finding("relies", reason, step, needs=residual(step))


def conclusion(question: Question, budget: Budget) -> Finding:
    """Whether the two ends of a chain are related as it says, given its other steps."""
    reading = choices(question.readings[0], question.facts, question.notation)
    for premises in islice(plausible(reading), ATTEMPTS):
        if finding := confirmation(premises, budget.share(0.7)):
            return finding
    return Finding("unknown", "", question.readings[0])
