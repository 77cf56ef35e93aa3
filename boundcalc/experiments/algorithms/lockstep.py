"""Index policies round by round, for a score that grows with the round or noise that depends on the past."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Elementwise
from .families import Rewards
from .indices import FixedIndex, RadiusIndex
from .record import Bandit, Record

_CROWD = 150  # with this many arms, it pays to score only those that may lead soon


@dataclass(frozen=True)
class History:
    """What noise may depend on. The arrays have one entry a run, and describe the arm being pulled."""

    round: int  # rounds played so far
    arm: Array
    gap: Array
    count: Array
    error: Array  # the sum of this arm's noise so far


@np.errstate()  # restores the buffer size
def play_in_lockstep(
    bandit: Bandit,
    index: FixedIndex | RadiusIndex,
    rewards: Rewards,
    runs: int,
    noise: Callable[[History], Array] | None = None,
) -> Record:
    """`noise`, if given, is added to each reward."""
    np.setbufsize(16 * -(-runs // 16))  # with a longer buffer, numpy copies what it broadcasts over arms
    record, arms, gaps = Record.empty(bandit, runs), len(bandit.means), bandit.gaps
    run, stride, one = np.arange(runs), np.array(runs), np.array(1)  # numpy converts a plain int at each use

    def play(rounds: Array, coefficients: Array, state: list[Array], names: Array | None = None) -> None:
        """`names` says which arm is in each cell of `state`, where that holds only some of them."""
        counts, sums, features = (each.ravel() for each in state)
        leading_rows, scores = _leading_rows(*state[0].shape), _aligned(state[0].shape, float)
        for played, (root, linear) in enumerate(np.nditer(tuple(coefficients)), int(rounds[0])):
            if played < arms:
                row = np.full(runs, played)
            else:
                row = leading_rows(index.score(state[1], state[2], root, linear, scores))
            at = row * stride
            at += run
            arm = row if names is None else names.take(at)
            count, total = counts[at], sums[at]
            reward = rewards(run, arm, count)
            if noise:
                error = total - count * bandit.means[arm]
                reward = reward + noise(History(played, arm, gaps[arm], count.astype(float), error))
            count += one
            total += reward
            counts[at], sums[at], features[at] = count, total, index.feature(total, count)
            if bandit.widths:
                error = np.abs(total / count - bandit.means[arm])
                for strain, width in zip(record.strain.T, bandit.widths, strict=True):
                    np.maximum(strain, error / width(count), out=strain)

    # Counts, sums and features. Arms come first: numpy reduces over a short last axis slowly.
    state = [_aligned((arms, runs), kind) for kind in (np.int64, float, float)]
    is_crowded = arms >= _CROWD
    for rounds, place in bandit.stretches(int(3 * arms**0.5) if is_crowded else 4096):
        coefficients = index.coefficients(rounds)
        if is_crowded and rounds[0] >= arms:
            names = _contenders(index, state[1], state[2], coefficients)
            cells = names * runs + run
            shortlist = [each.take(cells) for each in state]
            play(rounds, coefficients, shortlist, names)
            for whole, part in zip(state, shortlist, strict=True):
                whole.ravel()[cells] = part
        else:
            play(rounds, coefficients, state)
        if rounds[-1] + 1 == bandit.times[place]:
            record.regret[:, place] = gaps @ state[0].astype(float)
    record.counts[:] = state[0].T
    return record


def _contenders(index: FixedIndex | RadiusIndex, sums: Array, features: Array, coefficients: Array) -> Array:
    """A column for each run, with every arm that it may pull in these rounds, in order, and then others.

    In n rounds, one of the n best arms is always still unpulled. An arm that stays below them all is out.
    """
    rank = len(sums) - coefficients.shape[1]
    bar = np.partition(index.score(sums, features, *coefficients.min(axis=1)).T, rank)[:, rank]
    out = index.score(sums, features, *coefficients.max(axis=1)) < bar
    return np.ascontiguousarray(out.argsort(axis=0, kind="stable")[: len(sums) - out.sum(axis=0).min()])


def _leading_rows(rows: int, runs: int) -> Elementwise:
    """`argmax` down the columns of arrays of this shape. numpy's own makes a call for each column."""
    if runs < 64:
        return lambda scores: scores.argmax(axis=0)
    ranks = np.arange(rows, 0, -1, dtype=np.min_scalar_type(rows))[:, None].repeat(runs, axis=1)
    first, is_best, marks = ranks[0], np.empty(ranks.shape, bool), np.empty_like(ranks)
    as_bytes, best = is_best.view(np.uint8), _aligned((runs,), float)

    def leading(scores: Array) -> Array:
        np.equal(scores, np.maximum.reduce(scores, out=best), is_best)
        row: Array = first - np.maximum.reduce(np.multiply(as_bytes, ranks, marks))
        return row.astype(np.intp)

    return leading


def _aligned(shape: tuple[int, ...], kind: type) -> Array:
    """Zeros of eight bytes that start on a cache line, where vector instructions are a quarter faster."""
    cells: Array = np.zeros(math.prod(shape) + 8, kind)
    return cells[-cells.ctypes.data % 64 // 8 :][: math.prod(shape)].reshape(shape)
