"""Expansions of sums and integrals whose limits grow, and whether an infinite one converges.

Both rest on one comparison. If G tends monotonically to 0 or to infinity, and f is at most a multiple of the
step of G, which is G(k) - G(k - 1) for a sum and G' for an integral, then the total of f is a constant
plus O(G).
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from flint import fmpq

from ..calculus import continuous, defined, derivative
from ..claim import is_whole
from ..context import Context
from ..errors import Undecided
from ..interval import NEGATIVE, NIL, POSITIVE
from ..poly import UNIT, constant, from_powers, quotient
from ..sequent import Sequent
from ..terms import INF, ONE, ZERO, Term, fresh, make, rel, substitute
from .expansions import BOUNDED, Arithmetic, Expansion
from .scale import STEADY, Rate, iterated_log, raised, spelled, times

if TYPE_CHECKING:
    from .germs import Germs

_DEEPEST_LOG = 4  # 1/(k*log(k)*log(log(k))*...) is followed this far
_MOST_TERMS = 5


def _step(germs: Germs, primitive: Term, op: str) -> Term:
    if op == "integral":
        return derivative(primitive, germs.name)
    return primitive - substitute(primitive, {germs.name: germs.s - 1})


def primitive_rate(germs: Germs, growth: Rate, op: str) -> Rate:
    """A rate, other than 1, whose step grows as the given one: log(s) for 1/s."""
    guesses = [growth]
    for depth in range(_DEEPEST_LOG):
        guesses.append(times(guesses[-1], iterated_log(depth)))
    with suppress(Undecided):
        slope, _ = germs.leading(derivative(spelled(growth, germs.s), germs.name))
        guesses.insert(0, times(growth, times(growth, raised(slope, -UNIT))))
    failure = Undecided("no primitive of that rate is known")
    for guess in filter(None, guesses):
        try:
            if germs.leading(_step(germs, spelled(guess, germs.s), op))[0] == growth:
                return guess
        except Undecided as error:
            failure = error
    raise failure


def _is_below(germs: Germs, a: Rate, b: Rate) -> bool:
    with suppress(Undecided):
        return germs.scale.compare(a, b) <= 0
    return False


def converges(germs: Germs, body: Term, op: str) -> bool:
    """Whether the sum or integral of a term from some point to infinity is finite. Raises `Undecided`."""
    size = germs.size(body)
    if size is None or _is_below(germs, size, raised(iterated_log(0), constant(fmpq(-2)))):
        return True
    if not _is_below(germs, STEADY, size) and germs.scale.trend(primitive_rate(germs, size, op)) < 0:
        return True
    if op == "sum" and _is_below(germs, STEADY, size):
        body = _unsigned(germs, body)  # terms that do not fade need not keep one sign
    if germs.leading(body)[0] != size:
        raise Undecided("the terms may be smaller than they seem")
    return False


def _unsigned(germs: Germs, term: Term) -> Term:
    """A product, up to its sign, without the sign of factors such as (-2)^k."""
    if term.op in ("mul", "div", "neg"):
        return make(term.op, *(_unsigned(germs, arg) for arg in term.args))
    is_signed = term.op == "pow" and germs.name in term.args[1].free and germs.sign(term.args[0]) == NEGATIVE
    return (-term.args[0]) ** term.args[1] if is_signed else term


def _primitive(germs: Germs, body: Term, op: str, length: int) -> tuple[Term, Term]:
    """`(F, G)` such that the total of the body up to s is a constant plus F(s) + O(G(s))."""
    primitive = ZERO
    for _ in range(min(length, _MOST_TERMS)):
        try:
            growth, coefficient = germs.leading(body - _step(germs, primitive, op))
        except Undecided:
            break
        part = spelled(primitive_rate(germs, growth, op), germs.s)
        primitive += quotient(coefficient, germs.leading(_step(germs, part, op))[1]).term * part
    size = germs.size(body - _step(germs, primitive, op))
    return primitive, ZERO if size is None else spelled(primitive_rate(germs, size, op), germs.s)


def expand_total(germs: Germs, node: Term, arithmetic: Arithmetic) -> Expansion:
    body, index, low, high = node.args
    if low.op in ("open", "closed", "set") or low is -INF:
        raise Undecided("that range has no expansion")
    k = fresh("k", germs.far.variables | node.free | body.free)
    body = substitute(body, {index.value: k})
    if node.op == "integral" and (turned := _turned(germs, body, k, low, high)) is not None:
        return germs.expand(turned, arithmetic.length)
    inside = _inside(germs, node.op, body, k, low, high)
    parts = [(ONE, body)]
    if germs.name in body.free:
        groups = inside.normal(body).collected(k.value).items()
        parts = [(outer.term, from_powers(inner).term) for inner, outer in groups]
    inner_germs, found = germs.another(k.value, node.op == "sum"), []
    for outer, inner in parts:
        if germs.name in inner.free:
            raise Undecided("the terms change along with their number")
        if high is INF and not converges(inner_germs, inner, node.op):
            raise Undecided("it may diverge")
        primitive, error = _primitive(inner_germs, inner, node.op, arithmetic.length)
        ends = [(low - 1 if node.op == "sum" else low, -1), *([] if high is INF else [(high, 1)])]
        value = arithmetic.add(*(_at(germs, primitive, error, k, *end, arithmetic) for end in ends))
        found.append(arithmetic.multiply(germs.expand(outer, arithmetic.length), value))
    return arithmetic.add(*found)


def _turned(germs: Germs, body: Term, k: Term, low: Term, high: Term) -> Term | None:
    """An integral that closes in on a point p, in the variable k = 1/|x - p|, whose limit grows instead."""
    moving = [end for end in (low, high) if germs.name in end.free]
    point = next((p for p in map(germs.limit, moving) if p not in (INF, -INF)), None)
    if point is None:
        return None
    if high is INF:
        raise Undecided("a limit of the range moves but does not grow")
    if germs.sign(high - low) == NEGATIVE:
        return -make("integral", body, k, high, low)
    side = 1 if germs.sign(high - point) == POSITIVE else -1
    near, far = (side * (end - point) for end in (low, high)[::side])
    germs.confirm(make("and", rel(near, ">=", 0), rel(far, ">", 0)))
    if germs.name in far.free and germs.limit(far) is not ZERO:
        raise Undecided("the limits of the range move to different points")
    moved = substitute(body, {k.value: point + side / k}) / k**2
    return make("integral", moved, k, 1 / far, INF if germs.sign(near) == NIL else 1 / near)


def _inside(germs: Germs, op: str, body: Term, k: Term, low: Term, high: Term) -> Context:
    """The context within the range, after checking that the limits are in order and the body is defined."""
    finite = [low] if high is INF else [low, high]
    germs.confirm(make("and", rel(low, "<=", finite[-1]), *(is_whole(end) for end in finite if op == "sum")))
    inside = germs.far.assume(*([is_whole(k)] if op == "sum" else []), rel(k, ">=", low))
    if not all(Sequent(inside, condition).evident for condition in defined(body)):
        raise Undecided("the terms are not plainly defined")
    if op == "integral" and not continuous(inside.normal(body).term, k.value):
        raise Undecided("the integrand may jump")
    return inside


def _at(
    germs: Germs, primitive: Term, error: Term, k: Term, end: Term, sign: int, arithmetic: Arithmetic
) -> Expansion:
    if germs.name not in end.free:
        return BOUNDED
    if germs.limit(end) is not INF:
        raise Undecided("a limit of the range moves but does not grow")
    main, rest = (substitute(term, {k.value: end}) for term in (primitive, error))
    return arithmetic.add(germs.expand(sign * main, arithmetic.length), Expansion((), germs.size(rest)))
