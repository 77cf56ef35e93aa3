"""The value of a term at one point: an exact rational where possible, else an Arb ball."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, reduce
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from .errors import TooLarge, Undecided, Undefined, Unsupported
from .functions import FUNCTIONS, domain
from .terms import INF, OPPOSITE, RELATIONS, TRUE, Term, fold

Number: TypeAlias = Any  # fmpq or arb

MAX_EXACT_BITS = 1 << 18  # a larger rational becomes a ball
MAX_SUM_TERMS = 1_000_000
_LONG_SUM = 2000
_HALF = fmpq(1, 2)
COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}

_domain = lru_cache(maxsize=1 << 11)(domain)
_pulse: ContextVar[Callable[[], None]] = ContextVar("pulse", default=lambda: None)


def pulse() -> None:
    """Called from each long loop of the kernel, so that a caller can stop it by raising."""
    _pulse.get()()


@contextmanager
def watched(callback: Callable[[], None]) -> Iterator[None]:
    token = _pulse.set(callback)
    try:
        yield
    finally:
        _pulse.reset(token)


def value(term: Term, point: Mapping[str, Number] | None = None, prec: int = 128) -> Number:
    """Raises `Undefined` only when that is certain, and `Undecided` when `prec` bits cannot tell.

    >>> from .terms import make, num
    >>> value(make("sqrt", num(9, 4)) + 1)
    5/2
    """
    with ctx.workprec(prec):
        return Point(point or {}).value(term)


def rational(ball: Any) -> Any:
    """The midpoint of a ball, as an `fmpq`."""
    mantissa, exponent = ball.mid().man_exp()
    if abs(exponent) > MAX_EXACT_BITS:
        raise TooLarge("a number is too long to write exactly")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def joint_truth(op: str, answers: list[bool | None]) -> bool | None:
    """Of an `and` or an `or`, where None is a part that is not settled."""
    decisive = op == "or"
    return decisive if decisive in answers else None if None in answers else not decisive


class Point:
    """Evaluation at the working precision, sharing subterms between calls."""

    def __init__(self, values: Mapping[str, Number], terms_left: int = MAX_SUM_TERMS) -> None:
        self.values = values
        self.memo: dict[Term, Number] = {}
        self.terms_left = terms_left

    def value(self, term: Term) -> Number:
        return fold(term, self._visit, self.memo)

    def truth(self, formula: Term) -> bool | None:
        """Three-valued: None where the balls overlap. Raises `Undefined` if any term is."""
        if formula.op in RELATIONS:
            left, right = self.value(formula.args[0]), self.value(formula.args[1])
            if COMPARE[formula.op](left, right):
                return True
            return False if COMPARE[OPPOSITE[formula.op]](left, right) else None
        if formula.op not in ("and", "or"):
            raise Unsupported(formula.op)
        return joint_truth(formula.op, [self.truth(part) for part in formula.args])

    def _visit(self, node: Term, args: list[Number]) -> Number:
        op = node.op
        if op == "num":
            return node.value
        if op == "add" or op == "mul":
            return _shortened(reduce(operator.add if op == "add" else operator.mul, args))
        if op == "neg":
            return -args[0]
        if op == "e" or op == "pi":
            return arb.const_e() if op == "e" else arb.pi()
        if op == "var":
            if node.value not in self.values:
                raise Undecided(f"{node.value} has no value")
            return self.values[node.value]
        if op == "div" and args[1] != 0:  # the commonest case, without a detour through `domain`
            return _shortened(args[0] / args[1])
        is_inside = op == "exp" or (op in ("log", "sqrt", "pow") and args[0] > 0)
        # `floor` has no condition, so checking that a number is whole does not come back here.
        if not is_inside and (condition := _domain(node)) is not TRUE and not (met := self.truth(condition)):
            raise Undecided("too near the edge of a domain") if met is None else Undefined(node, condition)
        if op == "pow":
            result = _power(*args)
        elif op == "sqrt":
            result = _power(args[0], _HALF)
        elif op == "sum":
            result = self._sum(node)
        elif op in FUNCTIONS:
            result = self._function(node, args)
        else:
            raise Unsupported(op)
        if type(result) is fmpq:
            return _shortened(result)
        if not result.is_finite():
            raise Undecided("too large or too near a singularity for this precision")
        return rational(result) if result.is_exact() and _moderate(result) else result

    def _function(self, node: Term, args: list[Number]) -> Number:
        function = FUNCTIONS[node.op]
        if ctx.prec > 1000:
            pulse()
        if type(args[0]) is type(args[-1]) is fmpq and (exact := _exactly(node.op, *args)) is not None:
            return exact
        if function.ball:
            return function.ball(*map(arb, args))
        assert function.definition
        return self.value(function.definition(*node.args))

    def _sum(self, node: Term) -> Number:
        body, index, low, high = node.args
        first, last = self.value(low), None if high is INF else self.value(high)
        if (last is None or last - first > _LONG_SUM) and (
            ball := self._power_sum(node, first, last)
        ) is not None:
            return ball
        if last is None:
            raise Undecided("an infinite sum with no known closed form")
        if last - first + 1 > self.terms_left:
            raise TooLarge(f"a sum of more than {MAX_SUM_TERMS:,} terms")
        if type(first) is not fmpq or type(last) is not fmpq:
            raise Undecided("the limits of a sum are not known exactly")
        result, earlier = fmpq(0), 0
        for k in range(int(first), int(last) + 1):
            pulse()
            inner = Point({**self.values, index.value: fmpq(k)}, self.terms_left - 1)
            result = _shortened(result + inner.value(body), 32 * ctx.prec)
            used, self.terms_left = self.terms_left - inner.terms_left, inner.terms_left
            if used > 1 and k == first + 1 and used == earlier and used * (last - k) > self.terms_left:
                raise TooLarge(f"sums of more than {MAX_SUM_TERMS:,} terms in all")
            earlier = used
        return result

    def _power_sum(self, node: Term, first: Number, last: Number | None) -> Number | None:
        """Hurwitz's zeta function gives the sum of c*(k + a)^p, where k + a > 0."""
        body, index = node.args[:2]
        start = Point({**self.values, index.value: first})
        leading, bases = start.value(body), set()

        def degree(part: Term) -> Number:
            if index.value not in part.free:
                return fmpq(0)
            if part.op in ("mul", "neg"):
                return sum(map(degree, part.args))
            if part.op == "div":
                return degree(part.args[0]) - degree(part.args[1])
            if part.op == "sqrt" or (part.op == "pow" and index.value not in part.args[1].free):
                return degree(part.args[0]) * (start.value(part.args[1]) if part.op == "pow" else fmpq(1, 2))
            bases.add(part)
            return fmpq(1)

        power = degree(body)
        if len(bases) != 1 or type(power) is not fmpq or (power.q == 1 and power >= 0):
            return None
        base = bases.pop()
        moving = [arg for arg in (base.args if base.op == "add" else [base]) if index.value in arg.free]
        if moving != [index] or not (a := arb(start.value(base))) > 0 or (last is None and power >= -1):
            return None

        def tail(x: Any) -> Any:
            return -x.digamma() if power == -1 else arb(-power).zeta(x)

        return leading / a**power * (tail(a) - (0 if last is None else tail(a + last - first + 1)))


