"""Integrals and series with no variables that have no value."""

from __future__ import annotations

from ..asymptotics.germs import Germs, approaching
from ..asymptotics.totals import converges
from ..calculus import derivative
from ..context import EMPTY
from ..errors import Undefined
from ..ground import holds
from ..terms import INF, Term, make, rel, substitute


def fault_near(node: Term, point: Term, side: int) -> str:
    """What spoils it on one side of a point of its range: "diverges", "undefined" or "".

    Raises `Undecided` if it cannot tell.
    """
    body, x, low, high = node.args
    if node.free or point.free or not _is_within(node.op, low, high, point, side):
        return ""
    place = approaching(point, side, x)
    germs = Germs(EMPTY, x.value, whole=node.op == "sum")
    try:
        return (
            ""
            if converges(germs, substitute(body, {x.value: place}) * derivative(place, x.value), node.op)
            else "diverges"
        )
    except Undefined:
        return "undefined"


def _is_within(op: str, low: Term, high: Term, point: Term, side: int) -> bool:
    if point in (INF, -INF):
        return point in (low, high) and (op == "integral" or (point is INF and high is INF))
    if op != "integral" or side not in (1, -1):
        return False

    def is_between(a: Term, b: Term) -> bool:
        above = [] if a is -INF else [rel(a, "<=" if side > 0 else "<", point)]
        below = [] if b is INF else [rel(point, "<" if side > 0 else "<=", b)]
        return (
            a is not INF
            and b is not -INF
            and bool(holds(make("and", rel(point, "==", point), *above, *below)))
        )

    return is_between(low, high) or is_between(high, low)
