"""Random values for the unknowns, of the kinds that counterexamples have."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....numerics.batch import Floats
from .template import Unknown

_SHORT = np.array(
    [0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 1 / 2, 1 / 2, 1 / 2, 3, 4, 1 / 4, 1 / 4, 3 / 4, 3 / 2, 10, 1 / 10]
)
_COUNTS = np.array([1.0, 1, 1, 1, 1, 2, 3, 3, 4, 9])  # probabilities are in proportion to these
_SHARES = np.array([0, 0, 0, 1 / 2, 1 / 2, 1 / 2, 1 / 4, 3 / 4, 1 / 10, 9 / 10])
_POWERS = np.array([-2, -1, -1, -1 / 2, -1 / 2, 1 / 2, 1, 2])
_RATIOS = np.array([1 / 2, 2, -1, 9 / 10])

# How the members of one family are related, with the share of instances in which they are so.
_SHORT_NUMBERS, _CONSTANT, _SPREAD, _POWER, _GEOMETRIC, _NORMALISED = range(6)
_PATTERNS = np.repeat(np.arange(6.0), [9, 2, 4, 2, 1, 2])


def draw(unknowns: Sequence[Unknown], count: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """A row for each unknown and a column for each instance; and the shares that `Space.placed` takes.

    The first instance has all values 1, and the next quarter have only short numbers.
    """
    numbering: dict[object, int] = {}
    family = np.array([numbering.setdefault(u.family, len(numbering)) for u in unknowns], dtype=int)
    position = np.array([min(max(u.position, 1.0), 200.0) for u in unknowns]).reshape(-1, 1)
    is_weight = np.array([u.is_weight for u in unknowns], dtype=bool).reshape(-1, 1)

    def each(pool: Floats) -> Floats:
        return pool[random.integers(len(pool), size=(len(unknowns), count))]

    def together(pool: Floats) -> Floats:
        return np.asarray(pool[random.integers(len(pool), size=(len(numbering), count))][family])

    pattern, level = together(_PATTERNS), together(_SHORT)
    pattern[:, : count // 4] %= 2
    scale = np.exp(1.5 * random.standard_normal((len(numbering), count)))[family]
    values = np.where(pattern == _CONSTANT, level, each(_SHORT))
    values = np.where(pattern == _SPREAD, scale * random.exponential(size=values.shape), values)
    if position.max(initial=1) > 2:
        level = np.where(level == 0, scale, level)
        values = np.where(pattern == _POWER, level * position ** together(_POWERS), values)
        values = np.where(pattern == _GEOMETRIC, level * together(_RATIOS) ** (position - 1), values)
    values[:, :1] = 1
    is_share = is_weight | ((pattern == _NORMALISED) & (np.bincount(family)[family, None] > 1))
    counts = np.where(pattern == _SPREAD, values, each(_COUNTS))
    counts[:, :1] = 1
    totals = np.equal.outer(family, family) @ counts
    # One probability is not among the unknowns, since it is 1 less the others.
    totals += np.where(is_weight | (level < 2), together(_COUNTS), 0)
    is_negative = (together(np.array([0.0, 0, 0, 0.5, 0.5, 1])) > random.random(values.shape)) & ~is_share
    is_negative[:, :1] = False
    return np.where(is_share, counts / totals, np.where(is_negative, -values, values)) + 0.0, each(_SHARES)
