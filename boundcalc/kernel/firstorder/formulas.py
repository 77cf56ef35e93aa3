"""The shape of first-order terms and formulas, and the conditions under which they are defined.

A relation is true or false where its sides are defined, and otherwise neither. An `or` is true if one branch
is, and false if all are. As a goal, an `and` or a `forall` is false if one part is; as a test, it has a value
only if all parts have.
"""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from ..ball import COMPARE
from ..claim import is_whole
from ..errors import Undecided
from ..functions import FUNCTIONS, domain
from ..sorts import row_of
from ..terms import INF, RELATIONS, Term, any_of, conjuncts, make, negate, rel, substitute

TOTALS = frozenset({"sum", "prod", "maximum", "minimum"})
BEYOND_SCALARS = TOTALS | {"apply", "indicator", "piecewise"}
RESERVED = "_"  # begins the names that the normal form binds and the scalar leaves use, so no free name does
_CONNECTIVES = frozenset({"forall", "converges", "symbol", "open", "closed"})


@lru_cache(maxsize=1 << 12)
def is_first_order(node: Term) -> bool:
    """Whether a well-formed term or formula uses only the operators and the ranges known here."""
    if node.op in TOTALS or node.op == "forall":
        low, high = node.args[2:]
        if is_real(node):
            is_known = node.op == "forall"
        else:
            is_known = low is not -INF and (high is not INF or node.op in ("sum", "forall"))
    elif node.op == "converges":
        is_known = is_series(node.args[0])
    else:
        row = row_of(node.op)
        is_known = node.op in BEYOND_SCALARS | _CONNECTIVES or (row is not None and row.theory == "scalar")
    return is_known and all(map(is_first_order, node.args))


def is_real(binder: Term) -> bool:
    return binder.args[2].op in ("open", "closed")


def is_series(node: Term) -> bool:
    return node.op == "sum" and node.args[3:] == (INF,)


def is_quantified(formula: Term) -> bool:
    if formula.op in ("and", "or"):
        return any(map(is_quantified, formula.args))
    return formula.op not in RELATIONS


def body_at(binder: Term, value: Term) -> Term:
    return substitute(binder.args[0], {binder.args[1].value: value})


def in_range(binder: Term, value: Term) -> list[Term]:
    """The formulas that say that a binder's index takes this value."""
    low, high = binder.args[2:]
    if not is_real(binder):
        return [is_whole(value), rel(low, "<=", value), *([] if high is INF else [rel(value, "<=", high)])]
    ends = ((low, ">", -INF), (high, "<", INF))
    return [
        rel(value, op if end.op == "open" else op + "=", end.args[0])
        for end, op, far in ends
        if end.args[0] is not far
    ]


def gap(relation: Term) -> Term:
    """The side that is said to be larger, less the other."""
    left, right = relation.args
    return right - left if relation.op in ("<", "<=") else left - right


def upright(relation: Term) -> str:
    """How its gap compares with 0."""
    return relation.op.replace("<", ">")


@lru_cache(maxsize=1 << 12)
def conditions(node: Term, necessary: bool = False) -> tuple[Term, ...]:
    """Formulas that are all true exactly where every term in `node` is defined.

    Inner ones come first, so each is true or false wherever those before it are true. With `necessary`, only
    those that are true wherever `node` has a value, which an `or` may have while a branch has none.
    """
    op, args = node.op, node.args
    if op == "or" and necessary:
        return ()
    if op in TOTALS or op == "forall":
        found = _of_binder(node, necessary)
    elif op == "piecewise":
        found = list(conditions(args[0], necessary))
        for branch, chosen_if in ((args[1], True), (args[2], False)):
            found += _guarded(args[0], conditions(branch, necessary), chosen_if)
    elif op == "converges":
        found = list(conditions(args[0], necessary)[:-1])
    else:
        found = [condition for arg in args for condition in conditions(arg, necessary)]
        found += conjuncts(domain(node)) if op in FUNCTIONS or op in ("div", "pow") else []
    return tuple({formula: None for formula in found if not _is_numeric_truth(formula)})


def _of_binder(node: Term, necessary: bool) -> list[Term]:
    """A total needs whole limits. A `forall` takes the integers between any two."""
    body, index, low, high = node.args
    found = [*conditions(low, necessary), *conditions(high, necessary)]
    found += [is_whole(limit) for limit in (low, high) if limit is not INF and node.op != "forall"]
    found += [rel(low, "<=", high)] if node.op in ("maximum", "minimum") else []
    found += [make("forall", inner, index, low, high) for inner in conditions(body, necessary)]
    return [*found, make("converges", node)] if is_series(node) else found


def _guarded(test: Term, needs: tuple[Term, ...], chosen_if: bool) -> list[Term]:
    if needs and is_quantified(test):
        raise Undecided("a quantified test guards a term that may be undefined")
    return [any_of([negate(test) if chosen_if else test, need]) for need in needs]


def _is_numeric_truth(formula: Term) -> bool:
    if formula.op not in RELATIONS or formula.args[1].op != "num":
        return False
    left, right = formula.args
    if formula is is_whole(right):
        return bool(right.value.q == 1)
    return left.op == "num" and bool(COMPARE[formula.op](left.value, right.value))


def implied(node: Term) -> tuple[Term, ...]:
    """The conditions that hold where a term is defined, or a formula is true."""
    if node.op == "and":
        return tuple(condition for part in node.args for condition in implied(part))
    with suppress(Undecided):
        return conditions(node, True)
    return ()
