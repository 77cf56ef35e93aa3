"""Floating-point samples of claims that may hold integrals. They only propose."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from typing import Any

import numpy as np

from ..kernel.claim import Claim
from ..kernel.context import assuming
from ..kernel.errors import Undecided, Undefined
from ..kernel.ground import holds
from ..kernel.sorts import scalar_sort
from ..kernel.terms import HALF, INF, Term, conjuncts, make, num, substitute, subterms
from ..numerics.batch import Batch, Floats
from ..numerics.chart import chart, coordinates, placed
from ..numerics.decimals import nearest
from ..numerics.short import exactly
from .engine.noise import Noisy

_STEP = 1 / 24
_NODES = np.arange(-100, 101) * _STEP  # of the double exponential rule: its distances reach e^50 each way
_LONGEST_SUM, _FIRST_TERMS = 5000, 150
_TINY = 1e-280
_SHORT = [
    num(*pair)
    for pair in ((1, 1), (2, 1), (1, 2), (0, 1), (3, 1), (-1, 1), (-2, 1), (1, 4), (10, 1), (1, 10))
]


class Samples(Noisy):
    """An integral is found by the double exponential rule, and is as noisy as that is at twice the step."""

    def __init__(self, values: Mapping[str, Floats]) -> None:
        super().__init__(values, _LONGEST_SUM)

    def visit(self, node: Term, args: list[Any]) -> Any:
        if node.op == "integral":
            return _spread(*self._integral(node))
        rows = super().visit(node, args)
        if node.op == "sum" and node.args[3] is INF and np.isnan(rows).any():
            return np.where(np.isnan(rows), _spread(*self._slow_series(node)), rows)
        return rows

    def _slow_series(self, node: Term) -> tuple[Floats, Floats]:
        """Its first terms, and the midpoint rule for the rest."""
        body, index, low, _ = node.args
        last = low + _FIRST_TERMS
        tail, error = self._integral(make("integral", body, index, last + HALF, INF))
        step = substitute(body, {index.value: last}) - substitute(body, {index.value: last + 1})
        return self.plain.value(make("sum", body, index, low, last)) + tail, error + abs(
            self.plain.value(step)
        )

    def _integral(self, node: Term) -> tuple[Floats, Floats]:
        body, index, low, high = node.args
        a, b = (None if end in (INF, -INF) else self.read(end).value for end in (low, high))
        distance = np.exp(np.pi / 2 * np.sinh(_NODES))[:, None]
        weight = _STEP * np.pi / 2 * np.cosh(_NODES)[:, None] * distance
        if a is not None and b is not None:
            places, weight = [(a + b * distance) / (1 + distance)], weight * (b - a) / (1 + distance) ** 2
        elif a is None and b is None:
            places = [distance, -distance]
        else:
            places = [a + distance if a is not None else b - distance]
        parts = weight * sum(Batch({**self.values, index.value: x}).value(body) for x in places)
        parts = parts + np.zeros((len(_NODES), self.size))
        # Far out, a node rounds onto the end, or the integrand overflows on its way to 0.
        parts = np.where(~np.isfinite(parts) & (abs(_NODES) > 1)[:, None], 0, parts)
        value = parts.sum(axis=0)
        return value, abs(value - 2 * parts[::2].sum(axis=0)) + 1e3 * (abs(parts[0]) + abs(parts[-1]))

    def fails(self, formula: Term) -> Any:
        """Where it is clearly false. A power that has underflowed may make it only look so."""
        margin, noise = self.margin(formula)
        failing = margin < -noise
        for node in subterms(formula):
            if node.op == "exp" or (node.op == "pow" and node.args[1].free):
                failing &= abs(self.read(node).value) > _TINY
        return failing

    def chosen(self, mask: Any) -> Samples:
        return Samples({name: column[mask] for name, column in self.values.items()})

    def admitted(self, hypotheses: Iterable[Term]) -> Any:
        kept = np.ones(self.size, bool)
        for column in self.values.values():
            kept &= np.isfinite(column)
        for hypothesis in filter(scalar_sort, hypotheses):
            kept &= self.allows(hypothesis)
        return kept


def _spread(value: Floats, error: Floats) -> Any:
    """The three rows of a noisy value."""
    return value + np.array([[0], [1], [-1]]) * (error + 1e-13 * abs(value)) / 10


def proportion(mask: Any) -> float:
    """The share of the samples at which something is so: 0 if there are none."""
    return np.count_nonzero(mask) / max(np.size(mask), 1)


def can_sample(term: Term) -> bool:
    """Whether it is scalar but for integrals, none of them within another binder."""
    return all(
        all(scalar_sort(part) for part in node.args[:2]) if node.op == "integral" else _is_plain(node)
        for node in subterms(term)
    )


def _is_plain(node: Term) -> bool:
    return (
        bool(scalar_sort(node))
        or node is -INF
        or not Claim(node).theories - {"integrals"}
        and node.op != "sum"
    )


def sampled(claim: Claim, reach: float, count: int = 600) -> Samples:
    """Points that seem to meet the scalar hypotheses, as far out as exp(reach) and as near an edge."""
    hypotheses = [part for h in claim.hypotheses for part in conjuncts(h) if scalar_sort(part)]
    axes = chart(assuming(hypotheses, claim.integers & set(claim.variables)), claim.variables)
    if not axes:
        return Samples({})
    samples = Samples(placed(axes, coordinates(len(axes), count), reach))
    return samples.chosen(samples.admitted(hypotheses))


def short_points(claim: Claim, most: int = 3000) -> Iterator[dict[str, Term]]:
    """Points of short numbers that meet the scalar hypotheses, the simplest first."""
    names, count = claim.variables, len(_SHORT)
    while count ** len(names) > most:
        count -= 1
    for places in islice(sorted(product(range(count), repeat=len(names)), key=sum), most):
        point = {name: _SHORT[place] for name, place in zip(names, places, strict=True)}
        if admits(claim, point):
            yield point


def admits(claim: Claim, point: Mapping[str, Term]) -> bool:
    if any(value.value.q != 1 for name, value in point.items() if name in claim.integers):
        return False
    try:
        return all(holds(substitute(h, point)) for h in claim.hypotheses if scalar_sort(h))
    except (Undecided, Undefined):
        return False


def exact_points(claim: Claim, samples: Samples, places: Iterable[int]) -> Iterator[dict[str, Term]]:
    """Those samples rounded to 1, 2, 4 and 8 digits, where that leaves them admissible."""
    for place, digits in product(places, (1, 2, 4, 8)):
        point = {name: num(nearest(exactly(samples.values[name][place]), digits)) for name in claim.variables}
        if admits(claim, point):
            yield point
