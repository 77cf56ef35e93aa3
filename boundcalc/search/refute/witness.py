"""Turning a place on the chart into an exact, short witness; and searching where doubles cannot see."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ...kernel import ball
from ...kernel.claim import Claim
from ...kernel.context import EMPTY
from ...kernel.errors import Undecided, Undefined
from ...kernel.interval import NIL
from ...kernel.terms import RELATIONS, Term, substitute, subterms
from ...numerics.batch import Floats
from ..engine.chart import EDGE, Axis, between, logarithm
from ..engine.noise import Noisy
from ..numbers import exact_term, roundings

Point = dict[str, Term]

_PRECISION, _DIGITS = 448, 110
_FAVOURITES = [
    fmpq(*pair) for pair in ((1, 1), (0, 1), (2, 1), (1, 2), (-1, 1), (3, 1), (1, 10), (10, 1), (-1, 2))
]
_UNUSABLE = (Undecided, Undefined, ZeroDivisionError, ValueError, OverflowError)


def is_strict(formula: Term) -> bool:
    """Whether a tie can be a failure."""
    return formula.op in ("<", ">", "!=") if formula.op in RELATIONS else any(map(is_strict, formula.args))


class Prospector:
    def __init__(self, claim: Claim, axes: tuple[Axis, ...]) -> None:
        self.claim, self.axes = claim, axes
        self.strict = is_strict(claim.statement)
        self.slow = any(node.op == "sum" for node in subterms(claim.statement))

    def witness(self, spot: Floats, reach: float) -> Point | None:
        """Fixes each variable at the shortest number that keeps the failure, the later ones following."""
        with ctx.workprec(_PRECISION):
            fixed: dict[str, Any] = {}
            if not self._fails(self._located(spot, reach, fixed)):
                return None
            on_limits: dict[str, Term] = {}
            for axis, coordinate in zip(self.axes, spot, strict=True):
                values = self._located(spot, reach, fixed)
                assert values is not None
                limit = _limit_reached(axis, coordinate, ball.Point(values))
                for choice in _choices(values[axis.name], axis.whole, 12 if limit else _DIGITS):
                    if self._fails(self._located(spot, reach, {**fixed, axis.name: choice})):
                        fixed[axis.name] = choice
                        break
                else:
                    if limit is None:
                        return None
                    on_limits[axis.name] = limit
            for axis in () if on_limits else self.axes:
                choices = _choices(fixed[axis.name], axis.whole, _DIGITS)
                fixed = next((t for c in choices if self._fails(t := {**fixed, axis.name: c})), fixed)
        point = {name: exact_term(number) for name, number in fixed.items()}
        for name, limit in on_limits.items():
            point[name] = EMPTY.normal(substitute(limit, point)).term
        return point

    def scattered(self, seed: int) -> Iterator[Point | None]:
        """Points far beyond the range of doubles, or nearer to a limit than they can tell."""
        if self.slow:
            return
        random, found = np.random.default_rng(seed), []
        for turn in range(240):
            reach = (30.0, 100.0, 300.0, 3000.0, 100.0, 60000.0)[turn % 6]
            spot = random.uniform(-1, 1, len(self.axes))
            spot = np.where(random.random(len(spot)) < 0.3, random.choice([-1, 0, 1], len(spot)), spot)
            found.append((self._score(spot, reach), turn, reach, spot))
            if found[-1][0] < 0 and (point := self.witness(spot, reach)) is not None:
                yield point
            if turn % 40 == 39:
                yield None
        for score, _, reach, spot in sorted(found)[:2]:
            if score < math.inf:
                yield from self.polished(spot, reach, 0.05)

    def polished(self, spot: Floats, reach: float, stride: float = 1e-3) -> Iterator[Point | None]:
        """A pattern search on the margin as Arb sees it."""
        if self.slow:
            return
        best, strides = self._score(spot, reach), np.full(len(spot), stride)
        for turn in range(140):
            if best < 0 or np.abs(strides).max() < 1e-15:
                break
            for axis, direction in enumerate(np.eye(len(spot))):
                trial = np.clip(spot + strides[axis] * direction, -1, 1)
                if (score := self._score(trial, reach)) < best:
                    spot, best, strides[axis] = trial, score, strides[axis] * 2
                else:
                    strides[axis] *= -0.55
            if turn % 20 == 19:
                yield None
        yield self.witness(spot, reach) if best < 0 else None

    def _score(self, spot: Floats, reach: float) -> Any:
        with ctx.workprec(_PRECISION):
            margin = self._margin(self._located(spot, reach, {}))
            return math.inf if margin is None or margin.contains(0) else margin.mid()

    def _fails(self, values: dict[str, Any] | None) -> bool:
        if values is not None and self.slow:
            batch = Noisy({name: np.array([float(arb(x))]) for name, x in values.items()}, 300_000)
            admissible = all(batch.allows(h)[0] for h in self.claim.hypotheses)
            return bool(
                admissible
                and not batch.allows(self.claim.statement)[0]
                and np.isfinite(_sides(batch, self.claim.statement)).all()
            )
        margin = self._margin(values)
        return margin is not None and bool(
            margin < 0 or (self.strict and margin.contains(0) and margin.rad() < 1e-110)
        )

    def _margin(self, values: dict[str, Any] | None) -> Any:
        """None at a point that is not admissible."""
        ball.pulse()
        if values is None:
            return None
        point = ball.Point(values, terms_left=2000)
        try:
            if all(_allowed(point, h) for h in self.claim.hypotheses):
                margin = _relative_margin(point, self.claim.statement)
                return margin if margin.is_finite() else None
        except _UNUSABLE:
            pass
        return None

    def _located(self, spot: Floats, reach: float, fixed: dict[str, Any]) -> dict[str, Any] | None:
        values = dict(fixed)
        try:
            for axis, coordinate in zip(self.axes, spot, strict=True):
                if axis.name not in fixed:
                    values[axis.name] = _on_axis(axis, coordinate, reach, ball.Point(values, terms_left=2000))
        except _UNUSABLE:
            return None
        return values


def _sides(batch: Noisy, statement: Term) -> list[Any]:
    return [
        batch.read(side).value for node in subterms(statement) if node.op in RELATIONS for side in node.args
    ]


def _allowed(point: ball.Point, hypothesis: Term) -> bool:
    truth = point.truth(hypothesis)
    return hypothesis.op not in ("<", ">", "!=") if truth is None else truth


def _tightest(limits: list[Any], point: ball.Point, pick: Any) -> Term | None:
    terms = [limit.value.term for limit in limits]
    return pick(terms, key=lambda term: arb(point.value(term)).mid()) if terms else None


def _limit_reached(axis: Axis, coordinate: float, point: ball.Point) -> Term | None:
    pinned = [
        low for low in axis.lows if low.signs & NIL and any(low.value == high.value for high in axis.highs)
    ]
    if pinned or (coordinate <= -EDGE and axis.reaches(axis.lows)):
        return _tightest(pinned or axis.lows, point, max)
    return _tightest(axis.highs, point, min) if coordinate >= EDGE and axis.reaches(axis.highs) else None


def _on_axis(axis: Axis, coordinate: float, reach: float, point: ball.Point) -> Any:
    low, high = (
        point.value(term) if (term := _tightest(limits, point, pick)) else end if end.is_finite() else None
        for limits, pick, end in ((axis.lows, max, axis.span.low), (axis.highs, min, axis.span.high))
    )
    if limit := _limit_reached(axis, coordinate, point):
        x = point.value(limit)
    else:
        distance = arb(float(logarithm(axis, coordinate, reach))).exp().mid()
        x = between(low, high, distance, 1 if coordinate > 0 else -1).mid()
    if not axis.whole:
        return x
    whole = (ball.rational(arb(x)) + fmpq(1, 2)).floor()
    return fmpq(
        whole + 1
        if low is not None and whole < low
        else whole - 1
        if high is not None and whole > high
        else whole
    )


def _choices(x: Any, whole: bool, digits: int) -> Iterator[Any]:
    try:
        exact = x if type(x) is fmpq else ball.rational(x)
    except Undecided:
        return
    last = [exact] if type(x) is fmpq else []
    candidates = itertools.chain(_FAVOURITES, roundings(exact, digits), last)
    yield from (c for c in candidates if c.q == 1 or not whole)


def _relative_margin(point: ball.Point, formula: Term) -> Any:
    if formula.op not in RELATIONS:
        margins = [_relative_margin(point, part) for part in formula.args] or [
            arb(1 if formula.op == "and" else -1)
        ]
        return (min if formula.op == "and" else max)(margins, key=arb.mid)
    left, right = map(point.value, formula.args)
    gap = arb(right - left if formula.op[0] == "<" else left - right)
    gap = -abs(gap) if formula.op == "==" else abs(gap) if formula.op == "!=" else gap
    return gap / (abs(left) + abs(right) + (0 if left != 0 and right != 0 else 1))
