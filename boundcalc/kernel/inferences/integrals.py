"""Verdicts on claims with integrals. Each inference deals with one integral, which is its first evidence.

Its citations are the claim that is left, then the conditions that a `Step` lists, then any lemmas on signs.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from flint import ctx

from ..asymptotics.setting import ESTABLISHED, Setting
from ..calculus import derivative, smooth
from ..certificate import Judgement
from ..claim import Claim
from ..errors import require
from ..functions import exp
from ..integration.divergence import fault_near
from ..integration.ranges import Range, has_value
from ..integration.values import enclosure
from ..operators import TERM
from ..sorts import sort_of
from ..terms import INF, ONE, ZERO, Term, make, rel, substitute, total
from . import inference
from .reductions import check_needed

MAX_PRECISION = 2048


class Step(NamedTuple):
    """With a `value`, the claim that is left has the same verdict. Else only a proof carries over."""

    left: Claim
    conditions: tuple[Claim, ...] = ()
    value: Term | None = None


Method = Callable[..., Step]  # of a `Range` and the rest of the evidence


def check_step(judgement: Judgement, method: Method, op: str, conditions: int) -> None:
    (node, *evidence), (left, *others) = judgement.evidence, judgement.cites
    require(node.op == op or not op, "the inference is for another operator")
    require(len(evidence) + 1 == method.__code__.co_argcount, "the evidence does not suit the inference")
    step = method(Range(Setting(judgement.claim, others[conditions:]), node), *evidence)
    for cited, wanted in zip(others[:conditions], step.conditions, strict=True):
        require(
            cited.claim == wanted and cited.verdict in (*ESTABLISHED, "vacuous"), "a condition is not proved"
        )
    require(left.claim == step.left and left.verdict == judgement.verdict, "the claim that is left differs")
    require(step.value is not None or judgement.verdict == "proved", "bounds can only prove a claim")
    require(judgement.point == ({} if judgement.verdict == "proved" else left.point), "the points differ")


def by_antiderivative(on: Range, primitive: Term) -> Step:
    value, strict = on.rise(_term(primitive))
    conditions = on.outside(*has_value(value), strict=strict), on.inside(*on.slope(primitive, "=="))
    value = on.simplified(value)
    return Step(on.equal_to(value), conditions, value)


@inference
def antiderivative(judgement: Judgement) -> None:
    """The fundamental theorem of calculus, with a limit at each end where one is needed."""
    check_step(judgement, by_antiderivative, "integral", 2)


def by_comparison(on: Range, lower: Term, upper: Term) -> Step:
    """`-inf` or `inf` leaves a side open, which only a proper integral allows."""
    bounds, facts, strict = [], has_value(on.body), False
    for primitive, op, infinity in ((lower, ">=", -INF), (upper, "<=", INF)):
        bound, needs_room = (infinity, False) if primitive is infinity else on.rise(_term(primitive))
        facts += [] if primitive is infinity else on.slope(primitive, op)
        bounds.append(bound)
        strict |= needs_room
    is_open = lower is -INF or upper is INF
    require(on.is_proper or not is_open, "the integral may diverge")
    inside = on.inside(*facts or [rel(0, "==", 0)])
    whole = on.inside(*has_value(on.body) if is_open else [], rel(0, "==", 0), closed=True)
    return Step(
        on.between(*map(on.simplified, bounds)),
        (on.outside(*has_value(*bounds), strict=strict), inside, whole),
    )


@inference
def comparison(judgement: Judgement) -> None:
    """An integrand between two derivatives has an integral, which lies between theirs."""
    check_step(judgement, by_comparison, "integral", 3)


def by_enclosure(on: Range, low: Term, high: Term, precision: Term) -> Step:
    require(all(term.op == "num" for term in (low, high, precision)) and not on.node.free, "not numbers")
    require(32 <= precision.value <= MAX_PRECISION, "the precision is past the limits")
    ball = enclosure(on.node, int(precision.value))
    with ctx.workprec(int(precision.value)):
        require(low.value <= ball and ball <= high.value, "the value is not seen to lie in that interval")
    return Step(on.between(low, high))


@inference
def numerical(judgement: Judgement) -> None:
    """Ball arithmetic encloses an integral or a series that has no variables."""
    check_step(judgement, by_enclosure, "", 0)


def by_gamma(on: Range, scale: Term, power: Term, rate: Term, order: Term) -> Step:
    """The integrand is scale*x^power*exp(-rate*x^order), from 0 to infinity."""
    on.check_terms(*map(_term, (scale, power, rate, order)), with_index=False)
    require(on.low is ZERO and on.high is INF, "the range is not from 0 to infinity")
    shape = (power + 1) / order
    value = scale * exp(make("loggamma", shape)) / (order * rate**shape)
    signs = rel(power, ">", -1), rel(rate, ">", 0), rel(order, ">", 0)
    same = rel(on.body, "==", scale * on.x**power * exp(-rate * on.x**order))
    return Step(on.equal_to(value), (on.outside(*signs, *has_value(scale)), on.inside(same)), value)


@inference
def gamma(judgement: Judgement) -> None:
    """Euler's integral for the gamma function."""
    check_step(judgement, by_gamma, "integral", 2)


