"""Track-and-Stop: C-Tracking or D-Tracking of the plug-in proportions, and the Chernoff stopping rule.

Arrays have one row an arm and one column a run.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Elementwise
from ..progress import reached
from .allocation import allocate
from .families import Family, Rewards
from .projections import project_on_simplex

TIE = 1e-6  # arms whose shortfalls differ by less are tied: the proportions are solved in floats
_EQUAL_MEANS = 1e-10


@dataclass(frozen=True)
class Strategy:
    """Each function takes an array of rounds played.

    The sampling rule ignores delta, so one path serves several: `thresholds` gives a row for each.
    `exploration` is the floor on the weights under C-Tracking, and on the counts under D-Tracking.
    `limits` gives what the path is measured against: a floor on the counts, and a cap on their drift.
    """

    family: Family
    arms: int
    tracking: str
    horizon: int
    thresholds: Elementwise
    exploration: Elementwise
    limits: tuple[Elementwise, Elementwise]


@dataclass
class Searches:
    """One row a run. The first three have one column for each threshold."""

    times: Array  # the horizon, for a run that had not stopped by then
    answers: Array  # -1, likewise
    counts: Array  # and a last axis of arms
    deficit: Array  # the most by which a count was under its floor; negative if none ever was
    drift: Array  # the largest |count - cumulated plug-in weights| over its cap
    lag: Array  # the largest |count - cumulated targets|, under C-Tracking


def track_and_stop(strategy: Strategy, rewards: Rewards, runs: int) -> Searches:
    arms, levels = strategy.arms, len(strategy.thresholds(np.ones(1)))
    found = Searches(
        np.full((runs, levels), strategy.horizon),
        np.full((runs, levels), -1),
        np.zeros((runs, levels, arms), np.int64),
        *np.zeros((3, runs)),
    )
    run = np.arange(runs)
    counts, plugged, targets = np.ones((3, arms, runs))  # the opening round tracks uniform weights
    sums = rewards(run, np.arange(arms)[:, None], counts - 1).astype(float)
    waiting = np.ones((levels, runs), bool)
    extremes = np.array([[-np.inf], [0], [1 - 1 / arms]]).repeat(runs, axis=1)
    for played, thresholds, exploration, floor, cap in _schedule(strategy):
        columns = np.arange(len(run))
        leader, others, best, gaps = _standings(sums / counts)
        np.maximum(extremes[0], floor - counts.min(axis=0), out=extremes[0])
        if strategy.tracking == "C":
            np.maximum(extremes[1], np.abs(counts - plugged).max(axis=0) / cap, out=extremes[1])
            np.maximum(extremes[2], np.abs(counts - targets).max(axis=0), out=extremes[2])

        evidence = _evidence(
            strategy.family, best, gaps, counts[leader, columns], counts.take(others * len(run) + columns)
        )
        if (stopping := waiting & (evidence > thresholds[:, None])).any():
            level, column = stopping.nonzero()
            waiting[level, column] = False
            found.times[run[column], level] = played
            found.answers[run[column], level] = leader[column]
            found.counts[run[column], level] = counts[:, column].T
            if not (going := waiting.any(axis=0)).all():
                found.deficit[run], found.drift[run], found.lag[run] = extremes
                states = run, counts, plugged, targets, sums, waiting, extremes, leader, others, best, gaps
                run, counts, plugged, targets, sums, waiting, extremes, leader, others, best, gaps = (
                    state.compress(going, axis=-1) for state in states
                )
                columns = columns[: len(run)]
                reached(1 - len(run) / runs)
        if played == strategy.horizon or not len(run):
            break

        weights = _plug_in(strategy.family, leader, others, best, gaps)
        if strategy.tracking == "C":
            plugged += weights
            targets += lift_to_floor(weights, exploration)
            shortfall = targets - counts
        else:
            shortfall = np.where(counts.min(axis=0) < exploration, 0, played * weights) - counts
        arm = (shortfall >= shortfall.max(axis=0) - TIE).argmax(axis=0)
        count = counts.take(at := arm * len(run) + columns)
        sums.put(at, sums.take(at) + rewards(run, arm, count))
        counts.put(at, count + 1)

    found.deficit[run], found.drift[run], found.lag[run] = extremes
    level, column = np.nonzero(waiting)
    found.counts[run[column], level] = counts[:, column].T
    return found


def _schedule(strategy: Strategy) -> Iterator[tuple[int, Array, float, float, float]]:
    for start in range(strategy.arms, strategy.horizon + 1, 1024):
        rounds = np.arange(start, start + 1024)
        yield from zip(
            rounds.tolist(),
            strategy.thresholds(rounds).T,
            strategy.exploration(rounds),
            strategy.limits[0](rounds),
            strategy.limits[1](rounds),
            strict=True,
        )


def _standings(means: Array) -> tuple[Array, Array, Array, Array]:
    """The leading arm, the others, the leader's mean and the others' gaps to it."""
    leader, best = means.argmax(axis=0), means.max(axis=0)
    places = np.arange(len(means) - 1)[:, None]
    others = places + (places >= leader)
    return leader, others, best, best - means.take(others * len(best) + np.arange(len(best)))


def _evidence(family: Family, best: Array, gaps: Array, leader_count: Array, counts: Array) -> Array:
    """The generalised likelihood ratio of the leader against its closest challenger."""
    drop = gaps * counts / (leader_count + counts)
    with np.errstate(invalid="ignore"):  # two means that are both 0, or both 1
        from_best, from_arm = family.divergence(best - drop, np.array([drop, drop - gaps]))
    evidence: Array = np.where(gaps > 0, leader_count * from_best + counts * from_arm, 0).min(axis=0)
    return evidence


def _plug_in(family: Family, leader: Array, others: Array, best: Array, gaps: Array) -> Array:
    """w* of the empirical means; where several arms lead, equal weights on those."""
    level = gaps <= _EQUAL_MEANS * np.abs(best)
    if level.any():
        ratios, clear = level.astype(float), ~level.any(axis=0)
        ratios[:, clear] = allocate(family, best[clear], gaps[:, clear])[0]
    else:
        ratios = allocate(family, best, gaps)[0]
    weights = np.ones((len(gaps) + 1, len(leader)))
    weights[others, np.arange(len(leader))] = ratios
    weights /= weights.sum(axis=0)
    return weights


def lift_to_floor(weights: Array, floor: float) -> Array:
    """A nearest point, in the sup norm, of the simplex with every weight at least `floor`."""
    if weights.min() >= floor:
        return weights
    return floor + project_on_simplex(weights.T - floor, 1 - len(weights) * floor).T
