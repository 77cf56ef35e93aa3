"""Stronger relations that have a normal form, for a statement that has none as it stands."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import sympy
from sympy import Add, S

from ...kernel.terms import Term, conjuncts, fresh, make, replace, subterms
from ...numerics.space import Space, values
from ...search.algebra import Unsupported, expression, symbol, written
from .normal import sides
from .setting import Setting


def strengthenings(statement: Term, setting: Setting) -> Iterator[list[Term]]:
    """Lists of relations that together imply the statement, the nearest to it first."""
    parts = conjuncts(statement)
    yield parts
    if all(part.op in ("<", "<=", ">", ">=") for part in parts):
        smooth = [piece for part in parts for piece in _smoothed(part, setting)]
        if smooth != parts:
            yield smooth
        with suppress(Unsupported):
            yield [share for part in smooth for share in _shared(part, setting)]


def _smoothed(relation: Term, setting: Setting) -> list[Term]:
    """Without floors, maxima and logarithms of sums, the innermost going last."""
    for node in reversed(list(subterms(relation))):
        if setting.unknown not in node.free or not (choices := _substitutes(node, setting)):
            continue
        below, above = choices
        chosen = below if _helps(node, relation, setting) else above
        if chosen:
            return [piece for new in chosen for piece in _smoothed(replace(relation, {node: new}), setting)]
    return [relation]


def _substitutes(node: Term, setting: Setting) -> tuple[list[Term], list[Term]] | None:
    """Terms whose least is below the node, and terms whose greatest is above it."""
    if node.op in ("floor", "ceil"):
        (u,) = node.args
        return ([u - 1], [u]) if node.op == "floor" else ([u], [u + 1])
    if node.op in ("min", "max"):
        varying = [max(node.args, key=lambda arg: setting.unknown in arg.free)]
        return (list(node.args), varying) if node.op == "min" else (varying, list(node.args))
    if node.op in ("log", "log2", "log10"):
        return _without_sum(node, setting)
    return None


def _without_sum(node: Term, setting: Setting) -> tuple[list[Term], list[Term]] | None:
    """For x >= 1 a sum of powers lies between its top term and the top power times all coefficients."""
    x = symbol(setting.unknown)
    for inner in subterms(node.args[0]):
        if inner.op == "add" and setting.unknown in inner.free:
            with suppress(Unsupported):
                summands = Add.make_args(sympy.expand_mul(expression(inner)))
                parts = [(part / x**k, k) for part in summands for k in [S(part.as_powers_dict().get(x, 0))]]
                top = max(k for _, k in parts) if all(k.is_Rational for _, k in parts) else 0
                if top > 0 and not any(c.has(x) and not c.has(sympy.log) for c, _ in parts):
                    low = Add(*(c for c, k in parts if k == top)) * x**top
                    high = Add(*(c for c, _ in parts if not c.could_extract_minus_sign())) * x**top
                    if len({k for _, k in parts}) > 1:
                        return [replace(node, {inner: written(low)})], [replace(node, {inner: written(high)})]
    return None


def _helps(node: Term, relation: Term, setting: Setting) -> bool:
    """Whether the relation gains when the node grows."""
    claim = setting.claim
    points = Space(claim.variables, [*claim.hypotheses, *setting.conditions], claim.integers).sample(200)
    step = fresh("step", claim.variables)
    gap = replace(relation.args[0] - relation.args[1], {node: node + step})
    change = values(gap, {**points, step.value: np.array(0.5)}) - values(
        gap, {**points, step.value: np.array(0.0)}
    )
    return bool(np.sign(np.nan_to_num(change)).sum() > 0) == (relation.op[0] == ">")


def _shared(relation: Term, setting: Setting) -> list[Term]:
    """Each of k losses gets a k-th of the gain."""
    left, right = map(expression, relation.args)
    gain, losses = sides(
        left - right if relation.op[0] == ">" else right - left, setting, symbol(setting.unknown)
    )
    if len(losses) == 1:
        raise Unsupported("there is nothing to share")
    op = "<=" if "=" in relation.op else "<"
    return [make(op, written(loss), written(gain / len(losses))) for loss in losses]
