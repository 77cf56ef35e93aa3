"""Reads a claim file into entries. A fault in one entry stays with that entry."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from os import PathLike
from typing import Any

from ...kernel.errors import InputError
from ..inputs import read_text

VERDICTS = ("proved", "refuted", "undefined", "vacuous", "unknown")

_PROBLEM = ("statement", "where", "integers", "let", "given", "timeout")
_OPTIMUM = ("formula", "over", "where", "integers", "let", "given", "digits", "timeout")
_QUESTION = {
    "claim": (*_PROBLEM, "random", "vectors", "constants"),
    "inversion": (*_PROBLEM, "unknown", "find", "digits"),
    "minimum": _OPTIMUM,
    "maximum": _OPTIMUM,
}
_REQUIRED = {
    "claim": ("statement",),
    "inversion": ("statement", "unknown"),
    "minimum": ("formula", "over"),
    "maximum": ("formula", "over"),
}
_NOTES = ("name", "expect", "source", "seen", "tags", "counterexample")


@dataclass(frozen=True)
class Entry:
    """`question` holds the arguments of `check`, `solve` or `minimize`, and is all that the engine sees."""

    kind: str
    name: str
    expect: str
    question: Mapping[str, Any] = field(default_factory=dict)
    error: str = ""


def read_entries(path: str | PathLike[str]) -> list[Entry]:
    text = read_text(path)
    try:
        tables = tomllib.loads(text, parse_float=lambda typed: typed.replace("_", ""))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {_located(str(error), text)}") from None
    entries = []
    for kind, group in tables.items():
        if kind in _QUESTION["claim"] + _NOTES:
            raise InputError(f"{path}: put a line [[claim]] or [[inversion]] above {kind} = ...")
        if kind not in _QUESTION:
            raise InputError(f"{path}: unknown table {kind!r}. {_suggestion(kind, _QUESTION)}")
        for number, table in enumerate(group if isinstance(group, list) else [group], start=1):
            if not isinstance(table, dict):
                raise InputError(f"{path}: {kind} must be a table, under a line [[{kind}]]")
            entries.append(_entry(kind, number, table))
    if not entries:
        raise InputError(f"{path} has no [[claim]] and no [[inversion]]")
    return entries


def _entry(kind: str, number: int, table: dict[str, Any]) -> Entry:
    name = str(table.get("name", f"{kind} {number}"))
    expect = str(table.get("expect", "proved" if kind == "claim" else "solved")).strip()
    if expect.lower() in (*VERDICTS, "solved", "none"):
        expect = expect.lower()
    question = {key: value for key, value in table.items() if key in _QUESTION[kind]}
    return Entry(kind, name, expect, question, _fault(kind, table, expect))


def _fault(kind: str, table: dict[str, Any], expect: str) -> str:
    for key in table:
        if kind == "claim" and key not in _PROBLEM and key in _QUESTION["inversion"]:
            return f"{key!r} belongs in an [[inversion]], not a [[claim]]"
        if key not in _QUESTION[kind] + _NOTES:
            return f"unknown key {key!r}. {_suggestion(key, _QUESTION[kind] + _NOTES)}"
    for key in _REQUIRED[kind]:
        if key not in table:
            return f"the key {key!r} is missing"
    if kind == "claim" and expect not in VERDICTS:
        return f"expect = {expect!r} is not a verdict. {_suggestion(expect, VERDICTS)}"
    if kind != "claim" and expect in VERDICTS and expect != "unknown":
        subject = "an inversion" if kind == "inversion" else f"a {kind}"
        return f"{subject} expects a value, 'solved' or 'none', not {expect!r}"
    return ""


def _suggestion(word: str, choices: Iterable[str]) -> str:
    close = get_close_matches(word.lower(), list(choices), n=1)
    return f"Did you mean {close[0]!r}?" if close else f"The choices are {', '.join(choices)}."


def _located(message: str, text: str) -> str:
    """The TOML reader's message, with the line that it is about and the likely cause."""
    place = re.search(r"at line (\d+), column (\d+)", message)
    if place is None:
        return message
    line = text.split("\n")[int(place[1]) - 1].replace("\t", " ")
    column = int(place[2]) - 1
    start = max(0, column - 60)
    lines = [message, f"  {line[start : start + 76]}", f"  {'^':>{column - start + 1}}"]
    if "\\" in line[: column + 1]:
        lines.append(r"Double quotes eat a LaTeX backslash. Use single quotes: '\log x'.")
    elif set(line) & set("“”‘’"):
        lines.append("TOML needs straight quotes, and these are curly.")
    elif not (culprit := line[column : column + 1]).isascii():
        lines.append(f"That character is a {unicodedata.name(culprit, 'control').lower()}; retype it.")
    elif re.match(r"Invalid value|Expected newline|Unclosed", message):
        lines.append('Each formula needs its own quotes, as in where = ["x > 0", "y > 1/2"].')
    return "\n".join(lines)
