"""Ranges that keep away from a corner of the domain, such as delta <= 1/2 for delta near 1."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ...kernel.asymptotics.germs import Germs
from ...kernel.asymptotics.readings import Reading
from ...kernel.context import EMPTY
from ...kernel.errors import Undecided, Undefined
from ...kernel.interval import NEGATIVE, POSITIVE
from ...kernel.terms import INF, ZERO, Term, num, rel, var


def corner_ranges(reading: Reading, path: Mapping[str, Term]) -> Iterator[tuple[Term, ...]]:
    """Hypotheses to add, if the path stays bounded and ends on an edge other than 0.

    A variable that tends to 0 or to infinity is in a regime of its own, which is no corner.
    """
    germs, context = Germs(EMPTY, reading.s.value, whole=True), reading.setting.context
    try:
        ends = {name: germs.limit(value) for name, value in path.items()}
    except (Undecided, Undefined):
        return
    if reading.approach.moving or any(
        end in (INF, -INF) or (end is ZERO and path[n].free) for n, end in ends.items()
    ):
        return
    near, far = [], []
    for name, end in sorted(ends.items(), key=lambda pair: not path[pair[0]].free):
        lows, highs = (
            [limit.value.constant for limit in context.limits(name, side) if limit.value.constant is not None]
            for side in (POSITIVE, NEGATIVE)
        )
        if end.op != "num" or end.value not in (*lows, *highs):
            continue
        op, others = (">=", highs) if end.value in lows else ("<=", lows)
        step = (others[0] - end.value) / 2 if others else 1 if op == ">=" else -1
        near.append(rel(var(name), op, num(end.value + step)))
        far.append(rel(var(name), op, num(end.value + (step * 3 / 2 if others else 2 * step))))
    yield from dict.fromkeys(filter(None, [*((one,) for one in near + far), tuple(near), tuple(far)]))
