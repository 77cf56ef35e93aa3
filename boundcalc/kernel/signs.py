"""The signs that are plain from the hypotheses: by enclosure, by factoring, or by subtracting one of them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, reduce
from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpq_poly

from .ball import Number, rational, value
from .errors import Undecided, Undefined
from .interval import (
    ANY,
    DOWN,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    RELATION,
    UP,
    Box,
    Interval,
    around,
    meet,
    mirrored,
    plus,
    scaled,
    sign_of_product,
)
from .lazy import lazy
from .normal import MAX_REMEMBERED
from .poly import UNIT, Poly, Power, base_poly, constant, factor, from_powers, spelled
from .terms import Term, rel, subterms, var

MAX_DEGREE = 40
PRECISION = 128
PRECISIONS = (PRECISION, 512, 2048, 16384)


class Fact(NamedTuple):
    """`poly` is defined and has one of these signs."""

    poly: Poly
    signs: int

    @property
    def formula(self) -> Term:
        return rel(self.poly.term, RELATION[self.signs], 0)

    def opposite(self) -> Fact:
        return Fact(self.poly, ANY & ~self.signs)

    def upright(self) -> Fact:
        """The same, turned so that it reads `> 0`, `>= 0`, `== 0` or `!= 0`."""
        return Fact(-self.poly, mirrored(self.signs)) if self.signs in (NEGATIVE, NONPOSITIVE) else self


def precisions(term: Term) -> tuple[int, ...]:
    """Those tried in turn on a term without variables. Arb cannot be interrupted, and is slow at zeta."""
    slow = any(node.op in ("zeta", "polygamma", "sum") for node in subterms(term))
    return PRECISIONS[:-1] if slow else PRECISIONS


@cache
def ray(signs: int) -> Interval:
    """The smallest interval that holds all numbers with these signs."""
    low, high = DOWN if signs & NEGATIVE else arb(0), UP if signs & POSITIVE else arb(0)
    return Interval(
        low, high, bool(signs & NEGATIVE) or not signs & NIL, bool(signs & POSITIVE) or not signs & NIL
    )


def _of_number(number: Number) -> int:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NIL if number == 0 else ANY


def _of_power(signs: int, power: Power) -> int:
    if power < 0:
        signs &= NONZERO
    return signs if power % 2 == 1 else (signs | mirrored(signs)) & NONNEGATIVE


def _of_sum(a: int, b: int) -> int:
    both = a | b
    return ANY if both & NONZERO == NONZERO else (both & NONZERO) | (a & b & NIL)


def _settled(signs: int) -> bool:
    return not signs & (signs - 1)


class Signs(Box):
    """Answers "which signs can this take, where it is defined and the facts hold?"."""

    def __init__(self, ranges: dict[str, Interval], known: dict[Poly, int]) -> None:
        super().__init__(ranges)
        self.known = known  # by primitive polynomial
        self._plain: dict[Poly, int] = {}
        self._found: dict[Poly, tuple[int, tuple[Callable[[Signs, Poly], int], ...]]] = {}

    def _make_room(self) -> None:
        if len(self._plain) > MAX_REMEMBERED or len(self.memo) > 2 * MAX_REMEMBERED:
            self._plain, self._found, self.memo = {}, {}, {}

    def range_of(self, poly: Poly) -> Interval:
        self._make_room()
        with ctx.workprec(PRECISION):
            parts = [scaled(self.enclose(spelled(m)), c) if m else around(c) for m, c in poly.ordered]
            return reduce(plus, parts) if parts else ray(NIL)

    def of(self, poly: Poly, enough: int = 0) -> int:
        """It stops short of its best once only the signs in `enough` are left."""
        if (number := poly.constant) is not None:
            return _of_number(number)
        content, primitive = poly.primitive
        if content.p > 0:
            return self._worked_out(primitive, enough)
        return mirrored(self._worked_out(primitive, mirrored(enough)))

    def reduced(self, fact: Fact) -> Fact:
        """A simpler polynomial with the same sign: without the factors of known, nonzero sign."""
        content, factors = factor(fact.poly)
        sign, kept = _of_number(content), []
        for atom, power in factors:
            signs = _of_power(self.of(base_poly(atom)), power)
            if signs in (NEGATIVE, POSITIVE):
                sign = sign_of_product(sign, signs)
            else:
                kept.append((atom, 1 if power % 2 or fact.signs in (NIL, NONZERO) else 2))
        return Fact(from_powers(kept).scaled({NEGATIVE: -1, NIL: 0, POSITIVE: 1}[sign]), fact.signs)

    def _visit(self, node: Term, args: list[Interval]) -> Interval:
        if node.value is not None:  # the facts say no more of a variable than its range does
            return Box._visit(self, node, args)
        inner = node.args[0].poly if node.op in ("pow", "log") else None
        if inner is not None and len(inner) > 1 and args[0].signs & NIL:
            args = [_narrowed(args[0], ray(self._directly(inner))), *args[1:]]
        found = Box._visit(self, node, args)
        return _narrowed(found, self._parts[node]) if node in self._parts else found

    @lazy
    def _parts(self) -> dict[Term, Interval]:
        """What each fact says of its non-constant part."""
        parts: dict[Term, Interval] = {}
        for poly, signs in self.known.items():
            part, span = _without_constant(poly, signs)
            parts[part] = meet(parts[part], span) if part in parts else span
        return parts

    def _directly(self, poly: Poly) -> int:
        if (number := poly.constant) is not None:
            return _of_number(number)
        content, primitive = poly.primitive
        if (signs := self._plain.get(primitive)) is None:
            signs = self._plain[primitive] = self.known.get(primitive, ANY) & self._enclosed(primitive)
        return signs if content.p > 0 else mirrored(signs)

    def _enclosed(self, poly: Poly) -> int:
        """The signs of `range_of`. It stops once the terms so far are unbounded on both sides."""
        self._make_room()
        span = None
        with ctx.workprec(PRECISION):
            for monomial, c in poly.ordered:
                part = scaled(self.enclose(spelled(monomial)), c) if monomial else around(c)
                span = plus(span, part) if span else part
                if span[0] is DOWN and span[1] is UP:
                    return ANY
        return span.signs if span else NIL

    def _worked_out(self, poly: Poly, enough: int) -> int:
        found = self._found.get(poly)
        if found and (not found[1] or not found[0] & ~enough or _settled(found[0])):
            return found[0]
        signs, untried = found or (self._directly(poly), _FOR_LINES if poly.line else _METHODS)
        while untried and signs & ~enough and not _settled(signs):
            with suppress(Undecided, Undefined):
                signs &= untried[0](self, poly)
            untried = untried[1:]
        self._found[poly] = signs, untried
        return signs

    def _by_factors(self, poly: Poly) -> int:
        content, factors = factor(poly)
        signs = _of_number(content)
        for atom, power in factors:
            if (base := base_poly(atom)) == poly:
                return self.of(atom.args[0].poly - UNIT) if atom.op == "log" else ANY
            signs = sign_of_product(signs, _of_power(self.of(base), power))
        if not _settled(signs) and len(factors) > 1:
            content, core = self.reduced(Fact(poly, ANY)).poly.primitive
            known = self.known.get(core, ANY)
            signs &= known if content > 0 else mirrored(known)
        return signs

    def _by_roots(self, poly: Poly) -> int:
        """A polynomial in one atom keeps its sign on a range that holds none of its roots."""
        if len(poly.atoms) != 1 or len(poly) < 3:
            return ANY
        powers = [monomial[0][1] if monomial else 0 for monomial in poly.parts]
        if not all(type(k) is int and 0 <= k < MAX_DEGREE for k in powers):
            return ANY
        coefficients = dict(zip(powers, poly.parts.values(), strict=True))
        whole = fmpq_poly([coefficients.get(k, 0) for k in range(int(max(powers)) + 1)]).numer()
        span = self.range_of(from_powers([(poly.atoms[0], 1)]))
        sign = _of_number(whole.leading_coefficient())
        if whole.degree() * whole.height_bits() > 800:  # FLINT cannot be interrupted
            return ANY
        with ctx.workprec(PRECISION):
            for root, count in whole.complex_roots():
                if root.imag.is_zero() and not root.real < span.low:  # Arb isolates the real roots exactly
                    if not root.real > span.high:
                        return ANY
                    sign = mirrored(sign) if count % 2 else sign
        return sign

    def _by_precision(self, poly: Poly) -> int:
        for prec in () if poly.free else precisions(poly.term):
            with suppress(Undecided):
                if (signs := _of_number(value(poly.term, prec=prec))) != ANY:
                    return signs
        return ANY

    def _by_facts(self, poly: Poly, again: bool = True) -> int:
        signs = ANY
        for known, known_signs in self._ties:
            ratios = [poly.parts[m] / c for m, c in known.ordered if m and m in poly.parts]
            for ratio in [r for i, r in enumerate(ratios[:4]) if r not in ratios[:i]]:
                rest = poly - known.scaled(ratio)
                rest_signs = self._directly(rest)
                if again and rest_signs == ANY and len(rest) <= len(poly) <= 5:
                    rest_signs = self._by_facts(rest, again=False)
                signs &= _of_sum(sign_of_product(_of_number(ratio), known_signs), rest_signs)
        return signs

    @lazy
    def _ties(self) -> list[tuple[Poly, int]]:
        """The facts that the ranges do not already express."""
        return [
            (poly, signs)
            for poly, signs in self.known.items()
            if signs != NONZERO and not (poly.line and abs(poly.line[0]) in (1, 2))
        ]

    def _by_ends(self, poly: Poly) -> int:
        """A polynomial that is linear in a variable lies between its values at the ends of the range."""
        for name in sorted(poly.free & self.ranges.keys()) if len(poly) <= 8 and len(poly.free) > 1 else ():
            groups, span = poly.collected(name), self.ranges[name]
            slope = groups.pop(((var(name), 1),), None)
            offset = groups.pop((), constant(0))
            if groups or slope is None or not any(end.is_finite() and end != 0 for end in span[:2]):
                continue
            low, high = (
                self.of(offset + slope.scaled(rational(end)) if end.is_finite() else slope.scaled(side))
                for end, side in ((span.low, -1), (span.high, 1))
            )
            # Each end has positive weight, except at the other end where that is attained.
            inside = _of_sum(low, high)
            ends = zip((low, high), span[:2], span[2:], strict=True)
            for signs, end, is_open in ends:
                inside |= signs if end.is_finite() and not is_open else 0
            return inside
        return ANY


_METHODS = Signs._by_factors, Signs._by_precision, Signs._by_roots, Signs._by_facts, Signs._by_ends
_FOR_LINES = (Signs._by_facts,)


@lru_cache(maxsize=1 << 10)
def _without_constant(poly: Poly, signs: int) -> tuple[Term, Interval]:
    offset = poly.parts.get((), fmpq(0))
    content, part = (poly - constant(offset) if offset else poly).primitive
    with ctx.workprec(PRECISION):
        return part.term, plus(ray(signs if content > 0 else mirrored(signs)), around(-offset / content))


def _narrowed(a: Interval, b: Interval) -> Interval:
    both = meet(a, b)
    return a if both.empty else both
