"""Runs a call in another process, so that one that hangs or dies takes nothing else with it.

`multiprocessing` would not do: forking is unsafe in a notebook, spawning runs the user's script again, its
pools break as a whole when one worker dies, and its workers may not have workers of their own.
"""

from __future__ import annotations

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from ...kernel.errors import InputError

T = TypeVar("T")
MAX_JOBS = 256

_START = (
    f"import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); from {__name__} import serve; serve()"
)
_LONGEST_WAIT = 1e6  # seconds; timers overflow somewhere past this


class WorkerLost(ChildProcessError):
    """The process gave no answer. The message says why."""

    seconds = 0.0  # for which it ran


class Workers:
    """Processes started on demand and reused. Each thread that calls gets one to itself."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._started: set[_Worker] = set()
        self._closed = False

    def call(self, seconds: float, function: Callable[..., T], *arguments: Any) -> T:
        """`function(*arguments)`, or `WorkerLost` if that raises, dies or takes more than `seconds`."""
        with self._lock:
            if self._closed:
                raise WorkerLost("the run was stopped")
            worker = self._idle.pop() if self._idle else _Worker()
            self._started.add(worker)
        try:
            answer: T = worker.call(min(seconds, _LONGEST_WAIT), function, arguments)
        except BaseException:
            worker.close()
            raise
        self._idle.append(worker)
        return answer

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._started:
            worker.process.kill()
        while self._idle:
            self._idle.pop().close()


class Processes(ThreadPoolExecutor):
    """Threads that each hand their calls to a process."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self.workers = Workers()

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        return super().submit(self.workers.call, float("inf"), function, *arguments)


def check_executor(executor: Executor | None, jobs: int) -> None:
    if executor is not None and (jobs != 1 or not hasattr(executor, "submit")):
        raise InputError("give either jobs, or an executor with a submit method")


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )
        assert self.process.stdin and self.process.stdout
        self._requests, self._answers = self.process.stdin, self.process.stdout
        pickle.dump(sys.path, self._requests)
        self._overdue = False

    def call(self, seconds: float, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        timer = threading.Timer(seconds, self._give_up)
        timer.daemon = True
        timer.start()
        started = time.perf_counter()
        try:
            pickle.dump(pickle.dumps((seconds, function, arguments)), self._requests)
            self._requests.flush()
            failure, answer = pickle.load(self._answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            code = self.process.wait()
            failure = f"stopped after {seconds:g} s" if self._overdue else f"its process died (status {code})"
        finally:
            timer.cancel()
        if failure:
            lost = WorkerLost(failure)
            lost.seconds = time.perf_counter() - started
            raise lost
        return answer

    def _give_up(self) -> None:
        self._overdue = True
        self.process.kill()

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError):
            self._requests.close()
        self._answers.close()
        self.process.wait()


def serve() -> None:
    """The worker's side: answer each request until the parent goes away."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not corrupt an answer
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    with open(os.devnull, "w") as nowhere, suppress(BrokenPipeError), answers:
        while True:
            request = requests.get()
            try:
                seconds, function, arguments = pickle.loads(request)
                # Ends a call that hangs in a library, where `_listen` gets no turn.
                faulthandler.dump_traceback_later(2 * seconds, exit=True, file=nowhere)
                answer = pickle.dumps(("", function(*arguments)))
            except Exception as error:
                answer = pickle.dumps((f"internal error, {type(error).__name__}: {error}", None))
            faulthandler.cancel_dump_traceback_later()
            answers.write(answer)
            answers.flush()
    os._exit(0)  # an orderly exit would wait for the standard input that `_listen` holds


def _listen(requests: SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, SIGKILL included, and then so does this process."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
