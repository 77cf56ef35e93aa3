"""One numbered line of a proof, and the sentences that the wordings of all rules share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Context, Decimal

from flint import arb

from ...kernel.ball import rational, value
from ...kernel.claim import is_whole
from ...kernel.context import EMPTY
from ...kernel.errors import Undecided, Undefined
from ...kernel.interval import RELATION
from ...kernel.sequent import Sequent
from ...kernel.terms import FALSE, INF, RELATIONS, ZERO, Term, make, rel
from ..claims import listing
from ..enclosures import decimal
from ..model import Line, Math, Styled, joined
from .notation import Notation, chained, formula, written_gap
from .tasks import UNSCALED, Task, rescaled


@dataclass(frozen=True)
class Goal:
    """A task, and its goal as the reader sees it.

    If there is a `lead`, such as "taking logarithms", the reader has yet to be told of this goal. That is
    left to the next rule, which may have a better way to put it.
    """

    task: Task
    shown: Term
    lead: Line = ""
    after_facts: bool = False  # other facts have been stated since the reader saw it
    latest: Term = FALSE  # the last of those


Wording = Callable[["Passage", Goal], None]
WORDINGS: dict[str, Wording] = {}


def wording(*rules: str) -> Callable[[Wording], Wording]:
    def register(function: Wording) -> Wording:
        WORDINGS.update(dict.fromkeys(rules, function))
        return function

    return register


class Passage:
    def __init__(self, number: str, notation: Notation) -> None:
        self.number, self.notation = number, notation
        self.sentences: list[Line] = []
        self.cited: list[Passage] = []

    def with_cited(self) -> Iterator[Passage]:
        yield self
        for passage in self.cited:
            yield from passage.with_cited()

    def say(self, *words: Line) -> None:
        """Add a sentence."""
        self.sentences.append([" " * bool(self.sentences), _capitalised(words), "."])

    def branch(self) -> Passage:
        """A line below this one."""
        self.cited.append(Passage(f"{self.number}.{len(self.cited) + 1}", self.notation))
        return self.cited[-1]

    def statement(self, task: Task) -> Term:
        return self.notation.statement(task.posed.goal, task.posed.context)

    def prove(self, goal: Goal) -> None:
        multiplier, task = rescaled(goal.task)
        if multiplier == UNSCALED:
            goal = replace(goal, task=task)
        elif logarithms := self._logarithms(goal, task):
            self.state(goal)
            self.prove(Goal(task.left[-1], logarithms, "after taking logarithms"))
            return
        else:
            self.state(goal)
            divides = all(power < 0 for _, power in multiplier.powers) and abs(multiplier.content.p) == 1
            factor = self.notation.product(multiplier.inverse() if divides else multiplier, goal.task.context)
            amount = formula(rel(factor, ">", 0) if factor.free else factor)
            lead = ["after dividing by " if divides else "after multiplying by ", amount]
            goal = Goal(task, self.notation.fact(task.sequent.fact), lead)
        WORDINGS.get(task.step.rule, _by_name)(self, goal)

    def _logarithms(self, goal: Goal, scaled: Task) -> Term | None:
        """The logarithms of the sides, if the proof takes those next. A multiplier then only cancels."""
        if scaled.step.rule != "compare" or scaled.step.args[0].op != "log" or not is_relation(goal):
            return None
        context, logs = goal.task.context, [make("log", side) for side in goal.shown.args]
        with suppress(Undecided):
            are_positive = all(Sequent(context, rel(side, ">", 0)).evident for side in goal.shown.args)
            if are_positive and all(need.is_plain for need in scaled.left[:-1]):
                found = make(goal.shown.op, *(self.notation.poly(context.normal(log)) for log in logs))
                return found if context.fact(found) == scaled.left[-1].sequent.fact else None
        return None

    def resume(self, task: Task, goal: Goal, latest: Term = FALSE) -> None:
        """Go back to a goal with the facts that have just been stated, unless the `latest` is that goal."""
        with suppress(Undecided):
            is_comparable = task.is_plain and is_relation(goal) and latest.op in RELATIONS
            if is_comparable and task.context.fact(latest) == task.sequent.fact:
                return
        self.prove(Goal(task, goal.shown, after_facts=True, latest=latest))

    def reduce_to(self, task: Task, lead: Line) -> None:
        """Go on with the task that a rule leaves."""
        self.prove(Goal(task, self.statement(task), lead))

    def state(self, goal: Goal, *more: Line) -> None:
        """Tell the reader of a goal, if that is still to do."""
        if goal.lead and goal.shown is FALSE:
            self.say(goal.lead, ", it remains to reach a contradiction")
        elif goal.lead:
            self.say(goal.lead, ", it suffices to show ", formula(goal.shown), *more)

    def show(self, task: Task, span: Line = "", shown: Term | None = None) -> None:
        """Open this line with a task, for the variables in a range."""
        shown = shown or self.statement(task)
        if shown is FALSE:
            self.say("we show that the hypotheses contradict each other")
        elif shown.op != "forall":
            self.say(["for ", span, " we show "] if span else "we show ", formula(shown))
        elif span:
            self.say("take ", span)
        self.prove(Goal(task, shown))

    def cite(self, task: Task, span: Line = "", shown: Term | None = None) -> Line:
        """Prove a task in a line of its own, and say where. One that is plain needs neither."""
        if task.is_plain:
            return ""
        passage = self.branch()
        passage.show(task, span, shown)
        return f" (see {passage.number})"

    def fact(self, task: Task, span: Line = "") -> Line:
        """A task's goal, and where it is proved."""
        return [formula(self.statement(task)), self.cite(task, span)]

    def provided(self, tasks: Iterable[Task], span: Line = "") -> None:
        """Mention the side conditions that are not plain."""
        for task in {task.posed.goal: task for task in tasks if not task.is_plain}.values():
            if task.step.rule == "every" and not span:
                self.provided(task.left, self.indices(task))
            else:
                self.say(["for ", span, " we have "] if span else "note that ", self.fact(task, span))

    def each_of(self, variables: Iterable[Term], conditions: Iterable[Term]) -> Line:
        """A range, as in: all real x and integers i with 0 < x < 1 and i >= 1."""
        conditions, variables = list(conditions), list(variables)
        integers = [variable for variable in variables if is_whole(variable) in conditions]
        reals = [variable for variable in variables if variable not in integers]
        kinds: list[Line] = [
            [kind, joined(of)] for kind, of in (("real ", reals), ("integers ", integers)) if of
        ]
        rest = [self.notation.statement(c, EMPTY) for c in conditions if c not in map(is_whole, integers)]
        having = [formula(condition) for condition in chained(list(dict.fromkeys(rest)))]
        return ["all ", joined(kinds, " and "), [" with ", listing(having)] if having else ""]

    def between(self, index: Term, low: Term, high: Term) -> Line:
        ends = [rel(index, ">=", low), *([] if high is INF else [rel(index, "<=", high)])]
        return self.each_of([index], [is_whole(index), *ends])

    def indices(self, task: Task) -> Line:
        """The range of a goal that is about every index of a sum."""
        return self.between(task.index_in(task.left[0]), *task.sequent.goal.args[2:])

    def sign(self, task: Task) -> list[Term | Math | str]:
        """A task's gap and its sign, as pieces of a formula: (a - b)^2 >= 0, or 3 - e > 0.28."""
        gap, signs = task.sequent.fact
        goal = task.posed.goal
        if gap.free:
            shown = self.notation.signed(gap, task.context)
        else:  # 27 - 8*log(27) is easier to follow than 27 - 24*log(3)
            shown = self.notation.term(gap.term if goal.free else written_gap(goal), task.context)
        if shown is ZERO:
            return [ZERO]
        if not gap.free and gap.constant is None and (floor := _lower_bound(gap.term)):
            return [shown, ">", floor]
        return [shown, ">" if (gap.constant or 0) > 0 else RELATION[signs], ZERO]


