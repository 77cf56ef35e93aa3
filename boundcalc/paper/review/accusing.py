"""Telling a slip from a step that rests on an outside fact. Both fail under the hypotheses that were found.

Half of all steps rest on such a fact, so a counterexample alone accuses nobody. A step is suspect only if
no fact from outside looks like the cause:

- one small edit makes it provable, and not merely by making its sides the same; or
- it is an equation with the same quantities on both sides; or
- it is an inequality between the same quantities that fails wherever they are positive; or
- it is a lemma about plain numbers, each of which has its range.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

from ...kernel.sorts import scalar_sort
from ...kernel.terms import RELATIONS, Term, make
from ...search import Budget
from ...search.structured.instances.screen import Screen
from .confirming import confirmation, plausible, seems
from .facts import instances
from .findings import Finding, Question
from .ordinary import EXTREME, NEEDED, SIGN, TYPICAL
from .premises import Premises
from .quantities import MIRRORED, atoms, residual, shape, symbols
from .slips import Edit, edits

MAX_EDITS, MAX_SLOW_TESTS, MAX_PROOFS = 400, 12, 2
# A fact from outside can look like these slips: a monotone sequence, a factor that is at most 1.
_WEAK = frozenset({"index", "variable", "direction"})


def accusation(choices: list[Premises], question: Question, budget: Budget) -> Finding | None:
    """Why a step that fails under each choice of premises is suspect, and its proved repair if any."""
    step = choices[0].step
    close = [choice for choice in choices if len(choice.one_sided) <= 1]
    if step.op not in RELATIONS or step.op == "!=" or not close:
        return None
    reason = _evident_failure(close, question)
    repairs = list(islice(_repairs(close, question, bool(reason), budget), MAX_PROOFS))
    if not (reason or repairs) or _is_excused(choices[-1], question):
        return None
    for edit, premises in repairs:
        if repair := confirmation(premises, budget.share(0.5)):
            return Finding("suspect", reason or "one small edit makes it provable", slip=edit, repair=repair)
    return Finding("suspect", reason) if reason and not question.is_inline else None


def _is_excused(premises: Premises, question: Question) -> bool:
    """Whether a condition nearby, or a size that is taken for granted, would make it true."""
    known = symbols(premises.unfolded[0]) | symbols(premises.step)
    for fact in question.nearby:
        if symbols(fact.formula) & known:
            more = replace(premises, facts=(*premises.facts, *instances(fact, premises.step)))
            if seems(more.up_to(TYPICAL)):
                return True
    return premises.step.op != "==" and not question.is_stated and seems(premises.up_to(EXTREME)) is True


def _evident_failure(choices: list[Premises], question: Question) -> str:
    for premises in choices:
        step = premises.unfolded[0]
        core = residual(step)
        is_among_equals = atoms(core.args[0]) == atoms(core.args[1])
        is_numeric = not atoms(core) and bool(atoms(step) or question.continues)
        if question.is_stated and _is_self_contained(premises):
            return "the statement has all its hypotheses"
        if not (is_among_equals and (atoms(core) or is_numeric)):
            continue
        if step.op == "==" and question.continues and (not question.cites or is_numeric):
            return "an equation with the same quantities on both sides"
        if step.op != "==" and _always_fails(premises):
            return "the opposite inequality seems to hold throughout"
    return ""


def _is_self_contained(premises: Premises) -> bool:
    claim = premises.up_to(NEEDED).claim
    bounded = frozenset().union(*(fact.free for fact in premises.unfolded[1:]))
    is_scalar = all(map(scalar_sort, (claim.statement, *claim.hypotheses)))
    return is_scalar and claim.statement.free <= bounded and not premises.one_sided


def _always_fails(premises: Premises) -> bool:
    step = premises.step
    opposite = make(MIRRORED[step.op].rstrip("=") + "=", *step.args)
    return seems(replace(premises.up_to(SIGN), step=opposite)) is True


def _repairs(
    choices: list[Premises], question: Question, is_evident: bool, budget: Budget
) -> Iterator[tuple[Edit, Premises]]:
    """The edits that seem to mend the step, and that would be evidence of a slip if they do."""
    failing = [choice for choice in choices if seems(choice.up_to(TYPICAL)) is False]
    tests = [(choice, _test_of(choice.up_to(TYPICAL))) for choice in failing]
    for edit in edits(choices[0].step)[:MAX_EDITS] if tests else ():
        if budget.seconds <= 0:
            return
        wanted = edit.step if is_evident else _telling(edit, question)
        for choice, passes in tests if wanted else ():
            if choice.one_sided and not (edit.kind == "variable" and choice.one_sided <= edit.new.free):
                continue
            if wanted and passes(wanted):
                mended = replace(choice, step=edit.step)
                yield edit, next(plausible([mended]), mended.up_to(TYPICAL))
                break


def _test_of(failing: Premises) -> Callable[[Term], bool]:
    """Whether an edited step seems true. Most edits already fail where the step itself does."""
    screen = cache(lambda: Screen(failing.unflattened))
    allowance = iter(range(MAX_SLOW_TESTS))

    def passes(step: Term) -> bool:
        if screen().is_ready and not screen().allows(failing.put_into(step)):
            return False
        return next(allowance, None) is not None and seems(replace(failing, step=step)) is True

    return passes


def _telling(edit: Edit, question: Question) -> Term | None:
    """What must hold for the edit to be evidence of a slip, if it can be.

    Many edits weaken an inequality until it holds, so there an edit must change only a number, or else
    leave an identity.
    """
    left, right = edit.step.args
    if shape(left) is shape(right):
        return None  # nobody meant to write that a term equals itself
    if edit.step.op == "==":
        return None if edit.kind in _WEAK and (question.cites or question.is_inline) else edit.step
    if edit.kind in _WEAK or question.is_inline:
        return None
    return (
        edit.step if edit.kind in ("constant", "factor") and not question.cites else make("==", left, right)
    )
