"""Where a claim turns from false to true as a constant moves: refuted on one side, proved on the other."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.terms import Term, num
from ...numerics.decimals import last_place, nearest, rounded
from ...numerics.short import simple_between
from ...search import Budget, decide
from ...search.budget import OutOfBudget
from ...search.extremum import Extremum
from ...search.outlines import lemma
from ...search.questions import assuming, attempt, failure_at, on_the_clock
from ..thresholds.answer import SIGNS
from ..thresholds.axis import Axis
from ..thresholds.threshold import threshold
from .answer import ENOUGH_DIGITS, SAFE_DIGITS, Best, settled_digits
from .frontier import TOLERANCE, Frontier, fixed
from .templates import template_outline

_ROUNDS = 4  # of searching again from a counterexample that the numerical search had missed


def edge(
    claim: Claim, name: str, find: str | None, within: Sequence[Term], digits: int, budget: Budget
) -> Best:
    """The last place, among the values `within`, at which the claim turns from false to true."""
    narrowed, reason = (
        assuming(claim, *within),
        "no value was found at which the claim turns from false to true",
    )
    with suppress(OutOfBudget), on_the_clock(budget):
        if claim.variables == [name]:
            return _from_threshold(narrowed, name, find, digits, budget)
        for direction in [find] if find else SIGNS:
            frontier = Frontier(narrowed, name, SIGNS[direction])
            found = frontier.farthest(budget.share(0.4))
            if found and not _reaches_the_end(frontier, found):
                return _Certifier(claim, frontier, direction, digits, budget).run(found)
            reason = "no value seems to be enough" if found else reason
            reason = "the time ran out" if frontier.was_cut_short else reason
    return Best("unknown", find or "smallest", reason="the time ran out" if budget.exhausted else reason)


def _reaches_the_end(frontier: Frontier, found: Extremum) -> bool:
    if found.value == math.inf:
        return True
    end = frontier.ends.get((frontier.name, frontier.sign))
    return end is not None and frontier.level(found) >= frontier.sign * end.number - abs(end.number) / 10**9


def _from_threshold(claim: Claim, name: str, find: str | None, digits: int, budget: Budget) -> Best:
    """With no other variable, the best constant is a threshold, whose proof covers every safer value."""
    for direction in [find] if find else SIGNS:
        found = threshold(claim, name, find=direction, digits=digits, budget=budget)
        if not found.domain and found.holds and found.fails and found.edge and found.edge.op == "num":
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
        settled = settled_digits(below, sign * result.holds.value, digits, whole=whole)
        result = replace(result, fails=fails, digits=settled, judgements=judgements)
    if result.digits >= min(digits, ENOUGH_DIGITS):
        return replace(result, status="solved")
    return replace(result, reason="no admissible value next to it was found to fail")


def _round_number_near(x: fmpq, slop: fmpq) -> fmpq | None:
    """A decimal or a fraction that is too short to be so near by chance."""
    decimal = nearest(x, 8)
    if abs(decimal - x) <= slop:
        return decimal
    return simple_between(x - slop, x + slop, bits=12) if abs(x) < 10**6 else None


class _Certifier:
    """Works with `sign` times the constant, so that larger is safer."""

    def __init__(self, claim: Claim, frontier: Frontier, find: str, digits: int, budget: Budget) -> None:
        self.claim, self.frontier, self.find, self.digits = claim, frontier, find, digits
        self.budget = budget.share(0.9)  # the rest is for the counterexample
        self.whole = frontier.name in frontier.claim.integers
        self.fraction: fmpq | None = None  # what the best constant seems to be exactly
        self.proofs: dict[fmpq, Judgement] = {}
        self.counterexamples: list[dict[str, Term]] = []

    def claim_at(self, level: fmpq) -> Claim:
        return fixed(self.claim, self.frontier.name, num(self.frontier.sign * level))

    def run(self, found: Extremum) -> Best:
        for _ in range(_ROUNDS):
            known = len(self.counterexamples)
            self._prove_near(found)
            if len(self.counterexamples) == known:
                break
            higher = self.frontier.search(TOLERANCE, self.budget.share(0.4), self.counterexamples[known:])
            if higher is None or not found.value + 1e-13 * abs(found.value) < higher.value < math.inf:
                break
            found = higher
        if not self.proofs and self.counterexamples:
            # The worst case is out of reach, but a round value may do.
            any(self._proved(rounded(self.frontier.level(found), digits, 1), {}) for digits in (3, 2, 1))
        result = self._result(found)
        if not self.proofs and self.counterexamples and self.fraction and self._proved(self.fraction, {}):
            exact = f"{self.frontier.name} = {self.frontier.sign * self.fraction}"
            reason = f"it is proved at exactly {exact}, but at no decimal near it"
            return replace(result, reason=reason, judgements=(self.proofs[self.fraction], *result.judgements))
        return result

    def _prove_near(self, found: Extremum) -> None:
        """The sharpest value first. Failing that the short one, and then those in between."""
        short, *sharper = self._levels(self.frontier.level(found))
        location, known = self.frontier.location(found)[0], len(self.counterexamples)

        def reached(levels: list[fmpq]) -> bool:
            return any(self._proved(level, location) for level in levels)

        is_sharp = reached(sharper[0] if sharper else short)
        if (is_sharp or len(self.counterexamples) == known) and reached(short) and not is_sharp:
            any(map(reached, sharper[1:]))

    def _levels(self, exact: fmpq) -> Iterator[list[fmpq]]:
        """Decimals only. A proof at 1/3 says nothing of 0.33334, which is what would be shown."""
        slop = abs(exact) / 10**13
        simple = self.fraction = _round_number_near(exact, 10 * slop)
        if self.whole:
            first = fmpq((exact - slop).ceil())
            yield [first, first + 1]
            return
        for digits in (min(SAFE_DIGITS, self.digits), self.digits, *range(self.digits - 3, SAFE_DIGITS, -2)):
            above = rounded((exact if simple is None else simple) + slop, digits, 1)
            above = fmpq(1, 10**digits) if simple == 0 else above
            is_short = simple is not None and rounded(simple, digits, 1) == simple
            yield [simple, above] if simple is not None and is_short else [above]

    def _proved(self, level: fmpq, location: dict[str, float]) -> bool:
        if level not in self.proofs:
            claim = self.claim_at(level)
            outline, share = template_outline(claim, location) if location else None, 0.7
            if not outline and self.fraction is not None and self.fraction < level:
                outline, share = lemma(self.claim_at(self.fraction)), 0.2  # exact contact is often easier
            outcome = attempt(claim, self.budget.share(share), outline) if outline else None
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
        exact = self.frontier.level(found)
        slop = abs(exact) / 10**14
        if self.whole:
            levels = [fmpq((exact + slop).floor() - step) for step in (0, 1)]
        elif exact:
            levels = [rounded(exact - slop, digits, -1) for digits in range(self.digits, 0, -1)]
        else:
            levels = [exact] * (exact not in self.proofs) + [
                -fmpq(1, 10**d) for d in range(self.digits, 0, -1)
            ]
        for level in levels:
            point = self.frontier.landscape.witness(found, self.claim_at(level))
            if point is not None and (judgement := failure_at(self.claim_at(level), point)):
                return level, judgement
        return None

    def _result(self, found: Extremum) -> Best:
        sign, result = self.frontier.sign, Best("unknown", self.find)
        level = self.frontier.level(found)
        refuted = (sign * point[self.frontier.name].value for point in self.counterexamples)
        if any(other > level + abs(level) / 10**9 for other in refuted):
            result = replace(result, reason="the worst case lies beyond the reach of the numerical search")
        else:
            location, attained = self.frontier.location(found)
            result = replace(result, estimate=sign * level, location=location, attained=attained)
        judgements = [self.proofs[level] for level in sorted(self.proofs)]
        if self.proofs:
            result = replace(result, holds=num(sign * min(self.proofs)), safe=num(sign * max(self.proofs)))
        if failure := self._failure(found):
            judgements.append(failure[1])
            result = replace(result, fails=num(sign * failure[0]), witness=failure[1].point)
        ends = (failure[0], min(self.proofs)) if failure and self.proofs else None
        digits = settled_digits(*ends, self.digits, whole=self.whole) if ends else 0
        result = replace(result, digits=digits, judgements=tuple(judgements))
        if digits >= min(self.digits, ENOUGH_DIGITS):
            return replace(result, status="solved", reason="")
        missing = "no proof at the conjectured value" if failure else "no certified counterexample near it"
        return replace(result, reason=result.reason or f"there is {missing}")
