"""What `evaluate` certifies for a formula with integrals, series, products or limits in it."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from flint import fmpq

from ..catalogue.procedures.base import Quantity
from ..kernel.asymptotics.limits import LIMITS, value_of
from ..kernel.asymptotics.orders import uses
from ..kernel.context import EMPTY
from ..kernel.errors import InputError, TooLarge, Undecided, Undefined
from ..kernel.ground import enclose
from ..kernel.integration.values import enclosure
from ..kernel.sorts import scalar_sort
from ..kernel.terms import INF, Term, replace, subterms
from ..syntax import plain

_GUARD_BITS = 4
_CANCELLATIONS = (1, 2, 5)  # multiples of the precision to try, for a value far smaller than its parts


def quantity(term: Term, seconds: float) -> Quantity:
    """A term that the scalar rules can evaluate, or else a function from bits to a ball."""
    if uses(term):
        raise InputError("an order such as O(...) has no value: check a claim with it instead")
    limits = {node: _limit(node) for node in subterms(term) if node.op in LIMITS}
    if limits.get(term) is INF:
        return INF
    for node, value in limits.items():
        if value in (INF, -INF):
            raise InputError(f"{plain(node)} is {plain(value)}, which is no real number")
    term = replace(term, limits)
    if scalar_sort(term):
        with suppress(Undecided):
            enclose(term, 8)
            return term
    return lambda bits: _ball(term, bits, seconds)


def _limit(node: Term) -> Term:
    try:
        return value_of(EMPTY, node)
    except Undefined:
        raise InputError(f"{plain(node)} does not exist") from None


def _ball(term: Term, bits: int, seconds: float) -> Any:
    try:
        return _narrow(term, bits)
    except TooLarge:
        raise
    except Undecided:
        from ..search.integrals.values import in_closed_form, refuse_faults

        refuse_faults(term)
        if (simpler := in_closed_form(term, seconds)) is term:
            raise
    return enclose(simpler, bits) if scalar_sort(simpler) else _narrow(simpler, bits)


def _narrow(term: Term, bits: int) -> Any:
    for multiple in _CANCELLATIONS:
        number = enclosure(term, multiple * bits + _GUARD_BITS)
        # `bits` has 24 to spare, and the last of them cost an integral dearly.
        if type(number) is fmpq or number.rel_accuracy_bits() >= bits - 16:
            return number
    raise Undecided("it cannot be told from 0")
