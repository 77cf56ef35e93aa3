"""Telling a slip from a step that rests on an outside fact. Both fail under the hypotheses that were found.

Half of all steps rest on such a fact, so a counterexample alone accuses nobody. A step is suspect only if
no fact from outside looks like the cause:

- one small edit makes it provable, and not merely by making its sides the same; or
- it is an equation with the same quantities on both sides; or
- it is an inequality between the same quantities that fails wherever they are positive; or
- it is a lemma about plain numbers, each of which has its range.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

from ...kernel.meaning.kinds import MEASURES
from ...kernel.sorts import scalar_sort
from ...kernel.terms import BINDERS, ONE, RELATIONS, Term, make, num, rel, subterms
from ...search import Budget
from ...search.layers import MIRRORED, residual, shape, summands
from ...search.structured.instances.screen import Screen
from .confirming import confirmation
from .excuses import is_excused
from .findings import Finding, Question
from .ordinary import EXTREME, NEEDED, SIGN, TYPICAL, Ordinary
from .premises import Premises, is_range
from .quantities import atoms, is_arithmetic, members, unmatched
from .roles import Role
from .sampling import by_quadrature, portion
from .slips import Edit, edits

MAX_EDITS, MAX_SLOW_TESTS, MAX_PROOFS = 400, 12, 4
_SHARP = num(1, 20)
_SAME_QUANTITIES = "an equation with the same quantities on both sides"


def accusation(choices: list[Premises], question: Question, budget: Budget) -> Finding | None:
    """Why a step that fails under each choice of premises is suspect, and its proved repair if any."""
    step = choices[0].step
    close = [choice.workable for choice in choices if len(choice.loose) <= 1]
    if step.op not in RELATIONS or step.op == "!=" or not close:
        return None
    reason = _evident_failure(close, question)
    if question.is_restricted and (question.is_stated or not question.continues or not reason):
        return None
    repairs = islice(_repairs(close, question, bool(reason), budget), MAX_PROOFS)
    first = list(islice(repairs, 1))
    if not (reason or first) or is_excused(close[-1], question, budget):
        return None
    for edit, premises in chain(first, repairs):
        if repair := confirmation([premises], portion(budget, 0.5)):
            return Finding("suspect", reason or "one small edit makes it provable", slip=edit, repair=repair)
    # Only the words say which names the constant of an O(...) may depend on.
    needs_repair = question.is_inline or question.is_restricted or "asymptotics" in close[0].claim.theories
    return Finding("suspect", reason) if reason and not needs_repair else None


def _evident_failure(choices: list[Premises], question: Question) -> str:
    for premises in choices:
        step = premises.unfolded[0]
        core = residual(step)
        is_among_equals = atoms(core.args[0]) == atoms(core.args[1])
        is_numeric = not atoms(core) and bool(atoms(step) or question.continues)
        if question.is_stated and _is_self_contained(premises):
            return "the statement has all its hypotheses"
        if step.op == "==" and question.continues and _is_explicit(core):
            return _SAME_QUANTITIES
        if not (is_among_equals and (atoms(core) or is_numeric)):
            continue
        if step.op == "==" and question.continues and (not question.cites or scalar_sort(core)):
            return _SAME_QUANTITIES
        if step.op != "==" and _always_fails(premises):
            return "the opposite inequality seems to hold throughout"
    return ""


def _is_explicit(step: Term) -> bool:
    """Whether it gives a closed form for an integral or a sum of known functions."""
    nodes = list(subterms(step, inside_binders=True))
    is_known = all(node.op in ("integral", "sum") or not node.args or is_arithmetic(node) for node in nodes)
    has_total = any(node.op in BINDERS for node in nodes)
    return is_known and has_total and step.args[0].free == step.args[1].free


def _is_self_contained(premises: Premises) -> bool:
    claim = premises.up_to(NEEDED).claim
    given = replace(premises, facts=tuple(f for f in premises.facts if f.role is not Role.ASSERTION))
    bounded = frozenset().union(*(fact.free for fact in given.unfolded[1:]))
    is_scalar = all(map(scalar_sort, (claim.statement, *claim.hypotheses)))
    return is_scalar and claim.statement.free <= bounded and not premises.loose


def _always_fails(premises: Premises) -> bool:
    step = premises.step
    opposite = make(MIRRORED[step.op].rstrip("=") + "=", *step.args)
    return bool(replace(premises.up_to(SIGN), step=opposite).seems)


def _repairs(
    choices: list[Premises], question: Question, is_evident: bool, budget: Budget
) -> Iterator[tuple[Edit, Premises]]:
    """The edits that seem to mend the step, and that would be evidence of a slip if they do."""
    # What an inline equation says is often no calculation, but another fact about the same things.
    usable = (choice for choice in choices if not question.is_inline or _is_from_definitions(choice))
    trials = [_Trial(choice, budget) for choice in usable if not choice.typical.seems]
    step = choices[0].step
    context, claim = [fact for choice in choices for fact in choice.unfolded], choices[-1].typical.unflattened
    numbers = frozenset(claim.variables) - claim.random - claim.vectors
    loose: list[tuple[Edit, _Trial]] = []  # these may do, but a sharp repair is likelier to be what was meant
    for edit in edits(step, context, numbers)[:MAX_EDITS] if trials else ():
        if budget.exhausted:
            break
        if question.is_restricted and edit.kind not in ("sign", "constant", "factor"):
            continue  # for a projection or a bit, one power is as good as another
        may_repair = is_evident and not _is_empty(edit.step)
        for trial in trials if may_repair or _may_tell(edit, question) else ():
            if not trial.passes(edit.step):
                continue
            if _tells(edit, question, trial):
                if trial.holds(edit.step):
                    yield edit, replace(trial.choice, step=edit.step)
                    break
            elif is_evident and (step.op == "==" or edit.kind != "sign"):
                loose.append((edit, trial))
    loose.sort(key=lambda row: question.is_in_line and row[0].kind == "direction")
    yield from ((edit, replace(t.choice, step=edit.step)) for edit, t in loose if t.holds(edit.step))


def _is_from_definitions(choice: Premises) -> bool:
    return all(map(is_range, choice.facts)) and all(d.role is Role.DEFINITION for d in choice.definitions)


class _Trial:
    """Edited steps under the premises of a failing one. Most of them already fail where it does."""

    def __init__(self, choice: Premises, budget: Budget) -> None:
        self.choice, self.failing = choice, choice.typical
        self.budget, self.tested = budget, dict[Term, bool]()

    @cached_property
    def screen(self) -> Screen:
        return Screen(
            replace(self.failing.unflattened, statement=self._rough(self.failing.step)), self.budget
        )

    def _rough(self, step: Term) -> Term:
        return by_quadrature(self.failing.put_into(step))

    def passes(self, step: Term) -> bool:
        if step.op != "==" and unmatched(self.failing.put_into(step)) - self.choice.tied:
            return False
        return not self.screen.is_ready or self.screen.least_gap(self._rough(step)) >= 0

    def holds(self, step: Term) -> bool:
        if step not in self.tested and len(self.tested) < MAX_SLOW_TESTS:
            edited = replace(self.failing, step=step)
            self.tested[step] = bool(edited.seems) and not _is_idle(edited)
        return self.tested.get(step, False)

    def is_sharp(self, edit: Edit) -> bool:
        """Whether somewhere it holds by much less than its size, and than the written step fails by.

        A constant is often sharp only at one ratio or for a huge n, so for one the samples are searched.
        """
        step = edit.step
        scale = make("min", _excess(self.failing.step), make("abs", step.args[0]) + make("abs", step.args[1]))
        is_slack = rel(_SHARP * scale + _excess(step), "<=", 0)
        if self.screen.is_ready and self.screen.least_gap(self._rough(is_slack)) < 0:
            return True
        sizes = (self.failing, self.choice.up_to(EXTREME))
        is_worth_it = edit.kind in ("constant", "factor") and self.holds(step)
        return is_worth_it and any(replace(size, step=is_slack).seems is False for size in sizes)


def _is_idle(edited: Premises) -> bool:
    """Whether a repair holds whatever the value of a quantity that it has just once, as `P[A] <= 2` does."""
    bare, step = replace(edited, facts=tuple(filter(is_range, edited.facts))), edited.unfolded[0]
    left, right = ({n.op for n in subterms(side, inside_binders=True)} & set(MEASURES) for side in step.args)
    is_tail_bound = {"prob"} in (left, right) and not (left and right)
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
        # Otherwise the step may well say that this factor is 1.
        return question.continues and not unmatched(question.readings[0]) - unmatched(edit.step)
    if edit.step.op == "==":
        return not (edit.kind in ("index", "name") and (question.cites or question.is_inline))
    if edit.kind == "variable" and all(
        edit.new is not part for side in (left, right) for _, part in summands(side)
    ):
        return False  # deep inside an inequality, some factor will always do
    if edit.kind in ("direction", "operator") and _has_extremum(left) != _has_extremum(right):
        return False  # "max f <= f(x)" is how one says that x is best
    if edit.kind == "direction":
        return not (question.cites or question.is_inline)
    return edit.kind != "index" and not question.is_inline  # the sequence may be monotone


def _tells(edit: Edit, question: Question, trial: _Trial) -> bool:
    """Whether an edit that mends the step is evidence of a slip.

    Many edits weaken an inequality until it holds. So there an edit must leave it sharp. A short equation
    between unknown things, as `E[-X] == E[X]`, more often states a fact about them than a calculation.
    """
    if edit.kind == "direction":
        bare = replace(trial.choice, step=edit.step, facts=()).up_to(NEEDED)
        return not question.is_in_line and bool(bare.seems)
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


def _has_extremum(side: Term) -> bool:
    return any(node.op[:3] in ("max", "min", "sup", "inf") for node in subterms(side, inside_binders=True))


def _has_kinks(step: Term) -> bool:
    """Then its truth may turn on signs, and the ordinary ones are only a guess."""
    return any(node.op in ("abs", "min", "max") for node in subterms(step, inside_binders=True))
