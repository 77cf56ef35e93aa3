"""`repair`: true claims near one that fails."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, overload

from ..kernel.certificate import Certificate
from ..kernel.claim import Claim
from ..kernel.terms import Term, substitute
from ..report.claims import as_problem, sentence, stated
from ..report.model import Fields, Items, Line, Paragraph, Report, Section, joined, status
from ..report.result import Result
from ..search import Budget, Outcome
from ..solver.repairs.changes import Change
from ..solver.repairs.nearby import Repair, repairs
from ..syntax import Formula, Problem


def repair(problem: Problem, outcome: Outcome, timeout: float) -> Repairs:
    return Repairs(problem, tuple(map(RepairResult, repairs(outcome, Budget(timeout)))))


@dataclass(frozen=True, repr=False, eq=False)
class RepairResult(Result):
    """One proved claim. `check(r.statement, where=r.where, integers=r.integers)` proves it again."""

    repair: Repair

    @property
    def kind(self) -> str:
        """One of range, constant and hypothesis."""
        changes = self.repair.changes
        return next((change.kind for change in changes if change.kind != "hypothesis"), "hypothesis")

    @property
    def claim(self) -> Claim:
        return self.repair.claim

    @property
    def statement(self) -> Formula:
        return Formula(self.claim.statement)

    @property
    def where(self) -> list[Formula]:
        return list(map(Formula, self.claim.hypotheses))

    @property
    def integers(self) -> list[str]:
        return sorted(self.claim.integers)

    @property
    def random(self) -> list[str]:
        return sorted(self.claim.random)

    @property
    def vectors(self) -> list[str]:
        return sorted(self.claim.vectors)

    @property
    def changes(self) -> list[tuple[Formula | None, Formula]]:
        """Each old part, or None for an added hypothesis, and the new one."""
        return [(Formula(c.old) if c.old else None, Formula(c.new)) for c in self.repair.changes]

    @property
    def certificate(self) -> Certificate:
        return Certificate((self.repair.judgement,))

    def summary(self) -> Line:
        return joined(map(_described, self.repair.changes), "; ")

    def report(self) -> Report:
        return Report(
            [status("PROVED"), "  ", stated(as_problem(self.claim))], [Fields([("repair", self.summary())])]
        )

    def write_up(self) -> Report:
        return Report("", [Section("Lemma", [Paragraph(sentence(as_problem(self.claim)))], "lemma")])

    def record(self) -> Mapping[str, Any]:
        changes = [{"old": old, "new": new} for old, new in self.changes]
        claim = {"statement": self.statement, "where": self.where, "integers": self.integers}
        return {"kind": self.kind, "changes": changes, **claim}


@dataclass(frozen=True, repr=False, eq=False)
class Repairs(Result, Sequence[RepairResult]):
    """The proved repairs, the smallest change first. It is empty, and false, if none was proved.

    >>> from boundcalc import check
    >>> check("log(1 + x) >= x - x^2/2", where="x > -1").repair()[0].changes
    [(x > -1, x >= 0)]
    """

    problem: Problem
    repairs: tuple[RepairResult, ...]

    def __len__(self) -> int:
        return len(self.repairs)

    @overload
    def __getitem__(self, index: int) -> RepairResult: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[RepairResult]: ...
    def __getitem__(self, index: int | slice) -> RepairResult | Sequence[RepairResult]:
        return self.repairs[index]

    def report(self) -> Report:
        if not self.repairs:
            return Report("No repair was proved.")
        lines = [repair.summary() for repair in self.repairs]
        title = (
            "Each of these changes makes the claim true (proved):"
            if lines[1:]
            else "This makes the claim true (proved):"
        )
        return Report(title, [Items(lines)])

    def write_up(self) -> Report:
        return (
            Report("", [block for r in self.repairs for block in r.write_up().blocks])
            if self
            else self.report()
        )

    def record(self) -> Mapping[str, Any]:
        return {"repairs": [repair.record() for repair in self.repairs]}


def _described(change: Change) -> Line:
    if change.old is None:
        return ["assume ", change.new, _trend(change.new)]
    return ["replace ", change.old, " by ", change.new]


def _trend(hypothesis: Term) -> Line:
    """In words, for a hypothesis that compares each member of a sequence with the one before."""
    if hypothesis.op != "forall" or hypothesis.args[0].op not in ("<=", ">="):
        return ""
    body, index = hypothesis.args[:2]
    later, earlier = body.args
    if earlier.op != "apply" or later is not substitute(earlier, {index.value: index + 1}):
        return ""
    return [" (", earlier, " does not ", "increase" if body.op == "<=" else "decrease", ")"]
