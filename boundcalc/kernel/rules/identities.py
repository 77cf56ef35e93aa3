"""Rules that bring in a classical identity: for angles, for abs, min and max, and for three power series."""

from __future__ import annotations

from typing import NamedTuple

from ..calculus import defined
from ..claim import is_whole
from ..errors import Rejected, require
from ..interval import NONNEGATIVE, POSITIVE, RELATION
from ..poly import atom_poly, coefficient
from ..sequent import Sequent, each, fully
from ..terms import INF, ONE, Term, make, rel, replace
from .registry import is_term, rule


@rule(is_term, is_term)
def add_angles(sequent: Sequent, wave: Term, first: Term) -> list[Sequent]:
    """Write the sine or cosine of an angle by those of `first` and of the rest of the angle."""
    require(wave.op in ("sin", "cos"), "that is not a sine or a cosine")
    (sin_a, cos_a), (sin_b, cos_b) = ((make("sin", u), make("cos", u)) for u in (first, wave.args[0] - first))
    expanded = sin_a * cos_b + cos_a * sin_b if wave.op == "sin" else cos_a * cos_b - sin_a * sin_b
    context = sequent.context
    return [
        *each(context, defined(expanded)),
        Sequent(context, replace(sequent.fact.formula, {wave: expanded})),
    ]


@rule(is_term)
def each_branch(sequent: Sequent, piece: Term) -> list[Sequent]:
    """|a| is a or -a, and min(a, b) and max(a, b) are a or b, so prove the goal with each in its place."""
    require(piece.op in ("abs", "min", "max"), "that term has no branches")
    branches = (piece.args[0], -piece.args[0]) if piece.op == "abs" else piece.args
    goals = (replace(sequent.fact.formula, {piece: branch}) for branch in branches)
    require(piece in sequent.fact.poly.atoms, "that term is not an atom of the goal")
    return each(sequent.context, goals)


class Series(NamedTuple):
    """Under the conditions, the terms from the index `first` on are not negative, and add up to the value."""

    term: Term
    first: int
    conditions: list[Term]


def series_of(value: Term, k: Term) -> Series:
    """The term with index k of the series for `exp(x)`, `-log(1 - x)` or `(a + b)^n`, written just so."""
    inner = value.args[0] if value.args else value
    if value.op == "exp":
        return Series(inner**k / make("factorial", k), 0, [rel(inner, ">=", 0)])
    if value.op == "neg" and inner.op == "log" and inner.args[0].op == "add":
        match inner.args[0].args:
            case (one, negated) if one is ONE and negated.op == "neg":
                x = negated.args[0]
                return Series(x**k / k, 1, [rel(x, ">=", 0), rel(x, "<", 1)])
    if value.op == "pow" and inner.op == "add" and len(inner.args) == 2:
        (a, b), n = inner.args, value.args[1]
        conditions = [rel(a, ">=", 0), rel(b, ">=", 0), is_whole(n), rel(n, ">=", 0)]
        return Series(make("binomial", n, k) * a**k * b ** (n - k), 0, conditions)
    raise Rejected("that is not the value of a known series")


@rule(is_term, is_term)
def series_term(sequent: Sequent, value: Term, index: Term) -> list[Sequent]:
    """One term of a series is at most its value: binomial(n, k) <= (1 + 1)^n."""
    term, first, conditions = series_of(value, index)
    needs = fully(sequent.context, *conditions, is_whole(index), rel(index, ">=", first))
    bound = rel(term, "<=", value)
    return [
        *needs,
        *each(sequent.context, defined(bound)),
        Sequent(sequent.context.assume(bound), sequent.goal),
    ]


def _compared(sequent: Sequent, total: Term, op: str, scale: Term, value: Term, shift: Term) -> list[Sequent]:
    """Compares each term k of a sum with `scale` times the term k - shift of a series."""
    require(total.op == "sum", "that is not a sum")
    context, low, high = sequent.context, *total.args[2:]
    used = scale.free | value.free | shift.free
    inside, body, k = context.within(total)
    require(k.value not in used, "the index has the name of a variable")
    term, first, conditions = series_of(value, k - shift)
    if op == "<=":
        conditions += [rel(scale, ">=", 0), rel(low - shift, ">=", first)]
    else:
        require(value.op == "pow" and high is not INF, "only the binomial series ends")
        conditions += [rel(low - shift, "<=", 0), rel(high - shift, ">=", value.args[1])]
    f, signs = sequent.fact
    if op == "==":
        last = [Sequent(context, replace(sequent.fact.formula, {total: scale * value}))]
    else:
        require(signs in (POSITIVE, NONNEGATIVE), "a bound gives no equation")
        weight = (-coefficient(f, total)).term
        rest = f - coefficient(f, total) * atom_poly(total)
        weaker = rel(rest.term, RELATION[signs], weight * (scale * value))
        last = [Sequent(context, rel(weight, ">=", 0)), Sequent(context, weaker)]
    return [
        *fully(context, is_whole(shift), *conditions),
        *each(context, defined(total, scale * value)),
        *fully(inside, rel(body, op, scale * term)),
        *last,
    ]


@rule(is_term, is_term, is_term, is_term)
def series_bound(sequent: Sequent, total: Term, scale: Term, value: Term, shift: Term) -> list[Sequent]:
    """Term by term, a sum is at most a multiple of a series, so it is at most that multiple of its value.

    f is written as rest - weight * total, with a weight that is not negative, and the bound replaces the sum.
    """
    return _compared(sequent, total, "<=", scale, value, shift)


@rule(is_term, is_term, is_term, is_term)
def binomial_theorem(sequent: Sequent, total: Term, scale: Term, value: Term, shift: Term) -> list[Sequent]:
    """The terms of a sum are a multiple of all those of `(a + b)^n`."""
    return _compared(sequent, total, "==", scale, value, shift)
