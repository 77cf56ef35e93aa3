"""Taking normal forms apart: their atoms, the ranges of their sums, and their summands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ...kernel.calculus import derivative
from ...kernel.firstorder.formulas import BEYOND_SCALARS, TOTALS, body_at
from ...kernel.firstorder.leaves import Abstraction
from ...kernel.firstorder.normal import Normaliser
from ...kernel.firstorder.polynomials import UNIT, Monomial, Polynomial, of_atom, of_monomial
from ...kernel.sorts import scalar_sort
from ...kernel.terms import BINDERS, INF, ONE, ZERO, Term, make, replace, subterms

MAX_PARTS = 3  # in a linear combination that is sought


class Range(NamedTuple):
    low: Term
    high: Term

    def count(self, algebra: Normaliser) -> Polynomial:  # type: ignore[override]
        return algebra.normal(self.high) - algebra.normal(self.low) + UNIT

    def has_terms(self, algebra: Normaliser) -> bool:
        return algebra.order.shows(self.count(algebra), strict=True)

    def over(self, op: str, body: Term, index: Term) -> Term:
        return make(op, body, index, self.low, self.high)


def range_of(binder: Term) -> Range:
    return Range(*binder.args[2:])


@lru_cache(maxsize=1 << 12)
def unknowns(term: Term) -> tuple[Term, ...]:
    """The outermost parts that a scalar proof takes as variables."""
    if term.op in BEYOND_SCALARS:
        return (term,)
    return tuple({found: None for arg in term.args for found in unknowns(arg)})


@lru_cache(maxsize=1 << 12)
def totals(term: Term) -> tuple[Term, ...]:
    """The sums, products and extrema that stand under no binder."""
    return tuple(node for node in subterms(term) if node.op in TOTALS)


def finite_sums(terms: Iterable[Term]) -> list[Term]:
    return [term for term in terms if term.op == "sum" and term.args[3] is not INF]


@lru_cache(maxsize=1 << 12)
def applications(term: Term) -> tuple[Term, ...]:
    """All of them, under binders too."""
    return tuple(node for node in subterms(term, inside_binders=True) if node.op == "apply")


@lru_cache(maxsize=1 << 12)
def outer_variables(term: Term) -> frozenset[str]:
    """Those that a scalar proof sees: the i of a[i] is hidden from it."""
    if term.op in BEYOND_SCALARS:
        return frozenset()
    return frozenset().union(*map(outer_variables, term.args)) if term.args else term.free


def factors(term: Term) -> list[Term]:
    """Those above the bar."""
    if term.op == "div":
        return factors(term.args[0])
    return [part for arg in term.args for part in factors(arg)] if term.op == "mul" else [term]


def ranges(total: Term) -> list[Range]:
    """Its own range, and those of the sums inside it that can be brought outside."""
    inners = finite_sums(factors(total.args[0]))
    index = total.args[1].value
    return [range_of(total), *(r for s in inners for r in ranges(s) if index not in r.low.free | r.high.free)]


def summand(algebra: Normaliser, total: Term, span: Range, index: Term) -> Term | None:
    """A term whose sum over `span` is the total, found by shifting the index or exchanging sums."""
    body, own, low, _ = total.args
    if range_of(total).count(algebra) == span.count(algebra):
        shift = algebra.normal(low - span.low)
        return body_at(total, index + shift.term if shift else index)
    for inner in finite_sums(factors(body)):
        is_independent = own.value not in inner.args[2].free | inner.args[3].free
        if is_independent and (found := summand(algebra, inner, span, index)):
            return make("sum", replace(body, {inner: found}), *total.args[1:])
    return None


def split_by(poly: Polynomial, index: Term) -> dict[Monomial, Polynomial]:
    """The coefficient of each product of the atoms that depend on an index."""
    groups: dict[Monomial, Polynomial] = {}
    for monomial, c in poly.ordered:
        moving = tuple(pair for pair in monomial if index.value in pair[0].free)
        fixed = Polynomial({tuple(pair for pair in monomial if pair not in moving): c})
        groups[moving] = groups[moving] + fixed if moving in groups else fixed
    return groups


def slope(algebra: Normaliser, term: Term, unknown: Term) -> Polynomial:
    """The derivative of a normal form in one of its unknowns, with the others held fixed."""
    abstraction = Abstraction(algebra, term.free)
    scalar = abstraction.of(term, is_normal=True)
    found = (
        derivative(scalar, abstraction.variables[unknown].value) if unknown in abstraction.variables else ZERO
    )
    return algebra.normal(replace(found, {name: atom for atom, name in abstraction.variables.items()}))


def has_running_total(total: Term) -> bool:
    """Whether its terms hold a total whose range moves with the index."""
    return any(total.args[1].value in end.free for inner in totals(total.args[0]) for end in inner.args[2:])


@lru_cache(maxsize=1 << 12)
def symbols(term: Term) -> frozenset[Term]:
    return frozenset(member.args[0] for member in applications(term))


def counted_variables(term: Term) -> frozenset[str]:
    """Those that occur other than in a limit or a subscript. A constant term of a sum counts its limits."""
    if term.op == "apply":
        return frozenset()
    if term.op in BINDERS:
        parts = term.args[0].args if term.args[0].op == "add" else term.args[:1]
        is_counting = term.op == "sum" and not all(map(applications, parts))
        return counted_variables(term.args[0]) | (
            term.args[2].free | term.args[3].free if is_counting else set()
        )
    return frozenset().union(*map(counted_variables, term.args)) if term.args else term.free


def combinations_of(
    poly: Polynomial, others: list[tuple[Term, Polynomial]], index: Term, most: int = MAX_PARTS
) -> Iterator[list[tuple[Polynomial, Term]]]:
    """Multiples of the others that add up to `poly`, with coefficients that do not depend on the index."""
    groups = split_by(poly, index)
    if not groups:
        yield []
        return
    first = max(groups, key=bool)
    for place, (written, other) in enumerate(others if most else ()):
        if own := split_by(other, index).get(first):
            c = groups[first] / own
            rests = combinations_of(poly - c * other, others[:place] + others[place + 1 :], index, most - 1)
            yield from ([(c, written), *rest] for rest in rests)


def unknown_factor(poly: Polynomial) -> Polynomial | None:
    """The D of D*(2 - sum(1/t^2, t, 1, T)), if it holds all the unknowns and leaves a sum of known terms."""
    factors = {tuple(pair for pair in monomial if not scalar_sort(pair[0])) for monomial in poly.parts}
    is_shared = len(factors) == 1 and () not in factors and any(map(scalar_sort, totals(poly.term)))
    return of_monomial(factors.pop()) if is_shared else None


def is_linear_in(poly: Polynomial, unknown: Term) -> bool:
    """Whether a sum or an application occurs in one monomial only, to the first power."""
    own = poly.those(lambda monomial: any(unknown in unknowns(atom) for atom, _ in monomial))
    return (
        unknown.op in ("sum", "apply")
        and len(own) == 1
        and (unknown, 1) in own.ordered[0][0]
        and unknown not in unknowns((own / of_atom(unknown)).term)
    )


def picked_places(total: Term, facts: Iterable[Term] = ()) -> Iterator[Term]:
    """The A of sum(indicator(k == A)*f(k), k, 1, K); for S[k] == A, what a fact gives as the place of A."""
    for factor in factors(total.args[0]):
        if factor.op == "indicator" and factor.args[0].op == "==":
            yield from _places(factor.args[0], total.args[1], facts)


def excepted_places(total: Term, facts: Iterable[Term]) -> Iterator[tuple[Term, Term]]:
    """The j of a sum whose terms test for k != j, with what its terms are at every other place."""
    body, index = total.args[:2]
    for node in subterms(body):
        if node.op in ("indicator", "piecewise") and node.args[0].op == "!=":
            usual = replace(body, {node: ONE if node.op == "indicator" else node.args[1]})
            yield from ((place, usual) for place in _places(node.args[0], index, facts))


def _places(test: Term, index: Term, facts: Iterable[Term]) -> Iterator[Term]:
    """The index at which the two sides of the test are equal."""
    for side, other in (test.args, test.args[::-1]):
        if index.value not in other.free:
            yield from [other] if side is index else (at for _, at in inverses(side, other, facts))


def inverses(member: Term, value: Term, facts: Iterable[Term]) -> Iterator[tuple[Term, Term]]:
    """For S[k] and A, each fact that says that place[S[k]] is k all over a range, with place[A]."""
    for fact in (fact for fact in facts if fact.op == "forall" and member.op == "apply" and member.args[1:]):
        equation = body_at(fact, member.args[-1])
        if equation.op == "==" and (equation.args[0].args[1:], equation.args[1]) == (
            (member,),
            member.args[-1],
        ):
            yield fact, replace(equation.args[0], {member: value})
