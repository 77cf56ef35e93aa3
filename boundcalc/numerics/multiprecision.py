"""A term's value in mpmath, at a precision of our own so that the user's is untouched.

Arithmetic runs on mpmath's raw tuples, which are quicker than its number objects.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import compress
from typing import Any

import mpmath
from flint import arb, ctx, fmpq
from mpmath import libmp

from ..kernel.functions import FUNCTIONS
from ..kernel.ground import enclose
from ..kernel.terms import INF, Term, fold, num, substitute
from .reals import Raw, raw, raw_fraction

_SUMMED_TERMS = 2_000  # a longer sum is left to Arb alone
_local = threading.local()


def approximate(term: Term, at: Mapping[str, Any], bits: int, parts: Mapping[Term, Any]) -> Raw:
    """The value at a point of `fmpq`s. The term must be defined there; no digit is guaranteed.

    `parts` may hold values of subterms. Only those that are fractions by plain arithmetic are taken from it.
    """
    walk = _Walk(bits, at)
    for part in _arithmetic_parts(term) if parts else ():
        if type(number := parts.get(part)) is fmpq:
            walk.memo[part] = raw_fraction(number, bits)
    return walk.value(term)


@lru_cache(maxsize=128)
def _arithmetic_parts(term: Term) -> tuple[Term, ...]:
    """The largest proper subterms that need only the four operations and powers by a written integer."""
    found: dict[Term, None] = {}

    def is_arithmetic(node: Term, args: list[bool]) -> bool:
        is_whole_power = node.op == "pow" and node.args[1].op == "num" and node.args[1].value.q == 1
        if (node.op in _ARITHMETIC or is_whole_power) and all(args):
            return True
        found.update(dict.fromkeys(compress(node.args, args)))
        return False

    fold(term, is_arithmetic)
    return tuple(found)


class _Walk:
    def __init__(self, bits: int, at: Mapping[str, Any], terms: int = _SUMMED_TERMS) -> None:
        self.bits, self.at, self.terms = bits, at, terms
        self.memo: dict[Term, Raw] = {}

    def value(self, term: Term) -> Raw:
        return fold(term, self._visit, self.memo)

    def _visit(self, node: Term, args: list[Raw]) -> Any:
        op, bits = node.op, self.bits
        # Rounding may carry an argument past the edge of its domain. The general route takes real parts.
        if op in _DIRECT and not (op in ("log", "sqrt", "pow") and args[0][0]):
            return _DIRECT[op](*args, bits)
        if op == "add":
            return libmp.mpf_sum(args, bits)
        if op == "mul":
            product = args[0]
            for factor in args[1:]:
                product = libmp.mpf_mul(product, factor, bits)
            return product
        if op == "num" or op == "var":
            return raw_fraction(node.value if op == "num" else self.at[node.value], bits)
        return self._sum(node) if op == "sum" else self._general(node, args)

    def _general(self, node: Term, raw_args: list[Raw]) -> Any:
        if not hasattr(_local, "context"):
            _local.context = mpmath.MPContext()
        mp, op = _local.context, node.op
        if mp.prec != self.bits:
            mp.prec = self.bits
        args = list(map(mp.make_mpf, raw_args))
        if op in ("floor", "ceil") and _is_whole(mp, args[0]):
            return self._from_kernel(node)  # only exact reasoning settles a tie
        if op in _OWN:
            result = _OWN[op](mp, *args)
        elif FUNCTIONS[op].mpmath:
            result = getattr(mp, FUNCTIONS[op].mpmath)(*args)
        elif definition := FUNCTIONS[op].definition:
            return self.value(definition(*node.args))
        else:
            return self._from_kernel(node)
        return result.real._mpf_

    def _from_kernel(self, node: Term) -> Raw:
        closed = substitute(node, {name: num(number) for name, number in self.at.items()})
        with ctx.workprec(self.bits):
            return raw(arb(enclose(closed, self.bits)))

    def _sum(self, node: Term) -> Any:
        body, index, low, high = node.args
        if high is INF:
            return self._from_kernel(node)
        first, last = (int(libmp.to_int(self.value(end), libmp.round_nearest)) for end in (low, high))
        if last - first >= self.terms:
            return self._from_kernel(node)
        share = self.terms // max(1, last - first + 1)
        walks = (_Walk(self.bits, {**self.at, index.value: fmpq(k)}, share) for k in range(first, last + 1))
        return libmp.mpf_sum([walk.value(body) for walk in walks], self.bits)


def _binomial(mp: Any, n: Any, k: Any) -> Any:
    n, k = mp.nint(n), mp.nint(k)
    return mp.binomial(n, k) if 0 <= k <= n else mp.zero


def _is_whole(mp: Any, x: Any) -> Any:
    return mp.almosteq(x, mp.nint(x), mp.ldexp(1, -mp.prec // 2))


def _kl(p: Raw, q: Raw, bits: int) -> Any:
    terms = []
    for a, b in (p, q), (libmp.mpf_sub(libmp.fone, p, bits), libmp.mpf_sub(libmp.fone, q, bits)):
        if a != libmp.fzero:  # the size of the ratio, since rounding may carry it below 0
            terms.append(
                libmp.mpf_mul(a, libmp.mpf_log(libmp.mpf_abs(libmp.mpf_div(a, b, bits)), bits), bits)
            )
    return libmp.mpf_sum(terms, bits)


_ARITHMETIC = frozenset({"num", "var", "add", "mul", "neg", "div"})
_DIRECT: dict[str, Callable[..., Raw]] = {
    **{
        op: getattr(libmp, f"mpf_{op}")
        for op in ("e", "pi", "neg", "abs", "div", "pow", "log", "exp", "sqrt")
    },
    "min": lambda x, y, _: y if libmp.mpf_lt(y, x) else x,
    "max": lambda x, y, _: y if libmp.mpf_gt(y, x) else x,
    "kl": _kl,
}
_OWN: dict[str, Callable[..., Any]] = {
    "pow": lambda mp, x, y: x ** (mp.nint(y) if _is_whole(mp, y) else y),
    "binomial": _binomial,
    "polygamma": lambda mp, order, x: mp.psi(int(mp.nint(order)), x),
    "Wm1": lambda mp, x: mp.lambertw(x, -1),
}
