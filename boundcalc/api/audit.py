"""`audit`: checks the papers' proof steps afresh, and fills in the findings from that run."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Context
from functools import cache
from string import Formatter
from typing import Any

from ..catalogue.findings import FINDINGS, Finding, Probe
from ..catalogue.paper import Paper
from ..catalogue.registry import papers
from ..catalogue.steps import STEP_FILES, step_notes
from ..kernel.errors import InputError
from ..report.audit import family_report, overview_report
from ..report.audit_rows import FindingRow, StepRow
from ..report.model import Line, Report, Styled, joined
from ..report.result import Result
from ..syntax import parse_any
from .batch.entries import read_entries
from .batch.file_results import INTERRUPTED, EntryResult
from .batch.files import run_entries
from .evaluate import evaluate
from .problems import problem

WORK, FAMILY_WORK = 1300, 3000  # units for each step; one family has few enough steps to afford more
_PROBE_STEPS = 8  # a probe or a whole argument proves several claims, so it gets the work of this many
_MOST_JOBS = 8
_UNKNOWN = Styled("(unknown in this run)", "warn")


class CheckedStep(StepRow, Result):
    """One row of an audit. `standing` is met, contradicted or open. `result` is from `check` or `solve`."""


class CheckedFinding(FindingRow, Result):
    """A finding, with the numbers and witnesses of this run, and the steps that it rests on."""


@dataclass(frozen=True, repr=False, eq=False)
class Audit(Result, Sequence[CheckedStep]):
    """A row for each checked step, by position or by name, and the `findings`."""

    papers: Sequence[Paper]
    steps: Sequence[CheckedStep]
    findings: Sequence[CheckedFinding]
    work: int
    seconds: float
    interrupted: bool = False

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, key: Any) -> Any:
        return {step.name: step for step in self.steps}[key] if isinstance(key, str) else self.steps[key]

    @property
    def exit_status(self) -> int:
        if any(step.standing == "contradicted" for step in self.steps):
            return 1
        return INTERRUPTED if self.interrupted else 0

    def report(self) -> Report:
        view = family_report if len(self.papers) == 1 else overview_report
        return view(self.papers, self.steps, self.findings, self.work)

    def record(self) -> Mapping[str, Any]:
        return {"rows": self.records()}

    def records(self) -> Sequence[Mapping[str, Any]]:
        return [step.record() for step in self.steps] + [finding.record() for finding in self.findings]


def audit(family: str | None = None, *, work: int | None = None, jobs: int | None = None) -> Audit:
    """Check the proof steps of every paper, or of one family in detail, and report the findings.

    Each step gets `work` units of a millisecond or two, by default 1300, or 3000 for one family; a step that
    needs more is left unknown. `jobs` steps run at once, by default one for each core. Each step is checked
    from its stated hypotheses; the arguments that join the steps are not.

    >>> report = audit("ucb")
    >>> report["ucb-example-choice"].verdict, report.findings[0].summary
    ('proved', 'The scores are 1.49 and 2.03, so arm 2 is chosen.')
    """
    return Plan(family, work).run(jobs)


class Plan:
    """What an audit will check, which a progress bar needs to know beforehand."""

    def __init__(self, family: str | None, work: int | None = None) -> None:
        if work is None:
            work = WORK if family is None else FAMILY_WORK
        if isinstance(work, bool) or not isinstance(work, int) or not 1 <= work <= 10**7:
            raise InputError(f"work must be a whole number from 1 to 10,000,000, not {work!r}")
        self.papers, self.work = papers(family), work
        families = {paper.family for paper in self.papers}
        self.findings = [finding for finding in FINDINGS if finding.families & families]
        self.owners: dict[str, list[str]] = {}  # step -> the ids that cite it
        for paper in papers():
            for identifier, names in paper.steps.items():
                for name in names:
                    self.owners.setdefault(name, []).append(identifier)
        wanted = {name for paper in self.papers for names in paper.steps.values() for name in names}
        wanted.update(*map(_evidence, self.findings))
        self.entries = [entry for path in STEP_FILES for entry in read_entries(path) if entry.name in wanted]

    def __len__(self) -> int:
        return len(self.entries) + len(self.findings)

    def run(self, jobs: int | None = None, advance: Callable[[str], object] = lambda _: None) -> Audit:
        started = time.perf_counter()
        jobs = min(os.cpu_count() or 1, _MOST_JOBS) if jobs is None else jobs
        entries = [replace(e, question={**e.question, "work": self._work_for(e.name)}) for e in self.entries]
        seconds = _backstop(_PROBE_STEPS * self.work)
        results = run_entries("audit", entries, seconds, jobs, finished=lambda r: advance(r.name))
        steps = {result.name: self._step(result) for result in results}
        findings = []
        for finding in [] if results.interrupted else self.findings:
            findings.append(self._finding(finding, steps))
            advance(finding.key)
        seconds = time.perf_counter() - started
        return Audit(self.papers, list(steps.values()), findings, self.work, seconds, results.interrupted)

    def _work_for(self, name: str) -> int:
        return self.work * (_PROBE_STEPS if step_notes()[name].is_long else 1)

    def _step(self, result: EntryResult) -> CheckedStep:
        question = dict(result.entry.question)
        unknown, _ = question.pop("unknown", ""), question.pop("work")
        return CheckedStep(
            name=result.name,
            verdict=result.answer,
            expect=result.expect,
            standing="open" if result.standing == "bad" else result.standing,
            bounds=tuple(self.owners[result.name]),
            notes=step_notes()[result.name],
            problem=result.result.problem if result.result is not None else problem(**question),
            unknown=unknown,
            witness=None if unknown else result.witness,
            value=result.value if unknown else None,
            result=result.result,
            seconds=result.seconds,
            failure=result.failure,
        )

    def _finding(self, finding: Finding, steps: Mapping[str, CheckedStep]) -> CheckedFinding:
        evidence = [steps[name] for name in _evidence(finding)]

        def figure(name: str) -> Line:
            if name in finding.probes:
                return _probe(finding.probes[name], _PROBE_STEPS * self.work) or _UNKNOWN
            return _step_figure(steps[name]) or _UNKNOWN

        def filled(text: str) -> Line:
            pieces = Formatter().parse(text)
            return [[_typeset(words), figure(name) if name else ""] for words, name, _, _ in pieces]

        details = cache(lambda: [filled(text) for text in finding.details])
        if in_detail := len(self.papers) == 1:  # after an overview, they wait until they are asked for
            details()
        return CheckedFinding(finding, filled(finding.summary), details, evidence, in_detail)


def _backstop(work: int) -> float:
    """Seconds. Far above what the work takes, so that a busy machine gives the same report."""
    return 5 + work / 50


def _typeset(words: str) -> Line:
    return [parse_any(piece) if place % 2 else piece for place, piece in enumerate(words.split("`"))]


def _evidence(finding: Finding) -> list[str]:
    texts = (finding.summary, *finding.details)
    named = [name for text in texts for _, name, _, _ in Formatter().parse(text) if name]
    return list(dict.fromkeys([*finding.steps, *(name for name in named if name not in finding.probes)]))


def _step_figure(step: CheckedStep) -> Line | None:
    """The verdict of a step that should hold, or else its witness or threshold if it has the expected one."""
    if step.standing != "met":
        return Styled(f"{step.verdict} in this run", "warn") if step.expect == "proved" else None
    if step.verdict == "solved":
        return _rounded(step.value, 6)
    return step.witness_line or step.verdict


def _probe(probe: Probe, work: int) -> Line | None:
    if probe.kind == "value":
        return _rounded(evaluate(**probe.question).value, probe.digits)
    limits: dict[str, Any] = {"work": work, "timeout": _backstop(work)}
    if probe.kind == "best":
        from .best import best_constant

        return _rounded(best_constant(**probe.question, **limits).value, probe.digits)
    from .solve import solve

    solution = solve(**probe.question, **limits)
    if probe.kind == "threshold":
        return _rounded(solution.value, probe.digits)
    formulas = {"the crossing ": solution.exact, "the explicit bound ": solution.explicit}
    found: list[Line] = [[words, formula.term] for words, formula in formulas.items() if formula]
    needs = [condition.term for condition in solution.conditions if condition.origin == "derived"]
    line: list[Line] = [joined(found, " and "), ", for " * bool(needs), joined(needs)]
    return line if found else None


def _rounded(value: Any, digits: int) -> Line | None:
    if value is None:
        return None
    if isinstance(value, int):
        return Styled(str(value), "strong")
    number = Context(prec=digits).create_decimal(str(value)).normalize()
    text = f"{number:f}" if -5 < number.adjusted() < digits else f"{number:e}".replace("e+", "e")
    return Styled(text, "strong")
