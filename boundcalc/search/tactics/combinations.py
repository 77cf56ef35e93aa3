"""A goal as a sum of squares and of products of its hypotheses (a Positivstellensatz certificate)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import Any

from flint import fmpq

from ...kernel.certificate import EVIDENT, Step
from ...kernel.interval import NIL, NONNEGATIVE, NONZERO, POSITIVE, RELATION
from ...kernel.poly import NOUGHT, UNIT, Monomial, Poly, add, from_powers, multiply
from ...kernel.rules import apply
from ...kernel.rules.polynomials import written_signs
from ...kernel.sequent import Sequent
from ...kernel.signs import Fact
from ...kernel.terms import FALSE, ONE, ZERO, Term, all_of, num, product, rel, subterms, total
from ..engine.goal import Goal, Tactic, tactic
from ..programs import decomposition, multipliers
from .atoms import range_facts
from .cones import is_polynomial, limits, related, smallest_roots

_MOST_FACTORS = 3  # hypotheses in one product
_MOST_PRODUCTS, _MOST_ENTRIES = 300, 5000  # columns of a linear program; entries of all Gram matrices
# A semidefinite program cannot be paused, so it is paid for in slices beforehand, while other tactics run.
_SLICES_TO_LOAD, _ENTRIES_PER_SLICE = 10, 60

Factors = tuple[Fact, ...]


def as_written(goal: Goal) -> Tactic | None:
    """`(x - y)^2 + z*(x - 1)^2 >= 0` with z >= 0 is plain as typed, and hard once it is multiplied out."""
    formula = goal.sequent.goal
    typed = formula.args[formula.op[0] == "<"]
    if formula.args[formula.op[0] != "<"] is not ZERO or typed.poly is not None or goal.signs == NONZERO:
        return None
    leaves = (node for node in subterms(typed) if node.op in ("var", "exp", "abs", "sqrt", "pi", "e"))
    signs = {node: goal.context.sign(goal.context.normal(node)) for node in leaves}
    facts = all_of(rel(node, RELATION[s], 0) for node, s in signs.items() if s and s & NONZERO != NONZERO)
    return None if written_signs(typed, facts) & ~goal.signs else tactic(1, "combination", ONE, typed, facts)


def linear(goal: Goal) -> Iterator[Step | None]:
    """Adds up hypotheses, with each monomial as an unknown: a + c <= b + d from a <= b and c <= d."""
    wanted = _wanted(goal.sequent)
    facts = _usable(wanted, list(goal.context.facts))
    monomials = dict.fromkeys(m for fact in (wanted, *facts) for m in fact.poly.parts if m)
    facts += _usable(wanted, [f for m in monomials for f in range_facts(goal.context, m)])
    if found := _by_products(goal.sequent, [(), *((fact,) for fact in facts)], lambda _: [UNIT]):
        yield found


def nonlinear(goal: Goal) -> Iterator[Step | None]:
    """Products of hypotheses by a linear program; then squares times those by a semidefinite one.

    From x^2 <= 4 it finds 2 - x = (4 - x^2)/4 + (x - 2)^2/4. The degree is raised once if need be.
    """
    sequent = goal.sequent
    if sequent.goal is not FALSE:
        sequent = Sequent(goal.context, goal.context.signs.reduced(sequent.fact).formula)
    wanted = _wanted(sequent)
    facts = _usable(wanted, related(wanted, goal.context.facts))
    if not is_polynomial(wanted):
        return
    grading = _Grading(smallest_roots([wanted, *facts]))
    surds = [
        u for u in grading.unknowns if u[0][0].op == "num"
    ]  # exact by their squares, so no limits needed
    facts += _usable(wanted, [Fact(from_powers(surd), POSITIVE) for surd in surds])
    facts += _usable(wanted, limits(goal, [u for u in grading.unknowns if u not in surds]))
    facts = list(dict.fromkeys(facts))
    least = max(2, *(grading.degree(fact.poly) for fact in (wanted, *facts)))
    for degree in (least, least + 1, least + 2) if facts else (least,):
        products = grading.products(facts, degree)
        if grading.entries(products, degree) > _MOST_ENTRIES:
            return

        def cofactors(fact: Fact, degree: int = degree) -> list[Poly]:
            return grading.monomials(degree - grading.degree(fact.poly))

        found = _by_products(sequent, products, cofactors) if facts else None
        yield None
        if not found and wanted.signs != NIL:
            yield from [None] * (_SLICES_TO_LOAD + grading.entries(products, degree) // _ENTRIES_PER_SLICE)
            bases = {p: grading.basis(p, degree) for p in products if not _is_equation(p)}
            ideal = [(p[0], m) for p in products if _is_equation(p) for m in cofactors(p[0])]
            found = _by_squares(sequent, bases, ideal)
        if found:
            yield found if sequent.goal is FALSE else Step("reduce", (), (found,))
            return


class _Grading:
    """Degrees of polynomials in some unknowns, and the monomials up to a degree."""

    def __init__(self, unknowns: list[Monomial]) -> None:
        self.unknowns = unknowns
        self.steps = dict(pair for unknown in unknowns for pair in unknown)

    def degree(self, *polys: Poly) -> int:
        return sum(
            max((int(sum(k / self.steps[a] for a, k in m)) for m in p.parts), default=0) for p in polys
        )

    def monomials(self, degree: int) -> list[Poly]:
        choices = combinations_with_replacement([UNIT, *map(from_powers, self.unknowns)], degree)
        return [poly for poly in dict.fromkeys(map(multiply, choices)) if len(poly) == 1]

    def products(self, facts: list[Fact], degree: int) -> list[Factors]:
        found: list[Factors] = [(), *((fact,) for fact in facts)]
        inequalities = [fact for fact in facts if fact.signs != NIL]
        for count in range(2, _MOST_FACTORS + 1):
            if len(found) + comb(len(inequalities), count) <= _MOST_PRODUCTS:
                found += (p for p in combinations(inequalities, count) if self._room(p, degree) >= 0)
        return found

    def basis(self, factors: Factors, degree: int) -> list[Poly]:
        return self.monomials(self._room(factors, degree) // 2)

    def entries(self, products: list[Factors], degree: int) -> int:
        rooms = ((self._room(p, degree), _is_equation(p)) for p in products)
        count = len(self.unknowns)
        return sum(
            comb(count + r, r) if free else comb(comb(count + r // 2, count) + 1, 2) for r, free in rooms
        )

    def _room(self, factors: Factors, degree: int) -> int:
        return degree - self.degree(*(fact.poly for fact in factors))


def _wanted(sequent: Sequent) -> Fact:
    return Fact(NOUGHT, POSITIVE) if sequent.goal is FALSE else sequent.fact


def _usable(wanted: Fact, facts: list[Fact]) -> list[Fact]:
    """An inequality follows from inequalities and equations, an equation from equations."""
    return [
        f for f in facts if f.signs == NIL or (wanted.signs != NIL and f.signs in (POSITIVE, NONNEGATIVE))
    ]


def _is_equation(factors: Factors) -> bool:
    return any(fact.signs == NIL for fact in factors)


def _expanded(factors: Factors) -> Poly:
    return multiply(fact.poly for fact in factors)


def _by_products(
    sequent: Sequent, products: list[Factors], cofactors: Callable[[Fact], list[Poly]]
) -> Step | None:
    wanted = _wanted(sequent)
    columns = [(p, m) for p in products for m in (cofactors(p[0]) if _is_equation(p) else [UNIT])]
    free = {n for n, (p, _) in enumerate(columns) if _is_equation(p)}
    strict = {n for n, (p, _) in enumerate(columns) if all(fact.signs == POSITIVE for fact in p)}
    vectors = [(_expanded(p) * m).parts for p, m in columns]
    weights = multipliers(wanted.poly.parts, vectors, free, strict if wanted.signs == POSITIVE else ())
    if weights is None:
        return None
    return _step(sequent, [(w, p, m.term) for w, (p, m) in zip(weights, columns, strict=True)])


def _by_squares(
    sequent: Sequent, bases: dict[Factors, list[Poly]], ideal: list[tuple[Fact, Poly]]
) -> Step | None:
    wanted, pairs = _wanted(sequent), list(bases.items())
    if wanted.signs == POSITIVE:  # room for a part that is plainly positive
        pairs += [(p, [UNIT]) for p, basis in pairs if len(basis) > 1 and all(f.signs == POSITIVE for f in p)]
    blocks = []
    for factors, basis in pairs:
        rows = [_expanded(factors) * left for left in basis]
        upper = [[(row * right).parts for right in basis[i:]] for i, row in enumerate(rows)]
        blocks.append([[upper[min(i, j)][abs(i - j)] for j in range(len(rows))] for i in range(len(rows))])
    found = decomposition(wanted.poly.parts, blocks, [(fact.poly * m).parts for fact, m in ideal])
    if found is None:
        return None
    parts: list[tuple[Any, Factors, Term]] = []
    parts += [(w, (fact,), m.term) for w, (fact, m) in zip(found.weights, ideal, strict=True)]
    for (factors, basis), squares in zip(pairs, found.squares, strict=True):
        for weight, line in squares:
            scale, root = add(m.scaled(c) for m, c in zip(basis, line, strict=True)).primitive
            parts.append((weight * scale**2, factors, ONE if root == UNIT else root.term**2))
    return _step(sequent, parts)


def _step(sequent: Sequent, parts: list[tuple[Any, Factors, Term]]) -> Step | None:
    """The proof from parts `(weight, hypotheses, a square or a cofactor)`, if the kernel takes it."""
    parts = [part for part in parts if part[0]]
    facts = all_of(fact.formula for _, factors, _ in parts for fact in factors)
    summands = (
        product(t for t in (num(fmpq(weight)), *(fact.poly.term for fact in factors), rest) if t is not ONE)
        for weight, factors, rest in parts
    )
    args = ONE, total(summands), facts
    if written_signs(args[1], facts) & ~_wanted(sequent).signs:
        return None
    left = apply("combination", sequent, args)
    return Step("combination", args, (EVIDENT,) * len(left)) if all(s.evident for s in left) else None
