"""Unrolled formulas in floating point, at many instances at once."""

from __future__ import annotations

from functools import lru_cache, reduce
from typing import Any

import numpy as np

from ....kernel.terms import RELATIONS, Term
from ....numerics.batch import Batch

TIE = 1e-10  # two sides that differ by less than this share of their terms count as equal
_SMALL = 0.01  # terms are never taken as smaller than this, or noise about 0 would look like a gap
_LONGEST_SUM = 20_000


class Columns(Batch):
    """Each column of the values is one instance. A variable may be set after others have been used."""

    max_cells = 300_000  # terms of one sum over all instances, which take about ten milliseconds

    def __init__(self) -> None:
        super().__init__({}, _LONGEST_SUM)

    def visit(self, node: Term, args: list[Any]) -> Any:
        """The value of a formula is its slack: above 0 where it holds, below 0 where it fails, else nan."""
        op = node.op
        if op in RELATIONS:
            size = sum((abs(self.memo[part]) for part in _addends(node)), _SMALL)
            gap = (args[1] - args[0] if op[0] == "<" else args[0] - args[1]) / size
            if op in ("==", "!="):
                return TIE - abs(gap) if op == "==" else abs(gap) - TIE
            return gap + TIE if op[-1] == "=" else gap - TIE
        if op == "and":
            return reduce(np.minimum, args, np.float64(1))
        if op == "or":
            return reduce(np.fmax, args) if args else np.float64(-1)
        if op == "piecewise":
            return np.where(args[0] > 0, args[1], args[2]) + 0 * args[0]
        return super().visit(node, args)


@lru_cache(maxsize=1 << 10)
def _addends(relation: Term) -> tuple[Term, ...]:
    """The terms of both sides, or of a long side just itself."""
    sides = (side.args if side.op == "add" and len(side.args) <= 8 else (side,) for side in relation.args)
    return tuple(part for side in sides for part in side)
