"""Choosing the instances of quantified facts, by matching their sequences with those of the goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...kernel.firstorder.formulas import body_at, in_range, is_real
from ...kernel.firstorder.normal import Normaliser
from ...kernel.firstorder.order import is_linear
from ...kernel.firstorder.polynomials import of_atom
from ...kernel.terms import Term, conjuncts, substitute, var
from .paths import LEMMA, Allowance, Path
from .shapes import applications, unknowns

MAX_VALUES = 6  # for one quantifier: more than a recurrence of order two needs


def instantiated(path: Path, targets: Iterable[Term], *, closed: bool) -> Path:
    """With each instance that speaks of one of some applications. If `closed`, it may bring in no other.

    For the target a[m + 1], the fact forall(a[t + 1] <= a[t], t, 1, T) is taken at m and at m + 1, as far as
    those are in its range.
    """
    wanted = dict.fromkeys(targets)
    symbols = {target.args[0] for target in wanted}
    for fact in [*path.scope.facts, *path.search.root.notes]:
        if fact.op == "forall" and any(member.args[0] in symbols for member in applications(fact)):
            path = _instances(path, fact, wanted, closed)
    return path


def _instances(path: Path, fact: Term, targets: dict[Term, None], closed: bool) -> Path:
    for value in list(dict.fromkeys(_values(path, fact, targets)))[:MAX_VALUES]:
        body = body_at(fact, value)
        if not path.scope.knows(body):
            if not _may_be_in_range(path.algebra, fact, value) or (
                closed and not _is_closed(path, body, targets)
            ):
                continue
            lemma = path._replace(allowance=Allowance(LEMMA, path.allowance.used | {fact}))
            taken = None if fact in path.allowance.used else lemma.then("instance", fact, value)
            if taken is None:
                continue
            path = taken._replace(allowance=path.allowance)
        for part in conjuncts(body):
            path = _instances(path, part, targets, closed) if part.op == "forall" else path
    return path


def _is_closed(path: Path, formula: Term, targets: dict[Term, None]) -> bool:
    if any(part.op == "forall" for part in conjuncts(formula)):
        return True
    return all(part in targets for part in unknowns(path.algebra.formula(formula)) if part.op == "apply")


def _may_be_in_range(algebra: Normaliser, fact: Term, value: Term) -> bool:
    """A linear question is settled at once. Any other is left to a proof."""
    needs = in_range(fact, value)
    is_simple = not is_real(fact) and is_linear(algebra.normal(value)) and not any(map(unknowns, needs))
    return not is_simple or all(map(algebra.shows, needs))


def _values(path: Path, fact: Term, targets: dict[Term, None]) -> Iterator[Term]:
    algebra, index, names = path.algebra, fact.args[1], path.scope.names
    for pattern in applications(fact.args[0]):
        for target in targets if index.value in pattern.free else ():
            if target.args[0] is not pattern.args[0]:
                continue
            pairs = list(zip(pattern.args[1:], target.args[1:], strict=True))
            fixed = ((a, b) for a, b in pairs if a.free <= fact.free and b.free <= names)
            if any(algebra.normal(a) != algebra.normal(b) for a, b in fixed):
                continue
            for place, value in pairs:
                if index.value in place.free and value.free <= names and place.free <= fact.free | index.free:
                    yield from _solved(algebra, place, index, value)


def _solved(algebra: Normaliser, place: Term, index: Term, value: Term) -> Iterator[Term]:
    """The index at which `place`, if it is linear in it, has this value."""
    if place is index:
        yield value
    elif not unknowns(place):
        unknown = var("_index")
        line = algebra.normal(substitute(place, {index.value: unknown}))
        rate = line.parts.get(((unknown, 1),))
        if rate and unknown.value not in (rest := line - of_atom(unknown).scaled(rate)).term.free:
            yield (algebra.normal(value) - rest).scaled(1 / rate).term
