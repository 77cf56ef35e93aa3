"""Repairs of a claim about sums, expectations, vectors, integrals, orders or optima.

The prover of each theory knows what tends to be missing there. Failing that, a constant is found by trial.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...kernel.claim import Claim
from ...kernel.terms import ONE, fresh, rel, substitute
from ...kernel.terms import replace as replaced
from ...search import Budget, Outcome
from ..constants.trial import by_trial
from .changes import Change, places, scales_a_named_constant

_DIGITS = 2  # of a constant
_MOST_PLACES = 3


def proposals(outcome: Outcome, budget: Budget) -> Iterator[tuple[Change, Claim]]:
    """The mildest first. None of them is proved yet."""
    claim = outcome.claim
    if "asymptotics" in claim.theories:
        from ...search.asymptotics.repairs import repairs

        for mended in repairs(outcome, budget.share(0.7)):
            yield from ((Change("hypothesis", None, h), mended) for h in mended.hypotheses[-1:])
    elif claim.theories <= {"sequences", "probability", "vectors"}:
        from ...search.structured.repairs import proposals as structured

        for kind, old, new, mended in structured(claim, budget.share(0.6)):
            yield Change(kind, old, new), mended


def constants(claim: Claim, budget: Budget) -> Iterator[tuple[Change, Claim]]:
    c = fresh("c", claim.names)
    for old, pattern, number in sorted(places(claim, c), key=lambda place: place[2] is not ONE)[
        :_MOST_PLACES
    ]:
        statement, *hypotheses = (
            replaced(part, {old: pattern}) for part in (claim.statement, *claim.hypotheses)
        )
        same_sign = rel(c * number, ">", 0)
        found = by_trial(
            replace(claim, statement=statement, hypotheses=(*hypotheses, same_sign)),
            c.value,
            None,
            _DIGITS,
            budget.share(0.5),
        )
        if found.holds is not None and (found.holds.value.q == 1 or not scales_a_named_constant(old)):
            new = substitute(pattern, {c.value: found.holds})
            statement, *hypotheses = (
                replaced(part, {old: new}) for part in (claim.statement, *claim.hypotheses)
            )
            yield (
                Change("constant", old, new),
                replace(claim, statement=statement, hypotheses=tuple(hypotheses)),
            )
