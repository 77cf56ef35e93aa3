"""The best value of a constant: proved at one end of an enclosure, and refuted at the other."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from flint import fmpq

from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.terms import Term, num
from ...search import Budget, decide, prove
from ...search.numbers import exactly
from ..answer import SIGNS
from ..axis import Axis
from ..decimals import last_place, rounded, simple_between
from ..evidence import failure_at
from ..extremum import Extremum
from ..frontier import Frontier, fixed
from ..sketch import lemma
from ..thresholds.threshold import threshold
from .templates import template_outline

MAX_DIGITS = 13  # the search works with doubles
SAFE_DIGITS, ENOUGH_DIGITS = 5, 10
_TOLERANCE = 2e-14
_ROUNDS = 4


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
    estimate: float | None = None  # this and the next two are numerical
    location: dict[str, float] = field(default_factory=dict)
    attained: bool | None = None
    judgements: tuple[Judgement, ...] = ()
    reason: str = ""


def best(claim: Claim, name: str, *, find: str | None = None, digits: int = 11, budget: Budget) -> Best:
    """With no `find`, the direction is the one in which counterexamples run out.

    >>> from boundcalc.syntax import read_problem
    >>> best(read_problem("x*(1 - x) <= c").claim, "c", budget=Budget()).safe
    1/4
    """
    if claim.variables == [name]:
        return _from_threshold(claim, name, find, digits, budget)
    unbounded = None
    for direction in [find] if find else SIGNS:
        frontier = Frontier(claim, name, SIGNS[direction])
        found = frontier.search(_TOLERANCE, budget.share(0.4))
        if found and not _reaches_the_end(frontier, found):
            return _Certifier(frontier, direction, digits, budget).run(found)
        unbounded = unbounded or (found and Best("unknown", direction, reason="no value seems to be enough"))
    if unbounded:
        return unbounded
    outcome = decide(claim, budget)
    if outcome.judgement and outcome.verdict in ("proved", "vacuous"):
        reason = "every admissible value will do" if outcome.verdict == "proved" else "no point is admissible"
        return Best("none", judgements=(outcome.judgement,), reason=reason)
    return Best("unknown", reason="no value was found at which the claim turns from false to true")


def _reaches_the_end(frontier: Frontier, found: Extremum) -> bool:
    end = frontier.space.ends.get((frontier.name, frontier.sign))
    limit = frontier.sign * float(end.number) if end else math.inf
    return found.value >= limit or math.isclose(found.value, limit, rel_tol=1e-9, abs_tol=1e-20)


def _from_threshold(claim: Claim, name: str, find: str | None, digits: int, budget: Budget) -> Best:
    """With no other variable, the best constant is a threshold, whose proof covers every safer value."""
    for direction in [find] if find else SIGNS:
        found = threshold(claim, name, find=direction, digits=digits, budget=budget)
        if found.holds and found.fails and found.edge and found.edge.op == "num":
            sign = SIGNS[direction]
            level = sign * found.edge.value
            if found.digits:
                step = 0 if "=" in found.holds.op else last_place(level, digits + 1)
                level = rounded(level + step, digits, 1)
            holds, safe = num(sign * level), num(sign * rounded(level, SAFE_DIGITS, 1))
            if Axis(claim, name).admits(holds):
                safe = safe if Axis(claim, name).admits(safe) else holds
                proved = Best("unknown", direction, holds, safe=safe, judgements=found.judgements)
                return _with_failure(proved, claim, name, found.fails, digits)
    return Best("unknown", reason=found.reason or "the claim does not turn from false to true")


def _with_failure(result: Best, claim: Claim, name: str, failing: Term, digits: int) -> Best:
    """What is shown must be what is refuted, so the failing value is judged again once it is rounded."""
    assert result.holds
    sign, whole = SIGNS[result.find], name in claim.integers
    below = sign * failing.value
    below = below if whole or not below else rounded(below, digits, -1)
    fails = num(sign * below)
    if failure := failure_at(claim, {name: fails}):
        judgements = result.judgements if fails is failing else (*result.judgements, failure)
        settled = _settled_digits(below, sign * result.holds.value, digits, whole)
        result = replace(result, fails=fails, digits=settled, judgements=judgements)
    if result.digits >= min(digits, ENOUGH_DIGITS):
        return replace(result, status="solved")
    return replace(result, reason="no admissible value next to it was found to fail")


class _Certifier:
    """Works with `sign` times the constant, so that larger is safer."""

    def __init__(self, frontier: Frontier, find: str, digits: int, budget: Budget) -> None:
        self.frontier, self.find, self.digits, self.budget = frontier, find, digits, budget
        self.whole = frontier.name in frontier.claim.integers
        self.fraction: fmpq | None = None  # what the best constant seems to be exactly
        self.proofs: dict[fmpq, Judgement] = {}
        self.counterexamples: list[dict[str, Term]] = []

    def claim_at(self, level: fmpq) -> Claim:
        return fixed(self.frontier.claim, self.frontier.name, num(self.frontier.sign * level))

    def run(self, found: Extremum) -> Best:
        for _ in range(_ROUNDS):
            known = len(self.counterexamples)
            self._prove_near(found)
            if len(self.counterexamples) == known:
                break
            higher = self.frontier.search(_TOLERANCE, self.budget.share(0.4), self.counterexamples[known:])
            if higher is None or not found.value + 1e-13 * abs(found.value) < higher.value < math.inf:
                break
            found = higher
        if (
            not self.proofs and self.counterexamples
        ):  # the worst case is out of reach, but a round value may do
            any(self._proved(rounded(exactly(found.value), digits, 1), {}) for digits in (3, 2, 1))
        result = self._result(found)
        if not self.proofs and self.counterexamples and self.fraction and self._proved(self.fraction, {}):
            exact = f"{self.frontier.name} = {self.frontier.sign * self.fraction}"
            reason = f"it is proved at exactly {exact}, but at no decimal near it"
            return replace(result, reason=reason, judgements=(self.proofs[self.fraction], *result.judgements))
        return result

    def _prove_near(self, found: Extremum) -> None:
        """The sharpest value first. Failing that the short one, and then those in between."""
        short, *sharper = self._levels(found.value)
        location, known = self.frontier.location(found)[0], len(self.counterexamples)

        def reached(levels: list[fmpq]) -> bool:
            return any(self._proved(level, location) for level in levels)

        is_sharp = reached(sharper[0] if sharper else short)
        if (is_sharp or len(self.counterexamples) == known) and reached(short) and not is_sharp:
            any(map(reached, sharper[1:]))

    def _levels(self, estimate: float) -> Iterator[list[fmpq]]:
        """Decimals only. A proof at 1/3 says nothing of 0.33334, which is what would be shown."""
        exact = exactly(estimate)
        slop = abs(exact) / 10**13 + fmpq(1, 10**18)
        simple = self.fraction = simple_between(exact - 10 * slop, exact + 10 * slop, bits=12)
        if self.whole:
            first = fmpq((exact - slop).ceil())
            yield [first, first + 1]
            return
        for digits in (min(SAFE_DIGITS, self.digits), self.digits, *range(self.digits - 3, SAFE_DIGITS, -2)):
            above = rounded((exact if simple is None else simple) + slop, digits, 1)
            above = last_place(fmpq(1), digits) if simple == 0 else above
            is_short = simple is not None and rounded(simple, digits, 1) == simple
            yield [simple, above] if simple is not None and is_short else [above]

    def _proved(self, level: fmpq, location: dict[str, float]) -> bool:
        if level not in self.proofs:
            claim = self.claim_at(level)
            outline, share = template_outline(claim, location) if location else None, 0.7
            if not outline and self.fraction is not None and self.fraction < level:
                outline, share = lemma(self.claim_at(self.fraction)), 0.2  # exact contact is often easier
            outcome = prove(claim, self.budget.share(share), guide=outline) if outline else None
            if outcome is None or outcome.verdict == "unknown":
                outcome = decide(claim, self.budget.share(0.5))
            if outcome.verdict == "proved" and outcome.judgement:
                self.proofs[level] = outcome.judgement
            elif outcome.witness is not None:
                self.counterexamples.append(
                    outcome.witness | {self.frontier.name: num(self.frontier.sign * level)}
                )
        return level in self.proofs

    def _failure(self, found: Extremum) -> tuple[fmpq, Judgement] | None:
        exact = exactly(found.value)
        slop = abs(exact) / 10**14
        if self.whole:
            levels = [fmpq((exact + slop).floor() - step) for step in (0, 1)]
        else:
            gaps = (
                (d, slop if abs(exact) > 1 / fmpq(10) ** 18 else fmpq(1, 10**d))
                for d in range(self.digits, 0, -1)
            )
            levels = [rounded(exact - gap, digits, -1) for digits, gap in gaps]
        for level in levels:
            point = self.frontier.witness(found, self.claim_at(level))
            if point is not None and (judgement := failure_at(self.claim_at(level), point)):
                return level, judgement
        return None

    def _result(self, found: Extremum) -> Best:
        sign, result = self.frontier.sign, Best("unknown", self.find)
        margin = abs(found.value) * 1e-9 + 1e-15
        if any(
            sign * float(point[self.frontier.name].value) > found.value + margin
            for point in self.counterexamples
        ):
            result = replace(result, reason="the worst case lies beyond the reach of the numerical search")
        else:
            location, attained = self.frontier.location(found)
            result = replace(result, estimate=sign * found.value, location=location, attained=attained)
        judgements = [self.proofs[level] for level in sorted(self.proofs)]
        if self.proofs:
            result = replace(result, holds=num(sign * min(self.proofs)), safe=num(sign * max(self.proofs)))
        if failure := self._failure(found):
            judgements.append(failure[1])
            result = replace(result, fails=num(sign * failure[0]), witness=failure[1].point)
        ends = (failure[0], min(self.proofs)) if failure and self.proofs else None
        digits = _settled_digits(*ends, self.digits, self.whole) if ends else 0
        result = replace(result, digits=digits, judgements=tuple(judgements))
        if digits >= min(self.digits, ENOUGH_DIGITS):
            return replace(result, status="solved", reason="")
        missing = "no proof at the conjectured value" if failure else "no certified counterexample near it"
        return replace(result, reason=result.reason or f"there is {missing}")


def _settled_digits(low: fmpq, high: fmpq, most: int, whole: bool) -> int:
    """Around 0, decimal places count."""
    size = fmpq(1) if low <= 0 <= high else high
    if whole:
        return most if high - low == 1 else 0
    return next((d for d in range(most, 0, -1) if high - low <= 2 * last_place(size, d)), 0)
