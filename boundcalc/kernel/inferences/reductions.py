"""Steps of logic that the inferences for limits, integrals and series share."""

from __future__ import annotations

from collections.abc import Mapping

from ..asymptotics.orders import ORDERS, UP_TO_CONSTANTS, uses
from ..asymptotics.setting import ESTABLISHED, restated
from ..certificate import Judgement
from ..claim import Claim
from ..errors import require
from ..meaning import Kinds
from ..operators import TERM
from ..sorts import scalar_sort
from ..terms import RELATIONS, Term, all_of, conjuncts, make, negate, rel, substitute, subterms, total
from . import inference

_QUANTIFIED = ORDERS | UP_TO_CONSTANTS | {"tends"}
_OF_NUMBERS = frozenset({"asymptotics", "integrals"})


def is_pointwise(claim: Claim) -> bool:
    """Whether it speaks of each point by itself, as no order does."""
    return not uses(make("and", claim.statement, *claim.hypotheses), _QUANTIFIED)


def _keeps_its_kinds(claim: Claim) -> bool:
    """Nothing is random, and no whole variable would leave its name to a sequence by dropping out."""
    kinds = Kinds(claim)
    return not kinds.random and claim.integers.isdisjoint(claim.stems & kinds.variables)


def is_closed(claim: Claim) -> bool:
    return not claim.variables and claim.theories <= _OF_NUMBERS and is_pointwise(claim)


def at_point(claim: Claim, point: Mapping[str, Term]) -> Claim:
    hypotheses = conjuncts(claim.admissible(point))
    return restated(claim, substitute(claim.statement, point), hypotheses)


def admissibility(claim: Claim) -> Claim:
    """That the hypotheses of a claim with no variables are true."""
    return restated(claim, all_of([rel(0, "==", 0), *claim.hypotheses]), ())


def check_needed(judgement: Judgement, node: Term, admissible: Judgement) -> None:
    """A claim with no variables is undefined if `node` is, since its statement needs that value."""
    claim = judgement.claim
    relations = [part for part in conjuncts(claim.statement) if part.op in RELATIONS]
    require(judgement.verdict == "undefined" and is_closed(claim), "this shows a closed claim undefined")
    require(node in subterms(make("and", *relations)), "the statement does not need that value")
    shown = admissible.verdict == "proved" and admissible.claim == admissibility(claim)
    require(shown, "the hypotheses are not shown to hold")


@inference
def instance(judgement: Judgement) -> None:
    """A claim is refuted, or undefined, if it is so with numbers for its variables."""
    claim, point, (cited,) = judgement.claim, judgement.point, judgement.cites
    require(judgement.verdict == cited.verdict in ("refuted", "undefined"), "the verdicts differ")
    require(sorted(point) == claim.variables, "the point does not give each variable one value")
    require(all(v.op == "num" and scalar_sort(v) == TERM for v in point.values()), "a value is no fraction")
    require(is_pointwise(claim) and claim.theories <= _OF_NUMBERS, "one point does not settle this claim")
    require(cited.claim == at_point(claim, point), "the citation is about another claim")


def opposite(claim: Claim) -> Claim:
    return restated(claim, all_of([*claim.hypotheses, negate(claim.statement)]), ())


@inference
def negation(judgement: Judgement) -> None:
    """A claim with no variables is refuted if its hypotheses and the opposite of its statement are proved."""
    claim, (cited,) = judgement.claim, judgement.cites
    require(judgement.verdict == "refuted" and is_closed(claim), "this refutes a closed claim")
    require(cited.verdict == "proved" and cited.claim == opposite(claim), "the opposite is not proved")


def branches(claim: Claim, test: Term) -> list[Claim]:
    return [restated(claim, claim.statement, [*claim.hypotheses, side]) for side in (test, negate(test))]


@inference
def cases(judgement: Judgement) -> None:
    """A test has a truth value everywhere, and the claim is proved on both sides of it."""
    claim, (test,), (meaningful, *parts) = judgement.claim, judgement.evidence, judgement.cites
    require(judgement.verdict == "proved" and is_pointwise(claim), "this proves a claim about points")
    require(test.op in RELATIONS and scalar_sort(test) and _keeps_its_kinds(claim), "that is no test")
    require(meaningful.claim == has_value(claim, test), "the test is not shown to be defined")
    require(meaningful.verdict == "proved", "the test is not shown to be defined")
    require([part.claim for part in parts] == branches(claim, test), "those are not the two cases")
    require(all(part.verdict in (*ESTABLISHED, "vacuous") for part in parts), "a case is not proved")


def has_value(claim: Claim, test: Term) -> Claim:
    return restated(claim, all_of(rel(side, "==", side) for side in test.args), claim.hypotheses)


def remainder(claim: Claim, parts: list[Term]) -> Claim:
    """What is left of an inequality when others are subtracted from it."""
    sides = (
        side - total(part.args[place] for part in parts) for place, side in enumerate(claim.statement.args)
    )
    return restated(claim, make("<=", *sides), claim.hypotheses)


@inference
def addition(judgement: Judgement) -> None:
    """Inequalities that face the same way add up."""
    claim, (rest, *parts) = judgement.claim, judgement.cites
    statements = [part.claim.statement for part in parts]
    require(judgement.verdict == "proved" and is_pointwise(claim), "this proves a claim about points")
    require(
        all(formula.op == "<=" for formula in (claim.statement, *statements)), "those are no inequalities"
    )
    wanted = [remainder(claim, statements), *(restated(claim, s, claim.hypotheses) for s in statements)]
    require([cited.claim for cited in judgement.cites] == wanted, "a citation is about another claim")
    require(
        all(cited.verdict == "proved" and is_pointwise(cited.claim) for cited in judgement.cites),
        "a part is not proved",
    )
    require(rest.claim.variables == claim.variables, "a part has other variables")
    require(_keeps_its_kinds(claim), "a name may be of another kind in a part")
