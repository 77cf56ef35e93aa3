"""The rows of an audit: a checked step, and a finding with the numbers of this run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..catalogue.findings import FALSE, NO_ERROR, Finding
from ..catalogue.steps import StepNotes
from ..syntax import Problem
from .claims import definitions, stated
from .model import Block, Items, Line, Paragraph, Report, Section, Styled, joined, status
from .render.text import plain_line
from .verdicts import witness_line


@dataclass(frozen=True, repr=False, eq=False)
class StepRow:
    """What is known of a checked step, and how it is shown."""

    name: str
    verdict: str  # or, for an inversion, its status
    expect: str
    standing: str
    bounds: tuple[str, ...]
    notes: StepNotes
    problem: Problem
    unknown: str  # of an inversion
    witness: Mapping[str, Any] | None
    value: Any
    result: Any
    seconds: float
    failure: str = ""

    @property
    def witness_line(self) -> Line:
        return witness_line(self.result.outcome) if self.witness else ""

    def line(self) -> Line:
        """The name, and whatever keeps a failure from being misread."""
        remarks: list[Line] = []
        if self.standing == "contradicted":
            remarks.append(Styled(f"CONTRADICTS the catalogue, which expects {self.expect}", "bad"))
        if self.notes.is_mutant or self.notes.is_literal:
            kind = "the printed text, read literally" if self.notes.is_literal else "made false on purpose"
            remarks.append(Styled(f"({kind})", "warn" if self.notes.is_literal else "dim"))
        return joined([Styled(self.name, "code"), *remarks], "  ")

    def rows(self) -> list[tuple[str, Line]]:
        rows: list[tuple[str, Line]] = [("", stated(self.problem))]
        rows += [("", [label and f"{label} ", line]) for label, line in definitions(self.problem)]
        if self.witness:
            rows.append(("", [Styled("fails at ", "strong"), self.witness_line]))
        if self.verdict == "solved":
            rows.append(("", Styled(f"holds from {self.unknown} = {self.value} on", "strong")))
        if self.verdict == "none":
            rows.append(("", f"no {self.unknown} is large enough"))
        return rows + [("", Styled(self.failure, "warn"))] * bool(self.failure)

    def report(self) -> Report:
        rows = [*self.rows(), ("", Styled(self.notes.source, "dim"))]
        return Report(
            [status(self.verdict.upper()), "  ", self.line()], [Paragraph(line) for _, line in rows]
        )

    def record(self) -> Mapping[str, Any]:
        answer = {"status": self.verdict, "value": self.value} if self.unknown else {"verdict": self.verdict}
        return {
            "row": "step",
            "name": self.name,
            **answer,
            "witness": self.witness,
            "expect": self.expect,
            "standing": self.standing,
            "statement": self.problem.statement,
            "bounds": self.bounds,
            "source": self.notes.source,
            "false_on_purpose": self.notes.is_mutant,
            "seconds": round(self.seconds, 4),
        }


@dataclass(frozen=True, repr=False, eq=False)
class FindingRow:
    """What a run found of a finding, and how it is shown."""

    finding: Finding
    summary_line: Line
    detail_lines: Callable[[], Sequence[Line]]
    steps: Sequence[StepRow]
    in_detail: bool  # whether the details were worked out with the audit

    @property
    def key(self) -> str:
        return self.finding.key

    @property
    def kind(self) -> str:
        return self.finding.kind

    @property
    def title(self) -> str:
        return self.finding.title

    @property
    def summary(self) -> str:
        return plain_line(self.summary_line)

    @property
    def details(self) -> list[str]:
        return list(map(plain_line, self.detail_lines()))

    @property
    def own_argument(self) -> str:
        """The part that is our own, unrefereed argument and that no step checks; empty if there is none."""
        return self.finding.argument

    def named(self, standing: str) -> list[str]:
        return [step.name for step in self.steps if step.standing == standing]

    def caveat(self) -> Line:
        if self.named("contradicted"):
            return Styled(" NOT CONFIRMED: one of its steps contradicts it.", "bad")
        unknown = self.named("open")
        return Styled(f" ({len(unknown)} of its {len(self.steps)} steps unknown)", "warn") if unknown else ""

    def brief(self) -> Line:
        return [Styled(f"{self.title}.", "strong"), " ", self.summary_line, self.caveat()]

    def section(self) -> Section:
        rests: list[Line] = []
        for words, standing in (
            ("as expected", "met"),
            ("UNKNOWN", "open"),
            ("CONTRADICTED", "contradicted"),
        ):
            if names := self.named(standing):
                rests.append(f"Steps {words} in this run: {', '.join(names)}.")
        if self.own_argument:
            rests.append(
                Styled(f"Our own argument, not refereed and not checked: {self.own_argument}.", "warn")
            )
        blocks: list[Block] = [
            Paragraph([self.summary_line, self.caveat()]),
            Items([*self.detail_lines(), *rests]),
        ]
        return Section([f"{self.key}  ", kind_label(self.kind), f"  {self.title}"], blocks)

    def report(self) -> Report:
        return Report("", [self.section()])

    def record(self) -> Mapping[str, Any]:
        return {
            "row": "finding",
            "name": self.key,
            "kind": self.kind,
            "title": self.title,
            "summary": self.summary,
            **({"details": self.details} if self.in_detail else {}),
            "bounds": self.finding.bounds,
            "steps": {step.name: step.verdict for step in self.steps},
            "witnesses": {step.name: step.witness for step in self.steps if step.witness},
            "own_argument": self.own_argument or None,
        }


def kind_label(kind: str) -> Styled:
    return Styled(kind.upper(), "bad" if kind == FALSE else "good" if kind == NO_ERROR else "warn")
