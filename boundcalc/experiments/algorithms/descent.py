"""Projected online gradient descent. Points have one row a run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from ..arrays import Array, Elementwise
from ..progress import reached


class Costs(Protocol):
    """A sequence of costs for each run of a batch. Rounds count from 0."""

    def reveal(self, played: int, points: Array) -> Array:
        """The gradients of this round's costs, which may be chosen in reply to the points."""

    def values(self, path: Array) -> Array:
        """Each round's cost at that round's point; `path` is (rounds, runs, dimension)."""

    def least(self, times: Array) -> tuple[Array, Array]:
        """The least total cost of a fixed point up to each time, and that point for the last."""

    def of_runs(self, runs: slice) -> Costs:
        """The costs that these runs met."""


def descend(costs: Costs, project: Elementwise, start: Array, steps: Array) -> tuple[Array, Array]:
    """The iterates, one more than there are rounds, and the gradient met at each but the last.

    `steps` has a row for each round. Its columns are schedules, which share the runs equally, in order.
    """
    path, gradients = np.empty((len(steps) + 1, *start.shape)), np.empty((len(steps), *start.shape))
    point = path[0] = start
    stretch = 1 + 4096 // start.size
    for first in range(0, len(steps), stretch):
        reached(first / len(steps))
        # Spread over the points, since numpy is slow to broadcast over small arrays.
        spread = steps[first : first + stretch].repeat(start.size // steps.shape[1], axis=1)
        for played, step in enumerate(spread.reshape(-1, *start.shape), first):
            gradient = gradients[played] = costs.reveal(played, point)
            point = path[played + 1] = project(point - step * gradient)
    return path, gradients


def inner(left: Array, right: Array) -> Array:
    product: Array = np.einsum("...i,...i->...", left, right)
    return product


@dataclass
class Quadratics:
    """The costs H/2*|x - z|^2. `reply` makes each target z from the point and the noise in `targets`."""

    curvature: float
    targets: Array
    project: Elementwise
    reply: Callable[[Array, Array], Array] | None = None

    def reveal(self, played: int, points: Array) -> Array:
        targets = self.targets[played]
        if self.reply:
            targets = self.targets[played] = self.reply(points, targets)
        gradients: Array = self.curvature * (points - targets)
        return gradients

    def values(self, path: Array) -> Array:
        offsets = path - self.targets
        return self.curvature / 2 * inner(offsets, offsets)

    def least(self, times: Array) -> tuple[Array, Array]:
        origin = self.targets[0]  # measuring from a target avoids cancellation far from 0
        offsets, rounds = self.targets - origin, times[:, None]
        starts = np.r_[0, times[:-1]]
        totals = np.add.reduceat(offsets, starts).cumsum(axis=0)
        squares = np.add.reduceat(inner(offsets, offsets), starts).cumsum(axis=0)
        centres = origin + totals / rounds[..., None]
        best = self.project(centres.reshape(-1, origin.shape[1])).reshape(centres.shape) - origin
        least = self.curvature / 2 * (rounds * inner(best, best) - 2 * inner(best, totals) + squares)
        return least, best[-1] + origin

    def of_runs(self, runs: slice) -> Costs:
        return replace(self, targets=self.targets[:, runs])


@dataclass(frozen=True)
class GivenCosts:
    """One run for each schedule, on `cost(t, x) -> (value, gradient)`, with t counted from 1."""

    cost: Callable[[int, Array], tuple[float, Array]]
    curvature: float
    project: Elementwise
    start: Array

    def reveal(self, played: int, points: Array) -> Array:
        return np.array([self.cost(played + 1, point)[1] for point in points])

    def values(self, path: Array) -> Array:
        return np.array([[self.cost(played + 1, points[0])[0]] for played, points in enumerate(path)])

    def least(self, times: Array) -> tuple[Array, Array]:
        point, totals = self.start, []
        for time in times.tolist():
            total, point = self._minimise(time, point)
            totals.append([total])
        return np.array(totals), point[None]

    def of_runs(self, runs: slice) -> Costs:
        return self

    def _total(self, rounds: int, point: Array) -> tuple[float, Array]:
        values, gradients = zip(*(self.cost(t, point) for t in range(1, rounds + 1)), strict=True)
        return float(np.sum(values)), np.sum(gradients, axis=0)

    def _minimise(self, rounds: int, point: Array) -> tuple[float, Array]:
        """Projected gradient steps of the spectral length. Stopping early can only understate regret."""
        step = longest = 1 / (self.curvature * rounds)
        total, gradient = self._total(rounds, point)
        for _ in range(300):
            trial = self.project((point - step * gradient)[None])[0]
            move = trial - point
            if -(gradient @ move) * longest / step <= 1e-12 * (abs(total) + self.curvature):
                break
            trial_total, trial_gradient = self._total(rounds, trial)
            if trial_total < total:
                bend = (trial_gradient - gradient) @ move
                step = min(longest, (move @ move) / bend) if bend > 0 else longest
                point, total, gradient = trial, trial_total, trial_gradient
            else:
                step /= 2
        return total, point
