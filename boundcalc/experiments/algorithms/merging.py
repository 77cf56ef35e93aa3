"""Index policies whose score ignores the round, with no loop over rounds.

An arm stays in play until its score falls below the lowest that it has had, so pulls happen in
decreasing order of each arm's running minimum: a run is a merge of the arms' sorted sequences.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Array
from ..progress import reached
from .families import Rewards
from .indices import FixedIndex
from .record import Bandit, Record

WINDOW = 1 << 17  # rounds merged at once, which caps the memory of a long run
_CACHED = 8192  # numbers that are worked on at once, to stay in the cache


def play_by_merging(
    bandit: Bandit, index: FixedIndex, rewards: Rewards, runs: int, window: int = WINDOW
) -> Record:
    record = Record.empty(bandit, runs)
    sums = np.zeros(record.counts.shape)
    for start in range(0, bandit.horizon, window):
        _play_window(bandit, index, rewards, record, sums, start, min(window, bandit.horizon - start))
        reached((start + window) / bandit.horizon)
    return record


def _sort_keys(scores: Array, arm: Array, mask: int) -> Array:
    """Integers that rise as the score falls, made in place. Their last bits name the arm, so that
    a plain sort gives ties to the first arm; scores that differ only in those bits count as tied.
    """
    keys = scores.view(np.int64)
    if keys.min() < 0:  # the bits of a negative float rise as it falls
        keys ^= (keys >> 63) & np.iinfo(np.int64).max
    keys |= mask
    keys ^= ~arm
    return keys


def _play_window(
    bandit: Bandit, index: FixedIndex, rewards: Rewards, record: Record, sums: Array, start: int, length: int
) -> None:
    runs, arms = sums.shape
    mask = (1 << (arms - 1).bit_length()) - 1
    # Each arm wastes up to one block, and each block costs as much as this many pulls on top of its own.
    overhead = 1500 / runs + 10 + arms / 100
    size = min(length, 1 + int((overhead * length / arms) ** 0.5))
    blocks = -(-length // size) + arms
    owner, first, totals, keys = _look_ahead(index, rewards, record.counts, sums, blocks, size, mask)

    inside = (bandit.times > start) & (bandit.times <= start + length)
    starts, gaps = np.r_[0, bandit.times[inside] - start], bandit.gaps
    by_arm = owner.argsort(axis=0, kind="stable")
    for run in range(runs):  # one run at a time stays in the cache
        merged = keys[by_arm[:, run], run].ravel()
        merged.sort(kind="stable" if arms <= 32 else None)  # the stable sort merges what is already in order
        pulls = merged[:length] & mask
        if len(starts) > 1:
            stretches = np.add.reduceat(gaps.take(pulls[: starts[-1]]), starts[:-1])
            record.regret[run, inside] = record.counts[run] @ gaps + stretches.cumsum()
        record.counts[run] += np.bincount(pulls, minlength=arms)

    used = record.counts[np.arange(runs), owner] - first
    if bandit.widths:
        _note_strain(bandit, record, owner, first, totals, used)
    block, rows = np.nonzero((used > 0) & (used <= size))
    sums[rows, owner[block, rows]] = totals[block, rows, used[block, rows] - 1]


def _note_strain(
    bandit: Bandit, record: Record, owner: Array, first: Array, totals: Array, used: Array
) -> None:
    """`used` is the number of pulls that the arm got from the start of each block on."""
    steps, together = np.arange(1, totals.shape[2] + 1), 1 + _CACHED // totals[0].size
    for start in range(0, len(totals), together):
        blocks = slice(start, start + together)
        counts = first[blocks, :, None] + steps
        errors = totals[blocks] / counts
        errors -= bandit.means[owner[blocks, :, None]]
        np.abs(errors, out=errors)
        if (short := used[blocks] < len(steps)).any():
            errors[short] *= steps <= used[blocks][short, None]
        for strain, width in zip(record.strain.T, bandit.widths, strict=True):
            np.maximum(strain, (errors / width(counts)).max(axis=2).max(axis=0), out=strain)


def _look_ahead(
    index: FixedIndex, rewards: Rewards, counts: Array, sums: Array, blocks: int, size: int, mask: int
) -> tuple[Array, Array, Array, Array]:
    """Draw blocks of rewards, each for the arm whose running minimum is then highest.

    Returns, by block and run, the arm, that arm's count before the block, its sum after each pull, and
    each pull's sort key, which is that of the running minimum before the pull.
    """
    runs, arms = counts.shape
    rows, offsets = np.arange(runs), np.arange(size)
    counts, sums = counts.copy(), sums.copy()
    scores = np.where(counts > 0, index.feature(sums, np.maximum(counts, 1)), np.inf)
    front = _sort_keys(scores, np.arange(arms), mask)
    owner, first = np.empty((2, blocks, runs), np.int64)
    totals, keys = np.empty((2, blocks, runs, size))  # one piece, which the allocator reuses
    keys = keys.view(np.int64)
    for block, (total, key) in enumerate(zip(totals, keys, strict=True)):
        arm = owner[block] = front.argmin(axis=1)
        first[block] = counts[rows, arm]
        pulled = first[block, :, None] + offsets
        np.add(rewards(rows[:, None], arm[:, None], pulled).cumsum(axis=1), sums[rows, arm, None], out=total)
        pulled += 1
        after = _sort_keys(index.feature(total, pulled), arm[:, None], mask)
        key.ravel()[1:] = after.ravel()[:-1]
        key[:, 0] = front[rows, arm]
        np.maximum.accumulate(key, axis=1, out=key)
        counts[rows, arm], sums[rows, arm] = pulled[:, -1], total[:, -1]
        front[rows, arm] = np.maximum(key[:, -1], after[:, -1])
    return owner, first, totals, keys
