"""Reads the value of a parameter: a number, a list, a table or the name of a family."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from flint import fmpq

from ..kernel.errors import InputError, Undecided, Undefined
from ..kernel.ground import enclose
from ..kernel.terms import ZERO, Term, num
from ..syntax import plain, read_value
from ..syntax.values import plain_rational, suggestion
from .procedures.balls import compare
from .procedures.divergences import FAMILIES

MEANINGS = {
    "gaps": "a list of each arm's gap: none negative, and 0 for the best arm",
    "means": "a list of each arm's mean, for two arms or more",
    "w": "a list of each arm's weight, none negative",
    "table": "a row for each function and a column for each sample point, such as [[1, 0], [0, 1]]",
    "family": f"one of {', '.join(FAMILIES)}",
}
_BRACKETS = {"[": "]", "(": ")", "{": "}"}


def read_scalar(name: str, value: Any) -> Any:
    """An `fmpq` if it is written as one, since a term for it is dear to build; else a closed term."""
    if (number := plain_rational(value)) is not None:
        return number
    term = read_number(name, value)
    return term.value if term.op == "num" else term


def as_terms(values: Mapping[str, Any]) -> dict[str, Any]:
    """The same values, with a term for each `fmpq`."""
    return {name: num(value) if type(value) is fmpq else value for name, value in values.items()}


def read_number(name: str, value: Any) -> Term:
    try:
        term = read_value(value)
    except InputError as error:
        raise InputError(f"in the value of {name}: {error}") from None
    if term.free:
        raise InputError(f"the value of {name} must be a number, not {plain(term)}")
    if term.op != "num":
        try:
            enclose(term, 1)
        except Undefined:
            raise InputError(f"in the value of {name}: {plain(term)} has no real value") from None
        except Undecided as error:
            raise InputError(f"in the value of {name}: {error}") from None
    return term


def read_structured(name: str, value: Any) -> Any:
    if name == "family":
        family = str(value).strip().lower()
        if family not in FAMILIES:
            raise InputError(f"there is no family {str(value).strip()!r}{suggestion(family, FAMILIES)}")
        return family
    if name == "table":
        rows = tuple(_numbers(name, row) for row in _items(name, value, rows=True))
        if len(set(map(len, rows))) > 1:
            raise InputError("the rows of table differ in length: each needs one entry for each sample point")
        return rows
    values = _numbers(name, value)
    if name == "means" and len(values) < 2:
        raise InputError("means needs two arms or more, such as means=0.5,0.45")
    if name != "means":
        signs = {value: compare(value, ZERO) for value in dict.fromkeys(values)}
        if negative := [value for value, sign in signs.items() if sign < 0]:
            raise InputError(f"no entry of {name} may be negative, but one is {plain(negative[0])}")
        if name == "gaps" and all(signs.values()):
            raise InputError(
                "gaps has no 0: list every arm, the best one too, since the length counts the arms"
            )
    return values


def _numbers(name: str, value: Any) -> tuple[Term, ...]:
    return tuple(read_number(name, item) for item in _items(name, value))


def _items(name: str, value: Any, rows: bool = False) -> list[Any]:
    if isinstance(value, str):
        items: list[Any] = _split_rows(value.strip()) if rows else _split(value.strip())
    elif hasattr(value, "tolist") and hasattr(value, "rows"):  # iterating a sympy matrix would flatten it
        items = value.tolist() if rows else list(value)
    elif isinstance(value, Iterable) and not isinstance(value, Mapping | set | frozenset | bytes):
        items = list(value) if getattr(value, "shape", None) != () else []
    else:
        items = []
    if not items:
        raise InputError(f"{name} must be {MEANINGS[name]}; got {repr(value)[:60]}")
    return items


def _split_rows(text: str) -> list[str]:
    """Rows in brackets of their own, or with semicolons between them."""
    if re.match(r"\[\s*\[|\(\s*\(", text) and ";" not in text:
        return _split(text)
    return [row for row in _unbracketed(text).split(";") if row.strip()]


def _split(text: str) -> list[str]:
    """Cut at the commas outside brackets or, in a list of bare numbers as numpy prints it, at the spaces."""
    text = _unbracketed(text)
    if all(re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+|/\d+)?", word) for word in text.split()):
        return text.split()
    items, start = [], 0
    for place in [place for place, depth in _depths(text) if depth == 0 and text[place] == ","]:
        items.append(text[start:place])
        start = place + 1
    return items + [text[start:]] * bool(text[start:].strip())


def _unbracketed(text: str) -> str:
    closes = next((place for place, depth in _depths(text) if depth == 0), None)
    return text[1:-1] if text and closes == len(text) - 1 and _BRACKETS.get(text[0]) == text[-1] else text


def _depths(text: str) -> Iterable[tuple[int, int]]:
    """The place of each bracket and comma, and the depth of brackets just after it."""
    depth = 0
    for match in re.finditer(r"[][(){},]", text):
        depth += (match[0] in _BRACKETS) - (match[0] in _BRACKETS.values())
        yield match.start(), depth
