"""Induction on an upper limit or a subscript."""

from __future__ import annotations

from collections.abc import Iterator

from ....kernel.certificate import Step
from ....kernel.context import assuming
from ....kernel.firstorder import apply
from ....kernel.firstorder.formulas import body_at, gap, is_real, upright
from ....kernel.firstorder.polynomials import UNIT, Polynomial, of_atom
from ....kernel.sorts import scalar_sort
from ....kernel.terms import (
    BINDERS,
    INF,
    ZERO,
    Term,
    fresh,
    make,
    rel,
    replace,
    substitute,
    subterms,
    var,
)
from ..paths import DIRECT, TERMWISE, Allowance, Path
from ..preparing import prepared
from ..shapes import Range, applications, finite_sums, has_running_total, range_of, totals, unknowns
from .chaining import is_promising, multipliers_for


def if_sequential(path: Path) -> Step | None:
    return _on_one_of(path, _sequential_limits(path))


def otherwise(path: Path) -> Step | None:
    """A fact about a whole sum, such as that weights add up to 1, says nothing of its first terms."""
    spoken_of = [t for fact in path.search.hypotheses for t in totals(fact) if t.op == "sum"]
    ends = [
        end
        for t in totals(path.gap.term)
        for end in t.args[2:]
        if all(end is not s.args[3] for s in spoken_of)
    ]
    return _on_one_of(
        path, [limit for limit in _whole_in(path, ends) if limit not in _sequential_limits(path)]
    )


def _sequential_limits(path: Path) -> list[Term]:
    """Those along which the order of the terms matters, so that induction is the likeliest way."""
    recurrent, term = dict(_recurrences(path)), path.gap.term
    places = [m.args[recurrent[m.args[0]]] for m in applications(term) if m.args[0] in recurrent]
    places += [end for t in totals(term) if t.op == "prod" or has_running_total(t) for end in t.args[2:]]
    return _whole_in(path, places)


def _on_one_of(path: Path, limits: list[Term]) -> Step | None:
    """Prove the goal for each m up to T in place of T. The hypotheses, which speak of T, stay as they are."""
    if path.goal.op == "!=":
        return None
    for limit in limits:
        index = fresh(
            "m",
            path.scope.names | {n.value for n in subterms(path.goal, inside_binders=True) if n.op == "var"},
        )
        allowance = path.allowance.after(limit, index)
        for statement in _statements(path, limit):
            for span, rule in _spans(path, limit):
                for general in dict.fromkeys(
                    [substitute(statement, {limit.value: index}), _in_subscripts(statement, limit, index)]
                ):
                    known = by_induction(path, span.over("forall", general, index), rule, allowance)
                    known = known and known.then("instance", span.over("forall", general, index), limit)
                    if known and (proof := _concluded(known, statement)):
                        return proof
    return None


def _concluded(path: Path, statement: Term) -> Step | None:
    rest = None if statement is path.goal else path.then("subtract", statement, UNIT.term)
    return (
        rest.finish(path.allowance.at_most(TERMWISE)) if rest else path.finish(path.allowance.at_most(DIRECT))
    )


def by_induction(path: Path, lemma: Term, rule: str, allowance: Allowance) -> Path | None:
    """With a quantified lemma proved."""
    search, index = path.search, lemma.args[1]
    if search.doubts(path.scope, lemma):
        return None
    *_, wanted, _ = apply("have", path.sequent, [lemma])
    *needs, first, later = apply(rule, wanted, [index])
    proofs = [search.prove(first, allowance.at_most(TERMWISE))]
    proofs.append(proofs[0] and _step(Path(search, later, allowance), lemma.args[0]))
    if not all(proofs):
        return None
    children = [*(search.prove(need, allowance) for need in needs), *proofs]
    return (
        path.then("have", lemma, main=Step(rule, (index,), tuple(filter(None, children))))
        if all(children)
        else None
    )