def by_beta(on: Range, scale: Term, first: Term, second: Term) -> Step:
    """The integrand is scale*x^first*(1 - x)^second, from 0 to 1."""
    on.check_terms(*map(_term, (scale, first, second)), with_index=False)
    require(on.low is ZERO and on.high is ONE, "the range is not from 0 to 1")
    a, b, both = (
        make("loggamma", on.simplified(shape)) for shape in (first + 1, second + 1, first + second + 2)
    )
    value = scale * exp(a + b - both)
    signs = rel(first, ">", -1), rel(second, ">", -1)
    same = rel(on.body, "==", scale * on.x**first * (1 - on.x) ** second)
    return Step(on.equal_to(value), (on.outside(*signs, *has_value(scale)), on.inside(same)), value)


@inference
def beta(judgement: Judgement) -> None:
    """Euler's integral for the beta function."""
    check_step(judgement, by_beta, "integral", 2)


def by_cut(on: Range, point: Term) -> Step:
    on.check_terms(_term(point), with_index=False)
    body, index = on.node.args[:2]
    return Step(
        on.rewritten(
            make("integral", body, index, on.low, point) + make("integral", body, index, point, on.high)
        )
    )


@inference
def cut(judgement: Judgement) -> None:
    """The integral from a to b is that from a to c plus that from c to b, wherever c lies, if those exist."""
    check_step(judgement, by_cut, "integral", 0)


def by_reversal(on: Range) -> Step:
    require(len(on.finite) == 2, "an end is infinite")
    return Step(on.rewritten(-make("integral", *on.node.args[:2], on.high, on.low)))


@inference
def reversal(judgement: Judgement) -> None:
    check_step(judgement, by_reversal, "integral", 0)


def by_scaling(on: Range, scale: Term) -> Step:
    on.check_terms(_term(scale), with_index=False)
    low, high = (on.simplified(end / scale) if end in on.finite else end for end in (on.low, on.high))
    scaled = make("integral", substitute(on.body, {on.x.value: scale * on.x}), on.x, low, high)
    return Step(on.rewritten(scale * scaled), (on.outside(rel(scale, ">", 0)),))


@inference
def scaling(judgement: Judgement) -> None:
    """The change of variable x = c*u, for c > 0."""
    check_step(judgement, by_scaling, "integral", 1)


def by_linearity(on: Range, weights: Term, bodies: Term) -> Step:
    require(weights.op == bodies.op == "tuple" and weights.args, "those are not two lists")
    on.check_terms(*map(_term, weights.args), with_index=False)
    on.check_terms(*map(_term, bodies.args))
    pairs = list(zip(weights.args, bodies.args, strict=True))
    parts = [make(on.node.op, body, on.x, on.low, on.high) for _, body in pairs]
    value = total(
        part if weight is ONE else weight * part for (weight, _), part in zip(pairs, parts, strict=True)
    )
    same = rel(on.body, "==", total(weight * body for weight, body in pairs))
    order = on.outside() if on.node.op == "integral" else on.setting.lemma(rel(0, "==", 0))
    return Step(on.rewritten(value), (order, on.inside(same)))


@inference
def linearity(judgement: Judgement) -> None:
    """A combination of integrals, or of sums, that exist is the integral or sum of the combination."""
    check_step(judgement, by_linearity, "", 2)


def by_staircase(on: Range, trend: Term) -> Step:
    """`trend` is 1 for an integrand that rises, and -1 for one that falls."""
    require(len(on.finite) == 2 and trend.op == "num" and trend.value in (1, -1), "that is no staircase")
    require(on.is_proper, "the integrand may jump")
    slope = rel(trend * derivative(on.body, on.x.value), ">=", 0)
    left, right = (make("sum", on.body, on.x, on.low + step, on.high + (step - 1)) for step in (0, 1))
    conditions = (
        on.outside(*on.whole_ends),
        on.inside(*smooth(on.body, on.x.free), slope),
        on.inside(*has_value(on.body), rel(0, "==", 0), closed=True),
    )
    return Step(on.between(*((left, right) if trend is ONE else (right, left))), conditions)


@inference
def staircase(judgement: Judgement) -> None:
    """The integral test: a monotone integrand lies between its values at the ends of each unit step."""
    check_step(judgement, by_staircase, "integral", 3)


@inference
def divergent(judgement: Judgement) -> None:
    """On one side of a point of its range, the body has no value, or keeps one sign and is too large."""
    (node, point, side), (admissible,) = judgement.evidence, judgement.cites
    check_needed(judgement, node, admissible)
    require(node.op in ("integral", "sum") and side.op == "num", "that is no integral or series")
    require(sort_of(point) == TERM or point in (INF, -INF), "that is no point")
    require(fault_near(node, point, int(side.value)), "nothing is seen to be wrong there")


def _term(evidence: Term) -> Term:
    require(sort_of(evidence) == TERM, "the evidence is no term")
    return evidence
