"""The names that a printed proof may not give a second meaning."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..kernel.claim import Claim
from ..kernel.terms import make, stem, subterms

_IN_USE: ContextVar[frozenset[str]] = ContextVar("names in use", default=frozenset())


def in_use() -> frozenset[str]:
    """Those of the claim that is being told, and of each claim that rests on it."""
    return _IN_USE.get()


@contextmanager
def telling(claim: Claim) -> Iterator[None]:
    """A scalar step sees a number where the reader sees f(t), and must not call its own function f."""
    nodes = subterms(make("and", claim.statement, *claim.hypotheses), inside_binders=True)
    names = {node.value if node.op == "var" else stem(node) for node in nodes if node.op in ("var", "symbol")}
    token = _IN_USE.set(in_use() | names)
    try:
        yield
    finally:
        _IN_USE.reset(token)
