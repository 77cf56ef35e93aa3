"""The rule that follows `f`, the goal's larger side minus its smaller side, by its Taylor series."""

from __future__ import annotations

from flint import arb, ctx

from ..calculus import derivative
from ..context import EMPTY
from ..errors import require
from ..interval import LINE, NEGATIVE, NONNEGATIVE, POSITIVE, RELATION, Interval, above, below, meet
from ..sequent import Sequent, fully
from ..terms import TRUE, Term, rel, substitute
from .analysis import MAX_PRECISION
from .registry import is_definition, is_term, rule

MAX_ORDER = 40


def _is_number(node: Term) -> bool:
    return node.op == "num" and is_term(node)


def _is_whole(node: Term) -> bool:
    return _is_number(node) and node.value.q == 1


def _is_cut(node: Term) -> bool:
    return node is TRUE or _is_number(node)


def halves(piece: Interval, at: Term) -> list[Interval]:
    """The parts of an interval up to a number, and from it on."""
    ball = arb(at.value)
    sides = Interval(LINE.low, above(ball), low_open=True), Interval(below(ball), LINE.high, high_open=True)
    return [meet(piece, side) for side in sides]


@rule(is_definition, _is_whole, _is_whole, _is_whole, _is_whole, more=_is_cut)
def taylor(
    sequent: Sequent, contact: Term, multiplicity: Term, sign: Term, order: Term, precision: Term, *cuts: Term
) -> list[Sequent]:
    """f is (x - a)^m * g, for the contact `x == a`, and g has the sign of `sign` all over the range of x.

    The range is cut at the numbers given, depth first; an empty `and` leaves a piece whole. On each piece a
    Taylor polynomial of this order and its remainder show the sign. With m = 0, a plays no part.
    """
    from ..taylor import Quotient

    context, (f, signs), (x, a) = sequent.context, sequent.fact, contact.args
    require(f.free == x.free and not a.free, "f is not a function of that one variable")
    require(signs in (POSITIVE, NONNEGATIVE) and abs(sign.value) == 1, "that is not an inequality's sign")
    require(0 <= multiplicity.value <= MAX_ORDER and 0 < order.value <= MAX_ORDER, "past the limits")
    require(32 <= precision.value <= MAX_PRECISION, "past the limits")
    waiting = [context.ranges.get(x.value, LINE)]
    require(waiting[0].bounded, "the range is not bounded")
    with ctx.workprec(int(precision.value)):
        g = Quotient(f.term, x.value, a, int(multiplicity.value), int(order.value))
        for cut in cuts:
            require(waiting, "there are more cuts than pieces")
            piece = waiting.pop()
            if cut is not TRUE:
                waiting += reversed(halves(piece, cut))
            elif not piece.empty:
                require(g.signs(piece) == (POSITIVE if sign.value > 0 else NEGATIVE), "a piece is unsettled")
    require(not waiting, "a piece is left over")
    return vanishing(sequent, contact, multiplicity, sign)


def vanishing(sequent: Sequent, contact: Term, multiplicity: Term, sign: Term) -> list[Sequent]:
    """The first m derivatives of f vanish at a, and (x - a)^m has the sign that the goal needs."""
    context, (f, signs), (x, a) = sequent.context, sequent.fact, contact.args
    zeros, rate = [], f.term
    for _ in range(int(multiplicity.value)):
        zeros.append(rel(substitute(rate, {x.value: a}), "==", 0))
        rate = EMPTY.normal(derivative(rate, x.value)).term
    factor = sign * (x - a) ** multiplicity if multiplicity.value else sign
    return [*fully(EMPTY, *zeros), *fully(context, rel(factor, RELATION[signs], 0))]
