"""A result together with what a command's options add to it, such as a proof or repairs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..report.model import Report, Section
from ..report.result import Result, Text


@dataclass(frozen=True, repr=False, eq=False)
class Extended(Result):
    """A result with further sections under it, each of which is also a field of its JSON object."""

    main: Result
    extras: Mapping[str, Result | Text]

    def report(self) -> Report:
        return self._extended(self.main.report(), lambda e: e.source if isinstance(e, Text) else e.report())

    def write_up(self) -> Report:
        # A write-up has its proof already.
        return self._extended(self.main.write_up(), lambda e: None if isinstance(e, Text) else e.write_up())

    def _extended(self, main: Report, view: Callable[[Result | Text], Report | None]) -> Report:
        views = {name: shown for name, extra in self.extras.items() if (shown := view(extra))}
        sections = [Section(shown.title or name.capitalize(), shown.blocks) for name, shown in views.items()]
        return Report(main.title, [*main.blocks, *sections])

    def record(self) -> Mapping[str, Any]:
        extras = {name: e if isinstance(e, Text) else e.record() for name, e in self.extras.items()}
        return {**self.main.record(), **extras}

    def records(self) -> Sequence[Mapping[str, Any]]:
        if type(self.main).records is Result.records:
            return [self.record()]
        return [*self.main.records(), *(e.record() for e in self.extras.values() if isinstance(e, Result))]

    @property
    def exit_status(self) -> int:
        return self.main.exit_status
