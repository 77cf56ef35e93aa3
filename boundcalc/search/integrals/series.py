"""Scalar claims with a series: by its value, by numbers, or by the comparison and integral tests."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product

import numpy as np

from ...kernel.asymptotics.setting import Setting
from ...kernel.calculus import defined
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.context import EMPTY
from ...kernel.functions import exp
from ...kernel.inferences.series import MAX_DEGREE, STANDARD, by_domination, by_integral_test, by_table
from ...kernel.integration.ranges import Range, is_linear
from ...kernel.poly import NOUGHT, quotient
from ...kernel.terms import ONE, ZERO, Term, make, num, replace, substitute, subterms
from .. import verdicts
from ..budget import Budget, OutOfBudget
from ..outcome import Outcome
from ..reducing import FAILURES, attempted
from ..sampling import sampled
from .closed import enclosures
from .comparisons import Comparisons
from .deciding import failure, solved, taken_apart
from .integrands import inside_of
from .steps import Move, carried_out, totals

_SCALAR_WORK = 120  # most series that the scalar rules can do at all take less
_DEPTH = 5  # steps on one branch of a proof
_MOST_MAJORANTS = 3


def decide(claim: Claim, budget: Budget) -> Outcome:
    """The scalar rules go first, briefly, and get what is left of the budget at the end."""
    outcome = _briefly(claim, budget)
    if outcome.judgement is None:
        share = budget.share(0.6)
        outcome = attempted(
            claim, share, lambda: failure(claim, share, _solved) or _solved(claim, share) or ""
        )
    return outcome if outcome.judgement else verdicts.decide(claim, budget)


def _briefly(claim: Claim, budget: Budget) -> Outcome:
    return verdicts.decide(claim, Budget(budget.seconds / 3, min(_SCALAR_WORK, budget.work / 3), budget))


def _solved(claim: Claim, budget: Budget, depth: int = _DEPTH, may_compare: bool = True) -> Judgement | None:
    nodes = totals(Claim(claim.statement))
    if any(node.op == "integral" for node in nodes):
        return solved(claim, budget)
    if not nodes:
        return verdicts.decide(claim, budget).judgement
    if depth < _DEPTH and (found := _briefly(claim, budget).judgement):
        return found
    on = Range(Setting(claim), min(nodes, key=lambda node: bool(node.free)))
    for move in _moves(on, budget, may_compare) if depth else ():
        then = partial(_solved, depth=depth - 1, may_compare=may_compare and move.method is not by_domination)
        with suppress(OutOfBudget):
            if found := carried_out(on, move, budget.share(0.7), then):
                return found
    return None


def _moves(on: Range, budget: Budget, may_compare: bool) -> Iterator[Move]:
    yield from islice(standard_moves(on), 2)
    if not on.node.free:
        yield from enclosures(on.node, budget) if on.claim.statement.op != "==" else ()
        return
    yield from taken_apart(on)
    if is_linear(on.claim.statement, on.node):
        yield from islice(_integral_tests(on), 2)
        for larger in islice(Comparisons(on, budget).majorants(), _MOST_MAJORANTS * may_compare):
            yield Move("series.domination", by_domination, (larger,))


def _integral_tests(on: Range) -> Iterator[Move]:
    """Those whose conditions, and the claim that they leave, seem true."""
    for evidence in product((ONE, ZERO), (ZERO, ONE)):
        with suppress(*FAILURES):
            left, conditions, _ = by_integral_test(on, *evidence)
            at_start = sampled(conditions[0], 2, 100).margin(conditions[0].statement)[0]
            doubts = (sampled(claim, 4, 100).fails(claim.statement) for claim in (conditions[1], left))
            if not np.isnan(at_start).any() and not any(fails.any() for fails in doubts):
                yield Move("series.integral_test", by_integral_test, evidence)


def standard_moves(on: Range) -> Iterator[Move]:
    """Takes out the powers, divides by each standard coefficient, and looks for a polynomial."""
    k, ratio = on.x, _ratio(on.body, on.x)
    if on.low.op != "num":
        return
    powers = [node for node in subterms(on.body) if _exponent(node, k) is not None]
    inside = inside_of(on)
    for (row, series), shift in product(enumerate(STANDARD), (0, -1, 1, -2, 2)):
        with suppress(*FAILURES):
            if on.low.value + shift < series.first:
                continue
            x = ratio if series.stride == 1 else _root(ratio)
            rest = replace(on.body, {node: substitute(node, {k.value: num(-shift)}) for node in powers})
            rest = rest / x if series.offset else rest
            rest_in_j = quotient(inside.normal(rest), inside.normal(series.coefficient(k + shift))).term
            groups = inside.normal(substitute(rest_in_j, {k.value: k - shift})).collected(k.value)
            weights = [groups.pop(((k, n),) if n else (), NOUGHT) for n in range(MAX_DEGREE + 1)]
            while weights[1:] and not weights[-1]:
                weights.pop()
            if not groups and all(
                map(on.setting.context.plainly_true, defined(x, *(w.term for w in weights)))
            ):
                polynomial = make("tuple", *(weight.term for weight in weights))
                yield Move("series.standard", by_table, (num(row), x, num(shift), polynomial))


def _exponent(node: Term, k: Term) -> Term | None:
    """That of a power whose base is free of k, if k is in it."""
    is_power = node.op == "exp" or (node.op == "pow" and k.value not in node.args[0].free)
    return node.args[-1] if is_power and k.value in node.free and node.args[-1].op != "loggamma" else None


def _ratio(term: Term, k: Term) -> Term:
    """The factor by which the powers in a product grow from one term to the next."""
    if (power := _exponent(term, k)) is not None:
        step = EMPTY.normal(substitute(power, {k.value: k + 1}) - power).term
        return exp(step) if term.op == "exp" else term.args[0] ** step
    if term.op in ("mul", "div"):
        return make(term.op, *(_ratio(arg, k) for arg in term.args))
    return _ratio(term.args[0], k) if term.op == "neg" else ONE


def _root(ratio: Term) -> Term:
    """A square root, of either sign."""
    if ratio is ONE:
        return ONE
    if ratio.op == "pow" and ratio.args[1].op == "num" and ratio.args[1].value.p % 2 == 0:
        return ratio.args[0] ** num(ratio.args[1].value / 2)
    return make(ratio.op, *map(_root, ratio.args)) if ratio.op in ("mul", "div") else make("sqrt", ratio)
