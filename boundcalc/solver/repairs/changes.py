"""One change to a claim, and the numbers in a claim that may be changed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ...kernel.claim import Claim
from ...kernel.terms import BINDERS, ONE, PI, E, Term, all_of, conjuncts, make, rel, subterms
from ...numerics.space import simple_bound


@dataclass(frozen=True)
class Change:
    """`kind` is range, constant or hypothesis. `old` is what gives way to `new`, or None for an addition."""

    kind: str
    old: Term | None
    new: Term


def places(claim: Claim, c: Term) -> Iterator[tuple[Term, Term, Term]]:
    """For each number that may be wrong: its parent, that with the variable `c` put in, and the number."""
    hypotheses = [h for h in conjuncts(all_of(claim.hypotheses)) if not simple_bound(h)]
    for term in subterms(all_of([claim.statement, *hypotheses])):
        for index, arg in enumerate(() if term.op in BINDERS or term.op == "apply" else term.args):
            structural = (arg is ONE and term.op in ("add", "neg")) or term.op in ("pow", "sqrt")
            if arg.op == "num" and arg.value and not structural:
                yield term, make(term.op, *term.args[:index], c, *term.args[index + 1 :]), arg
    if claim.statement.op in ("<", "<=", ">", ">="):
        left, right = claim.statement.args
        if right.op != "num" and not (right.op in ("mul", "div") and right.args[0].op == "num"):
            yield claim.statement, rel(left, claim.statement.op, c * right), ONE


def scales_a_named_constant(term: Term) -> bool:
    """As in 2*pi*n, pi^2/6 or 2/e. Such a number comes from an identity, so a decimal cannot be meant."""
    if term.op in ("mul", "div", "sqrt", "neg"):
        return any(map(scales_a_named_constant, term.args))
    return term in (PI, E) or (term.op == "pow" and not term.free and scales_a_named_constant(term.args[0]))
