"""A proof under construction: the rules applied so far, and the one sequent that they leave open."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ...kernel.certificate import Step
from ...kernel.firstorder import Scope, Sequent, apply
from ...kernel.firstorder.formulas import gap
from ...kernel.firstorder.normal import Normaliser
from ...kernel.firstorder.polynomials import Polynomial
from ...kernel.terms import Term
from ..engine.graph import FAILURES

if TYPE_CHECKING:
    from .searching import Search

PLAIN = Step("plain")
# Depths. From 1 up, a depth is the number of steps that may be guesses.
LEMMA = -2  # a scalar proof from the facts, as for the sign of a summand
DIRECT = -1  # also with the signs of sums
TERMWISE = 0  # also by comparing sums term by term


class Allowance(NamedTuple):
    """How deep a search may go, and the facts, totals and variables that the steps above it have used up."""

    depth: int
    used: frozenset[Term] = frozenset()

    def after(self, *used: Term, cost: int = 1) -> Allowance:
        return Allowance(self.depth - cost, self.used.union(used))

    def at_most(self, depth: int) -> Allowance:
        return Allowance(min(depth, self.depth), self.used)


class Path(NamedTuple):
    search: Search
    sequent: Sequent
    allowance: Allowance
    steps: tuple[Step, ...] = ()  # each lacks its last child

    @property
    def scope(self) -> Scope:
        return self.sequent.scope

    @property
    def algebra(self) -> Normaliser:
        return self.scope.algebra

    @property
    def goal(self) -> Term:
        return self.sequent.goal

    @property
    def gap(self) -> Polynomial:
        """What the goal compares with 0."""
        return self.algebra.normal(gap(self.goal))

    def then(self, rule: str, *args: Term, main: Allowance | Step | None = None) -> Path | None:
        """Applies a rule and proves all that it leaves but the last, or gives None.

        `main` is for the last but one, which is the rule's real premise and the likeliest to fail.
        """
        try:
            *needs, last = apply(rule, self.sequent, args)
        except FAILURES:
            return None
        proofs: list[Step] = []
        for need in reversed(needs):
            wanted = main if main is not None and not proofs else self.allowance.at_most(TERMWISE)
            proof = wanted if isinstance(wanted, Step) else self.search.prove(need, wanted)
            if proof is None:
                return None
            proofs.insert(0, proof)
        return self._replace(sequent=last, steps=(*self.steps, Step(rule, args, tuple(proofs))))

    def branch(self, rule: str, *args: Term, allowance: Allowance | None = None) -> Step | None:
        """Applies a rule and proves all that it leaves."""
        proofs = []
        for sequent in apply(rule, self.sequent, args):
            if (proof := self.search.prove(sequent, allowance or self.allowance)) is None:
                return None
            proofs.append(proof)
        return self.closed(Step(rule, args, tuple(proofs)))

    def finish(self, allowance: Allowance | None = None) -> Step | None:
        return self.closed(self.search.prove(self.sequent, allowance or self.allowance))

    def closed(self, proof: Step | None) -> Step | None:
        """The whole proof, given one of the open sequent."""
        for step in reversed(self.steps) if proof else ():
            assert proof is not None
            proof = Step(step.rule, step.args, (*step.children, proof))
        return proof
