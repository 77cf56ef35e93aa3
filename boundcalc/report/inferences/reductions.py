"""The shared steps of logic in words: a point, the opposite of a closed claim, and cases."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from flint import ctx, fmpq

from ...kernel.certificate import Judgement
from ...kernel.errors import Undecided, Undefined
from ...kernel.integration.values import enclosure
from ...kernel.terms import RELATIONS, Term, num
from ...numerics.decimals import round_each_way
from ...syntax.write.tidy import tidied
from ..arguments import Argument, added, evidence_of
from ..claims import listing, point
from ..enclosures import DIGITS, interval
from ..model import Items, Line, Math
from ..verdicts import Rows

if TYPE_CHECKING:
    from ...search import Outcome
    from ...syntax import Problem

_PRECISION = 80


def evidence(problem: Problem, outcome: Outcome) -> Rows:
    judgement = outcome.judgement
    assert judgement
    if judgement.inference == "reductions.instance":
        return [("at", point(judgement.point)), *evidence_of(judgement.cites[0])]
    statement = judgement.claim.statement
    if judgement.inference == "reductions.negation" and statement.op in RELATIONS:
        with suppress(Undecided, Undefined):
            return [
                (label, _value(side)) for label, side in zip(("left", "right"), statement.args, strict=True)
            ]
    return [("because", ["it is proved that ", tidied(judgement.cites[0].claim.statement)])] * (
        judgement.verdict == "refuted"
    )


def _value(term: Term) -> Line:
    number = enclosure(term, _PRECISION)
    if type(number) is fmpq:
        return [Math("= ", "="), num(number)]
    if number.rel_accuracy_bits() < _PRECISION // 2:
        raise Undecided("too few digits to show")
    with ctx.workprec(_PRECISION):
        down, up, _ = round_each_way(number, DIGITS)
    return interval(down.text(), up.text())


def outline(judgement: Judgement) -> Items:
    argument, cited = Argument(), judgement.cites[0]
    if judgement.inference == "reductions.instance":
        argument.say("Take ", point(judgement.point), ".")
        argument.include(cited)
    elif judgement.inference == "reductions.negation":
        lead = (
            "that the hypotheses hold and the statement fails"
            if judgement.claim.hypotheses
            else "the opposite"
        )
        argument.say(f"We show {lead}: ", tidied(cited.claim.statement), ".")
        argument.include(cited)
    elif judgement.inference == "reductions.addition":
        for part in judgement.cites[1:]:
            argument.say("We show ", tidied(part.claim.statement), ".")
            argument.include(part)
        argument.say("Subtracting these from the goal leaves ", tidied(cited.claim.statement), ".")
        argument.include(cited)
    else:
        for case in judgement.cites[1:]:
            argument.say(
                "Suppose ", listing(added(case.claim, judgement.claim) or [case.claim.hypotheses[-1]]), "."
            )
            argument.include(case)
    return argument.items
