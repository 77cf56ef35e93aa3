"""Putting definitions into a formula: `let` values, functions, sequences and bounds.

Substitution is plain: under `sum(..., t, 1, T)`, the `t` in a definition is the index.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...kernel.claim import is_whole
from ...kernel.errors import InputError
from ...kernel.terms import BINDERS, Term, make, stem, substitute, var
from ..limits import MAX_DEPTH, within_limits
from ..values import match_name
from ..write.plain import plain
from .conditions import Condition, Definition
from .names import is_word, may_vary, name_parts, twin_key
from .reading import parse_term

Resolver = Callable[[str], Definition | None]


class Inherited(NamedTuple):
    """A bound's condition as the bound states it, and as it reads where the bound is used."""

    bound: str
    stated: Condition
    term: Term


class Expanded(NamedTuple):
    term: Term
    inherited: tuple[Inherited, ...] = ()

    def at(self, values: Mapping[str, Expanded]) -> Expanded:
        terms = {name: value.term for name, value in values.items()}
        own = (c._replace(term=substitute(c.term, terms)) for c in self.inherited)
        return Expanded(substitute(self.term, terms), _merged([own, *(v.inherited for v in values.values())]))


def _merged(groups: Iterable[Iterable[Inherited]]) -> tuple[Inherited, ...]:
    return tuple({condition.term: condition for group in groups for condition in group}.values())


