"""Times a call with boundcalc imported but unused, so that no cache holds anything of an earlier call."""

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


def cold(job, limit=300):
    """The row that `job` returns. Its timeouts run on CPU time, like the peers', so load changes nothing."""
    import_everything()
    with mock.patch("time.monotonic", time.thread_time):
        return in_child(job, limit)


def quickest(job, runs=3):
    """The best of several cold runs, or of one if it is slow."""
    rows = [cold(job)]
    if rows[0]["seconds"] < 1:
        rows += [cold(job) for _ in range(runs - 1)]
    return min(rows, key=lambda row: row["seconds"])
