"""Depth-first search for a first-order proof. Its scalar goals are remembered from one round to the next."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ...kernel.certificate import EVIDENT, Step
from ...kernel.claim import Claim
from ...kernel.firstorder import Scope, Sequent
from ...kernel.firstorder.formulas import BEYOND_SCALARS, RESERVED
from ...kernel.firstorder.normal import Normaliser
from ...kernel.lazy import lazy
from ...kernel.sequent import Sequent as ScalarSequent
from ...kernel.terms import BINDERS, FALSE, Term, fresh, make, subterms, var
from ..budget import Budget, OutOfBudget
from ..engine.graph import FAILURES, Graph
from ..engine.prover import Prover
from ..inquiry import WORK_PER_SLICE, guarded
from . import tactics
from .leaves import by_scalars
from .models import Models
from .paths import PLAIN, Allowance, Path
from .preparing import prepared
from .shapes import counted_variables, totals, unknowns

WORK_PER_GOAL = 6  # a new scalar goal draws its samples, which takes as long as two slices
WORK_FOR_MODELS = 20
USUAL_SIZE = 50  # nodes in a scalar goal; a slice of a larger one takes longer in proportion
PATIENCE_FOR_SUMS = 3  # a scalar proof about a sum has several parts
MAX_NESTING = 24  # of subgoals; no proof needs as many, so it only stops a circle
_INDEX_NAMES = "ikstmnlr"


class Round(NamedTuple):
    depth: int  # steps that are guesses
    slices: int  # of the scalar search, for each of its goals
    work: float  # for each tactic that is tried on the claim
    uses_models: bool = True
    is_thorough: bool = False  # whether it goes on to more premises when a scalar goal is merely hard


class Search:
    def __init__(self, claim: Claim, scope: Scope, budget: Budget) -> None:
        self.claim, self.root, self.budget = claim, scope, budget
        self.hypotheses, self.variables = scope.facts, scope.names
        self.graph = Graph(())
        self.round = Round(0, 0, 0)
        self._spent, self._ceiling = 0.0, math.inf

        self.was_false = False  # whether the last scalar goal seemed so
        self.unsigned: set[Term] = set()  # totals whose sign this round has failed to find
        self._scalar: dict[tuple[object, Term], tuple[Iterator[tuple[Step, ...] | None], int]] = {}
        self._failed: set[tuple[object, ...]] = set()
        self._views: dict[tuple[Normaliser, Term], Term] = {}
        self._nesting = 0

    def begin(self, this_round: Round) -> None:
        self.round = this_round
        self._failed.clear()
        self.unsigned.clear()

    def spend(self, units: float) -> None:
        self._spent += units
        self.budget.spend(units)
        if self.budget.exhausted:
            raise OutOfBudget

    @property
    def models(self) -> Models | None:
        return self._models if self.round.uses_models else None

    @lazy
    def _models(self) -> Models | None:
        if self.claim.statement is FALSE:
            return None
        self.spend(WORK_FOR_MODELS)
        with suppress(*FAILURES):
            models = Models(self.root, self.claim.statement)
            return None if models.refute_goal and not models.exact else models
        return None

    def doubts(self, scope: Scope, formula: Term) -> bool:
        return self.models is not None and self.models.contradict(scope, formula)

    def prove(self, sequent: Sequent, allowance: Allowance) -> Step | None:
        try:
            if sequent.plain:
                return PLAIN
        except FAILURES:
            return None
        key = frozenset(sequent.given.facts), sequent.goal, allowance
        if key in self._failed or self._nesting > MAX_NESTING or self._spent > self._ceiling:
            return None
        self.spend(1)
        self._failed.add(key)  # so that it cannot be used in its own proof
        self._nesting += 1
        try:
            proof = (
                None
                if self.doubts(sequent.scope, sequent.goal)
                else self._proof(Path(self, sequent, allowance))
            )
        except FAILURES:
            proof = None
        finally:
            self._nesting -= 1
        if proof:
            self._failed.discard(key)
        return proof

    def _proof(self, path: Path) -> Step | None:
        goal = path.goal
        if goal.op == "and":
            return path.branch("both")
        if goal.op == "forall":
            return path.branch("every", self.index(path.scope, goal))
        if goal.op == "or" and goal is not FALSE:
            return next(filter(None, (path.branch("either", part) for part in reversed(goal.args))), None)
        if goal.op == "converges":
            return tactics.convergence(path)
        path = prepared(path)
        if path.sequent.plain:
            return path.closed(PLAIN)
        if proof := by_scalars(path):
            return proof
        return next(filter(None, (self._tried(tactic, path) for tactic in tactics.suited_to(path))), None)

    def _tried(self, tactic: tactics.Tactic, path: Path) -> Step | None:
        """No tactic may use more than its share of a round, so that a wrong turn cannot starve the others."""
        outer, self._ceiling = self._ceiling, min(self._ceiling, self._spent + self.round.work)
        try:
            return tactic(path)
        except FAILURES:
            return None
        finally:
            self._ceiling = outer

    def scalar(self, sequent: ScalarSequent, *, only_evident: bool = False) -> Step | None:
        self.was_false = True
        if sequent.evident or only_evident:
            return EVIDENT if sequent.evident else None
        key = sequent.given, sequent.goal
        if key not in self._scalar:
            self.spend(WORK_PER_GOAL)
            self._scalar[key] = guarded(Prover(self.graph, [sequent]).slices()), 0
        node, (slices, done) = self.graph.node(sequent), self._scalar[key]
        cost = max(1.0, sequent.goal.size / USUAL_SIZE)
        allowed = self.round.slices * (PATIENCE_FOR_SUMS if totals(sequent.goal) else 1) / cost
        while not node.proof and not node.dead and done < allowed:
            self.spend(WORK_PER_SLICE * cost)
            next(slices, None)
            done += 1
            self._scalar[key] = slices, done
        self.was_false = node.dead
        return node.proof

    def viewed(self, algebra: Normaliser, node: Term) -> Term:
        """With each sum, application and the like in normal form, and all else as it stands."""
        key = algebra, node
        if key not in self._views:
            if node.op in BEYOND_SCALARS:
                self._views[key] = algebra.normal(node).term
            else:
                args = [self.viewed(algebra, arg) for arg in node.args]
                self._views[key] = make(node.op, *args) if args else node
        return self._views[key]

    @lazy
    def mere_lengths(self) -> frozenset[str]:
        """The variables that stand in limits and subscripts only, such as a dimension."""
        whole = self.root.algebra.order.integers
        formulas = [self.claim.statement, *(f for f in self.hypotheses if unknowns(f) or not f.free <= whole)]
        return whole.difference(*map(counted_variables, formulas))

    @lazy
    def _written_indices(self) -> list[Term]:
        whole = make("and", self.claim.statement, *self.claim.hypotheses)
        return [node for node in subterms(whole, inside_binders=True) if node.op in BINDERS][::-1]

    def index(self, scope: Scope, binder: Term, *, witness: bool = False) -> Term:
        """A new variable for a binder's range, named as the user names such an index if that name is free."""
        alike = [
            b
            for b in self._written_indices
            if b.args[3].free & binder.args[3].free or b.args[3] is binder.args[3]
        ]
        wishes = [b.args[1].value for b in (binder, *alike) if not b.args[1].value.startswith(RESERVED)]
        taken = scope.names | binder.free
        if witness:
            return fresh(f"{(wishes or ['i'])[0]}_star", taken)
        written = {b.args[1].value for b in self._written_indices}
        free = [
            name for name in (*wishes, *(n for n in _INDEX_NAMES if n not in written)) if name not in taken
        ]
        return var(free[0]) if free else fresh("i", taken)
