"""Runs one job in a forked child, so that it starts from cold caches and leaves none behind."""

import ctypes
import json
import os
import resource
import signal
import time
from pathlib import Path

MADV_POPULATE_READ, MADV_POPULATE_WRITE = 22, 23  # Linux 5.14 and later


def cpu_seconds():
    """Of this thread and of finished children. The process's own clock is coarse while a CPU timer runs."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.thread_time() + children.ru_utime + children.ru_stime


def in_child(job, limit=300, *, paged_in=False):
    """The dict that `job` returns within `limit` CPU seconds, with its time.

    `paged_in` leaves the fork's page faults out of the time. Without it, peak memory is measured too.
    """
    reader, writer = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            if paged_in:
                _take_page_faults()
            os.write(writer, json.dumps(_timed(job, limit)).encode())
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        answer = pipe.read()
    _, status, usage = os.wait4(pid, 0)
    row = json.loads(answer) if answer else {"seconds": usage.ru_utime + usage.ru_stime}
    if os.WIFSIGNALED(status) and os.WTERMSIG(status) != signal.SIGPROF:
        row["error"] = signal.Signals(os.WTERMSIG(status)).name
    return row if paged_in else row | {"megabytes": round(usage.ru_maxrss / 1024)}


def _take_page_faults():
    """A fork leaves a fault pending on each page. They outweigh an easy claim, and no user pays them."""
    madvise = ctypes.CDLL(None).madvise
    for line in Path("/proc/self/maps").read_text().splitlines():
        span, modes, *_ = line.split()
        start, end = (int(address, 16) for address in span.split("-"))
        advice = MADV_POPULATE_WRITE if modes[1] == "w" else MADV_POPULATE_READ
        madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), advice)


def _timed(job, limit):
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    signal.setitimer(signal.ITIMER_PROF, limit)  # SIGPROF ends native code too
    started = cpu_seconds()
    try:
        row = job() or {}
    except Exception as error:
        row = {"error": f"{type(error).__name__}: {' '.join(str(error).split())[:80]}"}
    return {"seconds": cpu_seconds() - started} | row
