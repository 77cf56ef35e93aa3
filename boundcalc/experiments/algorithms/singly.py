"""A growing index, one run after another, for when runs and arms are too few to fill numpy's calls.

Rounds are played in plain floats until an arm has a streak, and the rest of the streak is found at once.
"""

from __future__ import annotations

import math

import numpy as np

from ..arrays import Array
from .families import Rewards
from .indices import RadiusIndex
from .record import Bandit, Record

_BLOCK = 512  # rewards of one arm that are drawn together
_LONG = 12  # a shorter streak is quicker to play round by round


def play_singly(bandit: Bandit, index: RadiusIndex, rewards: Rewards, runs: int) -> Record:
    record, gaps = Record.empty(bandit, runs), bandit.gaps
    for run in range(runs):
        player = _Player(index, rewards, run, len(gaps))
        for rounds, place in bandit.stretches(8192):
            player.play(int(rounds[0]), index.coefficients(rounds))
            record.regret[run, place] = gaps @ player.counts
        record.counts[run] = player.counts
    return record


class _Player:
    """The state of one run."""

    def __init__(self, index: RadiusIndex, rewards: Rewards, run: int, arms: int) -> None:
        self.index, self.rewards, self.run = index, rewards, run
        self.counts, self.sums, self.widths = [0] * arms, [0.0] * arms, [0.0] * arms
        # Each arm's sum and width before its latest block of rewards, and after each pull in it.
        self.ahead = [np.empty((2, 0))] * arms
        # Pulls in a row before an arm's streak is taken to be long. It adapts, and affects only the speed.
        self.patience = [_LONG] * arms

    def play(self, start: int, coefficients: Array) -> None:
        """One round for each column of `coefficients`, after `start` rounds."""
        counts, sums, widths, ahead, patience = self.counts, self.sums, self.widths, self.ahead, self.patience
        root_at, linear_at = (row.item for row in coefficients)
        now, end, opening, last, streak = 0, coefficients.shape[1], len(counts) - start, -1, 0
        while now < end:
            if now < opening:
                arm = start + now
            else:
                scores = _scores(sums, widths, root_at(now), linear_at(now))
                arm = scores.index(max(scores))
            last, streak, pulls = arm, streak + 1 if arm == last else 0, 1
            if not (used := counts[arm] % _BLOCK):
                self._draw(arm)
            if streak >= patience[arm] and used < _BLOCK - 1 and opening <= now < end - 1:
                pulls += self._lead(arm, used + 1, coefficients[:, now + 1 : now + _BLOCK - used])
                patience[arm] = patience[arm] // 2 if pulls >= _LONG else min(patience[arm] + 3, 2 * _LONG)
                streak = 0
            counts[arm] += pulls
            sums[arm], widths[arm] = ahead[arm].item(used + pulls), 1 / math.sqrt(counts[arm])
            now += pulls

    def _draw(self, arm: int) -> None:
        counts = self.counts[arm] + np.arange(_BLOCK + 1)
        block = self.ahead[arm] = np.empty((2, _BLOCK + 1))
        sums, widths = block[0], block[1]
        sums[0], sums[1:] = self.sums[arm], self.rewards(np.array(self.run), np.array(arm), counts[:-1])
        sums.cumsum(out=sums)
        widths[:] = self.index.feature(sums, counts)

    def _lead(self, arm: int, used: int, coefficients: Array) -> int:
        """For how many of these rounds the arm beats all others outright, with `used` of its block pulled."""
        length, roots, linears = coefficients.shape[1], coefficients[0], coefficients[1]
        ahead = self.ahead[arm][:, used : used + length]
        own = self.index.score(ahead[0], ahead[1], roots, linears)
        ceilings = _scores(self.sums, self.widths, roots.item(roots.argmax()), linears.item(linears.argmax()))
        ceilings[arm] = -math.inf
        while length and (ceiling := max(ceilings)) >= own.item(own[:length].argmin()):
            rival = ceilings.index(ceiling)
            beaten = own <= self.index.score(self.sums[rival], self.widths[rival], roots, linears)
            if beaten[first := int(beaten.argmax())]:
                length = min(length, first)
            ceilings[rival] = -math.inf
        return int(length)


def _scores(sums: list[float], widths: list[float], root: float, linear: float) -> list[float]:
    """`RadiusIndex.score` in plain floats. It must round as that does, or ties would break."""
    return [((total + linear) * w + root) * w for total, w in zip(sums, widths, strict=True)]
