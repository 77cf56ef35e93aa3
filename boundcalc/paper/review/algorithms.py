"""The updates of an algorithm in a float, which the proofs after it take for definitions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...kernel.terms import Term
from .facts import Fact
from .reading import Passage, facts_in
from .roles import Role

_ARROW = re.compile(r"\\(?:gets|leftarrow)(?![A-Za-z])")


def updates(passages: Sequence[Passage]) -> list[Fact]:
    """Those of one float that give each member of a sequence a value, and that have no rival there.

    The line may stand in a branch, or a proof may be of another algorithm. So each is its own proviso.
    """
    assigned = [(fact, passage) for passage in passages for fact in _assignments(passage)]
    count = Counter(_sequence(fact) for fact, _ in assigned if fact.general)
    return [
        replace(fact, provisos=(fact.formula,))
        for fact, passage in assigned
        if fact.general and count[_sequence(fact)] == 1 and _is_update(fact, passage)
    ]


def _assignments(passage: Passage) -> list[Fact]:
    maths = passage.mention.maths
    texts = [x.written for x in passage.links if not x.continues] if maths.environment else [maths.text]
    found = (
        facts_in(_ARROW.sub("=", text), maths.place, Role.DEFINITION, passage.notation) for text in texts
    )
    return [fact for facts in found for fact in facts or () if fact.head is not None and fact.head.args]


def _sequence(fact: Fact) -> Term:
    return fact.formula.args[0].args[0]


def _is_update(fact: Fact, passage: Passage) -> bool:
    """An `=` may be a test, unless it gives the next member."""
    is_next = any(index.op == "add" for index in fact.formula.args[0].args[1:])
    return is_next or _ARROW.search(passage.mention.maths.text) is not None
