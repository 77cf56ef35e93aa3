r"""The commands that define macros and environments, from `\def` to `\NewDocumentCommand`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .tokens import Stream, Token, is_command, spelt, tokenise

ABSENT, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
_SPECIFICATION = re.compile(r"([RD])(\S)(\S)\{([^{}]*)\}|([rd])(\S)(\S)|([OG])\{([^{}]*)\}|t(\S)|[mosgvb]")


class Parameter(NamedTuple):
    """`kind` is "one", "until" or "flag" (with `marks`), or "optional" (between its two `marks`)."""

    kind: str = "one"
    marks: tuple[str, ...] = ()
    default: tuple[Token, ...] = ()

    def read(self, stream: Stream) -> list[Token] | None:
        if self.kind == "one":
            return stream.argument()
        if self.kind == "until":
            return stream.until(list(self.marks))
        if self.kind == "flag":
            return tokenise(TRUE if stream.take(self.marks[0]) else FALSE)
        found = stream.between(*self.marks)
        return list(self.default) if found is None else found


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    parameters: tuple[Parameter, ...] = ()
    opening: tuple[str, ...] = ()  # what must follow the name, before the first argument

    def expansion(self, use: Token, stream: Stream) -> list[Token] | None:
        """Its body with the arguments from the stream, or None if they do not fit."""
        if not all(map(stream.take, self.opening)):
            return None
        arguments = []
        for parameter in self.parameters:
            if (argument := parameter.read(stream)) is None:
                return None
            arguments.append(argument)
        tokens: list[Token] = []
        body = iter(self.body)
        for token in body:
            text = next(body, token).text if token.text == "#" else token.text
            if token.text == "#" and text.isdecimal() and 0 < int(text) <= len(arguments):
                tokens += arguments[int(text) - 1]
            else:
                tokens.append(Token(text, use.place, use.depth + 1))
        return tokens


Definitions = Iterator[tuple[str, Macro]]


def _optional(default: str = ABSENT, marks: str = "[]") -> Parameter:
    return Parameter("optional", tuple(marks), tuple(tokenise(default)))


def _counted(stream: Stream) -> tuple[Parameter, ...]:
    """LaTeX's `[2][default]`."""
    count = spelt(stream.between() or [])
    default = stream.between()
    parameters = [Parameter()] * (int(count) if count.isdecimal() and len(count) == 1 else 0)
    if parameters and default is not None:
        parameters[0] = Parameter("optional", ("[", "]"), tuple(default))
    return tuple(parameters)


def _specified(stream: Stream) -> tuple[Parameter, ...]:
    """xparse's `{s o m}`."""
    parameters = []
    for match in _SPECIFICATION.finditer(stream.name()):
        letter = match[0][0]
        if letter in "RDrd":
            parameters.append(_optional(match[4] if letter.isupper() else ABSENT, match[0][1:3]))
        elif letter in "OoGg":
            parameters.append(_optional(match[9] if match[8] else ABSENT, "[]" if letter in "Oo" else "{}"))
        else:
            parameters.append(Parameter("flag", (match[10] or "*",)) if letter in "st" else Parameter())
    return tuple(parameters)


def _command(signature: Callable[[Stream], tuple[Parameter, ...]]) -> Callable[[Stream], Definitions]:
    def read(stream: Stream) -> Definitions:
        stream.take("*")
        name, parameters = stream.name(), signature(stream)
        yield name, Macro(tuple(stream.argument()), parameters)

    return read


def _environment(signature: Callable[[Stream], tuple[Parameter, ...]]) -> Callable[[Stream], Definitions]:
    def read(stream: Stream) -> Definitions:
        stream.take("*")
        name, parameters = stream.name(), signature(stream)
        yield f"begin {name}", Macro(tuple(stream.argument()), parameters)
        yield f"end {name}", Macro(tuple(stream.argument()))

    return read


