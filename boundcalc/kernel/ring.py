"""Normal forms as FLINT polynomials, in which each atom is an unknown of its own."""

from __future__ import annotations

from collections.abc import Iterable
from math import lcm
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from .errors import require
from .poly import Poly, add, as_power, from_powers
from .terms import Term


class Ring:
    """The unknown for an atom is its smallest root that occurs: x^(1/2) and x^(1/3) give x^(1/6)."""

    def __init__(self, polys: Iterable[Poly]) -> None:
        roots: dict[Term, int] = {}
        for poly in polys:
            for monomial in poly.parts:
                for atom, power in monomial:
                    roots[atom] = lcm(roots.get(atom, 1), power.denominator)
        self.atoms = sorted(roots, key=lambda atom: atom.rank)
        self.roots = [roots[atom] for atom in self.atoms]
        self.flint = fmpq_mpoly_ctx.get(("x", len(self.atoms)))

    def of(self, poly: Poly) -> Any:
        """The FLINT polynomial for one of the normal forms that this ring was made from."""
        parts = {}
        for monomial, c in poly.parts.items():
            powers = dict(monomial)
            require(all(power > 0 for power in powers.values()), "a polynomial has a denominator")
            parts[tuple(int(powers.get(a, 0) * n) for a, n in zip(self.atoms, self.roots, strict=True))] = c
        return self.flint.from_dict(parts)

    def restored(self, polynomial: Any) -> Poly:
        def monomial(exponents: Any) -> Poly:
            triples = zip(self.atoms, exponents, self.roots, strict=True)
            return from_powers((atom, as_power(fmpq(k, root))) for atom, k, root in triples if k)

        return add(monomial(exponents).scaled(c) for exponents, c in polynomial.terms())
