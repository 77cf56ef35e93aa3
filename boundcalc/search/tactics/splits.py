"""Cutting the domain: at points of contact, where a slope settles, and at small integers."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from flint import fmpq

from ...kernel.ball import rational
from ...kernel.errors import Undecided
from ...kernel.interval import LINE, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from ...kernel.poly import UNIT, Poly, atom_poly
from ...kernel.terms import HALF, ONE, ZERO, Term, num, rel, substitute, var
from ...numerics.short import dyadic, exactly, simplest
from ..engine.goal import Goal, Tactic, factors_of, inner_atoms, tactic
from ..engine.weights import WEIGHTS


def _cut(name: str, at: Any) -> Term:
    return rel(var(name), "<=", num(at))


def few_integers(goal: Goal) -> Iterator[Tactic]:
    """An integer with few values is tried at each."""
    for name in sorted(goal.context.integers):
        span = goal.context.ranges.get(name, LINE)
        if span.bounded and span.high - span.low < 200:
            low, high = rational(span.low), rational(span.high)
            each = goal.size * WEIGHTS.side_goal if len(goal.context.variables) > 1 else WEIGHTS.integer_value
            count = float(high - low + 1)
            yield tactic(
                each * count**WEIGHTS.integer_count_exponent,
                "cases",
                _cut(name, ((low + high) / 2).floor()),
                penalty=WEIGHTS.enumerate_penalty,
            )


def few_offsets(goal: Goal) -> Iterator[Tactic]:
    """An integer between limits that differ by 1 is at one or the other: 2*k <= n <= 2*k + 1 gives parity."""
    context = goal.context
    for name in sorted(context.integers & goal.poly.free) if goal.constraints else ():
        for low, high in product(context.limits(name, POSITIVE), context.limits(name, NEGATIVE)):
            if low.value.free and context.is_whole(low.value) and high.value - low.value == UNIT:
                test = rel(var(name), "<=", low.value.term)
                yield tactic(goal.size * WEIGHTS.parity, "cases", test, penalty=WEIGHTS.parity)


def at_excluded_points(goal: Goal) -> Iterator[Tactic]:
    """With x != 0, the two sides are taken apart: signs are evident on each, and no box holds the point."""
    for fact in goal.context.facts:
        algebraic = all(atom.op == "var" for atom in fact.poly.atoms) and fact.poly.free <= goal.poly.free
        if fact.signs == NONZERO and algebraic and goal.context.sign(fact.poly) == NONZERO:
            yield tactic(
                goal.size * WEIGHTS.excluded_point,
                "cases",
                rel(fact.poly.term, ">", 0),
                penalty=WEIGHTS.excluded_point_penalty,
            )
            return


def for_hypotheses(goal: Goal) -> Iterator[Tactic]:
    """Cuts after which a hypothesis can be solved: at the zero of a factor, or of x if it bounds x^2."""
    for fact in goal.constraints:
        factors = factors_of(fact.poly)
        for part in factors if len(factors) > 1 else ():
            if (signs := goal.context.sign(part)) in (NONNEGATIVE, NONPOSITIVE):
                test = rel(part.term, "<=" if signs == NONNEGATIVE else ">=", 0)
                yield tactic(
                    goal.size * WEIGHTS.zero_factor, "cases", test, penalty=WEIGHTS.zero_factor_penalty
                )
                return
        for name in sorted(fact.poly.free):
            unsigned = goal.context.sign(atom_poly(var(name))) & NONZERO == NONZERO
            if unsigned and fact.poly.collected(name).keys() <= {(), ((var(name), 2),)}:
                yield tactic(
                    goal.size
                    * (WEIGHTS.root_of_equation if fact.signs == NIL else WEIGHTS.root_of_inequality),
                    "cases",
                    rel(var(name), ">=", 0),
                    penalty=WEIGHTS.natural_cut_penalty,
                )
                return


def integer_steps(goal: Goal) -> Iterator[Tactic]:
    """Sets aside the least value of an integer, where relaxing to the reals or a bound often fails."""
    for name in sorted(goal.context.integers & goal.poly.free):
        for side, op in ((POSITIVE, "<="), (NEGATIVE, ">=")):
            for limit in goal.context.limits(name, side):
                if goal.context.is_whole(limit.value):
                    yield tactic(
                        goal.size * WEIGHTS.first_integer,
                        "cases",
                        rel(var(name), op, limit.value.term),
                        penalty=WEIGHTS.first_integer_penalty,
                    )


def where_settled(goal: Goal, name: str, slope: Poly) -> Iterator[Term]:
    """Cuts next to an end of some variable, beyond which the slope keeps one sign."""
    reading = goal.samples.of(slope)
    alone = len(goal.context.variables | goal.poly.free) == 1
    for along in sorted(slope.free & goal.samples.values.keys()):
        column = goal.samples.values[along]
        rising, falling = column[reading.positive], column[reading.negative]
        for direction in (1, -1):
            first, second = sorted((np.max(direction * rising), np.max(direction * falling)))
            beyond = direction * column > first
            if second <= first or beyond.sum() < (1 if alone else len(column) // 12):
                continue
            if goal.is_troublesome(along, direction) or not (alone or along == name):
                nearest = np.min((direction * column)[beyond])
                at = _past(goal, along, exactly(nearest), exactly(second), alone) * direction
                yield _cut(
                    along, fmpq((at - fmpq(direction, 2)).floor()) if along in goal.context.integers else at
                )


def where_level(goal: Goal, name: str, slope: Poly) -> Iterator[Term]:
    """Cuts at likely points of contact, if the slope seems to change sign exactly there."""
    reading = goal.samples.of(slope)
    for along in sorted(slope.free, key=lambda n: n != name):
        for place in dict.fromkeys(_contacts(goal, along)):
            offset = goal.samples.read(var(along) - place)
            agree = (reading.positive & offset.positive) | (reading.negative & offset.negative)
            differ = (reading.positive & offset.negative) | (reading.negative & offset.positive)
            if (
                agree.any() != differ.any()
                and offset.signs & NONZERO == NONZERO
                and _vanishes(goal, slope, along, place)
            ):
                yield rel(var(along), ">=", place)


def _vanishes(goal: Goal, poly: Poly, name: str, place: Term) -> bool:
    try:
        return not goal.context.sign(goal.context.normal(substitute(poly.term, {name: place}))) & NONZERO
    except Undecided:
        return False


def _past(goal: Goal, name: str, nearest: Any, farthest: Any, alone: bool) -> Any:
    """A short number a little beyond `nearest`."""
    if name in goal.context.integers or farthest <= nearest:
        return nearest
    room = min((farthest - nearest) / 2, max(abs(nearest), fmpq(1, 2) if not nearest else 0))
    return dyadic(nearest + room / (8 if alone else 4), nearest + room)


def _contacts(goal: Goal, name: str) -> Iterator[Term]:
    """Likely places inside the domain for the two sides to touch."""
    yield from (ZERO, ONE, HALF)
    for other in (var(n) for n in goal.names if n != name):
        yield from (other, -other, 1 - other, 1 / other)
    for atom in inner_atoms(goal.poly):
        if name in atom.free and atom.op in ("log", "add"):
            groups = ((atom.args[0].poly - UNIT) if atom.op == "log" else atom.poly).collected(name)
            if groups.keys() == {(), ((var(name), 1),)}:
                yield -groups[()].term / groups[((var(name), 1),)].term
    if len(goal.names) == 1 and goal.samples.size > 8:
        order = np.argsort(goal.samples.values[name])
        x, y = goal.samples.values[name][order], goal.samples.of(goal.poly).value[order]
        dips = np.flatnonzero(
            (y[1:-1] < y[:-2]) & (y[1:-1] <= y[2:]) & (y[1:-1] < np.maximum(y[:-2], y[2:]) / 3)
        )
        yield from (num(simplest(exactly(x[i]), exactly(x[i + 2]))) for i in dips[:4])


def tactics(goal: Goal) -> Iterator[Tactic]:
    """Cuts at a point where the sides touch, since a slope keeps its sign on each side; else at 0 or 1."""
    context = goal.context
    for name in goal.names:
        for place in dict.fromkeys(_contacts(goal, name)):
            inside = goal.samples.read(var(name) - place).signs & NONZERO == NONZERO
            if inside and _vanishes(goal, goal.poly, name, place):
                yield tactic(
                    goal.size, "cases", rel(var(name), ">=", place), penalty=WEIGHTS.natural_cut_penalty
                )
    yield from integer_steps(goal)
    for name in goal.names:
        span = context.ranges.get(name, LINE)
        for at in (0, 1, -1, fmpq(1, 2), 4):
            if span.low < at < span.high and (at in (0, 1) or not span.bounded or span.high <= 1):
                yield tactic(
                    goal.size * WEIGHTS.blind_cut, "cases", _cut(name, at), penalty=WEIGHTS.blind_cut_penalty
                )
                break
