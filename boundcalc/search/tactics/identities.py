"""Classical identities: adding angles, and comparing a sum with the binomial, exponential or log series."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flint import fmpq

from ...kernel.context import Context
from ...kernel.errors import Undecided
from ...kernel.functions import exp, log
from ...kernel.interval import POSITIVE
from ...kernel.poly import NOUGHT, Monomial, Poly, factor, from_powers, quotient
from ...kernel.rules import apply
from ...kernel.rules.identities import series_of
from ...kernel.terms import INF, ONE, ZERO, Term, make, negate, num, rel, replace, substitute, subterms
from ..engine.goal import Goal, Plan, Tactic, chain, inner_atoms, step, tactic, typed_parts
from ..engine.weights import WEIGHTS

_MOST_ADDITIONS = 16
_SHORT_SUMS = 2  # sums of up to this many terms may be taken apart from the rest
_MOST_MULTIPLES = 12  # of the common angle in one that is expanded


def angles(goal: Goal) -> Iterator[Tactic]:
    """Writes every sine and cosine by those of the angles that they have in common.

    sin(x)/sin(x/2) becomes 2*cos(x/2), and cos(x - y) + cos(x + y) becomes 2*cos(x)*cos(y).
    """
    units: dict[Monomial, fmpq] = {}
    for wave in _waves(goal.poly):
        for monomial, c in wave.args[0].poly.parts.items():
            units[monomial] = fmpq.gcd(units.get(monomial, fmpq(0)), c)
    sequent = goal.sequent
    steps: list[Plan] = []
    while len(steps) < _MOST_ADDITIONS:
        splits = ((wave, _first_angle(wave.args[0].poly, units)) for wave in _waves(sequent.fact.poly))
        if not (split := next(((wave, first.term) for wave, first in splits if first), None)):
            break
        steps.append(step("add_angles", *split))
        sequent = apply("add_angles", sequent, split)[-1]
    if steps:
        yield Tactic(
            chain(*steps),
            min(goal.effort(sequent.fact.poly), goal.size) * WEIGHTS.add_angles,
            WEIGHTS.add_angles,
        )


def _waves(poly: Poly) -> list[Term]:
    return [atom for atom in inner_atoms(poly) if atom.op in ("sin", "cos") and atom.free]


def _first_angle(angle: Poly, units: dict[Monomial, fmpq]) -> Poly:
    """The part to split off an angle, or 0 if it is as simple as it gets."""
    monomial, c = angle.ordered[-1]
    if len(angle) > 1:
        return Poly({monomial: c})
    multiple = abs(c / units.get(monomial, c))
    return Poly({monomial: c / multiple}) if 1 < multiple <= _MOST_MULTIPLES else NOUGHT


def single_terms(goal: Goal) -> Iterator[Tactic]:
    """Bounds binomial(n, k) by 2^n, and x^k/k! by exp(x), if the goal then follows from a linear step."""
    bounds = [((ONE + ONE) ** node.args[0], node.args[1]) for node in typed_parts(goal, "binomial")]
    counts = [node.args[0] for node in typed_parts(goal, "factorial")]
    bounds += [
        (exp(node.args[0]), node.args[1]) for node in typed_parts(goal, "pow") if node.args[1] in counts
    ]
    for value, index in bounds:
        with suppress(Undecided):
            *_, after = apply("series_term", goal.sequent, (value, index))
            weaker = replace(goal.sequent.goal, {make("binomial", value.args[-1], index): value})
            fact = goal.context.fact(weaker)
            survives = goal.samples.side(goal.poly - fact.poly) > 0 and not goal.samples.contradicts(fact)
            if after.context is not goal.context and (after.evident or survives):
                yield tactic(
                    goal.size * WEIGHTS.series,
                    "series_term",
                    value,
                    index,
                    penalty=WEIGHTS.series_term_penalty,
                )


def series(goal: Goal, total: Term) -> Iterator[Tactic]:
    """Knows a series by the ratio of its successive terms: x/(k + 1) is that of exp(x).

    A partial sum of binomial terms is also tilted, as in Chernoff's bound: for i <= d <= n,
    binomial(n, i) <= (n/d)^d * binomial(n, i)*(d/n)^i, which adds up to Sauer's lemma.
    """
    high = total.args[3]
    inside, body, k = goal.context.within(total)
    inside = _generic(inside, body, k)
    summand = inside.normal(body)
    if not summand or high is INF:
        return
    ratio = quotient(inside.normal(substitute(body, {k.value: k + 1})), summand)
    for value, shift in _values(inside, ratio, k):
        scale = quotient(summand, inside.normal(series_of(value, k - shift).term))
        if k.value in scale.free:
            continue
        whole_row = value.op == "pow" and goal.context.plainly_true(rel(high - shift, ">=", value.args[1]))
        bounds = [(scale.term, value)]
        if value.op == "pow" and not whole_row:
            (a, b), n = value.args[0].args, value.args[1]
            count = goal.context.normal(high - shift).term
            bounds += [(scale.term * (a / (b * t)) ** count, (b * t + b) ** n) for t in (count / n, 1 / n)]
        plans = [
            step("binomial_theorem" if whole_row else "series_bound", total, *bound, shift)
            for bound in bounds
        ]
        yield from islice(_surviving(goal, plans, []), 1)


def _surviving(goal: Goal, plans: list[Plan], before: list[Plan]) -> Iterator[Tactic]:
    """The plans whose bound leaves the goal true; then those that do so without the shortest sums."""
    for plan in plans:
        total, scale, value, _ = plan.args
        with suppress(Undecided):
            left = goal.context.normal(replace(goal.poly.term, {total: scale * value}))
            if not goal.samples.contradicts(goal.sequent.fact._replace(poly=left)):
                estimate = min(goal.effort(left), goal.size * WEIGHTS.series)
                yield Tactic(chain(*before, plan), estimate, WEIGHTS.series_sum_penalty)
    if len(before) < _SHORT_SUMS:
        short = rel(plans[0].args[0].args[3], "<=", plans[0].args[0].args[2] + len(before))
        yield from _surviving(goal.given(negate(short)), plans, [*before, step("cases", short)])


def _generic(inside: Context, body: Term, k: Term) -> Context:
    """Away from the edges, where each power and binomial coefficient has a normal form by exponentials."""
    for node in subterms(body):
        if node.op == "pow" and node.args[1].free:
            inside = inside.assume(rel(node.args[0], ">", 0))
        elif node.op == "binomial" and k.value in node.free:
            inside = inside.assume(rel(node.args[1], "<", node.args[0]))
    return inside.assume(rel(k, ">=", 2))


def _values(inside: Context, ratio: Poly, k: Term) -> Iterator[tuple[Term, Term]]:
    """`(the value of a series, a shift)` for those whose terms have this ratio."""
    x = quotient(ratio * inside.normal(k + 1), inside.normal(k))
    if k.value not in x.free:
        yield -log(1 - x.term), ZERO
    for shift in map(num, (0, 1, -1, 2)):
        line = quotient(ratio * inside.normal(k + 1 - shift), inside.normal(ONE)).collected(k.value)
        offset, slope = line.pop((), NOUGHT), line.pop(((k, 1),), NOUGHT)
        if not line and not slope:
            yield exp(offset.term), shift
        elif not line and inside.is_whole(n := quotient(offset, -slope) - inside.normal(shift)):
            b = from_powers((atom, -power) for atom, power in factor(slope)[1] if power < 0)
            b = b if inside.sign(b) == POSITIVE else -b
            yield (quotient(-slope * b, inside.normal(ONE)).term + b.term) ** n.term, shift
