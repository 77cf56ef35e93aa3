"""What an author adds: `where` and `let`, and comments that start with `% boundcalc:`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...kernel.errors import InputError
from ...syntax import latex, read_any
from ...syntax.document import Directive, Document, Place
from ...syntax.elaborate.paper import Notation, readings
from ...syntax.read.parser import parse
from ...syntax.read.tokens import is_latex
from ...syntax.read.tree import Node
from .facts import Fact
from .reading import facts_in
from .wording import Role

GIVEN = Place("", 0)
_DIRECTIVE = re.compile(r"(?:throughout\s+)?(assume|let|accept)\b[\s:]*(.*)", re.DOTALL)


@dataclass
class Help:
    facts: list[Fact] = field(default_factory=list)
    accepts: bool = False


def read_directive(directive: Directive, notation: Notation, found: Help) -> None:
    match = _DIRECTIVE.fullmatch(directive.text)
    if match is None:
        raise InputError(
            "after `boundcalc:` comes assume, let or accept, and before that may come throughout"
        )
    if match[1] == "accept":
        found.accepts = True
    else:
        found.facts += _facts(match[2], directive.place, match[1] == "let", notation)


def given_facts(where: Any, let: Any, document: Document, notation: Notation) -> list[Fact]:
    if let is not None and not isinstance(let, Mapping):
        raise InputError("let must map names to formulas")
    hypotheses = where if isinstance(where, list | tuple) else [] if where is None else [where]
    texts = [(_text(hypothesis), False) for hypothesis in hypotheses]
    texts += [(f"{_text(name)} = {_text(value)}", True) for name, value in (let or {}).items()]
    expanded = ((document.expand(text) if is_latex(text) else text, defines) for text, defines in texts)
    return [
        fact for text, defines in expanded if text.strip() for fact in _facts(text, GIVEN, defines, notation)
    ]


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
