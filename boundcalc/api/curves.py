"""Reads the bounds and formulas that are swept or compared, which need not share their parameters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..kernel.errors import InputError
from ..kernel.operators import OPERATORS
from ..kernel.terms import Term, rel, substitute, subterms, var
from ..report.model import Line
from ..report.render.text import plain_line
from ..syntax import Problem, plain, read_expression, read_name, read_value, twin_key
from ..syntax.elaborate.lets import assignments, listed
from ..syntax.elaborate.problem import read_integers
from ..syntax.values import suggestion
from .problems import resolve

if TYPE_CHECKING:
    from ..catalogue import Bound

_WITHOUT_VALUES = ("probability", "vectors", "orders")
_ID = re.compile(r"\s*[A-Za-z_]\w*\.[A-Za-z_]\w*\s*")


def require_numbers(term: Term, verb: str) -> None:
    """Refuse a term or formula to which numbers for its variables give no value."""
    for node in subterms(term, inside_binders=True):
        is_unknown = node.op in ("apply", "set")
        if is_unknown or (node.op in OPERATORS and OPERATORS[node.op].theory in _WITHOUT_VALUES):
            raise InputError(f"{plain(node)} has no numerical value, so this cannot be {verb}")


@dataclass(frozen=True)
class Curve:
    """One bound or formula with the given numbers put in. A bound with no formula has no `problem`."""

    name: Line
    problem: Problem | None
    bound: Bound | None
    variables: frozenset[str]  # those that are still free
    integers: frozenset[str]
    trivial: Term | None = None  # the value that holds for free, beyond which the bound is vacuous

    @property
    def label(self) -> str:
        return plain_line(self.name)

    @property
    def side(self) -> str:
        return self.bound.side if self.bound else "upper"


class CurveReader:
    """`free` names the variables that will vary. Each curve takes the given numbers that it has a use for."""

    def __init__(self, free: Iterable[str], where: Any, integers: Any, let: Any, given: Any) -> None:
        self.free, self.where, self.let = list(free), listed(where), let
        self.integers = read_integers(integers)
        self.given = {read_name(name): value for name, value in assignments(given, "given")}
        if twice := self.given.keys() & self.free:
            raise InputError(f"{min(twice)} cannot both vary and be given")
        self._seen: set[str] = set()

    def curves(self, items: Any, trivial: Any = None) -> list[Curve]:
        named = items.items() if isinstance(items, Mapping) else [(None, item) for item in listed(items)]
        curves = [self._curve(name, item, trivial) for name, item in named]
        if not curves:
            raise InputError("expected a bound or a formula")
        for name in (*self.free, *self.given, *self.integers):
            if twin_key(name) not in map(twin_key, self._seen):
                raise InputError(f"{name} occurs in no bound or formula{suggestion(name, self._seen)}")
        for curve in curves:
            if self.free and (missing := sorted(curve.variables.difference(self.free))):
                raise InputError(f"{curve.label} needs a value or a range for {', '.join(missing)}")
        return curves

    def _curve(self, name: Any, item: Any, trivial: Any) -> Curve:
        bound = self._bound(item)
        if bound is None or bound.closed_form is not None:
            problem = self._read(bound or item)
            require_numbers(problem.term, "swept or compared")
            variables, integers = frozenset(problem.claim.variables), problem.integers
        else:
            spelling = {twin_key(name): name for name in self.free}
            problem, variables = None, frozenset(spelling.get(twin_key(p), p) for p in bound.parameters)
            integers = frozenset(self.integers).union(spelling.get(twin_key(n), n) for n in bound.integers)
        shown: Line = problem.statement if problem and not bound else ""
        if bound:
            shown = bound.id or bound.title or bound.term
        limit = None if trivial is None else self._read(trivial).term
        if limit is not None and self.free and not limit.free <= set(self.free):
            raise InputError(f"the trivial value needs a value for {min(limit.free - set(self.free))}")
        if limit is None and bound and bound.trivial is not None:
            limit = self._own_trivial(bound.trivial, variables)
        return Curve(shown if name is None else str(name), problem, bound, variables, integers, limit)

    def _bound(self, item: Any) -> Bound | None:
        if isinstance(item, str) and _ID.fullmatch(item) and not item.strip().startswith(("np.", "math.")):
            from ..catalogue import catalog

            item = catalog[item]
        if not hasattr(item, "fill") or not hasattr(item, "parameters"):
            return None
        bound: Bound = item
        self._seen.update(bound.parameters)
        left = dict(self.given)
        # Filling in one value, such as a family, can bring in a further parameter.
        while usable := [name for name in left if twin_key(name) in map(twin_key, bound.parameters)]:
            bound = bound.fill({name: left.pop(name) for name in usable})
            self._seen.update(bound.parameters)
        return bound

    def _read(self, item: Any) -> Problem:
        # x == x says nothing, but makes x a variable and settles its spelling.
        names = dict.fromkeys([*self.free, *self.given, *self.integers])
        where = [*self.where, *(rel(var(name), "==", var(name)) for name in names)]
        problem = read_expression(item, where, self.integers, self.let, resolve=resolve)
        used = problem.claim.variables
        self._seen.update(used)
        given = {name: value for name, value in self.given.items() if name in used}
        return read_expression(item, where, self.integers, self.let, given, resolve) if given else problem

    def _own_trivial(self, trivial: Term, variables: frozenset[str]) -> Term | None:
        """A bound's trivial value in the user's spelling, unless it needs a number that is not at hand."""
        values = {twin_key(name): var(name) for name in (*variables, *self.free)}
        wanted = {twin_key(name): name for name in trivial.free}
        for name in self.given:
            if twin_key(name) in wanted:
                self._seen.add(name)
                values[twin_key(name)] = read_value(self.given[name])
        if not wanted.keys() <= values.keys():
            return None
        return substitute(trivial, {name: values[key] for key, name in wanted.items()})
