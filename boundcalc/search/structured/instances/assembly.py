"""Completing a find: values for the unknowns that the statement does not depend on, and the instance."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np
from flint import arb

from ....kernel.ball import value as exact_value
from ....kernel.errors import Undecided, Undefined
from ....kernel.instances.folding import put
from ....kernel.instances.instance import ELEMENTS, Instance, Subject
from ....kernel.terms import ONE, Term, make, var
from ....numerics.batch import Floats
from .descent import descending, sampled
from .rounding import cost, exact, simplest, simplified
from .space import Space
from .template import Template

_FIRST_SAMPLES, _MORE_SAMPLES, _STEPS = 48, 1000, 15


def groups(formulas: Iterable[Term]) -> list[list[Term]]:
    """The formulas, divided so that no two groups share a variable."""
    leader: dict[str, str] = {}

    def find(name: str) -> str:
        while leader.setdefault(name, name) != name:
            leader[name] = name = leader[leader[name]]
        return name

    formulas = list(formulas)
    for formula in formulas:
        roots = {find(name) for name in formula.free}
        leader |= dict.fromkeys(roots, min(roots, default=""))
    found: dict[str, list[Term]] = {}
    for formula in formulas:
        found.setdefault(find(min(formula.free, default="")), []).append(formula)
    return list(found.values())


def is_find(scores: Floats) -> Floats:
    return scores < 0  # type: ignore[return-value]


def satisfying(
    needs: Sequence[Term], template: Template, random: np.random.Generator
) -> dict[Term, Term] | None:
    """Exact values that meet the needs. Needs that share no unknown may take them from different samples."""
    space = Space(needs, template.unknowns, None, template.variant)
    tried = sampled(space, _FIRST_SAMPLES, random)
    shortfalls = dict(zip(space.needs, space.shortfalls(tried.columns, _FIRST_SAMPLES), strict=True))
    formulas = [*map(var, space.free), *space.solved.values()]
    all_values = space.all_values(tried.values, tried.columns)
    costs = dict(zip(formulas, np.where(np.isfinite(all_values), cost(all_values), np.inf), strict=True))
    values, rows = tried.values[:, 0].copy(), {name: row for row, name in enumerate(space.free)}
    for group in groups([*shortfalls, *costs]):
        prices = sum(np.where(shortfalls[f] > 0, np.inf, 0.0) if f in shortfalls else costs[f] for f in group)
        names = [f.value for f in group if f.op == "var"]
        if np.min(prices) < np.inf:
            found = {name: tried.values[rows[name], np.argmin(prices)] for name in names}
        elif not names or not (found := _by_descent([f for f in group if f in shortfalls], template, random)):
            return None
        for name, value in found.items():
            values[rows[name]] = value
    return exact(space, values)


def _by_descent(needs: list[Term], template: Template, random: np.random.Generator) -> dict[str, float]:
    space = Space(needs, template.unknowns, None, template.variant)
    start = sampled(space, _MORE_SAMPLES, random)
    rounds = descending(space, start, _STEPS, random)
    while not (best := simplest(space, start, is_find)):
        if (step := next(rounds, None)) is None:
            return {}
        start = step
    return dict(zip(space.free, simplified(space, best[0], is_find), strict=True))


def assembled(template: Template, values: Mapping[Term, Term]) -> tuple[dict[str, Term], Instance]:
    """The point and the instance. An unknown that nothing speaks of is 1."""
    values = dict.fromkeys(map(var, template.unknowns), ONE) | dict(values)
    memo: dict[Term, Term] = {}

    def filled(term: Term) -> Term:
        return put(term, values, memo)

    def rough(args: Sequence[Term]) -> tuple[str, ...]:
        """The same for arguments that are equal, however they are written."""
        parts = [part for arg in args for part in template.coordinates(arg)]
        return tuple(str(x.value) if x.op == "num" else _rough(x) for x in parts)

    tables: dict[Subject, dict[tuple[Term, ...], Term]] = {}
    for subject, table in template.tables.items():
        rows: dict[tuple[str, ...], tuple[tuple[Term, ...], Term]] = {}
        for args, value in table.items():
            with suppress(Undecided, Undefined):
                args, value = tuple(map(filled, args)), filled(value)
                args, earlier = rows.setdefault(rough(args), (args, value))
                if subject.role == ELEMENTS:
                    elements = {rough([x]): x for x in (*earlier.args, *value.args)}
                    rows[rough(args)] = args, make("tuple", *elements.values())
        tables[subject] = dict(rows.values())
    rules = {head: filled(rule) for head, rule in template.rules.items()}
    weights = filled(template.plain_weights).args
    point = {name: filled(value) for name, value in sorted(template.point.items())}
    return point, Instance(weights, template.dimension, template.horizon, tables, rules)


def _rough(number: Term) -> str:
    return str(arb(exact_value(number)).str(20, radius=False))
