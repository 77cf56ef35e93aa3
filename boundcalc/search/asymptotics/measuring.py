"""How large the constant of an order must be, as far as samples show."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import fmpq

from ...kernel.claim import Claim
from ...kernel.inferences.orders import Choice
from ...kernel.terms import ONE, Term, num, product
from ...numerics.batch import Floats
from ..sampling import Samples, sampled

LEAST, MOST = -12.0, 52.0  # base-2 logarithms of the constants that samples tell apart
_HALVINGS = 13
_NEAR, _FAR = 7.0, 40.0  # a constant that serves as far as exp(7) but not exp(40) is likely no constant
DRIFT = 0.4  # the growth of its logarithm between the two that is put down to chance
SHORT = sorted(
    {fmpq(m) * 10**k for m in (1, 2, 3, 5) for k in range(16)}
    | {fmpq(m) for m in (4, 6, 8, 12, 16)}
    | {fmpq(1, m) for m in (2, 3, 4, 6, 8, 12, 20, 30, 50, 100, 200, 400, 800)}
)


def needed(statement: Term, constant: Term, samples: Samples) -> Floats:
    """At each sample, the base-2 logarithm of the least constant with which the statement seems to hold."""
    low, high = np.full(samples.size, LEAST), np.full(samples.size, MOST)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        trial = Samples({**samples.values, constant.value: 2**middle})
        trial.memo.update(samples.memo)
        fails = trial.fails(statement)
        samples.memo.update(
            (node, rows) for node, rows in trial.memo.items() if constant.value not in node.free
        )
        low, high = np.where(fails, middle, low), np.where(fails, high, middle)
    return low


def scaled(choice: Choice, multiple: Term) -> Choice:
    shape = choice.constant
    if multiple.op == "num" and multiple.value.q > 1 and shape.op == "div" and shape.args[0] is ONE:
        return choice._replace(constant=num(multiple.value.p) / (num(multiple.value.q) * shape.args[1]))
    return choice._replace(constant=product(t for t in (multiple, choice.constant) if t is not ONE))


def within(most: float) -> list[Any]:
    """The short numbers from this one to its double."""
    return [m for m in SHORT if most * 0.999 <= float(m) <= most * 2.02] or [
        m for m in SHORT if float(m) > most
    ][:1]


def clouds_of(claim: Claim) -> list[Samples]:
    return [sampled(claim, reach) for reach in (_NEAR, _FAR)]


def measure(statement: Term, constant: Term, clouds: list[Samples]) -> tuple[float, float]:
    """`(drift, most)`: how much more the far samples need than the near ones, and the most that any needs."""
    near, far = (needed(statement, constant, cloud).max(initial=LEAST) for cloud in clouds)
    return far - near if far < MOST - 1 else MOST, 2 ** max(near, far)
