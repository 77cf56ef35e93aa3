"""Bringing a certificate of format 1 to the present format.

Its steps do not say whether they take a function's value or its limit at an open end. The migration finds
the reading under which the rest of the proof goes through, and writes it into the step. It is not trusted:
the checker replays the result.
"""

from __future__ import annotations

from dataclasses import replace

from .ball import pulse
from .certificate import Certificate, Judgement, Step
from .checker import obligations, paired
from .errors import Rejected, Undecided, Undefined
from .rules.registry import apply, leaves_a_choice, readings
from .sequent import Sequent

_FAILURES = (Rejected, Undecided, Undefined, RecursionError)


def migrated(certificate: Certificate) -> Certificate:
    if certificate.version > 1:
        return certificate
    return Certificate(tuple(map(_judgement, certificate.judgements)))


def _judgement(judgement: Judgement) -> Judgement:
    """One that has no valid reading is left as it is, for the checker to say what is wrong."""
    if not judgement.proof or not _has_a_choice(judgement.proof):
        return judgement
    try:
        goals = obligations(judgement.verdict, judgement.claim, judgement.point)
        return replace(judgement, proof=_proofs(goals, judgement.proof))
    except _FAILURES:
        return judgement


def _has_a_choice(proof: tuple[Step, ...]) -> bool:
    seen, waiting = set(), list(proof)
    while waiting:
        step = waiting.pop()
        if leaves_a_choice(step.rule, step.args):
            return True
        if id(step) not in seen:
            seen.add(id(step))
            waiting += step.children
    return False


def _proofs(sequents: list[Sequent], steps: tuple[Step, ...]) -> tuple[Step, ...]:
    return tuple(_step(sequent, step) for sequent, step in paired(sequents, steps))


def _step(sequent: Sequent, step: Step) -> Step:
    pulse()
    for args in readings(step.rule, sequent, step.args):
        try:
            return Step(step.rule, args, _proofs(apply(step.rule, sequent, args), step.children))
        except _FAILURES:
            continue
    raise Rejected(f"no reading of the step {step.rule} is valid")
