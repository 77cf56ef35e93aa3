"""Readings that each text allows but the whole problem makes doubtful."""

from __future__ import annotations

import re
from collections.abc import Iterable, Set

from ...kernel.errors import InputError
from ...kernel.terms import PI, RELATIONS, E, Term, conjuncts
from ..read.cursor import Scope
from ..read.spelling import GREEK_NAMES, SHORT_GREEK
from ..write.plain import plain
from .names import twin_key

_RUN_TOGETHER = ("log", "ln", "sqrt", "exp", "sin", "cos")
_APPLIED_TO_NUMBER = re.compile("(log|ln|sqrt)([0-9]+)")
_LONGEST_RUN = 40


def refuse_twins(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in sorted(names):
        if (other := seen.setdefault(twin_key(name), name)) != name:
            raise InputError(f"near twins: {other} and {name} would be two variables; use one spelling")


def refuse_doubtful_brackets(scope: Scope, variables: Set[str], mentioned: Set[str]) -> None:
    """`h(1 - p)` is a product only if `h` is a variable elsewhere; `W(1 + x)` a call only if it is not."""
    for name, error in scope.multiplied.items():
        if name not in mentioned:
            raise error
    for name, error in scope.applied.items():
        if name in variables:
            raise error


def refuse_split_names(scope: Scope, variables: Set[str]) -> None:
    for run in sorted(scope.split.keys() & variables - GREEK_NAMES - {"eps"}):
        raise InputError(
            f"ambiguous: {run} is a variable elsewhere, but in LaTeX its letters multiply;"
            f" write \\mathrm{{{run}}} in {scope.split[run][:80]}"
        )


def refuse_joined_names(unconstrained: Set[str], variables: Set[str]) -> None:
    """`ab` beside `a` and `b`, or `logn` beside `n`, is seldom a new variable."""
    for name in sorted(unconstrained - GREEK_NAMES - SHORT_GREEK.keys()):
        if applied := _APPLIED_TO_NUMBER.fullmatch(name):
            raise InputError(
                f"ambiguous: {name} is a variable here; write {applied[1]}({applied[2]}) for the number"
            )
        if not 1 < len(name) <= _LONGEST_RUN:
            continue
        inside = {name[i:j] for j in range(len(name) + 1) for i in range(j)} - {name}
        known = sorted(
            (part for part in inside if part in variables or part in _RUN_TOGETHER), key=len, reverse=True
        )
        parts = re.findall("|".join(map(re.escape, known)), name) if set(name) <= set("".join(known)) else []
        if "".join(parts) == name and parts[-1] not in _RUN_TOGETHER:
            raise InputError(
                f"ambiguous: {name} is one variable, or {' '.join(parts)}; put spaces or * between the parts,"
                f" or add a hypothesis on {name} such as '{name} in R'"
            )


def refuse_bounds_on_constants(hypotheses: Iterable[Term]) -> None:
    for part in (c for hypothesis in hypotheses for c in conjuncts(hypothesis)):
        if part.op in RELATIONS and not part.free and (constants := {E, PI} & set(part.args)):
            raise InputError(
                f"{plain(constants.pop())} is always the constant, so {plain(part)} constrains nothing;"
                " give the variable another name"
            )
