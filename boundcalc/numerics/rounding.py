"""How far rounding may have moved a value that was computed in doubles. These are estimates, not enclosures.

`Screened` looks only at the least and greatest of each array, which costs next to nothing and clears most
formulas. Where it has a doubt, `Tracked` follows the error at each point.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..kernel.terms import Term
from .batch import LARGEST_GAMMA, Batch, hoisted

ULP = 2 * sys.float_info.epsilon  # of a basic operation or an elementary function, with a margin
TINY = 2 * sys.float_info.min  # what may have been lost in a result that underflows
_HUGE = sys.float_info.max
_SUMMING = 100 * ULP  # of up to a million terms, whose errors mostly cancel
_EXACT = frozenset({"neg", "abs", "min", "max", "floor", "ceil"})
_EXACT_IF_SHORT = frozenset({"var", "add", "mul", "div", "pow", "sqrt", "log2"})
# What can underflow, with the arguments that make it truly 0 when they are.
_FADING = {"mul": (), "div": (0,), "pow": (0,), "exp": (), "erfc": ()}
_PERIODIC = frozenset({"sin", "cos", "tan"})


class Doubt(Exception):
    """Some value may be off by more than the tolerance."""


def _sizes(values: Any) -> tuple[float, float]:
    """The least and the greatest absolute value. The least is 0 if the sign changes."""
    low, high = float(values.min()), float(values.max())
    return (low, high) if low > 0 else (-high, -low) if high < 0 else (0.0, max(high, -low))


def _over_least(error: float, result: Any) -> float:
    least, _ = _sizes(result)
    return error / least if least else math.inf


# The most by which each function multiplies a relative error, from its argument and its result.
_CONDITION: dict[str, Callable[[Any, Any], float]] = {
    **dict.fromkeys(("neg", "abs", "sqrt", "atan", "tanh", "erf"), lambda x, y: 1.0),
    **dict.fromkeys(("exp", "sinh", "cosh"), lambda x, y: 1 + _sizes(x)[1]),
    **dict.fromkeys(("log", "log2", "log10"), lambda x, y: _over_least(1.5, y)),
    **dict.fromkeys(("sin", "cos"), lambda x, y: _over_least(_sizes(x)[1], y)),
    "erfc": lambda x, y: 1 + 2 * _sizes(x)[1] ** 2 if _sizes(y)[0] > TINY else math.inf,
    "W": lambda x, y: 4.0 if x.min() > 0 else math.inf,
}


class Screened(Batch):
    """Raises `Doubt` unless one relative error, within the tolerance, serves for all points of each subterm.

    Use it under `np.errstate(all="raise")`, which reports overflow, underflow and poles for free.
    """

    def __init__(self, values: Mapping[str, Any], tolerance: float) -> None:
        super().__init__(values)
        self.tolerance = tolerance
        self.errors: dict[Term, float] = {}
        self._summand_error = 0.0

    def visit(self, node: Term, args: list[Any]) -> Any:
        result = super().visit(node, args)
        error = self._sum_error(node, result) if node.op == "sum" else self._error(node, args, result)
        if not error <= self.tolerance:
            raise Doubt
        self.errors[node] = error
        return result

    def summands(self, body: Term, values: Mapping[str, Any]) -> Any:
        inner = Screened(values, self.tolerance)
        terms = inner.value(body)
        if not terms.min() >= 0:  # they could cancel
            raise Doubt
        self._summand_error = max(self._summand_error, inner.errors[body])
        return terms

    def _sum_error(self, node: Term, result: Any) -> float:
        scale, _ = hoisted(node.args[0], node.args[1].value)
        return math.inf if np.isnan(result).any() else self._summand_error + self.errors[scale] + _SUMMING

    def _error(self, node: Term, args: list[Any], result: Any) -> float:
        op, errors = node.op, [self.errors[arg] for arg in node.args]
        if not args:
            is_lost = op == "num" and node.value and not TINY < abs(result) < _HUGE
            return math.inf if is_lost else ULP
        if op in ("mul", "div"):
            return sum(errors) + ULP * len(args)
        if op in ("min", "max"):
            return max(errors)
        if op == "add":
            if all(arg.min() >= 0 for arg in args):
                return max(errors) + ULP * len(args)
            lost = sum((error + ULP) * _sizes(arg)[1] for arg, error in zip(args, errors, strict=True))
            return _over_least(lost, result)
        if op == "pow":
            power = _sizes(args[1])[1]
            if node.args[1].op == "num" and node.args[1].value.q <= 2:  # an exact exponent
                return power * errors[0] + ULP
            least, most = _sizes(args[0])
            logarithm = max(-math.log(least), math.log(most)) if least else math.inf
            return power * (errors[0] + logarithm * errors[1]) + ULP
        if op == "kl":
            margin = min(min(arg.min(), 1 - arg.max()) for arg in args)  # from the edges, where it is steep
            slope = 2 * _sizes(args[0] - args[1])[1] / margin if margin > 0 else math.inf
            return _over_least(slope * (max(errors) + ULP), result) + ULP
        if op in ("floor", "ceil"):
            clearance = np.abs(args[0] - np.rint(args[0])).min()
            return 0.0 if clearance > errors[0] * _sizes(args[0])[1] else math.inf
        return _CONDITION[op](args[0], result) * errors[0] + ULP if op in _CONDITION else math.inf


class Tracked(Batch):
    """Keeps an absolute error for each point. It is infinite where the value says nothing.

    An operation is repeated with each argument moved by its error. That serves for every function, and finds
    jumps and the edges of domains too: ceil(7.000000000000001) is 8, but 7 just below. An argument that has
    overflowed is moved to the largest double, which shows that 1/inf is good and that 0*inf is not.
    Use it under `np.errstate(all="ignore")`.
    """

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self.errors: dict[Term, Any] = {}

    def visit(self, node: Term, args: list[Any]) -> Any:
        result = super().visit(node, args)
        error = self._sum_error(node, result) if node.op == "sum" else self._own(node, args, result)
        for place, arg in enumerate(node.args if args else ()):
            error = error + self._carried(node, args, place, self.errors[arg], result)
        self.errors[node] = error
        return result

    def _carried(self, node: Term, args: list[Any], place: int, error: Any, result: Any) -> Any:
        """How far the result moves when one argument moves by its error."""
        value = args[place]
        if not np.isinf(value).any() and (node.op in ("add", "neg") or not np.any(error)):
            return error
        is_lost = (error > 1) | np.isinf(value) if node.op in _PERIODIC else np.isinf(error)
        change = np.where(is_lost, np.inf, 0.0)
        # A smaller step would be lost in rounding.
        step = np.where((error > 0) & np.isfinite(value), np.maximum(error, ULP * np.abs(value)), error)
        for moved in (value - step, value + step):
            others = [*args[:place], np.clip(moved, -_HUGE, _HUGE), *args[place + 1 :]]
            other = Batch.visit(self, node, others)
            far = np.clip(other, -_HUGE, _HUGE) - np.clip(result, -_HUGE, _HUGE)
            same_kind = (np.isnan(other) == np.isnan(result)) & (np.isfinite(result) | ~(np.abs(far) > 0))
            change = np.fmax(change, np.where(same_kind, np.abs(far), np.inf))
        return change

    def _own(self, node: Term, args: list[Any], result: Any) -> Any:
        """The error that the operation itself adds."""
        op = node.op
        if op in _EXACT:
            return 0.0
        size = np.abs(result)
        if op == "num":
            is_exact = _is_short(result) and node.value.q <= 16
            return 0.0 if is_exact or np.isinf(size) else max(ULP * size, TINY)
        if op == "add" and len(args) > 2:
            size = sum(map(np.abs, args))
        elif op in ("factorial", "binomial"):  # they go through logarithms
            size = size * np.log(2 + np.abs(args[0])) * (2 + np.abs(args[0]))
        elif op == "kl":
            size = size + np.abs(args[0] - args[1])
        elif op in ("loggamma", "polygamma", "zeta", "W", "Wm1"):
            size = 8 * size + (op not in ("W", "zeta"))
        error = np.where(np.isfinite(size), ULP * size, 0.0)
        if op in _FADING:
            underflows = size < TINY
            for place in _FADING[op] if op != "mul" else range(len(args)):
                underflows = underflows & ((args[place] != 0) | (self.errors[node.args[place]] > 0))
            error = np.where(underflows, TINY, error)
        if op in ("loggamma", "factorial", "binomial"):
            error = np.where(args[0] >= LARGEST_GAMMA, np.inf, error)
        if op == "mul" and len(args) > 2:
            error = np.where(_leaves_range_midway(args), np.inf, error)
        if op in _EXACT_IF_SHORT and np.any(is_exact := _is_short(result) & (size != 0)):
            for arg in args:
                is_exact = is_exact & _is_short(arg)
            error = np.where(is_exact, 0.0, error)
        return error

    def _sum_error(self, node: Term, result: Any) -> Any:
        body, index, low, high = node.args
        scale, body = hoisted(body, index.value)

        def errors(body: Term, values: Mapping[str, Any]) -> Any:
            inner = Tracked(values)
            return _SUMMING * np.abs(inner.value(body)) + inner.errors[body]

        lost = self.added(body, index, low, high, errors, settling=False) * np.abs(self.value(scale))
        lost = lost + np.abs(result) * np.nan_to_num(self.errors[scale] / np.abs(self.value(scale)))
        for end in (low, high):
            lost = np.where(self.errors.get(end, 0) > 0, np.inf, lost)
        return np.where(np.isnan(lost + result), np.inf, lost)


def _is_short(values: Any) -> Any:
    """Whether a number has so few bits that arithmetic on it is exact: a multiple of 1/16 below 2^44."""
    scaled = values * 16
    return (scaled == np.rint(scaled)) & (np.abs(scaled) < 2.0**48)


def _leaves_range_midway(factors: list[Any]) -> Any:
    """Where a partial product overflows or underflows, and a later factor could bring it back."""
    partial, lost = factors[0], False
    for factor, rest in zip(factors[1:-1], factors[2:], strict=True):
        before, partial = partial, partial * factor
        overflows = np.isinf(partial) & np.isfinite(before) & np.isfinite(factor)
        lost = lost | overflows | (np.abs(partial) < TINY) & (before != 0) & (factor != 0) & (rest != 0)
    return lost
