"""Statements that are stronger than the goal, and so give an induction more to work with."""

from __future__ import annotations

from collections.abc import Iterator

from ....kernel.firstorder.formulas import body_at, upright
from ....kernel.firstorder.polynomials import Monomial, Polynomial
from ....kernel.terms import (
    ONE,
    ZERO,
    Term,
    make,
    rel,
    replace,
)
from ..paths import Path
from ..shapes import applications, finite_sums, symbols


def statements(path: Path, limit: Term) -> Iterator[Term]:
    """The goal; and then the goal with a term kept that it has thrown away, which the next step will need."""
    yield path.goal
    if path.goal.op != "==":
        yield from _with_slack(path, limit)
        for kept in filter(None, [_look_ahead(path, limit), *_last_potentials(path, limit)]):
            yield (path.gap - kept).compared(upright(path.goal))


def _look_ahead(path: Path, limit: Term) -> Polynomial:
    """The part of the last term that looks ahead. This is Abel summation.

    sum((a[t] - a[t + 1])/eta[t], t, 1, T) <= D/eta[T] goes through with D - a[T + 1] in place of D.
    """
    poly, following = path.gap, path.algebra.normal(limit + 1).term
    last_terms = {t: body_at(t, t.args[3]) for t in finite_sums(poly.atoms) if limit.value in t.args[3].free}
    sums = poly.those(lambda monomial: any(atom in last_terms for atom, _ in monomial))
    last = path.algebra.normal(replace(sums.term, last_terms))
    return last.those(lambda monomial: any(following in member.args for member in _members(monomial)))


def _last_potentials(path: Path, limit: Term) -> Iterator[Polynomial]:
    """If the goal has a potential at the start of a recurrence, the same potential at its end."""
    poly, places, following = path.gap, dict(recurrences(path)), path.algebra.normal(limit + 1).term
    for start, end in ((ONE, following), (ZERO, limit), (ONE, limit)):
        firsts = {
            m for m in applications(poly.term) if m.args[0] in places and m.args[places[m.args[0]]] is start
        }
        if potential := _with_any(poly, firsts):
            yield path.algebra.normal(_moved(potential.term, places, start, end)) + _completion(
                potential, poly
            )


def _members(monomial: Monomial) -> set[Term]:
    return {member for atom, _ in monomial for member in applications(atom)}


def _with_any(poly: Polynomial, members: set[Term]) -> Polynomial:
    return poly.those(lambda monomial: _members(monomial) & members)


def _with_slack(path: Path, limit: Term) -> Iterator[Term]:
    """A product below a constant B leaves the step nothing to work with, so take B*m/(m + c) in its place.

    Above a constant, it is B*(m + c)/m. The first factor fixes c.
    """
    products = [side for side in path.goal.args if side.op == "prod" and side.args[3] is limit]
    bound = next((side for side in path.goal.args if limit.value not in side.free), None)
    if products and bound:
        total, start = products[0], products[0].args[2]
        is_below = (total is path.goal.args[0]) == (path.goal.op in ("<", "<="))
        ratio = bound / body_at(total, start) if is_below else body_at(total, start) / bound
        growth = (limit + path.algebra.normal(start * (ratio - 1)).term) / limit
        yield rel(total, "<=", bound / growth) if is_below else rel(total, ">=", bound * growth)


def _completion(potential: Polynomial, poly: Polynomial) -> Polynomial:
    """The u^2 that goes with x[1]^2 - 2*x[1]*u: the monomials in the potential's other sequences."""
    foreign = {member for member in applications(poly.term) if member.args[0] not in symbols(potential.term)}
    rest = (poly - potential).those(_members)
    return rest - _with_any(rest, foreign)


def _moved(term: Term, places: dict[Term, int], start: Term, end: Term) -> Term:
    if term.op == "apply" and term.args[0] in places and term.args[places[term.args[0]]] is start:
        return make("apply", *(end if k == places[term.args[0]] else arg for k, arg in enumerate(term.args)))
    return make(term.op, *(_moved(arg, places, start, end) for arg in term.args)) if term.args else term


def recurrences(path: Path) -> Iterator[tuple[Term, int]]:
    """The sequences that a quantified fact has at two subscripts, each with the place of that subscript."""
    for fact in (fact for fact in path.scope.facts if fact.op == "forall"):
        seen: dict[Term, Term] = {}
        for member in applications(fact):
            other = seen.setdefault(member.args[0], member)
            places = [
                k
                for k, pair in enumerate(zip(member.args, other.args, strict=True))
                if pair[0] is not pair[1]
            ]
            if len(places) == 1 and member.free == other.free:
                yield member.args[0], places[0]
