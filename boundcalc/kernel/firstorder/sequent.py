"""One obligation in a first-order proof, and the facts that it may use."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ..claim import Claim, is_whole
from ..errors import Undecided, require
from ..lazy import lazy
from ..operators import FORMULA, INDEX
from ..sorts import sort_of
from ..terms import FALSE, RELATIONS, Term, all_of, any_of, conjuncts, fresh, make, negate, subterms
from .formulas import (
    BEYOND_SCALARS,
    RESERVED,
    body_at,
    conditions,
    gap,
    implied,
    in_range,
    is_first_order,
    upright,
)
from .normal import Definition, Normaliser
from .order import Order


@dataclass(frozen=True, eq=False)
class Scope:
    """Formulas that are true. The `notes` only say that some terms are defined."""

    algebra: Normaliser
    names: frozenset[str]  # every variable that is in use
    facts: dict[Term, None] = field(default_factory=dict)
    notes: dict[Term, None] = field(default_factory=dict)

    def knows(self, formula: Term) -> bool:
        return all(part in self.facts or part in self.notes for part in conjuncts(formula))

    def assume(self, *formulas: Term) -> Scope:
        whole = all_of(formulas)
        new = [part for part in conjuncts(whole) if part not in self.facts]
        grown = self._ordered(new, facts=self.facts | dict.fromkeys(new), notes=self.notes)
        return grown.note(*implied(whole))

    def note(self, *formulas: Term) -> Scope:
        new = [formula for formula in formulas if formula not in self.notes]
        return self._ordered(new, facts=self.facts, notes=self.notes | dict.fromkeys(new)) if new else self

    def _ordered(self, new: list[Term], facts: dict[Term, None], notes: dict[Term, None]) -> Scope:
        algebra = self.algebra
        order = algebra.order
        for formula in (f for f in new if f.op in RELATIONS and f.op != "!="):
            if formula.args[1].op == "var" and formula is is_whole(formula.args[1]):
                order = order.with_integer(formula.args[1].value)
            elif not any(node.op in BEYOND_SCALARS for node in subterms(formula)):
                with suppress(Undecided):
                    poly = algebra.normal(gap(formula))
                    order = order.with_bound(poly, upright(formula) == ">")
                    order = order.with_bound(-poly) if formula.op == "==" else order
        return Scope(algebra.under(order), self.names.union(*(formula.free for formula in new)), facts, notes)

    def rewriting(self, left: Term, right: Term) -> Scope:
        """Given that left == right, the normal form puts the second for the first from now on."""
        algebra = self.algebra
        poly = algebra.normal(left)
        if len(poly) != 1 or len(poly.atoms) != 1 or ((poly.atoms[0], 1),) not in poly.parts:
            return self
        value = algebra.normal(right).scaled(1 / poly.content).term
        require(poly.atoms[0] not in subterms(value, inside_binders=True), "the equation is circular")
        return replace(self, algebra=algebra.with_value(poly.atoms[0], value))

    def defining(self, definition: Definition) -> Scope:
        return replace(self, algebra=self.algebra.with_definition(definition))

    def entering(self, binder: Term, index: Term) -> Scope:
        """With a new variable that is somewhere in a binder's range."""
        require(index.value not in self.names | binder.free, "that name is in use")
        named = replace(self, names=self.names | binder.free | {index.value})
        return named.assume(*in_range(binder, index))

    def denying(self, formula: Term) -> Scope:
        """Given that a formula is false. Where a `forall` is, a new variable names an index that fails."""
        taken = set(self.names | formula.free)

        def denial(part: Term) -> Term:
            if part.op == "forall":
                index = fresh(readable(part.args[1]), taken)
                taken.add(index.value)
                return all_of([*in_range(part, index), denial(body_at(part, index))])
            if part.op in ("and", "or"):
                return (any_of if part.op == "and" else all_of)(map(denial, part.args))
            require(part.op in RELATIONS, "that formula has no opposite")
            return negate(part)

        return self.assume(denial(formula))


def readable(index: Term) -> str:
    return "i" if index.value.startswith(RESERVED) else str(index.value)


class Sequent:
    """The goal is **not false** wherever the facts are true.

    So a rule may use that a relation to be proved is defined, and must ask for a proof that any term which it
    brings in is.
    """

    def __init__(self, given: Scope, goal: Term) -> None:
        self.given, self.goal = given, goal

    @lazy
    def scope(self) -> Scope:
        given = self.given
        if not self.goal.free <= given.names:
            given = replace(given, names=given.names | self.goal.free)
        return given.note(*implied(self.goal)) if self.goal.op in RELATIONS else given

    @lazy
    def plain(self) -> bool:
        """Whether the goal is known, up to the names of indices, or follows from the linear facts."""
        scope, goal = self.given, self.goal
        if scope.knows(goal) or FALSE in scope.facts:
            return True
        if goal.op in ("and", "or"):
            return (all if goal.op == "and" else any)(Sequent(scope, part).plain for part in goal.args)
        with suppress(Undecided):
            if goal.op in RELATIONS:
                return self.scope.algebra.shows(goal)
            alike = (f for f in (*scope.notes, *scope.facts) if f.op == goal.op and _is_like(f, goal))
            if any(scope.algebra.formula(known) is scope.algebra.formula(goal) for known in alike):
                return True
            if goal.op == "converges":
                return False
            index = fresh(readable(goal.args[1]), scope.names | goal.free)
            return Sequent(scope.entering(goal, index), body_at(goal, index)).plain
        return False


def _is_like(known: Term, goal: Term) -> bool:
    return known.free == goal.free and known.args[0].op == goal.args[0].op


def defined(scope: Scope, *terms: Term) -> tuple[list[Sequent], Scope]:
    """The obligations that make some terms or formulas defined, and the scope that then knows it."""
    needs = []
    for condition in {condition: None for term in terms for condition in conditions(term)}:
        needs.append(Sequent(scope, condition))
        scope = scope.note(condition)
    return needs, scope


def fully(scope: Scope, *formulas: Term) -> list[Sequent]:
    """The obligations that make formulas true."""
    needs, scope = defined(scope, *formulas)
    return [*needs, *(Sequent(scope, formula) for formula in formulas)]


def is_admitted(node: Term, sort: str) -> bool:
    has_sort = node.op == "var" if sort == INDEX else sort_of(node) == sort
    return has_sort and is_first_order(node) and not any(name.startswith(RESERVED) for name in node.free)


def opening(claim: Claim) -> Scope:
    """The hypotheses that these rules cover. Leaving one out only makes the claim stronger.

    A name in `integers` is a variable if the claim has one of that name, and else a sequence.
    """
    whole = make("and", claim.statement, *claim.hypotheses)
    require(is_admitted(claim.statement, FORMULA), "the first-order rules do not cover this claim")
    require(not claim.random and not claim.vectors, "the first-order rules do not cover this claim")
    require(not any(name.startswith(RESERVED) for name in whole.free), "a name is reserved")
    variables = {node.value for node in subterms(whole, inside_binders=True) if node.op == "var"}
    order = Order(claim.integers & whole.free, claim.integers - variables)
    usable = (part for part in conjuncts(all_of(claim.hypotheses)) if is_admitted(part, FORMULA))
    return Scope(Normaliser(order), whole.free).assume(*usable)


def obligations(claim: Claim) -> list[Sequent]:
    return fully(opening(claim), claim.statement)


def each(scope: Scope, goals: Iterable[Term]) -> list[Sequent]:
    return [Sequent(scope, goal) for goal in goals]
