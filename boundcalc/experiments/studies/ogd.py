"""Online gradient descent on strongly convex costs, against Theorem 1 of Hazan, Agarwal and Kale."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...catalogue import catalog
from ...kernel.errors import InputError
from .. import inputs
from ..algorithms.descent import Costs, descend, inner
from ..arrays import Array
from ..batches import Runner
from ..comparisons import Comparison, Limit, for_reference, on_every_path
from ..formulas import Scope, in_floats
from ..study import Chart, Study, checkpoints
from .games import Game, read_game

_SHIFTS = {"shifted": 0, "literal": 1}  # the step after round t is ogd.step at t plus this
_THEOREMS = {
    "shifted": ["ogd.regret", "ogd.regret_harmonic"],
    "literal": ["ogd.regret", "ogd.regret_literal_uniform"],
}
_ROUNDING = 1e-12


@dataclass
class Descents:
    """One row a run, and one column a step schedule."""

    regret: Array  # with a last axis of times
    one_step: Array  # the most by which a round passes the one-step inequality
    leftover: Array  # what the sum of the distance terms comes to
    distance: Array  # from the start to the best fixed point
    slack: Array  # a cap on the rounding error of each of those


def study(
    runner: Runner,
    *,
    costs: Any = None,
    domain: Any = "ball",
    dimension: Any = None,
    radius: Any = None,
    start: Any = None,
    H: Any = None,
    G: Any = None,
    step: Any = None,
    horizon: Any = None,
    runs: Any = None,
    bound: Any = None,
) -> Study:
    game = read_game(costs, domain, dimension, radius, start, H, G, horizon)
    runs = inputs.whole("runs", (100 if game.is_random else 1) if runs is None else runs, inputs.MAX_RUNS)
    if runs > 1 and not game.is_random:
        raise InputError("these costs are not random, so every run would be the same; leave out runs")
    scope = Scope({"H": game.curvature, "G": game.lipschitz, "T": game.horizon})
    schedules = _schedules(scope, step, game.horizon)
    own = [] if bound is None else [scope.read(bound)]
    own_limits = [scope.limit(each) for each in own]
    times = checkpoints(game.horizon, 16 if callable(game.costs) else 64)
    largest = min(1000, 1_000_000 // (game.horizon * len(game.start)))
    found = runner.run(partial(_descend, game, list(schedules.values()), times), runs, largest)

    comparisons: list[Comparison] = []
    for column, name in enumerate(schedules):
        regret, slack = found.regret[:, column, -1], found.slack[:, column]
        # In floats, since certifying a harmonic sum takes as long as the run; one past the limit is nan.
        values = {each: scope.of_count(each, "T")(times[-1:]).item() for each in _THEOREMS.get(name, [])}
        limits = [Limit(*pair) for pair in values.items() if np.isfinite(pair[1])] + own_limits
        comparisons += [on_every_path(f"{name}: regret", regret, limit, slack) for limit in limits]
        if name not in _SHIFTS:
            why = "the theorem is for its own steps"
            comparisons.append(for_reference(f"{name}: regret", regret, scope.limit("ogd.regret"), why))
        excess = found.one_step[:, column]
        comparisons.append(on_every_path(f"{name}: step excess", excess, Limit("ogd.one_step", 0.0), slack))
        if name == "literal":
            allowed = in_floats(
                catalog["ogd.regret_literal"].term, H=game.curvature, D=found.distance[:, column], G=0, T=1
            )
            excess = found.leftover[:, column] - allowed
            comparisons.append(
                on_every_path("literal: leftover excess", excess, Limit("ogd.regret_literal", 0.0), slack)
            )

    leftovers = {
        f"leftover_{name}": float(found.leftover[:, column].max()) for column, name in enumerate(schedules)
    }
    return Study(
        game.settings | {"runs": runs},
        comparisons,
        {"regret": found.regret[:, 0, -1], "regret_curve": found.regret[:, 0], "times": times}
        | {f"regret_{name}": found.regret[:, column, -1] for column, name in enumerate(schedules)},
        leftovers,
        {f"leftover_{name}": f"largest leftover, {name}" for name in schedules},
        notes=[
            "The step excess is the most by which a round's linearised loss passes ogd.one_step.",
            "The leftover is the sum of the proof's distance terms, which it takes to be at most 0. The "
            "literal index leaves up to H*D^2/2, and the leftover excess is what passes that.",
        ],
        caveat="if your functions meet the theorem's assumptions" * (callable(costs) or callable(domain)),
        chart=Chart(
            "round",
            "regret",
            times,
            {f"{name} steps": found.regret[:, column] for column, name in enumerate(schedules)},
            scope.curves(["ogd.regret", *own], T=times),
        ),
    )


def _schedules(scope: Scope, step: Any, horizon: int) -> dict[str, Array]:
    """The step after each round, by the schedule's name."""
    rounds = np.arange(1, horizon + 1)
    if step is None or inputs.is_word(step):
        names = _SHIFTS if step is None else [inputs.choice("step", step, list(_SHIFTS))]
        return {name: scope.of_count("ogd.step", "t")(rounds + _SHIFTS[name]) for name in names}
    if inputs.is_function(step):
        steps = inputs.array("the steps", [step(t) for t in rounds.tolist()], 1)
    else:
        steps = scope.of_count(scope.read(step), "t")(rounds)
    if not (usable := (steps > 0) & (steps <= inputs.LARGEST)).all():
        raise InputError(
            f"each step must be a positive number, and that of round {usable.argmin() + 1} is not"
        )
    return {"custom": steps}


