"""What the two sides of a relation share as they are written, and what is left without it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..kernel.functions import FUNCTIONS
from ..kernel.terms import (
    BINDERS,
    MIRRORED,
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

# Each of these is larger when its first argument is.
_RISING = frozenset(
    {"sum", "prod", "maximum", "minimum", "supremum", "infimum", "integral", "expect", "sqrt"}
)

Parts = list[tuple[int, Term]]  # terms with their signs, or factors with their powers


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


class Layer(NamedTuple):
    """A relation with one layer that its sides share taken off."""

    inner: Term
    factor: Term | None  # by which the difference of its sides is multiplied; None for a function or a binder


def peeled(step: Term) -> Layer | None:
    """Without the terms or the factors that its sides share, or else a monotone operator around both."""
    if step.op not in RELATIONS:
        return None
    op, (left, right) = step.op, step.args
    for split, join in ((summands, _sum_of), (factors, product_of)):
        ours, theirs = list(split(left)), list(split(right))
        shared = Counter((k, shape(t)) for k, t in ours) & Counter((k, shape(t)) for k, t in theirs)
        shared = Counter(
            {key: n for key, n in shared.items() if split is summands or not _is_negative(key[1])}
        )
        if shared and (len(ours) > shared.total() or len(theirs) > shared.total()):
            (own, common), (other, _) = _parted(ours, shared), _parted(theirs, shared)
            return Layer(make(op, join(own), join(other)), ONE if split is summands else join(common))
    if left.op != right.op or not left.args or len(left.args) != len(right.args):
        return None
    differing = [
        i for i, (a, b) in enumerate(zip(left.args, right.args, strict=True)) if shape(a) is not shape(b)
    ]
    if len(differing) != 1 or not (trend := _trend(left, differing[0])):
        return None
    inner = left.args[differing[0]], right.args[differing[0]]
    return Layer(make(op if trend > 0 else MIRRORED[op], *inner), None)


def residual(step: Term) -> Term:
    """The fact that a step comes down to, if the factors that its sides share are positive.

    `c*E[X] + b <= c*E[Y] + b` comes down to `X <= Y`. It is shown to the reader, and decides nothing.
    """
    while layer := peeled(step):
        step = layer.inner
    return step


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


def _parted(parts: Parts, shared: Counter[tuple[int, Term]]) -> tuple[Parts, Parts]:
    """Those that are not shared, and those that are."""
    left, own, common = shared.copy(), Parts(), Parts()
    for weight, part in parts:
        left[weight, shape(part)] -= 1
        (own if left[weight, shape(part)] < 0 else common).append((weight, part))
    return own, common


def _sum_of(parts: Parts) -> Term:
    return total(part if sign > 0 else -part for sign, part in parts)


def product_of(parts: Parts) -> Term:
    above, below = (product(part for power, part in parts if power == side) for side in (1, -1))
    return above if below is ONE else above / below
