"""The facts that a step has from its own display and sentence, and from the displays that it refers to."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from ...kernel.claim import is_whole
from ...kernel.terms import ONE, ZERO, Term
from ...syntax.document import Place
from ...syntax.elaborate.arrays import key_of
from ...syntax.read.displays import Condition, Link
from .facts import Fact
from .ledger import Ledger
from .outline import Scope, Sentence, references
from .reading import Passage, facts_in, subjects_of
from .roles import Role, is_antecedent
from .wording import starts_a_clause

MAX_IN_SENTENCE, MAX_EXCUSES = 20, 20
_TO_PROVE = re.compile(
    r"\b(?:(?:to|we(?:\s+\w+)?)\s+(?:see|prove|show|establish|verify)|proof\s+of|unlike|although)"
    r"\s+(?:that\s+|why\s+)?(?:the\s+)?(?:(?:in)?eq\w*\.?\s*|bound\s*)?\(?\\ref\{[^{}]*\}",
    re.IGNORECASE,
)


class Surroundings:
    def __init__(self, passages: Iterable[Passage], ledger: Ledger) -> None:
        self.ledger = ledger
        self.sentences: dict[Sentence | None, list[Passage]] = {}
        for passage in passages:
            self.sentences.setdefault(passage.mention.sentence, []).append(passage)
        self.places = {passage: n for group in self.sentences.values() for n, passage in enumerate(group)}

    def beside(self, passage: Passage) -> list[Fact]:
        """What the rest of its sentence adds: "where ...", "for all ...", "since ..."."""
        found = [fact for later in self.following(passage) for fact in later.facts or ()]
        return found + self._antecedent(passage)

    def following(self, passage: Passage) -> list[Passage]:
        """The formulas after it, up to the next statement of its sentence."""
        start, found = self.places[passage] + 1, list[Passage]()
        for later in self.sentences[passage.mention.sentence][start : start + MAX_IN_SENTENCE]:
            if later.role in (Role.ASSERTION, Role.GOAL) or starts_a_clause(later.mention, not found):
                break
            found.append(later)
        return found

    def conditions_on(self, passage: Passage) -> list[Fact]:
        """Those without which it is not asserted, as in "[step] whenever x > 0"."""
        if passage.role is Role.DEFINITION and not self._is_by_cases(passage):
            return []  # they only say where the name exists
        found, is_restricted = self._antecedent(passage), False
        for later in self.following(passage) if passage.role not in (Role.RANGE, Role.CASE) else ():
            if later.role in (Role.DEFINITION, Role.REASON):
                break
            is_restricted |= later.role in (Role.RANGE, Role.CASE)
            found += (later.facts or ()) if is_restricted else ()
        return found

    def _is_by_cases(self, passage: Passage) -> bool:
        sentence = passage.mention.sentence
        heads = {key_of(fact.head) for fact in passage.facts or () if fact.head}
        others = (p for p in self.sentences[sentence][:MAX_IN_SENTENCE] if p is not passage)
        return bool(re.search("otherwise|elsewhere", sentence.words)) or any(
            f.head and key_of(f.head) in heads for p in others for f in p.facts or ()
        )

    def preceding(self, passage: Passage) -> Passage | None:
        place = self.places[passage]
        return self.sentences[passage.mention.sentence][place - 1] if place else None

    def _antecedent(self, passage: Passage) -> list[Fact]:
        last = self.preceding(passage)
        if not (last and last.role is Role.GOAL and is_antecedent(last.mention)):
            return []
        return [replace(fact, role=Role.CASE) for fact in last.facts or ()]

    def nearby(self, passage: Passage) -> list[Fact]:
        """Conditions that may be meant for it, though nothing says so."""
        sentence = passage.mention.sentence
        groups = (self.sentences.get(s, [])[:MAX_IN_SENTENCE] for s in (sentence, sentence.following))
        others = [p for group in groups for p in group if p is not passage]
        conditions = [
            fact
            for other in others
            for fact in other.facts or ()
            if other.role is not Role.ASSERTION or (other.tree and _is_degenerate(fact.formula))
        ]
        return [*conditions, *reversed(self.ledger.nearby(passage.mention.scope))][:MAX_EXCUSES]

    def cited(self, words: str, scope: Scope) -> list[Fact]:
        """The displays that the words refer to, other than a statement that is being proved."""
        theorems = (around for around in list(scope.chain())[1:] if around.kind == "theorem")
        stated = (f for theorem in theorems for f in self.ledger.facts[theorem] if f.role is Role.ASSERTION)
        proving = {step for fact in stated for step in fact.steps}
        cited = (
            fact
            for label in references(_TO_PROVE.sub("", words))
            for fact in self.ledger.labels.get(label, [])
        )
        return [fact for fact in cited if fact.steps.isdisjoint(proving)]


def _is_degenerate(formula: Term) -> bool:
    """A step that holds only if "x = y" or "c = 0" may be there to show just that."""
    if formula.op == "or":
        return all(map(_is_degenerate, formula.args))
    return (
        formula.op == "=="
        and formula.args[0].op == "var"
        and (formula.args[1].op == "var" or formula.args[1] in (ZERO, ONE))
    )


def condition_facts(condition: Condition, place: Place, passage: Passage) -> list[Fact] | None:
    """None if it cannot be read."""
    facts = facts_in(condition.tree, place, Role.HYPOTHESIS, passage.notation)
    wholes = subjects_of(condition.tree, passage.notation) if condition.word == "integer" else []
    return None if facts is None else facts + [Fact(is_whole(x), place, Role.HYPOTHESIS) for x in wholes]


def remarked(link: Link, place: Place, passage: Passage) -> list[Fact]:
    texts = (text for remark in link.remarks for text in re.findall(r"\$([^$]+)\$", remark))
    return [fact for text in texts for fact in facts_in(text, place, Role.REASON, passage.notation) or ()]
