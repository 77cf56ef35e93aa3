"""Reward distributions, and the divergences of the exponential families among them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array

EXPONENTIAL_FAMILIES = ("bernoulli", "gaussian", "poisson", "exponential")

# rewards(runs, arms, pulled): what each run gets from an arm that it has pulled `pulled` times.
# `runs` and `arms` broadcast against `pulled`. An algorithm may look ahead and drop what it did not use.
Rewards = Callable[[Array, Array, Array], Array]

_ABOVE_MINUS_ONE = np.nextafter(-1.0, 0.0)


def _log1p(ratio: Array) -> Array:
    """Finite at -1, so that 0*log(0) comes out as 0."""
    logarithm: Array = np.log1p(np.maximum(ratio, _ABOVE_MINUS_ONE))
    return logarithm


@dataclass(frozen=True)
class Family:
    """Distributions indexed by their mean. `sigma2` is the variance proxy of the additive noises."""

    name: str
    sigma2: float = 1.0

    def draw(self, means: Array, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        if self.name == "bernoulli":
            return rng.random(shape) < means
        if self.name == "poisson":
            return rng.poisson(means, shape)
        if self.name == "exponential":
            return means * rng.standard_exponential(shape)
        if self.name == "gaussian":
            noise = rng.standard_normal(shape)
        elif self.name == "uniform":
            noise = rng.uniform(-1, 1, shape)
        else:
            noise = np.sign(rng.random(shape) - 0.5)
        noise *= self.sigma2**0.5
        noise += means
        return noise

    def shifted(self, means: Array) -> Array:
        """Means that give the same runs. Under additive noise the best is put at 0, where sums stay exact."""
        return means if self.name in ("bernoulli", "poisson", "exponential") else means - means.max()

    def rewards(self, means: Array, rng: np.random.Generator) -> Rewards:
        return lambda runs, arms, pulled: self.draw(means.take(arms), pulled.shape, rng)

    def divergence(self, other: Array, excess: Array) -> Array:
        """d(other + excess, other). Given the difference itself, close means lose no digits."""
        if self.name == "gaussian":
            value: Array = excess * excess / (2 * self.sigma2)
            return value
        ratio = excess / other
        if self.name == "exponential":
            value = ratio - _log1p(ratio)
        elif self.name == "poisson":
            value = (other + excess) * _log1p(ratio) - excess
        else:
            rest = 1 - other
            value = (other + excess) * _log1p(ratio) + (rest - excess) * _log1p(-excess / rest)
        return value

    def variance(self, means: Array) -> Array | float:
        if self.name == "bernoulli":
            return np.asarray(means * (1 - means))
        if self.name == "exponential":
            return np.asarray(means * means)
        return self.sigma2 if self.name == "gaussian" else means
