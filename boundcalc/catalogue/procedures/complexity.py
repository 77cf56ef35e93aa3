"""The empirical Rademacher complexity of a finite class, by exact enumeration of the signs."""

from __future__ import annotations

from math import lcm
from typing import Any

from flint import fmpq

from ...kernel.errors import InputError
from ...kernel.ground import enclose
from ...kernel.terms import Term, num
from ...syntax import plain
from .base import Given, Procedure

_BLOCK_POINTS = 10  # the signs of this many points are enumerated at once
_MOST_WORK = {"int64": 2**30, "object": 2**24}  # rows times sign vectors, by the kind of integer needed


class Complexity(Procedure):
    structured = ("table",)

    def __init__(self, absolute: bool) -> None:
        self.absolute = absolute
        inner = "abs(2/n*sum_i sigma_i*g_i)" if absolute else "1/n*sum_i sigma_i*g_i"
        self.words = [f"the mean over all sign vectors sigma of the maximum over rows g of {inner}"]

    def symbolic(self) -> Any:
        from sympy import Function, IndexedBase, Lambda, Sum, floor, symbols

        n, i, row, signs = symbols("n i g s", integer=True)
        inner = Sum((-1) ** floor(signs / 2**i) * IndexedBase("table")[row, i], (i, 0, n - 1)) / n
        largest = Function("max")(Lambda(row, 2 * abs(inner) if self.absolute else inner))
        return Sum(largest, (signs, 0, 2**n - 1)) / 2**n

    def expand(self, given: Given) -> Term:
        rows = [[_rational(entry) for entry in row] for row in dict.fromkeys(given["table"])]
        scale, points = lcm(*(int(entry.q) for row in rows for entry in row)), len(rows[0])
        whole = [[int((entry * scale).p) for entry in row] for row in rows]
        return num(self._sum_of_maxima(whole) * (2 if self.absolute else 1), scale * points << points)

    def _sum_of_maxima(self, rows: list[list[int]]) -> int:
        import numpy as np

        points = len(rows[0])
        fits = max(sum(map(abs, row)) for row in rows) < 2 ** (62 - _BLOCK_POINTS)
        kind = "int64" if fits else "object"
        if len(rows) << points > _MOST_WORK[kind]:
            raise InputError(
                f"the table is too large to enumerate: {len(rows)} distinct rows times 2^{points} sign "
                f"vectors pass the limit of 2^{_MOST_WORK[kind].bit_length() - 1}"
                + ("" if fits else " for entries with this many digits")
            )

        def signed_sums(columns: Any) -> Any:
            sums = np.zeros((len(rows), 1), kind)
            for column in columns.T:
                sums = np.hstack([sums + column[:, None], sums - column[:, None]])
            return sums

        table = np.array(rows, kind)
        block = signed_sums(table[:, :_BLOCK_POINTS])
        shifted = (block + shift[:, None] for shift in signed_sums(table[:, _BLOCK_POINTS:]).T)
        return sum(int((abs(sums) if self.absolute else sums).max(axis=0).sum()) for sums in shifted)


def _rational(entry: Term) -> Any:
    value = enclose(entry, 1) if entry.op != "num" else entry.value
    if type(value) is not fmpq:
        raise InputError(f"the entries of table must be rational, and {plain(entry)} is not known to be")
    return value
