"""KL-UCB on Bernoulli arms, as in Lattimore and Szepesvári."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...catalogue import Bound
from ...kernel.terms import substitute, var
from .. import inputs
from ..algorithms.indices import KLIndex
from ..batches import Runner
from ..comparisons import for_reference, on_average
from ..formulas import OfCount
from ..study import Study
from .bandits import RUNS, Arena
from .decisions import decision, read_counts


def study(
    runner: Runner,
    *,
    means: Any = None,
    family: Any = "bernoulli",
    horizon: Any = None,
    runs: Any = RUNS,
    bound: Any = None,
    counts: Any = None,
) -> Study:
    arena = Arena.read(inputs.arms(means, family, None, ["bernoulli"]), horizon, runs)
    scope = arena.scope()
    if counts is not None:
        counts = read_counts(counts, arena.means)
        coming = int(counts.sum()) + 1

        def score(mean: float, count: int) -> float:
            return scope.value("klucb.index", p=mean, N=count, t=coming)

        return decision(arena.means, counts, score, "klucb.index", {"round": coming})

    bounds: list[str | Bound] = ["klucb.regret", *([] if bound is None else [scope.read(bound)])]
    limits = [scope.limit(each) for each in bounds]
    exploration = substitute(scope.fill("klucb.exploration", ["t"]).term, {"t": var("played") + 1})
    record = arena.play(runner, KLIndex(OfCount(exploration, "played", arena.horizon)))
    regret = record.regret[:, -1]
    comparisons = [on_average("regret", regret, limit) for limit in limits]
    if arena.horizon > 1:
        why = "it bounds a limit as the horizon n grows, which no finite run can contradict"
        rate = regret / np.log(arena.horizon)
        comparisons.append(for_reference("regret/log(n)", rate, scope.limit("klucb.asymptotic"), why))
    trend = scope.read("klucb.asymptotic*log(n)")
    trend.id += ", only in the limit"
    return arena.study(record, scope, {}, comparisons, [*bounds, trend], {})
