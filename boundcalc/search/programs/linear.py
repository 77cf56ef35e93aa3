"""A vector as a nonnegative combination of others: HiGHS picks the ones to use, and FLINT their weights."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat

from ...numerics.batch import as_float

Vector: TypeAlias = Mapping[Any, Any]  # key -> int or fmpq
_MOST_PIVOTS = 5000  # a limit on work that, unlike one on time, gives the same answer on every machine


def multipliers(
    target: Vector, columns: Sequence[Vector], free: Collection[int] = (), strict: Collection[int] = ()
) -> list[Any] | None:
    """Exact weights, one for each column, with which the columns add up to the target.

    A weight is nonnegative unless its place is in `free`. If `strict` names places, one of those weights
    is positive. Few weights are nonzero. None means that none were found, not that there are none.

    >>> multipliers({"x": 1, "z": -1}, [{"x": 2, "y": -2}, {"y": 3, "z": -3}, {"z": 1}])
    [1/2, 1/3, 0]
    """
    if _plainly_infeasible(target, columns, free):
        return None
    if not columns:
        return []
    guess = _vertex(target, columns, free, strict)
    if guess is None:
        return None
    used = sorted(np.flatnonzero(guess).tolist(), key=lambda place: -abs(guess[place]))
    system = System(target, [columns[place] for place in used])
    found = system.solution([fmpq(*guess[place].as_integer_ratio()) for place in used])
    if found is None:
        return None
    weights = [fmpq(0)] * len(columns)
    for place, weight in zip(used, found, strict=True):
        weights[place] = weight
    if any(weight < 0 and place not in free for place, weight in enumerate(weights)):
        return None
    return weights if not strict or any(weights[place] > 0 for place in strict) else None


def _plainly_infeasible(target: Vector, columns: Sequence[Vector], free: Collection[int]) -> bool:
    """Whether signs alone rule the target out, which spares loading a solver for most hopeless programs.

    A column is of no use if it has an entry that neither the target nor any useful column can balance.
    """
    wanted = {(key, c > 0) for key, c in target.items() if c}
    usable = [{(key, c > 0) for key, c in column.items() if c} for column in columns]
    usable += [{(key, not up) for key, up in usable[place]} for place in free]
    while wanted <= (offered := set().union(*usable)):
        balanced = wanted | {(key, not up) for key, up in offered}
        useful = [signs for signs in usable if signs <= balanced]
        if len(useful) == len(usable):
            return False
        usable = useful
    return True


class System:
    """The equations "these columns add up to the target", in reduced row echelon form."""

    def __init__(self, target: Vector, columns: Sequence[Vector]) -> None:
        rows = row_numbers([*columns, target])
        self.width = len(columns)
        matrix = fmpq_mat(len(rows), self.width + 1)
        for place, column in enumerate([*columns, target]):
            for key, c in column.items():
                matrix[rows[key], place] = c
        self.reduced, rank = matrix.rref()
        self.pivots: list[int] = []
        place = 0
        for row in range(rank):
            while not self.reduced[row, place]:
                place += 1
            self.pivots.append(place)

    def solution(self, guess: Sequence[Any]) -> list[Any] | None:
        """The solution that agrees with the guess on every weight that the equations leave free."""
        if self.width in self.pivots:
            return None
        weights = list(guess)
        for place in self.pivots:
            weights[place] = fmpq(0)
        solved = self.reduced * fmpq_mat(self.width + 1, 1, [*weights, -1])
        for row, place in enumerate(self.pivots):
            weights[place] = -solved[row, 0]
        return weights


def row_numbers(vectors: Sequence[Vector]) -> dict[Any, int]:
    return {key: row for row, key in enumerate(dict.fromkeys(key for vector in vectors for key in vector))}


def _vertex(
    target: Vector, columns: Sequence[Vector], free: Collection[int], strict: Collection[int]
) -> Any | None:
    """A basic solution in doubles: of least total weight, or else with some weight on the strict columns."""
    import highspy

    rows = row_numbers([*columns, target])
    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
    options = {"output_flag": False, "solver": "simplex", "simplex_iteration_limit": _MOST_PIVOTS}
    for option, setting in options.items():
        solver.setOptionValue(option, setting)
    sides = np.array([as_float(fmpq(target.get(key, 0))) for key in rows])
    solver.addRows(len(rows), sides, sides, 0, [], [], [])
    solver.addRow(0, np.inf, 0, [], [])  # the strict weights add up to at least the last unknown
    for place, column in enumerate(columns):
        entries = {rows[key]: as_float(fmpq(c)) for key, c in column.items()}
        if place in strict:
            entries[len(rows)] = 1
        cost = 0 if place in free or strict else 1
        low = -np.inf if place in free else 0
        solver.addCol(cost, low, np.inf, len(entries), list(entries), list(entries.values()))
    solver.addCol(-1, 0, 1, 1, [len(rows)], [-1])
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return np.array(solver.getSolution().col_value[:-1])
