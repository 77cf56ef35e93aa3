"""Replacing the goal by one that implies it: less a multiple of a fact, or with a function undone."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ....kernel.certificate import Step
from ....kernel.firstorder.formulas import gap, is_real, upright
from ....kernel.firstorder.polynomials import UNIT, Polynomial, of_atom
from ....kernel.functions import exp, log
from ....kernel.sorts import scalar_sort
from ....kernel.terms import BINDERS, ONE, RELATIONS, Term, make, negate, rel, var
from ...layers import peeled
from ..paths import DIRECT, LEMMA, Allowance, Path
from ..preparing import ground_facts
from ..shapes import finite_sums, symbols, totals, unknown_factor, unknowns
from .summing import Lemma, summable_facts, sums_of

MAX_TRIES = 5  # facts subtracted from one goal, of those that the samples allow


UNDONE = var("_undone")  # in an allowance, marks that a function has been undone


def subtracted(path: Path) -> Step | None:
    """Cancel a part of the goal with a fact, or with the sum of a fact over its range."""
    found = [
        (lemma, multiplier)
        for lemma in _lemmas(path)
        if lemma.relation not in path.allowance.used
        for multiplier in multipliers_for(path, lemma.relation)
    ]
    found.sort(key=lambda pair: len(path.gap - pair[1] * path.algebra.normal(gap(pair[0].relation))))
    allowed = (pair for pair in found if is_promising(path, pair[0].relation, pair[1]))
    return next(filter(None, (_less(path, *pair, cost=1) for pair in islice(allowed, MAX_TRIES))), None)


def eliminated(path: Path) -> Step | None:
    """If one fact is all that is known of a sequence in the goal's sums, put its bound for that sequence.

    From Q[t + 1] <= Q[t] - 2*eta[t]*r[t], the sum of r[t] is at most that of (Q[t] - Q[t + 1])/(2*eta[t]).
    There is no other way on, so this is no guess.
    """
    facts = summable_facts(path) if finite_sums(path.gap.atoms) else []
    for fact in facts:
        others = {symbol for other in facts if other is not fact for symbol in symbols(other)}
        own = (symbols(fact) - others) & symbols(path.gap.term)
        for lemma, is_weighted in sums_of(path, fact) if own else ():
            rest = path.gap - path.algebra.normal(gap(lemma.relation))
            is_gone = is_weighted and not own <= symbols(rest.term)
            if is_gone and is_promising(path, lemma.relation, UNIT):
                return _less(path, lemma, UNIT, cost=0)
    return None


def _less(path: Path, lemma: Lemma, multiplier: Polynomial, cost: int) -> Step | None:
    known = path.then(lemma.rule, lemma.argument, main=Allowance(DIRECT)) if lemma.rule else path
    rest = known and known.then("subtract", lemma.relation, multiplier.term)
    return rest and rest.finish(path.allowance.after(lemma.relation, lemma.source, cost=cost))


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
                yield Lemma(squared := rel(small.args[0], "<=", large**2), "have", squared, fact)
    for atom in path.gap.atoms:
        if atom.op == "log" and totals(atom):
            yield Lemma(tangent := rel(atom, "<=", atom.args[0] - 1), "have", tangent)
    for fact in summable_facts(path):
        yield from (lemma for lemma, _ in sums_of(path, fact))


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


def separated(path: Path) -> Step | None:
    """Leave the sums of known terms to the scalar search, with the unknown sequences out of its way."""
    poly = path.gap
    known = poly.those(lambda monomial: all(scalar_sort(atom) for atom, _ in monomial))
    if path.goal.op not in ("<=", ">=") or known == poly or not totals(known.term):
        return None
    rest = (poly - known).compared(">=")
    if path.search.doubts(path.scope, known.compared(">=")):
        return None
    signed = path.then("have", rest, main=path.allowance)
    left = signed and signed.then("subtract", rest, ONE)
    return left and left.finish()


def factored(path: Path) -> Step | None:
    """Likewise where the unknown sequences are a factor of the whole goal."""
    if path.goal.op not in ("<=", ">=") or not (factor := unknown_factor(path.gap)):
        return None
    rest = path.gap / factor
    known = rest.scaled(1 / abs(rest.content)).compared(">=")
    signed = path.then("have", known, main=path.allowance.at_most(DIRECT))
    left = signed and signed.then("subtract", known, factor.scaled(abs(rest.content)).term)
    return left and left.finish()


def without_shared_layer(path: Path) -> Step | None:
    """c*f(A) + b <= c*f(B) + b, since A <= B. What the sides share is then never multiplied out."""
    layer = peeled(path.goal) if path.goal.op in ("<=", ">=", "==") else None
    if layer is None or (layer.factor is None and path.goal.args[0].op in BINDERS):
        return None
    if layer.factor is None or (path.goal.op == "==" and layer.factor is not ONE):
        return via(path, layer.inner, path.allowance)
    if path.search.doubts(path.scope, layer.inner):
        return None
    known = path.then("have", layer.inner, main=path.allowance)
    left = known and known.then("subtract", layer.inner, layer.factor)
    return left and left.finish(Allowance(LEMMA))


def by_an_equal_side(path: Path) -> Step | None:
    """Put for a sum what a hypothesis equates with it, as written. The tower property is used so."""
    for fact in (
        fact for fact in path.search.hypotheses if fact.op == "==" and fact not in path.allowance.used
    ):
        for old, new in (fact.args, fact.args[::-1]):
            if old.op == new.op == "sum" and old in path.goal.args:
                goal = make(path.goal.op, *(new if side is old else side for side in path.goal.args))
                if proof := via(path, goal, path.allowance.after(fact, cost=0)):
                    return proof
    return None
