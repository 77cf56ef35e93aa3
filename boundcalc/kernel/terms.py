"""Terms and formulas, exactly as written: building one never simplifies it.

Equal terms are the same object, so `is`, `==` and hashing take constant time.

`operators.py` lists the operators. The leaves `num`, `var` and `symbol` have a `value`: an `fmpq`, a name
and a template.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from threading import RLock
from typing import Any, TypeVar
from weakref import ref
from zlib import crc32

from flint import fmpq

from .digest import digest
from .errors import Unsupported
from .operators import BINDERS as BINDERS

T = TypeVar("T")

OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
RELATIONS = frozenset(OPPOSITE)

_NO_NAMES: frozenset[str] = frozenset()


class Term:
    """One node. Build it with `num`, `var`, `make` and the arithmetic operators."""

    __slots__ = (
        "__weakref__",
        "args",
        "depth",
        "free",
        "normal",
        "op",
        "poly",
        "rank",
        "size",
        "sort",
        "value",
    )
    op: str
    args: tuple[Term, ...]
    value: Any
    free: frozenset[str]
    size: int  # nodes, a shared one counted at each use
    depth: int
    rank: tuple[int, Any]  # an order that is the same in every process
    poly: Any  # the polynomial that this term spells out, if it was built from one
    normal: Any  # its normal form, once known to be the same under all hypotheses
    sort: tuple[str, bool] | None  # once `sorts` has checked it: its sort, and whether it is scalar

    def __add__(self, other: Term | int) -> Term:
        return make("add", self, lift(other))

    def __radd__(self, other: int) -> Term:
        return lift(other) + self

    def __sub__(self, other: Term | int) -> Term:
        return self + -lift(other)

    def __rsub__(self, other: int) -> Term:
        return lift(other) - self

    def __mul__(self, other: Term | int) -> Term:
        return make("mul", self, lift(other))

    def __rmul__(self, other: int) -> Term:
        return lift(other) * self

    def __truediv__(self, other: Term | int) -> Term:
        return make("div", self, lift(other))

    def __rtruediv__(self, other: int) -> Term:
        return lift(other) / self

    def __pow__(self, other: Term | int) -> Term:
        return make("pow", self, lift(other))

    def __neg__(self) -> Term:
        return make("neg", self)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.op == "num":
            return num, (int(self.value.p), int(self.value.q))
        if self.value is not None:
            return var if self.op == "var" else symbol, (self.value,)
        return make, (self.op, *self.args)

    def __repr__(self) -> str:
        if self.value is not None:
            return str(self.value)
        return f"{self.op}({', '.join(map(repr, self.args))})" if self.args else self.op


class _Entry(ref[Term]):
    """`WeakValueDictionary` would do, at twice the cost of building a term."""

    __slots__ = ("key",)
    key: tuple[Any, ...]

    def withdraw(self) -> None:
        with self.lock:
            if self.table.get(self.key) is self:
                del self.table[self.key]

    table: dict[tuple[Any, ...], _Entry] = {}
    # Any thread may build a term or drop one. Re-entrant, since a collection can start while it is held.
    lock = RLock()


_known = _Entry.table.get
if hasattr(os, "register_at_fork"):  # a child must not inherit the lock from a thread that it does not have
    os.register_at_fork(after_in_child=lambda: setattr(_Entry, "lock", RLock()))


def _new(key: tuple[Any, ...], op: str, args: tuple[Term, ...], value: Any, mixed: int) -> Term:
    term, size, depth = Term(), 1, 0
    free = frozenset((value,)) if op == "var" else _NO_NAMES
    for arg in args:
        if not arg.free <= free:
            free = free | arg.free if free else arg.free
        size += arg.size
        if arg.depth > depth:
            depth = arg.depth
        mixed = digest((mixed, arg.rank[1]))
    if op in BINDERS and len(args) == 4:
        free = (args[0].free - args[1].free) | args[2].free | args[3].free
    term.op, term.args, term.value, term.free = op, args, value, free
    term.size, term.depth, term.rank = size, depth + 1, (size, mixed)
    term.poly = term.normal = term.sort = None
    entry = _Entry(term, _Entry.withdraw)
    entry.key = key
    with _Entry.lock:
        rival = _Entry.table.setdefault(key, entry)()
        if rival is None:  # its term has died, and is not yet withdrawn
            _Entry.table[key] = entry
    return rival or term


def num(numerator: Any, denominator: int = 1) -> Term:
    """An exact rational, from an `int`, `fmpz` or `fmpq`."""
    if type(numerator) is int and denominator == 1:
        key = numerator, 1
    else:
        numerator = fmpq(numerator) / denominator if denominator != 1 else numerator
        key = int(numerator.numerator), int(numerator.denominator)
    if (entry := _known(key)) and (term := entry()):
        return term
    # Doubled, because the digest treats -1 and -2 alike.
    return _new(key, "num", (), fmpq(numerator), digest((2 * key[0], key[1])))


def var(name: str) -> Term:
    if (entry := _known(("var", name))) and (term := entry()):
        return term
    return _new(("var", name), "var", (), name, crc32(name.encode()))


def symbol(template: str) -> Term:
    """The name of an unknown function, with # for each argument. It is no variable, so it is never free."""
    if (entry := _known(("symbol", template))) and (term := entry()):
        return term
    return _new(("symbol", template), "symbol", (), template, crc32(template.encode()))


