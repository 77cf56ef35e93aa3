"""One integral or series within a claim: the claims about its body, and the claim with its value put in."""

from __future__ import annotations

import dataclasses
from contextlib import suppress

from ..asymptotics.germs import near
from ..asymptotics.setting import Setting, is_asymptotic, restated
from ..calculus import continuous, defined, derivative, smooth
from ..claim import Claim, is_whole
from ..errors import Undecided, require
from ..meaning import Kinds
from ..operators import BETWEEN, TERM
from ..sequent import Sequent
from ..sorts import range_kind, scalar_sort
from ..terms import INF, ZERO, Term, all_of, fresh, make, rel, replace, substitute, subterms

_KEEP_BOUNDS = ("add", "mul", "neg", "abs", "min", "max", "exp", "sqrt", "apply", "norm", "inner")


def has_value(*terms: Term) -> list[Term]:
    """Formulas that are true just where the terms are defined."""
    return [rel(term, "==", term) for term in terms if term.args and term not in (INF, -INF)]


def _is_bounded(term: Term, x: str) -> bool:
    """On a closed range on which it is defined. An unknown function is taken to be piecewise continuous."""
    if x not in term.free or scalar_sort(term):
        return continuous(term, x)
    if term.op == "div":
        return _is_bounded(term.args[0], x) and (
            x not in term.args[1].free or (bool(scalar_sort(term.args[1])) and continuous(term.args[1], x))
        )
    is_power = term.op == "pow" and term.args[1].op == "num" and term.args[1].value > 0
    return (is_power or term.op in _KEEP_BOUNDS) and all(_is_bounded(arg, x) for arg in term.args)


def is_linear(term: Term, node: Term) -> bool:
    """Whether a term is a + b*node, or a formula is made of inequalities between such terms with `and`."""
    places = [place for place, arg in enumerate(term.args) if node in subterms(arg, inside_binders=True)]
    if term is node or not places:
        return True
    is_scaled = (term.op == "mul" and not places[1:]) or (term.op == "div" and places == [0])
    is_kept = is_scaled or term.op in ("add", "neg", "and", "<", "<=", ">", ">=")
    return is_kept and all(is_linear(term.args[place], node) for place in places)


