"""The base of every result: one report feeds each of its displays."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..kernel.errors import InputError
from ..kernel.files import write_whole
from ..kernel.lock import exclusive_methods
from .model import Report
from .render.latex import latex
from .render.markdown import markdown
from .render.records import json_line
from .render.text import plain

if TYPE_CHECKING:
    from .render.terminal import Coloured


@exclusive_methods
class Result(ABC):
    """A subclass writes `report` and `record`. If it is a dataclass, it is one with `repr=False`."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        """A result may compute when it is asked or shown, so its methods take the lock too."""
        super().__init_subclass__(**keywords)
        exclusive_methods(cls)

    @abstractmethod
    def report(self) -> Report:
        """What the result shows on screen."""

    @abstractmethod
    def record(self) -> Mapping[str, Any]:
        """The whole result as the fields of one JSON object."""

    def records(self) -> Sequence[Mapping[str, Any]]:
        """Its JSON objects, for a result that has one for each row."""
        return [self.record()]

    def write_up(self) -> Report:
        """What `latex` and `markdown` export, where a paper needs other words than the screen."""
        return self.report()

    @property
    def exit_status(self) -> int:
        """The status of the command that prints this result."""
        return 0

    def latex(self, *, standalone: bool = False) -> str:
        """LaTeX to paste into a paper or, if `standalone`, a whole document."""
        return latex(self.write_up(), standalone=standalone)

    def markdown(self) -> str:
        """Markdown, with formulas between dollar signs."""
        return markdown(self.write_up())

    def json(self) -> str:
        """What `--json` prints: one JSON object a line."""
        return "\n".join(map(json_line, self.records()))

    def export(self, path: str | PathLike[str]) -> None:
        """Write a .tex, .md, .txt, .json or .jsonl file, whole or not at all.

        A .json file holds one object, and a .jsonl file what `json()` gives.
        """
        formats: dict[str, Callable[[], str]] = {
            ".tex": self.latex,
            ".md": self.markdown,
            ".txt": self.__repr__,
            ".json": lambda: json_line(self.record()),
            ".jsonl": self.json,
        }
        render = formats.get(Path(path).suffix.lower())
        if render is None:
            raise InputError(f"cannot tell the format of {path}: end its name in {', '.join(formats)}")
        write_whole(path, render() + "\n")

    def __repr__(self) -> str:
        return plain(self.report())

    def __rich__(self) -> Coloured:
        from .render.terminal import Coloured

        return Coloured(self.report())

    def _repr_markdown_(self) -> str:
        # The only rich form. Some viewers typeset no formula in HTML, and VS Code, if it is offered LaTeX,
        # prefers it and reads it as one formula.
        return markdown(self.report())


@exclusive_methods
class Text(str):
    """A report as a string in one format, which the REPL shows unquoted and a notebook typesets."""

    source: Report
    format_name: str

    def __new__(cls, source: Report, format: str = "text") -> Text:
        renderers: dict[str, Callable[[Report], str]] = {"text": plain, "latex": latex, "markdown": markdown}
        if format not in renderers:
            raise InputError(f"format must be one of {', '.join(renderers)}, not {format!r}")
        text = super().__new__(cls, renderers[format](source))
        text.source, text.format_name = source, format
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str | None:
        return markdown(self.source) if self.format_name == "text" else None
