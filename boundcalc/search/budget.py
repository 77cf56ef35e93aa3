"""How much a search may do: units of work, so that runs repeat, and seconds as the backstop."""

from __future__ import annotations

import math
import time


class OutOfBudget(Exception):
    pass


class Budget:
    """A unit of work is a third of a step of the search, or a millisecond or two. None is no limit."""

    def __init__(
        self, seconds: float = 10.0, work: float | None = None, parent: Budget | None = None
    ) -> None:
        self.deadline = time.monotonic() + seconds
        self.work = math.inf if work is None else work
        self.parent = parent

    @property
    def seconds(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def exhausted(self) -> bool:
        return self.work <= 0 or self.seconds <= 0

    def share(self, fraction: float) -> Budget:
        """A part of what is left. Work done under it counts here too."""
        return Budget(self.seconds * fraction, self.work * fraction, self)

    def spend(self, units: float) -> None:
        self.work -= units
        if self.parent:
            self.parent.spend(units)
