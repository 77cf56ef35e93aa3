"""What the hypotheses of a claim, and the lemmas cited for it, say about its scalars."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from ..certificate import Judgement
from ..claim import Claim
from ..context import Context, assuming
from ..errors import Undecided, require
from ..lazy import lazy
from ..operators import OPERATORS
from ..sorts import scalar_sort
from ..terms import INF, Term, conjuncts, rel, subterms

ESTABLISHED = ("proved", "valid")


def is_asymptotic(term: Term) -> bool:
    operators = (OPERATORS.get(node.op) for node in subterms(term, inside_binders=True))
    return any(row and row.theory == "asymptotics" for row in operators)


def is_infinite_total(node: Term) -> bool:
    return node.op == "integral" or (node.op == "sum" and node.args[3] is INF)


def _is_plain(formula: Term) -> bool:
    return not is_asymptotic(formula) and not any(
        map(is_infinite_total, subterms(formula, inside_binders=True))
    )


def restated(claim: Claim, statement: Term, hypotheses: Iterable[Term]) -> Claim:
    """Another claim about the same kinds of names. Only one with an order has constants."""
    hypotheses = tuple(hypotheses)
    keeps = any(map(is_asymptotic, (statement, *hypotheses)))
    return replace(
        claim, statement=statement, hypotheses=hypotheses, constants=claim.constants if keeps else frozenset()
    )


class Setting:
    """`plain` are the hypotheses with no order, limit, integral or series. The lemmas follow from those."""

    def __init__(self, claim: Claim, lemmas: Iterable[Judgement] = ()) -> None:
        self.claim, self.lemmas = claim, tuple(lemmas)
        self.hypotheses = [part for hypothesis in claim.hypotheses for part in conjuncts(hypothesis)]
        self.plain = [hypothesis for hypothesis in self.hypotheses if _is_plain(hypothesis)]
        self.facts = [*self.plain]
        for lemma in self.lemmas:
            fact = lemma.claim.statement
            require(
                lemma.verdict in ESTABLISHED and lemma.claim == self.lemma(fact) and not is_asymptotic(fact),
                "a lemma does not follow from the hypotheses",
            )
            self.facts += conjuncts(fact)

    def lemma(self, fact: Term) -> Claim:
        return restated(self.claim, fact, self.plain)

    @lazy
    def context(self) -> Context:
        return assuming(filter(scalar_sort, self.facts), self.claim.integers & set(self.claim.variables))

    def context_of(self, names: frozenset[str]) -> Context:
        """What is known of these variables alone."""
        facts = (fact for fact in self.facts if scalar_sort(fact) and fact.free <= names)
        return assuming(facts, self.claim.integers & names)

    def knows(self, term: Term, op: str) -> bool:
        """Whether `term op 0` is a fact, or is evident from the facts, where the term is defined."""
        fact = rel(term, op, 0)
        with suppress(Undecided):
            return fact in self.facts or self.context.plainly_true(fact)
        return False
