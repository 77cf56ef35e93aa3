"""Which step of a chain loses most, judged in floating point on sampled points."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ...kernel.claim import is_whole
from ...kernel.context import assuming
from ...kernel.errors import Undecided, Undefined
from ...kernel.terms import var
from ...numerics.batch import Batch
from ...search.engine.samples import samples_of
from .steps import Concluded

_SUM_TERMS = 2_000
_ROUNDING = 1e-9  # a smaller gap, relative to the sides, may be rounding alone


def losses(conclusion: Concluded) -> dict[int, float]:
    """For each proved inequality, its mean share of what they lose together, by step number."""
    steps = [s for s in conclusion.steps if s.verdict == "proved" and s.problem.term.op[0] in "<>"]
    steps = [step for step in steps if not step.is_assumed]
    if not steps or len(conclusion.steps) < 2 or steps[0].in_induction:
        return {}
    if any(step.problem.claim.theories for step in conclusion.steps):  # only numbers are sampled
        return {}
    names = frozenset().union(*(step.problem.term.free for step in steps))
    integers = frozenset().union(*(step.problem.integers for step in conclusion.steps))
    whole = [is_whole(var(name)) for name in sorted(integers)]
    with np.errstate(all="ignore"), suppress(Undecided, Undefined):
        samples = samples_of(assuming([*whole, *conclusion.problem.claim.hypotheses]), names)
        batch = Batch(samples.values, _SUM_TERMS)
        values = np.broadcast_arrays(
            *(batch.value(side) for step in steps for side in step.problem.term.args)
        )
        sides = np.reshape(values, (len(steps), 2, -1))
        gaps = np.abs(sides[:, 0] - sides[:, 1])
        total = gaps.sum(axis=0)
        clear = np.isfinite(total) & (total > _ROUNDING * np.abs(sides).max(axis=(0, 1)))
        if clear.any():
            shares = (gaps[:, clear] / total[clear]).mean(axis=1)
            return {step.number: float(share) for step, share in zip(steps, shares, strict=True)}
    return {}
