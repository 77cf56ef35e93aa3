"""Enclosures of infinite sums with no variables, to about the working precision."""

from __future__ import annotations

from contextlib import suppress
from math import factorial
from typing import Any

from flint import arb, ctx, fmpq

from ..ball import Point, pulse
from ..calculus import defined, derivative, smooth
from ..context import EMPTY
from ..errors import Undecided
from ..terms import INF, Term, make, num, replace, substitute, subterms
from .envelopes import Ray
from .quadrature import Numbers, enclose_integral

_GUARD_BITS = 12
_FEWEST_TERMS = 32
_TERMS_PER_BIT = 4  # added up before Euler-Maclaurin takes over; each derivative then gains about 8 bits
_MOST_DERIVATIVES, _LARGEST_DERIVATIVE = 200, 20_000


def enclose_series(node: Term, number: Numbers) -> Any:
    body, k, low, _ = node.args
    first = number(low)
    if type(first) is not fmpq or first.q != 1:
        raise Undecided("the first index of a series is not known to be whole")
    body = substitute(body, {k.value: k + num(first - 1)}) if first != 1 else body
    partial, count, tolerance = arb(0), 0, None
    while count < _TERMS_PER_BIT * ctx.prec:
        stop = max(2 * count, _FEWEST_TERMS)
        for index in range(count + 1, stop + 1):
            pulse()
            partial += Point({k.value: fmpq(index)}).value(body)
        count = stop
        tolerance = (abs(partial).upper() if partial != 0 else arb(1)) * arb(2) ** (_GUARD_BITS - ctx.prec)
        with suppress(Undecided):
            if (bound := Ray(k, fmpq(count), whole=True).tail(body)[0]) < tolerance:
                return partial + arb(0, bound)
    return partial + _after(body, k, count, tolerance, number)


def _after(body: Term, k: Term, count: int, tolerance: Any, number: Numbers) -> Any:
    """The terms after an even count. Alternating ones are taken in pairs, whose integral telescopes."""
    signs = [node for node in subterms(body) if _is_sign(node, k)]
    if not signs:
        integral = enclose_integral(make("integral", body, k, num(count + 1), INF), number)
        return integral + _euler_maclaurin(body, k, count + 1, tolerance)
    ray = Ray(k, fmpq(count), whole=True)
    odd, even = (
        replace(body, {node: substitute(node, {k.value: num(parity)}) for node in signs}) for parity in (1, 0)
    )
    factor, power = Ray(k, fmpq(count)).envelope(odd)
    if ray.context.normal(odd + even) or not (factor.bounded and power.high < 0):
        raise Undecided("the terms are not seen to alternate and fall")
    pair = substitute(odd, {k.value: 2 * k + 1}) - substitute(odd, {k.value: 2 * k + 2})
    integral = enclose_integral(make("integral", odd, k, num(count + 1), num(count + 2)), number) / 2
    return integral + _euler_maclaurin(pair, k, count // 2, tolerance)


def _is_sign(node: Term, k: Term) -> bool:
    """Whether it is (-1)^(k + c), for a whole c."""
    if node.op != "pow" or node.args[0].free or not node.args[1].free:
        return False
    shift = EMPTY.normal(node.args[1] - k).constant
    return (
        EMPTY.normal(node.args[0]).constant == -1
        and shift is not None
        and shift.q == 1
        and not defined(node.args[1])
    )


def _euler_maclaurin(body: Term, k: Term, start: int, tolerance: Any) -> Any:
    """The sum from `start` on, less the integral, which converges.

    After the term with B(2j), what is left is at most |B(2j)|/(2j)! times the integral of |f^(2j)|.
    """
    ray, there = Ray(k, fmpq(start)), Point({k.value: fmpq(start)})
    if not all(map(ray.shows, (*defined(body), *smooth(body, k.free)))):
        raise Undecided("the terms are not seen to be smooth")
    correction, slope = arb(there.value(body)) / 2, body
    for order in range(1, _MOST_DERIVATIVES):
        earlier, slope = slope, ray.context.normal(derivative(slope, k.value)).term
        if slope.size > _LARGEST_DERIVATIVE or not all(map(ray.shows, smooth(slope, k.free))):
            break
        if order % 2 == 0:
            weight = fmpq.bernoulli(order) / factorial(order)
            correction -= (step := weight * there.value(earlier))
            if (
                abs(step) < tolerance * 2**_GUARD_BITS
                and (bound := abs(weight) * ray.tail(slope)[0]) < tolerance
            ):
                return correction + arb(0, bound.upper())
    raise Undecided("the series converges too slowly")
