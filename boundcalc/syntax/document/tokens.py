"""TeX's tokens, each with its place, and the stream from which commands take their arguments."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

VERBATIM = "verbatim|Verbatim|lstlisting|minted|comment|filecontents|alltt|pycode|sagesilent"

_TOKEN = re.compile(
    rf"""(?P<hidden>\\begin\s*\{{(?P<name>(?:{VERBATIM})\*?)\}}.*?(?:\\end\s*\{{(?P=name)\}}|\Z)
        |\\(?:verb\*?|lstinline)(?P<fence>[^\w\s{{\[])[^\n]*?(?P=fence)
        |\\(?:url|href|nolinkurl)\{{[^{{}}\n]*\}})
    |(?P<word>\\[A-Za-z@]+)(?:[ \t]*\n(?![ \t]*\n))?[ \t]*
    |%+[ \t]*boundcalc:(?P<directive>[^\n]*)(?:\n(?![ \t]*\n)[ \t]*)?
    |(?P<comment>%[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?)
    |(?P<space>\s+)
    |\\.|[A-Za-z]+|.""",
    re.DOTALL | re.VERBOSE,
)
DIRECTIVE, FAULT = "%", "!!"  # no token of TeX's starts like these
END_OF_FILE = r"\ end of file"


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.file else f"line {self.line}"


class Token(NamedTuple):
    """A command, a run of letters, or one character. One from a macro's body has the place of its use."""

    text: str
    place: Place
    depth: int = 0  # of the macros that produced it


def tokenise(text: str, file: str = "") -> list[Token]:
    tokens, place = [], Place(file, 1)
    for match in _TOKEN.finditer(text):
        kind, whole = match.lastgroup, match[0]
        breaks = whole.count("\n")
        if kind is None:
            tokens.append(Token("\\ " if breaks else whole, place))
        elif kind == "word":
            tokens.append(Token(match[kind], place))
        elif kind == "space":
            tokens.append(Token(r"\par" if breaks > 1 else " ", place))
        elif kind == "directive":
            tokens.append(Token(DIRECTIVE + match[kind].strip(), place))
        if breaks:
            place = Place(file, place.line + breaks)
    return tokens


def is_command(text: str) -> bool:
    return text[0] == "\\" or text == "~"


def needs_space(before: str, after: str) -> bool:
    r"""Whether two tokens would run together, as `\le` and `x` would."""
    return before[0] == "\\" and before[-1].isalpha() and (after[0].isalpha() or after[0] == "@")


def spelt(tokens: Iterable[Token]) -> str:
    parts = [" "]
    for token in tokens:
        parts += [" ", token.text] if needs_space(parts[-1], token.text) else [token.text]
    return "".join(parts).strip()


class Stream:
    """The tokens still to be read. An expansion or an input file is pushed on to the front."""

    def __init__(self, tokens: list[Token]) -> None:
        self.waiting = tokens[::-1]
        self.directives: list[Token] = []  # those passed since the reader last took them

    def push(self, tokens: list[Token]) -> None:
        self.waiting += reversed(tokens)

    def next(self) -> Token | None:
        while self.waiting:
            token = self.waiting.pop()
            if token.text[0] != DIRECTIVE:
                return token
            self.directives.append(token)
        return None

    def single(self) -> Token | None:
        """The next token, where a run of letters counts as its first."""
        token = self.next()
        if token and len(token.text) > 1 and token.text[0].isalpha():
            self.waiting.append(token._replace(text=token.text[1:]))
            return token._replace(text=token.text[0])
        return token

    def peek(self) -> str:
        """The text of the next token that is no space, or "" at the end."""
        return next((t.text for t in reversed(self.waiting) if t.text[0] not in (" ", DIRECTIVE)), "")

    def skip_spaces(self) -> None:
        while self.waiting and self.waiting[-1].text[0] in (" ", DIRECTIVE):
            if (token := self.waiting.pop()).text != " ":
                self.directives.append(token)

    def take(self, text: str) -> bool:
        if self.peek() != text:
            return False
        self.skip_spaces()
        self.next()
        return True

    def until(self, ending: list[str], limit: int = 100_000) -> list[Token] | None:
        """The tokens before `ending` outside braces. If it does not come, nothing is consumed."""
        tokens: list[Token] = []
        depth, by_letter = 0, any(text.isalpha() for text in ending)
        while len(tokens) < limit and (token := self.single() if by_letter else self.next()):
            tokens.append(token)
            if not depth and token.text == ending[-1] and [t.text for t in tokens[-len(ending) :]] == ending:
                return tokens[: -len(ending)]
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                break
        self.push(tokens)
        return None

    def argument(self) -> list[Token]:
        """One token, or a group without its braces."""
        if self.peek() in ("}", ""):
            return []
        self.skip_spaces()
        token = self.single()
        assert token is not None
        return [token] if token.text != "{" else self.until(["}"]) or []

    def between(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        """An optional argument."""
        if self.peek() != opening:
            return None
        self.skip_spaces()
        first = self.waiting.pop()
        tokens = self.until([closing], limit=2000)
        if tokens is None:
            self.push([first])
        return tokens

    def name(self) -> str:
        return spelt(self.argument())
