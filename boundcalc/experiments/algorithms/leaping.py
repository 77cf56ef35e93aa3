"""KL-UCB, a streak of pulls at a time.

Each run keeps its own clock. A score lies between its last computed value and its tangent there, so
only arms that might lead are scored again, and the leader is played for as long as it surely leads.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Array
from ..progress import reached
from .families import Rewards
from .indices import KLIndex
from .record import Bandit, Record

_LOOK_AHEAD = 1 << 18  # rewards held at once, over all runs
_SPARE = 128  # looking this far ahead costs no more than the calls themselves
_ROUNDING = 1e-11


def play_by_leaps(bandit: Bandit, index: KLIndex, rewards: Rewards, runs: int) -> Record:
    record, arms, horizon = Record.empty(bandit, runs), len(bandit.means), bandit.horizon
    opening = min(arms, horizon)
    record.counts[:, :opening] = 1
    early = bandit.times[bandit.times <= opening]
    record.regret[:, : len(early)] = bandit.gaps.cumsum()[early - 1]
    if horizon == opening:
        return record

    # One column for each run that is still going.
    run, clock = np.arange(runs), np.full(runs, arms)
    regret, noted = np.full(runs, bandit.gaps.sum()), np.full(runs, len(early))
    counts, streaks = np.ones((2, arms, runs), np.int64)
    sums = rewards(run, np.arange(arms)[:, None], counts - 1).astype(float)
    floor, intercept, slope = (np.full((arms, runs), value) for value in (-np.inf, np.inf, 0.0))
    times, gaps = np.append(bandit.times, horizon + 1), bandit.gaps
    while len(run):
        columns, level = np.arange(len(run)), index.level(clock)
        stale = np.flatnonzero(intercept + slope * level >= floor.max(axis=0))
        at_level = level[stale % len(run)]
        score, rise = index.tangent(sums.take(stale), counts.take(stale), at_level)
        floor.ravel()[stale] = score
        slope.ravel()[stale] = rise
        intercept.ravel()[stale] = score - rise * at_level + _ROUNDING * (np.abs(score) + rise * at_level)

        arm = floor.argmax(axis=0)
        at = arm * len(run) + columns
        reach = np.minimum(2 * streaks.take(at) + _SPARE // len(run), _LOOK_AHEAD // len(run) + 1)
        reach = np.minimum(reach, horizon - clock)
        intercept.ravel()[at] = -np.inf
        rival = (intercept + slope * index.level(clock + reach - 1)).max(axis=0)
        count = counts.take(at)
        length, total = _streaks(index, rewards, run, arm, count, sums.take(at), clock, reach, rival)

        counts.ravel()[at] = count + length
        sums.ravel()[at] = total
        streaks.ravel()[at] = (streaks.take(at) + length + 1) // 2
        floor.ravel()[at] = -np.inf
        intercept.ravel()[at] = np.inf
        clock += length
        regret += gaps[arm] * length
        while len(due := (times[noted] <= clock).nonzero()[0]):
            overshoot = clock[due] - times[noted[due]]
            record.regret[run[due], noted[due]] = regret[due] - gaps[arm[due]] * overshoot
            noted[due] += 1
        reached(clock[0] / horizon)
        if not (going := clock < horizon).all():
            record.counts[run[~going]] = counts[:, ~going].T
            run, clock, regret, noted, counts, streaks, sums, floor, intercept, slope = (
                state.compress(going, axis=-1)
                for state in (run, clock, regret, noted, counts, streaks, sums, floor, intercept, slope)
            )
    return record


def _streaks(
    index: KLIndex,
    rewards: Rewards,
    run: Array,
    arm: Array,
    count: Array,
    total: Array,
    clock: Array,
    reach: Array,
    rival: Array,
) -> tuple[Array, Array]:
    """How many pulls, from 1 to `reach`, each run's arm gets while above `rival`, and its sum after them."""
    ends = reach.cumsum()
    starts = ends - reach
    position = np.arange(1, ends[-1] + 1)
    counts = (count - starts).repeat(reach) + position
    drawn = rewards(run.repeat(reach), arm.repeat(reach), counts - 1)
    totals = drawn.cumsum(dtype=float)
    totals += (total - (totals[starts] - drawn[starts])).repeat(reach)
    levels = index.level((clock - starts).repeat(reach) + position)
    leading = index.exceeds(totals, counts, levels, rival, reach)
    leading[ends - 1] = False
    stops = (~leading).nonzero()[0]
    last = stops[stops.searchsorted(starts)]
    return last - starts + 1, totals[last]
