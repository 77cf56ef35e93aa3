"""A statement with its hypotheses, definitions and given numbers, read together as one claim."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from ...kernel.errors import InputError
from ...kernel.terms import Term
from ..values import read_name, read_value
from ..write.plain import plain
from .assembly import Problem as Problem
from .assembly import assemble
from .expansion import Resolver
from .formulas import require_formula, require_term
from .lets import assignments, listed, read_lets
from .texts import Declared, read_texts

_LISTED_NAME = re.compile(r"`[^`]+`|(?:\{[^{}]*\}|\([^()]*\)|[^\s,])+")


def read_problem(
    statement: Any,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    given: Any = None,
    resolve: Resolver | None = None,
    *,
    random: Any = None,
    vectors: Any = None,
    constants: Any = None,
    coinciding: bool = False,
) -> Problem:
    """Read a relation and all that goes with it. `resolve` gives the bound that a dotted id stands for.

    >>> [plain(h) for h in read_problem("a*b > 0", where="a, b > 0").claim.hypotheses]
    ['a > 0 and b > 0']
    """
    kinds = {"random": random, "vectors": vectors, "constants": constants, "coinciding": coinciding}
    return read_together([statement], require_formula, where, integers, let, given, resolve, **kinds)[0]


def read_expression(
    statement: Any,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    given: Any = None,
    resolve: Resolver | None = None,
    *,
    random: Any = None,
    vectors: Any = None,
    constants: Any = None,
) -> Problem:
    """As `read_problem`, for an expression that has a value.

    >>> plain(read_expression("h(2)", let={"h(u)": "u*log(u)"}).term)
    '2*log(2)'
    """
    kinds = {"random": random, "vectors": vectors, "constants": constants}
    return read_together([statement], require_term, where, integers, let, given, resolve, **kinds)[0]


def read_together(
    statements: Sequence[Any],
    require: Callable[[Term], Term],
    where: Any,
    integers: Any,
    let: Any,
    given: Any,
    resolve: Resolver | None,
    more_to_come: bool = False,
    *,
    random: Any = None,
    vectors: Any = None,
    constants: Any = None,
    sequences: Any = None,
    coinciding: bool = False,
) -> list[Problem]:
    """Several statements, or links of a chain, that share their names and hypotheses.

    What is written beside one statement is a hypothesis of that one alone. With `more_to_come`, a name in
    `integers` or `given` need not have occurred yet. `sequences` are stems to take for sequences in any case.
    With `coinciding`, so is `a` in `a_t <= a_1` where t is a variable: a counterexample must not have t = 1.
    """
    kinds = map(read_integers, (integers, random, vectors, constants, sequences))
    declared = Declared(_read_given(given), coinciding, *kinds)
    texts = read_texts(statements, require, listed(where), read_lets(let), declared)
    return assemble(texts, resolve, more_to_come)


def read_integers(integers: Any) -> list[str]:
    names: list[Any] = []
    for item in listed(integers):
        names += _LISTED_NAME.findall(item) if isinstance(item, str) else [item]
    return [name if isinstance(name, str) and name.startswith("`") else read_name(name) for name in names]


def _read_given(given: Any) -> dict[str, Term]:
    numbers: dict[str, Term] = {}
    for key, value in assignments(given, "given"):
        name = read_name(key)
        try:
            term = read_value(value)
        except InputError as error:
            raise InputError(f"in the value of {name}: {error}") from None
        if term.free:
            raise InputError(f"{name} = {plain(term)} is not a number; use `let` to define it by a formula")
        if numbers.setdefault(name, term) is not term:
            raise InputError(f"{name} is given twice")
    return numbers
