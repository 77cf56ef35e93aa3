"""Entries defined through the Bernoulli divergence: its inverse, a sum over arms and a best constant."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...kernel.functions import exp, log
from ...kernel.terms import ONE, ZERO, Term, make, rel, substitute, total, var
from ...numerics.roots import root
from ...syntax import Condition, parse_term, to_sympy
from .balls import ball, compare, refined, suboptimal
from .base import Answer, Given, Procedure, numbers
from .divergences import mean_conditions


class UpperConfidence(Procedure):
    def __init__(self, budget: str) -> None:
        self.budget = parse_term(budget)
        self.relation = rel(make("kl", var("p"), var("q")), "<=", self.budget)
        self.scalars = self.relation.free - {"q"}
        self.words = ["the largest q in [p, 1] with ", self.relation]

    def symbolic(self) -> Any:
        return to_sympy(self.relation)

    def compute(self, given: Given) -> Answer:
        mean, budget = given["p"], substitute(self.budget, numbers(given))
        if compare(mean, ONE) == 0 or compare(budget, ZERO) == 0:
            return Answer(mean)
        if compare(mean, ZERO) == 0:
            return Answer(1 - exp(-budget))

        def solve() -> list[Any]:
            p, rest, b = ball(mean), ball(1 - mean), ball(budget)

            # With 1 - q = (1 - p)*exp(-exp(s)), neither a tiny nor a huge budget loses q to rounding.
            def rise(s: Any) -> Any:
                return -rest * (-s.exp()).expm1()

            s = root(lambda s: ((rest * s.exp() - p * (rise(s) / p).log1p()) / b).log())
            return [p + rise(s)]

        return Answer(lambda bits: refined(solve, bits)[0])


class OverBernoulliArms(Procedure):
    structured = ("means",)

    def requires(self, given: Given) -> list[Condition]:
        return mean_conditions("bernoulli", given.get("means", []))

    @staticmethod
    def symbolic_sum(term: Callable[[Any, Any], Any]) -> Any:
        """The sum of (best - mu)*term(mu, best) over the suboptimal arms."""
        from sympy import IndexedBase, Piecewise, Sum, Symbol

        arm, best = Symbol("i", integer=True), to_sympy(var("best"))
        mean = IndexedBase("means")[arm]
        summand = Piecewise(((best - mean) * term(mean, best), mean < best), (0, True))
        return Sum(summand, (arm, 0, to_sympy(var("K")) - 1))


class AsymptoticRegret(OverBernoulliArms):
    _term = parse_term("(best - mu)/kl(mu, best)")
    words = ["the sum of ", _term, " over the suboptimal means mu, which is 0 when best = 1"]

    def symbolic(self) -> Any:
        divergence = to_sympy(self._term.args[1])
        return self.symbolic_sum(lambda mean, _: 1 / divergence.xreplace({to_sympy(var("mu")): mean}))

    def expand(self, given: Given) -> Term:
        best, others = suboptimal(given["means"])
        if compare(best, ONE) == 0:
            return ZERO
        return total(n * substitute(self._term, {"mu": mean, "best": best}) for mean, n in others.items())


class BestLogConstant(Procedure):
    _delta = var("delta")
    _ratio = parse_term("exp(-kl(delta, 1 - delta))/delta")
    words = ["the maximum of ", _ratio, " over 0 < delta < 1"]

    def symbolic(self) -> Any:
        from sympy import Function, Interval, Lambda

        return Function("max")(Lambda(to_sympy(self._delta), to_sympy(self._ratio)), Interval.open(0, 1))

    def compute(self, given: Given) -> Answer:
        # The derivative of -log(ratio). It rises with delta, so its one zero is the maximum.
        slope = 1 / (1 - self._delta) + 2 * log(self._delta / (1 - self._delta))

        def solve() -> list[Any]:
            s = root(lambda s: ball(slope, delta=1 / (1 + (-s).exp())) / 2)
            return [ball(self._ratio, delta=1 / (1 + (-s).exp()))]

        return Answer(lambda bits: refined(solve, bits)[0])
