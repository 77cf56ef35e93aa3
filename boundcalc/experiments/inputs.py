"""Reads an experiment's settings, from Python values or from the text of a command line."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np

from ..catalogue import Bound
from ..catalogue.inputs import read_number, read_structured
from ..kernel.errors import InputError, Undecided, Undefined
from ..kernel.files import located, note_input
from ..syntax import Formula
from ..syntax.values import is_sympy, suggestion
from .algorithms.families import Family
from .arrays import Array

MAX_RUNS = 10**6
MAX_HORIZON = 10**9
MAX_ARMS = 10**4
MAX_CELLS = 5 * 10**7  # numbers in any one array
LARGEST = 1e12  # past this, sums of floats lose the differences that an experiment is about

_SHAPES = {1: "a list of numbers", 2: "a table of numbers", 3: "a list of tables of numbers"}


def is_function(value: Any) -> bool:
    """Bounds and sympy symbols can be called too, but they are formulas."""
    return callable(value) and not isinstance(value, Bound) and not is_sympy(value)


def is_word(value: Any) -> bool:
    """Whether a setting that takes either an option's name or a formula has been given a name."""
    return isinstance(value, str) and value.strip().isalpha() and len(value.strip()) > 1


def real(name: str, value: Any) -> float:
    number = read_number(name, value)
    try:
        result = float(Formula(number))
    except OverflowError:
        result = math.inf
    except (Undefined, Undecided):
        raise InputError(f"{name} has no real value") from None
    if not math.isfinite(result):
        raise InputError(f"{name} is beyond the range of floats")
    return result


def positive(name: str, value: Any) -> float:
    number = real(name, value)
    if not 1 / LARGEST <= number <= LARGEST:
        raise InputError(f"{name} must be positive, from {1 / LARGEST:g} to {LARGEST:g}, not {number:g}")
    return number


def probability(name: str, value: Any) -> float:
    number = real(name, value)
    if not 1e-250 <= number < 1:
        raise InputError(f"{name} must be a probability under 1, and at least 1e-250, not {number:g}")
    return number


def whole(name: str, value: Any, most: int, least: int = 1) -> int:
    number = value if type(value) is int or isinstance(value, np.integer) else real(name, value)
    if not least <= number <= most or number != int(number):
        raise InputError(
            f"{name} must be a whole number from {least:,} to {most:,}, not {str(value).strip()}"
        )
    return int(number)


def choice(name: str, value: Any, options: Sequence[str]) -> str:
    for option in options:
        if option.lower() == str(value).strip().lower().replace("-", "_"):
            return option
    hint = suggestion(str(value), options)
    raise InputError(f"{name} cannot be {str(value).strip()[:60]!r}{hint}")


def within_memory(what: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"too large: {what} is {cells:,}, and the limit is {MAX_CELLS:,}")


def array(name: str, value: Any, axes: int) -> Array:
    """From nested lists, an array, text such as "0.5,1/3" or "1,0;0,1", or a .npy or .csv file."""
    if value is None:
        raise InputError(f"{name} is missing: give {_SHAPES[axes]}")
    try:
        numbers = _numbers(value, axes)
    except (InputError, OSError, EOFError) as error:
        cause = str(error).replace("the value of table", "an entry")  # every array is read as a table
        raise InputError(f"cannot read {name}: {cause}") from None
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise InputError(f"{name} must be {_SHAPES[axes]}, with rows of one length ({error})") from None
    if numbers.ndim != axes or not numbers.size:
        raise InputError(f"{name} must be {_SHAPES[axes]}, but has the shape {numbers.shape}")
    if not (np.abs(numbers) <= LARGEST).all():
        raise InputError(f"each entry of {name} must be a number of size at most {LARGEST:g}")
    return numbers


def _numbers(value: Any, axes: int) -> Array:
    if isinstance(value, str | PathLike) and (path := str(value).strip()).lower().endswith((".npy", ".csv")):
        note_input(path)
        if path.lower().endswith(".npy"):
            return np.array(np.load(located(path)), float)
        return np.loadtxt(located(path), delimiter=",", ndmin=1 if axes == 1 else 2, encoding="utf-8-sig")
    if not isinstance(value, str) and (axes == 3 or np.asarray(value).dtype.kind in "biuf"):
        return np.array(value, float)
    if isinstance(value, set | dict) or (isinstance(value, str) and not value.strip()):
        raise InputError(f"expected {_SHAPES[axes]} in order, not {repr(value)[:60]}")
    if axes == 3:
        return np.array(json.loads(value), float)
    rows = read_structured("table", [value] if axes == 1 else value)
    table = np.array([[real("an entry", entry) for entry in row] for row in rows])
    return table[0] if axes == 1 else table


def distribution(value: Any, points: int) -> Array:
    if value is None:
        return np.full(points, 1 / points)
    weights = array("probabilities", value, 1)
    if len(weights) != points or weights.min() < 0 or abs(weights.sum() - 1) > 1e-6:
        raise InputError(
            f"probabilities needs {points} entries, one for each point: none negative, with sum 1"
        )
    normalised: Array = weights / weights.sum()
    return normalised


def arms(means: Any, family: Any, sigma2: Any, families: Sequence[str]) -> tuple[Array, Family]:
    """The means, and the family that they belong to."""
    if means is None:
        raise InputError("means is missing: give each arm's mean, such as means=0.5,0.4")
    values, name = array("means", means, 1), choice("family", family, families)
    if not 2 <= len(values) <= MAX_ARMS:
        raise InputError(f"means needs from 2 to {MAX_ARMS:,} arms, and has {len(values):,}")
    inside, allowed = {
        "bernoulli": ((values >= 0) & (values <= 1), "from 0 to 1"),
        "poisson": (values > 0, "positive"),
        "exponential": (values > 0, "positive"),
    }.get(name, (np.isfinite(values), ""))
    if not inside.all():
        raise InputError(f"a {name} mean must be {allowed}, but one is {values[~inside][0]:g}")
    if allowed and sigma2 is not None:
        raise InputError(f"sigma2 cannot be set for {name} arms: their means fix their variances")
    default = 0.25 if name == "bernoulli" else 1.0
    return values, Family(name, default if sigma2 is None else positive("sigma2", sigma2))
