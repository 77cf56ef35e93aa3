"""To and from sympy, which is imported only with this module."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import mpmath
import sympy

from ...kernel.claim import is_whole
from ...kernel.errors import InputError
from ...kernel.functions import FUNCTIONS
from ...kernel.terms import (
    FALSE,
    INF,
    PI,
    RELATIONS,
    TRUE,
    E,
    Term,
    all_of,
    any_of,
    fold,
    make,
    negate,
    num,
    rel,
    var,
)
from ..limits import MAX_DEPTH, within_limits
from ..numerals import binary_value
from ..read import calls
from ..values import read_name

_EXACT_BITS = 100_000  # a larger power of a number stays unevaluated
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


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
    if op == "sum":
        body, *limits = map(to_sympy, node.args)
        return sympy.Sum(body, tuple(limits))
    if op in ("log2", "log10"):
        return _divide(sympy.log(args[0], evaluate=False), sympy.log(int(op[3:])))
    if op == "Wm1":
        return sympy.LambertW(args[0], -1, evaluate=False)
    if op not in FUNCTIONS:
        raise InputError(f"unsupported: sympy has no form for '{op}'")
    # sympy compares numbers wrongly inside Max, floor and others, so no function is evaluated.
    return (kl if op == "kl" else getattr(sympy, FUNCTIONS[op].sympy))(*args, evaluate=False)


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
    elif expr.is_Function and not isinstance(expr, sympy.exp):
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


def from_sympy(expr: Any) -> Term:
    """The term for a sympy expression or relation, as sympy left it."""
    known: dict[Any, Term] = {}

    def convert(node: Any, depth: int) -> Term:
        if depth > MAX_DEPTH:
            raise InputError(f"too deep: a formula may nest {MAX_DEPTH} operations")
        if node not in known:
            if isinstance(node, sympy.Sum):
                known[node] = convert(node.function, depth + 1)
                for index, low, high in node.limits:
                    ends = convert(low, depth + 1), INF if high is sympy.oo else convert(high, depth + 1)
                    known[node] = make("sum", known[node], convert(index, depth + 1), *ends)
            elif node.is_Atom or isinstance(node, sympy.Indexed):
                known[node] = _from_atom(node)
            else:
                known[node] = _from_operation(node, [convert(arg, depth + 1) for arg in node.args])
        return known[node]

    return within_limits(convert(expr, 0))


def _from_atom(node: Any) -> Term:
    if isinstance(node, sympy.Indexed):
        return var(read_name(f"{node.base}_({','.join(map(str, node.indices))})"))
    if node.is_Symbol:
        return var(read_name(node.name) + (f"_{node.dummy_index}" if node.is_Dummy else ""))
    if node.is_Rational:
        return num(int(node.p), int(node.q))
    if node.is_Float:
        return binary_value(node._mpf_, node._prec)
    constants = {sympy.E: E, sympy.pi: PI, sympy.true: TRUE, sympy.false: FALSE}
    if node not in constants:
        raise InputError(
            f"unsupported: sympy's {node}; values are real and finite, and the constants e and pi"
        )
    return constants[node]


def _from_operation(node: Any, args: list[Term]) -> Term:
    if node.is_Add:
        order = dict(zip(node.args, args, strict=True))
        # sympy's own print order evaluates numbers, so only move a leading minus out of the way.
        first = next((arg for arg in node.args if not _has_minus(arg)), node.args[0])
        rest = list(args)
        rest.remove(order[first])
        return make("add", order[first], *rest)
    if node.is_Mul:
        return make("mul", *args)
    if node.is_Pow:
        return make("sqrt", args[0]) if node.exp is sympy.S.Half else make("pow", *args)
    if node.is_Relational:
        return make(node.rel_op, *args)
    if isinstance(node, sympy.And | sympy.Or):
        return all_of(args) if isinstance(node, sympy.And) else any_of(args)
    if isinstance(node, sympy.Not):
        return negate(args[0])
    if isinstance(node, sympy.UnevaluatedExpr):
        return args[0]
    name = type(node).__name__
    function = "Gamma" if name == "gamma" else calls.function_named(name)
    is_users = isinstance(node, sympy.core.function.AppliedUndef) and name != "kl"
    if function is None or is_users or (name == "zeta" and len(args) > 1):
        raise InputError(f"unsupported: sympy's {name}")
    return calls.apply(function, args)


def _has_minus(expr: Any) -> bool:
    return bool(expr.as_coeff_Mul()[0] < 0)


def assumptions(expr: Any) -> list[Term]:
    """What the symbols in `expr` were declared to be, as hypotheses."""
    facts = []
    for symbol in sorted((s for s in expr.free_symbols if s.is_Symbol), key=str):
        x = _from_atom(symbol)
        if symbol.is_real is None:  # only of a real symbol does sympy read negative=False as nonnegative
            symbol = sympy.Symbol(symbol.name, **symbol.assumptions0, real=True)
        unsupported = [
            k for k in ("prime", "composite", "irrational", "imaginary") if getattr(symbol, f"is_{k}")
        ]
        if unsupported or (symbol.is_rational and not symbol.is_integer):
            raise InputError(
                f"unsupported: the assumption that {symbol} is {(unsupported or ['rational'])[0]}"
            )
        if symbol.is_integer:
            facts.append(is_whole(x))
        if symbol.is_even or symbol.is_odd:
            facts.append(is_whole((x if symbol.is_even else x - 1) / 2))
        if symbol.is_noninteger:
            facts.append(negate(is_whole(x)))
        signs = [sign for name, sign in _SIGNS.items() if getattr(symbol, f"is_{name}")]
        facts += [rel(x, "==" if symbol.is_zero else sign, 0) for sign in signs[:1]]
    return facts
