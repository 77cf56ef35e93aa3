"""One obligation in a proof."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from flint import ctx

from .ball import Point
from .calculus import defined
from .context import Context
from .errors import Undecided, Undefined, require
from .lazy import lazy
from .signs import PRECISION, Fact
from .terms import RELATIONS, Term


class Sequent:
    """The goal holds at each point of the context **where the goal is defined**.

    So a rule may use that its goal is defined, and must ask for a proof that any term it brings in is.
    """

    def __init__(self, given: Context, goal: Term) -> None:
        self.given, self.goal = given, goal

    @lazy
    def context(self) -> Context:
        return self.given.note(*defined(self.goal))

    @lazy
    def fact(self) -> Fact:
        """The goal in normal form."""
        require(self.goal.op in RELATIONS, "the rule needs a relation as its goal")
        return self.context.fact(self.goal)

    @lazy
    def evident(self) -> bool:
        goal = self.goal
        if goal.op in RELATIONS and not goal.free:
            with suppress(Undecided, Undefined), ctx.workprec(PRECISION):
                if Point({}).truth(goal):
                    return True
        context = self.context
        with suppress(Undecided):
            if goal.op in RELATIONS and (context.shows(self.fact) or context.excludes(self.fact.opposite())):
                return True
            if goal.op in ("and", "or"):
                parts = (Sequent(context, part).evident for part in goal.args)
                if all(parts) if goal.op == "and" else any(parts):
                    return True
            if goal.op == "forall" and Sequent(*context.within(goal)[:2]).evident:
                return True
            if goal.op == "converges" and context.series(goal.args[0]):
                return True
        return context.absurd


def each(context: Context, goals: Iterable[Term]) -> list[Sequent]:
    return [Sequent(context, goal) for goal in goals]


def fully(context: Context, *formulas: Term) -> list[Sequent]:
    """The obligations that make formulas defined and true at every point of a context."""
    return each(context, [*defined(*formulas), *formulas])
