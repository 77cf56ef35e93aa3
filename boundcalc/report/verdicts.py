"""A verdict and its evidence, for the screen and for a paper."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..kernel.errors import Undecided, Undefined
from ..kernel.ground import holds
from ..kernel.terms import RELATIONS, TRUE, Term, make, rel, substitute, var
from ..syntax import Problem
from .claims import definitions, labelled, listing, point, sentence, stated, uninterpreted
from .enclosures import enclosure
from .inferences import wording
from .model import Block, Fields, Items, Line, Paragraph, Report, Section, Styled, joined, status
from .names import telling

if TYPE_CHECKING:
    from ..kernel.certificate import Judgement
    from ..search import Outcome

Rows = list[tuple[str, Line]]

_REGIONS_SHOWN = 4
_INSTANCE = "instances.counterexample"


def headline(verdict: str, problem: Problem) -> Line:
    return [status(verdict.upper()), "  ", stated(problem)]


def on_screen(problem: Problem, outcome: Outcome) -> Report:
    rows = definitions(problem) + evidence(problem, outcome)
    return Report(headline(outcome.verdict, problem), [Fields(rows)] if rows else [])


def evidence(problem: Problem, outcome: Outcome) -> Rows:
    if outcome.judgement and outcome.judgement.inference:
        return wording(outcome.judgement).evidence(problem, outcome)
    witness = outcome.witness or {}
    rows: Rows = [("at", point(witness))] if witness else []
    if outcome.verdict == "refuted":
        rows += sides(problem.claim.statement, witness)
        return rows + _unconstrained(problem) + does_not_follow(problem)
    if outcome.verdict == "undefined":
        return rows + undefined_rows(outcome)
    if outcome.verdict == "vacuous":
        return [("because", "no point meets the hypotheses, so the claim says nothing")]
    return _open_ends(outcome) if outcome.verdict == "unknown" else rows


def witness_of(outcome: Outcome) -> dict[str, Term] | None:
    """The point at which a claim fails, with the members of its sequences and the like, by name."""
    if outcome.witness is not None and outcome.judgement and outcome.judgement.inference == _INSTANCE:
        from .witnesses import Witness

        return Witness(outcome.judgement).values()
    return outcome.witness


def witness_line(outcome: Outcome) -> Line:
    if outcome.judgement and outcome.judgement.inference == _INSTANCE:
        from .witnesses import Witness

        return joined(Witness(outcome.judgement).lines(), "; ")
    return point(outcome.witness or {})


def sides(statement: Term, witness: Mapping[str, Term]) -> Rows:
    """The two sides of each relation that is to blame at the witness."""
    rows: Rows = []
    for relation in _failing(statement, witness):
        rows += [("fails", relation)] if relation is not statement else []
        rows += both_sides(*(substitute(side, witness) for side in relation.args))
    return rows


def both_sides(left: Term, right: Term) -> Rows:
    rows: Rows = [("left", enclosure(left)), ("right", enclosure(right))]
    return [*rows, ("left - right", enclosure(left - right))] if _look_alike(left, right) else rows


def undefined_rows(outcome: Outcome) -> Rows:
    if outcome.fault is None:
        return []
    subterm, condition = outcome.fault
    return [("because", [subterm, " has no real value"]), ("it needs", condition)]


def does_not_follow(problem: Problem) -> Rows:
    """A counterexample that chooses the value of an opaque term shows no more than this."""
    if not (terms := uninterpreted(problem)):
        return []
    return [
        ("so", ["it does not follow from the hypotheses; it may hold by other facts about ", listing(terms)])
    ]


def _look_alike(left: Term, right: Term) -> bool:
    """Whether they differ, but only after their first three digits."""
    gap = make("abs", left - right)
    try:
        return bool(holds(rel(1000 * gap, "<", make("abs", left))) and holds(rel(left, "!=", right)))
    except Undecided:
        return False


def _failing(formula: Term, witness: Mapping[str, Term]) -> Iterator[Term]:
    if formula.op in RELATIONS:
        yield formula
        return
    for part in formula.args:
        try:
            if holds(substitute(part, witness)) is False:
                yield from _failing(part, witness)
        except (Undecided, Undefined):
            continue


def _unconstrained(problem: Problem) -> Rows:
    claim = problem.claim
    free = [var(name) for name in claim.variables if not any(name in h.free for h in claim.hypotheses)]
    return [("note", ["no hypothesis constrains ", listing(free)])] if free else []


def _open_ends(outcome: Outcome) -> Rows:
    rows: Rows = [("because", outcome.reason)] if outcome.reason else []
    unchecked = Styled("  (not checked)", "warn")  # the checker replays nothing of an unknown
    rows += labelled("seems true on", [[region, unchecked] for region in _regions(outcome.settled)])
    rows += labelled("left open", _regions(outcome.left if outcome.settled else outcome.left or [TRUE]))
    if outcome.closest:
        margin, place = outcome.closest
        where = joined([var(name), f" = {value:.6g}"] for name, value in place.items())
        note = Styled("  (in floating point)", "dim")
        rows.append(("closest", [f"a relative margin of {margin:.3g}", " at " if place else "", where, note]))
    return [*rows, ("next", "try a longer timeout, narrower ranges, or the claim in smaller steps")]


def _regions(regions: Sequence[Term]) -> list[Line]:
    lines: list[Line] = ["the whole domain" if r is TRUE else r for r in regions[:_REGIONS_SHOWN]]
    return [*lines, f"and {len(regions) - len(lines)} more"] if len(regions) > len(lines) else lines


def proof_outline(judgement: Judgement) -> Items:
    with telling(judgement.claim):
        if judgement.inference:
            return wording(judgement).outline(judgement)
        from .explain import explain

        lines = explain(judgement)
    return Items([line.parts for line in lines], [f"{line.number.rstrip('.')}." for line in lines])


def preceded(line: Line, outline: Items) -> Items:
    """An outline with a step before it. Its own steps keep their numbers, since they cite each other."""
    return Items([line, *outline.lines], ["0.", *outline.labels] if outline.labels else ())


def for_paper(problem: Problem, outcome: Outcome) -> Report:
    """A lemma with its proof, or the claim with the reason why it is none."""
    claim = Paragraph(sentence(problem))
    if outcome.verdict == "proved" and outcome.judgement:
        outline = proof_outline(outcome.judgement)
        proof = Section(
            "Proof", [Paragraph(outline.lines[0]) if len(outline.lines) == 1 else outline], "proof"
        )
        return Report("", [Section("Lemma", [claim], "lemma"), proof])
    lead, reason = _objection(problem, outcome)
    blocks: list[Block] = [Paragraph([Styled(f"{lead} claim.", "strong"), " ", claim.line]), *reason]
    return Report("", blocks)


def _objection(problem: Problem, outcome: Outcome) -> tuple[str, list[Block]]:
    witness = outcome.witness or {}
    there: Line = ["At ", point(witness), " the hypotheses hold, but "] if witness else "Here "
    failing = "Unsupported" if uninterpreted(problem) else "False"
    if outcome.judgement and outcome.judgement.inference and outcome.verdict != "vacuous":
        heading = Paragraph(Styled("Counterexample.", "strong"))
        lead = failing if outcome.verdict == "refuted" else "Ill-defined"
        return lead, [heading, Fields(evidence(problem, outcome))]
    if outcome.verdict == "refuted":
        line: Line = [Styled("Counterexample.", "strong"), " ", there, "the relation fails:"]
        rows = sides(problem.claim.statement, witness) + does_not_follow(problem)
        return failing, [Paragraph(line), Fields(rows)]
    if outcome.verdict == "undefined" and outcome.fault:
        subterm, condition = outcome.fault
        return "Ill-defined", [Paragraph([there, subterm, " has no real value. It needs ", condition, "."])]
    if outcome.verdict == "vacuous" and outcome.judgement:
        return "Vacuous", [Paragraph("No point meets the hypotheses."), proof_outline(outcome.judgement)]
    return "Unsettled", [Paragraph("It was neither proved nor refuted."), Fields(evidence(problem, outcome))]
