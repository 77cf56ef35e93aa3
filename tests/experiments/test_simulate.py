"""The public call and command, on the bandit algorithms."""

import json
import math
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import boundcalc as bc
from boundcalc.cli import main
from boundcalc.experiments.algorithms.allocation import optimal_proportions
from boundcalc.experiments.algorithms.families import Family
from boundcalc.report import progress

MEANS = [0.7, 0.4, 0.1]
SMALL = {
    "ucb_delta": {"means": MEANS, "horizon": 500},
    "ucb": {"means": MEANS, "horizon": 500},
    "klucb": {"means": MEANS, "horizon": 300},
    "track_and_stop": {"means": [0.9, 0.1, 0.2]},
    "ogd": {"horizon": 50},
    "rademacher": {"table": [[0, 1, 1, 0], [1, 0, 0.5, 1], [0, 0, 0, 1]], "n": 30},
    "spo": {"n": 30},
}


@pytest.mark.parametrize("algorithm", SMALL)
def test_true_bounds_are_consistent_in_every_form(algorithm, tmp_path):
    result = bc.simulate(algorithm, runs=40, seed=3, **SMALL[algorithm])
    assert result and result.verdict == "consistent"
    assert repr(result).startswith("CONSISTENT") and "proved" not in repr(result).lower()
    record = json.loads(result.json())
    assert (record["seed"], len(record["comparisons"])) == (3, len(result.comparisons))
    assert "CONSISTENT" in result.latex() and "CONSISTENT" in result.markdown()
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    lines = result.plot().axes[0].get_lines()
    assert len(lines) >= 2 and all(len(line.get_ydata()) > 2 for line in lines)


@pytest.mark.parametrize(
    ("algorithm", "bound"),
    [
        ("ucb_delta", "ucb_delta.regret/100"),
        ("ucb_delta", "ucb_delta.regret_exact/100"),
        ("ucb", "ucb.regret_gap/20"),
        ("ucb", bc.Bound("1000*log(n)", side="lower")),
        ("klucb", "log(n)/2"),
        ("track_and_stop", "T*log(1/delta)/2"),
        ("ogd", "ogd.regret/10"),
        ("rademacher", "R/20"),
        ("spo", "omega/(10*n)"),
    ],
)
def test_a_bound_made_too_tight_is_violated(algorithm, bound):
    runs = 2000 if algorithm == "rademacher" else 60
    result = bc.simulate(algorithm, runs=runs, bound=bound, **SMALL[algorithm])
    assert not result and repr(result).startswith("VIOLATED") and result.exit_status == 1
    assert {each.name for each in result.comparisons if each.verdict == "violated"} == {
        bound if isinstance(bound, str) else "the bound"
    }


def test_bounds_are_the_catalogue_s():
    result = bc.simulate("ucb_delta", means=MEANS, horizon=100, delta=0.1, runs=5)
    expected = bc.catalog["ucb_delta.regret"](gaps=[0, 0.3, 0.6], delta=0.1)
    assert result["ucb_delta.regret"].bound == pytest.approx(float(expected), rel=1e-14)
    assert np.allclose(result.regret, result.counts @ [0, 0.3, 0.6])
    assert (result.counts.sum(axis=1) == 100).all() and result.regret_curve.shape == (5, len(result.times))


def radius(level, count):
    return math.sqrt(level / (2 * count)) + level / count


@pytest.mark.parametrize(
    ("algorithm", "settings", "bonus"),
    [
        ("ucb", {}, lambda n, t: math.sqrt(4 * math.log(900) / n)),
        ("ucb", {"delta": 0.01}, lambda n, t: math.sqrt(2 * math.log(100) / n)),
        ("ucb", {"schedule": "log", "c": 3}, lambda n, t: math.sqrt(6 * math.log(t + 1) / n)),
        ("ucb", {"schedule": "horizon"}, lambda n, t: radius(math.log(4 * 900**2 * 901), n)),
        (
            "ucb",
            {"schedule": "anytime", "delta": 0.1},
            lambda n, t: radius(math.log(40 * (t + 1) ** 2 * (t + 2)), n),
        ),
        ("ucb_delta", {}, lambda n, t: math.sqrt((1 + n) / n**2 * (1 + 2 * math.log(40 * math.sqrt(1 + n))))),
    ],
)
@pytest.mark.parametrize("runs", [1, 70])
def test_each_policy_plays_its_own_score(algorithm, settings, bonus, runs):
    counts = [1, 1]  # rewards at the means 0 and 1 are certain
    for t in range(2, 900):
        counts[1 + bonus(counts[1], t) > bonus(counts[0], t)] += 1
    result = bc.simulate(algorithm, means=[0, 1], family="bernoulli", horizon=900, runs=runs, **settings)
    assert result.counts.tolist() == [counts] * runs


