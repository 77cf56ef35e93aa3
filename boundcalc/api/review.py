"""`review`: every step of a paper, from its LaTeX source."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, as_completed
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import Any

from ..kernel.certificate import Certificate
from ..kernel.files import located, note_input, write_whole
from ..kernel.lock import exclusive
from ..paper.review.collecting import collect
from ..paper.review.findings import STANDINGS, Finding, Step
from ..paper.review.rounds import Rounds, ask
from ..report import review as wording
from ..report.claims import as_problem
from ..report.model import Fields, Line, Report
from ..report.progress import share_done
from ..report.result import Result
from ..search.collector import fewer_collections
from ..syntax import Formula
from ..syntax.document import Notice, read_document
from .batch.isolation import isolated
from .check import CheckResult
from .inputs import read_seconds

MAX_DEFAULT_JOBS, STEPS_PER_JOB = 8, 20  # a process takes as long to start as that many easy steps


def review(
    path: str | PathLike[str],
    where: Any = None,
    let: Any = None,
    timeout: float = 5.0,
    jobs: int | None = None,
    executor: Executor | None = None,
    *,
    allow: Sequence[str | PathLike[str]] = (),
) -> Review:
    r"""Give each relation sign in the displays of a LaTeX document a standing, with its evidence.

    `where` and `let` hold for the whole paper, and `timeout` is in seconds a step. `jobs` steps are checked
    at once, or else they go to `executor`. Only the entry file's folder is read, and those in `allow`.
    Ctrl-C returns the results so far.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "main.tex")
    ...     _ = path.write_text(r"For $x > 0$, \[ (x + 1)^2 - 1 = x^2 + 2x = x (x + 1). \]")
    ...     [step.standing for step in review(path).steps]
    ['proved', 'suspect']
    """
    started, seconds = time.perf_counter(), read_seconds(timeout)
    folders = [allow] if isinstance(allow, str | PathLike) else allow
    document = read_document(located(path), map(located, folders))
    for file in document.files:
        note_input(file)
    with fewer_collections():
        paper = collect(document, where, let)
    rounds = Rounds(paper.entries)
    if jobs is None:
        wanted = 1 + len(rounds.questions) // STEPS_PER_JOB
        jobs = 1 if executor else min(os.cpu_count() or 1, MAX_DEFAULT_JOBS, wanted)
    interrupted = False
    try:
        _judge_all(rounds, seconds, jobs, executor)
    except KeyboardInterrupt:
        interrupted = True
    steps = tuple(map(ReviewedStep, rounds.steps()))
    notices = (*document.notices, *paper.notices)
    return Review(str(path), steps, notices, paper.inline_unread, time.perf_counter() - started, interrupted)


def _judge_all(rounds: Rounds, seconds: float, jobs: int, executor: Executor | None) -> None:
    waiting, done = iter(rounds), 0
    with isolated(jobs, executor) as submit, share_done("reviewing") as progress:
        while current := exclusive(next)(waiting, None):
            how, questions = current
            futures = {submit(seconds, ask, how, question, seconds): n for n, question in questions.items()}
            for future in as_completed(futures) if executor is None else futures:
                number = futures[future]
                try:
                    finding = future.result()
                except Exception as error:
                    finding = Finding("unknown", f"its check failed: {error}", questions[number].readings[0])
                rounds.record(how, number, finding)
                done += 1
                progress(min(done / len(rounds.questions), 0.99))


def _result(finding: Finding | None) -> CheckResult | None:
    outcome = finding and finding.outcome
    return CheckResult(as_problem(outcome.claim), outcome, 0.0) if outcome else None


@dataclass(frozen=True, repr=False, eq=False)
class ReviewedStep(Result):
    """One relation sign of a paper, with its standing and the evidence for that."""

    step: Step

    @property
    def file(self) -> str:
        return self.step.place.file

    @property
    def line(self) -> int:
        return self.step.place.line

    @property
    def standing(self) -> str:
        """One of proved, conditional, suspect, relies, assumed, unknown and unread."""
        return self.step.finding.standing

    @property
    def statement(self) -> Formula | None:
        """The step as it was read."""
        statement = self.step.finding.statement
        return None if statement is None else Formula(statement)

    @cached_property
    def result(self) -> CheckResult | None:
        """Its proof or counterexample, as `check` would give it, with `explain()` and `witness`."""
        return _result(self.step.finding)

    @cached_property
    def repair(self) -> CheckResult | None:
        """For a suspect: the proof of the step with its likely slip undone."""
        return _result(self.step.finding.repair)

    @property
    def certificate(self) -> Certificate | None:
        finding = self.step.finding
        outcomes = (part.outcome for part in (finding, finding.repair, finding.conclusion) if part)
        judgements = tuple(outcome.judgement for outcome in outcomes if outcome and outcome.judgement)
        return Certificate(judgements) if judgements else None

    def report(self) -> Report:
        return Report(wording.heading(self.step), [Fields(wording.evidence(self.step))])

    def record(self) -> Mapping[str, Any]:
        finding = self.step.finding
        return {
            "file": self.file,
            "line": self.line,
            "standing": finding.standing,
            "inline": self.step.is_inline,
            "written": self.step.written,
            "statement": finding.statement,
            "reason": finding.reason or None,
            "uses": [
                {"file": f.place.file, "line": f.place.line, "formula": f.formula} for f in finding.used
            ],
            "added": finding.added,
            "needs": finding.needs,
            "witness": self.result.record()["witness"] if self.result is not None else None,
            "names": {name.value: term for name, term in finding.names},
            "repair": finding.repair and finding.repair.statement,
            "conclusion": finding.conclusion and finding.conclusion.standing,
        }


@dataclass(frozen=True, repr=False, eq=False)
class Review(Result):
    """A paper's steps in the order of its text. It is true if it is complete and none is suspect."""

    source: str
    steps: tuple[ReviewedStep, ...]
    notices: tuple[Notice, ...]  # what was left out, such as a missing input
    inline_unread: int  # inline relations in proofs that were not understood, and so are no steps
    seconds: float
    interrupted: bool = False
    shows_all: bool = False

    def __bool__(self) -> bool:
        return not (self.suspects or self.interrupted)

    @property
    def suspects(self) -> list[ReviewedStep]:
        return [step for step in self.steps if step.standing == "suspect"]

    @property
    def counts(self) -> dict[str, int]:
        return {name: sum(step.standing == name for step in self.steps) for name in STANDINGS}

    @property
    def certificate(self) -> Certificate | None:
        """Every proof and counterexample of the review."""
        judgements = tuple(j for step in self.steps if step.certificate for j in step.certificate.judgements)
        return Certificate(judgements) if judgements else None

    @property
    def exit_status(self) -> int:
        return 130 if self.interrupted else int(bool(self.suspects))

    def in_full(self) -> Review:
        """The same review, showing every step."""
        return replace(self, shows_all=True)

    def html(self) -> str:
        """A page of all the steps, typeset and with their evidence. It needs no network."""
        from ..report.review_page import page

        return page(self.source, self._steps, self.notices, self._summary)

    def export(self, path: str | PathLike[str]) -> None:
        """Write a .html, .tex, .md, .txt, .json or .jsonl file, whole or not at all."""
        if os.fspath(path).lower().endswith((".html", ".htm")):
            write_whole(path, self.html())
        else:
            super().export(path)

    @property
    def _steps(self) -> list[Step]:
        return [step.step for step in self.steps]

    @property
    def _summary(self) -> Line:
        return wording.counts(self._steps, self.inline_unread, self.interrupted)

    def report(self) -> Report:
        return wording.on_screen(self._steps, self.notices, self._summary, self.shows_all)

    def write_up(self) -> Report:
        return wording.for_referee(self._steps, self.notices, self._summary)

    def records(self) -> Sequence[Mapping[str, Any]]:
        return [step.record() for step in self.steps]

    def record(self) -> Mapping[str, Any]:
        notices = [{"file": n.place.file, "line": n.place.line, "message": n.message} for n in self.notices]
        return {
            "source": self.source,
            "counts": self.counts,
            "inline_unread": self.inline_unread,
            "interrupted": self.interrupted,
            "notices": notices,
            "steps": self.records(),
        }
