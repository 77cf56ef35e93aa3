"""`simulate`: a paper's algorithm, run against its bounds."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from importlib import import_module
from os import PathLike
from typing import Any

from ..experiments import inputs
from ..experiments.batches import Runner
from ..experiments.comparisons import Comparison, Verdict
from ..experiments.progress import told_to
from ..experiments.study import Study
from ..kernel.errors import InputError
from ..report.model import Report
from ..report.progress import share_done
from ..report.result import Result
from ..report.simulation import simulation_report
from ..syntax.values import suggestion
from .batch.workers import MAX_JOBS, Processes, check_executor

ALGORITHMS = ("ucb_delta", "ucb", "klucb", "track_and_stop", "ogd", "rademacher", "spo")
_SPELLINGS = {"δ": "delta", "σ2": "sigma2", "σ²": "sigma2", "center": "centre"}


@dataclass(frozen=True, repr=False, eq=False)
class Simulation(Result):
    """What `simulate` found. Its arrays, with one row a run, and its single facts are attributes.

    >>> result = simulate("klucb", means=[0.9, 0.5], horizon=200, runs=5)
    >>> result.counts.shape, result["klucb.regret"].verdict
    ((5, 2), 'consistent')
    """

    algorithm: str
    seed: int
    study: Study

    @property
    def verdict(self) -> Verdict | None:
        """Either "consistent" or "violated"; None where no bound was put to the test."""
        return self.study.verdict

    @property
    def comparisons(self) -> list[Comparison]:
        return list(self.study.comparisons)

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.study.settings)

    def __getitem__(self, name: str) -> Comparison:
        """The first comparison with the bound of this id or formula."""
        for comparison in self.comparisons:
            if comparison.name == name:
                return comparison
        raise KeyError(f"{name} was not compared{suggestion(str(name), {c.name for c in self.comparisons})}")

    def __getattr__(self, name: str) -> Any:
        found = {**self.study.data, **self.study.facts} if "study" in vars(self) else {}
        if name not in found:
            raise AttributeError(f"this simulation has no {name}{suggestion(name, found)}")
        return found[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.study.data, *self.study.facts]

    def __bool__(self) -> bool:
        if self.verdict is None:
            raise TypeError("a simulation with no verdict has no truth value")
        return self.verdict == "consistent"

    def plot(self, path: str | PathLike[str] | None = None, *, ax: Any = None) -> Any:
        """Draw the runs' band with the bounds, on `ax` if given, and save it to `path`. Returns the figure.

        >>> simulate("ogd", horizon=50, runs=5).plot().axes[0].get_ylabel()
        'regret'
        """
        from ..report.plots.figures import new_axes, save_figure
        from ..report.plots.runs import draw_runs

        if self.study.chart is None:
            raise InputError("one decision has no runs to plot; leave out counts")
        axes, runs, verdict = ax or new_axes(), self.settings["runs"], self.verdict or "no verdict"
        title = f"{self.algorithm}, {runs} run{'s' * (runs > 1)}, seed {self.seed}: {verdict}"
        draw_runs(axes, self.study.chart, title)
        if path is not None:
            save_figure(axes.figure, path)
        return axes.figure

    def report(self) -> Report:
        return simulation_report(self.algorithm, self.study, self.seed)

    def record(self) -> Mapping[str, Any]:
        listings = [
            {"title": each.title, "columns": each.columns, "rows": each.rows} for each in self.study.listings
        ]
        return {
            "algorithm": self.algorithm,
            "verdict": self.verdict,
            "seed": self.seed,
            "settings": self.settings,
            "comparisons": [asdict(each) | {"ratio": each.ratio} for each in self.comparisons],
            **self.study.facts,
            "tables": listings,
            "notes": self.study.notes,
        }

    @property
    def exit_status(self) -> int:
        return {"consistent": 0, "violated": 1, None: 0 if self.study.answer else 3}[self.verdict]


def simulate(
    algorithm: str,
    *,
    seed: int = 0,
    jobs: int = 1,
    executor: Executor | None = None,
    progress: bool = True,
    **settings: Any,
) -> Simulation:
    """Run an algorithm many times, and set what it did beside the catalogue's bounds.

    | `algorithm`      | Its settings, besides `runs` and `bound`                                          |
    |------------------|-----------------------------------------------------------------------------------|
    | `ucb_delta`      | means, family, sigma2, noise, horizon, delta, counts                              |
    | `ucb`            | means, family, sigma2, horizon, schedule, delta, c, counts                        |
    | `klucb`          | means, family, horizon, counts                                                    |
    | `track_and_stop` | means, family, sigma2, delta, tracking, threshold, horizon                        |
    | `ogd`            | costs, domain, dimension, radius, start, H, G, step, horizon                      |
    | `rademacher`     | table, probabilities, centre, n, delta                                            |
    | `spo`            | vertices, costs, predictions, probabilities, oracle, n, delta                     |

    `bound` adds a formula or `Bound` of yours to the comparison. The verdict is "consistent" or "violated",
    never "proved". Batches of runs go to `jobs` processes, or to any `concurrent.futures` executor;
    the result depends on `seed`, and on neither of those.

    >>> result = simulate("ucb", means=[0.5, 0.0], horizon=1000, runs=100, seed=1)
    >>> result.verdict, result.regret.shape, round(result["ucb.regret_gap"].bound, 1)
    ('consistent', (100,), 222.5)
    >>> simulate("ucb", means=[0.5, 0.0], horizon=1000, runs=100, bound="ucb.regret_gap/20").verdict
    'violated'
    """
    algorithm = inputs.choice(
        "the algorithm", str(algorithm).replace("kl-", "kl").replace("KL-", "kl"), ALGORITHMS
    )
    study = import_module(f"..experiments.studies.{algorithm}", __package__).study
    settings = _known_settings(algorithm, list(inspect.signature(study).parameters)[1:], settings)
    seed = inputs.whole("seed", seed, 2**128, 0)
    if executor is None and hasattr(jobs, "submit"):
        executor, jobs = jobs, 1  # type: ignore[assignment]
    jobs = inputs.whole("jobs", jobs, MAX_JOBS)
    check_executor(executor, jobs)
    with ExitStack() as cleanup:
        # A fresh process cannot import a function that was typed into this one.
        if jobs > 1 and not any(map(inputs.is_function, settings.values())):
            executor = cleanup.enter_context(pool := Processes(jobs))
            cleanup.callback(pool.workers.close)
        if progress:
            cleanup.enter_context(told_to(cleanup.enter_context(share_done(algorithm))))
        return Simulation(algorithm, seed, study(Runner(seed, executor), **settings))


def _known_settings(algorithm: str, known: list[str], settings: Mapping[str, Any]) -> dict[str, Any]:
    read: dict[str, Any] = {}
    for key, value in settings.items():
        name = _SPELLINGS.get(key, key)
        if name not in known:
            raise InputError(f"{key} is not a setting of {algorithm}{suggestion(key, [*known, 'seed'])}")
        if name in read:
            raise InputError(f"{name} is given twice")
        if value is not None:
            read[name] = value
    return read
