"""A sequent as the search sees it, and the tactics that it may try on one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from flint import ctx

from ...kernel.certificate import Step
from ...kernel.context import Context
from ...kernel.errors import TooLarge
from ...kernel.interval import LINE, NEGATIVE, NIL, NONZERO, POSITIVE, Box, Interval
from ...kernel.lazy import lazy
from ...kernel.poly import Poly, Power, base_poly, factor
from ...kernel.sequent import Sequent
from ...kernel.signs import PRECISION, Fact
from ...kernel.taylor import has_series
from ...kernel.terms import FALSE, Term, fresh, subterms
from .samples import Samples, samples_of
from .weights import WEIGHTS

_MOST_TERMS, _MOST_DENOMINATORS = 150, 5  # a longer formula is not worth factoring for an estimate


class Plan(NamedTuple):
    """A rule to apply, and plans for the last few sequents that it leaves. None leaves one open."""

    rule: str
    args: tuple[Term, ...] = ()
    then: tuple[Plan | None, ...] = ()

    @property
    def rules(self) -> set[str]:
        return {self.rule}.union(*(plan.rules for plan in self.then if plan))


class Tactic(NamedTuple):
    plan: Plan
    estimate: float  # of the difficulty of all that it leaves
    penalty: float = 1.0  # a factor on that difficulty, once it is known


class Deferred(NamedTuple):
    """Tactics that cost something to think of, kept until the cheaper ones look no better."""

    tactics: Callable[[], Iterable[Tactic | Deferred | Attempt]]
    estimate: float
    rule: str = ""  # that they all lead up to, if there is one


class Attempt(NamedTuple):
    """A search of its own. After each slice of work it yields the share done, or None; then any proof."""

    rule: str  # that its proof rests on
    slices: Iterator[Step | float | None]
    estimate: float


def step(rule: str, *args: Term) -> Plan:
    return Plan(rule, args)


def chain(*plans: Plan) -> Plan:
    """Each applies to the last sequent that the one before leaves."""
    return plans[0]._replace(then=(chain(*plans[1:]),)) if len(plans) > 1 else plans[0]


def tactic(estimate: float, rule: str, *args: Term, penalty: float = 1.0) -> Tactic:
    return Tactic(Plan(rule, args), estimate, penalty)


def combined(estimates: Iterable[float]) -> float:
    """The difficulty of several goals: the hardest is where an attempt is likeliest to fail."""
    ordered = sorted(estimates, reverse=True)
    return WEIGHTS.fixed_cost + sum(ordered[:1]) + WEIGHTS.lesser_goals * sum(ordered[1:])


class Goal:
    def __init__(self, sequent: Sequent, typed: tuple[Term, ...] = ()) -> None:
        self.sequent = sequent
        self.typed = typed  # the claim's formulas, as the user wrote them
        self.context: Context = sequent.context
        self.renamed: set[Poly] = set()  # the changes of variable already thought of

    @property
    def samples(self) -> Samples:
        """Not kept here: a long search has thousands of goals, and samples can take a megabyte."""
        return samples_of(self.context, self.sequent.goal.free)

    @property
    def poly(self) -> Poly:
        return self.sequent.fact.poly

    @property
    def signs(self) -> int:
        return self.sequent.fact.signs

    @lazy
    def names(self) -> list[str]:
        return sorted(self.poly.free)

    @lazy
    def constraints(self) -> list[Fact]:
        """The facts that are more than a constant limit on one variable: x + y <= 1, but not x <= 1."""
        return [
            fact
            for fact in self.context.facts
            if fact.signs != NONZERO
            and (len(fact.poly.free) != 1 or (fact, None) in self.context.solved(min(fact.poly.free)))
        ]

    @lazy
    def size(self) -> float:
        """Its difficulty, as it stands or once it is reduced. Estimates of tactics are multiples of this."""
        if self.sequent.goal is not FALSE and self.poly.constant is None:
            reduced = self.simplified(self.poly)
            return min(self.difficulty(self.poly), self.difficulty(reduced) if reduced.free else math.inf)
        constraints = [fact.poly for fact in self.constraints]
        return max((difficulty(constraint, constraints) for constraint in constraints), default=1.0)

    @lazy
    def ease(self) -> float:
        """How much less hard the goal is than its size says, because boxes are likely to settle it."""
        names = self.poly.free | self.context.variables
        if not self.signs & POSITIVE or self.signs & NEGATIVE or not 0 < len(names) <= 6:
            return math.inf
        reading = self.samples.of(self.poly)
        sizes = np.sort(np.abs(reading.value[np.isfinite(reading.value)]))
        least = sizes[0] / sizes[len(sizes) // 2] if len(sizes) else 1
        # Samples seldom land on a point of contact, so a near miss counts as half a hit.
        tightness = (
            WEIGHTS.at_contact
            if not least > WEIGHTS.contact_margin or reading.signs & NIL
            else WEIGHTS.near_contact
            if least < WEIGHTS.near_margin
            else 1
        )
        if any(atom.op == "sum" and not all(map(self.bounded, atom.free)) for atom in self.poly.atoms):
            return math.inf
        unbounded = sum(not self.bounded(name) for name in names)
        return (
            WEIGHTS.boxes_by_dimension[len(names) - 1] * (1 + WEIGHTS.per_unbounded * unbounded) * tightness
        )

    @property
    def outlook(self) -> float:
        if not self.samples.size:
            return self.size * WEIGHTS.without_samples
        return self.size * min(WEIGHTS.with_taylor_model if self.has_taylor_model else 1, self.ease)

    @lazy
    def is_analytic(self) -> bool:
        """Whether it is an inequality in one variable, between functions that have Taylor series."""
        if len(self.names) != 1 or self.signs & ~NIL != POSITIVE:
            return False
        return all(has_series(node.op) for node in subterms(self.poly.term) if node.free)

    @lazy
    def has_taylor_model(self) -> bool:
        """Whether it is analytic on a bounded range, and to all appearances at its ends too."""
        if not self.is_analytic or not (span := self.context.ranges.get(self.names[0], LINE)).bounded:
            return False
        box = Box({self.names[0]: Interval(span.low, span.high)})
        with ctx.workprec(PRECISION):
            return all(box.enclose(base).signs == POSITIVE for base in _must_be_positive(self.poly))

    def deferred(
        self, tactics: Callable[[Goal], Iterable[Tactic | Deferred | Attempt]], estimate: float
    ) -> Deferred:
        return Deferred(partial(tactics, self), estimate)

    def given(self, *formulas: Term) -> Goal:
        return Goal(Sequent(self.context.assume(*formulas), self.sequent.goal), self.typed)

    def difficulty(self, poly: Poly) -> float:
        return difficulty(poly, [fact.poly for fact in self.constraints])

    def simplified(self, poly: Poly) -> Poly:
        try:
            return self.context.signs.reduced(Fact(poly, POSITIVE)).poly
        except TooLarge:
            return poly

    def effort(self, poly: Poly) -> float:
        """The difficulty of a polynomial, as it will be once it is reduced."""
        if len(poly) > _MOST_TERMS or sum(atom.op == "add" for atom in poly.atoms) > _MOST_DENOMINATORS:
            return self.difficulty(poly)
        side = self.samples.seen(poly) & NONZERO
        if side != NONZERO and self.context.sign(poly, side | NIL) & NONZERO != NONZERO:
            return WEIGHTS.fixed_cost
        parts = factors_of(self.simplified(poly), odd=True)
        return combined(self.difficulty(f) for f in parts if self.context.sign(f) & NONZERO == NONZERO)

    def bounded(self, name: str) -> bool:
        """By its range, or to all appearances by the other hypotheses."""
        column = self.samples.values[name]
        seemingly = len(column) > 8 and np.abs(column).max() < WEIGHTS.seemingly_bounded
        return self.context.ranges.get(name, LINE).bounded or bool(seemingly)

    def is_troublesome(self, name: str, direction: int) -> bool:
        """Whether boxes cannot reach this end: it is infinite, singular or a point of contact."""
        span = self.context.ranges.get(name, LINE)
        end = span.high if direction > 0 else span.low
        if not end.is_finite():
            return True
        column, reading = self.samples.values[name], self.samples.of(self.poly)
        values = np.abs(reading.value)
        edge = direction * column >= np.max(direction * column)
        known = np.sort(values[values == values])
        typical = known[len(known) // 2] if len(known) else math.nan
        is_open = span.high_open if direction > 0 else span.low_open
        return bool(is_open or not np.all(values[edge] > WEIGHTS.vanishing_end * typical))

    def new_variable(self, stem: str) -> Term:
        return fresh(stem, self.context.variables | self.sequent.goal.free)


def _is_whole(power: Term) -> bool:
    return power.op == "num" and power.value.q == 1


def _must_be_positive(poly: Poly) -> Iterator[Term]:
    """The arguments of logarithms and roots, and the squares of denominators inside a function."""
    for node in subterms(poly.term):
        if node.free and (node.op == "log" or (node.op == "pow" and not _is_whole(node.args[1]))):
            yield node.args[0]
    for atom in (atom for atom in poly.atoms if atom.op not in ("var", "add")):
        poles = (node for node in subterms(atom) if node.op == "pow" and _is_whole(node.args[1]))
        yield from (node.args[0] ** 2 for node in poles if node.args[1].value < 0)


def factors_of(poly: Poly, *, odd: bool = False) -> list[Poly]:
    try:
        return [base_poly(atom) for atom, power in factor(poly)[1] if not odd or power % 2]
    except TooLarge:
        return [poly]


@lru_cache(maxsize=1 << 10)
def inner_atoms(poly: Poly) -> tuple[Term, ...]:
    """The atoms of a polynomial, and of the arguments of those, innermost first."""
    found: dict[Term, None] = {}
    for atom in poly.atoms:
        for part in (
            [atom.poly] if atom.op in ("add", "mul") else [a.poly for a in atom.args if atom.op != "sum"]
        ):
            found.update(dict.fromkeys(inner_atoms(part) if part is not None else ()))
        found[atom] = None
    return tuple(found)


def difficulty(poly: Poly, constraints: list[Poly]) -> float:
    """A guess at how hard it is to show that `poly` has a sign, under hypotheses that couple variables."""
    if not poly.free:
        return WEIGHTS.closed_goal
    coupled = [constraint for constraint in constraints if constraint.free & poly.free]
    count = (
        len(poly.free) + len(frozenset().union(*(constraint.free for constraint in coupled)) - poly.free) / 2
    )
    heavy = sorted((weight(constraint) - 1 for constraint in coupled), reverse=True)
    total = weight(poly) + WEIGHTS.per_constraint * sum(w / 2**i for i, w in enumerate(heavy))
    return float(total**WEIGHTS.size_exponent * WEIGHTS.per_variable ** (count - 1))


@lru_cache(maxsize=1 << 10)
def weight(poly: Poly) -> float:
    """Grows slowly with the number of terms, and fast with the number and nesting of transcendental atoms."""
    kinds = {
        tuple((a, k % 1 if a.op in ("var", "add") else k) for a, k in m if is_hard(a, k)) for m in poly.parts
    }
    shapes = {tuple(pair for pair in monomial if pair[0].free) for monomial in poly.parts}
    total = (
        WEIGHTS.base
        + WEIGHTS.per_term * len(shapes) ** WEIGHTS.term_exponent
        + WEIGHTS.per_atom_kind * sum(1 + WEIGHTS.per_cofactor * (len(kind) - 1) for kind in kinds if kind)
    )
    total += WEIGHTS.per_variable_power * len({atom.args[0] for atom in poly.atoms if is_power(atom)})
    for atom in inner_atoms(poly):
        if atom.free and atom.op != "var":
            nested = atom not in poly.atoms
            inner_parts = [node for node in subterms(atom) if node.free]
            total += (
                (WEIGHTS.per_denominator if atom.op == "add" else 1.0) * (1 + nested)
                + WEIGHTS.per_argument_node * len(inner_parts)
                + WEIGHTS.per_sum * (atom.op == "sum")
                + WEIGHTS.per_divergence * (atom.op == "kl")
            )
    return float(total)


def is_power(atom: Term) -> bool:
    """An exponential that a logarithm would undo: a variable power, or a factorial."""
    return atom.op == "exp" and any(inner.op in ("log", "loggamma") for inner in atom.args[0].poly.atoms)


def is_hard(atom: Term, power: Power) -> bool:
    return bool(atom.free) and (atom.op not in ("var", "add") or power.denominator > 1)


def typed_parts(goal: Goal, *ops: str) -> list[Term]:
    """Subterms as the user grouped them, which the normal form has taken apart."""
    names = goal.context.variables | goal.sequent.goal.free
    nodes = (node for formula in (goal.sequent.goal, *goal.typed) for node in subterms(formula))
    return list(dict.fromkeys(node for node in nodes if node.op in ops and node.free and node.free <= names))
