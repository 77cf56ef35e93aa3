"""A best constant with its evidence."""

from __future__ import annotations

from dataclasses import dataclass, field

from flint import fmpq

from ...kernel.certificate import Judgement
from ...kernel.terms import Term
from ...numerics.decimals import last_place

MAX_DIGITS = 13  # the search works with doubles
SAFE_DIGITS = 5
ENOUGH_DIGITS = 10  # with fewer settled, the status is unknown


@dataclass(frozen=True)
class Best:
    """The claim is proved at `holds` and at `safe`, and fails at `fails`, at the point `witness`."""

    status: str
    find: str = "smallest"
    holds: Term | None = None
    fails: Term | None = None
    digits: int = 0  # how many the enclosure certifies
    safe: Term | None = None
    witness: dict[str, Term] = field(default_factory=dict)
    estimate: fmpq | None = None  # this and the next two are numerical
    location: dict[str, float] = field(default_factory=dict)
    attained: bool | None = None
    judgements: tuple[Judgement, ...] = ()
    reason: str = ""
    other_end: Best | None = None  # another place at which the claim turns from true to false
    counterexample: Judgement | None = None  # where `witness` needs sequences or distributions too
    also: Term | None = None  # a value beyond `fails` at which the claim is proved

    @property
    def touches_zero(self) -> bool:
        """Then `digits` counts decimal places, since no digit is significant."""
        return self.holds is not None and self.fails is not None and self.holds.value * self.fails.value <= 0


def settled_digits(low: fmpq, high: fmpq, most: int, *, whole: bool = False) -> int:
    """How many digits an enclosure settles, give or take one in the last. Around 0, decimal places count."""
    if whole:
        return most if high - low == 1 else 0
    size = fmpq(1, 10) if low <= 0 <= high else high
    return next((d for d in range(most, 0, -1) if high - low <= 2 * last_place(size, d)), 0)
