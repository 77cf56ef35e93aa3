"""From a recurrence, a start and a rate as the user wrote them, to the claims of an induction.

The kernel reasons about sequences, in `kernel.recurrences`. Each claim that it needs is shown and checked
with a variable for each member, so that it is scalar and its witness is a list of numbers.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from ...kernel.claim import Claim, is_whole
from ...kernel.context import EMPTY
from ...kernel.errors import InputError, Undecided
from ...kernel.inferences.derivations import is_sure
from ...kernel.recurrences import COMPARISONS, Obligation, Rounds, in_round, next_rate, over_rounds
from ...kernel.terms import (
    INF,
    MIRRORED,
    Term,
    all_of,
    any_of,
    conjuncts,
    make,
    negate,
    num,
    rel,
    subterms,
    var,
)
from ...syntax import Problem, plain
from ...syntax.elaborate.lets import symbols_in
from .members import Members, indices_in, members_in
from .prover import narrowed, pooled
from .steps import provisos_of

_FORM = "as in a_(t+1) <= (1 - 1/t)*a_t + 1/t^2"


@dataclass(frozen=True)
class Induction:
    parts: dict[str, Problem]  # the claims to check, by their role
    result: Problem  # the rate in a round from the start on, as it is shown
    member: Term  # what the rate is about: a[t], or a term such as E[a[t]]
    claim: Claim  # the whole of what the parts give, about sequences
    evidence: tuple[Term, ...]
    always: Term  # that the rate holds in every round that the induction reaches

    def helping(self, problem: Problem) -> Problem | None:
        """A later step with the rate for a hypothesis, if it mentions the sequence.

        One that is about a_t alone is in round t. Any other, on a_T or on a sum, knows of every round.
        """
        sequences = {member.args[0] for member in members_in(self.member)}
        members = Members.of(sequences, problem.claim)
        mentioned = {m for m in members_in(members.lifted(problem.term)) if m.args[0] in sequences}
        if not mentioned or not is_sure(self.claim, problem.claim):
            return None
        known = self.result
        if (
            mentioned <= members_in(self.member)
            and self.evidence[0].free <= members.lifted(problem.term).free
        ):
            facts = narrowed(replace(known.claim, hypotheses=known.where))
            claim = pooled(problem.term, [problem.claim, facts], [known.term])
            return replace(problem, claim=claim, where=(*problem.where, *known.where, known.statement))
        lifted = members.lifted_claim(problem.claim)
        kinds = narrowed(replace(self.claim, statement=self.always, hypotheses=()))
        claim = pooled(lifted.statement, [lifted, kinds], [self.always])
        return replace(problem, claim=claim, where=(*problem.where, self.always))


class _Recurrence(NamedTuple):
    counter: Term  # t
    member: Term  # a[t], or a term in it
    formula: Term  # with a[t + 1] alone on its left
    members: Members


def induction(recurrence: Problem, start: Problem | int, rate: Problem, setting: Problem) -> Induction:
    """Hypotheses on a member of a sequence hold in every round; those on the index say how far it runs."""
    problems = [rate, recurrence, *([] if isinstance(start, int) else [start])]
    for condition in (proviso for problem in problems for proviso in provisos_of(problem, setting)):
        raise InputError(f"put {plain(condition)} in `where`; the recurrence holds from the start on")
    written = pooled(all_of(problem.term for problem in problems), [problem.claim for problem in problems])
    index, member, formula, members = _recurrence(recurrence.term, rate.term, written)
    _refuse_hidden_rounds(rate, index.value, members)
    initial = [] if isinstance(start, int) else conjuncts(members.lifted(start.term))
    first = num(start) if isinstance(start, int) else _first_round(all_of(initial), member, index, members)
    goal, begun = members.lifted(rate.term), rel(index, ">=", first)
    if next_rate(in_round(goal, index, index + 1), formula) is None:
        raise InputError(
            f"a recurrence with {formula.op} gives only a rate of the form {plain(members.flat(member))}"
            f" {formula.op} ..., not {plain(rate.term)}; what is known in every round belongs in `where`"
        )

    lifted = members.lifted_claim(written)
    facts = conjuncts(all_of(lifted.hypotheses))
    running = [fact for fact in facts if any(index.value in m.free for m in members_in(fact))]
    hypotheses = [fact for fact in (*facts, *initial) if fact not in running]
    hypotheses += [over_rounds(fact, index, first, index) for fact in running]
    hypotheses += [over_rounds(formula, index, first, index - 1), begun]
    integers = lifted.integers | index.free
    claim = replace(lifted, statement=goal, hypotheses=tuple(dict.fromkeys(hypotheses)), integers=integers)

    rounds = Rounds(claim, index, first, formula)
    needs = rounds.obligations()
    needs["induction step"] = _to_the_point(needs["induction step"], [goal, *running])
    parts = {role: _problem(need, claim, members, rate) for role, need in needs.items()}
    shown = replace(
        rate.claim, hypotheses=(*rate.claim.hypotheses, begun), integers=rate.integers | index.free
    )
    result = replace(rate, claim=narrowed(shown), where=(begun,))
    always = make("forall", any_of([*map(negate, rounds.reached), goal]), index, first, INF)
    return Induction(parts, result, member, claim, (index, first, formula, *members.naming), always)


def _problem(need: Obligation, whole: Claim, members: Members, rate: Problem) -> Problem:
    """One of the induction's claims: about variables, unless something else in it needs the sequences."""
    claim = narrowed(replace(whole, statement=need.goal, hypotheses=tuple(dict.fromkeys(need.known))))
    flat = replace(
        claim, statement=members.flat(need.goal), hypotheses=tuple(map(members.flat, claim.hypotheses))
    )
    if not flat.theories and not whole.random | whole.vectors:
        wholes = {is_whole(var(name)): name for name in flat.variables}
        others = replace(flat, hypotheses=tuple(h for h in flat.hypotheses if h not in wholes))
        integers = {wholes[h] for h in flat.hypotheses if h in wholes}
        claim = replace(others, integers=flat.integers | integers) if integers <= others.names else flat
    return Problem(claim, claim.statement, claim.hypotheses, opaque=rate.opaque)


