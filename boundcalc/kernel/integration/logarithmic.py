"""The change of variable x = exp(u), written so that balls stay narrow."""

from __future__ import annotations

from typing import Any

from flint import fmpq

from ..ball import Point
from ..context import EMPTY
from ..errors import Undecided
from ..functions import exp, log
from ..sorts import scalar_sort
from ..terms import BINDERS, HALF, ONE, Term, make, num, product, total


def in_logarithm(body: Term, x: Term) -> Term:
    """body(exp(u))*exp(u), with x as the name for u. Where it is defined, so is the body.

    Each part is kept as exp(d*u) times the rest, so 1/((x + 2)*log(x)^2) becomes 1/((1 + 2*exp(-u))*u^2).
    """
    degree, rest = _split(body, x)
    return _joined(degree + 1, rest, x)


def _joined(degree: Any, rest: Term, u: Term) -> Term:
    if not degree:
        return rest
    return exp(num(degree) * u) if rest is ONE else exp(num(degree) * u) * rest


def _is_polynomial(node: Term, x: Term) -> bool:
    """In x and 1/x, with rational coefficients."""
    if node.op == "pow":
        power = node.args[1]
        return power.op == "num" and power.value in range(2, 5) and _is_polynomial(node.args[0], x)
    if node.op == "div":
        top, bottom = node.args
        return (bottom is x or (bottom.op == "num" and bottom.value != 0)) and _is_polynomial(top, x)
    return node.op in ("num", "var", "add", "mul", "neg") and all(_is_polynomial(a, x) for a in node.args)


def _split(node: Term, x: Term, expand: bool = True) -> tuple[Any, Term]:
    op = node.op
    if not node.free:
        return fmpq(0), node
    if node is x:
        return fmpq(1), ONE
    if op == "add" and expand and _is_polynomial(node, x):  # so that 1 - (1 - 1/x)^2 loses its ones
        return _split(EMPTY.normal(node).term, x, expand=False)
    if op == "sqrt":
        return _split(node.args[0] ** HALF, x)
    if op in BINDERS:
        raise Undecided(f"{op} cannot be integrated numerically")
    parts = [_split(arg, x) for arg in node.args]
    degree, rest = parts[0]
    if op == "add":
        top = max(d for d, _ in parts)
        return top, total(_joined(d - top, r, x) for d, r in parts)
    if op == "mul":
        return sum(d for d, _ in parts), product(r for _, r in parts if r is not ONE)
    if op == "neg":
        return degree, -rest
    if op == "div":
        return degree - parts[1][0], rest if parts[1][1] is ONE else rest / parts[1][1]
    if op == "log" and degree:
        return fmpq(0), num(degree) * x if rest is ONE else num(degree) * x + log(rest)
    if op == "pow" and (power := _rational(node.args[1])) is not None:
        return degree * power, ONE if rest is ONE else rest ** num(power)
    if op == "pow" and degree and node.args[1].free:
        return fmpq(0), exp(_joined(*parts[1], x) * _split(log(node.args[0]), x)[1])
    return fmpq(0), make(op, *(_joined(d, r, x) for d, r in parts))


def _rational(term: Term) -> Any:
    number = None if term.free or not scalar_sort(term) else Point({}).value(term)
    return number if type(number) is fmpq else None
