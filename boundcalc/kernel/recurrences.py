"""Induction on a recurrence: which claims together give a rate in every round."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from .calculus import defined
from .certificate import Judgement
from .claim import Claim, is_whole
from .context import EMPTY
from .errors import require
from .operators import TERM
from .poly import constant
from .sorts import scalar_sort
from .terms import (
    MIRRORED,
    RELATIONS,
    Term,
    all_of,
    conjuncts,
    fresh,
    make,
    num,
    rel,
    replace,
    stem,
    substitute,
    var,
)

COMPARISONS = RELATIONS - {"!="}


class Obligation(NamedTuple):
    goal: Term
    known: list[Term]


def with_tidy_indices(term: Term) -> Term:
    """With the arguments of each sequence in normal form, so that a[t + 1 - 1] is a[t]."""
    args = [with_tidy_indices(arg) for arg in term.args]
    if term.op == "apply":
        args = [_tidy(arg) if _is_total(arg) else arg for arg in args]
    return make(term.op, *args) if args else term


def _is_total(term: Term) -> bool:
    return scalar_sort(term) == TERM and not defined(term)


def _tidy(index: Term) -> Term:
    poly = EMPTY.normal(index)
    shift = poly.parts.get(())
    if not shift or not poly.free:
        return poly.term
    rest = (poly - constant(shift)).term
    return rest + num(shift) if shift > 0 else rest - num(-shift)


def in_round(formula: Term, index: Term, value: Term) -> Term:
    """The formula with `value` for the index."""
    return with_tidy_indices(substitute(formula, {index.value: value}))


def over_rounds(formula: Term, index: Term, first: Term, last: Term) -> Term:
    """That a formula in the index holds in each round from `first` to `last`."""
    own = fresh("s", formula.free | index.free)
    return make("forall", in_round(formula, index, own), own, first, last)


def next_rate(rate: Term, recurrence: Term) -> Term | None:
    """What gives a rate for the member on the recurrence's left: the same for the value on its right.

    With a[t + 1] <= a[t]/2, the rate a[t + 1] < c follows from a[t]/2 < c. After an inequality the rate
    must bound the member on the same side; otherwise this is None.
    """
    member, value = recurrence.args
    if recurrence.op == "==":
        return replace(rate, {member: value})
    goals = []
    for part in conjuncts(rate):
        if part.op in COMPARISONS and part.args[1] is member:
            part = make(MIRRORED[part.op], *part.args[::-1])
        if part.op not in RELATIONS or part.args[0] is not member or part.op[0] != recurrence.op[0]:
            return None
        is_strict = recurrence.op in ("<", ">")
        goals.append(rel(value, recurrence.op + "=" if is_strict else part.op, part.args[1]))
    return all_of(goals)


class Rounds:
    """A claim about round t, for each integer t >= first, with its hypotheses sorted by their role.

    The recurrence holds in the rounds before t, and `running` in those up to t: each is a `forall`.
    Of the others, `reached` speak of t, as t <= T does, and `fixed` do not.
    """

    def __init__(self, claim: Claim, index: Term, first: Term, recurrence: Term) -> None:
        require(index.op == "var" and index.value in claim.integers, "the rounds must be integers")
        require(index.value not in claim.random | claim.vectors, "the round must be a number")
        require(first.op == "num" and first.value.q == 1, "the first round must be a whole number")
        require(recurrence.op in COMPARISONS, "that is not a recurrence")
        self.index, self.first, self.rate, self.recurrence = index, first, claim.statement, recurrence
        self.begun, steps = rel(index, ">=", first), over_rounds(recurrence, index, first, index - 1)
        facts = conjuncts(all_of(claim.hypotheses))
        require(self.begun in facts and steps in facts, "the start or the recurrence is not a hypothesis")
        self.fixed: list[Term] = []
        self.running: list[Term] = []
        self.reached: list[Term] = []
        for fact in (fact for fact in facts if fact not in (self.begun, steps)):
            if index.value not in fact.free:
                self.fixed.append(with_tidy_indices(fact))
            elif (
                fact.op == "forall"
                and fact.args[2:] == (first, index)
                and index.value not in fact.args[0].free
            ):
                self.running += conjuncts(in_round(fact.args[0], fact.args[1], index))
            else:
                self.reached.append(with_tidy_indices(fact))

    def obligations(self) -> dict[str, Obligation]:
        """By role. Each may assume any of its `known`."""
        now, later = self.index, self.index + 1
        moving = self.running + self.reached
        goal = next_rate(in_round(self.rate, now, later), with_tidy_indices(self.recurrence))
        require(goal, "the recurrence bounds the member on the other side")
        assert goal is not None
        start = [*self.fixed, self.begun, *self._at(self.reached, later)]
        step = [*start, *moving, *conjuncts(with_tidy_indices(self.rate)), *self._at(self.running, later)]
        found = {
            "base case": Obligation(
                in_round(self.rate, now, self.first), self.fixed + self._at(moving, self.first)
            ),
            "induction step": Obligation(goal, step),
        }
        if self.reached:  # the induction reaches a round only through all the rounds before it
            found["no round skipped"] = Obligation(all_of(self.reached), start)
        return found

    def _at(self, facts: Iterable[Term], value: Term) -> list[Term]:
        return [in_round(fact, self.index, value) for fact in facts]


def stand_for_members(cited: Judgement, naming: Sequence[Term], claim: Claim) -> Judgement:
    """A scalar judgement, with members of sequences for the variables that `naming` equates with them.

    What holds for all values of a variable holds for the member. Its point gives sequences too, unless two
    of the members may be the same one; the result is then only valid.
    """
    members = {equation.args[0].value: equation.args[1] for equation in naming}
    members = {name: member for name, member in members.items() if name in cited.claim.variables}
    if not members:
        return cited
    require(not cited.claim.theories and not claim.random | claim.vectors, "only scalars stand for members")
    for member in members.values():
        is_total = all(map(_is_total, member.args[1:]))
        require(member.op == "apply" and is_total and member.free.isdisjoint(members), "that is not a member")
    stems = {stem(member.args[0]) for member in members.values()}
    require(stems.isdisjoint(cited.claim.integers), "a sequence would pass for whole")
    old = cited.claim
    wholes = (is_whole(var(name)) for name in sorted(old.integers & members.keys()))
    hypotheses = tuple(substitute(fact, members) for fact in (*old.hypotheses, *wholes))
    new = Claim(substitute(old.statement, members), hypotheses, old.integers - members.keys())
    may_clash = not all(_differ(*pair) for pair in combinations(members.values(), 2))
    verdict = "valid" if may_clash and cited.verdict == "proved" else cited.verdict
    return dataclasses.replace(cited, verdict=verdict, claim=new)


def _differ(first: Term, second: Term) -> bool:
    if first.args[0] is not second.args[0]:
        return True
    return any(EMPTY.normal(a - b).constant for a, b in zip(first.args[1:], second.args[1:], strict=True))
