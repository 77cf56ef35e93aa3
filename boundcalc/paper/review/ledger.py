"""The facts that are in scope at each point of a paper, and when each stops being so."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

from ...kernel.claim import is_whole
from ...kernel.terms import ONE, ZERO, Term
from .facts import Fact
from .outline import Mention, Scope, Sentence
from .premises import is_range
from .quantities import magnitudes, symbols
from .wording import Role

# How far back a step looks, which keeps the time linear in the length of a paper.
MAX_IN_SCOPE, MAX_NEARBY, MAX_HANDED = 150, 12, 40

_NEW_CASE = re.compile(
    r"\W*(?:otherwise|if not|in the (?:other|first|second|latter|former) case|case \w)", re.I
)
_SAME_CASE = re.compile(
    r"\W*(?:then|thus|hence|so|therefore|in th(?:is|at) case|it follows|we (?:then|thus))\b", re.I
)


class Ledger:
    def __init__(self) -> None:
        self.facts: dict[Scope, list[Fact]] = defaultdict(list)
        self.lapsed: dict[Scope, list[Fact]] = defaultdict(list)  # conditions that may still be meant
        self.definitions: dict[Term, Fact] = {}  # those that outlast their section, by `_key`
        self.by_symbol: dict[str, list[Term]] = defaultdict(list)
        self.labels: dict[str, list[Fact]] = defaultdict(list)
        self.cases: dict[Scope, list[Fact]] = defaultdict(list)  # each ends with all that was added since
        self.ranges: dict[Scope, list[Fact]] = defaultdict(list)  # each ends with what speaks of its variable
        self.opening: set[Scope] = set()  # where a case has begun with no formula, as by "otherwise"
        self.last: dict[Scope, Sentence] = {}

    def reach(self, mention: Mention, otherwise: bool) -> None:
        """Go on to a formula. A case ends with the sentences that argue from it."""
        scope, sentence = mention.scope, mention.sentence
        last = self.last.get(scope)
        self.last[scope] = sentence
        is_new = last is not None and last is not sentence
        goes_on = is_new and sentence.previous is last and _SAME_CASE.match(sentence.words)
        if otherwise or (is_new and not goes_on):
            self._end_cases(scope)
        if last is not sentence and _NEW_CASE.match(sentence.words):
            self._end_cases(scope)
            self.opening.add(scope)
        if is_new and last and last.paragraph != sentence.paragraph and scope.kind == "section":
            for fact in self.ranges.pop(scope, []):
                self._withdraw(scope, fact)

    def _end_cases(self, scope: Scope) -> None:
        facts, cases = self.facts[scope], self.cases.pop(scope, [])
        self.opening.discard(scope)
        start = next(
            (n for n in range(max(len(facts) - MAX_IN_SCOPE, 0), len(facts)) if facts[n] in cases), None
        )
        if start is not None and scope.kind != "theorem":  # the "if" of a theorem holds all through its proof
            self.lapsed[scope] += [fact for fact in facts[start:] if fact.role is not Role.ASSERTION]
            del facts[start:]

    def _withdraw(self, scope: Scope, old: Fact) -> None:
        """Take back a fact, and what was said after it of the same names."""
        facts = self.facts[scope]
        if old not in (recent := facts[-MAX_IN_SCOPE:]):
            return
        start = len(facts) - len(recent) + recent.index(old)
        names = symbols(old.head or old.formula) if old.head is None else magnitudes(old.head)
        kept = (f for f in facts[start + 1 :] if not symbols(f.formula) - f.general & names or f.is_lasting)
        facts[start:] = kept
        self.lapsed[scope].append(old)

    def add(self, fact: Fact, scope: Scope, lasting: bool = False, passing: bool = False) -> None:
        """A `lasting` fact outlives its section. Outside a proof, a `passing` one ends with its paragraph."""
        for old in self.facts[scope][-MAX_IN_SCOPE:]:
            if _replaces(fact, old):
                self._withdraw(scope, old)
        conditions = [old for old in self.visible(scope) if _restricts(old, fact)]
        on_indices = (c.formula for c in conditions if c.role is Role.CASE or not c.indices)
        fact = replace(fact, under=tuple(old.formula for old in conditions))
        if fact.head is not None and any(c.free & fact.general and not _is_domain(c) for c in on_indices):
            fact = replace(fact, general=frozenset())  # it defines only some members
        self.facts[scope].append(fact)
        if fact.role is Role.CASE or scope in self.opening:
            self.opening.discard(scope)
            self.cases[scope].append(fact)
        elif fact.role is Role.RANGE or passing:
            self.ranges[scope].append(fact)
        if lasting and (head := fact.head) is not None and not self.cases[scope]:
            key = head.args[0] if fact.general and head.args else head
            self.definitions[key] = fact
            self.by_symbol[key.value or head.args[0].value].append(key)

    def start_chapter(self) -> None:
        self.definitions = {key: fact for key, fact in self.definitions.items() if fact.is_lasting}

    def visible(self, scope: Scope) -> list[Fact]:
        """Nearest first. A proof sees the hypotheses of its theorem, and never the conclusion."""
        found: list[Fact] = []
        for around in scope.chain():
            facts = reversed(self.facts[around][-MAX_IN_SCOPE:])
            found += (
                f for f in facts if around is scope or around.kind == "proof" or f.role is not Role.ASSERTION
            )
        return found[:MAX_IN_SCOPE]

    def bearing_on(self, step: Term, scope: Scope, first: list[Fact]) -> tuple[Fact, ...]:
        """The facts that share a name with the step, or with a fact that does."""
        candidates = [*first, *self.visible(scope)]
        known, found = set(symbols(step)), dict[Fact, None]()
        for _ in range(3):
            defined = {name for fact in candidates if fact.head is not None for name in magnitudes(fact.head)}
            keys = (key for name in sorted(known - defined) for key in self.by_symbol.get(name, [])[-3:])
            candidates += reversed([self.definitions[key] for key in keys if key in self.definitions])
            found |= {fact: None for fact in candidates if symbols(fact.formula) & known}
            known = known.union(*(symbols(fact.formula) for fact in found))
        inner = [
            f
            for around in scope.chain()
            if around.kind != "section"
            for f in self.facts[around][-MAX_IN_SCOPE:]
        ]
        fresh = {f.subject for f in inner if f.role in (Role.RANGE, Role.HYPOTHESIS) and is_range(f)} - {None}
        # A lemma that says "fix t > 0" does not mean the t that was defined before it.
        kept = [
            f
            for f in dict.fromkeys(candidates)
            if f in found and (f.head not in fresh or f in inner or f in first)
        ]
        return tuple(f for n, f in enumerate(kept) if not any(_shadows(new, f) for new in kept[:n]))[
            :MAX_HANDED
        ]

    def nearby(self, scope: Scope) -> list[Fact]:
        return [fact for around in list(scope.chain())[:2] for fact in self.lapsed[around][-MAX_NEARBY:]]


def _replaces(new: Fact, old: Fact) -> bool:
    """A name that is defined again, or a variable that is given a new range, is a new one."""
    if new.role is Role.DEFINITION and new.head is not None:
        return old.head is new.head and old.role is not Role.ASSERTION
    is_requantified = new.role is old.role is Role.RANGE and new.place != old.place
    return is_requantified and is_range(new) and new.subject is not None and new.subject is old.subject


def _is_domain(condition: Term) -> bool:
    """Whether it only says what kind of thing an index is, as `a in A` and `t >= 1` do."""
    if condition.op == "member" or condition.op == "==" and condition is is_whole(condition.args[1]):
        return True
    return condition.op == ">=" and condition.args[1] in (ZERO, ONE)


def _shadows(new: Fact, old: Fact) -> bool:
    return new.role is old.role is Role.DEFINITION and new.head is not None and new.head is old.head


def _restricts(condition: Fact, fact: Fact) -> bool:
    """Whether a fact was said only of those values of its indices that meet a condition."""
    if condition.role is Role.ASSERTION or not condition.formula.free & fact.indices:
        return False
    if fact.role is Role.ASSERTION:
        return condition.role is not Role.DEFINITION or not condition.general
    return condition.role in (Role.RANGE, Role.CASE) or (is_range(condition) and not condition.indices)
