"""Track-and-Stop and its proportions, against plain loops and bisection."""

import math

import numpy as np
import pytest

from boundcalc.experiments.algorithms.allocation import allocate, optimal_proportions
from boundcalc.experiments.algorithms.families import Family
from boundcalc.experiments.algorithms.tracking import TIE, Strategy, lift_to_floor, track_and_stop

DIVERGENCES = {
    "bernoulli": lambda a, b: sum(p * math.log(p / q) for p, q in ((a, b), (1 - a, 1 - b)) if p > 0),
    "gaussian": lambda a, b: (a - b) ** 2 / 2,
    "poisson": lambda a, b: (a * math.log(a / b) if a else 0) - a + b,
    "exponential": lambda a, b: a / b - 1 - math.log(a / b),
}
MEANS = {
    "bernoulli": [0.3, 0.7, 0.05],
    "gaussian": [1.0, 0.0, 0.2, -1.0],
    "poisson": [0.2, 1.0, 2.2],
    "exponential": [3.0, 1.0, 0.5],
}


def root(increasing, low, high):
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if increasing(middle) < 0 else (low, middle)
    return (low + high) / 2


def bisected_weights(d, means):
    best, second = sorted(means)[:-3:-1]

    def cost(mean, u):
        middle = best - u * (best - mean)
        return d(best, middle) + u / (1 - u) * d(mean, middle)

    def shares(u):
        return {m: root(lambda v, m=m: cost(m, v) - cost(second, u), 0, 1) for m in means if m < best}

    def balance(u):
        middles = {mean: best - share * (best - mean) for mean, share in shares(u).items()}
        return sum(d(best, middles[m]) / d(m, middles[m]) for m in means if m < best) - 1

    found = shares(root(balance, 0, 1))
    ratios = np.array([found[m] / (1 - found[m]) if m < best else 1 for m in means])
    return ratios / ratios.sum()


@pytest.mark.parametrize(
    ("name", "means"),
    [
        *MEANS.items(),
        ("bernoulli", [1.0, 0.0, 0.0]),
        ("poisson", [0.0, 0.01, 50.0]),
        ("exponential", [1, 1e3]),
    ],
)
def test_proportions_match_bisection(name, means):
    _, weights = optimal_proportions(Family(name), np.array(means, float))
    assert np.allclose(weights, bisected_weights(DIVERGENCES[name], means), rtol=1e-7)


@pytest.mark.parametrize("name", MEANS)
def test_proportions_solve_their_equations_on_wild_instances(name):
    rng = np.random.default_rng(1)
    means = rng.beta(0.3, 0.3, (6, 2000)).round(5) if name == "bernoulli" else rng.lognormal(0, 3, (6, 2000))
    means = -np.sort(-means, axis=0)
    means = means[:, means[0] > means[1]]
    gaps = means[0] - means[1:]
    ratios, cost = allocate(Family(name), means[0], gaps)
    drop = gaps * ratios / (1 + ratios)
    from_best, from_arm = Family(name).divergence(means[0] - drop, np.stack([drop, drop - gaps]))
    assert np.allclose((from_best / from_arm).sum(axis=0), 1)
    assert np.allclose((from_best + ratios * from_arm) / cost, 1)


def test_lifting_takes_equally_from_the_arms_that_can_give():
    lifted = lift_to_floor(np.array([[0.0], [0.11], [0.39], [0.5]]), 0.1)
    assert np.allclose(lifted.ravel(), [0.1, 0.1, 0.345, 0.455])


def plain_search(name, stacks, tracking, delta, horizon):
    d, arms = DIVERGENCES[name], len(stacks)
    counts, sums, targets = np.ones(arms, int), stacks[:, 0].astype(float), np.ones(arms)
    pulls = list(range(arms))
    for t in range(arms, horizon + 1):
        means = sums / counts
        leader = int(means.argmax())
        tied = means == means[leader]
        evidence = []
        for arm in set(range(arms)) - {leader}:
            pooled = (sums[arm] + sums[leader]) / (counts[arm] + counts[leader])
            evidence.append(0 if tied[arm] else sum(counts[a] * d(means[a], pooled) for a in (arm, leader)))
        if min(evidence) > math.log(2 * t / delta):
            return pulls, leader
        weights = tied / tied.sum() if tied.sum() > 1 else optimal_proportions(Family(name), means)[1]
        if tracking == "C":
            floor = 1 / (2 * math.sqrt(arms**2 + t))
            cut = root(lambda cut, w=weights, floor=floor: 1 - np.maximum(w - cut, floor).sum(), 0, 1)
            targets += np.maximum(weights - cut, floor)
            need = targets - counts
        else:
            need = -counts if counts.min() < math.sqrt(t) - arms / 2 else t * weights - counts
        arm = next(a for a in range(arms) if need[a] >= need.max() - TIE)
        sums[arm] += stacks[arm, counts[arm]]
        counts[arm] += 1
        pulls.append(arm)
    return pulls[:horizon], -1


@pytest.mark.parametrize("name", MEANS)
@pytest.mark.parametrize(("tracking", "horizon"), [("C", 2000), ("D", 2000), ("D", 60)])
def test_pull_for_pull(name, tracking, horizon):
    means, runs, deltas = np.array(MEANS[name]), 3, [0.1, 0.01]
    arms = len(means)
    table = Family(name).draw(means[:, None], (runs, arms, horizon + 1), np.random.default_rng(2))
    pulls = [[] for _ in range(runs)]

    def rewards(run, arm, pulled):
        for each, choice in np.broadcast(run, arm):
            pulls[each].append(choice)
        return table[run, arm, pulled.astype(int)]

    def exploration(t):
        return 1 / (2 * np.sqrt(arms**2 + t)) if tracking == "C" else np.sqrt(t) - arms / 2

    def thresholds(t):
        return np.log(2 * t / np.array(deltas)[:, None])

    strategy = Strategy(Family(name), arms, tracking, horizon, thresholds, exploration, (np.sqrt, np.sqrt))
    found = track_and_stop(strategy, rewards, runs)
    for run in range(runs):
        for level, delta in enumerate(deltas):
            expected, answer = plain_search(name, table[run], tracking, delta, horizon)
            assert pulls[run][: found.times[run, level]] == expected
            assert found.answers[run, level] == answer
            assert found.counts[run, level].tolist() == np.bincount(expected).tolist()
