"""Solves an equation for a name that occurs once, or only linearly."""

from __future__ import annotations

from collections.abc import Callable

from ..kernel.functions import exp, log
from ..kernel.terms import ONE, ZERO, Term, num, product, substitute, total

_INVERSES: dict[str, Callable[[Term], Term]] = {
    "neg": lambda y: -y,
    "log": exp,
    "exp": log,
    "sqrt": lambda y: y**2,
    "log2": lambda y: num(2) ** y,
    "log10": lambda y: num(10) ** y,
}


def isolate(relation: Term, name: str) -> Term | None:
    """A value of `name` at which the two sides meet. Of two roots of a power it gives the positive one.

    >>> from boundcalc.syntax import parse_formula, plain
    >>> plain(isolate(parse_formula("log(c*x) <= y"), "c"))
    'exp(y)/x'
    """
    side, value = relation.args
    if name in value.free:
        side, value = (side - value, ZERO) if name in side.free else (value, side)
    while side.op != "var":
        inner = [arg for arg in side.args if name in arg.free]
        if len(inner) != 1:
            if not inner or not _is_linear(side, name):
                return None
            at_zero = substitute(side, {name: ZERO})
            return (value - at_zero) / (substitute(side, {name: ONE}) - at_zero)
        undone = _undo(side, inner[0], value)
        if undone is None:
            return None
        side, value = inner[0], undone
    return value if side.value == name else None


def _undo(node: Term, inner: Term, value: Term) -> Term | None:
    others = [arg for arg in node.args if arg is not inner]
    first = node.args[0] is inner
    match node.op:
        case "add":
            return value - total(others)
        case "mul":
            return value / product(others)
        case "div":
            return value * others[0] if first else others[0] / value
        case "pow":
            return value ** (1 / others[0]) if first else log(value) / log(others[0])
    return _INVERSES[node.op](value) if node.op in _INVERSES else None


def _is_linear(term: Term, name: str) -> bool:
    inner = [arg for arg in term.args if name in arg.free]
    alone = term.op in ("mul", "div") and len(inner) == 1 and (term.op == "mul" or inner[0] is term.args[0])
    return not inner or ((alone or term.op in ("add", "neg")) and all(_is_linear(a, name) for a in inner))
