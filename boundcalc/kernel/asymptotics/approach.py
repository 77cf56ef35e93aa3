"""Hypotheses such as T -> inf: which variables move, which are held, and what is true near the limit."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from ..claim import is_whole
from ..context import Context
from ..errors import Undecided, Undefined, require
from ..lazy import lazy
from ..operators import TERM
from ..sorts import scalar_sort
from ..terms import INF, RELATIONS, ZERO, Term, fresh, rel, substitute
from .germs import Germs, approaching
from .setting import Setting


def sides_of(point: Term, side: Term) -> list[int]:
    return [0] if point in (INF, -INF) else [int(side.value)] if side.value else [1, -1]


class Approach:
    def __init__(self, setting: Setting) -> None:
        self.setting, self.claim = setting, setting.claim
        self.limits = [hypothesis for hypothesis in setting.hypotheses if hypothesis.op == "tends"]
        self.others = [hypothesis for hypothesis in setting.hypotheses if hypothesis.op != "tends"]
        self.moving = {limit.args[0].value: limit for limit in self.limits}
        if len(self.moving) < len(self.limits) or not self.claim.constants.isdisjoint(self.moving):
            raise Undecided("a variable that tends to a limit is a constant, or has another limit too")
        if not all(limit.args[1].free <= self.held for limit in self.limits):
            raise Undecided("a variable tends to a point that itself moves")

    @lazy
    def held(self) -> frozenset[str]:
        """The variables that stay fixed as the others move, so that "large enough" may depend on them.

        They are the constants, and those that no hypothesis links to a moving variable. With K <= T and
        T -> inf, K may grow with T.
        """
        linked, constants = set(self.moving or self.claim.variables), self.claim.constants
        for _ in self.others:
            linked.update(*(h.free for h in self.others if h.free & (linked - constants)))
        return frozenset(self.claim.variables) - (linked - constants) - self.claim.random - self.claim.vectors

    def views(self, context: Context, name: str, formula: Term) -> Iterator[tuple[Germs, Term]]:
        """A formula as one variable moves, from each side that the hypotheses leave open."""
        _, point, side = self.moving[name].args
        s = fresh("s", {*context.variables, *self.claim.variables, *formula.free})
        germs = Germs(context, s.value, whole=name in self.claim.integers and point is INF)
        if point not in (INF, -INF):
            germs.parameter(point)
        for direction in sides_of(point, side):
            place = {name: approaching(point, direction, s)}
            own = (h for h in self.others if h.op in RELATIONS and name in h.free <= self.held | {name})
            if not any(_fails(germs, substitute(h, place)) for h in own if scalar_sort(h)):
                yield germs, substitute(formula, place)

    def confirm(self, context: Context, fact: Term) -> None:
        """Raises `Undecided` unless a fact with one moving variable is true near the limit."""
        names = sorted(fact.free & set(self.claim.variables) - self.held) or sorted(self.moving)[:1]
        if len(names) != 1 or names[0] not in self.moving:
            raise Undecided("a fact has more than one variable that moves")
        for germs, there in self.views(context, names[0], fact):
            germs.confirm(there)

    def check_path(self, germs: Germs, path: Mapping[str, Term], free: frozenset[str]) -> None:
        """The path is whole where it must be, and moves each variable as it should.

        Besides the variable of `germs`, it may depend on the names in `free`, but a constant may not.
        """
        require(sorted(path) == self.claim.variables, "the path does not give each variable one value")
        for name, value in path.items():
            allowed = frozenset() if name in self.claim.constants else free
            allowed |= set() if name in self.held else {germs.name}
            require(
                scalar_sort(value) == TERM and value.free <= allowed, f"{name} may not move so along the path"
            )
            germs.confirm(is_whole(value) if name in self.claim.integers else rel(value, "==", value))
        for name, limit in self.moving.items():
            point, side = substitute(limit.args[1], path), limit.args[2]
            if point in (INF, -INF):
                require(germs.limit(path[name]) is point, f"{name} does not tend to its limit")
                continue
            require(germs.limit(path[name] - point) is ZERO, f"{name} does not tend to its limit")
            germs.confirm(rel(path[name], {1: ">", -1: "<", 0: "!="}[int(side.value)], point))


def _fails(germs: Germs, hypothesis: Term) -> bool:
    with suppress(Undecided):
        try:
            return germs.truth(hypothesis) is False
        except Undefined:
            return True
    return False