@dataclass
class Expander:
    resolve: Resolver | None
    values: dict[str, Term] = field(default_factory=dict)
    functions: dict[str, tuple[tuple[str, ...], Term]] = field(default_factory=dict)
    bounds: dict[str, Definition] = field(default_factory=dict)
    sequences: dict[str, list[str]] = field(default_factory=dict)  # each general member, and its indices
    given: frozenset[str] = frozenset()
    spellings: dict[str, str] = field(default_factory=dict)  # the user's spelling, by twin key
    _open: list[str] = field(default_factory=list)
    _depth: int = 0
    _done: dict[Term, Expanded] = field(default_factory=dict)

    def expand(self, node: Term) -> Expanded:
        if node.op == "num":
            return Expanded(node)
        if node not in self._done:
            self._depth += 1
            if self._depth > MAX_DEPTH:
                raise InputError(f"too deep: operations and definitions may nest {MAX_DEPTH} levels")
            self._done[node] = result = self._expand(node)
            within_limits(result.term, "with its definitions put in, the formula")
            self._depth -= 1
        return self._done[node]

    def _expand(self, node: Term) -> Expanded:
        if node.op == "var":
            return self._variable(node.value)
        if node.op == "call":
            return self._call(node.args[0].value, node.args[1:])
        if not node.args:
            return Expanded(node)
        if node.op == "apply" and (member := self._applied_member(node)):
            return member
        if node.op in BINDERS and (index := node.args[1].value) in self.values:
            raise InputError(f"{index} is defined by `let` and is the index of a sum; rename one")
        parts = [Expanded(arg) if arg.op == "num" else self.expand(arg) for arg in node.args]
        if node.op in BINDERS:
            self._refuse_varying(parts[0].term, index, "under a sum")
            for bound, _, term in parts[0].inherited:
                if index in term.free:
                    raise InputError(f"unsupported: {bound} in a sum needs {plain(term)} throughout")
        terms, inherited = zip(*parts, strict=True)
        return Expanded(make(node.op, *terms), _merged(inherited) if any(inherited) else ())

    def _refuse_varying(self, term: Term, index: str, place: str) -> None:
        for name in sorted(term.free):
            if name != index and may_vary(name, index):
                raise InputError(
                    f"unknown sequence: {name} changes with {index} {place}; write its indices apart,"
                    f" as in a_{{s,{index}}}, or define it with `let` as a formula in {index}"
                )

    def _definition(self, name: str, term: Term) -> Expanded:
        if name in self._open:
            raise InputError(
                f"circular definition: {' uses '.join([*self._open[self._open.index(name) :], name])}"
            )
        self._open.append(name)
        result = self.expand(term)
        self._open.pop()
        return result

    def _variable(self, name: str) -> Expanded:
        if name in self.values:
            return self._definition(name, self.values[name])
        if name in self.functions:
            raise InputError(f"{name} is a function; write {name}({', '.join(self.functions[name][0])})")
        if name in self.bounds or "." in name:
            return self._call(name, ())
        return self._member(name) or Expanded(var(name))

    def _member(self, name: str) -> Expanded | None:
        """`eta_(t+1)` or `eta_1`, where `let` defines `eta_t` by a formula in `t`."""
        if not self.sequences:
            return None
        letter, marks, subscripts = name_parts(name)
        for general, indices in self.sequences.items():
            *family, parts = name_parts(general)
            is_own_variable = (
                name in self.values[general].free or general in self._open
            )  # eta_0 in eta_t = eta_0/t
            if family != [letter, marks] or len(parts) != len(subscripts) or is_own_variable:
                continue
            pairs = list(zip(parts, subscripts, strict=True))
            if all(
                not is_word(own) or own[0] == "(" or own.isdigit() if part in indices else own == part
                for part, own in pairs
            ):
                args = [parse_term(own) for part, own in pairs if part in indices]
                return self._applied(general, tuple(indices), self.values[general], args)
        return None

    def _applied_member(self, node: Term) -> Expanded | None:
        """The same for `eta[t + 1]`."""
        for general, indices in self.sequences.items():
            letter, marks, parts = name_parts(general)
            if stem(node.args[0]) == "_".join([letter, *marks]) and node.args[0].value.endswith("]"):
                if parts != indices or len(indices) != len(node.args) - 1:
                    raise InputError(f"unsupported: {plain(node)}, where `let` defines {general}")
                return self._applied(general, tuple(indices), self.values[general], list(node.args[1:]))
        return None

    def _applied(self, name: str, parameters: tuple[str, ...], body: Term, args: list[Term]) -> Expanded:
        # A parameter hides a definition or a given number of the same name.
        hidden = {p: f"{p}#" if p in self.values or p in self.given else p for p in parameters}
        general = self._definition(name, substitute(body, {p: var(new) for p, new in hidden.items()}))
        for parameter, arg in zip(parameters, args, strict=True):
            if arg is not var(parameter):
                self._refuse_varying(general.term, parameter, f"in the definition of {name}")
        return general.at(dict(zip(hidden.values(), map(self.expand, args), strict=True)))

    def _call(self, name: str, args: tuple[Term, ...]) -> Expanded:
        if name in self.functions:
            parameters, body = self.functions[name]
            if len(args) != len(parameters) or any(arg.op == "keyword" for arg in args):
                raise InputError(f"wrong number of arguments: write {name}({', '.join(parameters)})")
            return self._applied(name, parameters, body, list(args))
        definition = self.bounds.get(name) or (self.resolve(name) if self.resolve else None)
        if definition is None:
            raise InputError(f"unknown name: {name} is neither a function nor the id of a bound")
        return self._bound(name, definition, args)

    def _bound(self, name: str, definition: Definition, args: tuple[Term, ...]) -> Expanded:
        values: dict[str, Expanded] = {}
        for arg in args:
            if arg.op != "keyword" and len(definition.parameters) != 1:
                raise InputError(
                    f"name the arguments of {name}: its parameters are {', '.join(definition.parameters)}"
                )
            label, value = arg.args if arg.op == "keyword" else (var(definition.parameters[0]), arg)
            parameter = match_name(label.value, definition.parameters, f"a parameter of {name}")
            if parameter in values:
                raise InputError(f"{parameter} is given twice in {name}(...)")
            values[parameter] = self.expand(value)
        for parameter in definition.parameters:
            if parameter not in values:
                spelling = self.spellings.setdefault(twin_key(parameter), parameter)
                values[parameter] = self._definition(name, var(spelling))
        whole = [Condition(is_whole(var(n)), "printed", "it is a count") for n in sorted(definition.integers)]
        stated = (Inherited(name, c, c.term) for c in (*whole, *definition.conditions))
        return Expanded(definition.term, tuple(stated)).at(values)
