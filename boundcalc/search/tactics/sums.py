"""Sums and integers: induction, and comparison with a sum that telescopes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from ...kernel.calculus import derivative
from ...kernel.errors import Undecided
from ...kernel.interval import NEGATIVE, NIL, NONZERO, POSITIVE
from ...kernel.poly import UNIT, Poly, quotient
from ...kernel.sequent import Sequent
from ...kernel.terms import (
    INF,
    TRUE,
    ZERO,
    Term,
    make,
    negate,
    rel,
    replace,
    substitute,
    var,
)
from ..engine.goal import (
    Deferred,
    Goal,
    Plan,
    Tactic,
    chain,
    combined,
    inner_atoms,
    step,
    tactic,
    typed_parts,
)
from ..engine.samples import Samples, samples_of
from ..engine.weights import WEIGHTS
from .atoms import named
from .identities import series
from .tails import integral_test, tails

_SPOILS = {"sum_at_most": NEGATIVE, "sum_at_least": POSITIVE}  # signs of the telescoping term less the sum's
_HELPS = {1: ["sum_at_least"], -1: ["sum_at_most"], 0: list(_SPOILS)}  # by how the goal changes with the sum


def _sums(poly: Poly) -> list[Term]:
    return [atom for atom in inner_atoms(poly) if atom.op == "sum"]


def in_goal(goal: Goal) -> bool:
    return bool(_sums(goal.poly))


def following_up(goal: Goal) -> Tactic | None:
    """Lines a sum up with the one in a hypothesis, and then treats it as a number."""
    assumed = [atom for fact in goal.context.facts for atom in _sums(fact.poly)]
    for total in _sums(goal.poly) if assumed else ():
        if total in assumed:
            return Tactic(step("name", *named(goal, total, "S")), 1)
        for other in (
            a for a in assumed if a.args[:3] == total.args[:3] and INF not in (a.args[3], total.args[3])
        ):
            if goal.context.sign(total.args[3].poly - other.args[3].poly) == POSITIVE:
                return tactic(1, "cut", total, other.args[3] + 1)
    return None


def tactics(goal: Goal) -> Iterator[Tactic | Deferred]:
    """Induction on an integer that counts terms or factors, a known series, or a sum that telescopes.

    1/k^2 <= 1/(k - 1) - 1/k, so the sum of 1/k^2 from 2 on is at most 1.
    """
    context, sums = goal.context, _sums(goal.poly)
    counted = sums or any(a.op in ("loggamma", "pow", "exp") for a in inner_atoms(goal.poly))
    for name in sorted(context.integers & goal.poly.free) if counted else ():
        if any(
            name in fact.poly.free and fact.poly.atoms != (var(name),) and _is_weighty(fact.poly)
            for fact in context.facts
        ):
            continue  # already inside an induction
        in_limit = any(name in s.args[3].free and name not in s.args[0].free for s in sums)
        factorials = any(a.op in ("loggamma", "pow") and name in a.free for a in inner_atoms(goal.poly))
        ease = (
            WEIGHTS.induct_on_limit
            if in_limit
            else WEIGHTS.induct_on_factorial
            if factorials
            else WEIGHTS.induct_otherwise
        )
        for limit in context.limits(name, POSITIVE):
            if context.is_whole(limit.value):
                yield tactic(
                    goal.size * ease,
                    "induct",
                    rel(var(name), ">=", limit.value.term),
                    penalty=ease**0.5 * WEIGHTS.induct_penalty,
                )
    if sums and goal.signs == NIL:
        yield tactic(goal.size * WEIGHTS.both_for_sums, "both", penalty=WEIGHTS.both_for_sums)
    if sums:
        yield Deferred(partial(series, goal, sums[-1]), goal.size * WEIGHTS.series)
        yield goal.deferred(_geometric, goal.size * WEIGHTS.geometric)
        yield goal.deferred(_comparisons, goal.size * WEIGHTS.telescoping)


def _geometric(goal: Goal) -> Iterator[Tactic]:
    """A finite sum with a constant ratio telescopes exactly, so its value can stand for it anywhere."""
    context = goal.context
    for total in (total for total in _sums(goal.poly) if total.args[3] is not INF):
        body, _, low, high = total.args
        inside, term, k = context.within(total)
        ratio = quotient(inside.normal(substitute(term, {k.value: k + 1})), inside.normal(term))
        if k.value not in ratio.free and ratio != UNIT:
            needs = rel(ratio.term, "!=", 1), rel(high, ">=", low - 1)
            cases = [step("cases", negate(need)) for need in needs if not context.plainly_true(need)]
            one_side = goal.signs != NIL and total in goal.poly.atoms
            rules = _HELPS[_direction(goal, total) if one_side else 0]
            bounds = [step(rule, total, body / (1 - ratio.term)) for rule in rules]
            yield Tactic(chain(*cases, *bounds), goal.size * WEIGHTS.geometric, WEIGHTS.geometric_penalty)
            return


def _is_weighty(poly: Poly) -> bool:
    return any(atom.op in ("sum", "loggamma", "pow", "exp") for atom in inner_atoms(poly))


def _telescopings(
    goal: Goal, total: Term, rules: list[str], after: Callable[[Term], Poly | None]
) -> Iterator[tuple[Plan, float]]:
    """Comparisons that look right term by term, each with the difficulty of what it leaves.

    `after` gives the goal with a bound in place of the sum, or None if that seems false.
    """
    _, index, low, high = total.args
    inside, body, k = goal.context.within(total)
    summand, samples = inside.normal(body), samples_of(inside, body.free)
    for tail in dict.fromkeys(tails(inside, summand, k)):
        fall = tail - substitute(tail, {k.value: k + 1})
        seen = samples.read(fall - summand.term).signs
        end = ZERO if high is INF else substitute(tail, {k.value: high + 1})
        with suppress(Undecided):
            if all(seen & _SPOILS[rule] for rule in rules):
                continue
            if (left := after(substitute(tail, {k.value: low}) - end)) is None:
                continue
            reading = samples.of(gap := inside.normal(fall) - summand)
            if high is not INF and np.isnan(reading.value[samples.values[k.value] < 30]).any():
                continue
            for rule in (rule for rule in rules if not reading.signs & _SPOILS[rule]):
                plan = step(rule, total, substitute(tail, {k.value: index}))
                effort = Goal(Sequent(inside, TRUE)).effort(gap)
                is_hard = effort > WEIGHTS.integral_test_from
                if is_hard and (by_integral := integral_test(inside, summand, k, tail, rule)):
                    easier = combined([goal.effort(left), effort * WEIGHTS.integral_test])
                    yield plan._replace(then=(by_integral, None)), easier
                yield plan, combined([goal.effort(left), effort])


def _surviving(goal: Goal, samples: Samples, total: Term, bound: Term) -> Poly | None:
    weaker = replace(goal.poly.term, {total: bound})
    if samples.read(weaker).signs & NONZERO & ~goal.signs:
        return None
    left = goal.context.normal(weaker)
    return None if samples.contradicts(goal.sequent.fact._replace(poly=left)) else left


def _direction(goal: Goal, total: Term) -> int:
    """Whether the goal gains (1) or loses (-1) as the sum grows."""
    stand_in = goal.new_variable("S")
    slope = derivative(replace(goal.poly.term, {total: stand_in}), stand_in.value)
    return goal.samples.side(goal.context.normal(substitute(slope, {stand_in.value: total})))


def _comparisons(goal: Goal, skipped: int = 0) -> Iterator[Tactic | Deferred]:
    """Keeps the first few terms of a sum as they are, and bounds the rest."""
    context, total = goal.context, _sums(goal.poly)[-1]
    body, index, low, high = total.args
    direction = _direction(goal, total)
    start = context.normal(low + skipped).term
    written = (node.args[1] for node in typed_parts(goal, "sum"))
    typed = next((k for k in written if k.value not in total.free | context.variables), index)
    rest = make("sum", substitute(body, {index.value: typed}), typed, start, high)  # for a printed proof
    head = make("sum", body, index, low, start - 1)
    long_enough = TRUE if high is INF else rel(high, ">=", start - 1)
    samples = samples_of(context.assume(long_enough), goal.poly.free)
    before = [] if high is INF or context.plainly_true(long_enough) else [step("cases", negate(long_enough))]
    before += [step("cut", total, start)] if skipped else []
    offered = False
    found = _telescopings(goal, rest, _HELPS[direction], lambda b: _surviving(goal, samples, total, head + b))
    for comparison, estimate in found if samples.size else ():
        offered = True
        yield Tactic(
            chain(*before, comparison), estimate + skipped * WEIGHTS.per_kept_term, WEIGHTS.telescope_penalty
        )
    if skipped < 32:
        more = partial(_comparisons, goal, 2 * skipped or 1)
        yield Deferred(
            more,
            goal.size
            * (
                (WEIGHTS.keep_more if offered else WEIGHTS.keep_more_if_stuck)
                + skipped * WEIGHTS.keep_more_per_term
            ),
        )
    if direction and not skipped and high is not INF:
        yield from _by_remainder(goal, total, _HELPS[-direction])


def _by_remainder(goal: Goal, total: Term, rules: list[str]) -> Iterator[Tactic]:
    """The sum is a known series less its tail, so a bound on the tail bounds the sum."""
    context, (body, index, low, high) = goal.context, total.args
    beyond, whole = (make("sum", body, index, start, INF) for start in (high + 1, low))
    if (series := context.series(beyond)) and _sums(context.normal(series)):
        found = _telescopings(goal, beyond, rules, lambda b: _surviving(goal, goal.samples, total, whole - b))
        yield from (Tactic(comparison, estimate, WEIGHTS.telescope_penalty) for comparison, estimate in found)


def convergence(goal: Goal) -> Iterator[Tactic]:
    """Bounds the size of each term by one of a sum that telescopes, perhaps after the first few."""
    body, index, low, _ = goal.sequent.goal.args[0].args
    for skipped in (0, 4, 32):
        start = goal.context.normal(low + skipped).term
        inside, summand, k = goal.context.within(make("sum", make("abs", body), index, start, INF))
        size = inside.normal(summand)
        samples = samples_of(inside, size.free)
        if any(atom.op == "abs" for atom in size.atoms) and (
            side := samples.side(inside.normal(summand.args[0]))
        ):
            size = inside.normal(summand.args[0]).scaled(side)
        for tail in dict.fromkeys(tails(inside, size, k)):
            with suppress(Undecided):
                doubled = inside.normal(2 * tail)
                gap = doubled - inside.normal(substitute(doubled.term, {k.value: k + 1})) - size
                if samples.side(doubled) > 0 and samples.side(gap) > 0:
                    own = substitute(doubled.term, {k.value: index})
                    yield tactic(
                        goal.difficulty(gap) + skipped * WEIGHTS.per_skipped_term,
                        "converges",
                        index,
                        start,
                        own,
                    )
                    if by_integral := integral_test(inside, size, k, tail, "sum_at_most"):
                        args = index, start, substitute(tail, {k.value: index})
                        plan = Plan("converges", args, (by_integral, by_integral, None))
                        yield Tactic(
                            plan,
                            goal.difficulty(gap) * WEIGHTS.integral_test + skipped * WEIGHTS.per_skipped_term,
                            WEIGHTS.integral_test,
                        )
