"""Which instances of the triangle inequality and of Cauchy-Schwarz relate the norms in a claim."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ....kernel.claim import Claim
from ....kernel.context import EMPTY
from ....kernel.meaning.kinds import Kinds, label_of
from ....kernel.poly import NOUGHT, UNIT, Poly, cancelled, quotient
from ....kernel.sorts import scalar_sort
from ....kernel.terms import BINDERS, Term, make, num, replace, var
from ....kernel.vectors.combinations import combination
from ..ranges import Ranges, needed

_MOST_NORMS = 9  # every subset of up to three of them is tried for each
_MOST_SIDES = 3

Vector = dict[Term, Poly]


class Use(NamedTuple):
    law: str
    terms: tuple[Term, ...]
    ranges: Ranges


def occurrences(term: Term, ranges: Ranges = ()) -> Iterator[tuple[Term, Ranges]]:
    """Each norm, squared norm and inner product, with the binders around it that it depends on."""
    is_square = term.op == "pow" and term.args[0].op == "norm" and term.args[1] is num(2)
    if is_square or term.op in ("norm", "inner"):
        yield term, needed(ranges, term)
    if term.op in BINDERS:
        yield from occurrences(term.args[0], (*ranges, term.args[1:]))
    for arg in () if term.op in BINDERS else term.args[0].args if is_square else term.args:
        yield from occurrences(arg, ranges)


def is_quadratic(claim: Claim) -> bool:
    """Whether it has only squared Euclidean norms and inner products."""
    found = (node for node, _ in occurrences(make("and", claim.statement, *claim.hypotheses)))
    return all(node.op == "inner" or (node.op == "pow" and not label_of(node.args[0])) for node in found)


def uses(claim: Claim, *, all_pairs: bool = False) -> list[Use]:
    """With `all_pairs`, Cauchy-Schwarz also for two normed vectors whose product is not written."""
    kinds, found = Kinds(claim), []
    norms: dict[tuple[Term, Ranges], None] = {}
    for node, ranges in dict.fromkeys(occurrences(make("and", claim.statement, *claim.hypotheses))):
        if node.op != "inner":
            norms[node.args[0] if node.op == "pow" else node, ranges] = None
        elif not label_of(node):
            found.append(Use("cauchy_schwarz", node.args, ranges))
            for side in node.args:
                norms |= dict.fromkeys(occurrences(make("norm", side), ranges))
    for norm, ranges in list(norms):
        for _, part in combination(norm.args[0], kinds):
            if part.op in ("sum", "expect"):
                whole = make("norm", part, *norm.args[1:])
                inside = make(part.op, make("norm", part.args[0], *norm.args[1:]), *part.args[1:])
                found.append(Use("convexity", (whole,), ranges))
                norms |= dict.fromkeys(occurrences(make("tuple", whole, inside), ranges))
    listed = list(norms)[:_MOST_NORMS]
    linear = Linear(kinds)
    for norm, ranges in listed:
        alike = [
            n.args[0]
            for n, r in listed
            if n is not norm and n.args[1:] == norm.args[1:] and r in ((), ranges)
        ]
        found += [
            Use("triangle", (norm, *pairs), ranges) for pairs in linear.decompositions(norm.args[0], alike)
        ]
    plain = (
        [norm.args[0] for norm, ranges in listed if not ranges and not label_of(norm)] if all_pairs else []
    )
    return list(dict.fromkeys(found + [Use("cauchy_schwarz", pair, ()) for pair in combinations(plain, 2)]))


class Linear:
    """Linear algebra on vector terms, with coefficients in normal form."""

    def __init__(self, kinds: Kinds) -> None:
        self.kinds = kinds
        self.names: dict[Term, Term] = {}  # for the parts of coefficients that are not scalar, as eta[t]

    def vector(self, term: Term) -> Vector:
        found: Vector = {}
        for c, part in combination(term, self.kinds):
            found[part] = cancelled(found.get(part, NOUGHT) + EMPTY.normal(self._named(c)))
        return {part: c for part, c in found.items() if c}

    def written(self, c: Poly) -> Term:
        return replace(c.term, {name: term for term, name in self.names.items()})

    def _named(self, term: Term) -> Term:
        if scalar_sort(term):
            return term
        if term.op in ("add", "mul", "neg", "div", "pow"):
            return make(term.op, *map(self._named, term.args))
        return self.names.setdefault(term, var(f"_c{len(self.names)}"))

    def decompositions(self, target: Term, others: Sequence[Term]) -> Iterator[tuple[Term, ...]]:
        """Each way to write the target in a few of the others, as coefficient, vector, coefficient, ..."""
        wanted, vectors = self.vector(target), {other: self.vector(other) for other in others}
        for count in range(_MOST_SIDES + 1):
            for chosen in combinations(vectors, count):
                parts = [part for vector in (wanted, *map(vectors.__getitem__, chosen)) for part in vector]
                if all(parts.count(part) > 1 for part in parts):
                    factors = _solved(wanted, [vectors[other] for other in chosen])
                    if factors is not None and all(factors):
                        yield tuple(
                            t for c, v in zip(factors, chosen, strict=True) for t in (self.written(c), v)
                        )


def _solved(target: Vector, columns: Sequence[Vector]) -> list[Poly] | None:
    """The one way to combine independent columns into the target, by elimination."""
    parts = dict.fromkeys(part for vector in (target, *columns) for part in vector)
    rows = [[vector.get(part, NOUGHT) for vector in (*columns, target)] for part in parts]
    done: list[list[Poly]] = []
    for place in range(len(columns)):
        if not (holding := [row for row in rows if row[place]]):
            return None
        row = min(holding, key=lambda row: row[place].term.size)
        rows.remove(row)
        pivot = [UNIT if k == place else quotient(c, row[place]) if c else c for k, c in enumerate(row)]
        for other in (*rows, *done):
            other[:] = [cancelled(a - other[place] * b) for a, b in zip(other, pivot, strict=True)]
        done.append(pivot)
    return None if any(row[-1] for row in rows) else [row[-1] for row in done]
