"""Multipliers for the hypotheses that leave a nonnegative quadratic form, as formulas in the parameters.

In a tight proof each multiplier makes something cancel. So the search takes the hypotheses in turn, and
tries each coefficient that one could cancel in what is left of the goal. It runs on floats, at samples
of the parameters, and the choices that work are then replayed exactly.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ....kernel.poly import NOUGHT, UNIT, Poly, cancelled, constant, quotient
from ....numerics.batch import Floats
from ...programs import decomposition

_ZERO = 1e-9  # of the largest coefficient at a sample
_MOST_NODES = 1500  # about a tenth of a second

Row = list[Poly]


class Layout(NamedTuple):
    """A row has the Gram matrix's coefficients, symmetric and flat; those of the other unknowns; a constant;
    and, so that they follow each step, minus the multiplier that each hypothesis has had so far."""

    vectors: int
    values: int
    is_equation: tuple[bool, ...]

    @property
    def constant(self) -> int:
        return self.vectors**2 + self.values


class Move(NamedTuple):
    """Cancel a coefficient with a hypothesis; or with no hypothesis, complete the square on a vector."""

    hypothesis: int | None
    place: int


class Decomposition(NamedTuple):
    multipliers: list[Poly]
    squares: list[tuple[Poly, list[Poly]]]  # each weight, and the coefficients of its vector
    rest: Poly


def strategies(goal: Floats, hypotheses: Floats, layout: Layout) -> Iterator[list[Move]]:
    """Each row has a column for each sample. The squares that are left at the end are not among the moves."""
    nodes = iter(range(_MOST_NODES))
    for eager in (False, True):
        yield from _explored(goal, dict(enumerate(hypotheses)), layout, eager, [], nodes)


def _explored(
    goal: Floats,
    rows: dict[int, Floats],
    layout: Layout,
    eager: bool,
    moves: list[Move],
    nodes: Iterator[int],
) -> Iterator[list[Move]]:
    if next(nodes, None) is None or not np.isfinite(goal).all():
        return
    size = layout.vectors
    present = {k: _nonzero(row[: layout.constant + 1]) for k, row in rows.items()}
    for place in range(size**2, layout.constant):
        if holders := [k for k in rows if present[k][place]]:
            yield from _cancelling(goal, rows, Move(holders[0], place), layout, eager, moves, nodes)
            return
    mine = _nonzero(goal[: layout.constant + 1])
    if mine[size**2 : layout.constant].any():
        return
    for vector in range(size) if eager and rows else ():
        entries = slice(vector * size, (vector + 1) * size)
        if mine[vector * (size + 1)] and not any(found[entries].any() for found in present.values()):
            if goal[vector * (size + 1)].min() > 0:
                rest, line = goal.copy(), goal[entries]
                rest[: size**2] -= (line[:, None] * line / line[vector]).reshape(size**2, -1)
                yield from _explored(rest, rows, layout, eager, [*moves, Move(None, vector)], nodes)
            return
    if _is_nonnegative(goal, layout):
        yield moves
        return
    if rows:
        first, ratios = min(rows, key=lambda k: np.count_nonzero(present[k])), set()
        for place in np.flatnonzero(present[first]).tolist():
            ratio = tuple((goal[place, :2] / rows[first][place, :2]).round(9) + 0)
            if ratio not in ratios or not mine[place]:
                ratios.add(ratio)
                is_repeat = place < size**2 and place % size < place // size
                if not is_repeat and (mine[place] or any(present[k][place] for k in rows if k != first)):
                    yield from _cancelling(goal, rows, Move(first, place), layout, eager, moves, nodes)
        others = {k: row for k, row in rows.items() if k != first}
        yield from _explored(goal, others, layout, eager, moves, nodes) if others else ()


def _cancelling(
    goal: Floats,
    rows: dict[int, Floats],
    move: Move,
    layout: Layout,
    eager: bool,
    moves: list[Move],
    nodes: Iterator[int],
) -> Iterator[list[Move]]:
    assert move.hypothesis is not None
    pivot = rows[move.hypothesis] / rows[move.hypothesis][move.place]
    others = {k: row - row[move.place] * pivot for k, row in rows.items() if k != move.hypothesis}
    return _explored(goal - goal[move.place] * pivot, others, layout, eager, [*moves, move], nodes)


def _nonzero(row: Floats) -> np.ndarray:
    return np.asarray((np.abs(row) > _ZERO * (1 + np.abs(row).max(axis=0))).any(axis=1))


def _is_nonnegative(goal: Floats, layout: Layout) -> bool:
    size, slack = layout.vectors, _ZERO * (1 + np.abs(goal).max(axis=0))
    multipliers = -goal[layout.constant + 1 :][~np.array(layout.is_equation, dtype=bool)]
    if (multipliers < -slack).any() or (goal[layout.constant] < -slack).any():
        return False
    if (goal[: size**2 : size + 1] < -slack).any():
        return False
    return bool((np.linalg.eigvalsh(goal[: size**2].T.reshape(-1, size, size))[:, 0] >= -slack).all())


def replayed(
    goal: Row, hypotheses: Sequence[Row], layout: Layout, moves: Sequence[Move]
) -> Decomposition | None:
    size, rows, squares = layout.vectors, dict(enumerate(hypotheses)), []

    def less(row: Row, factor: Poly, other: Row) -> Row:
        return (
            [cancelled(a - factor * b) if b else a for a, b in zip(row, other, strict=True)]
            if factor
            else row
        )

    def complete(vector: int) -> Row:
        weight = goal[vector * (size + 1)]
        line = [quotient(c, weight) if c else c for c in goal[vector * size : (vector + 1) * size]]
        squares.append((weight, line))
        return less(goal, weight, [a * b for a in line for b in line] + [NOUGHT] * (len(goal) - size**2))

    for hypothesis, place in moves:
        if hypothesis is None:
            goal = complete(place)
            continue
        row = rows.pop(hypothesis)
        pivot = [UNIT if k == place else quotient(c, row[place]) if c else c for k, c in enumerate(row)]
        goal, rows = less(goal, goal[place], pivot), {k: less(r, r[place], pivot) for k, r in rows.items()}
    # A short pivot is the least likely to vanish at an edge of the parameters' range.
    while diagonal := [vector for vector in range(size) if goal[vector * (size + 1)]]:
        goal = complete(min(diagonal, key=lambda vector: goal[vector * (size + 1)].term.size))
    if any(goal[: layout.constant]):
        return None
    return Decomposition([-c for c in goal[layout.constant + 1 :]], squares, goal[layout.constant])


def by_semidefinite_program(goal: Row, hypotheses: Sequence[Row], layout: Layout) -> Decomposition | None:
    """With no parameters, a solver finds also the multipliers that cancel nothing."""
    size = layout.vectors

    def column(row: Row) -> dict[Any, Any]:
        entries = {
            (i, j): row[i * size + j].constant * (1 + (i < j)) for j in range(size) for i in range(j + 1)
        }
        return entries | {place: row[place].constant for place in range(size**2, layout.constant + 1)}

    gram = [[{(min(i, j), max(i, j)): 1} for j in range(size)] for i in range(size)]
    bounds = [[[column(row)]] for row, equal in zip(hypotheses, layout.is_equation, strict=True) if not equal]
    equations = [column(row) for row, equal in zip(hypotheses, layout.is_equation, strict=True) if equal]
    found = decomposition(column(goal), [gram, [[{layout.constant: 1}]], *bounds], equations)
    if found is None:
        return None
    rest, *weights = (sum(s.weight * s.coefficients[0] ** 2 for s in block) for block in found.squares[1:])
    signed, free = iter(weights), iter(found.weights)
    multipliers = [constant(next(free if equal else signed)) for equal in layout.is_equation]
    squares = [(constant(s.weight), list(map(constant, s.coefficients))) for s in found.squares[0]]
    return Decomposition(multipliers, squares, constant(rest))
