"""Values in doubles, each with an estimate of its rounding error."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...kernel.interval import NEGATIVE, NIL, POSITIVE
from ...kernel.lazy import lazy
from ...kernel.poly import Poly, spelled
from ...kernel.terms import RELATIONS, ZERO, Term
from ...numerics.batch import Batch, Floats, as_float

_ROWS, _KINDS = 3, 61
_SIDES = np.random.default_rng(0).choice([-1, 1], (_KINDS, _ROWS, 1))
_NUDGES = 1 + 2e-15 * _SIDES * np.random.default_rng(1).uniform(1, 3, (_KINDS, _ROWS, 1))
_NUDGES[:, 0] = 1
_JITTER = list(_NUDGES)
_COUNTING = frozenset({"floor", "ceil", "factorial", "binomial", "polygamma"})


class Reading:
    def __init__(self, value: Floats, noise: Floats) -> None:
        self.value = value
        self.noise = noise  # inf where the value says nothing

    @property
    def positive(self) -> Any:
        return self.value > self.noise

    @property
    def negative(self) -> Any:
        return self.value < -self.noise

    @lazy
    def counts(self) -> tuple[int, int]:
        """Of the values that are clearly positive, and clearly negative."""
        return int(np.count_nonzero(self.positive)), int(np.count_nonzero(self.negative))

    @lazy
    def signs(self) -> int:
        """The signs seen clearly. NIL stands for all that is lost in rounding."""
        above, below = self.counts
        unclear = above + below < len(self.value)
        lost = unclear and np.count_nonzero((abs(self.value) <= self.noise) & np.isfinite(self.noise))
        return (POSITIVE if above else 0) | (NEGATIVE if below else 0) | (NIL if lost else 0)


class Noisy(Batch):
    """Three evaluations at once, two with each result nudged: their spread shows the rounding error."""

    def __init__(self, values: Mapping[str, Floats], max_terms: int = 200) -> None:
        self.plain = Batch(values, max_terms)
        self.plain.max_cells = 2 * max_terms
        self.values, self.memo, self.max_terms = self.plain.values, {}, max_terms
        self.size = len(next(iter(values.values()))) if values else 1

    def visit(self, node: Term, args: list[Any]) -> Any:
        op, jitter = node.op, _JITTER[node.rank[1] % _KINDS]
        if op == "neg":
            return -args[0]
        if op == "num" and node.value.q <= 2:
            return as_float(node.value)
        if op == "sum":
            return self.plain.value(node) * jitter**8
        if op in _COUNTING:
            args = [a[0] if np.ndim(a) == 2 else a for a in args]
        elif op == "pow" and args[1].ndim == 2:
            args = [args[0], args[1][0]]
        return Batch.visit(self, node, args) * jitter

    def _rows(self, term: Term) -> Any:
        rows = self.value(term)
        return rows if rows.shape == (_ROWS, self.size) else rows + np.zeros((_ROWS, self.size))

    def read(self, term: Term) -> Reading:
        return _reading(self._rows(term))

    def read_sum(self, poly: Poly) -> Reading:
        """As `read(poly.term)`, in one product of arrays. Related polynomials share most monomials."""
        count = len(poly.parts)
        rows = np.empty((count, _ROWS, self.size))
        for place, monomial in enumerate(poly.parts):
            rows[place] = self.value(spelled(monomial))
        coefficients = np.array([as_float(c) for c in poly.parts.values()])
        nudged = coefficients[:, None] * _NUDGES[np.arange(count) % _KINDS, :, 0]
        return _reading(np.einsum("kr,krn->rn", nudged, rows))

    def allows(self, formula: Term) -> Any:
        """Where a formula is true, or false only by what may be rounding."""
        if formula.op not in RELATIONS:
            parts = [self.allows(part) for part in formula.args] or [np.full(self.size, formula.op == "and")]
            return np.all(parts, axis=0) if formula.op == "and" else np.any(parts, axis=0)
        if formula.free:
            met = self.plain.truth(formula)
            if formula.op in ("<", ">", "!=") or np.count_nonzero(met) == self.size:
                return met
        reading = self.read(gap_of(formula))
        gap, slack = reading.value, np.where(np.isfinite(reading.noise), reading.noise, 0)
        if formula.op in ("==", "!="):
            return abs(gap) <= slack if formula.op == "==" else abs(gap) > 0
        return gap >= -slack if "=" in formula.op else gap > 0

    def margin(self, formula: Term) -> tuple[Floats, Floats]:
        """How far a formula is from failing, relative to its sides, and the rounding error in that."""
        if formula.op not in RELATIONS:
            if not formula.args:
                return np.full(self.size, -1.0 if formula.op == "or" else 1.0), np.zeros(self.size)
            margins, noises = np.array([self.margin(part) for part in formula.args]).transpose(1, 0, 2)
            pick = (np.argmin if formula.op == "and" else np.argmax)(margins + noises, axis=0)
            return margins[pick, np.arange(self.size)], noises[pick, np.arange(self.size)]
        reading = self.read(gap_of(formula))
        a, b = (abs(self._rows(side)[0]) for side in formula.args)
        gap, scale = reading.value, a + b + (np.minimum(a, b) == 0)
        gap = -abs(gap) if formula.op == "==" else abs(gap) if formula.op == "!=" else gap
        return gap / scale, reading.noise / scale


def _reading(rows: Floats) -> Reading:
    value = rows[0].copy()
    noise = abs(rows[1] - value)
    noise += abs(rows[2] - value)
    noise *= 200
    noise += 1e-290
    return Reading(value, np.fmin(noise, np.inf, noise))


def gap_of(relation: Term) -> Term:
    """The side that should be larger, minus the other."""
    left, right = relation.args[:: -1 if relation.op[0] == "<" else 1]
    return left if right is ZERO else left - right
