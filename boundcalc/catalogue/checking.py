"""Refuses numbers that break a bound's side conditions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from flint import fmpq

from ..kernel.ball import COMPARE, Point
from ..kernel.claim import is_whole
from ..kernel.errors import InputError, Undecided, Undefined
from ..kernel.terms import MIRRORED, RELATIONS, Term, conjuncts, substitute
from ..syntax import Condition, plain
from .inputs import as_terms
from .procedures.balls import is_true


def refuse_broken(
    bound: str, integers: Iterable[str], conditions: Iterable[Condition], scalars: Mapping[str, Any]
) -> None:
    """Each scalar is an `fmpq` or a closed term. A part of a condition waits until all its names have one."""
    for name in sorted(integers):
        value = scalars.get(name)
        if value is not None and not (type(value) is fmpq and value.q == 1):
            term = as_terms(scalars)[name]
            if not _holds(is_whole(term)):
                raise InputError(f"{name} is an integer in {bound}, but is given as {plain(term)}")
    # The first two tests settle the usual cases without building a term for the numbers.
    if unsettled := [condition for condition in conditions if not _in_range(condition.term, scalars)]:
        point = Point({name: value for name, value in scalars.items() if type(value) is fmpq})
        for condition in unsettled:
            if not _holds_at(condition.term, point):
                _refuse_exactly(bound, condition, as_terms(scalars))


@lru_cache(maxsize=512)
def _limits(formula: Term) -> list[tuple[str, Callable[[Any, Any], Any], Any]]:
    """Each name, comparison and rational in a range such as 0 < delta < 1; none for any other formula."""
    limits = []
    for part in conjuncts(formula):
        if part.op not in RELATIONS or {side.op for side in part.args} != {"var", "num"}:
            return []
        name, limit = part.args if part.args[0].op == "var" else part.args[::-1]
        op = part.op if name is part.args[0] else MIRRORED[part.op]
        limits.append((name.value, COMPARE[op], limit.value))
    return limits


def _in_range(formula: Term, scalars: Mapping[str, Any]) -> bool:
    limits = _limits(formula)
    for name, compare, limit in limits:
        if type(value := scalars.get(name)) is not fmpq or not compare(value, limit):
            return False
    return bool(limits)


def _holds_at(formula: Term, point: Point) -> bool:
    try:
        return formula.free <= point.values.keys() and bool(point.truth(formula))
    except (Undefined, Undecided):
        return False


def _refuse_exactly(bound: str, condition: Condition, values: Mapping[str, Term]) -> None:
    for part in conjuncts(condition.term):
        if part.free <= values.keys() and not _holds(substitute(part, values)):
            at = ", ".join(f"{name} = {plain(values[name])}" for name in sorted(part.free))
            why = f" ({condition.origin}: {condition.reason})" if condition.reason else ""
            raise InputError(f"{bound} needs {condition}, which fails{at and ' at '}{at}{why}")


def _holds(formula: Term) -> bool:
    try:
        return is_true(formula)
    except Undefined:
        return False
    except Undecided as error:
        raise InputError(f"cannot check {plain(formula)}: {error}") from None
