"""The normal form: a polynomial that is defined, and equal to the term, wherever the term is defined.

It multiplies out, splits each finite sum into sums of monomials with their constant factors outside, shifts
indices, orders nested sums and renames bound indices. So `sum(2*a[t + 1] + 1, t, 1, T)` becomes
`2*sum(a[_1], _1, 2, T + 1) + T`, if T >= 0 is known.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..ball import COMPARE, pulse
from ..claim import is_whole
from ..terms import (
    BINDERS,
    FALSE,
    HALF,
    INF,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    make,
    product,
    substitute,
    subterms,
    var,
)
from .formulas import RESERVED, body_at, conditions, gap, in_range, is_real, upright
from .order import Order
from .polynomials import NOUGHT, UNIT, Polynomial, added, multiplied, number, of_atom, of_monomial

MAX_UNROLLED = 12  # terms that are written out; a longer sum is cheaper to treat whole
MAX_EXPANDED = 8  # the highest power that is multiplied out
_EXTREMA = {"maximum": "max", "minimum": "min"}


_EXACT = {("sqrt", ZERO): NOUGHT, ("sqrt", ONE): UNIT, ("exp", ZERO): UNIT, ("log", ONE): NOUGHT}


class Definition(NamedTuple):
    """`pattern == value` for each value of the indices of some nested quantifiers."""

    quantifiers: tuple[Term, ...]
    pattern: Term
    value: Term


class Normaliser:
    """`values` and `definitions` hold true equations, whose left sides it replaces."""

    def __init__(
        self,
        order: Order,
        values: Mapping[Term, Term] = {},
        definitions: tuple[Definition, ...] = (),
        bound: tuple[Term, ...] = (),
    ) -> None:
        self.order, self.values, self.definitions = order, values, definitions
        self.bound = bound  # the indices of the binders that it is inside
        self._forms: dict[Term, Polynomial] = {}
        self._formulas: dict[Term, Term] = {}
        self._inner: dict[tuple[Term, ...], Normaliser] = {}
        self._next: dict[object, Normaliser] = {}  # a search comes back to a scope, and finds its forms again

    def under(self, order: Order) -> Normaliser:
        if order is self.order:
            return self
        return self._next.setdefault(order, Normaliser(order, self.values, self.definitions))

    def with_value(self, atom: Term, value: Term) -> Normaliser:
        grown = Normaliser(self.order, {**self.values, atom: value}, self.definitions)
        return self._next.setdefault((atom, value), grown)

    def with_definition(self, definition: Definition) -> Normaliser:
        grown = Normaliser(self.order, self.values, (*self.definitions, definition))
        return self._next.setdefault(definition, grown)

    def normal(self, term: Term) -> Polynomial:
        if term not in self._forms:
            self._forms[term] = self._rewritten(term)
        return self._forms[term]

    def formula(self, formula: Term) -> Term:
        """It is true where `formula` is, and false where that is."""
        if formula not in self._formulas:
            self._formulas[formula] = self._restated(formula)
        return self._formulas[formula]

    def _restated(self, formula: Term) -> Term:
        if formula.op in ("and", "or"):
            return make(formula.op, *map(self.formula, formula.args))
        if formula.op == "forall":
            return self._renamed(formula)
        if formula.op == "converges":
            return make("converges", self._renamed(formula.args[0]))
        poly, op = self.normal(gap(formula)), upright(formula)
        if poly.constant is not None:
            return TRUE if COMPARE[op](poly.constant, 0) else FALSE
        return poly.scaled(1 / (poly.content if op in ("==", "!=") else abs(poly.content))).compared(op)

    def shows(self, formula: Term) -> bool:
        """Whether the linear hypotheses alone show that a formula is not false."""
        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(map(self.shows, formula.args))
        if formula.op not in RELATIONS:
            return False
        if formula is is_whole(formula.args[1]):
            return self.order.is_whole(self.normal(formula.args[1]))
        poly, op = self.normal(gap(formula)), upright(formula)
        if op == "==":
            return self.order.shows(poly) and self.order.shows(-poly)
        return self.order.shows(poly, op != ">=") or (op == "!=" and self.order.shows(-poly, True))

    def is_defined(self, term: Term) -> bool:
        return all(map(self.shows, conditions(term)))

    def _rewritten(self, term: Term) -> Polynomial:
        op, args = term.op, term.args
        if op == "num":
            return number(term.value)
        if op == "add":
            return added(map(self.normal, args))
        if op == "neg":
            return -self.normal(args[0])
        if op == "mul":
            return self._tidied(multiplied(map(self.normal, args)))
        if op == "div":
            return self._tidied(self.normal(args[0]) * self._inverse(args[1]))
        pulse()
        if op in BINDERS:
            return self._total(term)
        if op in ("indicator", "piecewise"):
            return self._conditional(term)
        if op == "apply":
            return self._application(make(op, args[0], *(self.normal(arg).term for arg in args[1:])))
        if op == "pow" and (power := self.normal(args[1]).constant) is not None:
            if power.q == 1 and abs(power) <= MAX_EXPANDED:
                base = self.normal(args[0]) if power >= 0 else self._inverse(args[0])
                return self._tidied(base ** abs(int(power)))
            if power == HALF.value:
                return self.normal(make("sqrt", args[0]))
        if op == "abs":
            inner = self.normal(args[0])
            if inner.constant is not None:
                return number(abs(inner.constant))
            return self._atom(make(op, inner.scaled(1 / inner.content).term)).scaled(abs(inner.content))
        inners = [self.normal(arg).term for arg in args]
        if (op, *inners) in _EXACT:
            return _EXACT[op, inners[0]]
        if op in ("exp", "log") and {op, inners[0].op} == {"exp", "log"}:
            return self.normal(inners[0].args[0])
        inners = sorted(inners, key=lambda inner: inner.rank) if op in ("min", "max") else inners
        return self._atom(make(op, *inners) if args else term)

    def _atom(self, atom: Term) -> Polynomial:
        return self.normal(self.values[atom]) if atom in self.values else of_atom(atom)

    def _inverse(self, term: Term) -> Polynomial:
        """Factor by factor, so that 1/(a*(b + c)) has the factor 1/a."""
        if term.op == "mul":
            return multiplied(map(self._inverse, term.args))
        if term.op == "pow" and (power := term.args[1]).op == "num" and power.value in range(1, MAX_EXPANDED):
            return self._inverse(term.args[0]) ** int(power.value)
        return self.normal(term) ** -1

    def _tidied(self, poly: Polynomial) -> Polynomial:
        """Without the squares of roots, absolute values and indicators, or a bracket above the bar."""
        if not any(_unfolds(*pair) for monomial in poly.parts for pair in monomial):
            return poly
        return added(multiplied(self._power(*pair) for pair in m).scaled(c) for m, c in poly.parts.items())

    def _power(self, atom: Term, power: int) -> Polynomial:
        if not _unfolds(atom, power):
            return of_monomial([(atom, power)])
        if atom.op == "indicator":
            return of_atom(atom)
        if atom.op == "add":
            return self.normal(atom) ** power
        pairs = int(power / 2)
        inner = self.normal(atom.args[0]) ** (pairs if atom.op == "sqrt" else 2 * pairs)
        return inner * of_atom(atom) ** (power - 2 * pairs)

    def _application(self, atom: Term) -> Polynomial:
        for quantifiers, pattern, value in self.definitions:
            if pattern.args[0] is not atom.args[0] or len(pattern.args) != len(atom.args):
                continue
            found = {p.value: a for p, a in zip(pattern.args, atom.args, strict=True) if p.op == "var"}
            point = {q.args[1].value: found[q.args[1].value] for q in quantifiers}
            needs = (substitute(need, point) for q in quantifiers for need in in_range(q, q.args[1]))
            if substitute(pattern, point) is atom and all(map(self.shows, needs)):
                return self.normal(substitute(value, point))
        return self._atom(atom)

    def _conditional(self, term: Term) -> Polynomial:
        test, branches = self.formula(term.args[0]), term.args[1:]
        chosen = UNIT if test is TRUE else NOUGHT if test is FALSE else self._atom(make("indicator", test))
        if not branches:
            return chosen
        if chosen in (UNIT, NOUGHT):
            return self.normal(branches[0] if chosen else branches[1])
        first, second = map(self.normal, branches)
        if all(map(self.is_defined, branches)):
            return self._tidied(chosen * first + (UNIT - chosen) * second)
        return self._atom(make("piecewise", test, first.term, second.term))

    def _total(self, node: Term) -> Polynomial:
        low, high = node.args[2:]
        if high is INF:
            return self._atom(self._renamed(node))
        first, last = self.normal(low), self.normal(high)
        steps = (last - first).constant
        if node.op not in _EXTREMA and self.order.shows(first - last, strict=True):
            return NOUGHT if node.op == "sum" else UNIT
        if steps is not None and steps in range(MAX_UNROLLED):
            members = [body_at(node, (first + number(k)).term) for k in range(int(steps) + 1)]
            if node.op not in _EXTREMA:
                return added(map(self.normal, members)) if node.op == "sum" else self.normal(product(members))
            while len(members) > 1:
                members.append(make(_EXTREMA[node.op], members.pop(), members.pop()))
            return self.normal(members[0])
        if node.op != "sum":
            atom = self._renamed(node)
            return UNIT if atom.args[0] is ONE else self._atom(atom)
        return self._sum(make("sum", *node.args[:2], first.term, last.term))

    def _within(self, binder: Term, index: Term) -> Normaliser:
        key = index, *binder.args[2:]
        if key not in self._inner:
            order = self.order
            if not is_real(binder):
                order = order.with_integer(index.value)
                for bound in in_range(binder, index)[1:]:
                    order = order.with_bound(self.normal(gap(bound)))
            self._inner[key] = Normaliser(order, self.values, self.definitions, (*self.bound, index))
        return self._inner[key]

    def _opened(self, binder: Term, index: Term) -> Term:
        inside, body = self._within(binder, index), body_at(binder, index)
        return inside.formula(body) if binder.op == "forall" else inside.normal(body).term

    @property
    def _spare_index(self) -> Term:
        return var(f"{RESERVED}i{len(self.bound)}")

    def _renamed(self, binder: Term, tidy: bool = False) -> Term:
        """The index is named by how deeply binders nest in the body. `tidy` says that the body is normal."""
        height = _height(binder.args[0] if tidy else self._opened(binder, self._spare_index)) + 1
        while (index := var(f"{RESERVED}{height}")) in self.bound:
            height += 1
        limits = (end if end is INF or is_real(binder) else self.normal(end).term for end in binder.args[2:])
        return make(binder.op, self._opened(binder, index), index, *limits)

    def _sum(self, node: Term, *, shift: bool = True, exchange: bool = True) -> Polynomial:
        """A factor leaves the sum only if it stays defined: 1/x under an empty sum may have no value."""
        index, (low, high) = self._spare_index, node.args[2:]
        count = self.normal(high) - self.normal(low) + UNIT
        has_terms = self.order.shows(count, strict=True)
        parts = []
        for monomial, c in self._within(node, index).normal(body_at(node, index)).parts.items():
            fixed = [pair for pair in monomial if index.value not in pair[0].free]
            if not has_terms:
                fixed = [pair for pair in fixed if self.is_defined(of_monomial([pair]).term)]
            summand = of_monomial(pair for pair in monomial if pair not in fixed)
            if summand == UNIT and self.order.shows(count):
                inner = count
            else:
                inner = self._monomial_sum(
                    summand, make("sum", summand.term, index, low, high), shift, exchange
                )
            parts.append((of_monomial(fixed) * inner).scaled(c))
        return self._tidied(added(parts))

    def _monomial_sum(self, summand: Polynomial, node: Term, shift: bool, exchange: bool) -> Polynomial:
        body, index, low, high = node.args
        if shift and (moved := self._shifted(node)):
            return self._sum(moved, shift=False, exchange=exchange)
        inners = [atom for atom in summand.atoms if atom.op == "sum"]
        is_alone = len(inners) == 1 and (inners[0], 1) in summand.ordered[0][0]
        is_product = all(power > 0 for atom, power in summand.ordered[0][0] if atom in inners)
        if exchange and inners and is_product and len({inner.args[2:] for inner in inners}) == 1:
            inner_body, inner_index, *ends = inners[0].args
            if not any(end is INF or index.value in end.free for end in ends) and self._are_whole(ends):
                rest = (summand / of_atom(inners[0])).term
                swapped = make("sum", make("sum", rest * inner_body, index, low, high), inner_index, *ends)
                outer_place, inner_place = self._place(node), self._place(swapped)
                if inner_place < outer_place:
                    return self.normal(swapped)
                if inner_place == outer_place and is_alone:
                    both = (self._sum(way, exchange=False) for way in (node, swapped))
                    return min(both, key=lambda poly: poly.term.rank)
        return self._atom(self._renamed(node, tidy=True))

    def _are_whole(self, terms: list[Term]) -> bool:
        return all(self.is_defined(term) and self.shows(is_whole(term)) for term in terms)

    def _place(self, node: Term) -> Any:
        """Nested sums go in the order of this, which splitting off a few terms does not change."""
        return self.normal(node.args[3] - node.args[2]).those(bool).term.rank

    def _shifted(self, node: Term) -> Term | None:
        """The same sum with its index moved, or reversed, so that its earliest member is a[i]."""
        body, index, low, high = node.args
        lines = []
        for part in subterms(body, inside_binders=True):
            for arg in part.args[1:] if part.op == "apply" else ():
                if index.value in arg.free and not _height(arg) and _reserved(arg) <= {index, *self.bound}:
                    line = self._within(node, index).normal(arg)
                    slope = line.parts.get(((index, 1),), 0)
                    offset = line - of_atom(index).scaled(slope)
                    if slope in (1, -1) and index.value not in offset.term.free:
                        lines.append((slope < 0, offset.those(bool).term.rank, offset.offset, offset))
        if not lines:
            return None
        backwards, _, _, offset = min(lines, key=lambda line: line[:3])
        if not (offset or backwards) or not self._are_whole([offset.term]):
            return None
        step = offset.term
        old, ends = (
            (step - index, (step - high, step - low))
            if backwards
            else (index - step, (low + step, high + step))
        )
        return make("sum", body_at(node, old), index, *(self.normal(end).term for end in ends))


def _unfolds(atom: Term, power: int) -> bool:
    return (atom.op == "add" and power > 0) or (
        atom.op in ("sqrt", "abs", "indicator") and (power > 1 or (power < -1 and atom.op != "indicator"))
    )


def _reserved(term: Term) -> set[Term]:
    return {var(name) for name in term.free if name.startswith(RESERVED)}


def _height(term: Term) -> int:
    return max((1 + _height(part.args[0]) for part in subterms(term) if part.op in BINDERS), default=0)
