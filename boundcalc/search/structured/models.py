"""Small numerical instances of the hypotheses, which tell the search what is not worth trying to prove.

Each length gets a small value, so that the hypotheses become scalar ones about a[1], a[2], a[3], and the
scalar sampler draws points that meet them. No verdict rests on these.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np

from ...kernel.context import assuming, simplify
from ...kernel.errors import Undecided
from ...kernel.firstorder import Scope
from ...kernel.firstorder.formulas import TOTALS, body_at, gap, in_range, is_real
from ...kernel.ground import holds
from ...kernel.terms import (
    BINDERS,
    FALSE,
    INF,
    RELATIONS,
    Term,
    all_of,
    make,
    num,
    product,
    substitute,
    subterms,
    total,
    var,
)
from ...numerics.batch import Floats
from ..engine.graph import FAILURES
from ..engine.samples import Samples
from .shapes import applications, unknowns

Indices = tuple[tuple[str, int], ...]

FIRST_LENGTHS, OTHER_LENGTHS = (3, 2, 4, 1, 6), (2, 3, 1, 4, 6)  # three terms show most faults, and are cheap
MAX_LENGTHS, MAX_UNKNOWNS, MAX_TERMS = 4, 90, 24  # past these, drawing samples costs more than it saves
MAX_NEW_INDICES = 4
FEWEST_SAMPLES = 6
STRAY_FAILURES = 0.05  # the share of samples at which rounding alone can make a true goal fail
FEWEST_FAILURES = 2  # a single one may be a tie that rounding has broken


class Models:
    """Raises `Undecided` if it finds too few."""

    def __init__(self, scope: Scope, goal: Term) -> None:
        self.root = scope
        self._names: dict[Term, Term] = {}
        self._ground: dict[tuple[Term, Indices], Term] = {}
        self._masks: dict[tuple[Term, Indices], Any] = {}
        self._cases: dict[int, tuple[Scope, list[tuple[Indices, Any]]]] = {}
        facts = connected(scope, goal)
        self.lengths = _lengths(scope, goal, facts)
        hypotheses = []
        self.ground(goal, self.lengths)
        for fact in sorted(facts, key=lambda fact: fact.op == "forall" and is_real(fact)):
            with suppress(*FAILURES):
                hypotheses.append(self._hypothesis(fact))
        names = all_of(hypotheses).free | {"_"}
        if len(names) > MAX_UNKNOWNS:
            raise Undecided("too many unknowns to sample")
        order = scope.algebra.order
        whole = {name.value for atom, name in self._names.items() if order.is_whole_atom(atom)}
        self.samples = Samples(assuming(hypotheses, (whole | order.integers) & names), names)
        if self.samples.size < FEWEST_SAMPLES:
            raise Undecided("too few samples")
        self._usable = ~self._failing(self._sampled(goal, self.lengths))
        self.refute_goal = np.mean(self._usable) < 1 - STRAY_FAILURES
        # f(x) and f(y) are sampled apart, which is wrong only where something makes x and y equal.
        formulas = subterms(make("and", goal, *facts), inside_binders=True)
        may_coincide = any(
            node.op in ("==", "!=") and node is not goal and node.args[0].op != "sum" for node in formulas
        )
        self.exact = len(hypotheses) == len(facts) and not (may_coincide and any(m.free for m in self._names))

    def _hypothesis(self, fact: Term) -> Term:
        """One about all reals is taken at each argument that its functions have been given."""
        if fact.op != "forall" or not is_real(fact):
            return self.ground(fact, self.lengths)
        places = [
            (m.args[0], m.args.index(fact.args[1])) for m in applications(fact) if fact.args[1] in m.args
        ]
        values = {m.args[place]: None for symbol, place in places for m in self._names if m.args[0] is symbol}
        if not values or len(values) > MAX_TERMS or in_range(fact, fact.args[1]):
            raise Undecided("the range is not finite")
        return all_of(self._hypothesis(body_at(fact, value)) for value in values)

    def ground(self, term: Term, indices: Indices) -> Term:
        """A scalar term, given the values of the indices."""
        key = term, tuple(pair for pair in indices if pair[0] in term.free)
        if key not in self._ground:
            self._ground[key] = self._grounded(*key)
        return self._ground[key]

    def _grounded(self, term: Term, indices: Indices) -> Term:
        op, args = term.op, term.args
        if not args:
            return num(indices[0][1]) if indices else term
        if op in BINDERS:
            return self._unrolled(term, indices)
        if op == "converges":
            raise Undecided("a series has no finite instance")
        parts = [self.ground(arg, indices) for arg in args]
        if op == "apply":
            member = make(op, parts[0], *(p if p.op in ("num", "var") else simplify(p) for p in parts[1:]))

            return self._names.setdefault(member, var(f"_m{len(self._names)}"))
        if op == "indicator":
            return _indicator(parts[0])
        if op == "piecewise":
            return _indicator(parts[0]) * parts[1] + (1 - _indicator(parts[0])) * parts[2]
        return make(op, *parts)

    def _unrolled(self, binder: Term, indices: Indices) -> Term:
        body, index, *limits = binder.args
        if is_real(binder) or limits[1] is INF:
            raise Undecided("the range is not finite")
        ends = [simplify(self.ground(limit, indices)) for limit in limits]
        if any(end.op != "num" for end in ends) or ends[1].value - ends[0].value > MAX_TERMS:
            raise Undecided("the range is not short")
        places = range(int(ends[0].value.ceil()), int(ends[1].value.floor()) + 1)
        outer = tuple(pair for pair in indices if pair[0] != index.value)
        members = [self.ground(body, (*outer, (index.value, place))) for place in places]
        if binder.op in ("maximum", "minimum"):
            if not members:
                raise Undecided("the range is empty")
            return reduce(lambda a, b: make(binder.op[:3], a, b), members)
        return (total if binder.op == "sum" else product if binder.op == "prod" else all_of)(members)

    def _sampled(self, term: Term, indices: Indices) -> Term:
        """As `ground`. A name of which no hypothesis speaks gets values of its own."""
        found = self.ground(term, indices)
        for name in sorted(found.free - self.samples.values.keys()):
            self.samples.values[name] = np.random.default_rng(len(self.samples.values)).normal(
                0, 2, self.samples.size
            )
        return found

    def cases(self, scope: Scope) -> list[tuple[Indices, Any]]:
        """Each choice of the indices that a proof has named, with the samples at which its facts hold."""
        if id(scope.facts) not in self._cases:
            new = sorted((scope.names - self.root.names) & scope.algebra.order.integers)
            if len(new) > MAX_NEW_INDICES:
                raise Undecided("too many indices")
            facts = sorted(
                (f for f in scope.facts if f not in self.root.facts), key=lambda f: bool(unknowns(f))
            )
            self._cases[id(scope.facts)] = scope, list(self._extended(self.lengths, new, facts, self._usable))
        return self._cases[id(scope.facts)][1]

    def _extended(
        self, indices: Indices, new: list[str], facts: list[Term], mask: Any
    ) -> Iterator[tuple[Indices, Any]]:
        for fact in (fact for fact in facts if fact.free.isdisjoint(new)):
            key = fact, tuple(pair for pair in indices if pair[0] in fact.free)
            if key not in self._masks:
                self._masks[key] = self.samples.allows(self._sampled(*key))
            mask = mask & self._masks[key]
            if not np.any(mask):
                return
        if not new:
            yield indices, np.broadcast_to(mask, self.samples.size)
            return
        left = [fact for fact in facts if not fact.free.isdisjoint(new)]
        for place in range(max((length for _, length in self.lengths), default=3) + 2):
            yield from self._extended((*indices, (new[0], place)), new[1:], left, mask)

    def read(self, scope: Scope, term: Term) -> tuple[Floats, Floats]:
        """Its values over all the cases of a scope, and their rounding errors."""
        readings = [
            (self.samples.read(self._sampled(term, indices)), mask) for indices, mask in self.cases(scope)
        ]
        values = np.concatenate([np.zeros(0), *(reading.value[mask] for reading, mask in readings)])
        return values, np.concatenate([np.zeros(0), *(reading.noise[mask] for reading, mask in readings)])

    def contradict(self, scope: Scope, formula: Term) -> bool:
        try:
            failures = (self._failing(self._sampled(formula, at)) & mask for at, mask in self.cases(scope))
            return sum(map(np.count_nonzero, failures)) >= FEWEST_FAILURES
        except FAILURES:
            return False

    def _failing(self, formula: Term) -> Any:
        if formula.op not in RELATIONS:
            parts = [self._failing(part) for part in formula.args] or [
                np.full(self.samples.size, formula is FALSE)
            ]
            return np.any(parts, axis=0) if formula.op == "and" else np.all(parts, axis=0)
        reading = self.samples.read(gap(formula))
        if formula.op == "!=":
            return np.zeros(self.samples.size, bool)
        return reading.negative | reading.positive if formula.op == "==" else reading.negative


def connected(scope: Scope, goal: Term) -> list[Term]:
    """The facts that are linked to the goal by their names. A shared length, such as T, is no link."""
    whole = scope.algebra.order.integers
    names = {
        f: {*(f.free - whole), *(member.args[0] for member in applications(f))} for f in (goal, *scope.facts)
    }
    reached, lengths = set(names[goal]), set(goal.free)
    found: dict[Term, None] = {}
    while news := [
        fact
        for fact in scope.facts
        if fact not in found and (names[fact] & reached or (not names[fact] and fact.free & lengths))
    ]:
        for fact in news:
            found[fact] = None
            reached |= names[fact]
            lengths |= fact.free
    return list(found)


def _lengths(scope: Scope, goal: Term, facts: list[Term]) -> Indices:
    """Small values, which the hypotheses allow, for the whole variables in limits and subscripts."""
    found: dict[str, None] = {}
    for node in subterms(make("and", goal, *facts), inside_binders=True):
        places = (
            node.args[2:]
            if node.op in TOTALS or node.op == "forall"
            else node.args[1:] * (node.op == "apply")
        )
        found |= {
            name: None for place in places for name in sorted(place.free & scope.algebra.order.integers)
        }
    if len(found) > MAX_LENGTHS:
        raise Undecided("too many lengths")
    limits = all_of(f for f in facts if f.op in RELATIONS and f.free <= found.keys() and not unknowns(f))
    for values in itertools.product(
        *(OTHER_LENGTHS if place else FIRST_LENGTHS for place in range(len(found)))
    ):
        if holds(substitute(limits, dict(zip(found, map(num, values), strict=True)))):
            return tuple(zip(found, values, strict=True))
    raise Undecided("no short length is allowed")


def _indicator(test: Term) -> Term:
    """In scalar functions: that of x > 0 is ceil(min(max(x, 0), 1))."""
    if test.op == "and":
        return product(map(_indicator, test.args))
    if test.op == "or":
        return 1 - product(1 - _indicator(part) for part in test.args)
    size = make("abs", gap(test)) if test.op in ("==", "!=") else gap(test) if test.op in "<>" else -gap(test)
    positive = make("ceil", make("min", make("max", size, num(0)), num(1)))
    return positive if test.op in ("<", ">", "!=") else 1 - positive
