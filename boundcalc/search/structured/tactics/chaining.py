"""Replacing the goal by one that implies it: less a multiple of a fact, or with a function undone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ....kernel.certificate import Step
from ....kernel.firstorder.formulas import body_at, gap, is_real, upright
from ....kernel.firstorder.polynomials import UNIT, Polynomial, of_atom, of_monomial
from ....kernel.functions import exp, log
from ....kernel.terms import INF, RELATIONS, ZERO, Term, conjuncts, make, negate, rel, var
from ..paths import DIRECT, LEMMA, Allowance, Path
from ..preparing import ground_facts
from ..shapes import applications, finite_sums, range_of, split_by, summand, totals, unknowns

MAX_TRIES = 5  # facts subtracted from one goal, of those that the samples allow


UNDONE = var("_undone")  # in an allowance, marks that a function has been undone


class Lemma(NamedTuple):
    """A relation, with the rule and argument that give it unless it is a fact already."""

    relation: Term
    rule: str = ""
    argument: Term = ZERO


def subtracted(path: Path) -> Step | None:
    """Cancel a part of the goal with a fact, or with the sum of a fact over its range."""
    found = [
        (len(path.gap - multiplier * path.algebra.normal(gap(lemma.relation))), place, lemma, multiplier)
        for place, lemma in enumerate(_lemmas(path))
        if lemma.relation not in path.allowance.used
        for multiplier in multipliers_for(path, lemma.relation)
    ]
    allowed = (
        entry
        for entry in sorted(found, key=lambda entry: entry[:2])
        if is_promising(path, entry[2].relation, entry[3])
    )
    for _, (_, _, lemma, multiplier) in zip(range(MAX_TRIES), allowed, strict=False):
        known = path.then(lemma.rule, lemma.argument, main=Allowance(DIRECT)) if lemma.rule else path
        rest = known and known.then("subtract", lemma.relation, multiplier.term)
        if rest and (proof := rest.finish(path.allowance.after(lemma.relation, *_mirror(lemma)))):
            return proof
    return None


def _mirror(lemma: Lemma) -> list[Term]:
    return [lemma.argument] if lemma.rule == "add_up" else []


def is_promising(path: Path, fact: Term, multiplier: Polynomial) -> bool:
    if fact.op != "==" and (
        all(c < 0 for c in multiplier.parts.values())
        or path.search.doubts(path.scope, rel(multiplier.term, ">=", 0))
    ):
        return False
    rest = gap(path.goal) - multiplier.term * gap(fact)
    return not path.search.doubts(path.scope, rel(rest, upright(path.goal), 0))


def multipliers_for(path: Path, fact: Term) -> list[Polynomial]:
    """Those that cancel one of the fact's monomials wherever it divides a monomial of the goal."""
    if fact.op == "!=" or (fact.op != "==" and path.goal.op in ("==", "!=")):
        return []
    found = []
    for monomial, c in path.algebra.normal(gap(fact)).ordered:
        key = {pair for pair in monomial if unknowns(pair[0])} or {pair for pair in monomial if pair[1] > 0}
        multiples = path.gap.those(key.issubset) if key else None
        found += [multiples / Polynomial({monomial: c})] if multiples else []
    return list(dict.fromkeys(found))


def _lemmas(path: Path) -> Iterator[Lemma]:
    algebra = path.algebra
    for fact in ground_facts(path):
        if fact.op in RELATIONS and unknowns(fact) and len(algebra.normal(gap(fact))) > 1:
            yield Lemma(fact)
            small, large = fact.args if fact.op in ("<", "<=") else fact.args[::-1]
            if small.op == "sqrt" and fact.op not in ("==", "!="):
                yield Lemma(squared := rel(small.args[0], "<=", large**2), "have", squared)
    for atom in path.gap.atoms:
        if atom.op == "log" and totals(atom):
            yield Lemma(tangent := rel(atom, "<=", atom.args[0] - 1), "have", tangent)
    for fact in path.scope.facts:
        if (
            fact.op == "forall"
            and not is_real(fact)
            and fact.args[3] is not INF
            and fact not in path.allowance.used
        ):
            for part in conjuncts(fact.args[0]):
                if part.op in RELATIONS and part.op != "!=":
                    yield from _summed(path, make("forall", part, *fact.args[1:]))


