"""Times a call in a fork of a process that has decided one unrelated claim, so that its caches are cold."""

import gc
import pkgutil
import time
from functools import cache
from importlib import import_module
from unittest import mock

import boundcalc

from .corpus import WARM_UP
from .forking import in_child


@cache
def import_everything():
    """The `start` section times imports; the others leave them out, as they do for the peers."""
    for module in pkgutil.walk_packages(boundcalc.__path__, "boundcalc."):
        if not module.name.endswith(("__main__", "symbolic", "plot", "plots", "figures")):
            import_module(module.name)
    boundcalc.check(**WARM_UP)
    gc.freeze()  # else a child's first collection would copy every page


def cold(job, limit=300, *, paged_in=False):
    """The row that `job` returns. Its timeouts run on CPU time, like the peers', so load changes nothing."""
    import_everything()
    with mock.patch("time.monotonic", time.thread_time):
        return in_child(job, limit, paged_in=paged_in)


def quickest(job, runs=3, *, paged_in=False):
    """The best of several cold runs, or of one if it is slow."""
    rows = [cold(job, paged_in=paged_in)]
    if rows[0]["seconds"] < 1:
        rows += [cold(job, paged_in=paged_in) for _ in range(runs - 1)]
    return min(rows, key=lambda row: row["seconds"])
