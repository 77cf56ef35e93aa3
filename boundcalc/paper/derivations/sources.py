"""The entries of a derivation, from text, LaTeX, a file or sympy."""

from __future__ import annotations

from typing import Any, NamedTuple

from ...kernel.errors import InputError
from ...syntax.read.chains import Row, read_rows
from ...syntax.read.macros import Macros


class Entry(NamedTuple):
    """One relation or chain as written, which has no meaning yet."""

    statement: Any
    goes_on: bool = False  # it begins with its sign
    definition: tuple[str, str] | None = None  # its two sides, if it is `name := value`
    line: int | None = None
    file: str = ""
    label: str = ""
    remark: str = ""

    @property
    def details(self) -> dict[str, Any]:
        """What its steps say of where they came from."""
        return {"line": self.line, "file": self.file, "label": self.label, "remark": self.remark}

    def error(self, message: object) -> InputError:
        return InputError(f"line {self.line}: {message}" if self.line else message)


class Sources:
    """Reads one text after another, under the macros of those before."""

    def __init__(self) -> None:
        self._macros = Macros()
        self.unchecked: list[str] = []

    def entries(self, text: str) -> list[Entry]:
        rows = read_rows(text, self._macros)
        rows = rows if "\n" in text.strip() else [row._replace(line=None) for row in rows]
        return [Entry(r, r.goes_on(), r.definition(), r.line, "", r.label, r.remark) for r in rows]

    def formula(self, text: Any) -> Any:
        return Row(self.expanded(text)) if isinstance(text, str) else text

    def expanded(self, text: Any) -> Any:
        return self._macros.expand(text) if isinstance(text, str) else text
