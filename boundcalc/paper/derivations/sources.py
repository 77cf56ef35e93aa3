"""The entries in LaTeX. Each relation of each display becomes one, or else the whole text is refused."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from os import PathLike
from typing import Any

from ...kernel.errors import InputError
from ...kernel.files import located, note_input
from ...syntax.document import Begin, Document, Maths, Place, Prose, read_document, read_source
from ...syntax.document.files import read_tex
from ...syntax.read.displays import Link, read_display
from ...syntax.read.source import refuse_eaten_backslash
from ...syntax.read.spelling import DEFINING
from ...syntax.read.tokens import is_latex
from ...syntax.read.tree import Node
from .entries import Entry, last_side, placed_at
from .lines import entries_in_lines

_SIGN_COMMAND = re.compile(r"\\(?:[lg]eq?(?:slant|q)?|neq?|lesssim|gtrsim)(?![A-Za-z])")
_SIGN = re.compile(rf"[<>=≤≥≠]|{_SIGN_COMMAND.pattern}")
_MATHEMATICAL = re.compile("(?i)eq|math|align|gather|cases")  # in the name of an environment
_LINES_SHOWN = 12


@dataclass(frozen=True)
class Sources:
    """What the texts read so far leave behind: their macros, and what they hold besides steps."""

    document: Document | None = None  # emptied of all but its macros
    unchecked: tuple[str, ...] = ()

    def read(self, item: Any, previous: Node | None) -> tuple[list[Entry], Sources]:
        """The entries in a text, a .tex file or a sympy relation. `previous` is the last side before them."""
        if isinstance(item, PathLike) or (isinstance(item, str) and item.lower().endswith(".tex")):
            path = located(item)
            document = read_document(path)
            for file in document.files:
                note_input(file)
            return self._typeset(document, read_tex(path), previous, str(path))
        if not isinstance(item, str):
            return [Entry(item)], self
        refuse_eaten_backslash(item)
        if not is_latex(item):
            return list(entries_in_lines(item, previous)), self
        entries, sources = self._typeset(read_source(item, self.document), item, previous)
        return entries if "\n" in item.strip() else [entry._replace(line=None) for entry in entries], sources

    def expanded(self, text: Any) -> Any:
        """A hypothesis or a definition, under the macros."""
        if self.document is None or not isinstance(text, str) or "\\" not in text:
            return text
        refuse_eaten_backslash(text)
        expansion = read_source("", self.document).expand(text)
        return expansion if is_latex(expansion) else f"${expansion}$"

    def _typeset(
        self, document: Document, text: str, previous: Node | None, file: str = ""
    ) -> tuple[list[Entry], Sources]:
        if _is_one_bare_display(document, text):
            document = read_source(f"\\begin{{align}}{text}\n\\end{{align}}", self.document)
        reader = _Reader(document, file)
        entries: list[Entry] = []
        for display in reader.displays():
            entries += reader.entries(display, last_side(entries) if entries else previous)
        return entries, Sources(
            Document([], [], [], str, document.macros), (*self.unchecked, *reader.unchecked)
        )


def _is_one_bare_display(document: Document, text: str) -> bool:
    r"""Whether it is the inside of an `align`, with no environment round it."""
    if any(formula.environment for formula in document.formulas) or r"\begin{document}" in text:
        return False
    return not document.formulas or any(
        isinstance(p, Prose) and _SIGN.search(p.text) for p in document.pieces
    )


class _Reader:
    def __init__(self, document: Document, file: str) -> None:
        self.document, self.file = document, file
        self.unchecked = [self._said(notice.place, notice.message) for notice in document.notices]

    def displays(self) -> list[Maths]:
        """A text with no words, such as `$a < b$`, has its inline formulas for displays."""
        pieces, formulas = self.document.pieces, self.document.formulas
        for formula in formulas:
            if formula.fault:
                raise InputError(self._said(formula.place, formula.fault))
        self._refuse_stray_relations()
        displays = [formula for formula in formulas if formula.environment]
        if not displays and not any(isinstance(p, Prose) and re.search(r"\w", p.text) for p in pieces):
            return formulas
        if not displays:
            raise InputError(
                r"there is no display to check: put the steps in an align environment or in \[ ... \]"
            )
        if inline := [
            formula.place for formula in formulas if not formula.environment and _SIGN.search(formula.text)
        ]:
            places = list(dict.fromkeys(map(self._named, inline)))
            listed = "; ".join(places[:_LINES_SHOWN]) + "; ..." * (len(places) > _LINES_SHOWN)
            count = "1 inline relation" if len(inline) == 1 else f"{len(inline)} inline relations"
            self.unchecked.append(f"{count} ({listed}): only displays are steps, and none is a hypothesis")
        return displays

    def _refuse_stray_relations(self) -> None:
        """They are in a display that some package opens, and must not be passed over."""
        for before, piece in pairwise([None, *self.document.pieces]):
            name = before.name if isinstance(before, Begin) and _MATHEMATICAL.search(before.name) else ""
            if isinstance(piece, Prose) and (_SIGN if name else _SIGN_COMMAND).search(piece.text):
                where = (
                    f"the {name} environment"
                    if name
                    else "a relation outside any formula in the text from here on"
                )
                raise InputError(
                    self._said(piece.place, f"unsupported: {where}, whose steps would be skipped; use align")
                )

    def entries(self, display: Maths, previous: Node | None) -> Iterator[Entry]:
        links = read_display(display.text, display.environment, previous)
        steps = [link for link in links if link.role == "step"]
        if not steps and display.text.strip():
            self.unchecked.append(self._said(display.place, "a display that states no relation"))
        for before, link in pairwise([None, *steps]):
            assert link is not None
            place = display.place_at(link.offset)
            shares_a_row = before is not None and r"\\" not in display.text[before.offset : link.offset]
            entry = Entry(None, link.right, link.continues, None, shares_a_row, place.line, self._file(place))
            entry = entry._replace(label=link.label, remark=_words(" ".join(link.remarks)))
            if link.error or link.doubt:
                advice = (
                    r"put a remark in brackets, a condition after \text{for}, and a step in a row of its own"
                )
                raise entry.error(link.error or f"ambiguous: {link.doubt}; {advice}")
            if link.sign in DEFINING and any(condition.word == "if" for condition in link.conditions):
                raise entry.error("unsupported: a definition under a condition; write it with cases")
            assert link.stated is not None
            assert link.right is not None
            yield entry._replace(statement=placed_at(link.stated, link.right), definition=_definition(link))

    def _file(self, place: Place) -> str:
        return "" if place.file == self.file else place.file

    def _named(self, place: Place) -> str:
        return f"{self._file(place)}, line {place.line}".removeprefix(", ")

    def _said(self, place: Place, message: str) -> str:
        return f"{self._named(place)}: {message}"


def _definition(link: Link) -> tuple[str, str] | None:
    if link.sign not in DEFINING or link.left is None or link.right is None:
        return None
    name, value = (link.left, link.right) if link.sign == ":=" else (link.right, link.left)
    return f"${name.spelt}$", f"${value.spelt}$"


def _words(latex: str) -> str:
    """A remark without its markup."""
    layout = r"\\(?:text[a-z]*|mbox|q?quad|nonumber|notag|left|right)(?![A-Za-z])|\\[,; ]|(?<!\\)[&~]"
    words = re.sub(r"(?<![A-Za-z_^}])\{([^{}]*)\}", r"\1", re.sub(layout, " ", latex))
    words = re.sub(r"\\([&%#_$])|\$", r"\1", words)
    return re.sub(r"^\( ?([^()]*?) ?\)$", r"\1", " ".join(words.split()).strip(" .,"))
