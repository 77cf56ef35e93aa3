"""Using a hypothesis that is not a simple limit: subtract a multiple of it, or argue against it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.errors import Undecided
from ...kernel.interval import NEGATIVE, NIL, NONZERO, POSITIVE
from ...kernel.poly import Poly, quotient
from ...kernel.sequent import Sequent
from ...kernel.signs import Fact
from ...kernel.terms import rel, subterms, var
from ..engine.goal import Deferred, Goal, Plan, Tactic, chain, difficulty, step, tactic, weight
from ..engine.weights import WEIGHTS
from . import naming


def _removable(goal: Goal, fact: Fact) -> bool:
    """A hypothesis that the others need in order to be defined comes straight back."""
    return not goal.context.without(fact.formula).shows(fact)


def giving_up(goal: Goal, plan: Plan) -> Plan:
    """Before a hypothesis goes, parts sqrt(a*b) into sqrt(a)*sqrt(b), so that the signs of both are kept."""
    roots = (node.args[0] for node in subterms(goal.sequent.goal) if node.op == "sqrt")
    return chain(step("reduce"), plan) if any(root.op in ("mul", "div") for root in roots) else plan


def contradictions(goal: Goal) -> Iterator[Tactic]:
    """For a domain that seems empty: the other hypotheses refute one of them."""
    for fact in goal.context.facts:
        if _removable(goal, fact):
            rest = difficulty(fact.poly, [other.poly for other in goal.constraints if other is not fact])
            yield tactic(
                rest if fact in goal.constraints else WEIGHTS.contradict_limit * rest,
                "contrapose",
                fact.formula,
            )
    for name in sorted(goal.context.variables):
        yield tactic(WEIGHTS.last_resort, "forget", var(name))


def contrapositives(goal: Goal) -> Iterator[Tactic]:
    """Drops a hypothesis that the goal can do without, and otherwise argues against it.

    To get x <= 1 from x + exp(x) <= 2, assume x > 1, which is a plain limit, and show x + exp(x) > 2.
    """
    bodies = [atom.args[0] for atom in goal.poly.atoms if atom.op == "sum"]
    for fact in goal.constraints:
        inductive = any(atom.op == "sum" and atom.args[0] in bodies for atom in fact.poly.atoms)
        if inductive or not _removable(goal, fact):
            continue
        wider = Goal(Sequent(goal.context.without(fact.formula), goal.sequent.goal))
        if not wider.samples.contradicts(goal.sequent.fact):
            yield tactic(
                wider.size * WEIGHTS.drop,
                "drop",
                fact.formula,
                penalty=WEIGHTS.drop if len(fact.poly.free) == 1 else 1,
            )
        elif fact.signs != NIL:
            penalty = (
                WEIGHTS.contrapose_to_harder if weight(fact.poly) > weight(goal.poly) else WEIGHTS.contrapose
            )
            yield Tactic(giving_up(goal, step("contrapose", fact.formula)), goal.size * penalty, penalty)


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


def _subtractions(goal: Goal) -> Iterator[Tactic]:
    """Subtracts a multiple of a hypothesis that cancels a term of the goal, if the rest stays true.

    Under x*y >= 1 and z >= 0, the goal x*y*z + 1 >= z less z*(x*y - 1) is 1 >= 0.
    """
    for fact in goal.constraints:
        if fact.signs == NONZERO:
            continue
        for multiplier in dict.fromkeys(_multiples(goal, fact)):
            with suppress(Undecided):
                part = multiplier * fact.poly
                rest = goal.poly - part
                usable = fact.signs == NIL or goal.samples.side(multiplier) > 0
                if usable and not goal.samples.signs(rest) & NEGATIVE:
                    strict = fact.signs == POSITIVE == goal.context.sign(multiplier)
                    op = "==" if fact.signs == NIL else ">" if strict else ">="
                    yield tactic(
                        goal.effort(rest) + goal.effort(multiplier),
                        "split",
                        rel(part.term, op, 0),
                        penalty=WEIGHTS.lossy_penalty,
                    )


def tactics(goal: Goal) -> Iterator[Tactic | Deferred]:
    if goal.constraints:
        yield from _subtractions(goal)
        yield from contrapositives(goal)
        yield goal.deferred(naming.straightenings, goal.size * WEIGHTS.straightening)
