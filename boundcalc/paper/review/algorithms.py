"""The updates of an algorithm in a float, which the proofs after it take for definitions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...kernel.terms import Term
from .facts import Fact
from .outline import Scope
from .quantities import members, symbols
from .reading import Passage, facts_in
from .roles import Role

_ARROW = re.compile(r"\\(?:gets|leftarrow)(?![A-Za-z])")
_BRANCH = re.compile(r"\b(?:if|else|otherwise|unless)\b", re.IGNORECASE)


def float_of(scope: Scope) -> Scope | None:
    """The outermost one, since `algorithmic` stands inside `algorithm`."""
    floats = [around for around in scope.chain() if around.kind == "float"]
    return floats[-1] if scope.kind == "float" else None


def assigned(passages: Sequence[Passage]) -> set[Term]:
    """The sequences to which a float gives values."""
    return {_name(fact) for passage in passages for fact in _lines(passage) if _is_update(fact, passage)}


def updates(passages: Sequence[Passage]) -> list[Fact]:
    """Those that give each member of a sequence its one value, in an algorithm with no branch.

    A proof may still be of another algorithm, so each is its own proviso.
    """
    lines = [(fact, passage) for passage in passages for fact in _lines(passage)]
    has_test = any(f.formula.op != "==" and any(m.free for m in members(f.formula)) for f, _ in lines)
    if has_test or any(_BRANCH.search(passage.mention.sentence.words) for passage in passages):
        return []
    changes = [fact for fact, passage in lines if _is_update(fact, passage)]
    count = Counter(_name(fact) for fact in changes if fact.formula.args[0].free)
    overwritten = {_name(fact).value for fact in changes if fact.head is None}
    return [
        replace(fact, provisos=(fact.formula,))
        for fact in changes
        if fact.general and count[_name(fact)] == 1 and overwritten.isdisjoint(symbols(fact.formula))
    ]


def _lines(passage: Passage) -> list[Fact]:
    maths = passage.mention.maths
    texts = [x.written for x in passage.links if not x.continues] if maths.environment else [maths.text]
    equations = (_ARROW.sub("=", text) for text in texts)
    found = (facts_in(text, maths.place, Role.DEFINITION, passage.notation) for text in equations)
    return [fact for facts in found for fact in facts or ()]


def _name(fact: Fact) -> Term:
    left = fact.formula.args[0]
    return left.args[0] if left.args else left


def _is_update(fact: Fact, passage: Passage) -> bool:
    """An `=` may be a test, unless it gives the next member."""
    if fact.formula.op != "==" or (left := fact.formula.args[0]).op not in ("var", "apply"):
        return False
    is_next = any(index.op == "add" for index in left.args[1:])
    return is_next or bool(_ARROW.search(passage.mention.maths.text))
