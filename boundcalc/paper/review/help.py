"""What an author adds: `where` and `let`, and comments that start with `% boundcalc:`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...kernel.errors import InputError
from ...syntax import latex, read_any
from ...syntax.document import Directive, Document, Notice, Place
from ...syntax.elaborate.paper import Notation, readings
from ...syntax.read.parser import parse
from ...syntax.read.tokens import is_latex
from ...syntax.read.tree import Node
from .facts import Fact
from .outline import Mention, Scope
from .reading import facts_in
from .roles import Role

GIVEN = Place("", 0)
_DIRECTIVE = re.compile(r"(?:throughout\s+)?(assume|let|accept)\b[\s:]*(.*)", re.DOTALL)


@dataclass
class Help:
    facts: list[Fact] = field(default_factory=list)
    accepts: bool = False


class Helps:
    def __init__(self, where: Any, let: Any, document: Document) -> None:
        if let is not None and not isinstance(let, Mapping):
            raise InputError("let must map names to formulas")
        hypotheses = where if isinstance(where, list | tuple) else [] if where is None else [where]
        texts = [(_text(hypothesis), False) for hypothesis in hypotheses]
        texts += [(f"{_text(name)} = {_text(value)}", True) for name, value in (let or {}).items()]
        self.given = [
            (document.expand(t) if is_latex(t) else t, defines) for t, defines in texts if t.strip()
        ]
        self.lasting: dict[Scope, list[Directive]] = {}  # those that say `throughout`
        self.notices: dict[Notice, None] = {}
        self._given(Notation())  # for its errors

    def of(self, mention: Mention, notation: Notation) -> Help:
        found = Help()
        lasting = (directive for scope in mention.scope.chain() for directive in self.lasting.get(scope, []))
        for directive in (*mention.directives, *lasting):
            try:
                _read_directive(directive, notation, found)
            except InputError as error:
                self.notices[Notice(directive.place, f"this comment is not used: {cause(error)}")] = None
        found.facts += self._given(notation)
        return found

    def _given(self, notation: Notation) -> list[Fact]:
        return [fact for text, defines in self.given for fact in _facts(text, GIVEN, defines, notation)]


def cause(error: InputError) -> str:
    return str(error).partition("\n")[0]


def _read_directive(directive: Directive, notation: Notation, found: Help) -> None:
    match = _DIRECTIVE.fullmatch(directive.text)
    if match is None:
        raise InputError("after `boundcalc:` comes assume, let or accept, perhaps after throughout")
    if match[1] == "accept":
        found.accepts = True
    else:
        found.facts += _facts(match[2], directive.place, match[1] == "let", notation)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else latex(read_any(value))


def _facts(text: str, place: Place, defines: bool, notation: Notation) -> list[Fact]:
    tree: Node = parse(text.strip().rstrip("."))
    readings(tree, notation)  # for its error
    facts = facts_in(tree, place, Role.DEFINITION if defines else Role.HYPOTHESIS, notation)
    if not facts:
        raise InputError(f"{text} states no relation")
    if defines and any(fact.head is None for fact in facts):
        raise InputError(f"{text} defines nothing: write a name, =, and its value")
    return facts
