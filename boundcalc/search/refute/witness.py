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
from ...kernel.terms import RELATIONS, Term, make, substitute, subterms
from ...numerics.batch import Floats
from ...numerics.chart import Axis, limit_reached, located
from ...numerics.decimals import nearest
from ...numerics.short import exact_term, roundings
from ..engine.noise import Noisy

Point = dict[str, Term]

_PRECISION, _DIGITS = 448, 110  # bits of a ball, and the most digits of a witness, which they exceed
_LONGEST_LOGARITHM = 10_000  # of a number that a witness writes in digits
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
                limit = limit_reached(axis, coordinate, ball.Point(values))
                for choice in _choices(values[axis.name], axis.whole, 12 if limit else _DIGITS):
                    if self._fails(self._located(spot, reach, {**fixed, axis.name: choice})):
                        fixed[axis.name] = choice
                        break
                else:
                    spelt = limit or _as_exponential(values[axis.name], axis.whole)
                    if spelt is None:
                        return None
                    on_limits[axis.name] = spelt
            for axis in () if on_limits else self.axes:
                choices = _choices(fixed[axis.name], axis.whole, _DIGITS)
                fixed = next((t for c in choices if self._fails(t := {**fixed, axis.name: c})), fixed)
        point = {name: exact_term(number) for name, number in fixed.items()}
        for name, limit in on_limits.items():
            point[name] = EMPTY.normal(substitute(limit, point)).term if limit.free else limit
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
        try:
            return located(self.axes, spot, reach, fixed)
        except _UNUSABLE:
            return None


def _sides(batch: Noisy, statement: Term) -> list[Any]:
    return [
        batch.read(side).value for node in subterms(statement) if node.op in RELATIONS for side in node.args
    ]


def _allowed(point: ball.Point, hypothesis: Term) -> bool:
    truth = point.truth(hypothesis)
    return hypothesis.op not in ("<", ">", "!=") if truth is None else truth


def _as_exponential(x: Any, whole: bool) -> Term | None:
    """A number that is too long to write out, such as exp(2e15)."""
    size = abs(arb(x)).log()
    if not abs(size) > _LONGEST_LOGARITHM:
        return None
    term = make("exp", exact_term(nearest(ball.rational(size), 15)))
    term = term if x > 0 else -term
    return make("ceil", term) if whole else term


def _choices(x: Any, whole: bool, digits: int) -> Iterator[Any]:
    candidates: Iterator[Any] = iter(_FAVOURITES)
    if type(x) is fmpq:
        candidates = itertools.chain(candidates, roundings(x, digits), [x])
    elif x.is_finite() and not abs(abs(x).log()) > 10 * _LONGEST_LOGARITHM:
        candidates = itertools.chain(candidates, roundings(ball.rational(x), digits))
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
