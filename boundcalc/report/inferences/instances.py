"""Verdicts that rest on a finite instance, in words."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ...kernel.errors import Undecided, Undefined
from ...kernel.instances.evaluation import Evaluation
from ...kernel.instances.instance import Instance
from ...kernel.instances.opening import opened
from ...kernel.instances.unrolling import Place
from ...kernel.terms import RELATIONS, Term, all_of, conjuncts
from ..claims import labelled, listing
from ..model import Items, Line, joined
from ..verdicts import Rows, both_sides, does_not_follow, proof_outline, undefined_rows
from ..witnesses import Witness

if TYPE_CHECKING:
    from ...kernel.certificate import Judgement
    from ...search import Outcome
    from ...syntax import Problem


def evidence(problem: Problem, outcome: Outcome) -> Rows:
    if outcome.verdict == "vacuous":
        return [("because", "no instance meets the hypotheses, so the claim says nothing")]
    if outcome.judgement is None or outcome.verdict == "proved":
        return []
    rows = labelled("at", Witness(outcome.judgement).lines())
    if outcome.verdict == "undefined":
        return rows + undefined_rows(outcome)
    return rows + _sides(outcome.judgement) + _supplied_ranges(problem) + does_not_follow(problem)


def _supplied_ranges(problem: Problem) -> Rows:
    """A hypothesis with no range holds only over its index's, so the witness may seem to break it."""
    read, typed = (conjuncts(all_of(parts)) for parts in (problem.claim.hypotheses, problem.where))
    supplied = [part for part in read if part.op == "forall" and part not in typed]
    return [("assuming", listing(supplied))] if supplied else []


def outline(judgement: Judgement) -> Items:
    if judgement.verdict in ("proved", "vacuous"):
        return proof_outline(judgement.cites[0])
    lines = Witness(judgement).lines()
    take: list[Line] = [["Take ", joined(lines, "; "), "."]] if lines else []
    ending = "fails" if judgement.verdict == "refuted" else "is undefined"
    steps: list[Line] = [
        *take,
        ["Then the hypotheses hold, but ", opened(judgement.claim).statement, f" {ending}."],
    ]
    return Items(steps, [f"{number}." for number in range(1, len(steps) + 1)])


def _sides(judgement: Judgement) -> Rows:
    """The two sides of the first relation that fails, at the first outcome where one does."""
    claim = opened(judgement.claim)
    evaluation = Evaluation(claim, judgement.point, Instance.read(judgement.evidence))
    for place in evaluation.tops:
        for relation in _failing(claim.statement, evaluation, place):
            left, right = (evaluation.at(side, place) for side in relation.args)
            rows: Rows = [("fails", relation)] if relation is not claim.statement else []
            if evaluation.outcomes > 1 and evaluation.kinds.is_random(relation):
                rows.append(("in", f"outcome {place.outcome + 1} of these {evaluation.outcomes}"))
            if "tuple" in (left.op, right.op):
                return [*rows, ("left", ["= ", left]), ("right", ["= ", right])]
            return rows + both_sides(left, right)
    return []


def _failing(formula: Term, evaluation: Evaluation, place: Place) -> Iterator[Term]:
    with suppress(Undecided, Undefined):
        if evaluation.settled(evaluation.at(formula, place)) is False:
            if formula.op in RELATIONS:
                yield formula
            for part in formula.args if formula.op in ("and", "or") else ():
                yield from _failing(part, evaluation, place)
