"""Rules that follow `f`, the goal's larger side minus its smaller side, along a variable or over boxes."""

from __future__ import annotations

from itertools import product

from flint import ctx

from ..boxes import Tiling
from ..calculus import continuous, defined, derivative, smooth
from ..context import Context
from ..errors import require
from ..interval import NEGATIVE, NIL, NONNEGATIVE, NONZERO, POSITIVE, RELATION, SIGNS, mirrored
from ..limits import Approach
from ..sequent import Sequent, each, fully
from ..terms import INF, TRUE, Term, rel, substitute
from .registry import is_relation, is_term, is_variable, rule

MAX_ORDER, MAX_PRECISION = 12, 4096


def is_end(node: Term) -> bool:
    """`x >= a`, `x > a`, `x <= a` or `x < a` with `a` free of x; or `x < inf` or `x > -inf`."""
    if node.op not in ("<", "<=", ">", ">=") or len(node.args) != 2 or not is_variable(node.args[0]):
        return False
    x, end = node.args
    return (node.op, end) in (("<", INF), (">", -INF)) or (is_term(end) and x.value not in end.free)


def _is_infinite(end: Term) -> bool:
    return end.args[1] in (INF, -INF)


def _side(end: Term) -> int:
    return SIGNS[end.op] & NONZERO


def _strictly(end: Term) -> list[Term]:
    return [] if _is_infinite(end) else [rel(end.args[0], RELATION[_side(end)], end.args[1])]


def segment(context: Context, end: Term) -> Context:
    """Holds at each value of x strictly between the end and the value that x has in `context`."""
    name = end.args[0].value
    far = (limit.formula(name) for limit in context.limits(name, mirrored(_side(end))))
    return context.forget(name).assume(*(part for edge in (end, *far) for part in _strictly(edge)))


def face(context: Context, name: str) -> Context:
    """Where to prove a goal that has lost a variable: without it, unless that loses a hypothesis."""
    return context.forget(name) if all(limit for _, limit in context.solved(name)) else context


def limit_at(between: Context, f: Term, end: Term) -> Term:
    """The limit of f as x tends to the end from within `between`, wherever that term is defined."""
    x, edge = end.args
    if _is_infinite(end):
        moved = 1 / x if edge is INF else -1 / x
    else:
        moved = edge + x if _side(end) == POSITIVE else edge - x
    near = between.replaced({x: moved}, rel(x, ">", 0))
    return Approach(near, x.value).limit(near.normal(substitute(f, {x.value: moved})))


def _value_at(sequent: Sequent, end: Term) -> Term | None:
    """f at a finite end, if f is continuous on its domain. It may be undefined there."""
    f, (x, edge) = sequent.fact.poly.term, end.args
    return None if _is_infinite(end) or not continuous(f, x.value) else substitute(f, {x.value: edge})


def _ends_to_approach(sequent: Sequent, *args: Term) -> list[tuple[Term, ...]]:
    """At an open, finite end a step may take the value of f or its limit. It lists those with a limit.

    The value is likelier to serve if it is evidently defined: x*log(x) at x > 0 needs the limit.
    """
    options = []
    for end in args:
        if is_end(end) and not SIGNS[end.op] & NIL and (value := _value_at(sequent, end)) is not None:
            has_value = all(part.evident for part in each(sequent.context, defined(value)))
            options.append([(), (end,)] if has_value else [(end,), ()])
    return [sum(choice, ()) for choice in product(*options)]


def _at_end(sequent: Sequent, between: Context, end: Term, signs: int, by_limit: bool) -> list[Sequent]:
    """x is on the right side of the end, and f has these signs there: in the limit, if x stays clear."""
    context, f, x = sequent.context, sequent.fact.poly.term, end.args[0]
    reached = [] if _is_infinite(end) or context.isolates(end) else fully(context, end)
    value = None if by_limit else _value_at(sequent, end)
    if value is None:
        require(not SIGNS[end.op] & NIL, "f may jump at the end")
        value = limit_at(between, f, end)
    there = face(context, x.value).note(*(c for c in defined(f) if x.value not in c.free))
    return reached + fully(there, rel(value, RELATION[signs], 0))


