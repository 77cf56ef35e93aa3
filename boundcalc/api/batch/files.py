"""`check_file`: every entry of a claim file, each in a process that it is free to lose."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from os import PathLike
from typing import Any

from ...kernel.errors import InputError
from ...kernel.lock import exclusive
from ..inputs import read_seconds
from .entries import Entry, read_entries
from .file_results import EntryResult, FileResult, standing
from .isolation import Submit, isolated
from .workers import WorkerLost

_Pending = Future[Any] | str  # an entry's answer and the seconds that it took, or why it is bad input


def check_file(
    path: str | PathLike[str], *, timeout: float = 10.0, jobs: int = 1, executor: Executor | None = None
) -> FileResult:
    """Check each claim and solve each inversion of a TOML file. Returns a sequence with a result for each.

    `timeout` is for one entry. `jobs` entries run at once, or else they go to `executor`, which is any
    `concurrent.futures.Executor`. An entry that is bad, hangs or crashes costs only itself, and Ctrl-C
    returns the results so far.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "paper.toml")
    ...     _ = path.write_text('[[claim]]\\nname = "tangent"\\nstatement = "exp(x) >= 1 + x"')
    ...     results = check_file(path)
    >>> results["tangent"].verdict, bool(results)
    ('proved', True)
    """
    return run_entries(str(path), read_entries(path), timeout, jobs, executor)


def run_entries(
    source: str,
    entries: Sequence[Entry],
    timeout: float,
    jobs: int,
    executor: Executor | None = None,
    finished: Callable[[EntryResult], object] = lambda _: None,
) -> FileResult:
    """`finished` is called with each result, in the order of the entries."""
    timeout = read_seconds(timeout)
    finished = exclusive(finished)
    started, interrupted = time.perf_counter(), False
    pending: list[_Pending] = []
    results: list[EntryResult] = []
    with isolated(jobs, executor) as submit:
        try:
            pending.extend(_submitted(entry, timeout, submit) for entry in entries)
            for entry, answer in zip(entries, pending, strict=True):
                results.append(_collect(entry, answer))
                finished(results[-1])
        except KeyboardInterrupt:
            interrupted = True
            done = {place for place, answer in enumerate(pending) if isinstance(answer, str) or answer.done()}
            for place, entry in list(enumerate(entries))[len(results) :]:
                stopped = EntryResult(entry, failure="interrupted")
                results.append(_collect(entry, pending[place]) if place in done else stopped)
                finished(results[-1])
    return FileResult(source, tuple(results), time.perf_counter() - started, interrupted)


def _submitted(entry: Entry, timeout: float, submit: Submit) -> _Pending:
    if entry.error:
        return entry.error
    try:
        seconds = read_seconds(entry.question.get("timeout", timeout))
    except InputError as error:
        return str(error)
    return submit(seconds, _answer, entry.kind, {**entry.question, "timeout": seconds})


def _collect(entry: Entry, pending: _Pending) -> EntryResult:
    if isinstance(pending, str):
        return EntryResult(entry, standing="bad", failure=pending)
    try:
        answer, seconds = pending.result()
    except WorkerLost as error:
        return EntryResult(entry, failure=str(error), seconds=error.seconds)
    except Exception as error:
        return EntryResult(entry, failure=f"the executor failed, {type(error).__name__}: {error}")
    try:
        if isinstance(answer, InputError):
            raise answer
        return EntryResult(entry, answer, standing(entry, answer), seconds=seconds)
    except InputError as error:
        return EntryResult(entry, standing="bad", failure=str(error), seconds=seconds)


def _answer(kind: str, question: dict[str, Any]) -> tuple[Any, float]:
    call: Callable[..., Any]
    if kind == "claim":
        from ..check import check as call
    elif kind == "inversion":
        from ..solve import solve as call
    elif kind == "minimum":
        from ..minimize import minimize as call
    else:
        from ..minimize import maximize as call
    started = time.perf_counter()
    try:
        return call(**question), time.perf_counter() - started
    except InputError as error:
        return InputError(str(error)), time.perf_counter() - started
