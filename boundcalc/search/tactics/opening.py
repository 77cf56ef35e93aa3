"""The order in which the kinds of tactic are thought of."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...kernel.interval import NEGATIVE, NIL, NONZERO, POSITIVE, RELATION
from ...kernel.poly import base_poly, factor, quotient
from ...kernel.terms import FALSE, RELATIONS, Term, rel, var
from ..engine.goal import (
    Attempt,
    Deferred,
    Goal,
    Tactic,
    chain,
    factors_of,
    inner_atoms,
    is_power,
    step,
    tactic,
    weight,
)
from ..engine.tiles import tilings
from ..engine.weights import WEIGHTS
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
    """Whether a sample breaks the goal, so that no work is spent on it. A mistake loses only a proof."""
    formula = goal.sequent.goal
    if formula is FALSE:
        return goal.samples.size > 3 and bool(goal.samples.values)
    if formula.op not in RELATIONS:
        return False
    if goal.samples.size > 3 and not goal.context.sign(goal.poly) & goal.signs:
        return True
    return goal.samples.contradicts(goal.sequent.fact) or (
        not goal.signs & NIL and vanishes(goal.context, goal.poly)
    )


def first_tactics(goal: Goal, last_rule: str) -> Iterator[Tactic | Deferred | Attempt]:
    """What to try on a goal, by its shape. Most are deferred, and are built only when their turn comes."""
    formula, context = goal.sequent.goal, goal.context
    if formula.op == "converges":
        yield from sums.convergence(goal)
    elif formula.op == "or" and formula.args:
        for branch in formula.args:
            share = np.mean(goal.samples.allows(branch)) if goal.samples.size else 0
            yield tactic(
                WEIGHTS.branch - WEIGHTS.likely_branch * share,
                "either",
                branch,
                penalty=WEIGHTS.branch_penalty - WEIGHTS.likely_branch_penalty * share,
            )
    elif context.choices:
        yield tactic(1, "branches", context.choices[0])
        yield tactic(WEIGHTS.last_resort, "drop", context.choices[0], penalty=WEIGHTS.drop_choice_penalty)
    elif formula is FALSE:
        yield from (t._replace(estimate=1) for t in pieces.cases(goal, [f.poly for f in context.facts]))
        yield from hypotheses.contradictions(goal)
        yield Attempt("combination", combinations.linear(goal), 1)
        yield Attempt("combination", combinations.nonlinear(goal), WEIGHTS.last_resort)
    elif goal.poly.constant is not None:
        yield tactic(goal.size, "have", FALSE)
    else:
        yield from _for_relation(goal, last_rule)


def _for_relation(goal: Goal, last_rule: str) -> Iterator[Tactic | Deferred | Attempt]:
    poly, size = goal.poly, goal.size
    if not goal.samples.size:
        yield tactic(size * WEIGHTS.settle, "have", FALSE)
    yield from splits.at_excluded_points(goal)
    if goal.signs == NONZERO:
        side = goal.samples.side(poly)
        yield tactic(size, "have", rel(poly.term, "<" if side < 0 else ">", 0))
        yield goal.deferred(splits.integer_steps, size * WEIGHTS.instead_of_sign)
        yield goal.deferred(hypotheses.contrapositives, size * WEIGHTS.instead_of_sign)
        if not side:
            yield tactic(size, "cases", rel(poly.term, ">=", 0))
        return
    yield from tilings(goal)
    if last_rule != "reduce":  # these clear denominators themselves, and so were tried on the goal before
        yield from _algebra(goal)
    if goal.is_analytic:
        share = WEIGHTS.taylor_bounded if goal.bounded(goal.names[0]) else WEIGHTS.taylor_unbounded
        yield Deferred(partial(taylor.tactics, goal), size * share, "taylor")
    if any(atom.op in ("sin", "cos") for atom in inner_atoms(poly)):
        yield goal.deferred(
            identities.angles,
            size * (WEIGHTS.angles_of_several if len(poly.free) > 1 else WEIGHTS.angles_of_one),
        )
    if any(atom.op in ("binomial", "loggamma") for atom in inner_atoms(poly)):
        yield goal.deferred(identities.single_terms, size * WEIGHTS.series)
    yield from splits.few_integers(goal)
    yield from splits.for_hypotheses(goal)
    for name in sorted(goal.context.variables - poly.free):
        yield tactic(size, "forget", var(name))
    yield from atoms.unfoldings(goal)
    yield from splits.few_offsets(goal)
    if opened := pieces.cases(goal, [poly]):
        yield from opened
        yield goal.deferred(naming.eliminations, size * WEIGHTS.eliminations_among_pieces)
        yield goal.deferred(atoms.generalisations, size * WEIGHTS.generalisations_among_pieces)
        yield goal.deferred(splits.integer_steps, size * WEIGHTS.integer_steps_among_pieces)
        return
    yield from pieces.cases(goal, [fact.poly for fact in goal.context.facts])
    yield from sums.tactics(goal)
    unknown = [f for f in factors_of(poly) if goal.context.sign(f) not in (POSITIVE, NEGATIVE)]
    for part in (base_poly(atom) for atom, power in factor(poly)[1] if power < 0 and power % 2 == 1):
        if part in unknown and (side := goal.samples.side(part)):
            yield _clearing(goal, rel(part.scaled(side).term, ">", 0))
            return
    reduced = goal.simplified(poly)
    if reduced.primitive[1] != poly.primitive[1]:
        later = WEIGHTS.reduce_with_sums if sums.in_goal(goal) else 1
        yield tactic(size * WEIGHTS.reduce * later, "reduce", penalty=WEIGHTS.reduce_penalty * later)
        if any(k < 0 and a.free for m in poly.parts for a, k in m):
            yield goal.deferred(slopes.plain, size * WEIGHTS.slopes_before_reducing)
        yield goal.deferred(naming.eliminations, size)
        yield goal.deferred(estimates.tactics, size * WEIGHTS.estimates_before_reducing)
        return
    if len(factors := factors_of(poly)) > 1 or (factors and factors[0] != poly.primitive[1]):
        yield from _products(goal)
    if goal.signs == NIL:
        yield goal.deferred(slopes.tactics, size)
        yield goal.deferred(rearranging.tactics, size)
        yield tactic(WEIGHTS.both_directions * size, "both")
        return
    if any(atom.op == "log" for atom in inner_atoms(poly)) and not sums.in_goal(goal):
        yield goal.deferred(naming.logarithms, size * WEIGHTS.logarithm_alone)
    yield goal.deferred(slopes.tactics, size * WEIGHTS.slopes)
    powers = any(map(is_power, poly.atoms))
    yield goal.deferred(
        rearranging.tactics, size * (WEIGHTS.logarithms_of_powers if powers else WEIGHTS.rearranging)
    )
    yield goal.deferred(
        naming.tactics, size * (WEIGHTS.naming_in_several if len(poly.free) > 1 else WEIGHTS.naming_in_one)
    )
    yield goal.deferred(
        hypotheses.tactics,
        size * (WEIGHTS.hypotheses_in_several if len(poly.free) > 1 else WEIGHTS.hypotheses_in_one),
    )
    yield goal.deferred(
        dominance.tactics,
        size * (WEIGHTS.dominance_in_one if len(poly.free) == 1 else WEIGHTS.dominance_in_several),
    )
    yield goal.deferred(
        estimates.in_hypotheses,
        size * (WEIGHTS.hypotheses_to_algebra if estimates.is_algebraic(poly) else WEIGHTS.weaker_hypotheses),
    )
    yield goal.deferred(splits.tactics, size * WEIGHTS.splits)
    yield goal.deferred(atoms.generalisations, size * WEIGHTS.generalisations)
    yield goal.deferred(estimates.tactics, size * WEIGHTS.estimates)


def _clearing(goal: Goal, sign: Term) -> Tactic:
    """Shows a denominator's sign. A long one would be in the way as a hypothesis, so it goes once used."""
    news = (fact for fact in goal.given(sign).constraints if fact not in goal.context.facts)
    drops = [step("drop", fact.formula) for fact in news if weight(fact.poly) > WEIGHTS.heavy_sign]
    plan = chain(step("have", sign), *([step("reduce"), *drops] if drops else []))
    return Tactic(plan, goal.size * WEIGHTS.settle, WEIGHTS.denominator_penalty)


