"""Guessing antiderivatives. The checker differentiates each guess, so a slip here costs only time."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from flint import fmpq

from ...kernel.calculus import derivative
from ...kernel.context import Context
from ...kernel.errors import Undecided
from ...kernel.functions import exp, log
from ...kernel.interval import NEGATIVE, NIL, POSITIVE
from ...kernel.isolate import isolate
from ...kernel.poly import (
    UNIT,
    Monomial,
    Poly,
    add,
    as_rational,
    atom_poly,
    base_poly,
    exponent,
    from_powers,
    quotient,
)
from ...kernel.signs import Fact
from ...kernel.terms import HALF, PI, Term, fresh, make, num, rel, replace, substitute, subterms

_SUBSTITUTIONS = 2  # nested changes of variable
_LARGEST = 150  # nodes in an integrand that is still worth working on
_HIGHEST_POWER = 12
_MOST_STEPS = 60  # parts that one search looks at, through all its substitutions


class Integrator:
    """Works in a context that holds within the range of x."""

    def __init__(self, inside: Context, x: Term, depth: int = _SUBSTITUTIONS) -> None:
        self.inside, self.x, self.depth = inside, x, depth
        self.steps: Iterator[int] = iter(())

    def primitive(self, body: Term) -> Term | None:
        self.steps = iter(range(1, _MOST_STEPS))
        with suppress(Undecided):
            found = self.integral(self.inside.normal(body))
            return None if found is None else found.term
        return None

    def integral(self, poly: Poly) -> Poly | None:
        parts = []
        for monomial, coefficient in poly.collected(self.x.value).items():
            if (part := self._monomial(monomial)) is None:
                return self._substituted(poly) if len(poly) > 1 else None
            parts.append(coefficient * part)
        return add(parts)

    def _slope(self, poly: Poly) -> Poly:
        return self.inside.normal(derivative(poly.term, self.x.value))

    def _is_fixed(self, poly: Poly) -> bool:
        return self.x.value not in poly.free

    def _monomial(self, monomial: Monomial) -> Poly | None:
        if not next(self.steps, 0) or from_powers(monomial).term.size > _LARGEST:
            return None
        for rule in (self._power, self._exponential, self._fraction, self._quadratic, self._by_parts):
            with suppress(Undecided):
                if (found := rule(monomial)) is not None:
                    return found
        return self._substituted(from_powers(monomial))

    def _power(self, monomial: Monomial) -> Poly | None:
        """x^a, or a power of another linear base."""
        part = from_powers(monomial)
        bases = [
            self.x,
            *(node for node in subterms(part.term) if node.op == "add" and self.x.value in node.free),
        ]
        for base in map(self.inside.normal, bases):
            if self._is_fixed(rate := self._slope(base)) and rate:
                if self._is_fixed(scale := quotient(part, quotient(rate, base))):
                    sign = -1 if self.inside.sign(base) == NEGATIVE else 1
                    return scale * self.inside.normal(log(base.scaled(sign).term))
                if self._is_fixed(growth := quotient(self._slope(part * base), part)) and growth:
                    return quotient(part * base, growth)
        return None

    def _exponential(self, monomial: Monomial) -> Poly | None:
        """x^n*exp(q) for a q of degree 1 or 2. Parts lower n, and the Gaussian integral ends that."""
        powers, x = dict(monomial), atom_poly(self.x)
        n = powers.pop(self.x, 0)
        if not powers or n not in range(_HIGHEST_POWER) or any(exponent(atom) is None for atom in powers):
            return None
        wave = from_powers(powers.items())
        rate = quotient(self._slope(wave), wave)
        bend, n = self._slope(rate), int(n)
        if not self._is_fixed(bend):
            return None
        if bend and not n:
            return self._gaussian(wave, rate, bend)
        main = quotient(x ** (n - bool(bend)) * wave, bend or rate)
        return self._plus(main, from_powers(monomial) - self._slope(main))

    def _gaussian(self, wave: Poly, rate: Poly, bend: Poly) -> Poly | None:
        if self.inside.sign(bend) != NEGATIVE:
            return None
        width, centre = (-bend.term / 2) ** HALF, atom_poly(self.x) - quotient(rate, bend)
        peak = substitute(wave.term, {self.x.value: centre.term})
        return self.inside.normal(
            -peak * PI**HALF / (2 * width) * make("erfc", width * (self.x - centre.term))
        )

    def _fraction(self, monomial: Monomial) -> Poly | None:
        """Partial fractions, one step at a time."""
        linear = [
            (base_poly(a), k) for a, k in monomial if k.denominator == 1 and self._is_linear(base_poly(a))
        ]
        for (a, j), (b, k) in combinations(sorted(linear, key=lambda pair: pair[1]), 2):
            gap = a * self._slope(b) - b * self._slope(a)  # free of x
            if j < 0 and gap and len(linear) == len(monomial):
                without_a, without_b = (_changed(monomial, base, 1) for base in (a, b))
                if k < 0:
                    return self._both(
                        quotient(without_a * self._slope(b), gap), -quotient(without_b * self._slope(a), gap)
                    )
                lower = _changed(monomial, b, -1)
                both = _changed(next(iter(lower.parts)), a, 1)
                return self._both(
                    quotient(both * self._slope(b), self._slope(a)), -quotient(lower * gap, self._slope(a))
                )
        return None

    def _quadratic(self, monomial: Monomial) -> Poly | None:
        """x^n*q^p for a quadratic q and a whole 2*p. Division lowers n, and parts bring p to -1 or -1/2."""
        powers, x = dict(monomial), atom_poly(self.x)
        n = powers.pop(self.x, 0)
        if len(powers) != 1 or n not in range(_HIGHEST_POWER):
            return None
        ((atom, p),) = powers.items()
        q = base_poly(atom)
        if atom.op != "add" or p.denominator > 2 or not self._is_linear(rate := self._slope(q)):
            return None
        bend, power = self._slope(rate), as_rational(p)
        own, higher = (from_powers([(atom, k)] if k else []) for k in (p, p + 1))
        if n > 1:
            lower, lead = x ** int(n - 2), bend.scaled(fmpq(1, 2))
            return self._both(
                quotient(lower * higher, lead), quotient(lower * own * (lead * x * x - q), lead)
            )
        if n:
            main = self.inside.normal(log(q.term)) if power == -1 else higher.scaled(1 / (power + 1))
            return self._plus(quotient(main, bend), quotient(bend * x - rate, bend) * own)
        room = (q * bend).scaled(2) - rate * rate  # free of x
        if power < -1:
            scale = quotient(UNIT, room.scaled(power + 1))
            return self._plus(-scale * rate * higher, (scale * bend * higher).scaled(2 * power + 3))
        if power > 0:
            scale = quotient(UNIT, bend.scaled(2 * power + 1))
            return self._plus(scale * rate * own, (scale * room * from_powers([(atom, p - 1)])).scaled(power))
        r, b, d = rate.term, bend.term, room.term
        if power == -1:
            found = 2 / d**HALF * make("atan", r / d**HALF) if self.inside.sign(room) == POSITIVE else None
        elif self.inside.sign(bend) == NEGATIVE:
            found = -make("atan", r / (-2 * b * q.term) ** HALF) / (-b / 2) ** HALF  # the arcsine
        else:
            found = log(r + (2 * b * q.term) ** HALF) / (b / 2) ** HALF
        return None if found is None else self.inside.normal(found)

    def _plus(self, main: Poly, rest: Poly) -> Poly | None:
        found = self.integral(rest)
        return None if found is None else main + found

    def _both(self, one: Poly, other: Poly) -> Poly | None:
        first = self.integral(one)
        return None if first is None else self._plus(first, other)

    def _is_linear(self, poly: Poly) -> bool:
        return (
            poly.atoms != ()
            and not self._is_fixed(poly)
            and set(poly.collected(self.x.value)) <= {(), ((self.x, 1),)}
        )

    def _by_parts(self, monomial: Monomial) -> Poly | None:
        """A logarithm, an arctangent or erfc becomes simpler when it is differentiated."""
        for atom, power in monomial:
            if atom.op in ("log", "atan", "erfc") and power in range(1, _HIGHEST_POWER):
                factor, rest = from_powers([(atom, power)]), tuple(p for p in monomial if p[0] is not atom)
                if self._is_fixed(ratio := quotient(from_powers(rest), self._slope(atom_poly(atom)))):
                    return (ratio * factor * atom_poly(atom)).scaled(fmpq(1, int(power) + 1))
                if (first := self._monomial(rest)) is None or any(
                    a.op == atom.op for a in first.atoms if not self._is_fixed(atom_poly(a))
                ):
                    return None
                second = self.integral(first * self._slope(factor))
                return None if second is None else first * factor - second
        return None

    def _substituted(self, poly: Poly) -> Poly | None:
        powers = (n.args[1].value for n in subterms(poly.term) if n.op == "pow" and n.args[1].op == "num")
        if any(max(abs(k.p), k.q) > _HIGHEST_POWER for k in powers):
            return None
        u = fresh("u", self.inside.variables | poly.free)
        for inner in self._inner_functions(poly) if self.depth else ():
            with suppress(Undecided):
                for context, body in self._in_terms_of(poly, inner, u):
                    other = Integrator(context, u, self.depth - 1)
                    other.steps = self.steps
                    found = other.integral(context.normal(body))
                    if found is not None:
                        return self.inside.normal(substitute(found.term, {u.value: inner}))
        return None

    def _inner_functions(self, poly: Poly) -> list[Term]:
        found = [node for node in subterms(poly.term) if self.x.value in node.free and node is not self.x]
        found = [node for node in found if node.op in ("add", "log", "exp", "sin", "cos") or _is_root(node)]
        found += [
            (-node if self.inside.sign(self.inside.normal(node)) == NEGATIVE else node) ** HALF
            for node in found
            if node.op == "log"
        ]
        roots = [node.args[0] ** num(1, int(node.args[1].value.q)) for node in found if _is_root(node)]
        roots += [exp(self.x)] * any(node.op == "exp" for node in found)
        return list(dict.fromkeys(sorted([*roots, *found], key=lambda node: not _is_root(node))))[:6]

    def _in_terms_of(self, poly: Poly, inner: Term, u: Term) -> Iterator[tuple[Context, Term]]:
        """The integrand for u = inner: if x drops out by itself, or else by solving for x."""
        value = self.inside.normal(inner)
        sign = {POSITIVE: [rel(u, ">", 0)], NEGATIVE: [rel(u, "<", 0)]}.get(self.inside.sign(value), [])
        outside = self.inside.forget(self.x.value).assume(*sign)
        direct = replace(quotient(poly, self._slope(value)).term, {value.term: u})
        if self.x.value not in direct.free:
            yield outside, direct
            return
        known = self.inside.assume(*sign)
        limit = isolate(known, Fact(value - atom_poly(u), NIL), self.x.value)
        if limit is not None:
            inverse = limit.value.term
            context = known.replaced({self.x: inverse}, *sign)
            yield context, substitute(poly.term, {self.x.value: inverse}) * derivative(inverse, u.value)


def _is_root(node: Term) -> bool:
    return node.op == "pow" and node.args[1].op == "num" and node.args[1].value.q > 1


def _changed(monomial: Monomial, base: Poly, by: int) -> Poly:
    """With the power of one base changed."""
    powers = ((atom, power + by if base_poly(atom) == base else power) for atom, power in monomial)
    return from_powers((atom, power) for atom, power in powers if power)
