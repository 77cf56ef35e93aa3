"""Tactics that lose nothing, and so are taken at once."""

from __future__ import annotations

from ...kernel.interval import NEGATIVE, NIL, POSITIVE
from ...kernel.terms import FALSE, RELATIONS, TRUE, Term, rel, subterms, var
from ..engine.goal import (
    Goal,
    Plan,
    Tactic,
    chain,
    factors_of,
    inner_atoms,
    step,
    tactic,
)
from . import combinations, homogenising, naming, pieces, sums


def safe_tactic(goal: Goal) -> Tactic | None:
    """A tactic that loses nothing, so that no other need be tried."""
    formula = goal.sequent.goal
    if formula.op in ("and", "forall"):
        return tactic(1, "both" if formula.op == "and" else "every")
    if goal.context.choices or not (formula is FALSE or formula.op in RELATIONS):
        return None
    if formula is FALSE:
        return _tidying(goal)
    shortcut = combinations.as_written(goal) or _homogenising(goal)
    return (
        shortcut
        or _tidying(goal)
        or sums.following_up(goal)
        or pieces.both_branches(goal)
        or _nested_logarithm(goal)
        or _reduction(goal)
    )


def fallbacks(goal: Goal, safe: Tactic) -> list[Tactic]:
    """Homogenising loses nothing, but can leave the harder goal, so the equation may be solved instead."""
    homogenises = safe.plan.rule == "reduce" and safe.plan.then
    solving = _substitution(goal) if homogenises else None
    return [solving._replace(estimate=goal.size)] if solving else []


def _homogenising(goal: Goal) -> Tactic | None:
    """Before an equation is solved for a variable, which would spoil its symmetry."""
    has_equation = any(fact.signs == NIL for fact in goal.context.facts)
    return next(homogenising.tactics(goal), None) if has_equation else None


def _nested_logarithm(goal: Goal) -> Tactic | None:
    """A goal about log(x) and log(log(x)) alone is one about u and log(u)."""
    logs = (atom for atom in inner_atoms(goal.poly) if atom.op == "log")
    is_nested = any(atom.args[0].op == "log" and atom.free for atom in logs)
    is_alone = len(goal.names) == 1 and not goal.constraints and not goal.context.integers
    return next(naming.logarithms(goal), None) if is_nested and is_alone else None


def _reduction(goal: Goal) -> Tactic | None:
    """Drops factors of known sign, unless that lengthens the goal or boxes may want it as it stands."""
    if any(node.op in ("sum", "binomial") for node in subterms(goal.sequent.goal)):
        return None  # a known series may bound it as it stands
    reduced = goal.simplified(goal.poly)
    shorter = len(reduced) <= len(goal.poly) and reduced.primitive[1] != goal.poly.primitive[1]
    return tactic(1, "reduce") if shorter and reduced.free and goal.ease > 1 else None


def _tidying(goal: Goal) -> Tactic | None:
    return _substitution(goal) or _rereading(goal) or _forgetting(goal)


def _substitution(goal: Goal) -> Tactic | None:
    """Removes a variable that an equation gives, or that two equal limits pin."""
    context = goal.context
    equations = [
        rel(var(name), "==", low.value.term)
        for name in sorted(context.variables)
        for low in context.limits(name, POSITIVE)
        if any(low.value == high.value for high in context.limits(name, NEGATIVE))
    ]

    def cost(equation: Term) -> tuple[bool, int]:
        x, value = equation.args
        return x.value in context.integers and bool(value.free), equation.size

    if not equations:
        return None
    equation = min(equations, key=cost)
    if context.isolates(equation):
        return tactic(1, "substitute", equation)
    if goal.sequent.goal is not FALSE and goal.poly.primitive[1] == context.fact(equation).poly.primitive[1]:
        return None  # the goal is one of the two limits, which the equation needs
    return Tactic(Plan("substitute", (equation,), (step("both"), None)), 1)


def _rereading(goal: Goal) -> Tactic | None:
    """Rebuilds the context if a later hypothesis has settled a sign that an earlier one turns on."""
    context, stale = goal.context, pieces.stale(goal)
    products = (parts for fact in context.facts if len(parts := factors_of(fact.poly)) > 1)
    settled = any(context.sign(part) in (POSITIVE, NEGATIVE) for parts in products for part in parts)
    if (stale or settled) and set(context.without(TRUE).facts) != set(context.facts):
        return tactic(1, "drop", TRUE)
    return tactic(1, "drop", stale) if stale else None


def _forgetting(goal: Goal) -> Tactic | None:
    """Removes a variable that only the hypotheses mention, if that loses nothing."""
    context = goal.context
    if goal.sequent.goal is FALSE:
        return None
    needed = set(goal.poly.free)
    for _ in context.facts:
        needed.update(*(fact.poly.free for fact in context.facts if fact.poly.free & needed))
    idle = [
        name
        for name in sorted(context.variables - goal.poly.free)
        if (name not in needed and goal.samples.size)
        or (all(limit for _, limit in context.solved(name)) and not _squeezed_integer(goal, name))
    ]
    # Forgetting one variable can couple the others anew, so those that are coupled go one at a time.
    apart = [name for name in idle if name not in needed] or idle[:1]
    return Tactic(chain(*(step("forget", var(name)) for name in apart)), 1) if apart else None


def _squeezed_integer(goal: Goal, name: str) -> bool:
    """Forgetting an integer that lies between two limits forgets that there is one between them."""
    limits = [goal.context.limits(name, side) for side in (POSITIVE, NEGATIVE)]
    loose = all(any(not goal.context.is_whole(limit.value) for limit in side) for side in limits)
    return name in goal.context.integers and loose
