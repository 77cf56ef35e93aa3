"""The facts that a step has from its own display and sentence, and from the displays that it refers to."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...kernel.claim import is_whole
from ...syntax.document import Place
from ...syntax.read.displays import Condition, Link
from .facts import Fact
from .ledger import Ledger
from .outline import Scope, Sentence, references
from .reading import Passage, facts_in, subjects_of
from .wording import Role

MAX_IN_SENTENCE, MAX_EXCUSES = 20, 20


class Surroundings:
    def __init__(self, passages: Iterable[Passage], ledger: Ledger) -> None:
        self.ledger = ledger
        self.sentences: dict[Sentence | None, list[Passage]] = {}
        for passage in passages:
            self.sentences.setdefault(passage.mention.sentence, []).append(passage)
        self.places = {passage: n for group in self.sentences.values() for n, passage in enumerate(group)}

    def beside(self, passage: Passage) -> list[Fact]:
        """What the rest of its sentence adds: "where ...", "for all ...", "since ..."."""
        start, found = self.places[passage] + 1, list[Fact]()
        for later in self.sentences[passage.mention.sentence][start : start + MAX_IN_SENTENCE]:
            if later.role in (Role.ASSERTION, Role.GOAL):
                break
            found += later.facts or ()
        return found

    def nearby(self, passage: Passage) -> list[Fact]:
        """Conditions that may be meant for it, though nothing says so."""
        sentence = passage.mention.sentence
        groups = (self.sentences.get(s, [])[:MAX_IN_SENTENCE] for s in (sentence, sentence.following))
        others = (p for group in groups for p in group if p is not passage and p.role is not Role.ASSERTION)
        conditions = [fact for other in others for fact in other.facts or ()]
        return [*conditions, *reversed(self.ledger.nearby(passage.mention.scope))][:MAX_EXCUSES]

    def cited(self, words: str, scope: Scope) -> list[Fact]:
        """The displays that the words refer to, other than a statement that is being proved."""
        theorems = (around for around in list(scope.chain())[1:] if around.kind == "theorem")
        stated = (f for theorem in theorems for f in self.ledger.facts[theorem] if f.role is Role.ASSERTION)
        proving = {step for fact in stated for step in fact.steps}
        cited = (fact for label in references(words) for fact in self.ledger.labels.get(label, []))
        return [fact for fact in cited if fact.steps.isdisjoint(proving)]


def condition_facts(condition: Condition, place: Place, passage: Passage) -> list[Fact] | None:
    """None if it cannot be read."""
    facts = facts_in(condition.tree, place, Role.HYPOTHESIS, passage.notation)
    wholes = subjects_of(condition.tree, passage.notation) if condition.word == "integer" else []
    return None if facts is None else facts + [Fact(is_whole(x), place, Role.HYPOTHESIS) for x in wholes]


def remarked(link: Link, place: Place, passage: Passage) -> list[Fact]:
    texts = (text for remark in link.remarks for text in re.findall(r"\$([^$]+)\$", remark))
    return [fact for text in texts for fact in facts_in(text, place, Role.REASON, passage.notation) or ()]
