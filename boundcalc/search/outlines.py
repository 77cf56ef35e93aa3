"""Outlines of proofs. The solver knows the lemmas behind its formulas, and the search fills in the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from ..kernel.calculus import defined
from ..kernel.certificate import Step
from ..kernel.claim import Claim, is_whole
from ..kernel.errors import Rejected, Undecided
from ..kernel.rules import apply, completed
from ..kernel.sequent import Sequent
from ..kernel.terms import Term, all_of, conjuncts, rel, substitute, var
from .engine.goal import Plan


def follow(plan: Plan, sequent: Sequent, fill: Callable[[Sequent], Step | None]) -> Step | None:
    """The proof that a plan outlines. `fill` searches for one of each sequent that it leaves open."""
    try:
        args = completed(plan.rule, sequent, plan.args)
        left = apply(plan.rule, sequent, args)
    except (Rejected, Undecided):
        return None
    steps = []
    for obligation, inner in zip(left, (*[None] * (len(left) - len(plan.then)), *plan.then), strict=False):
        step = fill(obligation) if inner is None or obligation.evident else follow(inner, obligation, fill)
        if step is None:
            return None
        steps.append(step)
    return Step(plan.rule, args, tuple(steps))


def lemma(claim: Claim, values: Mapping[str, Term] | None = None, by: Plan | None = None) -> Plan:
    """Prove a claim by itself, then use it with these terms for its variables."""
    values = values or {}
    needs = all_of([*(is_whole(var(n)) for n in claim.variables if n in claim.integers), *claim.hypotheses])
    here = [substitute(part, values) for part in conjuncts(needs)]
    later = len(defined(*values.values())) + len(defined(*here)) + len(here) + 1  # sequents after its own
    equations = [rel(var(name), "==", value) for name, value in values.items()]
    return Plan("lemma", (needs, claim.statement, *equations), (by, *[None] * later))


def concluding(claim: Claim, *facts: Term, by: Plan | None = None) -> Plan:
    """Derive the claim from facts already shown, with no other hypothesis in the way."""
    return lemma(Claim(claim.statement, (*claim.hypotheses, *facts), claim.integers), by=by)


def have(fact: Term, by: Plan | None = None) -> Plan:
    return Plan("have", (fact,), (by, None))


def cases(test: Term, if_so: Plan | None, if_not: Plan | None) -> Plan:
    return Plan("cases", (test,), (if_so, if_not))


def one_by_one(name: str, first: int, last: int) -> Plan | None:
    """A case for each value of an integer from `first` to `last`, by halving."""
    if first >= last:
        return None
    middle = (first + last) // 2
    below, above = one_by_one(name, first, middle), one_by_one(name, middle + 1, last)
    return cases(rel(var(name), "<=", middle), below, above)


def in_turn(plans: Iterable[Plan | None]) -> Plan | None:
    """Each plan takes the last sequent that the one before leaves."""
    rest = None
    for plan in reversed([plan for plan in plans if plan is not None]):
        rest = plan if rest is None else plan._replace(then=(*plan.then[:-1], rest))
    return rest
