"""What is true of sums, products, maxima and minima. Each law asks for its conditions, and adds one fact."""

from __future__ import annotations

from collections.abc import Sequence

from ..claim import is_whole
from ..errors import require
from ..functions import exp, log
from ..operators import FORMULA, INDEX, TERM
from ..terms import INF, ONE, RELATIONS, ZERO, Term, all_of, any_of, fresh, make, num, rel
from ..terms import total as added
from .formulas import TOTALS, body_at, gap, implied, in_range, is_real, is_series
from .registry import rule
from .sequent import Sequent, defined, fully, readable

_ORDERS = ("<", "<=", "==", ">=", ">")
_JOINS = {"sum": "add", "prod": "mul", "maximum": "max", "minimum": "min"}


def _law(sequent: Sequent, terms: Sequence[Term], needs: Sequence[Term], fact: Term) -> list[Sequent]:
    """`fact` is true wherever the terms are defined and the needs are true."""
    scope = sequent.scope
    if sequent.goal.op in RELATIONS:  # its normal form is defined too
        scope = scope.note(*implied(scope.algebra.normal(gap(sequent.goal)).term))
    obligations, scope = defined(scope, *terms)
    return [*obligations, *fully(scope, *needs), Sequent(scope.assume(fact), sequent.goal)]


def _over(op: str, body: Term, binder: Term) -> Term:
    return make(op, body, *binder.args[1:])


def _is_pointwise(formula: Term) -> bool:
    return formula.op == "forall" and not is_real(formula) and formula.args[0].op in _ORDERS


@rule(FORMULA)
def add_up(sequent: Sequent, pointwise: Term) -> list[Sequent]:
    """What holds between the terms holds between their sums. A strict relation needs a term."""
    require(_is_pointwise(pointwise), "that is not a relation at every integer of a range")
    relation, _, low, high = pointwise.args
    sums = [side if side is ZERO else _over("sum", side, pointwise) for side in relation.args]
    has_term = [rel(low, "<=", high)] if relation.op in ("<", ">") and high is not INF else []
    return _law(sequent, [pointwise, *sums], [*has_term, pointwise], make(relation.op, *sums))


@rule(FORMULA)
def multiply_up(sequent: Sequent, pointwise: Term) -> list[Sequent]:
    """If 0 <= a <= b for the factors, then the same for the products."""
    require(_is_pointwise(pointwise) and pointwise.args[0].op == "<=", "that is not a <= b over a range")
    require(pointwise.args[3] is not INF, "a product must be finite")
    relation = pointwise.args[0]
    small, large = (_over("prod", side, pointwise) for side in relation.args)
    needs = [_over("forall", rel(relation.args[0], ">=", 0), pointwise), pointwise]
    return _law(sequent, [small, large], needs, all_of([rel(small, ">=", 0), rel(small, "<=", large)]))


@rule(TERM, TERM, TERM)
def relimit(sequent: Sequent, total: Term, low: Term, high: Term) -> list[Sequent]:
    """A sum over a range whose ends are a few places off, with the terms that make up the difference."""
    require(total.op == "sum" and not is_series(total), "that is not a finite sum")
    body, index, first, last = total.args
    lost, gained = [], []
    for start, stop in ((first, low), (high + 1, last + 1)):
        count = sequent.scope.algebra.normal(stop - start).constant
        require(count is not None and count.q == 1, "an end does not move by a whole number")
        lost += [make("sum", body, index, start, stop - 1)] if count > 0 else []
        gained += [make("sum", body, index, stop, start - 1)] if count < 0 else []
    fact = rel(total, "==", added([make("sum", body, index, low, high), *lost, *(-part for part in gained)]))
    needs = [rel(first, "<=", last + 1), rel(low, "<=", high + 1)]
    return _law(sequent, [total, low, high, *gained], needs, fact)


@rule(TERM, TERM)
def split(sequent: Sequent, total: Term, middle: Term) -> list[Sequent]:
    """The terms before `middle`, and those from there on. Of a maximum or minimum, neither part is empty."""
    require(total.op in TOTALS, "that has no range to split")
    body, index, low, high = total.args
    may_be_empty = total.op in ("sum", "prod")
    needs = [is_whole(middle), rel(low if may_be_empty else low + 1, "<=", middle)]
    needs += [] if high is INF else [rel(middle, "<=", high + 1 if may_be_empty else high)]
    parts = make(total.op, body, index, low, middle - 1), make(total.op, body, index, middle, high)
    return _law(sequent, [total], needs, rel(total, "==", make(_JOINS[total.op], *parts)))


@rule(FORMULA, TERM)
def single_out(sequent: Sequent, others: Term, place: Term) -> list[Sequent]:
    """If `others`, which is forall(f >= 0), holds except perhaps at one place, then sum(f) >= f(place)."""
    require(_is_pointwise(others) and others.args[0].op in ("<=", "==", ">="), "that is not a weak relation")
    relation, index = others.args[:2]
    require(index.value not in place.free, "the place depends on the index")
    require(relation.args[1] is ZERO, "the terms are not compared with 0")
    total = _over("sum", relation.args[0], others)
    elsewhere = _over("forall", any_of([rel(index, "==", place), relation]), others)
    fact = rel(total, relation.op, body_at(total, place))
    return _law(sequent, [total, place], [*in_range(others, place), elsewhere], fact)