def _summed(path: Path, fact: Term) -> Iterator[Lemma]:
    """The sum of a fact; and its sums with the weights that cancel a term of one of the goal's sums."""
    index, span = path.search.index(path.scope, fact), range_of(fact)
    relation, inside = body_at(fact, index), path.scope.entering(fact, index).algebra
    poly, op = inside.normal(gap(relation)), "==" if relation.op == "==" else ">="
    if len(poly) < 2:
        return
    weights = [UNIT]
    for total in finite_sums(path.gap.atoms):
        term = summand(path.algebra, total, span, index)
        for monomial in inside.normal(term).parts if term else ():
            for own in split_by(poly, index):
                if own and set(own) < set(monomial) and any(applications(atom) for atom, _ in own):
                    weights.append(of_monomial(monomial) / of_monomial(own))
    for weight in dict.fromkeys(weights):
        each = inside.normal((weight * poly).term).compared(op)
        pointwise = span.over("forall", each, index)
        sums = (side if side is ZERO else span.over("sum", side, index) for side in each.args)
        yield Lemma(make(each.op, *sums), "add_up", pointwise)


def cleared(path: Path) -> Step | None:
    """Multiply by a total that stands in a denominator. That loses nothing, so it is no guess."""
    poly = path.gap
    for atom in (atom for atom in poly.atoms if totals(atom) and path.goal.op != "!="):
        if {dict(monomial).get(atom, 0) for monomial in poly.parts} <= {0, -1}:
            below = poly.having((atom, -1))
            goal = path.algebra.normal((below * of_atom(atom)).term + (poly - below).term * atom)
            return via(path, goal.compared(upright(path.goal)), path.allowance)
    return None


def via(path: Path, goal: Term, allowance: Allowance) -> Step | None:
    """Prove another goal, from which the scalar rules give this one."""
    known = None if path.search.doubts(path.scope, goal) else path.then("have", goal, main=allowance)
    return known and known.finish(path.allowance.at_most(DIRECT))


def isolated(path: Path) -> Step | None:
    """Undo a logarithm, an exponential or a root, so that the total in it stands free."""
    poly, op = path.gap, upright(path.goal).replace(">", "<")
    for atom in (atom for atom in poly.atoms if atom.op in ("log", "exp", "sqrt") and totals(atom)):
        if op == "!=" or {dict(monomial).get(atom, 0) for monomial in poly.parts} != {0, 1}:
            continue
        own = poly.having((atom, 1))
        level = ((own - poly) / (own / of_atom(atom))).term
        undone = exp(level) if atom.op == "log" else log(level) if atom.op == "exp" else level**2
        sides = (undone, atom.args[0]) if all(c > 0 for c in own.parts.values()) else (atom.args[0], undone)
        allowance = path.allowance.after(UNDONE, cost=0)  # it loses nothing, but twice may go in a circle
        if UNDONE not in path.allowance.used and (proof := via(path, make(op, *sides), allowance)):
            return proof
    return None


def contradiction(path: Path) -> Step | None:
    """The hypotheses contradict each other if the opposite of one of them follows."""
    if path.allowance.depth < 0:
        return None
    for fact in ground_facts(path):
        if fact.op in RELATIONS and totals(fact) and fact not in path.allowance.used:
            for denial in (
                (rel(fact.args[0], op, fact.args[1]) for op in "<>") if fact.op == "==" else [negate(fact)]
            ):
                if proof := via(path, denial, path.allowance.after(fact, cost=0)):
                    return proof
    for fact in path.scope.facts:
        if fact.op == "forall" and not is_real(fact) and fact not in path.allowance.used:
            path = path.then("instance", fact, fact.args[2]) or path
    return path.finish(Allowance(LEMMA))
