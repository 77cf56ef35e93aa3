"""The parameters of a symbolic problem: their signs, and the conditions that a derivation comes to need."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

import numpy as np
from sympy import Mul, S

from ...kernel.calculus import defined
from ...kernel.claim import Claim
from ...kernel.context import assuming
from ...kernel.functions import domain
from ...kernel.sequent import Sequent
from ...kernel.terms import Term, all_of, conjuncts, rel, subterms, var
from ...numerics.space import WIDE, Array, Points, Space, subset, truths, values
from ...search import Budget, prove
from ...search.algebra import Expr, Unsupported, symbol, written

Y = symbol("y_aux")  # the unknown after a change of variable
L = symbol("L_aux")  # log(Y)
_SAMPLES = 600


class Setting:
    """Signs are read from samples, so they only steer. `conditions` grows as `need` is called."""

    def __init__(self, claim: Claim, unknown: str, budget: Budget) -> None:
        self.claim, self.unknown, self.budget = claim, unknown, budget
        self.parameters = [name for name in claim.variables if name != unknown]
        self.hypotheses = [h for h in conjuncts(all_of(claim.hypotheses)) if unknown not in h.free]
        self.conditions: list[Term] = []
        self._proved: dict[Claim, bool] = {}
        self.points = self.space().sample(_SAMPLES, WIDE)
        if self.parameters and not len(self.points[self.parameters[0]]):
            raise Unsupported("no values of the parameters were found that meet the hypotheses")
        for name in self.parameters:  # dropped again later, where the answer does not need them
            column = self.points[name]
            if (column < 0).any() and (column > 0).any():
                self.conditions.append(rel(var(name), ">", 0))
        self.points = self.space().sample(_SAMPLES, WIDE)
        for node in subterms(claim.statement):
            if unknown not in node.free:
                for condition in conjuncts(domain(node)):
                    self.require(condition)

    def space(self) -> Space:
        return Space(self.parameters, [*self.hypotheses, *self.conditions], self.claim.integers)

    def branch(self) -> Setting:
        """A copy whose conditions can grow apart from these."""
        other = copy(self)
        other.conditions = list(self.conditions)
        return other

    def values(self, expr: Expr) -> Array:
        """At each sample, with the unknown far out."""
        far: Points = {Y.name: np.array(1e30), L.name: np.array(1e30)}
        return values(written(expr), {**self.points, **far})

    def sign(self, expr: Expr) -> int:
        """1 if it is never negative, -1 if never positive, else 0."""
        found = self.values(expr)
        return 1 if not (found < 0).any() else -1 if not (found > 0).any() else 0

    def always(self, formula: Term) -> bool:
        return bool(truths(formula, self.points).all())

    def about_parameters(self, formula: Term, conditions: Sequence[Term]) -> Claim:
        return Claim(formula, (*self.hypotheses, *conditions), self.claim.integers - {self.unknown})

    def proves(self, formula: Term) -> bool:
        """Whether the search quickly shows a formula in the parameters."""
        claim = self.about_parameters(formula, self.conditions)
        if claim not in self._proved:
            quickly = Budget(self.budget.seconds / 8, min(self.budget.work / 8, 300), self.budget)
            self._proved[claim] = self.always(formula) and prove(claim, quickly).verdict == "proved"
        return self._proved[claim]

    def implies(self, formula: Term) -> bool:
        """Whether a formula in the unknown too seems to follow from the hypotheses."""
        claim = self.claim
        if Sequent(assuming([*claim.hypotheses, *self.conditions], claim.integers), formula).evident:
            return True
        points = Space(claim.variables, [*claim.hypotheses, *self.conditions], claim.integers).sample(
            _SAMPLES, WIDE
        )
        return bool(truths(formula, points).all())

    def require(self, condition: Term, *, delicate: bool = False) -> None:
        """Samples may miss where a `delicate` condition fails, so only a proof makes it needless."""
        for earlier in defined(condition):  # said outright, so that no condition hides inside another
            self.require(earlier)
        met = truths(condition, self.points)
        if not met.any():
            raise Unsupported("a condition of the derivation is never met")
        if not met.all() or (delicate and not self.proves(condition)):
            self.conditions.append(condition)
            self.points = subset(self.points, met)

    def positive(self, expr: Expr, *, strictly: bool = True) -> list[tuple[Expr, Expr]]:
        """A product's bases and exponents, each base made positive by a change of sign or a condition."""
        found, sign = [], 1
        for factor in Mul.make_args(expr):
            base, exponent = (factor.base, factor.exp) if factor.is_Pow else (factor, S.One)
            if exponent.is_Integer and self.sign(base) < 0:
                base, sign = -base, -sign if exponent % 2 else sign
            found.append((base, exponent))
        if sign < 0:
            mixed = next((i for i, (b, k) in enumerate(found) if k % 2 == 1 and not self.sign(b)), None)
            if mixed is None:
                raise Unsupported("a factor has the wrong sign")
            found[mixed] = (-found[mixed][0], found[mixed][1])
        for base, exponent in found:
            if base.free_symbols and not base.has(Y, L):
                self.require(_above_zero(base, strictly or exponent.could_extract_minus_sign()))
        return [(base, exponent) for base, exponent in found if base != 1]


def _above_zero(expr: Expr, strictly: bool) -> Term:
    """With `a - b > 0` written as `a > b`."""
    lost = (
        sum((-part for part in expr.args if part.could_extract_minus_sign()), S.Zero)
        if expr.is_Add
        else S.Zero
    )
    return rel(written(expr + lost), ">" if strictly else ">=", written(lost))
