"""True claims near a false one: a narrower range, a corrected constant, or a missing hypothesis."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, permutations

from flint import fmpq

from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.errors import Undecided, Undefined
from ...kernel.functions import exp, log
from ...kernel.terms import (
    ONE,
    Term,
    conjuncts,
    fresh,
    make,
    negate,
    num,
    rel,
    substitute,
    var,
)
from ...kernel.terms import replace as replaced
from ...numerics.decimals import rounded
from ...numerics.short import approximate, exactly, simple_between
from ...numerics.space import WIDE, Space, simple_bound, truths
from ...search import Budget, Outcome, decide
from ...search.extremum import HUGE
from ...search.questions import assuming, proof_of
from ...search.relations import flipped, restates, solved_for_variable
from ..constants.frontier import Frontier, critical
from . import beyond_scalars
from .changes import Change, places, scales_a_named_constant

_TOLERANCE = 1e-5
_MOST = 3  # repairs offered
_NEARLY_ZERO = 1e-15
_SHORT_BITS = 4  # of a fraction such as 4/3, which may stand beside pi


@dataclass(frozen=True)
class Repair:
    changes: tuple[Change, ...]
    judgement: Judgement

    @property
    def claim(self) -> Claim:
        return self.judgement.claim


@dataclass(frozen=True)
class _Proposal:
    size: float  # of the change: the share of the points that it gives up, or the relative change of a number
    attempts: list[tuple[Change, Claim]]  # the first that is proved stands


def repairs(outcome: Outcome, budget: Budget) -> list[Repair]:
    """Proved repairs of a refuted or undefined claim, the smallest first.

    >>> from boundcalc.syntax import plain, read_problem
    >>> claim = read_problem("2^n >= n^2", where="n >= 1", integers="n").claim
    >>> found = repairs(decide(claim, Budget()), Budget())
    >>> [plain(change.new) for repair in found for change in repair.changes if change.kind == "range"]
    ['n <= 2', 'n >= 4']
    """
    if outcome.claim.theories:
        return _beyond_scalars(outcome, budget)
    earlier, outcome = _made_defined(outcome, budget.share(0.5))
    if outcome.verdict == "proved" and outcome.judgement:
        return [Repair(earlier, outcome.judgement)]
    if outcome.verdict != "refuted" or outcome.witness is None:
        return []
    search = _Proposer(outcome.claim, outcome.witness, budget.share(0.5))
    found: list[Repair] = []
    for proposal in sorted(search.proposals(), key=lambda proposal: proposal.size):
        if len(found) == _MOST or budget.exhausted:
            break
        kind = proposal.attempts[0][0].kind
        if sum(repair.changes[len(earlier)].kind == kind for repair in found) == _MOST - 1:
            continue  # leave room for a repair of another kind
        for change, claim in proposal.attempts:
            share = budget.share(0.1 if found else 0.35)
            later, result = _made_defined(decide(claim, share), share)
            if result.verdict == "proved" and result.judgement:
                found.append(Repair((*earlier, change, *later), result.judgement))
                break
    return found


def _beyond_scalars(outcome: Outcome, budget: Budget) -> list[Repair]:
    def proved(proposals: Iterator[tuple[Change, Claim]], most: int) -> list[Repair]:
        results = ((change, proof_of(claim, budget.share(0.3))) for change, claim in proposals)
        return list(islice((Repair((change,), proof) for change, proof in results if proof), most))

    found = proved(beyond_scalars.proposals(outcome, budget), _MOST - 1)
    if "asymptotics" in outcome.claim.theories or any(r.changes[0].kind == "constant" for r in found):
        return found
    return found + proved(beyond_scalars.constants(outcome.claim, budget), 1)


def _made_defined(outcome: Outcome, budget: Budget) -> tuple[tuple[Change, ...], Outcome]:
    changes: list[Change] = []
    while outcome.verdict == "undefined" and outcome.fault and len(changes) < 4:
        needed = solved_for_variable(outcome.fault[1])
        if needed.free - set(outcome.claim.variables) or restates(needed, outcome.claim.statement):
            break
        changes.append(Change("hypothesis", None, needed))
        outcome = decide(assuming(outcome.claim, needed), budget)
    return tuple(changes), outcome


class _Proposer:
    def __init__(self, claim: Claim, witness: dict[str, Term], budget: Budget) -> None:
        self.claim, self.witness, self.budget = claim, witness, budget
        self.space = Space(claim.variables, claim.hypotheses, claim.integers)
        self.points = self.space.sample(2000, WIDE)
        self.constant = fresh("c", claim.variables)

    def proposals(self) -> Iterator[_Proposal]:
        yield from self._comparisons()
        searches = [partial(self._range, name, sign) for name in self.space.names for sign in (1, -1)]
        searches += [partial(self._constant, *place) for place in places(self.claim, self.constant)]
        for index, propose in enumerate(searches):
            if self.budget.exhausted:
                break
            if proposal := propose(self.budget.share(min(1, 3 / (len(searches) - index)))):
                yield proposal

    def _loss(self, hypothesis: Term) -> float:
        kept = truths(hypothesis, self.points)
        return 1 - float(kept.mean()) if len(kept) else 0.5

    def _comparisons(self) -> Iterator[_Proposal]:
        failing = truths(negate(self.claim.statement), self.points)
        for small, large in permutations(map(var, self.claim.variables[:8]), 2):
            hypothesis = rel(small, "<=", large)
            kept = truths(hypothesis, self.points)
            separates = failing.any() and kept.mean() > 0.2 and not (kept & failing).any()
            if separates and not restates(hypothesis, self.claim.statement):
                attempt = Change("hypothesis", None, hypothesis), assuming(self.claim, hypothesis)
                yield _Proposal(self._loss(hypothesis) + 0.2, [attempt])

    def _range(self, name: str, sign: int, budget: Budget) -> _Proposal | None:
        """Keep only what lies beyond the counterexamples: above them if `sign` is 1."""
        far, near = self.space.ends.get((name, sign)), self.space.ends.get((name, -sign))
        ops = (">=", ">") if sign > 0 else ("<=", "<")
        found = Frontier(self.claim, name, sign, of=var(name)).search(_TOLERANCE, budget, [self.witness])
        if found is None or found.value == math.inf:
            return None
        if found.value <= -HUGE:
            limits = [(ops[0], level) for level in self._beyond_floats(name, sign, budget)]
        elif name in self.claim.integers and abs(found.value) < 1e12:
            limits = [(ops[0], fmpq(round(found.value) + 1))]
        else:
            *simple, short = _levels(found.value, float(sign * near.number) if near else None)
            limits = [*((op, level) for level in simple for op in ops), (ops[0], short)]
        hypotheses = [
            rel(var(name), op, num(sign * level))
            for op, level in dict.fromkeys(limits)
            if far is None or level < sign * far.number
        ]
        old = near.hypothesis if near else None
        if any(restates(new, self.claim.statement) for new in hypotheses):
            return None
        attempts = [(Change("range", old, new), _narrowed(self.claim, old, new)) for new in hypotheses]
        return _Proposal(self._loss(attempts[0][0].new), attempts) if attempts else None

    def _beyond_floats(self, name: str, sign: int, budget: Budget) -> list[fmpq]:
        size = sign * -log(make("abs", var(name)))
        found = Frontier(self.claim, name, sign, of=size).search(1e-9, budget, [self.witness])
        if found is None or not -1e5 < found.value < 0:
            return []
        return [rounded(-approximate(exp(num(exactly(-found.value - 1e-4))), 64), 4, 1)]

    def _constant(self, old: Term, pattern: Term, number: Term, budget: Budget) -> _Proposal | None:
        claim, name = self.claim, self.constant.value
        same_sign = rel(self.constant, ">=" if number.value > 0 else "<=", 0)
        hypotheses = tuple(replaced(h, {old: pattern}) for h in claim.hypotheses)
        general = Claim(replaced(claim.statement, {old: pattern}), (*hypotheses, same_sign), claim.integers)
        for sign in self._directions(general, number):
            found = Frontier(general, name, sign).search(_TOLERANCE, budget, [self.witness | {name: number}])
            if found is None or found.value == math.inf:
                continue
            was = sign * float(number.value)
            levels = [level for level in _levels(found.value, was) if level > sign * number.value]
            if scales_a_named_constant(old):
                levels = [level for level in levels if level.height_bits() <= _SHORT_BITS]
            if not levels or not 1 / 1000 < abs(found.value / was) < 1000:
                continue
            attempts = []
            for level in levels:
                new = substitute(pattern, {name: num(sign * level)})
                mended = [replaced(part, {old: new}) for part in (claim.statement, *claim.hypotheses)]
                attempts.append(
                    (Change("constant", old, new), Claim(mended[0], tuple(mended[1:]), claim.integers))
                )
            return _Proposal(abs(math.log(abs(found.value / was))) + _reluctance(number), attempts)
        return None

    def _directions(self, general: Claim, number: Term) -> list[int]:
        """Which way the number must move to mend the known counterexample."""
        needed = critical(general, self.constant.value)
        if needed is None:
            return [1, -1]
        try:
            step = approximate(substitute(needed - number, self.witness), 32)
        except Undefined:
            return []
        except Undecided:
            return [1, -1]
        return [1, -1] if not step else [1 if step > 0 else -1]


def _reluctance(number: Term) -> float:
    """A long decimal is the likeliest slip. A 1, written or not, is usually no constant at all."""
    return 1.0 if number is ONE else 0.1 if number.value.height_bits() <= 3 else 0.0


def _levels(estimate: float, old: float | None) -> list[fmpq]:
    """Short numbers at or just above an estimate, within 1% of it. The last lies strictly above."""
    if abs(estimate) < _NEARLY_ZERO or (old and abs(estimate) < 1e-7 * abs(old)):
        return [fmpq(0), fmpq(0)]
    exact = exactly(estimate)
    size = abs(exact)
    simple = simple_between(exact - size / 10**9, exact + size / 20_000, bits=4)
    above = (rounded(exact + size / 20_000, digits, 1) for digits in range(1, 5))
    short = next(level for level in above if level - exact < size * fmpq(9, 1000))
    return [short] if simple is None or abs(simple.p) > 64 else [simple, short]


def _narrowed(claim: Claim, old: Term | None, new: Term) -> Claim:
    if old is None or not any(old in conjuncts(h) for h in claim.hypotheses):
        return assuming(claim, new)
    bound = simple_bound(old)
    keeps_order = new if bound is None or old.args[0].op == "var" else flipped(new)
    return replace(claim, hypotheses=tuple(replaced(h, {old: keeps_order}) for h in claim.hypotheses))
