"""The scalar claims that make up an induction on a recurrence."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..kernel.claim import Claim
from ..kernel.errors import InputError
from ..kernel.terms import RELATIONS, Term, all_of, conjuncts, make, rel, substitute, var
from ..syntax import Problem, plain
from ..syntax.elaborate.lets import symbols_in
from ..syntax.elaborate.names import indices, name_parts
from ..syntax.elaborate.sequences import at_index, offset, shifted

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
_FORM = "as in a_(t+1) <= (1 - 1/t)*a_t + 1/t^2"


@dataclass(frozen=True)
class Induction:
    parts: dict[str, Problem]  # the claims to check, by their role
    result: Problem  # the rate in every round from the start, which holds if they all do
    member: str


class _Recurrence(NamedTuple):
    member: str  # a_t
    counter: str  # t
    op: str
    value: Term  # a_(t+1) stands in the relation `op` to this


def induction(recurrence: Problem, start: Problem | int, rate: Problem) -> Induction:
    """Hypotheses on a member of a sequence hold in every round; those on the index say how far it runs."""
    member, index, op, value = _recurrence(recurrence.term, rate.term)
    for name, text in rate.opaque.items():
        if index in symbols_in(text) and offset(name, index) is None:
            raise InputError(f"{name} changes with {index}, so name it {name}_{index}")
    if index in rate.given or any(head is var(index) for head, _ in rate.lets):
        raise InputError(f"{index} counts the rounds of the induction, so it cannot be given or defined")
    first = start if isinstance(start, int) else _first_round(start.term, member, index)
    initial = [] if isinstance(start, int) else [start.term]
    begun, integers = rel(var(index), ">=", first), rate.integers | {index}

    facts = [part for hypothesis in rate.claim.hypotheses for part in conjuncts(hypothesis)]
    of_members = [f for f in facts if any(offset(name, index) is not None for name in f.free)]
    of_index = [f for f in facts if index in f.free and f not in of_members]
    fixed = [f for f in facts if f not in of_members + of_index]

    def problem(statement: Term, hypotheses: list[Term]) -> Problem:
        claim = Claim(statement, tuple(dict.fromkeys(hypotheses)))
        members = {name for name in claim.variables if _is_member_of(name, integers, index)}
        claim = replace(claim, integers=frozenset(claim.variables) & (integers | members))
        return Problem(claim, statement, claim.hypotheses, opaque=rate.opaque)

    base = [*fixed, *initial, *(at_index(f, index, first) for f in of_members + of_index)]
    goal = _next_round(rate.term, member, index, op, value)
    later = [shifted(f, index, 1) for f in of_index]
    step = [*fixed, begun, *of_index, *later, *of_members, rate.term]
    known = goal.free.union(*(f.free for f in step))
    step += [f for f in (*(shifted(f, index, 1) for f in of_members), *initial) if f.free <= known]
    parts = {
        "base case": problem(at_index(rate.term, index, first), base),
        "induction step": problem(goal, step),
    }
    if of_index:  # the induction reaches a round only through all the rounds before it
        parts["no round skipped"] = problem(all_of(of_index), [*fixed, begun, *later])
    result = replace(problem(rate.term, [*facts, begun]), statement=rate.statement, where=(begun,))
    return Induction(parts, result, member)


def _is_member_of(name: str, integers: frozenset[str], index: str) -> bool:
    """`n_(t+1)` is an integer if `n_t` is."""
    k = offset(name, index)
    return k is not None and shifted(var(name), index, -k).value in integers


def _recurrence(recurrence: Term, rate: Term) -> _Recurrence:
    if recurrence.op not in _MIRRORED:
        raise InputError(f"the recurrence must be one inequality or equation, {_FORM}")
    for op, (lead, value) in (
        (recurrence.op, recurrence.args),
        (_MIRRORED[recurrence.op], recurrence.args[::-1]),
    ):
        for index in sorted(indices(lead.value)) if lead.op == "var" else ():
            ahead = offset(lead.value, index) or 0
            member = shifted(lead, index, -ahead).value
            value_now = shifted(value, index, 1 - ahead)
            if member in rate.free and _rounds(value_now, member, index) == {0} == _rounds(
                rate, member, index
            ):
                return _Recurrence(member, index, op, value_now)
    raise InputError(
        "the recurrence must have one member of a sequence alone on one side and only the member"
        f" before it on the other, {_FORM}; and the rate must be about a_t"
    )


def _rounds(term: Term, member: str, index: str) -> set[int]:
    """The offsets at which the sequence of `member` occurs."""
    offsets = {name: offset(name, index) for name in term.free}
    return {
        k for name, k in offsets.items() if k is not None and shifted(var(name), index, -k).value == member
    }


def _first_round(start: Term, member: str, index: str) -> int:
    numbers = {
        int(n) for name in start.free for part in name_parts(name)[2] for n in re.findall("^[0-9]+$", part)
    }
    rounds = [k for k in numbers if at_index(var(member), index, k).value in start.free]
    if len(rounds) != 1 or index in start.free or any(offset(n, index) is not None for n in start.free):
        example = at_index(var(member), index, 1).value
        raise InputError(
            f"the start must be about one round, as in {example} <= 1, or be that round's number"
        )
    return rounds[0]


def _next_round(rate: Term, member: str, index: str, op: str, value: Term) -> Term:
    """The rate one round on, with the most that the recurrence allows for the next member."""
    following = shifted(var(member), index, 1)
    goals = []
    for part in conjuncts(shifted(rate, index, 1)):
        if op != "==":
            if part.op in _MIRRORED and part.args[1] is following:
                part = make(_MIRRORED[part.op], *part.args[::-1])
            is_alone = (
                part.op in RELATIONS
                and part.args[0] is following
                and following.value not in part.args[1].free
            )
            if not is_alone or part.op[0] != op[0]:
                raise InputError(
                    f"a recurrence with {op} gives only a rate of the form {member} {op} ...,"
                    f" not {plain(rate)}; what is known in every round belongs in `where`"
                )
            if op in ("<", ">"):
                part = make(f"{op}=", *part.args)
        goals.append(substitute(part, {following.value: value}))
    return all_of(goals)
