"""Short numbers near a given one."""

from __future__ import annotations

import math

from flint import fmpq

from ..kernel.ball import rational
from ..kernel.ground import enclose
from ..kernel.terms import Term
from ..search.numbers import simplest


def magnitude(x: fmpq) -> int:
    """The base-2 logarithm of |x|, to within one."""
    return int(x.p.bit_length() - x.q.bit_length())


def last_place(x: fmpq, digits: int) -> fmpq:
    """One unit in the last of `digits` significant digits of x.

    >>> last_place(fmpq(1234, 10), 2)
    10
    """
    power = math.floor((magnitude(x) - 2) * math.log10(2)) if x else 0
    while fmpq(10) ** (power + 1) <= abs(x):
        power += 1
    return fmpq(10) ** (power + 1 - digits)


def rounded(x: fmpq, digits: int, direction: int) -> fmpq:
    """The nearest decimal of so many significant digits: above x if `direction` is 1, below if -1.

    >>> rounded(fmpq(2, 3), 2, 1), rounded(fmpq(2, 3), 2, -1)
    (67/100, 33/50)
    """
    unit = last_place(x, digits)
    return direction * (direction * x / unit).ceil() * unit


def nearest(x: fmpq, digits: int) -> fmpq:
    unit = last_place(x, digits)
    return (x / unit).round() * unit


def simple_between(low: fmpq, high: fmpq, bits: int = 64) -> fmpq | None:
    """The fraction of least denominator in [low, high], unless that denominator exceeds `bits` bits.

    >>> simple_between(fmpq(33, 100), fmpq(34, 100))
    1/3
    """
    margin = fmpq(1, 4 ** (bits + 1))  # two such fractions lie farther apart, so the work stays small
    found = simplest(low, max(high, low + margin))
    return found if found <= high and found.q.bit_length() <= bits else None


def approximate(term: Term, bits: int) -> fmpq:
    """A closed term as a fraction, right to `bits` bits and exact if it is rational."""
    number = enclose(term, bits)
    return number if isinstance(number, fmpq) else rational(number)
