"""The `let` argument: values, functions, sequences and bounds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...kernel.errors import InputError
from ..read import calls
from ..read.parser import parse
from ..read.tree import Node, cells_of, is_group, items_of, names_in, walk
from ..values import read_any, read_name
from .names import indices, is_word, name_parts
from .symbols import name_of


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
    return _with_indices(names_in(parse(text)))


def _with_indices(words: set[str]) -> set[str]:
    return words.union(*map(indices, words))


class Let(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    value: Any  # a surface tree, a term or a bound
    given_as: Any

    @property
    def is_bound(self) -> bool:
        return hasattr(self.value, "definition")

    @property
    def symbols(self) -> set[str]:
        if self.is_bound:
            return set()
        if not isinstance(self.value, Node):
            return _with_indices(set(self.value.free))
        return _with_indices(set(filter(None, map(name_of, walk(self.value)))))


def read_lets(let: Any) -> list[Let]:
    lets: list[Let] = []
    for key, value in assignments(let, "let"):
        name, parameters = _head(key)
        if any(name == other.name for other in lets):
            raise InputError(f"`let` defines {name} twice")
        if hasattr(value, "definition") and parameters:
            raise InputError(
                f"a bound has its own parameters: define {name}, and write {name}(n=...) to set one"
            )
        is_read = hasattr(value, "definition") or isinstance(value, Node)
        read = parse(value) if isinstance(value, str) else value if is_read else read_any(value)
        lets.append(Let(name, parameters, read, value))
    return lets


def _head(key: Any) -> tuple[str, tuple[str, ...]]:
    """The name and parameters in `x` or `h(u, v)`."""
    tree = parse(str(key))
    first, *rest = items_of(tree)
    if not rest:
        return read_name(str(key)), ()
    if len(rest) > 1 or not is_group(rest[0], "()"):
        raise rest[0].error("expected a name or a function such as h(u)")
    name, *parameters = (
        read_name(f"${n.spelt}$" if n.source.latex else n.spelt)
        for n in (first, *cells_of(rest[0].children[0]))
    )
    if len(set(parameters)) < len(parameters):
        raise InputError(f"{key} names a parameter twice")
    if calls.function_named(name) and name not in calls.LETTERS | {"KL", "sigmoid", "logit", "clip"}:
        raise InputError(f"{name} is built in; give your function another name")
    return name, tuple(parameters)


def general_members(lets: list[Let], bound: set[str]) -> dict[str, list[str]]:
    """The definitions that give a whole sequence, as `eta_t = 1/t` does, each with its indices."""
    symbols = {one.name: one.symbols for one in lets if not one.parameters}
    found = {}
    for name in symbols:
        parts = [part for part in name_parts(name)[2] if part.isalpha() and not is_word(part)]
        used = _closure(name, symbols) if parts else set()
        if varying := [part for part in parts if part in used or part in bound]:
            found[name] = varying
    return found


def _closure(name: str, symbols: dict[str, set[str]]) -> set[str]:
    """The names in a definition, and in the definitions of those."""
    found: set[str] = set()
    waiting = [name]
    while waiting:
        new = symbols.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


def dependents(lets: list[Let], names: set[str]) -> set[str]:
    """The defined names whose values change with any of these."""
    symbols = {one.name: one.symbols for one in lets if not one.parameters}
    return {name for name in symbols if not names.isdisjoint(_closure(name, symbols))}
