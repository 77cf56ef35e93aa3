"""The entries of a derivation: its relations as they were written, with no meaning given to them yet."""

from __future__ import annotations

from typing import Any, NamedTuple

from ...kernel.errors import InputError
from ...syntax.read.tree import SPACED, Node, Source

PREVIOUS = "previous"  # the variable that stands for the right side of a sympy relation, which has no tree
_PREVIOUS_SIDE = Node("name", PREVIOUS, 0, len(PREVIOUS), SPACED, Source(PREVIOUS, False))


class Entry(NamedTuple):
    """One relation or chain. If it begins with its sign, the side before has been put in front."""

    statement: Any  # a surface tree, or a sympy relation
    right: Node | None = _PREVIOUS_SIDE  # the side from which the next one may go on
    goes_on: bool = False
    definition: tuple[str, str] | None = None  # its two sides, if it is `name := value`
    shares_a_row: bool = False  # with the entry before
    line: int | None = None
    file: str = ""
    label: str = ""
    remark: str = ""

    @property
    def details(self) -> dict[str, Any]:
        """What its steps say of where they came from."""
        return {"line": self.line, "file": self.file, "label": self.label, "remark": self.remark}

    def error(self, message: object) -> InputError:
        place = f"{self.file}, " * bool(self.file) + f"line {self.line}: "
        return InputError(f"{place}{message}" if self.line else message)


class Recurrence(NamedTuple):
    recurrence: Any
    rate: Any
    start: Any  # a relation, or the number of the first round


def last_side(entries: tuple[Entry | Recurrence, ...] | list[Entry]) -> Node | None:
    return entries[-1].right if entries and isinstance(entries[-1], Entry) else None


def placed_at(tree: Node, sign: Node) -> Node:
    """A tree whose left side comes from another text counts as part of the text that has its sign."""
    return tree if tree.source is sign.source else tree._replace(source=sign.source, start=sign.start)
