"""The steps of a proof about vectors: a law, the passage to numbers, and a scalar proof."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice

from ....kernel.certificate import Judgement, Step
from ....kernel.checker import VALID, obligations
from ....kernel.claim import Claim
from ....kernel.inferences.vectors import premise
from ....kernel.sequent import Sequent
from ....kernel.terms import ONE, ZERO, Term, var
from ....kernel.vectors.abstraction import abstract
from ....kernel.vectors.laws import LAWS
from ...budget import Budget, OutOfBudget
from ...engine.graph import Graph
from ...engine.prover import Prover
from ...inquiry import WORK_PER_SLICE, guarded
from ..assisted import lemma
from ..ranges import Ranges, for_each

BRIEFLY, AT_LENGTH = 25, 150  # slices of the scalar search: for a side condition, and for the claim itself

Attempt = Callable[[Claim], Judgement | None]


def by_law(
    claim: Claim, name: str, terms: Sequence[Term], ranges: Ranges, attempt: Attempt
) -> Judgement | None:
    """`attempt` proves the law's premise."""
    stated, evidence = lemma(claim, for_each(LAWS[name](*terms)[0], ranges)), (var(name), *terms)
    needed = premise(stated, evidence)
    shown = attempt(needed) if needed else None
    if needed and not shown:
        return None
    return Judgement(
        VALID, stated, inference="vectors.law", evidence=evidence, cites=(shown,) if shown else ()
    )


def by_abstraction(claim: Claim, expand: bool, attempt: Attempt) -> Judgement | None:
    proof = attempt(abstract(claim, expand).claim)
    evidence = (ONE if expand else ZERO,)
    return proof and Judgement(
        VALID, claim, inference="vectors.abstracted", evidence=evidence, cites=(proof,)
    )


def scalar_steps(sequents: list[Sequent], budget: Budget, slices: int) -> tuple[Step, ...] | None:
    graph = Graph(())
    try:
        for proof in islice(guarded(Prover(graph, sequents).slices()), slices):
            if proof is not None:
                return proof
            budget.spend(WORK_PER_SLICE)
            if budget.exhausted:
                raise OutOfBudget
    finally:
        graph.dismantle()
    return None


def by_scalars(claim: Claim, budget: Budget, slices: int) -> Judgement | None:
    steps = scalar_steps(obligations(VALID, claim, {}), budget, slices)
    return None if steps is None else Judgement(VALID, claim, proof=steps)
