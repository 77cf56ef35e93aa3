"""What is kept of a batch of bandit runs: a fixed amount a run, whatever the horizon."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Elementwise
from ..progress import reached


@dataclass(frozen=True)
class Bandit:
    """`times` are the rounds at which regret is noted; the last is the horizon.

    For each of `widths`, a function of the count, a run notes its largest |error of a mean|/width.
    """

    means: Array
    times: Array
    widths: Sequence[Elementwise] = ()

    @property
    def horizon(self) -> int:
        return int(self.times[-1])

    @property
    def gaps(self) -> Array:
        gaps: Array = self.means.max() - self.means
        return gaps

    def stretches(self, longest: int) -> Iterator[tuple[Array, int]]:
        """The rounds, counted from 0, in short stretches, each with the place in `times` that it leads to."""
        start = 0
        for place, time in enumerate(self.times.tolist()):
            for first in range(start, time, longest):
                reached(first / self.horizon)
                yield np.arange(first, min(first + longest, time)), place
            start = time


@dataclass
class Record:
    """One row a run."""

    counts: Array
    regret: Array
    strain: Array  # the largest error over width, for each of the bandit's widths

    @classmethod
    def empty(cls, bandit: Bandit, runs: int) -> Record:
        return cls(
            np.zeros((runs, len(bandit.means)), np.int64),
            np.zeros((runs, len(bandit.times))),
            np.zeros((runs, len(bandit.widths))),
        )
