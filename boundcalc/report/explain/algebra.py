"""The wording of the rules that rearrange a goal, and of the step that ends a branch."""

from __future__ import annotations

import itertools
from contextlib import suppress

from ...kernel.certificate import EVIDENT, Step
from ...kernel.checker import replay_steps
from ...kernel.context import EMPTY
from ...kernel.errors import Rejected, Undecided, Undefined
from ...kernel.interval import NEGATIVE, POSITIVE, RELATION
from ...kernel.rules import apply, completed
from ...kernel.terms import FALSE, ONE, RELATIONS, TRUE, ZERO, Term, conjuncts, num, rel, substitute
from ...syntax import plain
from ..claims import listing
from ..model import Line
from .notation import Notation, formula, summands, turned, written_gap
from .passage import Goal, Passage, is_relation, wording
from .tasks import Task, pinned

_DIFFERENCE = "the difference of the sides is "


@wording("evident")
def evident(passage: Passage, goal: Goal) -> None:
    reason = _reason(passage, goal)
    if goal.shown is FALSE or (not reason and goal.task.context.absurd):
        passage.say([goal.lead, ", "] if goal.lead else "", "no point meets these conditions")
    elif goal.lead and is_relation(goal) and goal.shown.args[0] is goal.shown.args[1]:
        passage.say(goal.lead, ", this follows")
    elif goal.lead:
        passage.state(goal, [", which holds since ", reason] if reason else ", which is immediate")
    elif goal.after_facts:
        passage.say("hence ", formula(goal.shown))
    elif not reason and (by_slope := _from_the_edge(goal.task, passage.notation)):
        passage.prove(Goal(by_slope, goal.shown))
    else:
        passage.say(reason or "this is immediate" + " from the hypotheses" * bool(goal.task.context.facts))


def _from_the_edge(task: Task, notation: Notation) -> Task | None:
    """A proof by the slope, for a goal that is a hypothesis in disguise, such as a sample size."""
    if task.sequent.goal.op not in RELATIONS:
        return None
    ends: list[Term] = []
    with suppress(Undecided):
        if task.context.shows(task.sequent.fact):
            return None
        bent = {name for atom in task.gap.atoms if atom.op in ("exp", "log") for name in atom.free}
        for name, side in itertools.product(sorted(bent), (POSITIVE, NEGATIVE)):
            ends += [limit.formula(name) for limit in task.context.limits(name, side) if limit.value.free]
    isolated = {variable for variable, _ in notation.bounds}
    for end in sorted(ends, key=lambda end: (end.args[0] not in isolated, end.size)):
        with suppress(Rejected, Undecided, Undefined):
            args = completed("monotone", task.sequent, (end,))
            step = Step("monotone", args, (EVIDENT,) * len(apply("monotone", task.sequent, args)))
            replay_steps([task.sequent], (step,))
            return Task(task.sequent, step)
    return None


def _reason(passage: Passage, goal: Goal) -> Line:
    """Why a plain relation holds, unless that would only repeat it."""
    if not is_relation(goal):
        return ""
    try:
        if not goal.task.gap:
            return "the two sides are equal"
        point = pinned(goal.task.context, goal.task.gap.free)
        if point and point.keys() == goal.task.gap.free:
            value = EMPTY.normal(substitute(goal.task.gap.term, point)).constant
            if value is not None and value >= 0:
                return [_DIFFERENCE, formula(num(value), ">", ZERO)] if value else "the two sides are equal"
        is_bare = all(side.op in ("num", "var") for side in goal.shown.args)
        if is_bare or not goal.task.context.shows(goal.task.sequent.fact):
            return ""
    except Undecided:
        return ""
    shown, *sign = passage.sign(goal.task)
    assert isinstance(shown, Term)
    terms = ({plain(part) for part in summands(gap)} for gap in (shown, written_gap(goal.shown)))
    repeats = next(terms) == next(terms) and sign[-1] is ZERO
    return "" if repeats else [_DIFFERENCE, formula(shown, *sign)]


@wording("reduce")
def reduce(passage: Passage, goal: Goal) -> None:
    """Reached only where the step is more than a multiplication, which `Passage.prove` tells."""
    passage.state(goal)
    factored = passage.notation.signed(goal.task.gap, goal.task.context)
    passage.reduce_to(goal.task.left[-1], ["as ", _DIFFERENCE, factored])


@wording("divide")
def divide(passage: Passage, goal: Goal) -> None:
    """Reached only where the divisor's sign needs a proof."""
    passage.state(goal)
    *needs, positive, rest = goal.task.left
    passage.provided(needs)
    shown = rel(passage.notation.term(goal.task.step.args[0], goal.task.context), ">", 0)
    passage.reduce_to(rest, ["after dividing by ", formula(shown), passage.cite(positive, shown=shown)])


