"""One positive term pays for all the negative ones, a share each, perhaps only from some point on."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...kernel.interval import NEGATIVE, NONZERO
from ...kernel.poly import Poly, add
from ...kernel.terms import num, rel, var
from ...numerics.batch import Floats
from ...numerics.short import dyadic, exactly, simplest
from ..engine.goal import Goal, Move, Plan, chain, combined, step


def _terms(poly: Poly) -> list[Poly]:
    """Monomials that differ only by a constant such as log(2) count as one."""
    groups: dict[object, list[Poly]] = {}
    for monomial, c in poly.ordered:
        groups.setdefault(tuple(pair for pair in monomial if pair[0].free), []).append(Poly({monomial: c}))
    return [add(parts) for parts in groups.values()]


def _shared_out(goal: Goal, payer: Poly, debts: list[Poly], shares: Floats) -> tuple[Plan, float]:
    spare = (1 - shares.sum()) / (len(debts) + 1)
    parts = [
        payer.scaled(simplest(exactly(share + spare / 2), exactly(share + spare))) + debt
        for debt, share in zip(debts, shares, strict=True)
    ]
    plan = chain(*(step("split", rel(part.term, ">=", 0)) for part in parts))
    return plan, combined(goal.effort(part) for part in parts)


def moves(goal: Goal) -> Iterator[Move]:
    cloud, terms = goal.cloud, _terms(goal.poly)
    if not 2 < len(terms) <= 30 or cloud.size < 8:
        return
    debts = [term for term in terms if goal.context.sign(term) & NEGATIVE]
    if len(debts) > 10 or not debts:
        return
    owed = np.maximum(-np.array([cloud.of(debt).value for debt in debts]), 0)
    for payer in (term for term in terms if term not in debts):
        ratios = owed / cloud.of(payer).value
        usable = ~np.isnan(ratios).any(axis=0)
        if usable.sum() > 8 and (shares := ratios[:, usable].max(axis=1)).sum() < 0.98:
            plan, estimate = _shared_out(goal, payer, debts, shares)
            yield Move(plan, estimate, 0.9)
        elif len(goal.names) == 1 and usable.sum() > 8:
            yield from _eventually(goal, payer, debts, ratios[:, usable], cloud.values[goal.names[0]][usable])


def _eventually(goal: Goal, payer: Poly, debts: list[Poly], ratios: Floats, column: Floats) -> Iterator[Move]:
    name = goal.names[0]
    for direction in (1, -1):
        order = np.argsort(-direction * column)
        worst = np.maximum.accumulate(ratios[:, order], axis=1)  # from the end inwards
        total = worst.sum(axis=0)
        enough = np.flatnonzero(total < total[0] + (1 - total[0]) * 0.7)
        if not total[0] < 0.99 or len(enough) < 4 or not goal.is_troublesome(name, direction):
            continue
        inner, outer = column[order[enough[-1]]], column[order[enough[-3]]]
        if inner == outer:
            continue
        test = rel(
            var(name), "<=" if direction > 0 else ">=", num(dyadic(*sorted(map(exactly, (inner, outer)))))
        )
        if goal.cloud.read(test.args[0] - test.args[1]).signs & NONZERO == NONZERO:
            plan, estimate = _shared_out(goal, payer, debts, worst[:, enough[-1]])
            yield Move(
                Plan("cases", (test,), (None, plan)), combined([estimate, goal.given(test).outlook]), 0.9
            )
