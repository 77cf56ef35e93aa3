"""A claim in one variable, seen from outside: where it seems to hold, far beyond the range of floats."""

from __future__ import annotations

from contextlib import suppress
from enum import Enum
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq

from ...kernel.ball import Point, joint_truth, pulse, rational
from ...kernel.claim import Claim
from ...kernel.errors import Undecided, Undefined
from ...kernel.ground import holds
from ...kernel.terms import RELATIONS, Term, all_of, num, rel, substitute, subterms, var
from ...numerics.inversion import isolate
from ...numerics.roots import secant
from ...numerics.short import approximate, magnitude

FARTHEST = 1 << 17  # the scan stops at 2^FARTHEST
NEAREST = 1 << 13  # and comes within 2^-NEAREST of each boundary


class State(Enum):
    GOOD = "the statement holds"
    BAD = "it fails or has no value"
    OUT = "the hypotheses exclude the point"
    UNCLEAR = "no precision within reach tells"


@cache
def _exponents(limit: int, fine: bool) -> tuple[int, ...]:
    found = [0]
    while found[-1] < limit:
        found.append(min(limit, found[-1] + max(1, found[-1] // (8 if fine else 3))))
    return tuple(found)


class Axis:
    """Positions are `sign` times the variable, so that the claim holds above its threshold."""

    def __init__(self, claim: Claim, name: str, sign: int = 1, bits: int = 64) -> None:
        self.claim, self.name, self.sign = claim, name, sign
        self.bits = bits  # the accuracy wanted of a real crossing
        self.whole = name in claim.integers
        self.has_sum = any(term.op == "sum" for term in subterms(claim.statement))
        self.sum_terms = 200  # a longer sum is not added up
        self.extra: set[fmpq] = set()  # positions to scan besides the grid
        self._states: dict[fmpq, State] = {}

    def term(self, position: fmpq) -> Term:
        return num(self.sign * position)

    def beyond(self, edge: Term, *, strictly: bool = False) -> Term:
        """The relation that puts the variable at or past a value, in the direction of the axis."""
        return rel(var(self.name), (">" if self.sign > 0 else "<") + ("" if strictly else "="), edge)

    def before(self, edge: Term, *, strictly: bool = False) -> Term:
        return rel(var(self.name), ("<" if self.sign > 0 else ">") + ("" if strictly else "="), edge)

    def state(self, position: fmpq) -> State:
        if self._states.get(position, State.UNCLEAR) is State.UNCLEAR:
            self._states[position] = self._state(position)
        return self._states[position]

    def _state(self, position: fmpq) -> State:
        admissible = self._meets(all_of(self.claim.hypotheses), position)
        if not admissible:
            return State.UNCLEAR if admissible is None else State.OUT
        true = self.truth(self.claim.statement, position)
        return State.UNCLEAR if true is None else State.GOOD if true else State.BAD

    def _meets(self, hypothesis: Term, position: fmpq) -> bool | None:
        """Branch by branch, since an `or` holds where one branch does, even if another has no value."""
        if hypothesis.op in RELATIONS:
            return self.truth(hypothesis, position)
        return joint_truth(hypothesis.op, [self._meets(part, position) for part in hypothesis.args])

    def truth(self, formula: Term, position: fmpq) -> bool | None:
        """False also where the formula has no value."""
        pulse()
        least = 64 + _significant_bits(position)
        try:
            for prec in (least, 4 * least + min(abs(magnitude(position)), 2048)):
                with ctx.workprec(prec), suppress(_Close):
                    return self._truth(formula, position)
            if position.height_bits() < 4096:
                return holds(substitute(formula, {self.name: self.term(position)}))
        except Undefined:
            return False
        except Undecided:
            pass
        return None

    def _truth(self, formula: Term, position: fmpq) -> bool:
        try:
            answer = self._point(position).truth(formula)
        except Undecided as error:
            if type(error) is not Undecided or position.height_bits() > 64 + _significant_bits(position):
                raise  # more precision would not help, or this is a far point that the scan can skip
            answer = None
        if answer is None:
            raise _Close
        return answer

    def _point(self, position: fmpq) -> Point:
        x = self.sign * position
        return Point({self.name: x if x.height_bits() < 200 else arb(x)}, self.sum_terms)

    def admits(self, value: Term) -> bool:
        try:
            return bool(holds(self.claim.admissible({self.name: value})))
        except Undefined:
            return False

    def fault(self, position: fmpq) -> Term | None:
        """The condition for the statement to have a value that a position breaks, if any."""
        try:
            with ctx.workprec(128 + _significant_bits(position)):
                self._point(position).truth(self.claim.statement)
        except Undefined as error:
            return error.condition
        except Undecided:
            pass
        return None

    def is_continuous(self, low: fmpq, high: fmpq) -> bool:
        """Is all of [low, high] admissible, with both sides defined and free of jumps there?"""
        with ctx.workprec(128 + _significant_bits(high)):
            point = Point({self.name: self.sign * arb(low).union(arb(high))}, self.sum_terms)
            try:
                point.truth(self.claim.statement)
                steps = (t for t in subterms(self.claim.statement) if t.op in ("floor", "ceil"))
                level = all(isinstance(point.value(step), fmpq) for step in steps)
                return level and bool(point.truth(all_of(self.claim.hypotheses)))
            except (Undecided, Undefined):
                return False

    @cached_property
    def edges(self) -> dict[fmpq, Term | None]:
        """Where a hypothesis may change its truth: the position, and the exact value if it has a formula."""
        found: dict[fmpq, Term | None] = {fmpq(0): num(0)}
        for relation in subterms(all_of(self.claim.hypotheses)):
            if relation.op not in RELATIONS or self.name not in relation.free:
                continue
            edge = isolate(relation, self.name)
            if edge is not None:
                with suppress(Undecided, Undefined):
                    found[self.sign * approximate(edge, 2 * self.bits + 64)] = edge
            if edge is None or var(self.name) not in relation.args:
                part = Axis(
                    Claim(relation, (), self.claim.integers), self.name, self.sign, 2 * self.bits + 64
                )
                for low, high in pairwise(part.grid()):
                    if {part.state(low), part.state(high)} == {State.GOOD, State.BAD}:
                        low, high = part.crossing(low, high)
                        if not any(low <= known <= high for known in found):
                            found[high if part.state(high) is State.GOOD else low] = None
        return {position.floor() + fmpq(0): None for position in found} if self.whole else found

    def grid(self, *, fine: bool = False) -> list[fmpq]:
        """Positions in rising order, at every scale around each edge."""
        positions = set(self.extra)
        for edge, exact in self.edges.items():
            is_exact = exact is not None and exact.op in ("num", "neg", "div") and edge.height_bits() < 128
            if self.whole:
                powers = list(range(0, abs(magnitude(edge)) + 2, 1 + abs(magnitude(edge)) // 32))
            else:
                depth = NEAREST if is_exact else 2 * self.bits - magnitude(edge)
                powers = [-k for k in _exponents(max(depth, 1), fine)] + [
                    *range(min(magnitude(edge), 64) + 1)
                ]
            positions.add(edge)
            positions.update(edge + side * _two_to(k) for k in powers for side in (1, -1))
        return sorted(positions.union(_far_positions(fine, self.whole)))

    def crossing(self, low: fmpq, high: fmpq) -> tuple[fmpq, fmpq]:
        """Narrow a bracket with the claim true at one end only, to adjacent integers or `bits` bits."""
        target = self.state(high) is State.GOOD
        edge = min(self.edges, key=lambda e: min(abs(low - e), abs(high - e)))
        if edge in (low, high) and high - low <= _two_to(-NEAREST):
            return low, high

        def cut(position: fmpq) -> bool:
            nonlocal low, high
            if self.state(position) is State.UNCLEAR:
                raise Undecided("the relation cannot be evaluated near its crossing")
            upper = (self.state(position) is State.GOOD) == target
            low, high = (low, position) if upper else (position, high)
            return upper

        while edge not in (low, high) and abs((top := magnitude(high - edge)) - magnitude(low - edge)) > 1:
            middle = edge + (1 if low > edge else -1) * _two_to((top + magnitude(low - edge)) // 2)
            if not low < middle < high:
                break
            cut(middle)
        scale = max(abs(low - edge), abs(high - edge))
        unit = fmpq(1) if self.whole else _two_to(magnitude(scale) - self.bits - 8)
        prec = 96 + max(magnitude(max(abs(low), abs(high)) / unit), 0)
        estimate = self._estimate(low, high, prec) if high - low > 8 * unit else None
        steps = [] if estimate is None else [((estimate / unit).floor() + k) * unit for k in (0, 1, -1, 2)]
        while high - low > unit:
            middle = next((p for p in steps if low < p < high), None)
            nearest = ((low + high) / 2 / unit).round() * unit if middle is None else middle
            cut(min(max(nearest, ((low / unit).floor() + 1) * unit), ((high / unit).ceil() - 1) * unit))
        return low, high

    def _estimate(self, low: fmpq, high: fmpq, prec: int) -> fmpq | None:
        """Where the sides meet, if the gap between them is smooth enough for secant steps."""

        def gap(share: Any) -> Any:
            pulse()
            point = self._point(low + (high - low) * rational(arb(share)))
            left, right = (arb(point.value(side)) for side in self.claim.statement.args)
            return (left / right).log() if left * right > 0 else left - right

        with ctx.workprec(prec), suppress(Undecided, Undefined):
            steps = (node.op in ("floor", "ceil", "sum") for node in subterms(self.claim.statement))
            if self.claim.statement.op in RELATIONS and not any(steps) and gap(0) * gap(1) < 0:
                rise = (gap(1) - gap(0)).mid()
                share = secant(lambda share: gap(share) / rise, arb(1) / 2, arb(1), arb(0), arb(1))[0]
                return low + (high - low) * rational(share)
        return None


class _Close(Exception):
    """The balls overlap at this precision."""


def _significant_bits(x: fmpq) -> int:
    p, q = int(x.p), int(x.q)
    return max(p.bit_length() - (p & -p).bit_length(), q.bit_length() - (q & -q).bit_length())


def _two_to(power: int) -> fmpq:
    return fmpq(1 << power) if power >= 0 else fmpq(1, 1 << -power)


@cache
def _far_positions(fine: bool, whole: bool) -> frozenset[fmpq]:
    sizes = [_two_to(k) for k in _exponents(FARTHEST, fine)]
    if fine:
        sizes += [fmpq(k) for k in range(1, 32)] + ([] if whole else [fmpq(k, 8) for k in range(1, 32)])
    return frozenset(side * size for size in sizes for side in (1, -1))
