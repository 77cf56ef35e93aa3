"""The sums of the standard power series."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..calculus import derivative
from ..certificate import Judgement
from ..errors import require
from ..functions import exp, log
from ..integration.ranges import Range, has_value
from ..sorts import scalar_sort
from ..terms import INF, Term, make, num, rel, substitute, total, var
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


def standard_term(series: PowerSeries, x: Term, k: Term) -> Term:
    power = (
        k if series.stride == 1 else series.stride * k + series.offset if series.offset else series.stride * k
    )
    return series.coefficient(k) * x**power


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
        return total(w * j**degree if degree else w for degree, w in enumerate(weights.args)) * standard_term(
            series, x, j
        )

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