def _step(path: Path, hypothesis: Term) -> Step | None:
    """Where a sum of the hypothesis cancels with one of the goal, only its last term is left."""
    path = prepared(path)
    if path.sequent.plain:
        return path.finish()
    assumed = path.algebra.normal(gap(hypothesis))
    for multiplier in multipliers_for(path, hypothesis):
        left = (path.gap - multiplier * assumed).atoms
        has_cancelled = any(total not in left for total in finite_sums(assumed.atoms))
        if has_cancelled and not unknowns(multiplier.term) and is_promising(path, hypothesis, multiplier):
            rest = path.then("subtract", hypothesis, multiplier.term)
            if rest and (proof := rest.finish(path.allowance.after(hypothesis, cost=0))):
                return proof
    return path.finish()


def _whole_in(path: Path, places: list[Term]) -> list[Term]:
    names = (name for place in places for name in sorted(place.free & path.algebra.order.integers))
    return [limit for limit in map(var, dict.fromkeys(names)) if limit not in path.allowance.used]


def _spans(path: Path, limit: Term) -> Iterator[tuple[Range, str]]:
    """From each least value that the facts give the variable; or down from its largest."""
    starts, ends = [], []
    for bound, _ in path.algebra.order.bounds:
        rate = bound.parts.get(((limit, 1),))
        if rate in (1, -1) and path.algebra.order.is_whole(bound):
            (starts if rate == 1 else ends).append(of_atom(limit) - bound.scaled(rate))
    numbers = [start for start in starts if start.constant is not None]
    others = [start for start in starts if start.constant is None and start.term.free <= path.goal.free]
    for start in others or sorted(numbers, key=lambda start: -start.constant)[:1]:
        yield Range(start.term, limit), "induct"

    for end in ends:
        yield Range(limit, end.term), "induct_downwards"
        yield Range(limit, (end + UNIT).term), "induct_downwards"


def _in_subscripts(term: Term, limit: Term, index: Term) -> Term:
    """With the index for the limit in limits and subscripts only, not in a step size 1/sqrt(T)."""
    if limit.value not in term.free or not term.args:
        return term
    if term.op == "apply":
        return substitute(term, {limit.value: index})
    if term.op in BINDERS:
        return make(
            term.op, *term.args[:2], *(substitute(end, {limit.value: index}) for end in term.args[2:])
        )
    return make(term.op, *(_in_subscripts(arg, limit, index) for arg in term.args))


def _statements(path: Path, limit: Term) -> Iterator[Term]:
    """The goal; and the goal with a term kept that it has thrown away, which the next step will need.

    In Abel summation, that is the part of the last term that looks ahead: sum((a[t] - a[t + 1])/eta[t]) <=
    D/eta[T] goes through with D - a[T + 1] for D. If the goal starts from a potential at 1, it is the
    potential at T + 1.
    """
    yield path.goal
    if path.goal.op == "==":
        return
    poly, algebra = path.gap, path.algebra
    yield from _with_slack(path, limit)
    last_terms = {t: body_at(t, t.args[3]) for t in finite_sums(poly.atoms) if limit.value in t.args[3].free}
    last = algebra.normal(replace(poly.those(lambda m: any(a in last_terms for a, _ in m)).term, last_terms))
    following = algebra.normal(limit + 1).term
    ahead = last.those(lambda m: any(following in member.args for a, _ in m for member in applications(a)))
    if ahead:
        yield (poly - ahead).compared(upright(path.goal))
    recurrent = dict(_recurrences(path))
    for start, end in ((UNIT.term, following), (ZERO, limit), (UNIT.term, limit)):
        firsts = [
            m
            for m in applications(poly.term)
            if m.args[0] in recurrent and m.args[recurrent[m.args[0]]] is start
        ]
        potential = poly.those(
            lambda m, firsts=firsts: any(f in applications(a) for a, _ in m for f in firsts)
        )  # type: ignore[misc]
        if potential:
            kept = algebra.normal(
                _moved(potential.term, recurrent, start, end) + _completion(path, potential, poly).term
            )
            yield (poly - kept).compared(upright(path.goal))


def _with_slack(path: Path, limit: Term) -> Iterator[Term]:
    """A product below a constant B leaves the step nothing to work with, so take B*m/(m + c) in its place.

    Above a constant, it is B*(m + c)/m. The first factor fixes c.
    """
    products = [side for side in path.goal.args if side.op == "prod" and side.args[3] is limit]
    bound = next((side for side in path.goal.args if limit.value not in side.free), None)
    if products and bound:
        total, start = products[0], products[0].args[2]
        is_below = (total is path.goal.args[0]) == (path.goal.op in ("<", "<="))
        ratio = bound / body_at(total, start) if is_below else body_at(total, start) / bound
        growth = (limit + path.algebra.normal(start * (ratio - 1)).term) / limit
        yield rel(total, "<=", bound / growth) if is_below else rel(total, ">=", bound * growth)


