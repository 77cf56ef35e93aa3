"""Claims with integrals and series."""

from __future__ import annotations

from ...kernel.claim import Claim
from ..budget import Budget
from ..outcome import Outcome
from ..reducing import attempted
from .deciding import decide_integrals, seems_true

__all__ = ["decide", "seems_true"]


def decide(claim: Claim, budget: Budget) -> Outcome:
    return attempted(claim, budget, lambda: decide_integrals(claim, budget))
