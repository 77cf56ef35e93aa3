"""The binders around a term, which say for which values of its indices a statement about it is made."""

from __future__ import annotations

from ...kernel.terms import Term, make

Ranges = tuple[tuple[Term, ...], ...]  # the index and limits of each binder, outermost first


def needed(ranges: Ranges, term: Term) -> Ranges:
    """Those on whose index the term depends, directly or through the limits of another."""
    found, names = [], set(term.free)
    for limits in reversed(ranges):
        if limits[0].value in names:
            found.append(limits)
            names |= limits[1].free | limits[2].free
    return tuple(reversed(found))


def for_each(formula: Term, ranges: Ranges) -> Term:
    for limits in reversed(ranges):
        formula = make("forall", formula, *limits)
    return formula
