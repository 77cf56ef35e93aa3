"""Floating-point values of a term over numpy arrays. They guide and illustrate; they never decide."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray

from ..kernel.ball import COMPARE, MAX_SUM_TERMS, pulse
from ..kernel.functions import FUNCTIONS
from ..kernel.terms import INF, ONE, RELATIONS, Term, fold, make

Floats = NDArray[np.float64]
LARGEST_GAMMA = 1e300  # `math.lgamma` raises where it overflows
_SERIES_TERMS = 4096  # an infinite sum has a value here only if it has settled by then


def evaluate(term: Term, values: Mapping[str, Any]) -> Floats:
    """The term at each point, with nan where it is undefined.

    >>> from ..kernel.terms import make, var
    >>> evaluate(make("sqrt", var("x")), {"x": np.array([4.0, -1.0])})
    array([ 2., nan])
    """
    with np.errstate(all="ignore"):
        return spread(Batch(values).value(term), values)


def satisfied(formula: Term, values: Mapping[str, Any]) -> NDArray[np.bool_]:
    """Where a formula is defined and true."""
    with np.errstate(all="ignore"):
        return spread(Batch(values).truth(formula), values)  # type: ignore[return-value]


def spread(result: Any, values: Mapping[str, Any]) -> Floats:
    """The result with an entry for each point, even if it is the same at all."""
    shapes = {np.shape(result), *map(np.shape, values.values())}
    shape = np.broadcast_shapes(*shapes) if len(shapes) > 1 else shapes.pop()
    return np.asarray(result) if np.shape(result) == shape else np.full(shape, result)


def as_float(number: Any) -> Any:
    return np.float64(float(arb(number)) if number.height_bits() > 1000 else int(number.p) / int(number.q))


class Batch:
    """Evaluation that shares subterms between calls. Use it under `np.errstate(all="ignore")`."""

    max_cells = sys.maxsize  # terms of one sum, over all points; beyond it the longest sums are nan

    def __init__(self, values: Mapping[str, Any], max_terms: int = MAX_SUM_TERMS) -> None:
        self.values = {name: np.asarray(v, dtype=float) for name, v in values.items()}
        self.memo: dict[Term, Any] = {}
        self.max_terms = max_terms

    def value(self, term: Term) -> Any:
        return fold(term, self.visit, self.memo)

    def truth(self, formula: Term) -> Any:
        if formula.op in RELATIONS:
            left, right = map(self.value, formula.args)
            return (left < right) | (left > right) if formula.op == "!=" else COMPARE[formula.op](left, right)
        both = formula.op == "and"
        return reduce(operator.and_ if both else operator.or_, map(self.truth, formula.args), np.bool_(both))

    def visit(self, node: Term, args: list[Any]) -> Any:
        op = node.op
        if op in _ARITHMETIC:
            return _ARITHMETIC[op](*args)
        if op == "var":
            return self.values[node.value]
        if op == "num":
            return as_float(node.value)
        if op == "sum":
            return self._sum(node)
        function = FUNCTIONS[op]
        if function.numpy:
            result = getattr(np, function.numpy)(*args)
            return _unless(args[0] == 0, result) if op.startswith("log") else result
        return _SPECIAL[op](*args) if op in _SPECIAL else _each(_by_arb(function.ball), *args)

    def summands(self, body: Term, values: Mapping[str, Any]) -> Any:
        return Batch(values, self.max_terms).value(body)

    def _sum(self, node: Term) -> Any:
        body, index, low, high = node.args
        scale, body = hoisted(body, index.value)
        total, factor = self.added(body, index, low, high, self.summands), self.value(scale)
        return total if scale is ONE else np.where(total == 0, 0, factor * total)

    def added(
        self,
        body: Term,
        index: Term,
        low: Term,
        high: Term,
        summands: Callable[[Term, Mapping[str, Any]], Any],
        settling: bool = True,
    ) -> Any:
        """The sum of what `summands` gives. If `settling`, a series has a value only once its terms fade."""
        first = self.value(low)
        last = first + min(_SERIES_TERMS, self.max_terms - 1) if high is INF else self.value(high)
        others = {name: self.values[name] for name in body.free - index.free}
        shape = np.broadcast_shapes(np.shape(first), np.shape(last), *(v.shape for v in others.values()))
        count = np.maximum(last - first + 1, 0)
        # Where the terms are the same at every point, one row of partial sums serves them all.
        width = np.broadcast_shapes(np.shape(first), *(v.shape for v in others.values()))
        width = (1,) * (len(shape) - len(width)) + width
        longest = min(self.max_terms, max(200, self.max_cells // max(math.prod(width), 1)))
        usable = (first == np.floor(first)) & (last == np.floor(last)) & (count <= longest)
        count = np.broadcast_to(np.where(usable, count, 0).astype(int), shape)
        result, carried, latest = np.zeros(shape), np.zeros(width), np.zeros(width)
        most, chunk = int(count.max(initial=0)), max(1, 250_000 // max(math.prod(width), 1))
        for start in range(0, most, chunk):
            pulse()
            steps = np.arange(start, min(start + chunk, most)).reshape(-1, *[1] * len(shape))
            terms = summands(body, {**others, index.value: first + steps})
            terms = np.broadcast_to(terms, (len(steps), *width))
            partial = carried + np.cumsum(terms, axis=0)
            row = np.clip(count - 1 - start, 0, len(steps) - 1)[None]
            result = np.where(count > start, np.take_along_axis(partial, row, axis=0)[0], result)
            carried, latest = partial[-1], terms[-1]
        if high is INF and settling:
            usable = usable & (np.abs(latest) * most <= 1e-14 * np.abs(result))
        return np.where(usable, result, np.nan)


def hoisted(body: Term, index: str) -> tuple[Term, Term]:
    """A summand as a factor that is free of the index, and the rest."""
    if index not in body.free:
        return body, ONE
    if body.op not in ("mul", "div"):
        return ONE, body
    fixed, moving = zip(*(hoisted(arg, index) for arg in body.args), strict=True)
    return make(body.op, *fixed), make(body.op, *moving)


def _unless(undefined: Any, result: Any) -> Any:
    return np.where(undefined, np.nan, result) if np.count_nonzero(undefined) else result


def _power(base: Any, power: Any) -> Any:
    if np.ndim(power) == 0 and power > 0:
        return _raised(base, float(power))
    if np.ndim(power) == 0 and power < 0:
        return _unless(base == 0, _raised(1 / base, -float(power)))
    return _unless(((base == 0) & (power < 0)) | np.isnan(base) | np.isnan(power), base**power)


def _raised(base: Any, power: float) -> Any:
    """A few products take less time than `pow`, which is slowest for a negative base."""
    if power in (2, 3, 4, 5, 6, 7, 8):
        half = _raised(base, power // 2)
        return half * half * base if power % 2 else half * half
    return base if power == 1 else np.sqrt(base) if power == 0.5 else base**power


def _each(function: Callable[..., float], *args: Any) -> Any:
    return np.asarray(np.frompyfunc(function, len(args), 1)(*args), dtype=float)


def _by_arb(ball: Any) -> Callable[..., float]:
    return lambda *args: float(ball(*map(arb, args)))


def _loggamma(x: Any) -> Any:
    return _each(math.lgamma, np.where((x > 0) & (x < LARGEST_GAMMA), x, np.nan))


def _whole(x: Any) -> Any:
    return np.where(x == np.floor(x), x, np.nan)


def _counted(logarithm: Any) -> Any:
    count = np.exp(logarithm)
    return np.where(count < 1e12, np.round(count), count)


def _binomial(n: Any, k: Any) -> Any:
    n, k = _whole(n), _whole(k)
    count = _counted(_loggamma(n + 1) - _loggamma(k + 1) - _loggamma(n - k + 1))
    return np.where((k < 0) | (k > n), 0 * n * k, count)


def _kl(p: Any, q: Any) -> Any:
    heads = np.where(p == 0, 0, p * np.where(p < q / 2, np.log(p / q), np.log1p((p - q) / q)))
    tails = np.where(p == 1, 0, (1 - p) * np.log1p((q - p) / (1 - q)))
    result = heads + tails
    return np.where((p >= 0) & (p <= 1) & (q >= 0) & (q <= 1) & np.isfinite(result), result, np.nan)


def _lambert(x: Any, lower: bool) -> Any:
    """A series at the branch point, or logarithms far from it, polished by Newton's method."""
    near = np.sqrt(2 * (math.e * x + 1)) * (-1 if lower else 1)
    far = np.log(-x) - np.log(-np.log(-x)) if lower else np.log1p(x)
    w = np.where(x < -0.25, -1 + near * (1 - near / 3 + 11 * near**2 / 72), far)
    for _ in range(6):
        better = w / (1 + w) * (1 + np.log(x / w))
        w = np.where((np.abs(near) > 1e-4) & (x != 0), better, w)
    return w


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": lambda *args: reduce(operator.add, args),
    "mul": lambda *args: reduce(operator.mul, args),
    "neg": operator.neg,
    "div": lambda a, b: _unless(b == 0, a / b),
    "pow": _power,
    "e": lambda: np.float64(math.e),
    "pi": lambda: np.float64(math.pi),
}
_SPECIAL: dict[str, Callable[..., Any]] = {
    "erf": lambda x: _each(math.erf, x),
    "erfc": lambda x: _each(math.erfc, x),
    "loggamma": _loggamma,
    "factorial": lambda n: _counted(_loggamma(_whole(n) + 1)),
    "binomial": _binomial,
    "kl": _kl,
    "W": lambda x: _lambert(x, lower=False),
    "Wm1": lambda x: _lambert(x, lower=True),
}
