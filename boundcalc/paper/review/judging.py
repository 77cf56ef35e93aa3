"""The standing of one step. Samples choose what to try, and the checker's verdicts are the evidence."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from ...kernel.terms import Term
from ...search import Budget, refute, structured
from .accusing import accusation
from .confirming import ATTEMPTS, confirmation, plausible, seems, workable
from .findings import Finding, Question
from .ordinary import TYPICAL, strongest
from .premises import Premises, choices
from .quantities import has_analysis, residual
from .wording import Role

MAX_PROVED = 4  # readings that get a search for a proof
_FOR_PROVING = 0.4  # of the work


def judge(question: Question, budget: Budget) -> Finding:
    """A step is confirmed under any of its usual readings, but suspect only if it fails under all of them."""
    readings = [choices(step, question.facts, question.notation) for step in question.readings]
    proving = budget.share(_FOR_PROVING)
    for reading in readings[:MAX_PROVED]:
        if finding := _proof(reading, proving):
            return finding
    first = readings[0]
    step = first[0].step
    if question.may_define and all(choice.loose for choice in first):
        return Finding("assumed", "it introduces a name", step)
    if not question.is_claimed and not (question.continues and step.op == "=="):
        return Finding("assumed", "a goal or a condition, which is not asserted", step)
    finding = _failing(readings, question, budget)
    if question.is_stated and finding.standing != "suspect":
        return Finding("assumed", "the statement of a result", step)
    return finding


def _proof(reading: list[Premises], budget: Budget) -> Finding | None:
    attempts = islice(plausible(reading), ATTEMPTS)
    return next(filter(None, (confirmation(premises, budget.share(0.7)) for premises in attempts)), None)


def _failing(readings: list[list[Premises]], question: Question, budget: Budget) -> Finding:
    first = readings[0]
    step = first[0].step
    if any(seems(reading[0].up_to(TYPICAL)) for reading in readings[:MAX_PROVED]):
        return Finding("unknown", "it seems true, but no proof was found", step)
    close = [reading for reading in readings[:MAX_PROVED] if any(len(c.loose) <= 1 for c in reading)]
    if not close:
        return _relying(step, "it relates quantities of which nothing is known")
    for reading in () if question.is_guarded else close:
        if charge := accusation(reading, question, budget.share(0.6)):
            others = (_fails(other, budget.share(0.3)) for other in readings if other is not reading)
            if (found := _refutation(reading, budget.share(0.6))) and all(others):
                return replace(found, standing="suspect", reason=charge.reason, slip=charge.slip, repair=charge.repair)
            return Finding("unknown", "it seems false, but no counterexample was certified", step)
    answers = [seems(workable(choice).up_to(TYPICAL)) for choice in first]
    if any(answers):
        return Finding("unknown", "it seems true, but no proof was found", step)
    if all(choice.loose for choice in first) or False in answers:
        return _relying(step, "the hypotheses that were found seem not to be enough")
    return Finding("unknown", "neither a proof nor a counterexample was found", step)


def _fails(reading: list[Premises], budget: Budget) -> bool:
    """Whether another reading is no excuse: it leaves quantities unrelated, or it fails too."""
    return all(len(choice.loose) > 1 for choice in reading) or bool(_refutation(reading, budget))


def _refutation(reading: list[Premises], budget: Budget) -> Finding | None:
    """A counterexample under the facts that bear on the step, and the ordinary conditions.

    Each choice of facts under which the step seemed true needs one of its own. The equations that earlier
    steps assert can seldom be met exactly, so it is enough that the samples which break the step meet them.
    """
    usable = [workable(choice).up_to(TYPICAL) for choice in reading]
    if not all(_counterexample(premises, budget) for premises in filter(seems, usable)):
        return None
    sampled = [choice for choice in usable if seems(choice) is not None] or usable[:1]
    widest = max(sampled, key=lambda choice: len(choice.facts) + len(choice.definitions))
    facts = tuple(f for f in widest.facts if f.role is not Role.ASSERTION or f.formula.op != "==")
    if facts == widest.facts:
        return _counterexample(widest, budget)
    return _counterexample(widest, budget.share(0.3)) or _counterexample(replace(widest, facts=facts), budget)


def _counterexample(premises: Premises, budget: Budget) -> Finding | None:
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
    return _proof(reading, budget.share(_FOR_PROVING)) or Finding("unknown", "", question.readings[0])
