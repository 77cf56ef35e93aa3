"""From a claim about sequences to the claim about expectations, vectors or sets that it implies."""

from __future__ import annotations

from ..certificate import Judgement
from ..claim import Claim, is_whole
from ..errors import require
from ..instances.opening import in_range
from ..meaning import Kinds, lower
from ..meaning.kinds import MEASURES, is_opaque
from ..meaning.premises import restated
from ..terms import Term, all_of, conjuncts, rel, substitute, subterms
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
    """A hypothesis about every t holds for a value in its range. The evidence is the hypothesis, and a value
    for each of its first indices.

    It takes cases of what `lower` leaves out: hypotheses on infinitely many expectations, or on all vectors.
    """
    require(judgement.verdict == "valid", "an instance of a hypothesis is a lemma")
    (cited,) = judgement.cites
    is_shown = cited.verdict in ("valid", "proved", "vacuous")
    require(
        is_shown and cited.claim == in_its_range(judgement.claim, *judgement.evidence),
        "it may be out of range",
    )


def in_its_range(claim: Claim, hypothesis: Term, *values: Term) -> Claim:
    """The claim that the values are in the hypothesis's ranges. The statement may itself be a `forall`."""
    kinds = Kinds(claim)
    require(hypothesis in conjuncts(all_of(claim.hypotheses)), "that is no hypothesis")
    kinds.check(hypothesis)
    body, point, needs = hypothesis, dict[str, Term](), []
    for value in values:
        require(body.op == "forall", "there are more values than indices")
        body, index, *limits = body.args
        require(kinds.is_vector(index) == kinds.is_vector(value), "a value is of another kind than its index")
        require(not kinds.is_random(value) or is_pointwise_in(body, index), "the value may not be random")
        low, high = (substitute(limit, point) for limit in limits)
        is_counted = low.op not in ("set", "open", "closed")
        needs += [is_whole(value) if is_counted else rel(value, "==", value), *in_range(value, low, high)]
        point[index.value] = value
    statement, wanted, ranges = claim.statement, substitute(body, point), []
    while statement is not wanted:
        require(
            statement.op == "forall" and statement.args[1].value not in hypothesis.free, "that is no instance"
        )
        ranges.append(statement.args[1:])
        statement = statement.args[0]
    return restated(claim, all_of(needs), ranges)


def is_pointwise_in(formula: Term, index: Term) -> bool:
    """Whether a random value may be put for the index, as it may not be under an expectation."""
    return not any(
        index.value in node.free and (node.op in MEASURES or is_opaque(node))
        for node in subterms(formula, inside_binders=True)
    )
