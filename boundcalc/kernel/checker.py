"""Replaying a judgement, with no search. A verdict stands only if this accepts it."""

from __future__ import annotations

from .ball import pulse
from .certificate import Judgement, Step
from .claim import Claim
from .context import EMPTY, assuming
from .errors import Rejected, Undecided, Undefined, require
from .ground import holds
from .inferences import look_up
from .rules import apply
from .rules.registry import is_formula, is_term
from .sequent import Sequent, fully
from .terms import FALSE, Term, negate, rel, substitute


def obligations(verdict: str, claim: Claim, point: dict[str, Term]) -> list[Sequent]:
    """The sequents that a verdict's proofs must establish, in order."""
    if verdict == "refuted":
        return fully(EMPTY, negate(substitute(claim.statement, point)))
    context = assuming(claim.hypotheses, claim.integers)
    return [Sequent(context, FALSE)] if verdict == "vacuous" else fully(context, claim.statement)


def replay(judgement: Judgement) -> None:
    """Return if the judgement is right; raise `Rejected` if this does not show that it is."""
    try:
        _replay(judgement)
    except (Undecided, Undefined, RecursionError) as error:
        raise Rejected(f"a step cannot be carried out: {error}") from error


def _replay(judgement: Judgement) -> None:
    verdict, claim, point, proof = judgement.verdict, judgement.claim, judgement.point, judgement.proof
    require(verdict in ("proved", "refuted", "undefined", "vacuous"), "that is not a verdict")
    if judgement.inference:
        for cited in judgement.cites:
            _replay(cited)
        look_up(judgement.inference)(judgement)
        return
    require(not claim.theories, "the scalar rules do not cover this claim")
    require(all(map(is_formula, (claim.statement, *claim.hypotheses))), "the claim is malformed")
    if verdict != "vacuous":
        require(sorted(point) == claim.variables, "the point does not give each variable one value")
        for value in point.values():
            is_closed = is_term(value) and not value.free
            require(
                is_closed and (not value.args or holds(rel(value, "==", value))), "a value is not a number"
            )
        require(holds(claim.admissible(point)), "the point does not meet the hypotheses")
    if verdict == "undefined" or (verdict == "refuted" and not proof):
        try:
            truth = holds(substitute(claim.statement, point))
        except Undefined:
            require(verdict == "undefined", "the statement is undefined at the point")
        else:
            require(verdict == "refuted" and truth is False, f"the claim is not {verdict} at the point")
        return
    waiting = _paired(obligations(verdict, claim, point), proof or ())
    while waiting:
        pulse()
        sequent, step = waiting.pop()
        waiting += _paired(apply(step.rule, sequent, step.args), step.children)


def _paired(sequents: list[Sequent], steps: tuple[Step, ...]) -> list[tuple[Sequent, Step]]:
    require(len(sequents) == len(steps), "a step has too few or too many branches")
    return list(zip(sequents, steps, strict=True))
