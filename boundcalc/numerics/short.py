"""Short exact numbers, for cuts, witnesses and constants."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from flint import fmpq

from ..kernel.ball import rational
from ..kernel.ground import enclose
from ..kernel.terms import Term, num
from .decimals import last_place


def exactly(x: float) -> Any:
    return fmpq(*float(x).as_integer_ratio())


def simplest(low: Any, high: Any) -> Any:
    """The fraction with the least denominator in a closed interval."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest(-high, -low)
    p, q, r, s = 1, 0, 0, 1
    while low.ceil() > high:
        whole = low.floor()
        p, q, r, s = p * whole + r, q * whole + s, p, q
        low, high = 1 / (high - whole), 1 / (low - whole)
    return fmpq(p * low.ceil() + r, q * low.ceil() + s)


def dyadic(low: Any, high: Any) -> Any:
    """A short binary fraction in a closed interval with low < high. Arb holds it exactly."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -dyadic(-high, -low)
    width = high - low
    unit = fmpq(2) ** (width.p.bit_length() - width.q.bit_length() + 2)
    while (low / unit).ceil() * unit > high:
        unit /= 2
    return (low / unit).ceil() * unit


def roundings(x: Any, most_digits: int) -> Iterator[Any]:
    """Ever closer short numbers on both sides of a rational: decimals, and fractions if they are shorter."""
    if not x:
        return
    first_place = last_place(x, 1)
    for digits in range(most_digits):
        unit = first_place * fmpq(10) ** (1 - digits)
        below, above = (x / unit).floor() * unit, (x / unit).ceil() * unit
        if digits and unit < 1 and (fraction := simplest(x - unit / 2, x + unit / 2)).q ** 2 < 4 * 10**digits:
            yield fraction
        yield from sorted((below, above), key=lambda y: abs(y - x))
        if below == above:
            return


def exact_term(number: Any) -> Term:
    """A rational as it is best read: a long one with its power of ten set apart."""
    for part, sign in ((number.p, 1), (number.q, -1)):
        digits = str(part)
        if (zeros := len(digits) - len(digits.rstrip("0"))) > 9:
            rest, power = number / fmpq(10) ** (sign * zeros), num(10) ** num(sign * zeros)
            return power if rest == 1 else num(rest) * power
    return num(number)


def magnitude(x: fmpq) -> int:
    """The base-2 logarithm of |x|, to within one."""
    return int(x.p.bit_length() - x.q.bit_length())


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
