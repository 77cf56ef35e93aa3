"""The sentences for each first-order rule."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ....kernel.firstorder.formulas import body_at, gap, is_real
from ....kernel.firstorder.leaves import LEAVES
from ....kernel.terms import FALSE, HALF, ONE, RELATIONS, Term, all_of, make, stem, subterms
from ....search.shortening import readable_proof
from ....search.structured.shapes import picked_places, totals
from ...claims import listing
from ...explain.notation import Notation, formula
from ...explain.passage import Goal
from ...explain.tasks import Task as ScalarTask
from ...model import Line
from .leaves import as_proved, as_told
from .narrating import Narrator
from .tasks import Task

# What is said before the fact that a law gives.
_LEADS = {
    "relimit": "setting the end terms apart gives ",
    "split": "splitting the range gives ",
    "exchange": "exchanging the order of summation gives ",
    "triangle": "the triangle inequality gives ",
    "logarithm": "the factors are positive, so ",
    "combine": "both series converge, so ",
    "congruence": "their arguments are equal, so ",
}
_SHORT = 12  # nodes in a formula that is repeated where it is used, and not merely referred to


class Teller(Narrator):
    """Each method words one rule, and goes on with what the rule leaves."""

    has_set_apart = False

    def tell(self, task: Task) -> None:
        task = task.gist
        rule = task.step.rule
        method: Callable[[Task], None] = getattr(self, "_scalar" if rule in LEAVES else f"_{rule}", self._law)
        method(task)

    def _plain(self, task: Task) -> None:
        scope, goal = task.sequent.scope, task.goal
        if FALSE in scope.facts:
            self.say("that cannot be")
        elif scope.knows(goal):
            self.say("that is what was to be shown" if self.passage.sentences else "this is a hypothesis")
        elif goal.op in RELATIONS and not scope.algebra.normal(gap(goal)):
            self.say("the two sides agree once they are multiplied out and like sums are collected")
        elif goal.op in RELATIONS:
            rest = scope.algebra.normal(gap(goal)).term
            self.say("the two sides differ by ", self.spelt(rest), ", whose sign is known")
        else:
            self.say("this is plain from the ranges")

    def _scalar(self, task: Task) -> None:
        premises = self._premises(task)
        given = self._all(premises)
        if task.is_evident:
            if task.goal is FALSE and premises:
                self.say("that contradicts ", given)
            elif difference := self._difference(task):
                self.say(difference, [", since ", given] if premises else "")
            elif task.goal is not FALSE:
                self.say("then ", self._goal(task), [", since ", given] if premises else "")
            else:
                self.say("that cannot be")
            return
        leaf, known = as_told(task, self.spelt), task.step.children[0]
        step = leaf and readable_proof(leaf.sequent, leaf.typed, None if leaf.is_changed else known)
        if not (leaf and step):  # the outcomes then show, and the proof is told with them
            leaf, step = as_proved(task, self.spelt), known
        if premises:
            self.say("we know that ", given)
        names: list[Line] = [
            [name, " for ", formula(meaning)]
            for name, meaning in leaf.meanings.items()
            if not _is_transparent(name, meaning)
        ]
        if names:
            self.say("write ", listing(names))
        self.passage.notation = Notation(leaf.claim, stays_whole=False)
        scalar = ScalarTask(leaf.sequent, step)
        self.passage.prove(Goal(scalar, self.passage.statement(scalar), "in these terms" if names else ""))

    def _every(self, task: Task) -> None:
        if self._is_outcome(task.goal, task.step.args[0]):
            self.say("what follows holds almost surely")
            self.tell(task.left[0])
            return
        self.say(
            "fix ",
            self._span(task.goal, task.step.args[0])
            if is_real(task.goal)
            else ["one of ", self._span(task.goal, task.step.args[0])],
        )
        self.tell(task.left[0])

    def _both(self, task: Task) -> None:
        self.say("we have ", self.listed(task.left))

    def _either(self, task: Task) -> None:
        (last,) = task.left
        self.say(
            ["supposing ", self._all(task.news(last)), ", "] if task.news(last) else "",
            "we show ",
            self._goal(last),
        )
        self.tell(last)

    def _have(self, task: Task) -> None:
        *_, lemma, last = task.left
        if lemma.gist.step.rule.startswith("induct"):
            self.say(
                "we show that ",
                self._formula(body_at(lemma.goal, lemma.gist.step.args[0])),
                " for ",
                self._span(lemma.goal, lemma.gist.step.args[0]),
                ", by induction",
            )
            self._steps(lemma.gist)
            if last.gist.step.rule == "plain" and last.gist.sequent.scope.knows(last.goal):
                self.say("the last case is what was to be shown")
                return
        else:
            self.say("we have ", self.stated(lemma))
        self._resume(last.left[0] if last.step.rule == "unfold" and last.step.args[0] is lemma.goal else last)

    def _resume(self, task: Task) -> None:
        """Go on with the same goal, after a fact."""
        gist = task.gist
        if gist.is_evident and task.goal is not FALSE:
            self.say("hence ", self._goal(task), self.cited(gist))
        else:
            self.tell(task)

    def _induct(self, task: Task) -> None:
        self.say("we use induction on ", task.step.args[0])
        self._steps(task)

    _induct_downwards = _induct

    def _steps(self, task: Task) -> None:
        *_, first, later = task.left
        index, is_upwards = task.step.args[0], task.step.rule == "induct"
        self.say(
            "for ",
            index,
            " = ",
            self._end(task.goal, 2 if is_upwards else 3),
            " it says ",
            self._goal(first),
            self.cited(first),
        )
        line = self.below()
        line.say(
            "suppose that ",
            self._formula(body_at(task.goal, index)),
            ", and that ",
            self.spelt(index + 1 if is_upwards else index - 1),
            " is in the range too",
        )
        line.say("we show ", self._goal(later))
        line.supposed = body_at(task.goal, index)
        line.tell(later)
        self.say(
            "the step from ",
            index,
            f" to the {'next' if is_upwards else 'one before'} is in {line.passage.number}",
        )

    def _in_cases(self, task: Task, cases: Sequence[Task], suppositions: Sequence[Line]) -> None:
        numbers = []
        for case, supposition in zip(cases, suppositions, strict=True):
            line = self.below()
            line.say("suppose that ", supposition)
            line.tell(case)
            numbers.append(line.passage.number)
        self.say("we go by cases (see ", listing(numbers), ")")

    def _cases(self, task: Task) -> None:
        test = task.step.args[0] if task.step.rule == "cases" else task.step.args[0].args[0]
        denial = task.news(task.left[-1])
        witnesses = sorted(all_of(denial).free - task.sequent.scope.names - test.free)
        no: Line = [self._all(denial), f", for some {' and '.join(witnesses)}" if witnesses else ""]
        self._in_cases(
            task, task.left[-2:], [self._formula(test), no if denial else [self._formula(test), " fails"]]
        )

    _evaluate = _cases

    def _branches(self, task: Task) -> None:
        self._in_cases(task, task.left, [self._formula(branch) for branch in task.step.args[0].args])

    def _is_worth_saying(self, task: Task) -> bool:
        """An equation that is used here, and is not just that probabilities add up to 1."""
        fact = self.spelt.term(task.step.args[0])
        while fact.op == "forall":
            fact = fact.args[0]
        own, wanted = (
            {n for n in subterms(t, inside_binders=True) if n.op == "symbol"}
            for t in (task.step.args[0], task.goal)
        )
        is_unit_mass = fact.args[0].op == "expect" and fact.args[0].args[0] is ONE
        is_beside = (
            bool(totals(task.step.args[0]))
            and not totals(task.goal)
            and task.step.args[0].args[0].op == "sum"
        )
        return (
            not is_unit_mass
            and not is_beside
            and bool(own & wanted or fact.args[0].free & task.goal.free and not own)
        )

    def _unfold(self, task: Task) -> None:
        if self._is_worth_saying(task):
            self.say("we use ", self._formula(task.step.args[0]))
        self.tell(task.left[0])

    def _subtract(self, task: Task) -> None:
        (fact, multiplier), last = task.step.args, task.left[-1]
        self._provided(task, task.left[:-1])
        is_latest = (
            fact is next(reversed(task.sequent.scope.facts)) and fact.size > _SHORT and self.passage.sentences
        )
        what: Line = "this" if is_latest else self.spelt(fact)
        if fact.op == "==":  # which side is taken from which matters
            what = (
                ["both sides of ", what] if multiplier is ONE else ["the difference of the sides of ", what]
            )
        elif fact is self.supposed:
            what = "the induction hypothesis"
        times: Line = what if multiplier is ONE else [self.spelt(multiplier), " times ", what]
        if _is_identity(last):
            scaled: Line = "" if multiplier is ONE else [" and multiplied by ", self.spelt(multiplier)]
            self.say(
                "rearranged",
                scaled,
                ", ",
                "this" if is_latest else self.spelt(fact),
                " is what was to be shown",
            )
            return
        self.say("after subtracting ", times, ", it suffices to show ", self._goal(last))
        self.tell(last)

    def _add_up(self, task: Task) -> None:
        *_, pointwise, last = task.left
        self.say("we have ", self.stated(pointwise))
        is_goal = last.gist.step.rule == "plain" and last.sequent.scope.knows(last.goal)
        action = "taking expectations" if self.spelt.is_over_outcomes(task.step.args[0]) else "summing"
        news, rest = task.news(last), last.gist
        if is_goal:
            self.say(action, " gives the claim")
        elif rest.step.rule == "subtract" and rest.step.args == (*news, ONE) and _only_rearranges(rest):
            self.say(action, " and rearranging gives the claim")
        else:
            self.say(action, " gives ", self._all(news) or "what is known")
            self._resume(last)

    def _attained(self, task: Task) -> None:
        (extremum, place), last = task.step.args, task.left[-1]
        self.say("let ", place, " be an index at which ", self.spelt(extremum), " is attained")
        self.tell(last)

    def _dominated(self, task: Task) -> None:
        self.say("we compare it with ", self.spelt(task.step.args[0]), ", which converges")
        self.say("we have ", self.stated(task.left[-1]))

    def _law(self, task: Task) -> None:
        rule, last = task.step.rule, task.left[-1]
        is_one_term = rule == "single_out"
        self._provided(task, task.left[: -2 if is_one_term else -1])
        if is_one_term:
            others = {"==": "is 0", ">=": "is at least 0", "<=": "is at most 0"}[task.step.args[0].args[0].op]
            lead: Line = [
                "every term but that at ",
                self.spelt(task.step.args[1]),
                f" {others}",
                "" if _is_picked(task) else self.cited(task.left[-2]),
                ", so ",
            ]
        elif rule == "holder":
            lead = (
                "the Cauchy-Schwarz inequality gives "
                if task.step.args[3] is HALF
                else "Hölder's inequality gives "
            )
        else:
            lead = _LEADS.get(rule, "so ")
        news = task.news(last)
        is_put_to_use = last.step.rule == "unfold" and last.step.args[0] in news
        if rule == "relimit" and is_put_to_use and self.supposed:  # every step of an induction does this
            if not self.has_set_apart:
                self.say("we set the end terms apart")
            self.has_set_apart = True
        elif news:
            self.say(lead, self._all(news[-1:] if rule == "holder" else news))
        self._resume(last.left[0] if is_put_to_use else last)


def _is_identity(task: Task) -> bool:
    return task.gist.step.rule == "plain" and not task.sequent.scope.algebra.normal(gap(task.goal))


def _only_rearranges(subtraction: Task) -> bool:
    return all(need.is_plain for need in subtraction.left[:-1]) and _is_identity(subtraction.left[-1])


def _is_transparent(name: Term, part: Term) -> bool:
    """a_t needs no introduction as the name of a[t]."""
    is_member = part.op == "apply" and part.args[0].value.endswith("[#]")
    return is_member and name.value == f"{stem(part.args[0])}_{part.args[-1].value}"


def _is_picked(task: Task) -> bool:
    """Whether the terms have the factor indicator(index == place), which is plainly 0 elsewhere."""
    others, place = task.step.args
    return place in picked_places(make("sum", others.args[0].args[0], *others.args[1:]))
