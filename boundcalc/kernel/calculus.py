"""Derivatives, and the conditions under which a term is defined or differentiable."""

from __future__ import annotations

from functools import lru_cache

from .errors import Undecided
from .functions import FUNCTIONS, TOTAL, domain, log
from .terms import (
    FALSE,
    INF,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    conjuncts,
    make,
    num,
    product,
    rel,
    subterms,
    total,
)

_OBLIGATIONS = ("forall", "converges")  # the formulas in which `conditions` says that a sum is defined


@lru_cache(maxsize=1 << 11)
def derivative(term: Term, name: str) -> Term:
    """The partial derivative. It is defined and right wherever the conditions `smooth` hold."""
    op, args = term.op, term.args
    if name not in term.free:
        return ZERO
    if op == "var":
        return ONE
    if op == "add":
        return total(derivative(arg, name) for arg in args if name in arg.free)
    if op == "neg":
        return -derivative(args[0], name)
    if op == "mul":
        moving = [i for i, arg in enumerate(args) if name in arg.free]
        return total(_chained(product(args[:i] + args[i + 1 :]), args[i], name) for i in moving)
    if op == "div":
        return derivative(args[0] * args[1] ** -1, name)
    if op == "pow":
        base, power = args
        if name in power.free:
            return term * derivative(power * log(base), name)
        if power is ZERO:
            return ZERO
        return _chained(
            power * base ** (num(power.value - 1) if power.op == "num" else power - 1), base, name
        )
    function = FUNCTIONS.get(op)
    if function and function.definition:
        return derivative(function.definition(*args), name)
    if function and function.derivative:
        return _chained(function.derivative(*args), args[-1], name)
    raise Undecided(f"{op} has no derivative")


def _chained(outer: Term, inner: Term, name: str) -> Term:
    slope = derivative(inner, name)
    return outer if slope is ONE else outer * slope


@lru_cache(maxsize=1 << 10)
def conditions(term: Term) -> tuple[tuple[Term, Term], ...]:
    """`(subterm, formula)` pairs that hold exactly where a term, or each term of a formula, is defined.

    Inner ones come first, so each formula is defined wherever those before it hold.
    Raises `Unsupported` for an operator that is not scalar.
    """
    found: dict[Term, Term] = {}
    for node in subterms(term):
        if node.op in TOTAL or node.op in _OBLIGATIONS:
            continue
        parts = conjuncts(domain(node))
        if node.op == "sum":
            parts += [make("forall", inner, *node.args[1:]) for inner in defined(node.args[0])]
            parts += [make("converges", node)] if node.args[3] is INF else []
        for part in parts:
            found.setdefault(part, node)
    return tuple((node, formula) for formula, node in found.items())


def defined(*terms: Term) -> list[Term]:
    return list({formula: None for term in terms for _, formula in conditions(term)})


@lru_cache(maxsize=1 << 10)
def smooth(term: Term, names: frozenset[str]) -> tuple[Term, ...]:
    """Formulas under which a term is infinitely differentiable in `names`, if its other parts are defined."""
    parts = all_of(_smooth_node(node, names) for node in subterms(term) if node.free & names)
    return tuple(conjuncts(parts))


def _smooth_node(node: Term, names: frozenset[str]) -> Term:
    if node.op in FUNCTIONS:
        return all_of([domain(node), FUNCTIONS[node.op].smooth(*node.args)])
    if node.op == "pow":
        base, power = node.args
        return domain(node) if power.op == "num" and power.value.q == 1 else rel(base, ">", 0)
    return domain(node) if node.op == "div" else TRUE if node.op in TOTAL else FALSE


def continuous(term: Term, name: str) -> bool:
    """Whether a term is continuous in a variable all over its domain. x^y is not, at 0^0."""
    return all(_continuous_node(node, name) for node in subterms(term) if name in node.free)


def _continuous_node(node: Term, name: str) -> bool:
    if node.op in FUNCTIONS:
        return FUNCTIONS[node.op].continuous
    if node.op == "pow":
        return name not in node.args[1].free
    return node.op == "div" or node.op in TOTAL
