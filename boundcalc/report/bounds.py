"""How bounds, their values and the catalogue are shown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..catalogue import Bound
from ..catalogue.bound import spelled
from ..catalogue.findings import Finding
from ..catalogue.inputs import MEANINGS
from ..catalogue.paper import Paper
from ..catalogue.source import STANDINGS
from ..catalogue.values import Values
from ..kernel.terms import Term, rel, var
from ..syntax import Condition
from .claims import equation, labelled
from .model import Block, Fields, Line, Paragraph, Report, Section, Styled, Table, joined

Rows = list[tuple[str, Line]]

_MARKS = {"recalled": " (R)", "derived": " (D)"}
LEGEND = "(D) derived here, not refereed. (R) recalled, not confirmed. The rest follow restatements."
NOT_OPENED = "The original papers were not opened."
_SHORT_FRACTION = 64  # bits


def mark(bound: Bound) -> str:
    return _MARKS.get(bound.source.standing, "") if bound.source else ""


def condition_line(condition: Condition) -> Line:
    note = ": ".join(part for part in (condition.origin, condition.reason) if part)
    return [condition.term, "  ", Styled(f"({note})", "warn" if condition.origin == "added" else "dim")]


def condition_rows(conditions: Sequence[Condition]) -> Rows:
    """The printed conditions on one row, and each added one on its own with its reason."""
    usual = [condition.term for condition in conditions if condition.origin != "added"]
    added: list[Line] = [
        [c.term, "  ", Styled(f"({c.reason})", "dim")] for c in conditions if c.origin == "added"
    ]
    return labelled("where", [joined(usual)] if usual else []) + labelled("added", added)


def evaluation_report(
    subject: Bound | Term,
    given: Mapping[str, Any],
    conditions: Sequence[Condition],
    values: Values,
    lets: Sequence[tuple[Term, Term]],
) -> Report:
    rows: Rows = []
    if isinstance(subject, Term):
        name: Line = subject
        rows += labelled("let", [equation(head, value) for head, value in lets])
    else:
        name = Styled(subject.id, "code") if subject.id else subject.unfilled_words
        rows += labelled(
            "is", [subject.title] * bool(subject.title) + [subject.unfilled_words] * bool(subject.id)
        )
    if given:
        rows.append(("at", joined([_assignment(key, value) for key, value in given.items()])))
    if values.weights and values.weights is not values.value:
        rows.append(("weights", _listed(values.weights)))
    elif values.weights == []:
        rows.append(("weights", "none, since two arms tie for best"))
    exact = values.exact
    if exact is not None and exact.q != 1 and exact.height_bits() <= _SHORT_FRACTION:
        rows += [("exactly", f"{exact}")] * (str(values.enclosure.low) != str(values.enclosure.high))
    elif (
        exact is None and values.weights is not values.value and values.enclosure.low != values.enclosure.high
    ):
        rows.append(("within", repr(values.enclosure)))
    rows += condition_rows([condition for condition in conditions if condition.term.free])
    if isinstance(subject, Bound) and subject.source:
        rows.append(("source", f"{subject.source}{mark(subject)}"))
    value = _listed(values.value) if isinstance(values.value, list) else str(values.value).lstrip("+")
    return Report([name, " = ", Styled(value, "strong")], [Fields(rows)] if rows else [])


def page_report(bound: Bound, findings: Sequence[Finding]) -> Report:
    rows: Rows = [("formula", bound.words)]
    structured = [name for name in bound.parameters if name in MEANINGS and not isinstance(bound.body, Term)]
    integers = [name for name in bound.parameters if name in bound.integers]
    takes = ", ".join(bound.parameters) + (f" (integers: {', '.join(integers)})" if integers else "")
    rows += labelled("takes", [takes or "nothing", *(f"{name} is {MEANINGS[name]}" for name in structured)])
    rows += labelled("where", [condition_line(condition) for condition in bound.conditions])
    rows += labelled("infinite", [["at ", rel(var(n), "==", at)] for n, at in bound.infinite_at.items()])
    rows += [("side", "a lower bound")] * (bound.side == "lower")
    rows += labelled("assumes", ["; ".join(bound.assumes)] if bound.assumes else [])
    rows += labelled("notes", [" ".join(bound.notes)] if bound.notes else [])
    if bound.source:
        standing = STANDINGS.get(bound.source.standing)
        rows += labelled("source", [str(bound.source), *([Styled(standing, "dim")] if standing else [])])
    family = bound.id.partition(".")[0]
    found: list[Line] = [f"{finding.key} ({finding.kind}) {finding.title}" for finding in findings]
    rows += labelled("findings", found and [*found, ["see ", Styled(f"boundcalc audit {family}", "code")]])
    return Report([Styled(bound.id or "bound", "strong"), "  ", bound.title], [Fields(rows)])


def listing_report(papers: Sequence[Paper]) -> Report:
    def row(paper: Paper, bound: Bound) -> list[Line]:
        title = Styled(bound.title, "strong" if bound.id in paper.headlines else "plain")
        return [Styled(bound.id, "code"), [title, mark(bound)]]

    sections: list[Block] = [
        Section(paper.title, [Table(["", ""], [row(paper, bound) for bound in paper.bounds.values()])])
        for paper in papers
    ]
    closing: list[Line] = [LEGEND, " ", NOT_OPENED, " For one bound: ", Styled("boundcalc show ID", "code")]
    return Report("", [*sections, Paragraph(closing)])


def _assignment(name: str, value: Any) -> Line:
    return equation(var(name), value) if isinstance(value, Term) else f"{name} = {spelled(value)}"


def _listed(values: Sequence[Any]) -> str:
    return f"[{', '.join(map(str, values))}]"
