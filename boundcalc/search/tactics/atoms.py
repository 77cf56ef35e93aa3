"""Treating an atom as a variable of its own, with what is known about it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...kernel.ball import rational
from ...kernel.calculus import defined
from ...kernel.claim import is_whole
from ...kernel.context import Context
from ...kernel.errors import TooLarge
from ...kernel.functions import FUNCTIONS, exp
from ...kernel.interval import NEGATIVE, NIL, POSITIVE, SIGNS
from ...kernel.poly import Monomial, Poly, atom_poly, coefficient, constant, from_powers, quotient
from ...kernel.signs import Fact
from ...kernel.terms import Term, all_of, make, num, rel, replace, var
from ...numerics.short import dyadic, simplest
from ..engine.goal import Deferred, Goal, Tactic, chain, inner_atoms, step
from ..engine.weights import WEIGHTS


def named(goal: Goal, atom: Term, stem: str = "v") -> tuple[Term, Term]:
    """The arguments of the rule `name`: a new variable for the atom, and its range."""
    new, poly = goal.new_variable(stem), atom_poly(atom)
    facts = [is_whole(new)] if goal.context.is_whole(poly) else []
    facts += [rel(new, op, num(edge)) for op, edge in _short_ends(goal.context, poly)]
    return rel(new, "==", atom), all_of(facts)


def range_facts(context: Context, monomial: Monomial) -> list[Fact]:
    """The evident constant limits of a monomial."""
    poly = from_powers(monomial)
    facts = (Fact(poly - constant(edge), SIGNS[op]).upright() for op, edge in _short_ends(context, poly))
    return [fact for fact in facts if context.shows(fact)]


def _short_ends(context: Context, poly: Poly) -> Iterator[tuple[str, Any]]:
    """`(">=", low)` and `("<=", high)` or their strict forms, with short rationals at or outside the ends."""
    span = context.signs.range_of(poly)
    for end, is_open, op, outward in (
        (span.low, span.low_open, ">", -1),
        (span.high, span.high_open, "<", 1),
    ):
        try:
            edge = rational(end) if end.is_finite() else None
        except TooLarge:
            edge = None
        if edge is not None:
            short = simplest(edge - abs(edge) / 2**100, edge + abs(edge) / 2**100)
            if short.height_bits() < 12:  # the end is this number, which rounding has hidden
                edge = short
            elif edge.height_bits() > 40:
                edge = dyadic(*sorted((edge, edge + outward * abs(edge) / 2**24)))
            yield op if is_open else op + "=", edge


def _everywhere(goal: Goal) -> list[Term]:
    polys = [goal.poly, *(fact.poly for fact in goal.context.facts)]
    return list(dict.fromkeys(atom for poly in polys for atom in inner_atoms(poly) if atom.free))


def _laws(atom: Term) -> list[Term]:
    return FUNCTIONS[atom.op].laws(atom, *atom.args) if atom.op in FUNCTIONS else []


def unfoldings(goal: Goal) -> Iterator[Tactic | Deferred]:
    """Floors and Lambert's W become variables under their laws; gamma functions give way to their bounds."""
    lawful = [atom for atom in reversed(_everywhere(goal)) if _laws(atom)]
    for atom in lawful[:1]:
        exact = atom.op in ("floor", "ceil", "W", "Wm1")
        definition, facts = named(goal, atom, "k" if atom.op in ("floor", "ceil") else "w")
        laws = (replace(law, {atom: definition.args[0]}) for law in _laws(atom))
        plan = chain(step("recall", atom), step("name", definition, all_of([facts, *laws])))
        yield Tactic(
            plan,
            goal.size * (WEIGHTS.exact_law if exact else WEIGHTS.bounding_law),
            WEIGHTS.law_penalty if exact else WEIGHTS.lossy_penalty,
        )
    if lawful and lawful[0].op in ("W", "Wm1"):
        yield Deferred(partial(_inverting, goal, lawful[0]), goal.size * WEIGHTS.invert)
    if any(atom in goal.poly.atoms for atom in lawful):
        yield goal.deferred(_bounded_by_laws, goal.size * WEIGHTS.bounds_by_laws)


def _inverting(goal: Goal, atom: Term) -> Iterator[Tactic]:
    """A bound on Lambert's W is one on its inverse: W(x) <= log(x) follows from x <= log(x)*x, for x >= 1."""
    share = coefficient(goal.poly, atom)
    rest = goal.poly - share * atom_poly(atom)
    if not (side := goal.samples.side(share)) or atom in (*inner_atoms(rest), *inner_atoms(share)):
        return
    y, z, bound = var("y"), var("z"), quotient(-rest, share).term
    if goal.signs & ~NIL != POSITIVE or bound is y:  # the lemma itself is left to the laws of W
        return
    on_rising_branch = atom.op == "W"
    above, below = (">=", "<=") if goal.signs & NIL else (">", "<")
    hypotheses = [rel(y * exp(y), below if (side > 0) == on_rising_branch else above, z)]
    if (side > 0) != on_rising_branch:  # beyond -1, y would be on the other branch
        hypotheses.append(rel(y, ">=" if on_rising_branch else "<=", -1))
    value = make(atom.op, z)
    statement = rel(value, above if side > 0 else below, y)
    values = rel(y, "==", bound), rel(z, "==", atom.args[0])
    lemma = step("lemma", all_of([*defined(value), *hypotheses]), statement, *values)
    yield Tactic(lemma, goal.size * WEIGHTS.invert, WEIGHTS.law_penalty)


def _bounded_by_laws(goal: Goal) -> Iterator[Tactic]:
    """Puts for each such atom the first of its bounds under which the goal survives."""
    rest, steps = goal.poly, []
    for atom in (atom for atom in goal.poly.atoms if atom.free and _laws(atom)):
        share = coefficient(rest, atom)
        for gap in (goal.context.fact(law).poly for law in _laws(atom) if law.op != "=="):
            multiple = quotient(share, coefficient(gap, atom))
            if goal.samples.side(multiple) > 0 and not goal.samples.signs(rest - multiple * gap) & NEGATIVE:
                rest -= multiple * gap
                steps += [step("recall", atom), step("split", rel((multiple * gap).term, ">=", 0))]
                break
        else:
            return
    yield Tactic(chain(*steps), goal.effort(rest) * WEIGHTS.law_penalty, WEIGHTS.law_penalty)


def generalisations(goal: Goal) -> Iterator[Tactic]:
    """Forgets what an atom is but for its range: log(T)^2 + 1 >= 2*log(T) becomes v^2 + 1 >= 2*v."""
    for atom in _everywhere(goal)[::-1][:6]:
        if atom.op not in ("var", "add", "mul") and (
            len(goal.names) == 1 or len(atom.free) > 1 or atom.op not in ("log", "exp") or atom.size > 2
        ):
            yield Tactic(step("name", *named(goal, atom)), goal.size, WEIGHTS.generalise_penalty)
