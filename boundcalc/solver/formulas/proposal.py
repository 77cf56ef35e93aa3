"""A formula that the solver believes, with the outline of its proof."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ...kernel.claim import Claim
from ...kernel.terms import Term
from ...search.engine.goal import Plan


@dataclass(frozen=True)
class Proposal:
    """Under `conditions` the claim holds from `bound` on. Each outline is made from the claim."""

    bound: Term
    conditions: tuple[Term, ...] = ()
    outline: Callable[[Claim], Plan | None] = lambda _: None
    guard: Term | None = None  # for a bound that is a max, what its first argument says of the unknown
    cornered: bool = False  # whether a condition is there only to shorten the formula
    before: tuple[Term, ...] = ()  # for a closed form: it fails short of `bound` wherever these hold
    converse: Callable[[Claim], Plan | None] = lambda _: None
    otherwise: Callable[[Claim], Plan | None] = lambda _: None  # for where the last condition is false
