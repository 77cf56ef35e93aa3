"""A vector as a sum of squares: Clarabel finds Gram matrices in doubles, and they are rounded exactly."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import fmpq

from ...kernel.ball import pulse
from ...numerics.batch import Floats, as_float
from ...numerics.short import exactly, simplest
from .linear import System, Vector, row_numbers

Block: TypeAlias = Sequence[Sequence[Vector]]  # symmetric: entry i, j is what b_i * b_j contributes

_FACES = 4  # times that the program is solved again on a smaller face
_GRIDS = (1, 2, 12, 720, 10**5, 10**8)  # denominators to round to: the coarser, the shorter the proof
_NOTHING = 1e-6  # an eigenvalue below this share of the largest may be a rounded zero
_BLUR = 2e-3  # near a face the solver's eigenvectors have only half the digits of its eigenvalues
_MOST_ITERATIONS = 50
_LARGEST_BLOCK = 36  # Clarabel cannot be interrupted, and takes about half a second at this size


class Square(NamedTuple):
    """weight * (the sum of coefficients[i] * b_i)^2, with a positive weight."""

    weight: Any
    coefficients: list[Any]


class Decomposition(NamedTuple):
    squares: list[list[Square]]  # for each block
    weights: list[Any]  # for each free column


def decomposition(
    target: Vector, blocks: Sequence[Block], free: Sequence[Vector] = ()
) -> Decomposition | None:
    """The target, exactly, as squares from each block plus multiples of any sign of the free columns.

    A block of one entry is a column with a nonnegative weight. A tight inequality has only singular Gram
    matrices, which rounding would spoil. So each is cut down to the range that the solver shows, and the
    program is solved again, until there is room to round (facial reduction).

    >>> block = [[{"xx": 1}, {"xy": 1}], [{"xy": 1}, {"yy": 1}]]
    >>> decomposition({"xx": 1, "xy": -2, "yy": 1}, [block]).squares
    [[Square(weight=1, coefficients=[1, -1])]]
    """
    bases = [[{i: fmpq(1)} for i in places] for places in _needed(target, blocks, free)]
    if sum(len(basis) ** 3 for basis in bases) > _LARGEST_BLOCK**3:
        return None
    for _ in range(_FACES):
        pulse()
        columns = [
            _product(block, basis[i], basis[j], 1 if i == j else 2)
            for block, basis in zip(blocks, bases, strict=True)
            for i, j in _triangle(len(basis))
        ]
        sizes = [len(basis) for basis in bases]
        guess = _interior(target, [*columns, *free], sizes)
        if guess is None:
            return None
        if found := _rounded(System(target, [*columns, *free]), guess, sizes):
            squares = [
                [Square(s.weight, _dense(_mixed(basis, s.coefficients), len(block))) for s in own]
                for block, basis, own in zip(blocks, bases, found.squares, strict=True)
            ]
            return Decomposition(squares, found.weights)
        grams = [np.array(gram, float) for gram in _matrices(guess, sizes)]
        floor = _NOTHING * np.abs(guess[: len(columns)]).max(initial=0)
        bases = [
            [_mixed(b, row) for row in _range(gram, floor)] for b, gram in zip(bases, grams, strict=True)
        ]
        if sizes == [len(basis) for basis in bases]:
            break
    return None


def weighted_squares(matrix: Sequence[Sequence[Any]]) -> list[Square] | None:
    """A symmetric rational matrix as a sum of squares, by completing them. None if it is not semidefinite."""
    rest, squares = [[fmpq(c) for c in row] for row in matrix], []
    for i in range(len(rest)):
        weight = rest[i][i]
        if weight < 0 or (not weight and any(rest[i])):
            return None
        if weight:
            line = [c / weight for c in rest[i]]
            squares.append(Square(weight, line))
            rest = [
                [c - row[i] * k for c, k in zip(row, line, strict=True)] if row[i] else row for row in rest
            ]
    return squares


def _needed(target: Vector, blocks: Sequence[Block], free: Sequence[Vector]) -> list[list[int]]:
    """The places in each block that a square can use. If only b*b gives a key that is not wanted, b goes."""
    kept = [list(range(len(block))) for block in blocks]
    wanted = {key for vector in (target, *free) for key, c in vector.items() if c}
    while True:
        sources: dict[Any, list[tuple[int, int, int]]] = {}  # the sign that each entry can give to a key
        for n, (block, places) in enumerate(zip(blocks, kept, strict=True)):
            for i, j in combinations_with_replacement(places, 2):
                for key, c in block[i][j].items():
                    if c and key not in wanted:
                        sources.setdefault(key, []).append((n, i, 0 if i != j else 1 if c > 0 else -1))
        idle = {(n, i) for own in sources.values() if {s for *_, s in own} in ({1}, {-1}) for n, i, _ in own}
        if not idle:
            return kept
        kept = [[i for i in places if (n, i) not in idle] for n, places in enumerate(kept)]


def _triangle(size: int) -> list[tuple[int, int]]:
    """The upper triangle by columns, which is Clarabel's order."""
    return [(i, j) for j in range(size) for i in range(j + 1)]


