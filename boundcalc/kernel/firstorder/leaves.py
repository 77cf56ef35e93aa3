"""The way down to the scalar rules: each term that they do not know becomes a variable."""

from __future__ import annotations

from collections.abc import Sequence

from ..context import assuming
from ..errors import require
from ..sequent import Sequent as ScalarSequent
from ..sorts import scalar_sort
from ..terms import FALSE, RELATIONS, Term, make, var
from .formulas import BEYOND_SCALARS, RESERVED, is_quantified
from .normal import Normaliser
from .sequent import Sequent

# The rules that end in a scalar proof, and whether each leaves a sum of known terms as it is.
LEAVES = {"scalar": False, "scalar_with_sums": True}


class Abstraction:
    """Terms with one normal form get one variable.

    The scalar proof holds for every value of those variables. So it holds for the values of the terms, and a
    term with no value, in a branch of an `or`, does no harm.
    """

    def __init__(self, algebra: Normaliser, keep_sums: bool = False) -> None:
        self.algebra, self.keep_sums = algebra, keep_sums
        self.variables: dict[Term, Term] = {}
        self._done: dict[tuple[Term, bool], Term] = {}

    def of(self, node: Term, is_normal: bool = False) -> Term:
        key = node, is_normal
        if key not in self._done:
            self._done[key] = self._abstracted(node, is_normal)
        return self._done[key]

    def _abstracted(self, node: Term, is_normal: bool) -> Term:
        if self.keep_sums and scalar_sort(node):
            return node
        if node.op not in BEYOND_SCALARS:
            return make(node.op, *(self.of(arg, is_normal) for arg in node.args)) if node.args else node
        if not is_normal:
            return self.of(self.algebra.normal(node).term, True)
        return self.variables.setdefault(node, var(f"{RESERVED}v{len(self.variables) + 1}"))

    def sequent(self, premises: Sequence[Term], goal: Term) -> ScalarSequent:
        goal, *hypotheses = map(self.of, (goal, *premises))
        order = self.algebra.order
        integers = order.integers & goal.free.union(*(h.free for h in hypotheses))
        integers |= {name.value for atom, name in self.variables.items() if order.is_whole_atom(atom)}
        return ScalarSequent(assuming(hypotheses, integers), goal)


def leaf(rule: str, sequent: Sequent, premises: Sequence[Term]) -> tuple[ScalarSequent, Abstraction]:
    scope, goal = sequent.scope, sequent.goal
    is_pure_series = goal.op == "converges" and LEAVES[rule] and scalar_sort(goal.args[0])
    require(
        goal.op in RELATIONS or goal is FALSE or is_pure_series, "a scalar proof needs a relation as its goal"
    )
    require(
        all(scope.knows(p) and not is_quantified(p) for p in premises), "a premise is not a known relation"
    )
    abstraction = Abstraction(scope.algebra, LEAVES[rule])
    return abstraction.sequent(premises, goal), abstraction
