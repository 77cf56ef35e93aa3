"""A claim about orders, written out with its constants.

Each order stands for some term in a range: O(g) lies in [-C|g|, C|g|], Theta(g) in [|g|/C, C|g|], Omega(g)
from |g|/C up, and o(g) in [-eps|g|, eps|g|]. Each occurs once, so interval arithmetic on terms gives the
exact range of a side, and a relation compares the ends of ranges.

For f <= exp(-Omega(n)) that is f <= exp(-n/C).
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from ..errors import Undecided
from ..functions import exp, log
from ..terms import (
    MIRRORED,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    any_of,
    make,
    product,
    rel,
    subterms,
    total,
    var,
)
from .setting import Setting

UPPER = frozenset({"bigO", "softO", "littleo"})
LOWER = frozenset({"bigOmega", "softOmega"})
BOTH = frozenset({"bigTheta", "softTheta"})
ORDERS = UPPER | LOWER | BOTH
SOFT = frozenset({"softO", "softOmega", "softTheta"})
UP_TO_CONSTANTS = frozenset({"lesssim", "gtrsim", "asymp"})
_ABSORBED = {"lesssim": ("<=", UPPER | BOTH), "gtrsim": (">=", LOWER | BOTH)}  # f <~ O(g) is f <= O(g)


def uses(term: Term, operators: frozenset[str] = ORDERS) -> bool:
    return any(node.op in operators for node in subterms(term, inside_binders=True))


class Constants(NamedTuple):
    """`logs` is the extra factor of a soft order.

    If `widest`, then `big` is at least 1, and f <~ g is read with the best constant from 1/big to big. That
    matters where g is negative, and makes each reading weaker as `big` grows.
    """

    big: Term
    small: Term
    logs: Term = ONE
    widest: bool = False


class Writer:
    """Writes formulas out. `needs` gathers what must hold for the ranges to lie within each domain."""

    def __init__(self, setting: Setting, sought: Constants, given: Constants | None = None) -> None:
        """An order has the `sought` constants, or the `given` ones if it is to hold for all its values."""
        self.setting, self.sought, self.given = setting, sought, given
        self.needs: list[Term] = []
        self.is_ambiguous = False
        self._in_equation = False

    def formula(self, formula: Term) -> Term:
        op, args = formula.op, formula.args
        if not uses(formula, ORDERS | UP_TO_CONSTANTS):
            return formula
        if op in ("and", "or"):
            return (all_of if op == "and" else any_of)(map(self.formula, args))
        if op == "forall" and self._binds_plainly(formula):
            return make(op, self.formula(args[0]), *args[1:])
        if op in RELATIONS and op != "!=":
            return self._relation(args[0], op, args[1])
        if op in _ABSORBED and args[1].op in _ABSORBED[op][1] and not uses(args[0]):
            return self._relation(args[0], _ABSORBED[op][0], args[1])
        if op in UP_TO_CONSTANTS and not any(map(uses, args)):
            pairs = {"lesssim": [args], "gtrsim": [args[::-1]], "asymp": [args, args[::-1]]}[op]
            return all_of(rel(small, "<=", self._multiple(large)) for small, large in pairs)
        raise Undecided("an order in that position has no agreed meaning")

    def _binds_plainly(self, binder: Term) -> bool:
        return binder.args[1].value not in self.setting.claim.variables and not any(
            map(uses, binder.args[2:])
        )

    def _multiple(self, term: Term) -> Term:
        big = self.sought.big
        if self.sought.widest and not self.setting.knows(term, ">="):
            return make("max", _times(big, term), term / big)
        return _times(big, term)

    def _relation(self, left: Term, op: str, right: Term) -> Term:
        # An equation that is claimed goes one way: O(n) - O(n) = 0 does not say that 0 = O(n) - O(n).
        is_backwards = (
            left.op in ORDERS or self.given is None
            if op == "=="
            else _bounds_from(left, 1 if op[0] == ">" else -1)
        )
        if is_backwards and not uses(right):
            left, op, right = right, MIRRORED[op], left
        if op != "==" and _is_multiple(right, UPPER if op[0] == ">" else LOWER):
            raise Undecided("read as written it says nothing: O bounds from above, and Omega from below")
        if uses(left) and self.given is None:
            raise Undecided("a hypothesis may have orders on one side only")
        self.is_ambiguous |= not uses(right)
        self._in_equation = op == "=="
        if op == "==" and right.op in ORDERS and not uses(left):  # it speaks of the size of the left side
            sides = [1] if right.op in UPPER else [-1] if right.op in LOWER else [-1, 1]
            return all_of(self._comparison(self._size(left), side, "=", right) for side in sides)
        if op != "==":
            return self._comparison(left, 1 if op[0] == "<" else -1, op[1:], right)
        sides = [side for side in (-1, 1) if self._end(right, side, self.sought) is not None]
        if not sides:
            raise Undecided("an order in that position has no agreed meaning")
        return all_of(self._comparison(left, side, "=", right) for side in sides)

    def _comparison(self, left: Term, side: int, equal: str, right: Term) -> Term:
        ends = self._end(left, side, self.given or self.sought), self._end(right, side, self.sought)
        if ends[0] is None or ends[1] is None:
            raise Undecided("Omega gives no bound in that direction")
        return rel(ends[0], ("<" if side > 0 else ">") + equal, ends[1])

    def _size(self, term: Term) -> Term:
        return term if self.setting.knows(term, ">=") else make("abs", term)

    def _end(self, term: Term, side: int, constants: Constants) -> Term | None:
        """The upper (1) or lower (-1) end of a term's range; None if that is infinite."""
        op, args = term.op, term.args
        if not uses(term):
            return term
        if op in ORDERS and not uses(args[0]):
            return self._order(term, side, constants)
        if op == "neg":
            return None if (end := self._end(args[0], -side, constants)) is None else -end
        if op == "add":
            ends = [self._end(arg, side, constants) for arg in args]
            return None if None in ends else total(end for end in ends if end is not None)
        if op == "mul":
            moving = [arg for arg in args if uses(arg)]
            rest = [arg for arg in args if not uses(arg)] or moving[1:]
            first = product(moving) if len(moving) + len(rest) == len(args) else moving[0]
            return self._product(product(rest), first, side, constants)
        if op == "div" and not uses(args[1]):
            return self._product(1 / args[1], args[0], side, constants)
        if op == "div":
            return self._end(args[0] * args[1] ** -1, side, constants)
        if self._in_equation and side < 0 and self._fades(term, constants):
            return ZERO
        if op == "pow" and not uses(args[0]) and self.setting.knows(args[0] - 1, ">="):
            return args[0] ** self._finite(args[1], side, constants)
        if op == "pow" and not uses(args[0]):
            return exp(self._finite(args[1] * log(args[0]), side, constants))
        if op == "exp" or (op == "sum" and self._binds_plainly(term)):
            return make(op, self._finite(args[0], side, constants), *args[1:])
        if op in ("min", "max"):
            return make(op, *(self._finite(arg, side, constants) for arg in args))
        if op in ("log", "sqrt", "pow") and not any(map(uses, args[1:])):
            return self._monotone(term, side, constants)
        raise Undecided("an order in that position is not supported")

    def _fades(self, term: Term, constants: Constants) -> bool:
        """Whether it is like exp(-Omega(n)), which an equation lets be anything down to 0."""
        is_power = term.op == "pow" and not uses(term.args[0]) and self.setting.knows(term.args[0] - 1, ">")
        return (is_power or term.op == "exp") and self._end(term.args[-1], -1, constants) is None

    def _order(self, order: Term, side: int, constants: Constants) -> Term | None:
        factor = constants.small if order.op == "littleo" else constants.big
        factor = _times(factor, constants.logs) if order.op in SOFT else factor
        size = self._size(order.args[0])
        if side > 0:
            return None if order.op in LOWER else _times(factor, size)
        return -_times(factor, size) if order.op in UPPER else _over(size, factor)

    def _finite(self, term: Term, side: int, constants: Constants) -> Term:
        if (end := self._end(term, side, constants)) is None:
            raise Undecided("Omega gives no bound in that direction")
        return end

    def _product(self, a: Term, b: Term, side: int, constants: Constants) -> Term | None:
        """`b` has an order in it."""
        for sign, op in ((1, ">"), (-1, "<")) if not uses(a) else ():
            if self.setting.knows(a, op + "="):
                end = self._end(b, sign * side, constants)
                if end is not None or self.setting.knows(a, op):
                    return None if end is None else a * end
        if a.op in LOWER | BOTH and b.op in LOWER | BOTH:
            return self._finite(a, side, constants) * self._finite(b, side, constants)
        if b.op in UPPER and (a.op in UPPER or not uses(a)):
            size = (self._finite(a, 1, constants) if uses(a) else self._size(a)) * self._finite(
                b, 1, constants
            )
            return size if side > 0 else -size
        ends = [dict.fromkeys(self._finite(factor, end, constants) for end in (-1, 1)) for factor in (a, b)]
        corners = [x * y for x in ends[0] for y in ends[1]]
        return reduce(lambda x, y: make("max" if side > 0 else "min", x, y), corners)

    def _monotone(self, term: Term, side: int, constants: Constants) -> Term:
        """A logarithm or a fixed power, of a range that must be positive."""
        base, *power = term.args
        falls = bool(power) and not self.setting.knows(power[0], ">=")
        if falls and not self.setting.knows(power[0], "<="):
            raise Undecided("the sign of a power of an order is not known")
        if base.op not in LOWER | BOTH:
            if not self._finite(base, -1, constants).free <= self._names(constants):
                raise Undecided("an order in that position is not supported")
            # With a constant below 1, the ends of a Theta change places.
            for end in (-1, 1) if uses(base, BOTH) and not uses(base, LOWER) else (-1,):
                self.needs.append(rel(self._finite(base, end, constants), ">", 0))
        return make(term.op, self._finite(base, -side if falls else side, constants), *power)

    def _names(self, constants: Constants) -> frozenset[str]:
        """All but bound indices."""
        return frozenset(self.setting.claim.variables).union(*(term.free for term in constants[:3]))


