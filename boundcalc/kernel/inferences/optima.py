"""Claims with an infimum, a supremum, a minimum or a maximum over a real interval.

An infimum has a value where its range is not empty and its body is defined and bounded below throughout.
A minimum must be attained as well. Each inference here cites claims in which that operator does not occur.
"""

from __future__ import annotations

from dataclasses import replace

from ..calculus import continuous
from ..certificate import Judgement
from ..claim import Claim
from ..errors import require
from ..functions import exp
from ..meaning.kinds import Kinds
from ..operators import INTERVAL, OPERATORS, TERM
from ..sorts import range_kind, scalar_sort, sort_of
from ..terms import INF, TRUE, ZERO, Term, all_of, fresh, make, negate, num, rel, substitute, subterms
from ..terms import replace as replaced
from . import inference

SIGNS = {"infimum": 1, "minimum": 1, "supremum": -1, "maximum": -1}
LOWER_END, UPPER_END = make("open", -INF), make("open", INF)  # as a choice: the approach to that end


def optima_in(term: Term) -> list[Term]:
    """Those that are under no binder."""
    return [node for node in subterms(term) if node.op in SIGNS and range_kind(node) == INTERVAL]


class Optimum:
    """One such operator in a claim, and the simpler claims that tell its value."""

    def __init__(self, claim: Claim, node: Term) -> None:
        require(node.op in SIGNS and range_kind(node) == INTERVAL, "that is no optimum over an interval")
        self.claim, self.node, self.sign = claim, node, SIGNS[node.op]
        self.must_attain = node.op in ("minimum", "maximum")
        taken = {
            *claim.variables,
            *claim.stems,
            *claim.integers,
            *claim.random,
            *claim.vectors,
            *claim.constants,
        }
        self.x = fresh(node.args[1].value, taken)
        self.stand_in = fresh("m", {*taken, self.x.value})  # for its value
        self.body = substitute(node.args[0], {node.args[1].value: self.x})
        self.ends = {-1: node.args[2], 1: node.args[3]}
        self.setting = tuple(h for h in claim.hypotheses if node not in subterms(h, inside_binders=True))
        self.no_better, self.as_good = (">=", "<=")[:: self.sign]

    def asking(self, statement: Term, *more: Term) -> Claim:
        hypotheses = (*self.setting, *(part for part in more if part is not TRUE))
        return replace(self.claim, statement=statement, hypotheses=hypotheses)

    def at(self, point: Term) -> Term:
        return substitute(self.body, {self.x.value: point})

    def inside(self, point: Term) -> Term:
        ops = {(-1, "open"): ">", (-1, "closed"): ">=", (1, "open"): "<", (1, "closed"): "<="}
        return all_of(rel(point, ops[side, end.op], end.args[0]) for side, end in self._finite_ends())

    def _finite_ends(self) -> list[tuple[int, Term]]:
        return [(side, end) for side, end in self.ends.items() if sort_of(end.args[0]) == TERM]

    def throughout(self, statement: Term) -> Claim:
        return self.asking(statement, self.inside(self.x))

    def bounded(self, bound: Term) -> Claim:
        return self.throughout(rel(self.body, self.no_better, bound))

    def reached(self, point: Term, value: Term) -> Claim:
        return self.asking(all_of([self.inside(point), rel(self.at(point), self.as_good, value)]))

    def wide(self) -> Claim:
        """The range has more than one point, so that each end can be approached."""
        ends = [end.args[0] for _, end in self._finite_ends()] or [ZERO]
        return self.asking(rel(ends[0], "<" if ends[1:] else "==", ends[-1]))

    def empty(self) -> Claim:
        ends = [end for _, end in self._finite_ends()]
        require(len(ends) == 2, "a range without end is not empty")
        op = ">" if ends[0].op == ends[1].op == "closed" else ">="
        return self.asking(rel(ends[0].args[0], op, ends[1].args[0]))

    def limit(self, body: Term, side: int) -> Term:
        end = self.ends[side].args[0]
        return make("lim", body, self.x, end, num(-side) if sort_of(end) == TERM else ZERO)

    def tends(self, side: int, op: str, value: Term) -> Claim:
        return self.asking(rel(self.limit(self.body, side), op, value))

    def diverges(self, side: int, direction: int) -> Claim:
        """The body tends to `direction` times infinity at an end."""
        return self.asking(rel(self.limit(exp(self.body if direction < 0 else -self.body), side), "==", 0))

    def rest(self, bound: Term, value: Term) -> Claim:
        """The claim for every value of the optimum between these two."""
        claim, m = self.claim, bound if bound is value else self.stand_in
        statement, *hypotheses = (replaced(f, {self.node: m}) for f in (claim.statement, *claim.hypotheses))
        hypotheses += [] if bound is value else [rel(m, self.no_better, bound), rel(m, self.as_good, value)]
        return replace(claim, statement=statement, hypotheses=tuple(hypotheses))


def is_about_numbers(claim: Claim) -> bool:
    """Whether optima over intervals are all that it has beyond the scalar language."""
    nodes = subterms(all_of([claim.statement, *claim.hypotheses]), inside_binders=True)
    others = (n for n in nodes if n.op not in ("open", "closed") and n not in optima_in(n))
    is_scalar = all(n.op not in OPERATORS or OPERATORS[n.op].theory == "scalar" for n in others)
    return is_scalar and not claim.random and not claim.vectors


