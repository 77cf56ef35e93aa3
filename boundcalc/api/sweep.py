"""`sweep`: bounds over arrays of parameters, in floating point."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..kernel.ball import COMPARE
from ..kernel.claim import is_whole
from ..kernel.errors import InputError
from ..kernel.terms import Term, all_of, conjuncts, rel, var
from ..numerics.batch import Floats
from ..numerics.mended import TOLERANCE, Mender, Values, suits_doubles
from ..report import sweeps
from ..report.model import Report
from ..report.result import Result
from ..report.sweeps import Column
from ..syntax import read_name, read_value
from ..syntax.elaborate.lets import assignments
from .curves import Curve, CurveReader
from .ranges import PLOT_POINTS, check_size, read_range

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .compare import Comparison

MAX_POINTS_ONE_BY_ONE = 10_000
MENDING_SECONDS = 30.0  # for one bound, at the points that doubles spoil
_CHUNK = 1 << 16  # points whose intermediate arrays stay in the processor's cache


def sweep(
    bounds: Any,
    over: Any,
    *,
    given: Any = None,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    trivial: Any = None,
    grid: bool = False,
    points: int | None = PLOT_POINTS,
) -> Sweep:
    """Evaluate a catalogue id, `Bound` or formula (or a list or dict of them) over ranges, in floats.

    `over` maps names to arrays, ranges, lists or text such as "10..1e6", which gets `points` values (None:
    about ten round ones). Several broadcast as in numpy, or form a `grid`. A point that breaks a condition
    is masked. A value beyond `trivial` (a catalogue bound knows its own) is marked vacuous.
    Points at which doubles lose the value, by cancellation, overflow or a tie, are computed again in Arb.

    >>> result = sweep("1/sqrt(n)", {"n": [0, 4, 16]}, where="n >= 1")
    >>> result.values.tolist(), result.masked
    ([None, 0.5, 0.25], 1)
    """
    ranges = {read_name(name): values for name, values in assignments(over, "over")}
    if not ranges:
        raise InputError("nothing varies: give a range, such as n=10..1000")
    reader = CurveReader(ranges, where, integers, let, given)
    curves = reader.curves(bounds, trivial)
    whole = frozenset().union(*(curve.integers for curve in curves))
    arrays = [read_range(name, values, whole=name in whole, count=points) for name, values in ranges.items()]
    if grid:
        arrays = list(np.meshgrid(*arrays, indexing="ij", sparse=True))
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
    except ValueError:
        shapes = ", ".join(f"{name} has {array.shape}" for name, array in zip(ranges, arrays, strict=True))
        raise InputError(f"the shapes do not match ({shapes}); grid=True takes every combination") from None
    check_size(math.prod(shape))
    inputs = dict(zip(ranges, arrays, strict=True))
    flat = {name: np.broadcast_to(array, shape).reshape(-1) for name, array in inputs.items()}
    return Sweep(inputs, tuple(_column(curve, flat, shape) for curve in curves), tuple(curves), reader.given)


@np.errstate(all="ignore")
def _column(curve: Curve, points: Mapping[str, NDArray[Any]], shape: tuple[int, ...]) -> Column:
    size = math.prod(shape)
    if size > MAX_POINTS_ONE_BY_ONE and not (curve.problem and suits_doubles(curve.problem.term)):
        raise InputError(
            f"{curve.label} is computed point by point, so it is limited to {MAX_POINTS_ONE_BY_ONE:,} points"
        )
    values, (masked, vacuous, negligible) = np.empty(size), (np.zeros(size, bool) for _ in range(3))
    reasons: Counter[Term | str] = Counter()
    conditions, mender = _conditions(curve, points), Mender(MENDING_SECONDS)
    for start in range(0, size, _CHUNK):
        part = slice(start, start + _CHUNK)
        chunk = {name: np.asarray(array[part], float) for name, array in points.items()}
        for condition in conditions:
            true, unknown = mender.truth(condition, chunk)
            if unknown.any():
                _mask(masked[part], ~unknown, reasons, "a condition could not be decided")
            _mask(masked[part], true, reasons, condition)
        if curve.problem:
            found = mender.values(curve.problem.term, chunk, ~masked[part])
        else:
            found = Values(_one_by_one(curve, chunk, masked[part], reasons))
        values[part] = found.numbers
        if found.unknown is not None:
            negligible[part] = found.negligible & ~masked[part]
            masked[part] |= found.unknown
            reasons += found.unsettled
        if not np.isfinite(values[part]).all():
            _mask(masked[part], ~np.isnan(values[part]), reasons, "it has no value")
            _mask(masked[part], ~np.isinf(values[part]), reasons, "it is beyond the range of floats")
        if curve.trivial is not None:
            vacuous[part] = _is_vacuous(curve, chunk, values[part], mender) & ~masked[part]
    if reasons:
        values[masked] = np.nan
    array = np.ma.MaskedArray(values.reshape(shape), masked.reshape(shape), fill_value=np.nan)
    marks = vacuous.reshape(shape), negligible.reshape(shape)
    return Column(curve.name, array, dict(reasons), *marks, curve.trivial, curve.side)


def _is_vacuous(curve: Curve, points: Mapping[str, NDArray[Any]], values: Floats, mender: Mender) -> Any:
    assert curve.trivial is not None
    op = ">=" if curve.side == "upper" else "<="
    trivial = mender.values(curve.trivial, points).numbers
    useless = COMPARE[op](values, trivial)
    close = np.abs(values - trivial) <= TOLERANCE * np.abs(values)
    if curve.problem and close.any():
        there = {name: array[close] for name, array in points.items()}
        useless[close] = mender.truth(rel(curve.problem.term, op, curve.trivial), there)[0]
    return useless


def _conditions(curve: Curve, points: Mapping[str, NDArray[Any]]) -> list[Term]:
    hypotheses = curve.problem.claim.hypotheses if curve.problem else ()
    in_doubt = [name for name in sorted(curve.integers & curve.variables) if points[name].dtype.kind == "f"]
    whole = [is_whole(var(name)) for name in in_doubt]
    return conjuncts(all_of([*hypotheses, *whole]))


def _mask(masked: NDArray[np.bool_], good: Any, reasons: Counter[Term | str], reason: Term | str) -> None:
    if not good.all() and (count := int(np.count_nonzero(~(good | masked)))):
        reasons[reason] += count
        masked |= ~good


def _one_by_one(
    curve: Curve, points: Mapping[str, Floats], masked: NDArray[np.bool_], reasons: Counter[Term | str]
) -> Floats:
    """For a bound that an equation or an algorithm defines."""
    assert curve.bound is not None
    values = np.full(len(masked), np.nan)
    for index in np.flatnonzero(~masked):
        try:
            values[index] = float(curve.bound(**{name: points[name][index] for name in curve.variables}))
        except OverflowError:
            values[index] = np.inf
        except InputError as error:
            masked[index] = True
            reasons[str(error).partition(", which fails")[0]] += 1
    return values


@dataclass(frozen=True, repr=False, eq=False)
class Sweep(Result):
    """`columns` has the values of each bound at `points`."""

    inputs: Mapping[str, NDArray[Any]]
    columns: tuple[Column, ...]
    curves: tuple[Curve, ...]
    given: Mapping[str, Any]
    rows_shown: int = 30
    certified = False

    @cached_property
    def points(self) -> Mapping[str, Floats]:
        """An array of floats for each variable, in the shape of a bound's values."""
        shape = self.columns[0].values.shape
        return {name: np.broadcast_to(np.asarray(array, float), shape) for name, array in self.inputs.items()}

    @property
    def values(self) -> np.ma.MaskedArray[Any, Any]:
        """A masked array of floats. With several bounds, it has a row for each."""
        arrays = [column.values for column in self.columns]
        return np.ma.stack(arrays) if arrays[1:] else arrays[0]

    @property
    def masked(self) -> int:
        """How many of `values` are masked."""
        return sum(column.masked for column in self.columns)

    @property
    def vacuous(self) -> NDArray[np.bool_]:
        """Which of `values` say no more than the trivial value."""
        arrays = [column.vacuous for column in self.columns]
        return np.stack(arrays) if arrays[1:] else arrays[0]

    def compare(self, *, digits: int = 10, timeout: float = 10.0) -> Comparison:
        """Certify, between the ends of the one range, where the two bounds cross or the one is vacuous."""
        from .compare import compare_curves

        if len(self.points) > 1 or len(self.curves) > 2:
            raise InputError("a comparison takes one range, and one bound or two")
        ((name, values),) = self.points.items()
        low, high = (read_value(float(end(values))) for end in (np.nanmin, np.nanmax))
        within = all_of([rel(low, "<=", var(name)), rel(var(name), "<=", high)])
        return compare_curves(self.curves, self.given, digits, timeout, within)

    def plot(self) -> Figure:
        """Curves over the first variable, or a map of a grid in two."""
        from ..report.plots.sweeps import draw_sweep

        return draw_sweep(self.points, self.columns, sweeps.caption(self.given))

    def report(self) -> Report:
        return sweeps.table(self.points, self.columns, self.given, self.rows_shown)

    def record(self) -> Mapping[str, Any]:
        return {"rows": self.records()}

    def records(self) -> Sequence[Mapping[str, Any]]:
        points = zip(*(array.ravel().tolist() for array in self.points.values()), strict=True)
        values = zip(*(column.values.ravel().tolist() for column in self.columns), strict=True)
        vacuous = zip(*(column.vacuous.ravel().tolist() for column in self.columns), strict=True)
        return [
            {"point": dict(zip(self.points, p, strict=True)), "values": v, "vacuous": u, "certified": False}
            for p, v, u in zip(points, values, vacuous, strict=True)
        ]
