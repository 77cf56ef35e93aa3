"""The textbook UCB, under each schedule of confidence levels."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from ...catalogue import Bound
from ...catalogue.papers.common import ANYTIME_LOG
from ...catalogue.papers.ucb import HORIZON_LOG
from ...kernel.errors import InputError
from ...kernel.terms import num, substitute
from .. import inputs
from ..algorithms.indices import FixedIndex, RadiusIndex
from ..batches import Runner
from ..comparisons import Limit, for_reference, on_average, on_every_path, with_probability
from ..formulas import OfCount, Scope
from ..study import Study
from .bandits import RUNS, SUB_GAUSSIAN, Arena
from .decisions import decision, read_counts

_THEOREMS = ("ucb.regret_gap", "ucb.regret_minimax")
_NOT_COVERED = "the theorem is for delta = 1/n^2 in every round"
_LEVELS_KEPT = 1 << 14  # later rounds come in stretches long enough to evaluate as they come


def study(
    runner: Runner,
    *,
    means: Any = None,
    family: Any = "gaussian",
    sigma2: Any = None,
    horizon: Any = None,
    schedule: Any = "fixed",
    delta: Any = None,
    c: Any = None,
    runs: Any = RUNS,
    bound: Any = None,
    counts: Any = None,
) -> Study:
    arms = inputs.arms(means, family, sigma2, SUB_GAUSSIAN)
    schedule = inputs.choice("schedule", schedule, ["fixed", "horizon", "anytime", "log"])
    if (delta if schedule == "log" else c) is not None:
        raise InputError("c is for schedule=log, and delta for the other schedules")
    if counts is not None:
        counts = read_counts(counts, arms[0])
        horizon = int(counts.sum()) + 1 if horizon is None else horizon
    arena = Arena.read(arms, horizon, runs)
    if schedule == "log":
        settings: dict[str, Any] = {"c": 1.0 if c is None else inputs.positive("c", c)}
    elif delta is not None:
        settings = {"delta": inputs.probability("delta", delta)}
    else:
        settings = {"delta": Fraction(1, arena.horizon**2 if schedule == "fixed" else arena.horizon + 1)}
    scope, settings = arena.scope(**settings), {"schedule": schedule} | settings
    if counts is not None:
        played = int(counts.sum())
        index = _score(scope, schedule, played)

        def score(mean: float, count: int) -> float:
            return scope.value(index, mean=mean, N=count, t=played)

        return decision(arena.means, counts, score, index.name, settings)
    own = [] if bound is None else [scope.read(bound)]
    if schedule in ("horizon", "anytime"):
        return _library_policy(runner, arena, scope, settings, own)
    arena.require_unit_noise()
    return _textbook_policy(runner, arena, scope, settings, own)


def _score(scope: Scope, schedule: str, played: int) -> Bound:
    """The score, in `mean` and `N`, after this many rounds."""
    if schedule in ("fixed", "log"):
        return scope.read("ucb.index" if schedule == "fixed" else "ucb.index_anytime")
    level = scope.read(HORIZON_LOG if schedule == "horizon" else ANYTIME_LOG).term
    level = level if schedule == "horizon" else substitute(level, {"T": num(played)})
    radius = scope.read("mean + sqrt(2*sigma2*L/N) + L/N")
    return Bound(substitute(radius.term, {"L": level}), id=radius.id)


def _textbook_policy(
    runner: Runner, arena: Arena, scope: Scope, settings: dict[str, Any], own: list[Bound]
) -> Study:
    limits, own_limits = [scope.limit(name) for name in _THEOREMS], [scope.limit(each) for each in own]
    covered = np.isclose(float(settings.get("delta", 0)) * arena.horizon**2, 1)
    pulls, comparisons, notes = {}, [], []
    if settings["schedule"] == "log":
        bonus = scope.fill("ucb.index_anytime", ["t"], mean=0, N=1).term
        record = arena.play(runner, RadiusIndex(OfCount(bonus**2 / 2, "t", _LEVELS_KEPT)))
        notes.append("The catalogue has no bound for this schedule; give yours as bound.")
    else:
        width = scope.of_count("ucb.index", "N", 2 * arena.horizon, mean=0)
        record = arena.play(runner, FixedIndex(width), [] if covered else [width])
        name = "ucb.pulls" if covered else "ucb.count"
        most = pulls[name] = arena.by_arm(scope, name)
        if covered and (worse := most < np.inf).any():
            limit = Limit(name, float(most[worse].sum()))
            comparisons.append(on_average("suboptimal pulls", record.counts[:, worse].sum(axis=1), limit))
        elif not covered and (within := record.strain[:, 0] <= 1).any():
            shares = ((record.counts[within] - 1) / most).max(axis=1)
            comparisons.append(on_every_path("(pulls - 1)/count", shares, Limit(name, 1.0)))
            notes.append("ucb.count is compared in the runs whose errors all stayed within the bonus.")
    regret = record.regret[:, -1]
    theorems = [
        on_average("regret", regret, limit)
        if covered
        else for_reference("regret", regret, limit, _NOT_COVERED)
        for limit in limits
    ]
    comparisons = [*theorems, *(on_average("regret", regret, limit) for limit in own_limits), *comparisons]
    return arena.study(record, scope, settings, comparisons, [*_THEOREMS, *own], pulls, notes)


def _library_policy(
    runner: Runner, arena: Arena, scope: Scope, settings: dict[str, Any], own: list[Bound]
) -> Study:
    """BanditRLlib's two policies, whose radius has a term in 1/N too."""
    schedule = settings["schedule"]
    bounds: list[str | Bound] = [f"ucb.regret_{schedule}", *own]
    count = f"ucb.count_{schedule}"
    limits, pulls = [scope.limit(each) for each in bounds], arena.by_arm(scope, count)
    if schedule == "horizon":
        bonus = scope.of_count(_score(scope, schedule, 0), "N", 2 * arena.horizon, mean=0)
        record = arena.play(runner, FixedIndex(bonus))
    else:
        level = scope.of_count(scope.read(ANYTIME_LOG), "T", _LEVELS_KEPT)
        record = arena.play(runner, RadiusIndex(level, arena.family.sigma2, linear=1.0))
    comparisons = [on_average("regret", record.regret[:, -1], limit) for limit in limits]
    shares = (record.counts / pulls).max(axis=1)
    comparisons.append(with_probability("pulls/count", shares, Limit(count, 1.0), float(settings["delta"])))
    notes = ["pulls/count is the largest over arms."]
    return arena.study(record, scope, settings, comparisons, bounds, {count: pulls}, notes)
