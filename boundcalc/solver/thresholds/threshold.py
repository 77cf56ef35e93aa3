"""The exact threshold of a claim in one variable.

A scan proposes the last crossing. The prover then confirms the claim from there on, or finds a later
failure, which joins the scan for the next round.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile

from flint import fmpq

from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.errors import TooLarge, Undecided, Undefined
from ...kernel.functions import log
from ...kernel.terms import TRUE, Term, all_of, negate, num
from ...numerics.decimals import last_place, rounded
from ...numerics.inversion import isolate
from ...numerics.short import approximate, magnitude, simple_between
from ...search import Budget, Outcome, decide, prove
from ...search.budget import OutOfBudget
from ...search.engine.goal import Plan
from ...search.outlines import one_by_one
from ...search.questions import NEVER, assuming, attempt, failure_at, on_the_clock, proof_of, stating
from ...search.relations import solved_for_variable
from .answer import SIGNS, Threshold
from .axis import FARTHEST, Axis, State

_BEYOND_SAMPLES = 900  # bits; the search steers by floats, so a longer edge needs a hint
_LONG_SUM = 200_000
_SHORT_GAP = 2000  # integers that are tried one by one
_NO_START = "it is proved at every admissible value, but where those end is not settled"


def threshold(
    claim: Claim, unknown: str, *, find: str = "smallest", digits: int = 15, budget: Budget
) -> Threshold:
    """The least value from which the claim holds at every larger admissible one, or its mirror image.

    >>> from boundcalc.syntax import read_problem
    >>> claim = read_problem("n >= 8*log(n)", where="n >= 1", integers="n").claim
    >>> threshold(claim, "n", budget=Budget()).value
    27
    """
    search = _Search(Axis(claim, unknown, SIGNS[find], int(digits * 3.33) + 24), find, digits, budget)
    found = _settled(search)
    if found.status == "none" and search.lacking is not None:
        # sqrt(x + 6) > x has no value far to the left. What is wanted is the end of -6 <= x < 3.
        domain = solved_for_variable(search.lacking)
        inside = threshold(assuming(claim, domain), unknown, find=find, digits=digits, budget=budget)
        if inside.status == "solved":
            return replace(inside, domain=(domain, *inside.domain))
    return found


def _settled(search: _Search) -> Threshold:
    budget, find = search.budget, search.find
    try:
        with on_the_clock(budget):
            while not budget.exhausted:
                if (found := search.round()) is not None:
                    return found
                budget.spend(5)
            raise OutOfBudget
    except OutOfBudget:
        return Threshold("unknown", find, reason="the budget ran out")
    except Undecided as error:
        return Threshold("unknown", find, reason=str(error))


def seems_to_hold_at_the_end(claim: Claim, unknown: str, find: str) -> bool:
    """Whether a scan suggests that this kind of threshold exists."""
    axis = Axis(claim, unknown, SIGNS[find])
    states = (axis.state(position) for position in reversed(axis.grid()))
    return next((state for state in states if state in (State.GOOD, State.BAD)), None) is State.GOOD


class _Search:
    def __init__(self, axis: Axis, find: str, digits: int, budget: Budget) -> None:
        self.axis, self.claim, self.find, self.digits, self.budget = axis, axis.claim, find, digits, budget
        self.lacking: Term | None = None  # what the relation needs for a value, and lacks at the far end

    def round(self) -> Threshold | None:
        """An answer, or None after learning something that calls for another scan."""
        axis = self.axis
        good = outside = None
        unclear = False
        positions = reversed(axis.grid(fine=bool(axis.extra)))
        for position in positions:
            state = axis.state(position)
            if state is State.GOOD:
                good, outside = position, None
            elif state is State.BAD and good is not None:
                return self._after(*axis.crossing(position, good))
            elif state is State.BAD and unclear and axis.has_sum and axis.sum_terms < _LONG_SUM:
                axis.sum_terms *= 10
                return None
            elif state is State.BAD:
                return self._never([position, *positions])
            elif state is State.OUT and outside is None:
                outside = position
            unclear = unclear or state is State.UNCLEAR
        return self._everywhere(good, outside)

    def _after(self, bad: fmpq, good: fmpq) -> Threshold | None:
        axis = self.axis
        if axis.state(bad) is State.BAD:
            return self._from_integer(bad, good) if axis.whole else self._from_real(bad, good)
        for position in map(fmpq, range(int(bad), int(bad) - _SHORT_GAP, -1)) if axis.whole else ():
            if axis.state(position) is State.BAD:
                return self._across_the_gap(self._from_integer(position, good), position)
            if axis.state(position) is State.UNCLEAR:
                break
            good = position if axis.state(position) is State.GOOD else good
        # The hypotheses leave a gap, and the claim fails on its far side.
        earlier = sorted((p for p in {*axis.grid(), *axis.grid(fine=True)} if p < good), reverse=True)
        run = takewhile(lambda p: axis.state(p) is not State.GOOD, earlier)
        failing = [p for p in run if axis.state(p) is State.BAD]
        if not failing:  # the finer grid has a value that holds, nearer to the failure
            return self._add(next(p for p in earlier if axis.state(p) is State.GOOD))
        edge, closed = self._start(good - 1 if axis.whole else bad, good)
        last = next((p for p in failing if p.q <= 10), failing[0])
        found = self._confirm(edge, axis.beyond(edge, strictly=closed is False), last, closed)
        return self._across_the_gap(found, last)

    def _across_the_gap(self, found: Threshold | None, bad: fmpq | None) -> Threshold | None:
        """The scan saw no value at which the claim holds between `bad` and the edge. That needs a proof."""
        if found is None or found.status != "solved" or found.edge is None:
            return found
        axis, edge = self.axis, found.edge
        failing = NEVER if bad is None else self._negation(bad)
        start = [] if bad is None else [axis.beyond(axis.term(bad))]
        stops = [] if found.attained is None else [edge]
        if not axis.whole and (place := axis.sign * approximate(edge, 2 * axis.bits)):
            stops.append(axis.term(rounded(place, self.digits, 1) - last_place(place, self.digits)))
        for stop in stops:
            gap = stating(self.claim, failing, *start, axis.before(stop, strictly=True))
            outcome = decide(gap, self.budget.share(0.2 if axis.whole else 0.4))
            if outcome.verdict == "unknown" and axis.whole and bad is not None:
                outcome = self._each_integer(gap, int(axis.sign * bad), int(edge.value) - axis.sign)
            if outcome.judgement and outcome.verdict in ("proved", "vacuous"):
                attained = found.attained if stop is edge else None
                return replace(found, attained=attained, judgements=(*found.judgements, outcome.judgement))
            if outcome.judgement and stop is stops[-1]:
                return self._learn(outcome.judgement)
        if bad is None:
            return Threshold("unknown", self.find, reason=_NO_START)
        reason = "it holds from there on, but may also hold at an admissible value in the gap before"
        return Threshold("unknown", self.find, edge, found.digits, reason=reason)

    def _each_integer(self, gap: Claim, *ends: int) -> Outcome:
        if max(ends) - min(ends) > _SHORT_GAP:
            return Outcome(gap)
        return attempt(gap, self.budget, one_by_one(self.axis.name, min(ends), max(ends)))

    def _without_end(self, found: Threshold | None) -> Threshold | None:
        """Nothing fails, so the threshold is infinite if the hypotheses hold all the way out."""
        axis, hypotheses = self.axis, all_of(self.claim.hypotheses)
        if found is None or found.status != "solved" or hypotheses is TRUE:
            return found
        run = takewhile(lambda position: axis.state(position) is not State.OUT, axis.grid())
        near = axis.before(_short(axis.sign * min(run, key=lambda p: (max(p.height_bits(), 2), p))))
        outcome = decide(Claim(hypotheses, (near,), self.claim.integers), self.budget.share(0.5))
        if outcome.judgement and outcome.verdict == "proved":
            return replace(found, judgements=(*found.judgements, outcome.judgement))
        return Threshold("unknown", self.find, reason=_NO_START)

    def _from_integer(self, bad: fmpq, good: fmpq) -> Threshold | None:
        edge = self.axis.term(good)
        return self._confirm(edge, self.axis.beyond(edge), bad, True)

    def _from_real(self, bad: fmpq, good: fmpq) -> Threshold | None:
        axis = self.axis
        simple = simple_between(bad, good, bits=min(max(-magnitude(good - bad) // 2 - 4, 1), 64))
        if simple is not None and magnitude(simple) > axis.bits:
            simple = None
        if simple is not None and axis.state(simple) in (State.BAD, State.OUT):
            edge = axis.term(simple)
            last = simple if axis.state(simple) is State.BAD else bad
            return self._confirm(edge, axis.beyond(edge, strictly=True), last, False)
        if simple is not None and axis.state(simple) is State.GOOD:
            good = simple
        digits = self.digits
        while axis.state(safe := rounded(good, digits, 1)) is not State.GOOD:
            digits += 5  # rounding must not carry the value out of its range
            if digits > self.digits + 5000:
                raise Undecided("the relation holds too briefly after its last crossing")
        if not good:
            return self._from_zero(bad)
        if safe - last_place(safe, digits) > bad:  # the crossing is within a hair of a shorter decimal
            safe = min(p for p in (rounded(bad, digits, 1), safe) if axis.state(p) is State.GOOD)
        short = safe - last_place(safe, digits)
        edge = axis.term(safe)
        last = short if axis.state(short) is State.BAD else bad
        return self._confirm(edge, axis.beyond(edge), last, self._attained(bad, good, simple), digits)

    def _from_zero(self, bad: fmpq) -> Threshold | None:
        """No number of significant digits brackets 0, so the claim must fail right up to it."""
        axis, nearby = self.axis, -fmpq(1, 10**self.digits)
        start = nearby if axis.state(nearby) is State.BAD else bad
        if not (failing := self._fails_between(start, fmpq(0))):
            raise Undecided("it is not proved to fail just before 0")
        found = self._confirm(num(0), axis.beyond(num(0)), start, True)
        return (
            replace(found, judgements=(*found.judgements, failing)) if found and found.judgements else found
        )

    def _fails_between(self, bad: fmpq, good: fmpq) -> Judgement | None:
        axis = self.axis
        between = axis.beyond(axis.term(bad)), axis.before(axis.term(good), strictly=True)
        failing = stating(self.claim, self._negation(bad), *between)
        return proof_of(failing, self.budget.share(0.3))

    def _attained(self, bad: fmpq, good: fmpq, simple: fmpq | None) -> bool | None:
        axis, op = self.axis, self.claim.statement.op
        if op in ("<", "<=", ">", ">=") and axis.is_continuous(bad, good):
            return op.endswith("=")
        fault = axis.fault(bad)
        if fault is not None and fault.op in ("<=", ">=") and (start := isolate(fault, axis.name)):
            outcome = prove(assuming(self.claim, axis.beyond(start)), self.budget.share(0.2))
            inside = bad <= axis.sign * approximate(start, 2 * axis.bits) <= good
            return True if inside and outcome.verdict == "proved" else None
        return True if good == simple and self._fails_between(bad, good) else None

    def _start(self, outside: fmpq, inside: fmpq) -> tuple[Term, bool | None]:
        """The edge of the admissible range between two positions, and whether it is admissible itself.

        That is None for an edge that has been rounded inwards.
        """
        axis = self.axis
        if axis.whole:
            return axis.term(axis.crossing(outside, inside)[1]), True
        position = next((edge for edge in axis.edges if outside <= edge <= inside), None)
        exact = None if position is None else axis.edges[position]
        if exact is None:
            low, high = axis.crossing(outside, inside)
            simple = simple_between(low, high, bits=axis.bits // 3)
            if simple is None:
                return axis.term(rounded(high, self.digits, 1)), None
            exact = axis.term(simple)
        return exact, axis.admits(exact)

    def _everywhere(self, good: fmpq | None, outside: fmpq | None) -> Threshold | None:
        if good is not None and outside is not None:
            edge, closed = self._start(outside, good)
            return self._across_the_gap(self._confirm(edge, None, None, closed), None)
        if good is not None:
            return self._without_end(self._confirm(None, None, None, False))
        outcome = decide(self.claim, self.budget)
        if outcome.verdict == "vacuous" and outcome.judgement:
            reason = "no value meets the hypotheses"
            return Threshold("none", self.find, judgements=(outcome.judgement,), reason=reason)
        if outcome.judgement:
            return self._learn(outcome.judgement)
        raise Undecided("the scan found no admissible value at which the relation could be evaluated")

    def _confirm(
        self, edge: Term | None, holds: Term | None, bad: fmpq | None, attained: bool | None, digits: int = 0
    ) -> Threshold | None:
        axis = self.axis
        shown = None if axis.whole else digits or self.digits
        outcome = self._holding(holds)
        if outcome.judgement and outcome.witness is not None:
            return self._learn(outcome.judgement)
        if outcome.verdict != "proved" or not outcome.judgement:
            return Threshold("unknown", self.find, edge, shown, reason=_why(outcome))
        if bad is None:
            return Threshold("solved", self.find, edge, shown, attained, judgements=(outcome.judgement,))
        failure = failure_at(self.claim, {axis.name: axis.term(bad)})
        if failure is None:
            return Threshold(
                "unknown", self.find, edge, shown, reason="the failure before it is not certified"
            )
        evidence = outcome.judgement, failure
        return Threshold("solved", self.find, edge, shown, attained, holds, axis.term(bad), evidence)

    def _holding(self, beyond: Term | None) -> Outcome:
        claim = self.claim if beyond is None else assuming(self.claim, beyond)
        edge = beyond.args[1] if beyond else None
        if beyond and edge and edge.op == "num" and edge.value.height_bits() > _BEYOND_SAMPLES:
            rising = Plan("monotone", (beyond,))
            larger = claim.statement.args[0 if claim.statement.op[0] == ">" else 1]
            for outline in (Plan("compare", (log(larger),), (rising,)), rising):
                outcome = attempt(claim, self.budget.share(0.3), outline)
                if outcome.verdict != "unknown":
                    return outcome
        return decide(claim, self.budget)

    def _never(self, downwards: list[fmpq]) -> Threshold | None:
        """The claim fails at the far end, so prove that it keeps failing from some point on."""
        axis = self.axis
        opposite = self._negation(downwards[0])
        fault = axis.fault(downwards[0])
        self.lacking = fault if fault is not None and fault.op in ("<", "<=", ">", ">=") else None
        run = downwards[:1]
        for position in downwards[1:]:
            if axis.state(position) is State.BAD and self._negation(position) is opposite:
                run.append(position)
            elif axis.state(position) is not State.UNCLEAR:
                break
        by_length = sorted(run, key=lambda position: (max(position.height_bits(), 2), position))
        later = [p for p in reversed(run) if p > by_length[0]]
        for start in dict.fromkeys([by_length[0], *later[3:4], *later[12:13]]):
            beyond = axis.beyond(_short(axis.sign * start))
            outcome = decide(stating(self.claim, opposite, beyond), self.budget.share(0.5))
            if outcome.verdict == "proved" and outcome.judgement:
                return Threshold("none", self.find, fails=beyond, judgements=(outcome.judgement,))
            if outcome.verdict == "refuted" and outcome.judgement:
                return self._learn(outcome.judgement)
        reason = "it fails at the far end of the scan, but is not proved to keep failing"
        return Threshold("unknown", self.find, reason=reason)

    def _negation(self, position: fmpq) -> Term:
        """A formula that implies a failure, and is true at this position if the claim fails there."""
        return negate(self.axis.fault(position) or self.claim.statement)

    def _learn(self, judgement: Judgement) -> Threshold | None:
        """Add a point that the scan missed, and ask for another round."""
        axis = self.axis
        try:
            value = judgement.point.get(axis.name, num(0))
            position = axis.sign * approximate(value, FARTHEST if axis.whole else 4 * axis.bits)
        except (TooLarge, Undefined):
            position = None
        if position is None or magnitude(position) >= FARTHEST:
            raise Undecided(f"the relation changes beyond 2^{FARTHEST}, the limit for a threshold")
        return self._add(position)

    def _add(self, position: fmpq) -> Threshold | None:
        axis = self.axis
        if position in axis.extra or len(axis.extra) > 5000:
            raise Undecided("the relation changes its truth too often, or too briefly, to follow")
        axis.extra.add(position)
        # Failures come in clusters, such as the steps of a floor, so look closely just past this one.
        for step in (abs(position) * fmpq(k, 64) for k in range(1, 65)):
            axis.extra.add(position + (step.ceil() if axis.whole else step))
        return None


def _short(number: fmpq) -> Term:
    """A long power of two is written as one."""
    size = magnitude(number)
    if abs(size) < 40 or abs(number) != fmpq(2) ** size:
        return num(number)
    return num(2) ** size if number > 0 else -(num(2) ** size)


def _why(outcome: Outcome) -> str:
    return "it is not proved to hold from there on" + (f": {outcome.reason}" if outcome.reason else "")