def _algebra(goal: Goal) -> Iterator[Deferred | Attempt]:
    """The methods for polynomials, which take every other atom as an unknown of its own."""
    size, many = goal.size, len(goal.names) > 2
    if len(goal.constraints) > 1:
        yield Attempt("combination", combinations.linear(goal), size * WEIGHTS.linear_combination)
    polys = goal.simplified(goal.poly), *(fact.poly for fact in goal.constraints)
    kinds = {atom.op for poly in polys for atom in poly.atoms if atom.free}
    if kinds <= {"var"}:
        yield goal.deferred(homogenising.tactics, size * WEIGHTS.homogenising)
        by_cones, by_squares = WEIGHTS.polynomial_in_many if many else WEIGHTS.polynomial_in_few
    elif {atom.op for atom in polys[0].atoms if atom.free} <= {"sin", "cos"}:
        by_cones, by_squares = WEIGHTS.trigonometric
    elif kinds <= {"var", "add", "mul"} and len(goal.names) > 1:
        by_cones, by_squares = WEIGHTS.with_radicals
    elif len(goal.names) > 1:
        by_cones, by_squares = WEIGHTS.transcendental
    else:
        return
    if goal.signs != NIL:
        yield Attempt("coefficients", cones.by_coefficients(goal), size * by_cones)
    yield Attempt("combination", combinations.nonlinear(goal), size * by_squares)


def _products(goal: Goal) -> Iterator[Tactic]:
    """Settles one factor, and leaves the rest."""
    poly, strict = goal.poly, goal.signs == POSITIVE
    parts = sorted(factors_of(poly), key=weight)
    odd = factors_of(poly, odd=True)
    for part in parts:
        if goal.signs == NIL:
            if not goal.samples.signs(part) & NONZERO:
                yield tactic(goal.difficulty(part), "have", rel(part.term, "==", 0))
            continue
        side = goal.samples.side(part)
        if part not in odd and not strict:
            part, side = part * part, 1
        if side:
            part = part.scaled(side)
            rest, op = quotient(poly, part), RELATION[goal.signs]
            yield tactic(goal.size * WEIGHTS.settle, "product", rel(part.term, op, 0), rel(rest.term, op, 0))
            return
    for part in parts[:2]:
        yield tactic(goal.size, "cases", rel(part.term, ">=", 0))
