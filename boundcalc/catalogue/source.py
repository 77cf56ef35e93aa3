"""Where a bound comes from, and how far that has been confirmed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Standing = Literal["restated", "recalled", "derived", ""]

STANDINGS = {
    "restated": "taken from a written restatement; the original was not opened",
    "recalled": "recalled; neither the wording nor the number is confirmed",
    "derived": "derived here, and not refereed",
}


@dataclass(frozen=True)
class Source:
    """A work, the place in it, and whether the statement was restated, recalled or derived.

    >>> print(Source("Hoeffding (1963)", at="Theorem 1"))
    Hoeffding (1963), Theorem 1
    """

    work: str
    at: str = ""
    standing: Standing = ""

    def __str__(self) -> str:
        return ", ".join(part for part in (self.work, self.at) if part)

    def restated(self, at: str) -> Source:
        return Source(self.work, at, "restated")

    def recalled(self, at: str) -> Source:
        return Source(self.work, at, "recalled")

    def derived(self, at: str) -> Source:
        return Source(self.work, at, "derived")
