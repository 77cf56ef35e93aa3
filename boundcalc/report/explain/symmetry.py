"""Telling one of two cases, where exchanging two variables turns it into the other."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from ...kernel.context import EMPTY, Context
from ...kernel.errors import Undecided
from ...kernel.terms import RELATIONS, Term, conjuncts, fold, make, replace, var
from .notation import Notation
from .tasks import Task

Exchange = dict[Term, Term]
_MOST_VARIABLES = 6


def exchanges(notation: Notation, task: Task) -> Iterator[Exchange]:
    """Each exchange that keeps what is known: both what the task uses and what the reader was given."""
    names = sorted(task.sequent.goal.free)
    for a, b in combinations(names if len(names) <= _MOST_VARIABLES else (), 2):
        exchange = {var(a): var(b), var(b): var(a)}
        contexts = (task.context, task.posed.given, notation.setting)
        if all((a in c.integers) == (b in c.integers) and _keeps(exchange, c) for c in contexts):
            yield exchange


def _keeps(exchange: Exchange, context: Context) -> bool:
    known = [part for hypothesis in context.hypotheses for part in conjuncts(hypothesis)]
    return all(any(maps(exchange, one, other) for other in known) for one in known)


def _in_order(node: Term, args: list[Term]) -> Term:
    """The normal form tells min(a, b) from min(b, a)."""
    return make(node.op, *(sorted(args, key=repr) if node.op in ("min", "max") else args)) if args else node


def maps(exchange: Exchange, one: Term, other: Term) -> bool:
    """Whether the exchange turns one formula into the other."""
    image, other = (fold(formula, _in_order) for formula in (replace(one, exchange), other))
    if image.op in RELATIONS and other.op in RELATIONS:
        with suppress(Undecided):
            return EMPTY.fact(image) == EMPTY.fact(other)
    return image is other
