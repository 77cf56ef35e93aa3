"""Putting an instance to the checker, and finding one that shows that a claim's hypotheses can be met."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ....kernel.certificate import Judgement
from ....kernel.checker import replay
from ....kernel.claim import Claim
from ....kernel.errors import Rejected, Undecided, Undefined
from ....kernel.instances.evaluation import Evaluation
from ....kernel.instances.instance import Instance
from ....kernel.instances.opening import opened
from ....kernel.meaning.kinds import Kinds
from ....kernel.terms import Term
from ... import verdicts
from ...budget import Budget
from .assembly import assembled, satisfying
from .endless import Endless, probed
from .shapes import Shapes
from .template import Template

_FAR_RANGE_WORK = 150  # for each scalar claim about the far part of a long range
# The variants and ranks at which an instance of the hypotheses is sought, the likeliest first.
_ADMISSIBLE = [(0, 0), (0, 1), (1, 1), (0, 2), (1, 2), (2, 0), (3, 0), (0, -1), (1, 3), (0, 7), (0, 30)]


def admitted(valid: Judgement, budget: Budget) -> Judgement | None:
    """The verdict `proved` for a valid claim, if an instance of its hypotheses is found."""
    claim, random = valid.claim, np.random.default_rng(0)
    kinds = Kinds(claim)
    shapes, endless = Shapes(claim, kinds), Endless(claim, kinds)
    tried = set()
    for variant, rank in _ADMISSIBLE:
        shape = shapes.shape({}, rank)
        if shape is None or (shape, variant) in tried:
            continue
        tried.add((shape, variant))
        template = Template(kinds, endless, shape, variant)
        with suppress(Undecided, Undefined):
            needs = [probed(template.surely(part)) for part in (*shapes.near, *shapes.far)]
            values = satisfying(needs + template.needs, template, random)
            if values is not None and (
                found := certified("proved", claim, *assembled(template, values), budget, valid)
            ):
                return found
    return None


def certified(
    verdict: str, claim: Claim, point: dict[str, Term], instance: Instance, budget: Budget, *cites: Judgement
) -> Judgement | None:
    """The judgement, if the checker accepts it. It cites a proof for the far part of each long range."""
    inference = "instances.admitted" if verdict == "proved" else "instances.counterexample"
    cited = list(cites)

    def is_valid(scalar: Claim) -> bool:
        outcome = verdicts.prove(scalar, Budget(budget.seconds, _FAR_RANGE_WORK, budget))
        cited.extend([outcome.judgement] if outcome.judgement else [])
        return outcome.verdict in ("proved", "vacuous")

    def replayed() -> Judgement:
        judgement = Judgement(verdict, claim, point, None, inference, instance.evidence(), tuple(cited))
        replay(judgement)
        return judgement

    with suppress(Rejected):
        return replayed()
    with suppress(Rejected, Undecided, Undefined, LookupError):
        asked = claim if verdict == "proved" else opened(claim)
        if all(map(Evaluation(asked, point, instance, is_valid).truth, asked.hypotheses)):
            return replayed()
    return None
