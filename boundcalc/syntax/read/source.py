"""The text of a formula: damage that it may have suffered, and messages that point into it."""

from __future__ import annotations

import re

from ...kernel.errors import InputError
from ..limits import MAX_LENGTH
from .spelling import SYMBOLS

_SHOWN = 72
_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\v": "v", "\t": "t", "\n": "n", "\r": "r", "\x1b": "e"}
_ESCAPED = re.compile(f"([{''.join(_ESCAPES)}])([A-Za-z]*)")
_INTACT = re.compile(r"\\[abfnrtv\\]")
_DOUBLED = re.compile(r"(?<!\\)\\(\\[A-Za-z]{2,})")
_LAYOUT_COMMAND = re.compile(r"\\(text[a-z]*|tag|right|rm|nonumber|notag|nolimits|newcommand|renewcommand)")


def error_at(text: str, start: int, end: int, message: str) -> InputError:
    """The message, then the text around the place with carets beneath it."""
    if not text.strip():
        return InputError(message)
    first = max(0, min(start - _SHOWN // 2, len(text) - _SHOWN))
    before = "... " if first else ""
    shown = "".join(c if c.isprintable() else " " for c in text[first : first + _SHOWN])
    after = " ..." if first + _SHOWN < len(text) else ""
    carets = "^" * max(1, min(end, first + _SHOWN) - start)
    return InputError(f"{message}\n  {before}{shown}{after}\n  {' ' * (len(before) + start - first)}{carets}")


def refuse_eaten_backslash(text: str) -> None:
    r"""Python and TOML turn the `\f` of "\frac" into a form feed, which must not pass for a space."""
    is_raw = _INTACT.search(text)  # then its tabs and line breaks are real ones
    for match in _ESCAPED.finditer(text):
        command = f"\\{_ESCAPES[match[1]]}{match[2]}"
        is_command = command in SYMBOLS or _LAYOUT_COMMAND.fullmatch(command)
        if match[1] not in "\t\n\r" or (is_command and not is_raw):
            restored = text[: match.start()] + command + text[match.end() :]
            message = (
                f"eaten backslash: the {command[:2]} of {command} arrived as a control character; "
                "use a raw string in Python (r\"...\") and single quotes in TOML ('...')"
            )
            raise error_at(restored, match.start(), match.start() + len(command), message)


def refuse_damaged(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(
            f"too long: the formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}"
        )
    refuse_eaten_backslash(text)
    for match in _DOUBLED.finditer(text):
        if match[1] in SYMBOLS or match[1] == r"\left":
            raise error_at(text, *match.span(), f"doubled backslash: write {match[1]}")