def _to_the_point(step: Obligation, relevant: list[Term]) -> Obligation:
    """Without the facts about members that the step does not mention, such as the first."""
    mentioned = members_in(all_of([step.goal, *relevant]))
    return step._replace(known=[fact for fact in step.known if members_in(fact) <= mentioned])


def _recurrence(recurrence: Term, rate: Term, written: Claim) -> _Recurrence:
    if recurrence.op not in COMPARISONS:
        raise InputError(f"the recurrence must be one inequality or equation, {_FORM}")
    for oriented in (recurrence, make(MIRRORED[recurrence.op], *recurrence.args[::-1])):
        for index in map(var, indices_in(oriented.args[0])):
            members = Members.moving_with(index.value, written)
            lead = members.lifted(oriented.args[0])
            if (ahead := _offset(lead, index)) is None:
                continue
            formula = in_round(members.lifted(oriented), index, _moved(index, 1 - ahead))
            member = in_round(lead, index, _moved(index, -ahead))
            uses = (_rounds_of(member, part, index) for part in (formula.args[1], members.lifted(rate)))
            if all(found == _rounds_of(member, member, index) for found in uses):
                return _Recurrence(index, member, formula, members)
    raise InputError(
        "the recurrence must have one member of a sequence alone on one side and only the member"
        f" before it on the other, {_FORM}; and the rate must be about a_t"
    )


def _moved(index: Term, by: int) -> Term:
    return index + by if by > 0 else index - -by if by else index


def _offset(lead: Term, index: Term) -> int | None:
    """k for a[t + k], and for a term such as E[a[t + k]] whose members all belong to that round."""
    moving = {arg for member in members_in(lead) for arg in member.args[1:] if index.value in arg.free}
    if len(moving) != 1:
        return None
    try:
        shift = EMPTY.normal(moving.pop() - index).constant
    except Undecided:
        return None
    return int(shift) if shift is not None and shift.q == 1 else None


def _rounds_of(member: Term, term: Term, index: Term) -> set[Term]:
    """The members of the same sequences in a term, of those that move with the index."""
    sequences = {own.args[0] for own in members_in(member) if index.value in own.free}
    return {m for m in members_in(term) if m.args[0] in sequences and index.value in m.free}


def _first_round(start: Term, member: Term, index: Term, members: Members) -> Term:
    numbers = [node for node in subterms(start) if node.op == "num" and node.value.q == 1]
    rounds = [k for k in numbers if members_in(in_round(member, index, k)) <= members_in(start)]
    if len(rounds) != 1 or index.value in start.free:
        example = plain(members.flat(in_round(member, index, num(1))))
        raise InputError(
            f"the start must be about one round, as in {example} <= 1, or be that round's number"
        )
    return rounds[0]


def _refuse_hidden_rounds(rate: Problem, index: str, members: Members) -> None:
    for name, text in rate.opaque.items():
        if index in symbols_in(text) and index not in members.lifted(var(name)).free:
            raise InputError(f"{name} changes with {index}, so name it {name}_{index}")
    if index in rate.given or any(head is var(index) for head, _ in rate.lets):
        raise InputError(f"{index} counts the rounds of the induction, so it cannot be given or defined")
