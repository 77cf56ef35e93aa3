"""Antiderivatives from sympy, for integrands that the few rules of our own do not cover."""

from __future__ import annotations

import sys
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

from ...kernel.context import Context
from ...kernel.errors import InputError
from ...kernel.interval import POSITIVE
from ...kernel.poly import atom_poly
from ...kernel.terms import Term, var
from ...syntax import from_sympy, to_sympy
from ..budget import Budget

_CALLS_PER_WORK, _MOST_WORK = 1000, 500


class _Interrupted(BaseException):
    """No handler within sympy catches it."""


def sympy_primitive(inside: Context, body: Term, x: Term, budget: Budget) -> Term | None:
    """sympy has no time limit of its own, so its function calls are counted."""
    import sympy

    calls = 0

    def count(frame: FrameType, *_: Any) -> None:
        nonlocal calls
        # A generator may be being closed, and then Python prints the exception, drops it and stops tracing.
        if frame.f_code.co_flags & CO_GENERATOR or frame.f_globals.get("__name__", "")[:5] != "sympy":
            return
        calls += 1
        if not calls % _CALLS_PER_WORK:
            budget.spend(1)
            if budget.exhausted or calls > _CALLS_PER_WORK * _MOST_WORK:
                raise _Interrupted

    try:
        given = to_sympy(body)
    except InputError:
        return None
    signed = {
        old: sympy.Symbol(
            old.name, positive=inside.sign(atom_poly(var(old.name))) == POSITIVE or None, real=True
        )
        for old in given.free_symbols
    }
    variable = next((new for new in signed.values() if new.name == x.value), sympy.Symbol(x.value))
    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        found = sympy.integrate(given.xreplace(signed).doit(), variable, conds="none", meijerg=False)
    except (_Interrupted, Exception):  # it raises errors of every kind on what it cannot do
        return None
    finally:
        sys.settrace(tracer)
    # The arctangent's limit at an end is seen to be pi/2, where asin(1) would stay as it is.
    found = found.replace(sympy.asin, lambda u: sympy.atan(u / sympy.sqrt(1 - u**2)))
    try:
        return None if found.has(sympy.Integral, sympy.I, sympy.Piecewise) else from_sympy(found)
    except InputError:
        return None
