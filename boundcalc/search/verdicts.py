"""Running the prover and the hunts in alternating slices of work, until one of them has a verdict."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice

import numpy as np

from ..kernel.ball import watched
from ..kernel.certificate import Judgement
from ..kernel.claim import Claim
from ..kernel.errors import Rejected
from .budget import Budget, OutOfBudget
from .engine.prover import Guide
from .inquiry import Inquiry, Task, accepted, guarded
from .outcome import Outcome
from .proving import proving
from .refute.witness import Point
from .refuting import refuting, undefining
from .survey import Regions, by_boxes, by_cases

OPENING = ((1, 8), (1, 12), (2, 20))  # slices for the hunt, then for the prover: most claims end in these
PROVER_SHARE = 20  # its slices for each one of the hunt's, from then on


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
    tasks = [(hunt, 1), (guarded(undefining(inquiry)), 1), (prover, PROVER_SHARE)]
    tasks += [] if believed else [(guarded(_surveying(inquiry)), 1)]
    while tasks:
        for task, turns in list(tasks):
            done = 0
            for outcome in islice(task, turns):
                done += 1
                yield outcome
            if done < turns or (inquiry.undefined and task is prover):
                tasks.remove((task, turns))


def _surveying(inquiry: Inquiry) -> Task:
    """Waits until the claim has proved hard, and then maps what boxes alone can settle."""
    yield from [None] * 20
    for regions in by_boxes(inquiry.prover.roots[-1].goal.sequent) if inquiry.prover else ():
        inquiry.surveyed = regions
        yield None


def _outcome(inquiry: Inquiry, task: Task) -> Outcome:
    try:
        with np.errstate(all="ignore"), watched(inquiry.watch), _fewer_collections():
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


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """A search makes many small objects and keeps most, so collecting them often is wasted time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(max(thresholds[0], 100_000) if thresholds[0] else 0)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
