"""The scalar step at the end of a branch, as the reader sees it."""

from __future__ import annotations

from dataclasses import dataclass

from ....kernel.claim import Claim
from ....kernel.context import EMPTY, assuming
from ....kernel.errors import Undecided
from ....kernel.sequent import Sequent
from ....kernel.terms import ONE, RELATIONS, Term, replace
from ....syntax.write.tidy import tidied
from .notation import Spelling
from .tasks import Task


@dataclass(frozen=True)
class Leaf:
    claim: Claim
    sequent: Sequent
    meanings: dict[Term, Term]  # what each new variable stands for
    is_changed: bool = False  # the certificate's proof is not a proof of this

    @property
    def typed(self) -> tuple[Term, ...]:
        return self.claim.statement, *self.claim.hypotheses


def as_proved(task: Task, spelt: Spelling) -> Leaf:
    sequent, abstraction = task.scalar(task.premises), task.leaf[1]
    claim = Claim(sequent.goal, tuple(map(abstraction.of, task.premises)), sequent.given.integers)
    names = abstraction.variables.items()
    return Leaf(
        claim,
        sequent,
        {name: spelt.term(part, task.goal.free) for part, name in names if name.value in claim.variables},
    )


def as_told(task: Task, spelt: Spelling) -> Leaf | None:
    """Where outcomes are hidden, it has X for X_omega, and is divided by p_omega. None if it cannot be."""
    leaf, abstraction = as_proved(task, spelt), task.leaf[1]
    if not spelt.outcomes:
        return leaf
    goal = leaf.claim.statement
    premises = [abstraction.of(premise) for premise in task.premises if not spelt.is_hidden(premise)]
    changes = {name: meaning for name, meaning in leaf.meanings.items() if meaning.op == "var"}
    if (weight := abstraction.variables.get(spelt.outcomes[2])) and weight in leaf.meanings:
        if any(weight.value in premise.free for premise in premises) or not _is_multiple(goal, weight):
            return None
        changes[weight] = ONE
    if not changes:
        return leaf
    values = [value for value in changes.values() if value is not ONE]
    if len(set(values)) < len(values) or any(value.value in leaf.claim.variables for value in values):
        return None
    goal, *premises = (tidied(replace(formula, changes)) for formula in (goal, *premises))
    integers = frozenset(leaf.claim.integers) & goal.free.union(*(premise.free for premise in premises))
    meanings = {name: meaning for name, meaning in leaf.meanings.items() if name not in changes}
    return Leaf(
        Claim(goal, tuple(premises), integers), Sequent(assuming(premises, integers), goal), meanings, True
    )


def _is_multiple(relation: Term, factor: Term) -> bool:
    """Whether the gap is the factor times something that is free of it."""
    try:
        return (
            relation.op in RELATIONS
            and factor.value not in EMPTY.normal((relation.args[0] - relation.args[1]) / factor).free
        )
    except Undecided:
        return False
