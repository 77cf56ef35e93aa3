"""The way down to the scalar rules: each term that they do not know becomes a variable."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..context import assuming
from ..errors import require
from ..sequent import Sequent as ScalarSequent
from ..sorts import scalar_sort
from ..terms import FALSE, RELATIONS, Term, fresh, make, stem, subterms, var
from .formulas import BEYOND_SCALARS, RESERVED, TOTALS, body_at, is_quantified
from .normal import Normaliser
from .polynomials import Polynomial, added, multiplied, of_atom, of_monomial
from .sequent import Sequent

# The rules that end in a scalar proof, and whether each leaves a sum of known terms as it is.
LEAVES = {"scalar": False, "scalar_with_sums": True}


class Abstraction:
    """Terms with one normal form get one variable.

    The scalar proof holds for every value of those variables. So it holds for the values of the terms, and a
    term with no value, in a branch of an `or`, does no harm.
    """

    def __init__(self, algebra: Normaliser, taken: Iterable[str], keep_sums: bool = False) -> None:
        self.taken = set(taken)
        self.algebra, self.keep_sums = algebra, keep_sums
        self.variables: dict[Term, Term] = {}
        self._solved: dict[Term, Polynomial] = {}  # sums in normal form, in terms of sums as written
        self._done: dict[tuple[Term, bool], Term] = {}

    def of(self, node: Term, is_normal: bool = False) -> Term:
        key = node, is_normal
        if key not in self._done:
            self._done[key] = self._abstracted(node, is_normal)
        return self._done[key]

    def _abstracted(self, node: Term, is_normal: bool) -> Term:
        if self.keep_sums and node.op == "sum" and scalar_sort(node):
            index = (
                fresh("k", self.taken | node.free)
                if node.args[1].value.startswith(RESERVED)
                else node.args[1]
            )
            return make("sum", body_at(node, index), index, *node.args[2:])
        if node.op not in BEYOND_SCALARS:
            return make(node.op, *(self.of(arg, is_normal) for arg in node.args)) if node.args else node
        if not is_normal:
            return self._expanded(self.algebra.normal(node))
        return self._expanded(of_atom(node)) if node in self._solved else self._variable(node)

    def _variable(self, node: Term) -> Term:
        if node not in self.variables:
            wishes = _names_for(node)
            name = next((var(w) for w in wishes if w not in self.taken), fresh(wishes[-1], self.taken))
            self.variables[node] = name
            self.taken.add(name.value)
        return self.variables[node]

    def _expanded(self, poly: Polynomial) -> Term:
        return self.of(self._reduced(poly).term, True)

    def _reduced(self, poly: Polynomial) -> Polynomial:
        """Without the sums that have been solved for, wherever their powers are positive."""
        while solved := [atom for atom in poly.atoms if atom in self._solved]:
            if any(power < 0 for monomial in poly.parts for atom, power in monomial if atom in solved):
                break
            poly = added(
                multiplied(
                    self._solved[a] ** k if a in solved else of_monomial([(a, k)]) for a, k in m
                ).scaled(c)
                for m, c in poly.parts.items()
            )
        return poly

    def _name_whole(self, total: Term, kept: set[Term]) -> None:
        """A change of variables, by which sum((x - y)^2) stays one variable, and is not A - 2*B + C.

        The new variable takes the place of A, say, which becomes that variable plus 2*B - C.
        """
        poly = self._reduced(self.algebra.normal(total))
        is_polynomial = all(k > 0 and a.op in ("sum", "apply", "var") for m in poly.parts for a, k in m)
        if len(poly) == 1 or not is_polynomial:
            kept.update(poly.atoms)
            return
        for atom in (atom for atom in poly.atoms if atom.op == "sum" and atom not in kept):
            own = poly.having((atom, 1))
            if own.parts.keys() == {((atom, 1),)} and atom not in (poly - own).atoms:
                self._solved[atom] = (of_atom(self._variable(total)) - (poly - own)).scaled(1 / own.content)
                return

    def sequent(self, premises: Sequence[Term], goal: Term) -> ScalarSequent:
        kept: set[Term] = set()
        for node in () if self.keep_sums else subterms(make("and", *premises, goal)):
            if node.op == "sum" and node not in self.variables:
                self._name_whole(node, kept)
        goal, *hypotheses = map(self.of, (goal, *premises))
        order = self.algebra.order
        integers = order.integers & goal.free.union(*(h.free for h in hypotheses))
        integers |= {name.value for atom, name in self.variables.items() if order.is_whole_atom(atom)}
        return ScalarSequent(assuming(hypotheses, integers), goal)


def _names_for(node: Term) -> Sequence[str]:
    """Names that a reader of the proof can follow: a_t for a[t], and capitals for totals."""
    if node.op == "apply" and len(node.args) == 2 and node.args[1].value is not None:
        name = f"{stem(node.args[0])}_{node.args[1].value}"
        if re.fullmatch("[A-Za-z]+_[A-Za-z0-9]+", name):
            return [name, *"uvwyz"]
    return "SUVYZ" if node.op in TOTALS else "uvwyz"


def leaf(rule: str, sequent: Sequent, premises: Sequence[Term]) -> tuple[ScalarSequent, Abstraction]:
    scope, goal = sequent.scope, sequent.goal
    is_pure_series = goal.op == "converges" and LEAVES[rule] and scalar_sort(goal.args[0])
    require(
        goal.op in RELATIONS or goal is FALSE or is_pure_series, "a scalar proof needs a relation as its goal"
    )
    require(
        all(scope.knows(p) and not is_quantified(p) for p in premises), "a premise is not a known relation"
    )
    abstraction = Abstraction(scope.algebra, scope.names | _names_in(goal, *premises), LEAVES[rule])
    return abstraction.sequent(premises, goal), abstraction


def _names_in(*formulas: Term) -> set[str]:
    """With those of indices and sequences, which a new variable would only be mistaken for."""
    return {name for formula in formulas for name in _names_of(formula)}


@lru_cache(maxsize=1 << 10)
def _names_of(formula: Term) -> frozenset[str]:
    leaves = (node for node in subterms(formula, inside_binders=True) if node.op in ("var", "symbol"))
    return frozenset(node.value if node.op == "var" else stem(node) for node in leaves)
