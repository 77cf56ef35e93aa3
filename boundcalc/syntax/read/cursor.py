"""A place in a list of tokens, and what the texts of one problem share while they are read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

from ...kernel.errors import InputError
from .source import error_at
from .spelling import CLOSERS, CLOSING, GREEK_NAMES, NAME_IT, SYMBOLS
from .tokens import Token, is_latex, tokenize

UNREADABLE = frozenset({"refused", "command", "word"})
_COMMANDS = GREEK_NAMES | {"ln"}
_LETTER_RUN = re.compile(r"(?:\\(?:text|math|operatorname)[a-z]*\s*|_)\{[^{}]*\}|\\[A-Za-z]+|([A-Za-z]{2,})")

Phrase = tuple[tuple[str, str], ...]


@dataclass
class Scope:
    """What the parser is told about the names in a problem, and what it notes about their use."""

    functions: set[str] = field(default_factory=set)  # defined by `let`
    phrases: dict[Phrase, str] = field(default_factory=dict)  # opaque quantities, and their names
    named: set[str] = field(default_factory=set)  # the names of the phrases that were met
    bare: set[str] = field(default_factory=set)  # seen other than before a bracket
    # Each of these holds the error to raise if the rest of the problem makes the reading doubtful.
    multiplied: dict[str, InputError] = field(default_factory=dict)  # h in h(1 - p)
    applied: dict[str, InputError] = field(default_factory=dict)  # W in W(1 + x)
    split: dict[str, str] = field(default_factory=dict)  # LaTeX's adjacent letters, and their text


def _significant(tokens: Sequence[Token]) -> list[int]:
    """The places of the tokens that tell phrases apart: x_{t} and x_t are the same."""
    idle: set[int] = set()
    for place in range(len(tokens) - 2):
        if tokens[place].kind == "{" and tokens[place + 2].kind == "}":
            idle |= {place, place + 2}
    return [place for place in range(len(tokens) - 1) if place not in idle]


def phrase_of(text: str, latex: bool) -> Phrase:
    tokens = tokenize(text, latex)
    return tuple(tokens[place][:2] for place in _significant(tokens))


def _with_phrases_named(tokens: list[Token], scope: Scope) -> list[Token]:
    for phrase in sorted(scope.phrases, key=len, reverse=True):
        places = _significant(tokens)
        spelt = tuple(tokens[place][:2] for place in places)
        found, at = [], 0
        while at < len(spelt):
            end = at + len(phrase)
            whole = spelt[at:end] == phrase and "_" not in (
                spelt[at - 1][0],
                tokens[places[end - 1] + 1].kind,
            )
            if whole:
                found.append((places[at], places[end - 1]))
            at = end if whole else at + 1
        for first, last in reversed(found):
            kinds = [token.kind for token in tokens[first : last + 1]]
            last += kinds.count("{") > kinds.count("}")
            first -= kinds.count("{") < kinds.count("}")
            name = scope.phrases[phrase]
            scope.named.add(name)
            tokens[first : last + 1] = [
                tokens[first]._replace(kind="phrase", text=name, end=tokens[last].end)
            ]
    return tokens


def _unknown_command(command: str) -> str:
    if command.startswith("\\begin"):
        return f"unsupported: {command}; check each case by itself, under its own hypotheses"
    close = get_close_matches(command[:40], [s for s in SYMBOLS if s.startswith("\\")], n=1, cutoff=0.8)
    hint = f"did you mean {close[0]}?" if close else "if it is a macro, write out what it stands for"
    return f"unknown command: {command}; {hint}"


class Cursor:
    def __init__(self, text: str, scope: Scope | None = None, latex: bool = False) -> None:
        self.text = text
        self.scope = scope or Scope()
        self.latex = latex or is_latex(text)
        self.tokens = _with_phrases_named(tokenize(text, self.latex), self.scope)
        self.place = 0
        self.token = self.tokens[0]
        if self.latex:
            for run in filter(None, _LETTER_RUN.findall(text)):
                self.scope.split.setdefault(run, text)

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.place + ahead, len(self.tokens) - 1)]

    @property
    def previous(self) -> Token:
        return self.tokens[self.place - 1]

    def advance(self) -> Token:
        token = self.token
        if token.kind != "end":
            self.place += 1
            self.token = self.tokens[self.place]
        return token

    def accept(self, *kinds: str) -> bool:
        """Step over the next tokens if they are of these kinds, in this order."""
        if self.token.kind != kinds[0]:
            return False
        if len(kinds) > 1 and any(self.peek(i).kind != k for i, k in enumerate(kinds)):
            return False
        for _ in kinds:
            self.advance()
        return True

    def expect(self, kind: str, form: str) -> Token:
        if self.token.kind != kind:
            raise self.unexpected() if self.token.kind in UNREADABLE else self.error(f"expected {form}")
        return self.advance()

    def close(self, opening: Token) -> None:
        if not self.accept(CLOSING.get(opening.kind, "|")):
            is_alone = opening.kind in CLOSING and self.tokens.index(opening) not in self._partners
            if self.token.kind in ("end", *CLOSERS) or (is_alone and self.token.kind == "rel"):
                raise self.error(f"unbalanced bracket: {self.spelt(opening)} is never closed", opening)
            raise self.unexpected()

    @cached_property
    def _partners(self) -> dict[int, int]:
        """The place of the bracket that closes each opening one."""
        partners, still_open = {}, []
        for place, token in enumerate(self.tokens):
            if token.kind in CLOSING:
                still_open.append(place)
            elif token.kind in CLOSERS and still_open:
                partners[still_open.pop()] = place
        return partners

    def ahead(self, skip: int = 0) -> Iterator[str]:
        """The kinds of token from `skip` places on to the end of their bracket, less inner contents."""
        place = self.place + skip
        while place < len(self.tokens) and (kind := self.tokens[place].kind) not in CLOSERS:
            yield kind
            if kind in CLOSING:
                place = self._partners.get(place, len(self.tokens))
            place += 1

    def spelt(self, first: Token, last: Token | None = None) -> str:
        return self.text[first.start : (last or first).end]

    def error(self, message: str, first: Token | None = None, last: Token | None = None) -> InputError:
        first = first or self.token
        return error_at(self.text, first.start, (last or first).end, message)

    def unexpected(self) -> InputError:
        kind, spelt = self.token.kind, self.spelt(self.token)
        if kind == "refused":
            return self.error(self.token.text)
        if kind == "command":
            return self.error(_unknown_command(self.token.text))
        if kind in CLOSERS:
            return self.error(f"unbalanced bracket: {spelt} closes nothing")
        messages = {
            "norm": f"unsupported: a norm; {NAME_IT}, or write |x| for an absolute value",
            "word": f"ambiguous: the name \\{spelt if spelt in _COMMANDS else f'mathrm{{{spelt}}}'}, or the"
            f" product {'*'.join(spelt)} as LaTeX prints it",
            "dots": "unsupported: dots; write a sum as sum(term, k, lo, hi)",
            "inf": "unsupported: infinity stands only at the end of a sum or an interval",
            "set": f"unexpected {spelt}: a set stands only after 'in'",
            "for": f"unexpected '{spelt}': hypotheses go in `where`",
            "end": "missing operand: the formula ends too soon",
        }
        return self.error(messages.get(kind, f"unexpected '{spelt}'"))
