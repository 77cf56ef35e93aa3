"""Small facts that a scalar proof would need, and cannot see for itself, about the unknowns in its view."""

from __future__ import annotations

from ...kernel.firstorder.formulas import body_at, in_range
from ...kernel.terms import ONE, ZERO, Term, rel, var
from .matching import instantiated
from .paths import DIRECT, LEMMA, Allowance, Path
from .premises import NEAR, in_view, linked
from .preparing import ground_facts, unfolded
from .shapes import applications, factors, finite_sums, outer_variables, range_of, symbols, totals


def with_bounds(path: Path, reach: int) -> Path:
    """With what the quantified facts say of the unknowns that the premises bring in."""
    targets = [member for part in in_view(path, reach) for member in applications(part)]
    return unfolded(instantiated(path, targets, closed=reach == NEAR))


def with_first_members(path: Path) -> Path:
    """abs(g[t]) <= G for every t shows that G >= 0."""
    names = outer_variables(path.goal) - path.algebra.order.integers
    waiting = [fact for fact in path.scope.facts if fact.op == "forall"]
    while waiting:
        fact = waiting.pop(0)
        inner = fact.args[0]
        while inner.op == "forall":
            inner = inner.args[0]
        if names & outer_variables(inner) & fact.free and all(
            map(path.algebra.shows, in_range(fact, fact.args[2]))
        ):
            member = body_at(fact, fact.args[2])
            if not any(_is_instance(path, known, fact) for known in path.scope.facts):
                path = path.then("instance", fact, fact.args[2]) or path
                waiting += [member] if member.op == "forall" and path.scope.knows(member) else []
    return path


def _is_instance(path: Path, formula: Term, fact: Term) -> bool:
    whole = path.algebra.order.integers & formula.free
    return formula.op == fact.args[0].op and any(body_at(fact, var(name)) is formula for name in whole)


def with_signs(path: Path, reach: int) -> Path:
    """With the sign of each sum and product in view whose terms all have one."""
    written = [total for term in (path.goal, *linked(path, reach)) for total in totals(term)]
    expanded = [t for t in finite_sums(written) if len(path.algebra.normal(t)) > 1]
    names = outer_variables(path.goal) if reach > NEAR else frozenset()
    valued = [total for total, value in path.algebra.values.items() if names & outer_variables(value)]
    return with_signs_of(path, [*in_view(path, reach), *expanded, *valued])


def with_signs_of(path: Path, candidates: list[Term]) -> Path:
    for total in dict.fromkeys(candidates):
        if total.op in ("sum", "prod") and total not in path.allowance.used:
            path = _with_sign(path, total)
    return path


def with_signs_of_bounds(path: Path) -> Path:
    """If terms that are not negative add up to T, or to less, then T >= 0."""
    values = path.algebra.values.items()
    path = with_signs_of(
        path, [total for total, value in values if outer_variables(value) and not totals(value)]
    )
    for fact in (fact for fact in ground_facts(path) if fact.op in ("<=", ">=")):
        total, bound = fact.args if fact.op == "<=" else fact.args[::-1]
        if total.op == "sum" and bound.op == "var" and not path.algebra.shows(sign := rel(bound, ">=", 0)):
            path = _with_sign(path, total)
            path = path.then("have", sign, main=Allowance(LEMMA)) or path
    return path


def _with_sign(path: Path, total: Term) -> Path:
    index = path.search.index(path.scope, total)
    body, span = body_at(total, index), range_of(total)
    named = span.over(total.op, body, index)
    signs = [rel(ZERO, "<", named), rel(ZERO, "<=", named), rel(named, ">=", ZERO)]
    if total in path.search.unsigned or any(map(path.scope.knows, signs)):
        return path
    lemma = Allowance(
        DIRECT if totals(body) or path.search.round.is_thorough else LEMMA, path.allowance.used | {total}
    )
    guarded, found = path._replace(allowance=path.allowance.after(total, cost=0)), None
    if total.op == "prod":
        for ceiling in (ONE, body):
            found = found or guarded.then("multiply_up", span.over("forall", rel(body, "<=", ceiling), index))
    else:
        may_be_strict = span.high.op != "inf" and span.has_terms(path.algebra) and not _may_vanish(body)
        for op in ("<", "<=") if may_be_strict else ("<=",):
            found = found or guarded.then(
                "add_up", span.over("forall", rel(ZERO, op, body), index), main=lemma
            )
    if not found:
        path.search.unsigned.add(total)
    return found._replace(allowance=path.allowance) if found else path


def _may_vanish(summand: Term) -> bool:
    return any(
        part.op == "indicator" or (part.op == "pow" and part.args[0].op == "add") for part in factors(summand)
    )


def with_single_terms(path: Path) -> Path:
    """A sum of terms that are not negative is at least the term at any index that has a name."""
    places = [var(name) for name in sorted(path.algebra.order.integers - path.search.variables)]
    places += [
        place
        for member in applications(path.goal)
        for place in member.args[1:]
        if place.free <= path.scope.names
    ]
    spoken_of = (t for fact in ground_facts(path) for t in totals(fact) if symbols(t) <= symbols(path.goal))
    for total in finite_sums(dict.fromkeys([*in_view(path, NEAR), *spoken_of])):
        for place in dict.fromkeys(places) if total not in path.allowance.used | path.search.unsigned else ():
            if all(map(path.algebra.shows, in_range(total, place))):
                index = path.search.index(path.scope, total)
                others = range_of(total).over("forall", rel(body_at(total, index), ">=", ZERO), index)
                lemma = Allowance(LEMMA + bool(totals(total.args[0])), path.allowance.used | {total})
                path = path.then("single_out", others, place, main=lemma) or path
    return path


def with_congruences(path: Path) -> Path:
    """a[s] == a[t], where a fact is an equation that may make s and t equal."""
    if not any(
        fact.op == "==" and fact.args[0].op not in ("floor", "sum", "maximum", "minimum")
        for fact in path.scope.facts
    ):
        return path
    members = [part for part in in_view(path, NEAR) if part.op == "apply"]
    for place, left in enumerate(members):
        for right in members[:place]:
            equation = rel(left, "==", right)
            if left.args[0] is right.args[0] and equation not in path.allowance.used:
                apart = (
                    path.algebra.normal(a - b).constant
                    for a, b in zip(left.args[1:], right.args[1:], strict=True)
                )
                if not any(apart):
                    guarded = path._replace(allowance=Allowance(LEMMA, path.allowance.used | {equation}))
                    found = guarded.then("congruence", left, right)
                    path = found._replace(allowance=path.allowance) if found else path
    return path
