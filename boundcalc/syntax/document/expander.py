"""Expanding macros, conditionals and input files, one token at a time."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from ...kernel.errors import InputError
from .conditionals import TESTS, Conditionals
from .definitions import DEFINERS, Macro, is_definable
from .files import Files
from .inputs import Inputs
from .packages import startup
from .pieces import Notice
from .tokens import FAULT, Stream, Token, is_command, spelt, tokenise

MAX_DEPTH = 200  # macros inside one another
# Tokens that expansion may produce: a store, which each token of a file tops up.
MAX_FUEL, FUEL_PER_TOKEN = 300_000, 20

Meanings = dict[str, Macro | str]  # a string is the built-in command that a name was \let to

DISPLAYS = re.compile(
    r"(equation|displaymath|align|alignat|xx?alignat|flalign|eqnarray|gather|multline|IEEEeqnarray"
    r"|dmath|dseries|empheq|numcases|subnumcases|subeqnarray)\*?"
)
BEGIN, END = r"\ begin ", r"\ end "
# These give the document its structure, whatever a style file makes of them.
_STRUCTURAL = re.compile(
    r"\\(begin|end|label|(eq|c|C|auto)?ref|cite[a-z]*|item|par|input|include|part|chapter|(sub)*section"
    r"|paragraph|left|right|frac|sqrt|text|tag|ensuremath|footnote|caption|newtheorem|math[clr]lap|\\)"
)
_FRACTION = re.compile(r"\\([dtcs]?frac|nicefrac|[dt]?binom)")
_ACCENT = re.compile(r"\\(hat|bar|tilde|check|dot|vec|math(bf|rm|cal)|boldsymbol|bm)")
# Authors draw this sign in many ways, from boxes and kerns that say nothing of its meaning.
_DEFINITION_SIGN = re.compile(r"\\(defeq|eqdef|defequal|eqdefn|defas)", re.IGNORECASE)


class Expander:
    def __init__(
        self, tokens: list[Token], meanings: Meanings | None = None, files: Files | None = None
    ) -> None:
        self.stream = Stream(tokens)
        self.meanings: Meanings = dict(_built_in()) if meanings is None else meanings
        self.conditionals = Conditionals(self)
        self.inputs = Inputs(self, files or Files())
        self.notices: list[Notice] = []
        self.in_maths = False
        self._groups: list[dict[str, Macro | str | None]] = []  # what each open group has redefined
        self._is_global, self._fuel = False, MAX_FUEL
        self._endless: set[str] = set()
        self._commands = self._primitives()

    def next(self) -> Token | None:
        """The next token that is typeset."""
        while token := self.stream.next():
            text = token.text
            if not token.depth and self._fuel < MAX_FUEL:
                self._fuel += FUEL_PER_TOKEN
            if not is_command(text):
                if text in "{}":
                    self._open() if text == "{" else self._close()
                return token
            if (result := self._carry_out(token)) is not None:
                return result
        return None

    def expanded(self, text: str, in_maths: bool = True) -> str:
        """A text by itself, under the macros as they are now."""
        inner = Expander(tokenise(text), dict(self.meanings))
        inner.in_maths, inner._endless = in_maths, self._endless
        tokens = list(iter(inner.next, None))
        for token in tokens:
            if token.text.startswith(FAULT):
                raise InputError(token.text.removeprefix(FAULT))
        return spelt(token for token in tokens if token.text != r"\relax")

    def notice(self, token: Token, message: str) -> None:
        self.notices.append(Notice(token.place, message))

    def _carry_out(self, token: Token) -> Token | None:
        """Expand or obey a command. One that is to be typeset comes back."""
        text = token.text
        meaning = self.meanings.get(text, text)
        if isinstance(meaning, Macro):
            return self._expand(text, meaning, token)
        token = token._replace(text=meaning)
        if meaning in self._commands:
            return self._commands[meaning](token)
        if meaning in DEFINERS:
            self._define_with(meaning)
        elif meaning in TESTS:
            self.conditionals.choose(meaning)
        elif meaning.startswith(r"\if") and self.conditionals.starts(meaning, self.stream.peek()):
            self.conditionals.begin(meaning)
        elif (switch := re.fullmatch(r"\\(.+)(true|false)", meaning)) and (
            rf"\if{switch[1]}" in self.conditionals.switches
        ):
            self.conditionals.switches[rf"\if{switch[1]}"] = switch[2] == "true"
        else:
            self._brace_arguments(2 if _FRACTION.fullmatch(meaning) else bool(_ACCENT.fullmatch(meaning)))
            return token
        return None

    def _expand(self, name: str, macro: Macro, use: Token) -> Token | None:
        if use.depth > MAX_DEPTH or self._fuel < 0:
            self._endless.add(name)
            self._fuel = max(self._fuel, 0)
        if name in self._endless:
            return use._replace(text=f"{FAULT}too large: the macro {name} expands without end, or too far")
        tokens = macro.expansion(use, self.stream)
        if tokens is None:
            return use._replace(text=f"{FAULT}the arguments of {name} do not match its definition")
        self._fuel -= len(tokens) + sum(not token.depth for token in tokens) * FUEL_PER_TOKEN // 10
        self.stream.push(tokens)
        return None

    def _brace_arguments(self, count: int) -> None:
        r"""In `\frac1\total` the whole of the macro is the argument, not the first token of its body."""
        taken: list[Token] = []
        for _ in range(count):
            first = self.stream.peek()
            macro = self.meanings.get(first)
            is_whole = first == "{" or (isinstance(macro, Macro) and not macro.parameters)
            if not first or first == "}" or (is_command(first) and isinstance(macro, Macro) and not is_whole):
                break
            self.stream.skip_spaces()
            place = self.stream.waiting[-1].place
            argument = self.stream.argument()
            taken += [Token("{", place, 1), *argument, Token("}", place, 1)] if is_whole else argument
        self.stream.push(taken)

    def _open(self) -> None:
        self._groups.append({})

    def _close(self) -> None:
        for name, meaning in (self._groups.pop() if self._groups else {}).items():
            if meaning is None:
                self.meanings.pop(name, None)
            else:
                self.meanings[name] = meaning

    def _define(self, name: str, meaning: Macro | str) -> None:
        if not is_definable(name) or _STRUCTURAL.fullmatch(name):
            return
        if _DEFINITION_SIGN.fullmatch(name) and isinstance(meaning, Macro) and not meaning.parameters:
            meaning = r"\triangleq"
        if self._is_global:
            for group in self._groups:
                group.pop(name, None)
        elif self._groups:
            self._groups[-1].setdefault(name, self.meanings.get(name))
        self.meanings[name] = meaning
        self._endless.discard(name)

    def _define_with(self, command: str) -> None:
        self._is_global |= command in (r"\gdef", r"\xdef", r"\newglossaryentry")
        for name, macro in DEFINERS[command](self.stream):
            if command in (r"\edef", r"\xdef") and not macro.parameters:
                macro = Macro(tuple(self.all_of(list(macro.body))))
            only_if_new = command.lower().startswith(r"\provide")
            if not only_if_new or self.meanings.get(name) is _built_in().get(name):
                self._define(name, macro)
        self._is_global = False

    def all_of(self, tokens: list[Token]) -> list[Token]:
        """Some tokens fully expanded, with the rest of the stream out of their reach."""
        rest, self.stream.waiting = self.stream.waiting, tokens[::-1]
        try:
            return list(iter(self.next, None))
        finally:
            self.stream.waiting = rest

    def _primitives(self) -> dict[str, Callable[[Token], Token | None]]:
        def plain(action: Callable[[], object]) -> Callable[[Token], None]:
            def command(_: Token) -> None:
                action()

            return command

        return {
            r"\let": self._let,
            r"\global": plain(lambda: setattr(self, "_is_global", True)),
            r"\begingroup": plain(self._open),
            r"\endgroup": plain(self._close),
            r"\else": plain(self.conditionals.otherwise),
            r"\or": plain(self.conditionals.otherwise),
            r"\fi": plain(self.conditionals.end),
            r"\newif": plain(lambda: self.conditionals.switches.update({self.stream.name(): False})),
            r"\expandafter": self._expand_after,
            r"\csname": self._command_named,
            r"\in@": self._contains,
            r"\@glossary": self._glossary,
            r"\@overlay": self._overlay,
            r"\begin": self._environment,
            r"\end": self._environment,
            r"\ ends": self._ended,
            **self.inputs.commands(),
        }

    def _let(self, _: Token) -> None:
        name = self.stream.name()
        self.stream.take("=")
        self.stream.skip_spaces()
        if other := self.stream.single():
            is_character = not is_command(other.text)
            self._define(name, Macro((other,)) if is_character else self.meanings.get(other.text, other.text))
        self._is_global = False

    def _expand_after(self, _: Token) -> None:
        first, second = self.stream.single(), self.stream.next()
        expands = second is not None and (
            isinstance(self.meanings.get(second.text), Macro)
            or second.text in (r"\csname", r"\expandafter", r"\else", r"\fi")
        )
        left = self._carry_out(second) if second and expands else second
        self.stream.push([token for token in (first, left) if token])

    def _command_named(self, token: Token) -> None:
        name = spelt(self.all_of(self.stream.until([r"\endcsname"], limit=200) or []))
        self.stream.push([token._replace(text="\\" + (name or "relax"))])

    def _contains(self, _: Token) -> None:
        sought, within = self.stream.name(), self.stream.name()
        self.conditionals.switches[r"\ifin@"] = sought in within

    def _glossary(self, token: Token) -> Token | None:
        key = self.stream.name()
        entry = self.meanings.get(f"glossary {key}")
        if isinstance(entry, Macro):
            return self._expand(f"glossary {key}", entry, token)
        self.stream.push([t._replace(place=token.place) for t in tokenise(rf"\text{{{key}}}")])
        return None

    def _overlay(self, token: Token) -> Token | None:
        """What stays to the last slide is part of a formula. What goes away may be one of several."""
        slides = self.stream.name()
        if self.in_maths and re.search(r"\d$", slides):
            return token._replace(text=f"{FAULT}this formula differs from slide to slide")
        return None

    def _environment(self, token: Token) -> Token | None:
        """Gives a marker with the environment's name, and runs the code of one that the document defines."""
        name, is_start = spelt(self.all_of(self.stream.argument())), token.text == r"\begin"
        key = f"{token.text[1:]} {name}"
        code = None if DISPLAYS.fullmatch(name) else self.meanings.get(key)
        if is_start and f"hidden {name}" in self.meanings:
            while (passed := self.stream.next()) and (passed.text != r"\end" or self.stream.name() != name):
                pass
            return None
        if not is_start:
            self.stream.push([token._replace(text=r"\ ends"), token._replace(text=f"\\ {name}")])
            return self._expand(key, code, token) if isinstance(code, Macro) else None
        if name != "document":
            self._open()
        if isinstance(code, Macro) and (fault := self._expand(key, code, token)):
            self.stream.push([fault])
        return token._replace(text=BEGIN + name)

    def _ended(self, token: Token) -> Token:
        named = self.stream.next()
        name = named.text[2:] if named else ""
        if name != "document":
            self._close()
        return token._replace(text=END + name)


@cache
def _built_in() -> Meanings:
    expander = Expander(tokenise(startup()), {})
    list(iter(expander.next, None))
    return expander.meanings