def at_point(claim: Claim, point: dict[str, Term], *more: Term) -> Claim:
    """With no variable: the point is admissible, and these formulas hold there."""
    require(is_about_numbers(claim), "a point is no instance of this claim")
    require(sorted(point) == claim.variables, "the point does not give each variable one value")
    require(all(scalar_sort(v) == TERM and not v.free for v in point.values()), "a value is not a number")
    numbers = [rel(value, "==", value) for value in point.values() if value.op != "num"]
    formula = all_of([*numbers, claim.admissible(point), *(substitute(part, point) for part in more)])
    return Claim(rel(0, "==", 0) if formula is TRUE else formula)


def _shown(judgement: Judgement, verdict: str = "proved") -> dict[Claim, Judgement]:
    return {cited.claim: cited for cited in judgement.cites if cited.verdict == verdict}


@inference
def enclosed(judgement: Judgement) -> None:
    """The body is never better than `bound`, and is as good as `value` at `choice`, or in the limit there.

    So the optimum exists and lies between the two, and the claim is proved for every value between them.
    """
    node, bound, value, choice = judgement.evidence
    claim, shown = judgement.claim, _shown(judgement)
    require(judgement.verdict == "proved" and "asymptotics" not in claim.theories, "it proves no such thing")
    optimum, kinds = Optimum(claim, node), Kinds(claim)
    side = {LOWER_END: -1, UPPER_END: 1}.get(choice)
    for term in (node, bound, value, *([] if side else [choice])):
        is_fixed = sort_of(term) == TERM and not kinds.is_random(term) and not kinds.is_vector(term)
        require(is_fixed and term.free <= set(claim.variables), "the optimum and its bounds must be numbers")
    require(optimum.bounded(bound) in shown, "the body is not shown to be bounded")
    if side:
        approach = [optimum.wide(), optimum.tends(side, optimum.as_good, value)]
        require(all(part in shown for part in approach), "the value is not shown to be approached")
    else:
        require(optimum.reached(choice, value) in shown, "the value is not shown to be reached")
    if optimum.must_attain:
        require(
            not side and (bound is value or _is_attained(optimum, value, shown)), "it may not be attained"
        )
    # Otherwise the hypotheses might be met for some value in between, but not for the true one.
    require(bound is value or optimum.setting == claim.hypotheses, "an optimum in a hypothesis must be exact")
    require(optimum.rest(bound, value) in shown, "the claim is not shown for that value")


def _is_attained(optimum: Optimum, value: Term, shown: dict[Claim, Judgement]) -> bool:
    """A continuous body that, towards each open end, is no better than a value that it reaches."""
    return (
        bool(scalar_sort(optimum.body))
        and continuous(optimum.body, optimum.x.value)
        and all(
            end.op == "closed"
            or optimum.diverges(side, optimum.sign) in shown
            or optimum.tends(side, optimum.no_better, value) in shown
            for side, end in optimum.ends.items()
        )
    )


@inference
def counterexample(judgement: Judgement) -> None:
    """The opposite of the statement is proved at one admissible point."""
    claim = judgement.claim
    failing = at_point(claim, judgement.point, negate(claim.statement))
    require(judgement.verdict == "refuted" and failing in _shown(judgement), "it is not shown to fail there")


@inference
def no_value(judgement: Judgement) -> None:
    """At an admissible point, the optimum is over nothing, or is infinite, or is a minimum not attained."""
    claim, shown, (node, *limit) = judgement.claim, _shown(judgement), judgement.evidence
    require(judgement.verdict == "undefined", "it proves no such thing")
    require(at_point(claim, judgement.point) in shown, "the point is not shown to be admissible")
    is_needed = not any(part.op == "or" for part in subterms(claim.statement))
    require(is_needed and node in optima_in(claim.statement), "the statement may not need that value")
    closed = substitute(node, judgement.point)
    optimum = Optimum(Claim(rel(closed, "==", closed)), closed)
    if optimum.throughout(rel(optimum.body, "==", optimum.body)) in _shown(judgement, "undefined"):
        return
    if optimum.wide() not in shown:
        require(optimum.empty() in shown, "the range is not shown to be empty")
    elif limit:
        (value,) = limit
        beyond = optimum.throughout(rel(optimum.body, optimum.no_better[0], value))
        approached = any(optimum.tends(side, optimum.as_good, value) in shown for side in (-1, 1))
        require(
            optimum.must_attain and not value.free and beyond in shown and approached, "it may be attained"
        )
    else:
        require(any(optimum.diverges(side, -optimum.sign) in shown for side in (-1, 1)), "it may be bounded")


@inference
def no_point(judgement: Judgement) -> None:
    """Some of the hypotheses already admit no point."""
    (cited,), claim = judgement.cites, judgement.claim
    require(judgement.verdict == cited.verdict == "vacuous", "it proves no such thing")
    same = replace(claim, statement=cited.claim.statement, hypotheses=cited.claim.hypotheses)
    require(
        cited.claim == same and set(same.hypotheses) <= set(claim.hypotheses), "those are other hypotheses"
    )
