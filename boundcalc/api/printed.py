"""The thresholds that the catalogue's papers print for a relation."""

from __future__ import annotations

from ..catalogue import Bound, catalog
from ..kernel.claim import Claim
from ..kernel.terms import Term
from .problems import problem


def printed_thresholds(claim: Claim, unknown: str) -> list[Bound]:
    return [
        bound
        for bound in catalog.values()
        if bound.solves
        and bound.solves[1] == unknown
        and _sides(problem(bound.solves[0]).claim.statement) == _sides(claim.statement)
    ]


def _sides(relation: Term) -> tuple[Term, ...]:
    """The smaller side, then the larger."""
    return relation.args[::-1] if relation.op in (">", ">=") else relation.args
