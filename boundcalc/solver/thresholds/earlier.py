"""The ranges before a threshold on which a claim holds too."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby

from flint import fmpq

from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.errors import Undecided
from ...kernel.terms import Term
from ...numerics.decimals import rounded
from ...search import Budget, prove
from ...search.budget import OutOfBudget
from ...search.questions import assuming, on_the_clock
from .answer import SIGNS
from .axis import Axis, State

_MOST_STRETCHES = 4


@dataclass(frozen=True)
class Stretch:
    """A range before the threshold on which the claim is proved too. None stands for no end."""

    low: Term | None
    high: Term | None
    judgement: Judgement


def earlier_stretches(claim: Claim, unknown: str, find: str, budget: Budget) -> list[Stretch]:
    """The last few ranges on which the claim holds before it fails again. Real ends are rounded inwards."""
    axis = Axis(claim, unknown, SIGNS[find], 40)
    found = []
    try:
        with on_the_clock(budget):
            grid = [p for p in axis.grid(fine=True) if axis.state(p) is not State.UNCLEAR]
            runs = [(state, list(run)) for state, run in groupby(grid, axis.state)]
            last_failure = max((i for i, (state, _) in enumerate(runs) if state is State.BAD), default=0)
            for i in [i for i in range(last_failure) if runs[i][0] is State.GOOD][-_MOST_STRETCHES:]:
                inside = runs[i][1]
                starts = i > 0 and runs[i - 1][0] is State.BAD
                start = axis.crossing(runs[i - 1][1][-1], inside[0])[1] if starts else None
                end = axis.crossing(inside[-1], runs[i + 1][1][0])[0]
                low = None if start is None else axis.term(_inwards(axis, start, 1))
                high = axis.term(_inwards(axis, end, -1))
                if low is None and i > (0 if axis.whole else 1):
                    low = axis.term(_inwards(axis, inside[0], 1))
                limits = [axis.before(high), *([] if low is None else [axis.beyond(low)])]
                outcome = prove(assuming(claim, *limits), budget.share(0.5))
                if outcome.verdict == "proved" and outcome.judgement:
                    ends = (low, high) if axis.sign > 0 else (high, low)
                    found.append(Stretch(ends[0], ends[1], outcome.judgement))
    except (Undecided, OutOfBudget):
        pass
    return found[:: axis.sign]


def _inwards(axis: Axis, position: fmpq, direction: int) -> fmpq:
    return position if axis.whole else rounded(position, 6, direction)