@rule(TERM)
def exchange(sequent: Sequent, total: Term) -> list[Sequent]:
    """A double sum over a triangle, in the other order: one inner limit is the outer index, shifted."""
    require(total.op == "sum" and total.args[0].op == "sum", "that is not a double sum")
    (body, s, first, last), (t, low, high) = total.args[0].args, total.args[1:]
    require(INF not in (high, last), "an infinite sum may not be exchanged")
    require(
        s is not t and s.value not in total.free and t.value not in total.free, "an index hides another name"
    )
    is_upper = t.value in last.free
    moving, fixed = (last, first) if is_upper else (first, last)
    offset = sequent.scope.algebra.normal(body_at(_over("sum", moving, total), low) - low).term
    require(t.value not in fixed.free, "both inner limits move")
    if is_upper:
        swapped = make("sum", make("sum", body, t, s - offset, high), s, first, high + offset)
        covered = rel(first, ">=", low + offset)
    else:
        swapped = make("sum", make("sum", body, t, low, s - offset), s, low + offset, last)
        covered = rel(last, "<=", high + offset)
    needs = [
        is_whole(offset),
        is_whole(fixed),
        covered,
        _over("forall", rel(moving, "==", t + offset), total),
    ]
    return _law(sequent, [total], needs, rel(total, "==", swapped))


@rule(TERM, TERM, TERM, TERM)
def holder(sequent: Sequent, total: Term, first: Term, second: Term, share: Term) -> list[Sequent]:
    """If |c| <= a^share * b^(1 - share) for the terms, then so for the sums. For 1/2, it is squared."""
    sums = total, first, second
    require(all(s.op == "sum" and s.args[1:] == total.args[1:] for s in sums), "the sums differ in range")
    require(total.args[1].value not in share.free, "the exponent depends on the index")

    def bounded(c: Term, a: Term, b: Term) -> Term:
        if share.op == "num" and 2 * share.value == 1:
            return rel(c**2, "<=", a * b)
        return rel(make("abs", c), "<=", a**share * b ** (1 - share))

    c, a, b = (s.args[0] for s in sums)
    pointwise = (
        _over("forall", need, total) for need in (rel(a, ">=", 0), rel(b, ">=", 0), bounded(c, a, b))
    )
    fact = all_of([rel(first, ">=", 0), rel(second, ">=", 0), bounded(*sums)])
    return _law(sequent, sums, [rel(share, ">", 0), rel(share, "<", 1), *pointwise], fact)


@rule(TERM)
def triangle(sequent: Sequent, total: Term) -> list[Sequent]:
    """Minkowski's inequality, for a finite sum of w*u^2 with w >= 0, where u is itself a sum of some kind."""
    require(total.op == "sum" and not is_series(total), "that is not a finite sum")
    body = total.args[0]
    weight, square = body.args if body.op == "mul" and len(body.args) == 2 else (ONE, body)
    require(square.op == "pow" and square.args[1] is num(2), "the terms are not squares")
    vector = square.args[0]

    def length(part: Term) -> Term:
        return make("sqrt", _over("sum", part**2 if weight is ONE else weight * part**2, total))

    if vector.op == "add":
        bound = added(map(length, vector.args))
    else:
        require(vector.op == "sum" and not is_series(vector), "what is squared is not a finite sum")
        inner, index, low, high = vector.args
        require(index is not total.args[1] and index.value not in total.free, "an index hides another name")
        require(total.args[1].value not in low.free | high.free, "the inner range moves")
        bound = make("sum", length(inner), index, low, high)
    needs = [_over("forall", rel(weight, ">=", 0), total)]
    needs += [] if vector.op == "add" else [is_whole(end) for end in vector.args[2:]]
    return _law(sequent, [total], needs, rel(make("sqrt", total), "<=", bound))


@rule(TERM, INDEX)
def attained(sequent: Sequent, extremum: Term, place: Term) -> list[Sequent]:
    """A maximum or minimum is one of its terms, at an index that gets a name, and it bounds them all."""
    require(extremum.op in ("maximum", "minimum"), "that is not a maximum or a minimum")
    needs, scope = defined(sequent.scope, extremum)
    scope = scope.entering(extremum, place)
    index = fresh(readable(extremum.args[1]), extremum.free)
    bound = rel(body_at(extremum, index), "<=" if extremum.op == "maximum" else ">=", extremum)
    facts = rel(extremum, "==", body_at(extremum, place)), make("forall", bound, index, *extremum.args[2:])
    return [*needs, Sequent(scope.assume(*facts), sequent.goal)]


@rule(TERM)
def logarithm(sequent: Sequent, total: Term) -> list[Sequent]:
    """A product of positive factors is the exponential of the sum of their logarithms."""
    require(total.op == "prod", "that is not a product")
    logs = _over("sum", log(total.args[0]), total)
    return _law(sequent, [logs], [], rel(total, "==", exp(logs)))


@rule(TERM, TERM, TERM)
def combine(sequent: Sequent, first: Term, factor: Term, second: Term) -> list[Sequent]:
    """Linearity for series: if two converge, so does a combination of their terms."""
    require(
        is_series(first) and second.op == "sum" and first.args[1:] == second.args[1:], "the ranges differ"
    )
    require(first.args[1].value not in factor.free, "the factor depends on the index")
    merged = _over("sum", first.args[0] + factor * second.args[0], first)
    return _law(sequent, [first, factor, second], [], rel(merged, "==", first + factor * second))


@rule(TERM)
def dominated(sequent: Sequent, larger: Term) -> list[Sequent]:
    """A series converges if its terms are no larger in size than those of one that does."""
    require(sequent.goal.op == "converges", "the goal is not that a series converges")
    series = sequent.goal.args[0]
    require(is_series(larger) and larger.args[1:] == series.args[1:], "the ranges differ")
    needs, scope = defined(sequent.scope, larger)
    return [
        *needs,
        *fully(scope, _over("forall", rel(make("abs", series.args[0]), "<=", larger.args[0]), series)),
    ]