def _product(block: Block, left: Vector, right: Vector, times: int) -> Vector:
    found: dict[Any, Any] = {}
    for i, a in left.items():
        for j, b in right.items():
            for key, c in block[i][j].items():
                found[key] = found.get(key, 0) + times * a * b * c
    return {key: c for key, c in found.items() if c}


def _mixed(basis: Sequence[Vector], weights: Sequence[Any]) -> dict[int, Any]:
    found: dict[int, Any] = {}
    for vector, weight in zip(basis, weights, strict=True):
        for i, c in vector.items() if weight else ():
            found[i] = found.get(i, 0) + weight * c
    return found


def _dense(vector: Vector, size: int) -> list[Any]:
    return [vector.get(i, fmpq(0)) for i in range(size)]


def _matrices(entries: Any, sizes: list[int]) -> list[list[list[Any]]]:
    matrices, waiting = [], iter(entries)
    for size in sizes:
        matrix: list[list[Any]] = [[0] * size for _ in range(size)]
        for i, j in _triangle(size):
            matrix[i][j] = matrix[j][i] = next(waiting)
        matrices.append(matrix)
    return matrices


def _interior(target: Vector, columns: list[Vector], sizes: list[int]) -> Floats | None:
    """A solution in doubles. With nothing to minimise, an interior-point method gives one of largest rank."""
    import clarabel
    from scipy.sparse import csc_matrix

    if not columns:
        return None
    rows = row_numbers([*columns, target])
    entries = [(as_float(fmpq(c)), rows[k], n) for n, column in enumerate(columns) for k, c in column.items()]
    scales = [-1.0 if i == j else -math.sqrt(2) for size in sizes for i, j in _triangle(size)]
    entries += [(scale, len(rows) + n, n) for n, scale in enumerate(scales)]
    values, down, across = zip(*entries, strict=True)
    sides = np.array([as_float(fmpq(target.get(key, 0))) for key in rows] + [0.0] * len(scales))
    largest = np.abs(sides).max() or 1.0
    cones = [clarabel.PSDTriangleConeT(n) if n > 1 else clarabel.NonnegativeConeT(1) for n in sizes if n]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, _MOST_ITERATIONS, 1
    settings.chordal_decomposition_enable = False
    if not np.isfinite([largest, *values]).all():
        return None
    solution = clarabel.DefaultSolver(
        csc_matrix((len(columns), len(columns))),
        np.zeros(len(columns)),
        csc_matrix((values, (down, across)), shape=(len(sides), len(columns))),
        sides / largest,
        [clarabel.ZeroConeT(len(rows)), *cones],
        settings,
    ).solve()
    found: Floats = np.array(solution.x) * largest
    return found if "Infeasible" not in str(solution.status) and np.isfinite(found).all() else None


def _rounded(system: System, guess: Floats, sizes: list[int]) -> Decomposition | None:
    for grid in _GRIDS:
        pulse()
        entries = system.solution([fmpq(round(float(x) * grid), grid) for x in guess])
        if entries is None:
            return None
        squares = []
        for matrix in _matrices(entries, sizes):
            if (own := weighted_squares(matrix)) is None:
                break
            squares.append(own)
        else:
            return Decomposition(squares, entries[sum(len(_triangle(size)) for size in sizes) :])
    return None


def _range(gram: Floats, floor: float) -> list[list[Any]]:
    """Short rational vectors that seem to span the range of a matrix: its echelon form, rounded."""
    if not gram.size:
        return []
    values, vectors = np.linalg.eigh(gram)
    rows = vectors[:, values > floor].T.copy()
    for i in range(len(rows)):
        down, across = np.unravel_index(np.abs(rows[i:]).argmax(), rows[i:].shape)
        rows[[i, i + down]] = rows[[i + down, i]]
        line = rows[i] / rows[i, across]
        rows -= np.outer(rows[:, across], line)
        rows[i] = line
    return [[simplest(exactly(x - _BLUR), exactly(x + _BLUR)) for x in row] for row in rows]
