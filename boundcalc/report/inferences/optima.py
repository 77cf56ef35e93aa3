"""Verdicts on claims that hold an optimum, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel.inferences.optima import LOWER_END, UPPER_END, Optimum
from ...kernel.terms import Term, rel, substitute, var
from ..claims import equation, point
from ..model import Items, Line, parts
from ..verdicts import Rows, proof_outline

if TYPE_CHECKING:
    from ...kernel.certificate import Judgement
    from ...search import Outcome
    from ...syntax import Problem


def evidence(problem: Problem, outcome: Outcome) -> Rows:
    judgement = outcome.judgement
    assert judgement is not None
    if judgement.verdict == "vacuous":
        return [("because", "no point meets the hypotheses, so the claim says nothing")]
    if judgement.verdict == "proved":
        return []
    rows: Rows = [("at", point(judgement.point))] if judgement.point else []
    if judgement.verdict == "undefined":
        return [*rows, ("because", _why_no_value(judgement))]
    return [*rows, *(("because", _known(step)) for step in _enclosures(judgement.cites[0]))]


def _enclosures(judgement: Judgement) -> list[Judgement]:
    return [judgement, *_enclosures(judgement.cites[-1])] if judgement.inference == "optima.enclosed" else []


def _known(judgement: Judgement) -> Line:
    node, bound, value, choice = judgement.evidence
    low, high = (bound, value)[:: Optimum(judgement.claim, node).sign]
    where = "" if choice in (LOWER_END, UPPER_END) else [", at ", equation(node.args[1], choice)]
    return [equation(node, value), where] if bound is value else [node, " lies between ", low, " and ", high]


def _why_no_value(judgement: Judgement) -> Line:
    (node, *limit), last = judgement.evidence, judgement.cites[-1]
    closed = substitute(node, judgement.point)
    body, x = closed.args[:2]
    if last.verdict == "undefined":
        return [body, " has no value", [" at ", point(last.point)] if last.point else ""]
    if limit:
        return [
            body,
            " comes as close as one likes to ",
            limit[0],
            " but never reaches it, so there is no ",
            node.op,
        ]
    if len(judgement.cites) == 2:
        return ["no value of ", x, " lies in the range of ", closed]
    side = "below" if node.op in ("infimum", "minimum") else "above"
    return [body, f" is not bounded {side} as ", x, " runs over its range"]


def outline(judgement: Judgement) -> Items:
    there: Line = ["At ", point(judgement.point), " the hypotheses hold. "] if judgement.point else ""
    if judgement.verdict == "vacuous":
        return proof_outline(judgement.cites[0])
    if judgement.verdict == "undefined":
        return _numbered([([there, "Here ", _why_no_value(judgement), "."], None)])
    if judgement.verdict == "refuted":
        (opposite,) = judgement.cites
        return _numbered([([there, "The statement fails, since ", opposite.claim.statement, "."], opposite)])
    node, bound, value, choice = judgement.evidence
    optimum = Optimum(judgement.claim, node)
    bounded, *others, rest = judgement.cites
    steps: list[tuple[Line, Judgement | None]] = [
        (["For every ", optimum.x, " in the range, ", bounded.claim.statement, "."], bounded)
    ]
    for cited in others:
        is_choice = choice not in (LOWER_END, UPPER_END) and cited.claim == optimum.reached(choice, value)
        lead: Line = ["The choice ", equation(optimum.x, choice), " has "] if is_choice else "We have "
        if cited.claim != optimum.wide():
            steps.append(([lead, cited.claim.statement, "."], cited))
    if bound is value:
        return _numbered(
            [
                *steps,
                (
                    ["So ", equation(node, value), ", and it remains to show ", rest.claim.statement, "."],
                    rest,
                ),
            ]
        )
    m: Term = var(optimum.stand_in.value)
    known: Line = [rel(m, optimum.no_better, bound), " and ", rel(m, optimum.as_good, value)]
    conclusion: Line = [
        "So ",
        equation(m, node),
        " exists, with ",
        known,
        ". It remains to show ",
        rest.claim.statement,
        ".",
    ]
    return _numbered([*steps, (conclusion, rest)])


def _numbered(steps: list[tuple[Line, Judgement | None]]) -> Items:
    """Each step, and under it the proof of the judgement that it states, unless that is immediate."""
    lines: list[Line] = []
    labels: list[str] = []
    for number, (line, judgement) in enumerate(steps, start=1):
        lines.append(list(parts(line)))
        labels.append(f"{number}.")
        if judgement and (
            judgement.inference or any(step.children or step.args for step in judgement.proof or ())
        ):
            inner = proof_outline(judgement)
            lines += inner.lines
            labels += [f"{number}.{label}" for label in inner.labels or range(1, len(inner.lines) + 1)]
    return Items(lines, labels)
