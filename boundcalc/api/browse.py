"""`list` and `show`: the catalogue as tables and pages."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..catalogue import Bound, catalog
from ..catalogue.findings import FINDINGS
from ..catalogue.paper import Paper
from ..catalogue.registry import papers
from ..report.bounds import listing_report, page_report
from ..report.model import Report
from ..report.result import Result
from .evaluate import condition_record


@dataclass(frozen=True, repr=False, eq=False)
class Listing(Result):
    papers: Sequence[Paper]

    def report(self) -> Report:
        return listing_report(self.papers)

    def record(self) -> Mapping[str, Any]:
        return {"bounds": self.records()}

    def records(self) -> Sequence[Mapping[str, Any]]:
        return [Page(bound).record() for paper in self.papers for bound in paper.bounds.values()]


@dataclass(frozen=True, repr=False, eq=False)
class Page(Result):
    bound: Bound

    def report(self) -> Report:
        return page_report(self.bound, [finding for finding in FINDINGS if self.bound.id in finding.bounds])

    def record(self) -> Mapping[str, Any]:
        bound, source = self.bound, self.bound.source
        return {
            "id": bound.id,
            "title": bound.title,
            "formula": bound.formula,
            "side": bound.side,
            "parameters": bound.parameters,
            "integers": sorted(bound.integers),
            "conditions": [condition_record(condition) for condition in bound.conditions],
            "assumes": bound.assumes,
            "notes": bound.notes,
            "source": source and str(source),
            "standing": source and source.standing,
        }


def list_bounds(family: str | None = None) -> Listing:
    """The catalogue's ids, or those of one family.

    >>> len(list_bounds("ogd").records())
    8
    """
    return Listing(papers(family))


def show(bound: str | Bound) -> Page:
    """One bound with its conditions, assumptions and source. `bound` is an id or a `Bound`.

    >>> show("ogd.regret").record()["formula"]
    'G^2/(2*H)*(1 + log(T))'
    """
    return Page(bound if isinstance(bound, Bound) else catalog[bound])
