r"""The commands that bring in other files: `\input`, `\usepackage` and their kin."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ...kernel.errors import InputError
from .files import Files
from .packages import definitions_of
from .tokens import END_OF_FILE, Place, Token, is_command, spelt, tokenise

if TYPE_CHECKING:
    from .expander import Expander


class Inputs:
    def __init__(self, expander: Expander, files: Files) -> None:
        self.expander, self.stream, self.files = expander, expander.stream, files
        self.reading: list[str] = []  # the files that are open, besides the entry

    def commands(self) -> dict[str, Callable[[Token], None]]:
        return {
            r"\endinput": self.leave_file,
            END_OF_FILE: self._closed,
            r"\DeclareOption": self._option,
            **dict.fromkeys([r"\input", r"\include", r"\subfile", r"\InputIfFileExists"], self._input),
            **dict.fromkeys(
                [r"\usepackage", r"\RequirePackage", r"\documentclass", r"\LoadClass"], self._load
            ),
        }

    def leave_file(self, token: Token) -> None:
        while (passed := self.stream.next()) and passed.text != END_OF_FILE:
            pass
        self._closed(token)

    def _closed(self, _: Token) -> None:
        del self.reading[-1:]

    def _option(self, _: Token) -> None:
        """Runs the code of an option that the package was loaded with."""
        option = "*" if self.stream.take("*") else self.stream.name()
        code = self.stream.argument()
        if f"option {option}" in self.expander.meanings:
            self.stream.push(code)

    def _input(self, token: Token) -> None:
        if self.stream.peek() == "{":
            name = spelt(self.expander.all_of(self.stream.argument()))
        else:
            name = ""
            while (part := self.stream.next()) and part.text != " " and not is_command(part.text):
                name += part.text
            self.stream.push([part] if part and part.text != " " else [])
        try:
            self._read(self.files.find(name.strip('"'), ".tex", token.place.file), token)
        except InputError as error:
            self.expander.notice(token, str(error))

    def _load(self, token: Token) -> None:
        options = spelt(self.stream.between() or [])
        for option in options.split(","):
            self.expander.meanings[f"option {option.strip()}"] = r"\relax"
        suffix = ".cls" if "lass" in token.text else ".sty"
        for name in reversed([name.strip() for name in self.stream.name().split(",")]):
            if f"package {name}" in self.expander.meanings:
                continue
            self.expander.meanings[f"package {name}"] = r"\relax"
            try:
                path = self.files.find(name, suffix, token.place.file)
                if path.suffix == suffix and path not in self.files.read:
                    self._read(path, token)
            except InputError:  # it is installed, not local
                self.stream.push(tokenise(definitions_of(name)))

    def _read(self, path: Path, token: Token) -> None:
        real = os.path.realpath(path)
        if real in self.reading or real == os.path.realpath(self.files.read[0]):
            raise InputError(f"{path} inputs itself")
        tokens = tokenise(self.files.text(path), str(path))
        self.reading.append(real)
        self.stream.push(
            [*tokens, Token(END_OF_FILE, Place(str(path), tokens[-1].place.line if tokens else 1))]
        )
