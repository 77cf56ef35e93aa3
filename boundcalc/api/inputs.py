"""Checks on the arguments that several calls share."""

from __future__ import annotations

import math
from os import PathLike

from ..kernel.errors import InputError
from ..kernel.files import located, note_input

MAX_FILE_BYTES = 64 * 2**20


def read_text(path: str | PathLike[str]) -> str:
    if not isinstance(path, str | PathLike):
        raise InputError(f"expected the path of a file, not {type(path).__name__}")
    note_input(path)
    try:
        with located(path).open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it with that encoding") from None
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB for a file")
    return text


def read_seconds(timeout: object) -> float:
    try:
        seconds = float(str(timeout))
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise InputError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return seconds
