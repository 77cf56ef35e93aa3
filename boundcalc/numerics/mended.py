"""Values for a table or a plot: in doubles, and again in Arb where doubles spoil them."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial, reduce
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from ..kernel.ball import COMPARE, Number, value, watched
from ..kernel.context import EMPTY
from ..kernel.errors import TooLarge, Undecided, Undefined
from ..kernel.functions import SCALAR
from ..kernel.ground import enclose
from ..kernel.terms import INF, RELATIONS, Term, num, substitute, subterms
from .batch import Batch, Floats, as_float, spread
from .rounding import TINY, Doubt, Screened, Tracked

Mask = NDArray[np.bool_]

TOLERANCE = 1e-8  # the relative error that a value may keep, which is well past the digits of a table
_FEW_POINTS, _FINE_TOLERANCE = 1000, 1e-12  # so few can all be mended in a moment
NEGLIGIBLE = 1e-290  # a value that is certainly smaller than this needs no digits
_SIGN_TOLERANCE = 0.1
_PRECISIONS = (128, 512, 2048)
_INTEGRATING_PRECISIONS = (64, 160)
_GOOD_BITS = 48
_LONG_DECIMAL, _SHORT, _SMALL_DENOMINATOR = 15, 2**20, 10**4
_INVISIBLE = 1e-320  # a double has no digits left here


@dataclass
class Values:
    """`numbers` is nan where there is no value, and where it is `unknown`; `unsettled` counts the causes."""

    numbers: Floats
    negligible: Mask | None = None  # smaller than NEGLIGIBLE, and with no reliable digit
    unknown: Mask | None = None
    unsettled: Counter[str] = field(default_factory=Counter)


class Mender:
    """Evaluates terms over arrays. All its work in Arb shares one allowance of seconds.

    A double stands for the decimal that it prints as, so 0.07*n is 7 at n = 100.

    >>> from ..syntax import parse_term
    >>> Mender(10).values(parse_term("ceil(0.07*n)"), {"n": np.array([99, 100, 101])}).numbers
    array([7., 7., 8.])
    """

    def __init__(self, seconds: float) -> None:
        self.allowed = self.left = seconds
        self._constants: dict[float, Screened] = {}  # by tolerance; they serve each chunk of a long sweep

    def values(self, term: Term, points: Mapping[str, Any], wanted: Any = True) -> Values:
        """Only points that are `wanted` are computed again."""
        return self._values(term, points, wanted, for_sign=False)

    def truth(self, formula: Term, points: Mapping[str, Any], wanted: Any = True) -> tuple[Any, Any]:
        """Where a formula has a value and is true, and where that could not be settled."""
        if formula.op in ("and", "or"):
            both = formula.op == "and"
            parts = [self.truth(part, points, wanted) for part in formula.args]
            join: Any = np.logical_and if both else np.logical_or
            true = reduce(join, (true for true, _ in parts), np.bool_(both))
            return true, reduce(join, (true | unknown for true, unknown in parts), np.bool_(both)) & ~true
        if formula.op not in RELATIONS:
            return np.bool_(False), np.bool_(True)
        if all(map(_rounds_in_order, formula.args)):
            return Batch(points).truth(formula), np.bool_(False)
        gap = self._values(formula.args[0] - formula.args[1], points, wanted, for_sign=True)
        true = COMPARE[formula.op](gap.numbers, 0) & ~np.isnan(gap.numbers)
        return true, np.bool_(False) if gap.unknown is None else gap.unknown

    def _values(self, term: Term, points: Mapping[str, Any], wanted: Any, for_sign: bool) -> Values:
        tolerance = _FINE_TOLERANCE if max(map(np.size, points.values())) <= _FEW_POINTS else TOLERANCE
        tolerance = _SIGN_TOLERANCE if for_sign else tolerance
        numbers, errors = np.nan, np.inf
        if suits_doubles(term):
            with suppress(Doubt, FloatingPointError, OverflowError), np.errstate(all="raise"):
                return Values(spread(self._screened(term, points, tolerance), points))
            with np.errstate(all="ignore"):
                tracked = Tracked(points)
                numbers, errors = tracked.value(term), tracked.errors[term]
        shape = np.broadcast_shapes(*map(np.shape, points.values()))
        with np.errstate(all="ignore"):
            spoilt = np.broadcast_to(np.isinf(errors) | (errors > tolerance * np.abs(numbers)), shape)
            negligible = spoilt & (np.abs(numbers) + errors < NEGLIGIBLE) & (not for_sign)
        found = Values(np.array(np.broadcast_to(numbers, shape), float), negligible, np.zeros(shape, bool))
        found.numbers[negligible] = 0
        arrays = {name: np.broadcast_to(points[name], shape) for name in term.free}
        self._mend(term, arrays, np.flatnonzero(spoilt & ~negligible & wanted), found, for_sign)
        return found

    def _screened(self, term: Term, points: Mapping[str, Any], tolerance: float) -> Any:
        if tolerance not in self._constants:
            self._constants[tolerance] = Screened({}, tolerance)
        constants, screened = self._constants[tolerance], Screened(points, tolerance)
        for part in _closed_parts(term):
            screened.memo[part], screened.errors[part] = constants.value(part), constants.errors[part]
        return screened.value(term)

    def _mend(
        self, term: Term, arrays: Mapping[str, Any], places: Any, found: Values, for_sign: bool
    ) -> None:
        assert found.negligible is not None and found.unknown is not None
        deadline = time.monotonic() + self.left

        def watch() -> None:
            if time.monotonic() > deadline:
                raise TimeoutError

        found.numbers.flat[places], found.unknown.flat[places] = np.nan, True
        with suppress(TimeoutError), watched(watch):
            for place in places:
                watch()
                try:
                    point = {name: _exact(array.flat[place]) for name, array in arrays.items()}
                    number = _enclosed(term, point, for_sign)
                except Undefined:
                    pass
                except Undecided as error:
                    found.unsettled[f"it could not be computed: {error}"] += 1
                    continue
                else:
                    found.numbers.flat[place] = _sign(number) if for_sign else _double(number)
                    is_zero = number == 0
                    found.negligible.flat[place] = abs(found.numbers.flat[place]) < TINY and not is_zero
                found.unknown.flat[place] = False
        self.left = deadline - time.monotonic()
        if late := int(found.unknown.sum()) - found.unsettled.total():
            found.unsettled[f"it needs more than doubles, and the {self.allowed:g} s for that ran out"] = late


@lru_cache(maxsize=64)
def suits_doubles(term: Term) -> bool:
    return all(node.op in SCALAR for node in subterms(term, inside_binders=True))


@lru_cache(maxsize=64)
def _closed_parts(term: Term) -> list[Term]:
    return [node for node in subterms(term) if not node.free and node is not INF]


def _rounds_in_order(side: Term) -> bool:
    """Whether it is a variable, its floor or a number, which doubles compare as they should."""
    side = side.args[0] if side.op in ("floor", "neg") else side
    return side.op == "var" or (side.op == "num" and side.value.height_bits() < 50)


def _exact(number: Any) -> fmpq:
    """The decimal that a double prints as, unless that is long and it is as simple as 1/3 or 2^-30."""
    if not np.isfinite(number):
        raise Undecided("an input is not finite")
    decimal = Decimal(repr(number.item()))
    if isinstance(number, np.floating) and len(decimal.as_tuple().digits) >= _LONG_DECIMAL:
        binary = Fraction(float(number))
        is_short = (math.frexp(number)[0] * _SHORT).is_integer()
        fraction = binary if is_short else binary.limit_denominator(_SMALL_DENOMINATOR)
        if is_short or (abs(fraction.numerator) < _SHORT and float(fraction) == number):
            return fmpq(fraction.numerator, fraction.denominator)
    return fmpq(*decimal.as_integer_ratio())


def _enclosed(term: Term, point: Mapping[str, fmpq], for_sign: bool) -> Number:
    """Balls of rising precision, and algebra for a value that may be exactly 0."""
    ball, needed = None, 2 if for_sign else _GOOD_BITS
    for attempt in _attempts(term, point):
        try:
            ball = attempt()
        except TooLarge:
            raise
        except Undecided as error:
            failure = error
            continue
        if type(ball) is fmpq or ball.rel_accuracy_bits() >= needed:
            return ball
        failure = Undecided("it cannot be told from 0")
        if abs(ball) < _INVISIBLE:
            if suits_doubles(term) and not EMPTY.normal(_closed(term, point)):
                return fmpq(0)
            if not for_sign:
                return ball
            break
    raise failure


def _attempts(term: Term, point: Mapping[str, fmpq]) -> Iterator[Callable[[], Number]]:
    """The quickest first. Ties, series and integrals need the numbers put into the term."""
    if suits_doubles(term):
        yield from (partial(value, term, point, bits) for bits in _PRECISIONS)
        yield partial(enclose, _closed(term, point), _GOOD_BITS)
    if not suits_doubles(term) or INF in subterms(term, inside_binders=True):
        from ..kernel.integration.values import enclosure

        yield from (partial(enclosure, _closed(term, point), bits) for bits in _INTEGRATING_PRECISIONS)


def _closed(term: Term, point: Mapping[str, fmpq]) -> Term:
    return substitute(term, {name: num(number) for name, number in point.items()})


def _double(number: Number) -> float:
    return float(as_float(number) if type(number) is fmpq else number)


def _sign(number: Number) -> int:
    return int(number > 0) - int(number < 0)
