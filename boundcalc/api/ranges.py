"""The values that a swept variable takes: an array, a range, a list, or text such as 10..1e6:25:log."""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray

from ..kernel.errors import InputError, Undecided, Undefined
from ..kernel.ground import enclose
from ..numerics.batch import Floats, as_float
from ..syntax import plain, read_value

PLOT_POINTS = 400
MAX_POINTS = 2 * 10**7
_LOG_FROM_RATIO = 100
_FORM = "LOW..HIGH, optionally followed by :COUNT and :log or :lin"


def read_range(name: str, values: Any, *, whole: bool, count: int | None = None) -> NDArray[Any]:
    """Floats, or integers if they came as such, since a copy would cost as much as a simple formula.

    `count` is for text that names none. Without either, a range gets about ten round values.
    """
    try:
        if isinstance(values, str) and ".." in values:
            return _spaced(values, whole, count)
        if isinstance(values, str):
            values = values.strip("[] ").split(",")
        if isinstance(values, range):
            check_size((values.stop - values.start) // values.step)
            values = float(values.start) + float(values.step) * np.arange(len(values))
        array = np.ma.filled(values.astype(float), np.nan) if np.ma.isMA(values) else np.asarray(values)
        if array.dtype.kind not in "iuf":
            array = np.array([read_float(item) for item in array.ravel().tolist()]).reshape(array.shape)
        elif array.dtype.kind == "f" and array.itemsize < 8:  # it too is the decimal that it prints as
            array = array.astype(str).astype(float)
        if not array.size:
            raise InputError("there are none")
        return np.atleast_1d(array.astype(float, copy=False) if array.dtype.kind == "f" else array)
    except (ValueError, OverflowError) as error:
        raise InputError(f"in the values of {name}: {error}") from None


def check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise InputError(f"too many points: a sweep may have {MAX_POINTS:,}")


def read_float(value: Any) -> float:
    term = read_value(value)
    try:
        exact = enclose(term, 64)
    except (Undefined, Undecided):
        raise InputError(f"{plain(term)} is not a number") from None
    number = float(exact if isinstance(exact, arb) else as_float(exact))
    if math.isinf(number) or (number == 0 and exact != 0):
        raise InputError(f"{plain(term)} is beyond the range of floats")
    return number


def _spaced(text: str, whole: bool, count: int | None) -> Floats:
    form = re.fullmatch(r"([^:]+?)\.{2,3}([^:]+)(?::\s*([\d_]+|1e\d))?(?::\s*(log|lin))?\s*", text)
    if form is None:
        raise InputError(f"expected {_FORM}, not {text!r}")
    low, high = read_float(form[1]), read_float(form[2])
    count = int(float(form[3])) if form[3] else count
    positive = min(low, high) > 0
    decades = abs(math.log10(high) - math.log10(low)) if positive else 0
    logarithmic = form[4] == "log" if form[4] else decades >= math.log10(_LOG_FROM_RATIO)
    if logarithmic and not positive:
        raise InputError("a logarithmic range needs positive ends")
    if count is not None and (not isinstance(count, int) or count < 2):
        raise InputError("a range needs two points or more")
    check_size(count or 0)
    count = 1 if low == high else count
    values = (np.geomspace if logarithmic else np.linspace)(low, high, count or _few(decades * logarithmic))
    if count is None and logarithmic:
        values[1:-1] = [float(f"{value:.2g}") if decades >= 1 else value for value in values[1:-1]]
    elif count is None and whole and abs(high - low) < 20:
        values = np.linspace(low, high, int(abs(high - low)) + 1)
    elif count is None:
        values[1:-1] = [float(f"{value:.13g}") for value in values[1:-1]]  # 0.3, not 0.30000000000000004
    if whole:
        values = np.unique(np.round(values))[:: 1 if low < high else -1]
    return np.asarray(values, dtype=float)


def _few(decades: float) -> int:
    """A count that lands on the powers of ten where it can."""
    if not 2 <= decades <= 15:
        return 11
    return round(decades) * (2 if decades <= 5 else 1) + 1
