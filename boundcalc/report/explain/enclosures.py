"""The wording of the rules that compute: each says which function was bounded, and on which range."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.context import EMPTY, Context
from ...kernel.interval import RELATION
from ...kernel.terms import TRUE, ZERO, Term, num, rel, var
from ...syntax import latex, plain
from ..claims import listing
from ..model import Line, Math
from .functions import Function, introduce
from .notation import agree, formula, written_gap
from .passage import Goal, Passage, wording

_MOST_PRIMES = 3  # further derivatives are told in words


@wording("boxes")
def boxes(passage: Passage, goal: Goal) -> None:
    task, (order, _, *cuts) = goal.task, goal.task.step.args
    if not task.gap.free:
        passage.state(goal)
        passage.say("interval arithmetic confirms this")
        return
    variables = [var(name) for name in sorted(task.gap.free)]
    f = _named(passage, goal, variables)
    claim = formula(f(*variables), RELATION[task.sequent.fact.signs], ZERO)
    _computed(passage, goal, claim, bool(order.value), cuts)


@wording("taylor")
def taylor(passage: Passage, goal: Goal) -> None:
    task, (contact, multiplicity, sign, _, _, *cuts) = goal.task, goal.task.step.args
    (x, a), count = contact.args, int(multiplicity.value)
    f = _named(passage, goal, [x])
    if not count:
        _computed(passage, goal, formula(f(x), ">", ZERO), True, cuts)
        return
    a = passage.notation.term(a, EMPTY)
    if count <= _MOST_PRIMES + 1:
        passage.say("we have ", listing([formula(f(a, primes=k), "=", ZERO) for k in range(count)]))
    else:
        passage.say(
            "at ", formula(x, "=", a), ", ", var(f.name), f" and its first {count - 1} derivatives vanish"
        )
    power = passage.notation.term(x - a, EMPTY) ** num(count)
    quotient = Math(f"{f(x).plain}/({plain(power)})", rf"\frac{{{f(x).latex}}}{{{latex(power)}}}")
    op = ">" if sign.value > 0 else "<"
    _computed(passage, goal, formula(quotient, op, ZERO), True, cuts, rel(x, "!=", a))
    passage.provided(task.left[:-1])
    wanted = RELATION[task.sequent.fact.signs]
    factor = rel(power, wanted.replace(">", op), 0)
    passage.say(
        "since ", factor, passage.cite(task.left[-1], shown=factor), ", ", formula(f(x), wanted, ZERO)
    )


def _named(passage: Passage, goal: Goal, variables: Sequence[Term]) -> Function:
    task, body = goal.task, written_gap(goal.shown)
    # A Taylor expansion may be about a point outside the range, so no hypothesis may help.
    setting = EMPTY if task.step.rule == "taylor" else task.context
    if body.free != task.gap.free or not agree(setting, body, task.gap.term):
        body = passage.notation.poly(task.gap)
    return introduce(passage, goal, variables, body)


def _computed(
    passage: Passage, goal: Goal, claim: Line, by_taylor: bool, cuts: Sequence[Term], *more: Term
) -> None:
    conditions = _connected(goal.task.context, goal.task.gap.free)
    names = sorted(goal.task.gap.free.union(*(condition.free for condition in conditions)))
    method = "interval arithmetic" + " with Taylor's theorem" * by_taylor
    count = cuts.count(TRUE)
    pieces = "" if count == 1 else f", on each of {count:,} {'boxes' if names[1:] else 'subintervals'},"
    span = passage.each_of(map(var, names), [*conditions, *more])
    passage.say("for ", span, ", ", method, pieces, " gives ", claim)


def _connected(context: Context, names: frozenset[str]) -> list[Term]:
    """The hypotheses that bear on these variables, directly or through others."""
    while (wider := names.union(*(h.free for h in context.hypotheses if h.free & names))) != names:
        names = wider
    return [h for h in context.hypotheses if h.free & names]
