"""Choosing the facts that a scalar proof is given."""

from __future__ import annotations

from collections import Counter
from itertools import count

from ...kernel.firstorder.formulas import gap, is_quantified
from ...kernel.terms import FALSE, RELATIONS, TRUE, Term, make
from .paths import Path
from .shapes import is_linear_in, outer_variables, totals, unknowns

MAX_PREMISES = 24  # the scalar search slows with each, and the nearest are taken first
NEAR, FAR = 1, 3  # how many facts may lie between the goal and a premise
LATEST = 2  # facts that the proof has just added, such as a case, which count as linked from afar


def premises_of(path: Path, reach: int) -> list[Term]:
    found = linked(path, reach)
    if path.goal is not FALSE:
        found = _without_idle(path, _with_tests(path), {fact: _seen(path, fact) for fact in found})
    return [fact for fact in found if not _is_opposite(path, fact)][:MAX_PREMISES]


def _is_opposite(path: Path, fact: Term) -> bool:
    """a <= b is no help to a >= b. With the facts that do prove that, it leaves no room for samples."""
    return {fact.op, path.goal.op} <= {"<=", ">="} and path.algebra.normal(gap(fact)) == -path.gap


def linked(path: Path, reach: int) -> list[Term]:
    """The facts that share an unknown with the goal, those that share one with these, and so on.

    A fact that brings in no new unknown is always welcome. When far, a shared variable is link enough.
    """
    forms = _candidates(path)
    if path.goal is FALSE:
        return list(forms)[-MAX_PREMISES:]
    goal = _with_tests(path)
    members, names = set(unknowns(goal)), set(outer_variables(goal))
    chosen = {fact: None for fact, form in forms.items() if not form.free and not unknowns(form)}
    suppositions = [fact for fact in forms if fact not in path.search.hypotheses][-LATEST:]

    def is_linked(fact: Term, step: int) -> bool:
        own, shares_a_name = unknowns(forms[fact]), not names.isdisjoint(outer_variables(forms[fact]))
        if members.issuperset(own):
            return bool(own) or shares_a_name
        is_near = not members.isdisjoint(own) or (reach > NEAR and (shares_a_name or fact in suppositions))
        return step < reach and fact in path.scope.facts and is_near

    for step in count():
        found = [fact for fact in forms if fact not in chosen and is_linked(fact, step)]
        if not found:
            break
        for fact in found:
            chosen[fact] = None
            members.update(unknowns(forms[fact]))
            names.update(outer_variables(forms[fact]))
    return list(chosen)


def _without_idle(path: Path, goal: Term, forms: dict[Term, Term]) -> list[Term]:
    """A premise says nothing if it is linear in an unknown that occurs nowhere else."""
    while True:
        counts = Counter(part for form in (goal, *forms.values()) for part in unknowns(form))
        idle = [
            fact
            for fact, form in forms.items()
            if fact.op in RELATIONS
            and any(
                counts[part] == 1 and is_linear_in(path.algebra.normal(gap(fact)), part)
                for part in unknowns(form)
            )
        ]
        if not idle:
            return list(forms)
        forms = {fact: form for fact, form in forms.items() if fact not in idle}


def _with_tests(path: Path) -> Term:
    """The goal, and the tests of the cases that it is in: a case may be one that cannot occur."""
    tests = (mark.args[0] for mark in path.allowance.used if mark.op in ("indicator", "piecewise"))
    return make("and", *(_seen(path, part) for part in (path.goal, *tests) if not is_quantified(part)))


def _candidates(path: Path) -> dict[Term, Term]:
    """The facts without quantifiers, and the signs of totals that their being defined shows."""
    facts = [fact for fact in path.scope.facts if not is_quantified(fact)]
    signs = [note for note in path.scope.notes if note.op in (">", ">=", "!=") and totals(note)]
    telling = (
        fact for fact in (*facts, *signs) if not unknowns(fact) or path.algebra.formula(fact) is not TRUE
    )
    return {fact: _seen(path, fact) for fact in telling}


def _seen(path: Path, formula: Term) -> Term:
    """A formula as a scalar proof sees it, but with its unknowns still in place."""
    return path.search.viewed(path.algebra, formula)


def in_view(path: Path, reach: int) -> list[Term]:
    terms = [path.goal, *linked(path, reach)]
    return list({part: None for term in terms for part in unknowns(_seen(path, term))})
