"""Proofs for all large T or small delta: by an expansion, or from a threshold on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from ...kernel.asymptotics.orders import uses
from ...kernel.asymptotics.readings import Reading
from ...kernel.asymptotics.scale import Unsettled
from ...kernel.asymptotics.setting import Setting
from ...kernel.certificate import Judgement
from ...kernel.errors import Undecided, Undefined
from ...kernel.functions import log
from ...kernel.inferences.orders import Choice
from ...kernel.poly import NOUGHT, quotient
from ...kernel.terms import INF, ONE, ZERO, Term, make, num, rel, subterms, var
from ..budget import Budget, OutOfBudget
from ..reducing import checked, settling, spend
from .constants import PLAIN, shapes, with_constant
from .measuring import SHORT, scaled

_LITTLE = frozenset({"littleo"})
_THRESHOLDS = (16, 10**4)


def near_limits(reading: Reading, path: dict[str, Term], budget: Budget) -> Judgement | None:
    """`path` is admissible, which shows that the claim says something."""
    if reading.is_scalar and (found := _by_expansion(reading, path, budget)):
        return found
    bases = [base for base in _neighbourhoods(reading) if _holds_near(reading, base)]
    for place, base in enumerate(bases):
        with suppress(OutOfBudget):
            if found := with_constant(reading, budget.share(1 / min(3, len(bases) - place)), base, path):
                return found
    return None


def _confirm(choice: Choice, setting: Setting) -> None:
    reading = Reading(setting)
    reading.approach.confirm(reading.fixed, choice.explicit(reading).statement)


def _by_expansion(reading: Reading, path: dict[str, Term], budget: Budget) -> Judgement | None:
    for shape in islice(shapes(reading, PLAIN), 40):
        for choice in _multiples(reading, shape, budget):
            with suppress(Undecided, Undefined):
                setting, _ = settling(reading.setting, budget, partial(_confirm, choice))
                parts = "orders.eventually", choice.evidence, setting.lemmas
                if found := checked(Judgement("proved", reading.claim, path, None, *parts)):
                    return found
    return None


def _multiples(reading: Reading, shape: Choice, budget: Budget) -> Iterator[Choice]:
    """The least short multiple that is seen to serve, by bisection; else what the leading terms ask for."""

    def serves(multiple: Term) -> bool:
        spend(budget)
        with suppress(Undecided, Undefined):
            _confirm(scaled(shape, multiple), reading.setting)
            return True
        return False

    low, high = 0, len(SHORT) - 1
    if serves(num(SHORT[high])):
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if serves(num(SHORT[middle])) else (middle + 1, high)
        yield scaled(shape, num(SHORT[high]) if high else ONE)  # if any constant serves, 1 is the shortest
    elif shape.constant is ONE:
        yield from (scaled(shape, multiple) for multiple in _from_coefficients(reading, shape))
        yield from (scaled(shape, num(multiple)) for multiple in (1, 4, 100))


def _from_coefficients(reading: Reading, shape: Choice) -> Iterator[Term]:
    """If the leading coefficient is a*C - b, then a constant above b/a serves."""
    context = reading.fixed.assume(rel(reading.C, ">", 0))
    try:
        reading.approach.confirm(context, scaled(shape, reading.C).explicit(reading).statement)
    except Unsettled as error:
        with suppress(Undecided):
            parts = context.normal(error.facts[0].args[0]).collected(reading.C.value)
            if slope := parts.get(((reading.C, 1),)):
                least = quotient(-parts.get((), NOUGHT), slope).term
                if least.free <= reading.claim.constants:
                    yield 2 * least if context.plainly_true(rel(least, ">", 0)) else 1 + make("abs", least)
    except (Undecided, Undefined):
        return


def _neighbourhoods(reading: Reading) -> Iterator[Choice]:
    """Facts that hold near the limits. Those with eps give an o(...) a rate, such as 1/log(T) <= eps."""
    claim, approach, eps = reading.claim, reading.approach, reading.eps
    ranges, larges = [], []
    for limit in approach.limits:
        x, point, side = limit.args
        if point in (INF, -INF):
            larges.append(x if point is INF else -x)
            continue
        gap = x if point is ZERO else x - point
        ranges.append(rel(gap, {1: ">", -1: "<", 0: "!="}[int(side.value)], 0))
        positive = side is ONE or reading.setting.knows(gap, ">=")
        larges.append(1 / (gap if positive else -gap if side.value else make("abs", gap)))
    held = [make("abs", var(name)) for name in sorted(approach.held & claim.statement.free)]
    assumed_little = any(uses(hypothesis, _LITTLE) for hypothesis in claim.hypotheses)
    has_sum = any(node.op == "sum" for node in subterms(claim.statement))
    for threshold in (1, *_THRESHOLDS) if has_sum else _THRESHOLDS:  # an induction is easier from the start
        near = [*ranges, *(rel(large, ">=", bound) for large in larges for bound in (num(threshold), *held))]
        if not uses(claim.statement, _LITTLE):
            yield Choice(ONE, num(1, threshold), ZERO, (), tuple(near))
            continue
        etas = [eps / threshold, eps**2 / threshold] if assumed_little else [ONE]
        for eta in etas:
            for slower in (lambda large: large ** num(1, 4), log):
                rates = [rel(eps * slower(large), ">=", num(threshold, 4)) for large in larges]
                yield Choice(ONE, eta, ZERO, (), (*near, *rates))


def _holds_near(reading: Reading, choice: Choice) -> bool:
    with suppress(Undecided, Undefined):
        for fact in choice.near:
            reading.approach.confirm(reading.fixed, fact)
        return True
    return False
