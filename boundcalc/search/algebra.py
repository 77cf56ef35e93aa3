"""Rough algebra in sympy, for proposals: every symbol counts as positive, and the prover catches any slip."""

from __future__ import annotations

from typing import Any, TypeAlias

import sympy
from sympy import Add, Mul, Rational, S

from ..kernel.functions import FUNCTIONS
from ..kernel.terms import PI, E, Term, fold, make, num, product, total, var

Expr: TypeAlias = Any


class Unsupported(Exception):
    """The relation is of no kind that this method handles."""


def symbol(name: str) -> Expr:
    return sympy.Symbol(name, positive=True)


def call(name: str, *args: Expr) -> Expr:
    """One of the kernel's functions, which sympy leaves alone."""
    return sympy.Function(name)(*args)


def expression(term: Term) -> Expr:
    return fold(term, _to_expression)


def _to_expression(node: Term, args: list[Expr]) -> Expr:
    match node.op:
        case "num":
            return Rational(int(node.value.p), int(node.value.q))
        case "var":
            return symbol(node.value)
        case "e" | "pi":
            return sympy.E if node.op == "e" else sympy.pi
        case "add" | "mul":
            return Add(*args) if node.op == "add" else Mul(*args)
        case "neg":
            return -args[0]
        case "div":
            return args[0] / args[1]
        case "pow":
            if args[1].is_Rational and max(abs(args[1].p), args[1].q) > 1000:
                raise Unsupported("an exponent is too large for algebra")
            return args[0] ** args[1]
        case "sqrt" | "log" | "exp":
            return getattr(sympy, node.op)(args[0])
        case "log2" | "log10":
            return sympy.log(args[0]) / sympy.log(int(node.op[3:]))
        case "sum":
            return call("sum", *map(expression, node.args))
    return call(node.op, *args)


def power(base: Expr, exponent: Expr) -> Expr:
    """With the exponent taken to each factor. A minus sign stays with the longest, which is negative too."""
    scale, rest = base.as_coeff_Mul()
    factors = [factor.as_base_exp() for factor in Mul.make_args(base)]
    if scale < 0 and rest != 1 and not S(exponent).is_Integer:
        longest = max(Mul.make_args(rest), key=sympy.count_ops)
        return power(-base / longest, exponent) * sympy.Pow(-longest, exponent)
    return Mul(*(b ** (k * exponent) for b, k in factors))


def exponential(exponent: Expr) -> Expr:
    """exp of a sum, in which each multiple of a logarithm becomes a power."""
    factors = []
    for part in Add.make_args(sympy.expand_mul(exponent)):
        logs = [f for f in Mul.make_args(part) if isinstance(f, sympy.log)]
        inner = max(logs, key=lambda f: bool(f.free_symbols), default=None)
        simple = inner is not None and not (part / inner).has(sympy.log)
        factors.append(power(inner.args[0], part / inner) if inner and simple else sympy.exp(part))
    return Mul(*factors)


def logarithm(argument: Expr) -> Expr:
    """log of a product, with the exponentials in it undone."""
    factors = Mul.make_args(argument)
    undone = [f for f in factors if isinstance(f, sympy.exp) and f.free_symbols]
    rest = Mul(*(f for f in factors if f not in undone))
    is_root = rest.is_Pow and rest.exp.is_Rational and rest.exp > 0
    return Add(*(f.args[0] for f in undone), rest.exp * sympy.log(rest.base) if is_root else sympy.log(rest))


def written(expr: Expr) -> Term:
    """The term that a person would write: one fraction, one root, and the brackets last.

    >>> from boundcalc.syntax import plain
    >>> a, b = symbol("a"), symbol("b")
    >>> plain(written(sympy.sqrt(2 * a) * (1 + a) / b))
    '(1 + a)*sqrt(2*a)/b'
    """
    if expr.is_Rational:
        return num(int(expr.p), int(expr.q))
    if expr.is_Symbol:
        return var(expr.name)
    if expr in (sympy.E, sympy.pi):
        return E if expr is sympy.E else PI
    if expr.is_Add:
        return _sum(expr)
    if expr.is_Mul or expr.is_Pow or (isinstance(expr, sympy.exp) and expr.args[0] == -1):
        negative, term = _signed(expr)
        return -term if negative else term
    name = type(expr).__name__
    if name not in FUNCTIONS and name != "sum":
        raise Unsupported(f"no real formula stands for {name}")
    return make(name, *map(written, expr.args))


def _sum(expr: Expr) -> Term:
    if _content(expr) != 1:
        return _signed(expr)[1]
    parts = sorted(map(_signed, expr.args), key=lambda part: (part[0], part[1].size, repr(part[1])))
    return total(-term if negative else term for negative, term in parts)


def _content(expr: Expr) -> Expr:
    """sympy multiplies a number into a sum, so take it out again where all parts have one denominator."""
    scales = {part: abs(part.as_coeff_Mul()[0]) for part in Add.make_args(expr)}
    if len(scales) == 1 or len({scale.q for scale in scales.values()}) > 1:
        return S.One
    longest = scales[max(scales, key=sympy.count_ops)]
    return longest if longest.q > 1 else S.One


def _signed(expr: Expr) -> tuple[bool, Term]:
    scale, rest = expr.as_coeff_Mul()
    if not scale.is_Rational:
        raise Unsupported("a coefficient is not finite")
    powers = []
    for factor in Mul.make_args(rest):
        base, k = factor.as_base_exp() if factor.is_Pow or factor == 1 / sympy.E else (factor, S.One)
        if k in (-2, -1, 1, 2) and base.is_Add:
            scale, base = scale * _content(base) ** k, base / _content(base)
        elif k == 1 and scale < 0 and isinstance(base, sympy.log) and sympy.denom(base.args[0]) != 1:
            scale, base = -scale, sympy.log(1 / base.args[0], evaluate=False)
        powers.append((base, k))
    powers += [_as_power(abs(scale.p), 1), _as_power(scale.q, -1)]
    roots = [(base, 2 * k) for base, k in powers if abs(k) == S.Half]
    pieces = [_piece(base, k) for base, k in powers if abs(k) != S.Half and base != 1]
    if roots:
        side = -1 if all(k < 0 for _, k in roots) else 1
        pieces.append((side, make("sqrt", _fraction([_piece(base, side * k) for base, k in roots]))))
    return bool(scale < 0), _fraction(pieces)


def _as_power(number: int, side: int) -> tuple[Expr, Expr]:
    base, exponent = (number > 10**9 and sympy.perfect_power(number)) or (number, 1)
    return S(base), S(side * exponent)


def _piece(base: Expr, exponent: Expr) -> tuple[int, Term]:
    side = -1 if exponent.could_extract_minus_sign() else 1
    return side, written(base) if side * exponent == 1 else written(base) ** written(side * exponent)


def _fraction(pieces: list[tuple[int, Term]]) -> Term:
    pieces = sorted(pieces, key=lambda piece: (bool(piece[1].free), piece[1].size, repr(piece[1])))
    top, bottom = ([term for side, term in pieces if side == wanted] for wanted in (1, -1))
    if not bottom:
        return product(top)
    if len(top) > 1 and top[-1].size > 6 and top[-2].size <= 6:
        return product(top[:-1]) / product(bottom) * top[-1]
    return product(top) / product(bottom)
