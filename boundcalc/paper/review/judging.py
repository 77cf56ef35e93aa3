"""The standing of one step. Samples choose what to try, and the checker's verdicts are the evidence."""

from __future__ import annotations

from dataclasses import replace

from ...kernel.terms import BINDERS, Term, subterms
from ...search import Budget
from ...search.layers import residual
from .accusing import accusation
from .confirming import confirmation, confirmation_by_parts
from .coordinates import basis_for
from .dimension import if_orthogonal, one_by_one
from .facts import Fact
from .findings import Finding, Question
from .forms import forms_of
from .premises import Premises, choices, is_range
from .quantities import has_analysis, magnitudes, repeated, symbols
from .refuting import refutation
from .rewriting import over_named_intervals
from .sampling import Sampler, nonsense, portion
from .suprema import in_closed_form, is_over_the_same_sets

MAX_SEARCHED = 4  # readings that get a search for a proof or a slip
_FOR_SAMPLES, _FOR_PROVING, _FOR_PARTS, _FOR_A_CHARGE = 0.6, 0.8, 0.2, 0.75  # shares of the work
_BEFORE_FORMS = 0.6
_ONE_BY_ONE = "for matrices that are 1 by 1"
_UNPROVED = "it seems true, but no proof was found"
_UNBRACKETED = "it holds as shown, but the text has no brackets to put that term inside its sum or product"


def judge(question: Question, budget: Budget) -> Finding:
    """A step is confirmed under any of its usual readings, but suspect only if it fails under all of them.

    A reading that repeats more terms than the likeliest one can save it from a charge, but confirms nothing.
    """
    sampler, proving = Sampler(portion(budget, _FOR_SAMPLES)), portion(budget, _FOR_PROVING)
    question = replace(question, readings=_meaningful(question, sampler))
    readings: list[list[Premises]] = []
    if_bracketed = None
    for step in question.readings:
        readings.append(choices(step, question.facts, question.notation, sampler))
        is_searched = len(readings) == 1 or (len(readings) <= MAX_SEARCHED and not _puns(step))
        if is_searched and (finding := _whole_or_parts(readings[-1], question, proving)):
            if repeated(step) <= repeated(question.readings[0]):
                return finding
            if_bracketed = Finding("unknown", _UNBRACKETED, step)
    step = question.readings[0]
    finite = next((reading for reading in readings if not has_analysis(reading[0].step)), readings[0])
    reworded = _in_other_forms(finite, question.facts)
    for reading in reworded:
        if finding := confirmation(reading, proving):
            return finding
    readings[1:1] = (reading for reading in reworded if reading[0].form and reading[0].form.may_accuse)
    if basis := basis_for(step, question.notation):
        written_out = [replace(choice, basis=basis) for choice in readings[0]]
        if finding := confirmation(written_out, proving):
            return finding
        readings.insert(1, written_out)
    if finding := _term_by_term(readings[0], question, proving):
        return finding
    is_worked_out = any(reading[0].form and reading[0].form.uses for reading in reworded)
    if question.may_define and not is_worked_out and all(choice.loose for choice in readings[0]):
        return Finding("assumed", "it introduces a name", step)
    if not question.is_claimed and not (question.continues and step.op == "=="):
        return Finding("assumed", "a goal or a condition, which is not asserted", step)
    finding = if_bracketed or _in_any_dimension(readings, question, budget)
    if finding.standing == "suspect" and any(c.workable.typical.seems for r in reworded for c in r):
        finding = Finding("unknown", _UNPROVED, step)
    if question.is_stated and finding.standing != "suspect":
        return Finding("assumed", "the statement of a result", step)
    return finding


def _in_other_forms(first: list[Premises], facts: tuple[Fact, ...]) -> list[list[Premises]]:
    """For each form, the choices of premises that it makes new."""
    seen, found = {choice.claim for choice in first}, []
    unfolded = list(dict.fromkeys(formula for choice in first for formula in choice.unfolded))
    for form in forms_of(first[0].step, unfolded, facts, first[0].notation):
        reworded = (replace(choice, form=form) for choice in first)
        if new := [choice for choice in reworded if choice.claim not in seen]:
            seen.update(choice.claim for choice in new)
            found.append(new)
    return found


def _whole_or_parts(reading: list[Premises], question: Question, budget: Budget) -> Finding | None:
    """A proof of the step as written is the better evidence, but must leave work for the easier ways."""
    step = reading[0].step
    if step is not question.readings[0]:
        return confirmation(reading, budget)
    by_parts = confirmation_by_parts(reading[0], portion(budget, _FOR_PARTS))
    has_forms = any(forms_of(step, [step], question.facts, question.notation))
    share = _FOR_PARTS if by_parts else _BEFORE_FORMS if has_forms else 1
    return confirmation(reading, portion(budget, share)) or by_parts


def _term_by_term(first: list[Premises], question: Question, budget: Budget) -> Finding | None:
    """A proof that compares what stands under the extrema of the two sides. It can refute nothing."""
    step, termwise = first[0].step, []
    if (finite := over_named_intervals(step)) is not step:
        termwise = choices(finite, question.facts, question.notation, first[0].sampler)
    elif is_over_the_same_sets(step) and in_closed_form(step) is not step:
        termwise = [replace(choice, is_termwise=True) for choice in first]
    return confirmation(termwise, budget) if termwise else None


