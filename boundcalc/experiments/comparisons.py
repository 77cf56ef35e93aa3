"""An observed quantity beside its bound, judged in the sense in which the bound is claimed.

`slack` is the error with which either was measured: an excess within it is no violation.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from .arrays import Array
from .statistics import binomial_interval, margin, mean_exceeds

Sense = Literal["mean", "probability", "path", "reference"]
Verdict = Literal["consistent", "violated"]
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Limit:
    """A bound's value at the experiment's parameters. `name` is its catalogue id, or the user's formula."""

    name: str
    value: float
    side: Literal["upper", "lower"] = "upper"

    def broken_by(self, observed: Array, slack: Array | float = 0.0) -> Array:
        excess = observed - self.value if self.side == "upper" else self.value - observed
        broken: Array = excess > slack + _ROUNDING * abs(self.value)
        return broken


@dataclass(frozen=True)
class Comparison:
    """`observed` is the mean over runs for a bound on the mean, and otherwise the worst run.

    `spread` holds the 5% and 95% quantiles over runs. For a bound that may fail with probability
    `allowed`, `interval` is the exact binomial interval for the rate of `violations`.
    A `reference`, such as a limit that no finite run can contradict, has no verdict.
    """

    quantity: str
    name: str
    side: str
    sense: Sense
    bound: float
    observed: float
    spread: tuple[float, float]
    runs: int
    verdict: Verdict | None = None
    violations: int | None = None
    allowed: float | None = None
    interval: tuple[float, float] | None = None
    remark: str = ""
    is_rate: bool = False  # `observed` is the rate of violations itself, and `spread` its interval

    @property
    def ratio(self) -> float | None:
        """Observed over bound."""
        return self.observed / self.bound if self.bound > 0 else None


def _described(quantity: str, samples: Array, limit: Limit, sense: Sense) -> Comparison:
    worst = samples.max() if limit.side == "upper" else samples.min()
    observed = float(samples.mean() if sense in ("mean", "reference") else worst)
    # The first call of np.quantile, or of np.unique, spends 20 ms importing numpy.ma.
    ranks = np.arange(len(samples))
    low, high = np.interp(np.array([0.05, 0.95]) * ranks[-1], ranks, np.sort(samples)).tolist()
    return Comparison(
        quantity, limit.name, limit.side, sense, limit.value, observed, (low, high), len(samples)
    )


def _verdict(violated: bool) -> Verdict:
    return "violated" if violated else "consistent"


def for_reference(quantity: str, samples: Array, limit: Limit, why: str) -> Comparison:
    return replace(_described(quantity, samples, limit, "reference"), remark=why)


def on_average(
    quantity: str, samples: Array, limit: Limit, floor: float = 0.0, slack: float = 0.0
) -> Comparison:
    """A bound on the expectation of a quantity that is never under `floor`."""
    if limit.side == "upper":
        violated = mean_exceeds(samples, limit.value + slack + _ROUNDING * abs(limit.value), floor)
    else:
        violated = samples.mean() + margin(samples) < limit.value
    undecided = limit.broken_by(samples.mean()) and not violated
    remark = "the mean is past the bound, but these runs are too few to rule out chance" if undecided else ""
    return replace(_described(quantity, samples, limit, "mean"), verdict=_verdict(violated), remark=remark)


def with_probability(
    quantity: str, samples: Array, limit: Limit, allowed: float, slack: float = 0.0
) -> Comparison:
    """A bound that each run may break with probability `allowed`."""
    violations = int(limit.broken_by(samples, slack).sum())
    interval = binomial_interval(violations, len(samples))
    undecided = interval[0] <= allowed < violations / len(samples)
    return replace(
        _described(quantity, samples, limit, "probability"),
        verdict=_verdict(interval[0] > allowed),
        violations=violations,
        allowed=allowed,
        interval=interval,
        remark="the rate is over what is allowed, but these runs are too few to rule out chance" * undecided,
    )


def as_rate(quantity: str, failed: Array, name: str, allowed: float) -> Comparison:
    """A bound on the probability of an event."""
    comparison = with_probability(quantity, failed.astype(float), Limit(name, 0.0), allowed)
    assert comparison.interval
    return replace(
        comparison, bound=allowed, observed=float(failed.mean()), spread=comparison.interval, is_rate=True
    )


def on_every_path(quantity: str, samples: Array, limit: Limit, slack: Array | float = 0.0) -> Comparison:
    """A bound that no run may break."""
    violations = int(limit.broken_by(samples, slack).sum())
    comparison = _described(quantity, samples, limit, "path")
    return replace(comparison, verdict=_verdict(violations > 0), violations=violations)
