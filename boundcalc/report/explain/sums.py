"""The wording of the rules for integers and sums."""

from __future__ import annotations

from ...kernel.context import EMPTY, Context
from ...kernel.errors import Undecided
from ...kernel.interval import NEGATIVE
from ...kernel.poly import factor
from ...kernel.rules.analysis import limit_at
from ...kernel.rules.identities import series_of
from ...kernel.terms import INF, ONE, Term, fresh, make, rel, substitute, subterms
from ...syntax import plain
from ..claims import listing
from ..model import Line, Math
from .functions import Function
from .notation import difference, formula
from .passage import Goal, Passage, wording

Piece = Term | Math | str
_LONG_DIFFERENCE = 40  # characters; a longer one is written as F(t) - F(t + 1)


@wording("every")
def every(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    passage.show(goal.task.left[0], passage.indices(goal.task))


@wording("induct")
def induct(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    task, notation = goal.task, passage.notation
    n, first = task.step.args[0].args
    *needs, step = task.left
    place = max(i for i, need in enumerate(needs) if need.posed.given is task.context)
    base = needs[place]
    tops = (
        substitute(top.formula(n.value), {n.value: n + 1}) for top in task.context.limits(n.value, NEGATIVE)
    )
    span = [notation.statement(end, EMPTY) for end in (task.step.args[0], *tops)]
    assumed = goal.shown if _means_the_same(goal, step.context) else notation.fact(task.sequent.fact)
    passage.say("we use induction on ", n)
    passage.provided(needs[:place])
    start = notation.statement(substitute(assumed, {n.value: first}), base.context)
    passage.say(
        "for ", formula(n, "=", first), " the claim reads ", formula(start), passage.cite(base, shown=start)
    )
    passage.say(
        "for the step, let ",
        n,
        " be an integer with ",
        listing(span),
        ", and suppose that ",
        formula(assumed),
    )
    passage.provided(needs[place + 1 :])
    passage.show(step, shown=notation.statement(substitute(assumed, {n.value: n + 1}), step.context))


def _means_the_same(goal: Goal, context: Context) -> bool:
    """Whether the goal as shown has the task's gap in the wider setting of the step too."""
    try:
        return context.fact(goal.shown).poly == context.normal(goal.task.gap.term)
    except Undecided:
        return False


@wording("cut")
def cut(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    task, (total, middle) = goal.task, goal.task.step.args
    passage.provided(task.left[:-1])
    lead: Line = ["after cutting the sum before the index ", passage.notation.term(middle, task.context)]
    if total.args[3] is not INF and not task.context.normal(total.args[3] - middle):
        lead = "after splitting off the last term"
    elif not task.context.normal(total.args[2] + 1 - middle):
        lead = "after splitting off the first term"
    passage.reduce_to(task.left[-1], lead)


@wording("sum_at_most", "sum_at_least")
def telescope(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    task, notation, (total, tail) = goal.task, passage.notation, goal.task.step.args
    *needs, step, rest = task.left
    body, index, low, high = total.args
    k, op = task.index_in(step), step.posed.goal.op
    is_brief = all(each.is_plain for each in (*needs, step))
    if is_brief and notation.index and notation.index.value not in task.context.variables | total.free:
        shown_index = notation.index
    else:
        shown_index = k
    span = passage.between(shown_index, low, high)
    passage.provided(need for need in needs if k.value not in need.posed.given.integers)
    passage.provided((need for need in needs if k.value in need.posed.given.integers), span)

    def at(term: Term, place: Term) -> Term:
        there = notation.term(substitute(term, {index.value: place}), step.context)
        return substitute(there, {k.value: shown_index})

    pointwise = rel(at(body, k), op, difference(at(tail, k), at(tail, k + 1)))
    is_long = len(plain(pointwise.args[1])) > _LONG_DIFFERENCE
    if is_long and step.is_plain and high is not INF:
        potential, ends = _potential(passage, goal, k, shown_index)
        relation = op if factor(step.gap)[0] else "="
        passage.say("for ", span, " we have ", formula(pointwise.args[0], relation, *potential))
    else:
        passage.say("for ", span, " we have ", formula(pointwise), passage.cite(step, span, pointwise))
        potential, ends, relation = [], [], op
    if high is INF:
        far = step.posed.given.forget(k.value).assume(rel(k, ">", low))
        end = limit_at(far, substitute(tail, {index.value: k}), rel(k, "<", INF))
    else:
        end = substitute(tail, {index.value: high + 1})
    bound = notation.term(substitute(tail, {index.value: low}) - end, task.context)
    if ends:
        poly = task.context.normal(bound)
        bound = min(bound, notation.signed(poly, task.context), key=lambda form: form.size)
    summed = formula(notation.term(total, task.context), relation, *ends, bound)
    passage.say("summing, the right side telescopes, and ", summed)
    if high is INF and INF not in subterms((known := task.context.normal(total)).term, inside_binders=True):
        # The steps that follow use this form without a word.
        passage.say("moreover, ", formula(notation.term(total, task.context), "=", notation.poly(known)))
    passage.resume(rest, goal, rel(total, op, bound))


def _potential(passage: Passage, goal: Goal, k: Term, shown: Term) -> tuple[list[Piece], list[Piece]]:
    """Name the function whose differences bound the terms. Returns one difference, and their sum."""
    context, notation, (total, tail) = goal.task.context, passage.notation, goal.task.step.args
    _, index, low, high = total.args
    poly = context.normal(substitute(tail, {index.value: k}))
    body = notation.signed(poly, context)
    rises = body.op == "neg"
    name = fresh("F", notation.taken | context.variables | shown.free).value
    notation.taken |= {name}
    f = Function(name)
    passage.say("let ", formula(f(shown), "=", substitute(body.args[0] if rises else body, {k.value: shown})))

    def change(first: Term, last: Term) -> list[Piece]:
        values = [f(notation.term(place, EMPTY)) for place in (first, last)]
        return [values[rises], "-", values[not rises]]

    return change(shown, shown + 1), [*change(low, high + 1), "="]


@wording("converges")
def converges(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    task, (index, start, tail) = goal.task, goal.task.step.args
    body, _, low, _ = task.sequent.goal.args[0].args
    k, inside = task.index_in(task.left[-1]), task.left[-1].context
    span = passage.between(k, passage.notation.term(make("max", low, start), task.context), INF)
    term, here, after = (
        passage.notation.term(substitute(part, {index.value: place}), inside)
        for part, place in ((body, k), (tail, k), (tail, k + 1))
    )
    passage.provided(need for need in task.left if k.value not in need.posed.given.integers)
    passage.provided((need for need in task.left if k.value in need.posed.given.integers), span)
    size = formula(make("abs", term), "<=", difference(here, after))
    passage.say("for ", span, " we have ", size, " and ", formula(rel(here, ">=", 0)))
    passage.say("the sum converges by comparison with one that telescopes")


@wording("series_term")
def series_term(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    task, (value, index) = goal.task, goal.task.step.args
    passage.provided(task.left[:-1])
    term = series_of(value, index).term
    if value.op == "pow" and value.args[0] is ONE + ONE:
        term = make("binomial", value.args[1], index)
    bound = passage.notation.statement(rel(term, "<=", value), task.context)
    passage.say("as no term of the expansion of ", value, " is negative, ", bound)
    passage.resume(task.left[-1], goal, bound)


@wording("series_bound", "binomial_theorem")
def series_bound(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    task, notation, (total, scale, value, _) = goal.task, passage.notation, goal.task.step.args
    *needs, rest = task.left
    *inside, termwise = (need for need in needs if need.posed.given.integers - task.context.integers)
    span = passage.between(task.index_in(termwise), *total.args[2:])
    passage.provided(need for need in needs if need not in (*inside, termwise))
    passage.provided(inside, span)
    sides = (notation.term(side, termwise.context) for side in termwise.posed.goal.args)
    pointwise = make(termwise.posed.goal.op, *sides)
    if termwise.gap:
        passage.say("for ", span, " we have ", formula(pointwise), passage.cite(termwise, span, pointwise))
    whole = formula(
        notation.term(total, task.context), pointwise.op, notation.term(scale * value, task.context)
    )
    if task.step.rule == "binomial_theorem":
        passage.say("by the binomial theorem, ", whole)
    else:
        passage.say("as no term of the expansion of ", value, " is negative, ", whole)
    if not rest.is_plain or rest.gap:
        passage.reduce_to(rest, "therefore")
