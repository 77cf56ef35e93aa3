"""UCB(delta) of Abbasi-Yadkori, Pál and Szepesvári."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ...catalogue import Bound
from ...kernel.errors import InputError
from .. import inputs
from ..algorithms.indices import FixedIndex
from ..algorithms.lockstep import History
from ..arrays import Array
from ..batches import Runner
from ..comparisons import Limit, on_every_path, with_probability
from ..study import Study
from .bandits import RUNS, SUB_GAUSSIAN, Arena
from .decisions import decision, read_counts

_WIDTHS = ("ucb_delta.width", "ucb_delta.width_sharp")


def adaptive_noise(history: History, rng: np.random.Generator) -> Array:
    """A fair sign, of size 1 until the arm's errors mislead the learner, and 1/4 while they do."""
    misleading = np.where(history.gap > 0, history.error > 0, history.error < 0)
    return np.where(misleading, 0.25, 1.0) * np.sign(rng.random(len(misleading)) - 0.5)


def study(
    runner: Runner,
    *,
    means: Any = None,
    family: Any = None,
    sigma2: Any = None,
    noise: Any = None,
    horizon: Any = None,
    delta: Any = 0.05,
    runs: Any = RUNS,
    bound: Any = None,
    counts: Any = None,
) -> Study:
    if noise is not None and (family is not None or sigma2 is not None):
        raise InputError("noise replaces the family's own, so leave out family and sigma2")
    arms = inputs.arms(means, "gaussian" if family is None else family, sigma2, SUB_GAUSSIAN)
    arena, delta = Arena.read(arms, horizon, runs), inputs.probability("delta", delta)
    arena.require_unit_noise()
    scope, settings, notes = arena.scope(delta=delta), {"delta": delta}, []
    if counts is not None:

        def score(mean: float, count: int) -> float:
            return mean + scope.value(_WIDTHS[0], N=count)

        return decision(arena.means, read_counts(counts, arena.means), score, _WIDTHS[0], settings)
    if unchecked := callable(noise):
        settings["family"] = "your noise"
        notes.append(
            "The bounds assume that your noise is conditionally 1-sub-Gaussian, which is not checked."
        )
    elif noise is not None:
        settings["family"], noise = f"{inputs.choice('noise', noise, ['adaptive'])} noise", adaptive_noise

    own = [] if bound is None else [scope.read(bound)]
    bounds: list[str | Bound] = ["ucb_delta.regret", "ucb_delta.regret_exact", *own]
    limits = [scope.limit(each) for each in bounds]
    pulls = arena.by_arm(scope, "ucb_delta.count_exact")
    widths = [scope.of_count(name, "N", 2 * arena.horizon) for name in _WIDTHS]
    record = arena.play(runner, FixedIndex(widths[0]), widths, noise)

    comparisons = [with_probability("regret", record.regret[:, -1], limit, delta) for limit in limits]
    for name, strain in zip(_WIDTHS, record.strain.T, strict=True):
        comparisons.append(with_probability("error/width", strain, Limit(name, 1.0), delta))
    if (covered := record.strain[:, 0] <= 1).any():
        shares = (record.counts[covered] / pulls).max(axis=1)
        comparisons.append(on_every_path("pulls/count", shares, Limit("ucb_delta.count_exact", 1.0)))
    notes.append(
        "error/width is the largest over arms and rounds. pulls/count is the largest over arms, "
        "in the runs whose errors all stayed within ucb_delta.width."
    )
    found = arena.study(record, scope, settings, comparisons, bounds, {"ucb_delta.count_exact": pulls}, notes)
    return replace(found, caveat="with noise that may not be 1-sub-Gaussian") if unchecked else found