class Range:
    """`x` is the index, renamed if the claim uses its name. Each claim made here has the plain hypotheses."""

    def __init__(self, setting: Setting, node: Term) -> None:
        self.setting, self.claim, self.node = setting, setting.claim, node
        claim, whole = self.claim, make("and", self.claim.statement, *self.claim.hypotheses)
        require(node.op in ("integral", "sum") and node in subterms(whole), "the claim has no such term")
        require(range_kind(node) == BETWEEN and not is_asymptotic(whole), "that range is not covered")
        self.names = frozenset(claim.variables)
        taken = self.names | claim.integers | claim.random | claim.vectors
        body, index, self.low, self.high = node.args
        self.x = fresh(index.value, taken)
        self.body = substitute(body, {index.value: self.x})
        self.value = fresh("I" if node.op == "integral" else "S", taken | self.x.free)
        self.finite = [end for end in (self.low, self.high) if end not in (INF, -INF)]
        self.check_terms(self.body, *self.finite)

    def check_terms(self, *terms: Term, with_index: bool = True) -> None:
        names = self.names | self.x.free if with_index else self.names
        require(all(term.free <= names for term in terms), "a term has a variable that it may not have")
        if self.claim.random or self.claim.vectors:
            kinds = Kinds(self.claim)
            require(
                not any(kinds.is_random(t) or kinds.is_vector(t) for t in terms), "a term is not a number"
            )

    def outside(self, *facts: Term, strict: bool = False) -> Claim:
        """That the ends are defined and in order, and these facts."""
        order = (
            [rel(self.low, "<" if strict else "<=", self.high)]
            if self.finite[1:]
            else has_value(*self.finite)
        )
        return self.setting.lemma(all_of([*order, *facts] or [rel(0, "==", 0)]))

    def inside(self, *facts: Term, closed: bool = False) -> Claim:
        """That these facts hold for every x in the range. An integral's ends count only if `closed`."""
        op = "<=" if closed or self.node.op == "sum" else "<"
        ends = [rel(self.low, op, self.x)] * (self.low is not -INF) + [rel(self.x, op, self.high)] * (
            self.high is not INF
        )
        claim = restated(self.claim, all_of(facts), [*self.setting.plain, *ends])
        return (
            dataclasses.replace(claim, integers=claim.integers | self.x.free)
            if self.node.op == "sum"
            else claim
        )

    def slope(self, primitive: Term, op: str) -> list[Term]:
        """That a function is smooth, and that the integrand is `op` its derivative."""
        self.check_terms(primitive)
        regular = [*smooth(primitive, self.x.free), *has_value(primitive)]
        return [*regular, rel(self.body, op, derivative(primitive, self.x.value))]

    def rise(self, primitive: Term) -> tuple[Term, bool]:
        """Its change from end to end; and whether the ends must differ, as when it has a limit at each."""
        (bottom, by_limit), (top, also) = (
            self._at(primitive, *end) for end in ((self.low, 1), (self.high, -1))
        )
        return top if bottom is ZERO else -bottom if top is ZERO else top - bottom, by_limit and also

    def _at(self, primitive: Term, end: Term, side: int) -> tuple[Term, bool]:
        if self.x.value not in primitive.free:
            return primitive, False
        context = self.setting.context
        if end in self.finite and continuous(primitive, self.x.value):
            value = substitute(primitive, {self.x.value: end})
            if not scalar_sort(value) or all(Sequent(context, need).evident for need in defined(value)):
                return value, False  # `outside` asks that it be defined
        germs, there = near(context, primitive, self.x, end, side)
        if (limit := germs.limit(there)) in (INF, -INF):
            raise Undecided("the antiderivative has no finite limit")
        return limit, True

    def simplified(self, term: Term) -> Term:
        """A term that is shown to be defined, or its normal form if that is shorter."""
        with suppress(Undecided):
            if scalar_sort(term) == TERM:
                return min(self.setting.context.normal(term).term, term, key=lambda form: form.size)
        return term

    @property
    def is_proper(self) -> bool:
        """Whether the integral exists once its integrand is defined on the closed range."""
        return len(self.finite) == 2 and _is_bounded(self.body, self.x.value)

    def equal_to(self, value: Term) -> Claim:
        """The claim with a value put in everywhere."""
        put = {self.node: value}
        return restated(
            self.claim, replace(self.claim.statement, put), (replace(h, put) for h in self.claim.hypotheses)
        )

    def rewritten(self, term: Term) -> Claim:
        """The claim with a term in its statement that equals the node wherever that term is defined."""
        return restated(self.claim, replace(self.claim.statement, {self.node: term}), self.claim.hypotheses)

    def between(self, low: Term, high: Term) -> Claim:
        """The claim with a new variable in its statement, of which only these bounds are known."""
        bounds = [rel(self.value, ">=", low)] * (low is not -INF) + [rel(self.value, "<=", high)] * (
            high is not INF
        )
        statement = replace(self.claim.statement, {self.node: self.value})
        return restated(self.claim, statement, [*self.claim.hypotheses, *bounds])

    def at_either(self, low: Term, high: Term) -> Claim:
        """The statement with each bound put in. It is linear in the node, so it holds between them too."""
        statement = self.claim.statement
        require(is_linear(statement, self.node), "the statement is not linear in that term")
        both = all_of(replace(statement, {self.node: bound}) for bound in (low, high))
        return restated(self.claim, both, self.claim.hypotheses)

    @property
    def whole_ends(self) -> list[Term]:
        return [is_whole(end) for end in self.finite]
