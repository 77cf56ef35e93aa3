"""The order in which the methods for vectors are tried."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ....kernel.certificate import Judgement
from ....kernel.claim import Claim
from ....kernel.instances.folding import folded
from ....kernel.meaning.kinds import Kinds, label_of
from ....kernel.terms import BINDERS, Term, all_of, conjuncts, make, num, product, rel, replace, subterms
from ....kernel.vectors.abstraction import abstract
from ...budget import Budget
from ...engine.graph import FAILURES
from ..assisted import Rounds, concluded, helped, lemma
from ..ranges import for_each
from . import potentials
from .gram import by_multipliers
from .norms import Use, is_quadratic, occurrences, uses
from .steps import AT_LENGTH, BRIEFLY, by_abstraction, by_law, by_scalars

_LEMMA_ROUNDS, _MAIN_ROUNDS = 2, 3  # of the prover for sums


def proofs(claim: Claim, budget: Budget, as_sums: Rounds) -> Iterator[Judgement | None]:
    """Yields None after each method that fails. `as_sums` proves claims about sequences and expectations."""
    methods = _Methods(claim, budget, as_sums)
    if claim.theories <= {"vectors", "sequences"} and not any(n.op in BINDERS for n in methods.kinds.nodes):
        plan = [methods.identity, methods.quadratic, methods.by_laws, methods.by_laws_expanded]
    else:
        plan = [methods.by_potentials, methods.by_laws]
    for method in plan:
        with suppress(*FAILURES):
            yield method()


class _Methods:
    def __init__(self, claim: Claim, budget: Budget, as_sums: Rounds) -> None:
        self.claim, self.budget, self.as_sums, self.kinds = claim, budget, as_sums, Kinds(claim)
        self.parts = conjuncts(all_of(claim.hypotheses))
        self.flat = lemma(claim, claim.statement, self.parts)

    def numbers(self, claim: Claim, *, is_main: bool = False) -> Judgement | None:
        if not claim.theories:
            return by_scalars(claim, self.budget, AT_LENGTH if is_main else BRIEFLY)
        rounds = islice(self.as_sums(claim, self.budget), _MAIN_ROUNDS if is_main else _LEMMA_ROUNDS)
        return next(filter(None, rounds), None)

    def main(self, claim: Claim) -> Judgement | None:
        return self.numbers(claim, is_main=True)

    def premise(self, claim: Claim) -> Judgement | None:
        """An equation of vectors, or that one is defined."""
        has_indices = any(node.op in BINDERS for node in Kinds(claim).nodes)
        return self.numbers(claim) if has_indices else by_abstraction(claim, True, self.numbers)

    def identity(self) -> Judgement | None:
        return by_abstraction(self.claim, True, self.numbers) if self.claim.statement.op == "==" else None

    def squared_hypotheses(self) -> dict[Term, Judgement]:
        """From norm(g) <= G comes norm(g)^2 <= G^2."""
        plain = [part for part in self.parts if not any(occurrences(part))]
        found = {}
        for part in self.parts:
            stated = (square := _squared(part)) and lemma(self.claim, square, [*plain, part])
            if stated and (proof := by_abstraction(stated, False, self.numbers)):
                found[part] = proof
        return found

    def quadratic(self) -> Judgement | None:
        squares = list(self.squared_hypotheses().values())
        claim = helped(self.flat, squares)
        goal = _squared(claim.statement) or claim.statement
        proofs = []
        for part in conjuncts(goal):
            sides = (
                [rel(part.args[0], op, part.args[1]) for op in ("<=", ">=")] if part.op == "==" else [part]
            )
            for side in sides:
                if not (proof := by_multipliers(lemma(claim, side), self.budget)):
                    return None
                proofs.append(proof)
        if proofs[0].claim.statement is not claim.statement:
            needed = [part for part in self.parts if _squared(part) or not any(occurrences(part))]
            last = helped(lemma(claim, claim.statement, needed), proofs)
            return concluded(
                self.claim, squares, concluded(claim, proofs, by_abstraction(last, False, self.main))
            )
        return concluded(self.claim, squares, proofs[0])

    def laws(self, wanted: list[Use]) -> list[Judgement]:
        found = []
        for use in wanted:
            with suppress(*FAILURES):
                found.append(by_law(self.claim, *use, self.premise))
        return list(filter(None, found))

    def by_laws(self, *, expand: bool = False) -> Judgement | None:
        if is_quadratic(self.claim):
            return None
        definitions = abstract(self.claim, False).definitions
        parts = [replace(part, definitions) for part in self.parts]
        laws = self.laws(
            uses(lemma(self.claim, replace(self.claim.statement, definitions), parts), all_pairs=expand)
        )
        return concluded(self.claim, laws, by_abstraction(helped(self.claim, laws), expand, self.main))

    def by_laws_expanded(self) -> Judgement | None:
        if is_quadratic(self.claim):
            return by_abstraction(self.claim, True, self.numbers)
        return self.by_laws(expand=True)

    def by_potentials(self) -> Judgement | None:
        statement = self.claim.statement
        wants_lengths = any(node.op == "norm" for node, _ in occurrences(statement))
        plain = [
            part
            for part in self.parts
            if not any(map(self.kinds.is_vector, subterms(part, inside_binders=True)))
        ]
        lemmas: list[Judgement | None] = []
        used = []
        for iteration in potentials.iterations(self.claim):
            steps = potentials.increments(self.claim, iteration)
            for potential in potentials.potentials(self.claim, iteration):
                if wants_lengths and (use := potentials.triangle(potential, iteration, self.kinds)):
                    lemmas += self.laws([use, *_at_start(potential, iteration)])
                elif step := potentials.step(potential, iteration, self.kinds):
                    steps.append(step)
            for step in steps:
                stated = lemma(self.claim, for_each(step, iteration.ranges), [*plain, iteration.hypothesis])
                lemmas.append(self.numbers(stated))
            used.append(iteration.hypothesis)
        if not (found := list(filter(None, lemmas))):
            return None
        if not wants_lengths:
            squares = self.squared_hypotheses()
            found += squares.values()
            used += squares
        return concluded(self.claim, found, by_abstraction(helped(self.flat, found, used), False, self.main))


def _at_start(potential: Term, iteration: potentials.Iteration) -> list[Use]:
    """The distance from the first iterate starts at 0."""
    head = iteration.before.args[0]
    fixed = [
        node for node in subterms(potential) if node.args[:1] == (head,) and node is not iteration.before
    ]
    return [Use("triangle", (replace(potential, {iteration.before: first}),), ()) for first in fixed]


def _squared(formula: Term) -> Term | None:
    """Both sides squared, if the smaller is a product with a Euclidean norm in it."""
    if formula.op == "forall":
        inside = _squared(formula.args[0])
        return inside and make("forall", inside, *formula.args[1:])
    if formula.op not in ("<=", "<", ">=", ">", "=="):
        return None
    small, large = formula.args[::-1] if formula.op[0] == ">" else formula.args
    if not any(factor.op == "norm" and not label_of(factor) for factor in _factors(small)):
        return None
    if large.op == "add" and any(occurrences(large)):
        return None
    left, right = (
        product(folded("pow", [factor, num(2)]) for factor in _factors(side)) for side in (small, large)
    )
    return rel(left, "==" if formula.op == "==" else "<=", right)


def _factors(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _factors(arg)] if term.op == "mul" else [term]
