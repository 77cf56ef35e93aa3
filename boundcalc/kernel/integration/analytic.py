"""A real term as a function of a complex ball, for Arb's integrator.

The function is not finite unless the term is analytic on the ball. So where the integrator succeeds, every
logarithm, root and quotient is within its real domain along the whole path.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from flint import acb, arb, fmpq

from ..ball import Number, pulse
from ..calculus import defined
from ..errors import Undecided
from ..functions import FUNCTIONS, exp, log
from ..interval import Box, Interval
from ..terms import HALF, E, Term, make
from .envelopes import is_true_on

Function = Callable[[Any, bool], Any]  # the flag asks for analyticity, which a kink lacks

_NAN = acb("nan")
_PULSE_EVERY = 16  # calls, which take about as long as a turn of the kernel's other loops

_MEROMORPHIC = {
    name: getattr(acb, name)
    for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc", "zeta")
}
_CUT: dict[str, Callable[[Any], Any]] = {
    "log": lambda z: z.log(True),
    "sqrt": lambda z: z.sqrt(True),
    "atan": lambda z: z.atan() if z.real != 0 or abs(z.imag) < 1 else _NAN,
    "asin": lambda z: z.asin() if abs(z.real) < 1 else _NAN,
    "loggamma": lambda z: z.lgamma() if z.real > 0 else _NAN,
    "W": lambda z: z.lambertw() if z.real > -1 / arb.const_e() else _NAN,
}
_KINKED: dict[str, Function] = {"abs": acb.real_abs, "floor": acb.real_floor, "ceil": acb.real_ceil}


def integrand(term: Term, x: Term, number: Callable[[Term], Number]) -> Function:
    """`number` gives the value of a subterm that is free of x."""
    function, calls = _compiled(term, x, number), 0

    def value(z: Any, analytic: bool) -> Any:
        nonlocal calls
        calls += 1
        if not calls % _PULSE_EVERY:
            pulse()
        result = function(z, analytic)
        return result if analytic or result.is_finite() else _on_the_line(term, x, z)

    return value


def _on_the_line(term: Term, x: Term, z: Any) -> Any:
    """Where a bound on a real segment is enough, as at the kink of sqrt(abs(x)), intervals may give it."""
    if not z.imag.is_zero() or not z.is_finite():
        return _NAN
    try:
        box = Box({x.value: Interval(z.real.lower(), z.real.upper())})
        if (
            all(is_true_on(box, condition) for condition in defined(term))
            and (span := box.enclose(term)).bounded
        ):
            return acb(span.low.union(span.high))
    except Undecided:
        pass
    return _NAN


def _compiled(node: Term, x: Term, number: Callable[[Term], Number]) -> Function:
    op, args = node.op, node.args
    if not node.free:
        constant = acb(number(node))
        return lambda z, flag: constant
    if node is x:
        return lambda z, flag: z
    if (equal := _simpler(node)) is not None:
        return _compiled(equal, x, number)
    if op not in ("add", "mul", "div", "neg", "pow", *_MEROMORPHIC, *_CUT, *_KINKED):
        raise Undecided(f"{op} cannot be integrated numerically")
    first = _compiled(args[0], x, number)
    if op == "pow":
        power = number(args[1])
        if type(power) is fmpq and power.q == 1:
            return _whole_power(first, int(power))
        exponent = acb(power)
        return lambda z, flag: (first(z, flag).log(True) * exponent).exp()
    if op in ("add", "mul", "div"):
        second = _compiled(args[1] if len(args) == 2 else make(op, *args[1:]), x, number)
        combine = {"add": operator.add, "mul": operator.mul, "div": operator.truediv}[op]
        if not args[0].free:  # the commonest case, with one call fewer
            fixed = first(None, False)
            return lambda z, flag: combine(fixed, second(z, flag))
        return lambda z, flag: combine(first(z, flag), second(z, flag))
    if op == "neg":
        return lambda z, flag: -first(z, flag)
    if op in _KINKED:
        kinked = _KINKED[op]
        return lambda z, flag: kinked(w, flag) if (w := first(z, flag)).is_finite() else _NAN
    apply = _MEROMORPHIC.get(op) or _CUT[op]
    # Arb gives sin(nan) a finite enclosure, which would hide a pole.
    return lambda z, flag: apply(w) if (w := first(z, flag)).is_finite() else _NAN


def _whole_power(base: Function, power: int) -> Function:
    if power == 2:
        return lambda z, flag: (w := base(z, flag)) * w
    return lambda z, flag: w**power if (w := base(z, flag)).is_finite() else _NAN


def _simpler(node: Term) -> Term | None:
    op, args = node.op, node.args
    if op == "pow" and args[1].free:
        return exp(args[1] if args[0] is E else args[1] * log(args[0]))
    if op == "pow" and args[1] is HALF:
        return make("sqrt", args[0])
    if op in ("min", "max"):
        gap = make("abs", args[0] - args[1])
        return (args[0] + args[1] + (gap if op == "max" else -gap)) / 2
    if op == "kl":
        p, q = args
        return p * (log(p) - log(q)) + (1 - p) * (log(1 - p) - log(1 - q))
    definition = FUNCTIONS[op].definition if op in FUNCTIONS and op not in (*_MEROMORPHIC, *_CUT) else None
    return definition(*args) if definition else None
