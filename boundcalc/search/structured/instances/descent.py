"""Looking for values that meet the hypotheses and break the statement: sampling first, then descent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....kernel.ball import pulse
from ....numerics.batch import Floats
from .drawing import draw
from .floats import TIE, Columns
from .space import Space

# A score below 0 is a find, and one up to 1 is the statement's slack. The rest rank what is worse.
UNDEFINED, INADMISSIBLE = 2.0, 3.0
_AT_A_TIE = 0.5  # a true statement is often tight at 0, where descent would otherwise end

_LEADERS = 4
_MUTATIONS = 40  # of each leader, in each step
_STEPS = np.geomspace(1e-3, 3, 10)
_LARGEST = 1e9  # beyond it, a gap in floating point is more often noise than not


class Scored(NamedTuple):
    values: Floats
    scores: Floats
    columns: Columns


def scored(space: Space, raw: Floats, shares: Floats | None = None) -> Scored:
    """With no goal, any admissible instance is a find."""
    pulse()
    values, columns = space.placed(np.clip(raw, -_LARGEST, _LARGEST), shares)
    shortfall = space.shortfalls(columns, raw.shape[1]).sum(axis=0)
    slack = columns.value(space.goal) if space.goal else -1.0
    slack = np.where(np.isnan(slack), UNDEFINED, np.where((slack > 0) & (slack < 2 * TIE), _AT_A_TIE, slack))
    shortfall += ~np.isfinite(values).all(axis=0)
    return Scored(values, np.where(shortfall > 0, INADMISSIBLE + shortfall, slack), columns)


def sampled(space: Space, count: int, random: np.random.Generator) -> Scored:
    return scored(space, *draw([space.unknowns[name] for name in space.free], count, random))


def descending(space: Space, start: Scored, steps: int, random: np.random.Generator) -> Iterator[Scored]:
    """The best few instances each try steps against the gradient, and random changes. Yields each round."""
    distinct = np.unique(start.scores.round(9), return_index=True)[1][:_LEADERS]
    best, score = start.values[:, distinct], start.scores[distinct]
    size, count = best.shape
    for _ in range(steps if size else 0):
        fresh = start.values[:, random.integers(len(start.scores), size=(count, _MUTATIONS))]
        trials = np.concatenate([_downhill(space, best, score), _mutated(best, fresh, random)], axis=2)
        tried = scored(space, trials.reshape(size, -1))
        yield tried
        table = tried.scores.reshape(count, -1)
        rows, winners = np.arange(count), table.argmin(axis=1)
        is_better = table[rows, winners] < score
        best = np.where(is_better, tried.values.reshape(size, count, -1)[:, rows, winners], best)
        score = np.where(is_better, table[rows, winners], score)


def _downhill(space: Space, best: Floats, score: Floats) -> Floats:
    """Steps of several lengths: in the values themselves, and in their logarithms."""
    size, count = best.shape
    typical = np.abs(best).mean(axis=0) + 1e-3
    nudge = 1e-6 * (np.abs(best) + typical) * np.where(best > 0, -1, 1)
    probes = best[:, :, None] + nudge[:, :, None] * np.eye(size)[:, None, :]
    change = scored(space, probes.reshape(size, -1)).scores.reshape(count, size).T - score
    slope = np.where(np.abs(change) < 1e-3, change / nudge, 0.0)  # a larger change is a jump

    def unit(direction: Floats) -> Floats:
        return np.asarray(np.multiply.outer(direction / (np.abs(direction).max(axis=0) + 1e-300), _STEPS))

    plain = best[:, :, None] - typical[:, None] * unit(slope)
    return np.concatenate([plain, best[:, :, None] * np.exp(-unit(slope * best))], axis=2)


def _mutated(best: Floats, fresh: Floats, random: np.random.Generator) -> Floats:
    """With some values nudged, and a few taken from `fresh` instances."""
    shape = fresh.shape
    width = 10 ** random.uniform(-2, 0.3, shape[1:]) * random.standard_normal(shape)
    near = np.where(
        random.random(shape[1:]) < 0.6, best[:, :, None] * np.exp(width), best[:, :, None] + width
    )
    moved = np.where(random.random(shape[1:]) < 0.75, near, fresh)
    chance = np.maximum(random.random(shape[1:]) ** 2, 1 / len(best))
    return np.where(random.random(shape) < chance, moved, best[:, :, None])
