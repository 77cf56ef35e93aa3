"""Using a hypothesis that fixes the scale to give every term of the goal the same degree."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...kernel.interval import NEGATIVE, NIL, POSITIVE
from ...kernel.poly import Monomial, Poly, Power, as_rational
from ...kernel.ring import Ring
from ...kernel.sequent import Sequent
from ...kernel.signs import Fact
from ...kernel.terms import all_of, num, rel
from ..engine.goal import Goal, Tactic, chain, step
from ..engine.samples import samples_of
from ..engine.weights import WEIGHTS
from .cones import is_polynomial

_FEWEST_VARIABLES = 3  # with two, solving the hypothesis for one of them does as well
_MOST_STEPS = 12  # between the least and the greatest degree, each of which multiplies by the hypothesis


def _by_degree(poly: Poly) -> dict[Power, Poly]:
    """Empty unless it is a polynomial in variables and their roots."""
    if any(a.free and (a.op != "var" or k < 0) for m in poly.parts for a, k in m):
        return {}
    groups: dict[Power, dict[Monomial, Any]] = {}
    for monomial, c in poly.parts.items():
        groups.setdefault(sum(k for a, k in monomial if a.free), {})[monomial] = c
    return {degree: Poly(parts) for degree, parts in groups.items()}


def tactics(goal: Goal) -> Iterator[Tactic]:
    """With a*b + b*c + c*a = 3, the goal a^2 + b^2 + c^2 >= 3 becomes a^2 + b^2 + c^2 >= a*b + b*c + c*a.

    The new goal holds at every scale, so the hypothesis is dropped.
    """
    if (stated := _scale(goal)) is None:
        return
    unscaled = Goal(Sequent(goal.context.without(stated.formula), goal.sequent.goal))
    f = goal.simplified(goal.poly)
    layers = _by_degree(f)
    if len(layers) < 2:
        return
    rises = [degree - min(layers) for degree in layers]
    fact = stated if _step(stated, rises) else _root(unscaled, stated)
    if fact is None or (gap := _step(fact, rises)) is None:
        return
    sides, count = _by_degree(fact.poly), int(max(rises) / gap)
    if not (side := samples_of(unscaled.context, fact.poly.free).side(sides[max(sides)])):
        return
    ring = Ring([f, fact.poly])
    high, low = side * ring.of(sides[max(sides)]), -side * ring.of(sides[min(sides)])
    places = [(int(rise / gap), ring.of(layer)) for rise, layer in zip(rises, layers.values(), strict=True)]
    even = sum(layer * high ** (count - k) * low**k for k, layer in places)
    cofactor = ring.restored((low**count * ring.of(f) - even) / ring.of(fact.poly))
    result, unit = ring.restored(even), ring.restored(low).term
    wider = Goal(Sequent(unscaled.sequent.given, Fact(result, goal.signs).formula))
    if wider.samples.contradicts(wider.sequent.fact) or (
        fact.signs != NIL and goal.samples.side(cofactor) <= 0
    ):
        return
    signs = [rel(unit, ">", 0), fact.formula, *([] if fact.signs == NIL else [rel(cofactor.term, ">=", 0)])]
    total = fact.poly.term * cofactor.term + result.term
    rewriting = step("combination", unit**count, total, all_of([*signs, wider.sequent.goal]))
    yield Tactic(
        chain(step("reduce"), rewriting, step("drop", stated.formula)),
        goal.size * WEIGHTS.homogenise,
        WEIGHTS.homogenise_penalty,
    )


def _scale(goal: Goal) -> Fact | None:
    """The one hypothesis that is not homogeneous, if it has terms of two degrees and the goal is rational."""
    scales = [fact for fact in goal.constraints if len(_by_degree(fact.poly)) != 1]
    if len(scales) != 1 or len(scales[0].poly.free) < _FEWEST_VARIABLES or goal.signs & ~NIL != POSITIVE:
        return None
    sides = _by_degree(scales[0].poly)
    if len(sides) != 2 or any(atom.free and atom.op not in ("var", "add") for atom in goal.poly.atoms):
        return None
    # Solving a linear equation does as well, unless a denominator would lose its evident sign.
    solvable = scales[0].signs == NIL and max(sides) == 1 and is_polynomial(goal.sequent.fact)
    return None if solvable else scales[0]


def _step(fact: Fact, rises: list[Power]) -> Power | None:
    """The difference between the hypothesis's degrees, if a few such steps lead to each of the goal's."""
    gap = max(sides := _by_degree(fact.poly)) - min(sides)
    return gap if all(not rise % gap and rise <= _MOST_STEPS * gap for rise in rises) else None


def _root(unscaled: Goal, fact: Fact) -> Fact | None:
    """a*b*c = 1 as (a*b*c)^(1/3) = 1, whose sides differ by one degree."""
    sides = _by_degree(fact.poly)
    above, below = sorted(sides.values(), key=unscaled.context.sign, reverse=True)
    if len(fact.poly) != 2 or (unscaled.context.sign(above), unscaled.context.sign(below)) != (
        POSITIVE,
        NEGATIVE,
    ):
        return None
    power = num(1 / as_rational(max(sides) - min(sides)))
    return Fact(unscaled.context.normal(above.term**power - (-below).term**power), fact.signs)
