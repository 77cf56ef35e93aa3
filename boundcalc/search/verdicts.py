"""Running the prover and the hunts in alternating slices of work, until one of them has a verdict."""

from __future__ import annotations

from contextlib import suppress
from itertools import count, islice

import numpy as np

from ..kernel.ball import watched
from ..kernel.certificate import Judgement
from ..kernel.claim import Claim
from ..kernel.errors import Rejected
from .budget import Budget, OutOfBudget
from .collector import fewer_collections
from .engine.prover import Guide
from .inquiry import Inquiry, Task, accepted, guarded
from .outcome import Outcome
from .proving import proving
from .refute.witness import Point
from .refuting import refuting, undefining
from .survey import Regions, by_boxes, by_cases

OPENING = ((1, 8), (1, 12), (2, 20))  # slices for the hunt, then for the prover: most claims end in these
# From then on, the prover's slices for each of the hunt's. The hunt finds most of what it will early.
EARLY_ROUNDS, EARLY_SHARE, LATE_SHARE = 12, 12, 30
LAST_ROUNDS = 20  # in which a refutation may still turn up, once the claim is known to be undefined


def decide(claim: Claim, budget: Budget) -> Outcome:
    """Prove the claim, refute it, or show it undefined or vacuous."""
    inquiry = Inquiry(claim, budget)
    return _outcome(inquiry, _deciding(inquiry, None, believed=False))


def prove(claim: Claim, budget: Budget, guide: Guide | None = None) -> Outcome:
    """As `decide`, for a claim that is believed: the hunt for a counterexample is brief."""
    inquiry = Inquiry(claim, budget)
    return _outcome(inquiry, _deciding(inquiry, guide, believed=True))


def refute(claim: Claim, budget: Budget) -> Outcome:
    inquiry = Inquiry(claim, budget)
    return _outcome(inquiry, refuting(inquiry, quick=False))


def judge(claim: Claim, point: Point) -> Outcome:
    """`refuted` or `undefined` if the claim is so at exactly this point."""
    for verdict in ("refuted", "undefined"):
        with suppress(Rejected):
            return accepted(Judgement(verdict, claim, point))
    return Outcome(claim, reason="the claim does not fail at that point")


def _deciding(inquiry: Inquiry, guide: Guide | None, believed: bool) -> Task:
    hunt, prover = guarded(refuting(inquiry, quick=believed)), guarded(proving(inquiry, guide))
    for hunting, searching in OPENING:
        yield from islice(hunt, hunting)
        yield from islice(prover, searching)
    tasks = [
        hunt,
        guarded(undefining(inquiry)),
        prover,
        *([] if believed else [guarded(_surveying(inquiry))]),
    ]
    rounds_left = LAST_ROUNDS
    for round_number in count():
        share = EARLY_SHARE if round_number < EARLY_ROUNDS else LATE_SHARE
        for task in list(tasks):
            turns, done = share if task is prover else 1, 0
            for outcome in () if inquiry.undefined and task is prover else islice(task, turns):
                done += 1
                yield outcome
            if done < turns:
                tasks.remove(task)
        rounds_left -= bool(inquiry.undefined)
        if not tasks or not rounds_left:
            return


def _surveying(inquiry: Inquiry) -> Task:
    """Waits until the claim has proved hard, and then maps what boxes alone can settle."""
    yield from [None] * 20
    for regions in by_boxes(inquiry.prover.roots[-1].goal.sequent) if inquiry.prover else ():
        inquiry.surveyed = regions
        yield None


def _outcome(inquiry: Inquiry, task: Task) -> Outcome:
    try:
        with np.errstate(all="ignore"), watched(inquiry.watch), fewer_collections():
            for outcome in guarded(task):
                if outcome:
                    return outcome
                inquiry.spend()
    except OutOfBudget:
        return _short_of_proof(
            inquiry, f"the {'work budget' if inquiry.budget.work <= 0 else 'time'} ran out"
        )
    else:
        return _short_of_proof(inquiry, "the methods ran out")
    finally:
        inquiry.graph.dismantle()


def _short_of_proof(inquiry: Inquiry, reason: str) -> Outcome:
    if inquiry.unwitnessed:
        reason = "a proof was found, but no point that meets the hypotheses"
    settled, left = _regions(inquiry)
    return inquiry.undefined or Outcome(
        inquiry.claim, None, None, reason, settled, left, inquiry.hunt.closest
    )


def _regions(inquiry: Inquiry) -> Regions:
    if not inquiry.prover or not all(root.proof for root in inquiry.prover.roots[:-1]):
        return [], []
    return inquiry.surveyed or by_cases(inquiry.prover.roots[-1])
