"""The files of a document. Only ordinary files in the allowed folders are read."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from ...kernel.errors import InputError

MAX_FILE_BYTES, MAX_TOTAL_BYTES = 10_000_000, 40_000_000


def read_tex(path: Path) -> str:
    try:
        if not path.is_file():
            raise InputError(f"cannot read {path}: " + ("it is no file" if path.exists() else "no such file"))
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"too large: {path} is past the limit of {MAX_FILE_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError) as error:
        raise error if isinstance(error, InputError) else InputError(f"cannot read {path}: {error}") from None
    if "\0" in text:
        raise InputError(f"cannot read {path}: it is not UTF-8 text; save the LaTeX source as UTF-8")
    return text


class Files:
    """`folder` holds the entry file. With none, there is nothing to read."""

    def __init__(self, folder: Path | None = None, allowed: Sequence[Path] = ()) -> None:
        self.folder = folder
        self.allowed = [path.resolve() for path in ([] if folder is None else [folder, *allowed])]
        self.read: list[Path] = []
        self._bytes = 0

    def find(self, name: str, suffix: str, caller: str) -> Path:
        """From the entry's folder, as TeX does, or else from that of the calling file."""
        if name.startswith("|"):
            raise InputError("an input from a shell command is not run")
        if self.folder is None or "\0" in name:
            raise InputError(f"{name} is not read")
        folders = (self.folder, Path(caller).parent)
        paths = [
            Path(os.path.normpath(folder / file)) for folder in folders for file in (name + suffix, name)
        ]
        for path in filter(self._is_allowed, paths):
            if os.path.isfile(path):
                return path
        if self._is_allowed(paths[0]):
            raise InputError(f"{name} is missing")
        raise InputError(
            f"{name} is not read: it is outside the paper's folder, and no --allow names its own"
        )

    def _is_allowed(self, path: Path) -> bool:
        return any(Path(os.path.realpath(path)).is_relative_to(root) for root in self.allowed)

    def text(self, path: Path) -> str:
        text = read_tex(path)
        self._bytes += len(text) + 1000
        if self._bytes > MAX_TOTAL_BYTES:
            raise InputError(f"{path} is left out: the document is past {MAX_TOTAL_BYTES:,} bytes")
        self.read.append(path)
        return text