@wording("product")
def product(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    *needs, first, second = goal.task.left
    passage.provided(needs)
    factors = [passage.notation.poly(task.gap) for task in (first, second)]
    signs = [
        rel(f, RELATION[task.sequent.fact.signs], 0) for f, task in zip(factors, (first, second), strict=True)
    ]
    told: list[Line] = [
        [formula(sign), passage.cite(task, shown=sign)]
        for sign, task in zip(signs, (first, second), strict=True)
    ]
    passage.say(_DIFFERENCE, factors[0] * factors[1], ", and ", listing(told))


@wording("split")
def split(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    *needs, part, rest = goal.task.left
    passage.provided(needs)
    passage.reduce_to(rest, ["since ", passage.fact(part)])


@wording("compare")
def compare(passage: Passage, goal: Goal) -> None:
    task, notation, image = goal.task, passage.notation, goal.task.step.args[0]
    *needs, rest = task.left
    larger = task.context.normal(image.args[0])
    sides = notation.poly(larger), notation.poly(larger - task.gap)
    arranged = rel(sides[0], RELATION[task.sequent.fact.signs], sides[1])
    if goal.lead:
        passage.state(Goal(task, arranged, goal.lead))
    elif task.context.normal(goal.shown.args[goal.shown.op in ("<", "<=")]) != larger:
        passage.say("write this as ", formula(arranged))
    passage.provided(needs)
    if image.op == "pow":
        power = image.args[1]
        action: Line = "squaring" if power.value == 2 else ["raising both sides to the power ", power]
        lead: Line = ["after ", action, " (as ", formula(rel(sides[0], ">=", 0)), ")"]
    else:
        verbs = {"log": "taking logarithms", "exp": "taking exponentials"}
        lead = "after " + verbs.get(image.op, f"applying the increasing function {image.op} to both sides")
    passage.prove(Goal(rest, _facing(passage.statement(rest), arranged if goal.lead else goal.shown), lead))


def _facing(relation: Term, model: Term) -> Term:
    """The relation, turned to face the way that the model does."""
    if {relation.op[0], model.op[0]} != {"<", ">"}:
        return relation
    return turned(relation)


@wording("combination")
def combination(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    multiplier, total, facts = goal.task.step.args
    _signs_used(passage, goal.task, conjuncts(facts))
    if goal.shown is FALSE:
        passage.say(
            "then ", formula(total, ">", ZERO), ", although it expands to 0, which is a contradiction"
        )
        return
    scale: Line = "" if multiplier is ONE else ["multiplied by ", formula(multiplier, ">", ZERO), ", "]
    passage.say(scale, _DIFFERENCE, formula(total, RELATION[goal.task.sequent.fact.signs], ZERO))


@wording("coefficients")
def coefficients(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    facts, *rest = goal.task.step.args
    sides = [side for group in rest if group.op != "add" for side in conjuncts(group)]
    _signs_used(passage, goal.task, [*sides, *conjuncts(facts)])
    quantities = listing([passage.notation.poly(goal.task.context.fact(side).poly) for side in sides])
    written: Line = ["write the difference of the sides as a homogeneous polynomial in ", quantities]
    if (cones := rest.count(TRUE)) == 1:
        passage.say(written, ", clearing positive denominators; it then has no negative coefficient")
        return
    passage.say(written, ", clearing positive denominators")
    passage.say(
        f"split into {cones:,} cases by comparing two of these at a time, ",
        "and writing the larger as the smaller plus a new nonnegative quantity",
    )
    excuse = " that the conditions above allow" * (facts is not TRUE)
    passage.say(f"in each case{excuse}, the polynomial has no negative coefficient")


def _signs_used(passage: Passage, task: Task, relations: list[Term]) -> None:
    """State these relations, whose proofs the task leaves, and any other side condition that is hard."""
    used = {each.posed.goal: each for each in task.left if each.posed.goal in relations}
    passage.provided(each for each in task.left if each.posed.goal not in used)
    told: list[Line] = [
        [formula(sign), passage.cite(each, shown=sign)]
        for sign, each in used.items()
        if sign.free or not each.is_plain
    ]
    if told:
        passage.say("we have ", listing(told))


@wording("add_angles")
def add_angles(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    passage.provided(goal.task.left[:-1])
    wave = passage.notation.term(goal.task.step.args[0], goal.task.context)
    passage.reduce_to(goal.task.left[-1], ["by the addition formula for ", wave])
