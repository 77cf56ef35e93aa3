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
from ...search import Budget, Outcome, decide
from ...search.budget import OutOfBudget
from ...search.extremum import Landscape, supremum
from ...search.questions import NEVER, on_the_clock, stating
from .frontier import fixed

_ROUNDS = 8
_TOLERANCE = 1e-6  # of the worst point: near enough to rule out almost all that the very worst one would


class Finding(NamedTuple):
    """`value` works, and `judgement` proves it; or it is None, and `judgement` shows that none does."""

    value: Term | None
    judgement: Judgement


def any_that_works(
    claim: Claim, name: str, within: Iterable[Term], known: Iterable[Mapping[str, Term]], budget: Budget
) -> Finding | None:
    """`known` holds admissible points, with no value for the constant. None if neither answer is proved."""
    values = [*(part for part in conjuncts(all_of(claim.hypotheses)) if part.free == {name}), *within]
    points, has_worst = list(known), True
    for _ in range(_ROUNDS):
        outcome = _all_ruled_out(claim, name, values, points, budget.share(0.5))
        if outcome.judgement and outcome.verdict in ("proved", "vacuous"):
            return Finding(None, outcome.judgement)
        if outcome.witness is None:
            break
        value = outcome.witness.get(name, num(1))
        trial = decide(fixed(claim, name, value), budget.share(0.5))
        if trial.judgement and trial.verdict == "proved":
            return Finding(value, trial.judgement)
        if trial.witness is None:
            break
        worst = _worst(trial.claim, budget.share(0.3)) if has_worst else None
        points.append(worst or trial.witness)
        has_worst = worst is not None
    return None


def _all_ruled_out(
    claim: Claim, name: str, values: list[Term], points: list[Mapping[str, Term]], budget: Budget
) -> Outcome:
    """Is one of the points a counterexample for each of the values? If not, the witness is such a value."""
    coupled = [h for h in conjuncts(all_of(claim.hypotheses)) if name in h.free and h.free != {name}]
    failing, whole = all_of([*coupled, negate(claim.statement)]), claim.integers & {name}
    somewhere = any_of(substitute(failing, point) for point in points) if points else NEVER
    outcome = decide(Claim(somewhere, tuple(values), whole), budget.share(0.6))
    if outcome.verdict not in ("undefined", "unknown"):
        return outcome
    # A point at which the statement has no value is a counterexample too.
    excuses = [need for h in coupled for need in (*defined(h), h) if name in need.free]
    if any(need.op not in (*RELATIONS, "and", "or") for need in excuses):
        return Outcome(claim)
    survives = any_of([claim.statement, *map(negate, excuses)])
    return decide(Claim(NEVER, (*values, *(substitute(survives, point) for point in points)), whole), budget)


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
