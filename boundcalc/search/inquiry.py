"""What the prover and the hunts share while one claim is decided, and their one way to a verdict."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

from ..kernel.calculus import conditions
from ..kernel.certificate import Judgement, Step
from ..kernel.checker import replay
from ..kernel.claim import Claim
from ..kernel.errors import Rejected, Undefined
from ..kernel.ground import holds
from ..kernel.terms import substitute
from .budget import Budget, OutOfBudget
from .engine.graph import FAILURES, Graph
from .engine.prover import Prover
from .outcome import Outcome
from .refute.hunt import Hunt
from .refute.witness import Point
from .survey import Regions

WORK_PER_SLICE = 3
GRACE = 0.3  # seconds past the deadline in which the checker may finish
T = TypeVar("T")
Task = Iterator[Outcome | None]  # None after each slice of work that settles nothing


def accepted(judgement: Judgement) -> Outcome:
    """Raises `Rejected` unless the checker agrees."""
    replay(judgement)
    fault = None
    at_a_point = judgement.verdict == "undefined" and not judgement.inference
    for node, condition in conditions(judgement.claim.statement) if at_a_point else ():
        with suppress(Undefined):
            if fault is None and holds(substitute(condition, judgement.point)) is False:
                fault = node, condition
    return Outcome(judgement.claim, judgement, fault)


def guarded(task: Iterator[T]) -> Iterator[T]:
    """A method that cannot go on ends quietly, and leaves the field to the others."""
    with suppress(*FAILURES):
        yield from task


class Inquiry:
    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget, self.deadline = claim, budget, budget.deadline
        self.graph = Graph((claim.statement, *claim.hypotheses))
        self.hunt = Hunt(claim)
        self.prover: Prover | None = None
        self.undefined: Outcome | None = None  # the verdict, unless a refutation turns up too
        self.unwitnessed = False
        self.surveyed: Regions | None = None

    def watch(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfBudget

    def spend(self) -> None:
        self.budget.spend(WORK_PER_SLICE)
        if self.budget.exhausted:
            raise OutOfBudget

    def checked(self, verdict: str, point: Point, proof: tuple[Step, ...] | None = None) -> Outcome | None:
        names = self.claim.variables
        self.deadline += GRACE
        try:
            return accepted(Judgement(verdict, self.claim, {n: point[n] for n in point if n in names}, proof))
        except Rejected:
            return None
        finally:
            self.deadline -= GRACE
