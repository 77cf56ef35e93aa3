"""Bounding an integral by integrands near its own that have antiderivatives. Samples choose among them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from ...kernel.asymptotics.germs import Germs
from ...kernel.asymptotics.totals import converges
from ...kernel.calculus import derivative
from ...kernel.inferences.integrals import by_comparison
from ...kernel.integration.ranges import Range, has_value
from ...kernel.interval import NIL
from ...kernel.poly import NOUGHT, quotient
from ...kernel.terms import (
    INF,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    conjuncts,
    make,
    num,
    rel,
    replace,
    substitute,
    subterms,
    total,
)
from ...numerics.decimals import rounded
from ...numerics.short import exactly
from ..budget import Budget
from ..reducing import FAILURES, LEMMA_WORK, limited, proof, settling, spend
from ..sampling import can_sample, proportion, sampled
from .antiderivatives import Integrator
from .integrands import inside_of, on_one_branch
from .steps import Move

_REACH = 5.0
_MOST_VARIANTS = 60


class Comparisons:
    def __init__(self, on: Range, budget: Budget) -> None:
        self.on, self.budget, self.inside = on, budget, inside_of(on)
        self.body = on_one_branch(on)
        self.tests: dict[Term, Term] = {}  # for a primitive, the cases in which to compare it
        self.within = sampled(on.inside(rel(on.body, "==", on.body)), _REACH, 400)
        self.outside = sampled(on.claim, _REACH, 200)
        self.relations = [part for part in conjuncts(on.claim.statement) if on.node in subterms(part)]

    def moves(self) -> Iterator[Move]:
        """Each side takes the first bounds that look valid and leave a claim that looks true."""
        on = self.on
        if not can_sample(on.claim.statement) or not self.within.size:
            return
        found: dict[int, list[Term]] = {side: [] for side in (-1, 1)}
        wanted = {side: self._sensitive(side) for side in found}
        for side in found:
            if not wanted[side] and self._is_proper():
                found[side].append(INF if side > 0 else -INF)
        for primitive in self._primitives():
            for side, others in ((-1, found[1]), (1, found[-1])):
                if (wanted[side] or not found[side]) and self._serves(primitive, side, wanted[side]):
                    found[side].append(primitive)
                    for other in others[:2]:
                        yield Move(
                            "integrals.comparison",
                            by_comparison,
                            (other, primitive)[::side],
                            self.tests.get(primitive) or self.tests.get(other),
                        )

    def majorants(self) -> Iterator[Term]:
        """Terms near those of a series that seem no smaller, and whose sum seems to leave the claim true."""
        on = self.on
        for variant in islice(dict.fromkeys(self._variants()), _MOST_VARIANTS) if self.within.size else ():
            spend(self.budget, 1)
            with suppress(*FAILURES):
                larger = make("sum", variant, on.x, on.low, INF)
                margin, noise = self.within.margin(rel(on.body, "<=", variant))
                if (margin < -noise).any() or not (margin > noise).any():
                    continue
                left = replace(all_of(self.relations), {on.node: larger})
                if self._seems_to_converge(larger) and not self.outside.fails(left).any():
                    yield variant

    def _seems_to_converge(self, series: Term) -> bool:
        with suppress(*FAILURES):
            germs = Germs(self.on.setting.context, self.on.x.value, whole=True)
            return converges(germs, series.args[0], "sum")
        return proportion(np.isfinite(self.outside.read(series).value)) > 0.5

    def _is_proper(self) -> bool:
        on = self.on
        ends = all_of(has_value(*(substitute(on.body, {on.x.value: end}) for end in on.finite)))
        return on.is_proper and proof(on.setting.lemma(ends), limited(self.budget, LEMMA_WORK)) is not None

    def _sensitive(self, side: int) -> list[Term]:
        """The relations that moving the integral far that way would break."""
        moved = {self.on.node: self.on.node + side * 1000 * (1 + make("abs", self.on.node))}
        return [r for r in self.relations if r.op != "or" and self._breaks(r, side, moved) or r.op == "or"]

    def _breaks(self, relation: Term, side: int, moved: dict[Term, Term]) -> bool:
        if relation.op in ("==", "!="):
            return True
        before, after = (self.outside.margin(r)[0] for r in (relation, replace(relation, moved)))
        if np.isnan(before).all():  # the integral has no value in doubles, so go by the side that it is on
            return (self.on.node in subterms(relation.args[0])) == ((relation.op[0] == "<") == (side > 0))
        return bool((after < before - 1e-9).any())

    def _serves(self, primitive: Term, side: int, relations: list[Term]) -> bool:
        on = self.on
        spend(self.budget, 1)
        with suppress(*FAILURES):
            pointwise = rel(on.body, "<=" if side > 0 else ">=", derivative(primitive, on.x.value))
            margin, noise = self.within.margin(pointwise)
            if (margin < -noise).any() or proportion(np.isnan(margin)) > 0.5:
                return False
            _, (value, _) = settling(on.setting, self.budget, lambda s: Range(s, on.node).rise(primitive))
            return not self.outside.fails(replace(all_of(relations), {on.node: value})).any()
        return False

    def _primitives(self) -> Iterator[Term]:
        on, integrator = self.on, Integrator(self.inside, self.on.x)
        yield ZERO
        yield from self.from_statement()
        with suppress(*FAILURES):
            body = self.inside.normal(self.body)
            yield quotient(
                body * body, self.inside.normal(derivative(body.term, on.x.value))
            ).term  # as for Mills' ratio
        for variant in islice(dict.fromkeys(self._variants()), _MOST_VARIANTS):
            margins = [self.within.fails(rel(on.body, op, variant)).any() for op in ("<=", ">=")]
            spend(self.budget, 1)
            if not all(margins) and (primitive := integrator.primitive(variant)) is not None:
                if variant in self.tests:
                    self.tests[primitive] = self.tests[variant]
                yield primitive

    def from_statement(self) -> Iterator[Term]:
        """If the claim bounds the integral up to a variable end by B(end), then B may be the function."""
        on = self.on
        for relation in (r for r in self.relations if r.op in RELATIONS):
            with suppress(*FAILURES):
                gap = on.setting.context.normal(
                    replace(relation.args[0] - relation.args[1], {on.node: on.value})
                )
                parts = gap.collected(on.value.value)
                bound = quotient(-parts.get((), NOUGHT), parts.get(((on.value, 1),), NOUGHT)).term
                for end, sign in ((on.high, 1), (on.low, -1)):
                    if end.op == "var" and end.value not in on.body.free:
                        yield self.inside.normal(sign * substitute(bound, {end.value: on.x})).term

    def crossings(self) -> Iterator[Term]:
        """Points on only one side of which such a function serves, so that the integral is best cut there."""
        on = self.on
        for primitive in self.from_statement():
            with suppress(*FAILURES):
                gap = self.inside.normal(derivative(primitive, on.x.value) - on.body)
                reading, places = self.within.read(gap.term), self.within.values[on.x.value]
                if gap.free != on.x.free or not reading.positive.any() or not reading.negative.any():
                    continue
                zero = self.inside.assume(rel(gap.term, "==", 0))
                exact = [
                    limit.value.term for _, limit in zero.solved(on.x.value) if limit and limit.signs == NIL
                ]
                edge = min(places[reading.positive].max(), places[reading.negative].max())
                yield exact[0] if exact else num(rounded(exactly(edge * 1.1), 2, 1))

    def _variants(self) -> Iterator[Term]:
        on, body = self.on, self.body
        moving = [node for node in subterms(body) if on.x.value in node.free]
        for node in reversed(moving):
            if node.op == "add" and len(node.args) <= 3:  # a sum of n terms is at most n times the largest
                variant = total(replace(body, {node: len(node.args) * part}) for part in node.args)
                self.tests[variant] = rel(node.args[0], "<=", node.args[1])
                yield variant
            yield from (replace(body, {node: other}) for other in self._near(node))
        for end in (end for end in on.finite if end is not ZERO):
            yield from (body * on.x / end, body * (on.x / end) ** 2, body * end / on.x)
        with suppress(*FAILURES):
            points = [*on.finite, *([total(on.finite) / 2] if on.finite[1:] else [])]
            for point in points:
                value, slope = (
                    substitute(t, {on.x.value: point}) for t in (body, derivative(body, on.x.value))
                )
                yield value + slope * (on.x - point)
            if on.finite[1:]:
                first, last = (substitute(body, {on.x.value: end}) for end in on.finite)
                yield first + (last - first) * (on.x - on.low) / (on.high - on.low)

    def _near(self, node: Term) -> Iterator[Term]:
        op, args = node.op, node.args
        yield from (substitute(node, {self.on.x.value: end}) for end in self.on.finite)
        if self.on.node.op == "sum" and op == "pow":  # 2^k and k^2 lie above the line through their first two
            first, second = (substitute(node, {self.on.x.value: self.on.low + step}) for step in (0, 1))
            yield self.on.simplified(first + (second - first) * (self.on.x - self.on.low))
        if op in ("add", "min", "max"):
            yield from (total(args[:i] + args[i + 1 :]) for i in range(len(args)))
        if op == "sqrt" and args[0].op == "add":
            yield total(make("sqrt", part) for part in args[0].args)
        if op in ("sin", "cos", "tanh", "atan", "erf", "erfc"):
            yield from (args[0], ONE, -ONE, -args[0], ZERO)
        if op == "log":
            yield from (args[0] - 1, 1 - 1 / args[0], 2 * make("sqrt", args[0]))
        if op == "exp":
            yield from (1 + args[0], 1 / (1 - args[0]), ONE)
        if op in ("floor", "ceil"):
            yield from (args[0] + shift for shift in (0, 1, -1))
