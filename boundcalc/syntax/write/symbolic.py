"""Terms to sympy, which is imported only with this module and `from_symbolic`."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import mpmath
import sympy

from ...kernel.errors import InputError
from ...kernel.functions import FUNCTIONS
from ...kernel.operators import APPROACH, BETWEEN, BINDERS, FORMULA, OPERATORS
from ...kernel.sorts import range_kind
from ...kernel.terms import RELATIONS, Term, fold, stem
from .plain import side_of
from .templates import as_text

_EXACT_BITS = 100_000  # a larger power of a number stays unevaluated
BETWEEN_LIMITS = {"sum": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}


class _Named:
    """An operator that sympy lacks: its name, then its arguments. A binder's body is a `Lambda`."""

    args: tuple[Any, ...]

    def _sympystr(self, printer: Any) -> str:
        name, *args = self.args
        return f"{name}({', '.join(map(printer._print, args))})"

    def _latex(self, printer: Any) -> str:
        name, *args = self.args
        parts = (as_text(a.name) if isinstance(a, sympy.core.symbol.Str) else printer._print(a) for a in args)
        return rf"\operatorname{{{name}}}\left({', '.join(parts)}\right)"


class Operation(_Named, sympy.Expr):  # type: ignore[misc]
    """One that has a value, such as an expectation, a norm or an order."""

    is_commutative = True
    is_number = False


class Statement(_Named, sympy.logic.boolalg.Boolean):  # type: ignore[misc]
    """One that is true or false, such as a `forall`."""


class kl(sympy.Function):  # type: ignore[misc]
    """The divergence between Bernoulli laws, with 0 log 0 = 0.

    >>> kl(0, sympy.Rational(1, 2)).evalf(5)
    0.69315
    """

    nargs = 2

    @staticmethod
    def _imp_(p: Any, q: Any) -> Any:
        return sum(a * mpmath.log(a / b) if b else mpmath.inf for a, b in ((p, q), (1 - p, 1 - q)) if a)

    def _eval_mpmath(self) -> tuple[Any, Any]:
        return self._imp_, self.args

    def _eval_rewrite_as_log(self, p: Any, q: Any, **_: Any) -> Any:
        return p * sympy.log(p / q) + (1 - p) * sympy.log((1 - p) / (1 - q))

    def fdiff(self, argindex: int = 1) -> Any:
        p, q = self.args
        return sympy.log(p / q) - sympy.log((1 - p) / (1 - q)) if argindex == 1 else (q - p) / (q * (1 - q))


def to_sympy(term: Term) -> Any:
    """sympy's usual form, except where that would erase a condition: `x/x` does not become 1."""
    return fold(term, _to_sympy)


def _to_sympy(node: Term, args: list[Any]) -> Any:
    op = node.op
    if op == "num":
        return sympy.Rational(int(node.value.p), int(node.value.q))
    if op == "var":
        return sympy.Symbol(node.value)
    if op in ("e", "pi", "inf"):
        return {"e": sympy.E, "pi": sympy.pi, "inf": sympy.oo}[op]
    if op in ("add", "mul"):
        return _build(sympy.Add if op == "add" else sympy.Mul, *args)
    if op == "neg":
        return _build(sympy.Mul, sympy.S.NegativeOne, args[0])
    if op == "div":
        return _divide(*args)
    if op in ("pow", "sqrt"):
        return _power(args[0], args[1] if op == "pow" else sympy.S.Half)
    if op in RELATIONS:
        return sympy.Rel(*args, op, evaluate=False)
    if op in ("and", "or"):
        return (sympy.And if op == "and" else sympy.Or)(*args)
    if op in BINDERS:
        return _binder(node)
    if op in OPERATORS:
        return _structured(node, args)
    if op in ("log2", "log10"):
        return _divide(sympy.log(args[0], evaluate=False), sympy.log(int(op[3:])))
    if op == "Wm1":
        return sympy.LambertW(args[0], -1, evaluate=False)
    if op not in FUNCTIONS:
        raise InputError(f"unsupported: sympy has no form for '{op}'")
    # sympy compares numbers wrongly inside Max, floor and others, so no function is evaluated.
    return (kl if op == "kl" else getattr(sympy, FUNCTIONS[op].sympy))(*args, evaluate=False)


