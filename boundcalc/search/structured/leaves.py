"""Closing a goal by a scalar proof, from the facts that bear on it."""

from __future__ import annotations

from ...kernel.certificate import Step
from ...kernel.firstorder.formulas import body_at, in_range, is_quantified
from ...kernel.firstorder.leaves import leaf
from ...kernel.sorts import scalar_sort
from ...kernel.terms import FALSE, RELATIONS, TRUE, ZERO, Term, rel, var
from .matching import instantiated
from .paths import DIRECT, LEMMA, Allowance, Path
from .preparing import normal_goal, unfolded
from .shapes import applications, factors, finite_sums, outer_variables, range_of, totals, unknowns

MAX_PREMISES = 24  # the scalar search slows with each, and the nearest are taken first
MAX_CASES = 4  # indicators whose values are tried, in one goal
_CASES = ("indicator", "piecewise")
NEAR, FAR = 1, 3  # how many facts may lie between the goal and a premise


def by_scalars(path: Path) -> Step | None:
    """From the facts that speak of the goal's own unknowns."""
    path = _with_bounds(path, NEAR)
    return _from(path, _premises(path, NEAR))


def by_wider_scalars(path: Path) -> Step | None:
    """With the signs of the totals in view; and then with facts that are further off."""
    if any(part.op in _CASES for part in unknowns(normal_goal(path))):
        return None  # each of its cases has been here
    path = _with_bounds(path, NEAR)
    near = _premises(path, NEAR)
    path = _with_signs(path, NEAR)
    if (signed := _premises(path, NEAR)) != near and (proof := _from(path, signed)):
        return proof
    if not path.search.was_false and not path.search.round.is_thorough:
        return None
    path = _with_single_terms(_with_signs(_with_first_members(path), FAR))
    path = _with_bounds(_with_congruences(path), FAR)
    return _from(path, far) if (far := _premises(path, FAR)) != signed else None


def _from(path: Path, premises: list[Term]) -> Step | None:
    used, search = path.allowance.used, path.search
    seen = [normal_goal(path), *(path.algebra.formula(p) for p in premises)]
    cases = [part for term in seen for part in unknowns(term) if part.op in _CASES and part not in used]
    cases = cases if sum(mark.op in _CASES for mark in used) < MAX_CASES else []
    has_known_sums = any(scalar_sort(total) for total in totals(normal_goal(path)))
    search.was_false = _is_unbounded(path, seen[1:])
    for rule in ("scalar", "scalar_with_sums") if has_known_sums else () if search.was_false else ("scalar",):
        sequent = leaf(rule, path.sequent, premises)[0]
        if proof := search.scalar(sequent, only_evident=bool(cases) or path.allowance.depth == LEMMA):
            return path.closed(Step(rule, tuple(premises), (proof,)))
    if cases:
        return path.branch("evaluate", cases[0], allowance=path.allowance.after(cases[0], cost=0))
    return None


def _is_unbounded(path: Path, premises: list[Term]) -> bool:
    """Whether the goal is linear in an unknown of which no premise speaks, so that no scalar proof exists."""
    if path.goal is FALSE or any(premise is FALSE for premise in premises):
        return False
    poly = path.gap
    known = {part for premise in premises for part in unknowns(premise)}
    known |= {part for atom in poly.atoms if atom.op not in ("sum", "apply") for part in unknowns(atom)}
    for atom in (atom for atom in poly.atoms if atom.op in ("sum", "apply") and atom not in known):
        powers = [dict(monomial)[atom] for monomial in poly.parts if atom in dict(monomial)]
        if powers == [1] and not any(mark.op in (*_CASES, *RELATIONS) for mark in path.allowance.used):
            return True
    return False


