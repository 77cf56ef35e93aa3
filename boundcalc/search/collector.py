"""Holding back Python's cycle collector while any search runs."""

from __future__ import annotations

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 100_000  # between collections; Python's own is 700 or 2,000
_lock = threading.Lock()
_saved: list[
    tuple[int, int, int]
] = []  # the thresholds that each running search found; the first is the user's


@contextmanager
def fewer_collections() -> Iterator[None]:
    """A search makes many small objects and keeps most, so collecting them often is wasted time.

    Searches may overlap in any order, so only the last to end puts the thresholds back.
    """
    with _lock:
        _saved.append(gc.get_threshold())
        if 0 < _saved[-1][0] < _ALLOCATIONS:
            gc.set_threshold(_ALLOCATIONS)
    try:
        yield
    finally:
        with _lock:
            thresholds = _saved.pop()
            if not _saved:
                gc.set_threshold(*thresholds)
