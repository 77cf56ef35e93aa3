"""Integrals and series with no variables: their enclosures, and their divergence."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import ctx, fmpq

from ...kernel.ball import rational
from ...kernel.calculus import defined
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.context import EMPTY
from ...kernel.inferences.integrals import by_enclosure
from ...kernel.inferences.reductions import admissibility, is_closed, opposite
from ...kernel.integration.divergence import fault_near
from ...kernel.integration.values import Closed, enclosure
from ...kernel.interval import NIL
from ...kernel.poly import base_poly, factor
from ...kernel.terms import INF, RELATIONS, ZERO, Term, num, rel
from ...numerics.decimals import round_each_way, rounded
from ..budget import Budget
from ..reducing import FAILURES, LEMMA_WORK, checked, limited, proof, spend
from .steps import Decider, Move, totals

_ACCURACIES = ((64, 6), (96, 18), (256, 60))  # bits of working precision, and the digits to expect
_NUMERICAL_WORK = 10


def enclosures(node: Term, budget: Budget) -> Iterator[Move]:
    """Ever narrower ones."""
    for precision, digits in _ACCURACIES:
        spend(budget, _NUMERICAL_WORK)
        try:
            ball = enclosure(node, precision)
        except FAILURES:
            return
        with ctx.workprec(precision):
            if type(ball) is not fmpq and ball.rel_accuracy_bits() < 4 * digits:
                ends = [
                    rounded(rational(end), digits, way)
                    for end, way in ((ball.lower(), -1), (ball.upper(), 1))
                ]
            else:
                ends = [end.fraction for end in round_each_way(ball, digits)[:2]]
        yield Move("integrals.numerical", by_enclosure, (*map(num, ends), num(precision)))


def truth(formula: Term, budget: Budget) -> bool | None:
    for precision, _ in _ACCURACIES[::2]:
        spend(budget, _NUMERICAL_WORK)
        try:
            with ctx.workprec(precision):
                if (answer := Closed().truth(formula)) is not None:
                    return answer
        except FAILURES:
            break
    return None


def may_fail(formula: Term, budget: Budget) -> bool:
    """Whether a first enclosure shows it false, or cannot be had."""
    spend(budget, _NUMERICAL_WORK)
    with suppress(*FAILURES), ctx.workprec(_ACCURACIES[0][0]):
        return Closed().truth(formula) is False
    return True


def by_opposite(claim: Claim, budget: Budget, prove: Decider) -> Judgement | None:
    cited = prove(opposite(claim), budget)
    if cited is None or cited.verdict != "proved":
        return None
    return checked(Judgement("refuted", claim, inference="reductions.negation", cites=(cited,)))


def find_fault(node: Term) -> tuple[Term, int, str] | None:
    """A point and a side on which an integral or series diverges or has no value, and which of the two."""
    for point, side in _suspects(node):
        with suppress(*FAILURES):
            if fault := fault_near(node, point, side):
                return point, side, fault
    return None


def _suspects(node: Term) -> Iterator[tuple[Term, int]]:
    """The ends, and the points where a condition for the body to be defined is on its edge."""
    body, x, low, high = node.args
    yield from ((end, 0) for end in (high, low) if end in (INF, -INF))
    if node.op == "sum":
        return
    points = [end for end in (low, high) if end not in (INF, -INF)]
    with suppress(*FAILURES):
        for condition in (c for c in defined(body) if c.op in RELATIONS):
            for atom, _ in factor(EMPTY.normal(condition.args[0] - condition.args[1]))[1]:
                zero = EMPTY.assume(rel(base_poly(atom).term, "==", 0))
                points += [
                    limit.value.term for _, limit in zero.solved(x.value) if limit and limit.signs == NIL
                ]
    yield from ((point, side) for point in dict.fromkeys([*points, ZERO]) for side in (1, -1))


def divergence(claim: Claim, budget: Budget) -> Judgement | None:
    for node in totals(Claim(claim.statement)) if is_closed(claim) else ():
        spend(budget)
        if (fault := find_fault(node)) and (
            cited := proof(admissibility(claim), limited(budget, LEMMA_WORK))
        ):
            evidence = node, fault[0], num(fault[1])
            return checked(Judgement("undefined", claim, {}, None, "integrals.divergent", evidence, (cited,)))
    return None