@pytest.mark.parametrize("noise", [{"family": "uniform"}, {"family": "rademacher"}, {"noise": "adaptive"}])
def test_intervals_hold_under_bounded_and_dependent_noise(noise):
    result = bc.simulate("ucb_delta", means=MEANS, horizon=400, runs=100, **noise)
    assert result and 0.3 < result["ucb_delta.width"].observed < result["ucb_delta.width_sharp"].observed


def test_noise_that_breaks_the_assumption_breaks_the_intervals():
    def drifting(history, rng):
        return rng.normal(np.sign(history.error), 1)

    result = bc.simulate("ucb_delta", means=MEANS, horizon=300, runs=50, noise=drifting, jobs=2)
    assert result["ucb_delta.width"].verdict == "violated" and "not checked" in " ".join(repr(result).split())


def test_a_theorem_is_not_judged_on_a_policy_that_it_does_not_cover():
    result = bc.simulate("ucb", means=MEANS, horizon=100, runs=3, schedule="log")
    assert result.verdict is None and result.exit_status == 3
    with pytest.raises(TypeError):
        bool(result)


def test_a_bound_that_too_few_runs_pass_is_named_in_the_headline():
    result = bc.simulate("ucb", means=MEANS, horizon=500, runs=1, bound="log(n)")
    assert result and "too few to judge log(n)" in " ".join(repr(result).split())


def test_a_common_offset_of_the_means_changes_nothing():
    near, far = (bc.simulate("ucb_delta", means=[at, at - 0.5], runs=5) for at in (0, 1e12))
    assert near.comparisons == far.comparisons


@pytest.mark.parametrize(("schedule", "level"), [("fixed", True), ("horizon", True), ("anytime", False)])
def test_only_a_horizon_free_policy_is_drawn_under_a_growing_bound(schedule, level):
    result = bc.simulate("ucb", means=MEANS, horizon=200, runs=3, schedule=schedule)
    bound = result.plot().axes[0].get_lines()[1].get_ydata()
    assert bound[-1] == pytest.approx(result.comparisons[0].bound) and (bound[0] == bound[-1]) == level


def test_the_textbook_decision():
    result = bc.simulate("ucb", means=[0.6, 0.3], counts=[15, 4])
    assert result.choice == 1 and result.scores.round(2).tolist() == [1.49, 2.03]
    assert "pulls arm 2" in repr(result)
    assert bc.simulate("klucb", means=[0.6, 0.3], counts=[15, 4]).scores.round(4).tolist() == [0.9099, 0.9327]
    assert "not been pulled" in repr(bc.simulate("ucb_delta", means=[0.6, 0], counts=[15, 0]))


@pytest.mark.parametrize("means", [[0, 1], [1, 0.9, 0], [0, 0], [0.2, 0]])
def test_kl_ucb_at_the_ends(means):
    result = bc.simulate("klucb", means=means, horizon=300, runs=20)
    assert result and (result.counts.sum(axis=1) == 300).all()
    assert result["klucb.asymptotic"].verdict is None


@pytest.mark.parametrize(
    ("family", "means"),
    [
        ("bernoulli", [0.1, 0.9, 0.3]),
        ("gaussian", [2, 0, -1]),
        ("poisson", [6, 1, 2]),
        ("exponential", [9, 1]),
    ],
)
@pytest.mark.parametrize("tracking", ["C", "D"])
def test_track_and_stop_approaches_its_limits(family, means, tracking):
    settings = {"means": means, "family": family, "tracking": tracking, "threshold": "log(2*K*t/delta)"}
    result = bc.simulate("track_and_stop", delta=1e-40, runs=30, **settings)
    exact = bc.characteristic_time(means, family=family)
    assert result and result.characteristic_time == pytest.approx(float(exact.value), rel=1e-9)
    assert len([each for each in result.comparisons if each.sense == "path"]) == {"C": 4, "D": 1}[tracking]
    ratios = result.stopping_curve.mean(axis=0) / (result.characteristic_time * -np.log(result.deltas))
    assert 0.95 < ratios[-1] < 1.35 < ratios[2]
    shares = result.counts / result.stopping_times[:, None]
    assert np.allclose(shares.mean(axis=0), [float(weight) for weight in exact.weights], atol=0.05)


def test_gaussian_variance_scales_the_characteristic_time():
    assert optimal_proportions(Family("gaussian", 3.0), np.array([1.0, 0.5]))[0] == pytest.approx(96)


def test_table_1_of_garivier_and_kaufmann():
    means = [0.3, 0.21, 0.2, 0.19, 0.18]
    result = bc.simulate("track_and_stop", means=means, threshold="heuristic", runs=400, seed=1)
    assert result.stopping_times.mean() == pytest.approx(1406, rel=0.1)


def test_a_reckless_threshold_errs_too_often():
    result = bc.simulate("track_and_stop", means=[0.5, 0.4], threshold="1/100", delta=0.01, runs=200)
    assert result["delta"].verdict == result["bai.lower_bound"].verdict == "violated"


