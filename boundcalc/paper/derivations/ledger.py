"""The steps of a derivation as checked so far, in the chains and inductions that they form."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import Any, Generic

from ...kernel.inferences.derivations import composed
from ...kernel.terms import Term, all_of, conjuncts, substitute
from ...search import Outcome
from ...syntax import Problem
from .entries import PREVIOUS, Entry
from .induction import Induction
from .prover import Prover, inferred, narrowed, pooled, unless_restricted
from .steps import AnyStep, Concluded, provisos_of


class Ledger(Generic[AnyStep]):
    """Adding to it costs only the new steps: a chain is concluded when someone asks."""

    def __init__(self, prover: Prover, kind_of_step: type[AnyStep], setting: Problem) -> None:
        self.prover, self.kind_of_step, self.setting = prover, kind_of_step, setting
        self.steps: list[AnyStep] = []
        self._groups: list[range] = []  # the places of the steps in each chain or induction
        self._concluded: dict[range, Concluded] = {}
        self._sign = ""  # between the ends of the last chain, if it can go on
        self._rates: list[tuple[Induction, tuple[int, ...]]] = []  # each proved one, and its steps

    def copy(self) -> Ledger[AnyStep]:
        other = copy(self)
        other.steps, other._groups, other._rates = [*self.steps], [*self._groups], [*self._rates]
        other._concluded = dict(self._concluded)
        return other

    def conclusions(self, skipped: int = 0) -> Iterator[Concluded]:
        """Of the chains and inductions that begin after the first `skipped` steps."""
        for group in (group for group in self._groups if group.start >= skipped):
            if group not in self._concluded:
                chain, earlier = self.steps[group.start : group.stop], self.steps[: group.stop]
                self._concluded[group] = self.prover.conclude(chain, earlier)
            yield self._concluded[group]

    def echo(self) -> Problem:
        """The setting, with what the steps took to be a sequence, random, a vector or a constant."""
        claims = [
            self.setting.claim,
            *(step.problem.claim for step in self.steps if not (step.in_induction or step.uses)),
        ]
        whole = pooled(all_of(claim.statement for claim in claims), claims)
        claim = replace(whole, hypotheses=self.setting.claim.hypotheses, integers=self.setting.integers)
        return replace(self.setting, claim=claim)

    def add(self, entry: Entry, whole: Problem) -> None:
        if entry.goes_on and PREVIOUS in whole.statement.free and self.steps:
            whole = _going_on(whole, self.steps[-1].problem)
        for place, problem in enumerate(_relations(whole)):
            meets = (
                bool(self._sign) and problem.statement.args[:1] == self.steps[-1].problem.statement.args[1:]
            )
            continues = meets and bool(composed(self._sign, problem.term.op))
            if meets and not continues and place == 0 and entry.goes_on and composed("==", problem.term.op):
                advice = "to start a new chain, write its left side"
                raise entry.error(
                    f"mixed chain: {self._sign} with {problem.term.op} yields nothing; {advice}"
                )
            provisos = provisos_of(problem, self.setting)
            uses: list[int] = []
            rounds: list[Term] = []
            for rate, numbers in self._rates:
                if helped := rate.helping(problem):
                    rounds += [bound for bound in rate.result.where if bound in helped.where]
                    problem, uses = helped, [*uses, *numbers]
            self._check(
                problem,
                tuple(uses),
                rounds=tuple(dict.fromkeys(rounds)),
                provisos=provisos,
                continues=continues,
                **entry.details,
            )
            first = self._groups.pop().start if continues else len(self.steps) - 1
            self._groups.append(range(first, len(self.steps)))
            self._sign = composed(self._sign if continues else "==", problem.term.op)

    def add_induction(self, induction: Induction) -> None:
        first = len(self.steps)
        for role, problem in induction.parts.items():
            self._check(problem, label=role, in_induction=True)
        added, group = tuple(self.steps[first:]), range(first, len(self.steps))
        outcome = Outcome(induction.claim)
        if all(step.verdict == "proved" for step in added):
            outcome = inferred("induction", induction.claim, [s.outcome for s in added], induction.evidence)
        if follows := outcome.verdict == "proved":
            self._rates.append((induction, tuple(step.number for step in added)))
        self._groups.append(group)
        self._concluded[group], self._sign = Concluded(induction.result, outcome, added, follows), ""

    def _check(self, problem: Problem, uses: tuple[int, ...] = (), **details: Any) -> None:
        step = self.prover.check(problem, self.steps)
        step = replace(step, outcome=unless_restricted(step.outcome, [details.get("remark", "")]))
        details |= {"number": len(self.steps) + 1, "uses": (*uses, *step.uses)}
        self.steps.append(self.kind_of_step(**vars(step) | details))


def _relations(problem: Problem) -> Iterator[Problem]:
    """A chain as one problem for each link."""
    written, meant = conjuncts(problem.statement), conjuncts(problem.term)
    if len(written) != len(meant):
        written, meant = [problem.statement], [problem.term]
    for statement, term in zip(written, meant, strict=True):
        yield replace(problem, claim=narrowed(replace(problem.claim, statement=term)), statement=statement)


def _going_on(problem: Problem, last: Problem) -> Problem:
    claim = pooled(substitute(problem.term, {PREVIOUS: last.term.args[-1]}), [problem.claim])
    statement = substitute(problem.statement, {PREVIOUS: last.statement.args[-1]})
    return replace(problem, claim=claim, statement=statement)
