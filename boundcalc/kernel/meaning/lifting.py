"""The way back from a lowered claim, for printing. No verdict rests on it."""

from __future__ import annotations

from ..terms import BINDERS, Term, make
from .lowering import Lowered


def lift(term: Term, lowered: Lowered) -> Term:
    """The term with each sum that stands for an expectation, a norm or an inner product written as that."""
    if term in lowered.originals:
        return lowered.originals[term]
    if not term.args:
        return term
    args = [lift(arg, lowered) for arg in term.args]
    if term.op in BINDERS:
        args[1] = term.args[1]
    return make(term.op, *args)
