"""Proving a step from as little as it needs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ...kernel.claim import Claim
from ...search import Budget, prove
from .findings import Finding
from .ordinary import NEEDED, RANGE, TYPICAL, strongest
from .premises import Premises, is_range

ATTEMPTS = 2  # choices of premises that get a search each


def confirmation(choices: list[Premises], budget: Budget) -> Finding | None:
    attempts = islice(_plausible(choices), ATTEMPTS)
    return next(filter(None, (_proof(premises, budget.share(0.7)) for premises in attempts)), None)


def _plausible(choices: list[Premises]) -> Iterator[Premises]:
    """The premises under which the step may be true, with what the text says before what it leaves unsaid.

    Where no sample can be drawn, as for an order, the narrowest premises are worth a try all the same.
    """
    tried: set[Claim] = set()
    for level in (NEEDED, RANGE, TYPICAL):
        for choice in (choice.workable for choice in choices):
            if choice.typical.seems and (premises := choice.up_to(level)).claim not in tried:
                tried.add(premises.claim)
                yield from [premises] if premises.seems else []
    if choices[0].typical.seems is None:
        yield from [choice.up_to(RANGE) for choice in choices if len(choice.loose) <= 1][:1]


def _proof(premises: Premises, budget: Budget) -> Finding | None:
    """From the part of the premises that the samples say is needed, or else from all of them."""
    if budget.exhausted:
        return None
    least = _least(premises)
    for tried in (least, premises) if least.claim != premises.claim else (least,):
        outcome = prove(tried.claim, budget.share(0.8))
        if outcome.verdict == "proved":
            added = strongest(tried.added)
            used = (*tried.definitions, *tried.facts)
            return Finding("conditional" if added else "proved", "", tried.step, outcome, used, added)
        if outcome.verdict == "unknown":
            return None  # more hypotheses that the samples find idle would not help
    return None


def _least(premises: Premises) -> Premises:
    bare = replace(premises, facts=tuple(filter(is_range, premises.facts)))
    for lighter in (replace(premises, facts=()), bare):
        if len(lighter.facts) < len(premises.facts) - 1 and lighter.seems:
            premises = lighter
    for premise in list(premises.lighter()):
        if (lighter := premises.without(premise)).seems:
            premises = lighter
    return premises
