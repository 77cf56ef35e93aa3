"""A claim that is linear in the Gram matrix of its vectors, proved as performance estimation does."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

import numpy as np

from ....kernel.certificate import Judgement, Step
from ....kernel.checker import VALID, obligations
from ....kernel.claim import Claim
from ....kernel.context import assuming
from ....kernel.interval import NEGATIVE, POSITIVE
from ....kernel.poly import NOUGHT, UNIT, Poly, add, from_powers
from ....kernel.rules import apply
from ....kernel.terms import ONE, RELATIONS, Term, all_of, conjuncts, num, rel, replace, total
from ....kernel.vectors.abstraction import Abstracted, abstract
from ....kernel.vectors.combinations import spelled
from ....numerics.space import Space, values
from ...budget import Budget
from ..assisted import concluded, helped
from .multipliers import Decomposition, Layout, Row, by_semidefinite_program, replayed, strategies
from .steps import BRIEFLY, by_abstraction, by_law, by_scalars, scalar_steps

_SAMPLES = 24
_MOST_VECTORS, _MOST_HYPOTHESES = 10, 12
_MOST_STRATEGIES = 3  # one that holds at the samples may still divide by 0 at an edge
_REACH = 2.5  # of the parameters' logarithms: moderate values keep rounding errors far below a true gap


def by_multipliers(claim: Claim, budget: Budget) -> Judgement | None:
    abstracted = abstract(claim, True)
    scalar = abstracted.claim
    if scalar.theories or scalar.statement.op not in ("<=", ">="):
        return None
    program = _Program(abstracted)
    if not program.is_linear:
        return None
    rows = [program.row(poly, place) for place, poly in enumerate([program.goal, *program.hypotheses])]
    parameters = frozenset().union(*(c.free for row in rows for c in row))
    own = [h for h in conjuncts(all_of(scalar.hypotheses)) if h.free.isdisjoint(program.unknowns)]
    names = sorted(parameters.union(*(h.free for h in own)))
    points = Space(names, own, scalar.integers).sample(_SAMPLES, _REACH) if names else {}
    numbers = np.array([[values(c.term, points) for c in row] for row in rows])
    numbers = numbers[:, :, np.isfinite(numbers).all(axis=(0, 1))]
    if not numbers.size:
        return None
    budget.spend(5)
    for moves in islice(strategies(numbers[0], numbers[1:], program.layout), _MOST_STRATEGIES):
        found = replayed(rows[0], rows[1:], program.layout, moves)
        if found and (proof := _proof(claim, program, found, budget)):
            return proof
    found = None if parameters else by_semidefinite_program(rows[0], rows[1:], program.layout)
    return found and _proof(claim, program, found, budget)


class _Program:
    """The goal and the hypotheses, each as a polynomial that is at least 0, and what they are linear in."""

    def __init__(self, abstracted: Abstracted) -> None:
        claim = abstracted.claim
        self.originals = abstracted.originals
        self.pairs = {name: pair for name, node in self.originals.items() if (pair := _pair(node))}
        self.vectors = list(dict.fromkeys(vector for pair in self.pairs.values() for vector in pair))
        entries = {name.value for name in self.pairs}
        context = assuming([h for h in claim.hypotheses if h.free.isdisjoint(entries)], claim.integers)

        def signed(relation: Term) -> Poly:
            poly, signs = context.fact(relation)
            return -poly if signs & NEGATIVE else poly

        self.goal = signed(claim.statement)
        parts = conjuncts(all_of(abstracted.hypotheses.values()))
        facts = {signed(h): h.op == "==" for h in parts if h.op in RELATIONS and h.op != "!="}
        facts = {poly: is_equation for poly, is_equation in facts.items() if _is_linear(poly, entries)}
        others = {name for poly in facts if poly.free & entries for name in poly.free} - entries
        self.unknowns = set(entries)
        for name in sorted(others - claim.integers):
            if all(_is_linear(poly, self.unknowns | {name}) for poly in (self.goal, *facts)):
                self.unknowns.add(name)
        # A bound such as G in `Q <= G^2` is a parameter, and so is the c of `c > 0`.
        self.unknowns -= {name for poly in facts if len(poly.free) == 1 for name in poly.free - entries}
        self.values = sorted(self.unknowns - entries)
        self.hypotheses = [poly for poly in facts if poly.free & self.unknowns]
        self.layout = Layout(
            len(self.vectors), len(self.values), tuple(map(facts.__getitem__, self.hypotheses))
        )
        is_small = 0 < len(self.vectors) <= _MOST_VECTORS and len(self.hypotheses) <= _MOST_HYPOTHESES
        self.is_linear = is_small and _is_linear(self.goal, entries)

    def row(self, poly: Poly, place: int) -> Row:
        """Place 0 is the goal's."""
        size, row = len(self.vectors), [NOUGHT] * (self.layout.constant + 1 + len(self.hypotheses))
        for monomial, c in poly.parts.items():
            unknown = next((atom for atom, _ in monomial if atom.value in self.unknowns), None)
            factor = from_powers(pair for pair in monomial if pair[0] is not unknown).scaled(c)
            if unknown in self.pairs:
                i, j = map(self.vectors.index, self.pairs[unknown])
                for entry in (i * size + j, j * size + i):
                    row[entry] = add([row[entry], factor.scaled(num(1, 2).value)])
            else:
                entry = size**2 + (self.values.index(unknown.value) if unknown else len(self.values))
                row[entry] = add([row[entry], factor])
        if place:
            row[self.layout.constant + place] = UNIT
        return row


