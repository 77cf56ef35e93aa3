"""Another statement under a claim's hypotheses, with each name of the kind that it has there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..claim import Claim
from ..terms import Term, make
from .kinds import Kinds


def restated(claim: Claim, statement: Term, ranges: Sequence[Sequence[Term]] = ()) -> Claim:
    """The statement is made for each index in `ranges`, which holds indices and limits, outermost first."""
    for limits in reversed(ranges):
        statement = make("forall", statement, *limits)
    kinds, other = Kinds(claim), replace(claim, statement=statement)
    # A name that is whole as a variable must not pass to a sequence when that variable is gone.
    lost = kinds.variables - Kinds(other).variables
    return replace(other, integers=claim.integers - lost, random=kinds.random)
