"""Solving a fact for one variable, by undoing monotone operations."""

from __future__ import annotations

from typing import NamedTuple

from .errors import Undecided
from .functions import exp, log
from .interval import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, RELATION, mirrored
from .normal import Normaliser
from .poly import NOUGHT, UNIT, Poly, as_rational, base_poly, constant, exponent, from_powers, quotient
from .signs import Fact
from .terms import Term, num, rel, var


class Limit(NamedTuple):
    """A variable minus `value` has one of these signs. `value` is defined and free of the variable."""

    value: Poly
    signs: int

    def formula(self, name: str) -> Term:
        return rel(var(name), RELATION[self.signs], self.value.term)


def isolate(context: Normaliser, fact: Fact, name: str) -> Limit | None:
    """What a fact says of a variable: equivalent to it, under the other hypotheses."""
    if fact.poly.line and name in fact.poly.free:
        slope, offset = fact.poly.line
        return Limit(constant(-offset / slope), fact.signs if slope > 0 else mirrored(fact.signs))
    try:
        for _ in range(8):
            peeled = _peel(context, fact, name)
            if not isinstance(peeled, Fact):
                return peeled
            fact = peeled
    except Undecided:
        pass
    return None


def _peel(context: Normaliser, fact: Fact, name: str) -> Fact | Limit | None:
    def has(poly: Poly, signs: int) -> bool:
        return not context.sign(poly, signs) & ~signs

    groups = fact.poly.collected(name)
    rest = groups.pop((), NOUGHT)
    if len(groups) == 2 and not rest:  # a*m + b*n: divide by n
        (top, slope), (bottom, rest) = groups.items()
        if not has(from_powers(bottom), POSITIVE):
            return None
        groups = (slope * from_powers(top) * quotient(UNIT, from_powers(bottom))).collected(name)
    if len(groups) != 1:
        return None
    ((monomial, slope),) = groups.items()
    direction = context.sign(slope)
    if not monomial or direction not in (POSITIVE, NEGATIVE):
        return None
    signs = fact.signs if direction == POSITIVE else mirrored(fact.signs)
    target = quotient(-rest, slope)  # monomial - target has these signs
    (atom, power), alone = monomial[0], len(monomial) == 1
    if alone and power == 1 and atom.op == "var":
        return Limit(target, signs)
    if alone and power == 1 and atom.op == "log":
        return Fact(atom.args[0].poly - context.normal(exp(target.term)), signs)

    # What is left takes a root or a logarithm, so both sides must be positive, or at least not negative.
    whole, base = from_powers(monomial), base_poly(atom)
    needed = NONNEGATIVE if alone and power > 0 and exponent(atom) is None else POSITIVE
    if not has(whole, needed) or not (has(target, needed) or not signs & POSITIVE):
        return None
    if alone and exponent(atom) is None:
        side = 1 if power.denominator > 1 or has(base, NONNEGATIVE) else -1
        if power == 1 or not (side > 0 or (power % 2 == 0 and has(base, NONPOSITIVE))):
            return None
        root = context.normal(target.term ** num(1 / as_rational(power)))
        return Fact(base.scaled(side) - root, signs if power > 0 else mirrored(signs))
    return Fact(context.normal(log(whole.term) - log(target.term)), signs)