def _followed(
    sequent: Sequent, between: Context, ends: list[Term], slope: Term, approached: tuple[Term, ...]
) -> list[Sequent]:
    """`slope` is the inequality between a derivative and 0 that must hold between the ends."""
    f, signs = sequent.fact
    name = ends[0].args[0].value
    require(signs != NONZERO and continuous(f.term, name), "f may jump")
    require(set(approached) <= set(ends), "a limit is asked for at what is not an end")
    regular = smooth(f.term, frozenset({name}))
    # A strict slope makes the goal strict, if x stays clear of the ends.
    gains = signs == POSITIVE and not any(SIGNS[relation.op] & NIL for relation in (slope, *ends))
    wanted = NONNEGATIVE if gains else signs
    at_ends = [part for end in ends for part in _at_end(sequent, between, end, wanted, end in approached)]
    if signs == NIL:
        slope = rel(slope.args[0], "==", 0)
    return [*each(between, regular), *at_ends, Sequent(between.note(*regular), slope)]


def _monotone(sequent: Sequent, end: Term, approached: tuple[Term, ...], strict: bool) -> list[Sequent]:
    rate = derivative(sequent.fact.poly.term, end.args[0].value)
    slope = rel(rate, RELATION[_side(end) if strict else _side(end) | NIL], 0)
    return _followed(sequent, segment(sequent.context, end), [end], slope, approached)


@rule(is_end, more=is_end, choices=_ends_to_approach)
def monotone(sequent: Sequent, end: Term, *approached: Term) -> list[Sequent]:
    """f does not fall as x moves away from an end."""
    return _monotone(sequent, end, approached, strict=False)


@rule(is_end, more=is_end, choices=_ends_to_approach)
def strictly_monotone(sequent: Sequent, end: Term, *approached: Term) -> list[Sequent]:
    return _monotone(sequent, end, approached, strict=True)


def _concave(
    sequent: Sequent, low: Term, high: Term, weight: Term, approached: tuple[Term, ...], strict: bool
) -> list[Sequent]:
    x, (f, signs) = low.args[0], sequent.fact
    require(high.args[0] is x and (_side(low), _side(high)) == (POSITIVE, NEGATIVE), "those are not two ends")
    require(signs != NIL, "concavity gives no equation")
    between = sequent.context.forget(x.value).assume(*_strictly(low), *_strictly(high))
    weighted = [*fully(between, rel(weight, ">", 0)), *each(between, smooth(weight, x.free))]
    bend = rel(derivative(weight * derivative(f.term, x.value), x.value), "<" if strict else "<=", 0)
    return weighted + _followed(sequent, between, [low, high], bend, approached)


@rule(is_end, is_end, is_term, more=is_end, choices=_ends_to_approach)
def concave(sequent: Sequent, low: Term, high: Term, weight: Term, *approached: Term) -> list[Sequent]:
    """A positive weight times f' does not rise, so f rises and then falls: it is least at an end."""
    return _concave(sequent, low, high, weight, approached, strict=False)


@rule(is_end, is_end, is_term, more=is_end, choices=_ends_to_approach)
def strictly_concave(
    sequent: Sequent, low: Term, high: Term, weight: Term, *approached: Term
) -> list[Sequent]:
    return _concave(sequent, low, high, weight, approached, strict=True)


def _is_count(node: Term) -> bool:
    return node.op == "num" and is_term(node) and node.value.q == 1


def _is_cut(node: Term) -> bool:
    """`x <= c` cuts a box in two; an empty `and` leaves it whole."""
    return node is TRUE or (
        is_relation(node) and [node.op, *(a.op for a in node.args)] == ["<=", "var", "num"]
    )


@rule(_is_count, _is_count, more=_is_cut)
def boxes(sequent: Sequent, order: Term, precision: Term, *cuts: Term) -> list[Sequent]:
    """Cut the ranges of the variables, depth first, into boxes on each of which the goal is settled."""
    require(0 <= order.value <= MAX_ORDER and 32 <= precision.value <= MAX_PRECISION, "past the limits")
    with ctx.workprec(int(precision.value)):
        tiling = Tiling(sequent, int(order.value))
        waiting = [(tiling.whole, False)]
        for cut in cuts:
            require(waiting, "there are more cuts than boxes")
            left = waiting.pop()
            if cut is TRUE:
                require(tiling.unsettled(*left) is None, "the goal is not settled on one of the boxes")
                continue
            (ranges, on_face), (x, at) = tiling.unsettled(*left) or left, cut.args
            require(x.value in ranges, "a cut names no variable")
            waiting += [(half, on_face) for half in reversed(tiling.halves(ranges, x.value, at.value))]
    require(not waiting, "a box is left over")
    return []
