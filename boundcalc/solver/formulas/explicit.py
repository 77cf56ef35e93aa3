"""A threshold as a formula in the parameters: exact, or elementary and proved to be enough."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain

import numpy as np

from ...kernel.calculus import defined
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.errors import Undecided
from ...kernel.terms import ZERO, Term, all_of, conjuncts, make, negate, rel, substitute, subterms, var
from ...numerics.inversion import isolate
from ...numerics.space import Space, truths
from ...search import Budget, prove
from ...search.algebra import Unsupported, expression, written
from ...search.budget import OutOfBudget
from ...search.engine.goal import Plan
from ...search.outlines import concluding, in_turn, lemma
from ...search.questions import assuming, on_the_clock, proof_of, stating
from ...syntax import plain
from ..thresholds.answer import SIGNS
from . import closed, elementary
from .normal import NormalForm, normal_forms
from .proposal import Proposal
from .relax import strengthenings
from .setting import Setting
from .trials import Trials

_SHORT, _LONG, _LONGEST = 150, 200, 260  # characters
_SHARP = 1.035  # within this factor of the threshold, a shorter formula is preferred to a sharper one
_LOOSEST = 1.25
_MOST_POINTS = 0.8  # rounding spoils the samples that lie on the edge of a case


@dataclass(frozen=True)
class Derived:
    """`bound` is a conjecture unless there are `judgements`. The first of them says that it is enough."""

    bound: Term
    holds: Term  # the range of the unknown
    conditions: tuple[Term, ...]
    judgements: tuple[Judgement, ...] = ()
    fails: Term | None = None  # for a closed form, the range just before it
    otherwise: tuple[Term, bool] | None = None  # a case left out, and the claim's truth throughout it


def exact(claim: Claim, unknown: str, find: str, budget: Budget) -> Derived | None:
    """The threshold in closed form. It is proved to hold from there on, and to fail just before.

    >>> from boundcalc.syntax import read_problem
    >>> claim = read_problem("a/sqrt(n) <= eps", where="a, n, eps > 0").claim
    >>> plain(exact(claim, "n", "smallest", Budget()).bound)
    'a^2/eps^2'
    """
    with _attempt(budget):
        return _Deriver(claim, unknown, find, budget).exact()
    return None


def explicit(claim: Claim, unknown: str, find: str, budget: Budget) -> Derived | None:
    """A formula in logarithms, roots and max from which the claim holds.

    >>> from boundcalc.syntax import read_problem
    >>> claim = read_problem("x >= a*log(x)", where="a, x > 0").claim
    >>> plain(explicit(claim, "x", "smallest", Budget()).bound)
    'a*(max(1, log(a)) + log(8*max(1, log(a))/5))'
    """
    with _attempt(budget):
        return _Deriver(claim, unknown, find, budget).explicit()
    return None


def attained(claim: Claim, unknown: str, derived: Derived, budget: Budget) -> bool | None:
    """The proof of a formula covers the threshold itself only where the hypotheses admit it."""
    if "=" not in derived.holds.op:
        return False
    own = [part for part in conjuncts(all_of(claim.hypotheses)) if unknown in part.free]
    others = [part for part in conjuncts(all_of(claim.hypotheses)) if unknown not in part.free]
    admitted = substitute(all_of(own), {unknown: derived.bound})
    question = Claim(admitted, (*others, *derived.conditions), claim.integers - {unknown})
    return True if not own or prove(question, budget.share(0.1)).verdict == "proved" else None


@contextmanager
def _attempt(budget: Budget) -> Iterator[None]:
    with suppress(Unsupported, Undecided, OutOfBudget), on_the_clock(budget), np.errstate(all="ignore"):
        yield


class _Deriver:
    def __init__(self, claim: Claim, unknown: str, find: str, budget: Budget) -> None:
        self.claim, self.unknown, self.sign, self.budget = claim, unknown, SIGNS[find], budget
        self.setting = Setting(claim, unknown, budget)
        self.trials = Trials(self.setting, self.sign)

    def beyond(self, bound: Term, relation: Term | None = None) -> Term:
        weak = all("=" in part.op for part in conjuncts(relation or self.claim.statement))
        return rel(var(self.unknown), (">" if self.sign > 0 else "<") + "=" * weak, bound)

    def exact(self) -> Derived | None:
        found = self.trials.sound(self._closed_forms(), self.claim.statement)
        tight = [proposal for proposal in found if self.trials.looks_tight(proposal)]
        return self._first_proved(sorted(tight, key=_length), self._prove_exact)

    def explicit(self) -> Derived | None:
        for parts in strengthenings(self.claim.statement, self.setting):
            choices = [self._elementary(part) for part in parts]
            if all(choices):
                whole = choices[0] if parts == [self.claim.statement] else [self._joined(parts, choices)]
                if whole := self.trials.sound(iter(whole), self.claim.statement):
                    return self._first_proved(whole, self._prove_enough)
        return None

    def _closed_forms(self, relation: Term | None = None) -> Iterator[Proposal]:
        relation = relation or self.claim.statement
        if self.sign < 0 and relation.op in ("<", "<=", ">", ">="):  # where the opposite starts, this ends
            for proposal in self._from_forms(negate(relation), 1, closed.proposals):
                yield Proposal(
                    proposal.bound, proposal.conditions, proposal.converse, converse=proposal.outline
                )
        yield from self._from_forms(relation, self.sign, closed.proposals)
        if len(relation.args) == 2 and relation.op != "and" and (bound := isolate(relation, self.unknown)):
            with suppress(Unsupported):
                yield Proposal(written(expression(bound)), tuple(self.setting.conditions))

    def _from_forms(
        self, relation: Term, sign: int, method: Callable[[NormalForm], Iterator[Proposal]]
    ) -> Iterator[Proposal]:
        with suppress(Unsupported):
            for form in normal_forms(relation, self.setting, sign):
                yield from method(form)

    def _elementary(self, relation: Term) -> list[Proposal]:
        """The best first: short if that costs little, else as sharp as two lines allow."""
        forms = [
            p
            for p in self._closed_forms(relation)
            if not any(t.op in ("W", "Wm1") for t in subterms(p.bound))
        ]
        found = self.trials.sound(
            chain(forms, self._from_forms(relation, self.sign, elementary.proposals)), relation
        )

        def rank(proposal: Proposal) -> tuple[int, float, int]:
            length, slack = _length(proposal), self.trials.slack(proposal, relation)
            excess = (max(slack, _SHARP) - 1) * max(length / _SHORT, 1) ** 4
            faults = (
                proposal.cornered + 2 * (length > _LONG) + 3 * (slack > _LOOSEST) + 6 * (length > _LONGEST)
            )
            return faults, excess, length if slack > 1.001 else 0

        return sorted(found, key=rank)

    def _joined(self, parts: list[Term], choices: list[list[Proposal]]) -> Proposal:
        chosen = [options[0] for options in choices]
        bounds = dict.fromkeys(proposal.bound for proposal in chosen)
        bound = reduce(lambda a, b: make("max" if self.sign > 0 else "min", a, b), bounds)

        def outline(claim: Claim) -> Plan | None:
            steps = [
                lemma(stating(claim, part, self.beyond(p.bound, part)), by=p.outline(stating(claim, part)))
                for part, p in zip(parts, chosen, strict=True)
            ]
            return in_turn([*steps, concluding(claim, *parts)])

        return Proposal(bound, tuple(dict.fromkeys(c for p in chosen for c in p.conditions)), outline)

    def _first_proved(
        self, proposals: list[Proposal], attempt: Callable[[Proposal, Sequence[Term], Budget], Derived | None]
    ) -> Derived | None:
        for proposal in proposals[:3]:
            needed, fewest = (
                self.trials.with_a_value(proposal.bound, self.trials.without_idle(proposal, signs_too))
                for signs_too in (False, True)
            )
            if derived := attempt(proposal, needed, self.budget.share(0.6)):
                briefly = Budget(min(self.budget.seconds / 2, 2), min(self.budget.work / 2, 500), self.budget)
                return (attempt(proposal, fewest, briefly) if fewest != needed else None) or derived
        first = next(iter(proposals), None)
        return Derived(first.bound, self.beyond(first.bound), first.conditions) if first else None

    def _prove_enough(self, proposal: Proposal, conditions: Sequence[Term], budget: Budget) -> Derived | None:
        claim, holds = assuming(self.claim, *conditions), self.beyond(proposal.bound)
        # The guard is proved from `holds` below. Saying it here shows the search that the sides have values.
        stated = assuming(claim, holds, *([proposal.guard] if proposal.guard else []))
        if not (proof := proof_of(stated, budget, proposal.outline(claim))):
            return None
        # Where the formula had no value, `holds` would admit no point, and the proof would say nothing.
        more = [self.setting.about_parameters(rel(proposal.bound, "==", proposal.bound), conditions)]
        more += [stating(claim, proposal.guard, holds)] if proposal.guard else []
        judgements = [proof]
        for question in more:
            if not (proof := proof_of(question, budget)):
                return None
            judgements.append(proof)
        return Derived(proposal.bound, holds, tuple(conditions), tuple(judgements))

    def _prove_exact(self, proposal: Proposal, conditions: Sequence[Term], budget: Budget) -> Derived | None:
        enough = self._prove_enough(proposal, conditions, budget)
        if enough is None:
            return None
        before = [
            *self.trials.unimplied([*defined(self.claim.statement), *proposal.before], conditions),
            negate(enough.holds),
        ]
        opposite = stating(self.claim, negate(self.claim.statement), *conditions)
        outline = proposal.converse(assuming(opposite, *before[:-1]))
        converse = proof_of(assuming(opposite, *before), budget, outline)
        if converse is None:
            return None
        derived = replace(enough, judgements=(*enough.judgements, converse), fails=all_of(before))
        return self._with_the_rest(derived, proposal, budget.share(0.3))

    def _with_the_rest(self, derived: Derived, proposal: Proposal, budget: Budget) -> Derived:
        """Settle the case that the last condition leaves out, if the claim never changes its truth there."""
        if not proposal.conditions or proposal.conditions[-1].args[1] is ZERO:
            return derived
        *kept, last = proposal.conditions
        if last not in derived.conditions:
            return derived
        case = all_of([*kept, negate(last), *self.trials.unimplied(defined(self.claim.statement), kept)])
        claim = assuming(self.claim, case)
        points = Space(claim.variables, claim.hypotheses, claim.integers).sample(300)
        for always, statement in ((True, claim.statement), (False, negate(claim.statement))):
            rest = stating(claim, statement)
            if truths(statement, points).mean() > _MOST_POINTS and (
                proof := proof_of(rest, budget, proposal.otherwise(rest) if always else None)
            ):
                return replace(derived, judgements=(*derived.judgements, proof), otherwise=(case, always))
        return derived


def _length(proposal: Proposal) -> int:
    return len(plain(proposal.bound))
