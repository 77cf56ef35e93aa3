"""One pass down a paper, which turns each relation sign into a question and each statement into a fact."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Any

from ...kernel.errors import InputError
from ...kernel.terms import RELATIONS, Term
from ...syntax.document import Document, Notice, Place
from ...syntax.elaborate.paper import MAX_READINGS, Notation, readings
from ...syntax.read.displays import Link
from ...syntax.read.spelling import DEFINING
from ...syntax.read.tree import Node
from .facts import Fact
from .findings import Finding, Question, Step
from .help import Help, given_facts, read_directive
from .ledger import Ledger
from .outline import Mention, Scope, outline, references
from .quantities import symbols
from .reading import Passage, facts_in, parameters, read_passages
from .rounds import Entry, ends_of
from .wording import Role, cites_a_reason, ends_a_case, explanation, is_loose, restricts

_DECLARATIONS = ("in", "to", r"\sim", r"\mapsto", r"\gets", r"\leftarrow")
_ASSUMING = (Role.DEFINITION, Role.HYPOTHESIS, Role.CASE, Role.RANGE)


@dataclass
class Paper:
    entries: list[Entry] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    inline_unread: int = 0


def collect(document: Document, where: Any = None, let: Any = None) -> Paper:
    found = outline(document)
    passages = read_passages([entry for entry in found.entries if isinstance(entry, Mention)])
    collector = _Collector(passages, document, where, let)
    for entry in found.entries:
        if isinstance(entry, Mention):
            collector.visit(passages[entry])
        else:
            collector.help_with(*entry)
    collector.paper.notices += [Notice(d.place, "no display follows this comment") for d in found.stray]
    return collector.paper


class _Collector:
    def __init__(self, passages: dict[Mention, Passage], document: Document, where: Any, let: Any) -> None:
        self.paper, self.ledger = Paper(), Ledger()
        self.sentences: dict[object, list[Passage]] = {}
        for passage in passages.values():
            self.sentences.setdefault(passage.mention.sentence, []).append(passage)
        self.document, self.where, self.let = document, where, let
        self.notation = Notation()
        self.given = given_facts(where, let, document, self.notation)
        self.helps: dict[Scope, list[tuple[Any, Help | None]]] = {}
        self.unread: dict[Scope, set[str]] = {}  # the names in hypotheses that were not read
        self.chain: list[int] = []

    def help_with(self, directive: Any, scope: Scope) -> None:
        self.helps.setdefault(scope, []).append((directive, None))

    def visit(self, passage: Passage) -> None:
        mention = passage.mention
        if passage.notation is not self.notation:
            self.notation = passage.notation
            self.ledger.start_chapter(keep_all=False)
            self.given = given_facts(self.where, self.let, self.document, self.notation)
        self.ledger.reach(mention, ends_a_case(mention))
        is_step = mention.scope.kind == "proof" and passage.role in (Role.ASSERTION, Role.REASON)
        if mention.maths.environment or is_step:
            self._steps(passage)
        if not mention.maths.environment:
            self._inline(passage, is_step)

    def _inline(self, passage: Passage, is_step: bool) -> None:
        scope = passage.mention.scope
        if passage.facts is None:
            self.unread.setdefault(scope, set()).update(passage.names if passage.role in _ASSUMING else ())
        for fact in passage.facts or ():
            if passage.role is Role.GOAL or not passage.is_clear:
                self.ledger.lapsed[scope].append(fact)
            elif not is_step or fact.formula.op not in RELATIONS or len(passage.links) == 0:
                self._record(fact, passage)

    def _record(self, fact: Fact, passage: Passage) -> None:
        scope = passage.mention.scope
        if fact.role is Role.RANGE and fact.head is not None:
            fact = replace(fact, role=Role.CASE)  # "for t = 0"
        is_named = (
            fact.role is Role.DEFINITION and fact.head is not None and bool(symbols(fact.formula.args[1]))
        )
        if scope.kind == "assumption" and fact.role in (Role.ASSERTION, Role.HYPOTHESIS) and scope.parent:
            self.ledger.add(replace(fact, role=Role.HYPOTHESIS), scope.parent)
        elif scope.kind == "definition":
            self.ledger.add(replace(fact, is_lasting=is_named), scope, lasting=is_named)
        else:
            self.ledger.add(fact, scope, lasting=is_named and scope.kind == "section")

    def _steps(self, passage: Passage) -> None:
        mention, entries = passage.mention, self.paper.entries
        is_inline = not mention.maths.environment
        help_ = self._help(mention)
        beside = self._beside(passage)
        links = [link for link in passage.links if link.is_comparison or not is_inline]
        made: list[tuple[Link, int]] = []
        for link in links:
            entry = self._entry(link, passage, help_, beside)
            if is_inline and entry.question is None:
                self.paper.inline_unread += entry.step.finding.standing == "unread"
                continue
            number = len(entries)
            entries.append(entry)
            if link.role == "step":
                self.chain = [*self.chain, number] if link.continues else [number]
                made.append((link, number))
                for member in self.chain[-_LONGEST_CHAIN:]:
                    entries[member] = replace(entries[member], chain=tuple(self.chain[-_LONGEST_CHAIN:]))
                self._remember(link, number, passage)

    def _help(self, mention: Mention) -> Help:
        found = Help()
        directives = [d for scope in mention.scope.chain() for d, _ in self.helps.get(scope, [])]
        for directive in (*mention.directives, *directives):
            try:
                read_directive(directive, self.notation, found)
            except InputError as error:
                notice = Notice(directive.place, f"this comment is not used: {str(error).splitlines()[0]}")
                self.paper.notices += [notice] * (notice not in self.paper.notices)
        return found

    def _beside(self, passage: Passage) -> list[Fact]:
        """What the rest of its sentence adds: "where ...", "for all ...", "since ..."."""
        sentence = self.sentences[passage.mention.sentence]
        place = sentence.index(passage)
        found: list[Fact] = []
        for later in sentence[place + 1 : place + 12]:
            if later.role in (Role.ASSERTION, Role.GOAL):
                break
            found += later.facts or ()
        return found

    def _entry(self, link: Link, passage: Passage, help_: Help, beside: list[Fact]) -> Entry:
        mention = passage.mention
        place, is_inline = mention.maths.place_at(link.offset), not mention.maths.environment

        def final(standing: str, reason: str, statement: Term | None = None) -> Entry:
            return Entry(Step(place, link.written, is_inline, Finding(standing, reason, statement)))

        assumption = "accepted by a comment" if help_.accepts else _assumption(link, passage)
        if not link.is_comparison and (assumption or link.sign in _DECLARATIONS):
            return final("assumed", assumption or "a declaration")
        try:
            if link.formula is None:
                raise InputError(link.error)
            terms = readings(link.formula, self.notation)
        except InputError as error:
            return final(
                "assumed" if help_.accepts else "unread", assumption if help_.accepts else _cause(error)
            )
        if assumption:
            return final("assumed", assumption, terms[0])
        conditions = [facts_in(tree, place, Role.HYPOTHESIS, self.notation) for _, tree in link.conditions]
        words = " ".join([explanation(mention), *link.remarks])
        first = [*help_.facts, *self.given, *(f for facts in conditions for f in facts or ()), *beside]
        first += self._from_remarks(link, place) + self._cited(words, mention.scope)
        facts = self.ledger.bearing_on(terms[0], mention.scope, first)
        own_chain = self.chain if link.continues else []
        is_stated = mention.scope.kind == "theorem"
        unread = self.unread.get(mention.scope, set())
        question = Question(
            tuple(terms),
            self.notation,
            tuple(fact for fact in facts if fact.steps.isdisjoint(own_chain)),
            tuple(self._nearby(passage)),
            is_stated=is_stated,
            is_claimed=passage.role in (Role.ASSERTION, Role.REASON, Role.DEFINITION)
            and mention.scope.kind not in ("definition", "assumption"),
            may_define=not link.continues and terms[0].op == "==" and terms[0].args[0].op in ("var", "apply"),
            continues=link.continues,
            is_inline=is_inline or link.role == "reason",
            cites=cites_a_reason(words)
            or bool(link.remarks and cites_a_reason("by " + " ".join(link.remarks))),
            is_guarded=bool(link.doubt)
            or len(terms) >= MAX_READINGS  # some were left out
            or None in conditions
            or is_loose(words)
            or any(map(restricts, link.remarks))
            or (is_stated and not unread.isdisjoint(terms[0].free)),
        )
        return replace(final("unknown", "interrupted", terms[0]), question=question)

    def _from_remarks(self, link: Link, place: Place) -> list[Fact]:
        found: list[Fact] = []
        for remark in link.remarks:
            for text in re.findall(r"\$([^$]+)\$", remark):
                found += facts_in(text, place, Role.REASON, self.notation) or ()
        return found

    def _cited(self, words: str, scope: Scope) -> list[Fact]:
        """The displays that the words refer to, other than a statement that is being proved."""
        own = {
            fact
            for around in list(scope.chain())[1:]
            if around.kind == "theorem"
            for fact in self.ledger.facts[around]
        }
        proving = {step for fact in own if fact.role is Role.ASSERTION for step in fact.steps}
        cited = (fact for label in references(words) for fact in self.ledger.labels.get(label, []))
        return [fact for fact in cited if fact.steps.isdisjoint(proving)]

    def _nearby(self, passage: Passage) -> list[Fact]:
        sentence = passage.mention.sentence
        later = [
            p
            for s in (sentence, sentence.following)
            for p in self.sentences.get(s, [])[:20]
            if p is not passage
        ]
        conditions = [fact for p in later if p.role is not Role.ASSERTION for fact in p.facts or ()]
        return [*conditions, *reversed(self.ledger.nearby(passage.mention.scope))][:20]

    def _remember(self, link: Link, number: int, passage: Passage) -> None:
        """A step is a fact for those after it, and so is the relation between the ends of its chain."""
        entries = self.paper.entries
        step = entries[number].step
        statement, is_assumed = step.finding.statement, entries[number].question is None
        if statement is None or link.doubt or passage.role is Role.GOAL or not passage.is_clear:
            return
        role = passage.role if is_assumed and passage.role in _ASSUMING else Role.ASSERTION
        defines = is_assumed and passage.mention.scope.kind == "definition" and role is Role.ASSERTION
        role = Role.DEFINITION if link.sign in DEFINING or defines else role
        tree: Node | None = link.stated
        facts = facts_in(tree, step.place, role, self.notation, passage.general, link) if tree else None
        facts = [replace(fact, steps=frozenset({number})) for fact in facts or ()]
        if passage.mention.scope.kind == "section" and role is Role.ASSERTION:
            facts = [replace(f, general=f.general | parameters(f.formula)) if f.head else f for f in facts]
        if len(self.chain) > 1 and not link.conditions:
            facts += self._ends(step.place)
        for fact in facts:
            self._record(replace(fact, is_lasting=link.sign in DEFINING), passage)
        labels = [link.label] if link.label else []
        for label in labels or [x.label for x in passage.links if x.label][-1:]:
            self.ledger.labels[label] += facts

    def _ends(self, place: Place) -> list[Fact]:
        chain = self.chain[-_LONGEST_CHAIN:]
        ends = ends_of([self.paper.entries[number].step.finding.statement for number in chain])
        return [] if ends is None else [Fact(ends, place, Role.ASSERTION, steps=frozenset(chain))]


_LONGEST_CHAIN = 40


def _cause(error: InputError) -> str:
    return str(error).partition("\n")[0]


def _assumption(link: Link, passage: Passage) -> str:
    """Why the link is no claim, if it is none."""
    role, kind = passage.role, passage.mention.scope.kind
    if link.sign in DEFINING:
        return Role.DEFINITION.value
    if link.role == "condition":
        return "a condition on a step"
    if kind == "float":
        return "part of an algorithm or a figure"
    if link.continues:
        return ""
    if kind in ("definition", "assumption"):
        return f"part of {'a' if kind == 'definition' else 'an'} {kind}"
    return role.value if role in _ASSUMING and passage.mention.maths.environment else ""
