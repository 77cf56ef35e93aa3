"""Which prover gets a claim.

Each one removes the operators of its own theory, and hands the claims that are left back to `decide`.
"""

from __future__ import annotations

from importlib import import_module

from ..kernel.claim import Claim
from ..kernel.terms import INF, subterms
from . import verdicts
from .budget import Budget
from .engine.prover import Guide
from .outcome import Outcome

# The first theory here that a claim uses gives the subpackage whose `decide` takes it.
PROVERS = {
    "asymptotics": "asymptotics",
    "optima": "optima",
    "integrals": "integrals",
    "probability": "structured",
    "vectors": "structured",
    "sequences": "structured",
}


def decide(claim: Claim, budget: Budget) -> Outcome:
    """Prove the claim, refute it, or show it undefined or vacuous."""
    if not (prover := _prover_for(claim)):
        return verdicts.decide(claim, budget)
    outcome: Outcome = import_module(f"{__package__}.{prover}").decide(claim, budget)
    return outcome


def _prover_for(claim: Claim) -> str | None:
    prover = next((prover for theory, prover in PROVERS.items() if theory in claim.theories), None)
    has_series = any(node.op == "sum" and node.args[3] is INF for node in subterms(claim.statement))
    return prover or ("integrals.series" if has_series else None)


def prove(claim: Claim, budget: Budget, guide: Guide | None = None) -> Outcome:
    """As `decide`, for a claim that is believed."""
    return decide(claim, budget) if _prover_for(claim) else verdicts.prove(claim, budget, guide)


def refute(claim: Claim, budget: Budget) -> Outcome:
    """As `decide`, for a claim that is doubted."""
    return decide(claim, budget) if _prover_for(claim) else verdicts.refute(claim, budget)
