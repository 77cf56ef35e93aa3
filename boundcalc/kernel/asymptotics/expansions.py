"""Asymptotic expansions c1*r1 + c2*r2 + ... + O(r), and their arithmetic."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flint import fmpq

from ..ball import pulse
from ..errors import Undecided
from ..functions import exp, log
from ..poly import NOUGHT, UNIT, Poly, cancelled, constant, quotient
from .scale import STEADY, Rate, Scale, exponential, logarithm, raised, rate, times


class Cancelled(Undecided):
    """Too few terms were kept to tell."""

    def __init__(self) -> None:
        super().__init__("the leading terms cancel")


class Expansion(NamedTuple):
    """Rates in falling order with their coefficients, which may be 0 for some values of the parameters.

    What is left is at most a multiple of `error` for all large s, and is 0 if there is no `error`.
    """

    terms: tuple[tuple[Rate, Poly], ...] = ()
    error: Rate | None = None

    @property
    def size(self) -> Rate | None:
        """A rate of which it is at most a multiple."""
        return self.terms[0][0] if self.terms else self.error

    def scaled(self, by: Rate, coefficient: Poly) -> Expansion:
        terms = tuple((times(r, by), c * coefficient) for r, c in self.terms)
        return Expansion(terms, None if self.error is None else times(self.error, by))


def exactly(coefficient: Poly, growth: Rate = STEADY) -> Expansion:
    return Expansion(((growth, coefficient),) if coefficient else ())


BOUNDED = Expansion((), STEADY)


class Arithmetic:
    """Keeps at most `length` terms of each result."""

    def __init__(self, scale: Scale, length: int) -> None:
        self.scale, self.length = scale, length

    def collect(self, terms: Iterable[tuple[Rate, Poly]], errors: Iterable[Rate | None]) -> Expansion:
        pulse()
        scale, found = self.scale, dict[Rate, Poly]()
        for growth, coefficient in terms:
            found[growth] = found[growth] + coefficient if growth in found else coefficient
        error = max((e for e in errors if e is not None), key=scale.key, default=None)
        above = (r for r, c in found.items() if c and (error is None or scale.compare(r, error) > 0))
        found = {r: c for r in above if (c := cancelled(found[r]))}
        kept = sorted(found, key=scale.key, reverse=True)
        if len(kept) > self.length:
            error = kept[self.length]
        return Expansion(tuple((r, found[r]) for r in kept[: self.length]), error)

    def add(self, *parts: Expansion) -> Expansion:
        return self.collect((term for part in parts for term in part.terms), (part.error for part in parts))

    def multiply(self, a: Expansion, b: Expansion) -> Expansion:
        pairs = (a.error, b.size), (a.size, b.error)
        return self.collect(
            ((times(r, q), c * d) for r, c in a.terms for q, d in b.terms),
            (times(r, q) for r, q in pairs if r is not None and q is not None),
        )

    def taylor(self, coefficients: Sequence[Poly], small: Expansion) -> Expansion:
        """f(small), for an f that is smooth at 0 and has these first Taylor coefficients."""
        if small.size is None:
            return exactly(coefficients[0])
        if self.scale.trend(small.size) >= 0:
            raise Cancelled
        result = Expansion((), raised(small.size, constant(fmpq(len(coefficients)))))
        power = exactly(UNIT)
        for coefficient in coefficients:
            result = self.add(result, power.scaled(STEADY, coefficient)) if coefficient else result
            power = self.multiply(power, small)
        return result

    def parts(self, a: Expansion) -> tuple[Expansion, Poly, Expansion]:
        """The terms that grow, the constant term, and the rest with the error."""
        large = tuple(term for term in a.terms if self.scale.trend(term[0]) > 0)
        small = tuple(term for term in a.terms if self.scale.trend(term[0]) < 0)
        return Expansion(large), dict(a.terms).get(STEADY, NOUGHT), Expansion(small, a.error)

    def _factored(self, a: Expansion) -> tuple[Rate, Poly, Expansion]:
        """`(r, c, x)` with a = c*r*(1 + x), where the leading coefficient c is known not to be 0."""
        growth, coefficient = a.terms[0]
        rest = Expansion(a.terms[1:], a.error).scaled(raised(growth, -UNIT), quotient(UNIT, coefficient))
        return growth, coefficient, rest

    def power(self, a: Expansion, by: Poly) -> Expansion:
        """The leading coefficient is positive; for a whole power, it need only not be 0."""
        growth, coefficient, rest = self._factored(a)
        binomials = [UNIT]
        for k in range(self.length - 1):
            binomials.append(binomials[-1] * (by - constant(fmpq(k))).scaled(fmpq(1, k + 1)))
        scale = self.scale.context.normal(coefficient.term**by.term)
        return self.taylor(binomials, rest).scaled(raised(growth, by), scale)

    def log(self, a: Expansion) -> Expansion:
        """The leading coefficient is positive."""
        growth, coefficient, rest = self._factored(a)
        series = [NOUGHT, *(constant(fmpq((-1) ** k, k + 1)) for k in range(self.length))]
        return self.add(
            exactly(self.scale.context.normal(log(coefficient.term))),
            *(exactly(power, logarithm(generator)) for generator, power in growth),
            self.taylor(series, rest),
        )

    def exp(self, a: Expansion) -> Expansion:
        large, steady, small = self.parts(a)
        growth = rate((exponential(r), c) for r, c in large.terms)
        if a.error == STEADY:
            return Expansion((), growth)
        series = [UNIT]
        for k in range(1, self.length):
            series.append(series[-1].scaled(fmpq(1, k)))
        return self.taylor(series, small).scaled(growth, self.scale.context.normal(exp(steady.term)))
