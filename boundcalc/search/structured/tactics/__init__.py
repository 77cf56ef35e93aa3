"""Each tactic takes a prepared path whose goal is a relation, and gives a whole proof or None."""

from __future__ import annotations

from collections.abc import Callable

from ....kernel.certificate import Step
from ..paths import DIRECT, TERMWISE, Path
from . import cases, chaining, classical, induction, series, termwise
from .series import convergence as convergence

Tactic = Callable[[Path], Step | None]

# In the order in which they are tried, each with the least depth that allows it.
_TACTICS: tuple[tuple[Tactic, int], ...] = (
    (termwise.as_written, DIRECT),
    (cases.by_sign, TERMWISE),
    (termwise.merged, TERMWISE),
    (series.merged, TERMWISE),
    (cases.by_pieces, TERMWISE),
    (cases.by_emptiness, TERMWISE),
    (termwise.realigned, TERMWISE),
    (cases.by_positive_weight, TERMWISE),
    (cases.by_choice, TERMWISE),
    (classical.holder, 1),
    (induction.on_a_limit, 1),
    (chaining.isolated, 1),
    (chaining.subtracted, 1),
    (classical.chord, 1),
    (classical.through_logarithms, 1),
    (cases.by_both_directions, 1),
    (induction.with_invariants, 1),
)
FOR_FALSE: tuple[Tactic, ...] = (chaining.contradiction,)


def at_depth(depth: int) -> list[Tactic]:
    return [tactic for tactic, least in _TACTICS if depth >= least]
