"""How a coefficient depends on L = log(y): where to centre the logarithm, and how fast it grows."""

from __future__ import annotations

import sympy
from sympy import Add, Mul, S

from ...search.algebra import Expr, Unsupported, call, exponential, logarithm, power
from .setting import L, Setting


def linear(expr: Expr) -> tuple[Expr, Expr] | None:
    """`(a, b)` if the expression is a*(L + b), with the logarithms in b merged."""
    slope = sympy.factor_terms(sympy.diff(expr, L)) if expr.has(L) else S.Zero
    if slope == 0 or slope.has(L):
        return None
    return slope, merged(expr.xreplace({L: 0}) / slope)


def merged(expr: Expr) -> Expr:
    return logarithm(exponential(expr))


def centres(expr: Expr) -> list[Expr]:
    """The b of each largest part that has the form a*(L + b)."""
    if found := linear(expr):
        return [found[1]]
    return [b for arg in expr.args if arg.has(L) for b in centres(arg)]


def centred(expr: Expr, centre: Expr, logarithm: Expr) -> Expr:
    """With L + centre replaced by `logarithm`."""
    if not expr.has(L):
        return expr
    if found := linear(expr):
        return found[0] * (logarithm + merged(found[1] - centre))
    return expr.func(*(centred(arg, centre, logarithm) for arg in expr.args))


def raised(expr: Expr, exponent: Expr, setting: Setting) -> Expr:
    """A power of a quantity that must not be negative."""
    return Mul(*(power(base, k * exponent) for base, k in setting.positive(expr, strictly=False)))


def growth(expr: Expr, u: Expr) -> tuple[Expr, Expr]:
    """`(H, q)` such that the expression is at most H*u^q for u >= 1, if its coefficients are not negative."""
    if not expr.has(u):
        return expr, S.Zero
    if expr == u:
        return S.One, S.One
    parts = [growth(arg, u) for arg in expr.args]
    scales, degrees = zip(*parts, strict=True)
    if expr.is_Add:
        return Add(*scales), sympy.Max(*degrees)
    if expr.is_Mul:
        return Mul(*scales), Add(*degrees)
    if expr.is_Pow and not expr.exp.has(u) and expr.exp.is_positive:
        return scales[0] ** expr.exp, degrees[0] * expr.exp
    if isinstance(expr, sympy.log):
        return degrees[0] + sympy.log(scales[0]), S.One
    raise Unsupported("a coefficient does not grow like a power of the logarithm")


def clipped(expr: Expr, u: Expr, setting: Setting) -> Expr:
    """With each constant part that may be negative raised to 0, so that `growth` applies."""
    if not expr.has(u):
        sign = setting.sign(expr)
        return expr if sign > 0 else S.Zero if sign < 0 else call("max", 0, expr)
    if expr.is_Add or expr.is_Mul:
        constant, varying = expr.as_independent(u, as_Add=expr.is_Add)
        return expr.func(
            clipped(constant, u, setting), *(clipped(a, u, setting) for a in expr.func.make_args(varying))
        )
    return expr if expr == u else expr.func(clipped(expr.args[0], u, setting), *expr.args[1:])
