"""The cases that a claim needs of a hypothesis about all vectors, or about infinitely many expectations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ...kernel.certificate import Judgement
from ...kernel.checker import VALID
from ...kernel.claim import Claim
from ...kernel.inferences.meaning import in_its_range
from ...kernel.meaning import Kinds, lower
from ...kernel.meaning.kinds import MEASURES
from ...kernel.terms import BINDERS, INF, Term, all_of, conjuncts, substitute, subterms
from ..budget import Budget
from ..engine.graph import FAILURES
from .assisted import Rounds, lemma
from .ranges import Ranges, for_each, needed
from .shapes import applications

_MOST_CASES = 4  # of one hypothesis
_MOST_CANDIDATES = 200  # from which those are chosen


class Match(NamedTuple):
    """Values for some indices of a hypothesis, and the binders under which those values stand."""

    values: dict[Term, Term]
    ranges: Ranges


def cases(claim: Claim, budget: Budget, prover: Rounds) -> list[Judgement]:
    """From `E[X[t]] <= 1 for t >= 1` and a statement about `sum(X[t], t, 1, T)`, the same for t in 1..T.

    From the convexity of f between any two points, the same between the points at which the claim has f.
    """
    found = []
    with suppress(*FAILURES):
        dropped = [part for part, _ in lower(claim).dropped]
        rest = all_of(
            [claim.statement, *(h for h in conjuncts(all_of(claim.hypotheses)) if h not in dropped)]
        )
        for hypothesis in (part for part in dropped if part.op == "forall"):
            for case, values in _chosen(hypothesis, claim, rest):
                stated = lemma(claim, case)
                with suppress(*FAILURES):
                    rounds = islice(prover(in_its_range(stated, hypothesis, *values), budget), 2)
                    if shown := next(filter(None, rounds), None):
                        evidence = hypothesis, *values
                        found.append(
                            Judgement(VALID, stated, {}, None, "meaning.instance", evidence, (shown,))
                        )
    return found


def _chosen(hypothesis: Term, claim: Claim, rest: Term) -> list[tuple[Term, list[Term]]]:
    """The cases that bring in the fewest applications of which the rest of the claim does not speak."""
    kinds = Kinds(claim)
    body, indices = _opened(hypothesis)
    points = [index for index in indices if kinds.is_vector(index)]
    matches = list(_matches(body, indices, rest if points else claim.statement, ()))
    ends = [
        (value, ranges) for values, ranges in matches for index, value in values.items() if index in points
    ]
    matches += [
        Match({point: end}, ranges) for end, ranges in (*ends, *_defined(rest, ())) for point in points
    ]
    matches = _up_to(hypothesis, matches) or matches
    found = {}
    for values, ranges in islice(_joined(indices, matches, Match({}, ())), _MOST_CANDIDATES):
        is_typed = all(kinds.is_vector(index) == kinds.is_vector(value) for index, value in values.items())
        if is_typed and len({values[point] for point in points}) == len(points):
            case = substitute(body, {index.value: value for index, value in values.items()})
            found[for_each(case, needed(ranges, all_of(values.values())))] = [values[i] for i in indices]
    known = set(applications(rest))

    def strangeness(case: Term) -> tuple[int, bool, bool]:
        """A new gradient is worse than a new value, and x[t] goes with x[t + 1] rather than with x[1]."""
        new = [member for member in applications(case) if member not in known]
        moving = {bool(value.free - rest.free) for value in found[case] if kinds.is_vector(value)}
        return sum(map(kinds.is_vector, new)), bool(new), bool(new) and len(moving) > 1

    least = min(map(strangeness, found), default=None)
    return [pair for pair in found.items() if not points or strangeness(pair[0]) == least][:_MOST_CASES]


def _up_to(hypothesis: Term, matches: list[Match]) -> list[Match]:
    """A recurrence is needed in every round up to the one that the statement speaks of."""
    body, index, low, high = hypothesis.args
    members = [member for member in applications(body) if index.value in member.free]
    if high is not INF or body.op == "forall" or len({m.args[0] for m in members}) == len(members):
        return []
    ends = (values[index] for values, ranges in matches if not needed(ranges, values[index]))
    return [Match({index: index}, ((index, low, end),)) for end in ends if end.free - index.free]


def _opened(hypothesis: Term) -> tuple[Term, list[Term]]:
    """Its first indices, as far as the last that has no end, and what it says of them."""
    binders = [hypothesis]
    while binders[-1].args[0].op == "forall":
        binders.append(binders[-1].args[0])
    while binders[1:] and binders[-1].args[3] is not INF and binders[-1].args[3].op not in ("open", "closed"):
        binders.pop()
    return binders[-1].args[0], [binder.args[1] for binder in binders]


def _matches(body: Term, indices: list[Term], term: Term, ranges: Ranges) -> Iterator[Match]:
    """Values at which the body speaks of a part of the term, or that have the name of their index."""
    if term.op in ("apply", *MEASURES):
        for pattern in subterms(body, inside_binders=True):
            if pattern.op == term.op and (values := _matched(pattern, term, indices)):
                yield Match(values, ranges)
    if term in indices:
        yield Match({term: term}, ranges)
    for place, arg in enumerate(term.args):
        if term.op not in BINDERS or place != 1:
            inside = (*ranges, term.args[1:]) if term.op in BINDERS and not place else ranges
            yield from _matches(body, indices, arg, inside)


def _matched(pattern: Term, term: Term, indices: list[Term]) -> dict[Term, Term]:
    """What stands in the term where each index first stands in the pattern."""
    if pattern in indices:
        return {pattern: term}
    if pattern.op != term.op or len(pattern.args) != len(term.args) or pattern.op in BINDERS:
        return {}
    if pattern.op == "apply" and pattern.args[0] is not term.args[0]:
        return {}
    pairs = zip(pattern.args[::-1], term.args[::-1], strict=True)
    return {index: value for a, b in pairs for index, value in _matched(a, b, indices).items()}


def _defined(formula: Term, ranges: Ranges) -> Iterator[tuple[Term, Ranges]]:
    """The left sides of its equations, such as the next iterate."""
    if formula.op == "==":
        yield formula.args[0], ranges
    elif formula.op == "forall":
        yield from _defined(formula.args[0], (*ranges, formula.args[1:]))
    for part in formula.args if formula.op == "and" else ():
        yield from _defined(part, ranges)


def _joined(indices: Sequence[Term], matches: list[Match], begun: Match) -> Iterator[Match]:
    """Each way to give all the indices values, from matches that agree."""
    if not (missing := [index for index in indices if index not in begun.values]):
        yield begun
        return
    named, seen = {limits[0] for limits in begun.ranges}, []
    for values, ranges in matches:
        if missing[0] in values and all(begun.values.get(index, v) is v for index, v in values.items()):
            ranges = needed(ranges, all_of(values.values()))
            longer = Match(begun.values | values, (*begun.ranges, *(r for r in ranges if r[0] not in named)))
            if longer not in seen:
                seen.append(longer)
                yield from _joined(indices, matches, longer)
