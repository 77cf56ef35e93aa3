"""The order in which the kinds of move are thought of."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...kernel.interval import NEGATIVE, NIL, NONZERO, POSITIVE, RELATION
from ...kernel.poly import base_poly, factor, quotient
from ...kernel.terms import FALSE, RELATIONS, rel, var
from ..engine.goal import (
    Attempt,
    Goal,
    Later,
    Move,
    factors_of,
    inner_atoms,
    is_power,
    move,
    weight,
)
from ..engine.tiles import tilings
from ..refute.grids import vanishes
from . import (
    atoms,
    combinations,
    cones,
    dominance,
    estimates,
    homogenising,
    hypotheses,
    identities,
    naming,
    pieces,
    rearranging,
    slopes,
    splits,
    sums,
    taylor,
)


def looks_false(goal: Goal) -> bool:
    formula = goal.sequent.goal
    if formula is FALSE:
        return goal.cloud.size > 3 and bool(goal.cloud.values)
    if formula.op not in RELATIONS:
        return False
    if goal.cloud.size > 3 and not goal.context.sign(goal.poly) & goal.signs:
        return True
    return goal.cloud.contradicts(goal.sequent.fact) or (
        not goal.signs & NIL and vanishes(goal.context, goal.poly)
    )


def first_moves(goal: Goal, last_rule: str) -> Iterator[Move | Later | Attempt]:
    formula, context = goal.sequent.goal, goal.context
    if formula.op == "converges":
        yield from sums.convergence(goal)
    elif formula.op == "or" and formula.args:
        for branch in formula.args:
            share = np.mean(goal.cloud.allows(branch)) if goal.cloud.size else 0
            yield move(3 - 2 * share, "either", branch, penalty=4 - 3 * share)
    elif context.choices:
        yield move(1, "branches", context.choices[0])
        yield move(4, "drop", context.choices[0], penalty=1.2)
    elif formula is FALSE:
        yield from hypotheses.contradictions(goal)
        yield Attempt(combinations.linear(goal), 1)
        yield Attempt(combinations.nonlinear(goal), 4)
    elif goal.poly.constant is not None:
        yield move(goal.size, "have", FALSE)
    else:
        yield from _for_relation(goal, last_rule)


def _for_relation(goal: Goal, last_rule: str) -> Iterator[Move | Later | Attempt]:
    poly, size = goal.poly, goal.size
    if not goal.cloud.size:
        yield move(size / 2, "have", FALSE)
    yield from splits.at_excluded_points(goal)
    if goal.signs == NONZERO:
        side = goal.cloud.side(poly)
        yield move(size, "have", rel(poly.term, "<" if side < 0 else ">", 0))
        yield goal.later(splits.integer_steps, size * 1.5)
        yield goal.later(hypotheses.contrapositives, size * 1.5)
        if not side:
            yield move(size, "cases", rel(poly.term, ">=", 0))
        return
    yield from tilings(goal)
    if last_rule != "reduce":  # these clear denominators themselves, and so were tried on the goal before
        yield from _algebra(goal)
    if goal.is_analytic:
        yield goal.later(taylor.moves, size * (0.1 if goal.bounded(goal.names[0]) else 0.6))
    if any(atom.op in ("sin", "cos") for atom in inner_atoms(poly)):
        yield goal.later(identities.angles, size * (0.1 if len(poly.free) > 1 else 0.6))
    if any(atom.op in ("binomial", "loggamma") for atom in inner_atoms(poly)):
        yield goal.later(identities.single_terms, size * 0.2)
    yield from splits.few_integers(goal)
    yield from splits.for_hypotheses(goal)
    for name in sorted(goal.context.variables - poly.free):
        yield move(size, "forget", var(name))
    yield from atoms.unfoldings(goal)
    if opened := pieces.cases(goal, [poly]):
        yield from opened
        yield goal.later(naming.eliminations, size * 0.7)
        yield goal.later(atoms.generalisations, size * 1.3)
        yield goal.later(splits.integer_steps, size * 2)
        return
    yield from pieces.cases(goal, [fact.poly for fact in goal.context.facts])
    yield from sums.moves(goal)
    unknown = [f for f in factors_of(poly) if goal.context.sign(f) not in (POSITIVE, NEGATIVE)]
    for part in (base_poly(atom) for atom, power in factor(poly)[1] if power < 0 and power % 2 == 1):
        if part in unknown and (side := goal.cloud.side(part)):
            yield move(size / 2, "have", rel(part.scaled(side).term, ">", 0), penalty=0.8)
            return
    reduced = goal.simplified(poly)
    if reduced.primitive[1] != poly.primitive[1]:
        yield move(size * 0.6, "reduce", penalty=0.9)
        if any(k < 0 and a.free for m in poly.parts for a, k in m):
            yield goal.later(slopes.plain, size * 1.2)
        yield goal.later(naming.eliminations, size)
        yield goal.later(estimates.moves, size * 1.6)
        return
    if len(factors := factors_of(poly)) > 1 or (factors and factors[0] != poly.primitive[1]):
        yield from _products(goal)
    if goal.signs == NIL:
        yield goal.later(slopes.moves, size)
        yield goal.later(rearranging.moves, size)
        yield move(3 * size, "both")
        return
    yield goal.later(slopes.moves, size * 0.5)
    powers = any(map(is_power, poly.atoms))
    yield goal.later(rearranging.moves, size * (0.2 if powers else 0.7))
    yield goal.later(naming.moves, size * (0.45 if len(poly.free) > 1 else 1.2))
    yield goal.later(hypotheses.moves, size * (0.75 if len(poly.free) > 1 else 0.3))
    yield goal.later(dominance.moves, size * (0.6 if len(poly.free) == 1 else 0.8))
    yield goal.later(estimates.in_hypotheses, size * 0.9)
    yield goal.later(splits.moves, size * 1.0)
    yield goal.later(atoms.generalisations, size * 1.7)
    yield goal.later(estimates.moves, size * 1.2)


def _algebra(goal: Goal) -> Iterator[Later | Attempt]:
    """The methods for polynomials, which take every other atom as an unknown of its own."""
    size, many = goal.size, len(goal.names) > 2
    if len(goal.ties) > 1:
        yield Attempt(combinations.linear(goal), size * 0.5)
    polys = goal.simplified(goal.poly), *(fact.poly for fact in goal.ties)
    kinds = {atom.op for poly in polys for atom in poly.atoms if atom.free}
    if kinds <= {"var"}:
        yield goal.later(homogenising.moves, size * 0.1)
        by_cones, by_squares = (0.15, 0.3) if many else (0.3, 0.8)
    elif {atom.op for atom in polys[0].atoms if atom.free} <= {"sin", "cos"}:
        by_cones, by_squares = 3, 0.5
    elif kinds <= {"var", "add", "mul"} and len(goal.names) > 1:
        by_cones, by_squares = 1, 0.6
    else:
        by_cones, by_squares = 2, 3
    if goal.signs != NIL:
        yield Attempt(cones.by_coefficients(goal), size * by_cones)
    yield Attempt(combinations.nonlinear(goal), size * by_squares)


def _products(goal: Goal) -> Iterator[Move]:
    """Settles one factor, and leaves the rest."""
    poly, strict = goal.poly, goal.signs == POSITIVE
    parts = sorted(factors_of(poly), key=weight)
    odd = factors_of(poly, odd=True)
    for part in parts:
        if goal.signs == NIL:
            if not goal.cloud.signs(part) & NONZERO:
                yield move(goal.difficulty(part), "have", rel(part.term, "==", 0))
            continue
        side = goal.cloud.side(part)
        if part not in odd and not strict:
            part, side = part * part, 1
        if side:
            part = part.scaled(side)
            rest, op = quotient(poly, part), RELATION[goal.signs]
            yield move(goal.size / 2, "product", rel(part.term, op, 0), rel(rest.term, op, 0))
            return
    for part in parts[:2]:
        yield move(goal.size, "cases", rel(part.term, ">=", 0))
