"""Polynomials in terms and their reciprocals: all the algebra that the linearity of sums needs.

The scalar `Poly` also rewrites logarithms and roots, for which it asks the signs of their arguments. Under a
sum those signs take a proof, so here every function stays as it was written.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import Any, TypeAlias

from flint import fmpq

from ..errors import TooLarge, Undecided
from ..lazy import lazy
from ..terms import Term, num, product, rel, total

Monomial: TypeAlias = tuple[tuple[Term, int], ...]  # sorted by rank

MAX_PRODUCTS = 20_000  # pairs of monomials in one multiplication, which then takes a tenth of a second


class Polynomial:
    """Every operation gives a result that is defined, and equal, wherever its operands are defined."""

    def __init__(self, parts: dict[Monomial, Any]) -> None:
        self.parts = parts if all(parts.values()) else {m: c for m, c in parts.items() if c}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(frozenset(self.parts))

    def __len__(self) -> int:
        return len(self.parts)

    def __repr__(self) -> str:
        return f"Polynomial({self.term!r})"

    def __add__(self, other: Polynomial) -> Polynomial:
        return added([self, other])

    def __sub__(self, other: Polynomial) -> Polynomial:
        return added([self, -other])

    def __neg__(self) -> Polynomial:
        return self.scaled(-1)

    def __mul__(self, other: Polynomial) -> Polynomial:
        if len(self) * len(other) > MAX_PRODUCTS:
            raise TooLarge("a product is too long to expand")
        parts: dict[Monomial, Any] = {}
        for left, a in self.parts.items():
            for right, b in other.parts.items():
                monomial = _times(left, right) if left and right else left or right
                parts[monomial] = parts[monomial] + a * b if monomial in parts else a * b
        return Polynomial(parts)

    def __truediv__(self, other: Polynomial) -> Polynomial:
        return self * other**-1

    def __pow__(self, count: int) -> Polynomial:
        if count >= 0:
            return multiplied([self] * count)
        if not self.parts:
            raise Undecided("division by zero")
        content = self.content
        factors = next(iter(self.parts)) if len(self) == 1 else ((self.scaled(1 / content).term, 1),)
        return Polynomial({tuple((factor, k * count) for factor, k in factors): content**count})

    def scaled(self, factor: Any) -> Polynomial:
        return Polynomial({monomial: c * factor for monomial, c in self.parts.items()})

    def those(self, test: Callable[[Monomial], object]) -> Polynomial:
        return Polynomial({monomial: c for monomial, c in self.parts.items() if test(monomial)})

    def having(self, *powers: tuple[Term, int]) -> Polynomial:
        """The terms that have each of these powers."""
        return self.those(frozenset(powers).issubset)

    @property
    def constant(self) -> Any:
        """Its value if it is a rational number, else None."""
        return self.offset if self.parts.keys() <= {()} else None

    @property
    def offset(self) -> Any:
        return self.parts.get((), fmpq(0))

    @property
    def content(self) -> Any:
        """What to divide by for coprime whole coefficients, the first of them positive."""
        size = reduce(fmpq.gcd, self.parts.values(), fmpq(0))
        return size if not self.parts or self.ordered[0][1] > 0 else -size

    @lazy
    def atoms(self) -> tuple[Term, ...]:
        return tuple({atom: None for monomial, _ in self.ordered for atom, _ in monomial})

    @lazy
    def ordered(self) -> list[tuple[Monomial, Any]]:
        return sorted(self.parts.items(), key=lambda part: (not part[0], [(a.rank, k) for a, k in part[0]]))

    @lazy
    def term(self) -> Term:
        plus = [_spelled(m, c) for m, c in self.ordered if c > 0]
        return total(plus + [-_spelled(m, -c) for m, c in self.ordered if c < 0])

    def compared(self, op: str) -> Term:
        """The relation `self op 0`, with the negative terms moved across, and any `>` turned to `<`."""
        plus = self.those(lambda monomial: self.parts[monomial] > 0)
        if op in (">", ">="):
            return rel((plus - self).term, op.replace(">", "<"), plus.term)
        return rel(plus.term, op, (plus - self).term)


def number(value: Any) -> Polynomial:
    return Polynomial({(): fmpq(value)})


def of_atom(atom: Term) -> Polynomial:
    return Polynomial({((atom, 1),): fmpq(1)})


def of_monomial(monomial: Iterable[tuple[Term, int]]) -> Polynomial:
    return Polynomial({tuple(monomial): fmpq(1)})


NOUGHT, UNIT = number(0), number(1)


def added(polynomials: Iterable[Polynomial]) -> Polynomial:
    parts: dict[Monomial, Any] = {}
    for polynomial in polynomials:
        for monomial, c in polynomial.parts.items():
            parts[monomial] = parts[monomial] + c if monomial in parts else c
    return Polynomial(parts)


def multiplied(polynomials: Iterable[Polynomial]) -> Polynomial:
    result = UNIT
    for polynomial in polynomials:
        result = polynomial if result is UNIT else result * polynomial
    return result


@lru_cache(maxsize=1 << 12)
def _times(left: Monomial, right: Monomial) -> Monomial:
    powers = dict(left)
    for atom, power in right:
        powers[atom] = powers.get(atom, 0) + power
    return tuple(sorted([pair for pair in powers.items() if pair[1]], key=lambda pair: pair[0].rank))


def _spelled(monomial: Monomial, c: Any) -> Term:
    above = [num(c.p)] if c.p != 1 else []
    below = [num(c.q)] if c.q != 1 else []
    for atom, power in monomial:
        (above if power > 0 else below).append(atom if abs(power) == 1 else atom ** abs(power))
    return num(c) if not monomial else product(above) / product(below) if below else product(above)
