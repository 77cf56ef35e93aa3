"""Limits in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel.asymptotics.approach import sides_of
from ...kernel.asymptotics.germs import approaching
from ...kernel.asymptotics.limits import limits_in, views
from ...kernel.asymptotics.setting import Setting
from ...kernel.certificate import Judgement
from ...kernel.context import EMPTY
from ...kernel.errors import Undecided, Undefined
from ...kernel.operators import FORMULA
from ...kernel.sorts import sort_of
from ...kernel.terms import INF, RELATIONS, Term, subterms
from ...syntax.write.tidy import tidied
from ..arguments import Argument, evidence_of, shortest, substance
from ..claims import equation, labelled, listing
from ..model import Items, Line
from ..verdicts import Rows

if TYPE_CHECKING:
    from ...search import Outcome
    from ...syntax import Problem

_SETTLED = ("proved", "refuted")


def _values(judgement: Judgement) -> list[tuple[Term, Term]]:
    return list(zip(limits_in(judgement.claim), map(tidied, judgement.evidence), strict=True))


def _is_infinite(judgement: Judgement) -> bool:
    """Whether a side of the statement is. The relation that is left then only stands for true or false."""
    values = dict(_values(judgement))
    relations = (node for node in subterms(judgement.claim.statement) if sort_of(node) == FORMULA)
    return any(values.get(side, side) in (INF, -INF) for node in relations for side in node.args)


def _why_missing(judgement: Judgement) -> Line:
    (node,) = judgement.evidence
    try:
        limits = [tidied(germs.limit(there)) for germs, there in views(EMPTY, node, judgement.claim.integers)]
    except Undefined:
        return [node.args[0], " has no real value as ", node.args[1], " tends to ", node.args[2]]
    return [node.args[0], " tends to ", limits[0], " from above and to ", limits[1], " from below"]


def evidence(problem: Problem, outcome: Outcome) -> Rows:
    judgement = outcome.judgement
    assert judgement
    if judgement.inference == "limits.missing":
        return [("because", _why_missing(judgement))]
    values = [equation(node, value) for node, value in _values(judgement)]
    rows = evidence_of(judgement.cites[0])
    if _is_infinite(judgement):
        rows = [row for row in rows if row[0] == "at"]
    return labelled("limit", values) + rows


def outline(judgement: Judgement) -> Items:
    argument = Argument()
    if judgement.inference == "limits.missing":
        argument.say("The limit does not exist: ", _why_missing(judgement), ".")
        return argument.items
    reduced, *lemmas = judgement.cites
    argument.lemmas(lemmas)
    context = Setting(judgement.claim, lemmas).context
    for node, value in _values(judgement):
        body, x, target, side = node.args
        found, sides = views(context, node, judgement.claim.integers), sides_of(target, side)
        try:
            leads: list[Line] = [
                [
                    shortest(germs.leading_term(there)),
                    " at ",
                    equation(x, tidied(approaching(target, way, germs.s))),
                ]
                for (germs, there), way in zip(found, sides, strict=True)
            ]
            reason: Line = [
                "As ",
                found[0][0].s,
                " grows, the leading term of ",
                body,
                " is ",
                listing(leads),
                ". So ",
            ]
        except (Undecided, ValueError):
            reason = "An asymptotic expansion gives "
        argument.say(reason, equation(node, value), ".")
    if _is_infinite(judgement) and reduced.claim.statement.op in RELATIONS and reduced.verdict in _SETTLED:
        argument.say("That settles it, since infinity is beyond every number.")
    elif reduced.verdict == "proved" and not substance(reduced.claim):
        argument.say("That is the claim.")
    else:
        argument.say("The statement becomes ", tidied(reduced.claim.statement), ".")
        argument.include(reduced)
    return argument.items
