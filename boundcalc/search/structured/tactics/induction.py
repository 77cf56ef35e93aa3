"""Induction on an upper limit or a subscript."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ....kernel.certificate import Step
from ....kernel.context import assuming
from ....kernel.firstorder import apply
from ....kernel.firstorder.formulas import body_at, gap, is_real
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
from ..shapes import Range, applications, finite_sums, has_running_total, range_of, symbols, totals, unknowns
from .chaining import is_promising, multipliers_for
from .strengthening import recurrences, statements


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
    recurrent, term = dict(recurrences(path)), path.gap.term
    places = [m.args[recurrent[m.args[0]]] for m in applications(term) if m.args[0] in recurrent]
    places += [end for t in totals(term) if t.op == "prod" or has_running_total(t) for end in t.args[2:]]
    for total in finite_sums(subterms(term, inside_binders=True)):
        members = (m for m in applications(total.args[0]) if m.args[0] in recurrent)
        places += [total.args[3] for m in members if total.args[1].value in m.args[recurrent[m.args[0]]].free]
    for first, second in combinations(finite_sums(path.gap.atoms), 2):  # a[t] beside a[t + 1], as for Abel
        is_shifted = path.algebra.normal(first.args[3] - second.args[3]).constant
        places += [first.args[3]] if is_shifted and symbols(first) & symbols(second) else []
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
        for statement in statements(path, limit):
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
    proofs.append(proofs[0] and _step(Path(search, later, allowance), lemma.args[0], index))
    if not all(proofs):
        return None
    children = [*(search.prove(need, allowance) for need in needs), *proofs]
    return (
        path.then("have", lemma, main=Step(rule, (index,), tuple(filter(None, children))))
        if all(children)
        else None
    )


def _step(path: Path, hypothesis: Term, index: Term) -> Step | None:
    """Where a sum of the hypothesis cancels with one of the goal, only its last term is left.

    If what is left fails, the statement is too weak for induction, and no other tactic will mend that.
    """
    path = prepared(path)
    if path.sequent.plain:
        return path.finish()
    assumed = path.algebra.normal(gap(hypothesis))
    growing = {total for total in finite_sums(assumed.atoms) if index.value in total.free}
    cancelling = [
        multiplier
        for multiplier in multipliers_for(path, hypothesis)
        if not unknowns(multiplier.term) and not growing <= set((path.gap - multiplier * assumed).atoms)
    ]
    for multiplier in (m for m in cancelling if is_promising(path, hypothesis, m)):
        rest = path.then("subtract", hypothesis, multiplier.term)
        if rest and (proof := rest.finish(path.allowance.after(hypothesis, cost=0))):
            return proof
    return None if cancelling else path.finish()


def _whole_in(path: Path, places: list[Term]) -> list[Term]:
    names = (name for place in places for name in sorted(place.free & path.algebra.order.integers))
    return [limit for limit in map(var, dict.fromkeys(names)) if limit not in path.allowance.used]


def _spans(path: Path, limit: Term) -> Iterator[tuple[Range, str]]:
    """From each least value that the facts give the variable; or down from its largest."""
    starts: list[Polynomial] = []
    ends: list[Polynomial] = []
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
        running = next((inner for inner in totals(body) if index.value in inner.args[3].free), None)
        if running is None:
            continue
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
