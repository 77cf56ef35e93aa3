"""Proving a step from as little as it needs."""

from __future__ import annotations

from collections.abc import Iterator

from ...search import Budget, prove
from ...search.structured import seems_true
from .findings import Finding
from .ordinary import NEEDED, RANGE, TYPICAL, strongest
from .premises import Premises

ATTEMPTS = 2  # choices of premises that get a search each


def seems(premises: Premises) -> bool | None:
    """Whether the step holds on samples; None if none was found. It only chooses what to search for."""
    return seems_true(premises.claim)


def plausible(choices: list[Premises]) -> Iterator[Premises]:
    """The premises under which the step may be true, with what the text says before what it leaves unsaid."""
    for level in (NEEDED, RANGE, TYPICAL):
        for choice in choices:
            premises = choice.up_to(level)
            is_new = level == NEEDED or any(
                c.level > (RANGE if level > RANGE else NEEDED) for c in premises.added
            )
            if is_new and seems(premises):
                yield premises


def confirmation(premises: Premises, budget: Budget) -> Finding | None:
    """A proof from the part of the premises that the samples say is needed, or else from all of them."""
    least = _least(premises)
    for tried in (least, premises) if least.claim != premises.claim else (least,):
        outcome = prove(tried.claim, budget.share(0.6 if tried is least else 0.5))
        if outcome.verdict == "proved":
            added = strongest(tried.added)
            used = (*tried.definitions, *tried.facts)
            return Finding("conditional" if added else "proved", "", tried.step, outcome, used, added)
        if outcome.verdict == "unknown" and tried is least:
            return None  # more hypotheses that the samples find idle would not help
    return None


def _least(premises: Premises) -> Premises:
    for premise in list(premises.lighter()):
        if seems(lighter := premises.without(premise)):
            premises = lighter
    return premises
