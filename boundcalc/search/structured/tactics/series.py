"""Infinite sums of unknown sequences: convergence by comparison, and linearity where all of them converge."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....kernel.certificate import Step
from ....kernel.firstorder.formulas import body_at, is_series
from ....kernel.firstorder.leaves import leaf
from ....kernel.firstorder.polynomials import UNIT, Polynomial, of_atom
from ....kernel.sorts import scalar_sort
from ....kernel.terms import ZERO, Term, conjuncts, make, rel, replace
from ..paths import DIRECT, PLAIN, Path
from ..shapes import combinations_of, range_of
from .envelopes import envelopes


def convergence(path: Path) -> Step | None:
    """By the scalar rules; as a combination of series that converge; or by comparison with one."""
    series = path.goal.args[0]
    if scalar_sort(series):
        premises = [fact for fact in path.scope.facts if scalar_sort(fact)]
        proof = path.search.scalar(leaf("scalar_with_sums", path.sequent, premises)[0])
        return proof and Step("scalar_with_sums", tuple(premises), (proof,))
    index, span = series.args[1], range_of(series)
    if (combined := _taken_apart(path, series)).sequent.plain:
        return combined.closed(PLAIN)
    bounds = (side for fact in _pointwise_facts(path, series) for side in body_at(fact, index).args)
    named = path.search.index(path.scope, series)
    enveloped = (replace(term, {named: index}) for term in envelopes(path, series, named))
    for body in dict.fromkeys([*_convergent_terms(path, series), *enveloped, *filter(scalar_sort, bounds)]):
        larger = span.over("sum", body, index)
        if (index.value in body.free or body is ZERO) and (
            proof := path.branch("dominated", larger, allowance=path.allowance.at_most(DIRECT))
        ):
            return proof
    return None


def _convergent_terms(path: Path, series: Term) -> list[Term]:
    """Those of the series over the same range that are known to converge, at this one's index."""
    index = series.args[1]
    notes = (note.args[0] for note in path.scope.notes if note.op == "converges")
    return [body_at(s, index) for s in notes if range_of(s) == range_of(series) and index.value not in s.free]


def _taken_apart(path: Path, series: Term) -> Path:
    """With the series written as a combination of others that converge, if it is one."""
    index, normal = series.args[1], path.algebra.normal
    whole = normal(series.args[0])
    others = [(body, normal(body)) for body in _convergent_terms(path, series) if normal(body) != whole]
    for parts in combinations_of(whole, others, index) if whole else ():
        return (
            _combined(path, [(c, range_of(series).over("sum", body, index)) for c, body in parts])[0] or path
        )
    return path


def _pointwise_facts(path: Path, series: Term) -> Iterator[Term]:
    for fact in path.scope.facts:
        if fact.op == "forall" and range_of(fact) == range_of(series):
            parts = (part for part in conjuncts(fact.args[0]) if part.op in ("<", "<=", "==", ">=", ">"))
            yield from (make("forall", part, *fact.args[1:]) for part in parts)


def _combined(path: Path, parts: Sequence[tuple[Polynomial, Term]]) -> tuple[Path | None, Term]:
    """With the series whose terms are a combination of theirs, and that series."""
    known: Path | None = path
    whole = parts[0][1]
    for place, (c, series) in enumerate(parts):
        factor = (c if place else c - UNIT).term
        if factor is not ZERO:
            known = known and known.then("combine", whole, factor, series)
            whole = make("sum", whole.args[0] + factor * series.args[0], *whole.args[1:])
    return known, whole


def merged(path: Path) -> Step | None:
    """Write the goal's series as one, and compare its terms with 0; or add up a fact that bounds theirs."""
    poly = path.gap
    found = [atom for atom in poly.atoms if is_series(atom) and atom not in path.allowance.used]
    if not found or path.goal.op == "!=":
        return None
    span, index = range_of(found[0]), path.search.index(path.scope, found[0])
    allowance = path.allowance.after(*found, cost=0)
    parts = [
        (poly.having((atom, 1)) / of_atom(atom), span.over("sum", body_at(atom, index), index))
        for atom in found
        if range_of(atom) == span
    ]
    known, whole = _combined(path, parts)
    pointwise = span.over("forall", rel(whole.args[0], "==" if path.goal.op == "==" else ">=", ZERO), index)
    summed = known and known.then("add_up", pointwise)
    if summed and (proof := summed.finish(allowance)):
        return proof
    for fact in _pointwise_facts(path, found[0]):
        path = path.then("add_up", fact) or path
    for series in found:
        path = _taken_apart(path, range_of(series).over("sum", body_at(series, index), index))
    return path.finish(allowance)
