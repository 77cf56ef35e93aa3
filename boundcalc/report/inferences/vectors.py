"""Proofs about norms and inner products, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel.certificate import Judgement
from ...kernel.interval import NEGATIVE
from ...kernel.rules.polynomials import written_signs
from ...kernel.terms import ONE, ZERO, Term, conjuncts, replace
from ...kernel.vectors.abstraction import Abstracted, abstract
from ..claims import equation, listing
from ..model import Items, Line, joined
from ..verdicts import Rows, proof_outline

if TYPE_CHECKING:
    from ...search import Outcome
    from ...syntax import Problem

_LAWS = {
    "square": "A square is not negative, so ",
    "cauchy_schwarz": "By Cauchy-Schwarz, ",
    "triangle": "By homogeneity and the triangle inequality, ",
    "convexity": "Since a norm is convex, ",
}


def evidence(problem: Problem, outcome: Outcome) -> Rows:
    return []


def outline(judgement: Judgement) -> Items:
    lines = _steps(judgement)
    return Items(lines, [f"{number}." for number in range(1, len(lines) + 1)])


def _steps(judgement: Judgement) -> list[Line]:
    """Each lemma, and then the statement."""
    statement = judgement.claim.statement
    if judgement.inference == "vectors.law":
        return [[_LAWS[judgement.evidence[0].value], statement, "."]]
    if judgement.inference == "vectors.with_laws":
        return [line for cited in judgement.cites for line in _steps(cited)]
    if judgement.inference == "vectors.abstracted":
        return [_abstracted(judgement)]
    if judgement.inference == "meaning.instance":
        return [["As a case of a hypothesis, ", statement, "."]]
    return [["We show ", statement, ". ", _inline(judgement)]]


def _abstracted(judgement: Judgement) -> Line:
    (cited,), expand = judgement.cites, judgement.evidence[0] is ONE
    found = abstract(judgement.claim, expand)
    definitions = [equation(name, value) for name, value in found.definitions.items()]
    lead: Line = ["We show ", judgement.claim.statement, ". "]
    lead = [lead, ["Put in ", listing(definitions), ". "] if definitions else ""]
    if expand and cited.proof and cited.proof[-1].rule == "combination":
        return [lead, _combination(cited.proof[-1].args, found)]
    names = [equation(name, term) for name, term in found.originals.items()]
    naming: Line = ["Expand the products, and write " if expand else "Write ", listing(names), ". "]
    return [lead, naming if names else "", _inline(cited)]


def _combination(args: tuple[Term, ...], found: Abstracted) -> Line:
    """The sum that the multipliers give, with each square folded up again."""
    _, total, facts = args
    if written_signs(total, facts) & NEGATIVE:
        total = total.args[0] if total.op == "neg" else -total
    squares = {
        scalar.args[0]: hypothesis.args[0]
        for hypothesis, scalar in found.hypotheses.items()
        if hypothesis.op == ">=" and hypothesis.args[1] is ZERO
    }
    signs = [replace(fact, found.originals | squares) for fact in conjuncts(facts) if fact.free]
    return [
        "With the products expanded, it compares ",
        replace(total, found.originals | squares),
        " with 0",
        [". That has the right sign, since ", listing(signs), "."] if signs else ".",
    ]


def _inline(judgement: Judgement) -> Line:
    """Its lines cite one another by number, so they keep their own labels."""
    proof = proof_outline(judgement)
    if all(label in ("0.", "1.") for label in proof.labels or ()):  # then none is cited
        return joined(proof.lines, " ")
    return joined(
        (["(", label.rstrip("."), ") ", line] for label, line in zip(proof.labels, proof.lines, strict=True)),
        " ",
    )
