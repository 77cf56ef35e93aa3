"""An argument that rests on other judgements, in lettered steps.

A scalar proof under a step keeps its own numbers, since its lines refer to each other by them.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from string import ascii_uppercase

from ..kernel.certificate import Judgement
from ..kernel.claim import Claim
from ..kernel.context import EMPTY
from ..kernel.errors import Undecided
from ..kernel.terms import Term, conjuncts, fold, make, num, product
from ..search import Outcome
from ..search.inquiry import accepted
from ..syntax.numerals import decimal_spelling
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

    def fraction(node: Term) -> tuple[list[Term], list[Term]]:
        if node.op == "neg":
            top, bottom = fraction(node.args[0])
            return [num(-1), *top], bottom
        if node.op == "div":
            top, bottom = fraction(node.args[0])
            return top, [*bottom, node.args[1]]
        if node.op == "mul":
            tops, bottoms = zip(*map(fraction, node.args), strict=True)
            return list(chain(*tops)), list(chain(*bottoms))
        if node.op == "num" and decimal_spelling(node.value) is None:
            return [num(node.value.p)], [num(node.value.q)] * (node.value.q != 1)
        return [node], []

    def visit(node: Term, args: list[Term]) -> Term:
        node = make(node.op, *args) if args else node
        top, bottom = fraction(node)
        if node.op in ("mul", "div") and bottom:
            return tidied(product([*top, *(part ** num(-1) for part in bottom)]))
        return node

    return fold(tidied(term), visit)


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
