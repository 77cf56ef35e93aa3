"""A scalar certificate told as a proof that could be printed.

Every statement is true as it stands, under the claim's hypotheses and what its line and the lines above it
suppose: line 1.2 proves something that line 1 cites. A range such as "for 0 < x < 1" replaces what was known
of that variable. Steps that a reader can take at sight are left out.

| Module | Holds |
|---|---|
| `tasks` | the certificate's tree, with rescalings merged |
| `notation` | normal forms, spelt as a person would |
| `passage` | a numbered line, and the sentences that all rules share |
| `functions` | a name for the gap |
| `symmetry` | when one case stands for two |
| `algebra`, `calculus`, `enclosures`, `logic`, `sums` | the wording of each rule |
"""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from ...kernel.calculus import defined
from ...kernel.certificate import Judgement, Step
from ...kernel.checker import obligations
from ...kernel.context import EMPTY
from ...kernel.errors import Undecided
from ...kernel.functions import FUNCTIONS
from ...kernel.terms import FALSE, Term, subterms
from ..claims import listing, point
from ..model import Line, Math, parts
from . import algebra, calculus, enclosures, logic, sums  # noqa: F401 (each registers its wordings)
from .notation import Notation, formula
from .passage import Goal, Passage
from .tasks import Task

_MOVING = ("monotone", "concave", "boxes", "taylor", "lemma")


class ProofLine(NamedTuple):
    number: str
    parts: Line


def explain(judgement: Judgement) -> list[ProofLine]:
    """The lines for a judgement that the checker accepts."""
    there: Line = ["At ", point(judgement.point), " the hypotheses hold"] if judgement.point else ""
    if not judgement.proof:
        fault = "a side has no value." if judgement.verdict == "undefined" else "the statement is false."
        return [ProofLine("1", [[there, ", and "] if there else "Evaluated exactly, ", fault])]
    sequents = obligations(judgement.verdict, judgement.claim, judgement.point)
    *needs, main = map(Task, sequents, judgement.proof)
    notation = Notation(judgement.claim, stays_whole=not any(map(_moves_a_variable, judgement.proof)))
    passages = [first := Passage("1", notation)]
    if judgement.verdict == "refuted":
        if there:
            first.say(there)
        first.show(main)
    else:
        if main.sequent.goal is FALSE:
            first.say("suppose that the hypotheses hold")
        first.prove(Goal(main, main.sequent.goal))
        _recall_definitions(first, main.sequent.goal)
    for need in needs:
        if not need.is_plain:
            passages.append(Passage(str(len(passages) + 1), notation))
            passages[-1].say("it remains to see that both sides have a value")
            passages[-1].show(need)
    return [ProofLine(each.number, each.sentences) for passage in passages for each in passage.with_cited()]


def _recall_definitions(passage: Passage, goal: Term) -> None:
    """Begin with cosh(x) = exp(x)/2 + exp(-x)/2, if the proof writes the one for the other unannounced."""
    formulas = (part for each in passage.with_cited() for part in parts(each.sentences))
    text = " ".join(part.plain for part in formulas if isinstance(part, Math))
    recalled: list[Line] = []
    for node in subterms(goal):
        if node.op in FUNCTIONS and node.op != "exp" and f"{node.op}(" not in text and not defined(node):
            with suppress(Undecided):
                form = EMPTY.normal(node)
                if "exp(" in text and form.free and any(part.op == "exp" for part in subterms(form.term)):
                    recalled.append(formula(node, "=", passage.notation.poly(form)))
    if recalled:
        passage.sentences.insert(0, ["Recall that ", listing(recalled), ". "])


def _moves_a_variable(step: Step) -> bool:
    return step.rule.endswith(_MOVING) or any(map(_moves_a_variable, step.children))
