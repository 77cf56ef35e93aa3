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

from ...kernel.sorts import scalar_sort
from ...kernel.terms import RELATIONS, make
from ...search import Budget
from .confirming import confirmation, plausible, seems
from .facts import instances
from .findings import Finding, Question
from .ordinary import EXTREME, NEEDED, SIGN, TYPICAL
from .premises import Premises
from .quantities import MIRRORED, atoms, residual, shape, symbols
from .slips import Edit, edits

MAX_EDITS, MAX_PROOFS = 400, 3
# A fact from outside can look like these slips: a monotone sequence, a factor that is at most 1.
_WEAK = frozenset({"index", "variable", "direction"})


def accusation(choices: list[Premises], question: Question, budget: Budget) -> Finding | None:
    """Why a step that fails under each choice of premises is suspect, and its proved repair if any."""
    step, widest = choices[0].step, choices[-1]
    close = [choice for choice in choices if len(choice.one_sided) <= 1]
    if step.op not in RELATIONS or step.op == "!=" or not close or _is_excused(widest, question):
        return None
    reason = _evident_failure(close, question)
    for edit, premises in _repairs(close, question, bool(reason), budget):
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
    step, found = choices[0].step, 0
    widest = [choice.up_to(TYPICAL) for choice in choices]
    for edit in edits(step)[:MAX_EDITS]:
        if budget.exhausted or found == MAX_PROOFS:
            return
        if not (is_evident or _would_tell(edit, question)):
            continue
        for choice, typical in zip(choices, widest, strict=True):
            if choice.one_sided and edit.kind != "variable":
                continue
            mended = replace(typical, step=edit.step)
            if seems(mended) and (is_evident or _is_sharp(edit, mended, question)):
                found += 1
                yield edit, next(plausible([replace(choice, step=edit.step)]), mended)
                break


def _would_tell(edit: Edit, question: Question) -> bool:
    left, right = edit.step.args
    if shape(left) is shape(right):
        return False  # nobody meant to write that a term equals itself
    if edit.step.op == "==":
        return edit.kind not in _WEAK or not (question.cites or question.is_inline)
    return edit.kind not in _WEAK and not question.is_inline


def _is_sharp(edit: Edit, mended: Premises, question: Question) -> bool:
    """Many edits weaken an inequality until it holds. One counts if it leaves an identity or a new number."""
    if edit.step.op == "==" or seems(replace(mended, step=make("==", *edit.step.args))):
        return True
    return edit.kind in ("constant", "factor") and not question.cites
