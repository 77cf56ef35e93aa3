"""From a claim about sequences to the claim about expectations, vectors or sets that it implies."""

from __future__ import annotations

from ..certificate import Judgement
from ..errors import require
from ..meaning import lower
from . import inference


@inference
def lowered(judgement: Judgement) -> None:
    """A claim is valid if its lowered form is."""
    require(judgement.verdict == "valid" and len(judgement.cites) == 1, "this needs one valid claim")
    (cited,) = judgement.cites
    require(cited.verdict in ("valid", "proved", "vacuous"), "the lowered claim is not shown valid")
    require(cited.claim == lower(judgement.claim).claim, "that is not the lowered claim")
