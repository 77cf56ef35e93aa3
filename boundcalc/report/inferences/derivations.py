"""A chain, a step that uses earlier ones, and an induction, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel.recurrences import Rounds
from ...kernel.terms import rel
from ..claims import as_problem, listing, stated
from ..model import Items, Line

if TYPE_CHECKING:
    from ...kernel.certificate import Judgement
    from ...search import Outcome
    from ...syntax import Problem


def evidence(problem: Problem, outcome: Outcome) -> list[tuple[str, Line]]:
    return []


def outline(judgement: Judgement) -> Items:
    tell = {"chain": _chain, "with_lemmas": _with_lemmas, "induction": _induction}
    lines = tell[judgement.inference.partition(".")[2]](judgement)
    return Items(lines, [f"{number}." for number in range(1, len(lines) + 1)])


def _chain(judgement: Judgement) -> list[Line]:
    links: list[Line] = [[link.claim.statement, ", proved separately."] for link in judgement.cites[:-1]]
    return [*links, ["Joining these gives ", judgement.claim.statement, "."]]


def _with_lemmas(judgement: Judgement) -> list[Line]:
    from ..verdicts import proof_outline

    *lemmas, helped = judgement.cites
    proof = proof_outline(helped)
    # Its lines refer to one another by number, so they stay in one item with their own labels.
    rest: Line = [
        [" (", label.rstrip("."), ") ", line] for label, line in zip(proof.labels, proof.lines, strict=False)
    ]
    return [
        [listing([lemma.claim.statement for lemma in lemmas]), ", proved separately."],
        ["With this as a further hypothesis:", rest or [" ", helped.claim.statement, "."]],
    ]


def _induction(judgement: Judgement) -> list[Line]:
    index, first, recurrence, *_ = judgement.evidence
    roles = Rounds(judgement.claim, index, first, recurrence).obligations()
    lines: list[Line] = [
        [f"{role.capitalize()}: ", stated(as_problem(cited.claim)), ", proved separately."]
        for role, cited in zip(roles, judgement.cites, strict=True)
    ]
    rate, begun = judgement.claim.statement, rel(index, ">=", first)
    return [*lines, ["By induction, the recurrence ", recurrence, " gives ", rate, " for ", begun, "."]]