def _lower_bound(number: Term) -> Math | None:
    """Two digits of a positive number, rounded down."""
    with suppress(Undecided, Undefined):
        ball = value(number)
        if isinstance(ball, arb) and ball.rel_accuracy_bits() > 20 and ball > 0:
            low = rational(ball) * 99_999 / 100_000
            if low.height_bits() < 4000:
                digits = Context(2, ROUND_FLOOR).divide(Decimal(int(low.p)), Decimal(int(low.q)))
                return decimal(f"{digits:f}" if -5 < digits.adjusted() < 6 else f"{digits:e}")
    return None


def _capitalised(line: Line) -> Line:
    if isinstance(line, str):
        return line[:1].upper() + line[1:]
    if isinstance(line, Sequence) and (filled := [part for part in line if part]):
        return [_capitalised(filled[0]), *filled[1:]]
    return line


def _by_name(passage: Passage, goal: Goal) -> None:
    """For a rule that has no wording of its own."""
    passage.state(goal)
    passage.say("this follows by the rule ", Styled(goal.task.step.rule, "code"))
    for task in goal.task.left:
        if not task.is_plain:
            line = passage.branch()
            if news := [h for h in task.sequent.given.hypotheses if h not in goal.task.context.hypotheses]:
                line.say("suppose that ", listing([formula(h) for h in news]))
            line.show(task)


def is_relation(goal: Goal) -> bool:
    return goal.shown.op in RELATIONS
