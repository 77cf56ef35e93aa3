"""A derivation: its steps, the first that fails, its conclusions, and where it loses most."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..kernel.claim import is_whole
from ..kernel.terms import make, var
from ..paper.derivations.steps import Argument, CheckedStep, Concluded, first_failure, joint_verdict
from ..syntax import latex, plain
from .claims import bracketed, definitions, labelled, listing, sentence
from .model import Block, Fields, Items, Line, Math, Paragraph, Report, Section, Styled, joined, status
from .verdicts import Rows, evidence

_FAILS = {"refuted": "fails", "undefined": "is undefined", "vacuous": "is vacuous", "unknown": "is unsettled"}


def one_step(step: CheckedStep) -> Report:
    rows = _evidence(step)
    title: Line = [
        status(step.verdict.upper()),
        f"  {_name(step)}: ",
        step.problem.statement,
        _scope([step]),
    ]
    return Report(title, [Fields(rows)] if rows else [])


def one_conclusion(conclusion: Concluded) -> Report:
    rows = _objections(conclusion)
    return Report(
        [status(conclusion.verdict.upper()), "  ", _concluded(conclusion)], [Fields(rows)] if rows else []
    )


def on_screen(derivation: Argument, losses: Mapping[int, float]) -> Report:
    blocks: list[Block] = [Fields(rows)] if (rows := _setting(derivation)) else []
    if derivation.steps:
        width = max(len(step.verdict) for step in derivation.steps)
        lines = [_listed(step, width) for step in derivation.steps]
        blocks.append(Items(lines, [f"{step.number}." for step in derivation.steps]))
    for step in derivation.steps:
        if step.verdict != "proved":
            blocks.append(
                Section(f"{_name(step).capitalize()} {_FAILS[step.verdict]}", [Fields(_evidence(step))])
            )
    for conclusion in derivation.conclusions:
        if len(conclusion.steps) > 1:
            rows = [(conclusion.verdict, _concluded(conclusion)), *_objections(conclusion)]
            blocks.append(Section("Conclusion", [Fields(rows + _loss(conclusion, losses))]))
    if derivation.unchecked:
        blocks.append(Section("Not checked", [Items(derivation.unchecked)]))
    return Report(_headline(derivation), blocks)


def for_paper(derivation: Argument) -> Report | None:
    """A lemma for each conclusion, if all is proved and none rests on an induction."""
    results: list[CheckedStep | Concluded] = [*derivation.steps, *derivation.conclusions]
    if not results or any(each.verdict != "proved" for each in results):
        return None
    if any(step.in_induction for step in derivation.steps):
        return None
    blocks: list[Block] = []
    for conclusion in derivation.conclusions:
        steps = Items(
            [[_relation(s), _notes(s, line=False)] for s in conclusion.steps],
            [f"{s.number}." for s in conclusion.steps],
        )
        blocks.append(Section("Lemma", [Paragraph(sentence(conclusion.problem))], "lemma"))
        blocks.append(Section("Proof", [Paragraph("Each of these steps has a certificate."), steps], "proof"))
    return Report("", blocks)


def _headline(derivation: Argument) -> Line:
    count, proved = len(derivation.steps), sum(step.verdict == "proved" for step in derivation.steps)
    if not count:
        return "A derivation with no steps yet"
    if proved == count:
        return [status("PROVED"), {1: "  1 step", 2: "  both steps"}.get(count, f"  all {count} steps")]
    failure = first_failure(derivation.steps)
    blame = "" if failure is None else f"{_name(failure)} {_FAILS[failure.verdict]}; "
    return [status(joint_verdict(derivation.steps).upper()), f"  {blame}{proved} of {count} proved"]


def _setting(derivation: Argument) -> Rows:
    problem = derivation.setting
    if problem is None:
        return []
    hypotheses = [*problem.where, *(is_whole(var(name)) for name in sorted(problem.integers))]
    return labelled("for", [joined(hypotheses)] if hypotheses else []) + definitions(problem)


def _name(step: CheckedStep) -> str:
    if step.in_induction:
        return f"step {step.number} ({step.label})"
    return f"step {step.number}" + (f" ({_place(step)})" if step.line else "")


def _place(step: CheckedStep) -> str:
    return f"{step.file}, line {step.line}" if step.file else f"line {step.line}"


def _relation(step: CheckedStep) -> Line:
    statement = step.problem.statement
    if not step.continues:
        return statement
    rest = make(statement.op, var("x"), statement.args[1])
    if not plain(rest).startswith("x "):  # a relation that is written as a call
        return statement
    return Math(f"... {plain(rest)[2:]}", rf"\dots {latex(rest)[2:]}")


def _scope(steps: Sequence[CheckedStep]) -> Line:
    """What these steps assume beyond the hypotheses of the whole derivation."""
    provisos = list(dict.fromkeys(proviso for step in steps for proviso in step.provisos))
    bounds = list(dict.fromkeys(bound for step in steps for bound in step.rounds))
    return [
        [" for ", listing([bracketed(proviso, len(provisos)) for proviso in provisos])] if provisos else "",
        [" and" * bool(provisos), " for each integer ", listing(bounds)] if bounds else "",
    ]


def _notes(step: CheckedStep, line: bool = True) -> Line:
    notes = [_place(step) if step.line and line else "", step.label, step.remark]
    notes.append("a hypothesis" if step.is_assumed and not step.in_induction else "")
    notes.append(f"uses {_numbers(step.uses)}" if step.uses else "")
    return Styled(f"  [{', '.join(filter(None, notes))}]", "dim") if any(notes) else ""


def _listed(step: CheckedStep, width: int) -> Line:
    return [
        status(step.verdict),
        " " * (2 + width - len(step.verdict)),
        _relation(step),
        _scope([step]),
        _notes(step),
    ]


def _numbers(numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"step {numbers[0]}"
    is_run = list(numbers) == list(range(numbers[0], numbers[-1] + 1))
    if is_run and len(numbers) > 2:
        return f"steps {numbers[0]} to {numbers[-1]}"
    return f"steps {', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"


def _evidence(step: CheckedStep) -> Rows:
    rows: Rows = [("for", joined(step.problem.where))] if step.in_induction and step.problem.where else []
    rows += [("uses", _numbers(step.uses))] if step.uses else []
    return rows + evidence(step.problem, step.outcome)


def _concluded(conclusion: Concluded) -> Line:
    statement: Line = conclusion.problem.statement
    steps = conclusion.steps
    numbers = _numbers([step.number for step in steps])
    if steps[0].in_induction:
        how = "by induction" if conclusion.verdict == "proved" else "which this induction does not settle"
        return [statement, " for each integer ", listing(conclusion.problem.where), f", {how}"]
    statement = [statement, _scope(steps)]
    if conclusion.follows:
        return [statement, f", by {numbers}"]
    is_despite = conclusion.verdict == "proved" and any(s.verdict not in ("proved", "unknown") for s in steps)
    return [statement, " holds all the same" if is_despite else ", checked by itself"]


def _objections(conclusion: Concluded) -> Rows:
    is_open_induction = conclusion.steps[0].in_induction and conclusion.verdict == "unknown"
    return [] if is_open_induction else evidence(conclusion.problem, conclusion.outcome)


def _loss(conclusion: Concluded, losses: Mapping[int, float]) -> Rows:
    shares = {step: losses[step.number] for step in conclusion.steps if step.number in losses}
    if not shares:
        return []
    worst = max(shares, key=shares.__getitem__)
    if len(shares) == 1 and any(step.verdict != "proved" for step in conclusion.steps):
        return []  # there is nothing to weigh it against
    if len(shares) == 1:
        return [("loses most", f"{_name(worst)}, the only inequality derived")]
    note = Styled("  (mean over samples, in floating point)", "dim")
    return [("loses most", [f"{_name(worst)}: {shares[worst]:.0%} of the gap", note])]
