"""Exact numbers, to and from their decimal or fractional spelling."""

from __future__ import annotations

from typing import Any

from flint import fmpq, fmpz

from ..kernel.errors import InputError
from ..kernel.terms import Term, num
from .limits import MAX_EXPONENT

_TOO_LARGE = f"too large: the exponent of a number may be at most {MAX_EXPONENT:,} in size"


def decimal_value(text: str) -> Term:
    """The exact value of a numeral such as `-2.5e-3`."""
    if len(text) < 20 and text.isascii() and text.isdigit():
        return num(int(text))
    mantissa, _, exponent = text.lower().partition("e")
    if len(exponent) > 20 or abs(int(exponent or 0)) > MAX_EXPONENT:
        raise InputError(_TOO_LARGE)
    whole, _, decimals = mantissa.partition(".")
    return num(fmpz(whole + decimals) * fmpq(10) ** (int(exponent or 0) - len(decimals)))


def binary_value(raw: Any, precision: int = 53) -> Term:
    """An mpmath or sympy float as the decimal that was typed: the first that rounds to it."""
    from mpmath import libmp

    _, mantissa, exponent, length = raw
    if exponent and not mantissa:
        raise InputError(f"expected a finite number, not {libmp.to_str(raw, 1)}")
    if abs(exponent) > 4 * MAX_EXPONENT:
        raise InputError(_TOO_LARGE)
    bits = max(precision, length)
    for extra in range(5):
        value = decimal_value(libmp.to_str(raw, libmp.prec_to_dps(bits) + extra))
        if libmp.from_rational(int(value.value.p), int(value.value.q), bits, "n") == raw:
            break
    return value


def decimal_spelling(value: fmpq) -> str | None:
    """A positive number as a decimal, or None where a fraction is the only or the usual way to write it."""
    top, bottom = value.p, value.q
    places = int(bottom.bit_length()) - 1
    if bottom % 5 and bottom > 1 and (top < 10 or bottom > 8):
        return None
    scaled, rest = divmod(top * fmpz(10) ** places, bottom)
    if rest:
        return None
    padded = str(scaled)
    digits = padded.rstrip("0") or "0"
    size = len(padded) - places  # digits before the point
    if (size - len(digits) >= 9 or size <= -4) and abs(size) < MAX_EXPONENT:
        return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{size - 1}"
    if size <= 0:
        return "0." + "0" * -size + digits
    return digits.ljust(size, "0") if size >= len(digits) else f"{digits[:size]}.{digits[size:]}"


def quotient(top: Term, bottom: Term) -> Term:
    """`top/bottom`, as one number if that is how the number is written."""
    if top.op == bottom.op == "num" and top.value.q == bottom.value.q == 1 and bottom.value > 1:
        value = top.value / bottom.value
        if value > 0 and value.q == bottom.value and decimal_spelling(value) is None:
            return num(value)
    return top / bottom


def negative(term: Term) -> Term:
    return num(-term.value) if term.op == "num" and term.value > 0 else -term
