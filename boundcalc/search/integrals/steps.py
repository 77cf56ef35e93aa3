"""Carrying out one inference on an integral or a series: its conditions, then the claim that is left."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...kernel.asymptotics.setting import Setting, is_infinite_total
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.inferences.integrals import Method, Step
from ...kernel.integration.ranges import Range
from ...kernel.terms import Term, make, subterms
from .. import routing
from ..budget import Budget
from ..reducing import FAILURES, by_cases, checked, limited, settling

CONDITION_WORK = 400
Decider = Callable[[Claim, Budget], Judgement | None]


class Move(NamedTuple):
    inference: str
    method: Method
    evidence: tuple[Term, ...] = ()
    test: Term | None = None  # splits the condition on the integrand into two easier cases


def totals(claim: Claim) -> list[Term]:
    """The integrals and series that no other binder encloses."""
    return list(filter(is_infinite_total, subterms(make("and", claim.statement, *claim.hypotheses))))


def decided(claim: Claim, budget: Budget) -> Judgement | None:
    return routing.decide(claim, budget).judgement


def _condition(claim: Claim, test: Term | None, budget: Budget) -> Judgement | None:
    share = limited(budget, CONDITION_WORK if test is None else 3 * CONDITION_WORK)
    return routing.prove(claim, share).judgement if test is None else by_cases(claim, test, share, decided)


def carried_out(on: Range, move: Move, budget: Budget, decide: Decider = decided) -> Judgement | None:
    def step(setting: Setting) -> Step:
        return move.method(Range(setting, on.node), *move.evidence)

    try:
        setting, (left, conditions, value) = settling(on.setting, budget, step)
    except FAILURES:
        return None
    cites = []
    for condition in conditions:
        cited = _condition(condition, move.test if condition in conditions[1:2] else None, budget)
        if cited is None or cited.verdict not in ("proved", "vacuous"):
            return None
        cites.append(cited)
    found = decide(left, budget)
    if found is None or (found.verdict != "proved" and value is None):
        return None
    point = {} if found.verdict == "proved" else found.point
    evidence, cited_all = (on.node, *move.evidence), (found, *cites, *setting.lemmas)
    return checked(Judgement(found.verdict, on.claim, point, None, move.inference, evidence, cited_all))
