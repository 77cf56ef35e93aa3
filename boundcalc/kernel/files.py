"""The one way in which files are written: whole or not at all, and never over something that would be missed.

A file may replace only an earlier file of its own kind, and none may replace a file that was read as input.
"""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from .errors import InputError

AnyPath: TypeAlias = str | os.PathLike[str]

_CERTIFICATE = "a certificate"
# The first pattern that is found in a file names its kind.
_KINDS = {
    "a PNG picture": rb"\A\x89PNG",
    "a PDF figure": rb"\A%PDF-1\.\d\n%\xac\xdc \xab\xba",  # matplotlib's mark, which a typeset paper lacks
    "a PDF document": rb"\A%PDF",
    "an SVG picture": rb"\A\s*(<\?xml[^>]*>\s*)?<(!DOCTYPE )?svg",
    "a web page": rb"(?i)\A\s*<(!doctype html|html)",
    "binary data": rb"\x00",
    _CERTIFICATE: rb'(?s)\A\s*\{.*?"format"\s*:\s*"boundcalc certificate"',
    "JSON": rb'\A\s*(\[\s*)?\{\s*"',
    "a LaTeX document": rb"(?m)^[ \t]*\\(documentclass|begin\s*\{document\}|chapter|section)\b",
    "a claim file": rb"(?m)^[ \t]*\[\[ *(claim|inversion|minimum|maximum)\s*\]\]",
}
_HEAD_BYTES = 1 << 25  # more than the largest certificate

_inputs: set[Path] = set()
_in_command = False


def located(path: AnyPath) -> Path:
    """The path with a leading ~ expanded. A name such as ~paper.toml, which names no user, stays as it is."""
    if "\0" in os.fspath(path):
        raise InputError(f"{path!r} is not the name of a file")
    return Path(os.path.expanduser(path))


def note_input(path: AnyPath) -> None:
    """Whatever reads a user's file calls this, so that no output will replace it."""
    _inputs.add(located(path).absolute())


@contextmanager
def one_command() -> Iterator[None]:
    """A command protects all that it reads. A longer session may save a certificate over one that it read."""
    global _inputs, _in_command
    outer = _inputs, _in_command
    _inputs, _in_command = set(), True
    try:
        yield
    finally:
        _inputs, _in_command = outer


def check_target(path: AnyPath) -> None:
    """Refuse a path at which nothing can be written, so that a caller can fail before its long work."""
    target = located(path)
    if os.path.isdir(target):
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.path.isdir(target.parent):
        raise InputError(f"cannot write {path}: there is no folder {target.parent}")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")


def write_whole(path: AnyPath, content: str | bytes) -> None:
    """Write a file, keeping the mode of one that it replaces. A pipe or terminal is written to in place."""
    check_target(path)
    target = located(path)
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if target.is_fifo() or target.is_char_device():
            _send(target, data)
            return
        if target.exists() and (loss := _loss(target, data)):
            raise InputError(f"{path} is not replaced, since {loss}. Choose another name.")
        _replace(Path(os.path.realpath(target)), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def _loss(target: Path, data: bytes) -> str:
    """Why what is at the target must not give way to the data, if it must not."""
    if not target.is_file():
        return "it is no ordinary file"
    with target.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    old, new = _kind(head), _kind(data)
    is_input = any(os.path.exists(source) and target.samefile(source) for source in list(_inputs))
    if is_input and (_in_command or old != _CERTIFICATE):
        return "it was read as input"
    return f"it holds {old}, and this is {new}" if head.strip() and old != new else ""


def _kind(data: bytes) -> str:
    data = data.removeprefix(b"\xef\xbb\xbf")
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, data)), "text")


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".boundcalc-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                _copy_permissions(target.stat(), draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())  # a full disk may not show before this
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):  # not everyone may give a file away
                os.chown(draft, owner, group)
    draft.chmod(stat.S_IMODE(old.st_mode))


def _send(target: Path, data: bytes) -> None:
    try:
        # Opening a pipe that has no reader would otherwise wait for ever.
        descriptor = os.open(target, os.O_WRONLY | getattr(os, "O_NONBLOCK", 0))
    except OSError as error:
        if target.is_fifo():
            raise InputError(f"cannot write {target}: it is a pipe that nothing reads") from error
        raise
    with open(descriptor, "wb") as stream:
        if hasattr(os, "O_NONBLOCK"):
            os.set_blocking(descriptor, True)
        stream.write(data)
