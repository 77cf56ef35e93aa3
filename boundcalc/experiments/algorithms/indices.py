"""The scores by which an index policy picks an arm: the highest wins, and a tie goes to the first arm.

A score that changes with the round does so through a `level`, and is increasing and concave in it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, Elementwise

_TINY = 1e-300
_WIDTHS = 1 / np.sqrt(np.arange(1 << 16).clip(1))


@dataclass(frozen=True)
class FixedIndex:
    """The mean plus a bonus that depends on the arm's count alone."""

    bonus: Elementwise

    def coefficients(self, rounds: Array) -> Array:
        return np.zeros((2, len(rounds)))

    def feature(self, sums: Array, counts: Array) -> Array:
        """What `score` needs of an arm beside its sum; it changes only when the arm is pulled."""
        scores: Array = sums / counts
        scores += self.bonus(counts)
        return scores

    def score(self, sums: Array, scores: Array, root: Any, linear: Any, out: Array | None = None) -> Array:
        return scores


@dataclass(frozen=True)
class RadiusIndex:
    """mean + sqrt(2*sigma2*level/N) + linear*level/N, where `level` takes the rounds played so far."""

    level: Elementwise
    sigma2: float = 1.0
    linear: float = 0.0

    def coefficients(self, rounds: Array) -> Array:
        """Those of 1/sqrt(N) and of 1/N, as two rows. Even as rounded, a score never falls as they rise."""
        level = self.level(rounds)
        return np.array([np.sqrt(2 * self.sigma2 * level), self.linear * level])

    def feature(self, sums: Array, counts: Array) -> Array:
        """The width 1/sqrt(N)."""
        try:
            widths: Array = _WIDTHS.take(counts)
        except IndexError:
            widths = 1 / np.sqrt(counts)
        return widths

    def score(self, sums: Any, width: Any, root: Any, linear: Any, out: Array | None = None) -> Array:
        if self.linear:
            score: Array = np.add(sums, linear, out)
            score *= width
        else:
            score = np.multiply(sums, width, out)
        score += root
        score *= width
        return score


@dataclass(frozen=True)
class KLIndex:
    """The largest q with N*kl(mean, q) <= level."""

    level: Elementwise

    def tangent(self, sums: Array, counts: Array, level: Array) -> tuple[Array, Array]:
        """The score and its derivative in the level."""
        mean = sums / counts
        upper = kl_upper(mean, level / counts)
        return upper, upper * (1 - upper) / (counts * np.maximum(upper - mean, _TINY))

    def exceeds(self, sums: Array, counts: Array, level: Array, rivals: Array, repeats: Array) -> Array:
        """Whether each score is surely above its rival: one divergence, and no equation to solve.

        Each of `rivals` stands against `repeats` scores in a row.
        """
        mean = sums / counts
        with np.errstate(divide="ignore", invalid="ignore"):
            rival, heads, tails = np.array([rivals, np.log(rivals), np.log1p(-rivals)]).repeat(
                repeats, axis=1
            )
            divergence = _negative_entropy(mean) - mean * heads - (1 - mean) * tails
        above: Array = (mean > rival) | (counts * divergence < level * (1 - 1e-9))
        return above


def _negative_entropy(p: Array) -> Array:
    rest = 1 - p
    value: Array = p * np.log(p + _TINY) + rest * np.log(rest + _TINY)
    return value


def kl_upper(p: Array, budget: Array) -> Array:
    """The largest q in [p, 1] with kl(p, q) <= budget.

    kl is convex in z = -log(1 - q) and nearly linear far out, so Newton's method falls
    monotonically from an upper bound. Equal inputs take equal steps, which keeps ties exact.

    >>> kl_upper(np.array([0.3, 0.0, 1.0]), np.array([0.5, 2.0, 2.0])).round(9).tolist()
    [0.771382329, 0.864664717, 1.0]
    """
    settled = (p >= 1) | (budget <= 0)
    if settled.any():
        return np.where(settled, p, kl_upper(np.where(settled, 0.5, p), np.where(settled, 1.0, budget)))
    rest = 1 - p
    target = budget - _negative_entropy(p)
    # Three upper bounds: kl >= (q - p)^2/(2q), Pinsker's inequality, and -p*log(q) >= 0.
    q = p + np.minimum(budget + np.sqrt(budget * (budget + 2 * p)), np.sqrt(budget / 2))
    with np.errstate(divide="ignore"):
        z = np.minimum(-np.log1p(-np.minimum(q, 1)), target / rest)
    for _ in range(50):
        q = -np.expm1(-z)
        gap = q - p
        step = (rest * z - p * np.log(q) - target) * q / gap
        z -= step
        if (step <= 1e-6 * gap).all():
            break
    return np.asarray(-np.expm1(-z))
