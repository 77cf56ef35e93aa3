"""The edits that mend a failing step, and whether that is evidence of a slip."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, takewhile

from flint import fmpq

from ...kernel.meaning.kinds import MEASURES
from ...kernel.sorts import scalar_sort
from ...kernel.terms import BINDERS, ONE, Term, make, num, rel, subterms
from ...search import Budget
from ...search.layers import residual, shape, summands
from ...search.structured.instances.screen import Screen
from .facts import Fact
from .findings import Question
from .ordinary import EXTREME, NEEDED, TYPICAL, Ordinary, is_never_one
from .premises import MAX_LINKS, Premises, is_range
from .quantities import has_analysis, has_extremum, is_between_the_same, magnitudes, members, unmatched
from .refuting import counterexample
from .rewriting import replaced
from .roles import Role
from .sampling import by_quadrature, nonsense, portion
from .slips import Edit, edits, rescaled

MAX_EDITS, MAX_SLOW_TESTS, MAX_HUNTS = 500, 12, 1
_NUMERIC = ("constant", "factor")
_SHARP = num(1, 20)
_LEAST_TERMS = 3  # in a rearranged inequality. With fewer, "so they are equal" is a usual conclusion


def repairs(
    choices: list[Premises], question: Question, is_evident: bool, budget: Budget
) -> Iterator[tuple[Edit, Premises]]:
    """The edits that seem to mend the step, and that would be evidence of a slip if they do."""
    # What an inline equation says is often no calculation, but another fact about the same things.
    usable = (choice for choice in choices if not question.is_inline or _is_from_definitions(choice))
    trials = [_Trial(c, budget) for c in usable if _may_fail(c)]
    step = choices[0].step
    if _is_total_probability(step):
        return
    yield from _weakened(choices[0], question.before) if question.before else ()
    context, claim = [fact for choice in choices for fact in choice.unfolded], choices[-1].typical.unflattened
    numbers = frozenset(claim.variables) - claim.random - claim.vectors
    candidates = [
        edit
        for edit in edits(step, context, numbers)[:MAX_EDITS]
        if trials and _is_eligible(edit, question, is_evident)
    ]
    loose: list[tuple[Edit, _Trial]] = []  # these may do, but a sharp repair is likelier to be what was meant
    given = set[Edit]()
    for trial in _sampled_first(trials):  # and from the fewest facts
        fitted = (edit for edit in _fitted(trial) if _is_eligible(edit, question, is_evident))
        tried = takewhile(lambda _: not budget.exhausted, chain(candidates, fitted))
        passing = ((gap, edit) for edit in tried if edit not in given and (gap := trial.gap(edit.step)) >= 0)
        for _, edit in (
            passing if step.op == "==" else sorted(passing, key=lambda row: _promise(row[0], row[1], step))
        ):
            if budget.exhausted:
                break
            if not _tells(edit, question, trial):
                loose += [(edit, trial)] * (is_evident and (step.op == "==" or edit.kind != "sign"))
            elif trial.holds(edit.step):
                given.add(edit)
                yield edit, replace(trial.choice, step=edit.step)
    loose.sort(key=lambda row: question.is_in_line == (row[0].kind == "direction"))
    yield from ((edit, replace(t.choice, step=edit.step)) for edit, t in loose if t.holds(edit.step))


def _is_eligible(edit: Edit, question: Question, is_evident: bool) -> bool:
    if question.is_symmetric and edit.kind in ("sign", "operator", "direction", "exponent"):
        return False
    if question.is_restricted and edit.kind not in ("sign", "constant", "factor"):
        return False  # for a projection or a bit, one power is as good as another
    return (is_evident and not _is_empty(edit.step)) or _may_tell(edit, question)


def _sampled_first(trials: list[_Trial]) -> Iterator[_Trial]:
    """Without samples, every edit passes."""
    yield from (trial for trial in trials if trial.screen.is_ready)
    yield from (trial for trial in trials if not trial.screen.is_ready)


def _promise(gap: float, edit: Edit, step: Term) -> tuple[bool, bool, float]:
    """On the side that is new; and the tightest, since only that can be sharp."""
    return edit.kind != "direction", edit.step.args[0] is not step.args[0], round(gap, 2)


def _is_total_probability(step: Term) -> bool:
    """Probabilities add up to at most 1 if their events are disjoint, which only words say."""
    return ONE in step.args and all(
        side is ONE or (side.op in ("sum", "add") and any(part.op == "prob" for part in side.args))
        for side in step.args
    )


def _may_fail(choice: Premises) -> bool:
    """An integral or an order may have no samples, and yet a counterexample."""
    if choice.typical.seems is None:
        return has_analysis(choice.claim.statement) and not nonsense(choice.claim)
    return not choice.typical.seems


def _weakened(premises: Premises, before: Fact) -> Iterator[tuple[Edit, Premises]]:
    """An equation that would only rearrange the inequality above it, if it were one too."""
    step, bare = premises.step, replace(premises, facts=tuple(filter(is_range, premises.facts)))
    terms = sum(len(list(summands(side))) for side in step.args)
    if step.op != "==" or before.formula.op[0] not in "<>" or terms < _LEAST_TERMS:
        return
    if {*map(shape, step.args)} == {*map(shape, before.formula.args)}:
        return  # the other half of a sandwich may be in words
    for weaker in (make(op, *step.args) for op in ("<=", ">=")):
        forth = replace(bare, step=weaker, facts=(*bare.facts, before))
        back = replace(bare, step=before.formula, facts=(*bare.facts, replace(before, formula=weaker)))
        if forth.typical.seems and back.typical.seems and not replace(bare, step=weaker).typical.seems:
            yield Edit("relation", step, weaker, weaker), forth


def _fitted(trial: _Trial) -> Iterator[Edit]:
    """For an equation, a term times the number that would make its sides meet in every sample."""
    step = trial.choice.step
    for place in (1, 0) if step.op == "==" and trial.screen.is_ready else ():
        for sign, term in summands(step.args[place]):
            share = trial.ratio(step.args[1 - place] - step.args[place], term)
            if share is not None and 1 + sign * share > 0:
                yield rescaled(step, place, term, 1 + sign * share)


def _is_from_definitions(choice: Premises) -> bool:
    return all(map(is_range, choice.facts)) and all(d.role is Role.DEFINITION for d in choice.definitions)


class _Trial:
    """Edited steps under the premises of a failing one. Most of them already fail where it does."""

    def __init__(self, choice: Premises, budget: Budget) -> None:
        self.choice, self.failing = choice, choice.typical
        self.budget, self.tested, self.hunts = budget, dict[Term, bool](), 0

    @cached_property
    def screen(self) -> Screen:
        return self._screen(self.failing)

    @cached_property
    def tight_screen(self) -> Screen | None:
        """With each bound among its facts attained, which is where a sharp step is tight."""
        facts = self.failing.facts
        tight = tuple(
            fact if is_range(fact) else replace(fact, formula=_attained(fact.formula)) for fact in facts
        )
        is_few = 0 < len(set(tight) - set(facts)) <= MAX_LINKS
        return self._screen(replace(self.failing, facts=tight)) if is_few and self.screen.is_ready else None

    def _screen(self, premises: Premises) -> Screen:
        return Screen(replace(premises.unflattened, statement=self._rough(self.failing.step)), self.budget)

    def _least_gap(self, step: Term) -> float:
        least = self.screen.least_gap(self._rough(step)) if self.screen.is_ready else 1.0
        if least >= 0 and self.tight_screen and self.tight_screen.is_ready:
            return min(least, self.tight_screen.least_gap(self._rough(step)))
        return least

    def _rough(self, step: Term) -> Term:
        return by_quadrature(self.failing.put_into(step))

    def ratio(self, one: Term, other: Term) -> fmpq | None:
        return self.screen.ratio(*self._rough(make("==", one, other)).args)

    def gap(self, step: Term) -> float:
        """How near it comes to failing in a sample. Below 0 if it does fail."""
        if step.op != "==" and unmatched(self.failing.put_into(step)) - self.choice.tied:
            return -1
        return self._least_gap(step)

    def holds(self, step: Term) -> bool:
        if step not in self.tested and len(self.tested) < MAX_SLOW_TESTS:
            edited = replace(self.failing, step=step)
            self.tested[step] = bool(edited.seems) and not _is_idle(edited, self.budget)
        return self.tested.get(step, False)

    def is_sharp(self, edit: Edit) -> bool:
        """Whether somewhere it holds by much less than its size, and than the written step fails by.

        A constant is often sharp only at one ratio or for a huge n, so for one the samples are searched.
        """
        step = edit.step
        scale = make("min", _excess(self.failing.step), make("abs", step.args[0]) + make("abs", step.args[1]))
        is_slack = rel(_SHARP * scale + _excess(step), "<=", 0)
        is_numeric = edit.kind in _NUMERIC or edit.old.op == "num"
        is_one_sided = not is_between_the_same(step)
        if is_numeric and is_one_sided and self._is_slack_when_large(is_slack):
            return False  # a fact about the term on one side may well gain a power of n
        if self._least_gap(is_slack) < 0:
            return True
        sizes = (self.failing, self.choice.up_to(EXTREME))
        if not (is_numeric and self.holds(step)):
            return False
        if any(replace(size, step=is_slack).seems is False for size in sizes):
            return True
        self.hunts += 1
        is_worth_it = self.hunts <= MAX_HUNTS and self.screen.is_ready
        return is_worth_it and bool(
            counterexample(replace(self.failing, step=is_slack), portion(self.budget, 0.1))
        )

    def _is_slack_when_large(self, is_slack: Term) -> bool:
        large = (c for c in self.choice.up_to(EXTREME).added if c.level == EXTREME and c.formula.op == ">=")
        added = (*self.failing.added, *large)
        return added != self.failing.added and bool(replace(self.failing, step=is_slack, added=added).seems)


def _attained(bound: Term) -> Term:
    if bound.op == "forall":
        return make("forall", _attained(bound.args[0]), *bound.args[1:])
    return make("==", *bound.args) if bound.op in ("<=", ">=") else bound


def _is_idle(edited: Premises, budget: Budget) -> bool:
    """Whether a repair holds whatever the value of a quantity that it has just once, as `P[A] <= 2` does."""
    bare, step = replace(edited, facts=tuple(filter(is_range, edited.facts))), edited.unfolded[0]
    left, right = ({n.op for n in subterms(side, inside_binders=True)} & set(MEASURES) for side in step.args)
    is_tail_bound = {"prob"} in (left, right) and not (left and right)
    unaided = replace(edited, facts=(), definitions=())
    is_free = step.op != "==" and unmatched(edited.step) and unaided.typical.seems
    if is_free and not counterexample(unaided.typical, portion(budget, 0.05)):
        return True  # samples alone are too small to outweigh a large constant
    if is_tail_bound and step.op != "==":
        small = edited.step.args[edited.step.op[0] == ">"]
        if small.op == "prob" and replace(edited, step=replaced(edited.step, {small: ONE})).seems:
            return True
    return (is_tail_bound or (step.op != "==" and bool(unmatched(step) - bare.tied))) and bool(bare.seems)


def _excess(step: Term) -> Term:
    small, large = step.args if step.op[0] == "<" else step.args[::-1]
    return small - large


def _is_empty(step: Term) -> bool:
    """Nobody meant to write that a term equals itself, or that a probability is at most 1."""
    small, large = residual(step).args
    if step.op[0] == ">":
        small, large = large, small
    return shape(step.args[0]) is shape(step.args[1]) or (small.op == "prob" and large is ONE)


def _may_tell(edit: Edit, question: Question) -> bool:
    left, right = edit.step.args
    is_rearranged = (
        edit.step.op == "==" and edit.kind != "variable" and (left is not right or question.is_reworded)
    )
    if _is_empty(edit.step) and not is_rearranged:
        return False
    if edit.new in (left, right) and edit.new.op == "num":
        return False  # a value that is stated outright comes from somewhere
    if edit.kind == "variable" and any(side.op == "num" for side in residual(edit.step).args):
        return False  # a factor that is the whole of the other side
    if edit.step.op == "==" and edit.kind == "variable":
        return question.continues and not _may_be_one(edit, question.readings[0])
    if _is_empty(edit.step) and not question.continues and left.op == "var":
        return False  # "f = f^{-1}" says something of f
    if edit.kind == "norm":  # a norm with no label may be any of them
        return not _is_empty(edit.step) and any(
            n.op == "norm" and n.args[1:] for n in subterms(question.readings[0])
        )
    if edit.kind == "offset":
        return question.continues and not _is_empty(edit.step)
    if edit.kind == "letter":  # on the left, or with equal sides, it would only undo a substitution
        return question.continues and left is question.readings[0].args[0] and not _is_empty(edit.step)
    if edit.step.op == "==":
        return not (edit.kind in ("index", "name") and (question.cites or question.is_inline))
    if edit.kind == "factor" and _is_carried_over(edit.old, question.readings[0]):
        return False  # as in "by optimality, f <= f + change"
    if edit.kind == "variable" and all(
        edit.new is not part for side in (left, right) for _, part in summands(side)
    ):
        return False  # deep inside an inequality, some factor will always do
    if edit.kind in ("direction", "operator") and has_extremum(left) != has_extremum(right):
        return False  # "max f <= f(x)" is how one says that x is best
    if edit.kind == "direction":
        return question.is_contrary or not (question.cites or question.is_inline)
    return edit.kind != "index" and not question.is_inline  # the sequence may be monotone


def _may_be_one(edit: Edit, step: Term) -> bool:
    """Whether the step may well say that a factor which it has just once is 1.

    A count, a rate or a confidence is not, and neither is a logarithm or an exponential. But in a
    norm the letter may be that of a sign or an isometry.
    """
    lone = unmatched(step) - unmatched(edit.step) | unmatched(step) - magnitudes(edit.step)
    nodes = list(subterms(edit.step, inside_binders=True))
    limits = (limit.free for node in nodes if node.op in BINDERS for limit in node.args[2:])
    curved = (magnitudes(node) for node in nodes if node.op in ("log", "exp"))
    lone = lone.difference(*limits, *curved)
    sized = (magnitudes(node) for node in subterms(step, inside_binders=True) if node.op in ("abs", "norm"))
    return not all(map(is_never_one, lone)) or not all(map(lone.isdisjoint, sized))


def _is_carried_over(term: Term, step: Term) -> bool:
    """Whether both sides have the term, and one side has no terms but those of the other."""
    left, right = ({*summands(side)} for side in step.args)
    return (left <= right or right <= left) and {*summands(term)} <= left & right


def _tells(edit: Edit, question: Question, trial: _Trial) -> bool:
    """Whether an edit that mends the step is evidence of a slip.

    Many edits weaken an inequality until it holds. So there an edit must leave it sharp. A short equation
    between unknown things, as `E[-X] == E[X]`, more often states a fact about them than a calculation.
    """
    if edit.kind == "direction":
        bare = replace(trial.choice, step=edit.step, facts=()).up_to(NEEDED)
        return question.is_contrary or (not question.is_in_line and bool(bare.seems))
    if edit.kind == "operator" and sum(not is_range(fact) for fact in trial.choice.facts) > MAX_LINKS:
        return False  # so many facts can make almost any change of form come out right
    if edit.step.op != "==":
        if edit.kind == "variable" and trial.choice.loose - unmatched(edit.step):
            return False  # a second copy of the one quantity that an outside fact would be about
        added = tuple(c for c in trial.failing.added if not _is_a_guess(c, edit))
        unaided = replace(trial.failing, step=edit.step, added=added)
        return trial.is_sharp(edit) and bool(unaided.seems)
    choice = trial.choice
    is_short = question.is_inline or any(side.op == "num" for side in choice.step.args)
    if is_short and not (choice.definitions or scalar_sort(choice.step)):
        return False
    return not _has_kinks(edit.step) or bool(replace(choice, step=edit.step).up_to(NEEDED).seems)


def _is_a_guess(condition: Ordinary, edit: Edit) -> bool:
    """A constant that fits our own `delta <= 1/2` is no evidence, nor a sign that fits our `f(x) > 0`."""
    is_half = condition.level == TYPICAL and condition.formula.op == "<="
    return is_half or (edit.kind == "sign" and condition.level > NEEDED and bool(members(condition.formula)))


def _has_kinks(step: Term) -> bool:
    """Then its truth may turn on signs, and the ordinary ones are only a guess."""
    return any(node.op in ("abs", "min", "max") for node in subterms(step, inside_binders=True))
