"""What an experiment found, apart from how it is shown."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .arrays import Array
from .comparisons import Comparison, Verdict


@dataclass(frozen=True)
class Chart:
    """Each of `bands` has one row a run and one column for each of `x`. Each of `lines` is a bound."""

    x_label: str
    y_label: str
    x: Array
    bands: Mapping[str, Array]
    lines: Mapping[str, Callable[[], Array]]


@dataclass(frozen=True)
class Listing:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Study:
    """`data` has the arrays and `facts` the single values, each of which is an attribute of the result.

    `labels` says in words what each fact is. `answer` replaces the verdict where nothing is compared.
    """

    settings: Mapping[str, Any]
    comparisons: Sequence[Comparison] = ()
    data: Mapping[str, Array] = field(default_factory=dict)
    facts: Mapping[str, Any] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    listings: Sequence[Listing] = ()
    notes: Sequence[str] = ()
    chart: Chart | None = None
    answer: str = ""
    caveat: str = ""  # why a violation here would not contradict the catalogue

    @property
    def verdict(self) -> Verdict | None:
        verdicts = {comparison.verdict for comparison in self.comparisons}
        return "violated" if "violated" in verdicts else "consistent" if "consistent" in verdicts else None


def checkpoints(last: int, count: int) -> Array:
    """Up to `count` whole numbers from 1 to `last`, evenly spread on a logarithmic scale."""
    return np.array(sorted({round(time) for time in np.geomspace(1, last, count).tolist()}))
