"""Sums of quantified facts over their ranges, with the weights that make them cancel a part of the goal."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ....kernel.firstorder import Sequent
from ....kernel.firstorder.formulas import body_at, gap, is_real
from ....kernel.firstorder.polynomials import UNIT, Polynomial
from ....kernel.terms import INF, ZERO, Term, conjuncts, make
from ..paths import Path
from ..shapes import range_of, unknowns
from .multipliers import Merger


class Lemma(NamedTuple):
    """A relation, with the rule and the argument that give it from `source`, unless it is a fact already."""

    relation: Term
    rule: str = ""
    argument: Term = ZERO
    source: Term = ZERO


def summable_facts(path: Path) -> list[Term]:
    """Each relation that holds all over some finite ranges, by itself. A mere sign is not worth summing."""
    found = (part for fact in path.scope.facts if fact.op == "forall" for part in _relations(fact))
    return [fact for fact in found if fact not in path.allowance.used]


def _relations(formula: Term) -> Iterator[Term]:
    if formula.op == "forall" and not is_real(formula) and formula.args[3] is not INF:
        for part in conjuncts(formula.args[0]):
            yield from (make("forall", inner, *formula.args[1:]) for inner in _relations(part))
    elif formula.op in ("<", "<=", "==", ">=", ">"):
        is_sign = ZERO in formula.args and all(side.op in ("apply", "num") for side in formula.args)
        yield from () if is_sign else (formula,)


def sums_of(path: Path, fact: Term) -> Iterator[tuple[Lemma, bool]]:
    """The sums that cancel an unknown in the goal's terms, which are marked, and then the plain sum."""
    mergers, relation, term = [], fact, path.gap
    while relation.op == "forall":
        mergers.append(merger := Merger(path, range_of(relation)))
        relation, term = body_at(relation, merger.index), merger.merged(term).term
        path = path._replace(sequent=Sequent(merger.inside, path.goal))
    poly = path.algebra.normal(gap(relation))
    weights = []
    for monomial, c in poly.ordered:
        for atom, power in monomial:
            is_moving = unknowns(atom) and mergers[-1].index.value in atom.free
            if is_moving and len(poly.having((atom, power))) == 1:
                weights.append(term.having((atom, power)) / Polynomial({monomial: c}))
    if relation.op != "==":
        weights = [weight for weight in weights if any(c > 0 for c in weight.parts.values())]
    for weight in dict.fromkeys([*filter(None, weights), UNIT]) if poly else ():
        summed = path.algebra.normal((weight * poly).term).compared("==" if relation.op == "==" else ">=")
        for merger in reversed(mergers):
            pointwise = merger.span.over("forall", summed, merger.index)
            sides = (
                side if side is ZERO else merger.span.over("sum", side, merger.index) for side in summed.args
            )
            summed = make(summed.op, *sides)
        yield Lemma(summed, "add_up", pointwise, fact), weight in weights
