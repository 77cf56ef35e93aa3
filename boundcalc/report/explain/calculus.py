"""The wording of the rules that study the gap as a function: by its slope or its concavity."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ...kernel.calculus import defined, derivative
from ...kernel.context import EMPTY, Context
from ...kernel.errors import Undecided
from ...kernel.interval import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, SIGNS
from ...kernel.poly import Poly, factor
from ...kernel.rules.analysis import limit_at, segment
from ...kernel.sequent import Sequent
from ...kernel.signs import Fact
from ...kernel.terms import INF, ONE, RELATIONS, ZERO, Term, all_of, rel, substitute, var
from ...syntax import latex, plain
from ..claims import listing
from ..model import Line, Math, joined
from .functions import Function, introduce
from .notation import Notation, agree, formula, written_gap
from .passage import Goal, Passage, wording
from .tasks import Task, before_multiplying, rescaled

_MONOTONE = ("monotone", "strictly_monotone")


class End:
    """One end of the range over which a task follows its gap, with the tasks that concern that end."""

    def __init__(self, task: Task, end: Term, between: Context) -> None:
        self.relation, (self.variable, self.edge) = end, end.args
        self.is_infinite = self.edge in (INF, -INF)
        gap = task.gap.term
        there = None if self.is_infinite else substitute(gap, {self.variable.value: self.edge})
        self.is_limit = not self._tasks_about(task, there)
        self.value = self._tasks_about(task, limit_at(between, gap, end) if self.is_limit else there)[-1]

    @staticmethod
    def _tasks_about(task: Task, value: Term | None) -> list[Task]:
        goals = ((each, each.posed.goal) for each in task.left[:-1])
        return [each for each, goal in goals if goal.op in RELATIONS and goal.args == (value, ZERO)]


def _body(notation: Notation, goal: Goal, followed: Sequence[tuple[Context, End]]) -> Term:
    """The gap as the reader saw it, if that is the function which the proof follows, out to its ends."""
    gap, typed = goal.task.gap.term, written_gap(goal.shown)
    places = [(between, typed, gap) for between, _ in followed]
    for _, end in followed:
        if not end.is_limit:
            at_edge = (substitute(term, {end.variable.value: end.edge}) for term in (typed, gap))
            places.append((end.value.posed.context, *at_edge))  # type: ignore[arg-type]
    if typed.free == gap.free and all(agree(*place) for place in places):
        return typed
    return notation.poly(goal.task.gap)


def _span(notation: Notation, x: Term, lows: Sequence[Term], highs: Sequence[Term]) -> Line:
    """As in: 0 < x < 1. The variable stands first, or in the middle of a chain."""
    lows, highs = ([notation.term(e, EMPTY) for e in ends if e not in (INF, -INF)] for ends in (lows, highs))
    parts = [all_of([rel(lows.pop(), "<", x), rel(x, "<", highs.pop())])] if lows and highs else []
    parts += [*(rel(x, ">", low) for low in lows), *(rel(x, "<", high) for high in highs)]
    return ["real " * (x.value in notation.integers), listing(parts)] if parts else ["all real ", x]


def _segment_span(notation: Notation, context: Context, end: Term) -> Line:
    x, edge = end.args
    rises = bool(SIGNS[end.op] & POSITIVE)
    far = [limit.value.term for limit in context.limits(x.value, NEGATIVE if rises else POSITIVE)]
    for idle in list(far):  # one that is a positive constant further out than another
        steps = ((idle - other if rises else other - idle) for other in far if other is not idle)
        if any(not step.free and EMPTY.plainly_true(rel(step, ">", 0)) for step in steps):
            far.remove(idle)
    return _span(notation, x, [edge], far) if rises else _span(notation, x, far, [edge])


def _rate(
    passage: Passage, slope: Task, span: Line, rate: Term | None = None
) -> tuple[list[Term | str], Line]:
    """A derivative with its sign, as pieces of a formula, and where the sign is proved."""
    posed = slope.posed
    if rate is None:
        poly = posed.context.normal(posed.goal.args[0])
        rate = passage.notation.signed(poly, posed.context)
        if not slope.is_plain:  # then the factors do not show the sign
            rate = min(rate, passage.notation.poly(poly), key=lambda form: len(plain(form)))
    pieces: list[Term | str] = ["=", rate] if rate is ZERO else ["=", rate, posed.goal.op, ZERO]
    return pieces, passage.cite(slope, span, rel(rate, posed.goal.op, 0))


def _side_conditions(passage: Passage, task: Task, ends: Sequence[End], span: Line) -> None:
    needs = [each for each in task.left[:-1] if all(each is not end.value for end in ends)]
    x = ends[0].variable.value
    inside = [each for each in needs if each.posed.given is not task.context and x in each.posed.goal.free]
    passage.provided(inside, span)
    passage.provided(each for each in needs if each not in inside)


def _value(passage: Passage, end: End) -> list[Term | Math | str]:
    """The gap at an end, with its sign unless that is still to be shown."""
    value = end.value
    try:
        return passage.sign(value) if value.is_plain else [passage.notation.poly(value.gap)]
    except Undecided:
        return [value.posed.goal.args[0]]


def _approach(notation: Notation, end: End) -> Math:
    edge = end.edge if end.is_infinite else notation.term(end.edge, EMPTY)
    return formula(end.variable, "->", edge)


def _conclude(passage: Passage, f: Function, end: End, op: str, because: Line) -> None:
    """f is at least its value at the end. Go on with that value, unless its sign is plain."""
    x, value = end.variable, _value(passage, end)
    if end.is_limit:
        passage.say("as ", _approach(passage.notation, end), ", ", f(x), " tends to ", formula(value[0]))
        passage.say("hence ", formula(f(x), op, *value))
    else:
        edge = passage.notation.term(end.edge, EMPTY)
        passage.say(because, formula(f(x), op, f(edge), "=", *value))
    if not end.value.is_plain:
        passage.reduce_to(end.value, "therefore")


def bounded_at_once(passage: Passage, named: Task, definition: Term, latest: Term) -> bool:
    """If a term gets a name only to be replaced by a bound on it, tell just that. Says whether it did."""
    variable, term = definition.args
    multiplier, task = rescaled(named)
    if task.step.rule != "monotone" or task.step.args[0].args[0] is not variable:
        return False
    relation = task.step.args[0]
    if any(variable.value in atom.free for atom, _ in multiplier.powers) or not is_linear(task, relation):
        return False
    end = End(task, relation, segment(task.context, relation))
    if end.is_limit or not all(each.is_plain for each in task.left if each is not end.value):
        return False
    term, edge = (passage.notation.term(side, EMPTY) for side in (term, end.edge))
    rest = before_multiplying(end.value, multiplier)
    bound, is_fresh = rel(term, relation.op, edge), False
    with suppress(Undecided):
        if latest.op in RELATIONS:
            (said, signs), wanted = named.context.fact(latest), named.context.fact(bound)
            is_fresh = signs == wanted.signs and not factor(said - wanted.poly)[0]
    passage.reduce_to(rest, "therefore" if is_fresh else ["since ", formula(bound)])
    return True


@wording(*_MONOTONE)
def monotone(passage: Passage, goal: Goal) -> None:
    task, notation, relation = goal.task, passage.notation, goal.task.step.args[0]
    between, slope = segment(task.context, relation), task.left[-1]
    end = End(task, relation, between)
    x, span = end.variable, _segment_span(notation, task.context, relation)
    reached = "" if end.is_infinite else formula(rel(x, relation.op, notation.term(end.edge, EMPTY)))
    if not end.is_limit and (between.absurd or is_linear(task, relation)):
        passage.state(goal)
        _side_conditions(passage, task, [end], span)
        known = formula(x, "=", notation.term(end.edge, EMPTY)) if between.absurd else reached
        passage.reduce_to(end.value, ["since ", known])
        return
    f = introduce(passage, goal, [x], _body(notation, goal, [(between, end)]))
    _side_conditions(passage, task, [end], span)
    rate, where = _rate(passage, slope, span)
    passage.say("for ", span, " we have ", formula(f(x, primes=1), *rate), where)
    is_strict = task.step.rule == "strictly_monotone" and not SIGNS[relation.op] & NIL
    op = "=" if task.sequent.fact.signs == NIL else ">" if is_strict else ">="
    _conclude(passage, f, end, op, ["since ", reached, ", this gives "])


def is_linear(task: Task, end: Term) -> bool:
    """Whether the step only puts a bound for a variable whose coefficient has a plain sign."""
    name = end.args[0].value
    rate = task.context.normal(derivative(task.gap.term, name))
    sign = NONNEGATIVE if SIGNS[end.op] & POSITIVE else NONPOSITIVE
    is_plain = task.step.rule == "monotone" and task.sequent.fact.signs != NIL and task.left[-1].is_plain
    return is_plain and name not in rate.free and task.context.shows(Fact(rate, sign))


def least_between_cases(passage: Passage, goal: Goal) -> bool:
    """Tell two cases as one, if the gap falls up to a point and rises after it. Says whether it did."""
    task, notation = goal.task, passage.notation
    halves = task.left[-2:]
    if task.step.rule != "cases" or any(half.step.rule not in _MONOTONE for half in halves):
        return False
    halves.sort(key=lambda half: half.step.args[0].op)  # the falling half first
    below, above = (half.step.args[0] for half in halves)
    if below.args != above.args or (below.op[0], above.op[0]) != ("<", ">") or task.sequent.fact.signs == NIL:
        return False
    segments = [segment(half.context, half.step.args[0]) for half in halves]
    ends = [End(half, half.step.args[0], between) for half, between in zip(halves, segments, strict=True)]
    closed = next((end for end in ends if SIGNS[end.relation.op] & NIL), None)
    rates: set[Poly] = {
        half.left[-1].posed.context.normal(half.left[-1].posed.goal.args[0]) for half in halves
    }
    needs = [*task.left[:-2], *(each for half in halves for each in half.left[:-1])]
    is_one_function = all(half.gap == task.gap for half in halves) and len(rates) == 1
    if not (closed and is_one_function and all(each.is_plain for each in needs)):
        return False
    if any(end.is_limit for end in ends) or any(between.absurd for between in segments):
        return False
    x = closed.variable
    if not _holds_throughout(task.context, closed.value):
        return False
    f = introduce(passage, goal, [x], _body(notation, goal, list(zip(segments, ends, strict=True))))
    rate = notation.signed(rates.pop(), task.context.forget(x.value))
    for half in halves:
        span = _segment_span(notation, half.context, half.step.args[0])
        pieces, where = _rate(passage, half.left[-1], span, rate)
        pieces = pieces[2:] if half is halves[1] and pieces[2:] else pieces
        passage.say("for ", span, " we have ", formula(f(x, primes=1), *pieces), where)
    _conclude(passage, f, closed, ">=", "hence ")
    return True


def _holds_throughout(context: Context, value: Task) -> bool:
    """Whether what one case shows of the value at the turning point is as plain without that case."""
    with suppress(Undecided):
        goal = value.posed.goal
        has_value = all(Sequent(context, need).evident for need in defined(goal))
        return has_value and context.fact(goal) == value.sequent.fact and Sequent(context, goal).evident
    return False


@wording("concave", "strictly_concave")
def concave(passage: Passage, goal: Goal) -> None:
    task, notation, (low, high, weight) = goal.task, passage.notation, goal.task.step.args[:3]
    between, x = task.left[-1].posed.given, low.args[0]
    finite = (rel(x, end.op[0], end.args[1]) for end in (low, high) if end.args[1] not in (INF, -INF))
    inside = task.context.forget(x.value).assume(*finite)
    ends = [End(task, end, inside) for end in (low, high)]
    span = _span(notation, x, [low.args[1]], [high.args[1]])
    f = introduce(passage, goal, [x], _body(notation, goal, [(between, end) for end in ends]))
    _side_conditions(passage, task, ends, span)
    rate, where = _rate(passage, task.left[-1], span)
    if weight is ONE:
        passage.say("for ", span, " we have ", formula(f(x, primes=2), *rate), where)
        passage.say("so ", var(f.name), " is concave there, and least at an end")
    else:
        g, weight = Function(next(notation.function_names)), notation.term(weight, between)
        slope = f(x, primes=1)
        weighted = Math(f"({plain(weight)})*{slope.plain}", rf"\left({latex(weight)}\right) {slope.latex}")
        passage.say("let ", formula(g(x), "=", weighted))
        signs = listing([formula(rel(weight, ">", 0)), formula(g(x, primes=1), *rate)])
        passage.say("for ", span, " we have ", signs, where)
        passage.say("so ", var(f.name), " never rises after it has begun to fall, and is least at an end")
    passage.say("finally, ", joined((_at_end(passage, f, end) for end in ends), ", and "))


def _at_end(passage: Passage, f: Function, end: End) -> Line:
    value = _value(passage, end)
    if not end.value.is_plain:
        value += [end.value.posed.goal.op, ZERO]
    where = passage.cite(end.value)
    if end.is_limit:
        approach = _approach(passage.notation, end)
        return ["as ", approach, ", ", f(end.variable), " tends to ", formula(*value), where]
    return [formula(f(passage.notation.term(end.edge, EMPTY)), "=", *value), where]
