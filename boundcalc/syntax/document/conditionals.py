r"""TeX's `\if ... \else ... \fi`, and LaTeX's tests that take their branches as arguments.

A test whose outcome depends on the installation has both of its branches read, so that no display is lost.
"""

from __future__ import annotations

import operator
import re
from typing import TYPE_CHECKING

from .definitions import ABSENT, TRUE, Macro
from .tokens import END_OF_FILE, FAULT, Token, spelt

if TYPE_CHECKING:
    from .expander import Expander

_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_NO_CONDITIONALS = frozenset({r"\iff", r"\ifthenelse"})


class Conditionals:
    def __init__(self, expander: Expander) -> None:
        self.expander, self.stream = expander, expander.stream
        self.switches: dict[str, bool] = {r"\iftrue": True, r"\iffalse": False}
        self.open: list[bool] = []  # for each that is open, whether its outcome is known

    def starts(self, text: str, following: str) -> bool:
        r"""Whether a `\fi` belongs to this command. etoolbox's tests, which have none, take a group."""
        if not text.startswith(r"\if") or text in _NO_CONDITIONALS:
            return False
        meaning = self.expander.meanings.get(text)
        if meaning is not None:
            return isinstance(meaning, str) and meaning.startswith(r"\if")
        return text in self.switches or text in (r"\ifmmode", r"\ifx", r"\if") or following != "{"

    def begin(self, text: str) -> None:
        if text == r"\ifcase" and (number := self._number()) is not None:
            self._case(number)
            return
        outcome = self._outcome(text)
        if outcome is not False or self._skip(r"\else") == r"\else":
            self.open.append(outcome is not None)

    def _case(self, number: int) -> None:
        r"""Go to that branch, or else to the `\else`."""
        reached = r"\or"
        while number and reached == r"\or":
            reached, number = self._skip(r"\or", r"\else"), number - 1
        if reached != r"\fi":
            self.open.append(True)

    def otherwise(self) -> None:
        if self.open and self.open[-1]:
            self._skip(r"\fi")
            self.open.pop()
        elif self.open:
            self._read_both()

    def _read_both(self) -> None:
        """Within one formula the two branches would run together."""
        if self.expander.in_maths and self.stream.waiting:
            cause = "this formula depends on a conditional whose outcome is not known"
            self.stream.push([self.stream.waiting[-1]._replace(text=FAULT + cause)])

    def end(self) -> None:
        del self.open[-1:]

    def _skip(self, *stops: str) -> str:
        depth, directives = 0, len(self.stream.directives)
        while token := self.stream.next():
            if token.text[0] != "\\":
                continue
            if not depth and token.text in (*stops, r"\fi"):
                del self.stream.directives[directives:]
                return token.text
            if token.text == END_OF_FILE:
                self.expander.notice(token, r"a skipped \if has no \fi, so the rest of this file is left out")
                self.stream.push([token])
                break
            depth += self.starts(token.text, self.stream.peek()) - (token.text == r"\fi")
        return r"\fi"

    def _outcome(self, text: str) -> bool | None:
        expander, stream = self.expander, self.stream
        if text in self.switches:
            return self.switches[text]
        if text == r"\ifmmode":
            return expander.in_maths
        if text == r"\ifdefined":
            return stream.name() in expander.meanings
        if text == r"\ifx":
            first, second = (self._meaning(stream.single()) for _ in range(2))
            return first == second
        if text == r"\if":
            return self._character() == self._character()
        if text == r"\ifnum":
            left, sign, right = self._number(), self._character(), self._number()
            known = left is not None and right is not None and sign in _COMPARISONS
            return bool(_COMPARISONS[sign](left or 0, right or 0)) if known else None
        return None

    def _meaning(self, token: Token | None) -> object:
        text = token.text if token else ""
        meaning = self.expander.meanings.get(text, text)
        if isinstance(meaning, Macro):
            return spelt(meaning.body), len(meaning.parameters)
        if meaning in (r"\empty", r"\@empty"):
            return "", 0
        return meaning

    def _character(self) -> str:
        """The next token after expansion. All commands count as the same one."""
        if self.stream.take(r"\detokenize"):
            return self.stream.name()[:1].replace("\\", "/") or self._character()
        token = self.expander.next()
        if token is None or token.text[0] == "\\":
            return "\\"
        self.stream.push([token._replace(text=token.text[1:])] if token.text[1:] else [])
        return token.text[0]

    def _number(self) -> int | None:
        digits = ""
        self.stream.skip_spaces()
        while self.stream.waiting:
            following = self.stream.waiting[-1].text
            is_macro = isinstance(self.expander.meanings.get(following), Macro)
            if not (following.isdecimal() or following == "-" or (is_macro and not digits)):
                break
            token = self.expander.next()
            digits += token.text if token else "?"
        self.stream.skip_spaces()
        return int(digits) if re.fullmatch(r"-?\d{1,18}", digits) else None

    def choose(self, text: str) -> None:
        """Read one of `TESTS` with its arguments, and push the branch that it takes."""
        stream = self.stream
        subject = "*" if text == r"\@ifstar" else stream.name()
        outcome = self._test(text, subject)
        wanted = text[-2:] if text.startswith(r"\If") else "TF"
        yes = stream.argument() if "T" in wanted else []
        no = stream.argument() if "F" in wanted else []
        if text == r"\@ifnextchar":
            outcome = stream.peek() == ("{" if subject == r"\bgroup" else subject)
        elif text == r"\@ifstar":
            outcome = stream.take("*")
        if outcome is None and yes and no:
            self._read_both()
        stream.push(yes + no if outcome is None else yes if outcome else no)

    def _test(self, text: str, argument: str) -> bool | None:
        if text.startswith((r"\IfNoValue", r"\IfValue")):
            return (argument == ABSENT) == text.startswith(r"\IfNoValue")
        if text.startswith(r"\IfBoolean"):
            return argument == TRUE
        if text in (r"\ifblank", r"\ifstrempty", r"\IfEmptyTF", r"\IfBlankTF", r"\@ifempty"):
            return not argument
        if text == r"\ifstrequal":
            return argument == self.stream.name()
        if text == r"\@ifundefined":
            return "\\" + argument not in self.expander.meanings
        if text in (r"\ifbool", r"\iftoggle"):
            return self.switches.get(rf"\if{argument}")
        if text == r"\ifthenelse":
            return self._ifthen(argument)
        return None

    def _ifthen(self, test: str) -> bool | None:
        if match := re.fullmatch(r"\\boolean\s*\{(\w+)\}", test):
            return self.switches.get(rf"\if{match[1]}")
        if match := re.fullmatch(r"\\isempty\s*\{(.*)\}", test):
            return not match[1].strip()
        if match := re.fullmatch(r"\\equal\s*\{(.*)\}\s*\{([^{}]*)\}", test):
            return self.expander.expanded(match[1]) == self.expander.expanded(match[2])
        return None


TESTS = frozenset(
    {rf"\If{kind}{branches}" for kind in ("NoValue", "Value", "Boolean") for branches in ("T", "F", "TF")}
    | {r"\@ifstar", r"\@ifnextchar", r"\@ifundefined", r"\@ifempty", r"\IfEmptyTF", r"\IfBlankTF"}
    | {r"\ifblank", r"\ifstrempty", r"\ifstrequal", r"\ifbool", r"\iftoggle", r"\ifthenelse"}
)
