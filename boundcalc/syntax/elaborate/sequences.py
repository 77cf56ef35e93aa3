"""Members of a sequence, such as `a_t` and `a_(t+1)`, which the kernel sees as unrelated variables."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...kernel.errors import InputError
from ...kernel.terms import Term, num, substitute, var
from .names import indices, may_vary, name_parts


def offset(name: str, index: str) -> int | None:
    """1 for `a_(t+1)`, 0 for `a_t`, and None for a name that does not change with the index."""
    if name == index or not may_vary(name, index):
        return None
    varying = [part for part in name_parts(name)[2] if index in indices(f"x_{part}")]
    match = re.fullmatch(rf"{re.escape(index)}|\({re.escape(index)}([-+][0-9]+)\)", "_".join(varying))
    if match is None:
        raise InputError(
            f"unsupported: {name}; a subscript may be {index}, or {index} plus or minus a number"
        )
    return int(match[1] or 0)


def shifted(term: Term, index: str, by: int) -> Term:
    """The same formula `by` rounds later."""
    later = var(index) + by if by > 0 else var(index) - -by if by else var(index)
    return _moved(term, index, later, lambda k: f"({index}{k + by:+d})" if k + by else index)


def at_index(term: Term, index: str, place: int) -> Term:
    """The formula in one round."""
    return _moved(term, index, num(place), lambda k: str(k + place) if k + place >= 0 else f"({k + place})")


def _moved(term: Term, index: str, value: Term, subscript: Callable[[int], str]) -> Term:
    changes = {index: value}
    for name in term.free:
        if (k := offset(name, index)) is not None:
            stem, marks, parts = name_parts(name)
            parts = [subscript(k) if index in indices(f"x_{part}") else part for part in parts]
            changes[name] = var("_".join([stem, *marks, *parts]))
    return substitute(term, changes)
