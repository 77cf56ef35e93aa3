"""Operators of which nothing is known, and what each applies to."""

from __future__ import annotations

from ...kernel.terms import ONE, ZERO, Term, make, num, rel
from ..read.tree import (
    Node,
    core_of,
    is_group,
    peeled,
    row_of,
    unbraced,
)
from .arrays import MATRIX, VECTOR, kind_of, trace
from .functions import BRACKETS, at_function
from .opaque import opaque
from .powers import raised
from .scope import Row, Scope
from .symbols import Symbol, symbol_of

_TRACES = ("tr", "Tr", "trace", "Trace")
_SIGNS = ("sgn", "sign")
SCALAR_VALUED = (*_TRACES, *_SIGNS, "det", "rank", "dim", "deg", "gcd")


def operand_follows(row: Row) -> bool:
    return row.peek().kind not in ("end", "+", "-", "*", "/", "//", "wedge", "vee")


def read_operator(row: Row) -> Term:
    r"""`\operatorname{tr}`, `\nabla`, `\arg\max` and the like: opaque, together with what they apply to."""
    scope, start, first = row.scope, row.place, row.item
    core = core_of(first)
    row.advance()
    row.require_operand(f"the argument of {core.spelt}")
    bracket, marks = peeled(row.item)
    is_bracketed = is_group(bracket, *BRACKETS, "{}")
    if core.text in _TRACES and first is core:
        if not is_bracketed:
            return trace(row.product(), scope)
        row.advance()
        return raised(row, trace(scope.term(bracket.children[0]), scope), marks)
    is_sign = core.text in _SIGNS and first is core and not scope.paper
    if core.kind == "big":
        row.move_to(len(row.items) - 1 if "arg" in core.text else row.end_of_term())
    elif is_bracketed:
        row.advance()
        if is_sign:
            return raised(row, _sign(scope.term(bracket.children[0])), marks)
        term = _with_kind(opaque(row_of([first, bracket]), scope), core, scope)
        return raised(row, term, marks)
    else:
        _skip_operand(row, takes_all=core.text.isalnum())
    if is_sign:
        return _sign(scope.term(row_of(row.items[start + 1 : row.place])))
    *items, last = row.items[start : row.place]
    marks = []
    if (
        core.text == r"\nabla"
        and last.kind == "^"
        and unbraced(last.children[1]).text in (r"\top", "T", "rm", "sf")
    ):
        last, marks = last.children[0], [last]
    return raised(row, _with_kind(opaque(row_of([*items, last]), scope), core, scope), marks)


def _sign(value: Term) -> Term:
    return make("piecewise", rel(value, ">", 0), ONE, make("piecewise", rel(value, "<", 0), num(-1), ZERO))


def as_name(row: Row) -> Symbol | None:
    r"""`\operatorname{Reg}_T` is a name if it applies to nothing, or if `let` defines it."""
    word, scope = core_of(row.item).text, row.scope
    if word.isalnum() and (not operand_follows(row) or word in scope.defined | scope.functions):
        return symbol_of(_renamed(row.item))
    return None


def _renamed(node: Node) -> Node:
    if not node.children:
        return node._replace(kind="name")
    return node._replace(children=(_renamed(node.children[0]), *node.children[1:]))


def _skip_operand(row: Row, takes_all: bool) -> None:
    r"""`\nabla f(x)` takes one function with its arguments, and `\det AB` all the factors that follow."""
    while core_of(row.item).kind == "operator":
        row.advance()
    first = core_of(row.advance())
    if first.text == "log" and symbol_of(row.item) and is_group(core_of(row.peek()), "()"):
        row.move_to(row.place + 2)  # the score of a density, which a weight may follow
    elif first.kind in ("function", "big"):
        row.move_to(row.end_of_term())
    elif is_group(core_of(row.item), "()"):
        row.advance()
    while takes_all and row.at_operand() and not at_function(row):
        row.advance()


def _with_kind(term: Term, operator: Node, scope: Scope) -> Term:
    template = term.args[0].value
    has_matrix = any(kind_of(arg, scope) == MATRIX for arg in term.args[1:])
    if operator.text == r"\nabla":
        scope.has_arrays = True
        scope.kinds[template] = MATRIX if template.startswith(r"`\nabla^") else VECTOR
    elif operator.text == "diag" or (operator.text not in SCALAR_VALUED and has_matrix):
        scope.kinds[template] = MATRIX
    return term
