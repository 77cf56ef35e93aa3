"""Enclosures of integrals with no variables, to about the working precision.

Arb integrates over a segment on which the integrand is bounded. A singular end a is sent to infinity by
x = a + w/y, and each ray is cut where its envelope shows that what is left is negligible.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flint import acb, arb, ctx, fmpq

from ..ball import Number
from ..errors import Undecided
from ..terms import INF, ONE, ZERO, Term, num, replace, substitute, subterms
from .analytic import Function, integrand
from .envelopes import Ray
from .logarithmic import in_logarithm

Numbers = Callable[[Term], Number]

_GUARD_BITS = 12
_CALLS_PER_BIT = 400
_HALVINGS_PER_BIT = 20
_DIRECT = 256  # a ray that is cut past this is integrated in the logarithm of its variable
_STARTS = (3, 4, 5, 6, 7, 8, 11, 14, 18, 24)  # powers of 2
_LONGEST = 40  # the cut is at most 2^(this many times the precision)


def enclose_integral(node: Term, number: Numbers) -> Any:
    body, x, low, high = node.args
    if low is -INF and high is INF:
        return _ray(body, x, ZERO, number) + _ray(substitute(body, {x.value: -x}), x, ZERO, number)
    if high is INF:
        return _ray(body, x, low, number)
    if low is -INF:
        return _ray(substitute(body, {x.value: -x}), x, -high, number)
    return _segment(body, x, low, high, number)


def _tolerance(function: Function, at: Any) -> Any:
    """Absolute, but in keeping with an integrand that is small throughout."""
    size = abs(function(acb(at), False))
    return (size.lower() if 0 < size < 1 else arb(1)) * arb(2) ** (_GUARD_BITS - ctx.prec)


def _by_arb(function: Function, a: Any, b: Any, tolerance: Any, lost: int = 0) -> Any:
    relative = arb(2) ** (_GUARD_BITS + lost - ctx.prec)
    limit = _CALLS_PER_BIT * ctx.prec
    result = acb.integral(
        function, a, b, rel_tol=relative, abs_tol=tolerance, eval_limit=limit, use_heap=True
    )
    if not result.is_finite():
        raise Undecided("the integrand is not seen to be bounded")
    return result.real


def _bounded(body: Term, x: Term, a: Any, b: Any, number: Numbers, tolerance: Any, lost: int = 0) -> Any:
    """Arb is slow to close in on a kink, so each stretch between kinks is given its own branch."""
    kink = next((node for node in subterms(body) if node.op in ("abs", "min", "max") and node.free), None)
    if kink is not None and a < b:
        first, second = kink.args[0], -kink.args[0] if kink.op == "abs" else kink.args[1]
        if stretches := _stretches(integrand(first - second, x, number), a, b):
            larger, smaller = (second, first) if kink.op == "min" else (first, second)
            result = arb(0)
            for low, high, sign in stretches:
                if sign:
                    branch = replace(body, {kink: larger if sign > 0 else smaller})
                    result += _bounded(branch, x, low, high, number, tolerance, lost)
                else:
                    result += _by_arb(integrand(body, x, number), low, high, tolerance, lost)
            return result
    return _by_arb(integrand(body, x, number), a, b, tolerance, lost)


def _stretches(gap: Function, a: Any, b: Any) -> list[tuple[Any, Any, int]]:
    """The segment in pieces, each with the sign of a function on it, or 0. Empty if that takes too long."""
    found: list[tuple[Any, Any, int]] = []
    waiting, sliver = [(a, b)], (b - a) * arb(2) ** (_GUARD_BITS - ctx.prec)
    for _ in range(_HALVINGS_PER_BIT * ctx.prec):
        low, high = waiting.pop()
        value, middle = gap(acb(low.union(high)), False), ((low + high) / 2).mid()
        sign = 0 if not value.is_finite() else 1 if value.real > 0 else -1 if value.real < 0 else 0
        if not sign and high - low > sliver and low < middle < high:
            waiting += [(middle, high), (low, middle)]
            continue
        found.append((found.pop()[0] if found and found[-1][2] == sign else low, high, sign))
        if not waiting:
            return found
    return []


def _segment(body: Term, x: Term, low: Term, high: Term, number: Numbers, tolerance: Any = None) -> Any:
    a, b = arb(number(low)), arb(number(high))
    if low is high or (a - b).is_zero():
        return arb(0)
    function = integrand(body, x, number)
    tolerance = tolerance or _tolerance(function, (3 * a + 4 * b) / 7) * abs(b - a).min(arb(1)).upper()
    is_singular = [_is_singular(function, end) for end in (a, b)]
    if not any(is_singular):
        return _bounded(body, x, a, b, number, tolerance)
    if not (a < b or a > b):
        raise Undecided("the ends of an integral cannot be told apart")
    middle = (low + high) / 2 if all(is_singular) else high if is_singular[0] else low
    parts = arb(0)
    for end, sign, singular in zip((low, high), (1, -1), is_singular, strict=True):
        if singular:
            width = middle - end
            moved = substitute(body, {x.value: end + width / x}) * width / x**2
            parts += sign * _from_one(moved, x, number, tolerance)
    return parts


def _is_singular(function: Function, end: Any) -> bool:
    """A kink at an end is no harm, but a root there slows Arb down, as a pole stops it."""
    return not function(acb(end), True).is_finite()


def _ray(body: Term, x: Term, low: Term, number: Numbers) -> Any:
    function, a = integrand(body, x, number), arb(number(low))
    if not a.abs_upper() < 2**1000:
        raise Undecided("an end of an integral is too large")
    start = max(1, int(a.upper().ceil().unique_fmpz()) + _is_singular(function, a))
    tolerance = _tolerance(function, start + fmpq(1, 7))
    head = _segment(body, x, low, num(start), number, tolerance)
    moved = body if start == 1 else substitute(body, {x.value: start * x}) * start
    return head + _from_one(moved, x, number, tolerance)


def _cut(body: Term, x: Term, number: Numbers, tolerance: Any) -> tuple[int, Any]:
    """`(k, bound)`: past 2^k, the integral of |body| is at most the bound, which is within the tolerance.

    Values at a few points suggest where to start. An envelope from there on says how much farther to go.
    """
    function = integrand(body, x, number)
    k = next((k for k in _STARTS if abs(function(acb(2**k), False)) * 2 ** (k + 4) < tolerance), _STARTS[-1])
    while k <= 2 * ctx.prec:
        with suppress(Undecided), ctx.workprec(64):
            bound, decay = Ray(x, fmpq(2) ** k).tail(body)
            if bound < tolerance:
                return k, bound
            farther = (bound / tolerance).log() / (decay * arb(2).log())
            if farther < _LONGEST * ctx.prec:
                more = int(float(farther)) + 1
                return k + more, (bound * arb(2) ** (-decay * more)).upper()
        k *= 3
    raise Undecided("the integrand is not seen to fall fast enough")


def _from_one(body: Term, x: Term, number: Numbers, tolerance: Any, again: bool = True) -> Any:
    """The integral from 1 to infinity."""
    try:
        k, bound = _cut(body, x, number, tolerance)
    except Undecided:
        if not again:
            raise
        # What falls like 1/(x*log(x)^2) falls like a power of log(x).
        slower = in_logarithm(body, x)
        head = _segment(slower, x, ZERO, ONE, number, tolerance)
        return head + _from_one(slower, x, number, tolerance, again=False)
    rest = arb(0, bound)
    if 2**k <= _DIRECT:
        return rest + _bounded(body, x, arb(1), arb(2**k), number, tolerance)
    slower = in_logarithm(body, x)
    # Far out, a + 2^-k may have to be told from a.
    function = integrand(slower, x, number)
    lost = 0 if all(function(acb(k * share), False).rad() < tolerance for share in (0.3, 0.7)) else k
    with ctx.workprec(ctx.prec + lost):
        return rest + _bounded(slower, x, arb(0), k * arb(2).log(), number, tolerance, lost)
