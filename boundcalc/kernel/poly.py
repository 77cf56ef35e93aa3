"""Sums of rational multiples of products of atoms raised to rational powers, and their factors.

An atom is a term that algebra does not look into: a variable, `e`, `pi`, `log(u)`, `exp(m)` for a monomial
`m`, another function, a prime under a root, or an irreducible polynomial under a root or a fraction bar.
Every operation gives a result that is defined, and equal, wherever its operands are defined.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache, reduce
from math import floor, lcm
from operator import attrgetter
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from .ball import MAX_EXACT_BITS, pulse
from .errors import TooLarge, Undecided
from .lazy import lazy
from .terms import E, Term, make, num, product, total

Power: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[tuple[Term, Power], ...]  # sorted by rank

MAX_PRODUCTS, MAX_DENOMINATORS = 60_000, 200
_ZERO, _ONE, _MINUS_ONE = fmpq(0), fmpq(1), fmpq(-1)
_COMPOUND = frozenset({"add", "mul", "num", "cos"})  # atoms whose high powers unfold


class _Root(Fraction):
    """A fractional power. Monomials are hashed all the time, and a `Fraction` is slow at that."""

    def __hash__(self) -> int:  # type: ignore[override]
        return self._digest

    @lazy
    def _digest(self) -> int:
        return super().__hash__()


@lru_cache(maxsize=1 << 10)
def _power(numerator: int, denominator: int) -> Power:
    return _Root(numerator, denominator) if numerator % denominator else numerator // denominator


def as_power(number: Any) -> Power:
    return _power(int(number.p), int(number.q))


def as_rational(power: Power) -> Any:
    return fmpq(power.numerator, power.denominator)


class Poly:
    def __init__(self, parts: dict[Monomial, Any]) -> None:
        self.parts = parts

    def __hash__(self) -> int:
        return self._digest

    @lazy
    def _digest(self) -> int:
        return hash((frozenset(self.parts), sum([int(c.p) for c in self.parts.values()])))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.parts == other.parts

    def __len__(self) -> int:
        return len(self.parts)

    def __repr__(self) -> str:
        return f"Poly({self.term!r})"

    def __add__(self, other: Poly) -> Poly:
        return add([self, other])

    def __sub__(self, other: Poly) -> Poly:
        if not other.parts:
            return self
        parts = dict(self.parts)
        for monomial, c in other.parts.items():
            parts[monomial] = parts[monomial] - c if monomial in parts else -c
        return _without_zeros(parts)

    def __neg__(self) -> Poly:
        return self._multiple({m: -c for m, c in self.parts.items()}, _MINUS_ONE)

    def __mul__(self, other: Poly) -> Poly:
        for scalar, rest in ((self, other), (other, self)):
            if len(scalar.parts) == 1 and () in scalar.parts:
                return rest.scaled(scalar.parts[()])
        if (count := len(self.parts) * len(other.parts)) > MAX_PRODUCTS:
            raise TooLarge("a product is too long to expand")
        parts: dict[Monomial, Any] = {}
        for left, a in self.parts.items():
            if count > 50:
                pulse()
            for right, b in other.parts.items():
                for monomial, c in _times(left, right) if left and right else ((left or right, _ONE),):
                    c = a * b if c is _ONE else a * b * c
                    parts[monomial] = parts[monomial] + c if monomial in parts else c
        return _without_zeros(parts)

    def __pow__(self, count: int) -> Poly:
        if count < 2:
            return self if count else UNIT
        if len(self) > 1 and count > 400:
            raise TooLarge("a power is too long to expand")
        if max((c.height_bits() - 1 for c in self.parts.values()), default=0) * count > MAX_EXACT_BITS:
            raise TooLarge("a power is too long to expand")
        half = self ** (count // 2)
        return half * half * self if count % 2 else half * half

    def scaled(self, factor: Any) -> Poly:
        if factor is _ONE or factor == 1:
            return self
        return self._multiple({m: c * factor for m, c in self.parts.items()}, factor) if factor else Poly({})

    def _multiple(self, parts: dict[Monomial, Any], factor: Any) -> Poly:
        """Multiples share one primitive polynomial, and so all that is remembered of it."""
        multiple = Poly(parts)
        if known := self.__dict__.get("primitive"):
            multiple.__dict__["primitive"] = known[0] * factor, known[1]
        return multiple

    @property
    def constant(self) -> Any:
        """Its value if it is a rational number, else None."""
        return self.parts.get(()) if len(self.parts) == 1 else None if self.parts else _ZERO

    @lazy
    def free(self) -> frozenset[str]:
        return frozenset().union(*[atom.free for atom in self.atoms])

    @lazy
    def atoms(self) -> tuple[Term, ...]:
        return tuple(sorted({atom for monomial in self.parts for atom, _ in monomial}, key=_rank))

    @lazy
    def line(self) -> tuple[Any, Any] | None:
        """`(a, b)` if it is a*x + b for a variable x, and rational a and b."""
        if len(self.parts) != 1 + (() in self.parts):
            return None
        match max(self.parts, key=len):
            case ((atom, 1),) as monomial if atom.op == "var":
                return self.parts[monomial], self.parts.get((), _ZERO)
        return None

    @lazy
    def ordered(self) -> list[tuple[Monomial, Any]]:
        return sorted(self.parts.items(), key=_part_rank) if len(self.parts) > 1 else [*self.parts.items()]

    @lazy
    def term(self) -> Term:
        term = total(
            [spelled(m) if c == _ONE else num(c) * spelled(m) if m else num(c) for m, c in self.ordered]
        )
        term.poly = self
        return term

    @lazy
    def primitive(self) -> tuple[Any, Poly]:
        """`(c, p)` with self = c*p, p having coprime whole coefficients, the first of them positive."""
        content = reduce(fmpq.gcd, self.parts.values(), _ZERO)
        if self.parts and (self.parts.get(()) or min(self.parts.items(), key=_part_rank)[1]) < _ZERO:
            content = -content
        if not content:
            return content, self
        return content, _shared(self if content == _ONE else self.scaled(_ONE / content))

    def collected(self, name: str) -> dict[Monomial, Poly]:
        """Group by the part of each monomial that depends on a variable."""
        groups: dict[Monomial, dict[Monomial, Any]] = {}
        for monomial, c in self.ordered:
            inside, outside = _parted(monomial, name)
            groups.setdefault(inside, {})[outside] = c
        return {monomial: Poly(parts) for monomial, parts in groups.items()}


NOUGHT, UNIT = Poly({}), Poly({(): _ONE})


_rank = attrgetter("rank")


@lru_cache(maxsize=1 << 11)
def _shared(primitive: Poly) -> Poly:
    """One object for equal primitive polynomials, so that each is sorted, spelt and compared once."""
    primitive.__dict__["primitive"] = _ONE, primitive
    return primitive


def _first_rank(pair: tuple[Term, Power]) -> Any:
    return pair[0].rank


def _part_rank(part: tuple[Monomial, Any]) -> Any:
    return spelled(part[0]).rank if part[0] else (0, 0)


@lru_cache(maxsize=1 << 13)
def _parted(monomial: Monomial, name: str) -> tuple[Monomial, Monomial]:
    inside = tuple([pair for pair in monomial if name in pair[0].free])
    return inside, tuple([pair for pair in monomial if name not in pair[0].free])


def constant(value: Any) -> Poly:
    return Poly({(): fmpq(value)}) if value else NOUGHT


def add(polys: Iterable[Poly]) -> Poly:
    parts: dict[Monomial, Any] = {}
    for poly in polys:
        if not parts:
            parts.update(poly.parts)
            continue
        for monomial, c in poly.parts.items():
            parts[monomial] = parts[monomial] + c if monomial in parts else c
    return _without_zeros(parts)


def _without_zeros(parts: dict[Monomial, Any]) -> Poly:
    return Poly(parts if all(parts.values()) else {m: c for m, c in parts.items() if c})


def multiply(polys: Iterable[Poly]) -> Poly:
    result = UNIT
    for poly in polys:
        result = poly if result is UNIT else result * poly
    return result


def coefficient(poly: Poly, atom: Term) -> Poly:
    """Of the first power of an atom."""
    return Poly({tuple(p for p in m if p[0] is not atom): c for m, c in poly.parts.items() if (atom, 1) in m})


def exponent(atom: Term) -> Poly | None:
    """`m` for the atom `exp(m)`."""
    return UNIT if atom is E else atom.args[0].poly if atom.op == "exp" else None


@lru_cache(maxsize=1 << 13)
def spelled(monomial: Monomial) -> Term:
    factors, exponents = [], []
    for atom, power in monomial:
        if (inner := exponent(atom)) is None:
            factors.append(atom if power == 1 else atom ** num(as_rational(power)))
        else:
            exponents.append(inner.scaled(as_rational(power)))
    if exponents and (logarithm := add(exponents)):
        factors.append(E if logarithm == UNIT else make("exp", logarithm.term))
    return product(factors)


def from_powers(powers: Iterable[tuple[Term, Power]]) -> Poly:
    """A product of distinct atoms, with whole powers of compound ones multiplied out."""
    return _from_powers(tuple(powers))


@lru_cache(maxsize=1 << 13)
def _from_powers(powers: Monomial) -> Poly:
    kept, unfolded = [], []
    for atom, power in powers:
        if atom.op in _COMPOUND:
            if atom.op == "num":
                whole = floor(power)
                if abs(whole) * atom.value.height_bits() > MAX_EXACT_BITS:
                    raise TooLarge("a power is too long to expand")
                unfolded.append(constant(atom.value**whole))
            elif atom.op == "cos":
                whole = max(power // 2, 0) * 2
                unfolded.append((UNIT - atom_poly(make("sin", *atom.args)) ** 2) ** (whole // 2))
            else:
                whole = max(floor(power), 0)
                unfolded.append(atom.poly**whole)
            power -= whole
        if power:
            kept.append((atom, power if type(power) is int else _power(*power.as_integer_ratio())))
    rest = Poly({tuple(sorted(kept, key=_first_rank)): _ONE})
    return multiply([rest, *(p for p in unfolded if p != UNIT)]) if unfolded else rest


@lru_cache(maxsize=1 << 13)
def atom_poly(atom: Term) -> Poly:
    return Poly({((atom, 1),): _ONE})


@lru_cache(maxsize=1 << 13)
def _times(left: Monomial, right: Monomial) -> Iterable[tuple[Monomial, Any]]:
    return from_powers(_accumulate(dict(left), right).items()).parts.items()


def as_atom(poly: Poly) -> Term:
    """An irreducible factor, or its negative, as the base of a power."""
    if len(poly) > 1:
        return poly.term
    for atom in poly.atoms:
        if poly in (atom_poly(atom), -atom_poly(atom)):
            return atom if poly == atom_poly(atom) else poly.term
    raise Undecided("that is not an irreducible factor")


def base_poly(atom: Term) -> Poly:
    """The inverse of `as_atom`."""
    return _from_powers(((atom, 1),))


def factor(poly: Poly) -> tuple[Any, Monomial]:
    """`(c, factors)`: poly = c * the product of `atom^power`, over a common denominator.

    Irreducible factors appear as compound atoms. c is 0 if the numerator cancels.
    """
    if len(poly.parts) < 2:
        return next(((c, monomial) for monomial, c in poly.parts.items()), (_ZERO, ()))
    scale, primitive = poly.primitive
    content, factors = _factored(primitive)
    return scale * content, factors


@lru_cache(maxsize=1 << 11)
def _factored(poly: Poly) -> tuple[Any, Monomial]:
    powers: dict[Term, Power] = {}
    while len(poly.parts) > 1 and (common := _least_powers(poly)):
        _accumulate(powers, common.items())
        poly = _divided(poly, common)
    if not poly.parts:
        return fmpq(0), ()
    if len(poly.parts) == 1:
        ((monomial, content),) = poly.parts.items()
        _accumulate(powers, monomial)
    else:
        content, poly = poly.primitive
        scale, pieces = _irreducibles(poly)
        content *= scale
        for piece, count in pieces:
            scale, piece = piece.primitive
            content *= scale**count
            _accumulate(powers, [(piece.term, count)])
    return content, tuple(sorted([pair for pair in powers.items() if pair[1]], key=_first_rank))


def _accumulate(powers: dict[Term, Power], more: Iterable[tuple[Term, Power]]) -> dict[Term, Power]:
    for atom, power in more:
        powers[atom] = powers[atom] + power if atom in powers else power
    return powers


def _columns(poly: Poly) -> dict[Term, list[Power]]:
    """The powers of each atom, in the terms that have it."""
    columns: dict[Term, list[Power]] = {}
    for monomial in poly.parts:
        for atom, power in monomial:
            columns.setdefault(atom, []).append(power)
    return columns


def _least_powers(poly: Poly) -> dict[Term, Power]:
    count = len(poly.parts)
    return {a: least for a, ks in _columns(poly).items() if (least := min(ks)) < 0 or len(ks) == count}


def _divided(poly: Poly, common: dict[Term, Power]) -> Poly:
    """Term by term over a growing denominator, since expanding the whole one for each term is cubic."""
    plain = [(a, -k) for a, k in common.items() if k > 0 or a.op != "add"]
    if len(common) - len(plain) > MAX_DENOMINATORS:
        raise TooLarge("too many denominators to clear")
    over: dict[Monomial, list[Poly]] = {}
    for monomial, c in poly.parts.items():
        below = tuple([(a, k) for a, k in monomial if k < 0 and a.op == "add"])
        above = _accumulate(dict(monomial), [*plain, *((a, -k) for a, k in below)])
        over.setdefault(below, []).append(from_powers(above.items()).scaled(c))
    cleared: dict[Term, Power] = {}
    numerator, denominator = NOUGHT, UNIT
    for below, tops in over.items():
        shared = any(a in cleared for a, _ in below)
        rest = _accumulate(dict(cleared), below)
        news = [(a, -k) for a, k in rest.items() if k < 0]
        cofactor = from_powers((a, k) for a, k in rest.items() if k > 0) if shared else denominator
        growth = from_powers(news)
        numerator, denominator = numerator * growth + add(tops) * cofactor, denominator * growth
        _accumulate(cleared, news)
    return numerator


@lru_cache(maxsize=1 << 10)
def _irreducibles(poly: Poly) -> tuple[Any, list[tuple[Poly, int]]]:
    columns = _columns(poly)
    if any(len(column) == 1 and column[0].numerator == 1 for column in columns.values()):
        return _ONE, [(poly, 1)]  # linear in an atom that only one term has
    atoms = poly.atoms
    steps = [lcm(*[k.denominator for k in columns[a]]) for a in atoms]
    degree = sum([max(columns[a]) * n for a, n in zip(atoms, steps, strict=True)])
    # FLINT cannot be interrupted, so it gets only what it factors in moments.
    if len(poly) > 300 or degree > 80 or max([c.height_bits() for c in poly.parts.values()]) > 2000:
        return _ONE, [(poly, 1)]
    places, vectors = {atom: i for i, atom in enumerate(atoms)}, {}
    for monomial, c in poly.parts.items():
        vector = [0] * len(atoms)
        for atom, power in monomial:
            vector[places[atom]] = power.numerator * steps[places[atom]] // power.denominator
        vectors[tuple(vector)] = c
    content, pieces = _ring(len(atoms)).from_dict(vectors).factor()
    if len(pieces) == 1 and pieces[0][1] == 1:
        return _ONE, [(poly, 1)]

    def restored(vector: Any) -> Poly:
        pairs = zip(atoms, map(int, vector), steps, strict=True)
        return from_powers([(a, _power(k, n)) for a, k, n in pairs if k])

    return content, [(add([restored(v).scaled(c) for v, c in p.terms()]), int(k)) for p, k in pieces]


@cache
def _ring(count: int) -> Any:
    return fmpq_mpoly_ctx.get(("x", count))


def whole_power(poly: Poly, count: int) -> Poly:
    if count >= 0:
        return poly**count
    content, factors = factor(poly)
    if not content:
        raise Undecided("division by zero")
    return constant(1 / content) ** -count * from_powers((a, k * count) for a, k in factors)


def _over(top: Poly, bottom: Poly) -> Poly:
    (a, above), (b, below) = factor(top), factor(bottom)
    if not b:
        raise Undecided("division by zero")
    return from_powers(_accumulate(dict(above), [(atom, -k) for atom, k in below]).items()).scaled(a / b)


def quotient(top: Poly, bottom: Poly) -> Poly:
    """top/bottom, with common factors cancelled."""
    if (divisor := bottom.constant) and not any(k < 0 for m in top.parts for _, k in m):
        return top.scaled(1 / divisor)
    return cancelled(_over(top, bottom))


@lru_cache(maxsize=1 << 10)
def cancelled(poly: Poly) -> Poly:
    """Puts like terms over a common denominator, wherever that is shorter."""
    denominators = {a for m in poly.parts for a, k in m if a.op == "add" and k < 0}
    if len(poly) < 2 or not denominators:
        return poly
    rational = denominators.union(*(a.poly.atoms for a in denominators))
    groups: dict[Monomial, dict[Monomial, Any]] = {}
    for monomial, c in poly.parts.items():
        groups.setdefault(tuple(pair for pair in monomial if pair[0] not in rational), {})[monomial] = c
    parts = map(Poly, groups.values())
    return add(min(part, _over(part, UNIT), key=len) if len(part) > 1 else part for part in parts)
