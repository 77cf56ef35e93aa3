"""Proving a step from as little as it needs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ...kernel.claim import Claim
from ...search import Budget, prove
from ...search.structured import seems_true
from .findings import Finding
from .ordinary import NEEDED, RANGE, TYPICAL, strongest
from .premises import Premises, is_range

ATTEMPTS = 2  # choices of premises that get a search each
_ANALYSIS = ("integrals", "asymptotics", "optima")


def seems(premises: Premises) -> bool | None:
    """Whether the step holds on samples; None if none was found. It only chooses what to search for."""
    return _seems(premises.claim)


@lru_cache(maxsize=256)
def _seems(claim: Claim) -> bool | None:
    answer = seems_true(claim) if claim.theories.isdisjoint(_ANALYSIS) else None
    if answer is None and claim.theories <= {"integrals"}:
        from ...search import integrals

        return integrals.seems_true(claim)
    return answer


def plausible(choices: list[Premises]) -> Iterator[Premises]:
    """The premises under which the step may be true, with what the text says before what it leaves unsaid.

    Where no sample can be drawn, as for an order, the narrowest premises are worth a try all the same.
    """
    tried: dict[Claim, bool | None] = {}
    for level in (NEEDED, RANGE, TYPICAL):
        for premises in (choice.up_to(level) for choice in choices):
            if premises.claim not in tried and tried.setdefault(premises.claim, seems(premises)):
                yield premises
    if all(answer is None for answer in tried.values()):
        yield from [choice.up_to(RANGE) for choice in choices if len(choice.one_sided) <= 1][:1]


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
    bare = replace(premises, facts=tuple(filter(is_range, premises.facts)))
    premises = bare if len(bare.facts) < len(premises.facts) - 1 and seems(bare) else premises
    for premise in list(premises.lighter()):
        if seems(lighter := premises.without(premise)):
            premises = lighter
    return premises
