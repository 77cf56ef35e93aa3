"""The `let` argument: values, functions, bounds, and names for quantities that are no formula."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...kernel.errors import InputError
from ...kernel.terms import Term, make, var
from ..read import calls
from ..read.cursor import Scope, phrase_of
from ..read.parser import parse_term, require_term
from ..read.tokens import is_latex
from ..values import read_any, read_name
from .expansion import Expander
from .names import NameReader, indices

_OPAQUE = ("unsupported", "unknown function", "unknown command")


def listed(value: Any) -> list[Any]:
    """None, one thing or several, as a list."""
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    is_one = isinstance(value, str | bytes | Mapping) or not hasattr(value, "__iter__")
    return [] if value is None else [value] if is_one else list(value)


def assignments(value: Any, what: str) -> list[tuple[Any, Any]]:
    """The pairs in a mapping, or in texts such as `x = 1/n`."""
    pairs: list[tuple[Any, Any]] = []
    for item in listed(value):
        if isinstance(item, Mapping):
            pairs += item.items()
        elif isinstance(item, str) and "=" in item:
            name, _, text = item.partition("=")
            pairs.append((name.rstrip(": "), text.strip()))
        else:
            raise InputError(f"`{what}` takes names with their values, as in {{'x': '1/2'}}; got {item!r}")
    return pairs


def symbols_in(text: str) -> set[str]:
    """The names and indices in a text that need be no formula."""
    words = {word for kind, word in phrase_of(text, is_latex(text)) if kind == "name"}
    return words.union(*map(indices, words))


def _head(key: Any) -> tuple[str, tuple[str, ...]]:
    """The name and parameters in `x` or `h(u, v)`."""
    reader = NameReader(str(key))
    name = read_name(reader.name())
    parameters: list[str] = []
    if reader.accept("("):
        while not parameters or reader.accept(","):
            parameters.append(read_name(reader.name()))
        reader.expect(")", "a name or a function such as h(u)")
    reader.expect("end", "a name or a function such as h(u)")
    if len(set(parameters)) < len(parameters):
        raise InputError(f"{key} names a parameter twice")
    if (
        parameters
        and calls.function_named(name)
        and name not in calls.LETTERS | {"KL", "sigmoid", "logit", "clip"}
    ):
        raise InputError(f"{name} is built in; give your function another name")
    return name, tuple(parameters)


@dataclass
class Lets:
    scope: Scope
    expander: Expander
    shown: list[tuple[Term, Term]] = field(default_factory=list)
    opaque: dict[str, str] = field(default_factory=dict)  # each name, and the text that it stands for
    doubtful: set[str] = field(default_factory=set)  # names such as N in N(t - 1) that are no variables
    _unread: dict[str, InputError] = field(default_factory=dict)

    def read(self, lets: list[tuple[Any, Any]]) -> None:
        entries = [(*_head(key), value) for key, value in lets]
        names = [name for name, _, _ in entries]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"`let` defines {twice[0]} twice")
        for name, parameters, value in entries:
            if parameters or hasattr(value, "definition"):
                self.scope.functions.add(name)
        for name, parameters, value in entries:
            if isinstance(value, str) and not parameters:
                self._name_if_opaque(name, value)
        for name, parameters, value in entries:
            if name not in self.opaque:
                self._define(name, parameters, value)

    def _name_if_opaque(self, name: str, text: str) -> None:
        try:
            trial = Scope(self.scope.functions, dict(self.scope.phrases))
            parse_term(text, trial)
            for unknown in self.doubtful & trial.multiplied.keys():
                raise trial.multiplied[unknown]
        except InputError as error:
            if not str(error).startswith(_OPAQUE):
                raise
            self._unread[name] = error
            self.opaque[name] = text
            phrases = [phrase_of(text, latex) for latex in (False, True)]
            self.scope.phrases |= dict.fromkeys(filter(None, phrases), name)
            self.expander.opaque[name] = symbols_in(text)

    def _define(self, name: str, parameters: tuple[str, ...], value: Any) -> None:
        if hasattr(value, "definition"):
            if parameters:
                raise InputError(
                    f"a bound has its own parameters: define {name}, and write {name}(n=...) to set one"
                )
            self.expander.bounds[name] = value.definition
            self.shown.append((var(name), value.definition.term))
            return
        term = require_term(read_any(value, self.scope))
        if parameters:
            self.expander.functions[name] = parameters, term
        else:
            self.expander.values[name] = term
        self.shown.append((make("call", *map(var, (name, *parameters))) if parameters else var(name), term))

    def refuse_unmatched(self) -> None:
        """A value that cannot be read, and that names nothing in the problem, is a mistake."""
        for name, error in self._unread.items():
            if name not in self.scope.named:
                raise error
