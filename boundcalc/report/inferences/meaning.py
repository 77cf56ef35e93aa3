"""How a claim about expectations, vectors or sets was put in terms of sums, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel.meaning import Kinds, lower
from ...kernel.terms import rel, stem
from ..model import Items, Line
from ..verdicts import Rows, preceded, proof_outline
from . import firstorder

if TYPE_CHECKING:
    from ...kernel.certificate import Judgement
    from ...search import Outcome
    from ...syntax import Problem


def evidence(problem: Problem, outcome: Outcome) -> Rows:
    return []


def outline(judgement: Judgement) -> Items:
    if judgement.inference == "meaning.instance":
        return Items(["It is a case of a hypothesis."], ["1."])
    lowered = lower(judgement.claim)
    key: list[Line] = []
    (cited,) = judgement.cites
    is_derived = cited.inference == "firstorder.derived"
    is_direct = (
        is_derived and not lowered.coordinates and not any(n.op == "symbol" for n in lowered.originals)
    )
    steps = firstorder.outline_without_outcomes(cited, lowered) if is_direct and lowered.outcomes else None
    if lowered.outcomes and steps is None:
        index, count, weight = lowered.outcomes
        key += [
            "By Richter's theorem, a distribution on finitely many outcomes has the same expectations. ",
            [
                "So let ",
                index,
                " run over ",
                count,
                " outcomes, with probabilities ",
                rel(weight, ">", 0),
                ". ",
            ],
        ]
    if lowered.coordinates:
        index, dimension, _ = lowered.coordinates
        key.append(["Let ", index, " run over the ", dimension, " coordinates. "])
    if any(node.op == "set" for node in Kinds(judgement.claim).nodes):
        key.append("List the elements of each set as a sequence. ")
    for new, old in lowered.originals.items():
        if new.op == "symbol":
            key.append([f"Write {stem(new)}[...] for ", old, ", with the outcome or the coordinate last. "])
    if steps is None:
        steps = firstorder.outline(cited, lowered) if is_derived else proof_outline(cited)
    return preceded(key, steps) if key else steps
