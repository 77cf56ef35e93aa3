"""Expansions of the functions other than exp and log, whose arguments are known to lie in their domains."""

from __future__ import annotations

from collections.abc import Callable
from math import factorial
from typing import TYPE_CHECKING

from flint import fmpq

from ..calculus import derivative, smooth
from ..errors import Undecided
from ..functions import FUNCTIONS, exp, log
from ..interval import NIL
from ..terms import HALF, INF, PI, ZERO, Term, fresh, make, num, rel, substitute, total
from .expansions import BOUNDED, Arithmetic, Cancelled, Expansion

if TYPE_CHECKING:
    from .germs import Germs


def expand_function(germs: Germs, node: Term, arithmetic: Arithmetic) -> Expansion:
    op, x, length = node.op, node.args[-1], arithmetic.length
    if (equal := _rewritten(germs, node)) is not None:
        return germs.expand(equal, length)
    if op in ("floor", "ceil"):
        return _rounded(germs, node, arithmetic)
    try:
        centre = germs.limit(x)
    except Undecided:
        if op in ("sin", "cos"):
            return BOUNDED
        raise
    if op in ("sin", "cos") and centre in (INF, -INF):
        return BOUNDED
    if centre is -INF and op in _REFLECTIONS:
        return germs.expand(_REFLECTIONS[op] - make(op, -x), length)
    if centre is INF and op == "atan":
        return germs.expand(PI / 2 - make(op, 1 / x), length)
    if centre is ZERO and op == "loggamma":
        return germs.expand(make(op, x + 1) - log(x), length)
    if (centre is INF and op in _AT_INFINITY) or (centre is ZERO and op == "Wm1"):
        main, error = _lambert(-x, -1) if op == "Wm1" else _AT_INFINITY[op](x, length)
        return arithmetic.add(germs.expand(main, length), Expansion((), germs.size(error)))
    if centre in (INF, -INF) or any(germs.name in arg.free for arg in node.args[:-1]):
        raise Undecided(f"{op} has no expansion there")
    return _taylor(germs, node, centre, arithmetic)


def _rewritten(germs: Germs, node: Term) -> Term | None:
    """An equal term, for all large values, without this function."""
    op, args = node.op, node.args
    if definition := FUNCTIONS[op].definition:
        return definition(*args)
    if op == "abs":
        return args[0] if germs.is_nonnegative(args[0]) else -args[0]
    if op in ("min", "max"):
        return args[0] if germs.is_nonnegative(args[0] - args[1]) == (op == "max") else args[1]
    if op == "factorial":
        return exp(make("loggamma", args[0] + 1))
    if op == "binomial":
        n, k = args
        germs.confirm(make("and", rel(k, ">=", 0), rel(k, "<=", n)))
        return make("factorial", n) / (make("factorial", k) * make("factorial", n - k))
    if op == "kl":
        p, q = args
        return total(a * log(a / b) for a, b in ((p, q), (1 - p, 1 - q)) if germs.sign(a) != NIL)
    return None


def _rounded(germs: Germs, node: Term, arithmetic: Arithmetic) -> Expansion:
    """Rounding moves a large number by at most 1, and is constant on either side of a finite limit."""
    x, length = node.args[0], arithmetic.length
    if germs.far.is_whole(germs.far.normal(x)):
        return germs.expand(x, length)
    if node.op == "ceil":
        return germs.expand(-make("floor", -x), length)
    try:
        whole = make("floor", limit := germs.limit(x))
        if limit not in (INF, -INF):
            is_below = germs.truth(rel(x, "<", whole))
            if is_below is not None:
                return germs.expand(whole - 1 if is_below else whole, length)
    except Undecided:
        pass
    return arithmetic.add(germs.expand(x, length), BOUNDED)


def _taylor(germs: Germs, node: Term, centre: Term, arithmetic: Arithmetic) -> Expansion:
    x = fresh("x", node.free | germs.context.variables)
    slope = make(node.op, *node.args[:-1], x)
    for condition in smooth(slope, x.free):
        germs.need(substitute(condition, {x.value: centre}))
    coefficients = []
    for k in range(arithmetic.length):
        coefficients.append(germs.parameter(substitute(slope, {x.value: centre}) / factorial(k)))
        slope = germs.context.normal(derivative(slope, x.value)).term
    large, _, small = arithmetic.parts(germs.expand(node.args[-1] - centre, arithmetic.length))
    if large.terms:
        raise Cancelled
    return arithmetic.taylor(coefficients, small)


def _stirling(x: Term, length: int) -> tuple[Term, Term]:
    series = (num(fmpq.bernoulli(2 * k) / (2 * k * (2 * k - 1))) / x ** (2 * k - 1) for k in range(1, length))
    return total([(x - HALF) * log(x), -x, log(2 * PI) / 2, *series]), x ** (1 - 2 * length)


def _gaussian_tail(x: Term, length: int) -> tuple[Term, Term]:
    parts = [exp(-(x**2)) / (x * PI**HALF)]
    for k in range(length):
        parts.append(parts[-1] * num(-(2 * k + 1), 2) / x**2)
    return total(parts[:-1]), parts[-1]


def _lambert(x: Term, sign: int) -> tuple[Term, Term]:
    """W(x) for large x, or with the sign -1 the lower branch at -x for small x."""
    first = log(x)
    second = log(sign * first)
    return first - second + second / first, (second / first) ** 2


_REFLECTIONS = {"erfc": num(2), "atan": ZERO}  # f(x) + f(-x)
_AT_INFINITY: dict[str, Callable[[Term, int], tuple[Term, Term]]] = {  # a main part, and its error's order
    "loggamma": _stirling,
    "erfc": _gaussian_tail,
    "W": lambda x, _: _lambert(x, 1),
}
