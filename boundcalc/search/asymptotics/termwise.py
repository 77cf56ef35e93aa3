"""A long sum is of the order of another if each of its terms is of the order of one or two of the other's."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from flint import fmpq

from ...kernel.asymptotics.readings import Reading
from ...kernel.asymptotics.setting import restated
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.inferences.orders import Choice
from ...kernel.inferences.reductions import remainder
from ...kernel.terms import Term, make, num, rel, substitute, total
from ..budget import Budget
from ..reducing import checked, limited, proof, spend
from ..sampling import Samples, can_sample
from .measuring import DRIFT, clouds_of, measure, scaled, within

_PART_WORK = 300
_MOST_TERMS = 8


def _summands(term: Term) -> list[Term]:
    """Terms whose sum is at least this one."""
    if term.op == "abs" and term.args[0].op == "add":
        return [make("abs", part.args[0] if part.op == "neg" else part) for part in _summands(term.args[0])]
    return [part for arg in term.args for part in _summands(arg)] if term.op == "add" else [term]


def term_by_term(reading: Reading, shape: Choice, budget: Budget) -> tuple[Choice, Judgement] | None:
    """A constant, and the proof of the explicit claim with it."""
    claim, constant = scaled(shape, reading.C).explicit(reading), reading.C.value
    if claim.statement.op != "<=" or claim.statement.args[1].op != "mul" or not can_sample(claim.statement):
        return None
    small, (factor, *others) = claim.statement.args[0], claim.statement.args[1].args
    parts, bounds = _summands(small), _summands(others[0])
    if len(others) > 1 or constant in others[0].free or not 2 < len(parts) + len(bounds) <= 2 * _MOST_TERMS:
        return None
    clouds, shares, cites = clouds_of(shape.explicit(reading)), dict.fromkeys(bounds, fmpq(0)), []
    for part in parts:
        for chosen, multiple in _candidates(part, factor, bounds, reading.C, clouds, budget):
            comparison = rel(part, "<=", substitute(factor, {constant: num(multiple)}) * total(chosen))
            if cited := proof(restated(claim, comparison, claim.hypotheses), limited(budget, _PART_WORK)):
                cites.append(cited)
                shares.update({bound: shares[bound] + multiple for bound in chosen})
                break
        else:
            return None
    choice = scaled(shape, num(within(float(max(shares.values())) * 1.001)[0]))
    whole = _added_up(choice.explicit(reading), cites, budget)
    return None if whole is None else (choice, whole)


def _candidates(
    part: Term, factor: Term, bounds: list[Term], constant: Term, clouds: list[Samples], budget: Budget
) -> Iterator[tuple[tuple[Term, ...], Any]]:
    """The two smallest sets of bounds that seem to serve, each with a multiple that leaves some room."""
    found = 0
    for size in sorted({1, 2, 3, len(bounds)}):
        for chosen in combinations(bounds, size):
            spend(budget)
            drift, most = measure(rel(part, "<=", factor * total(chosen)), constant, clouds)
            if drift <= DRIFT:
                yield from ((chosen, multiple) for multiple in within(max(most, 0.5))[-1:])
                if (found := found + 1) == 2:
                    return


def _added_up(claim: Claim, cites: list[Judgement], budget: Budget) -> Judgement | None:
    rest = proof(remainder(claim, [cited.claim.statement for cited in cites]), limited(budget, _PART_WORK))
    return rest and checked(Judgement("proved", claim, inference="reductions.addition", cites=(rest, *cites)))
