"""What the provers share that reduce a claim about limits, orders or integrals to simpler ones."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

import numpy as np

from ..kernel.asymptotics.scale import Unsettled
from ..kernel.asymptotics.setting import Setting, is_infinite_total
from ..kernel.ball import watched
from ..kernel.certificate import Judgement
from ..kernel.claim import Claim
from ..kernel.errors import Rejected, Undecided, Undefined
from ..kernel.inferences.reductions import at_point, branches, has_value
from ..kernel.terms import Term, subterms
from . import routing
from .budget import Budget, OutOfBudget
from .inquiry import GRACE, accepted
from .outcome import Outcome

T = TypeVar("T")

LEMMA_WORK = 150  # for a side condition, which is easy if it is true
CHECK_WORK = 3  # what one expansion or one batch of samples costs
MOST_LEMMAS = 6
_LEAST_WORK = 12  # shares of shares must still pay for a condition that is evident
_WORK_PER_PULSE = 1 / 40  # the kernel's loops call back about this often in a unit of work
FAILURES = (Rejected, Undecided, Undefined, RecursionError)


def attempted(claim: Claim, budget: Budget, method: Callable[[], Judgement | str]) -> Outcome:
    """Runs a method within the budget. It gives an accepted judgement, or the reason why it has none."""

    def watch() -> None:
        budget.spend(_WORK_PER_PULSE)
        if time.monotonic() > budget.deadline + GRACE or budget.work < -LEMMA_WORK:
            raise OutOfBudget

    try:
        with np.errstate(all="ignore"), watched(watch):
            found = method()
    except OutOfBudget:
        found = ran_out(budget)
    except Undecided as error:
        found = str(error)
    except (Undefined, RecursionError):
        found = "the methods ran out"
    return Outcome(claim, reason=found) if isinstance(found, str) else Outcome(claim, found)


def ran_out(budget: Budget) -> str:
    return f"the {'work budget' if budget.work <= 0 else 'time'} ran out"


def spend(budget: Budget, work: float = CHECK_WORK) -> None:
    if budget.exhausted:
        raise OutOfBudget
    budget.spend(work)


def limited(budget: Budget, work: float, share: float = 0.5) -> Budget:
    """At most so much work, and at most a share of all that is left."""
    spend(budget, 1)
    return Budget(budget.seconds * share, min(work, max(budget.work * share, _LEAST_WORK)), budget)


def checked(judgement: Judgement) -> Judgement | None:
    with suppress(Rejected):
        return accepted(judgement).judgement
    return None


def _has_total(formula: Term) -> bool:
    return any(map(is_infinite_total, subterms(formula)))


def proof(claim: Claim, budget: Budget) -> Judgement | None:
    """Unlike `routing.prove`, it lets a series reach the methods for series."""
    outcome = (routing.decide if _has_total(claim.statement) else routing.prove)(claim, budget)
    return outcome.judgement if outcome.verdict == "proved" else None


def with_lemma(setting: Setting, facts: Iterable[Term], budget: Budget) -> Setting | None:
    """The setting with the first of these facts that can be proved."""
    names = set(setting.claim.variables)
    for fact in facts:
        is_new = fact.free <= names and fact not in setting.facts
        work = LEMMA_WORK * (3 if _has_total(fact) else 1)
        if is_new and (lemma := proof(setting.lemma(fact), limited(budget, work))):
            return Setting(setting.claim, [*setting.lemmas, lemma])
    return None


def settling(setting: Setting, budget: Budget, work: Callable[[Setting], T]) -> tuple[Setting, T]:
    """Does work that may stop for want of a sign. Each such sign is proved, and the work begins again."""
    while True:
        spend(budget)
        try:
            return setting, work(setting)
        except Unsettled as error:
            better = with_lemma(setting, error.facts, budget) if len(setting.lemmas) < MOST_LEMMAS else None
            if better is None:
                raise
            setting = better


def failing_at(claim: Claim, point: dict[str, Term], budget: Budget) -> Judgement | None:
    """`refuted` or `undefined`, if the claim is so with these numbers."""
    cited = routing.decide(at_point(claim, point), budget).judgement
    if cited is None or cited.verdict not in ("refuted", "undefined"):
        return None
    return checked(Judgement(cited.verdict, claim, point, inference="reductions.instance", cites=(cited,)))


def by_cases(
    claim: Claim, test: Term, budget: Budget, prove: Callable[[Claim, Budget], Judgement | None]
) -> Judgement | None:
    cites = [proof(has_value(claim, test), limited(budget, LEMMA_WORK))]
    for share, branch in zip((0.6, 1.0), branches(claim, test), strict=True):
        if cites[-1]:
            cites.append(prove(branch, budget.share(share)))
    if None in cites:
        return None
    parts = tuple(filter(None, cites))
    return checked(Judgement("proved", claim, inference="reductions.cases", evidence=(test,), cites=parts))
