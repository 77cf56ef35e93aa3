"""The one optimiser: differential evolution on the coordinates of a chart."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from .batch import Floats

Cost: TypeAlias = Callable[[Floats], Floats]  # of each row of coordinates; inf where it is excluded

_APART = 0.12  # how far from each other two islands start, in one dimension
_JOLT = (-9, -0.3)  # the range of a random step's common logarithm


class Islands:
    """Several populations, which start far apart so that one deep valley does not hide the others.

    A child steps from a member along the difference of two others, so the steps follow any ridge and shrink
    as the population closes in. A share of the children get a random jolt too.
    """

    def __init__(self, rows: Floats, costs: Floats, count: int, size: int) -> None:
        """Up to `count` islands of `size` members, from the best of these rows."""
        left = np.flatnonzero(costs < np.inf)
        left = left[np.argsort(costs[left], kind="stable")]
        chosen: list[np.ndarray] = []
        while len(left) and len(chosen) < count:
            near = np.abs(rows[left] - rows[left[0]]).max(axis=1) < _APART * rows.shape[1] ** 0.7
            chosen.append(np.resize((left if count == 1 else left[near])[:size], size))
            left = left[~near]
        members = np.array(chosen, int).reshape(-1, size)
        self.rows, self.costs = rows[members], costs[members]  # by island, then by member

    def __len__(self) -> int:
        return len(self.rows)

    def leaders(self) -> list[tuple[float, Floats]]:
        """The cost and the row of each island's best member, the best first."""
        return [(float(self.costs[i, 0]), self.rows[i, 0]) for i in np.argsort(self.costs[:, 0])]

    def generations(self, cost: Cost, brood: int, jolted: float, seed: int = 0) -> Iterator[None]:
        """Each gives every island `brood` children, of which a share are `jolted`, and keeps the best."""
        random, (count, size, dimension) = np.random.default_rng(seed), self.rows.shape
        island, shape = np.arange(count)[:, None], (count, brood, 1)
        while count:
            base, first, second = self.rows[island, random.integers(size, size=(3, count, brood))]
            stretch = random.uniform(0.3, 1.1, shape) * np.where(random.random(shape) < 0.1, 4, 1)
            children = base + random.uniform(0, 0.7, shape) * (self.rows[:, :1] - base)
            children += stretch * (first - second)
            is_jolted = (random.random(shape) < jolted) | (first == second).all(axis=2, keepdims=True)
            jolt = random.standard_normal(children.shape) * 10 ** random.uniform(*_JOLT, shape)
            children += jolt * is_jolted * (random.random(children.shape) < 0.7)
            children = np.clip(children, -1, 1)
            flat = children.reshape(-1, dimension)
            found = np.nan_to_num(cost(flat), nan=np.inf, posinf=np.inf, neginf=-np.inf)
            rows = np.concatenate([self.rows, flat.reshape(children.shape)], axis=1)
            costs = np.concatenate([self.costs, found.reshape(count, brood)], axis=1)
            kept = np.argsort(costs, axis=1, kind="stable")[:, :size]
            self.rows, self.costs = rows[island, kept], costs[island, kept]
            yield
