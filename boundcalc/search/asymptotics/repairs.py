"""Conditions under which a refuted order holds: a burn-in, or a range that keeps away from a corner."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from math import lcm

import numpy as np

from ...kernel.asymptotics.orders import BOTH, LOWER, UP_TO_CONSTANTS, UPPER, uses
from ...kernel.asymptotics.readings import Reading
from ...kernel.asymptotics.setting import Setting
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.context import Context
from ...kernel.interval import POSITIVE
from ...kernel.poly import Poly, from_powers, quotient
from ...kernel.terms import INF, ONE, Term, conjuncts, rel, substitute
from ...kernel.terms import product as total_product
from ..budget import Budget, OutOfBudget
from ..outcome import Outcome
from ..reducing import FAILURES
from .paths import Paths

_MOST_CONDITIONS = 3


def repairs(outcome: Outcome, budget: Budget) -> Iterator[Claim]:
    """Candidates, best first: the same statement with more hypotheses."""
    refuted = outcome.judgement
    if refuted is not None and refuted.inference == "orders.path" and refuted.verdict == "refuted":
        yield from (cited.claim for cited in refuted.cites)
        with suppress(OutOfBudget), np.errstate(all="ignore"):
            yield from list(islice(_burn_ins(refuted, budget, _MOST_CONDITIONS), 3))


def _burn_ins(refuted: Judgement, budget: Budget, depth: int) -> Iterator[Claim]:
    """Rules out the term that wins along the path, and goes on while another path is found."""
    claim = refuted.claim
    for condition in _conditions(refuted):
        narrowed = replace(claim, hypotheses=(*claim.hypotheses, condition))
        with suppress(*FAILURES):
            again = Paths(Reading(Setting(narrowed)), budget).refutation(promising=True)
            if again is None:
                yield narrowed
            elif depth > 1:
                yield from _burn_ins(again, budget, depth - 1)


def _conditions(refuted: Judgement) -> Iterator[Term]:
    """For each term of the smaller side that outgrows the larger side, that it is below a term of that."""
    reading = Reading(Setting(refuted.claim))
    germs, _, _ = reading.along(refuted.point, *refuted.evidence)
    context = reading.setting.context
    for small, large in _comparisons(refuted.claim.statement):
        with suppress(*FAILURES):
            parts = _summands(context, small)
            for part, bound in product(parts, _summands(context, large)):
                ratio = quotient(part, bound)
                if not parts[1:] and len(ratio.free) == 1:
                    continue  # log(T) <= 1 is no burn-in for T*log(T) = O(T)
                if germs.limit(substitute(part.term / large, refuted.point)) is INF and len(ratio) == 1:
                    yield _at_most_one(ratio)


def _comparisons(statement: Term) -> Iterator[tuple[Term, Term]]:
    for relation in conjuncts(statement):
        left, right = relation.args if len(relation.args) == 2 else (ONE, ONE)
        if right.op in UPPER | LOWER | BOTH and not uses(left):
            pair = left, right.args[0]
            yield from [pair] * (right.op not in LOWER) + [pair[::-1]] * (right.op not in UPPER)
        elif relation.op in UP_TO_CONSTANTS:
            yield from [(left, right)] * (relation.op != "gtrsim") + [(right, left)] * (
                relation.op != "lesssim"
            )


def _summands(context: Context, term: Term) -> list[Poly]:
    """A minimum is compared through each of its branches."""
    if term.op in ("min", "max"):
        return [part for arg in term.args for part in _summands(context, arg)]
    monomials = (from_powers(monomial) for monomial, _ in context.normal(term).ordered)
    return [part for part in monomials if context.sign(part) & POSITIVE]


def _at_most_one(ratio: Poly) -> Term:
    """H^(3/2)*S^(3/2)/sqrt(K) <= 1 is written K >= H^3*S^3."""
    (monomial,) = ratio.parts
    powers = sorted(((a, k) for a, k in monomial if a.free), key=lambda pair: (pair[0].size, repr(pair[0])))
    times = lcm(*(power.denominator for _, power in powers))
    top, bottom = (
        total_product(
            atom if power * sign * times == 1 else atom ** int(power * sign * times)
            for atom, power in powers
            if power * sign > 0
        )
        for sign in (1, -1)
    )
    return rel(top, "<=", ONE) if bottom is ONE else rel(bottom, ">=", top)
