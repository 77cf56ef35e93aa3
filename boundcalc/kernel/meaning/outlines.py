"""A term as an unknown function of its plain parts: x[t + 1] - u is a function of t + 1."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from ..terms import BINDERS, Term, var
from .kinds import MEASURES

# The parts of these are not all terms, or mean something else when taken out.
_WHOLE = frozenset({*BINDERS, *MEASURES, "var", "indicator", "piecewise", "size", "norm", "inner"})


def outline(node: Term, is_kept: Callable[[Term], bool], parts: list[Term]) -> Hashable:
    """The tree with a hole for each part that is not kept. Those parts are added to `parts`, in order.

    Terms with the same outline and equal parts are equal. A term with a kept part must be kept itself,
    unless its value does not depend on that part's, as E[X] does not on the value of X.
    """
    if node.op == "symbol":
        return node
    if not is_kept(node):
        parts.append(node)
        return None
    if node.op in _WHOLE:
        parts += [name for name in map(var, sorted(node.free)) if not is_kept(name)]
        return node
    return node.op, *(outline(arg, is_kept, parts) for arg in node.args)
