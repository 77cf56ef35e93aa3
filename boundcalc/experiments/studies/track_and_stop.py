"""Track-and-Stop, of Garivier and Kaufmann."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from ...catalogue import Bound
from ...kernel.errors import InputError
from ...kernel.terms import Term
from .. import inputs
from ..algorithms.allocation import optimal_proportions
from ..algorithms.families import EXPONENTIAL_FAMILIES, Family
from ..algorithms.tracking import TIE, Searches, Strategy, track_and_stop
from ..arrays import Array
from ..batches import Runner
from ..comparisons import Comparison, Limit, as_rate, for_reference, on_average, on_every_path
from ..formulas import Scope, in_floats
from ..study import Chart, Listing, Study

_NO_PROVED_THRESHOLD = (
    "for {} arms the paper proves no threshold with an explicit constant: Proposition 12 only says that "
    "log(C*t^alpha/delta) serves for some C. Give a formula in t, delta and K, such as "
    'threshold="log(10*K*t^2/delta)", or ask for threshold="heuristic", which has no guarantee.'
)


def study(
    runner: Runner,
    *,
    means: Any = None,
    family: Any = "bernoulli",
    sigma2: Any = None,
    delta: Any = 0.1,
    tracking: Any = "D",
    threshold: Any = "proved",
    horizon: Any = 1_000_000,
    runs: Any = 200,
    bound: Any = None,
) -> Study:
    means, family = inputs.arms(means, family, sigma2, EXPONENTIAL_FAMILIES)
    delta, tracking = inputs.probability("delta", delta), inputs.choice("tracking", tracking, ["C", "D"])
    arms, deltas = len(means), _ladder(delta)
    horizon = inputs.whole("horizon", horizon, inputs.MAX_HORIZON, arms)
    runs = inputs.whole("runs", runs, inputs.MAX_RUNS)
    inputs.within_memory("runs times arms times confidence levels", runs * arms * len(deltas))
    time, weights = _characteristic(family, means, delta, horizon)
    scope = Scope({"K": arms, "delta": delta, "T": time, "alpha": 1})
    rule = _threshold(scope, threshold, family)
    thresholds = partial(_thresholds, Scope({"K": arms}).fill(rule, ["t", "delta"]).term, deltas)
    if not np.isfinite(thresholds(np.geomspace(arms, horizon).round())).all():
        raise InputError(f"the threshold {rule.name} needs a real value in every round from {arms} on")
    bounds = ["bai.lower_bound"] * (delta <= 1 / 2) + ([] if bound is None else [scope.read(bound)])
    limits = [scope.limit(each) for each in bounds]

    exploration = scope.of_count(*(("tas.epsilon", "s") if tracking == "C" else ("tas.d_forced", "t")))
    count_floor = f"tas.{tracking.lower()}_count"
    paths = scope.of_count(count_floor, "t"), scope.of_count("tas.c_deviation", "t")
    strategy = Strategy(family, arms, tracking, horizon, thresholds, exploration, paths)
    found = runner.run(partial(_search, strategy, family.shifted(means)), runs, min(1500, 20_000 // arms))

    times, counts, unfinished = found.times[:, -1], found.counts[:, -1], found.answers < 0
    wrong = ~unfinished & (found.answers != means.argmax())
    proved = rule.id == "tas.threshold_bernoulli" and family.name == "bernoulli"
    notes = [] if proved else ["No theorem in the catalogue keeps this threshold's error under delta."]
    comparisons = [as_rate("error rate", wrong[:, -1], "delta", delta)]
    for limit in limits:
        comparison = on_average("stopping time", times, limit)
        # Runs that were cut short understate the mean, which can then only refute a bound from above.
        if unfinished.any() and (limit.side, comparison.verdict) != ("upper", "violated"):
            comparison = for_reference("stopping time", times, limit, "some runs were cut short")
        comparisons.append(comparison)
    why = "it bounds a limit as delta falls to 0, and says nothing at this delta"
    comparisons.append(
        for_reference("time/log(1/delta)", times / -np.log(delta), scope.limit("tas.upper_bound"), why)
    )
    comparisons += _path_lemmas(scope, found, tracking, count_floor)
    if delta > 1 / 2:
        notes.append("bai.lower_bound is left out: it is false for delta over 1/2.")
    if cut := int(unfinished[:, -1].sum()):
        notes.append(
            f"{cut} of the runs had not stopped by round {horizon}; each counts as that, and as no error."
        )

    scale, shares = -np.log(deltas), found.counts / found.times[..., None]
    trend = zip(
        deltas,
        found.times.mean(axis=0),
        found.times.mean(axis=0) / (time * scale),
        wrong.mean(axis=0),
        np.abs(shares - weights).max(axis=2).mean(axis=0),
        strict=True,
    )
    proportions = zip(range(1, arms + 1), means, weights, shares[:, -1].mean(axis=0), strict=True)
    asymptote = scope.read("tas.upper_bound*log(1/delta)")
    asymptote.id += ", only in the limit"
    drawn = [*bounds, asymptote]
    settings = {"means": means, "family": family.name}
    settings |= {"sigma2": family.sigma2} if family.name == "gaussian" else {}
    return Study(
        settings | {"delta": delta, "tracking": tracking, "threshold": rule.name, "runs": runs},
        comparisons,
        {
            "stopping_times": times,
            "counts": counts,
            "answers": found.answers[:, -1],
            "stopping_curve": found.times,
            "deltas": deltas,
        },
        {"characteristic_time": time, "weights": weights},
        {"characteristic_time": "T*"},
        [
            Listing(
                "As delta falls, on the same runs",
                ["delta", "mean time", "over T*log(1/delta)", "error rate", "mean of max |share - w*|"],
                list(trend),
            ),
            Listing("Arms", ["arm", "mean", "w*", "mean share of pulls"], list(proportions)),
        ],
        notes,
        Chart(
            "log(1/delta)", "stopping time", scale, {"runs": found.times}, scope.curves(drawn, delta=deltas)
        ),
        caveat="" if proved else "with a threshold that has no guarantee",
    )


def _ladder(delta: float) -> Array:
    """A few round confidence levels, down to `delta`."""
    decades = np.unique(np.geomspace(1, max(1, -np.log10(delta)), 8).round())
    return np.array([*(level for level in (0.5, 0.25, *10.0**-decades) if level > 1.01 * delta), delta])


def _characteristic(family: Family, means: Array, delta: float, horizon: int) -> tuple[float, Array]:
    if (means == means.max()).sum() > 1:
        raise InputError("two arms share the best mean, so T* is infinite and no run would stop")
    if family.name == "exponential" and means.max() > 1e9 * means.min():
        raise InputError("exponential means may differ by a factor of at most 1e9")
    with np.errstate(all="ignore"):
        time, weights = optimal_proportions(family, means)
    if not 0 < (needed := time * -np.log(delta)) <= horizon:
        raise InputError(
            f"a run would take about T*log(1/delta) = {needed:.3g} rounds, more than the horizon of "
            f"{horizon:,}; raise horizon, or widen the gaps"
        )
    return time, weights


def _threshold(scope: Scope, threshold: Any, family: Family) -> Bound:
    if inputs.is_word(threshold):
        if inputs.choice("threshold", threshold, ["proved", "heuristic"]) == "heuristic":
            return scope.read("tas.threshold_heuristic")
        if family.name != "bernoulli":
            raise InputError(_NO_PROVED_THRESHOLD.format(family.name))
        return scope.read("tas.threshold_bernoulli")
    return scope.read(threshold)


def _thresholds(term: Term, deltas: Array, rounds: Array) -> Array:
    return in_floats(term, t=rounds, delta=deltas[:, None])


def _search(strategy: Strategy, means: Array, runs: int, rng: np.random.Generator) -> Searches:
    return track_and_stop(strategy, strategy.family.rewards(means, rng), runs)


def _path_lemmas(scope: Scope, found: Searches, tracking: str, count_floor: str) -> list[Comparison]:
    """Lemma 8 under D-Tracking; Lemmas 7 and 15 under C-Tracking. Each is taken at its worst round."""
    lemmas = [on_every_path("floor - count", found.deficit, Limit(count_floor, 0.0), 1e-9)]
    if tracking == "C":
        lemmas.append(on_every_path("drift/bound", found.drift, Limit("tas.c_deviation", 1.0)))
        for name in ("tas.tracking", "tas.tracking_sharp"):
            lemmas.append(on_every_path("|count - target|", found.lag, scope.limit(name), 100 * TIE))
    return lemmas
