"""A finite class of costs, against Theorem 8 of Bartlett and Mendelson."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...kernel.errors import InputError
from .. import inputs
from ..algorithms.complexity import is_exact, suprema
from ..arrays import Array
from ..batches import Runner
from ..comparisons import on_average, on_every_path, with_probability
from ..formulas import Scope
from ..statistics import CONFIDENCE, margin
from ..study import Chart, Listing, Study
from .samples import Sampling

_RISKS = ("rademacher.risk", "rademacher.risk_two_term", "rademacher.risk_one_term")
_ENUMERATED = 1 << 26  # functions times sign vectors
_ESTIMATED = 20_000  # sign vectors


def study(
    runner: Runner,
    *,
    table: Any = None,
    probabilities: Any = None,
    centre: Any = None,
    n: Any = None,
    delta: Any = 0.05,
    runs: Any = 200,
    bound: Any = None,
) -> Study:
    table = inputs.array("table", table, 2)
    functions, points = table.shape
    probabilities, delta = inputs.distribution(probabilities, points), inputs.probability("delta", delta)
    baseline = table[0] if centre is None else inputs.array("centre", centre, 1)
    if len(baseline) != points:
        raise InputError(f"centre needs {points} entries, one for each column of the table")
    sampling, centred = Sampling.read(points if n is None else n, runs, points), table - baseline
    scope = Scope({"n": sampling.n, "delta": delta, "emp": 0, "R": 0})
    own = [] if bound is None else [scope.fill(scope.read(bound), ["n", "R"])]
    facts, listing = _complexities(scope, np.stack([table, centred]), runner.generator())

    found = sampling.draw(runner, np.stack([table, centred]), probabilities)
    deviation, centred_deviation = found.deviation[:, 0, -1], found.deviation[:, 1, -1]
    complexity, largest = found.absolute[:, 1].mean(axis=0), float(np.abs(centred).max())
    scope, slack = Scope({**scope.values, "R": complexity[-1]}), 2 * sampling.error_of_mean(largest)
    is_cost = min(table.min(), baseline.min()) >= 0 and max(table.max(), baseline.max()) <= 1
    risks = [*(_RISKS if is_cost else ()), *own]
    comparisons = [
        with_probability("deviation", deviation, scope.limit(risk), delta, slack * scope.uses(risk, "R"))
        for risk in risks
    ]
    limit, floor = scope.limit("rademacher.symmetrization"), -float(np.ptp(centred, axis=1).min())
    comparisons.append(on_average("centred deviation", centred_deviation, limit, floor, slack))
    notes = [
        "A deviation is the largest true mean less empirical mean over the class. Centring subtracts "
        f"{'the first row' if centre is None else 'centre'}. R is estimated from the runs, so only an excess "
        f"over {slack:.2g} counts against a bound that uses it."
    ]
    if is_cost:
        limit = scope.limit("rademacher.concentration", Esup=max(0.0, centred_deviation.mean()))
        comparisons.append(with_probability("centred deviation", centred_deviation, limit, delta / 2, slack))
        changes = np.array([_largest_change(centred, probabilities, counts) for counts in found.counts])
        comparisons.append(
            on_every_path("one-example change", changes, scope.limit("rademacher.bounded_difference"), 1e-12)
        )
    else:
        notes.append("Theorem 8 and its concentration steps are left out: they need every entry in [0, 1].")
    drawn = scope.curves(risks or ["rademacher.symmetrization"], n=sampling.sizes, R=complexity)
    return Study(
        {"functions": functions, "points": points, "n": sampling.n, "delta": delta, "runs": sampling.runs},
        comparisons,
        {"deviations": deviation, "complexities": found.absolute[:, 1, -1], "counts": found.counts},
        facts | {"R": float(complexity[-1])},
        {"R": "R, of the centred class"},
        [listing],
        notes,
        Chart("sample size", "deviation", sampling.sizes, {"runs": found.deviation[:, 0]}, drawn),
    )


def _complexities(scope: Scope, tables: Array, rng: np.random.Generator) -> tuple[dict[str, Any], Listing]:
    """Both complexities on the sample that is the table's columns, before and after centring."""
    _, functions, points = tables.shape
    draws = min(1 << 20, _ENUMERATED // functions)
    draws = draws if (exact := is_exact(points, draws)) else _ESTIMATED
    signed, absolute = suprema(tables, np.ones(points, np.int64), draws, rng)
    rows: list[list[Any]] = [
        [name, *(row.mean() if exact else f"{row.mean():.4g} ± {margin(row):.2g}" for row in pair)]
        for name, *pair in zip(["the class", "centred"], absolute, signed, strict=True)
    ]
    rows.append(
        ["the constant 1, which centring removes", scope.value("rademacher.constant_class", n=points), 0]
    )
    method = "over every sign vector" if exact else f"from {draws} sign vectors, with {CONFIDENCE} margins"
    facts = {
        "empirical_abs": float(absolute[0].mean()),
        "empirical_signed": float(signed[0].mean()),
        "exact": exact,
    }
    columns = ["", "empirical_abs", "empirical_signed"]
    return facts, Listing(f"Complexities on the table's {points} columns, {method}", columns, rows)


def _largest_change(table: Array, probabilities: Array, counts: Array) -> float:
    """The most that the deviation moves when any one example is replaced by any point."""
    n, possible = counts.sum(), table[:, probabilities > 0]
    deviations = table @ (probabilities - counts / n)
    # Only a row that is within reach of the lead can take it.
    near = deviations >= deviations.max() - 2 * np.ptp(table) / n
    removed = deviations[near, None] + table[near][:, counts > 0] / n
    added = possible[near] / n
    moved = np.array([(column[:, None] - added).max(axis=0) for column in removed.T])
    return float(np.abs(moved - deviations.max()).max())
