"""Rates of growth as a variable s tends to infinity, such as s^2/log(s) or exp(-sqrt(s)), and their order.

A rate is a product of powers of generators. A generator is a whole number k, for the logarithm taken k times
of s, or a rate r that tends to infinity, for exp(r). The powers may depend on parameters.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cmp_to_key
from typing import Any, TypeAlias

from ..context import Context
from ..errors import Undecided
from ..functions import exp, log
from ..interval import NEGATIVE, NIL, POSITIVE
from ..poly import NOUGHT, UNIT, Poly
from ..terms import Term, product, rel

Generator: TypeAlias = Any  # an int or a Rate
Rate: TypeAlias = frozenset[tuple[Generator, Poly]]

STEADY: Rate = frozenset()


class Unsettled(Undecided):
    """The work could go on if one of these facts about the parameters were known."""

    def __init__(self, *facts: Term) -> None:
        super().__init__("it depends on a sign that is not evident")
        self.facts = facts


def unsigned(poly: Poly) -> Unsettled:
    return Unsettled(*(rel(poly.term, op, 0) for op in (">", "<", ">=", "<=")))


def rate(powers: Iterable[tuple[Generator, Poly]]) -> Rate:
    found: dict[Generator, Poly] = {}
    for generator, power in powers:
        found[generator] = found.get(generator, NOUGHT) + power
    return frozenset((generator, power) for generator, power in found.items() if power)


def times(a: Rate, b: Rate) -> Rate:
    return rate([*a, *b]) if a and b else a or b


def raised(a: Rate, by: Poly) -> Rate:
    return rate((generator, power * by) for generator, power in a)


def iterated_log(depth: int) -> Rate:
    return frozenset({(depth, UNIT)})


def logarithm(generator: Generator) -> Rate:
    return iterated_log(generator + 1) if isinstance(generator, int) else generator


def exponential(large: Rate) -> Generator:
    """exp(log(s)) is s itself, so that each generator has one name."""
    if len(large) == 1:
        ((generator, power),) = large
        if isinstance(generator, int) and generator > 0 and power == UNIT:
            return generator - 1
    return large


def spelled(a: Rate, s: Term) -> Term:
    factors = []
    for generator, power in a:
        if isinstance(generator, int):
            base = s
            for _ in range(generator):
                base = log(base)
            factors.append(base if power == UNIT else base**power.term)
        else:
            inner = spelled(generator, s)
            factors.append(exp(inner if power == UNIT else power.term * inner))
    return product(sorted(factors, key=lambda factor: factor.rank))


class Scale:
    """Comparison of rates, at each value of the parameters that a context allows."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.key = cmp_to_key(self.compare)
        self._trends: dict[Rate, int] = {STEADY: 0}

    def compare(self, a: Rate, b: Rate) -> int:
        return 0 if a == b else self.trend(times(a, raised(b, -UNIT)))

    def trend(self, a: Rate) -> int:
        """1 if the rate tends to infinity, -1 if to 0, and 0 if it is 1. Its fastest generator decides."""
        if a not in self._trends:
            powers = dict(a)
            power = powers[max(powers, key=cmp_to_key(self._compare_generators))]
            sign = self.context.sign(power)
            if sign not in (POSITIVE, NEGATIVE):
                raise Undecided("two rates cannot be told apart") if sign == NIL else unsigned(power)
            self._trends[a] = 1 if sign == POSITIVE else -1
        return self._trends[a]

    def _compare_generators(self, a: Generator, b: Generator) -> int:
        """By their logarithms, which are simpler rates, so that the recursion ends."""
        if isinstance(a, int) and isinstance(b, int):
            return b - a
        return self.compare(logarithm(a), logarithm(b))
