"""Building terms with the arithmetic on rationals done at once. It never changes where a term is defined."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from flint import fmpq

from ..ball import value
from ..errors import Undecided, Undefined
from ..ground import holds
from ..terms import ONE, RELATIONS, ZERO, Term, fold, make, num, product, replace, total

UNDEFINED = ONE / ZERO

_KEPT = frozenset({*RELATIONS, "and", "or", "tuple"})


def folded(op: str, args: Sequence[Term]) -> Term:
    """`make(op, *args)` for a scalar operator, as a number if it is a rational one."""
    if op in ("add", "mul"):
        return _gathered(op, args)
    if op == "neg" and args[0].op == "num":
        return num(-args[0].value)
    if op == "piecewise":
        return _chosen(*args)
    node = make(op, *args)
    if not args or node.free or (op not in ("floor", "ceil") and any(arg.op != "num" for arg in args)):
        return node
    try:
        number = value(node)
    except (Undecided, Undefined):
        return node
    return num(number) if type(number) is fmpq else node


def _chosen(test: Term, first: Term, second: Term) -> Term:
    try:
        truth = None if test.free else holds(test)
    except Undefined:
        return UNDEFINED
    return make("piecewise", test, first, second) if truth is None else first if truth else second


def _gathered(op: str, args: Sequence[Term]) -> Term:
    numbers = [arg for arg in args if arg.op == "num"]
    others = [arg for arg in args if arg.op != "num"]
    if len(numbers) > 1:
        number = numbers[0].value
        for arg in numbers[1:]:
            number = number + arg.value if op == "add" else number * arg.value
        numbers = [num(number)]
    if op == "add":
        return total(others + [arg for arg in numbers if arg is not ZERO])
    return product([arg for arg in numbers if arg is not ONE] + others)


def extreme(op: str, parts: Sequence[Term]) -> Term:
    """The `max` or `min` of any number of terms, as a shallow tree. That of none is undefined."""
    if len(parts) <= 1:
        return parts[0] if parts else UNDEFINED
    middle = len(parts) // 2
    return folded(op, [extreme(op, parts[:middle]), extreme(op, parts[middle:])])


def put(term: Term, values: Mapping[Term, Term], memo: dict[Term, Term] | None = None) -> Term:
    """A scalar term with values for its variables, and the arithmetic on rationals done."""

    def visit(node: Term, args: list[Term]) -> Term:
        if node.op == "sum":
            return replace(node, {name: value for name, value in values.items() if name.value in node.free})
        if not args:
            return values.get(node, node)
        return folded(node.op, args) if node.op not in _KEPT else make(node.op, *args)

    return fold(term, visit, memo)