def _times(factor: Term, term: Term) -> Term:
    if term.op == "div" and term.args[0] is ONE:
        return factor / term.args[1]
    return term if factor is ONE else factor if term is ONE else factor * term


def _over(term: Term, factor: Term) -> Term:
    if factor is ONE:
        return term
    return term.args[0] / (factor * term.args[1]) if term.op == "div" else term / factor


def _is_multiple(term: Term, orders: frozenset[str]) -> bool:
    """Whether it is one of these orders, or a sum of multiples of them, as O(d)/eps + O(1) is."""
    if term.op == "add":
        return all(_is_multiple(arg, orders) for arg in term.args)
    factors = {"mul": term.args, "div": term.args[:1]}.get(term.op, ())
    is_negated = any(f.op == "neg" or (f.op == "num" and f.value < 0) for f in factors)
    return term.op in orders or (not is_negated and any(_is_multiple(f, orders) for f in factors))


def _bounds_from(term: Term, side: int) -> bool:
    """Whether a term is written as a bound from above (1), like h + O(g), or below, like 1 - O(g)."""
    if not uses(term) or term.op in BOTH:
        return True
    if term.op in ORDERS:
        return (term.op in UPPER) == (side > 0)
    flipped = {"neg": 0, "div": 1}.get(term.op)
    return all(_bounds_from(arg, -side if place == flipped else side) for place, arg in enumerate(term.args))


def logarithms(setting: Setting, names: Iterable[str], power: Term) -> Term:
    """(1 + the sum of |log(v)|)^power, over these variables."""

    def size(v: Term) -> Term:
        if setting.knows(v - 1, ">="):
            return log(v)
        if not setting.knows(v, ">"):
            return make("abs", log(make("abs", v)))
        return log(1 / v) if setting.knows(v - 1, "<=") else make("abs", log(v))

    base = total([ONE, *(size(var(name)) for name in names)])
    return base if base is ONE or power is ONE else base**power
