"""A sweep as a picture."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

import numpy as np

from ...kernel.errors import InputError
from ...numerics.batch import Floats
from ...numerics.mended import Mender
from ...numerics.slices import MENDING_SECONDS
from ..sweeps import Column
from .figures import literal, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_MOST_CURVES = 6  # for the values of a second variable; more make a map
_DASHES = ("-", "--", "-.", ":")
_LOG_FROM_RATIO = 100
_LOG_DESPITE_ZEROS = 1e30  # over such a span, a zero is the end of a decay
_LARGEST = 1e200


def draw_sweep(points: Mapping[str, Floats], columns: Sequence[Column], caption: str) -> Figure:
    if all(column.masked == column.values.size for column in columns):
        raise InputError("there is nothing to draw: no point is admissible")
    shape = columns[0].values.shape
    if len(shape) > 2 or (len(shape) == 2 and len(points) != 2):
        raise InputError("a plot takes one range, or a grid of two")
    if len(shape) == 2 and min(shape) > _MOST_CURVES:
        figure = _maps(points, columns)
    else:
        figure = _curves(points, columns)
    figure.suptitle(title(caption, "floating point"), fontsize="medium")
    return figure


def title(*pieces: str) -> str:
    return literal(fill(shorten("; ".join(filter(None, pieces)), 200, placeholder=" ..."), 76))


def legend_text(label: str) -> str:
    return literal(shorten(label, 60, placeholder=" ...") if " " in label[:56] else label[:60]).lstrip("_")


def scale(*arrays: Any) -> str:
    """Logarithmic for positive values that span orders of magnitude."""
    values = np.concatenate([np.ravel(array) for array in map(np.asarray, arrays)])
    values = values[np.isfinite(values)]
    positive = values[values > 0]
    if not positive.size or values.min() < 0:
        return "linear"
    ratio = _LOG_FROM_RATIO if values.min() > 0 else _LOG_DESPITE_ZEROS
    return "log" if positive.min() <= positive.max() / ratio else "linear"


def drawable(values: Any) -> Floats:
    """With nan for what is masked, or so large that matplotlib's own arithmetic would overflow."""
    values = np.ma.filled(values, np.nan)
    size = np.abs(values)
    return np.where(size > _LARGEST, np.nan, np.where(size < 1 / _LARGEST, 0.0, values))


def set_scales(axes: Any, x: str, y: str) -> None:
    axes.set(xscale=x, yscale=y)
    if x == "linear":  # long labels would run into each other
        axes.ticklabel_format(axis="x", scilimits=(-2, 5))


def axis_scale(values: Floats) -> str:
    """Logarithmic if that spreads the points more evenly."""
    low, middle, high = np.nanpercentile(values, [0, 50, 100])
    return "log" if low > 0 and middle - low < (high - low) / 4 else "linear"


def _curves(points: Mapping[str, Floats], columns: Sequence[Column]) -> Figure:
    figure: Figure = new_figure()
    axes: Any = figure.subplots()
    shape = columns[0].values.shape
    along = int(np.argmax(shape))

    def lines(array: Any) -> Any:
        return np.moveaxis(array, along, -1).reshape(-1, shape[along])

    name = max(points, key=lambda name: len(np.unique(lines(points[name])[0])) > 1)
    others = [other for other in points if other != name and len(shape) == 2]
    for index, column in enumerate(columns):
        for row, (x, y) in enumerate(zip(lines(points[name]), lines(drawable(column.values)), strict=True)):
            label = ", ".join([column.label, *(f"{o} = {lines(points[o])[row, 0]:g}" for o in others)])
            style = {"color": f"C{row}", "linestyle": _DASHES[index % len(_DASHES)]} if others else {}
            axes.plot(x, y, marker="." if len(x) <= 30 else "", label=legend_text(label), **style)
    axes.set(xlabel=name)
    set_scales(axes, axis_scale(points[name]), scale(*(drawable(c.values) for c in columns)))
    axes.set_ylim(axes.get_ylim())  # a trivial value can be far larger than the bounds
    trivials = dict.fromkeys(c.trivial for c in columns if c.trivial is not None and c.vacuous.any())
    for index, trivial in enumerate(trivials):
        limit = lines(Mender(MENDING_SECONDS).values(trivial, points).numbers)
        drawn = axes.plot(lines(points[name]).T, limit.T, color="0.4", linestyle=":")
        drawn[0].set_label("" if index else "trivial value: vacuous beyond it")
    axes.grid(alpha=0.25)
    axes.legend(fontsize="small")
    return figure


def _maps(points: Mapping[str, Floats], columns: Sequence[Column]) -> Figure:
    figure: Figure = new_figure(width=1.6 + 4.6 * len(columns))
    (x_name, x), (y_name, y) = points.items()
    for axes, column in zip(figure.subplots(1, len(columns), squeeze=False)[0], columns, strict=True):
        values = drawable(column.values)
        norm = scale(values)
        figure.colorbar(axes.pcolormesh(x, y, values, norm=norm, shading="gouraud", rasterized=True))
        label = legend_text(column.label)
        if column.vacuous.any():
            axes.contourf(x, y, column.vacuous, levels=[0.5, 1.5], colors="none", hatches=["//"])
            label += " (hatched: vacuous)"
        axes.set(xlabel=x_name, ylabel=y_name)
        set_scales(axes, axis_scale(x), axis_scale(y))
        axes.set(xlim=(np.nanmin(x), np.nanmax(x)), ylim=(np.nanmin(y), np.nanmax(y)))
        axes.set_title(label, fontsize="small")
    return figure
