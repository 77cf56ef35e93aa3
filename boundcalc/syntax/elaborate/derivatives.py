r"""Derivatives in a paper: `\frac{d}{dx}` before a formula, and `f'(x)` where f has one."""

from __future__ import annotations

from ...kernel.calculus import derivative
from ...kernel.errors import Undecided
from ...kernel.terms import INF, ONE, ZERO, Term, fresh, make, product, subterms, total
from ...kernel.terms import replace as put
from ..read.tree import Node, core_of, is_group, items_of, unbraced
from .scope import Row

_KINKED = ("abs", "min", "max", "floor", "ceil", "piecewise", "indicator")


def differentiated(term: Term, name: str) -> Term | None:
    """With all that does not show the name held fixed. None if an unknown function or a kink has the name."""
    if name not in term.free:
        return ZERO
    moving = [place for place, arg in enumerate(term.args) if name in arg.free]
    is_linear = term.op in ("add", "neg") or (len(moving) == 1 and term.op == "mul")
    if is_linear or (moving == [0] and term.op in ("div", "sum") and INF not in term.args):
        slopes = {place: differentiated(term.args[place], name) for place in moving}
        args = [slopes.get(place, ZERO if term.op == "add" else arg) for place, arg in enumerate(term.args)]
        if not all(args):
            return None
        kept = [arg for arg in args if arg and arg is not {"add": ZERO, "mul": ONE}.get(term.op)]
        return (
            total(kept) if term.op == "add" else product(kept) if term.op == "mul" else make(term.op, *kept)
        )
    nodes = list(subterms(term))
    if any(node.op in _KINKED and name in node.free for node in nodes):
        return None
    names: dict[Term, Term] = {}
    for node in (node for node in nodes if node.free and node.args and name not in node.free):
        names[node] = fresh("c", {*term.free, *(other.value for other in names.values())})
    try:
        slope = derivative(put(term, names), name)
    except Undecided:
        return None
    return put(slope, {held: node for node, held in names.items()})


def read_derivative(row: Row, sign: Node) -> Term | None:
    """The row stands after the fraction. A factor after brackets may be outside, and leaves it unread."""
    top, bottom = (items_of(unbraced(child)) for child in sign.children)
    if len(top) != 1 or len(bottom) != 2 or top[0] is not core_of(top[0]) or not row.at_operand():
        return None
    variable, is_last = row.scope.term(bottom[1]), row.end_of_term() == row.place + 1
    if variable.op != "var" or not (is_last or not is_group(core_of(row.item), "()", "[]")):
        return None
    operand = row.product()
    return differentiated(operand, variable.value) if variable.value in operand.free else None