def application(template: str, *args: Term) -> Term:
    """`application("a[#]", t)` is the member a_t of a sequence."""
    return make("apply", symbol(template), *args)


def stem(function: Term) -> str:
    """How `random` and `vectors` name a symbol: `a` for `a[#]`, or an opaque one's whole template."""
    template: str = function.value
    return template if template.startswith("`") else re.split(r"\[#|\(#", template)[0]


def make(op: str, *args: Term) -> Term:
    # A key that held the arguments would keep alive any term that they lead back to through a normal form.
    key = (op, id(args[0]), id(args[1])) if len(args) == 2 else (op, *map(id, args))
    if (entry := _known(key)) and (term := entry()):
        return term
    return _new(key, op, args, None, crc32(op.encode()))


def lift(value: Term | int) -> Term:
    return value if isinstance(value, Term) else num(value) if value else ZERO


ZERO, ONE, HALF = num(0), num(1), num(1, 2)
E, PI, INF = make("e"), make("pi"), make("inf")
TRUE, FALSE = make("and"), make("or")


def rel(left: Term | int, op: str, right: Term | int) -> Term:
    return make(op, lift(left), lift(right))


def _join(op: str, parts: Iterable[Term], empty: Term) -> Term:
    args = tuple(parts)
    return make(op, *args) if len(args) > 1 else args[0] if args else empty


def total(parts: Iterable[Term]) -> Term:
    return _join("add", parts, ZERO)


def product(parts: Iterable[Term]) -> Term:
    return _join("mul", parts, ONE)


def conjuncts(formula: Term) -> list[Term]:
    return [c for part in formula.args for c in conjuncts(part)] if formula.op == "and" else [formula]


def all_of(parts: Iterable[Term]) -> Term:
    found: list[Term] = []
    for part in parts:
        found += conjuncts(part)
    return found[0] if len(found) == 1 else _join("and", dict.fromkeys(found), TRUE)


def any_of(parts: Iterable[Term]) -> Term:
    return _join("or", parts, FALSE)


def negate(formula: Term) -> Term:
    """The opposite of a formula, wherever it is defined.

    That of a `forall` or a membership says that its indicator is 0. A relation between orders speaks of all
    points at once, so it has no opposite at a point.
    """
    op, args = formula.op, formula.args
    if op == "==" and args[0].op == "indicator" and args[1] is ZERO:
        return args[0].args[0]
    if op in RELATIONS:
        return make(OPPOSITE[op], *args)
    if op in ("and", "or"):
        return (any_of if op == "and" else all_of)(map(negate, args))
    if op in ("occurs", "fails"):
        return make("fails" if op == "occurs" else "occurs", *args)
    if op in ("forall", "member"):
        return rel(make("indicator", formula), "==", ZERO)
    raise Unsupported(op)


def fold(term: Term, visit: Callable[[Term, list[T]], T], memo: dict[Term, T] | None = None) -> T:
    """The one walk that every arithmetic uses: `visit(node, results for its arguments)`, once a node.

    A binder gets no results, since its body has no value until its index has one.
    `memo` may hold values beforehand, such as those of the variables.
    """
    known: dict[Term, T] = {} if memo is None else memo
    if term in known:
        return known[term]
    results = []
    if term.op not in BINDERS:
        for arg in term.args:  # no closure: one that calls itself keeps `known` alive until a collection
            results.append(known[arg] if arg in known else fold(arg, visit, known))
    result = known[term] = visit(term, results)
    return result


def subterms(term: Term, *, inside_binders: bool = False) -> Iterator[Term]:
    """Each distinct subterm once, arguments before the node that uses them."""
    found: dict[Term, None] = {}
    _gather(term, inside_binders, found)
    return iter(found)


def _gather(node: Term, inside_binders: bool, found: dict[Term, None]) -> None:
    for arg in node.args[2:] if node.op in BINDERS and not inside_binders else node.args:
        if not arg.args:
            found[arg] = None
        elif arg not in found:
            _gather(arg, inside_binders, found)
    found[node] = None


def fresh(stem: str, taken: Iterable[str]) -> Term:
    """A variable named after `stem` that is none of `taken`."""
    names, name, count = set(taken), stem, 1
    while name in names:
        count += 1
        name = f"{stem}{count}"
    return var(name)


def replace(term: Term, changes: Mapping[Term, Term]) -> Term:
    """Put each value for its key, all at once. No binder's index is captured or replaced."""
    if not changes:
        return term

    def visit(node: Term, args: list[Term]) -> Term:
        if node.op not in BINDERS:
            return make(node.op, *args) if args else node
        body, index, low, high = node.args
        inner = {old: new for old, new in changes.items() if index.value not in old.free}
        incoming = frozenset().union(*(new.free for new in inner.values()))
        if index.value in incoming:
            inner[index] = fresh(index.value, incoming | body.free)
        limits = replace(low, changes), replace(high, changes)
        return make(node.op, replace(body, inner), inner.get(index, index), *limits)

    return fold(term, visit, dict(changes))


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Put terms for variables, by name."""
    if term.free.isdisjoint(values):
        return term
    return replace(term, {var(name): value for name, value in values.items() if name in term.free})
