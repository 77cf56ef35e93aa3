"""The one check that a term is well formed. All that it knows of an operator comes from the table."""

from __future__ import annotations

import re
from functools import cache

from .functions import FUNCTIONS
from .operators import (
    ANYTHING,
    APPROACH,
    BETWEEN,
    INDEX,
    INTERVAL,
    LABEL,
    LIMIT,
    NAMED_SET,
    OPERATORS,
    SYMBOL,
    TERM,
    VARIABLE,
    Operator,
)
from .terms import INF, ONE, RELATIONS, ZERO, Term, num

MALFORMED = ""

_MINUS_INF = -INF
_SIDES = (ONE, num(-1), ZERO)
_ENDS = ("open", "closed")
# a[#], l[#,#], N[#](#), f(#); or the LaTeX of an opaque term between backquotes
_TEMPLATE = re.compile(r"[^\W\d][^\[\]#`\s]*(?:\[#(?:,#)*\]|\(#(?:,#)*\))*|`[^`]+`")


def sort_of(node: Term) -> str:
    """`TERM`, `FORMULA` or another sort; or `MALFORMED`, which is false, if any part breaks the table.

    >>> from .terms import application, make, var
    >>> sort_of(application("a[#]", var("t"))), sort_of(application("a[#]")), sort_of(make("log"))
    ('t', '', '')
    """
    return (node.sort or _checked(node))[0]


def scalar_sort(node: Term) -> str:
    """As `sort_of`, but `MALFORMED` too for whatever the scalar rules do not cover."""
    sort, is_scalar = node.sort or _checked(node)
    return sort if is_scalar else MALFORMED


def range_kind(node: Term) -> str:
    """What the limits of a binder describe: `BETWEEN`, `INTERVAL`, `NAMED_SET`, `APPROACH` or `MALFORMED`."""
    low, high = node.args[-2:]
    if APPROACH in OPERATORS[node.op].over:
        if low in (INF, _MINUS_INF):
            return APPROACH if high is ZERO else MALFORMED
        return APPROACH if sort_of(low) == TERM and high in _SIDES else MALFORMED
    if low.op == "set":
        return NAMED_SET if low is high and sort_of(low) else MALFORMED
    if low.op in _ENDS and high.op in _ENDS:
        fits = (
            sort_of(low) and sort_of(high) and _is_end(low.args[0], _MINUS_INF) and _is_end(high.args[0], INF)
        )
        return INTERVAL if fits else MALFORMED
    return BETWEEN if _is_end(low, _MINUS_INF) and _is_end(high, INF) else MALFORMED


def row_of(op: str) -> Operator | None:
    """The row of an operator, or of a function."""
    return Operator(TERM * FUNCTIONS[op].arity) if op in FUNCTIONS else OPERATORS.get(op)


def _is_end(node: Term, infinity: Term) -> bool:
    return node is infinity or sort_of(node) == TERM


def _checked(node: Term) -> tuple[str, bool]:
    signature = _signature(node.op, len(node.args))
    if node is _MINUS_INF:
        node.sort = LIMIT, False
    elif signature is None:
        node.sort = MALFORMED, False
    else:
        row, takes = signature
        has_sorts = all(map(_has_sort, node.args, takes)) or _compares_a_limit_with_infinity(node)
        fits = has_sorts and _meets_its_own_rule(node, row)
        is_scalar = row.theory == "scalar" and all(map(scalar_sort, node.args))
        node.sort = row.gives if fits else MALFORMED, is_scalar
    return node.sort


@cache
def _signature(op: str, count: int) -> tuple[Operator, str] | None:
    """The row, and one sort for each of `count` arguments."""
    if (row := row_of(op)) is None:
        return None
    takes = row.takes
    if takes.endswith(("*", "?")):
        fixed = takes[:-2]
        extra = count - len(fixed)
        takes = fixed + takes[-2] * (extra if takes[-1] == "*" else min(extra, 1))
    return (row, takes) if len(takes) == count else None


def _has_sort(node: Term, wanted: str) -> bool:
    sort = sort_of(node)
    if wanted in (INDEX, VARIABLE, LABEL):
        return sort == TERM and node.op == ("apply" if wanted == LABEL else "var")
    return sort == wanted or (wanted in (LIMIT, ANYTHING) and sort != MALFORMED)


def _compares_a_limit_with_infinity(node: Term) -> bool:
    if node.op not in RELATIONS:
        return False
    limit, other = node.args[::-1] if node.args[0] in (INF, _MINUS_INF) else node.args
    is_limit = sort_of(limit) == TERM and limit.op in OPERATORS and APPROACH in OPERATORS[limit.op].over
    return is_limit and other in (INF, _MINUS_INF)


def _meets_its_own_rule(node: Term, row: Operator) -> bool:
    if node.op in ("num", "var"):
        return node.value is not None
    if row.gives == SYMBOL:
        return bool(node.value and node.value.isprintable() and _TEMPLATE.fullmatch(node.value))
    if row.takes.startswith(SYMBOL):
        return bool(node.args[0].value.count("#") == len(node.args) - 1)
    if node.op in _ENDS:
        return sort_of(node.args[0]) == TERM or (node.op == "open" and node.args[0] in (INF, _MINUS_INF))
    if node.op == "converges":
        return node.args[0].op == "sum"
    return not row.over or range_kind(node) in row.over
