"""From an instance in floating point to one in small exact numbers."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ....kernel.instances.folding import put
from ....kernel.terms import Term, num, var
from ....numerics.batch import Floats
from .descent import Scored, scored
from .linear import root
from .space import Space

_DENOMINATORS = (1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 16, 20, 100, 1000, 10**4, 10**6)
_LONG = 60.0  # the cost of a number that has none of these denominators
_MINUS_SIGN = 0.7  # so that -1 comes between 2 and 1/2
_SIMPLEST = np.array([0, 1, 2, -1, 1 / 2, 3, 4, 1 / 4, -2, -1 / 2])
_ROUNDS = 12
_MOST_TRIALS = 600  # in one round, which bounds its time for a long sequence


def cost(values: Floats) -> Floats:
    """About how many bits it takes to write each value as a fraction: 1/2 beats 0.49731."""
    costs = np.full(values.shape, _LONG)
    for denominator in reversed(_DENOMINATORS):
        top = np.abs(values * denominator)
        fits = np.abs(top - np.round(top)) <= 1e-13 * top
        costs[fits] = np.log2((1 + top[fits]) * denominator)
    costs[values < 0] += _MINUS_SIGN
    return costs


def simplest(space: Space, tried: Scored, is_good: Callable[[Floats], Floats]) -> tuple[Floats, float] | None:
    """Among the instances whose score is good, the one in the smallest numbers; and its cost."""
    good = np.flatnonzero(is_good(tried.scores))
    if not len(good):
        return None
    costs = cost(space.all_values(tried.values, tried.columns)[:, good]).sum(axis=0)
    return tried.values[:, good[costs.argmin()]], float(costs.min())


def simplified(space: Space, values: Floats, is_good: Callable[[Floats], Floats]) -> Floats:
    """Rounds all values at once if it can, then puts in simpler ones while the score stays good."""
    least = np.inf
    for turn in range(_ROUNDS if len(values) else 0):
        rows, numbers = _changes(values, turn)
        single = np.repeat(values[:, None], len(rows), axis=1)
        single[rows, np.arange(len(rows))] = numbers
        tried = scored(space, np.concatenate([single, _roundings(values), *_rescalings(values)], axis=1))
        best = simplest(space, tried, is_good)
        if best is None or best[1] >= least:
            break
        # Changes that are good one by one are often good together.
        good = np.flatnonzero(is_good(tried.scores[: len(rows)]))
        chosen = good[np.unique(rows[good], return_index=True)[1]]
        if len(chosen) > 1:
            joint = np.repeat(values[:, None], len(chosen), axis=1)
            joint[rows[chosen]] = np.where(np.tri(len(chosen)).T, numbers[chosen, None], joint[rows[chosen]])
            best = min(best, simplest(space, scored(space, joint), is_good) or best, key=lambda pair: pair[1])
        values, least = best
    return values


def _roundings(values: Floats) -> Floats:
    """The values as they are, then on ever finer grids, and then to ever more digits."""
    column = values[:, None]
    magnitude = 10 ** np.floor(np.log10(np.where(column == 0, 1, np.abs(column))))
    grids, digits = np.array([1, 2, 3, 4, 10]), 10.0 ** np.arange(5)
    rounded = np.round(column / magnitude * digits) * magnitude / digits
    return np.concatenate([column, np.round(column * grids) / grids, rounded], axis=1)


def _rescalings(values: Floats) -> list[Floats]:
    """Many claims are homogeneous, so that the largest value may as well be 1 or 10."""
    largest = np.abs(values).max()
    return [_roundings(values * size / largest)[:, :7] for size in (1, 10)] if largest else []


def _changes(values: Floats, turn: int) -> tuple[np.ndarray, Floats]:
    """Rows, and a simpler number for each: the simplest first."""
    near = _roundings(values)[:, 1:]
    others = [np.tile(_SIMPLEST, (len(values), 1)), near, np.ceil(values)[:, None], np.floor(values)[:, None]]
    options = np.concatenate([*others, np.abs(values)[:, None], np.round(values / 2)[:, None]], axis=1)
    costs = cost(options)
    rows, places = np.nonzero(costs < cost(values)[:, None])
    order = np.argsort(costs[rows, places], kind="stable")
    stride = -(-len(order) // _MOST_TRIALS) or 1
    order = order[turn % stride :: stride]
    return rows[order], options[rows, places][order]


def exact(space: Space, values: Floats) -> dict[Term, Term]:
    """A term for each unknown. One that sits on a bound is that bound, even if this is irrational."""
    columns = space.placed(values[:, None])[1]
    found: dict[Term, Term] = {}
    memo: dict[Term, Term] = {}
    for (name, bounds), value, price in zip(space.bounds.items(), values, cost(values), strict=True):
        number = _fraction(float(value))
        for bound in bounds if price >= _LONG else ():
            edge = -columns.value(bound.rest) / columns.value(bound.slope)
            if bound.op != ">" and np.all(abs(edge - value) <= 1e-12 * abs(value)):
                number = put(root(bound.slope, bound.rest), found, memo)
        found[var(name)] = number
    return found | {name: put(formula, found, memo) for name, formula in space.solved.items()}


def _fraction(value: float) -> Term:
    short = Fraction(value).limit_denominator(_DENOMINATORS[-1])
    fraction = short if abs(short - value) <= 1e-13 * abs(value) else Fraction(f"{value:.13g}")
    return num(fraction.numerator, fraction.denominator)
