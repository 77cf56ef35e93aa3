"""The implicit entries, against their definitions and against independent methods."""

import itertools
import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx

import boundcalc as bc
from boundcalc.kernel.errors import Undecided
from boundcalc.numerics.roots import root

FAMILIES = ["bernoulli", "gaussian", "poisson", "exponential"]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(3))
def test_no_other_weights_beat_the_optimal_ones(family, seed):
    generator = random.Random(seed)
    means = [round(generator.uniform(0.01, 0.99), 4) for _ in range(3 + 2 * seed)]
    result = bc.characteristic_time(means, family, digits=30)
    weights = list(map(str, result.weights))

    def time_at(w):
        return 1 / float(bc.evaluate("bai.transport_cost", {"means": means, "family": family, "w": w}))

    assert time_at(weights) == pytest.approx(float(result.value), rel=1e-13)
    for giver, taker in itertools.combinations(range(3), 2):
        moved = list(weights)
        moved[giver] += f" - {weights[giver]}/100"
        moved[taker] += f" + {weights[giver]}/100"
        assert time_at(moved) > float(result.value)


def test_extreme_and_tied_means():
    assert str(bc.characteristic_time([0.5, "0.5 - 1e-200", 0.1], digits=5).value) == "2.0000e+400"
    assert str(bc.characteristic_time([1e-300, 0], digits=5).value) == "2.7183e+300"  # e/mu in the limit
    assert bc.characteristic_time(["log(8)", "3*log(2)", 0], "gaussian").value == mpmath.inf
    _, one, other = bc.characteristic_time([2, 1, "sqrt(1)"], "poisson").weights
    assert str(one) == str(other)


def test_the_statistic_changes_sign_with_the_arms_as_a_number_and_as_a_formula():
    glr = bc.catalog["tas.glr"](family="poisson")
    ahead, behind = {"a": 3, "b": 2, "Na": 10, "Nb": 5}, {"a": 2, "b": 3, "Na": 5, "Nb": 10}
    assert float(glr(**ahead)) == -float(glr(**behind)) > 0
    for given in ahead, behind:
        assert str(bc.evaluate("Z", given, let={"Z": glr}).value) == str(glr(**given))


@pytest.mark.parametrize("gap", ["0.3", "1e-7", "2.5", "2*sqrt(6/25*(1 + 2*log(20*sqrt(6))))"])
def test_the_exact_count_suffices_and_one_less_does_not(gap):
    count = bc.catalog.ucb_delta.count_exact(d=2, Delta=gap, delta=0.1)

    def slack(pulls):
        return bc.evaluate(f"({gap})/2 - ucb_delta.width", {"N": pulls, "d": 2, "delta": 0.1}).value

    assert slack(count) >= 0 > slack(count - 1)


@pytest.mark.parametrize(
    ("mean", "best"), [(0, 1), (0, 0.5), (0.5, 1), (0.3, 0.9), (0.001, 0.002), (1e-6, 3e-6)]
)
@pytest.mark.parametrize("horizon", [2, 10**6])
def test_the_tuned_regret_is_the_least_over_a_fine_grid(mean, best, horizon):
    gap, share = best - mean, np.linspace(0.0005, 0.9995, 1500)
    x, y = np.outer(share, share) * gap, np.outer(share, 1 - share) * gap
    p, q = mean + x, best - y
    divergence = p * np.log(p / q) + (1 - p) * np.log1p((q - p) / (1 - q))
    grid = gap * (np.log(1 + horizon * np.log(horizon) ** 2) / divergence + 0.5 / x**2 + 2 / y**2).min()
    tuned = float(bc.catalog.klucb.regret(means=[mean, best], n=horizon))
    assert tuned <= grid * (1 + 1e-9) and tuned == pytest.approx(grid, rel=1e-3)


def test_the_tuned_regret_of_one_round_is_the_limit_of_the_count():
    count = bc.catalog.klucb.count(n=1, mu=0, best=1, eps1=0.38648, eps2=0.61351)
    assert 0 < count - bc.catalog.klucb.regret(means=[0, 1], n=1) < 1e-3


@pytest.mark.parametrize("scale", [1, Fraction(10**20 + 1, 10**20)], ids=["int64", "long integers"])
def test_enumeration_in_blocks_equals_the_definition(scale):
    generator = random.Random(1)
    table = [[generator.randint(-3, 3) for _ in range(12)] for _ in range(3)]
    sums = np.array(list(itertools.product((-1, 1), repeat=12))) @ np.array(table).T
    expected = Fraction(int(abs(sums).max(axis=1).sum()) * 2, 12 << 12) * scale
    scaled = [[entry * scale for entry in row] for row in table]
    assert str(bc.evaluate("rademacher.empirical_abs", {"table": scaled}).values.exact) == str(expected)


def test_a_root_is_enclosed_or_refused():
    assert root(lambda x: x * x * x + x - 10).contains(2)
    assert root(lambda x: (x - 1000).atan()).contains(1000)
    with pytest.raises(Undecided):
        root(lambda x: x.atan() + 2)
    with pytest.raises(Undecided):
        root(lambda x: arb(0, 1))


@pytest.mark.parametrize("lost_bits", [0, 3000])
def test_a_long_root_is_enclosed_with_few_steps_at_full_precision(lost_bits):
    precisions = []

    def rising(x):
        precisions.append(ctx.prec)
        return (x.exp() + 2**lost_bits - 2**lost_bits).log() - arb(3).log() + x**3 - arb(3).log() ** 3

    with ctx.workprec(20_000):
        found = root(rising)
        assert found.overlaps(arb(3).log()) and found.rel_accuracy_bits() > 19_900 - lost_bits
    assert precisions.count(20_000) <= 7
