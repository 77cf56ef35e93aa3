"""A first-order proof's tree, with the sequent that each step proves and the facts that it uses."""

from __future__ import annotations

from contextlib import suppress

from ....kernel.certificate import Step
from ....kernel.checker import replay_steps
from ....kernel.context import assuming
from ....kernel.errors import Rejected, Undecided, Undefined
from ....kernel.firstorder import Sequent, apply
from ....kernel.firstorder.leaves import LEAVES, Abstraction, leaf
from ....kernel.lazy import lazy
from ....kernel.sequent import Sequent as ScalarSequent
from ....kernel.terms import ZERO, Term, conjuncts

# These add a fact and keep the goal. Where nothing uses the fact, the reader need not hear of it.
LEMMAS = frozenset(
    [
        "instance",
        "have",
        "congruence",
        "add_up",
        "multiply_up",
        "relimit",
        "split",
        "single_out",
        "exchange",
        "holder",
        "triangle",
        "attained",
        "logarithm",
        "combine",
    ]
)


class Task:
    def __init__(self, sequent: Sequent, step: Step) -> None:
        self.sequent, self.step = sequent, step

    @property
    def goal(self) -> Term:
        return self.sequent.goal

    @lazy
    def left(self) -> list[Task]:
        if self.step.rule in LEAVES:
            return []
        return list(map(Task, apply(self.step.rule, self.sequent, self.step.args), self.step.children))

    def news(self, later: Task) -> list[Term]:
        """The facts that a task below this one has, and this one has not."""
        return [fact for fact in later.sequent.given.facts if fact not in self.sequent.given.facts]

    @property
    def is_evident(self) -> bool:
        return self.step.rule in LEAVES and self.step.children[0].rule == "evident"

    @lazy
    def premises(self) -> list[Term]:
        """Of a leaf: those without which its scalar proof fails."""
        kept = list(self.step.args)
        for premise in reversed(self.step.args):
            fewer = [other for other in kept if other is not premise]
            with suppress(Rejected, Undecided, Undefined):
                replay_steps([self.scalar(fewer)], self.step.children)
                kept = fewer
        return kept

    @lazy
    def leaf(self) -> tuple[ScalarSequent, Abstraction]:
        return leaf(self.step.rule, self.sequent, self.step.args)

    def scalar(self, premises: list[Term]) -> ScalarSequent:
        whole, abstraction = self.leaf
        return ScalarSequent(assuming(map(abstraction.of, premises), whole.given.integers), whole.goal)

    @lazy
    def uses(self) -> frozenset[Term]:
        rule = self.step.rule
        if rule in LEAVES or rule == "plain":
            return frozenset(self.premises if rule in LEAVES else conjuncts(self.goal))
        if self.is_idle:
            return self.left[-1].uses
        own = (part for arg in self.step.args for part in conjuncts(arg))
        return frozenset(own).union(*(task.uses for task in self.left))

    @lazy
    def is_idle(self) -> bool:
        """A linear fact is never idle, since the arithmetic of indices may use it unseen."""
        if self.step.rule not in LEMMAS:
            return False
        last = self.left[-1]
        is_unseen = (
            last.sequent.given.algebra is not self.sequent.given.algebra and self.step.rule != "instance"
        )
        return not is_unseen and last.uses.isdisjoint(self.news(last))

    @property
    def gist(self) -> Task:
        """The first step from here on that a reader must be told."""
        is_silent = self.is_idle or self.step.rule in ("instance", "restate")
        return self.left[-1].gist if is_silent else self

    @property
    def is_routine(self) -> bool:
        """Whether it only reads signs off the hypotheses, and adds them up."""
        task = self.gist
        if task.step.rule in ("every", "both", "unfold", "add_up", "subtract"):
            return all(part.is_routine for part in task.left)
        return task.is_plain or task.is_evident

    @property
    def is_plain(self) -> bool:
        """Whether it needs no word, given the ranges of the indices."""
        task = self.gist
        if task.step.rule in ("every", "both", "unfold", "either") or (
            task.step.rule == "add_up" and task.goal.args[1:] == (ZERO,)
        ):
            return all(part.is_plain for part in task.left)
        return task.step.rule == "plain" or (task.is_evident and not task.premises)
