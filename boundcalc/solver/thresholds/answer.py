"""A threshold with its evidence, and the number that stands for it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import mpmath
from flint import fmpq

from ...kernel.certificate import Certificate, Judgement
from ...kernel.terms import Term, num
from ...numerics.decimals import last_place, rounded
from ...numerics.precise import certified

SIGNS = {"smallest": 1, "largest": -1}


@dataclass(frozen=True)
class Threshold:
    """`status` is solved, none or unknown. When it is unknown, `edge` is at most a conjecture."""

    status: str
    find: str = "smallest"
    edge: Term | None = None  # on the safe side of the threshold; None if there is no edge
    digits: int | None = None  # how many of them to print; None for an integer
    attained: bool | None = None  # whether the relation holds at the threshold itself; None if unsettled
    holds: Term | None = None  # the range on which the claim is proved; None for every admissible value
    fails: Term | None = None  # a value just before the edge or, for none, a range
    judgements: tuple[Judgement, ...] = ()
    reason: str = ""
    domain: tuple[Term, ...] = ()  # hypotheses added because the relation has no value at the far end

    @property
    def certificate(self) -> Certificate | None:
        return Certificate(self.judgements) if self.judgements else None

    @property
    def value(self) -> Any:
        """An `int`, or an `mpf` rounded to the safe side. None unless it is solved."""
        return self.number if self.status == "solved" else None

    @property
    def number(self) -> Any:
        sign, digits = SIGNS[self.find], self.digits
        if self.edge is None:
            return -sign * mpmath.inf
        edge, sliver = self.edge.value, fmpq(0)
        if digits is None:
            return int(edge)
        # Approached from inside, a rounded edge keeps its final zeros, which are certified digits.
        if self.edge.op == "num" and rounded(edge, digits, 1) == edge != rounded(edge, max(digits - 4, 1), 1):
            sliver = sign * last_place(edge, digits + 2)
        return certified(self.edge - num(sliver), digits, "up" if sign > 0 else "down", real=True).value
