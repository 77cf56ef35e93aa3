"""The points that some hypotheses admit, by their coordinates on a chart."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from flint import arb, ctx

from ..kernel.ball import Point
from ..kernel.context import EMPTY, Context, assuming
from ..kernel.errors import Undecided, Undefined
from ..kernel.interval import NIL
from ..kernel.terms import TRUE, Term, all_of, conjuncts, rel, var
from .batch import Batch
from .chart import EDGE, Axis, bisected, chart, on_axis, placed, spread
from .inversion import isolate
from .short import approximate

Array: TypeAlias = Any
Points: TypeAlias = Mapping[str, Array]

MILD, ORDINARY, WIDE = 2.2, 7.0, 27.0  # reaches: distances from a limit of up to 1e±1, 1e±3 and 1e±12
SUM_TERMS = 300  # a longer sum is not sampled
_ROUNDING = 1e-12  # by how much floats may miss a hypothesis at a point that is placed on its limit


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


def ends_of(hypotheses: Iterable[Term]) -> dict[tuple[str, int], End]:
    """The tightest simple bound on each side of each variable."""
    ends: dict[tuple[str, int], End] = {}
    for name, side, end in filter(None, map(simple_bound, conjuncts(all_of(hypotheses)))):
        old = ends.get((name, side))
        if old is None or (side * end.number, end.closed) < (side * old.number, old.closed):
            ends[name, side] = end
    return ends


class Space:
    """A row of coordinates, one for each of `names`, stands for a point once a reach is chosen."""

    def __init__(self, names: Iterable[str], hypotheses: Iterable[Term], integers: frozenset[str]) -> None:
        self.integers, self.hypotheses = integers, conjuncts(all_of(hypotheses))
        self.ends = ends_of(self.hypotheses)
        self.axes = chart(self._context(), names)
        self.names = [axis.name for axis in self.axes]

    def _context(self) -> Context:
        """Where the kernel cannot solve an equation, one of its roots serves: samples would miss them all."""
        context = EMPTY
        with suppress(Undecided, Undefined):
            context = assuming(self.hypotheses, self.integers)
            for equation in (h for h in self.hypotheses if h.op == "=="):
                names = sorted(equation.free - self.integers)
                limits = (limit for name in names for _, limit in context.solved(name) if limit)
                if not any(limit.signs == NIL for limit in limits):
                    roots = (rel(var(n), "==", root) for n in names if (root := isolate(equation, n)))
                    context = context.without(equation).assume(next(roots, equation))
        return context

    def place(self, rows: Array, reach: float) -> tuple[Points, Array]:
        """The points in floats, and which of them meet the hypotheses."""
        with np.errstate(all="ignore"):
            points = placed(self.axes, rows.T, reach)
            admitted = np.ones(len(rows), bool)
            for column in points.values():
                admitted &= np.isfinite(column)
            for hypothesis in self.hypotheses:
                met = truths(hypothesis, points)
                if (tight := self._may_be_tight(hypothesis, rows)).any():
                    left, right = (values(side, points) for side in hypothesis.args)
                    met = met | (
                        tight & np.isclose(left, right, _ROUNDING, _ROUNDING * (hypothesis.op == "=="))
                    )
                admitted &= met
        return points, admitted

    def admits(self, point: Point, row: Array) -> bool | None:
        """As `place`, for one point in balls. None if the precision does not tell."""
        answers = [(point.truth(h), h) for h in self.hypotheses]
        if any(truth is False for truth, _ in answers):
            return False
        return all(truth or self._may_be_tight(h, row[None])[0] for truth, h in answers) or None

    def _may_be_tight(self, hypothesis: Term, rows: Array) -> Array:
        if hypothesis.op not in ("<=", ">="):
            return np.full(len(rows), hypothesis.op == "==")
        columns = [i for i, name in enumerate(self.names) if name in hypothesis.free]
        return (np.abs(rows[:, columns]) >= EDGE).any(axis=1)

    def locate(self, point: Mapping[str, Term], reach: float) -> Array:
        """The row of a point, as nearly as this reach allows."""
        with ctx.workprec(256):
            try:
                numbers = {name: Point({}).value(point[name]) for name in self.names}
            except (Undecided, Undefined):
                return np.zeros(len(self.names))
            return np.array([_coordinate(axis, numbers, reach) for axis in self.axes])

    def neighbours(self, row: Array, reach: float) -> Iterator[tuple[int, float]]:
        """For each integer of moderate size at this row: its column, and each neighbour's coordinate."""
        here = {name: arb(float(column[0])) for name, column in self.place(row[None], reach)[0].items()}
        for column, axis in enumerate(self.axes):
            for step in (-1, 1) if axis.whole and abs(here[axis.name]) < 1e6 else ():
                wanted = here[axis.name] + step
                coordinate = min(_coordinate(axis, here | {axis.name: wanted}, reach) + 1e-9, 1)
                if arb(on_axis(axis, coordinate, reach, Point(here))) == wanted:
                    yield column, coordinate

    def sample(self, count: int, reach: float = ORDINARY, meeting: Term = TRUE) -> Points:
        """Up to `count` admissible points that meet one more formula, the same ones each time."""
        rows = spread(self.axes, 8 * count, reach)
        points, admitted = self.place(rows, reach)
        kept = np.flatnonzero(admitted & truths(meeting, points))
        return subset(points, kept[:count])


def _coordinate(axis: Axis, numbers: Mapping[str, Any], reach: float) -> float:
    """By bisection, since a variable rises with its coordinate."""

    def is_below(coordinate: float) -> bool:
        try:
            return bool(arb(on_axis(axis, coordinate, reach, Point(numbers))) < numbers[axis.name])
        except (Undecided, Undefined):
            return coordinate < 0

    return bisected(is_below, -1, 1)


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
