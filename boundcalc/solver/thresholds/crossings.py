"""Where each of two terms in one variable is the smaller.

A scan proposes stretches, and each is then proved. A witness against one joins the next scan.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from flint import fmpq

from ...kernel.ball import watched
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.errors import Undecided, Undefined
from ...kernel.terms import Term, all_of, make, num, rel, var
from ...numerics.decimals import last_place, rounded
from ...numerics.short import approximate, magnitude, simple_between
from ...search import Budget, decide
from ...search.questions import NEVER, assuming, stating
from .axis import Axis, State

MOST_STRETCHES = 12
_ROUNDS = 6
_ORDERS = ("<", ">", "==")


@dataclass(frozen=True)
class End:
    """Where a stretch stops. Unless it is `exact`, the true place has been rounded into the stretch."""

    position: fmpq
    included: bool = True
    exact: bool = True


@dataclass(frozen=True)
class Stretch:
    """`first order second` at every admissible value between the ends. None is no end but the hypotheses'."""

    order: str
    low: End | None
    high: End | None
    follows: bool  # whether it begins where the stretch before it ends
    judgement: Judgement | None = None  # None if the scan suggests it but it is not proved

    def limits(self, name: str) -> Term:
        low, high, x = self.low, self.high, var(name)
        if low and high and low.position == high.position:
            return rel(x, "==", num(low.position))
        above = [rel(num(low.position), "<=" if low.included else "<", x)] if low else []
        below = [rel(x, "<=" if high.included else "<", num(high.position))] if high else []
        return all_of(above + below)


def stretches(claim: Claim, name: str, digits: int, budget: Budget) -> tuple[list[Stretch], list[Term]]:
    """For the sides of the claim's relation, in rising order of `name`. May raise `Undecided`.

    With them come the gaps that are not proved to be free of points at which both sides have a value.
    """
    scan = _Scan(claim, name, digits)

    def check_time() -> None:
        if budget.exhausted:
            raise Undecided("the time ran out")

    found: list[Stretch] = []
    doubtful: list[Term] = []
    for _ in range(_ROUNDS):
        try:
            with watched(check_time):
                proposed = scan.propose()
        except Undecided:
            if found:
                break
            raise
        found, doubtful, learnt = [], [], False
        for index, stretch in enumerate(proposed):
            question = scan.axes[stretch.order].claim
            if stretch.low or stretch.high:
                question = assuming(question, stretch.limits(name))
            outcome = decide(question, budget.share(1 / (len(proposed) - index)))
            found.append(
                replace(stretch, judgement=outcome.judgement if outcome.verdict == "proved" else None)
            )
            if outcome.witness and name in outcome.witness:
                learnt |= scan.learn(outcome.witness[name])
        for gap in _gaps(proposed, name, digits):
            have_values = (rel(side, "==", side) for side in claim.statement.args)
            outcome = decide(stating(claim, NEVER, gap, *have_values), budget.share(0.3))
            doubtful += [gap] * (outcome.verdict != "vacuous")
            if outcome.witness and name in outcome.witness:
                learnt |= scan.learn(outcome.witness[name])
        if not learnt:
            break
    return found, doubtful


def _gaps(found: Sequence[Stretch], name: str, digits: int) -> Iterator[Term]:
    """What lies outside the stretches, other than a crossover or the rounding of an end."""

    def clear_of(end: End, op: str) -> Term:
        slack = 0 if end.exact else last_place(end.position, digits) * (1 if op == ">" else -1)
        return rel(var(name), op + "=" * (not end.included), num(end.position + slack))

    for before, after in pairwise([None, *found, None]):
        ends = (before and before.high, ">"), (after and after.low, "<")
        if not (after and after.follows) and (limits := [clear_of(end, op) for end, op in ends if end]):
            yield all_of(limits)


class _Scan:
    def __init__(self, claim: Claim, name: str, digits: int) -> None:
        self.digits, self.bits = digits, int(digits * 3.33) + 24
        ordered = {op: replace(claim, statement=make(op, *claim.statement.args)) for op in _ORDERS}
        self.axes = {op: Axis(question, name, 1, self.bits) for op, question in ordered.items()}
        self.main = self.axes["<"]

    def order(self, position: fmpq) -> str:
        """One of `_ORDERS`; or "out" of the hypotheses, "undefined", or "" if that is unclear."""
        for op, axis in self.axes.items():
            state = axis.state(position)
            if state is not State.BAD:
                return op if state is State.GOOD else "out" if state is State.OUT else ""
        return "undefined"

    def learn(self, witness: Term) -> bool:
        before = len(self.main.extra)
        with suppress(Undecided, Undefined):
            self.main.extra.add(approximate(witness, 4 * self.bits))
        return len(self.main.extra) > before

    def propose(self) -> list[Stretch]:
        runs = self._runs()
        # Between two runs there may lie a third that the grid stepped over, such as a tie.
        for (op, run), (_, following) in zip(runs, runs[1:], strict=False):
            if op in _ORDERS:
                low, high = self.axes[op].crossing(run[-1], following[0])
                self.main.extra.update(p for p in (low, high, self._simple(low, high)) if p is not None)
        runs = self._runs()
        inside = [index for index, (op, _) in enumerate(runs) if op != "out"]
        found = []
        for index in inside:
            op, run = runs[index]
            if op in _ORDERS:
                low = self._end(op, run[0], runs[index - 1][1][-1]) if index > inside[0] else None
                high = self._end(op, run[-1], runs[index + 1][1][0]) if index < inside[-1] else None
                if len(run) == 1 and (op == "==" or self.main.whole):
                    low = high = End(run[0])
                found.append(Stretch(op, low, high, follows=index > 0 and runs[index - 1][0] in _ORDERS))
        if not found:
            raise Undecided("no admissible value was found at which both have a value")
        return found

    def _runs(self) -> list[tuple[str, list[fmpq]]]:
        orders = {p: op for p in self.main.grid(fine=True) if (op := self.order(p))}
        runs = [(op, list(run)) for op, run in groupby(orders, orders.__getitem__)]
        if sum(op in _ORDERS for op, _ in runs) > MOST_STRETCHES:
            raise Undecided(f"they change places more than {MOST_STRETCHES} times; narrow the range")
        return runs

    def _end(self, op: str, inside: fmpq, outside: fmpq) -> End:
        inward = 1 if inside > outside else -1
        low, high = self.axes[op].crossing(*sorted((inside, outside)))
        last = high if inward > 0 else low
        if self.main.whole:
            return End(last)
        if (simple := self._simple(low, high)) is not None:
            return End(simple, included=self.order(simple) == op)
        return End(rounded(last, self.digits, inward), exact=False)

    def _simple(self, low: fmpq, high: fmpq) -> fmpq | None:
        """A fraction in the bracket that is too short to be there by chance."""
        if self.main.whole:
            return None
        simple = simple_between(low, high, bits=min(max(-magnitude(high - low) // 2 - 8, 1), 64))
        return simple if simple is not None and simple.height_bits() < self.bits // 2 else None


def crossovers(found: Sequence[Stretch]) -> list[tuple[End, End]]:
    """Where a proved order ends and, after a tie at most, the opposite one is proved to begin."""
    pairs = []
    last: Stretch | None = None
    for stretch in found:
        if not (stretch.follows and stretch.judgement):
            last = None
        if stretch.judgement and stretch.order != "==":
            if last and last.high and stretch.low and last.order != stretch.order:
                pairs.append((last.high, stretch.low))
            last = stretch
    return pairs
