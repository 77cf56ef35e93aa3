"""Turns what a bound computes into certified digits."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..kernel.errors import InputError, TooLarge, Undecided, Undefined
from ..kernel.terms import INF, Term
from ..syntax import plain
from .procedures.base import Answer, Quantity

if TYPE_CHECKING:
    from ..numerics.precise import Certified

DIGITS = 15


class Values:
    """If the weights are the whole answer, `value` lists them and `enclosure` lists theirs.

    `exact` is an `fmpq`, if the value is known to be rational.
    """

    def __init__(self, number: Certified | None, weights: list[Certified] | None) -> None:
        self._number, self._weights = number, weights
        self.weights = None if weights is None else [weight.value for weight in weights]
        self.value: Any = number.value if number else self.weights
        self.exact: Any = number.exact if number else None

    @property
    def enclosure(self) -> Any:
        return self._number.enclosure if self._number else [w.enclosure for w in self._weights or ()]


def certify(compute: Callable[[], Answer], digits: int) -> Values:
    """Raises InputError where there is no value, or none can be had within the limits."""
    # Imported late, so that browsing loads no mpmath, and in the form that is cheapest to repeat.
    import boundcalc.numerics.precise as precise

    def number(quantity: Quantity) -> Certified:
        if quantity is INF:
            return precise.INFINITE
        if isinstance(quantity, Term):
            return precise.certified(quantity, digits, at=at)
        return precise.from_enclosure(quantity, digits)

    digits = precise.read_digits(digits)
    try:
        value, weights, at = compute()
        parts = None if weights is None else list(map(number, weights))
        return Values(None if value is None else number(value), parts)
    except Undefined as error:
        raise InputError(
            f"{plain(error.term)} has no real value: it needs {plain(error.condition)}"
        ) from None
    except TooLarge as error:
        raise InputError(f"too large: {error}") from None
    except Undecided as error:
        raise InputError(f"no digit of the value could be certified: {error}") from None
