"""Claims about orders: look for a path that beats every constant, and then for a constant."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...kernel.asymptotics.orders import ORDERS, UP_TO_CONSTANTS, uses
from ...kernel.asymptotics.readings import Reading
from ...kernel.asymptotics.setting import Setting
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.terms import Term, rel, subterms
from .. import routing
from ..budget import Budget
from ..reducing import LEMMA_WORK, attempted, checked, limited, with_lemma
from ..sampling import can_sample, sampled
from .constants import with_constant
from .corners import corner_ranges
from .eventually import near_limits
from .paths import Paths
from .sequences import by_special_sequences

_CORNER_WORK = 400


def decide_orders(claim: Claim, budget: Budget) -> Judgement | str:
    reading = Reading(Setting(claim))
    reading.having_values()  # raises, with the reason, if an order stands where it has no meaning
    paths = Paths(reading, budget)
    if refuted := paths.refutation(promising=True):
        return _with_corner(refuted, reading, budget)
    if (
        found := by_special_sequences(claim, budget)
        or _degenerate(reading, budget)
        or _proof(reading, paths, budget.share(0.85))
    ):
        return found
    if refuted := paths.refutation(promising=False):
        return _with_corner(refuted, reading, budget)
    if paths.is_ambiguous:
        return "an order on the left only has two readings, and the claim was not proved for its every value"
    return "no constant was proved, and no path was found on which every constant fails"


def _proof(reading: Reading, paths: Paths, budget: Budget) -> Judgement | None:
    if not reading.approach.moving:
        return with_constant(_with_signs(reading, budget), budget)
    path = paths.admissible()
    return None if path is None else near_limits(reading, path, budget)


def _sizes(formula: Term) -> list[Term]:
    """The terms whose absolute value an explicit reading may take."""
    found = []
    for node in subterms(formula):
        if node.op in ORDERS:
            found.append(node.args[0])
        elif node.op == "==" and any(side.op in ORDERS for side in node.args):
            found += node.args
    return [term for term in found if not uses(term)]


def _with_signs(reading: Reading, budget: Budget) -> Reading:
    """O(g) speaks of |g|, which is easier to handle once g >= 0 is proved."""
    setting = reading.setting
    terms = _sizes(reading.claim.statement)
    for hypothesis in setting.hypotheses:
        terms += [*_sizes(hypothesis), *(hypothesis.args if hypothesis.op in UP_TO_CONSTANTS else ())]
    for term in dict.fromkeys(terms):
        fact = rel(term, ">=", 0)
        if setting.knows(term, ">=") or (
            can_sample(fact) and sampled(setting.lemma(fact), 8).fails(fact).any()
        ):
            continue
        setting = with_lemma(setting, [fact], budget) or setting
    return Reading(setting)


def _degenerate(reading: Reading, budget: Budget) -> Judgement | None:
    cited = routing.decide(reading.having_values(), limited(budget, LEMMA_WORK, 0.2)).judgement
    if cited is None or cited.verdict not in ("undefined", "vacuous"):
        return None
    return checked(
        Judgement(cited.verdict, reading.claim, cited.point, None, "orders.degenerate", (), (cited,))
    )


def _with_corner(refuted: Judgement, reading: Reading, budget: Budget) -> Judgement:
    """Where only a corner spoils the claim, the refutation carries a proof of the claim away from it."""
    claim = reading.claim
    for away in corner_ranges(reading, refuted.point) if refuted.verdict == "refuted" else ():
        if budget.exhausted:
            break
        narrowed = Reading(Setting(replace(claim, hypotheses=(*claim.hypotheses, *away))))
        share = Budget(budget.seconds / 3, min(budget.work / 3, _CORNER_WORK), budget)
        if (cited := attempted(claim, share, partial(_constant_only, narrowed, share)).judgement) is not None:
            return checked(replace(refuted, cites=(cited,))) or refuted
    return refuted


def _constant_only(reading: Reading, budget: Budget) -> Judgement | str:
    if Paths(reading, budget).refutation(promising=True):
        return ""
    return with_constant(reading, budget) or ""
