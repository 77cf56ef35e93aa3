"""The results in a derivation: a step, a conclusion, and several of them together."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..kernel.certificate import Certificate
from ..paper.derivations.ledger import Ledger
from ..paper.derivations.steps import Argument, CheckedStep, Concluded, first_failure, joint_verdict
from ..report import derivations
from ..report.model import Report
from ..syntax import Formula
from .answers import VerdictResult
from .check import CheckResult


@dataclass(frozen=True, repr=False, eq=False)
class Step(CheckResult, CheckedStep):
    """One checked relation, with all that the result of `check` has.

    >>> from boundcalc import Derivation
    >>> Derivation(where="x > 0").step("log(1 + x) <= x")
    PROVED  step 1: log(1 + x) <= x
    """

    def report(self) -> Report:
        return derivations.one_step(self)

    def record(self) -> Mapping[str, Any]:
        own = {"name": f"step {self.number}", "line": self.line, "label": self.label, "uses": self.uses}
        return {**super().record(), **own, **({"file": self.file} if self.file else {})}


@dataclass(frozen=True, repr=False, eq=False)
class Conclusion(Concluded, VerdictResult):
    """What some steps yield. If one of them fails, the relation is checked by itself.

    >>> from boundcalc import Derivation
    >>> Derivation(["x < x + 1", "<= x + 2"]).conclusion
    PROVED  x < x + 2, by steps 1 and 2
    """

    @property
    def relation(self) -> Formula:
        return Formula(self.problem.statement)

    @property
    def witness(self) -> dict[str, Formula] | None:
        return CheckResult(self.problem, self.outcome, 0.0).witness

    @property
    def certificate(self) -> Certificate | None:
        """Its one judgement, which cites the steps that it rests on."""
        return CheckResult(self.problem, self.outcome, 0.0).certificate

    def report(self) -> Report:
        return derivations.one_conclusion(self)

    def record(self) -> Mapping[str, Any]:
        own = {"name": "conclusion", "verdict": self.verdict, "witness": self.witness}
        return own | {"statement": self.problem.term, "steps": [step.number for step in self.steps]}


class Steps(VerdictResult):
    """Several steps and their conclusions. It is true if every step is proved.

    >>> from boundcalc import Derivation
    >>> [step.verdict for step in Derivation().step("x < x + 1 < x")]
    ['proved', 'refuted']
    """

    def __init__(self, ledger: Ledger[Step], skipped: int = 0) -> None:
        self._ledger, self._skipped = ledger, skipped

    @property
    def steps(self) -> list[Step]:
        return self._ledger.steps[self._skipped :]

    @property
    def conclusions(self) -> list[Conclusion]:
        """What each chain and each induction yields."""
        return [Conclusion(**vars(each)) for each in self._ledger.conclusions(self._skipped)]

    @property
    def first_failure(self) -> Step | None:
        """The first step that is refuted, undefined or vacuous."""
        return first_failure(self.steps)

    @property
    def verdict(self) -> str:
        """That of the first failure; otherwise proved if every step is, or else unknown."""
        return joint_verdict(self.steps)

    @property
    def witness(self) -> dict[str, Formula] | None:
        """The point at which the first failure fails."""
        return None if (failure := self.first_failure) is None else failure.witness

    @property
    def conclusion(self) -> Conclusion | None:
        """What the last chain or induction yields."""
        return next(reversed(self.conclusions), None)

    @property
    def losses(self) -> dict[int, float]:
        """Each proved inequality's mean share of its chain's gap, by step number, in floating point."""
        from ..paper.derivations.losses import losses

        return {n: share for conclusion in self.conclusions for n, share in losses(conclusion).items()}

    @property
    def certificate(self) -> Certificate | None:
        """One judgement for each step and each conclusion that has a verdict."""
        outcomes = [step.outcome for step in self.steps] + [each.outcome for each in self.conclusions]
        judgements = {id(o.judgement): o.judgement for o in outcomes if o.judgement is not None}
        return Certificate(tuple(judgements.values())) if judgements else None

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def report(self) -> Report:
        return derivations.on_screen(self._argument(), self.losses)

    def write_up(self) -> Report:
        return derivations.for_paper(self._argument()) or self.report()

    def _argument(self) -> Argument:
        return Argument(self.steps, self.conclusions)

    def record(self) -> Mapping[str, Any]:
        parts: dict[str, Sequence[VerdictResult]] = {"steps": self.steps, "conclusions": self.conclusions}
        return self._summary() | {key: [each.record() for each in found] for key, found in parts.items()}

    def _summary(self) -> dict[str, Any]:
        failure = self.first_failure
        return {
            "name": "derivation",
            "verdict": self.verdict,
            "witness": self.witness,
            "seconds": round(sum(step.seconds for step in self.steps), 4),
            "first_failure": None if failure is None else failure.number,
            "losses": self.losses,
            "unchecked": list(self._argument().unchecked),
        }

    def records(self) -> Sequence[Mapping[str, Any]]:
        return [*(each.record() for each in (*self.steps, *self.conclusions)), self._summary()]
