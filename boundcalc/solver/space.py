"""The points that some hypotheses admit, in coordinates that range over all the reals."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from flint import arb, ctx

from ..kernel.ball import Point
from ..kernel.errors import Undecided, Undefined
from ..kernel.functions import exp
from ..kernel.terms import ONE, ZERO, Term, all_of, conjuncts, make, num, rel, substitute, var
from ..numerics.batch import Batch
from ..numerics.decimals import approximate
from .isolate import isolate

Array: TypeAlias = Any
Points: TypeAlias = Mapping[str, Array]

MILD, ORDINARY, WIDE = 1.5, 2.6, 4.0  # coordinates this large reach 1e±1, 1e±3 and 1e±12
FLOAT_REACH, ARB_REACH = 7.2, 36.0  # and these 1e±290 and exp(±2e15)
AT_THE_END = 6.0  # a closed end is reached at this coordinate
SUM_TERMS = 300  # a longer sum is not sampled
_SLIVER = num(1, 2**80)  # what is nearer than this to a closed end counts as on it


@dataclass(frozen=True)
class End:
    value: Term
    closed: bool
    hypothesis: Term

    @property
    def number(self) -> Any:
        return approximate(self.value, 128)


def simple_bound(hypothesis: Term) -> tuple[str, int, End] | None:
    """For `x <= 3` and the like: the name, 1 for an upper end or -1 for a lower one, and the end."""
    if hypothesis.op not in ("<", "<=", ">", ">="):
        return None
    side = 1 if hypothesis.op[0] == "<" else -1
    left, right = hypothesis.args
    for x, value, sign in ((left, right, side), (right, left, -side)):
        if x.op == "var" and not value.free:
            with suppress(Undecided, Undefined):
                approximate(value, 128)
                return x.value, sign, End(value, hypothesis.op.endswith("="), hypothesis)
    return None


class Space:
    """`chart` gives each variable as a term in its own coordinate. `constraint` is what remains."""

    def __init__(self, names: Iterable[str], hypotheses: Iterable[Term], integers: frozenset[str]) -> None:
        self.integers = integers
        self.ends: dict[tuple[str, int], End] = {}
        self.solved: dict[str, Term] = {}  # variables that an equation fixes, in terms of the others
        rest = self._without_equations(conjuncts(all_of(hypotheses)))
        self.names = sorted(set(names) - set(self.solved))
        constraints = []
        for hypothesis in rest:
            if bound := simple_bound(hypothesis):
                name, side, end = bound
                old = self.ends.get((name, side))
                if old is None or (side * end.number, end.closed) < (side * old.number, old.closed):
                    self.ends[name, side] = end
            else:
                constraints.append(hypothesis)
        self.constraint = all_of(constraints)
        self.chart = {name: self._chart(name) for name in self.names}

    def _without_equations(self, hypotheses: list[Term]) -> list[Term]:
        for equation in (h for h in hypotheses if h.op == "=="):
            for name in sorted(equation.free - self.integers, key=lambda n: var(n) not in equation.args):
                if (value := isolate(equation, name)) is not None:
                    self.solved = {n: substitute(t, {name: value}) for n, t in self.solved.items()}
                    self.solved[name] = value
                    others = [substitute(h, {name: value}) for h in hypotheses if h is not equation]
                    return self._without_equations(others)
        return hypotheses

    def _chart(self, name: str) -> Term:
        scale = make("sinh", var(name))
        low, high = self.ends.get((name, -1)), self.ends.get((name, 1))
        if name in self.integers:
            return self._whole_chart(scale, low, high)
        if low and high:
            share = 1 / (1 + exp(-scale))
            share = make("max", ZERO, share - _SLIVER) if low.closed else share
            share = make("min", ONE, share + 2 * _SLIVER * share) if high.closed else share
            return low.value * (1 - share) + high.value * share
        if end := low or high:
            size = exp(scale if low else -scale)
            size = make("max", ZERO, size - _SLIVER) if end.closed else size
            return end.value + size if low else end.value - size
        return make("sinh", scale)

    @staticmethod
    def _whole_chart(scale: Term, low: End | None, high: End | None) -> Term:
        last = high and num(high.number.floor() if high.closed else high.number.ceil() - 1)
        if low:
            first = num(low.number.ceil() if low.closed else low.number.floor() + 1)
            counted = first + make("floor", 4 * exp(scale))
            return make("min", counted, last) if last else counted
        return last - make("floor", 4 * exp(-scale)) if last else make("floor", 4 * make("sinh", scale))

    def locate(self, name: str, number: Term) -> float:
        """The least coordinate at which a variable reaches a number, by bisection: every chart rises."""
        low, high = -ARB_REACH, ARB_REACH
        with ctx.workprec(256):
            for _ in range(56):
                middle = (low + high) / 2
                try:
                    below = Point({name: arb(middle)}).truth(rel(self.chart[name], "<", number))
                except Undecided:
                    below = middle < 0
                low, high = (middle, high) if below else (low, middle)
        return max(high, -AT_THE_END) if low == -ARB_REACH else high

    def neighbours(self, name: str, coordinate: float) -> list[float]:
        """The coordinates of the integers next to the one at `coordinate`, unless that is large."""
        here = float(values(self.chart[name], {name: np.array([coordinate])})[0])
        steps = (-1, 1) if abs(here) < 1e6 else ()
        found = [self.locate(name, num(int(here) + step)) + 1e-9 for step in steps]
        return [x for x in found if values(self.chart[name], {name: np.array([x])})[0] != here]

    def charted(self, term: Term) -> Term:
        """A term or formula in the variables, as one in the coordinates."""
        return substitute(substitute(term, self.solved), self.chart)

    def scatter(self, count: int, reach: float, rng: np.random.Generator, at_ends: float = 0.1) -> Array:
        """Random coordinates, a row for each point, with a share of them on each closed end."""
        rows = np.arcsinh(rng.uniform(-1, 1, (count, len(self.names))) * np.sinh(reach))
        rows *= np.where(rng.random((count, 1)) < 0.5, 1, 0.5)
        for (name, side), end in self.ends.items():
            if end.closed and name in self.names:
                rows[rng.random(count) < at_ends, self.names.index(name)] = side * AT_THE_END
        return rows

    def coordinates(self, rows: Array) -> Points:
        return dict(zip(self.names, rows.T, strict=True))

    def sample(self, count: int, reach: float = ORDINARY, at_ends: float = 0.1) -> Points:
        """Up to `count` admissible points, the same ones each time."""
        rows = self.scatter(8 * count, reach, np.random.default_rng(0), at_ends)
        coordinates = self.coordinates(rows)
        points = {name: values(self.charted(var(name)), coordinates) for name in [*self.names, *self.solved]}
        kept = np.flatnonzero(truths(self.constraint, points))[:count]
        return {name: column[kept] for name, column in points.items()}


def _shape(points: Points) -> tuple[int, ...]:
    return np.broadcast_shapes((1,), *map(np.shape, points.values()))


def values(term: Term, points: Points) -> Array:
    """A float for each point, even if the term is constant."""
    with np.errstate(all="ignore"):
        return np.broadcast_to(Batch(points, SUM_TERMS).value(term), _shape(points))


def truths(formula: Term, points: Points) -> Array:
    with np.errstate(all="ignore"):
        return np.broadcast_to(Batch(points, SUM_TERMS).truth(formula), _shape(points))


def subset(points: Points, kept: Array) -> Points:
    return {name: column[kept] for name, column in points.items()}
