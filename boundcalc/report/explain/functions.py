"""Giving the gap a name, so that a proof can speak of f(0) and f'(x)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...kernel.interval import RELATION
from ...kernel.terms import ZERO, Term, var
from ...syntax import latex, plain
from ..model import Line, Math
from .notation import formula
from .passage import Goal, Passage


@dataclass(frozen=True)
class Function:
    """A name for the gap, to be written as f(0) or f'(x)."""

    name: str

    def __call__(self, *arguments: Term, primes: int = 0) -> Math:
        head, marks = var(self.name), "'" * primes
        return Math(
            f"{plain(head)}{marks}({', '.join(map(plain, arguments))})",
            f"{latex(head)}{marks}({', '.join(map(latex, arguments))})",
        )


def introduce(passage: Passage, goal: Goal, variables: Sequence[Term], body: Term) -> Function:
    """Give the gap a name."""
    taken = goal.task.context.variables | body.free
    f = Function(next(name for name in passage.notation.function_names if name not in taken))
    claim = formula(f(*variables), RELATION[goal.task.sequent.fact.signs], ZERO)
    lead: Line = [goal.lead, ", it"] if goal.lead else "it"
    passage.say(lead, " suffices to show ", claim, ", where ", formula(f(*variables), "=", body))
    return f
