"""One lock that makes calls from several threads take turns.

FLINT has one working precision for the whole process, and the caches of normal forms are shared. Two threads
that computed at once would change each other's precision, and so each other's certified digits. A call's
timeout starts once it has the lock.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, wraps
from types import FunctionType, GeneratorType
from typing import Any, ParamSpec, TypeVar

from .lazy import lazy

Arguments = ParamSpec("Arguments")
T = TypeVar("T")
Class = TypeVar("Class", bound=type)

_lock = threading.RLock()

# A child that was forked in the middle of another thread's call would inherit its precision and half-built
# caches, and a lock that nobody is left to release.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def exclusive(function: Callable[Arguments, T]) -> Callable[Arguments, T]:
    """The function, run under the lock. If it gives a generator, so is each step of that."""

    if getattr(function, "is_exclusive", False):
        return function

    @wraps(function)
    def locked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Any:
        with _lock:
            result = function(*arguments, **keywords)
        return _stepwise(result) if isinstance(result, GeneratorType) else result

    locked.__dict__["is_exclusive"] = True
    return locked


def _stepwise(generator: Iterator[T]) -> Iterator[T]:
    while True:
        with _lock:
            try:
                item = next(generator)
            except StopIteration:
                return
        yield item


def exclusive_methods(cls: Class) -> Class:
    """Put under the lock each method and property that a user or a notebook can call on the class."""
    for name, member in list(vars(cls).items()):
        is_private = name.startswith("_") and not name.endswith("_")
        if is_private or name in ("__init_subclass__", "__class_getitem__"):
            continue
        if isinstance(member, FunctionType):
            setattr(cls, name, exclusive(member))
        elif isinstance(member, staticmethod | classmethod):
            setattr(cls, name, type(member)(exclusive(member.__func__)))
        elif isinstance(member, property) and member.fget:
            setattr(cls, name, member.getter(exclusive(member.fget)))
        elif isinstance(member, lazy):
            member.compute = exclusive(member.compute)
        elif isinstance(member, cached_property):
            # In Python 3.11 it has a lock of its own, which two threads could take in opposite orders.
            setattr(cls, name, lazy(exclusive(member.func)))
    return cls


@contextmanager
def released() -> Iterator[None]:
    """Let other threads compute meanwhile. Whatever uses an executor does so inside this.

    The executor's threads may need the lock themselves, so waiting for them with it would never end.
    Inside, compute only through `exclusive` functions and the methods of results.
    """
    depth = 0
    with suppress(RuntimeError):  # raised once this thread no longer holds the lock
        while True:
            _lock.release()
            depth += 1
    try:
        yield
    finally:
        for _ in range(depth):
            _lock.acquire()
