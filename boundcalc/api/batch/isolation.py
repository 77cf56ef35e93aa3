"""Many calls, each in a process that it is free to lose, on our own threads or on a user's executor."""

from __future__ import annotations

import atexit
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from ...kernel.errors import InputError
from ...kernel.lock import released
from .workers import MAX_JOBS, Workers, check_executor

GRACE_SECONDS = 5.0  # past its timeout, for a process to start and load its libraries

# submit(seconds, function, *arguments). The future raises `WorkerLost` if the call hangs or crashes.
Submit = Callable[..., Future[Any]]


@contextmanager
def isolated(jobs: int, executor: Executor | None) -> Iterator[Submit]:
    """Other threads may compute meanwhile. Whatever has not finished at the end is stopped."""
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}")
    check_executor(executor, jobs)
    futures: list[Future[Any]] = []
    with released(), ExitStack() as cleanup:
        call = _call_in_shared_worker
        pool = executor or cleanup.enter_context(ThreadPoolExecutor(jobs))
        if executor is None:
            workers = Workers()
            cleanup.callback(workers.close)
            call = workers.call
        cleanup.callback(lambda: [future.cancel() for future in futures])

        def submit(seconds: float, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
            futures.append(pool.submit(call, seconds + GRACE_SECONDS, function, *arguments))
            return futures[-1]

        yield submit


def _call_in_shared_worker(seconds: float, function: Callable[..., Any], *arguments: Any) -> Any:
    return _shared_workers(os.getpid()).call(seconds, function, *arguments)


@cache
def _shared_workers(process: int) -> Workers:
    """For calls that a user's executor makes. A forked process must not share its parent's pipes."""
    workers = Workers()
    atexit.register(workers.close)
    return workers
