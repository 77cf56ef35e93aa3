"""One pass down a derivation: its rows become checked steps, and its chains become conclusions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

from ..kernel.claim import Claim
from ..kernel.terms import conjuncts
from ..syntax import Problem
from ..syntax.read.chains import Row
from .derivation_induction import Induction
from .derivation_prover import Prover, composed
from .derivation_steps import Conclusion, Step


class Pass:
    def __init__(self, prover: Prover) -> None:
        self.prover = prover
        self.steps: list[Step] = []
        self.conclusions: list[Conclusion] = []
        self.chain: list[Step] = []
        self.rates: list[tuple[Induction, tuple[int, ...]]] = []  # each proved one, and its steps

    def row(self, row: Row, whole: Problem) -> None:
        for place, problem in enumerate(_relations(whole)):
            ops = [step.problem.term.op for step in self.chain]
            meets = bool(ops) and problem.statement.args[0] is self.chain[-1].problem.statement.args[1]
            continues = meets and bool(reduce(composed, [*ops, problem.term.op]))
            if meets and not continues and place == 0 and row.text and row.goes_on():
                signs = f"{reduce(composed, ops)} with {problem.term.op}"
                raise row.error(
                    f"mixed chain: {signs} yields nothing; to start a new chain, write its left side"
                )
            if not continues:
                self.end_chain()
            rates = [(rate, numbers) for rate, numbers in self.rates if rate.member in problem.term.free]
            for rate, _ in rates:
                problem = _knowing(problem, rate)
            rounds = tuple(bound for rate, _ in rates for bound in rate.result.where)
            step = self._checked(
                problem, rounds=rounds, line=row.line, label=row.label, remark=row.remark, continues=continues
            )
            self.steps.append(replace(step, uses=(*(n for _, numbers in rates for n in numbers), *step.uses)))
            self.chain.append(self.steps[-1])

    def induction(self, parts: Induction) -> None:
        self.end_chain()
        first = len(self.steps)
        for role, problem in parts.parts.items():
            self.steps.append(self._checked(problem, label=role, in_induction=True))
        added = self.steps[first:]
        conclusion = Conclusion(parts.result, tuple(added), all(step.verdict == "proved" for step in added))
        self.conclusions.append(conclusion)
        if conclusion.verdict == "proved":
            self.rates.append((parts, tuple(step.number for step in conclusion.steps)))

    def _checked(self, problem: Problem, **details: Any) -> Step:
        return replace(self.prover.check(problem, self.steps), number=len(self.steps) + 1, **details)

    def end_chain(self) -> None:
        if self.chain and self.chain[0].problem.term.op != "or":
            self.conclusions.append(self.prover.conclude(self.chain, self.steps))
        self.chain = []


def _relations(problem: Problem) -> Iterator[Problem]:
    """A chain as one problem for each link."""
    for written, meant in zip(conjuncts(problem.statement), conjuncts(problem.term), strict=True):
        claim = Claim(meant, problem.claim.hypotheses)
        yield replace(
            problem, claim=replace(claim, integers=problem.integers & set(claim.variables)), statement=written
        )


def _knowing(problem: Problem, rate: Induction) -> Problem:
    """The problem in a round that an induction has reached."""
    known = rate.result
    hypotheses = tuple(dict.fromkeys([*problem.claim.hypotheses, *known.where, known.term]))
    claim = Claim(problem.term, hypotheses, problem.integers | known.integers)
    return replace(problem, claim=claim, where=(*problem.where, *known.where, known.statement))
