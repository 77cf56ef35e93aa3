"""How an audit is shown: an overview of every paper, or one family in detail."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ..catalogue import Bound
from ..catalogue.findings import KINDS
from ..catalogue.paper import Paper
from .audit_rows import FindingRow, StepRow, kind_label
from .bounds import LEGEND, NOT_OPENED, condition_rows, mark
from .model import Block, Fields, Items, Line, Paragraph, Report, Section, Styled, Table, joined, status

_COUNTED = ("proved", "refuted", "solved", "unknown")
_SCOPE = "Each step is checked from its stated hypotheses; the arguments that join them are not. "
_PRINTED = f'{NOT_OPENED} "Printed" means as written restatements give it. '


def overview_report(
    papers: Sequence[Paper], steps: Sequence[StepRow], findings: Sequence[FindingRow], work: int
) -> Report:
    rows: list[list[Line]] = []
    for paper in papers:
        counts = Counter(_column(step) for step in steps if not paper.steps.keys().isdisjoint(step.bounds))
        rows.append(
            [Styled(paper.family, "code"), paper.title, *(str(counts[word] or "-") for word in _COUNTED)]
        )
    blocks: list[Block] = [Table(["family", "", *_COUNTED], rows, "llrrrr")]
    for kind in KINDS:
        if group := [finding for finding in findings if finding.kind == kind]:
            labels = [(finding.key + "*" * bool(finding.own_argument)).ljust(4) for finding in group]
            blocks.append(Section(kind_label(kind), [Items([finding.brief() for finding in group], labels)]))
    detail: Line = ["Bounds, conditions and steps: ", Styled("boundcalc audit FAMILY", "code")]
    blocks += [
        *_troubles(steps, work),
        Paragraph(
            ["* Rests on our own argument, which is not refereed. ", _refuted(steps), _SCOPE, _PRINTED]
        ),
        Paragraph(detail),
    ]
    return Report(_headline("", steps), blocks)


def family_report(
    papers: Sequence[Paper], steps: Sequence[StepRow], findings: Sequence[FindingRow], work: int
) -> Report:
    (paper,) = papers
    by_name = {step.name: step for step in steps}
    bounds = [
        _bound_section(bound, [by_name[name] for name in paper.steps[bound.id]])
        for bound in paper.bounds.values()
    ]
    elsewhere = [step for step in steps if paper.steps.keys().isdisjoint(step.bounds)]
    nothing = "Not worked out." if _is_interrupted(steps) else "None."
    found = sorted(findings, key=lambda finding: KINDS.index(finding.kind))
    blocks: list[Block] = [
        Paragraph(f"{paper.title}. {paper.reference}."),
        Section("Findings", [finding.section() for finding in found] or [Paragraph(nothing)]),
        Section("Assumed, since no number can check it", [Items(paper.assumes)]),
        Section("Bounds, conditions and steps", bounds),
        *(
            [Section("Steps of other papers that the findings cite", [_steps(elsewhere)])]
            if elsewhere
            else []
        ),
        *_troubles(steps, work),
        Paragraph([LEGEND, " ", _SCOPE, _PRINTED]),
    ]
    return Report(_headline(f"{paper.family}: ", steps), blocks)


def _bound_section(bound: Bound, steps: Sequence[StepRow]) -> Section:
    rows = [
        ("is", bound.words),
        *condition_rows(bound.conditions),
        ("source", f"{bound.source}{mark(bound)}"),
    ]
    return Section(
        [Styled(bound.id, "strong"), ": ", bound.title], [Fields(rows), *([_steps(steps)] if steps else [])]
    )


def _steps(steps: Sequence[StepRow]) -> Fields:
    rows: list[tuple[Line, Line]] = []
    for step in steps:
        rows += [(status(step.verdict.upper()), step.line()), *step.rows()]
    return Fields(rows)


def _column(step: StepRow) -> str:
    return {"none": "solved", "undefined": "refuted", "vacuous": "refuted", "error": "unknown"}.get(
        step.verdict, step.verdict
    )


def _is_interrupted(steps: Sequence[StepRow]) -> bool:
    return any(step.failure == "interrupted" for step in steps)


def _headline(subject: str, steps: Sequence[StepRow]) -> Line:
    counts = Counter(step.standing for step in steps)
    unknown, wrong = len(steps) - counts["met"] - counts["contradicted"], counts["contradicted"]
    tally: list[Line] = [
        f"{counts['met']} as expected",
        Styled(f"{unknown} unknown", "warn" if unknown else "plain"),
        Styled(f"{wrong} contradicted", "bad" if wrong else "plain"),
    ]
    if _is_interrupted(steps):
        tally.append(Styled("interrupted", "warn"))
    return [Styled("AUDIT", "strong"), f"  {subject}{len(steps)} steps: ", joined(tally)]


def _refuted(steps: Sequence[StepRow]) -> str:
    refuted = [step.notes.is_mutant for step in steps if step.verdict == "refuted"]
    return f"Of the {len(refuted)} refuted steps, {sum(refuted)} were made false on purpose, as controls. "


def _troubles(steps: Sequence[StepRow], work: int) -> list[Block]:
    blocks: list[Block] = [
        Paragraph([status(step.verdict.upper()), "  ", step.line(), step.failure and f": {step.failure}"])
        for step in steps
        if step.standing == "contradicted" or step.failure not in ("", "interrupted")
    ]
    if any(step.standing == "open" for step in steps):
        raised = Styled(f"--work {10 * work}", "code")
        blocks.append(
            Paragraph(["An unknown step is neither proved nor refuted; ", raised, " tries harder."])
        )
    return blocks
