"""The questions that the solver and the prover of optima put to the search."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

from ..kernel.ball import watched
from ..kernel.certificate import Judgement
from ..kernel.claim import Claim
from ..kernel.terms import Term, rel
from .budget import Budget, OutOfBudget
from .engine.goal import Plan
from .outcome import Outcome
from .outlines import follow
from .routing import prove
from .verdicts import judge

NEVER = rel(0, "<", 0)  # a claim that states it is vacuous, or else refuted at any admissible point


def on_the_clock(budget: Budget) -> AbstractContextManager[None]:
    """Long loops inside it raise `OutOfBudget` once the time is up."""

    def watch() -> None:
        if budget.seconds <= 0:
            raise OutOfBudget

    return watched(watch)


def at_most(budget: Budget, work: float) -> Budget:
    return Budget(budget.seconds, min(budget.work, work), budget)


def assuming(claim: Claim, *hypotheses: Term) -> Claim:
    return replace(claim, hypotheses=tuple(dict.fromkeys((*claim.hypotheses, *hypotheses))))


def stating(claim: Claim, statement: Term, *hypotheses: Term) -> Claim:
    """Another statement under the same hypotheses, and perhaps more."""
    return assuming(replace(claim, statement=statement), *hypotheses)


def attempt(claim: Claim, budget: Budget, outline: Plan | None = None) -> Outcome:
    """Try to prove a claim, along an outline if there is one."""
    return prove(claim, budget, None if outline is None else partial(follow, outline))


def proof_of(claim: Claim, budget: Budget, outline: Plan | None = None) -> Judgement | None:
    outcome = attempt(claim, budget, outline)
    return outcome.judgement if outcome.verdict == "proved" else None


def failure_at(claim: Claim, point: Mapping[str, Term]) -> Judgement | None:
    """The checked evidence that the claim is false, or has no value, at this admissible point."""
    return judge(claim, dict(point)).judgement
