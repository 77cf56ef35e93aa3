"""Hypotheses, in the form that the rules use. A context never changes: each operation gives a new one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

from flint import ctx

from .ball import pulse
from .calculus import defined
from .claim import is_whole
from .errors import Undecided, Unsupported
from .functions import log
from .interval import (
    ANY,
    LINE,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    SIGNS,
    Box,
    Interval,
    meet,
    mirrored,
    plus,
    whole_numbers,
)
from .isolate import Limit, isolate
from .lazy import lazy
from .normal import Normaliser
from .operators import BETWEEN
from .poly import UNIT, Poly, atom_poly, base_poly, coefficient, factor
from .series import closed_form
from .signs import PRECISION, Fact, Signs, ray
from .sorts import range_kind
from .terms import FALSE, INF, RELATIONS, Term, conjuncts, fresh, make, rel, replace, substitute, var


class Context(Normaliser):
    """The points at which some formulas are defined and true. Start from `assuming`.

    `facts` describe the set. Notes are further truths, which help to settle signs but are dropped when the
    context is rebuilt. Dropping or ignoring a hypothesis only enlarges the set, so it is always sound.
    """

    def __init__(
        self,
        integers: frozenset[str] = frozenset(),
        facts: tuple[Fact, ...] = (),
        choices: tuple[Term, ...] = (),
        known: dict[Poly, int] | None = None,
        ranges: dict[str, Interval] | None = None,
    ) -> None:
        super().__init__(integers)
        self.facts = facts
        self.choices = choices  # the hypotheses that are an `or`
        self.known = known or {}
        self.ranges = ranges or {}
        self.signs = Signs(self.ranges, self.known)
        self._limits: dict[str, list[tuple[Fact, Limit | None]]] = {}

    def sign(self, poly: Poly, enough: int = 0) -> int:
        return self.signs.of(poly, enough)

    def series(self, node: Term) -> Term | None:
        inside, body, index = self.within(node)
        return closed_form(inside, body, index, node.args[2])

    def fact(self, relation: Term) -> Fact:
        left, right = relation.args
        return Fact(self.normal(left) - self.normal(right), SIGNS[relation.op]).upright()

    def shows(self, fact: Fact) -> bool:
        return not self.sign(fact.poly, fact.signs) & ~fact.signs

    def excludes(self, fact: Fact) -> bool:
        """Whether a fact, solved for a variable, would put it beyond one of its limits."""
        for name in sorted(fact.poly.free) if fact.signs != NONZERO else ():
            if any(limit and limit.value.constant is None for _, limit in self.solved(name)):
                beyond = isolate(self, self.signs.reduced(fact), name)
                if beyond and not self.sign(atom_poly(var(name)) - beyond.value) & beyond.signs:
                    return True
        return False

    @lazy
    def variables(self) -> frozenset[str]:
        return self.integers.union(*(p.free for p in self.known), *(c.free for c in self.choices))

    @lazy
    def hypotheses(self) -> tuple[Term, ...]:
        wholes = (is_whole(var(name)) for name in sorted(self.integers))
        return (*wholes, *(fact.formula for fact in self.facts), *self.choices)

    @lazy
    def absurd(self) -> bool:
        """Whether it is plain that no point is left."""
        if FALSE in self.choices or any(span.empty for span in self.ranges.values()):
            return True
        with ctx.workprec(PRECISION):
            box = Box(self.ranges)
            return any(not box.enclose(poly.term).signs & signs for poly, signs in self.known.items())

    def assume(self, *formulas: Term) -> Context:
        return _extended(self, formulas, True)

    def note(self, *formulas: Term) -> Context:
        return _extended(self, formulas, False)

    def without(self, hypothesis: Term) -> Context:
        return assuming(h for h in self.hypotheses if h is not hypothesis)

    def replaced(self, changes: Mapping[Term, Term], *first: Term) -> Context:
        """With equals put for equals. An integer that is replaced is forgotten to be one."""
        stale = {is_whole(old) for old in changes}
        return assuming([*first, *(replace(h, changes) for h in self.hypotheses if h not in stale)])

    def within(self, binder: Term) -> tuple[Context, Term, Term]:
        body, index, low, high = binder.args
        if binder.op == "integral" or range_kind(binder) != BETWEEN:
            raise Unsupported(binder.op)
        new = fresh(index.value, self.variables | binder.free)
        top = [] if high is INF else [rel(new, "<=", high)]
        return (
            self.assume(is_whole(new), rel(new, ">=", low), *top),
            substitute(body, {index.value: new}),
            new,
        )

    def solved(self, name: str) -> list[tuple[Fact, Limit | None]]:
        """Each fact on a variable, with what it says of it if that can be isolated."""
        if name not in self._limits:
            facts = (fact for fact in self.facts if name in fact.poly.free)
            self._limits[name] = [(fact, self._limit(fact, name)) for fact in facts]
        return self._limits[name]

    def _limit(self, fact: Fact, name: str) -> Limit | None:
        limit = None if fact.signs == NONZERO else isolate(self, fact, name)
        if limit is None or limit.value.free or name not in self.integers or limit.signs == NIL:
            return limit
        side = UNIT if limit.signs & POSITIVE else -UNIT
        edge = (limit.value * side).term
        first = make("ceil", edge) if limit.signs & NIL else make("floor", edge) + 1
        return Limit(self.normal(first) * side, limit.signs | NIL)

    def limits(self, name: str, side: int) -> list[Limit]:
        """The lower limits of a variable for side = POSITIVE, or the upper ones for NEGATIVE."""
        found = (limit for _, limit in self.solved(name) if limit and not limit.signs & mirrored(side))
        return [Limit(limit.value, limit.signs | side) for limit in found]

    def isolates(self, relation: Term) -> bool:
        """Whether `x > a`, `x == a` or the like is a fact solved for x, so that it is defined and true."""
        x, edge = relation.args
        limits = (limit for _, limit in self.solved(x.value) if limit and limit.value.term is edge)
        return any(not limit.signs & ~SIGNS[relation.op] for limit in limits)

    @lru_cache(maxsize=256)  # noqa: B019 (bounded, and contexts are cached anyway)
    def forget(self, name: str) -> Context:
        """What follows about the other variables: each lower limit is below each upper one."""
        lows, highs = self.limits(name, POSITIVE), self.limits(name, NEGATIVE)
        gaps = [
            rel(high.value.term, ">=" if low.signs & high.signs else ">", low.value.term)
            for low in lows
            for high in highs
        ]
        edges = defined(*(limit.value.term for limit in lows + highs))
        return assuming([*(h for h in self.hypotheses if name not in h.free), *edges, *gaps])

    def _with(self, formula: Term, is_fact: bool) -> Context:
        pulse()
        if formula.op == "or" and (is_fact or formula is FALSE):
            if formula in self.choices or any(map(self.plainly_true, formula.args)):
                return self
            return Context(self.integers, self.facts, (*self.choices, formula), self.known, self.ranges)
        if formula.op not in RELATIONS:
            return self
        if formula.args[1].op == "var" and _says_whole(formula):
            return self._with_integer(formula.args[1].value)
        context = self
        for condition in defined(formula):
            context = _step(context, condition, is_fact)
        with suppress(Undecided):
            return context._with_fact(context.fact(formula), is_fact)
        return context

    def plainly_true(self, formula: Term) -> bool:
        with suppress(Undecided):
            return formula.op in RELATIONS and self.shows(self.fact(formula))
        return False

    def _with_integer(self, name: str) -> Context:
        with ctx.workprec(PRECISION):
            ranges = {**self.ranges, name: whole_numbers(self.ranges.get(name, LINE))}
        return Context(self.integers | {name}, self.facts, self.choices, self.known, ranges)

    def _with_fact(self, fact: Fact, is_fact: bool) -> Context:
        possible = self.sign(fact.poly, fact.signs)
        if not possible & ~fact.signs:
            return self
        if not possible & fact.signs:
            return self._with(FALSE, is_fact)
        if fact.poly.line:  # the commonest kind, with nothing to take apart
            content, poly = fact.poly.primitive
            return self._with_simplest(Fact(poly if content > 0 else -poly, fact.signs), is_fact)
        poly, signs = self.signs.reduced(fact)
        if signs in (POSITIVE, NONNEGATIVE) and (both := self._each_branch(poly)):
            return self._with_fact(Fact(both[0], signs), is_fact)._with_fact(Fact(both[1], signs), is_fact)
        factors = [base_poly(atom) for atom, _ in factor(poly)[1]]
        if not signs & NIL and factors != [poly.primitive[1]]:  # no factor vanishes
            weak = [f for f in factors if self.sign(f) not in (ANY, NONZERO, POSITIVE, NEGATIVE)]
            if weak:
                stricter = self._with_fact(Fact(weak[0], NONZERO), is_fact)
                return stricter._with_fact(Fact(poly, signs), is_fact)
        return self._with_simplest(Fact(poly, signs), is_fact)

    def _with_simplest(self, fact: Fact, is_fact: bool) -> Context:
        poly, signs = Fact(fact.poly, fact.signs & self.sign(fact.poly) or fact.signs).upright()
        if signs == POSITIVE and self.is_whole(poly):
            poly, signs = poly - UNIT, NONNEGATIVE
        if (logs := self._as_logarithms(poly)) is not None:
            return self._recorded(Fact(poly, signs), False)._recorded(Fact(logs, signs), is_fact)
        return self._recorded(Fact(poly, signs), is_fact)

    def _each_branch(self, poly: Poly) -> list[Poly]:
        """Two polynomials of which this is the smaller, as c - |x| is of c - x and c + x."""
        for atom in (atom for atom in poly.atoms if atom.op in ("abs", "min", "max")):
            weight = coefficient(poly, atom)
            rest = poly - weight * atom_poly(atom)
            if atom not in rest.atoms and self.sign(weight) == (POSITIVE if atom.op == "min" else NEGATIVE):
                first = atom.args[0].poly
                return [
                    rest + weight * part
                    for part in (first, -first if atom.op == "abs" else atom.args[1].poly)
                ]
        return []

    def _as_logarithms(self, poly: Poly) -> Poly | None:
        """log(a) - log(b) for a difference of two positive products with variable exponents."""
        if len(poly) != 2 or not any(atom.op == "exp" and atom.args[0].op != "var" for atom in poly.atoms):
            return None
        b, a = (Poly({m: c}) for m, c in sorted(poly.parts.items(), key=lambda part: part[1]))
        if (self.sign(a), self.sign(b)) != (POSITIVE, NEGATIVE):
            return None
        return self.normal(log(a.term) - log((-b).term))

    def _recorded(self, fact: Fact, is_fact: bool) -> Context:
        content, primitive = fact.poly.primitive
        signs = self.known.get(primitive, ANY) & (fact.signs if content > 0 else mirrored(fact.signs))
        if not primitive.atoms:
            return self if self.shows(fact) else self._with(FALSE, is_fact)
        facts = self.facts
        if is_fact:
            facts = (*(old for old in facts if not _outdoes(fact, old)), fact)
        known = {**self.known, primitive: signs}
        context = Context(self.integers, facts, self.choices, known, self._narrowed([fact]))
        before, ties = self.ranges, [old for old in facts if len(old.poly.free) > 1]
        for _ in range(2 if ties else 0):
            moved = {name for name, span in context.ranges.items() if span != before.get(name)}
            before = context.ranges
            ranges = context._narrowed(old for old in ties if old.poly.free & moved)
            if ranges != before:
                context = Context(self.integers, facts, self.choices, known, ranges)
        return context

    def _narrowed(self, facts: Iterable[Fact]) -> dict[str, Interval]:
        ranges = dict(self.ranges)
        for fact in facts:
            for name in sorted(fact.poly.free):
                plain = len(fact.poly.free) == 1 or var(name) in fact.poly.atoms and len(fact.poly) <= 4
                if plain and (limit := isolate(self, fact, name)):
                    with ctx.workprec(PRECISION):
                        span = plus(self.signs.range_of(limit.value), ray(limit.signs))
                        span = meet(ranges.get(name, LINE), span)
                        ranges[name] = whole_numbers(span) if name in self.integers else span
        return ranges


def _outdoes(new: Fact, old: Fact) -> bool:
    """Whether a fact that is news makes an old one idle: they differ by a constant, up to scale."""
    if NONZERO in (new.signs, old.signs):
        return new.poly.primitive[1] == old.poly.primitive[1] and new.signs == POSITIVE
    if new.poly.parts.keys() - {()} != old.poly.parts.keys() - {()}:
        return False
    ratios = [c / old.poly.parts[m] for m, c in new.poly.parts.items() if m]
    return all(r == ratios[0] for r in ratios) and old.signs != NIL and (ratios[0] > 0 or new.signs == NIL)


_step = lru_cache(maxsize=1 << 10)(Context._with)
EMPTY = Context()


def _extended(context: Context, formulas: Iterable[Term], are_facts: bool) -> Context:
    for formula in formulas:
        for part in conjuncts(formula):
            context = _step(context, part, are_facts)
    return context


def assuming(hypotheses: Iterable[Term], integers: Iterable[str] = ()) -> Context:
    """The context of some hypotheses. Simple ones go first, since they help to read the others."""
    parts = {part for h in (*hypotheses, *(is_whole(var(n)) for n in integers)) for part in conjuncts(h)}
    return EMPTY.assume(*sorted(parts, key=_order))


def _order(hypothesis: Term) -> tuple[object, ...]:
    return not _says_whole(hypothesis), len(hypothesis.free), hypothesis.op == "!=", hypothesis.rank


def _says_whole(formula: Term) -> bool:
    return formula.op == "==" and formula is is_whole(formula.args[1])


def simplify(term: Term, hypotheses: Iterable[Term] = (), integers: Iterable[str] = ()) -> Term:
    """The expanded normal form: equal to `term` wherever that is defined and the hypotheses hold."""
    return assuming(hypotheses, integers).normal(term).term
