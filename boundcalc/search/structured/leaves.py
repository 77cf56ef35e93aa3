"""Closing a goal by a scalar proof, from the facts that bear on it."""

from __future__ import annotations

from ...kernel.certificate import Step
from ...kernel.firstorder import Sequent
from ...kernel.firstorder.leaves import leaf
from ...kernel.sorts import scalar_sort
from ...kernel.terms import FALSE, ONE, RELATIONS, Term, negate, rel
from .lemmas import with_bounds, with_congruences, with_first_members, with_signs, with_single_terms
from .paths import LEMMA, PLAIN, Path
from .premises import FAR, NEAR, premises_of
from .preparing import normal_goal
from .shapes import is_linear_in, totals, unknown_factor, unknowns

MAX_CASES = 4  # indicators whose values are tried, in one goal
_CASES = ("indicator", "piecewise")
_ABSURD = rel(0, "<", 0)


def by_scalars(path: Path) -> Step | None:
    """From the facts that speak of the goal's own unknowns."""
    path = with_bounds(path, NEAR)
    return _from(path, premises_of(path, NEAR))


def by_wider_scalars(path: Path) -> Step | None:
    """With the signs of the totals in view; and then with facts that are further off."""
    if any(part.op in _CASES for part in unknowns(normal_goal(path))):
        return None  # each of its cases has been here
    path = with_bounds(path, NEAR)
    near = premises_of(path, NEAR)
    path = with_signs(path, NEAR)
    if (signed := premises_of(path, NEAR)) != near and (proof := _from(path, signed)):
        return proof
    if not path.search.was_false and not path.search.round.is_thorough:
        return None
    path = with_single_terms(with_signs(with_first_members(path), FAR))
    path = with_bounds(with_congruences(path), FAR)
    return _from(path, far) if (far := premises_of(path, FAR)) != signed else None


def _from(path: Path, premises: list[Term]) -> Step | None:
    used, search = path.allowance.used, path.search
    seen = [normal_goal(path), *(path.algebra.formula(p) for p in premises)]
    cases = [part for term in seen for part in unknowns(term) if part.op in _CASES and part not in used]
    cases = cases if sum(mark.op in _CASES for mark in used) < MAX_CASES else []
    has_known_sums = any(scalar_sort(total) for total in totals(normal_goal(path)))
    has_known_sums = has_known_sums and not (path.goal.op in ("<=", ">=") and unknown_factor(path.gap))
    search.was_false = _is_unbounded(path, seen[1:])
    for rule in ("scalar", "scalar_with_sums") if has_known_sums else () if search.was_false else ("scalar",):
        sequent = leaf(rule, path.sequent, premises)[0]
        if proof := search.scalar(sequent, only_evident=bool(cases) or path.allowance.depth == LEMMA):
            return path.closed(Step(rule, tuple(premises), (proof,)))
    if cases:
        return path.branch("evaluate", cases[0], allowance=path.allowance.after(cases[0], cost=0))
    return _absurd(path, premises) if any(mark.op in _CASES for mark in used) else None


def _absurd(path: Path, premises: list[Term]) -> Step | None:
    """The case cannot occur, since the other premises deny its latest test. No sample would show that."""
    tests = (mark.args[0] for mark in path.allowance.used if mark.op in _CASES)
    supposed = {form for test in tests for form in (test, negate(test)) if form in premises}
    if len(supposed) < 2 or path.goal is FALSE or path.allowance.depth == LEMMA:
        return None
    last = next(fact for fact in reversed(path.scope.facts) if fact in supposed)
    others = [premise for premise in premises if premise is not last]
    proof = by_premises(Path(path.search, Sequent(path.scope, negate(last)), path.allowance), others)
    denied = proof and path.then("have", negate(last), main=proof)
    clash = denied and Path(path.search, Sequent(denied.scope, _ABSURD), path.allowance)
    for fact in (last, negate(last)):
        clash = clash and clash.then("subtract", fact, ONE)
    known = denied and clash and denied.then("have", _ABSURD, main=clash.closed(PLAIN))
    return known and by_premises(known, [_ABSURD])


def by_premises(path: Path, premises: list[Term]) -> Step | None:
    proof = path.search.scalar(leaf("scalar", path.sequent, premises)[0])
    return proof and path.closed(Step("scalar", tuple(premises), (proof,)))


def _is_unbounded(path: Path, premises: list[Term]) -> bool:
    """Whether the goal is linear in an unknown of which no premise speaks, so that no scalar proof exists.

    In one of several cases, the premises may yet contradict each other.
    """
    is_in_a_case = any(mark.op in (*_CASES, *RELATIONS, "and") for mark in path.allowance.used)
    if path.goal is FALSE or FALSE in premises or is_in_a_case:
        return False
    known = {part for premise in premises for part in unknowns(premise)}
    return any(atom not in known and is_linear_in(path.gap, atom) for atom in path.gap.atoms)
