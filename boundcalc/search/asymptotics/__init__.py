"""Claims with orders and limits."""

from __future__ import annotations

from ...kernel.asymptotics.limits import limits_in
from ...kernel.claim import Claim
from ..budget import Budget
from ..outcome import Outcome
from ..reducing import attempted
from .limits import decide_limits
from .orders import decide_orders


def decide(claim: Claim, budget: Budget) -> Outcome:
    method = decide_limits if limits_in(claim) else decide_orders
    return attempted(claim, budget, lambda: method(claim, budget))
