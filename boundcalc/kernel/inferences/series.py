"""Infinite sums: the standard power series, and the comparison and integral tests."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..asymptotics.setting import restated
from ..calculus import continuous, derivative, smooth
from ..certificate import Judgement
from ..errors import require
from ..functions import exp, log
from ..integration.ranges import Range, has_value
from ..sorts import scalar_sort
from ..terms import INF, ONE, ZERO, Term, all_of, make, num, rel, substitute, total, var
from . import inference
from .integrals import Step, check_step

MAX_DEGREE, MAX_SKIPPED = 8, 40


class PowerSeries(NamedTuple):
    """The sum of coefficient(k)*x^(stride*k + offset) from k = `first` on is `value(x)`."""

    coefficient: Callable[[Term], Term]
    value: Callable[[Term], Term]
    first: int = 0
    stride: int = 1
    offset: int = 0
    is_entire: bool = True  # otherwise it needs |x| < 1


def _over_factorial(n: Term) -> Term:
    return 1 / make("factorial", n)


STANDARD = (
    PowerSeries(_over_factorial, exp),
    PowerSeries(lambda k: num(1), lambda x: 1 / (1 - x), is_entire=False),
    PowerSeries(lambda k: 1 / k, lambda x: -log(1 - x), first=1, is_entire=False),
    PowerSeries(lambda k: _over_factorial(2 * k), lambda x: make("cosh", x), stride=2),
    PowerSeries(lambda k: _over_factorial(2 * k + 1), lambda x: make("sinh", x), stride=2, offset=1),
)


def _term(series: PowerSeries, x: Term, k: Term) -> Term:
    power = k if series.stride == 1 else series.stride * k
    return series.coefficient(k) * _spread(x, power + series.offset if series.offset else power)


def _spread(x: Term, n: Term) -> Term:
    """x^n for a whole n >= 0, with the power taken to each factor, which needs no signs."""
    if x.op in ("mul", "div"):
        return make(x.op, *(_spread(arg, n) for arg in x.args))
    is_whole_power = x.op == "pow" and x.args[1].op == "num" and x.args[1].value.q == 1
    return x.args[0] ** (x.args[1] * n) if is_whole_power else x**n


def by_table(on: Range, row: Term, x: Term, shift: Term, weights: Term) -> Step:
    """With j = k + shift, the k-th term is the j-th of a standard series times a polynomial in j.

    `weights` are its coefficients. A power series may be differentiated term by term, so x*d/dx
    gives each factor j.
    """
    require(on.high is INF and row.op == shift.op == on.low.op == "num", "the series has no fixed start")
    require(row.value in range(len(STANDARD)) and weights.op == "tuple", "there is no such series")
    require(all(scalar_sort(term) == "t" for term in (x, *weights.args)), "the evidence is no term")
    on.check_terms(x, *weights.args, with_index=False)
    series, start = STANDARD[int(row.value)], on.low.value + shift.value
    require(shift.value.q == start.q == 1 and 0 <= start - series.first <= MAX_SKIPPED, "it starts elsewhere")
    require(0 < len(weights.args) <= MAX_DEGREE + 1, "the polynomial is too long")

    def weighted(j: Term) -> Term:
        polynomial = total(w * j**degree if degree else w for degree, w in enumerate(weights.args))
        return polynomial * _term(series, x, j)

    u, parts = var("u"), []
    moment = series.value(u)
    for weight in weights.args:
        parts.append(weight * substitute(moment, {"u": x}))
        moment = (u * derivative(moment, "u") - series.offset * moment) / series.stride
    parts += [-weighted(num(j)) for j in range(series.first, int(start))]
    radius = [] if series.is_entire else [rel(x, ">", -1), rel(x, "<", 1)]
    same = rel(on.body, "==", weighted(on.x + shift if shift.value else on.x))
    conditions = on.outside(*radius, *has_value(x, *weights.args)), on.inside(same)
    value = on.setting.context.normal(total(parts)).term
    return Step(on.equal_to(value), conditions, value)


@inference
def standard(judgement: Judgement) -> None:
    check_step(judgement, by_table, "sum", 2)


def by_domination(on: Range, larger: Term) -> Step:
    require(on.high is INF and scalar_sort(larger) == "t", "that is no series")
    on.check_terms(larger)
    between = on.inside(rel(on.body, ">=", 0), rel(on.body, "<=", larger))
    left = on.at_either(ZERO, make("sum", larger, on.x, on.low, INF))
    return Step(left, (on.outside(*on.whole_ends), between))


@inference
def domination(judgement: Judgement) -> None:
    """The comparison test: terms between 0 and those of a convergent series have a sum below its sum."""
    check_step(judgement, by_domination, "sum", 2)


def integral_bounds(on: Range, back: Term, has_floor: Term) -> tuple[Term, Term, Term]:
    """`(start, least, most)` for terms that do not rise from `back` steps before the first, which is 0 or 1.

    The sum is at least 0 or, if `has_floor` is 1, at least their integral from the first index on.
    """
    require(on.high is INF and {back, has_floor} <= {ZERO, ONE}, "that is no integral test")
    start = on.simplified(on.low - 1) if back is ONE else on.low
    tail, whole = (make("integral", on.body, on.x, low, INF) for low in (on.low, start))
    most = whole if back is ONE else substitute(on.body, {on.x.value: on.low}) + tail
    return start, tail if has_floor is ONE else ZERO, most


def by_integral_test(on: Range, back: Term, has_floor: Term) -> Step:
    start, least, most = integral_bounds(on, back, has_floor)
    x, body = on.x, on.body
    require(scalar_sort(body) and continuous(body, x.value), "the terms may jump")
    at_start = on.outside(*on.whole_ends, *has_value(substitute(body, {x.value: start})))
    falling = all_of([*has_value(body), *smooth(body, x.free), rel(derivative(body, x.value), "<=", 0)])
    beyond = restated(on.claim, falling, [*on.setting.plain, rel(x, ">", start)])  # at every real x
    return Step(on.at_either(least, most), (at_start, beyond))


@inference
def integral_test(judgement: Judgement) -> None:
    """Over each unit step, a function that does not rise lies between its values at the two ends."""
    check_step(judgement, by_integral_test, "sum", 2)
