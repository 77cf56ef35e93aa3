"""Predict-then-optimize with a finite class, against El Balghiti, Elmachtoub, Grigas and Tewari."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...catalogue import Bound
from ...kernel.errors import InputError
from .. import inputs
from ..batches import Runner
from ..comparisons import Limit, on_every_path, with_probability
from ..formulas import Scope
from ..study import Chart, Study
from .samples import Sampling
from .spo_classes import measure_class, read_class
from .spo_square import LARGEST_SAMPLE, SQUARE, measure_square


def study(
    runner: Runner,
    *,
    vertices: Any = None,
    costs: Any = None,
    predictions: Any = None,
    probabilities: Any = None,
    oracle: Any = "vertex",
    n: Any = 100,
    delta: Any = 0.05,
    runs: Any = 200,
    bound: Any = None,
) -> Study:
    delta = inputs.probability("delta", delta)
    own = [] if bound is None else [Scope({}).read(bound)]
    if not callable(oracle) and inputs.choice("oracle", oracle, ["vertex", "square"]) == "square":
        if any(given is not None for given in (vertices, costs, predictions, probabilities)):
            raise InputError("oracle=square brings its own polytope, costs and predictors; leave yours out")
        sampling = Sampling.read(inputs.whole("n", n, LARGEST_SAMPLE), runs, 1)
        found = measure_square(runner, sampling)
    else:
        vertices = inputs.array("vertices", SQUARE if vertices is None else vertices, 2)
        costs, predictions = read_class(vertices, costs, predictions, runner.generator())
        sampling, weights = Sampling.read(n, runs, len(costs)), inputs.distribution(probabilities, len(costs))
        found = measure_class(runner, sampling, vertices, costs, predictions, weights, oracle)

    expected = found.complexity.mean(axis=0).clip(0)
    scope = Scope(found.facts | {"n": sampling.n, "delta": delta, "emp": 0, "R": expected[-1]})
    deviation, complexity = found.deviation[:, -1], found.complexity[:, -1]
    slack = 2 * sampling.error_of_mean(found.facts["omega"])
    bounds: list[str | Bound] = ["spo.generalization_rademacher", "spo.generalization", *own]
    comparisons = [
        with_probability("deviation", deviation, scope.limit(each), delta, slack * scope.uses(each, "R"))
        for each in bounds
    ]
    comparisons.append(on_every_path("complexity", complexity, scope.limit("spo.rademacher"), found.error))
    for name in ("spo.massart", "spo.massart_centred"):
        values = {count: scope.value(name, M=count) for count in set(found.behaviours)}
        excess = complexity - [values[count] for count in found.behaviours]
        comparisons.append(on_every_path("complexity excess", excess, Limit(name, 0.0), found.error + 1e-12))
    notes = [
        "A deviation is the largest true risk less empirical risk over the class. The complexity excess is a "
        "sample's complexity less Massart's bound at that sample's own number of decision vectors.",
        *found.notes,
    ]
    if found.on_vertices:
        limit = scope.limit("spo.natarajan", m=sampling.n, k=found.facts["V"])
        comparisons.append(on_every_path("decision vectors", np.array(found.behaviours), limit))
    else:
        notes.append(
            "This oracle returns points that are not vertices. Theorem 2 as printed allows that; the "
            "catalogue's spo.rademacher and spo.generalization add the assumption that it does not."
        )
    lines = scope.curves(bounds, n=sampling.sizes, R=expected)
    return Study(
        found.settings | {"n": sampling.n, "delta": delta, "runs": sampling.runs},
        comparisons,
        {"deviations": deviation, "complexities": complexity} | found.data,
        found.facts | {"R": float(expected[-1])},
        {"omega": "omega", "dN": "Natarajan dimension", "R": "R, estimated"},
        notes=notes,
        chart=Chart("sample size", "deviation", sampling.sizes, {"runs": found.deviation}, lines),
        caveat="" if found.on_vertices else "with an oracle that does not return vertices",
    )
