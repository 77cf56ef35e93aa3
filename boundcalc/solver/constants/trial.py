"""A best constant by trial, for a claim about sums, expectations, vectors, integrals or optima.

No numerical search sees the worst case of such a claim, so each value goes to `decide`. Simple fractions
go first, since a best constant is usually one.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.errors import Rejected
from ...kernel.terms import all_of, conjuncts, num, rel, var
from ...numerics.decimals import last_place, rounded
from ...numerics.short import simplest
from ...search import Budget, Outcome, decide
from ...search.inquiry import accepted
from ...search.questions import proof_of, stating
from .answer import ENOUGH_DIGITS, SAFE_DIGITS, Best, settled_digits
from .frontier import fixed

_FIRST_VALUES = [fmpq(*pair) for pair in ((1, 1), (2, 1), (1, 2), (4, 1), (1, 4), (16, 1), (1, 16), (0, 1))]
_FIRST_VALUES += [fmpq(1000), fmpq(1, 1000), fmpq(-1), fmpq(-1000)]
_MOST_STEPS, _MOST_UNKNOWN = 60, 4
_SHARE = 0.15  # of what is left of the budget, for one value


def by_trial(claim: Claim, name: str, find: str | None, digits: int, budget: Budget) -> Best:
    trials = _Trials(claim, name, budget)
    for value in _FIRST_VALUES:
        if value.q == 1 or name not in claim.integers:
            trials.verdict(value)
        if ends := trials.bracket(find):
            return trials.narrowed(*ends, digits)
    proved = [value for value in trials.judgements if trials.verdict(value) == "proved"]
    reason = "no value was found at which the claim turns from false to true"
    if not proved:
        return Best("unknown", find or "smallest", reason=reason)
    value = min(proved) if find != "largest" else max(proved)
    return Best(
        "unknown", find or "smallest", safe=num(value), judgements=(trials.judgements[value],), reason=reason
    )


class _Trials:
    def __init__(self, claim: Claim, name: str, budget: Budget) -> None:
        self.claim, self.name, self.budget, self.whole = claim, name, budget, name in claim.integers
        self.verdicts: dict[fmpq, str] = {}
        self.judgements: dict[fmpq, Judgement] = {}

    def verdict(self, value: fmpq) -> str:
        """proved, fails or unknown."""
        if self.verdicts.get(value, "unknown") == "unknown" and not self.budget.exhausted:
            claim = fixed(self.claim, self.name, num(value))
            outcome = self._by_a_known_instance(claim) or Outcome(claim)
            if outcome.judgement is None and value not in self.verdicts:
                outcome = decide(claim, self.budget.share(_SHARE))
            words = {"proved": "proved", "refuted": "fails", "undefined": "fails"}
            self.verdicts[value] = words.get(outcome.verdict, "unknown")
            if outcome.judgement:
                self.judgements[value] = outcome.judgement
        return self.verdicts.get(value, "unknown")

    def _by_a_known_instance(self, claim: Claim) -> Outcome | None:
        """A counterexample often serves for a nearer value too, by a margin that no hunt would see."""
        for known in reversed(self.judgements.values()):
            if known.verdict == "refuted" and not known.cites:
                with suppress(Rejected):
                    return accepted(replace(known, claim=claim))
        return None

    def bracket(self, find: str | None) -> tuple[int, fmpq, fmpq] | None:
        """A sign, and that sign times a value that fails and a larger one that is proved."""
        for sign in (1, -1) if find is None else (1 if find == "smallest" else -1,):
            levels = {sign * value: verdict for value, verdict in self.verdicts.items()}
            high = min((level for level in levels if levels[level] == "proved"), default=None)
            failing = [
                level for level in levels if levels[level] == "fails" and high is not None and level < high
            ]
            if failing:
                return sign, max(failing), high
        return None

    def narrowed(self, sign: int, low: fmpq, high: fmpq, digits: int) -> Best:
        doubtful: list[fmpq] = []
        for _ in range(_MOST_STEPS):
            nearest = self._just_below(high, digits)
            if nearest > low and self.verdict(sign * nearest) == "fails":
                low = nearest
            if nearest <= low or len(doubtful) == _MOST_UNKNOWN or self.budget.exhausted:
                break
            level = min(nearest, self._between(low, min([high, *(x for x in doubtful if x > low)]), digits))
            verdict = self.verdict(sign * level)
            low, high = level if verdict == "fails" else low, level if verdict == "proved" else high
            doubtful += [level] * (verdict == "unknown")
        return self._result(sign, low, high, digits)

    def _just_below(self, level: fmpq, digits: int) -> fmpq:
        return level - 1 if self.whole else rounded(level - last_place(level, digits + 1), digits, -1)

    def _between(self, low: fmpq, high: fmpq, digits: int) -> fmpq:
        if self.whole:
            return fmpq(((low + high) / 2).floor())
        return rounded(simplest(low + (high - low) / 5, high - (high - low) / 5), digits, 1)

    def _result(self, sign: int, low: fmpq, high: fmpq, digits: int) -> Best:
        short = high if self.whole else rounded(high, SAFE_DIGITS, 1)
        safe = short if self.verdict(sign * short) == "proved" else high
        failure = self.judgements[sign * low]
        judgements = (*(self.judgements[sign * level] for level in dict.fromkeys((high, safe))), failure)
        settled = settled_digits(low, high, digits, whole=self.whole)
        find, holds, fails = "smallest" if sign > 0 else "largest", num(sign * high), num(sign * low)
        found = Best(
            "unknown", find, holds, fails, settled, num(sign * safe), failure.point, judgements=judgements
        )
        found = replace(found, counterexample=failure)
        if settled < min(digits, ENOUGH_DIGITS):
            return replace(found, reason="the values in between are not decided")
        if monotone := self._nothing_beyond(sign, low):
            return replace(found, status="solved", judgements=(*judgements, monotone))
        return replace(found, reason=f"it is not proved that no {find[:-3]}er value works")

    def _nothing_beyond(self, sign: int, low: fmpq) -> Judgement | None:
        """Wherever the statement holds for a better value, it holds for the one that fails."""
        if any(
            self.name in h.free and h.free != {self.name} for h in conjuncts(all_of(self.claim.hypotheses))
        ):
            return None
        failing = fixed(self.claim, self.name, num(sign * low)).statement
        better = rel(var(self.name), "<=" if sign > 0 else ">=", num(sign * low))
        statement = self.claim.statement
        questions = [stating(self.claim, failing, better, statement)]
        if statement.op in ("<", "<=", ">", ">="):
            gaps = [relation.args[0] - relation.args[1] for relation in (failing, statement)]
            questions.insert(0, stating(self.claim, rel(gaps[0], statement.op[0] + "=", gaps[1]), better))
        return next(
            filter(None, (proof_of(question, self.budget.share(0.6)) for question in questions)), None
        )
