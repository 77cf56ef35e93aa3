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
from ..terms import INF, ONE, ZERO, Term, num, substitute
from .analytic import Function, integrand
from .envelopes import Ray
from .logarithmic import in_logarithm

Numbers = Callable[[Term], Number]

_GUARD_BITS = 12
_CALLS_PER_BIT = 400
_DIRECT = 256  # a ray that is cut past this is integrated in the logarithm of its variable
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


def _segment(body: Term, x: Term, low: Term, high: Term, number: Numbers, tolerance: Any = None) -> Any:
    a, b = arb(number(low)), arb(number(high))
    if low is high or (a - b).is_zero():
        return arb(0)
    function = integrand(body, x, number)
    tolerance = tolerance or _tolerance(function, (3 * a + 4 * b) / 7) * abs(b - a).min(arb(1)).upper()
    is_singular = [_is_singular(function, end) for end in (a, b)]
    if not any(is_singular):
        return _by_arb(function, a, b, tolerance)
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


def _cut(body: Term, x: Term, tolerance: Any) -> tuple[int, Any]:
    """`(k, bound)`: past 2^k, the integral of |body| is at most the bound, which is within the tolerance."""
    k, earlier = 3, None
    while k <= _LONGEST * ctx.prec:
        step = k
        with suppress(Undecided), ctx.workprec(64):
            bound = Ray(x, fmpq(2) ** k).total_size(body)
            if bound < tolerance:
                return k, bound
            if earlier is not None and bound < earlier[1]:  # go on at the rate seen, but never by a leap
                rate = (earlier[1] / bound).log() / (k - earlier[0])
                ahead = float((bound / tolerance).log() / rate) * 1.02 + 1
                step = int(min(ahead, 8 * k if rate < 4 else 1 + k // 4))
            elif k < 8:
                step = 1
            earlier = k, bound
        if earlier is None and k > ctx.prec:
            break
        k += step
    raise Undecided("the integrand is not seen to fall fast enough")


def _from_one(body: Term, x: Term, number: Numbers, tolerance: Any, again: bool = True) -> Any:
    """The integral from 1 to infinity."""
    try:
        k, bound = _cut(body, x, tolerance)
    except Undecided:
        if not again:
            raise
        # What falls like 1/(x*log(x)^2) falls like a power of log(x).
        slower = in_logarithm(body, x)
        head = _segment(slower, x, ZERO, ONE, number, tolerance)
        return head + _from_one(slower, x, number, tolerance, again=False)
    rest = arb(0, bound)
    if 2**k <= _DIRECT:
        return rest + _by_arb(integrand(body, x, number), 1, 2**k, tolerance)
    with ctx.workprec(ctx.prec + k):  # so that a + 2^-k can be told from a
        function = integrand(in_logarithm(body, x), x, number)
        return rest + _by_arb(function, 0, k * arb(2).log(), tolerance, lost=k)
