"""Giving something away: dropping terms, or bounding an atom by a simpler function, if the goal survives."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...kernel.errors import Undecided
from ...kernel.functions import exp, log
from ...kernel.interval import NEGATIVE, NONZERO, POSITIVE
from ...kernel.poly import Poly, add, atom_poly, coefficient, exponent, quotient
from ...kernel.sequent import Sequent
from ...kernel.terms import HALF, PI, Term, make, num, rel, replace, subterms
from ...numerics.short import exactly, simplest
from ..engine.goal import Goal, Plan, Tactic, combined, difficulty, inner_atoms, step, tactic, typed_parts
from ..engine.weights import WEIGHTS
from .hypotheses import giving_up
from .rearranging import by_roots


def _bounds(node: Term, tightest: Term | None) -> list[Term]:
    """Classical estimates of a function. Which side each lies on is left to be seen and proved."""
    x = node.args[0]
    if node.op == "log":
        tangent = [log(tightest) + x / tightest - 1, log(tightest) + 1 - tightest / x] if tightest else []
        root = x**HALF
        return [
            x - 1,
            1 - 1 / x,
            2 * (x - 1) / (x + 1),
            (x - 1) / root,
            x - 1 - (x - 1) ** 2 / 2,
            2 * root - 2,
            *tangent,
        ]
    if node.op == "exp":
        tangent = [exp(tightest) * (1 + x - tightest)] if tightest else []
        return [
            1 + x,
            1 / (1 - x),
            1 + x + x**2 / 2,
            1 + x + x**2,
            (2 + x) / (2 - x),
            1 + x + x**2 / 2 + x**3 / 6,
            *tangent,
        ]
    if node.op == "erfc":
        gauss = exp(-(x**2))
        return [gauss, gauss / (x * PI**HALF), 2 * gauss / (PI**HALF * (x + (x**2 + 2) ** HALF))]
    if node.op in ("sin", "atan"):
        return [x, x - x**3 / (6 if node.op == "sin" else 3)]
    if node.op == "cos":
        return [1 - x**2 / 2, 1 - x**2 / 2 + x**4 / 24]
    if node.op == "kl":
        q = node.args[1]
        square = (x - q) ** 2
        poisson = x * log(x / q) + q - x
        return [2 * square, square / (2 * make("max", x, q)), poisson, square / (q * (1 - q))]
    if node.op == "sqrt":
        return [(1 + x) / 2, *([(tightest + x) / (2 * tightest**HALF)] if tightest else [])]
    return []


def _candidates(goal: Goal) -> Iterator[Term]:
    yield from typed_parts(goal, "kl", "log", "exp", "sqrt")
    poly = goal.poly
    for node in subterms(poly.term):
        if node.free and node.op in ("log", "exp", "erfc", "sin", "cos", "atan"):
            yield node
    logs = [a for a in poly.atoms if a.op == "log" and a.free]
    for i, top in enumerate(logs[:5]):
        for bottom in logs[:i]:
            if coefficient(poly, top) == -coefficient(poly, bottom):
                yield from (log(top.args[0] / bottom.args[0]), log(bottom.args[0] / top.args[0]))


def _tightest(goal: Goal, term: Term) -> Term | None:
    """A short number near the value of a term where the goal has least room."""
    reading = goal.samples.of(goal.poly)
    room = np.where(reading.positive, reading.value / reading.noise, np.inf)
    x = (
        float(np.broadcast_to(goal.samples.read(term).value, room.shape)[np.argmin(room)])
        if room.size
        else np.nan
    )
    if not 1e-4 < abs(x) < 1e6:
        return None
    return num(simplest(*sorted((exactly(x * 0.95), exactly(x * 1.05)))))


def _with_bound(goal: Goal, poly: Poly, node: Term, bound: Term) -> Poly | None:
    """A polynomial with a bound in place of a node, or of the multiple of it that it holds."""
    context = goal.context
    value = context.normal(node)
    atom = next((a for a in value.atoms[::-1] if a.free and a.op != "var" and exponent(a) is None), None)
    if atom is None or not coefficient(value, atom):
        changed = context.normal(replace(poly.term, {node: bound}))
    else:
        changed = poly + quotient(coefficient(poly, atom), coefficient(value, atom)) * (
            context.normal(bound) - value
        )
    return None if changed == poly else changed


def _weakened(goal: Goal, node: Term, bound: Term) -> Poly | None:
    formula = goal.sequent.goal
    if node in subterms(formula):
        return goal.context.fact(replace(formula, {node: bound})).poly
    return _with_bound(goal, goal.poly, node, bound)


def in_hypotheses(goal: Goal) -> Iterator[Tactic]:
    """Trades a hypothesis for a weaker, simpler one that is still enough.

    kl(p, q) <= c gives 2*(p - q)^2 <= c, from which q <= p + sqrt(c/2) is algebra.
    """
    for fact in (fact for fact in goal.constraints if fact.signs & POSITIVE):
        for weaker in _upper_bounds(goal, fact.poly):
            with suppress(Undecided):
                traded = fact._replace(poly=weaker).formula
                rest = Goal(Sequent(goal.context.without(fact.formula).assume(traded), goal.sequent.goal))
                if not rest.samples.contradicts(goal.sequent.fact):
                    gap = step("split", fact.formula)
                    plan = Plan("have", (traded,), (gap, giving_up(goal, step("drop", fact.formula))))
                    # The bound is classical, so if what is left is algebra the work is nearly done.
                    algebra = is_algebraic(weaker) and is_algebraic(goal.poly)
                    ease = WEIGHTS.weaken_to_algebra if algebra else WEIGHTS.weaken
                    yield Tactic(plan, combined([rest.size, difficulty(weaker - fact.poly, [])]) * ease, ease)


def _upper_bounds(goal: Goal, poly: Poly) -> Iterator[Poly]:
    if (merged := _under_one_root(goal, poly, 1)) is not None:
        yield merged
    for node in typed_parts(goal, "kl", "log", "exp")[:6]:
        for bound in _bounds(node, None)[:4] if node.free <= poly.free else ():
            with suppress(Undecided):
                larger = _with_bound(goal, poly, node, bound)
                if larger is not None and goal.samples.side(larger - poly) > 0:
                    yield larger


def _under_one_root(goal: Goal, poly: Poly, side: int) -> Poly | None:
    """Merges the terms of one sign that have square roots: sqrt(a) + sqrt(b) <= sqrt(2*(a + b))."""
    groups = by_roots(poly).items()
    halves = [part for roots, part in groups if roots and all(2 * power == 1 for _, power in roots)]
    parts = [part for part in halves if goal.samples.side(part) == side] if len(halves) > 1 else []
    with suppress(Undecided):
        if len(parts) > 1:
            squares = add(part * part for part in parts).scaled(len(parts))
            return poly - add(parts) + goal.context.normal(squares.term**HALF).scaled(side)
    return None


def is_algebraic(poly: Poly) -> bool:
    return all(atom.op in ("var", "add", "min", "max", "abs") for atom in inner_atoms(poly) if atom.free)


def _giving(goal: Goal, rest: Poly, cost: float) -> Iterator[Tactic]:
    part = goal.poly - rest
    if part and not goal.samples.signs(rest) & NEGATIVE and goal.samples.side(part) > 0:
        estimate = goal.effort(rest) + min(cost, goal.effort(part))
        yield tactic(estimate, "split", rel(part.term, ">=", 0), penalty=WEIGHTS.lossy_penalty)


def _dropping(goal: Goal) -> Iterator[Tactic]:
    """Drops the terms that hold an atom, or keeps one positive term against all the negative ones."""
    poly = goal.poly
    for atom in (a for a in poly.atoms if a.free):
        yield from _giving(
            goal, Poly({m: c for m, c in poly.parts.items() if atom not in dict(m)}), goal.size
        )
    terms = [Poly({m: c}) for m, c in poly.ordered]
    spare = [t for t in terms if not goal.context.sign(t) & NEGATIVE]
    if 1 < len(spare) <= 12:
        rest = poly
        for term in reversed(spare):
            if not goal.samples.signs(rest - term) & NEGATIVE:
                rest -= term
        yield from _giving(goal, rest, 0)
    for atom in (a for a in poly.atoms if a.free and a.op != "var"):
        span = goal.context.signs.range_of(atom_poly(atom))
        for end in (e for e in span[:2] if e.is_finite() and 1e-9 < abs(e) < 1e9):
            for nudge in (0.999, 1, 1.001):
                edge = simplest(*sorted((exactly(float(end) * nudge), exactly(float(end) * nudge**2))))
                gap = atom_poly(atom) - goal.context.normal(num(edge))
                if found := list(_giving(goal, poly - coefficient(poly, atom) * gap, 1)):
                    yield from found
                    break


def tactics(goal: Goal) -> Iterator[Tactic]:
    """Replaces a function by a classical bound, if the samples say that the goal survives it.

    For log(1 + x*y) <= x^2 + y^2 with x, y > 0, the bound log(u) <= u - 1 leaves x*y <= x^2 + y^2. The bound
    is a goal of its own, so nothing here is taken on trust.
    """
    yield from _dropping(goal)
    if (merged := _under_one_root(goal, goal.poly, -1)) is not None:
        yield from _giving(goal, merged, goal.size * WEIGHTS.classical_bound)
    for node in list(dict.fromkeys(_candidates(goal)))[:10]:
        for bound in _bounds(node, _tightest(goal, node.args[0])):
            if goal.samples.read(node - bound).signs & NONZERO == NONZERO:
                continue
            with suppress(Undecided):
                if (rest := _weakened(goal, node, bound)) is not None:
                    yield from _giving(goal, rest, goal.size * WEIGHTS.classical_bound)
