"""One positive term pays for all the negative ones, a share each, perhaps only from some point on."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...kernel.interval import NEGATIVE, NONZERO
from ...kernel.poly import Poly, add
from ...kernel.terms import num, rel, var
from ...numerics.batch import Floats
from ...numerics.short import dyadic, exactly, simplest
from ..engine.goal import Goal, Plan, Tactic, chain, combined, step
from ..engine.weights import WEIGHTS


def _terms(poly: Poly) -> list[Poly]:
    """Monomials that differ only by a constant such as log(2) count as one."""
    groups: dict[object, list[Poly]] = {}
    for monomial, c in poly.ordered:
        groups.setdefault(tuple(pair for pair in monomial if pair[0].free), []).append(Poly({monomial: c}))
    return [add(parts) for parts in groups.values()]


def _shared_out(goal: Goal, dominant: Poly, negatives: list[Poly], shares: Floats) -> tuple[Plan, float]:
    spare = (1 - shares.sum()) / (len(negatives) + 1)
    parts = [
        dominant.scaled(simplest(exactly(share + spare / 2), exactly(share + spare))) + negative
        for negative, share in zip(negatives, shares, strict=True)
    ]
    plan = chain(*(step("split", rel(part.term, ">=", 0)) for part in parts))
    return plan, combined(goal.effort(part) for part in parts)


def tactics(goal: Goal) -> Iterator[Tactic]:
    """Shares one positive term out among the negative ones, by the largest ratio that the samples show.

    x >= log(x) + sqrt(x) for x >= 16 splits into x/2 >= log(x) and x/2 >= sqrt(x), or shares near those.
    """
    samples, terms = goal.samples, _terms(goal.poly)
    if not 2 < len(terms) <= 30 or samples.size < 8:
        return
    negatives = [term for term in terms if goal.context.sign(term) & NEGATIVE]
    if len(negatives) > 10 or not negatives:
        return
    sizes = np.maximum(-np.array([samples.of(negative).value for negative in negatives]), 0)
    for dominant in (term for term in terms if term not in negatives):
        ratios = sizes / samples.of(dominant).value
        usable = ~np.isnan(ratios).any(axis=0)
        if usable.sum() > 8 and (shares := ratios[:, usable].max(axis=1)).sum() < WEIGHTS.shares_in_all:
            plan, estimate = _shared_out(goal, dominant, negatives, shares)
            yield Tactic(plan, estimate, WEIGHTS.dominance_penalty)
        elif len(goal.names) == 1 and usable.sum() > 8:
            yield from _eventually(
                goal, dominant, negatives, ratios[:, usable], samples.values[goal.names[0]][usable]
            )


def _eventually(
    goal: Goal, dominant: Poly, negatives: list[Poly], ratios: Floats, column: Floats
) -> Iterator[Tactic]:
    """Where the term dominates only near one end, cuts there, and leaves the rest of the range to boxes."""
    name = goal.names[0]
    for direction in (1, -1):
        order = np.argsort(-direction * column)
        worst = np.maximum.accumulate(ratios[:, order], axis=1)  # from the end inwards
        total = worst.sum(axis=0)
        enough = np.flatnonzero(total < total[0] + (1 - total[0]) * WEIGHTS.slack_used)
        if (
            not total[0] < WEIGHTS.shares_at_end
            or len(enough) < 4
            or not goal.is_troublesome(name, direction)
        ):
            continue
        inner, outer = column[order[enough[-1]]], column[order[enough[-3]]]
        if inner == outer:
            continue
        test = rel(
            var(name), "<=" if direction > 0 else ">=", num(dyadic(*sorted(map(exactly, (inner, outer)))))
        )
        if goal.samples.read(test.args[0] - test.args[1]).signs & NONZERO == NONZERO:
            plan, estimate = _shared_out(goal, dominant, negatives, worst[:, enough[-1]])
            yield Tactic(
                Plan("cases", (test,), (None, plan)),
                combined([estimate, goal.given(test).outlook]),
                WEIGHTS.dominance_penalty,
            )
