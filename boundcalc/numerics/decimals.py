"""The one routine that rounds a rational or a ball to so many significant decimal digits."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq, fmpz

Number = Any  # fmpq or arb

_TEN, _TEN_BALL, _LOG2_TEN = fmpz(10), arb(10), math.log2(10)
MODERATE = 4096  # a power of ten that is cheap to write out


class Rounded(NamedTuple):
    """The decimal `significand * 10^exponent`."""

    significand: Any
    exponent: int

    def text(self, is_exact: bool = False) -> str:
        """Positional where that needs no padding zeros, which would pass for certified digits."""
        digits = str(self.significand)
        if digits == "0":
            return digits
        sign, digits = ("-", digits[1:]) if digits[0] == "-" else ("", digits)
        size = len(digits) + self.exponent
        is_positional = -4 < size <= len(digits)
        if is_exact:
            digits = digits.rstrip("0").ljust(size if is_positional else 1, "0")
        if not is_positional:
            return f"{sign}{digits[0]}.{digits[1:]}".rstrip(".") + f"e{size - 1:+d}"
        if size <= 0:
            return f"{sign}0.{'0' * -size}{digits}"
        return f"{sign}{digits[:size]}.{digits[size:]}".rstrip(".")

    @property
    def fraction(self) -> Any:
        return self.significand * fmpq(10) ** self.exponent


class Digits(NamedTuple):
    """A number rounded each way. `nearest` holds two decimals if its ball straddles a tie."""

    down: Rounded
    up: Rounded
    nearest: tuple[Rounded, Rounded]


def bits_for(digits: int) -> int:
    return math.ceil(digits * _LOG2_TEN) + 24


def rounded(x: fmpq, digits: int, direction: int) -> Any:
    """The nearest decimal of so many significant digits: above x if `direction` is 1, below if -1.

    >>> rounded(fmpq(2, 3), 2, 1), rounded(fmpq(2, 3), 2, -1)
    (67/100, 33/50)
    """
    down, up, _ = round_each_way(x, digits)
    return (up if direction > 0 else down).fraction


def nearest(x: fmpq, digits: int) -> Any:
    return round_each_way(x, digits).nearest[0].fraction


def last_place(x: fmpq, digits: int) -> Any:
    """One unit in the last of `digits` significant digits of x. Zero is taken to be as large as 1.

    >>> last_place(fmpq(1234, 10), 2)
    10
    """
    return fmpq(10) ** round_each_way(abs(x) or fmpq(1), digits).down.exponent


def round_each_way(x: Number, digits: int) -> Digits:
    """`x` is a rational or a narrow ball; the working precision must exceed `digits`."""
    if x == 0:
        zero = Rounded(fmpz(0), 0)
        return Digits(zero, zero, (zero, zero))
    exponent, full = _power_of_ten(x) + 1 - digits, _TEN**digits
    low, high = _in_quarters(x, exponent)
    below = _rounded(low, exponent, full)
    if low == high:
        return below
    above = _rounded(high, exponent, full)
    return Digits(below.down, above.up, (below.nearest[0], above.nearest[0]))


def ten_to(power: int) -> Any:
    if abs(power) < MODERATE:  # the rounding error of a power grows with its exponent
        return _TEN_BALL**power
    with ctx.workprec(ctx.prec + power.bit_length()):
        return _TEN_BALL ** fmpz(power)


def _power_of_ten(x: Number) -> int:
    """The floor of log10 |x|, or one less."""
    if type(x) is fmpq:
        size: int = x.p.bit_length() - x.q.bit_length() - 1
    else:
        mantissa, exponent = x.mid().man_exp()
        size = int(exponent) + mantissa.bit_length() - 1
    if abs(size) < 10**6:  # where a double's logarithm is never wrong about the floor
        return math.floor(size / _LOG2_TEN)
    with ctx.workprec(64 + size.bit_length()):
        return int((size * arb(2).log() / arb(10).log()).lower().floor().unique_fmpz())


def _in_quarters(x: Number, exponent: int) -> tuple[Any, Any]:
    """Each end of `x / 10^exponent` as a count of quarters that rounds as the end does.

    The count is even for a multiple of 1/2, and odd for anything strictly between two such multiples.
    """
    if type(x) is fmpq:
        top, bottom = (x.p * _TEN**-exponent, x.q) if exponent < 0 else (x.p, x.q * _TEN**exponent)
        halves, rest = divmod(2 * top, bottom)
        quarters = 2 * halves + bool(rest)
        return quarters, quarters
    twice = 2 * x * ten_to(-exponent)
    halves = twice.floor().unique_fmpz()
    if halves is not None and halves < twice < halves + 1:
        quarters = 2 * halves + 1
        return quarters, quarters
    low, high = (
        end.floor().unique_fmpz() + end.ceil().unique_fmpz() for end in (twice.lower(), twice.upper())
    )
    return low, high


def _rounded(quarters: Any, exponent: int, full: Any) -> Digits:
    """`quarters/4 * 10^exponent`, with significands below `full` in size. A tie goes to the even one."""
    while abs(quarters) >= 4 * full:
        halves, rest = divmod(quarters, 20)
        quarters, exponent = 2 * halves + bool(rest), exponent + 1
    whole, rest = divmod(quarters, 4)
    down = up = _carried(whole, exponent, full)
    if rest:
        up = _carried(whole + 1, exponent, full)
    nearest = up if rest == 3 or (rest == 2 and whole % 2) else down
    return Digits(down, up, (nearest, nearest))


def _carried(whole: Any, exponent: int, full: Any) -> Rounded:
    return Rounded(whole // 10, exponent + 1) if abs(whole) == full else Rounded(whole, exponent)