def _descend(
    game: Game, schedules: list[Array], times: Array, runs: int, rng: np.random.Generator
) -> Descents:
    # The schedules are played side by side, since a round costs little more for more points.
    costs = game.draw(runs, len(schedules), np.random.default_rng(rng.integers(1 << 62)))
    start = np.tile(game.start, (len(schedules) * runs, 1))
    path, gradients = descend(costs, game.project, start, np.column_stack(schedules))
    columns = []
    for place, steps in enumerate(schedules):
        own = slice(place * runs, (place + 1) * runs)
        columns.append(_measure(game, costs.of_runs(own), steps, path[:, own], gradients[:, own], times))
    return Descents(*(np.stack(arrays, axis=1) for arrays in zip(*columns, strict=True)))


def _measure(
    game: Game, costs: Costs, steps: Array, path: Array, gradients: Array, times: Array
) -> tuple[Array, ...]:
    least, best = costs.least(times)
    paid, offsets = costs.values(path[:-1]), path - best
    distances = np.sqrt(inner(offsets, offsets))
    before, after, linearised = distances[:-1], distances[1:], inner(gradients, offsets[:-1])

    # Distances are only as exact as the coordinates, and the smallest step magnifies their error.
    extent = np.sqrt(inner(path, path)).max(axis=0) + distances.max(axis=0)
    reach = distances.max(axis=0) / steps.min() + game.lipschitz * len(steps)
    slack = _ROUNDING * (extent * reach + np.abs(paid).sum(axis=0))

    if (longest := np.sqrt(inner(gradients, gradients).max())) > game.lipschitz * (1 + 1e-9):
        raise InputError(
            f"G must bound every gradient, but G is {game.lipschitz:g} and one has norm {longest:g}"
        )
    convexity = catalog["ogd.strong_convexity"].term
    gain = 2 * (paid - costs.values(np.broadcast_to(best, gradients.shape)))
    if (gain > in_floats(convexity, gap=linearised, H=game.curvature, r=before) + slack).any():
        raise InputError(f"the costs are not {game.curvature:g}-strongly convex, or a gradient is wrong")

    one_step = partial(in_floats, catalog["ogd.one_step"].term, a=before, b=after, eta=steps[:, None])
    excess = (2 * linearised - one_step(G=game.lipschitz)).max(axis=0)
    leftover = in_floats(convexity, gap=one_step(G=0) / 2, H=game.curvature, r=before).sum(axis=0) / 2
    return (paid.cumsum(axis=0)[times - 1] - least).T, excess, leftover, distances[0], slack
