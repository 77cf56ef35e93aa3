"""Scalar claims with a series: one that diverges, a standard one, or one that only numbers can reach."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, product

from ...kernel.asymptotics.setting import Setting
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.inferences.reductions import is_closed
from ...kernel.inferences.series import MAX_DEGREE, STANDARD, by_table, standard_term
from ...kernel.integration.ranges import Range
from ...kernel.poly import NOUGHT, from_powers, quotient
from ...kernel.terms import ONE, Term, make, num, substitute, subterms
from .. import verdicts
from ..budget import Budget
from ..outcome import Outcome
from ..reducing import FAILURES, attempted, failing_at, limited
from ..sampling import short_points
from .closed import by_opposite, divergence, enclosures, may_fail, truth
from .integrands import inside_of
from .steps import Move, carried_out, totals

_SCALAR_WORK = 120  # most series that the scalar rules can do at all take less
_POINTS = 8
_POINT_WORK = 200


def decide(claim: Claim, budget: Budget) -> Outcome:
    """The scalar rules go first, briefly, and get what is left of the budget at the end."""
    outcome = verdicts.decide(claim, Budget(budget.seconds / 3, min(_SCALAR_WORK, budget.work / 2), budget))
    if outcome.judgement is None:
        share = budget.share(0.5)
        outcome = attempted(claim, share, lambda: _failure(claim, share) or _solved(claim, share) or "")
    return outcome if outcome.judgement else verdicts.decide(claim, budget)


def _failure(claim: Claim, budget: Budget) -> Judgement | None:
    if is_closed(claim):
        found = divergence(claim, budget)
        return found or (
            by_opposite(claim, budget, _solved) if truth(claim.statement, budget) is False else None
        )
    for point in islice(short_points(claim), _POINTS):
        is_suspect = may_fail(substitute(claim.statement, point), budget)
        if is_suspect and (found := failing_at(claim, point, limited(budget, _POINT_WORK))):
            return found
    return None


def _solved(claim: Claim, budget: Budget) -> Judgement | None:
    if not (nodes := totals(Claim(claim.statement))):
        return verdicts.decide(claim, budget).judgement
    on = Range(Setting(claim), nodes[0])
    moves = chain(islice(_standard(on), 1), () if on.node.free else enclosures(on.node, budget))
    return next(filter(None, (carried_out(on, move, budget.share(0.7), _solved) for move in moves)), None)


def _standard(on: Range) -> Iterator[Move]:
    """Divides the summand by the terms of each standard series, and sees whether a polynomial is left."""
    inside, k = inside_of(on), on.x
    for x, (row, series), shift in product(_ratios(on), enumerate(STANDARD), (0, -1, 1, -2, 2)):
        with suppress(*FAILURES):
            if on.low.op != "num" or on.low.value + shift < series.first:
                continue
            j = k + shift if shift else k
            rest = quotient(inside.normal(on.body), inside.normal(standard_term(series, x, j)))
            groups = inside.normal(substitute(rest.term, {k.value: k - shift})).collected(k.value)
            weights = [
                groups.pop(((k, degree),) if degree else (), NOUGHT) for degree in range(MAX_DEGREE + 1)
            ]
            while weights[1:] and not weights[-1]:
                weights.pop()
            if not groups:
                yield Move(
                    "series.standard",
                    by_table,
                    (num(row), x, num(shift), make("tuple", *(w.term for w in weights))),
                )


def _ratios(on: Range) -> list[Term]:
    """Candidates for x: each base with the index in its exponent, and the factor by which those grow."""
    bases = [
        node.args[0] for node in subterms(on.body) if node.op == "pow" and on.x.value in node.args[1].free
    ]
    found = [*(base for base in bases if on.x.value not in base.free), ONE]
    with suppress(*FAILURES):
        inside = inside_of(on)
        for monomial in inside.normal(on.body).collected(on.x.value):
            part = from_powers(
                pair for pair in monomial if pair[0].op == "exp" and pair[0].args[0].op != "loggamma"
            )
            ratio = quotient(inside.normal(substitute(part.term, {on.x.value: on.x + 1})), part).term
            found += [ratio, -ratio, make("sqrt", ratio)] if on.x.value not in ratio.free else []
    return list(dict.fromkeys(found))
