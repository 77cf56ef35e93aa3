"""The characteristic time T* and the optimal weights w*, by Theorem 5 of Garivier and Kaufmann.

Give the best arm the weight 1 and another arm the weight x. The cost g(x) of their cheapest alternative rises
with x. At the optimum all arms cost the same y, and their ratios d(best, m)/d(arm, m) add up to 1. That sum
rises with the runner-up's x, so both levels are roots of rising functions, and each is enclosed.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from flint import arb

from ...kernel.errors import InputError
from ...kernel.functions import FUNCTIONS
from ...kernel.terms import INF, ONE, Term
from ...numerics.roots import root
from .balls import ball, refined, suboptimal
from .base import Answer, Enclosure, Given
from .divergences import FAMILIES, InFamily, symbolic_transport_cost


class CharacteristicTime(InFamily):
    words = ["1/T* is the maximum of bai.transport_cost over the simplex, and w* is where it is reached"]
    structured = ("means", "family")

    def symbolic(self) -> Any:
        from sympy import Eq, IndexedBase, Symbol

        return Eq(1 / Symbol("T"), _over_simplex("max", IndexedBase("w")), evaluate=False)

    def compute(self, given: Given) -> Answer:
        best, others = suboptimal(given["means"])
        if others.total() < len(given["means"]) - 1:
            return Answer(INF, ())
        problem = _Allocation(given["family"], best, others, given.get("sigma2", ONE))
        solved = cache(lambda bits: refined(problem.solve, bits))
        places = {mean: place for place, mean in enumerate([best, *others], start=1)}

        def part(place: int) -> Enclosure:
            return lambda bits: solved(bits)[place]

        return Answer(part(0), [part(places[mean]) for mean in given["means"]])


class Proportions(CharacteristicTime):
    words = ["the weights w* of bai.characteristic_time"]

    def symbolic(self) -> Any:
        from sympy import IndexedBase

        return _over_simplex("argmax", IndexedBase("w"))

    def compute(self, given: Given) -> Answer:
        weights = super().compute(given).weights
        if not weights:
            raise InputError("two arms tie for best, so the proportions have no limit that is known")
        return Answer(None, weights)


def _over_simplex(operation: str, weights: Any) -> Any:
    from sympy import Eq, Function, Sum, Symbol

    arm, count = Symbol("a", integer=True), Symbol("K", integer=True)
    simplex = Eq(Sum(weights[arm], (arm, 0, count - 1)), 1, evaluate=False)
    return Function(operation)(symbolic_transport_cost(weights), simplex)


def _call(name: str, *arguments: Any) -> Any:
    enclose = FUNCTIONS[name].ball
    assert enclose is not None
    return enclose(*arguments)


class _Allocation:
    def __init__(self, family: str, best: Term, others: dict[Term, int], variance: Term) -> None:
        self.divergence = FAMILIES[family].divergence
        self.best, self.others, self.variance = best, others, variance
        self.logs: list[Any] = [0] * len(others)  # the latest log(x) of each arm, to start from

    def solve(self) -> Sequence[Any]:
        """T*, the best arm's weight, and the weight of each other mean."""
        best, means = ball(self.best), [ball(mean) for mean in self.others]
        counts = list(self.others.values())

        def divergences(mean: Any, x: Any) -> tuple[Any, Any]:
            middle = mean + (best - mean) / (1 + x)
            return self.divergence(best, middle, _call), self.divergence(mean, middle, _call)

        def cost(mean: Any, x: Any) -> Any:
            from_best, from_arm = divergences(mean, x)
            return from_best + x * from_arm

        def level(log_x: Any) -> tuple[Any, list[Any]]:
            """The runner-up's cost at this weight, and the weights at which all arms cost that."""
            y = cost(means[0], log_x.exp())
            self.logs = (
                [log_x]
                + [
                    root(lambda s, mean=mean: (cost(mean, s.exp()) / y).log(), start)  # type: ignore[misc]
                    for mean, start in zip(means[1:], self.logs[1:], strict=True)
                ]
            )
            return y, [value.exp() for value in self.logs]

        def imbalance(log_x: Any) -> Any:
            pairs = map(divergences, means, level(log_x)[1])
            return sum((n * a / b for n, (a, b) in zip(counts, pairs, strict=True)), arb(0)).log() / 2

        y, weights = level(root(imbalance, self.logs[0]))
        whole = 1 + sum(n * x for n, x in zip(counts, weights, strict=True))
        return [whole / y * ball(self.variance), 1 / whole, *(x / whole for x in weights)]
