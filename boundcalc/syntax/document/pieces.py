"""What a document is made of, in the order of its text."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from .definitions import Macro
from .tokens import Place as Place


@dataclass(frozen=True)
class Prose:
    r"""Words between formulas. Every reference is spelt `\ref{label}`, and every citation `\cite`."""

    place: Place
    text: str


@dataclass(frozen=True)
class Maths:
    """One display or inline formula, with its macros expanded."""

    text: str
    environment: str  # "" if it is inline
    starts: tuple[int, ...]  # the offsets at which the text passes to another line of the source
    places: tuple[Place, ...]
    fault: str = ""  # why its text cannot be trusted

    @property
    def place(self) -> Place:
        return self.places[0]

    def place_at(self, offset: int) -> Place:
        return self.places[max(bisect_right(self.starts, offset) - 1, 0)]


@dataclass(frozen=True)
class Begin:
    """An environment opens. `heading` is the word that a theorem-like one prints, such as Lemma."""

    place: Place
    name: str
    heading: str = ""


@dataclass(frozen=True)
class End:
    place: Place
    name: str


@dataclass(frozen=True)
class Heading:
    place: Place
    level: int  # 0 for a part, 1 for a chapter, 2 for a section, ...


@dataclass(frozen=True)
class Directive:
    """A comment that starts with `boundcalc:`. It comes before the display that it stands in."""

    place: Place
    text: str


@dataclass(frozen=True)
class Notice:
    """Something that was left out, and why."""

    place: Place
    message: str


Piece: TypeAlias = Prose | Maths | Begin | End | Heading | Directive


@dataclass(frozen=True)
class Document:
    pieces: list[Piece]
    notices: list[Notice]
    files: list[Path]
    expand: Callable[[str], str]  # a formula, under the macros as they are at the end
    macros: Mapping[str, Macro | str]

    @property
    def formulas(self) -> list[Maths]:
        return [piece for piece in self.pieces if isinstance(piece, Maths)]
