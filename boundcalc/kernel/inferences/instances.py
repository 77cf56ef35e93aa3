"""Verdicts that rest on a finite instance. The evidence is the instance, and `point` has its scalars.

Any scalar claims that are cited settle the far parts of ranges that are too long to write out.
"""

from __future__ import annotations

from ..certificate import Judgement
from ..claim import Claim
from ..errors import Undefined, require
from ..instances.evaluation import Evaluation
from ..instances.instance import Instance
from ..instances.opening import opened
from ..meaning.premises import restated
from ..terms import FALSE
from . import inference

_VALID = ("valid", "proved", "vacuous")


@inference
def counterexample(judgement: Judgement) -> None:
    """The hypotheses hold in the instance, and the statement is false or undefined there."""
    claim = opened(judgement.claim)
    evaluation = _admissible(claim, judgement)
    evaluation.has_doubtful_rule = False  # the hypotheses, being true, were defined
    try:
        truth = evaluation.truth(claim.statement)
    except Undefined:
        require(judgement.verdict == "undefined", "the statement is undefined in the instance")
        require(not evaluation.has_doubtful_rule, "it may be the instance that is undefined")
    else:
        require(judgement.verdict == "refuted" and truth is False, "the claim does not fail in that way")


@inference
def admitted(judgement: Judgement) -> None:
    """A valid claim is proved once its hypotheses hold in some instance."""
    require(judgement.verdict == "proved", "an admissible instance shows nothing else")
    require(judgement.claim in _valid(judgement), "the claim is not shown valid")
    _admissible(judgement.claim, judgement)


@inference
def excluded(judgement: Judgement) -> None:
    """No instance meets hypotheses from which a contradiction follows."""
    require(judgement.verdict == "vacuous", "a contradiction shows nothing else")
    require(contradiction(judgement.claim) in _valid(judgement), "no contradiction is shown")


def contradiction(claim: Claim) -> Claim:
    """The claim that is valid exactly if this one is vacuous."""
    return restated(claim, FALSE)


def _valid(judgement: Judgement) -> set[Claim]:
    return {cited.claim for cited in judgement.cites if cited.verdict in _VALID}


def _admissible(claim: Claim, judgement: Judgement) -> Evaluation:
    evaluation = Evaluation(
        claim, judgement.point, Instance.read(judgement.evidence), _valid(judgement).__contains__
    )
    for hypothesis in claim.hypotheses:
        require(evaluation.truth(hypothesis), "the instance does not meet the hypotheses")
    return evaluation