def _premises(path: Path, reach: int) -> list[Term]:
    """The facts that share an unknown with the goal, and so on; when far, a variable is link enough."""
    algebra, scope = path.algebra, path.scope
    forms = {fact: _seen(path, fact) for fact in scope.facts if not is_quantified(fact)}
    forms |= {
        n: _seen(path, n)
        for n in scope.notes
        if unknowns(n) and n.op in ("<", "<=", ">", ">=", "!=") and n.size < 60 and totals(n)
    }
    forms = {f: form for f, form in forms.items() if not unknowns(f) or algebra.formula(f) is not TRUE}
    goal = _seen(path, path.goal)
    members, names = set(unknowns(goal)), set(outer_variables(goal))
    chosen = {fact: None for fact, form in forms.items() if not form.free and not unknowns(form)}
    if path.goal is FALSE:
        return list(forms)[-MAX_PREMISES:]
    newest = [f for f in forms if f not in path.search.hypotheses][-2:] if reach > NEAR else []
    for step in range(reach + 3):
        found = []
        for fact, form in forms.items():
            own = unknowns(form)
            if fact in chosen:
                continue
            if not own or members.issuperset(own):
                is_linked = bool(own) or not names.isdisjoint(outer_variables(form))
            else:
                by_name = reach > NEAR and (fact in newest or not names.isdisjoint(outer_variables(form)))
                is_linked = step < reach and fact in scope.facts and (by_name or not members.isdisjoint(own))
            found += [fact] if is_linked else []
        for fact in found:
            chosen[fact] = None
            members.update(unknowns(forms[fact]))
            names.update(outer_variables(forms[fact]))
    return list(chosen)[:MAX_PREMISES]


def _seen(path: Path, formula: Term) -> Term:
    """A formula as a scalar proof sees it, but with its unknowns still in place."""
    return path.search.viewed(path.algebra, formula)


def _in_view(path: Path, reach: int) -> list[Term]:
    terms = [path.goal, *_premises(path, reach)]
    return list({part: None for term in terms for part in unknowns(_seen(path, term))})


def _with_bounds(path: Path, reach: int) -> Path:
    """With what the quantified facts say of the unknowns that the premises bring in."""
    targets = [member for part in _in_view(path, reach) for member in applications(part)]
    return unfolded(instantiated(path, targets, closed=reach == NEAR))


def _with_first_members(path: Path) -> Path:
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


def _with_signs(path: Path, reach: int) -> Path:
    """With the sign of each sum and product in view whose terms all have one."""
    written = [total for term in (path.goal, *_premises(path, reach)) for total in totals(term)]
    expanded = [t for t in finite_sums(written) if len(path.algebra.normal(t)) > 1]
    names = outer_variables(path.goal) if reach > NEAR else frozenset()
    valued = [total for total, value in path.algebra.values.items() if names & outer_variables(value)]
    for total in dict.fromkeys([*_in_view(path, reach), *expanded, *valued]):
        if total.op in ("sum", "prod") and total not in path.allowance.used:
            path = _with_sign(path, total)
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
        found = guarded.then("multiply_up", span.over("forall", rel(body, "<=", body), index))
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


def _with_single_terms(path: Path) -> Path:
    """A sum of terms that are not negative is at least the term at any index that has a name."""
    places = [var(name) for name in sorted(path.algebra.order.integers - path.search.variables)]
    places += [
        place
        for member in applications(path.goal)
        for place in member.args[1:]
        if place.free <= path.scope.names
    ]
    for total in finite_sums(_in_view(path, NEAR)):
        for place in dict.fromkeys(places) if total not in path.allowance.used | path.search.unsigned else ():
            if all(map(path.algebra.shows, in_range(total, place))):
                index = path.search.index(path.scope, total)
                others = range_of(total).over("forall", rel(body_at(total, index), ">=", ZERO), index)
                lemma = Allowance(LEMMA + bool(totals(total.args[0])), path.allowance.used | {total})
                path = path.then("single_out", others, place, main=lemma) or path
    return path


def _with_congruences(path: Path) -> Path:
    """a[s] == a[t], where a fact is an equation that may make s and t equal."""
    if not any(
        fact.op == "==" and fact.args[0].op not in ("floor", "sum", "maximum", "minimum")
        for fact in path.scope.facts
    ):
        return path
    members = [part for part in _in_view(path, NEAR) if part.op == "apply"]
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
