"""Splits runs into batches. The split and the seeds depend on the problem, never on the workers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ..kernel.lock import released
from .progress import part

T = TypeVar("T")


@dataclass(frozen=True)
class Runner:
    seed: int
    executor: Executor | None = None

    def generator(self) -> np.random.Generator:
        """For the random choices that all runs share."""
        return np.random.default_rng(self.seed)

    def run(self, task: Callable[[int, np.random.Generator], T], runs: int, largest: int) -> T:
        """`task(runs, generator)` gives a dataclass of arrays with one row a run; so does this, for all."""
        count = -(-runs // max(largest, 1))
        batches = [
            partial(_run_batch, task, (runs + place) // count, self.seed, place) for place in range(count)
        ]
        parts = self._results(batches)
        joined: T = type(parts[0])(
            *(np.concatenate([getattr(each, field.name) for each in parts]) for field in fields(parts[0]))
        )
        return joined

    @released()  # runs use numpy alone
    def _results(self, batches: Sequence[Callable[[], Any]]) -> list[Any]:
        results = []
        futures = [self.executor.submit(batch) for batch in batches] if self.executor else []
        try:
            for place, batch in enumerate(batches):
                with part(place, len(batches)):
                    results.append(futures[place].result() if futures else batch())
        finally:
            for future in futures:
                future.cancel()
        return results


def _run_batch(task: Callable[[int, np.random.Generator], T], runs: int, seed: int, place: int) -> T:
    return task(runs, np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(place,))))
