r"""A paper's own commands: `\newcommand`, `\def`, `\DeclareMathOperator` and `\DeclarePairedDelimiter`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ...kernel.errors import InputError
from ..limits import MAX_LENGTH, MAX_MACRO_USES
from .layout import argument_at, unbraced

_DEFINITION = re.compile(
    r"\\((?:new|renew|provide)command|DeclareRobustCommand|def|DeclareMathOperator|DeclarePairedDelimiter)\*?"
    r"\s*(?:\{\s*(\\[A-Za-z]+)\s*\}|(\\[A-Za-z]+))"
    r"((?:#[1-9])*)\s*(?:\[([0-9])\])?\s*(?:\[([^][]*)\])?"
)
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")
_TWO_ARGUMENTS = re.compile(r"\\[dtc]?(?:frac|binom)(?![A-Za-z])")
_OPTION = re.compile(r"\s*\[([^][]*)\]")


class _Macro(NamedTuple):
    body: str
    arity: int = 0
    default: str | None = None  # of its first argument, if that is optional
    may_be_starred: bool = False


@dataclass
class Macros:
    known: dict[str, _Macro] = field(default_factory=dict)
    _replaced: list[tuple[int, str, _Macro]] = field(default_factory=list)  # in the latest text, and where

    def learn(self, text: str) -> str:
        """Take in the definitions, and give back the text with them blanked out."""
        pieces, done, self._replaced = [], 0, []
        while match := _DEFINITION.search(text, done):
            kind, name = match[1], match[2] or match[3]
            start, end = argument_at(text, match.end())
            body = unbraced(text[start:end])
            if name in self.known:
                self._replaced.append((match.start(), name, self.known[name]))
            if kind == "DeclareMathOperator":
                self.known[name] = _Macro(rf"\operatorname{{{body}}}")
            elif kind == "DeclarePairedDelimiter":
                start, end = argument_at(text, end)
                self.known[name] = _Macro(f"{body} #1 {unbraced(text[start:end])}", 1, None, True)
            elif kind != "providecommand" or name not in self.known:
                self.known[name] = _Macro(body, int(match[5] or len(match[4]) // 2), match[6])
            pieces += [text[done : match.start()], re.sub(r"[^\n]", " ", text[match.start() : end])]
            done = end
        return "".join([*pieces, text[done:]])

    def at(self, place: int) -> Macros:
        """As they stood at a place in the latest text, before any later redefinition."""
        earlier = {name: macro for where, name, macro in reversed(self._replaced) if where > place}
        return Macros(self.known | earlier) if earlier else self

    def expand(self, text: str) -> str:
        place, uses = 0, 0
        while match := _COMMAND.search(text, place):
            place = match.end()
            if match[0] in self.known:
                uses += 1
                if uses > MAX_MACRO_USES or len(text) > MAX_LENGTH:
                    raise InputError(f"too large: the macro {match[0]} expands without end, or too far")
                macro = self.known[match[0]]
                if not macro.arity and _is_argument(text, match.start()):
                    macro = macro._replace(body=f"{{{macro.body}}}")
                text = text[: match.start()] + _applied(macro, text, match.end())
                place = match.start()
        return text


def _is_argument(text: str, place: int) -> bool:
    r"""Whether the command here is by itself an argument, as in `\frac1\total`."""
    for fraction in _TWO_ARGUMENTS.finditer(text, max(place - 400, 0), place):
        start, end = argument_at(text, fraction.end())
        if start == place or (end <= place and not text[end:place].strip()):
            return True
    return False


def _applied(macro: _Macro, text: str, place: int) -> str:
    """The macro's body with the arguments found at `place`, and then the rest of the text."""
    arguments = []
    if macro.may_be_starred:
        size = _OPTION.match(text, place)
        place = size.end() if size else place + text.startswith("*", place)
    if macro.default is not None:
        option = _OPTION.match(text, place)
        arguments.append(option[1] if option else macro.default)
        place = option.end() if option else place
    while len(arguments) < macro.arity:
        start, place = argument_at(text, place)
        arguments.append(unbraced(text[start:place]))
    numbered = {f"#{number}": f" {argument} " for number, argument in enumerate(arguments, 1)}
    return f" {re.sub('#[1-9]', lambda use: numbered.get(use[0], use[0]), macro.body)} {text[place:]}"
