"""A report in colour, for rich."""

from __future__ import annotations

from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style

from ..model import Report, Tone
from .text import layout

_STYLES: dict[Tone, Style] = {
    "good": Style(color="green", bold=True),
    "bad": Style(color="red", bold=True),
    "warn": Style(color="yellow", bold=True),
    "dim": Style(dim=True),
    "strong": Style(bold=True),
    "code": Style(color="cyan"),
}


@dataclass(frozen=True)
class Coloured:
    """Yields segments, so no text is ever read as rich markup."""

    report: Report

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for row in layout(self.report, options.max_width):
            yield from (Segment(span.text, _STYLES.get(span.tone)) for span in row)
            yield Segment.line()
