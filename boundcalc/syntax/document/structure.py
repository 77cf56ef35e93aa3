"""From expanded tokens to prose, formulas, environments and headings."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ...kernel.errors import InputError
from .expander import BEGIN, DISPLAYS, END, Expander
from .files import Files
from .pieces import Begin, Directive, Document, End, Heading, Maths, Piece, Prose
from .tokens import DIRECTIVE, FAULT, Place, Token, needs_space, spelt, tokenise

_LEVELS = {r"\part": 0, r"\chapter": 1, r"\section": 2, r"\subsection": 3, r"\subsubsection": 4}
_OPENERS = {r"\[": ("displaymath", r"\]"), r"\(": ("", r"\)")}
_PICTURES = frozenset({"tikzpicture", "tikzcd", "pspicture", "picture", "thebibliography"})
_REFERENCE = re.compile(r"\\(eq|[cC]|[aA]uto|name|page|v|lem|thm)?ref")
_CITATION = re.compile(r"\\([a-zA-Z]*cite[a-z]*)")
_ARGUMENTS_FIRST = ("alignat", "xalignat", "xxalignat", "IEEEeqnarray", "empheq")


def read_document(path: str | os.PathLike[str], allowed: Iterable[str | os.PathLike[str]] = ()) -> Document:
    """A file with all that it inputs from its own folder, and from the `allowed` ones."""
    entry = Path(path)
    files = Files(entry.parent, [Path(folder) for folder in allowed])
    return _Builder(Expander(tokenise(files.text(entry), str(entry)), None, files)).document()


def read_source(text: str, after: Document | None = None) -> Document:
    """Some LaTeX that inputs nothing, under the macros of an earlier document."""
    return _Builder(Expander(tokenise(text), dict(after.macros) if after else None)).document()


class _Builder:
    def __init__(self, expander: Expander) -> None:
        self.expander, self.stream = expander, expander.stream
        self.pieces: list[Piece] = []
        self.words: list[Token] = []
        self.headings: dict[str, str] = {}
        self.documents: list[str] = []  # the input in which each open one began, or "" for the entry

    def document(self) -> Document:
        expander = self.expander
        try:
            while token := expander.next():
                if token.text[0] in "\\$~!":
                    self._command(token)
                else:
                    self.words.append(token)
        except RecursionError:
            raise InputError("too deep: the document's macros nest without end") from None
        self._add()
        return Document(
            self.pieces, expander.notices, expander.inputs.files.read, expander.expanded, expander.meanings
        )

    def _add(self, *pieces: Piece) -> None:
        if self.words:
            self.pieces.append(Prose(self.words[0].place, spelt(self.words)))
            self.words = []
        for token in self.stream.directives:
            text = token.text.removeprefix(DIRECTIVE)
            with suppress(InputError):
                text = self.expander.expanded(text)
            self.pieces.append(Directive(token.place, text))
        self.stream.directives.clear()
        self.pieces += pieces

    def _command(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if text == "$":
            is_display = bool(stream.waiting) and stream.waiting[-1].text == "$" and stream.take("$")
            self._maths(token, *(("displaymath", "$$") if is_display else ("", "$")))
        elif text in _OPENERS:
            self._maths(token, *_OPENERS[text])
        elif text == r"\ensuremath":
            stream.push([*stream.argument(), token._replace(text=r"\)")])
            self._maths(token, "", r"\)")
        elif text.startswith(BEGIN):
            self._begin(token, text.removeprefix(BEGIN))
        elif text.startswith(END):
            self._end(token, text.removeprefix(END))
        elif text in _LEVELS:
            self._add(Heading(token.place, _LEVELS[text]))
        elif text in (r"\newtheorem", r"\spnewtheorem", r"\newsiamthm", r"\newmdtheoremenv"):
            stream.take("*")
            stream.between()
            name = stream.name()
            stream.between()
            self.headings[name] = stream.name()
        elif text == r"\label" or _REFERENCE.fullmatch(text):
            stream.take("*")
            command = text if text == r"\label" else r"\ref"
            self.words.append(token._replace(text=f"{command}{{{stream.name()}}}"))
        elif _CITATION.fullmatch(text):
            stream.take("*")
            while stream.between() is not None:
                pass
            stream.argument()
            self.words.append(token._replace(text=r"\cite"))
        elif text.startswith(FAULT):
            self.expander.notice(token, text.removeprefix(FAULT))
        elif text != r"\relax":
            self.words.append(token._replace(text=" ") if text in ("~", "\\ ") else token)

    def _begin(self, token: Token, name: str) -> None:
        if name == "math" or DISPLAYS.fullmatch(name):
            if name.startswith(("dmath", "empheq", "IEEE", "dseries")):
                self.stream.between()
            if name.startswith(_ARGUMENTS_FIRST):
                self.stream.argument()
            if "numcases" in name:
                self.stream.push([*self.stream.argument(), token._replace(text=BEGIN + "cases")])
            self._maths(token, "" if name == "math" else name, END + name)
        elif name in _PICTURES:
            while (passed := self.expander.next()) and passed.text != END + name:
                pass
        elif name == "document":
            self.documents.append(token.place.file if self.expander.inputs.reading else "")
            self._add()
            if len(self.documents) == 1:  # the preamble prints nothing
                self.pieces = [piece for piece in self.pieces if isinstance(piece, Directive)]
        elif name == "restatable":
            title = self.stream.between()
            inner = self.stream.name()
            self.stream.argument()
            self.stream.push(title or [])
            self._add(Begin(token.place, name, self.headings.get(inner, inner)))
        else:
            self._add(Begin(token.place, name, self.headings.get(name, "")))

    def _end(self, token: Token, name: str) -> None:
        if name != "document":
            self._add(End(token.place, name))
        elif self.documents == [token.place.file] or any(self.documents[1:][-1:]):
            # It ends a file that also compiles by itself, and not one that only holds the preamble.
            self.documents = self.documents[:-1] or [""]
            self.expander.inputs.leave_file(token)
            self._add(Heading(token.place, _LEVELS[r"\chapter"]))
        else:
            self.stream.waiting.clear()

    def _maths(self, opening: Token, environment: str, closing: str) -> None:
        self.expander.in_maths = True
        tokens, faults, depth = [], [], 0
        while (token := self.expander.next()) and not self._closes(token, closing, depth):
            text = token.text
            if (
                (text == r"\par" and not environment)
                or text in _LEVELS
                or text == END + "document"
                or (environment and depth <= 0 and self._opens_display(text))
            ):
                self.stream.push([] if text.startswith(END) else [token])
                token = None
                break
            if text.startswith(FAULT):
                faults.append(text.removeprefix(FAULT))
            elif text == r"\ensuremath":
                self.stream.push(self.stream.argument())
            elif text != r"\relax":
                depth += (text == "{") - (text == "}")
                tokens.append(token)
        self.expander.in_maths = False
        if token and "numcases" in environment:
            tokens.append(token._replace(text=END + "cases"))
        if token is None:
            faults.append("this formula is never closed")
        self._add(_formula(tokens or [opening._replace(text=" ")], environment, faults))

    def _closes(self, token: Token, closing: str, depth: int) -> bool:
        if token.text == "$" and closing[0] == "$":
            return depth <= 0 and (closing == "$" or self.stream.take("$"))
        return token.text == closing

    def _opens_display(self, text: str) -> bool:
        return text == r"\[" or (
            text.startswith(BEGIN) and bool(DISPLAYS.fullmatch(text.removeprefix(BEGIN)))
        )


def _formula(tokens: list[Token], environment: str, faults: list[str]) -> Maths:
    while len(tokens) > 1 and tokens[0].text == " ":
        del tokens[0]
    parts, length, starts, places = [" "], 0, [], list[Place]()
    for token in tokens:
        text = " " if token.text == r"\par" else token.text
        if text.startswith((BEGIN, END)):
            text = "\\{}{{{}}}".format(*text.split(" ", 2)[1:])
        if needs_space(parts[-1], text):
            parts.append(" ")
            length += 1
        if not places or token.place != places[-1]:
            starts.append(length)
            places.append(token.place)
        parts.append(text)
        length += len(text)
    return Maths(
        "".join(parts[1:]).rstrip(), environment, tuple(starts), tuple(places), next(iter(faults), "")
    )
