"""Simple choices of one variable, where the best has no closed form. Nothing is proved here.

A bound is usually a sum of terms that fall and terms that rise, and is nearly least where the largest of
each kind balance. A logarithm changes so slowly that a first guess will do inside it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...kernel.calculus import derivative
from ...kernel.claim import is_whole
from ...kernel.errors import Undecided
from ...kernel.terms import ONE, ZERO, Term, all_of, make, rel, substitute, subterms, total
from ...kernel.terms import replace as replaced
from ...numerics.chart import between
from ...numerics.space import ORDINARY, WIDE, Array, Points, truths, values
from ..sampling import proportion
from .stationary import Algebra
from .task import Task

_GRID = np.linspace(-90, 90, 721)[:, None]  # logarithms of the distance from an end
GRID_WORK = 15  # what `sampled_optimum` costs


class Split(NamedTuple):
    """The terms of the cost that seem to fall as the variable grows, to rise, and to do neither."""

    falling: list[Term]
    rising: list[Term]
    others: list[Term]


def sampled_optimum(task: Task, points: Points) -> Array:
    """The least cost at each value of the parameters, from a grid and a finer one round its best."""
    coarse = _costs(task, points, _GRID)
    centre = _GRID[coarse.argmin(axis=0) % len(_GRID), 0]
    return np.minimum(
        coarse.min(axis=0), _costs(task, points, centre + np.linspace(-0.25, 0.25, 101)[:, None]).min(axis=0)
    )


def _grid(task: Task, points: Points, logarithms: Array) -> Points:
    (name,) = task.over
    low, high = (
        reduce(tightest, (values(end.value, points) for end in ends)) if ends else None
        for tightest, ends in ((np.maximum, task.ends(name, -1)), (np.minimum, task.ends(name, 1)))
    )
    signs = (1, -1) if low is None and high is None else (1,)
    shape = np.broadcast_shapes(logarithms.shape, values(ONE, points).shape)
    with np.errstate(all="ignore"):
        x = np.vstack(
            [np.broadcast_to(between(low, high, np.exp(logarithms), sign), shape) for sign in signs]
        )
    return {**points, name: x.round() if name in task.integers else x}


def _costs(task: Task, points: Points, logarithms: Array) -> Array:
    grid = _grid(task, points, logarithms)
    found = values(task.cost, grid)
    return np.where(truths(all_of(task.constraints), grid) & ~np.isnan(found), found, np.inf)


def _summands(term: Term) -> list[Term]:
    if term.op == "neg":
        return [part.args[0] if part.op == "neg" else -part for part in _summands(term.args[0])]
    return [part for arg in term.args for part in _summands(arg)] if term.op == "add" else [term]


def split(task: Task) -> Split:
    grid, found = (
        _grid(replace(task, integers=frozenset()), task.samples(), _GRID[330:391:2]),
        Split([], [], []),
    )
    for part in _summands(task.cost):
        with np.errstate(all="ignore"):
            steps = np.diff(values(part, grid), axis=0)
        rises, falls = proportion(steps > 0), proportion(steps < 0)
        found[2 if rises == falls == 0 else 0 if falls > rises else 1].append(part)
    return found


class Choices(NamedTuple):
    points: list[Term]  # each lies within the caps on the variable, and is whole if that must be
    equations: dict[Term, Term]  # for parts of them: the equation in the variable that each solves


def choices(algebra: Algebra) -> Choices:
    task, (name,) = algebra.task, algebra.task.over
    falling, rising, _ = split(task)
    found = algebra.critical_points(task.objective, name)
    table = [[dict(_balances(algebra, fall, rise)) for rise in rising[:3]] for fall in falling[:3]]
    equations = {point: equation for row in table for cell in row for point, equation in cell.items()}
    found += equations
    cells = [cell for row in table for cell in row]
    for pick in (0, -1) if cells[1:] and all(cells) else ():
        # Past the last of these, every falling term is below some rising one.
        found.append(_joined("max", [_joined("min", [list(cell)[pick] for cell in row]) for row in table]))
    points, held = task.samples(WIDE), []
    caps = {side: cap for side in (1, -1) if (cap := _reachable(task, side))}
    for point in found:
        point = make("ceil", point) if name in task.integers else point
        for side, cap in caps.items():
            if (side * values(point - cap, points) > 0).any():
                point = make("min" if side > 0 else "max", cap, point)
        held.append(point)
    return Choices(list(dict.fromkeys([*held, *caps.values()])), equations)


def _reachable(task: Task, side: int) -> Term | None:
    """The last admissible value on one side."""
    cap = task.cap(task.over[0], side)
    if cap is None or task.over[0] not in task.integers or task.seems_always(is_whole(cap)):
        return cap
    return make("floor" if side > 0 else "ceil", cap)


def _joined(op: str, terms: list[Term]) -> Term:
    return reduce(lambda a, b: make(op, a, b), dict.fromkeys(terms))


def _balances(algebra: Algebra, falling: Term, rising: Term) -> Iterator[tuple[Term, Term]]:
    """Where two terms are equal, and where their sum is least, with each logarithm held fixed."""
    (name,) = algebra.task.over
    logs = [node for node in subterms(falling + rising) if node.op.startswith("log") and name in node.free]
    held = [dict.fromkeys(logs, ONE)]
    for guess in list(algebra.roots(replaced(falling - rising, held[0]), name))[:1] if logs else ():
        at_guess = {node: make(node.op, algebra.neat(node.args[0], {name: guess})) for node in logs}
        held += [at_guess, {node: make("max", ONE, value) for node, value in at_guess.items()}]
    for fixed in held:
        pair = [replaced(term, fixed) for term in (falling, rising)]
        local = Algebra(replace(algebra.task, objective=total(pair)))
        equations = [rel(pair[0], "==", pair[1])]
        with suppress(Undecided):
            equations.append(rel(derivative(total(pair), name), "==", 0))
        for equation in equations:
            roots = local.roots(equation.args[0] - equation.args[1], name)
            yield from ((root, equation) for root in roots if root is not ZERO)


def worst_ratio(task: Task, choice: Term) -> float:
    """The largest sampled ratio of the cost at a choice to the least. inf if it is not admissible."""
    (name,), worst = task.over, 1.0
    for reach in (ORDINARY, WIDE):
        points = task.samples(reach)
        least, own = sampled_optimum(task, points), values(substitute(task.cost, {name: choice}), points)
        usable = truths(task.admissible({name: choice}), points) & ~np.isnan(own)
        if proportion(usable) < (0.99 if reach == ORDINARY else 0.8):
            return np.inf
        with np.errstate(all="ignore"):
            ratios = np.where(least < 0, least / own, own / least)[usable & np.isfinite(least) & (least != 0)]
        worst = max(worst, float(np.where(ratios > 0, ratios, np.inf).max(initial=1)))
    return worst
