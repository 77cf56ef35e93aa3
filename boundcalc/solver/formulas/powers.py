"""The least y with 1 >= the sum of C/y^r, for constant C: exactly where a formula exists, else from above."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import sympy
from sympy import Add, Mul, S

from ...kernel.terms import Term, make, num, rel
from ...search.algebra import Expr, call, power, written
from ...search.engine.goal import Plan
from ...search.outlines import cases, have, in_turn
from .lemmas import A, B, C, applied, raising, rooting, sharing

Terms = Sequence[tuple[Expr, Expr]]  # each r and C, r rising


@dataclass(frozen=True)
class Root:
    """`steps(y, op)` lead from y against `value` to 1 against the sum. Only an exact root takes < and <=."""

    value: Expr
    steps: Callable[[Term, str], list[Plan]]


def is_solvable(terms: Terms) -> bool:
    return len(terms) == 1 or (len(terms) == 2 and terms[1][0] == 2 * terms[0][0])


def roots(terms: Terms) -> list[Root]:
    """Values of y that are enough, if no C is negative. Where `is_solvable`, the first is exact."""
    r = terms[0][0]
    if len(terms) == 1:
        c = terms[0][1]
        return [Root(power(c, 1 / r), lambda y, op: rooting(y, op, written(c), written(r)))]
    fast = [k for k, _ in terms if (k - 2 * r).is_nonnegative]
    found = [_by_shares(terms, fast)] if fast else []
    found.append(_by_shares(terms, []))
    if len(terms) == 2 and not is_solvable(terms):
        found.append(_by_young(terms))
        found.append(_lesser(terms, *found[-2:]))
    return found


def shares(terms: Terms, y: Term, op: str) -> Term:
    """The normal form, with no y in a denominator."""
    top = terms[-1][0]
    parts = (written(c) * y ** written(top - r) if r != top else written(c) for r, c in terms)
    return rel(y ** written(top), op, make("add", num(0), *parts))


def _by_shares(terms: Terms, fast: list[Expr]) -> Root:
    """No term exceeds 1, so lowering its r by taking a root of it only makes it larger.

    Every r is lowered to the least, or to twice that for those in `fast`, which leaves a quadratic.
    """
    r = terms[0][0]
    lowered = [(2 * r if k in fast else r, k, c) for k, c in terms]
    b, c = (Add(*(power(c, j / k) for j, k, c in lowered if j == wanted)) for wanted in (r, 2 * r))
    z = _quadratic(b, c) if fast else b

    def steps(y: Term, op: str) -> list[Plan]:
        found = rooting(y, op, written(z), written(r))
        if fast:
            found += _squaring(y ** written(r), op, written(b), written(c))
        if any(j != k for j, k, _ in lowered):
            parts = [(written(power(c, j / k)) / y ** written(j), written(k / j)) for j, k, c in lowered]
            found.append(sharing(op, parts))
        return found

    return Root(_tidy_power(z, 1 / r), steps)


def _squaring(z: Term, op: str, b: Term, c: Term) -> list[Plan]:
    """From z against the larger root of z^2 = b*z + c, to z^2 against b*z + c."""
    root = make("sqrt", b**2 + 4 * c)
    if op[0] == ">":
        return raising(2 * z - b, op, root, num(2))
    above = ">" if op == "<" else ">="
    needs = rel(2 * A - B, op, C), rel(2 * A - B + C, above, 0)
    larger = applied(rel(make("sqrt", B**2 + 4 * C), ">=", B), rel(C, ">=", 0), b=b, c=c)
    past_the_smaller = have(rel(2 * z - b + root, above, 0), cases(rel(c, ">=", 0), larger, None))
    return [past_the_smaller, applied(rel((2 * A - B) ** 2, op, C**2), *needs, a=z, b=b, c=root)]


def _by_young(terms: Terms) -> Root:
    """Young's inequality, which is sharp where the first of two terms leads."""
    (r, first), (k, second) = terms
    z, ratio = power(first, k / r) + k / r * second, written(k / r)

    def steps(y: Term, op: str) -> list[Plan]:
        tangent = applied(rel(A**ratio, ">=", 1 + ratio * (A - 1)), rel(A, ">=", 0))
        needs = rel(A, ">=", 0), rel(1, op, A**ratio + ratio * B)
        values = {"a": written(first) / y ** written(r), "b": written(second) / y ** written(k)}
        return [
            *rooting(y, op, written(z), written(k)),
            applied(rel(1, op, A + B), *needs, by=tangent, **values),
        ]

    return Root(_tidy_power(z, 1 / k), steps)


def _lesser(terms: Terms, first: Root, second: Root) -> Root:
    def steps(y: Term, op: str) -> list[Plan]:
        test = rel(written(first.value), "<=", written(second.value))
        return [
            have(shares(terms, y, op), cases(test, in_turn(first.steps(y, op)), in_turn(second.steps(y, op))))
        ]

    return Root(call("min", first.value, second.value), steps)


def _quadratic(b: Expr, c: Expr) -> Expr:
    """The larger root of z^2 = b*z + c, with its common denominator taken out."""
    below = Mul(*(f for f in Mul.make_args(sympy.denom(b)) if f.free_symbols))
    if any(f.free_symbols & below.free_symbols for f in Mul.make_args(sympy.denom(c))):
        b, c = b * below, c * below**2
    else:
        below = S.One
    return (b + sympy.sqrt(power(b, 2) + 4 * c)) / (2 * below)


def _tidy_power(base: Expr, exponent: Expr) -> Expr:
    return power(sympy.factor_terms(base, clear=False), exponent)
