"""Replaying a judgement, with no search. A verdict stands only if this accepts it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar
from weakref import WeakValueDictionary

from .ball import pulse
from .certificate import Judgement, Step, with_citations
from .claim import Claim
from .context import EMPTY, assuming
from .errors import Rejected, Undecided, Undefined, require
from .ground import holds
from .inferences import look_up
from .operators import FORMULA
from .rules import apply
from .rules.registry import is_formula, is_term
from .sequent import Sequent, fully
from .sorts import sort_of
from .terms import FALSE, Term, negate, rel, substitute

Goal = TypeVar("Goal")

VERDICTS = ("proved", "refuted", "undefined", "vacuous")
VALID = "valid"  # as "proved", but with no admissible point. It serves as a lemma, and is no verdict

_accepted: WeakValueDictionary[int, Judgement] = WeakValueDictionary()  # by identity


def obligations(verdict: str, claim: Claim, point: dict[str, Term]) -> list[Sequent]:
    """The sequents that a verdict's proofs must establish, in order."""
    if verdict == "refuted":
        return fully(EMPTY, negate(substitute(claim.statement, point)))
    context = assuming(claim.hypotheses, claim.integers)
    return [Sequent(context, FALSE)] if verdict == "vacuous" else fully(context, claim.statement)


def replay(*judgements: Judgement, afresh: bool = False) -> None:
    """Return if the judgements are right; raise `Rejected` if this does not show that they are.

    Each judgement that they cite is replayed once, before those that cite it. One that this process has
    already accepted is taken as it stands, unless `afresh`.
    """
    settled = () if afresh else _accepted
    for judgement in with_citations(judgements, lambda cited: id(cited) in settled):
        try:
            _replay(judgement)
        except (Undecided, Undefined, RecursionError) as error:
            raise Rejected(f"a step cannot be carried out: {error}") from error
        _accepted[id(judgement)] = judgement


def _replay(judgement: Judgement) -> None:
    pulse()
    claim = judgement.claim
    require(judgement.verdict in (*VERDICTS, VALID), "that is not a verdict")
    if not judgement.inference:
        require(not (judgement.evidence or judgement.cites), "the scalar rules cite nothing")
        _replay_scalar(judgement)
        return
    require(
        all(sort_of(f) == FORMULA for f in (claim.statement, *claim.hypotheses)), "the claim is malformed"
    )
    require(all(map(sort_of, (*judgement.evidence, *judgement.point.values()))), "the evidence is malformed")
    try:
        look_up(judgement.inference)(judgement)
    except (ValueError, LookupError) as error:  # evidence or citations of another number or shape
        raise Rejected(f"the evidence does not suit the inference {judgement.inference}") from error


def _replay_scalar(judgement: Judgement) -> None:
    verdict, claim, point, proof = judgement.verdict, judgement.claim, judgement.point, judgement.proof
    require(not claim.theories, "the scalar rules do not cover this claim")
    require(all(map(is_formula, (claim.statement, *claim.hypotheses))), "the claim is malformed")
    if verdict not in ("vacuous", VALID):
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
    replay_steps(obligations(verdict, claim, point), proof or ())


def replay_steps(sequents: Sequence[Sequent], steps: tuple[Step, ...]) -> None:
    """Raise `Rejected` unless each step proves its sequent by the scalar rules."""
    waiting = paired(sequents, steps)
    while waiting:
        pulse()
        sequent, step = waiting.pop()
        waiting += paired(apply(step.rule, sequent, step.args), step.children)


def paired(sequents: Sequence[Goal], steps: tuple[Step, ...]) -> list[tuple[Goal, Step]]:
    require(len(sequents) == len(steps), "a step has too few or too many branches")
    return list(zip(sequents, steps, strict=True))
