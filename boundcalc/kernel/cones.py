"""The sign of a polynomial from the signs of its coefficients, in coordinates that are not negative.

In the coordinates a and b, a^2 - a*b + b^2 has a negative coefficient. Where a <= b, take a and b - a as
coordinates instead: it is a^2 + a*(b - a) + (b - a)^2, which has none. The case b < a is alike.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from flint import fmpq_mat, fmpq_mpoly_ctx

from .ball import pulse
from .errors import require
from .interval import NEGATIVE, NIL, NONNEGATIVE, POSITIVE
from .ring import Ring
from .signs import Fact

MAX_COORDINATES, MAX_COEFFICIENTS, MAX_DEGREE = 16, 20_000, 200
_MOST_PATTERNS = 512  # of coordinates that may vanish together; past it, no strict sign is claimed


class Cone(NamedTuple):
    """Polynomials in coordinates that are not negative: the goal, and those whose signs are known."""

    goal: tuple[Any, int]
    facts: tuple[tuple[Any, int], ...]

    def halves(self, i: int, j: int) -> list[Cone]:
        """Where y_i <= y_j, with y_j - y_i as the new y_j; and the same the other way round."""
        return [self._sheared(j, i), self._sheared(i, j)]

    def _sheared(self, larger: int, smaller: int) -> Cone:
        pulse()
        images = list(self.goal[0].context().gens())
        images[larger] += images[smaller]
        goal, *facts = (
            (p.compose(*images) if p.degrees()[larger] > 0 else p, signs)
            for p, signs in (self.goal, *self.facts)
        )
        return Cone(goal, tuple(facts))

    @property
    def settled(self) -> bool:
        """Whether the coefficients show that the goal holds here, or that one of the facts fails."""
        if self._shows(*self.goal):
            return True
        for polynomial, signs in self.facts:
            if self._shows(-polynomial, POSITIVE if signs & NIL else NONNEGATIVE):
                return True
            if signs == NIL and self._shows(polynomial, POSITIVE):
                return True
        return False

    def _shows(self, polynomial: Any, signs: int) -> bool:
        if not _has_no_negative(polynomial):
            return False
        if signs & NIL:
            return True
        # A positive fact has a positive monomial. Whichever those are, one of ours must be positive too.
        patterns = {0}
        for fact, known in self.facts:
            if known == POSITIVE and _has_no_negative(fact):
                wider = {pattern | support for pattern in patterns for support in _supports(fact)}
                patterns = wider if len(wider) <= _MOST_PATTERNS else patterns
        supports = _supports(polynomial)
        return all(any(not support & ~pattern for support in supports) for pattern in patterns)


def _has_no_negative(polynomial: Any) -> bool:
    return bool(min(polynomial.coeffs(), default=0) >= 0)


def _supports(polynomial: Any) -> set[int]:
    """For each monomial, the coordinates in it, as bits."""
    return {sum(1 << i for i, k in enumerate(exponents) if k) for exponents in polynomial.monoms()}


def whole_cone(goal: Fact, groups: Sequence[Sequence[Fact]], facts: Sequence[Fact]) -> Cone:
    """The goal and the facts, with the left sides of the facts in `groups` as coordinates.

    A group has n + 1 linear forms in n atoms of its own, from which those atoms and the number 1 can be
    recovered: x and 1 - x, or x, y and 1. Each polynomial is made homogeneous in each group by that 1.
    """
    sides = [side for group in groups for side in group]
    require(groups and all(groups), "a group of coordinates is missing or empty")
    require(len(sides) <= MAX_COORDINATES, "there are too many coordinates")
    require(all(f.signs in (POSITIVE, NONNEGATIVE) for f in (goal, *sides)), "that is not an inequality")
    require(not any(fact.signs & NEGATIVE for fact in facts), "a fact gives no sign")
    ring = Ring(fact.poly for fact in (goal, *sides, *facts))
    target = fmpq_mpoly_ctx.get(("y", len(sides)))
    coordinates = iter(target.gens())
    images: dict[int, Any] = {}
    places, ones = [], []
    for group in groups:
        own, values = _inverted([ring.of(side.poly) for side in group], list(islice(coordinates, len(group))))
        require(images.keys().isdisjoint(own), "two groups share an atom")
        images.update(zip(own, values[:-1], strict=True))
        places.append(own)
        ones.append(values[-1])
    require(len(images) == len(ring.atoms), "an atom has no coordinate")

    def moved(fact: Fact) -> tuple[Any, int]:
        lifted = _homogeneous(ring.of(fact.poly), places)
        return lifted.compose(*(images[i] for i in sorted(images)), *ones, ctx=target), fact.signs

    strict = [y for y, side in zip(target.gens(), sides, strict=True) if side.signs == POSITIVE]
    return Cone(moved(goal), (*map(moved, facts), *((form, POSITIVE) for form in (*strict, *ones))))


def _inverted(forms: list[Any], coordinates: list[Any]) -> tuple[list[int], list[Any]]:
    """The places of the atoms in some linear forms; then those atoms and 1, in terms of the forms."""
    require(all(form.total_degree() <= 1 for form in forms), "a coordinate is not linear")
    unknowns = forms[0].context().gens()
    own = [i for i in range(len(unknowns)) if any(form.degrees()[i] > 0 for form in forms)]
    require(len(forms) == len(own) + 1, "a group has too few or too many coordinates")
    monomials = [*(unknowns[i].monoms()[0] for i in own), (0,) * len(unknowns)]
    matrix = fmpq_mat([[form[monomial] for monomial in monomials] for form in forms])
    require(matrix.det() != 0, "the coordinates of a group depend on each other")
    return own, [sum(c * y for c, y in zip(row, coordinates, strict=True)) for row in matrix.inv().tolist()]


def _homogeneous(polynomial: Any, places: list[list[int]]) -> Any:
    """With one more unknown for each group of places, which brings every term to one degree in that group."""
    terms = [(tuple(map(int, exponents)), c) for exponents, c in polynomial.terms()]
    degrees = [[sum(exponents[i] for i in own) for exponents, _ in terms] for own in places]
    tops = [max(column, default=0) for column in degrees]
    count = 1  # of the monomials that a change of coordinates can bring in
    for own, top in zip(places, tops, strict=True):
        require(top <= MAX_DEGREE, "the degree is past the limit")
        for k in range(1, len(own) + 1):
            count = count * (top + k) // k
    require(count <= MAX_COEFFICIENTS, "there would be too many coefficients")
    parts = {
        (*exponents, *(top - column[n] for top, column in zip(tops, degrees, strict=True))): c
        for n, (exponents, c) in enumerate(terms)
    }
    return fmpq_mpoly_ctx.get(("x", polynomial.context().nvars() + len(places))).from_dict(parts)
