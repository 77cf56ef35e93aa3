import mpmath
import numpy as np
import pytest

from boundcalc.experiments.comparisons import Limit, on_average, on_every_path, with_probability
from boundcalc.experiments.statistics import RISK, binomial_interval, mean_exceeds


@pytest.mark.parametrize(("hits", "trials"), [(1, 2), (3, 10), (40, 3000), (999, 1000)])
def test_interval_ends_leave_half_the_risk_on_each_side(hits, trials):
    low, high = binomial_interval(hits, trials)
    assert mpmath.betainc(hits, trials - hits + 1, 0, low, regularized=True) == pytest.approx(RISK / 2)
    assert mpmath.betainc(trials - hits, hits + 1, 0, 1 - high, regularized=True) == pytest.approx(RISK / 2)


def test_interval_with_no_hits():
    assert binomial_interval(0, 50) == pytest.approx((0, 1 - (RISK / 2) ** (1 / 50)))


@pytest.mark.parametrize("runs", [2, 10, 100])
def test_a_true_bound_on_a_skewed_mean_is_rarely_rejected(runs):
    # Most samples are over the mean of 1, and agree so well that a t-test would reject it.
    rng = np.random.default_rng(0)
    rejected = sum(mean_exceeds((rng.random(runs) < 0.95) / 0.95, 1.0) for _ in range(1000))
    assert rejected <= 2


def test_a_mean_ten_percent_over_its_bound_is_found():
    samples = np.random.default_rng(0).normal(1.1, 0.1, 200)
    assert on_average("x", samples, Limit("b", 1.0)).verdict == "violated"
    assert on_average("x", samples, Limit("b", 1.2, "lower")).verdict == "violated"
    assert on_average("x", samples, Limit("b", 1.0, "lower")).verdict == "consistent"


def test_too_few_runs_are_not_called_a_violation():
    for comparison in (
        on_average("x", np.array([3.0]), Limit("b", 1.0)),
        on_average("x", np.array([0.5, 0.51]), Limit("b", 1.0, "lower")),
        with_probability("x", np.array([3.0, 0.0]), Limit("b", 1.0), 0.1),
    ):
        assert comparison.verdict == "consistent"
        assert "too few" in comparison.remark


def test_one_path_breaks_a_sure_bound_but_rounding_does_not():
    assert on_every_path("x", np.array([0, 1 + 1e-6]), Limit("b", 1.0)).violations == 1
    assert on_every_path("x", np.array([0, 1 + 1e-13]), Limit("b", 1.0)).verdict == "consistent"


@pytest.mark.parametrize("runs", [1, 2, 37])
def test_the_spread_is_numpy_s_quantiles(runs):
    samples = np.random.default_rng(runs).random(runs)
    assert on_average("x", samples, Limit("one", 1.0)).spread == pytest.approx(
        np.quantile(samples, [0.05, 0.95])
    )
