"""An argument that rests on other judgements, in lettered steps.

A scalar proof under a step keeps its own numbers, since its lines refer to each other by them.
"""

from __future__ import annotations

from collections.abc import Iterable
from string import ascii_uppercase

from ..kernel.certificate import Judgement
from ..kernel.claim import Claim
from ..kernel.context import EMPTY
from ..kernel.errors import Undecided
from ..kernel.terms import Term, conjuncts, fold, make, num, product
from ..search import Outcome
from ..search.inquiry import accepted
from ..syntax.write.tidy import tidied
from .claims import as_problem, listing
from .model import Items, Line
from .verdicts import Rows, evidence, proof_outline


class Argument:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.labels: list[str] = []

    def say(self, *parts: Line) -> None:
        self.lines.append(list(parts))
        self.labels.append("A")

    def include(self, judgement: Judgement) -> None:
        outline = proof_outline(judgement)
        self.lines += outline.lines
        self.labels += outline.labels or ["A"] * len(outline.lines)

    def lemmas(self, lemmas: Iterable[Judgement]) -> None:
        if facts := [tidied(lemma.claim.statement) for lemma in lemmas]:
            self.say("The hypotheses give ", listing(facts), ".")

    @property
    def items(self) -> Items:
        labels, count = [], 0
        for label in self.labels:
            is_lettered = label[:1].isupper()
            labels.append(ascii_uppercase[count % 26] * (1 + count // 26) + "." if is_lettered else label)
            count += is_lettered
        return Items(self.lines, labels)


def substance(claim: Claim) -> list[Term]:
    """The parts of a statement, but for those that only say that a term has a value."""
    parts = conjuncts(claim.statement)
    return [one_fraction(part) for part in parts if part.op != "==" or part.args[0] is not part.args[1]]


def one_fraction(term: Term) -> Term:
    """With each product of fractions on one line: 1/(2*sqrt(n)) for 1/2*(1/sqrt(n))."""

    def visit(node: Term, args: list[Term]) -> Term:
        if node.op == "mul" and any(arg.op == "div" for arg in args):
            tops = [arg.args[0] if arg.op == "div" else arg for arg in args]
            return tidied(product([*tops, *(arg.args[1] ** num(-1) for arg in args if arg.op == "div")]))
        return make(node.op, *args) if args else node

    return tidied(fold(term, visit))


def added(claim: Claim, to: Claim) -> list[Term]:
    """The hypotheses of a claim that another lacks."""
    old = {part for hypothesis in to.hypotheses for part in conjuncts(hypothesis)}
    return [tidied(part) for h in claim.hypotheses for part in conjuncts(h) if part not in old]


def shortest(term: Term) -> Term:
    """A term that is defined, as it stands or in its normal form."""
    try:
        return min(tidied(term), tidied(EMPTY.normal(term).term), key=lambda form: form.size)
    except Undecided:
        return tidied(term)


def evidence_of(cited: Judgement) -> Rows:
    """The rows that a cited verdict would have by itself, but for notes on its hypotheses."""
    outcome = Outcome(cited.claim, cited) if cited.inference else accepted(cited)
    return [row for row in evidence(as_problem(cited.claim), outcome) if row[0] != "note"]
