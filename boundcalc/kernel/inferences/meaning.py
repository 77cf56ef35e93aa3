"""From a claim about sequences to the claim about expectations, vectors or sets that it implies."""

from __future__ import annotations

from ..certificate import Judgement
from ..claim import Claim, is_whole
from ..errors import require
from ..instances.opening import in_range
from ..meaning import Kinds, lower
from ..meaning.premises import restated
from ..terms import Term, all_of, conjuncts, rel, substitute
from . import inference


@inference
def lowered(judgement: Judgement) -> None:
    """A claim is valid if its lowered form is."""
    require(judgement.verdict == "valid" and len(judgement.cites) == 1, "this needs one valid claim")
    (cited,) = judgement.cites
    require(cited.verdict in ("valid", "proved", "vacuous"), "the lowered claim is not shown valid")
    require(cited.claim == lower(judgement.claim).claim, "that is not the lowered claim")


@inference
def instance(judgement: Judgement) -> None:
    """A hypothesis about every t holds for a value in its range. The evidence is that hypothesis and value.

    This takes finitely many expectations from a hypothesis about infinitely many, which `lower` leaves out.
    """
    require(judgement.verdict == "valid", "an instance of a hypothesis is a lemma")
    (cited,) = judgement.cites
    is_shown = cited.verdict in ("valid", "proved", "vacuous")
    require(
        is_shown and cited.claim == in_its_range(judgement.claim, *judgement.evidence),
        "it may be out of range",
    )


def in_its_range(claim: Claim, hypothesis: Term, value: Term) -> Claim:
    """The claim that the value is in the hypothesis's range. The statement may itself be a `forall`."""
    kinds = Kinds(claim)
    require(
        hypothesis.op == "forall" and hypothesis in conjuncts(all_of(claim.hypotheses)),
        "that is no hypothesis",
    )
    body, index, low, high = hypothesis.args
    is_number = not any(kinds.is_vector(term) or kinds.is_random(term) for term in (index, value))
    require(is_number, "the value is random or a vector")
    statement, wanted, ranges = claim.statement, substitute(body, {index.value: value}), []
    while statement is not wanted:
        require(
            statement.op == "forall" and statement.args[1].value not in hypothesis.free, "that is no instance"
        )
        ranges.append(statement.args[1:])
        statement = statement.args[0]
    is_counted = low.op not in ("set", "open", "closed")
    needs = all_of([is_whole(value) if is_counted else rel(value, "==", value), *in_range(value, low, high)])
    return restated(claim, needs, ranges)
