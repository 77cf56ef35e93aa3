"""What a derivation yields: checked steps, the conclusions that they give, and all of these together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from ...kernel.claim import is_whole
from ...kernel.terms import Term, conjuncts, var
from ...search import Outcome
from ...syntax import Problem


@dataclass(frozen=True, repr=False, eq=False)
class CheckedStep:
    """One relation of a chain or an induction."""

    problem: Problem
    outcome: Outcome
    seconds: float
    number: int = 0
    line: int | None = None  # in the text that it came from
    file: str = ""  # if that text is a file that the one given inputs
    label: str = ""  # its tag in the paper, or its role in an induction
    remark: str = ""
    continues: bool = False  # its left side is the right side of the step before
    in_induction: bool = False
    provisos: tuple[Term, ...] = ()  # the conditions written beside it
    rounds: tuple[Term, ...] = ()  # such as t >= 2, where it rests on an induction
    uses: tuple[int, ...] = ()  # the earlier steps that it was checked with

    @property
    def verdict(self) -> str:
        return self.outcome.verdict

    @property
    def is_assumed(self) -> bool:
        """Whether it only repeats a hypothesis."""
        return any(self.problem.term in conjuncts(h) for h in self.problem.claim.hypotheses)


@dataclass(frozen=True, repr=False, eq=False)
class Concluded:
    """What a chain or an induction yields. If a step of a chain fails, its ends are checked by themselves."""

    problem: Problem
    outcome: Outcome
    steps: tuple[CheckedStep, ...]
    follows: bool  # from its steps, so that its judgement cites them all

    @property
    def verdict(self) -> str:
        return self.outcome.verdict


@dataclass(frozen=True)
class Argument:
    """Several steps and their conclusions."""

    steps: Sequence[CheckedStep]
    conclusions: Sequence[Concluded]
    setting: Problem | None = None  # for the echo of hypotheses and definitions
    unchecked: Sequence[str] = ()  # what its text holds besides the steps, a sentence each


AnyStep = TypeVar("AnyStep", bound=CheckedStep)


def provisos_of(problem: Problem, setting: Problem) -> tuple[Term, ...]:
    """What a statement assumes beyond the hypotheses that all share."""
    wholes = (is_whole(var(name)) for name in sorted(problem.integers - setting.integers))
    return (*(h for h in problem.where if h not in setting.where), *wholes)


def first_failure(steps: Sequence[AnyStep]) -> AnyStep | None:
    """The first step that is refuted, undefined or vacuous."""
    return next((step for step in steps if step.verdict not in ("proved", "unknown")), None)


def joint_verdict(steps: Sequence[CheckedStep]) -> str:
    """That of the first failure; otherwise proved if every step is, or else unknown."""
    if (failure := first_failure(steps)) is not None:
        return failure.verdict
    return "proved" if steps and all(step.verdict == "proved" for step in steps) else "unknown"
