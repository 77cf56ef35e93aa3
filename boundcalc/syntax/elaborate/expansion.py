"""Putting definitions into a formula: `let` values, functions, sequences and bounds.

Substitution is plain: under `sum(..., t, 1, T)`, the `t` in a definition is the index.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...kernel.claim import is_whole
from ...kernel.errors import InputError
from ...kernel.terms import Term, make, substitute, var
from ..limits import MAX_DEPTH, within_limits
from ..read.parser import parse_term
from ..values import match_name
from ..write.plain import plain
from .conditions import Condition, Definition
from .names import may_vary, name_parts, twin_key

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
    opaque: dict[str, set[str]] = field(default_factory=dict)  # the symbols inside each named quantity
    given: frozenset[str] = frozenset()
    spellings: dict[str, str] = field(default_factory=dict)  # the user's spelling, by twin key
    _open: list[str] = field(default_factory=list)
    _depth: int = 0
    _done: dict[Term, Expanded] = field(default_factory=dict)

    def expand(self, node: Term) -> Expanded:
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
        if node.op == "sum" and (index := node.args[1].value) in self.values:
            raise InputError(f"{index} is defined by `let` and is the index of a sum; rename one")
        parts = [Expanded(arg) if arg.op == "num" else self.expand(arg) for arg in node.args]
        if node.op == "sum":
            self._refuse_varying(parts[0].term, index, "under a sum")
            for bound, _, term in parts[0].inherited:
                if index in term.free:
                    raise InputError(f"unsupported: {bound} in a sum needs {plain(term)} throughout")
        terms, inherited = zip(*parts, strict=True)
        return Expanded(make(node.op, *terms), _merged(inherited) if any(inherited) else ())

    def _refuse_varying(self, term: Term, index: str, place: str) -> None:
        for name in sorted(term.free):
            inside = self.opaque.get(name, set())
            if {index, name_parts(index)[0]} & inside or any(
                may_vary(part, index) for part in (name, *inside)
            ):
                raise InputError(
                    f"unknown sequence: {name} changes with {index} {place}; define it with `let`"
                    f" as a formula in {index}, or give the whole quantity a name"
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
        if not self.values:
            return None
        stem, marks, subscripts = name_parts(name)
        if len(subscripts) != 1 or (subscripts[0].isalpha() and len(subscripts[0]) > 1):
            return None
        for general, value in self.values.items():
            *family, index = name_parts(general)
            is_own_variable = name in value.free or general in self._open  # eta_0 in eta_t = eta_0/t
            if family != [stem, marks] or len(index) != 1 or is_own_variable:
                continue
            inside = value.free | self.expand(var(general)).term.free
            if any(part == index[0] or may_vary(part, index[0]) for part in inside):
                return self._applied(general, (index[0],), value, [parse_term(subscripts[0])])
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
