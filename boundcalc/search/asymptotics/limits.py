"""Claims with lim, limsup or liminf: find each value, and decide what is left."""

from __future__ import annotations

from itertools import chain, islice

from ...kernel.asymptotics.limits import limits_in, value_of, with_values
from ...kernel.asymptotics.scale import Unsettled
from ...kernel.asymptotics.setting import Setting
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.errors import Undecided, Undefined
from ...kernel.inferences.reductions import admissibility, is_pointwise
from ...kernel.terms import Term, rel
from .. import routing
from ..budget import Budget
from ..reducing import LEMMA_WORK, by_cases, checked, failing_at, limited, proof, settling
from ..sampling import exact_points, sampled, short_points

_SHORT_POINTS, _SAMPLED_POINTS = 12, 4
_MOST_HYPOTHESES = 8  # each split into cases adds one


def decide_limits(claim: Claim, budget: Budget) -> Judgement | str:
    def values(setting: Setting) -> dict[Term, Term]:
        return {node: value_of(setting.context, node, claim.integers) for node in limits_in(claim)}

    try:
        setting, found = settling(Setting(claim), budget, values)
    except (Undecided, Undefined) as error:
        if not claim.variables:
            return _missing(claim, budget) or f"a limit was not found: {error}"
        return _at_points(claim, budget) or _split(claim, error, budget) or "a limit was not found"
    outcome = routing.decide(with_values(claim, found), budget)
    if (reduced := outcome.judgement) is None:
        return outcome.reason
    evidence, cites = tuple(found.values()), (reduced, *setting.lemmas)
    judgement = Judgement(reduced.verdict, claim, reduced.point, None, "limits.values", evidence, cites)
    return checked(judgement) or "the limits were not confirmed"


def _missing(claim: Claim, budget: Budget) -> Judgement | None:
    if any(limits_in(Claim(hypothesis)) for hypothesis in claim.hypotheses):
        return None
    admissible = proof(admissibility(claim), limited(budget, LEMMA_WORK))
    for node in limits_in(claim) if admissible else ():
        assert admissible
        if found := checked(
            Judgement("undefined", claim, {}, None, "limits.missing", (node,), (admissible,))
        ):
            return found
    return None


def _at_points(claim: Claim, budget: Budget) -> Judgement | None:
    """With numbers for the parameters, no sign is in doubt."""
    if not is_pointwise(claim) or claim.theories != {"asymptotics"}:
        return None
    samples = sampled(claim, 4, 16)
    rounded = (
        point for place in range(samples.size) for point in islice(exact_points(claim, samples, [place]), 1)
    )
    points = chain(islice(short_points(claim), _SHORT_POINTS), islice(rounded, _SAMPLED_POINTS))
    found = (failing_at(claim, point, limited(budget, LEMMA_WORK)) for point in points)
    return next(filter(None, found), None)


def _split(claim: Claim, error: Exception, budget: Budget) -> Judgement | None:
    """A limit may be found in one way where a coefficient is positive, and in another where it is not."""
    if (
        not isinstance(error, Unsettled)
        or len(claim.hypotheses) >= _MOST_HYPOTHESES
        or not is_pointwise(claim)
    ):
        return None
    quantity, context = error.facts[0].args[0], Setting(claim).context
    test = rel(quantity, "<" if context.plainly_true(rel(quantity, "<=", 0)) else ">", 0)
    if error.facts[0].op != ">" or not quantity.free or test in claim.hypotheses:
        return None
    return by_cases(claim, test, budget, lambda case, share: routing.decide(case, share).judgement)
