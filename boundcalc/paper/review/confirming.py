"""Proving a step from as little as it needs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ...kernel.claim import Claim
from ...kernel.terms import INF, Term, make, num, substitute, subterms, total
from ...search import Budget, prove
from ...search.structured import seems_true
from .findings import Finding
from .ordinary import NEEDED, RANGE, TYPICAL, strongest
from .premises import Premises, is_range
from .quantities import has_analysis

ATTEMPTS = 2  # choices of premises that get a search each
_ANALYSIS = ("integrals", "asymptotics", "optima")
_NODES = [(num(1, 6), num(3, 8)), (num(1, 2), num(1, 4)), (num(5, 6), num(3, 8))]


def seems(premises: Premises) -> bool | None:
    """Whether the step holds on samples; None if none was found. It only chooses what to search for."""
    return _seems(premises.claim)


@lru_cache(maxsize=256)
def _seems(claim: Claim) -> bool | None:
    answer = seems_true(claim) if claim.theories.isdisjoint(_ANALYSIS) else None
    if answer is None and claim.theories <= {"integrals"}:
        from ...search import integrals

        answer = integrals.seems_true(claim)
    if answer is None and (rough := by_quadrature(claim.statement)) is not claim.statement:
        return _seems(replace(claim, statement=rough)) or None
    return answer


def by_quadrature(node: Term) -> Term:
    """With three values of the integrand for each integral over a bounded range. That is exact for a cubic."""
    if not has_analysis(node):
        return node
    node = make(node.op, *map(by_quadrature, node.args))
    if node.op != "integral" or INF in subterms(make("tuple", *node.args[2:])):
        return node
    body, index, low, high = node.args
    return (high - low) * total(w * substitute(body, {index.value: low + x * (high - low)}) for x, w in _NODES)


@lru_cache(maxsize=64)
def workable(premises: Premises) -> Premises:
    """Without the facts that no sample can meet together with those before them.

    Such a fact is misread, or false, or beyond the reach of a finite instance.
    """
    if seems(premises.up_to(TYPICAL)) is not None:
        return premises
    kept = replace(premises, facts=())
    if seems(kept.up_to(TYPICAL)) is None:
        return premises
    for group in [tuple(filter(is_range, premises.facts)), *((fact,) for fact in premises.facts)]:
        more = replace(kept, facts=tuple(dict.fromkeys((*kept.facts, *group))))
        if more.facts != kept.facts and seems(more.up_to(TYPICAL)) is not None:
            kept = more
    return kept


def plausible(choices: list[Premises]) -> Iterator[Premises]:
    """The premises under which the step may be true, with what the text says before what it leaves unsaid.

    Where no sample can be drawn, as for an order, the narrowest premises are worth a try all the same.
    """
    tried: dict[Claim, bool | None] = {}
    for level in (NEEDED, RANGE, TYPICAL):
        for choice in map(workable, choices):
            fullest = choice.up_to(TYPICAL)
            premises = fullest if seems(fullest) is False else choice.up_to(level)
            if premises.claim not in tried and tried.setdefault(premises.claim, seems(premises)):
                yield premises
    if seems(choices[0].up_to(TYPICAL)) is None:
        yield from [choice.up_to(RANGE) for choice in choices if len(choice.loose) <= 1][:1]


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
