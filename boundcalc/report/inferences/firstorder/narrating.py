"""What the wordings of all first-order rules share: formulas, ranges, and lines that cite each other."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from ....kernel.claim import Claim, is_whole
from ....kernel.errors import Undecided
from ....kernel.firstorder.formulas import body_at, conditions, in_range, is_real
from ....kernel.interval import RELATION
from ....kernel.poly import factor
from ....kernel.terms import FALSE, INF, RELATIONS, ZERO, Term, negate, replace
from ...claims import listing
from ...explain.notation import Notation, formula
from ...explain.passage import Passage
from ...model import Line, joined
from .leaves import as_told
from .notation import Spelling
from .tasks import Task


class Narrator(ABC):
    """Tells one numbered line."""

    def __init__(self, number: str, spelling: Spelling) -> None:
        self.passage, self.spelt = Passage(number, Notation(Claim(FALSE), stays_whole=False)), spelling
        self.supposed: Term | None = None  # the induction hypothesis

    def say(self, *words: Line) -> None:
        self.passage.say(*words)

    def below(self) -> Self:
        teller = type(self)(f"{self.passage.number}.{len(self.passage.cited) + 1}", self.spelt)
        self.passage.cited.append(teller.passage)
        return teller

    def begin(self, task: Task) -> None:
        if task.goal is FALSE:
            self.say("suppose that the hypotheses hold")
        self.tell(task)

    @abstractmethod
    def tell(self, task: Task) -> None:
        """Add the sentences that prove a task."""

    @abstractmethod
    def _is_worth_saying(self, task: Task) -> bool:
        """Whether the reader should hear that an equation is put to use."""

    def cited(self, task: Task, opening: Line = "") -> Line:
        """Why a task's goal holds: in a few words, or by pointing to a line of its own."""
        spans: list[Line] = []
        while (task := task.gist).step.rule in ("every", "unfold") and not task.is_plain:
            if task.step.rule == "unfold" and self._is_worth_saying(task):
                break
            if task.step.rule == "every" and not self._is_outcome(task.goal, task.step.args[0]):
                spans.append(self._span(task.goal, task.step.args[0]))
            task = task.left[0]
        if task.is_plain:
            return ""
        if task.is_evident:
            normal = task.sequent.scope.algebra.formula
            is_known = [normal(premise) for premise in task.premises] == [normal(task.goal)]
            if is_known:
                return " (as we know)"
            premises = self._premises(task)
            reasons = [self._difference(task), ["since ", self._all(premises)] if premises else ""]
            return [" (", joined(filter(None, reasons)), ")"] if any(reasons) else ""
        is_brief = task.step.rule == "evaluate" and all(c.is_plain or c.gist.is_evident for c in task.left)
        if is_brief and (test := task.step.args[0].args[0]).op in RELATIONS:
            return [" (consider the cases ", self._all([test, negate(test)]), ")"]
        line = self.below()
        line.say(opening, ["for ", listing(spans), ", "] if spans else "", "we show ", self._goal(task))
        line.tell(task)
        return f" (see {line.passage.number})"

    def stated(self, task: Task) -> Line:
        """A goal, with the ranges of its quantifiers in words, and why it holds."""
        formula, spans, inner, surely = task.goal, [], task.gist, ""
        while formula.op == "forall":
            is_entered = inner.step.rule == "every"
            index = inner.step.args[0] if is_entered else self.spelt.term(formula).args[1]
            if self._is_outcome(formula, index):
                surely = " almost surely"
            else:
                spans.append(self._span(formula, index))
            formula, inner = body_at(formula, index), inner.left[0].gist if is_entered else inner
        return [self._formula(formula), surely, [" for ", listing(spans)] if spans else "", self.cited(task)]

    def _is_outcome(self, binder: Term, index: Term) -> bool:
        return self.spelt.is_over_outcomes(binder) and index in (self.spelt.outcomes or ())[:1]

    def _premises(self, task: Task) -> list[Term]:
        return [premise for premise in task.premises if not self.spelt.is_hidden(premise)]

    def _difference(self, task: Task) -> Line:
        """The gap of an evident leaf in factors, if those are easier to read than the goal."""
        if task.goal.op not in ("<", "<=", ">", ">=") or (leaf := as_told(task, self.spelt)) is None:
            return ""
        with suppress(Undecided):
            gap, signs = leaf.sequent.fact
            if any(atom.op == "add" and power > 0 and power % 2 == 0 for atom, power in factor(gap)[1]):
                shown = Notation(leaf.claim, stays_whole=False).signed(gap, leaf.sequent.context)
                square = formula(replace(shown, leaf.meanings), RELATION[signs], ZERO)
                return ["the difference of the sides is ", square]
        return ""

    def listed(self, tasks: Sequence[Task]) -> Line:
        return listing([self.stated(task) for task in tasks])

    def _formula(self, formula: Term) -> Line:
        if formula.op == "==" and formula is is_whole(formula.args[1]):
            return [self.spelt(formula.args[1]), " is whole"]
        if formula.op == "converges":
            return [self.spelt(formula.args[0]), " converges"]
        return self.spelt(formula)

    def _goal(self, task: Task) -> Line:
        return "that this cannot be" if task.goal is FALSE else self._formula(task.goal)

    def _all(self, formulas: Sequence[Term]) -> Line:
        return listing([self._formula(formula) for formula in formulas])

    def _span(self, binder: Term, index: Term) -> Line:
        low, high = binder.args[2:]
        if is_real(binder):
            limits = in_range(binder, index)
            return ["every real ", index, [" with ", self._all(limits)] if limits else ""]
        if high is INF:
            return ["every integer ", index, " from ", self._end(binder, 2), " on"]
        return [index, " = ", self._end(binder, 2), ", ..., ", self._end(binder, 3)]

    def _end(self, binder: Term, place: int) -> Line:
        return self.spelt(self.spelt.algebra.normal(binder.args[place]).term)

    def _provided(self, task: Task, needs: Sequence[Task]) -> None:
        """The conditions of a rule, but not that its terms are defined."""
        domains = {c for term in (*task.step.args, *task.news(task.left[-1])) for c in conditions(term)}
        if needs := [need for need in needs if need.goal not in domains and not need.is_plain]:
            self.say("we have ", self.listed(needs))
