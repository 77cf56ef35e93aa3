"""Each fast way of playing an index policy, against a plain loop on the same rewards."""

import math
from functools import cache

import numpy as np
import pytest

from boundcalc.experiments.algorithms.families import Family
from boundcalc.experiments.algorithms.indices import FixedIndex, KLIndex, RadiusIndex, kl_upper
from boundcalc.experiments.algorithms.leaping import play_by_leaps
from boundcalc.experiments.algorithms.lockstep import play_in_lockstep
from boundcalc.experiments.algorithms.merging import play_by_merging
from boundcalc.experiments.algorithms.record import Bandit
from boundcalc.experiments.algorithms.singly import play_singly

INSTANCES = [
    ("bernoulli", [0.1, 0.5, 0.45, 0.3]),
    ("bernoulli", [0.0, 1.0, 0.9, 0.01, 1.0]),
    ("gaussian", [-5.0, -4.5, -4.7]),
    ("gaussian", [-0.3, -0.2, 0.0]),
    ("rademacher", [0.0, 0.25]),
    ("bernoulli", [0.3]),
]


def width(count):
    return np.sqrt(math.pi / count)  # irrational, so that only arms in equal states tie


def fixed_score(mean, count, played):
    return mean + math.sqrt(math.pi / count)


def radius_score(mean, count, played):
    level = math.log(played + 1)
    return mean + math.sqrt(level / count) + level / count


def root_score(mean, count, played):
    return mean + math.sqrt(2 * math.log(played + 1) / count)


def kl(p, q):
    return sum(a * math.log(a / b) if b > 0 else math.inf for a, b in ((p, q), (1 - p, 1 - q)) if a > 0)


def bisected(p, budget):
    low, high = p, 1.0
    for _ in range(48):
        middle = (low + high) / 2
        low, high = (low, middle) if kl(p, middle) > budget else (middle, high)
    return low


@cache
def kl_score(mean, count, played):
    return bisected(mean, math.log(1 + (played + 1) * math.log(played + 1) ** 2) / count)


RADIUS = RadiusIndex(lambda played: np.log(played + 1), sigma2=0.5, linear=1.0)
ROOT_ONLY = RadiusIndex(RADIUS.level)
KL = KLIndex(lambda played: np.log(1 + (played + 1) * np.log(played + 1) ** 2))


def plain_loop(score, stacks, means, horizon):
    counts, sums, pulls, strain = [0] * len(stacks), [0.0] * len(stacks), [], 0.0
    for played in range(horizon):
        scores = [score(s / n, n, played) if n else math.inf for s, n in zip(sums, counts, strict=True)]
        arm = scores.index(max(scores))
        sums[arm] += stacks[arm][counts[arm]]
        counts[arm] += 1
        pulls.append(arm)
        strain = max(strain, abs(sums[arm] / counts[arm] - means[arm]) / width(counts[arm]))
    return pulls, counts, strain


def compare(play, index, score, family, means, horizon, runs=3, watched=True, every=1):
    means = np.array(means)
    shape = (runs, len(means), horizon)
    table = Family(family).draw(means[:, None], shape, np.random.default_rng(horizon))
    bandit = Bandit(means, np.arange(every, horizon + 1, every), [width])
    record = play(bandit, index, lambda run, arm, pulled: table[run, arm, pulled.astype(int) % horizon], runs)
    for run in range(runs):
        pulls, counts, strain = plain_loop(score, table[run].astype(float).tolist(), means, horizon)
        assert record.counts[run].tolist() == counts
        assert np.allclose(
            record.regret[run], bandit.gaps[pulls].cumsum()[bandit.times - 1], rtol=0, atol=1e-9
        )
        assert not watched or record.strain[run, 0] == pytest.approx(strain)


@pytest.mark.parametrize(("family", "means"), INSTANCES)
@pytest.mark.parametrize("horizon", [1, 3, 700])
class TestPullForPull:
    @pytest.mark.parametrize("window", [2, 97, 10_000])
    def test_merging(self, family, means, horizon, window):
        def play(*arguments):
            return play_by_merging(*arguments, window=window)

        compare(play, FixedIndex(width), fixed_score, family, means, horizon)

    def test_lockstep_with_a_fixed_index(self, family, means, horizon):
        compare(play_in_lockstep, FixedIndex(width), fixed_score, family, means, horizon)

    def test_lockstep_with_a_growing_index(self, family, means, horizon):
        compare(play_in_lockstep, RADIUS, radius_score, family, means, horizon)

    def test_singly(self, family, means, horizon):
        compare(play_singly, RADIUS, radius_score, family, means, horizon, watched=False)


@pytest.mark.parametrize("means", [means for family, means in INSTANCES if family == "bernoulli"])
def test_kl_ucb_pull_for_pull(means):
    compare(play_by_leaps, KL, kl_score, "bernoulli", means, 500, watched=False)


@pytest.mark.parametrize(("arms", "horizon"), [(4, 100), (260, 266)])
def test_wide_batches_break_ties_alike(arms, horizon):
    compare(play_in_lockstep, RADIUS, radius_score, "bernoulli", np.linspace(0, 0.2, arms), horizon, runs=64)


@pytest.mark.parametrize("family", ["bernoulli", "gaussian"])
@pytest.mark.parametrize(("index", "score"), [(RADIUS, radius_score), (FixedIndex(width), fixed_score)])
def test_a_shortlist_of_many_arms_misses_no_pull(family, index, score):
    compare(play_in_lockstep, index, score, family, np.linspace(0, 1, 160), 1500, every=100)


@pytest.mark.parametrize(("family", "means"), [*INSTANCES, ("bernoulli", [1.0, 1.0, 0.0])])
@pytest.mark.parametrize(("index", "score"), [(RADIUS, radius_score), (ROOT_ONLY, root_score)])
def test_streaks_of_a_long_run_end_at_the_right_pull(family, means, index, score):
    compare(play_singly, index, score, family, means, 6000, watched=False, every=750)


def test_a_width_past_its_table():
    counts = np.array([1, 4, 10**6])
    assert RADIUS.feature(counts, counts).tolist() == [1, 0.5, 0.001]


def test_merging_many_arms():
    compare(play_by_merging, FixedIndex(width), fixed_score, "bernoulli", np.linspace(0, 1, 130), 900, runs=1)


def test_kl_upper_matches_bisection_from_end_to_end():
    p, budget = np.meshgrid([0, 1e-8, 1e-3, 0.3, 0.5, 0.999, 1 - 1e-8, 1], [0, 1e-8, 1e-4, 0.1, 3, 40])
    expected = [bisected(a, b) if b else a for a, b in zip(p.flat, budget.flat, strict=True)]
    assert np.allclose(kl_upper(p.ravel(), budget.ravel()), expected, rtol=0, atol=1e-11)
