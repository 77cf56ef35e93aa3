"""Values to any number of digits. Arb encloses each one, and mpmath must agree before it is shown."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from flint import arb, ctx, fmpq
from mpmath import inf
from mpmath.libmp import fzero, mpf_sub

from ..kernel.ball import Point
from ..kernel.errors import InputError, TooLarge, Undecided, Undefined
from ..kernel.ground import enclose, holds
from ..kernel.lazy import lazy
from ..kernel.terms import Term, num, rel, substitute, subterms
from .decimals import Digits, Number, Rounded, bits_for, round_each_way
from .multiprecision import approximate
from .reals import Raw, Real, binary, raw, raw_fraction

Rounding = Literal["nearest", "up", "down"]

MAX_DIGITS = 100_000
_LONGEST_INT = 13_000  # bits; Python refuses to print a longer int
_MOST_CANCELLED = 1 << 18  # bits
_GUARD_BITS = 32
_TIE_BITS = (0, 64, 256)  # extra precision spent on a value that lies close to a rounding boundary


class Enclosure(NamedTuple):
    """Two decimals between which the true value certainly lies."""

    low: Any
    high: Any

    def __repr__(self) -> str:
        return f"[{self.low}, {self.high}]"


class Certified:
    """A `value`, an `int` if it is exactly whole and otherwise a `Real`, with its `enclosure`.

    `exact` is the `fmpq`, if the value is known to be rational.
    """

    def __init__(self, value: Any, exact: Any = None, rounded: Digits | None = None, bits: int = 0) -> None:
        self.value, self.exact, self._rounded, self._bits = value, exact, rounded, bits

    @lazy
    def enclosure(self) -> Enclosure:
        """Its ends are certified with the value, but written out only if they are wanted."""
        if self._rounded is None:
            return Enclosure(self.value, self.value)
        down, up, _ = self._rounded
        # The binary ends lie outside the decimal ones, so rounding never crosses to the unsafe side.
        with ctx.workprec(self._bits):
            low, high = binary(down, arb.lower), binary(up, arb.upper)
        return Enclosure(Real(low, down, down == up), Real(high, up, down == up))


INFINITE = Certified(inf)


def read_digits(digits: Any) -> int:
    """The number of digits that a user asks for, or an `InputError`."""
    is_number = type(digits) is int or (isinstance(digits, numbers.Real) and not isinstance(digits, bool))
    if not is_number or not 1 <= digits <= MAX_DIGITS or digits % 1:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS:,}, not {digits!r:.40}")
    return int(digits)


def certified(
    term: Term,
    digits: int = 15,
    rounding: Rounding = "nearest",
    *,
    real: bool = False,
    at: Mapping[str, Any] | None = None,
) -> Certified:
    """The value of a term to `digits` significant digits; with `real`, never an `int`.

    `at` gives each variable an `fmpq` or a closed term.
    Raises `Undefined` where there is no value, and `Undecided` where no precision within the limits tells.

    >>> from boundcalc.syntax import parse_term
    >>> certified(parse_term("log(1 + 1e-30)"), 40).value
    9.999999999999999999999999999995000000000e-31
    >>> root = certified(parse_term("sqrt(2)"), 5, "down")
    >>> root.value, root.enclosure
    (1.4142, [1.4142, 1.4143])
    """
    placed = _Placed(term, at or {})
    return _certified(placed.enclose, read_digits(digits), rounding, real, placed)


def from_enclosure(
    enclosure: Callable[[int], Number],
    digits: int = 15,
    rounding: Rounding = "nearest",
    *,
    real: bool = False,
) -> Certified:
    """As `certified`, for a value that is no term: `enclosure(bits)` is it, or a ball right to so many bits.

    >>> from_enclosure(lambda bits: fmpq(2, 3), 4).value
    0.6667
    """
    return _certified(enclosure, read_digits(digits), rounding, real, None)


class _Placed:
    """A term at a point. The closed term costs as much as a value, so it is built only if needed."""

    def __init__(self, term: Term, at: Mapping[str, Any]) -> None:
        self.term, self.numbers = term, at
        self.parts: Mapping[Term, Number] = {}  # the values of subterms, from the latest enclosure
        if Term in map(type, at.values()):
            self.term = substitute(term, {name: given for name, given in at.items() if type(given) is Term})
            self.numbers = {name: given for name, given in at.items() if type(given) is not Term}

    @property
    def closed(self) -> Term:
        return substitute(self.term, {name: num(number) for name, number in self.numbers.items()})

    @property
    def has_sum(self) -> bool:
        return any(node.op == "sum" for node in subterms(self.term))

    def enclose(self, bits: int) -> Number:
        """The first try is at the working precision, which should be a little above `bits`."""
        if self.term.free:
            point = Point(self.numbers)
            self.parts = point.memo
            try:
                number = point.value(self.term)
                if type(number) is fmpq or number.rel_accuracy_bits() >= bits:
                    return number
            except TooLarge:
                raise
            except (Undecided, Undefined):
                pass  # the closed term may settle it, and names any fault with the numbers in place
        return enclose(self.closed, bits)


def _certified(
    enclosure: Callable[[int], Number], digits: int, rounding: Rounding, real: bool, placed: _Placed | None
) -> Certified:
    """Narrow the ball until it rounds one way, or is so near the boundary that either side serves."""
    bits, outer = bits_for(digits), ctx.prec
    try:  # `ctx.workprec` would take a twentieth of a whole evaluation
        for extra in _TIE_BITS:
            ctx.prec = precision = bits + extra + _GUARD_BITS
            number = enclosure(bits + extra)
            if type(number) is fmpq:
                break
            if (accuracy := number.rel_accuracy_bits()) < bits - 20 or not number.is_finite():
                raise Undecided(f"only {max(0, accuracy)} bits of the value are certain")
            rounded = down, up, nearest = round_each_way(number, digits)
            is_round = down.exponent != up.exponent or up.significand - down.significand > 1
            is_clear = nearest[0] == nearest[1] if rounding == "nearest" else not is_round
            # A value that only looks round is worth one exact test, unless that means adding up a sum.
            if placed and not extra and (not is_clear or (is_round and not placed.has_sum)):
                exact = _exactly(placed.closed, round_each_way(number, digits + 1).nearest[0])
                if exact is not None:
                    number = exact
                    break
            if is_clear or extra == _TIE_BITS[-1]:
                middle = raw(number)
                if placed:
                    _confirm(placed, middle, bits)
                return _presented(middle, None, rounded, rounding, precision)
        if number.q == 1 and number.height_bits() < _LONGEST_INT and not real:
            return Certified(int(number.p), number)
        held = raw_fraction(number, precision)
        return _presented(held, number, round_each_way(number, digits), rounding, precision)
    finally:
        ctx.prec = outer


def _exactly(term: Term, decimal: Rounded) -> Any:
    """The decimal as an `fmpq`, if the term is certainly equal to it."""
    if abs(decimal.exponent) > 2 * MAX_DIGITS:
        return None
    exact = decimal.fraction
    return exact if holds(rel(term, "==", num(exact))) else None


def _confirm(placed: _Placed, middle: Raw, bits: int) -> None:
    """Raise mpmath's precision until its value agrees with the middle of Arb's ball to nearly `bits` bits."""
    precision = bits + 16
    while precision < 2 * bits + _MOST_CANCELLED:
        try:
            computed = approximate(placed.term, placed.numbers, precision, placed.parts)
        except (ZeroDivisionError, ValueError):
            pass  # a difference that rounded to zero
        else:
            _, mantissa, exponent, length = gap = mpf_sub(computed, middle, 16)
            # An infinity and nan have no mantissa either.
            if gap == fzero or (mantissa and middle[1] and exponent + length < sum(middle[2:]) + 8 - bits):
                return
        precision *= 4 if precision < 4096 else 2
    raise Undecided("mpmath and Arb do not agree on this value at any precision tried")


def _presented(held: Raw, exact: Any, rounded: Digits, rounding: Rounding, precision: int) -> Certified:
    """`held` is a binary number within the enclosure."""
    down, up, (nearest, _) = rounded
    result = Certified(Real(held, nearest, down == up), exact, rounded, precision)
    if rounding != "nearest":
        result.value = result.enclosure.high if rounding == "up" else result.enclosure.low
    return result