def test_runs_cut_short_do_not_test_the_lower_bound():
    result = bc.simulate("track_and_stop", means=[0.8, 0.2], horizon=30, runs=50)
    assert (result.answers == -1).any() and result["bai.lower_bound"].verdict is None


MANY_BATCHES = {"means": MEANS, "horizon": 20_000, "runs": 120}


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    alone = bc.simulate("ucb", seed=5, **MANY_BATCHES)
    with ThreadPoolExecutor(3) as threads:
        shared = [
            bc.simulate("ucb", seed=5, **how, **MANY_BATCHES) for how in ({"jobs": 2}, {"executor": threads})
        ]
    assert all((each.regret_curve == alone.regret_curve).all() for each in shared)
    assert (bc.simulate("ucb", seed=6, **MANY_BATCHES).regret != alone.regret).any()
    assert len(np.unique(alone.regret_curve, axis=0)) == 120


def test_a_dask_cluster_gives_the_same_runs():
    distributed = pytest.importorskip("distributed")
    # An in-process address would make Dask look for this machine's outside one.
    local = {"host": "127.0.0.1", "protocol": "tcp://", "processes": False, "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, **local) as cluster, distributed.Client(cluster) as client:
        result = bc.simulate("ucb", executor=client.get_executor(), **MANY_BATCHES)
    assert (result.counts == bc.simulate("ucb", **MANY_BATCHES).counts).all()


def test_memory_does_not_grow_with_runs_times_horizon():
    def peak(runs, horizon):
        tracemalloc.start()
        bc.simulate("ucb", means=MEANS, runs=runs, horizon=horizon)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(70, 140_000) < 1.5 * peak(7, 140_000)


def test_long_work_shows_progress(monkeypatch):
    shares = []
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(progress, "_PAUSE", 0)
    monkeypatch.setattr(progress, "_open_bar", lambda *_: shares.append)
    bc.simulate("ucb", means=MEANS, horizon=400_000, runs=1)
    assert len(set(shares)) > 3 and shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize(
    ("algorithm", "settings", "message"),
    [
        ("ucb_detla", {}, "did you mean ucb_delta"),
        ("ucb", {}, "means is missing"),
        ("ucb", {"means": MEANS, "horizn": 5}, "did you mean horizon"),
        ("ucb", {"means": [0.5]}, "from 2"),
        ("ucb", {"means": [0.5, math.nan]}, "each entry"),
        ("ucb", {"means": [[1, 2], [3]]}, "list of numbers"),
        ("ucb", {"means": MEANS, "runs": 0}, "runs must be"),
        ("ucb", {"means": MEANS, "horizon": 1e30}, "horizon must be"),
        ("ucb", {"means": MEANS, "horizon": 2.5}, "horizon must be"),
        ("ucb", {"means": MEANS, "seed": -1}, "seed must be"),
        ("ucb", {"means": MEANS, "sigma2": 4}, "1-sub-Gaussian"),
        ("ucb", {"means": MEANS, "bound": "x*log(n)"}, "uses x"),
        ("ucb", {"means": MEANS, "bound": "log(-n)"}, "log"),
        ("ucb", {"means": MEANS, "counts": [1, 2]}, "counts needs 3"),
        ("ucb_delta", {"means": MEANS, "delta": 2}, "probability"),
        ("klucb", {"means": [0.5, 1.5]}, "from 0 to 1"),
        ("track_and_stop", {"means": [1, 2], "family": "gaussian"}, "no threshold with an explicit constant"),
        ("track_and_stop", {"means": [0.5, 0.5]}, "share the best mean"),
        ("track_and_stop", {"means": [0.5, 0.49999]}, "more than the horizon"),
        ("track_and_stop", {"means": MEANS, "threshold": "log(5 - t)"}, "real value"),
        ("rademacher", {"table": "absent.csv"}, "cannot read table"),
    ],
)
def test_bad_input(algorithm, settings, message):
    with pytest.raises(bc.InputError, match=message):
        bc.simulate(algorithm, **settings)


def test_the_command_matches_the_call(capsys, tmp_path):
    picture = tmp_path / "regret.png"
    words = [
        "simulate",
        "ucb",
        "means=0.7,2/5,0.1",
        "horizon=1e3",
        "runs=20",
        "--seed",
        "4",
        "--json",
        "--plot",
    ]
    assert main([*words, str(picture)]) == 0
    assert (
        capsys.readouterr().out.strip()
        == bc.simulate("ucb", means=MEANS, horizon=1000, runs=20, seed=4).json()
    )
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert main([*words, str(tmp_path / "regret.doc")]) == 2
    assert main([*words[:-1], "bound=1"]) == 1


@pytest.mark.parametrize(("bound", "verdict"), [("150", None), ("50", "violated")])
def test_runs_cut_short_can_break_a_bound_but_not_support_it(bound, verdict):
    result = bc.simulate("track_and_stop", means=[0.5, 0.3], horizon=120, runs=50, bound=bound)
    assert (result.answers < 0).any() and result[bound].verdict == verdict
