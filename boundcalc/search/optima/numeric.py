"""An optimum with no parameters, between two numbers: a point achieves one, and a proof gives the other."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from flint import arb, arb_mat, ctx, fmpq

from ...kernel.ball import Point, rational
from ...kernel.calculus import derivative
from ...kernel.certificate import Judgement
from ...kernel.errors import Undecided, Undefined
from ...kernel.ground import holds
from ...kernel.terms import Term, num, rel, substitute, subterms, var
from ...numerics.chart import limit_reached
from ...numerics.decimals import bits_for, last_place, nearest, rounded
from ...numerics.short import approximate
from ...numerics.space import Space
from ..budget import Budget
from ..engine.goal import Plan
from ..extremum import Landscape, supremum
from ..outlines import cases
from ..questions import attempt, proof_of
from .task import Task

_NEWTON_STEPS = 24  # each doubles the digits
SPARE_DIGITS = 3  # that a point has beyond those of the value
_SIMPLE_BITS = 12  # a point with a denominator this short is no accident of rounding


@dataclass(frozen=True)
class Enclosed:
    """No choice beats `limit`, and `at` gives `reached` or better. `bound` and `achieved` prove it."""

    at: Mapping[str, Term]
    limit: Term
    reached: Term
    bound: Judgement
    achieved: Judgement

    @property
    def judgements(self) -> tuple[Judgement, ...]:
        return self.bound, self.achieved

    def survives_rounding(self, task: Task, digits: int) -> bool:
        """Whether the decimals of the point, cut to so many digits, still achieve `reached`."""
        point = _closed(self.at, digits, task)
        achieves = task.achieves(point, "<=" if task.sign > 0 else ">=", self.reached).statement
        with suppress(Undecided, Undefined):
            return point == self.at or bool(holds(achieves))
        return False


def best_point(task: Task, digits: int, budget: Budget) -> dict[str, Term] | None:
    """An admissible point that seems best, to about so many digits. None if there seems to be no optimum."""
    landscape = Landscape(Space(task.over, task.hypotheses, task.integers), -task.cost)
    has_corners = any(node.op in ("max", "min", "abs") for node in subterms(task.objective))  # no Newton step
    found = supremum(landscape, 1e-13 if has_corners else 1e-9, budget)
    if found is None or math.isinf(found.value):
        return None
    with suppress(Undecided, Undefined), ctx.workprec(2 * bits_for(digits) + 64):
        numbers, rough = landscape.numbers(found), {}
        for axis, coordinate in zip(landscape.space.axes, found.row, strict=True):
            limit = None if axis.whole else limit_reached(axis, coordinate, Point(numbers))
            rough[axis.name] = limit or num(rational(arb(numbers[axis.name])))
        points = [_closed(point, digits + SPARE_DIGITS, task) for point in (*_polished(task, rough), rough)]
        costs = [
            (cost, i) for i, point in enumerate(points) if (cost := _cost(task, point, digits)) is not None
        ]
        return points[min(costs)[1]] if costs else None
    return None


def _polished(task: Task, rough: Mapping[str, Term]) -> Iterator[dict[str, Term]]:
    """Newton's method, on the variables that sit on no limit. An integer is then rounded both ways."""
    inside = [
        name for name, value in rough.items() if value.op == "num" and not _on_a_limit(task, name, value)
    ]
    real = [name for name in inside if name not in task.integers]
    whole = [name for name in inside if name in task.integers]
    with suppress(Undecided, Undefined, ZeroDivisionError):
        yield _newton(task, rough, real)
    with suppress(Undecided, Undefined, ZeroDivisionError):
        relaxed = _newton(task, rough, inside) if whole else {}
        sides = ([num(relaxed[name].value.floor() + step) for step in (0, 1)] for name in whole)
        for choice in product(*sides) if whole else ():
            yield _newton(task, {**relaxed, **dict(zip(whole, choice, strict=True))}, real)


