"""Differentiating: monotone and concave goals go to their ends; others are cut where the slope turns."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import partial

from ...kernel.calculus import continuous, defined, derivative
from ...kernel.errors import Undecided
from ...kernel.interval import NEGATIVE, NIL, NONZERO, POSITIVE
from ...kernel.isolate import isolate
from ...kernel.poly import UNIT, Monomial, Poly, add, exponent, factor, from_powers, quotient, spelled
from ...kernel.rules.analysis import face, segment
from ...kernel.sequent import Sequent
from ...kernel.signs import Fact
from ...kernel.terms import INF, TRUE, Term, negate, rel, substitute, var
from ..engine.goal import (
    Deferred,
    Goal,
    Plan,
    Tactic,
    chain,
    combined,
    factors_of,
    inner_atoms,
    is_hard,
    step,
    tactic,
    weight,
)
from ..engine.samples import samples_of
from ..engine.weights import WEIGHTS
from .splits import where_level, where_settled


def slope_of(goal: Goal, poly: Poly, name: str) -> Poly:
    """Monomial by monomial, since those come up again and their slopes are remembered."""
    moving = ((term, c) for m, c in poly.parts.items() if name in (term := spelled(m)).free)
    return add([goal.context.normal(derivative(term, name)).scaled(c) for term, c in moving])


def value_at(goal: Goal, poly: Poly, name: str, place: Term) -> Poly:
    parts = []
    for monomial, cofactor in poly.collected(name).items():
        parts.append(cofactor * goal.context.normal(substitute(spelled(monomial), {name: place})))
    return add(parts)


def _moving_part(poly: Poly, name: str) -> Poly:
    return from_powers((a, k) for a, k in factor(poly)[1] if name in a.free)


def divisors(poly: Poly, name: str) -> list[Poly]:
    """What to divide by so that differentiating removes a logarithm, an exponential, a root or the rest.

    (1 + x)*log(1 + x) - x keeps its logarithm when differentiated; divided by 1 + x first, it does not.
    """
    groups: dict[Monomial, list[Poly]] = {}
    for monomial, c in poly.ordered:
        hard = tuple(
            (a, k % 1 if a.op in ("var", "add") else k)
            for a, k in monomial
            if name in a.free and is_hard(a, k)
        )
        groups.setdefault(hard, []).append(Poly({monomial: c}))
    found = [UNIT]
    for hard, parts in groups.items():
        logs = from_powers((a, k) for a, k in hard if exponent(a) is None and k.denominator == 1 and k > 0)
        whole = add(parts)
        found.append(_moving_part(quotient(whole, logs), name))
        if logs != UNIT and len(groups) <= 3:
            found.append(_moving_part(whole, name))
    if len(groups) == 1 and len(poly) <= 6:
        found += [from_powers(m) for m in poly.collected(name)]
    return sorted(dict.fromkeys(found), key=weight)[:6]


class View:
    """The goal divided by a positive term, followed along one variable."""

    def __init__(self, goal: Goal, name: str, divisor: Poly) -> None:
        self.goal, self.name, self.divisor = goal, name, divisor
        self.poly = goal.poly if divisor == UNIT else quotient(goal.poly, divisor)
        self.slope = slope_of(goal, self.poly, name)

    def given(self, test: Term) -> View:
        part = copy(self)
        part.goal = self.goal.given(test)
        return part

    @property
    def effort(self) -> float:
        return self.goal.effort(self.slope)

    @property
    def direction(self) -> int:
        return self.goal.samples.signs(self.slope) & NONZERO

    def face(self, end: Term) -> float:
        """The difficulty of the goal at an end, infinite if it seems false there."""
        goal, edge = self.goal, end.args[1]
        limit = WEIGHTS.closed_goal if len(goal.names) == 1 else goal.size * WEIGHTS.limit_in_several
        if edge in (INF, -INF):
            return limit
        try:
            there = value_at(goal, self.poly, self.name, edge)
        except Undecided:
            return limit
        if goal.samples.signs(there) & NEGATIVE:
            return math.inf
        rest = Goal(Sequent(face(goal.context, self.name), TRUE)) if goal.constraints else goal
        return rest.effort(there)

    def tactics(self, rule: str, chosen: list[Term], extra: tuple[Term, ...], rate: Poly) -> Iterator[Tactic]:
        """`rate` is the derivative whose sign the rule asks for.

        Ends where the divisor vanishes, or the quotient has no value, are set aside first.
        """
        goal = self.goal
        faces = [self.face(end) for end in chosen]
        if math.inf in faces:
            return
        effort = goal.effort(rate)
        aside = list(
            dict.fromkeys([*self._zeros(), *(e for e in chosen if "=" in e.op and not self._defined_at(e))])
        )
        before = [step("cases", negate(_opened(end))) for end in aside]
        before += [] if self.divisor == UNIT else [step("divide", self.divisor.term)]
        chosen = [_opened(end) if end in aside else end for end in chosen]
        estimate = combined(
            [effort, *faces, goal.effort(self.divisor), *(goal.size * WEIGHTS.side_goal for _ in aside)]
        )
        sure = (
            effort <= WEIGHTS.fixed_cost and self.divisor == UNIT and any(end.args[1].free for end in chosen)
        )
        variants = [rule]
        if goal.signs == POSITIVE and all("=" not in end.op for end in chosen):
            variants.insert(0 if self._touches(chosen) else 1, "strictly_" + rule)
        for rank, variant in enumerate(variants):
            penalty = (1 + WEIGHTS.second_variant * rank) * (WEIGHTS.evident_slope if sure else 1)
            yield Tactic(chain(*before, step(variant, *chosen, *extra)), estimate * penalty, penalty)

    def _touches(self, chosen: list[Term]) -> bool:
        for edge in (end.args[1] for end in chosen):
            there = substitute(self.poly.term, {self.name: edge})
            if edge in (INF, -INF) or not self.goal.samples.read(there).positive.all():
                return True
        return False

    def _zeros(self) -> Iterator[Term]:
        for name in sorted(self.divisor.free) if self.goal.context.sign(self.divisor) & NIL else ():
            for end in (
                e for side in (POSITIVE, NEGATIVE) for e in ends(self.goal, name, side) if "=" in e.op
            ):
                with suppress(Undecided):
                    if not self.goal.context.normal(substitute(self.divisor.term, {name: end.args[1]})):
                        yield end

    def _defined_at(self, end: Term) -> bool:
        conditions = defined(substitute(self.poly.term, {self.name: end.args[1]}))
        try:
            return all(self.goal.context.fact(c).poly for c in conditions if c.op in (">", "!="))
        except Undecided:
            return False


def _opened(end: Term) -> Term:
    return rel(end.args[0], end.op[0], end.args[1])


def ends(goal: Goal, name: str, side: int) -> list[Term]:
    """The lower (POSITIVE) or upper (NEGATIVE) ends of a variable, leaving out those that never bind."""
    direction = 1 if side == POSITIVE else -1
    kept = sorted(goal.context.limits(name, side), key=lambda limit: not limit.signs & NIL)
    for limit in list(kept):
        gaps = ((other.value - limit.value).scaled(direction) for other in kept if other is not limit)
        if any(not goal.samples.signs(gap) & NEGATIVE for gap in gaps):
            kept.remove(limit)
    infinite = rel(var(name), ">", -INF) if side == POSITIVE else rel(var(name), "<", INF)
    return [limit.formula(name) for limit in kept] or [infinite]


def _views(goal: Goal, name: str, candidates: list[Poly]) -> Iterator[View]:
    jagged = any(a.op in ("abs", "min", "max", "zeta") and name in a.free for a in inner_atoms(goal.poly))
    for divisor in () if jagged or not continuous(goal.poly.term, name) else candidates:
        with suppress(Undecided):
            if side := goal.samples.side(divisor):
                view = View(goal, name, divisor.scaled(side))
                if view.slope or divisor == UNIT:
                    yield view


def plain(goal: Goal) -> Iterator[Tactic | Deferred]:
    for name in goal.names:
        for view in _views(goal, name, [UNIT]):
            yield from _following(view)


def tactics(goal: Goal) -> Iterator[Tactic | Deferred]:
    yield from plain(goal)
    yield goal.deferred(_divided, goal.size * WEIGHTS.slopes_of_quotients)


def _divided(goal: Goal) -> Iterator[Tactic | Deferred]:
    for name in goal.names:
        candidates = [d for d in divisors(goal.poly, name) if d != UNIT]
        for view in _views(goal, name, candidates):
            yield from _following(view)
        for part in dict.fromkeys(part for divisor in candidates for part in factors_of(divisor, odd=True)):
            if not goal.samples.side(part) and weight(part) < weight(goal.poly) / 2:
                yield tactic(goal.size * WEIGHTS.divisor_case, "cases", rel(part.term, ">", 0))


def _following(view: View) -> Iterator[Tactic | Deferred]:
    if view.direction != NONZERO or view.goal.signs == NIL:
        yield from _monotone(view, 1)
    else:
        yield Deferred(
            partial(_turning, view), view.effort * WEIGHTS.slope_share + view.goal.size * WEIGHTS.turning
        )


def _monotone(view: View, depth: int) -> Iterator[Tactic]:
    """If the goal's difference is monotone in a variable, prove it at the worse end of that variable's range.

    For exp(x) >= 1 + x on x >= 0 this leaves exp(0) >= 1 + 0, and the slope's sign, exp(x) - 1 >= 0.
    """
    for side in (s for s in (POSITIVE, NEGATIVE) if not view.direction & ~s):
        choices = ends(view.goal, view.name, side)
        found = False
        for end in choices:
            # From an end that does not always bind, the path leaves the domain.
            if len(choices) > 1:
                path = samples_of(segment(view.goal.context, end), view.slope.free)
                if path.signs(view.slope) & NONZERO & ~side:
                    continue
            for option in view.tactics("monotone", [end], (), view.slope):
                found = True
                yield option
        if len(choices) > 1 and depth:
            rivals = rel(choices[0].args[1], ">=", choices[1].args[1])
            yield from _split(view, rivals, depth - 1, WEIGHTS.rival_ends if found else 1)


def _split(view: View, test: Term, depth: int, penalty: float = 1) -> Iterator[Tactic]:
    """A case split, following the slope on each side where it then keeps one sign."""
    plans, estimates = [], []
    for side in (view.given(test), view.given(negate(test))):
        if not side.goal.samples.size:
            return
        follow = min(_monotone(side, depth), key=lambda m: m.estimate, default=None)
        if follow and follow.estimate > WEIGHTS.rather_boxes * side.goal.outlook and side.goal.ease < 1:
            follow = None
        plans.append(follow and follow.plan)
        estimates.append(follow.estimate if follow else side.goal.outlook)
    plan = Plan("cases", (test,), tuple(plans))
    if any(plans):
        yield Tactic(plan, combined(estimates) * penalty, penalty)
    yield Tactic(
        plan._replace(then=()),
        max(combined(estimates), view.goal.size) * WEIGHTS.bare_cut,
        WEIGHTS.bare_cut_penalty,
    )


def _turning(view: View) -> Iterator[Tactic | Deferred]:
    """Where the slope changes sign, cut there and follow it on each side; or else try concavity.

    The slope of x - 1 - log(x) is (x - 1)/x, so the cut is at x = 1, the worse end of both parts.
    """
    goal, core = view.goal, view.goal.simplified(view.slope)
    tests = list(where_level(goal, view.name, view.slope))[:1]
    mixed = [part for part in factors_of(core, odd=True) if not goal.samples.side(part)]
    for part in () if tests else mixed:
        if view.name not in part.free or isolate(goal.context, Fact(part, NIL), view.name):
            tests.append(rel(part.term, ">=", 0))
    for test in tests:
        yield from _split(view, test, 1)
    effort = view.effort
    if len(core) <= 40:
        later = effort * WEIGHTS.slope_share + goal.size * (
            WEIGHTS.turning
            + len(core)
            / (WEIGHTS.bend_terms_in_one if len(goal.names) == 1 else WEIGHTS.bend_terms_in_several)
        )
        yield Deferred(partial(_concave, view, core), later)
    guess = effort * WEIGHTS.settled_slope_share + goal.size * (
        WEIGHTS.settled_in_one if len(goal.names) == 1 else WEIGHTS.settled_in_several
    )
    for test in where_settled(goal, view.name, view.slope):
        yield Deferred(partial(_split, view, test, 0), guess)


def _concave(view: View, core: Poly) -> Iterator[Tactic]:
    """A function that rises and then falls is least at an end, so the goal need hold only at the two ends.

    log(1 + x) - x*log(2) is concave, and is 0 at x = 0 and at x = 1. Where the function is not concave, its
    slope times a positive weight may still fall, which serves as well.
    """
    goal = view.goal
    lows, highs = (ends(goal, view.name, side) for side in (POSITIVE, NEGATIVE))
    pairs = [[low, high] for low in lows for high in highs if view.face(low) + view.face(high) < math.inf]
    candidates = [view.slope, *(quotient(core, d) for d in divisors(core, view.name)[:3])] if pairs else []
    for weighted in dict.fromkeys(candidates):
        multiplier = quotient(weighted, view.slope)
        if side := goal.samples.side(multiplier):
            bend = slope_of(goal, weighted.scaled(side), view.name)
            for pair in () if goal.samples.signs(bend) & POSITIVE else pairs:
                yield from view.tactics("concave", pair, (multiplier.scaled(side).term,), bend)
