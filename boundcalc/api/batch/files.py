"""`check_file`: every entry of a claim file, each in a process that it is free to lose."""

from __future__ import annotations

import atexit
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from os import PathLike
from typing import Any

from ...kernel.errors import InputError
from ...kernel.lock import exclusive, released
from ..inputs import read_seconds
from .entries import Entry, read_entries
from .file_results import EntryResult, FileResult, standing
from .workers import MAX_JOBS, WorkerLost, Workers, check_executor

GRACE_SECONDS = 5.0  # past its timeout, for an entry's process to start and load its libraries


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
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}")
    check_executor(executor, jobs)
    finished = exclusive(finished)

    started, interrupted = time.perf_counter(), False
    futures: list[Future[EntryResult]] = []
    results: list[EntryResult] = []
    with released(), ExitStack() as cleanup:
        run = partial(_run_isolated, timeout=timeout)
        if executor is None:
            executor = cleanup.enter_context(ThreadPoolExecutor(jobs))
            run = partial(run, workers=(workers := Workers()))
            cleanup.callback(workers.close)
        cleanup.callback(lambda: [future.cancel() for future in futures])
        try:
            futures.extend(executor.submit(run, entry) for entry in entries)
            for entry, future in zip(entries, futures, strict=True):
                results.append(_collect(entry, future))
                finished(results[-1])
        except KeyboardInterrupt:
            interrupted = True
            done = {index: future for index, future in enumerate(futures) if future.done()}
            for index, entry in list(enumerate(entries))[len(results) :]:
                stopped = EntryResult(entry, failure="interrupted")
                results.append(_collect(entry, done[index]) if index in done else stopped)
                finished(results[-1])
    return FileResult(source, tuple(results), time.perf_counter() - started, interrupted)


def _collect(entry: Entry, future: Future[EntryResult]) -> EntryResult:
    try:
        return future.result()
    except Exception as error:
        return EntryResult(entry, failure=f"the executor failed, {type(error).__name__}: {error}")


def _run_isolated(entry: Entry, timeout: float, workers: Workers | None = None) -> EntryResult:
    if entry.error:
        return EntryResult(entry, standing="bad", failure=entry.error)
    started = time.perf_counter()
    try:
        seconds = read_seconds(entry.question.get("timeout", timeout))
        workers = workers or _shared_workers(os.getpid())
        question = {**entry.question, "timeout": seconds}
        answer, spent = workers.call(seconds + GRACE_SECONDS, _answer, entry.kind, question)
        if isinstance(answer, InputError):
            raise answer
        result = EntryResult(entry, answer, standing(entry, answer), seconds=spent)
    except InputError as error:
        result = EntryResult(entry, standing="bad", failure=str(error))
    except WorkerLost as error:
        result = EntryResult(entry, failure=str(error))
    return result if result.seconds else replace(result, seconds=time.perf_counter() - started)


@cache
def _shared_workers(process: int) -> Workers:
    """For entries that a user's executor runs. A forked process must not share its parent's pipes."""
    workers = Workers()
    atexit.register(workers.close)
    return workers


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
        return InputError(str(error)), 0.0
