"""Putting a bound on a sequence for that sequence, in each term of a sum."""

from __future__ import annotations

from collections.abc import Iterator

from ....kernel.certificate import Step
from ....kernel.firstorder import Scope, Sequent
from ....kernel.firstorder.formulas import body_at, gap
from ....kernel.firstorder.polynomials import of_atom
from ....kernel.sorts import scalar_sort
from ....kernel.terms import Term, make, rel, replace
from ..matching import instantiated
from ..paths import DIRECT, Allowance, Path
from ..preparing import ground_facts
from ..shapes import range_of, unknowns
from .chaining import is_promising


def bounds_on(path: Path, inside: Scope, x: Term) -> tuple[list[Term], list[Term]]:
    """The lower and the upper bounds that the facts give an application, inside the range of its index."""
    known = instantiated(path._replace(sequent=Sequent(inside, path.goal)), [x], closed=True)
    lows, highs = [], []
    for fact in (f for f in ground_facts(known) if f.op in ("<", "<=", ">", ">=")):
        poly = known.algebra.normal(gap(fact))
        for atom, sign in ((x, 1), (x, -1), (make("abs", x), -1)):
            edge = (poly - of_atom(atom).scaled(sign)).scaled(-sign)
            if atom in poly.atoms and x not in unknowns(edge.term):
                lows += [edge.term] if sign > 0 else [(-edge).term] if atom is not x else []
                highs += [edge.term] if sign < 0 else []
    return lows, highs


def envelopes(path: Path, total: Term, index: Term) -> Iterator[Term]:
    """If a term holds one unknown, the term with each known bound in its place, the upper ones first."""
    body = body_at(total, index)
    if len(members := unknowns(body)) == 1 and members[0].op == "apply":
        lows, highs = bounds_on(path, path.scope.entering(total, index), members[0])
        yield from (replace(body, {members[0]: edge}) for edge in highs + lows if scalar_sort(edge))


def bounded(path: Path) -> Step | None:
    """For abs(g[t]) <= G, the sum of g[t]^2/t is at most that of G^2/t, which the scalar search knows."""
    poly = path.gap
    sums = [atom for atom in unknowns(poly.term) if not scalar_sort(atom)]
    if (
        path.goal.op in ("==", "!=")
        or len(sums) != 1
        or sums[0].op != "sum"
        or sums[0] in path.allowance.used
    ):
        return None
    (total,), index = sums, path.search.index(path.scope, sums[0])
    factor, span = poly.having((total, 1)) / of_atom(total), range_of(total)
    is_above = all(c < 0 for c in factor.parts.values())
    multiplier = -factor if is_above else factor
    for envelope in envelopes(path, total, index) if factor else ():
        small, large = (body_at(total, index), envelope)[:: 1 if is_above else -1]
        pointwise = span.over("forall", rel(small, "<=", large), index)
        summed = rel(span.over("sum", small, index), "<=", span.over("sum", large, index))
        if index.value in envelope.free and is_promising(path, summed, multiplier):
            known = path.then("add_up", pointwise, main=Allowance(DIRECT))
            rest = known and known.then("subtract", summed, multiplier.term)
            if rest and (proof := rest.finish(path.allowance.after(total, cost=0))):
                return proof
    return None
