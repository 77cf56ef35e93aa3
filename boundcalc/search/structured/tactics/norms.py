"""The triangle inequality, for the root of a sum of squares: a Euclidean norm, or a standard deviation."""

from __future__ import annotations

from collections.abc import Iterator

from ....kernel.certificate import Step
from ....kernel.firstorder.formulas import body_at
from ....kernel.firstorder.polynomials import of_monomial
from ....kernel.terms import ONE, Term, make, num, product, replace, total, var
from ..paths import TERMWISE, Path
from ..preparing import ground_facts
from ..shapes import combinations_of, factors, finite_sums, range_of, split_by, totals
from .multipliers import Merger

GUESSED = var("_cut")  # in an allowance, marks that a vector has been cut: the first cut is free


def weighted(weight: Term, term: Term) -> Term:
    return term if weight is ONE else weight * term


def squares(merger: Merger) -> list[tuple[Term, Term]]:
    """`(w, u)` for each sum over the range that the goal or a fact writes as a sum of w*u^2."""
    path = merger.path
    found: dict[tuple[Term, Term], None] = {}
    for formula in (path.goal, path.search.claim.statement, *ground_facts(path)):
        for written in finite_sums(totals(formula)):
            body = body_at(written, merger.index)
            *weights, last = factors(body)
            is_square = last.op == "pow" and last.args[1] is num(2) and body.op != "div"
            if is_square and range_of(written) == merger.span:
                found[product(weights), last.args[0]] = None
    return list(found)


def triangle(path: Path) -> Step | None:
    """Cut a vector whose length is in the goal into multiples of other known vectors, or into its terms."""
    if path.allowance.depth == TERMWISE and GUESSED in path.allowance.used:
        return None
    roots = [atom for atom in path.gap.atoms if atom.op == "sqrt" and _is_on_the_small_side(path, atom)]
    for span in dict.fromkeys(range_of(s) for root in roots for s in finite_sums(totals(root))):
        merger = Merger(path, span)
        known = squares(merger)
        for weight, vector in known:
            whole = span.over("sum", weighted(weight, vector**2), merger.index)
            if path.algebra.normal(make("sqrt", whole)).term not in roots:
                continue
            for parts in _cuts(merger, vector, [u for w, u in known if w is weight and u is not vector]):
                lemma = span.over("sum", weighted(weight, parts**2), merger.index)
                bounded = None if lemma in path.allowance.used else path.then("triangle", lemma)
                if bounded and (
                    proof := _using(
                        bounded._replace(
                            allowance=path.allowance.after(
                                lemma, GUESSED, cost=GUESSED in path.allowance.used
                            )
                        )
                    )
                ):
                    return proof
    return None


def _is_on_the_small_side(path: Path, root: Term) -> bool:
    return path.goal.op in ("<", "<=", ">", ">=") and any(
        c < 0 for c in path.gap.having((root, 1)).parts.values()
    )


def _using(path: Path) -> Step | None:
    fact = next(reversed(path.scope.facts))
    root = path.algebra.normal(fact.args[0])
    multiplier = -path.gap.having((root.term, 1)) / root
    rest = path.then("subtract", fact, multiplier.term)
    return rest and rest.finish()


def _cuts(merger: Merger, vector: Term, others: list[Term]) -> Iterator[Term]:
    normal = merger.inside.algebra.normal
    poly = normal(vector)
    for parts in combinations_of(poly, [(u, normal(u)) for u in others], merger.index):
        if len(parts) > 1:
            yield total(u if c.term is ONE else c.term * u for c, u in parts)
    groups = split_by(poly, merger.index)
    if len(groups) > 1:
        yield total((c * of_monomial(monomial)).term for monomial, c in groups.items())
    for inner in finite_sums(factors(vector)):
        index = merger.path.search.index(merger.inside, inner)
        yield range_of(inner).over("sum", replace(vector, {inner: body_at(inner, index)}), index)
