"""Proposed formulas, tried on sampled parameters: to drop the wrong ones and rank the rest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...kernel.calculus import defined
from ...kernel.terms import Term, all_of, conjuncts, make
from ...numerics.space import MILD, ORDINARY, WIDE, Array, Points, Space, simple_bound, subset, truths, values
from ...search.relations import solved_for_variable
from .proposal import Proposal
from .setting import Setting

_RATIOS = 1 + np.geomspace(5e-4, 100, 60)


class Trials:
    def __init__(self, setting: Setting, sign: int) -> None:
        self.setting, self.sign = setting, sign
        self.claim, self.unknown, self.budget = setting.claim, setting.unknown, setting.budget
        self._samples: dict[tuple[tuple[Term, ...], float], Points] = {}

    def _points(self, conditions: Sequence[Term], reach: float = WIDE) -> Points:
        setting = self.setting
        if (key := (tuple(conditions), reach)) not in self._samples:
            # A chart of all the conditions would crowd the samples at their edges, which are not typical.
            signs = filter(simple_bound, conditions)
            space = Space(setting.parameters, [*setting.hypotheses, *signs], self.claim.integers)
            self._samples[key] = space.sample(300, reach, all_of(conditions))
        return self._samples[key]

    def sound(self, proposals: Iterator[Proposal], relation: Term) -> list[Proposal]:
        """Those that samples do not contradict, with strict conditions if it takes that."""
        found: dict[Term, Proposal] = {}
        for proposal in proposals:
            if self.budget.exhausted:
                break
            strict = tuple(make(">", *c.args) if c.op == ">=" else c for c in proposal.conditions)
            for conditions in dict.fromkeys([proposal.conditions, strict]):
                if proposal.bound not in found and self._looks_sound(proposal.bound, conditions, relation):
                    found[proposal.bound] = replace(proposal, conditions=conditions)
        return list(found.values())

    def _margins(self, relation: Term, points: Points, x: Array) -> Array:
        """How far the relation is from failing, relative to its sides; nan where `x` is not admissible."""
        at = {**points, self.unknown: x}
        margins = []
        with np.errstate(all="ignore"):
            for part in conjuncts(relation):
                left, right = (values(side, at) for side in part.args)
                margins.append(
                    (left - right) / (abs(left) + abs(right) + 1e-300) * (1 if part.op[0] == ">" else -1)
                )
        return np.where(truths(all_of(self.claim.hypotheses), at), np.min(margins, axis=0), np.nan)

    def _looks_sound(self, bound: Term, conditions: Sequence[Term], relation: Term) -> bool:
        points = self._points(conditions, ORDINARY)
        x = values(bound, points)
        mild = values(bound, self._points(conditions, MILD))  # where a nan is no overflow
        if not len(x) or np.isnan(mild).sum() > 0.02 * len(mild):
            return False
        later = (x + self.sign * abs(x) * step for step in (1e-6, 0.1, 0.7))
        near, *far = (self._margins(relation, points, at) < -1e-6 for at in later)
        return bool(near.mean() < 0.1 and np.mean(far) < 0.01)  # rounding accounts for a few

    def looks_tight(self, proposal: Proposal) -> bool:
        points = self._points(proposal.conditions, ORDINARY)
        x = values(proposal.bound, points)
        before = self._margins(self.claim.statement, points, x - self.sign * abs(x) * 1e-7)
        return bool((before < 0).any() and (before > 1e-9).mean() < 0.01)

    def slack(self, proposal: Proposal, relation: Term) -> float:
        """The ratio to the true threshold that most samples stay within, where that threshold is not tiny."""
        points = self._points(proposal.conditions)
        x = values(proposal.bound, points)
        with np.errstate(all="ignore"):
            fails = self._margins(relation, points, x / _RATIOS[:, None] ** self.sign) < 0
            slack, crosses = _RATIOS[fails.argmax(axis=0)], fails.any(axis=0)
            ordinary = crosses & (x**self.sign / slack > 20)
        chosen = ordinary if ordinary.any() else crosses
        return float(np.quantile(slack[chosen], 0.9)) if chosen.any() else np.inf

    def without_idle(self, proposal: Proposal, signs_too: bool) -> tuple[Term, ...]:
        """The conditions, less those that the rest imply and perhaps a sign that seems not to matter."""
        kept, setting = list(proposal.conditions), self.setting.branch()
        for condition in reversed(proposal.conditions):
            setting.conditions = others = [c for c in kept if c is not condition]
            setting.points = self._points(others)
            if setting.proves(condition) or (signs_too and self._is_idle(condition, others, proposal.bound)):
                kept = others
        return tuple(kept)

    def with_a_value(self, bound: Term, conditions: Sequence[Term]) -> tuple[Term, ...]:
        """The conditions, and what else the formula needs for a value: b != 0 for exp(a/b)."""
        setting = self.setting.branch()
        setting.conditions = list(conditions)
        for needed in defined(bound):
            setting.points = self._points(setting.conditions)
            if needed not in setting.conditions and not setting.proves(needed):
                setting.conditions.append(solved_for_variable(needed))
        return tuple(setting.conditions)

    def _is_idle(self, sign: Term, others: list[Term], bound: Term) -> bool:
        """A parameter that enters only through its square keeps its sign, which keeps the proof simple."""
        points, name = self._points(others), sign.args[0].value
        outside = subset(points, ~truths(sign, points))
        if sign.args[0].op != "var" or len(outside[name]) < 30:
            return False
        found, mirrored = values(bound, outside), values(bound, {**outside, name: -outside[name]})
        is_even = name in bound.free and np.allclose(found, mirrored, equal_nan=True)
        return (
            not is_even
            and np.isfinite(found).mean() > 0.3
            and self._looks_sound(bound, others, self.claim.statement)
        )

    def unimplied(self, formulas: Sequence[Term], conditions: Sequence[Term]) -> list[Term]:
        """Those that the hypotheses, the conditions and the earlier ones do not seem to imply."""
        setting = self.setting.branch()
        setting.conditions = list(conditions)
        for formula in formulas:
            if not setting.implies(formula):
                setting.conditions.append(formula)
        return setting.conditions[len(conditions) :]