def conclusion(question: Question, budget: Budget) -> Finding:
    """Whether the two ends of a chain are related as it says, given its other steps."""
    step, sampler = question.readings[0], Sampler(portion(budget, _FOR_SAMPLES))
    reading = choices(step, question.facts, question.notation, sampler)
    return confirmation(reading, portion(budget, _FOR_PROVING)) or Finding("unknown", "", step)


def _meaningful(question: Question, sampler: Sampler) -> tuple[Term, ...]:
    """The readings that do not add a number to a vector, or call one, if there are any."""
    if len(question.readings) == 1:
        return question.readings
    first, *others = question.readings
    others = [step for step in others if _puns(step) <= _puns(first) | question.notation.functions]
    bare = (Premises(step, question.notation, sampler) for step in (first, *others))
    return tuple(premises.step for premises in bare if not nonsense(premises.claim)) or question.readings


def _puns(step: Term) -> set[str]:
    """The letters that a reading takes both for a number and for a function."""
    return {name for name in step.free if f"{name}(#)" in symbols(step)}


def _in_any_dimension(readings: list[list[Premises]], question: Question, budget: Budget) -> Finding:
    """A step about matrices is suspect only if it fails for numbers too, where a slip is easier to find."""
    if question.is_guarded or (small := one_by_one(question)) is None:
        return _failing(readings, question, budget)
    sampler = readings[0][0].sampler
    in_numbers = [
        choices(step, small.facts, small.notation, sampler) for step in small.readings[:MAX_SEARCHED]
    ]
    orthogonal = choices(if_orthogonal(question.readings[0]), small.facts, small.notation, sampler)
    holding = [c for reading in (*in_numbers, orthogonal) for c in reading if c.workable.typical.seems]
    # Bounds on different norms say more once those are all the same number.
    is_law = any(choice.step.op == "==" or all(map(is_range, choice.facts)) for choice in holding)
    finding = _failing(readings, replace(question, is_guarded=is_law), budget)
    if holding or finding.standing == "suspect":
        return finding
    found = _failing(in_numbers, small, budget)
    if found.standing != "suspect" or not found.repair:
        return finding
    repair = replace(found.repair, standing="conditional", reason=_ONE_BY_ONE)
    return replace(found, statement=finding.statement, reason=f"{found.reason}, {_ONE_BY_ONE}", repair=repair)


def _failing(readings: list[list[Premises]], question: Question, budget: Budget) -> Finding:
    first, step = readings[0], question.readings[0]
    if any(reading[0].typical.seems for reading in readings[:MAX_SEARCHED]):
        return Finding("unknown", _UNPROVED, step)
    close = [reading for reading in readings[:MAX_SEARCHED] if not _is_unrelated(reading)]
    if not close:
        return _relying(step, "it relates quantities of which nothing is known")
    for reading in () if question.is_guarded else close:
        if reading is not first and (reading[0].step.free - step.free) & question.notation.functions:
            continue  # to take a function for a factor can save a step, but is no ground for a charge
        if charge := accusation(reading, question, portion(budget, _FOR_A_CHARGE)):
            guesses = (
                frozenset(f for f in charge.repair.used if f.is_remote) if charge.repair else frozenset()
            )
            found = refutation(reading, portion(budget, 0.6), guesses)
            # Coordinates give a meaning to the first reading, and are no rival to it.
            rivals = readings[1:] if reading[0].basis or reading[0].form else readings
            others = (other for other in rivals if other is not reading and not _is_unrelated(other))
            others = (other for other in others if not _is_only_wider(other[0].step, reading[0].step, charge))
            is_certain = found and all(refutation(other, portion(budget, 0.5)) for other in others)
            if found and is_certain and not first[0].sampler.budget.exhausted:
                return replace(
                    found, reason=charge.reason + found.reason, slip=charge.slip, repair=charge.repair
                )
            if not any(choice.workable.typical.seems for choice in reading):
                return Finding("unknown", "it seems false, but no counterexample was certified", step)
            return Finding("unknown", _UNPROVED, step)
    answers = [choice.workable.typical.seems for choice in first if choice is first[0] or not choice.loose]
    if any(answers):
        return Finding("unknown", _UNPROVED, step)
    if False in answers or all(choice.loose for choice in first):
        return _relying(step, "the hypotheses that were found seem not to be enough")
    return Finding(
        "unknown", nonsense(first[0].claim) or "neither a proof nor a counterexample was found", step
    )


def _is_only_wider(rival: Term, step: Term, charge: Finding) -> bool:
    """Whether it takes an extremum with no domain over all numbers, and the slip is no change of variable.

    No finite instance can refute that reading, and the text does not insist on it.
    """
    if not (charge.slip and has_analysis(rival)) or has_analysis(step):
        return False
    bound = {node.args[1].value for node in subterms(step, inside_binders=True) if node.op in BINDERS}
    outside_arguments = magnitudes(charge.slip.old) | magnitudes(charge.slip.new)
    if charge.slip.kind == "sign":
        return bound.isdisjoint(charge.slip.old.free)
    return not outside_arguments <= bound or not outside_arguments


def _is_unrelated(reading: list[Premises]) -> bool:
    return all(len(choice.loose) > 1 for choice in reading)


def _relying(step: Term, reason: str) -> Finding:
    return Finding("relies", reason, step, needs=residual(step))
