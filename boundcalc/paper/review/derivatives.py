r"""Derivatives worked out: `\frac{d}{dx}` before a formula, and `f'(x)` where the text defines f."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...kernel.calculus import derivative
from ...kernel.errors import Undecided
from ...kernel.terms import (
    INF,
    ONE,
    ZERO,
    Term,
    application,
    fresh,
    make,
    product,
    substitute,
    subterms,
    total,
)
from ...kernel.terms import replace as put
from ...syntax.elaborate.arrays import key_of
from ...syntax.elaborate.factors import DERIVATIVE
from .facts import Fact, depends_on
from .quantities import has_means, members
from .roles import Role

_KINKED = ("abs", "min", "max", "floor", "ceil", "piecewise", "indicator")
_PRIMED = re.compile(r"([A-Za-z]+)((?:_prime)+)((?:\[[#,]+\])?\(#\))")


def worked_out(step: Term, facts: Sequence[Fact]) -> tuple[dict[Term, Term], list[Fact]]:
    """The value of each derivative in it, and the definitions that those come from."""
    values, used = dict[Term, Term](), list[Fact]()
    for node in sorted(members(step), key=repr):
        if node.args[0].value == DERIVATIVE:
            slope = _slope(node.args[2], node.args[1], facts)
        elif (primed := _PRIMED.fullmatch(node.args[0].value)) and not _definition(node, facts):
            definition = _definition(application(primed[1] + primed[3], *node.args[1:]), facts)
            if (
                definition is None
                or (point := definition.formula.args[0].args[-1]).value not in definition.general
            ):
                continue
            slope = definition.formula.args[1]
            for _ in range(primed[2].count("prime")):
                slope = slope and _slope(slope, point, facts)
            slope = slope and substitute(slope, {point.value: node.args[-1]})
            used += [definition] * bool(slope)
        else:
            continue
        values |= {node: slope} if slope else {}
    return values, list(dict.fromkeys(used))


def _definition(call: Term, facts: Sequence[Fact]) -> Fact | None:
    """Of that function, at any argument. A derivative that was only asserted is none."""
    heads = ((fact, fact.head) for fact in facts if fact.head and not fact.is_remote)
    found = (fact for fact, head in heads if head.args[:-1] == call.args[:-1])
    return next(
        (fact for fact in found if fact.role is Role.DEFINITION or "_prime" not in call.args[0].value), None
    )


def _slope(term: Term, variable: Term, facts: Sequence[Fact]) -> Term | None:
    """None if some other part of it may move with the variable."""
    is_whole = any(key_of(member) == variable.value for member in members(term))  # it has coordinates
    if variable.op != "var" or is_whole or has_means(term) or depends_on(term, variable.value, facts):
        return None
    return _differentiated(term, variable.value)


def _differentiated(term: Term, name: str) -> Term | None:
    """With all that does not show the name held fixed. None if an unknown function or a kink has the name."""
    if name not in term.free:
        return ZERO
    moving = [place for place, arg in enumerate(term.args) if name in arg.free]
    is_linear = term.op in ("add", "neg") or (len(moving) == 1 and term.op == "mul")
    if is_linear or (moving == [0] and term.op in ("div", "sum") and INF not in term.args):
        slopes = {place: _differentiated(term.args[place], name) for place in moving}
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
