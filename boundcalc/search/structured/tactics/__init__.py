"""Each tactic takes a prepared path whose goal is a relation, and gives a whole proof or None."""

from __future__ import annotations

from collections.abc import Callable

from ....kernel.certificate import Step
from ....kernel.sorts import scalar_sort
from ....kernel.terms import FALSE
from ..leaves import by_wider_scalars
from ..paths import DIRECT, TERMWISE, Path
from ..shapes import totals
from . import cases, chaining, classical, envelopes, induction, norms, series, termwise
from .series import convergence as convergence

Tactic = Callable[[Path], Step | None]

# In the order in which they are tried, each with the least depth that allows it.
_TACTICS: tuple[tuple[Tactic, int], ...] = (
    (chaining.factored, TERMWISE),
    (chaining.by_an_equal_side, TERMWISE),
    (termwise.as_written, DIRECT),
    (chaining.without_shared_layer, DIRECT),
    (cases.by_place, TERMWISE),
    (norms.triangle, TERMWISE),
    (chaining.eliminated, TERMWISE),
    (chaining.separated, TERMWISE),
    (induction.if_sequential, 1),
    (induction.below_an_integral, 1),
    (chaining.cleared, 1),
    (envelopes.bounded, TERMWISE),
    (termwise.merged, TERMWISE),
    (by_wider_scalars, DIRECT),
    (cases.by_sign, TERMWISE),
    (series.merged, TERMWISE),
    (cases.by_pieces, TERMWISE),
    (cases.by_emptiness, TERMWISE),
    (termwise.realigned, TERMWISE),
    (cases.by_positive_weight, TERMWISE),
    (cases.by_choice, TERMWISE),
    (cases.by_vanishing, 1),
    (classical.through_logarithms, 1),
    (termwise.over_a_maximum, 1),
    (classical.holder, 1),
    (chaining.subtracted, 1),
    (chaining.isolated, 1),
    (classical.chord, 1),
    (induction.otherwise, 1),
    (cases.by_both_directions, 1),
    (induction.with_invariants, 1),
)


def suited_to(path: Path) -> list[Tactic]:
    if path.goal is FALSE:
        return [chaining.contradiction]
    if scalar_sort(path.gap.term) and totals(path.gap.term):  # the scalar search knows more of such sums
        return [by_wider_scalars, chaining.subtracted] if path.allowance.depth > 0 else [by_wider_scalars]
    return [tactic for tactic, least in _TACTICS if path.allowance.depth >= least]
