"""Verdicts on claims with lim, limsup or liminf."""

from __future__ import annotations

from ..asymptotics.limits import LIMITS, limits_in, value_of, with_values
from ..asymptotics.setting import Setting
from ..certificate import Judgement
from ..context import EMPTY
from ..errors import Rejected, Undefined, require
from . import inference
from .reductions import check_needed


@inference
def values(judgement: Judgement) -> None:
    """Each limit has a value wherever the hypotheses hold, so the verdict is that of the claim with those."""
    claim, (reduced, *lemmas) = judgement.claim, judgement.cites
    context = Setting(claim, lemmas).context
    require(not claim.random and not claim.vectors, "a limit is taken of numbers only")
    found = {node: value_of(context, node, claim.integers) for node in limits_in(claim)}
    require(tuple(found.values()) == judgement.evidence, "the limits have other values")
    require(reduced.claim == with_values(claim, found), "the citation is about another claim")
    require((judgement.verdict, judgement.point) == (reduced.verdict, reduced.point), "the verdicts differ")


@inference
def missing(judgement: Judgement) -> None:
    """The body of a limit has no values near the point, or tends to different ones from the two sides."""
    claim, (node,), (admissible,) = judgement.claim, judgement.evidence, judgement.cites
    require(node.op in LIMITS, "that is no limit")
    check_needed(judgement, node, admissible)
    try:
        value_of(EMPTY, node, claim.integers)
    except Undefined:
        return
    raise Rejected("the limit exists")
