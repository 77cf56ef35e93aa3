"""Whether any value of a constant in some range makes a claim true, by the exchange method.

One counterexample rules out a whole set of values: x = 2 refutes x/c + c <= 2.83 for every c outside
[1.37, 1.46]. So take a value that no known counterexample rules out, and try it. Either the claim is proved
there, or its worst point joins the counterexamples. When no value is left, that fact is the proof.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from ...kernel.calculus import defined
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.terms import RELATIONS, Term, all_of, any_of, conjuncts, negate, num, rel, substitute
from ...numerics.short import exactly
from ...numerics.space import Space
from ...search import Budget, decide
from ...search.budget import OutOfBudget
from ...search.extremum import Landscape, supremum
from ..evidence import NEVER, on_the_clock, stating
from .frontier import fixed

_ROUNDS = 12
_TOLERANCE = 1e-6  # of the worst point: near enough to rule out almost all that the very worst one would


class Finding(NamedTuple):
    """`value` works, and `judgement` proves it; or it is None, and `judgement` shows that none does."""

    value: Term | None
    judgement: Judgement


def any_that_works(
    claim: Claim, name: str, within: Iterable[Term], known: Iterable[Mapping[str, Term]], budget: Budget
) -> Finding | None:
    """`known` holds admissible points, with no value for the constant. None if neither answer is proved."""
    own = [part for part in conjuncts(all_of(claim.hypotheses)) if part.free == {name}]
    left = [*own, *within, *(_survives(claim, name, point) for point in known)]
    for _ in range(_ROUNDS):
        outcome = decide(Claim(NEVER, tuple(left), claim.integers & {name}), budget.share(0.5))
        if outcome.judgement and outcome.verdict == "vacuous":
            return Finding(None, outcome.judgement)
        if outcome.witness is None:
            break
        value = outcome.witness.get(name, num(1))
        trial = decide(fixed(claim, name, value), budget.share(0.5))
        if trial.judgement and trial.verdict == "proved":
            return Finding(value, trial.judgement)
        if trial.witness is None:
            break
        left.append(_survives(claim, name, _worst(trial.claim, budget.share(0.3)) or trial.witness))
    return None


def _survives(claim: Claim, name: str, point: Mapping[str, Term]) -> Term:
    """True at every value of the constant for which this point is no counterexample."""
    ways = [substitute(claim.statement, point)]
    for part in conjuncts(all_of(claim.hypotheses)):
        if name in part.free and part.free != {name}:
            needs = [need for need in (*defined(part), part) if name in need.free]
            if any(need.op not in (*RELATIONS, "and", "or") for need in needs):
                return all_of([])
            ways += [negate(substitute(need, point)) for need in needs]
    return any_of(ways)


def _worst(claim: Claim, budget: Budget) -> dict[str, Term] | None:
    """A short counterexample at which the sides are nearly as far apart as anywhere."""
    if claim.statement.op not in ("<", "<=", ">", ">=") or not claim.variables:
        return None
    small, large = claim.statement.args[:: 1 if claim.statement.op[0] == "<" else -1]
    space = Space(claim.variables, claim.hypotheses, claim.integers)
    landscape = Landscape(space, small - large)
    with suppress(OutOfBudget), on_the_clock(budget):
        found = supremum(landscape, _TOLERANCE, budget)
        if found and 0 < found.value < float("inf"):
            nearly = rel(small - large, "<", num(exactly(found.value * (1 - 100 * _TOLERANCE))))
            return landscape.witness(found, stating(claim, nearly))
    return None
