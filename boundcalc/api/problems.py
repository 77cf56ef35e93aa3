"""Reads what a user asks, with catalogue ids resolved."""

from __future__ import annotations

from typing import Any

from ..kernel.errors import InputError
from ..syntax import Definition, Problem, read_problem


def problem(
    statement: Any,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    given: Any = None,
    *,
    random: Any = None,
    vectors: Any = None,
    constants: Any = None,
    coinciding: bool = False,
) -> Problem:
    try:
        return read_problem(
            statement,
            where=where,
            integers=integers,
            let=let,
            given=given,
            resolve=resolve,
            random=random,
            vectors=vectors,
            constants=constants,
            coinciding=coinciding,
        )
    except InputError as error:
        # The parser's frames would bury the message in a REPL.
        raise error.with_traceback(None) from None


def resolve(name: str) -> Definition | None:
    """The catalogue's bound of this id. Every id has a dot, so other claims never load the catalogue."""
    if "." not in name:
        return None
    from ..catalogue import resolve as look_up

    return look_up(name)
