"""A second look for a proof that reads better, made only when the proof is to be told."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from ..kernel.ball import watched
from ..kernel.certificate import Judgement, Step
from ..kernel.checker import obligations, replay, replay_steps
from ..kernel.errors import Rejected, Undecided, Undefined
from ..kernel.rules import apply
from ..kernel.sequent import Sequent
from ..kernel.terms import Term
from .budget import Budget, OutOfBudget
from .engine.graph import Graph
from .engine.prover import Prover
from .inquiry import guarded

_NUMERICAL = frozenset({"boxes", "taylor"})
_SLOPES = frozenset({"monotone", "strictly_monotone", "concave", "strictly_concave"})
# Each search does without some rules: first those that compute, then one more kind that tends to intrude.
_DETOURS = {"lemma", "induct"}  # once a proof does without these, no search goes back to them
_INTRUDERS = [set(), _DETOURS, {"divide", "name"}, _SLOPES, {"cases", "divide"}, {"compare"}]
_STYLES = [_NUMERICAL | more for more in _INTRUDERS]
_SLICES, _SECONDS = 90, 2.0  # for each search, and as a backstop for them all
_SHORT_ENOUGH = 2.0
# About how many lines a rule takes to tell. Any other takes one.
_LINES = {
    "evident": 0,
    "forget": 0,
    "drop": 0.1,
    "reduce": 0.3,
    "cases": 2,
    "divide": 1.5,
    "lemma": 2,
    "coefficients": 2.5,
}
_LINES |= dict.fromkeys(_NUMERICAL, 12) | dict.fromkeys(_SLOPES, 1.5)
_LINES_PER_NODE = 0.02  # of the terms that a step quotes


def shortened(judgement: Judgement) -> Judgement:
    """The same verdict, checked, with the proof that is easiest to read of those that a brief search finds.

    The first proof found of tanh(x) <= x may be a Taylor model; this finds the one by the slope.
    """
    budget = Budget(_SECONDS)

    def better(old: Judgement) -> Judgement:
        if old.inference:
            return replace(old, cites=tuple(map(better, old.cites)))
        if old.verdict not in ("proved", "valid") or not old.proof:
            return old
        *conditions, best = old.proof
        typed, sequent = (
            (old.claim.statement, *old.claim.hypotheses),
            obligations("proved", old.claim, {})[-1],
        )
        return replace(old, proof=(*conditions, _shortest(sequent, typed, best, budget)))

    found = better(judgement)
    try:
        if found != judgement:
            replay(found)
    except Rejected:
        return judgement
    return found


def readable_proof(sequent: Sequent, typed: tuple[Term, ...], known: Step | None = None) -> Step | None:
    """A checked proof of one scalar step of a longer argument, or else the `known` one."""
    budget, best = Budget(_SECONDS / 4), known
    with _within(budget):
        best = best or _without(_NUMERICAL, sequent, typed)
    if best is None:
        return None
    best = _shortest(sequent, typed, best, budget)
    with suppress(Rejected, Undecided, Undefined):
        replay_steps([sequent], (best,))
        return best
    return known


@contextmanager
def _within(budget: Budget) -> Iterator[None]:
    def watch() -> None:
        if budget.exhausted:
            raise OutOfBudget

    with suppress(OutOfBudget), watched(watch), np.errstate(all="ignore"):
        yield


def _shortest(sequent: Sequent, typed: tuple[Term, ...], best: Step, budget: Budget) -> Step:
    with _within(budget):
        for avoided in _STYLES:
            if length(best) > _SHORT_ENOUGH and avoided & _rules(best):
                avoided |= _DETOURS - _rules(best)
                best = min(best, _without(avoided, sequent, typed) or best, key=length)
        return _with_plain_signs(sequent, typed, best)
    return best


def _with_plain_signs(sequent: Sequent, typed: tuple[Term, ...], step: Step, is_slope: bool = False) -> Step:
    """The proof with algebra for the sign of each slope, where that can replace a second derivative."""
    if is_slope and _SLOPES & _rules(step):
        found = _without(_NUMERICAL | _SLOPES | _DETOURS | {"name"}, sequent, typed, _SLICES // 6)
        if found and length(found) < length(step):
            return found
    if not any(_SLOPES & _rules(child) for child in step.children):
        return step
    left = apply(step.rule, sequent, step.args)
    children = (
        _with_plain_signs(goal, typed, child, step.rule in _SLOPES)
        for goal, child in zip(left, step.children, strict=True)
    )
    return Step(step.rule, step.args, tuple(children))


def length(step: Step) -> float:
    """About how many lines a proof takes to tell."""
    quoted = sum(arg.size for arg in step.args)
    return _LINES.get(step.rule, 1) + _LINES_PER_NODE * quoted + sum(map(length, step.children))


def _rules(step: Step) -> set[str]:
    return {step.rule}.union(*map(_rules, step.children))


def _without(
    avoided: frozenset[str], sequent: Sequent, typed: tuple[Term, ...], slices: int = _SLICES
) -> Step | None:
    graph = Graph(typed, avoided)
    try:
        found = next(filter(None, islice(guarded(Prover(graph, [sequent]).slices()), slices)), None)
    finally:
        graph.dismantle()
    return found[0] if found else None
