"""Other ways to write one relation."""

from __future__ import annotations

from contextlib import suppress

from flint import fmpq

from ..kernel.ball import value
from ..kernel.context import simplify
from ..kernel.errors import Undecided, Undefined
from ..kernel.terms import RELATIONS, Term, conjuncts, make, num, rel, var


def solved_for_variable(condition: Term) -> Term:
    """`x - 1 != 0` as `x != 1`, where the condition is linear in its one variable."""
    if condition.op not in RELATIONS or len(condition.free) != 1:
        return condition
    (name,) = condition.free
    with suppress(Undecided, Undefined):
        gaps = [value(condition.args[0] - condition.args[1], {name: fmpq(k)}) for k in (0, 1)]
        slope = gaps[1] - gaps[0]
        if isinstance(slope, fmpq) and slope:
            op = condition.op if slope > 0 else flipped(condition).op
            neat = rel(var(name), op, num(-gaps[0] / slope))
            if restates(neat, condition):
                return neat
    return condition


def restates(hypothesis: Term, goal: Term) -> bool:
    """Are the two the same relation, but for moving terms across and a constant factor?"""
    if hypothesis.op not in RELATIONS or goal.op not in RELATIONS:
        return any(
            hypothesis is part or (part is not goal and restates(hypothesis, part))
            for part in conjuncts(goal)
        )
    try:
        first, second = (simplify(r.args[0] - r.args[1]).poly.primitive[1] for r in (hypothesis, goal))
    except Undecided:
        return False
    return bool(first == second)


def flipped(relation: Term) -> Term:
    return make(relation.op.translate(str.maketrans("<>", "><")), *relation.args[::-1])
