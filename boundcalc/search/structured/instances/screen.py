"""Trying many statements on the same sampled instances of some hypotheses."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import product

import numpy as np
from flint import fmpq

from ....kernel.claim import Claim
from ....kernel.errors import Undecided, Undefined
from ....kernel.instances.folding import put
from ....kernel.terms import Term
from ....numerics.batch import Floats
from ...budget import Budget
from .descent import UNDEFINED, sampled
from .endless import probed
from .floats import TIE
from .hunt import NODES_PER_UNIT, Hunt
from .template import MOST_NODES

_SAMPLES, _MOST_DENOMINATOR = 96, 100
_RANKS = (1, 2, 0)  # the sizes to try, until a sample breaks the claim


class Screen:
    """A tenth of the cost of `seems_true` for each statement, since the instances are drawn once.

    The statements must speak of the same names as the claim's own. It decides nothing.
    """

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.is_ready, self.budget = False, budget
        with np.errstate(all="ignore"), suppress(Undecided, Undefined, RecursionError):
            hunt = Hunt(claim, budget)
            for variant, rank in product(range(1 + hunt.has_labels), _RANKS):
                shape = hunt.shapes.shape(dict.fromkeys(hunt.shapes.axes, rank), 0)
                if shape is None or (setting := hunt.setting(shape, variant)) is None:
                    continue
                self.template, self.solved, self.random = setting.template, setting.space.solved, hunt.random
                _, scores, self.columns = sampled(setting.space, _SAMPLES, hunt.random)
                self.tables = self.template.tables
                self.admissible = scores < UNDEFINED
                if (scores < 0).any():
                    self.is_ready = True
                    break

    def least_gap(self, statement: Term) -> float:
        """How near it comes to failing in a sample, as a share of its terms. Below 0 if it does fail."""
        slack = self._values(lambda: probed(self.template.surely(statement)))
        return -1.0 if slack is None else float(np.nan_to_num(slack, nan=-1).min()) + 1e3 * TIE

    def ratio(self, one: Term, other: Term) -> fmpq | None:
        """Of two terms, if it is the same short fraction in every sample."""
        template = self.template
        ratios = self._values(
            lambda: (
                template.coordinates(template.at(one, template.tops[0]))[0]
                / template.coordinates(template.at(other, template.tops[0]))[0]
            )
        )
        if ratios is None or not np.isfinite(middle := float(np.median(ratios))):
            return None
        short = Fraction(middle).limit_denominator(_MOST_DENOMINATOR)
        is_constant = short and np.allclose(ratios, float(short), rtol=1e-7, atol=0)
        return fmpq(short.numerator, short.denominator) if is_constant else None

    def _values(self, unrolled: Callable[[], Term]) -> Floats | None:
        self.template.nodes_left = MOST_NODES
        self.template.tables = {subject: dict(rows) for subject, rows in self.tables.items()}
        with np.errstate(all="ignore"), suppress(Undecided, Undefined, RecursionError, LookupError):
            goal = put(unrolled(), self.solved)
            self.budget.spend((MOST_NODES - self.template.nodes_left) / NODES_PER_UNIT)
            for name in sorted(goal.free - self.columns.values.keys()):
                self.columns.values[name] = self.random.uniform(0.1, 1, _SAMPLES)
            return np.broadcast_to(self.columns.value(goal), _SAMPLES)[self.admissible]
        return None
