"""The cases that a statement needs of a hypothesis about infinitely many expectations."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ...kernel.certificate import Judgement
from ...kernel.checker import VALID
from ...kernel.claim import Claim
from ...kernel.inferences.meaning import in_its_range
from ...kernel.meaning import lower
from ...kernel.meaning.kinds import MEASURES
from ...kernel.terms import BINDERS, Term, substitute, subterms
from ..budget import Budget
from ..engine.graph import FAILURES
from .assisted import Rounds, lemma
from .ranges import Ranges, for_each, needed

_MOST_CASES = 4  # of one hypothesis


def cases(claim: Claim, budget: Budget, prover: Rounds) -> list[Judgement]:
    """From `E[X[t]] <= 1 for t >= 1` and a statement about `sum(X[t], t, 1, T)`, the same for t in 1..T."""
    found = []
    with suppress(*FAILURES):
        for hypothesis in (part for part, _ in lower(claim).dropped if part.op == "forall"):
            body, index = hypothesis.args[:2]
            for value, ranges in islice(dict.fromkeys(_values(hypothesis, claim.statement, ())), _MOST_CASES):
                stated = lemma(claim, for_each(substitute(body, {index.value: value}), ranges))
                with suppress(*FAILURES):
                    rounds = islice(prover(in_its_range(stated, hypothesis, value), budget), 2)
                    if shown := next(filter(None, rounds), None):
                        evidence = hypothesis, value
                        found.append(
                            Judgement(VALID, stated, {}, None, "meaning.instance", evidence, (shown,))
                        )
    return found


def _values(hypothesis: Term, term: Term, ranges: Ranges) -> Iterator[tuple[Term, Ranges]]:
    """Values of the index at which the hypothesis speaks of a part of the term, or that have its name."""
    body, index = hypothesis.args[:2]
    for pattern in subterms(body, inside_binders=True):
        if (
            pattern.op == term.op
            and pattern.op in ("apply", *MEASURES)
            and (value := _matched(pattern, term, index))
        ):
            yield value, needed(ranges, value)
    if term is index:
        yield index, needed(ranges, index)
    for place, arg in enumerate(term.args):
        if term.op not in BINDERS or place != 1:
            yield from _values(
                hypothesis, arg, (*ranges, term.args[1:]) if term.op in BINDERS and not place else ranges
            )


def _matched(pattern: Term, term: Term, index: Term) -> Term | None:
    """What stands in the term where the index first stands in the pattern."""
    if pattern is index:
        return term
    if pattern.op != term.op or len(pattern.args) != len(term.args) or pattern.op in BINDERS:
        return None
    if pattern.op == "apply" and pattern.args[0] is not term.args[0]:
        return None
    pairs = zip(pattern.args, term.args, strict=True)
    return next(filter(None, (_matched(a, b, index) for a, b in pairs if index.value in a.free)), None)
