"""Steps that lose nothing: use definitions, line up the ranges of like sums, and locate extrema."""

from __future__ import annotations

from ...kernel.certificate import EVIDENT, Step
from ...kernel.firstorder.formulas import TOTALS, body_at, is_quantified
from ...kernel.terms import INF, ONE, ZERO, Term, make, rel
from .matching import instantiated
from .paths import LEMMA, PLAIN, TERMWISE, Allowance, Path
from .shapes import applications, excepted_places, finite_sums, picked_places, range_of, totals, unknowns

ROUNDS = 6  # each may uncover more to do, as when a definition brings in a maximum


def prepared(path: Path) -> Path:
    path = unfolded(_with_terms(path))
    for _ in range(ROUNDS):
        before = path
        for step in (_lined_up_in_goal, _picked, _with_extrema, _with_instances, unfolded, _lined_up):
            if path.sequent.plain:
                return path
            path = step(path)
        if path.algebra is before.algebra:
            break
    return path


def normal_goal(path: Path) -> Term:
    return path.gap.term if path.goal.args else path.goal


def ground_facts(path: Path) -> list[Term]:
    return [fact for fact in path.scope.facts if not is_quantified(fact)]


def _with_terms(path: Path) -> Path:
    """Weights that add up to 1 have a range that is not empty."""
    for fact in (fact for fact in path.search.hypotheses if fact.op == "==" and fact.args[1] is ONE):
        total = fact.args[0]
        is_simple = total.op == "sum" and [end.op for end in total.args[2:]] == ["num", "var"]
        if is_simple and not range_of(total).has_terms(path.algebra):
            test, absurd = rel(total.args[2], "<=", total.args[3]), Step("scalar", (fact,), (EVIDENT,))
            path = path.then("have", test, main=Step("cases", (test,), (PLAIN, absurd))) or path
    return path


def _with_instances(path: Path) -> Path:
    return instantiated(path, applications(normal_goal(path)), closed=False)


def unfolded(path: Path) -> Path:
    """With each equation that defines something in use as a rewriting."""
    for fact in list(path.scope.facts):
        if _is_definition(path, fact):
            path = path.then("unfold", fact) or path
    return path


def _is_definition(path: Path, fact: Term) -> bool:
    equation, indices, algebra = fact, [], path.algebra
    while equation.op == "forall":
        indices.append(equation.args[1])
        equation = equation.args[0]
    if equation.op != "==":
        return False
    left, right = equation.args
    if indices:
        is_new = not any(definition.quantifiers[0] is fact for definition in algebra.definitions)
        if left.op != "apply" or not is_new or not set(indices) <= set(left.args):
            return False
        rivals = [member for member in applications(right) if member.args[0] is left.args[0]]
        return all(_is_earlier(path, rival, left, indices) for rival in rivals) and _is_last(
            path, left, rivals
        )
    if left.op not in ("sum", "maximum", "minimum", "apply", "var"):
        return False
    atom, value = algebra.normal(left), algebra.normal(right)
    if atom == value or len(atom) != 1 or atom.term.op != left.op:
        return False
    if left.op in TOTALS:
        return left.op != "sum" or not totals(value.term)
    if left.op == "var":
        return bool(unknowns(value.term)) and left.value not in value.term.free | algebra.order.integers
    rivals = [member for member in applications(value.term) if member.args[0] is left.args[0]]
    return all(_is_earlier(path, rival, left, []) for rival in rivals) and _is_last(path, atom.term, rivals)


def _is_last(path: Path, defined: Term, rivals: list[Term]) -> bool:
    """A recurrence is unfolded by one step only, to the member of which an induction hypothesis speaks."""
    values = [*path.algebra.values.values(), *(definition.value for definition in path.algebra.definitions)]
    uses = (member for value in values for member in applications(value) if member.args[0] is defined.args[0])
    return not rivals or not any(
        all(
            path.algebra.normal(a) == path.algebra.normal(b)
            for a, b in zip(use.args[1:2], defined.args[1:2], strict=True)
        )
        for use in uses
    )


def _is_earlier(path: Path, member: Term, defined: Term, indices: list[Term]) -> bool:
    ground = path.scope.names - {index.value for index in indices}
    pairs = (
        (a, b) for a, b in zip(member.args[1:], defined.args[1:], strict=True) if a.free | b.free <= ground
    )
    return any((path.algebra.normal(b - a).constant or 0) > 0 for a, b in pairs)


