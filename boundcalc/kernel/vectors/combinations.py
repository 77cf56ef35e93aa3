"""A vector term as a linear combination of vectors that are not taken apart."""

from __future__ import annotations

from ..instances.folding import folded
from ..meaning.kinds import Kinds
from ..terms import ONE, ZERO, Term, num

Combination = list[tuple[Term, Term]]  # coefficients and vectors; a vector may come more than once


def combination(vector: Term, kinds: Kinds) -> Combination:
    """`x - eta*(g + h)` is [(1, x), (-eta, g), (-eta, h)]. A sum over an index stays one vector."""
    if vector is ZERO:
        return []
    if vector.op == "add":
        return [pair for arg in vector.args for pair in combination(arg, kinds)]
    if vector.op == "neg":
        return scaled(num(-1), combination(vector.args[0], kinds))
    if vector.op == "div":
        return [(folded("div", [c, vector.args[1]]), part) for c, part in combination(vector.args[0], kinds)]
    if vector.op == "mul":
        (inside,) = filter(kinds.is_vector, vector.args)
        factors = [arg for arg in vector.args if arg is not inside]
        return scaled(folded("mul", factors), combination(inside, kinds))
    return [(ONE, vector)]


def scaled(factor: Term, pairs: Combination) -> Combination:
    return [(folded("mul", [factor, c]), part) for c, part in pairs]


def spelled(pairs: Combination) -> Term:
    return folded("add", [-part if c is num(-1) else folded("mul", [c, part]) for c, part in pairs])