def _on_a_limit(task: Task, name: str, value: Term) -> bool:
    return any(end.value is value for side in (-1, 1) for end in task.ends(name, side))


def _newton(task: Task, start: Mapping[str, Term], names: Sequence[str]) -> dict[str, Term]:
    others = {name: value for name, value in start.items() if name not in names}
    objective = substitute(substitute(task.objective, others), others)
    slopes = [derivative(objective, name) for name in names]
    curvatures = [[derivative(slope, name) for name in names] for slope in slopes]
    numbers = {name: arb(start[name].value).mid() for name in names}
    for _ in range(_NEWTON_STEPS if names else 0):
        point = Point(numbers)
        hessian = arb_mat([[arb(point.value(entry)).mid() for entry in row] for row in curvatures])
        step = hessian.solve(arb_mat([[arb(point.value(slope)).mid()] for slope in slopes]))
        numbers = {name: (numbers[name] - step[i, 0]).mid() for i, name in enumerate(names)}
        if all(
            abs(step[i, 0]) <= abs(numbers[name]) * arb(2) ** (-ctx.prec // 2) for i, name in enumerate(names)
        ):
            break
    return {**start, **{name: num(rational(x)) for name, x in numbers.items()}}


def _closed(point: Mapping[str, Term], digits: int, task: Task) -> dict[str, Term]:
    """With decimals for the numbers, and those put into the limits that the other variables sit on."""
    done: dict[str, Term] = {}
    for name, value in point.items():
        is_rounded = value.op == "num" and name not in task.integers and not _on_a_limit(task, name, value)
        done[name] = num(nearest(value.value, digits)) if is_rounded else substitute(value, done)
    return {name: done[name] for name in task.over}


def _cost(task: Task, point: Mapping[str, Term], digits: int) -> fmpq | None:
    with suppress(Undecided, Undefined):
        if holds(task.admissible(point)):
            return approximate(substitute(task.cost, point), bits_for(digits + 3))
    return None


def either_side(task: Task, point: Mapping[str, Term], digits: int) -> tuple[Term, Term] | None:
    """Decimals just better and just worse than the value at a point, so that neither proof is a tie."""
    if not (cost := _cost(task, point, digits)):
        return None
    margin = last_place(cost, digits + 2)
    low, high = (num(task.sign * rounded(cost + side * margin, digits + 2, side)) for side in (-1, 1))
    return low, high


def enclosed(task: Task, point: Mapping[str, Term], digits: int, budget: Budget) -> Enclosed | None:
    """Prove that a point is the best: exactly if it is whole or simple, and otherwise to so many digits."""
    value, ends = task.at(point), either_side(task, point, digits)
    is_simple = all(x.op != "num" or x.value.q.bit_length() < _SIMPLE_BITS for x in point.values())
    for limit, reached in [(value, value)] * (is_simple or not ends) + ([ends] if ends else []):
        claim = task.claim(task.no_better_than(limit))
        for outline in dict.fromkeys([outline_around(task, point, digits), None]):
            outcome = attempt(claim, budget.share(0.4), outline)
            if outcome.judgement and outcome.verdict == "proved":
                achieved = proof_of(task.achieves(point, "<=" if task.sign > 0 else ">=", reached), budget)
                return Enclosed(point, limit, reached, outcome.judgement, achieved) if achieved else None
            if outcome.judgement:
                break
    return None


def outline_around(task: Task, point: Mapping[str, Term], digits: int) -> Plan | None:
    """Outside a narrow bracket round the point, the objective gets no better as the variable moves away."""
    (name, *others), x = task.over, var(task.over[0])
    if others or _on_a_limit(task, name, point[name]):
        return None
    middle = approximate(point[name], bits_for(digits + 3))
    step = fmpq(1) if name in task.integers else last_place(middle, digits + 2)
    left, right = rel(x, "<=", num(middle - step)), rel(x, ">=", num(middle + step))
    return cases(left, Plan("monotone", (left,)), cases(right, Plan("monotone", (right,)), None))
