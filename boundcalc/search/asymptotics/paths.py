"""Looking for a path, such as K = s, T = 2, along which every constant fails as s grows.

Each variable has a menu of ways to move between its limits. Doubles follow many combinations to three values
of s, and the checker gets those on which the constant that is needed keeps growing.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import prod

import numpy as np

from ...kernel.asymptotics.approach import sides_of
from ...kernel.asymptotics.germs import FAR, approaching
from ...kernel.asymptotics.orders import Constants, logarithms
from ...kernel.asymptotics.readings import Reading
from ...kernel.certificate import Judgement
from ...kernel.claim import is_whole
from ...kernel.context import EMPTY, assuming
from ...kernel.functions import exp, log
from ...kernel.lazy import lazy
from ...kernel.sorts import scalar_sort
from ...kernel.terms import HALF, ONE, ZERO, Term, make, num, rel, substitute, subterms, var
from ...numerics.batch import Batch
from ...numerics.chart import Axis, chart
from ..budget import Budget
from ..reducing import FAILURES, checked, spend
from ..sampling import Samples, can_sample
from .measuring import MOST, needed

Path = dict[str, Term]

_COMBINATIONS = 5000
_RUNGS = (1e2, 1e4, 1e8)  # values of s; past these, 1 - 1/s loses its digits
_SUM_RUNGS = (8.0, 64.0, 512.0)
_EPS, _GIVEN = num(1, 1000), num(2)
_GROWTH = 0.15  # of the base-2 logarithm of the constant, from rung to rung: log(log(s)) shows more
_CHECKED, _CHECKED_BLIND = 12, 40


class Paths:
    def __init__(self, reading: Reading, budget: Budget) -> None:
        self.reading, self.claim, self.budget = reading, reading.claim, budget
        # A soft order is followed with no logarithms, since the checker soon rejects a path that they absorb.
        sought = Constants(reading.C, _EPS, widest=True)
        given = Constants(_GIVEN, reading.eta, logarithms(reading.setting, reading.scalars, ONE))
        self.statement, hypotheses, writer = reading.written(sought, given)
        self.is_ambiguous = writer.is_ambiguous
        self.hypotheses = [h for h in hypotheses if scalar_sort(h)]
        self.tried: set[int] = set()

    @lazy
    def axes(self) -> list[Axis]:
        usable = (h for h in self.hypotheses if self.reading.eta.value not in h.free)
        names = self.claim.variables
        return list(chart(assuming(usable, self.claim.integers.intersection(names)), names))

    @lazy
    def menus(self) -> list[list[Term]]:
        return [list(dict.fromkeys(self._menu(axis))) for axis in self.axes]

    def _menu(self, axis: Axis) -> Iterator[Term]:
        reading = self.reading
        s, moving = reading.s, reading.approach.moving.get(axis.name)
        larges = [s, s**2, s**3, log(s), s**4, s * log(s), s**6]
        if axis.name in reading.approach.held:
            larges = [] if axis.name in self.claim.constants else [reading.C**2, reading.C**4]
        if moving is not None:
            _, point, side = moving.args
            values = [approaching(point, way, large) for large in larges for way in sides_of(point, side)]
            values += [limit.value.term for limit in (*axis.lows, *axis.highs) if limit.value.free]
            values += [value * s for value in values[len(larges) :] if value.free - s.free]
        else:
            values = list(_between(axis, larges))
        for value in values:
            stays_whole = not axis.whole or EMPTY.assume(*self._wholes).is_whole(EMPTY.normal(value))
            yield from [value] if stays_whole else (make(op, value) for op in ("ceil", "floor"))

    @lazy
    def _wholes(self) -> list[Term]:
        return [is_whole(var(name)) for name in (*sorted(self.claim.integers), self.reading.s.value)]

    @lazy
    def picks(self) -> np.ndarray:
        """One row a variable, one column a path, the simplest first."""
        sizes = [len(menu) for menu in self.menus]
        if prod(sizes) <= _COMBINATIONS:
            picks = np.indices(sizes).reshape(len(sizes), -1) if sizes else np.zeros((0, 1), int)
        else:  # mostly from the head of each menu, since few variables need to move
            draws = np.random.default_rng(0).random((len(sizes), _COMBINATIONS))
            picks = np.unique(
                (draws ** np.linspace(1, 5, _COMBINATIONS) * np.array(sizes)[:, None]).astype(int), axis=1
            )
        return picks[:, np.argsort(picks.sum(axis=0), kind="stable")]

    @lazy
    def rungs(self) -> list[Samples]:
        has_sum = any(node.op == "sum" for node in subterms(self.statement))
        found = []
        for s in _SUM_RUNGS if has_sum else _RUNGS:
            spend(self.budget)
            slow = np.log(s)  # C and 1/eta stay fixed along a path, so here they grow far more slowly
            reading, count = self.reading, self.picks.shape[1]
            batch = Batch({reading.s.value: s, reading.C.value: slow**0.5})
            for axis, menu, row in zip(self.axes, self.menus, self.picks, strict=True):
                table = np.array([np.broadcast_to(batch.value(value), count) for value in menu])
                batch.values[axis.name] = table[row, np.arange(count)]
            values = {axis.name: batch.values[axis.name] for axis in self.axes}
            found.append(Samples(values | {reading.eta.value: np.full(count, 1 / slow)}))
        return found

    @lazy
    def admitted(self) -> np.ndarray:
        return np.flatnonzero(self.rungs[-1].admitted(self.hypotheses))

    def _promising(self) -> list[int]:
        if not can_sample(self.statement) or not len(self.admitted):
            return []
        rungs = [rung.chosen(self.admitted) for rung in self.rungs]
        first, second, third = (needed(self.statement, self.reading.C, rung) for rung in rungs)
        growth = third - second
        grows = (growth > _GROWTH) & (growth > (second - first) / 2) | (np.maximum(third, second) > MOST - 1)
        fastest = [place for place in np.argsort(-growth)[:4] if grows[place]]
        if self.reading.approach.moving:  # where the statement has no value, too
            grows |= np.isnan(rungs[0].margin(substitute(self.statement, {self.reading.C.value: ONE}))[0])
        return [self.admitted[place] for place in (*np.flatnonzero(grows)[:_CHECKED], *fastest)]

    def path(self, place: int) -> Path:
        found: Path = {}
        context = EMPTY.assume(*self._wholes, rel(self.reading.s, ">=", FAR), rel(self.reading.C, ">=", FAR))
        for axis, menu, pick in zip(self.axes, self.menus, self.picks[:, place], strict=True):
            value = substitute(menu[pick], found)
            simpler = context.normal(value).term
            found[axis.name] = simpler if simpler.size <= value.size or simpler.op == "num" else value
        return dict(sorted(found.items()))

    def refutation(self, promising: bool) -> Judgement | None:
        """Doubles are blind to a ratio of numbers that underflow, so simple paths are tried anyway."""
        if not self.reading.is_scalar or (self.is_ambiguous and not self.reading.approach.moving):
            return None
        blind = self.admitted[: _CHECKED_BLIND if not promising else _CHECKED if len(self.axes) < 2 else 0]
        for place in (*(self._promising() if promising else ()), *blind):
            if place not in self.tried:
                self.tried.add(place)
                with suppress(*FAILURES):
                    if found := self._failing(self.path(place)):
                        return self._without_logs(found) or found
        return None

    def _failing(self, path: Path) -> Judgement | None:
        spend(self.budget)
        for verdict in ("refuted", "undefined") if self.reading.approach.moving else ("refuted",):
            if found := checked(Judgement(verdict, self.claim, path, None, "orders.path", (_GIVEN, _EPS))):
                return found
        return None

    def _without_logs(self, found: Judgement) -> Judgement | None:
        """n = log(s) is more plainly n = s."""
        s = self.reading.s
        faster = {
            name: EMPTY.normal(substitute(v, {s.value: exp(s)})).term for name, v in found.point.items()
        }
        shorter = sum(v.size for v in faster.values()) < sum(v.size for v in found.point.values())
        return self._failing(faster) if shorter else None

    def admissible(self) -> Path | None:
        for place in islice(self.admitted, _CHECKED_BLIND):
            spend(self.budget)
            with suppress(*FAILURES):
                self.reading.along(path := self.path(place), num(FAR), ONE)
                return path
        return None


def _between(axis: Axis, larges: list[Term]) -> Iterator[Term]:
    """Ways to stay put, and then to move, between a variable's limits, which may be other variables."""
    lows, highs = ([limit.value.term for limit in limits] for limits in (axis.lows, axis.highs))
    yield from (limit.value.term for limit in (*axis.lows, *axis.highs) if axis.reaches([limit]))
    yield ONE
    for place, large in enumerate(larges):
        small = 1 / large
        if not highs or any(high.free for high in highs):
            yield large
        if all(low is ZERO or low.free for low in lows):
            yield small
        if not lows and place < 2:
            yield -large
        if place == 0:
            yield from _steady(lows, highs)
        if place < 2:
            yield from (low + small for low in lows if low is not ZERO and not axis.whole)
            yield from (high - small for high in highs if not axis.whole)
        if place in (0, 3):
            yield from (low * large for low in lows if low.free)
            yield from (high / large for high in highs if high.free)
    yield from _steady(lows, highs)


def _steady(lows: list[Term], highs: list[Term]) -> Iterator[Term]:
    yield from ((low + high) / 2 for low in lows for high in highs)
    yield from (low + 1 for low in lows if not highs)
    yield from (high - 1 for high in highs if not lows)
    yield from (num(2), HALF, ZERO, num(-1)) if not (lows and highs) else ()