def _pair(node: Term) -> tuple[Term, Term] | None:
    if node.op == "pow":
        return node.args[0].args[0], node.args[0].args[0]
    return (node.args[0], node.args[1]) if node.op == "inner" and len(node.args) == 2 else None


def _is_linear(poly: Poly, names: set[str]) -> bool:
    inside = ([(atom.op, power) for atom, power in monomial if atom.free & names] for monomial in poly.parts)
    return all(found in ([], [("var", 1)]) for found in inside)


def _proof(claim: Claim, program: _Program, found: Decomposition, budget: Budget) -> Judgement | None:
    """Each square is a lemma, and the scalar rule `combination` adds them and the hypotheses up."""

    def briefly(needed: Claim) -> Judgement | None:
        return by_abstraction(needed, True, lambda scalar: by_scalars(scalar, budget, BRIEFLY))

    squares = []
    for _, line in found.squares:
        pairs = [
            (replace(c.term, program.originals), v) for c, v in zip(line, program.vectors, strict=True) if c
        ]
        if not (square := by_law(claim, "square", [spelled(pairs)], (), briefly)):
            return None
        squares.append(square)
    stronger = helped(claim, squares)
    forms = abstract(stronger, True).hypotheses
    products = [
        (weight, forms[square.claim.statement].args[0], False)
        for (weight, _), square in zip(found.squares, squares, strict=True)
    ]
    hypotheses = (poly.term for poly in program.hypotheses)
    products += zip(found.multipliers, hypotheses, program.layout.is_equation, strict=True)
    products.append((found.rest, ONE, False))
    proof = by_abstraction(stronger, True, lambda scalar: _combined(scalar, products, budget))
    return concluded(claim, squares, proof)


def _combined(claim: Claim, products: Sequence[tuple[Poly, Term, bool]], budget: Budget) -> Judgement | None:
    *side_conditions, sequent = obligations(VALID, claim, {})
    facts = []
    for weight, factor, is_equation in (product for product in products if product[0]):
        facts += [rel(factor, "==", 0)] if is_equation else [rel(weight.term, ">=", 0), rel(factor, ">=", 0)]
    whole = total(weight.term * factor for weight, factor, _ in products if weight)
    args = ONE, whole if sequent.fact.signs & POSITIVE else -whole, all_of(facts)
    steps = scalar_steps([*side_conditions, *apply("combination", sequent, args)], budget, 2 * BRIEFLY)
    if steps is None:
        return None
    count = len(side_conditions)
    return Judgement(VALID, claim, proof=(*steps[:count], Step("combination", args, steps[count:])))
