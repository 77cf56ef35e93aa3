"""The normal form of a term: a `Poly` that is defined and equal wherever the term is defined.

Where a rewriting needs a sign, such as log(a*b) = log(a) + log(b), it asks the hypotheses.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any

from flint import fmpq

from .ball import pulse, value
from .errors import TooLarge, Undecided, Undefined, Unsupported
from .functions import FUNCTIONS, SCALAR, exp, log
from .interval import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from .poly import (
    NOUGHT,
    UNIT,
    Poly,
    Power,
    add,
    as_atom,
    as_power,
    as_rational,
    atom_poly,
    base_poly,
    cancelled,
    constant,
    exponent,
    factor,
    from_powers,
    multiply,
    quotient,
    whole_power,
)
from .terms import HALF, INF, PI, ZERO, E, Term, fresh, make, num, substitute, total

MAX_UNROLLED = 40  # terms of a sum, or steps of a recurrence, that are written out
# Common hypotheses such as x > 0 serve claim after claim, so what is remembered under them needs a limit.
MAX_REMEMBERED = 2048
_PI = ((PI, 1),)
_SINES = {fmpq(0): ZERO, fmpq(1, 6): HALF, fmpq(1, 4): HALF**HALF, fmpq(1, 3): num(3, 4) ** HALF}


class Normaliser(ABC):
    def __init__(self, integers: frozenset[str]) -> None:
        self.integers = integers
        self._forms: dict[Term, Poly] = {}
        self._questions = 0  # how often a form has depended on the hypotheses

    @abstractmethod
    def sign(self, poly: Poly, enough: int = 0) -> int:
        """The signs that `poly` may take where it is defined. No more is sought than `enough`."""

    @abstractmethod
    def series(self, node: Term) -> Term | None:
        """A closed form of an infinite sum, which then converges."""

    @abstractmethod
    def within(self, binder: Term) -> tuple[Normaliser, Term, Term]:
        """`(context, body, index)`, with a fresh index that runs over a binder's range."""

    def normal(self, term: Term) -> Poly:
        if term.normal is not None:
            return term.normal  # type: ignore[no-any-return]
        if term in self._forms:
            self._questions += 1
            return self._forms[term]
        before = self._questions
        form = self._rewritten(term)
        if self._questions == before:
            term.normal = form
        else:
            if len(self._forms) > MAX_REMEMBERED:
                self._forms.clear()
            self._forms[term] = form
        return form

    def is_whole(self, poly: Poly) -> bool:
        self._questions += bool(poly.free)
        return all(
            c.q == 1 and all(k > 0 and k.denominator == 1 and self._whole_atom(a) for a, k in monomial)
            for monomial, c in poly.parts.items()
        )

    def _whole_atom(self, atom: Term) -> bool:
        if atom.op in ("abs", "min", "max"):
            return all(self.is_whole(arg.poly) for arg in atom.args)
        return atom.op in ("floor", "ceil", "binomial") or (atom.op == "var" and atom.value in self.integers)

    def _is(self, poly: Poly, signs: int) -> bool:
        self._questions += poly.constant is None
        return not self.sign(poly, signs) & ~signs

    def _rewritten(self, term: Term) -> Poly:
        op = term.op
        if op == "num":
            return constant(term.value)
        if op not in SCALAR:
            raise Unsupported(op)
        if not term.args:
            return atom_poly(term)
        if op == "sum":
            return self._sum(term)
        if op in FUNCTIONS and (definition := FUNCTIONS[op].definition):
            return self.normal(definition(*term.args))
        if op == "div":
            return self.normal(term.args[0]) * self._inverse(term.args[1])
        args = [self.normal(arg) for arg in term.args]
        if op == "add":
            return add(args)
        if op == "mul":
            return multiply(args)
        if op == "neg":
            return -args[0]
        pulse()
        args = [cancelled(arg) if len(arg.parts) > 1 else arg for arg in args]
        form: Poly | None = getattr(self, "_" + op, lambda *_: None)(*args)
        if form is not None:
            return form
        atom = make(op, *(arg.term for arg in args))
        exact = None if atom.free else _exact_value(atom)
        return atom_poly(atom) if exact is None else constant(exact)

    def _inverse(self, term: Term) -> Poly:
        """Factor by factor, so that a product or power is not expanded only to be factored again."""
        if term.op == "mul":
            return multiply(map(self._inverse, term.args))
        if term.op == "pow" and term.args[1].op == "num" and term.args[1].value > 0:
            return self.normal(term.args[0] ** num(-term.args[1].value))
        return whole_power(self.normal(term), -1)

    def _positive_factors(self, poly: Poly, nonzero: bool) -> list[tuple[Term, Power]]:
        """A non-negative polynomial as a product of powers of non-negative atoms."""
        content, factors = factor(poly)
        if not content:
            raise Undecided("a logarithm or negative power of zero")
        sign = 1 if content > 0 else -1
        found: list[tuple[Term, Power]] = list(_primes(abs(content)))
        odd = [a for a, k in factors if k.denominator == 1 and k % 2 and not _never_negative(a)]
        unknown = []
        for atom, power in factors:
            base = base_poly(atom)
            if power.denominator > 1 or _never_negative(atom):
                found.append((atom, power))
            elif odd == [atom] and (nonzero or len(factors) == 1):
                unknown.append((atom, power))
            elif self._is(base, NONNEGATIVE):
                found.append((atom, power))
            elif self._is(base, NONPOSITIVE):
                found.append((as_atom(-base), power))
                sign *= -1 if power % 2 else 1
            else:
                unknown.append((atom, power))
        # The sign of the whole settles that of the odd factors' product, unless another factor can vanish.
        unsettled = [pair for pair in unknown if pair[1] % 2]
        others = (base_poly(a) for a, k in factors if (a, k) not in unsettled)
        if unsettled and (nonzero or all(self._is(base, NONZERO) for base in others)):
            together = multiply(base_poly(atom) for atom, _ in unsettled).scaled(sign)
            if len({power for _, power in unsettled}) == 1 and (len(unsettled) == 1 or len(together) > 1):
                found.append((as_atom(together), unsettled[0][1]))
                unknown = [pair for pair in unknown if pair not in unsettled]
        found += [(make("abs", base_poly(atom).term), power) for atom, power in unknown]
        return found

    def _pow(self, base: Poly, power: Poly) -> Poly | None:
        rational = power.constant
        if rational is None:
            if self._is(base, POSITIVE):
                return self._exp(cancelled(power * self._log(base)))
            return NOUGHT if not base and self._is(power, POSITIVE) else None
        try:
            if rational.q == 1:
                return whole_power(base, int(rational))
            if not factor(base)[0] and rational > 0:
                return NOUGHT
            factors = self._positive_factors(base, nonzero=rational < 0)
            root = as_power(rational)
            return multiply([from_powers([(atom, root if k == 1 else k * root)]) for atom, k in factors])
        except TooLarge:
            if not self._is(base, POSITIVE):
                raise
            return self._exp(power * self._log(base))

    def _log(self, argument: Poly) -> Poly:
        def of(atom: Term) -> Poly:
            return exponent(atom) or atom_poly(log(atom if atom.op == "num" else base_poly(atom).term))

        return add(of(a).scaled(as_rational(k)) for a, k in self._positive_factors(argument, nonzero=True))

    def _exp(self, argument: Poly) -> Poly:
        def of(monomial: Any, c: Any) -> Poly:
            if len(monomial) == 1 and monomial[0][1] == 1 and monomial[0][0].op == "log":
                base = monomial[0][0].args[0]
                try:
                    return from_powers([(base if base.op == "num" else as_atom(base.poly), as_power(c))])
                except TooLarge:
                    pass
            return from_powers([(exp(Poly({monomial: fmpq(1)}).term) if monomial else E, as_power(c))])

        return multiply(of(*part) for part in argument.parts.items())

    def _abs(self, argument: Poly) -> Poly:
        if self._is(argument, NONNEGATIVE):
            return argument
        if self._is(argument, NONPOSITIVE):
            return -argument
        content, primitive = argument.primitive
        return atom_poly(make("abs", primitive.term)).scaled(abs(content))

    def _min(self, a: Poly, b: Poly) -> Poly | None:
        return b if self._is(a - b, NONNEGATIVE) else a if self._is(a - b, NONPOSITIVE) else None

    def _max(self, a: Poly, b: Poly) -> Poly | None:
        least = self._min(a, b)
        return None if least is None else a + b - least

    def _floor(self, argument: Poly) -> Poly | None:
        return argument if self.is_whole(argument) else None

    _ceil = _floor

    def _kl(self, p: Poly, q: Poly) -> Poly | None:
        if p == q:
            return NOUGHT
        halves = [(a, b) for a, b in ((p, q), (UNIT - p, UNIT - q)) if a]
        if not all(self._is(a, POSITIVE) for a, _ in halves):
            return None
        return add(a * (self._log(a) - self._log(b)) for a, b in halves)

    def _sin(self, angle: Poly, quarter_turns: int = 0) -> Poly:
        turns = angle.parts.get(_PI, fmpq(0))
        whole = int((2 * turns).floor())
        rest, quarter = angle - atom_poly(PI).scaled(fmpq(whole, 2)), (whole + quarter_turns) % 4
        sign, name = (-1 if quarter > 1 else 1), ("cos" if quarter % 2 else "sin")
        if set(rest.parts) <= {_PI} and (share := rest.parts.get(_PI, fmpq(0))) in _SINES:
            sine = _SINES[share]
            return self.normal(sine if name == "sin" else (1 - sine**2) ** HALF).scaled(sign)
        if _PI not in rest.parts and rest.primitive[0] < 0:
            rest, sign = -rest, -sign if name == "sin" else sign
        if len(rest) == 1 and rest.free and (count := rest.primitive[0]) in (2, 3, 4):
            first, others = rest.primitive[1], rest.primitive[1].scaled(count - 1)
            turned = name == "cos"
            return (
                self._sin(first, turned) * self._cos(others)
                + self._sin(first, turned + 1) * self._sin(others)
            ).scaled(sign)
        return atom_poly(make(name, rest.term)).scaled(sign)

    def _cos(self, angle: Poly) -> Poly:
        return self._sin(angle, 1)

    def _atan(self, argument: Poly) -> Poly | None:
        if argument.primitive[0] < 0:
            return -self.normal(make("atan", (-argument).term))
        return atom_poly(PI).scaled(fmpq(1, 4)) if argument == UNIT else None

    def _W(self, argument: Poly, branch: int = NONNEGATIVE) -> Poly | None:
        """Recognises W(w*exp(w)) = w, trying for w the exponent and the log of the argument's size."""
        for monomial in argument.parts:
            w = add(m.scaled(as_rational(k)) for a, k in monomial if (m := exponent(a)) is not None)
            if w and w * self._exp(w) == argument and self._is(w + UNIT, branch):
                return w
        return None

    def _Wm1(self, argument: Poly) -> Poly | None:
        return self._W(argument, NONPOSITIVE)

    def _zeta(self, argument: Poly) -> Poly | None:
        s = argument.constant
        if s is None or s.q > 1 or s.p % 2 or not 0 < s <= MAX_UNROLLED:
            return None
        scale = abs(fmpq.bernoulli(int(s))) / 2
        return self.normal(num(scale) * (2 * PI) ** num(s) / make("factorial", num(s)))

    def _factorial(self, n: Poly) -> Poly | None:
        return self.normal(exp(make("loggamma", (n + UNIT).term))) if n.free else None

    def _binomial(self, n: Poly, k: Poly) -> Poly | None:
        if not (n.free or k.free):
            return None
        if self._is(k, NEGATIVE) or self._is(n - k, NEGATIVE):
            return NOUGHT
        for count in (k.constant, (n - k).constant):
            if count is not None and 0 <= count <= MAX_UNROLLED and self._is(n, NONNEGATIVE):
                return multiply((n - constant(i)).scaled(fmpq(1, i + 1)) for i in range(int(count)))
        if not (self._is(k, NONNEGATIVE) and self._is(n - k, NONNEGATIVE)):
            return None
        top, left, right = (self.normal(make("factorial", m.term)) for m in (n, k, n - k))
        return quotient(top, left * right)

    def _loggamma(self, x: Poly) -> Poly | None:
        """Steps down by the recurrence, to a constant part in (0, 1]."""
        shift = x.parts.get((), fmpq(0))
        if any(cancelled(x + step) != x + step for step in (UNIT, -UNIT)):
            return None  # the step would be folded into a fraction, and never end
        if 1 < shift <= MAX_UNROLLED and self._is(x - UNIT, POSITIVE):
            return self.normal(make("loggamma", (x - UNIT).term)) + self._log(x - UNIT)
        if -MAX_UNROLLED < shift <= 0 and x.free:
            return self.normal(make("loggamma", (x + UNIT).term)) - self._log(x)
        return self.normal(log(PI) / 2) if x.constant == HALF.value else None

    def _sum(self, node: Term) -> Poly:
        body, index, low, high = node.args
        first, last = self.normal(low), None if high is INF else self.normal(high)
        steps = None if last is None else (last - first).constant
        if steps is not None and steps < MAX_UNROLLED:
            indices = ((first + constant(i)).term for i in range(max(int(steps.floor()) + 1, 0)))
            unrolled = self.normal(total(substitute(body, {index.value: i}) for i in indices))
            # A number with many denominators is easier to handle whole.
            if node.free or sum(atom.op == "add" for atom in unrolled.atoms) < 3:
                return unrolled
        self._questions += 1
        if last is not None and self._is(last - first, NEGATIVE):
            return NOUGHT
        if last is None and (closed := self.series(node)):
            return self.normal(closed)
        # One name for the index, and a normal form for the body, so that equal sums are one atom.
        renamed = fresh("i", node.free)
        inside, body, index = self.within(
            make("sum", substitute(body, {index.value: renamed}), renamed, low, high)
        )
        summand, outside = inside.normal(body), UNIT
        if last is not None and self._is(last - first, NONNEGATIVE):  # not empty, so each factor is defined
            if index.value not in summand.free:
                return summand * (last - first + UNIT)
            scale, factors = factor(summand)
            if fixed := [pair for pair in factors if index.value not in pair[0].free]:
                outside = from_powers(fixed).scaled(scale)
                summand = from_powers(pair for pair in factors if pair not in fixed)
        content, summand = summand.primitive
        atom = make("sum", summand.term, index, first.term, INF if last is None else last.term)
        exact = None if atom.free or steps is None or steps > 2000 else _exact_value(atom)
        return (atom_poly(atom) if exact is None else constant(exact)).scaled(content) * outside


def _never_negative(atom: Term) -> bool:
    return atom.op in ("exp", "e", "pi", "num", "abs", "erfc")


def _exact_value(atom: Term) -> Any:
    """The value of a closed atom, if Arb finds it exactly: a floor away from a tie, or erfc(0)."""
    for prec in (128, 1024, 16384) if atom.op in ("floor", "ceil") else (128,):
        try:
            number = value(atom, prec=prec)
        except (Undecided, Undefined):
            continue
        if type(number) is fmpq:
            return number
    return None


@lru_cache(maxsize=1024)
def _primes(number: Any) -> tuple[tuple[Term, Power], ...]:
    """Small primes only: a large cofactor stays whole."""
    return tuple(
        (num(prime), sign * int(count))
        for part, sign in ((number.p, 1), (number.q, -1))
        for prime, count in (part.factor(trial_limit=200) if part.bit_length() > 40 else part.factor())
    )
