"""The characteristic time T* and the optimal proportions w* in floats, for many instances at once.

Theorem 5 of Garivier and Kaufmann asks for equal transport costs g_a = y and for sum_a r_a = 1, where
r_a = d(best, m_a)/d(mu_a, m_a). Newton's method solves all these equations together, in the unknowns
u_a = x_a/(1 + x_a): g_a is linear in u_a for Gaussian arms, and nearly so for the others.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Array
from .families import Family

_LAST_STEP = 1e-5  # relative; the error after it is about its square


def optimal_proportions(family: Family, means: Array) -> tuple[float, Array]:
    """T* and w* of one instance with a single best arm.

    >>> time, weights = optimal_proportions(Family("bernoulli"), np.array([0.5, 0.45, 0.43, 0.4]))
    >>> round(time, 3), weights.round(4).tolist()
    (989.792, [0.4165, 0.3903, 0.1362, 0.057])
    """
    best = int(means.argmax())
    others = np.arange(len(means)) != best
    ratios, cost = allocate(family, means[best], means[best] - means[others])
    weights = np.ones(len(means))
    weights[others] = ratios
    total = weights.sum()
    return float(total / cost), weights / total


def allocate(family: Family, best: Array, gaps: Array) -> tuple[Array, Array]:
    """Each other arm's weight relative to the best arm's, and the common transport cost y.

    `gaps` is positive, with one row an arm; any further axis runs over instances, as `best` does.
    """
    closeness = (gaps.min(axis=0) / gaps) ** 2
    share = closeness / (1 + np.sqrt((closeness * closeness).sum(axis=0)))
    return _refine(family, best, gaps, share, 200)


def _refine(family: Family, best: Array, gaps: Array, share: Array, steps: int) -> tuple[Array, Array]:
    excess = np.empty((2, *gaps.shape))
    for step in range(steps):
        rest = 1 - share
        excess[0] = drop = share * gaps
        excess[1] = rise = drop - gaps
        middle = best - drop
        from_best, from_arm = family.divergence(middle, excess)
        ratio = from_best / from_arm
        cost = from_best + from_arm * share / rest
        give = rest * rest / from_arm  # du/dy
        pull = rise * rise * cost * rest / (family.variance(middle) * from_arm**2 * from_arm)  # dr/dy
        balance = np.add.reduce(ratio)
        # The step is taken on sqrt(balance), which is close to linear.
        common = (2 * (balance**0.5 - balance) + np.add.reduce(pull * cost)) / np.add.reduce(pull)
        change = (common - cost) * give
        moving = abs(change) > _LAST_STEP * share * rest
        share = share + np.minimum(np.maximum(change, -0.75 * share), 0.5 * rest)
        if not np.count_nonzero(moving):
            break
        if gaps.ndim > 1 and gaps.size > 400 and 2 * np.count_nonzero(slow := moving.any(axis=0)) < len(best):
            ratios = share / (1 - share)
            ratios[:, slow], common[slow] = _refine(
                family, best[slow], gaps[:, slow], share[:, slow], steps - step
            )
            return ratios, common
    return share / (1 - share), common