def _completion(path: Path, potential: Polynomial, poly: Polynomial) -> Polynomial:
    """The u^2 that goes with x[1]^2 - 2*x[1]*u: the monomials in the potential's other sequences."""
    own = {member.args[0] for member in applications(potential.term)}
    return (poly - potential).those(
        lambda m: (found := {member.args[0] for a, _ in m for member in applications(a)}) and found <= own
    )


def _moved(term: Term, places: dict[Term, int], start: Term, end: Term) -> Term:
    if term.op == "apply" and term.args[0] in places and term.args[places[term.args[0]]] is start:
        return make("apply", *(end if k == places[term.args[0]] else arg for k, arg in enumerate(term.args)))
    return make(term.op, *(_moved(arg, places, start, end) for arg in term.args)) if term.args else term


def _recurrences(path: Path) -> Iterator[tuple[Term, int]]:
    """The sequences that a quantified fact has at two subscripts, each with the place of that subscript."""
    for fact in (fact for fact in path.scope.facts if fact.op == "forall"):
        seen: dict[Term, Term] = {}
        for member in applications(fact):
            other = seen.setdefault(member.args[0], member)
            places = [
                k
                for k, pair in enumerate(zip(member.args, other.args, strict=True))
                if pair[0] is not pair[1]
            ]
            if len(places) == 1:
                yield member.args[0], places[0]


def with_invariants(path: Path) -> Step | None:
    """First show by induction that a sequence that is given by a recurrence is never negative."""
    wanted = {member.args[0] for member in applications(path.gap.term)}
    for fact in (
        f for f in path.search.hypotheses if f.op == "forall" and not is_real(f) and f.args[3] is not INF
    ):
        members = [m for m in applications(fact) if m.args[0] in wanted and len(m.args) == 2]
        for symbol in {m.args[0]: None for m in members if sum(o.args[0] is m.args[0] for o in members) > 1}:
            shifts = [
                path.algebra.normal(m.args[1] - fact.args[1]).constant for m in members if m.args[0] is symbol
            ]
            if symbol in path.allowance.used or None in shifts:
                continue
            index = fresh("m", path.scope.names)
            span = Range(
                *(
                    path.algebra.normal(end + int(pick(shifts))).term
                    for end, pick in zip(range_of(fact), (min, max), strict=True)
                )
            )
            for op in (">", ">="):
                lemma = span.over("forall", rel(make("apply", symbol, index), op, ZERO), index)
                if known := by_induction(path, lemma, "induct", Allowance(DIRECT)):
                    return known.finish(path.allowance.after(symbol, cost=0))
    return None


def below_an_integral(path: Path) -> Step | None:
    """If f falls, and S[t] is the running total, the sum of a[t]*f(S[t]) is below its integral."""
    from ...integrals.antiderivatives import Integrator

    for total in filter(has_running_total, finite_sums(path.gap.atoms)):
        (body, index, low, high), x = total.args, fresh("x", path.scope.names)
        running = next(inner for inner in totals(body) if index.value in inner.args[3].free)
        curve = path.algebra.normal(replace(body, {running: x}) / body_at(running, index)).term
        if running.args[2:] != (low, index) or not scalar_sort(curve) or index.value in curve.free:
            continue
        setting = assuming([rel(x, ">", 0), *filter(scalar_sort, path.scope.facts)])
        primitive = Integrator(setting, x).primitive(curve)
        if primitive and total not in path.allowance.used:
            m = fresh("m", path.scope.names | x.free)
            reached = substitute(primitive, {x.value: make("sum", *running.args[:3], m)})
            bound = rel(
                make("sum", body, index, low, m), "<=", reached - substitute(primitive, {x.value: ZERO})
            )
            lemma = Range(low, high).over("forall", bound, m)
            known = by_induction(path, lemma, "induct", Allowance(TERMWISE))
            known = known and known.then("instance", lemma, high)
            return known and known.finish(path.allowance.after(total))
    return None
