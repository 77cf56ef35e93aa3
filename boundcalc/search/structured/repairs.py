"""Small changes that may mend a claim about sequences, expectations or vectors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from ...kernel.claim import Claim, is_whole
from ...kernel.firstorder.formulas import TOTALS
from ...kernel.instances.folding import folded
from ...kernel.meaning.kinds import Kinds, labels
from ...kernel.sorts import scalar_sort
from ...kernel.terms import BINDERS, ONE, RELATIONS, Term, all_of, conjuncts, make, num, rel, subterms, var
from ...kernel.terms import replace as replaced
from ..budget import Budget
from .deciding import refute
from .instances import seems_true
from .ranges import Ranges, for_each, needed

_SCREENING_WORK = 120  # of the hunt, for a change that the first samples do not rule out
_FACTORS = (num(3, 2), num(2), num(3), num(4), num(2, 3), num(1, 2), num(1, 4))


class Proposal(NamedTuple):
    """`kind` is hypothesis, range or constant. `old` gives way to `new`, or is None for an addition."""

    kind: str
    old: Term | None
    new: Term
    claim: Claim


def proposals(claim: Claim, budget: Budget) -> Iterator[Proposal]:
    """Changes after which no counterexample turns up, the mildest first. None of them is proved yet."""
    parts = conjuncts(all_of(claim.hypotheses))
    mended: set[Term] = set()  # one change for each quantity is enough
    changes = _whole_limits(claim), _longer_ranges(claim, parts), _additions(claim, parts), _constants(claim)
    for subject, proposal in chain(*changes):
        if budget.exhausted:
            return
        if subject in mended or not seems_true(proposal.claim):
            continue
        if refute(proposal.claim, Budget(budget.seconds, _SCREENING_WORK, budget)).judgement is None:
            mended.add(subject)
            yield proposal


def _whole_limits(claim: Claim) -> Iterator[tuple[Term, Proposal]]:
    totals = (node for node in subterms(claim.statement, inside_binders=True) if node.op in TOTALS)
    names = {name for total in totals for end in total.args[2:] if scalar_sort(end) for name in end.free}
    if names := (names & claim.statement.free) - claim.integers:
        whole = all_of(is_whole(var(name)) for name in sorted(names))
        yield whole, Proposal("hypothesis", None, whole, replace(claim, integers=claim.integers | names))


def _longer_ranges(claim: Claim, parts: list[Term]) -> Iterator[tuple[Term, Proposal]]:
    """A hypothesis is often assumed for one round too few."""
    for part in parts:
        if part.op == "forall" and part.args[3].op not in ("set", "open", "closed", "inf"):
            body, index, low, high = part.args
            for limits in ((low, _moved(high, 1)), (_moved(low, -1), high)):
                longer = make("forall", body, index, *limits)
                hypotheses = tuple(longer if other is part else other for other in parts)
                yield part, Proposal("range", part, longer, replace(claim, hypotheses=hypotheses))


def _additions(claim: Claim, parts: list[Term]) -> Iterator[tuple[Term, Proposal]]:
    """That a sequence is monotone; a sign; and that a quantity is on one side of 1."""
    kinds = Kinds(claim)
    tags = labels(kinds.nodes)
    found = {
        node: ranges for node, ranges in reversed(list(_quantities(claim.statement))) if node not in tags
    }
    numbers = [(node, ranges) for node, ranges in reversed(found.items()) if not kinds.is_vector(node)]
    wanted: list[tuple[Term, Term, Ranges]] = []
    for op in ("<=", ">="):
        for node, ranges in numbers:
            if len(ranges) == 1 and node.args[1:] == ranges[0][:1] and ranges[0][1].op != "set":
                index, low, high = ranges[0]
                later = replaced(node, {index: index + 1})
                wanted.append((node, rel(later, op, node), ((index, low, _moved(high, -1)),)))
    for op, limit in ((">=", 0), (">", 0), ("<=", 1), (">=", 1)):
        wanted += [(node, rel(node, op, limit), ranges) for node, ranges in numbers]
    for node, relation, ranges in wanted:
        if (formula := for_each(relation, ranges)) not in parts:
            stronger = replace(claim, hypotheses=(*claim.hypotheses, formula))
            # With a[t] >= 0 known, a[t] <= 0 would leave nothing of the claim.
            if not seems_true(replace(stronger, statement=for_each(make("==", *relation.args), ranges))):
                yield node.args[0] if node.args else node, Proposal("hypothesis", None, formula, stronger)


def _constants(claim: Claim) -> Iterator[tuple[Term, Proposal]]:
    """A weak inequality for a strict one, and a factor on one side."""
    statement = claim.statement
    if statement.op not in RELATIONS or statement.op in ("==", "!="):
        return
    left, right = statement.args
    changed = [rel(left, statement.op + "=", right)] if len(statement.op) == 1 else []
    factors = right.args if right.op == "mul" else (right,)
    changed += [rel(left, statement.op, folded("mul", [factor, *factors])) for factor in _FACTORS]
    for new in changed:
        yield statement, Proposal("constant", statement, new, replace(claim, statement=new))


def _quantities(term: Term, ranges: Ranges = ()) -> Iterator[tuple[Term, Ranges]]:
    """Each free variable and application, with the binders around it if it depends on one."""
    bound = {limits[0].value for limits in ranges}
    if term.op == "apply" or (term.op == "var" and term.value not in bound):
        yield term, needed(ranges, term)
    if term.op in BINDERS:
        yield from _quantities(term.args[0], (*ranges, term.args[1:]))
    for arg in term.args[2:] if term.op in BINDERS else () if term.op == "apply" else term.args:
        yield from _quantities(arg, ranges)


def _moved(limit: Term, step: int) -> Term:
    """T - 1 moved up is T."""
    if limit.op == "inf":
        return limit
    parts = limit.args if limit.op == "add" else (limit,)
    return folded("add", [*(num(-1) if part is -ONE else part for part in parts), num(step)])
