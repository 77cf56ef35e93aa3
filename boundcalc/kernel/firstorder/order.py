"""What the linear hypotheses say of indices and limits: is this whole, is that range empty?"""

from __future__ import annotations

from ..terms import Term, stem
from .polynomials import UNIT, Polynomial

CHAIN = 4  # hypotheses in one argument: 1 <= s <= t <= m <= T takes four


class Order:
    """`integers` names variables, and `sequences` the stems whose members are all whole."""

    def __init__(
        self,
        integers: frozenset[str] = frozenset(),
        sequences: frozenset[str] = frozenset(),
        bounds: tuple[tuple[Polynomial, bool], ...] = (),
    ) -> None:
        self.integers, self.sequences = integers, sequences
        self.bounds = bounds  # each is positive if marked strict, and otherwise not negative
        self._shown: dict[tuple[Polynomial, bool, int], bool] = {}
        self._next: dict[object, Order] = {}  # the same addition gives the same order, with all it has shown

    def with_integer(self, name: str) -> Order:
        if name in self.integers:
            return self
        return self._next.setdefault(name, Order(self.integers | {name}, self.sequences, self.bounds))

    def with_bound(self, poly: Polynomial, strict: bool = False) -> Order:
        if poly.constant is not None or not is_linear(poly):
            return self
        bound = (poly - UNIT, False) if strict and self.is_whole(poly) else (poly, strict)
        if bound in self.bounds:
            return self
        return self._next.setdefault(bound, Order(self.integers, self.sequences, (*self.bounds, bound)))

    def is_whole(self, poly: Polynomial) -> bool:
        """Whether it is a whole number wherever it is defined."""
        return all(
            c.q == 1 and all(power > 0 and self.is_whole_atom(atom) for atom, power in monomial)
            for monomial, c in poly.parts.items()
        )

    def is_whole_atom(self, atom: Term) -> bool:
        if atom.op == "apply":
            return stem(atom.args[0]) in self.sequences
        return atom.op in ("floor", "ceil", "indicator") or (atom.op == "var" and atom.value in self.integers)

    def shows(self, poly: Polynomial, strict: bool = False, steps: int = CHAIN) -> bool:
        """Whether subtracting a few hypotheses leaves a number that shows poly >= 0, or poly > 0."""
        if (value := poly.constant) is not None:
            return bool(value > 0 if strict else value >= 0)
        key = poly, strict, steps
        if key not in self._shown:
            monomial, c = poly.ordered[0]
            self._shown[key] = steps > 0 and any(
                self.shows(poly - bound.scaled(c / bound.parts[monomial]), strict and not sharp, steps - 1)
                for bound, sharp in self.bounds
                if monomial in bound.parts and bound.parts[monomial] * c > 0
            )
        return self._shown[key]


def is_linear(poly: Polynomial) -> bool:
    return all(len(m) == 1 and m[0][1] == 1 and m[0][0].op == "var" for m in poly.parts if m)