def _binder(node: Term) -> Any:
    body, index, low, high = map(to_sympy, node.args)
    kind = range_kind(node)
    if node.op in BETWEEN_LIMITS and kind == BETWEEN:
        if body.has(sympy.Piecewise) and not body.is_Piecewise:  # or sympy would rearrange the cases
            body = sympy.UnevaluatedExpr(body)
        return BETWEEN_LIMITS[node.op](body, (index, low, high))
    if node.op == "lim" and kind == APPROACH:
        return sympy.Limit(body, index, low, side_of(node.args[3]) or "+-")
    if body == index:  # sympy's identity function has an index of its own
        body = sympy.UnevaluatedExpr(body)
    return _named(node.op, sympy.Lambda(index, body), low, high)


def _structured(node: Term, args: list[Any]) -> Any:
    if node.op == "symbol":
        return sympy.core.symbol.Str(node.value)
    if node.op in ("indicator", "piecewise"):
        test, chosen, other = args if node.op == "piecewise" else (args[0], 1, 0)
        return sympy.Piecewise((chosen, test), (other, True), evaluate=False)
    if node.op == "apply" and node.args[1:]:
        name, holes = stem(node.args[0]), ",".join("#" * len(args[1:]))
        if node.args[0].value == f"{name}[{holes}]":
            return sympy.IndexedBase(name)[tuple(args[1:])]
        if node.args[0].value == f"{name}({holes})":
            return sympy.Function(name)(*args[1:])
    return _named(node.op, *args)


def _named(op: str, *args: Any) -> Any:
    return (Statement if OPERATORS[op].gives == FORMULA else Operation)(sympy.core.symbol.Str(op), *args)


def _divide(top: Any, bottom: Any) -> Any:
    inverse = _power(bottom, sympy.S.NegativeOne)
    return inverse if top is sympy.S.One else _build(sympy.Mul, top, inverse)


def _power(base: Any, exponent: Any) -> Any:
    bits = max((abs(r.p).bit_length() + r.q.bit_length() for r in base.atoms(sympy.Rational)), default=0)
    huge = exponent.is_Rational and bits * max(abs(exponent.p), exponent.q**2) > _EXACT_BITS
    needs_sign = not exponent.is_Integer and not base.free_symbols and not base.is_Atom
    if huge or needs_sign or not (exponent.is_Atom or exponent.free_symbols):
        return sympy.Pow(base, exponent, evaluate=False)
    return _build(sympy.Pow, base, exponent)


def _build(operation: Any, *args: Any) -> Any:
    written = operation(*args, evaluate=False)
    needs = _needs(written)
    if any(kind == "held" for kind, _ in needs):
        return written
    try:
        usual = operation(*args)
    except TypeError:  # sympy has compared a part that has no real value, such as log(0)
        return written
    return usual if needs == _needs(usual) else written


_MAY_BE_UNDEFINED = (Operation, sympy.Limit, *BETWEEN_LIMITS.values())


@lru_cache(maxsize=4096)
def _needs(expr: Any) -> frozenset[tuple[str, Any]]:
    """What must hold for `expr` to have a value, in a form that harmless rearrangement leaves alone."""
    needs: set[tuple[str, Any]] = set().union(*map(_needs, expr.args))
    if expr.is_Pow:
        base, exponent = expr.args
        if not expr.free_symbols and not (exponent.is_Rational and abs(exponent) < _EXACT_BITS // 100):
            needs.add(("held", expr))  # any arithmetic on it might set sympy computing it
        if base is sympy.S.Zero:
            needs.add(("held", expr))
        if not (exponent.is_Integer or base is sympy.E or (base.is_Rational and base.p > 0)):
            needs.add(("nonnegative", _without_scale(base)) if exponent.is_Rational else ("defined", expr))
        if not (exponent.is_Rational and exponent.p >= 0):
            needs |= {("nonzero", factor) for factor in _vanishing_factors(base)}
    elif isinstance(expr, _MAY_BE_UNDEFINED) or (expr.is_Function and not isinstance(expr, sympy.exp)):
        needs.add(("defined", expr))
    return frozenset(needs)


def _without_scale(expr: Any) -> Any:
    scale, rest = expr.as_coeff_Mul()
    return rest if scale > 0 else expr


def _vanishing_factors(expr: Any) -> list[Any]:
    if expr.is_Mul:
        return [factor for arg in expr.args for factor in _vanishing_factors(arg)]
    if expr.is_Pow:
        return _vanishing_factors(expr.base)
    never = isinstance(expr, sympy.exp) or expr is sympy.E or (expr.is_Rational and expr.p != 0)
    return [] if never else [expr]
