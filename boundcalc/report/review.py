"""A review in words: the suspects first, each at a place that an editor can jump to, then the counts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..kernel.terms import Term, application, fold, make, subterms
from ..paper.review.findings import CONFIRMED, STANDINGS
from ..paper.review.quantities import magnitudes
from ..syntax import latex, plain
from ..syntax.write.templates import filled_in, is_opaque
from .claims import as_problem, kinds, labelled, listing
from .model import Block, Fields, Line, Math, Paragraph, Report, Section, Styled, Tone, joined, parts
from .verdicts import evidence as verdict_evidence

if TYPE_CHECKING:
    from ..paper.review.facts import Fact
    from ..paper.review.findings import Finding, Step
    from ..syntax.document import Notice, Place

Rows = list[tuple[str, Line]]

TONES: dict[str, Tone] = {"proved": "good", "conditional": "good", "suspect": "bad", "unknown": "warn"}
_COUNTED = {"relies": "rely on other facts"}
_NOTICES_SHOWN = 5


def on_screen(steps: Sequence[Step], notices: Sequence[Notice], summary: Line, every: bool) -> Report:
    suspects = [step for step in steps if step.finding.standing == "suspect"]
    others = [step for step in steps if every and step.finding.standing != "suspect"]
    blocks: list[Block] = [Section(heading(step), [Fields(evidence(step))]) for step in suspects + others]
    shown = notices if every else notices[:_NOTICES_SHOWN]
    blocks += [Paragraph([f"{notice.place}: ", Styled(notice.message, "warn")]) for notice in shown]
    if len(notices) > len(shown):
        blocks.append(Paragraph(f"and {len(notices) - len(shown)} more like these"))
    return Report("", [*blocks, Paragraph(summary)])


def for_referee(steps: Sequence[Step], notices: Sequence[Notice], summary: Line) -> Report:
    suspects = [step for step in steps if step.finding.standing == "suspect"]
    lead = (
        "Each step below fails at the values shown, under the hypotheses listed with it. "
        "A hypothesis that is stated only in words may have been missed."
        if suspects
        else "No step was found suspect. That does not vouch for those that were not proved."
    )
    blocks: list[Block] = [
        Paragraph(["The steps were checked with boundcalc. ", summary, "."]),
        Paragraph(lead),
    ]
    blocks += [
        Section(str(step.place), [Paragraph(stated(step)), Fields(evidence(step))]) for step in suspects
    ]
    if notices:
        blocks.append(Section("Left out", [Fields([(str(n.place), n.message) for n in notices])]))
    return Report("", [Section("Steps of the proofs", blocks)])


def counts(steps: Sequence[Step], inline_unread: int, interrupted: bool) -> Line:
    tally = Counter(step.finding.standing for step in steps)
    tallies = [
        Styled(
            f"{tally[name]} {_COUNTED.get(name, name) if tally[name] > 1 else name}", TONES.get(name, "plain")
        )
        for name in STANDINGS
        if tally[name]
    ]
    line: list[Line] = [f"{len(steps)} step{'s' * (len(steps) != 1)}", ": " * bool(tallies), joined(tallies)]
    if inline_unread:
        line.append(f"; {inline_unread} inline formula{'s' * (inline_unread > 1)} not read")
    return [*line, Styled("; interrupted", "warn") if interrupted else ""]


def heading(step: Step) -> Line:
    standing = step.finding.standing
    return [f"{step.place}: ", Styled(standing, TONES.get(standing, "dim")), "  ", stated(step)]


def stated(step: Step) -> Line:
    if step.finding.statement:
        return _legible(step.finding.statement)
    return Styled(" ".join(step.written.split())[:200], "code")


def evidence(step: Step) -> Rows:
    finding = step.finding
    rows: Rows = []
    if finding.standing == "suspect" and finding.outcome:
        found = verdict_evidence(as_problem(finding.outcome.claim), finding.outcome)
        rows += [("fails at" if label == "at" else label, line) for label, line in found if label != "note"]
        unclear = (pair for pair in finding.names if re.search(r"^opaque|_value", pair[0].value))
        rows += labelled("where", [[name, " is ", term] for name, term in unclear])
    rows += _premises(finding, step.place, "from" if finding.standing in CONFIRMED else "under")
    if finding.outcome:
        meant = dict(finding.names)
        read = {
            kind: [meant.get(n, n) for n in names] for kind, names in kinds(finding.outcome.claim).items()
        }
        rows += [
            (kind, joined(read[kind])) for kind in ("finite sets", "random", "vectors") if read.get(kind)
        ]
        fixed = _held_fixed(finding.statement, read.get("random", [])) if finding.statement else []
        rows += [("not random", joined(fixed))] if fixed else []
    if finding.needs is not None:
        rows.append(("needs", finding.needs))
    if finding.reason:
        rows.append(("because", finding.reason))
    if finding.slip and finding.repair and finding.repair.statement:
        slip, repair = finding.slip, finding.repair
        signs = {"direction": "the opposite sign", "relation": f"{slip.new.op} for ="}
        change: Line = signs.get(slip.kind) or [slip.new, " for ", slip.old]
        rows += [("likely slip", ["read ", change]), ("proved", finding.repair.statement)]
        rows += [("", ["if ", listing(repair.added)])] if repair.added else []
        rows += [("", repair.reason)] if repair.reason else []
    if (ends := finding.conclusion) and ends.statement:
        sources = ", ".join(dict.fromkeys(_source(fact, step.place) for fact in ends.used if fact.steps))
        condition: list[Line] = [f" from {sources}"] if sources else []
        condition += [", if ", listing(ends.added)] if ends.added else []
        verdict: Line = (
            ["still follows (proved", condition, ")"] if ends.outcome else "is not shown to follow"
        )
        rows.append(("the chain", [ends.statement, " ", verdict]))
    return [(label, _legible(line)) for label, line in rows]


def _held_fixed(step: Term, random: Sequence[Term]) -> list[Term]:
    """The quantities under an expectation that were taken for constants, and so could be pulled out of it."""
    bodies = (n.args[0] for n in subterms(step, inside_binders=True) if n.op in ("expect", "variance"))
    known = frozenset().union(*map(magnitudes, random))
    found: dict[frozenset[str], Term] = {}
    for body in bodies:
        own = magnitudes(body) - known
        for node in subterms(body, inside_binders=True):
            if node.op in ("var", "apply") and magnitudes(node) <= own:
                found.setdefault(magnitudes(node), node)
    return list(found.values())


def _legible(line: Line) -> Line:
    """In plain text an opaque term is shown as it was written, rather than in the form that reads back."""
    return [
        Math(plain(filled), latex(part))
        if isinstance(part, Term) and (filled := fold(part, _filled)) is not part
        else part
        for part in parts(line)
    ]


def _filled(node: Term, args: list[Term]) -> Term:
    if node.op != "apply" or not is_opaque(template := node.args[0].value) or not args[1:]:
        return make(node.op, *args) if args else node
    texts = [(plain(arg).replace("`", ""), arg.op in ("add", "neg", "mul", "div")) for arg in args[1:]]
    written = filled_in(
        template[1:-1], [(text, f"({text})" if is_loose else text) for text, is_loose in texts]
    )
    return application(f"`{written}`")


def _premises(finding: Finding, place: Place, label: str) -> Rows:
    lines: list[Line] = [
        [fact.formula, Styled(f"  ({_source(fact, place)})", "dim")] for fact in finding.used
    ]
    unsaid: list[Line] = [listing(finding.added)] if finding.added else []
    return labelled(label, lines) + labelled("assuming", unsaid)


def _source(fact: Fact, place: Place) -> str:
    if not fact.place.line:
        return "given"
    return f"line {fact.place.line}" if fact.place.file == place.file else str(fact.place)
