"""Changes of variable that shorten the goal, remove a variable from it, or straighten the domain."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ...kernel.context import Context
from ...kernel.errors import Undecided
from ...kernel.interval import NEGATIVE, NIL, NONZERO, POSITIVE, RELATION
from ...kernel.isolate import isolate
from ...kernel.poly import Poly, atom_poly, from_powers, quotient, whole_power
from ...kernel.signs import Fact
from ...kernel.terms import ONE, TRUE, Term, rel, replace, var
from ..engine.goal import (
    Deferred,
    Goal,
    Tactic,
    difficulty,
    factors_of,
    inner_atoms,
    tactic,
    typed_parts,
    weight,
)
from ..engine.weights import WEIGHTS


def _obstacles(context: Context, facts: list[Fact]) -> int:
    """How many times a hypothesis cannot be solved for one of its variables, or shares it with another."""
    shared = [name for fact in facts for name in fact.poly.free]
    unsolved = sum(isolate(context, fact, name) is None for fact in facts for name in sorted(fact.poly.free))
    return unsolved + (len(shared) - len(set(shared))) // 2


def _change(
    goal: Goal, part: Poly, name: str, new: Term, ceiling: float, bonus: float, only_fewer: bool
) -> Tactic | None:
    """Calls a part of the goal by a new name, and puts for one old variable what that gives.

    With u = x/y, the goal x*log(x/y) >= x - y becomes u*log(u) >= u - 1. None if the result is harder than
    `ceiling` times the goal or, with `only_fewer`, has as many variables.
    """
    context = goal.context
    signs = context.sign(part)
    sign_known = signs & NONZERO != NONZERO and signs in RELATION
    facts = rel(new, RELATION[signs], 0) if sign_known else TRUE
    trial = context.assume(facts)
    solved = isolate(trial, Fact(part - atom_poly(new), NIL), name)
    if solved is None or not solved.value.free & new.free:
        return None
    changes = {part.term: new, var(name): solved.value.term}
    result = trial.signs.reduced(Fact(trial.normal(replace(goal.poly.term, changes)), POSITIVE)).poly
    if len(result.free) >= len(goal.poly.free) and (
        only_fewer or weight(result) > ceiling * weight(goal.poly)
    ):
        return None
    moved = (
        trial.signs.reduced(trial.fact(replace(f.formula, changes))) if name in f.poly.free else f
        for f in context.facts
    )
    coupled = [f for f in moved if len(f.poly.free) > 1 and not trial.shows(f)]
    estimate = difficulty(result, [f.poly for f in coupled]) * bonus
    if estimate > ceiling * goal.size:
        return None
    # Calculus is blind to a mere renaming, and is hindered by a hypothesis that can no longer be solved.
    bonus *= WEIGHTS.mere_renaming if len(result.free) >= len(goal.poly.free) > 1 else 1
    bonus *= WEIGHTS.per_extra_variable ** max(len(part.free) - 2, 0)
    bonus *= WEIGHTS.per_obstacle ** (_obstacles(trial, coupled) - _obstacles(context, goal.constraints))
    integer = name in context.integers
    definition, inverse = rel(new, "==", part.term), rel(var(name), "==", solved.value.term)
    return tactic(
        estimate * bonus * (WEIGHTS.lost_integer if integer else 1),
        "name",
        definition,
        facts,
        inverse,
        penalty=max(bonus, WEIGHTS.least_naming_penalty),
    )


def _changes(
    goal: Goal, parts: Iterable[Poly], ceiling: float, bonus: float = 1, only_fewer: bool = False
) -> Iterator[Tactic]:
    new = goal.new_variable("u")
    for part in list(dict.fromkeys(parts))[:16]:
        part = part.primitive[1]
        part = part.scaled(goal.samples.side(part) or 1)
        if part in goal.renamed or not part.free or part.term.op == "var":
            continue
        found = []
        for name in sorted(part.free):
            with suppress(Undecided):
                found.append(_change(goal, part, name, new, ceiling, bonus, only_fewer))
        if best := min(filter(None, found), key=lambda m: m.estimate, default=None):
            goal.renamed.update([part, whole_power(part, -1)] if len(part) == 1 else [part])
            yield best


def _in_goal(goal: Goal) -> Iterator[Poly]:
    polys = [goal.poly, *(fact.poly for fact in goal.constraints)]
    for atom in (a for poly in polys for a in inner_atoms(poly)[::-1] if a.free and a.op != "sum"):
        if atom.op == "add":
            yield atom.poly
            yield from_powers([(atom, k) for m in goal.poly.parts for a, k in m if a is atom and k > 0][:1])
        elif atom.op == "mul":  # a negated atom under a root
            yield atom.poly
        elif atom.op != "var":
            yield atom.args[-1].poly
            if atom.op in ("log", "exp"):
                yield atom_poly(atom)
    for poly in polys:
        for monomial, _ in poly.ordered:
            plain = [(a, k) for a, k in monomial if a.op == "var"]
            if 1 < len(plain) <= 3:
                yield from_powers(plain)
    for monomial in goal.poly.parts:
        yield from (from_powers([(a, k % 1)]) for a, k in monomial if a.op == "var" and k.denominator > 1)


def _ratios(goal: Goal) -> Iterator[Poly]:
    """Quotients of two monomials, which is what a goal that scales depends on."""
    scales = [name for name in goal.names if goal.context.sign(atom_poly(var(name))) == POSITIVE]
    plain = dict.fromkeys(tuple((a, k) for a, k in m if a.op == "var") for m, _ in goal.poly.ordered)
    monomials = [from_powers(m) for m in plain][:4]
    for i, top in enumerate(monomials):
        for bottom in monomials[:i]:
            if bottom.free <= set(scales) and len((ratio := quotient(top, bottom)).free) > 1:
                yield ratio
    for over, under in ((a, b) for a in goal.names for b in scales if a != b and (a < b or a not in scales)):
        yield quotient(atom_poly(var(over)), atom_poly(var(under)))


def _straightening(goal: Goal) -> Iterator[Poly]:
    """Slacks and shares, which turn a limit that depends on other variables into a constant one."""
    context = goal.context
    for name in goal.names:
        x = atom_poly(var(name))
        lows, highs = ([limit.value for limit in context.limits(name, s)] for s in (POSITIVE, NEGATIVE))
        for edge in (edge for edge in lows + highs if edge.free):
            yield x - edge
            if context.sign(edge) in (POSITIVE, NEGATIVE):
                yield quotient(x, edge)
        for low, high in ((a, b) for a in lows for b in highs if a and a.free | b.free):
            if context.sign(high - low) == POSITIVE:
                yield quotient(x - low, high - low)


def eliminations(goal: Goal) -> Iterator[Tactic]:
    """Names for the ratios, and for the arguments as the user wrote them, that do away with a variable."""
    if len(goal.names) > 1:
        arguments = (
            goal.context.normal(node.args[0]) for node in typed_parts(goal, "log", "exp", "sqrt")[:8]
        )
        yield from _changes(
            goal, (part for part in arguments if len(part.free) > 1), WEIGHTS.most_after_argument
        )
        # Ratios that remove as many variables lead to the same goal, and would only share out the effort.
        ratios = sorted(
            _changes(goal, _ratios(goal), WEIGHTS.most_after_ratio, only_fewer=True), key=lambda m: m.estimate
        )
        yield from (
            Tactic(m.plan, m.estimate * WEIGHTS.next_ratio**i, m.penalty * WEIGHTS.next_ratio**i)
            for i, m in enumerate(ratios)
        )


def logarithms(goal: Goal) -> Iterator[Tactic]:
    """A variable that the goal has only as its logarithm gives way to that."""
    for atom in (atom for atom in inner_atoms(goal.poly) if atom.op == "log" and atom.args[0].op == "var"):
        if not atom.free & replace(goal.poly.term, {atom: ONE}).free:
            yield from _changes(goal, [atom_poly(atom)], 1, WEIGHTS.logarithm_alone)


def tactics(goal: Goal) -> Iterator[Tactic | Deferred]:
    yield goal.deferred(eliminations, goal.size * WEIGHTS.eliminations)
    yield Deferred(
        lambda: _changes(goal, _in_goal(goal), WEIGHTS.most_after_renaming), goal.size * WEIGHTS.renaming
    )


def straightenings(goal: Goal) -> Iterator[Tactic]:
    """Changes of variable after which a coupled constraint is a constant limit: 0 < x < y as 0 < x/y < 1."""
    yield from _changes(
        goal, _straightening(goal), WEIGHTS.most_after_straightening, WEIGHTS.straightening_penalty
    )
    yield from _changes(
        goal,
        (f for fact in goal.constraints for f in factors_of(fact.poly)),
        WEIGHTS.most_after_naming_factor,
        WEIGHTS.straightening_penalty,
    )
