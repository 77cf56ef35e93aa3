"""The plain spellings that take more than terms, such as `sum(a[t], t, 1, T)` and `norm(x; p)`."""

from __future__ import annotations

from ...kernel.operators import APPROACH, BINDERS, OPERATORS, TERM
from ...kernel.terms import INF, ONE, ZERO, Term, make, num, total, var
from ..read.tree import FORMULA_CALLS, Node, cells_of, holds_formula, is_group, items_of, names_in, peeled
from .binders import bound_term
from .functions import cells
from .norms import label_of
from .powers import raised
from .scope import Mode, Row, Scope
from .sets import interval_of, limit, named_set
from .symbols import index_name, name_of

_LIMITS = {op for op in BINDERS if APPROACH in OPERATORS[op].over}
_BINDERS = {
    **{op: op for op in BINDERS - _LIMITS if OPERATORS[op].gives == TERM},
    **{"Sum": "sum", "Product": "prod", "Integral": "integral"},
}
_SIDES = {"+": ONE, "-": num(-1)}


def is_construct(name: str) -> bool:
    others = ("norm", "inner", "size", "piecewise", "indicator")
    return name in _BINDERS or name in _LIMITS or name in FORMULA_CALLS or name in others


def read_construct(row: Row, name: str, bracket: Node) -> Term | None:
    """None if the name and bracket are none of these."""
    scope = row.scope
    if bracket.text != "()" or name in scope.defined:
        return None
    if name in _BINDERS and _is_binder(name, bracket, scope):
        value = binder_call(_BINDERS[name], bracket, scope)
    elif name in _LIMITS:
        value = _limit(name, bracket, scope)
    elif name in ("norm", "inner"):
        inside, label = labelled(bracket.children[0], scope)
        value = make(name, *map(scope.term, _counted(name, inside, 1 if name == "norm" else 2)), *label)
    elif name == "size":
        value = make("size", named_set(bracket.children[0], scope, ranged=True))
    elif name == "piecewise":
        test, one, other = _counted(name, bracket.children[0], 3)
        value = make(name, scope.formula(test), scope.term(one), scope.term(other))
    else:
        return None
    return raised(row, value, peeled(row.advance())[1])


def labelled(inside: Node, scope: Scope) -> tuple[Node, list[Term]]:
    """What is before the semicolon in `norm(x; label)`, and the label."""
    if inside.kind != "semicolons" or len(inside.parts) != 2:
        return inside, []
    body, label = inside.parts
    if scope.mode is Mode.PRINTED or items_of(label)[0].kind == "quoted":
        return body, [scope.term(label)]
    return body, label_of([label], scope)


def _counted(name: str, inside: Node, count: int) -> tuple[Node, ...]:
    found = cells_of(inside)
    if len(found) != count:
        raise inside.error(f"wrong number of arguments: {name} takes {count}, not {len(found)}")
    return found


def _is_binder(name: str, bracket: Node, scope: Scope) -> bool:
    """numpy's `maximum(a, b)` is the larger of two numbers."""
    if name not in ("maximum", "minimum") or scope.mode is Mode.PRINTED:
        return True
    found = cells_of(bracket.children[0])
    if len(found) == 4 and (index := name_of(found[1])):
        return any(index in word.split("_") for word in names_in(found[0]))
    return len(found) == 2 and holds_formula(found[1])


def binder_call(op: str, bracket: Node, scope: Scope) -> Term:
    """`op(body, i, lo, hi)` or `op(body, i in range)`, sympy's `Sum(body, (i, lo, hi))`, or a generator."""
    inside = bracket.children[0]
    inside = inside.children[0] if is_group(inside, "[]") else inside
    body, *rest = inside.parts if inside.kind == "quantified" else cells_of(inside)
    if len(rest) == 1 and is_group(rest[0], "()"):
        rest = list(cells_of(rest[0].children[0]))
    is_membership = len(rest) == 1 and rest[0].kind == "chain" and [s.text for s in rest[0].joints] == ["in"]
    place = rest[0].parts[0] if is_membership else rest[0] if len(rest) == 3 else None
    if place is None or (index := index_name(place, scope)) is None:
        raise bracket.error(f"expected {op}(term, k, lo, hi)")
    low, high = (
        _span(rest[0].parts[1], scope) if is_membership else (limit(rest[1], scope), limit(rest[2], scope))
    )
    with scope.binding([index]):
        value = scope.formula(body) if op == "forall" else scope.term(body)
    return bound_term(op, value, index, low, high, bracket, scope)


def _span(node: Node, scope: Scope) -> tuple[Term, Term]:
    items = items_of(node)
    if items[0].text == "range" and len(items) == 2 and is_group(items[1], "()") and scope.mode is Mode.TYPED:
        ends = [scope.term(cell) for cell in cells(items[1])]
        if len(ends) > 2:
            raise node.error("unsupported: a range with a step")
        last = ends[-1]
        before = total(last.args[:-1]) if last.op == "add" and last.args[-1] is ONE else last - 1
        return ends[0] if len(ends) == 2 else ZERO, before
    if (span := interval_of(node, scope)) is not None:
        return span.limits(bool(span.whole))
    members = named_set(node, scope, ranged=True)
    return members, members


def _limit(op: str, bracket: Node, scope: Scope) -> Term:
    found = cells_of(bracket.children[0])
    is_sided = len(found) == 4 and found[3].kind == "side"
    if not (len(found) == 3 or is_sided) or (index := index_name(found[1], scope)) is None:
        raise bracket.error(f'expected {op}(term, x, point), or {op}(term, x, point, "+") for one side')
    point = limit(found[2], scope)
    with scope.binding([index]):
        body = scope.term(found[0])
    side = _SIDES[found[3].text] if is_sided and point not in (INF, -INF) else ZERO
    return make(op, body, var(index), point, side)
