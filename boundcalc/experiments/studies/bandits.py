"""What the studies of regret share: choosing how to play, and describing the runs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from ...catalogue import Bound
from ...kernel.errors import InputError
from .. import inputs
from ..algorithms.families import Family
from ..algorithms.indices import FixedIndex, KLIndex, RadiusIndex
from ..algorithms.leaping import play_by_leaps
from ..algorithms.lockstep import History, play_in_lockstep
from ..algorithms.merging import WINDOW, play_by_merging
from ..algorithms.record import Bandit, Record
from ..algorithms.singly import play_singly
from ..arrays import Array, Elementwise
from ..batches import Runner
from ..comparisons import Comparison
from ..formulas import Scope
from ..study import Chart, Listing, Study, checkpoints

SUB_GAUSSIAN = ("gaussian", "bernoulli", "uniform", "rademacher")
HORIZON, RUNS = 10_000, 200
_CHECKPOINTS = 64

Index = FixedIndex | RadiusIndex | KLIndex
Noise = Callable[[History, np.random.Generator], Array]


@dataclass(frozen=True)
class Arena:
    """The arms, and how long and how often they are played."""

    means: Array
    family: Family
    horizon: int
    runs: int

    @classmethod
    def read(cls, arms: tuple[Array, Family], horizon: Any, runs: Any) -> Arena:
        horizon = inputs.whole("horizon", HORIZON if horizon is None else horizon, inputs.MAX_HORIZON)
        arena = cls(*arms, horizon, inputs.whole("runs", runs, inputs.MAX_RUNS))
        inputs.within_memory("runs times arms", arena.runs * len(arena.means))
        return arena

    @property
    def gaps(self) -> list[Fraction]:
        """Exact differences of the means as they were typed."""
        means = [Fraction(str(mean)) for mean in self.means.tolist()]
        best = max(means)
        return [best - mean for mean in means]

    @property
    def times(self) -> Array:
        return checkpoints(self.horizon, _CHECKPOINTS)

    def scope(self, **values: Any) -> Scope:
        """The papers have two names for the horizon, and three for the number of arms."""
        names = dict.fromkeys("nT", self.horizon) | dict.fromkeys("dkK", len(self.means))
        lists = {"gaps": self.gaps, "means": self.means.tolist()}
        return Scope(names | lists | {"sigma2": self.family.sigma2} | values)

    def require_unit_noise(self) -> None:
        if self.family.sigma2 > 1:
            raise InputError(
                f"this policy assumes 1-sub-Gaussian noise, but sigma2 is {self.family.sigma2:g}; "
                "divide the means by the square root of sigma2 instead"
            )

    def by_arm(self, scope: Scope, bound: str) -> Array:
        """A bound on the pulls of each arm, from its gap; infinite for a best arm."""
        gaps, filled = self.gaps, scope.fill(bound, ["Delta"])
        values = {gap: scope.value(filled, Delta=gap) if gap else np.inf for gap in set(gaps)}
        return np.array([values[gap] for gap in gaps])

    def play(
        self, runner: Runner, index: Index, widths: Sequence[Elementwise] = (), noise: Noise | None = None
    ) -> Record:
        arms = len(self.means)
        play: Callable[..., Record]
        if isinstance(index, KLIndex):
            play, largest = play_by_leaps, min(500, 100_000 // arms)
        elif isinstance(index, FixedIndex) and noise is None:
            play, largest = play_by_merging, 1_000_000 // (min(self.horizon, WINDOW) + 8 * arms)
        elif isinstance(index, RadiusIndex) and self.runs * (arms + 8) <= 120:
            play, largest = play_singly, 1
        else:
            play, largest = play_in_lockstep, min(2000, max(64, 20_000 // arms))
        bandit = Bandit(self.family.shifted(self.means), self.times, widths)
        return runner.run(partial(_play, play, bandit, index, self.family, noise), self.runs, largest)

    def study(
        self,
        record: Record,
        scope: Scope,
        settings: Mapping[str, Any],
        comparisons: Sequence[Comparison],
        drawn: Sequence[str | Bound],
        pulls: Mapping[str, Array],
        notes: Sequence[str] = (),
    ) -> Study:
        """`drawn` are the bounds on the regret that the plot shows, and `pulls` those on each arm's count."""
        times, counts = self.times, record.counts
        columns = [self.means, counts.mean(axis=0), counts.max(axis=0), *pulls.values()]
        rows = list(zip(range(1, len(self.means) + 1), *columns, strict=True))
        # A policy tuned to the horizon does not obey the bound of a shorter one on the way.
        is_tuned = settings.get("schedule") in ("fixed", "horizon")
        horizons = np.full(len(times), self.horizon) if is_tuned else times
        lines = scope.curves(drawn, n=horizons, T=horizons)
        variance = {"sigma2": self.family.sigma2} if self.family.sigma2 != 1 else {}
        family = {"family": self.family.name} | ({} if self.family.name == "bernoulli" else variance)
        return Study(
            {"means": self.means, **family, "horizon": self.horizon, **settings, "runs": self.runs},
            comparisons,
            {"regret": record.regret[:, -1], "counts": counts, "regret_curve": record.regret, "times": times},
            listings=[Listing("Arms", ["arm", "mean", "mean pulls", "most pulls", *pulls], rows)],
            notes=notes,
            chart=Chart("round", "pseudo-regret", times, {"runs": record.regret}, lines),
        )


def _play(
    play: Callable[..., Record],
    bandit: Bandit,
    index: Index,
    family: Family,
    noise: Noise | None,
    runs: int,
    rng: np.random.Generator,
) -> Record:
    if noise is None:
        return play(bandit, index, family.rewards(bandit.means, rng), runs)

    def checked_noise(history: History) -> Array:
        values = np.asarray(noise(history, rng), float)
        if values.shape != (runs,) or not np.isfinite(values).all():
            raise InputError("noise must return one finite number for each entry of history.arm")
        return values

    return play(bandit, index, lambda run, arm, pulled: bandit.means[arm], runs, checked_noise)
