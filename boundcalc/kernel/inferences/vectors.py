"""The laws of norms and inner products, and the step from a claim about those to one about vectors."""

from __future__ import annotations

from ..certificate import Judgement
from ..claim import Claim
from ..errors import Rejected, require
from ..meaning.kinds import Kinds, may_be_undefined
from ..meaning.premises import restated
from ..terms import ONE, TRUE, Term, subterms
from ..vectors.abstraction import abstract
from ..vectors.laws import LAWS
from . import inference
from .derivations import with_lemmas

_VALID = ("valid", "proved", "vacuous")


@inference
def abstracted(judgement: Judgement) -> None:
    """It cites the claim in which norms and inner products are unknowns. The evidence is 1 to expand them."""
    (expand,), (cited,) = judgement.evidence, judgement.cites
    require(judgement.verdict == "valid" and cited.verdict in _VALID, "this needs one valid claim")
    require(cited.claim == abstract(judgement.claim, expand is ONE).claim, "that is not the abstracted claim")


@inference
def law(judgement: Judgement) -> None:
    """The statement is a law, perhaps for each index in a range. It cites the law's premise, if any."""
    require(judgement.verdict == "valid", "a law is a lemma")
    needed = premise(judgement.claim, judgement.evidence)
    shown = [cited.claim for cited in judgement.cites if cited.verdict in _VALID]
    require(needed is None or needed in shown, "the premise of the law is not shown")


@inference
def with_laws(judgement: Judgement) -> None:
    """`derivations.with_lemmas`, for lemmas that the search found, so that a report shows their proofs."""
    with_lemmas(judgement)


def premise(claim: Claim, evidence: tuple[Term, ...]) -> Claim | None:
    """The claim on which this instance of a law rests. The evidence is the law's name and its terms."""
    kinds, statement, ranges = Kinds(claim), claim.statement, []
    kinds.check(statement)
    while statement.op == "forall":
        ranges.append(statement.args[1:])
        statement = statement.args[0]
    try:
        formula, needs = LAWS[evidence[0].value](*evidence[1:])
    except TypeError as error:
        raise Rejected("the evidence does not suit the law") from error
    require(formula is statement, "that is not what the law says")
    labels = [node.args[1] for node in subterms(formula) if node.op == "norm" and node.args[1:]]
    require(not any(map(kinds.is_random, labels)), "the norm itself is random")
    ends = (end for _, *limits in ranges for end in limits if end.op != "inf")
    if needs is TRUE and not any(map(may_be_undefined, ends)):
        return None
    return restated(claim, needs, ranges)
