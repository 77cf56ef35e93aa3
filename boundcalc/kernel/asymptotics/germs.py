"""What is true of a term for all large values of one variable: its sign, its limit, its leading term.

The other variables are parameters. Each answer holds at every value of them that the context allows, from a
point on that may depend on them. A term that has an expansion is defined from there on. `Undefined` says
that it has no value from some point on, and `Undecided` says nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from typing import TypeVar

from ..ball import joint_truth
from ..calculus import conditions
from ..claim import is_whole
from ..context import Context
from ..errors import Undecided, Undefined
from ..functions import FUNCTIONS, domain, exp, log
from ..ground import holds
from ..interval import ANY, NEGATIVE, NIL, NONNEGATIVE, POSITIVE, SIGNS
from ..isolate import isolate
from ..lazy import lazy
from ..poly import NOUGHT, UNIT, Poly
from ..sequent import Sequent
from ..terms import INF, RELATIONS, ZERO, Term, conjuncts, fresh, make, rel, substitute, var
from .expansions import Arithmetic, Cancelled, Expansion, exactly
from .functions import expand_function
from .scale import STEADY, Rate, Scale, Unsettled, iterated_log, spelled, unsigned
from .totals import expand_total

T = TypeVar("T")

LENGTHS = (2, 5, 10)  # terms kept: each is tried when the one before it has cancelled
FAR = 1000  # the normal form may take the variable to be past this, since only large values matter
_LONGEST_PRODUCT = 8  # a whole power up to this is multiplied out, which needs no sign


class Germs:
    """With `whole`, the variable runs through the integers."""

    def __init__(self, context: Context, name: str, whole: bool = False) -> None:
        if name in context.variables:
            raise Undecided(f"{name} is a parameter too")
        self.context, self.name, self.s = context, name, var(name)
        self.far = context.assume(*([is_whole(self.s)] if whole else []), rel(self.s, ">=", FAR))
        self.scale = Scale(context)
        self._known: dict[tuple[Term, int], Expansion] = {}

    def another(self, name: str, whole: bool) -> Germs:
        """For another variable, with the same parameters."""
        return Germs(self.context, name, whole)

    def truth(self, formula: Term) -> bool | None:
        """Whether a formula is true for all large values, or false for all. Every term in it is defined."""
        if formula.op in ("and", "or"):
            try:
                return joint_truth(formula.op, [self.truth(part) for part in formula.args])
            except Undefined as error:
                if formula.op == "or":
                    raise Undecided("a branch has no value, and another may hold") from error
                raise
        if formula.op not in RELATIONS:
            raise Undecided(f"{formula.op} cannot be followed to a limit")
        left, right = formula.args
        self.check_defined(left - right)
        wanted = SIGNS[formula.op]
        with suppress(Undecided):
            possible = self.signs(left - right, lambda signs: not signs & wanted or not signs & ~wanted)
            return bool(possible & wanted)
        return None

    def confirm(self, formula: Term) -> None:
        """Raises `Undecided`, with what would help, unless the formula is true for all large values."""
        if formula.op == "and":
            for part in formula.args:
                self.confirm(part)
        elif formula.op in RELATIONS:
            self.signs(formula.args[0] - formula.args[1], lambda signs: not signs & ~SIGNS[formula.op])
        elif not self.truth(formula):
            raise Undecided("it is not seen to hold in the limit")

    def check_defined(self, term: Term) -> None:
        self._first(term, lambda _: None)

    def signs(self, term: Term, enough: Callable[[int], bool]) -> int:
        """The signs that a term may end with, once they are `enough`."""

        def read(expansion: Expansion) -> int:
            possible = 0
            for _, coefficient in expansion.terms:
                sign = self.context.sign(coefficient)
                possible |= sign & ~NIL
                if not sign & NIL:
                    break
            else:
                possible |= NIL if expansion.error is None else ANY
            if not enough(possible):
                possible &= self.far.sign(self.far.normal(term))
            if possible and enough(possible):
                return possible
            for _, coefficient in expansion.terms[:1]:
                sign = self.context.sign(coefficient)
                raise Undecided("it has the other sign") if _is_strict(sign) else unsigned(coefficient)
            raise Cancelled

        return self._first(term, read)

    def sign(self, term: Term) -> int:
        return self.signs(term, lambda signs: signs == NIL or _is_strict(signs))

    def leading(self, term: Term) -> tuple[Rate, Poly]:
        """The rate and the coefficient, which is not 0, of the leading term."""
        return self.led(term, 1).terms[0]

    def leading_term(self, term: Term) -> Term:
        growth, coefficient = self.leading(term)
        return coefficient.term * spelled(growth, self.s)

    def size(self, term: Term) -> Rate | None:
        """A rate of which the term is at most a multiple; None if the term is 0."""
        with suppress(Undecided):
            return self.leading(term)[0]
        return self._first(term, lambda expansion: expansion.size)

    def limit(self, term: Term) -> Term:
        """A term in the parameters, which is defined; or `INF` or `-INF`."""

        def read(expansion: Expansion) -> Term:
            if expansion.terms and self.scale.trend(expansion.terms[0][0]) > 0:
                coefficient = expansion.terms[0][1]
                if not _is_strict(sign := self.context.sign(coefficient)):
                    raise Cancelled if sign == NIL else unsigned(coefficient)
                return INF if sign == POSITIVE else -INF
            if expansion.error is not None and self.scale.trend(expansion.error) >= 0:
                raise Cancelled
            return dict(expansion.terms).get(STEADY, NOUGHT).term

        return self._first(term, read)

    def led(self, term: Term, length: int) -> Expansion:
        """An expansion whose first coefficient is not 0."""

        def read(expansion: Expansion) -> Expansion:
            for place, (_, coefficient) in enumerate(expansion.terms):
                if (sign := self.context.sign(coefficient)) != NIL:
                    if sign & NIL:
                        raise unsigned(coefficient)
                    return Expansion(expansion.terms[place:], expansion.error)
            raise Cancelled

        return self._first(term, read, length)

    def _first(self, term: Term, read: Callable[[Expansion], T], length: int = 1) -> T:
        for expansion in self._expansions(term, length):
            with suppress(Cancelled):
                return read(expansion)
        raise Cancelled

    def _expansions(self, term: Term, least: int) -> Iterator[Expansion]:
        """Ever longer ones. Once the term is known to be defined, its normal form may stand for it."""
        for length in (length for length in LENGTHS if length >= least):
            with suppress(Cancelled):
                yield self.expand(term, length)
                with suppress(Undecided, Undefined):
                    yield self.expand(self.far.normal(term).term, length)

    def expand(self, term: Term, length: int) -> Expansion:
        if (term, length) not in self._known:
            self._known[term, length] = self._expand(term, Arithmetic(self.scale, length))
        return self._known[term, length]

    def _expand(self, term: Term, arithmetic: Arithmetic) -> Expansion:
        op, args, length = term.op, term.args, arithmetic.length
        if self.name not in term.free:
            return exactly(self.parameter(term))
        if op == "var":
            return exactly(UNIT, iterated_log(0))
        if op in ("sum", "integral"):
            return expand_total(self, term, arithmetic)
        if op not in ("add", "mul", "neg", "div", "pow", *FUNCTIONS):
            raise Undecided(f"{op} has no expansion")
        parts = [self.expand(arg, length) for arg in args]
        if op == "add":
            return arithmetic.add(*parts)
        if op == "mul":
            return reduce(arithmetic.multiply, parts)
        if op == "neg":
            return parts[0].scaled(STEADY, -UNIT)
        self._check_domain(term)
        if op == "div":
            return arithmetic.multiply(parts[0], arithmetic.power(self.led(args[1], length), -UNIT))
        if op == "pow":
            return self._power(args[0], args[1], arithmetic)
        if op == "log":
            return arithmetic.log(self.led(args[0], length))
        return arithmetic.exp(parts[0]) if op == "exp" else expand_function(self, term, arithmetic)

    def _check_domain(self, node: Term) -> None:
        condition = domain(node)
        if (met := self.truth(condition)) is False:
            raise Undefined(node, condition)
        for part in () if met else conjuncts(condition):
            self.confirm(part.args[0] if part.op == "or" and not self.truth(part) else part)

    def _power(self, base: Term, power: Term, arithmetic: Arithmetic) -> Expansion:
        length = arithmetic.length
        by = None if self.name in power.free else self.parameter(power)
        whole = by is not None and by.constant is not None and by.constant.q == 1
        if by is not None and whole and 0 <= by.constant <= _LONGEST_PRODUCT:
            return reduce(arithmetic.multiply, [self.expand(base, length)] * int(by.constant), exactly(UNIT))
        if by is not None and whole:
            return arithmetic.power(self.led(base, length), by)
        sign = self.sign(base)
        if sign == NIL:
            return exactly(UNIT if self.sign(power) == NIL else NOUGHT)
        if sign == NEGATIVE:  # the power is whole, so only the sign is not known
            return Expansion((), self.expand((-base) ** power, length).size)
        if by is None:
            return self.expand(exp(power * log(base)), length)
        return arithmetic.power(self.led(base, length), by)

    def parameter(self, term: Term) -> Poly:
        """The normal form of a term in the parameters, which is shown to be defined."""
        for node, condition in conditions(term):
            if not condition.free and holds(condition) is False:
                raise Undefined(node, condition)
            self.need(condition)
        poly = self.context.normal(substitute(term, self._equal))
        return NOUGHT if poly.free and self.context.sign(poly) == NIL else poly

    @lazy
    def _equal(self) -> dict[str, Term]:
        """The parameters that equations settle, so that exp(a*s) and exp(b*s) meet if a == b."""
        found: dict[str, Term] = {}
        for fact in (fact for fact in self.context.facts if fact.signs == NIL):
            for name in sorted(fact.poly.free - found.keys()):
                limit = isolate(self.context, fact, name)
                if limit and limit.signs == NIL and limit.value.free.isdisjoint(found):
                    value = {name: limit.value.term}
                    found = {other: substitute(term, value) for other, term in found.items()} | value
                    break
        return found

    def need(self, fact: Term) -> None:
        if not (Sequent(self.context, fact).evident or (not fact.free and holds(fact))):
            raise Unsettled(fact)

    def is_nonnegative(self, term: Term) -> bool:
        """True if it is never negative in the end, and False if it is never positive."""
        signs = self.signs(term, lambda signs: not signs & NEGATIVE or not signs & POSITIVE)
        return not signs & ~NONNEGATIVE


def _is_strict(signs: int) -> bool:
    return signs in (POSITIVE, NEGATIVE)


def approaching(point: Term, side: int, s: Term) -> Term:
    """A term that tends to the point as s grows: from above if `side` is 1, from below if it is -1."""
    if point is INF or point is -INF:
        return s if point is INF else -s
    step = 1 / s if side > 0 else -(1 / s)
    return step if point is ZERO else point + step


def near(context: Context, term: Term, x: Term, point: Term, side: int) -> tuple[Germs, Term]:
    """The germs of a new variable, and the term with x tending to the point as that grows."""
    s = fresh("s", context.variables | make("tuple", term, point).free)
    return Germs(context, s.value), substitute(term, {x.value: approaching(point, side, s)})
