"""A sweep as a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernel.terms import Term, var
from ..numerics.mended import NEGLIGIBLE
from .claims import labelled, listing
from .enclosures import decimal
from .model import Fields, Line, Math, Report, Styled, Table
from .render.text import plain_line

_LONGEST_HEADING = 22
_NEARLY_ZERO = Math("~0", r"\approx 0")


@dataclass(frozen=True, eq=False)
class Column:
    """One bound's values. `reasons` counts masked points by the first condition that each one breaks."""

    name: Line
    values: np.ma.MaskedArray[Any, Any]
    reasons: Mapping[Term | str, int]
    vacuous: NDArray[np.bool_]
    negligible: NDArray[np.bool_]  # too small for a double
    trivial: Term | None
    side: str

    @property
    def label(self) -> str:
        return plain_line(self.name)

    @property
    def masked(self) -> int:
        return sum(self.reasons.values())


def caption(given: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in given.items())


def table(
    points: Mapping[str, NDArray[np.float64]], columns: Sequence[Column], given: Mapping[str, Any], most: int
) -> Report:
    size = columns[0].values.size
    headings, notes = _headings(columns)
    notes += labelled("given", [caption(given)] if given else [])
    shown = range(size) if size <= most else [*range(5), None, *range(size - 5, size)]
    names = [*points, *headings]
    rows = [["..."] * len(names) if index is None else _row(points, columns, index) for index in shown]
    for heading, column in zip(headings, columns, strict=True):
        notes += _remarks(column, f"{heading}: " if columns[1:] else "")
    variables = listing([var(name) for name in points])
    title = [_points(size), " in ", variables, Styled("  (floating point, not certified)", "dim")]
    return Report(title, [Table(names, rows, "r" * len(names)), *([Fields(notes)] if notes else [])])


def _headings(columns: Sequence[Column]) -> tuple[list[str], list[tuple[str, Line]]]:
    """Names too long for a column give way to letters, with a key."""
    if all(len(column.label) <= _LONGEST_HEADING for column in columns) or len(columns) > 26:
        return [column.label for column in columns], []
    letters = [f"({letter})" for letter in ascii_uppercase[: len(columns)]] if columns[1:] else ["value"]
    return letters, [(letter, column.name) for letter, column in zip(letters, columns, strict=True)]


def _row(points: Mapping[str, NDArray[np.float64]], columns: Sequence[Column], index: int) -> list[Line]:
    row: list[Line] = [_number(array.flat[index], 10) for array in points.values()]
    for column in columns:
        value = column.values.data.flat[index]
        mark = Styled("* ", "warn") if column.vacuous.flat[index] else ""
        number = _NEARLY_ZERO if column.negligible.flat[index] else _number(value, 6)
        row.append("-" if np.isnan(value) else [mark, number])
    return row


def _number(value: float, digits: int) -> Line:
    return decimal(f"{value:.0f}" if value.is_integer() and abs(value) < 1e10 else f"{value:.{digits}g}")


def _remarks(column: Column, whose: str) -> list[tuple[str, Line]]:
    masked: list[Line] = [
        [whose, _points(count), ", where ", [why, " fails"] if isinstance(why, Term) else why]
        for why, count in column.reasons.items()
    ]
    rows = labelled("- masked", masked)
    if count := int(column.negligible.sum()):
        rows.append(("~0", [whose, _points(count), ", where its size is below ", decimal(f"{NEGLIGIBLE:g}")]))
    if column.trivial is not None and (count := int(column.vacuous.sum())):
        side = "least" if column.side == "upper" else "most"
        rows.append(("* vacuous", [whose, _points(count), f", where it is at {side} ", column.trivial]))
    return rows


def _points(count: int) -> str:
    return f"{count:,} point{'s' * (count != 1)}"
