"""Prove an inequality for each term, then add it up."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ....kernel.certificate import Step
from ....kernel.firstorder.formulas import body_at, upright
from ....kernel.firstorder.polynomials import UNIT, Polynomial, added, of_atom
from ....kernel.sorts import scalar_sort
from ....kernel.terms import ONE, ZERO, Term, make, replace, subterms, var
from ..lemmas import with_signs_of_bounds
from ..paths import Path
from ..preparing import rewritten
from ..shapes import (
    Range,
    factors,
    finite_sums,
    has_running_total,
    range_of,
    ranges,
    slope,
    totals,
    unknowns,
)
from .multipliers import Choice, Merged, Merger, choices
from .summing import summable_facts

TRIES, TRIES_WITHOUT_SAMPLES = 3, 12  # choices of multipliers that are handed to the prover, for one range


def as_written(path: Path) -> Step | None:
    """The goal compares two sums over one range, or a sum with 0."""
    sums = [side for side in path.goal.args if side is not ZERO]
    if path.goal.op == "!=" or not sums or any(s.op != "sum" or s.args[2:] != sums[0].args[2:] for s in sums):
        return None
    index = path.search.index(path.scope, sums[0])
    sides = (side if side is ZERO else body_at(side, index) for side in path.goal.args)
    pointwise = range_of(sums[0]).over("forall", make(path.goal.op, *sides), index)
    return _added_up(path, pointwise, *totals(path.gap.term))


def _added_up(path: Path, pointwise: Term, *merged_totals: Term) -> Step | None:
    allowance = path.allowance.after(*merged_totals, cost=0)
    inner = allowance.at_most(max(allowance.depth - 1, 0))
    summed = path._replace(allowance=allowance).then("add_up", pointwise, main=inner)
    if summed is None:
        return None
    sides = (s if s is ZERO else make("sum", s, *pointwise.args[1:]) for s in pointwise.args[0].args)
    fact = make(pointwise.args[0].op, *sides)
    rest = summed if summed.scope.knows(summed.goal) else summed.then("subtract", fact, ONE)
    return rest and rest.finish(inner)


def merged(path: Path) -> Step | None:
    """Write the goal as one sum, less multiples of facts about sums, and show that no term is negative.

    For E[X] >= a*P[X >= a] the term is p*(X - a*indicator(X >= a)). A total in which the goal is not linear
    is replaced by its tangent, which leaves that total in the term as a constant. That is Jensen's argument:
    for E[exp(X)] >= exp(m), with m = E[X], the term is p*(exp(X) - exp(m)*(1 + X - m)).
    """
    if path.goal.op == "!=" or not (spans := _spans(path)):
        return None
    path = with_signs_of_bounds(path)
    for span in spans:
        merger = Merger(path, span)
        for goal in _linearisations(merger):
            tries = TRIES_WITHOUT_SAMPLES if path.allowance.depth > 0 and not path.search.models else TRIES
            for choice in islice(choices(merger, goal), tries):
                if proof := _with_multipliers(merger, goal, choice):
                    return proof
    return None


def _spans(path: Path) -> list[Range]:
    """The ranges of the goal's sums, one for each length; first those over which most of them run."""
    sums = [s for s in finite_sums(unknowns(path.gap.term)) if s not in path.allowance.used]
    sums = [] if all(map(scalar_sort, sums)) else sums
    found: dict[Polynomial, list[Range]] = {}
    for span in (span for total in sums for span in ranges(total)):
        found.setdefault(span.count(path.algebra), []).append(span)
    return [
        min(alike, key=lambda span: span.low is not ONE)
        for alike in sorted(found.values(), key=len, reverse=True)
    ]


def _linearisations(merger: Merger) -> Iterator[Merged]:
    """A goal that is not linear in its sums has too many ways to go wrong to try them without samples."""
    path, poly = merger.path, merger.path.gap
    held = merger.merged(poly)
    is_linear = not any(map(merger.term_of, unknowns(held.rest.term) + unknowns(held.term.term)))
    if held.term and (is_linear or path.allowance.depth > 0 or path.search.models):
        yield held
    sums = [total for total in unknowns(poly.term) if merger.term_of(total)]
    if (
        not is_linear
        and path.search.models
        and path.goal.op != "=="
        and not any(_is_partial(path, total) for total in sums)
        and not any(atom.op == "abs" and totals(atom) for atom in poly.atoms)  # it has no tangent at 0
    ):
        slopes = {total: slope(path.algebra, poly.term, total) for total in sums}
        term = added(rate * (merger.term_of(total) or UNIT) for total, rate in slopes.items())
        rest = poly - added(rate * of_atom(total) for total, rate in slopes.items())
        yield Merged(merger.tidy(term), path.algebra.normal(rest.term))


def _is_partial(path: Path, total: Term) -> bool:
    """A tangent is no use where the order of the terms matters: with a running total, or in an induction."""
    return has_running_total(total) or any(var(name) in path.allowance.used for name in total.args[3].free)


def _with_multipliers(merger: Merger, goal: Merged, choice: Choice) -> Step | None:
    path: Path | None = merger.path
    term, rest = goal
    for constraint, multiplier in choice:
        term, rest = term - multiplier * constraint.merged.term, rest - multiplier * constraint.merged.rest
        if path and constraint.fact:
            path = path.then("subtract", constraint.fact, multiplier.term)
    if path is None:
        return None
    op = upright(path.goal)
    for each_op in (">=", ">") if op == ">" and rest else (op,):
        pointwise = merger.span.over("forall", merger.tidy(term).compared(each_op), merger.index)
        if proof := _added_up(path, pointwise, *merger.totals):
            return proof
    return None


def realigned(path: Path) -> Step | None:
    """Give the goal's sums one range, where theirs differ by a few terms; or turn a triangular double sum."""
    sums = [s for s in finite_sums(unknowns(path.gap.term)) if s not in path.allowance.used]
    for total in sums:
        if turned := _exchanged(path, total):
            new = [t for t in totals(turned.gap.term) if t not in sums]
            if proof := turned.finish(path.allowance.after(*(make("neg", t) for t in new), cost=0)):
                return proof
    for span in dict.fromkeys(map(range_of, sums)):
        moved: Path | None = path
        for total in sums:
            apart = [path.algebra.normal(a - b).constant for a, b in zip(range_of(total), span, strict=True)]
            if moved and None not in apart and any(apart):
                moved = rewritten(moved, "relimit", total, *span)
        if moved and moved is not path and (proof := merged(moved)):
            return proof
    return None


def _exchanged(path: Path, total: Term) -> Path | None:
    """With the equation for the other order, which brings what does not depend on the inner index inside."""
    if make("neg", total) in path.allowance.used:  # it is itself the other order
        return None
    outer = path.search.index(path.scope, total)
    body = body_at(total, outer)
    for inner in finite_sums(factors(body)):
        if outer.value in inner.args[2].free | inner.args[3].free:
            index = path.search.index(path.scope.entering(total, outer), inner)
            inside = range_of(inner).over("sum", replace(body, {inner: body_at(inner, index)}), index)
            return rewritten(path, "exchange", range_of(total).over("sum", inside, outer))
    return None


def over_a_maximum(path: Path) -> Step | None:
    """To bound the mean of a maximum, add up what is known of each mean: one term is below their sum."""
    nodes = subterms(path.gap.term, inside_binders=True)
    spans = {range_of(node) for node in nodes if node.op in ("maximum", "minimum")}
    summed = path
    for fact in summable_facts(path):
        if range_of(fact) in spans and totals(fact.args[0]):
            summed = summed.then("add_up", fact) or summed
    return None if summed is path else merged(summed)
