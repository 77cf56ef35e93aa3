"""Running the provers and the hunt for an instance in turn, until one of them has a verdict."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from ...kernel.ball import watched
from ...kernel.certificate import Judgement
from ...kernel.checker import VALID, replay
from ...kernel.claim import Claim
from ...kernel.errors import Rejected
from ...kernel.inferences.instances import contradiction
from ...kernel.meaning import Kinds, Meaningless, lower
from ...kernel.terms import BINDERS
from ..budget import Budget, OutOfBudget
from ..inquiry import GRACE, accepted, guarded
from ..outcome import Outcome
from .assisted import concluded, helped
from .cases import cases
from .instances import Hunt, admitted
from .instances.faults import fault_of

HEAD_START = 60  # units of work that the provers get before the hunt goes beyond its first samples
PROVER_SHARE = 3  # their units for each one of the hunt's, from then on
PATIENCE = 100  # units in which a claim that is undefined somewhere may still be refuted, which says more


class _Meter(Budget):
    """The whole of a budget, with a count of what was spent through it."""

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget.seconds, budget.work, budget)
        self.spent = 0.0

    @property
    def exhausted(self) -> bool:
        return super().exhausted or bool(self.parent and self.parent.exhausted)

    def spend(self, units: float) -> None:
        self.spent += units
        super().spend(units)


def decide(claim: Claim, budget: Budget, *, proving: bool = True) -> Outcome:
    """Prove the claim, refute it, or show it undefined or vacuous."""
    try:
        kinds = Kinds(claim)
        for formula in (claim.statement, *claim.hypotheses):
            kinds.check(formula)
    except Meaningless as error:
        return Outcome(claim, reason=str(error))
    contest = _Contest(claim, budget)

    def watch() -> None:
        if time.monotonic() > budget.deadline + GRACE:
            raise OutOfBudget

    with np.errstate(all="ignore"), watched(watch), suppress(OutOfBudget):
        for judgement in guarded(contest.turns(proving)):
            if judgement:
                return accepted(judgement)
            if budget.exhausted:
                break
    if undefined := contest.hunt.undefined:
        return replace(accepted(undefined), fault=fault_of(undefined))
    return Outcome(claim, reason=contest.reason())


def refute(claim: Claim, budget: Budget) -> Outcome:
    """As `decide`, but no proof is sought."""
    return decide(claim, budget, proving=False)


def valid(claim: Claim, budget: Budget) -> Judgement | None:
    """A checked judgement that the statement follows from the hypotheses, with no instance of them."""
    with suppress(OutOfBudget):
        return next(filter(None, validations(claim, budget)), None)
    return None


def validations(claim: Claim, budget: Budget) -> Iterator[Judgement | None]:
    """As `valid`, with None after each round of the search that fails."""
    for judgement in _in_turn(claim, budget):
        if judgement:
            try:
                replay(judgement)
            except Rejected:
                continue
        yield judgement


def _in_turn(claim: Claim, budget: Budget) -> Iterator[Judgement | None]:
    """For vectors, the methods that need no coordinates come before all but the first round for sums."""
    lemmas = cases(claim, budget, as_sums) if claim.theories & {"probability", "vectors"} else []
    if lemmas:
        for proof in _in_turn(helped(claim, lemmas, [found.evidence[0] for found in lemmas]), budget):
            yield concluded(claim, lemmas, proof)
        return
    rounds = guarded(as_sums(claim, budget))
    if claim.vectors:
        from .vectors import proofs

        if "probability" in claim.theories or any(node.op in BINDERS for node in Kinds(claim).nodes):
            yield from islice(rounds, 1)
        yield from proofs(claim, budget, as_sums)
    yield from rounds


def as_sums(claim: Claim, budget: Budget) -> Iterator[Judgement | None]:
    """The rounds of the prover for sums, on the lowered claim."""
    from .prover import proofs

    lowered = lower(claim).claim
    for judgement in proofs(lowered, budget):
        if judgement and lowered != claim:
            judgement = Judgement(VALID, claim, inference="meaning.lowered", cites=(judgement,))
        yield judgement


class _Contest:
    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget = claim, budget
        self.hunting, self.proving = _Meter(budget), _Meter(budget)
        self.hunt = Hunt(claim, self.hunting)
        self.proof: Judgement | None = None

    def turns(self, proving: bool) -> Iterator[Judgement | None]:
        hunt = self.hunt
        yield from guarded(hunt.refutations(hunt.opening()))
        tasks = {self.proving: self._proofs(), self.hunting: guarded(hunt.refutations(hunt.thorough()))}
        if not proving:
            del tasks[self.proving]
        start = self.hunting.spent
        while tasks and not (hunt.undefined and self.hunting.spent > start + PATIENCE):
            is_provers_turn = self.proving.spent <= HEAD_START + PROVER_SHARE * (self.hunting.spent - start)
            meter = self.proving if is_provers_turn else self.hunting
            meter = meter if meter in tasks else next(iter(tasks))
            try:
                yield next(tasks[meter])
            except StopIteration:
                del tasks[meter]
                if self.proof:
                    return

    def _proofs(self) -> Iterator[Judgement | None]:
        refusals = self._refusals()
        if self.hunt.doubts_hypotheses:
            yield from islice(refusals, 2)
        for judgement in () if self.hunt.undefined else validations(self.claim, self.proving):
            if judgement:
                self.proof = judgement
                yield admitted(judgement, self.budget)
                break
            yield None
            if self.hunt.undefined:
                return
        if self.proof or self.hunt.doubts_hypotheses:
            yield from refusals

    def _refusals(self) -> Iterator[Judgement | None]:
        """The rounds of the search for a contradiction in the hypotheses."""
        for found in validations(contradiction(self.claim), self.proving):
            yield found and Judgement("vacuous", self.claim, inference="instances.excluded", cites=(found,))

    def reason(self) -> str:
        if self.proof:
            return "a proof was found, but no instance that meets the hypotheses"
        try:
            dropped = lower(self.claim).dropped
        except Meaningless as error:
            return f"no counterexample was found, and no proof was sought: {error}"
        ending = (
            "methods" if not self.budget.exhausted else "work budget" if self.budget.work <= 0 else "time"
        )
        return f"the {ending} ran out" + (
            f"; of one hypothesis at most a few cases were used, since {dropped[0][1]}" if dropped else ""
        )
