"""Guessing a sum that telescopes and whose terms are near those of a given one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...kernel.calculus import derivative
from ...kernel.context import Context
from ...kernel.errors import Undecided
from ...kernel.functions import exp, log
from ...kernel.interval import NEGATIVE, POSITIVE
from ...kernel.poly import NOUGHT, UNIT, Poly, add, as_rational, exponent, from_powers, quotient
from ...kernel.rules.analysis import face
from ...kernel.terms import (
    HALF,
    ONE,
    ZERO,
    Term,
    all_of,
    fresh,
    num,
    rel,
    substitute,
)
from ...numerics.short import exactly, simplest
from ..engine.goal import Plan, step
from ..engine.samples import samples_of


def _integral(inside: Context, summand: Poly, k: Term) -> Term | None:
    """An antiderivative, guessed part by part and kept if its derivative is a multiple of the part."""
    parts = []
    for monomial, coefficient in summand.collected(k.value).items():
        part = from_powers(monomial)
        bases = [a for a, _ in monomial if a.op == "add"] + [k]
        guesses = [part.term * base for base in bases] + [log(base) for base in bases]
        guesses += [part.term, part.term / k, part.term * k * log(k), log(log(k)), k * log(k) - k]
        for guess in guesses:
            with suppress(Undecided):
                ratio = quotient(part, inside.normal(derivative(inside.normal(guess).term, k.value)))
                if k.value not in ratio.free:
                    parts.append(coefficient * ratio * inside.normal(guess))
                    break
        else:
            if (integral := _by_parts(inside, part, k)) is None:
                return None
            parts.append(coefficient * integral)
    return add(parts).term


def _by_parts(inside: Context, part: Poly, k: Term) -> Poly | None:
    """For a power of k times an exponential: divide by the exponent's derivative, and repeat."""
    growth = add(m.scaled(as_rational(p)) for a, p in next(iter(part.parts)) if (m := exponent(a)))
    found, rest = NOUGHT, part
    with suppress(Undecided):
        rate = inside.normal(derivative(growth.term, k.value))
        # A rate with several terms, as that of k^k has, puts a longer denominator in each round.
        for _ in range(5 if len(rate.collected(k.value)) == 1 else 0):
            found += quotient(rest, rate)
            if not (rest := part - inside.normal(derivative(found.term, k.value))):
                return found
    return None


def tails(inside: Context, summand: Poly, k: Term) -> Iterator[Term]:
    """Terms T(k) for which T(k) - T(k + 1) is near the summand, on one side or the other."""

    def shifted(term: Term, by: Term) -> Term:
        return substitute(term, {k.value: k + by})

    for sign in (1, -1) if len(summand) > 1 else ():  # a difference as it stands: log(k + 1) - log(k)
        half = Poly({m: c for m, c in summand.parts.items() if sign * c > 0})
        with suppress(Undecided):
            if half - inside.normal(shifted(half.term, ONE)) == summand:
                yield half.term
    with suppress(Undecided):
        ratio = quotient(inside.normal(shifted(summand.term, ONE)), summand)
        if k.value not in ratio.free and ratio != UNIT:
            yield summand.term / (1 - ratio.term)
        powers = {a: p for a, p in next(iter(summand.parts)) if a is not k}
        if len(summand) == 1 and (k, 1) in next(iter(summand.parts)):
            rate = quotient(
                inside.normal(shifted(from_powers(powers.items()).term, ONE)), from_powers(powers.items())
            ).term
            if k.value not in rate.free:
                yield summand.term / k * (k / (1 - rate) + rate / (1 - rate) ** 2)
    for shape in ((k + offset) * summand.term for offset in (0, 1, 2)) if len(summand) == 1 else ():
        with suppress(Undecided):  # a product of consecutive factors telescopes exactly: 1/(k*(k + 1))
            ratio = quotient(summand, inside.normal(shape - shifted(shape, ONE)))
            if k.value not in ratio.free:
                yield inside.normal(ratio.term * shape).term
    if integral := _integral(inside, summand, k):
        yield from (-shifted(integral, by) for by in (ZERO, -ONE, -HALF))
        yield -integral + summand.term / 2
    samples = samples_of(inside, summand.free)
    for shape in (
        summand.term,
        k * summand.term,
        (k + 1) * summand.term,
        1 / k,
        1 / k**HALF,
        exp(-k / 8),
        -k,
    ):
        with suppress(Undecided):
            fall = samples.of(inside.normal(shape - shifted(shape, ONE)))
            share = (samples.of(summand).value / fall.value)[fall.positive]
            if len(share) > 3 and not fall.negative.any() and np.all(np.isfinite(share)):
                # An extreme that is still moving at the largest indices is no bound.
                indices = samples.values[k.value][fall.positive]
                early = share[indices <= max(indices.max() / 30, np.sort(indices)[len(indices) // 2])]
                for pick, margin in ((np.max, 1.001), (np.min, 0.999)):
                    extreme = pick(share)
                    if 1e-12 < extreme < 1e6 and abs(pick(early) / extreme - 1) < 0.05:
                        ends = exactly(extreme * (2 - margin) ** 1e-6), exactly(extreme * margin)
                        yield num(simplest(*sorted(ends))) * shape
    for end in inside.limits(k.value, POSITIVE) + inside.limits(k.value, NEGATIVE):
        yield -k * substitute(summand.term, {k.value: end.value.term})


def integral_test(inside: Context, summand: Poly, k: Term, tail: Term, rule: str) -> Plan | None:
    """If tail(k) - tail(k + 1) is the integral of the summand over a unit step from k, let that step grow."""
    share = fresh("s", inside.variables | tail.free)
    slope = inside.normal(derivative(tail, k.value))
    for shift, direction in ((0, 1), (1, -1)):
        if not slope + inside.normal(substitute(summand.term, {k.value: k - shift})):
            start, stop = (substitute(tail, {k.value: k + shift + direction * s}) for s in (ZERO, share))
            statement = rel(
                share * summand.term, "<=" if rule == "sum_at_most" else ">=", direction * (start - stop)
            )
            for name in sorted(inside.variables - statement.free):
                inside = face(inside, name)
            hypotheses = all_of([*inside.hypotheses, rel(share, ">=", 0), rel(share, "<=", 1)])
            return step("lemma", hypotheses, statement, rel(share, "==", 1))
    return None
