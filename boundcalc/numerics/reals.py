"""Numbers that print exactly the digits that are certain, whatever mpmath's global precision."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import mpmath
from flint import arb, fmpz
from mpmath.libmp import MPZ, from_man_exp

from ..kernel.terms import Term
from ..syntax.numerals import decimal_value
from .decimals import MODERATE, Rounded, ten_to
from .decimals import bits_for as bits_for
from .decimals import round_each_way as round_each_way

Raw = tuple[int, Any, int, int]  # mpmath's sign, mantissa, exponent and bit count

_FORMAT = re.compile(r"(.*?)(?:\.(\d+))?([a-zA-Z%]?)", re.DOTALL)


class Real(mpmath.mpf):  # type: ignore[misc]
    """An `mpf` that prints its certified digits. Arithmetic on it gives an ordinary `mpf`.

    >>> Real(mpmath.mpf(1)._mpf_, Rounded(1000, -3), False)
    1.000
    """

    __slots__ = ("_decimal", "_is_exact")
    _decimal: Rounded
    _is_exact: bool

    def __new__(cls, raw: Raw, decimal: Rounded, is_exact: bool) -> Real:
        real: Real = object.__new__(cls)
        real._mpf_, real._decimal, real._is_exact = raw, decimal, is_exact
        return real

    def __reduce__(self) -> tuple[Any, ...]:
        return Real, (self._mpf_, self._decimal, self._is_exact)

    def __repr__(self) -> str:
        return self._decimal.text(self._is_exact)

    __str__ = __repr__

    @property
    def term(self) -> Term:
        """The printed digits, which are what it stands for when it is given to another call."""
        return decimal_value(str(self))

    def as_approximation(self) -> Real:
        """The same digits, standing for a number that goes on, so that no format pads them."""
        digits = str(self._decimal.significand)
        zeros = len(digits) - len(digits.rstrip("0")) if digits != "0" else 0
        return Real(
            self._mpf_, Rounded(self._decimal.significand // 10**zeros, self._decimal.exponent + zeros), False
        )

    def __format__(self, spec: str) -> str:
        """It stops at the certified digits, since zeros after them would pass for digits."""
        if not spec:
            return str(self)
        decimal = Decimal(str(self))
        if not self._is_exact and (asked := _FORMAT.fullmatch(spec)):
            layout, places, kind = asked.groups()
            known, size = len(decimal.as_tuple().digits), decimal.adjusted()
            most = known - {"e": 1, "f": size + 1, "%": size + 3}.get(kind.lower(), 0)
            if most < 0:  # even the whole part is longer than that
                spec = f"{layout}.{known - 1}e"
            elif places and int(places) > most:
                spec = f"{layout}.{most}{kind}"
        return format(decimal, spec)


def raw(exact: Any) -> Raw:
    """An Arb ball's midpoint, in mpmath's form."""
    mantissa, exponent = exact.mid().man_exp()
    whole = int(mantissa)  # odd or zero, as mpmath needs it
    return int(whole < 0), MPZ(abs(whole)), int(exponent), whole.bit_length()


def raw_fraction(number: Any, bits: int) -> Any:
    """An `fmpq` in mpmath's form, rounded down past `bits` bits and never within its whole part."""
    top, bottom = int(number.p), int(number.q)
    shift = 0 if bottom == 1 else max(0, bits + 2 + bottom.bit_length() - top.bit_length())
    return from_man_exp((MPZ(top) << shift) // bottom, -shift)


def binary(decimal: Rounded, side: Callable[[Any], Any]) -> Raw:
    """The decimal itself if binary can hold it, as with 2 or 0.5; else one side of a ball round it."""
    significand, exponent = decimal
    if 0 <= exponent < MODERATE:
        return raw(arb(significand * fmpz(10) ** exponent))
    scale = ten_to(abs(exponent))
    return raw(side(significand / scale if exponent < 0 else significand * scale))
