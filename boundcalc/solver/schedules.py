"""The regret of online gradient descent on H-strongly convex costs, for any step schedule.

With eta_t the step after round t and a_t the squared distance from the t-th iterate to the comparator,
eqs. (1) and (2) of Hazan, Agarwal and Kale bound twice the regret of a round by
(a_t - a_(t+1))/eta_t - H*a_t + eta_t*G^2. The prover for sequences adds these up, for any steps: that is
`_ABEL`. What is left for one schedule is to meet its hypotheses, with the least w_t that will do.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..kernel.claim import Claim
from ..kernel.context import simplify
from ..kernel.errors import Undecided, Undefined
from ..kernel.terms import ONE, ZERO, Term, make, num, rel, substitute, total, var
from ..search import Budget, Outcome, decide, prove
from ..search.algebra import Unsupported, expression, written
from ..syntax import parse_term, read_problem

t = var("t")

_ABEL = (
    "sum((a[t] - a[t + 1])/eta[t] - H*a[t], t, 1, T) <= D^2*sum(w[t], t, 1, T) - a[T + 1]/eta[T]",
    "forall(eta[t] > 0 and w[t] >= 0 and 0 <= a[t] <= D^2, t, 1, T)",
    "1/eta[1] - H <= w[1]",
    "forall(1/eta[t] - 1/eta[t - 1] - H <= w[t], t, 2, T)",
)
# Shapes of a step, fastest falling first, and the bound that is tried for the sum of each.
_SUMS = {"1/t": "1 + log(T)", "1/sqrt(t)": "2*sqrt(T) - 1", "1": "T"}

_proved: dict[Claim, Outcome] = {}  # the lemmas are the same for every schedule


@dataclass(frozen=True)
class Analysis:
    """Unless the steps are proved positive, `outcomes` stops there and there is no bound."""

    outcomes: Sequence[Outcome]  # the steps are positive; the first coefficient; the later ones
    lemmas: Sequence[Outcome] = ()  # on which the bounds rest. Unless the first is proved, there are none
    leftover: Term | None = None
    regret: Term | None = None
    closed_form: Term | None = None  # at least `regret`, with no sum over the steps


def analyse(schedule: Claim, given: Mapping[str, Term], budget: Budget) -> Analysis:
    """Its statement is the step after round t. No hypothesis mentions t, and `given` is put in already."""
    return _Schedule(schedule, given, budget).analyse()


class _Schedule:
    def __init__(self, schedule: Claim, given: Mapping[str, Term], budget: Budget) -> None:
        self.step, self.hypotheses = schedule.statement, schedule.hypotheses
        self.integers, self.given, self.budget = schedule.integers | {"t", "T"}, given, budget
        self.D, self.G, self.H, self.T = (substitute(var(name), given) for name in "DGHT")
        self.lemmas: list[Outcome] = []

    def analyse(self) -> Analysis:
        step = self.step
        positive = decide(self.claim(rel(step, ">", 0)), self.budget.share(0.3))
        if positive.verdict != "proved":
            return Analysis([positive])
        first = self.tidy(1 / substitute(step, {"t": ONE}))
        rise = self.tidy(1 / step - 1 / substitute(step, {"t": t - 1}), 2)
        start = decide(self.claim(rel(first, "<=", self.H)), self.budget.share(0.3))
        later = decide(self.claim(rel(rise, "<=", self.H), 2), self.budget.share(0.5))

        self.lemmas.append(self.lemma(*_ABEL))
        if self.lemmas[0].verdict != "proved":
            return Analysis([positive, start, later], self.lemmas)
        opening, each = self.excess(start, 1), self.excess(later, 2)
        if "t" in each.free:
            weight = total([*[opening] * (opening is not ZERO), make("sum", each, t, num(2), self.T)])
            leftover = self.tidy(self.D**2 / 2) * weight
        else:
            leftover = self.tidy(self.tidy(opening + (self.T - 1) * each) * self.D**2 / 2)
        extra = [leftover] * (leftover is not ZERO)
        regret = total([*extra, self.tidy(self.G**2 / 2) * make("sum", self.tidy(step), t, ONE, self.T)])
        closed = self.closed_form([1 / first, *[1 / rise] * (rise is not ZERO)])
        closed = closed and total([*extra, closed])
        return Analysis([positive, start, later], self.lemmas, leftover, regret, closed)

    def lemma(self, statement: str, *hypotheses: str) -> Outcome:
        """A claim for every horizon."""
        claim = read_problem(statement, ["T >= 1", *hypotheses], "T").claim
        outcome = _proved.get(claim) or prove(claim, self.budget)
        if outcome.verdict == "proved":
            _proved[claim] = outcome
        return outcome

    def excess(self, outcome: Outcome, first: int) -> Term:
        """At least the positive part of the coefficient that `outcome` is about."""
        if outcome.verdict in ("proved", "vacuous"):  # vacuous when there is no second round
            return ZERO
        over = self.tidy(outcome.claim.statement.args[0] - self.H, first)
        return over if self.is_proved(rel(over, ">=", 0), first) else make("max", over, ZERO)

    def closed_form(self, guesses: list[Term]) -> Term | None:
        """A bound on G^2/2 times the sum of the steps. Any scale will do, once it is proved to be enough."""
        for shape, bound in _SUMS.items():
            for scale in dict.fromkeys(map(self.tidy, [self.step / parse_term(shape), *guesses])):
                if "t" not in scale.free and self.is_proved(rel(self.step, "<=", scale * parse_term(shape))):
                    if (lemma := self.lemma(f"sum({shape}, t, 1, T) <= {bound}")).verdict != "proved":
                        return None
                    self.lemmas.append(lemma)
                    factor, rate = self.tidy(self.G**2 * scale / 2), substitute(parse_term(bound), self.given)
                    return self.tidy(factor * rate) if rate is self.T else factor * rate
        return None

    def claim(self, statement: Term, first: int = 1) -> Claim:
        """The statement in every round from `first` on, up to the horizon if anything speaks of that."""
        known = self.hypotheses
        is_capped = "T" in self.given or any("T" in part.free for part in (self.step, *known))
        if "t" in statement.free or (is_capped and first > 1):
            known += (rel(t, ">=", first), *[rel(t, "<=", self.T)] * is_capped)
        return Claim(statement, known, self.integers & statement.free.union(*(h.free for h in known)))

    def is_proved(self, statement: Term, first: int = 1) -> bool:
        return prove(self.claim(statement, first), self.budget.share(0.1)).verdict == "proved"

    def tidy(self, term: Term, first: int = 1) -> Term:
        """An equal term that reads well. sympy proposes it, and the kernel's normal form confirms it."""
        known = self.claim(term, first).hypotheses
        with suppress(Undecided, Undefined, Unsupported):
            forms = [written(expression(form)) for form in (term, simplify(term, known, self.integers))]
            for form in sorted(forms, key=lambda form: (len(form.free), form.size)):
                if simplify(form - term, known, self.integers) is ZERO:
                    return form
        return term
