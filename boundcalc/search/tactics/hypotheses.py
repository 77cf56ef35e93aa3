"""Using a hypothesis that is not a simple limit: subtract a multiple of it, or argue against it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.errors import Undecided
from ...kernel.interval import NEGATIVE, NIL, NONZERO, POSITIVE
from ...kernel.poly import Poly, quotient
from ...kernel.sequent import Sequent
from ...kernel.signs import Fact
from ...kernel.terms import rel, var
from ..engine.goal import Goal, Later, Move, difficulty, move, weight
from . import naming


def _removable(goal: Goal, fact: Fact) -> bool:
    """A hypothesis that the others need in order to be defined comes straight back."""
    return not goal.context.without(fact.formula).shows(fact)


def contradictions(goal: Goal) -> Iterator[Move]:
    """For a domain that seems empty: the other hypotheses refute one of them."""
    for fact in goal.context.facts:
        if _removable(goal, fact):
            rest = difficulty(fact.poly, [other.poly for other in goal.ties if other is not fact])
            yield move(rest if fact in goal.ties else 2 * rest, "contrapose", fact.formula)
    for name in sorted(goal.context.variables):
        yield move(4, "forget", var(name))


def contrapositives(goal: Goal) -> Iterator[Move]:
    """Drops a hypothesis that the goal can do without, and otherwise argues against it."""
    bodies = [atom.args[0] for atom in goal.poly.atoms if atom.op == "sum"]
    for fact in goal.ties:
        inductive = any(atom.op == "sum" and atom.args[0] in bodies for atom in fact.poly.atoms)
        if inductive or not _removable(goal, fact):
            continue
        wider = Goal(Sequent(goal.context.without(fact.formula), goal.sequent.goal))
        if not wider.cloud.contradicts(goal.sequent.fact):
            yield move(wider.size * 0.8, "drop", fact.formula, penalty=0.8 if len(fact.poly.free) == 1 else 1)
        elif fact.signs != NIL:
            penalty = 1.05 if weight(fact.poly) > weight(goal.poly) else 1.4
            yield move(goal.size * penalty, "contrapose", fact.formula, penalty=penalty)


def _multiples(goal: Goal, fact: Fact) -> Iterator[Poly]:
    """Multiples of a fact that cancel a term of the goal."""
    poly = goal.poly
    hardest = sorted(fact.poly.parts, key=lambda m: -weight(Poly({m: fact.poly.parts[m]})))[:3]
    for monomial in filter(None, hardest):
        lead = Poly({monomial: fact.poly.parts[monomial]})
        powers = dict(monomial)
        holding = {
            m: c for m, c in poly.parts.items() if all(dict(m).get(a, 0) / k >= 1 for a, k in powers.items())
        }
        if holding:
            yield quotient(Poly(holding), lead)


def _subtractions(goal: Goal) -> Iterator[Move]:
    for fact in goal.ties:
        if fact.signs == NONZERO:
            continue
        for multiplier in dict.fromkeys(_multiples(goal, fact)):
            with suppress(Undecided):
                part = multiplier * fact.poly
                rest = goal.poly - part
                usable = fact.signs == NIL or goal.cloud.side(multiplier) > 0
                if usable and not goal.cloud.signs(rest) & NEGATIVE:
                    strict = fact.signs == POSITIVE == goal.context.sign(multiplier)
                    op = "==" if fact.signs == NIL else ">" if strict else ">="
                    yield move(
                        goal.effort(rest) + goal.effort(multiplier),
                        "split",
                        rel(part.term, op, 0),
                        penalty=1.1,
                    )


def moves(goal: Goal) -> Iterator[Move | Later]:
    if goal.ties:
        yield from _subtractions(goal)
        yield from contrapositives(goal)
        yield goal.later(naming.straightenings, goal.size * 1.1)
