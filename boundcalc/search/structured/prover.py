"""Proofs of claims about sequences, in rounds that allow more guesses and longer scalar searches."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...kernel.ball import watched
from ...kernel.certificate import Judgement, Step
from ...kernel.checker import VALID
from ...kernel.claim import Claim
from ...kernel.firstorder.sequent import obligations, opening
from ..budget import Budget, OutOfBudget
from ..engine.graph import FAILURES
from .paths import Allowance
from .searching import Round, Search

# Most steps of a paper end in the first round, which draws no samples.
ROUNDS = (
    Round(0, 8, 150, uses_models=False),
    Round(1, 20, 200),
    Round(2, 40, 300),
    Round(1, 150, 900, is_thorough=True),
    Round(3, 60, 900),
    Round(2, 500, 4000, is_thorough=True),
    Round(1, 2500, 20_000, is_thorough=True),
)


def proofs(claim: Claim, budget: Budget) -> Iterator[Judgement | None]:
    """Yields None after each round that fails, and a judgement that the claim is valid if it finds one."""
    try:
        search, goals = Search(claim, opening(claim), budget), obligations(claim)
    except FAILURES:
        return
    found: dict[int, Step] = {}
    try:
        for this_round in ROUNDS:
            search.begin(this_round)
            with np.errstate(all="ignore"), watched(lambda: search.spend(0)):
                if search.models and search.models.refute_goal:
                    return
                for place, goal in enumerate(goals):
                    if not (proof := found.get(place) or search.prove(goal, Allowance(this_round.depth))):
                        break
                    found[place] = proof
            if len(found) == len(goals):
                yield Judgement(VALID, claim, proof=tuple(found.values()), inference="firstorder.derived")
                return
            yield None
    except OutOfBudget:
        return
    finally:
        search.graph.dismantle()
