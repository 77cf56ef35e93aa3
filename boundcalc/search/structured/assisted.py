"""A lemma under a claim's hypotheses, and a proof that uses some."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from ...kernel.certificate import Judgement
from ...kernel.checker import VALID
from ...kernel.claim import Claim
from ...kernel.meaning.kinds import Kinds, name_of
from ...kernel.terms import Term, all_of, conjuncts
from ..budget import Budget

Rounds = Callable[[Claim, Budget], Iterator[Judgement | None]]  # a prover, which yields None between rounds


def lemma(claim: Claim, statement: Term, hypotheses: Iterable[Term] | None = None) -> Claim:
    """Another statement under the claim's hypotheses, or under some of them."""
    found = replace(
        claim, statement=statement, hypotheses=tuple(claim.hypotheses if hypotheses is None else hypotheses)
    )
    names = {name_of(node) for node in Kinds(found).nodes if node.op in ("var", "apply", "set")}
    return replace(found, integers=claim.integers & names, random=Kinds(claim).random & names)


def helped(claim: Claim, lemmas: Sequence[Judgement], without: Iterable[Term] = ()) -> Claim:
    kept = [hypothesis for hypothesis in conjuncts(all_of(claim.hypotheses)) if hypothesis not in without]
    return lemma(claim, claim.statement, [*kept, *(found.claim.statement for found in lemmas)])


def concluded(claim: Claim, lemmas: Sequence[Judgement], proof: Judgement | None) -> Judgement | None:
    if proof is None or proof.claim == claim:
        return proof
    return Judgement(VALID, claim, inference="vectors.with_laws", cites=(*lemmas, proof))
