"""Rademacher complexities, the Natarajan dimension and predict-then-optimize, against brute force."""

from itertools import combinations, product

import numpy as np
import pytest

import boundcalc as bc
from boundcalc.experiments.algorithms.complexity import natarajan_dimension, suprema

TABLE = np.random.default_rng(0).random((6, 9)).round(2)


def test_small_tables_match_the_catalogue_s_exact_values(tmp_path):
    np.savetxt(path := tmp_path / "costs.csv", TABLE, delimiter=",")
    for table in (TABLE, path, ";".join(",".join(map(str, row)) for row in TABLE)):
        result = bc.simulate("rademacher", table=table, runs=5)
        assert result.exact
        for name in ("empirical_abs", "empirical_signed"):
            assert getattr(result, name) == pytest.approx(
                float(bc.catalog[f"rademacher.{name}"](table=TABLE))
            )


@pytest.mark.parametrize("n", [40, 200])
def test_monte_carlo_finds_the_complexity_of_a_constant(n):
    result = bc.simulate("rademacher", table=np.ones((1, n)), runs=5)
    expected = float(bc.catalog["rademacher.constant_class"](n=n))
    assert not result.exact and result.empirical_abs == pytest.approx(expected, rel=0.02)
    assert result.R == 0  # centring removes it
    repeated = suprema(np.ones((1, 1, 1)), np.array([n]), 20_000, np.random.default_rng(0))[1]
    assert repeated.mean() == pytest.approx(expected, rel=0.02)


def test_repeated_points_count_as_separate_examples():
    counts, rng = np.array([2, 0, 3, 1, 0, 0, 0, 0, 1]), np.random.default_rng(0)
    expanded = suprema(TABLE.repeat(counts, axis=1)[None], np.ones(7, int), 128, rng)
    assert np.allclose(np.mean(suprema(TABLE[None], counts, 128, rng), axis=2), np.mean(expanded, axis=2))


def test_deviations_and_bounded_differences_match_a_plain_loop():
    result = bc.simulate("rademacher", table=TABLE, n=12, runs=10)

    def deviation(table, sample):
        return max(row.mean() - row[sample].mean() for row in table)

    changes, centred = [], TABLE - TABLE[0]
    for counts, found in zip(result.counts, result.deviations, strict=True):
        sample = np.arange(9).repeat(counts)
        assert found == pytest.approx(deviation(TABLE, sample))
        for place, point in product(range(12), range(9)):
            changed = np.where(np.arange(12) == place, point, sample)
            changes.append(abs(deviation(centred, changed) - deviation(centred, sample)))
    assert result["rademacher.bounded_difference"].observed == pytest.approx(max(changes))


def test_centring_can_reach_the_whole_bounded_difference():
    result = bc.simulate("rademacher", table=[[0, 1], [1, 0]], n=20, runs=20)
    assert result and result["rademacher.bounded_difference"].ratio == pytest.approx(1)


def test_theorem_8_is_not_applied_outside_the_unit_interval():
    result = bc.simulate("rademacher", table=10 * TABLE, runs=20)
    assert [each.name for each in result.comparisons] == ["rademacher.symmetrization"]


def shatters(labels, points):
    rows = set(map(tuple, labels[:, points].tolist()))
    pairs = (list(zip(f, g, strict=True)) for f, g in combinations(rows, 2))
    return any(all(a != b for a, b in pair) and set(product(*pair)) <= rows for pair in pairs)


@pytest.mark.parametrize("seed", range(25))
def test_natarajan_dimension_matches_its_definition(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(rng.integers(2, 5), size=(rng.integers(1, 40), 5))
    sets = (list(points) for size in range(1, 6) for points in combinations(range(5), size))
    assert natarajan_dimension(labels) == max((len(s) for s in sets if shatters(labels, s)), default=0)


def test_spo_losses_on_a_triangle():
    costs = [[1, 2], [-3, 1]]
    predictions = [costs, [[-1, -2], [0, 0]], [[-2, -1], [1, -1]]]
    result = bc.simulate("spo", vertices=[[0, 0], [1, 0], [0, 1]], costs=costs, predictions=predictions, n=6)
    assert result and result.losses.tolist() == [[0, 0], [2, 3], [1, 4]]
    assert (result.omega, result.V, result.dN) == (4, 3, 1)


def test_the_unit_square_oracle_breaks_theorem_2_and_nothing_else():
    def broken(n):
        result = bc.simulate("spo", oracle="square", n=n, runs=20)
        return {each.name for each in result.comparisons if each.verdict == "violated"}

    assert broken(54) == set()
    assert broken(55) == broken(76) == {"spo.rademacher"}
    assert broken(77) == {"spo.rademacher", "spo.generalization"}


def test_the_square_s_shortcut_agrees_with_the_class_written_out():
    patterns = list(product([0.0001, 0.9999], repeat=4))
    predictions = [[[0, index + 1 + end] for end in pattern] for index, pattern in enumerate(patterns)]

    def oracle(cost):
        return [cost[1] % 1 + cost[1] * 1e-9, 0]

    result = bc.simulate("spo", costs=[[1, 0]] * 4, predictions=predictions, oracle=oracle, n=4, runs=100)
    assert result.dN == 1 and "not vertices" in " ".join(repr(result).split())
    shortcut = bc.simulate("spo", oracle="square", n=4, runs=1).complexities[0]
    assert result.complexities.max() == pytest.approx(shortcut, abs=1e-6)


def test_an_oracle_that_does_not_optimise_is_bad_input():
    with pytest.raises(bc.InputError, match="least predicted cost"):
        bc.simulate("spo", oracle=lambda cost: [0, 0])


def test_the_margin_of_the_estimate_is_only_for_a_bound_that_uses_it():
    result = bc.simulate("rademacher", table=[[0, 1], [1, 0]], n=4, runs=100, bound="0.1")
    assert result["0.1"].violations == (result.deviations > 0.1).sum()
    assert result.verdict == "violated"

    result = bc.simulate("spo", runs=50, bound="R")
    assert result["R"].violations < (result.deviations > result.R).sum()