def _moderate(exact: Any) -> bool:
    return bool(abs(exact.man_exp()[1]) < 4096)


def _shortened(number: Number, bits: int = MAX_EXACT_BITS) -> Number:
    return arb(number) if type(number) is fmpq and number.height_bits() > bits else number


def _exactly(op: str, x: Any, y: Any = None) -> Any:
    if op == "abs":
        return abs(x)
    if op in ("min", "max"):
        return min(x, y) if op == "min" else max(x, y)
    if op in ("floor", "ceil"):
        return fmpq(x.floor() if op == "floor" else x.ceil())
    if op == "factorial" and x * x.height_bits() < MAX_EXACT_BITS:
        return fmpq(fmpz.fac_ui(int(x)))
    if op == "binomial":
        if not 0 <= y <= x:
            return fmpq(0)
        if (fewer := min(y, x - y)) * x.height_bits() < MAX_EXACT_BITS:
            return fmpq((x.p - fewer.p + 1).rising(int(fewer)), fmpz.fac_ui(int(fewer)))
    return fmpq(0) if op == "kl" and x == y else None


def _power(base: Number, power: Number) -> Number:
    """For arguments known to lie in the domain."""
    if power == 0 or base == 1:
        return fmpq(1)
    if base == 0 and power > 0:
        return fmpq(0)
    if type(power) is not fmpq:
        return arb(base) ** power
    if type(base) is fmpq:
        if base == -1:
            return fmpq(-1 if power.p % 2 else 1)
        if base.height_bits() * abs(power.p) <= MAX_EXACT_BITS and power.q <= base.height_bits():
            root = base if power.q == 1 else fmpq(base.p.root(int(power.q)), base.q.root(int(power.q)))
            if power.q == 1 or root ** int(power.q) == base:
                return root ** int(power.p)
    base = arb(base)
    if power.q == 1 and power > 0 and base.contains(0):  # Arb gives nan here
        return arb(0, (base.abs_upper() ** power.p).upper())
    if power.q == 1 and base < 0:
        return (-base) ** power.p * (-1 if power.p % 2 else 1)
    return base.sqrt() if 2 * power == 1 else base**power