def _totals_around(path: Path) -> list[Term]:
    """Those of the goal, after those of the facts."""
    facts = [path.algebra.formula(fact) for fact in ground_facts(path) if totals(fact)]
    return list({total: None for term in (*facts, normal_goal(path)) for total in totals(term)})


def _lined_up_in_goal(path: Path) -> Path:
    return _lined_up(path, among_facts=False)


def _lined_up(path: Path, among_facts: bool = True) -> Path:
    """Totals of one summand are written in terms of the one that ends first. This is what telescopes.

    Of sum(a[t], t, 1, T) and sum(a[t], t, 2, T + 1), the second becomes the first, less a[1], plus a[T + 1].
    """
    tried: set[tuple[Term, Term]] = set()
    while True:
        wanted = {total.args[0] for total in totals(normal_goal(path))}
        around = _totals_around(path) if among_facts and wanted else totals(normal_goal(path))
        alike = [total for total in around if total.args[0] in wanted]
        pairs = (
            (a, b) for a in alike for b in alike if a is not b and a.op == b.op and a.args[0] is b.args[0]
        )
        for pair in (pair for pair in pairs if pair not in tried):
            tried.add(pair)
            if moved := _in_terms_of(path, *pair):
                path = moved
                break
        else:
            return path


def _in_terms_of(path: Path, total: Term, other: Term) -> Path | None:
    """Only if `other` ends first, or at the same place and begins first, so that this goes in no circle."""
    algebra, (low, high), (first, last) = path.algebra, range_of(total), range_of(other)
    later = algebra.normal(first - low)
    if last is INF:
        return rewritten(path, "split", total, first) if high is INF and algebra.order.shows(later) else None
    sooner = None if high is INF else algebra.normal(high - last)
    if total.op == "sum" and sooner is not None and None not in (later.constant, sooner.constant):
        if (sooner.constant, -later.constant) < (0, 0):
            return None
        moved = rewritten(path, "relimit", total, first, last)
        if moved or later.constant >= 0:
            return moved
        # The terms before its own first have no value, so both keep to the range that they share.
        return (
            rewritten(path, "relimit", total, low, last)
            if sooner
            else rewritten(path, "relimit", other, low, last)
        )
    if path.allowance.depth < TERMWISE and (sooner is None or sooner.constant is None):
        return None
    if not later and (sooner is None or algebra.order.shows(sooner)):
        return rewritten(path, "split", total, algebra.normal(last + 1).term)
    if sooner is not None and not sooner and algebra.order.shows(later):
        return rewritten(path, "split", total, first)
    return None


def rewritten(path: Path, law: str, *args: Term) -> Path | None:
    """With the equation that a law gives in use as a rewriting."""
    stated = path.then(law, *args)
    if stated is None or len(stated.scope.facts) == len(path.scope.facts):
        return None
    return stated.then("unfold", next(reversed(stated.scope.facts)))


def _picked(path: Path) -> Path:
    """sum(indicator(k == A)*f(k), k, 1, K) is f(A), if A is in the range."""
    for total in finite_sums(totals(normal_goal(path))) if path.allowance.depth > LEMMA else ():
        for place in picked_places(total, path.scope.facts):
            others = make("forall", rel(total.args[0], "==", ZERO), *total.args[1:])
            path = rewritten(path, "single_out", others, place) or path
        for place, usual in excepted_places(total, path.scope.facts):
            path = _without_exception(path, total, place, usual) or path
    return path


def _without_exception(path: Path, total: Term, place: Term, usual: Term) -> Path | None:
    """A sum whose terms are the `usual` ones but at one place is theirs, with a correction for that place."""
    correction = make("sum", total.args[0] - usual, *total.args[1:])
    others = make("forall", rel(correction.args[0], "==", ZERO), *total.args[1:])
    equation = rel(total, "==", make("sum", usual, *total.args[1:]) + body_at(correction, place))
    known = path.then("single_out", others, place)
    known = known and known.then("have", equation, main=Allowance(LEMMA))
    return known and known.then("unfold", equation)


def _with_extrema(path: Path) -> Path:
    named = {fact.args[0] for fact in path.scope.facts if fact.op == "=="}
    if not any(
        total.op in ("maximum", "minimum") for f in (path.goal, *path.scope.facts) for total in totals(f)
    ):
        return path
    for total in _totals_around(path):
        if total.op in ("maximum", "minimum") and total not in named and total not in path.allowance.used:
            guarded = path._replace(allowance=path.allowance.after(total, cost=0))
            if found := guarded.then("attained", total, path.search.index(path.scope, total, witness=True)):
                path = found._replace(allowance=path.allowance)
    return path
