"""Claims with integrals: refute at a point, or take the integrals one by one, by value or by bounds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np

from ...kernel.asymptotics.setting import Setting
from ...kernel.calculus import derivative
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.errors import Undefined
from ...kernel.functions import log
from ...kernel.ground import holds
from ...kernel.inferences import integrals as rules
from ...kernel.inferences.reductions import is_closed
from ...kernel.integration.ranges import Range
from ...kernel.interval import NIL
from ...kernel.poly import NOUGHT, from_powers
from ...kernel.terms import HALF, INF, ONE, ZERO, Term, make, num, rel, replace, substitute, subterms, var
from .. import routing
from ..budget import Budget, OutOfBudget
from ..reducing import FAILURES, LEMMA_WORK, by_cases, failing_at, limited, proof
from ..sampling import Samples, can_sample, exact_points, sampled, short_points
from .antiderivatives import Integrator
from .closed import by_opposite, divergence, enclosures, find_fault, may_fail, truth
from .comparisons import Comparisons
from .integrands import inside_of, kinks_of, on_one_branch
from .steps import Decider, Move, carried_out, totals
from .symbolic import sympy_primitive
from .unknowns import blind_moves, matters, within_sum

_DEPTH = 7  # steps on one branch of a proof
_POINT_WORK = 300
_BLURRED = 1e-3  # a relative error at which a sample says nothing
_SHORT_POINTS, _DIVERGENCE_POINTS = 60, 8


def decide_integrals(claim: Claim, budget: Budget) -> Judgement | str:
    if not totals(claim):
        return _within_sums(claim, budget) or "an integral within a binder was not evaluated"
    found = failure(claim, budget, solved) or solved(claim, budget)
    if found is None and is_closed(claim) and claim.statement.op != "==":
        found = by_opposite(claim, budget, solved)
    return found or "no antiderivative, and no bound that is good enough, was found"


def _within_sums(claim: Claim, budget: Budget) -> Judgement | None:
    for node in (node for node in subterms(claim.statement) if node.op == "sum"):
        with suppress(*FAILURES):
            on = Range(Setting(claim), node)
            for move in within_sum(on):
                return carried_out(on, move, budget)
    return None


def seems_true(claim: Claim) -> bool | None:
    """Whether no sample breaks it; None if there are no samples to go by. It is never a verdict."""
    if not claim.theories <= {"integrals"} or not can_sample(claim.statement):
        return None
    with np.errstate(all="ignore"), suppress(*FAILURES):
        samples = sampled(claim, 3.5, 60)
        margin, noise = samples.margin(claim.statement)
        if (noise < _BLURRED).any() and not np.isnan(margin).all():
            return not samples.fails(claim.statement).any()
    return None


def failure(claim: Claim, budget: Budget, prove: Decider) -> Judgement | None:
    """`refuted` or `undefined`, if a first look finds the claim so."""
    if is_closed(claim):
        if found := divergence(claim, budget):
            return found
        return by_opposite(claim, budget, prove) if truth(claim.statement, budget) is False else None
    suspects = _suspects(claim) if claim.theories <= {"integrals"} else ()
    for point in islice((p for p in suspects if may_fail(substitute(claim.statement, p), budget)), 3):
        if found := failing_at(claim, point, limited(budget, _POINT_WORK)):
            return found
    return None


def _suspects(claim: Claim) -> Iterator[dict[str, Term]]:
    points = list(islice(short_points(claim), _SHORT_POINTS))
    if can_sample(claim.statement):
        short = Samples({name: np.array([float(p[name].value) for p in points]) for name in claim.variables})
        yield from (
            points[place] for place in (np.flatnonzero(short.fails(claim.statement))[:2] if points else ())
        )
        for reach in (3.5, 9):
            samples = sampled(claim, reach, 200)
            margin, noise = samples.margin(claim.statement)
            worst = [place for place in np.argsort(margin + noise)[:2] if margin[place] < -noise[place]]
            yield from islice(exact_points(claim, samples, worst), 6)
    nodes = totals(Claim(claim.statement))
    outer = replace(claim.statement, dict.fromkeys(nodes, HALF))
    yield from (point for point in points[:_DIVERGENCE_POINTS] if _has_no_value(substitute(outer, point)))
    if any(node.op == "sum" for node in nodes):  # doubles do not reach the sum of a very slow series
        yield from points[:2]
    for point in points[:_DIVERGENCE_POINTS]:
        if any(find_fault(substitute(node, point)) for node in nodes):
            yield point


def _has_no_value(formula: Term) -> bool:
    try:
        holds(formula)
    except FAILURES as error:
        return isinstance(error, Undefined)
    return False


def solved(claim: Claim, budget: Budget, depth: int = _DEPTH) -> Judgement | None:
    """A proof; or any verdict that exact values give."""
    nodes = [node for node in totals(claim) if node.op == "integral"]
    if not nodes:
        return routing.decide(claim, budget).judgement
    if not depth:
        return None
    then = partial(solved, depth=depth - 1)
    try:
        on = Range(Setting(claim), min(nodes, key=partial(_urgency, claim)))
    except FAILURES:
        return None
    if (on.node.free or not can_sample(on.node)) and not _is_in_order(on, on.low, on.high, budget):
        if _is_in_order(on, on.high, on.low, budget):
            return carried_out(on, Move("integrals.reversal", rules.by_reversal), budget, then)
        return by_cases(claim, rel(on.low, "<=", on.high), budget, then)
    share = 0.6 if can_sample(on.node) else 0.9  # there is seldom a second move for an unknown function
    for move in _moves(on, budget):
        with suppress(OutOfBudget):
            if found := carried_out(on, move, limited(budget, np.inf, share), then):
                return found
    return _cut_at_crossing(on, budget, depth)


def _urgency(claim: Claim, node: Term) -> tuple[bool, bool, bool, int]:
    """Scalar integrals go first, the closed and short ones before the rest, and those that cancel go last."""
    is_blind = not can_sample(node)
    return is_blind, is_blind and not matters(claim.statement, node), bool(node.free), node.size


def _is_in_order(on: Range, low: Term, high: Term, budget: Budget) -> bool:
    if len(on.finite) < 2 or on.setting.knows(high - low, ">="):
        return True
    return proof(on.setting.lemma(rel(low, "<=", high)), limited(budget, LEMMA_WORK)) is not None


def _moves(on: Range, budget: Budget) -> Iterator[Move]:
    """Exact values come first where the claim may be tight, and numbers where it has no variables."""
    claim = on.claim
    if not can_sample(on.node) and on.node.args[0].op != "integral":
        with suppress(*FAILURES):
            yield from blind_moves(on, [node for node in totals(claim) if node.op == "integral"])
        return
    is_equation = any(n.op == "==" and on.node in subterms(n) for n in subterms(claim.statement))
    in_statement = on.node in subterms(claim.statement)
    numerical = enclosures(on.node, budget) if not on.node.free and in_statement else iter(())
    if not is_equation:
        yield from islice(numerical, 1)
    if not on.node.free and len(on.finite) == 2 and on.setting.knows(on.low - on.high, ">"):
        yield Move("integrals.reversal", rules.by_reversal)
        return
    exact = list(exact_moves(on))
    yield from exact
    is_elementary = exact and not any(n.op == "erfc" for n in subterms(exact[0].evidence[0]))
    if is_elementary and on.node.free and exact[0].method is rules.by_antiderivative and len(on.finite) == 2:
        return  # a bound would leave a claim that is no easier
    yield from numerical if not is_equation else ()
    yield from _rewritings(on) if in_statement and (not exact or any(kinks_of(on))) else ()
    if is_equation and not exact:
        yield from from_sympy(on, budget)
    with suppress(*FAILURES):
        yield from islice(Comparisons(on, budget).moves(), 6) if in_statement else ()
    if any(node.op == "sum" for node in subterms(claim.statement)):
        yield from (Move("integrals.staircase", rules.by_staircase, (num(trend),)) for trend in (-1, 1))
    if not is_equation and not exact:
        yield from from_sympy(on, budget)


def exact_moves(on: Range) -> Iterator[Move]:
    with suppress(*FAILURES):
        if on.setting.knows(on.low - on.high, "==") if len(on.finite) == 2 else False:
            yield Move("integrals.antiderivative", rules.by_antiderivative, (ZERO,))
    with suppress(*FAILURES):
        if (primitive := Integrator(inside_of(on), on.x).primitive(on_one_branch(on))) is not None:
            yield Move("integrals.antiderivative", rules.by_antiderivative, (primitive,))
            return
    with suppress(*FAILURES):
        yield from _by_euler(on)


def from_sympy(on: Range, budget: Budget) -> Iterator[Move]:
    if (primitive := sympy_primitive(inside_of(on), on.body, on.x, budget)) is not None:
        yield Move("integrals.antiderivative", rules.by_antiderivative, (primitive,))


def _by_euler(on: Range) -> Iterator[Move]:
    """The gamma and beta integrals, which the logarithm of the integrand shows."""
    inside, x = inside_of(on), on.x
    groups = inside.normal(on.body).collected(x.value)
    if on.low is not ZERO or on.high not in (ONE, INF) or len(groups) != 1:
        return
    ((monomial, scale),) = groups.items()
    logarithm = inside.normal(log(from_powers(monomial).term)).collected(x.value)
    power = logarithm.pop(((log(x), 1),), NOUGHT)
    if len(logarithm) != 1:
        return
    ((monomial, rate),) = logarithm.items()
    other = from_powers(monomial).term
    if on.high is INF:
        order = inside.normal(x * derivative(other, x.value) / other)
        yield Move("integrals.gamma", rules.by_gamma, (scale.term, power.term, (-rate).term, order.term))
    elif other is inside.normal(log(1 - x)).term:
        yield Move("integrals.beta", rules.by_beta, (scale.term, power.term, rate.term))


def _rewritings(on: Range) -> Iterator[Move]:
    """Cuts at kinks; the difference from another integral; and factors that are free of x taken out."""
    with suppress(*FAILURES):
        inside = inside_of(on)
        for node, a, b in kinks_of(on):
            if node in subterms(on_one_branch(on)):
                tie = inside.assume(rel(a, "==", b))
                points = [
                    limit.value.term for _, limit in tie.solved(on.x.value) if limit and limit.signs == NIL
                ]
                yield from (Move("integrals.cut", rules.by_cut, (point,)) for point in points[:1])
                return
    yield from taken_apart(on)
    yield from _scalings(on)
    for other in totals(on.claim):
        if other.op == "integral" and other.args[2:] == on.node.args[2:] and other is not on.node:
            body = substitute(other.args[0], {other.args[1].value: on.x})
            if on.body.op != "add" or on.body.args[-1] is not -body:
                parts = make("tuple", ONE, ONE), make("tuple", body, on.body - body)
                yield Move("integrals.linearity", rules.by_linearity, parts)


def taken_apart(on: Range) -> Iterator[Move]:
    """One integral or series for each term of the body, with the factors that are free of x taken out."""
    with suppress(*FAILURES):
        groups = inside_of(on).normal(on.body).collected(on.x.value)
        weights, bodies = [c.term for c in groups.values()], [from_powers(m).term for m in groups]
        if (
            len(groups) > 1
            or (groups and on.body.free - bodies[0].free - on.x.free)
            or any(w.free for w in weights)
        ):
            parts = make("tuple", *weights), make("tuple", *bodies)
            yield Move("integrals.linearity", rules.by_linearity, parts)


def _scalings(on: Range) -> Iterator[Move]:
    """x = c*u, where that leaves the other variables only as factors."""
    context = on.setting.context
    names = [var(name) for name in sorted(on.node.free)]
    for scale in dict.fromkeys([*on.finite, *names, *(v**k for v in names for k in (-1, HALF, -HALF))]):
        with suppress(*FAILURES):
            if scale.free and on.setting.knows(scale, ">"):
                positive = (
                    [rel(on.x, ">", 0)] if on.low is not -INF and on.setting.knows(on.low, ">=") else []
                )
                body = context.assume(*positive).normal(substitute(on.body, {on.x.value: scale * on.x}))
                moving = [from_powers(monomial).free - on.x.free for monomial in body.collected(on.x.value)]
                if not any(moving) and not any(context.normal(end / scale).free for end in on.finite):
                    yield Move("integrals.scaling", rules.by_scaling, (scale,))
                    return


def _cut_at_crossing(on: Range, budget: Budget, depth: int) -> Judgement | None:
    with suppress(*FAILURES):
        for point in Comparisons(on, budget).crossings() if depth == _DEPTH else ():
            return carried_out(
                on, Move("integrals.cut", rules.by_cut, (point,)), budget, partial(solved, depth=depth - 1)
            )
    return None