def _collecting_environment(stream: Stream) -> Definitions:
    r"""environ's `\NewEnviron`, whose code has `\BODY` where the contents go."""
    name, parameters, code = stream.name(), _counted(stream), stream.argument()
    cut = next((i for i, token in enumerate(code) if token.text == r"\BODY"), None)
    if cut is None:
        yield f"hidden {name}", Macro(())
    else:
        yield f"begin {name}", Macro(tuple(code[:cut]), parameters)
        yield f"end {name}", Macro(tuple(code[cut + 1 :]))


def _primitive(stream: Stream) -> Definitions:
    name, marks = stream.name(), [list[str]()]
    while (token := stream.single()) and token.text != "{":
        if token.text == "#":
            stream.single()
            marks.append([])
        else:
            marks[-1].append(token.text)
    parameters = (Parameter("until", tuple(ending)) if ending else Parameter() for ending in marks[1:])
    opening = tuple(text for text in marks[0] if text != " ")
    yield name, Macro(tuple(stream.until(["}"]) or []), tuple(parameters), opening)


def _operator(stream: Stream) -> Definitions:
    stream.take("*")
    name = stream.name()
    yield name, Macro(tuple(tokenise(rf"\operatorname{{{stream.name()}}}")))


def _delimiters(extended: bool, framed: bool) -> Callable[[Stream], Definitions]:
    """mathtools' paired delimiters. The star and the size that each takes become its first two arguments."""

    def read(stream: Stream) -> Definitions:
        name = stream.name()
        parameters = _counted(stream) if extended else (Parameter(),)
        before = stream.name() if framed else ""
        left, right = stream.name(), stream.name()
        after = stream.name() if framed else ""
        inside = re.sub(r"#(\d)", lambda m: f"#{int(m[1]) + 2}", stream.name() if extended else "#1")
        simple = all(re.fullmatch(r"\\[A-Za-z]+|\\?.", side) for side in (left, right))
        left, right = (rf"\left{left}", rf"\right{right}") if simple else (left, right)
        body = tokenise(f"{before}{left} {inside} {right} {after}")
        yield name, Macro(tuple(body), (Parameter("flag", ("*",)), _optional(), *parameters))

    return read


def _glossary_entry(stream: Stream) -> Definitions:
    key, fields = stream.name(), Stream([*stream.argument(), *tokenise(",")])
    values = {}
    while (field := fields.until([","])) is not None:
        label, _, value = spelt(field).partition("=")
        value = value.strip()
        values[label.strip()] = value[1:-1] if value.startswith("{") else value
    text = values.get("text", values.get("name", key))
    yield f"glossary {key}", Macro(tuple(tokenise(re.sub(r"^\$([^$]*)\$$", r"\\ensuremath{\1}", text))))


def _each(names: str, read: Callable[[Stream], Definitions]) -> dict[str, Callable[[Stream], Definitions]]:
    return {"\\" + name: read for name in names.split()}


DEFINERS = {
    **_each("def gdef edef xdef", _primitive),
    **_each("newcommand renewcommand providecommand DeclareRobustCommand", _command(_counted)),
    **_each("newrobustcmd renewrobustcmd newmathcommand renewmathcommand", _command(_counted)),
    **_each("declaremathcommand providemathcommand", _command(_counted)),
    **_each("NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand", _command(_specified)),
    **_each("ProvideDocumentCommand NewExpandableDocumentCommand", _command(_specified)),
    **_each("newenvironment renewenvironment", _environment(_counted)),
    **_each("NewDocumentEnvironment RenewDocumentEnvironment", _environment(_specified)),
    **_each("NewEnviron RenewEnviron", _collecting_environment),
    **_each("DeclareMathOperator", _operator),
    **_each("DeclarePairedDelimiter", _delimiters(extended=False, framed=False)),
    **_each("DeclarePairedDelimiterX", _delimiters(extended=True, framed=False)),
    **_each("DeclarePairedDelimiterXPP", _delimiters(extended=True, framed=True)),
    **_each("newglossaryentry", _glossary_entry),
}


def is_definable(name: str) -> bool:
    return bool(name) and (is_command(name) or " " in name)
