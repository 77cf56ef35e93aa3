"""What a step speaks of, and what is left of it once the parts that its two sides share are taken away."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from ...kernel.functions import FUNCTIONS
from ...kernel.operators import OPERATORS
from ...kernel.sorts import scalar_sort
from ...kernel.terms import (
    BINDERS,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    make,
    product,
    substitute,
    subterms,
    total,
    var,
)

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_ARITHMETIC = frozenset({"add", "mul", "neg", "div", "pow", "and", "or", *RELATIONS, *FUNCTIONS})
# Each of these is larger when its first argument is.
_RISING = frozenset(
    {"sum", "prod", "maximum", "minimum", "supremum", "infimum", "integral", "expect", "sqrt"}
)


@lru_cache(maxsize=1 << 12)
def symbols(term: Term) -> frozenset[str]:
    """Its free variables, and the templates of its sequences, functions and opaque terms."""
    nodes = subterms(term, inside_binders=True)
    return term.free | {node.value for node in nodes if node.op == "symbol"}


@lru_cache(maxsize=1 << 13)
def magnitudes(term: Term) -> frozenset[str]:
    """As `symbols`, without those that only serve as an index, an argument or a label."""
    return frozenset(_occurrences(term))


@lru_cache(maxsize=1 << 13)
def _occurrences(term: Term) -> tuple[str, ...]:
    if term.op in ("apply", "set"):
        return (term.args[0].value,)
    if term.op in BINDERS:
        body, index, low, high = term.args
        inside = (name for name in _occurrences(body) if name != index.value)
        return (*inside, *_occurrences(low), *_occurrences(high))
    return sum(map(_occurrences, operands(term)), ()) if term.args else tuple(term.free)


def unmatched(step: Term) -> frozenset[str]:
    """The quantities that stand just once in a relation. No algebra can make such a one cancel."""
    indices = frozenset().union(*(member.free for member in members(step)))
    return frozenset(name for name, count in Counter(_occurrences(step)).items() if count == 1) - indices


def members(term: Term) -> set[Term]:
    """Its applications, such as `x[t]` and `x[t + 1]`."""
    return {node for node in subterms(term, inside_binders=True) if node.op == "apply"}


def is_analytic(node: Term) -> bool:
    """Whether it is an integral, a limit, an order, or an extremum over infinitely many values."""
    if node.op in ("maximum", "minimum", "supremum", "infimum"):
        return node.args[2].op in ("open", "closed")
    return node.op in OPERATORS and OPERATORS[node.op].theory in ("integrals", "asymptotics")


@lru_cache(maxsize=1 << 12)
def has_analysis(term: Term) -> bool:
    """No finite instance can be checked against such a formula."""
    return is_analytic(term) or any(map(has_analysis, term.args))


def operands(node: Term) -> tuple[Term, ...]:
    """The arguments, without the label of an expectation, a norm or an inner product."""
    count = {"expect": 1, "variance": 1, "prob": 1, "norm": 1, "inner": 2}.get(node.op)
    return node.args[:count]


def arithmetic_parts(term: Term) -> set[Term]:
    """The variables, and the largest parts that are not scalar arithmetic."""
    if term.op in _ARITHMETIC:
        return set().union(*map(arithmetic_parts, term.args))
    return {var(name) for name in term.free} if scalar_sort(term) else {term}


def atoms(term: Term) -> set[Term]:
    return set(map(shape, arithmetic_parts(term)))


@lru_cache(maxsize=1 << 13)
def shape(term: Term) -> Term:
    """The same for terms that differ only in bound names, or in how sums and products are arranged."""
    if term.op in ("add", "neg"):
        parts = (shape(part) if sign > 0 else -shape(part) for sign, part in summands(term))
        return total(sorted(parts, key=lambda part: part.rank))
    if term.op in ("mul", "div"):
        parts = (shape(part) if power > 0 else shape(part) ** -1 for power, part in factors(term))
        return product(sorted(parts, key=lambda part: part.rank))
    if term.op in BINDERS:
        body, index, low, high = term.args
        height = sum(node.op in BINDERS for node in subterms(body, inside_binders=True))
        own = var(f"_{height}")
        return make(term.op, shape(substitute(body, {index.value: own})), own, shape(low), shape(high))
    return make(term.op, *map(shape, term.args)) if term.args else term


def summands(term: Term, sign: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op == "add":
        for part in term.args:
            yield from summands(part, sign)
    elif term.op == "neg":
        yield from summands(term.args[0], -sign)
    elif term is not ZERO:
        yield sign, term


def factors(term: Term, power: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op == "mul":
        for part in term.args:
            yield from factors(part, power)
    elif term.op == "div":
        yield from factors(term.args[0], power)
        yield from factors(term.args[1], -power)
    elif term is not ONE:
        yield power, term


def residual(step: Term) -> Term:
    """The fact that a step comes down to, if the factors that its sides share are positive.

    `c*E[X] + b <= c*E[Y] + b` comes down to `X <= Y`. It is shown to the reader, and decides nothing.
    """
    if step.op not in RELATIONS:
        return step
    op, (left, right) = step.op, step.args
    for split, join in ((summands, _sum_of), (factors, product_of)):
        ours, theirs = list(split(left)), list(split(right))
        shared = Counter((k, shape(t)) for k, t in ours) & Counter((k, shape(t)) for k, t in theirs)
        shared = Counter(
            {key: n for key, n in shared.items() if split is summands or not _is_negative(key[1])}
        )
        if shared and (len(ours) > shared.total() or len(theirs) > shared.total()):
            return residual(make(op, join(_without(ours, shared)), join(_without(theirs, shared))))
    if left.op != right.op or not left.args or len(left.args) != len(right.args):
        return step
    differing = [
        i for i, (a, b) in enumerate(zip(left.args, right.args, strict=True)) if shape(a) is not shape(b)
    ]
    if len(differing) != 1 or left.op in ("apply", "prob", "indicator", "norm", "inner", "variance"):
        return step
    trend = _trend(left, differing[0])
    inner = left.args[differing[0]], right.args[differing[0]]
    return residual(make(op if trend > 0 else MIRRORED[op], *inner)) if trend else step


def _trend(node: Term, place: int) -> int:
    if node.op in ("min", "max") or (place == 0 and node.op in _RISING):
        return 1
    if node.op in FUNCTIONS:
        return FUNCTIONS[node.op].trend
    if node.op == "pow":
        return (
            1 if (place == 1 and node.args[0].op == "e") or (place == 0 and _is_positive(node.args[1])) else 0
        )
    return -1 if node.op == "neg" or (node.op == "div" and place == 1) else 0


def _is_positive(term: Term) -> bool:
    return bool(term.op == "num" and term.value > 0)


def _is_negative(term: Term) -> bool:
    return term.op == "neg" or bool(term.op == "num" and term.value < 0)


def _without(parts: list[tuple[int, Term]], shared: Counter[tuple[int, Term]]) -> list[tuple[int, Term]]:
    left, kept = shared.copy(), []
    for weight, part in parts:
        left[weight, shape(part)] -= 1
        if left[weight, shape(part)] < 0:
            kept.append((weight, part))
    return kept


def _sum_of(parts: list[tuple[int, Term]]) -> Term:
    return total(part if sign > 0 else -part for sign, part in parts)


def product_of(parts: list[tuple[int, Term]]) -> Term:
    above, below = (product(part for power, part in parts if power == side) for side in (1, -1))
    return above if below is ONE else above / below
