"""For an unknown verdict: which parts of the domain are settled, and which are left."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from flint import ctx

from ..kernel.ball import rational
from ..kernel.boxes import Ranges, Tiling
from ..kernel.interval import hull
from ..kernel.sequent import Sequent
from ..kernel.terms import Term, all_of, negate, num, rel, var
from .engine.graph import Applied, Node
from .engine.tiles import SLICE, next_cut

Regions = tuple[list[Term], list[Term]]  # settled, left
_BOXES = 180


def by_cases(root: Node) -> Regions:
    """From the case splits of the most advanced attempt at a proof."""
    found = _cases(root, [])
    settled = [region for region, done in found if done]
    return settled, [region for region, done in found if not done] if settled else []


def _cases(part: Node | Applied, tests: list[Term], depth: int = 6) -> list[tuple[Term, bool]]:
    here = all_of(tests)
    if isinstance(part, Node):
        if part.proof or not depth:
            return [(here, bool(part.proof))]
        surveys = [_cases(o.applied, tests, depth - 1) for o in part.options or () if o.applied]
        return max(surveys, key=lambda s: sum(done for _, done in s) / len(s), default=[(here, False)])
    if all(node.proof for node in part.leaves()):
        return [(here, True)]
    if part.plan.rule == "cases" and all(isinstance(p, Node) and p.proof for p in part.parts[:-2]):
        sides = zip(part.parts[-2:], (part.plan.args[0], negate(part.plan.args[0])), strict=True)
        return [region for branch, test in sides for region in _cases(branch, [*tests, test], depth)]
    return _cases(part.parts[0], tests, depth) if part.plan.rule == "reduce" else [(here, False)]


def by_boxes(sequent: Sequent) -> Iterator[Regions | None]:
    """From a few rounds of cutting the domain evenly. Yields None after each slice of work."""
    with ctx.workprec(128):
        tiling = Tiling(sequent, 2)
    waiting: deque[Ranges] = deque([tiling.whole])
    stuck: list[Ranges] = []
    for count in range(_BOXES):
        if not waiting:
            break
        with ctx.workprec(128):
            ranges = waiting.popleft()
            if tiling.unsettled(ranges, False) is not None:
                cut = next_cut(tiling, ranges)
                waiting += tiling.halves(ranges, *cut) if cut else []
                stuck += [] if cut else [ranges]
        if count % SLICE == 0:
            yield None
    left = [_described(box, tiling.whole) for box in _merged([*waiting, *stuck])]
    if left and all(region.args for region in left):
        yield [all_of(map(negate, left))], left


def _merged(boxes: list[Ranges]) -> list[Ranges]:
    """Boxes that touch are replaced by one that holds them both."""
    groups: list[Ranges] = []
    for box in boxes:
        while near := next((g for g in groups if _touch(g, box)), None):
            groups.remove(near)
            box = {name: hull(span, near[name]) for name, span in box.items()}
        groups.append(box)
    return groups


def _touch(a: Ranges, b: Ranges) -> bool:
    return all(a[name].low <= b[name].high and b[name].low <= a[name].high for name in a)


def _described(box: Ranges, whole: Ranges) -> Term:
    return all_of(
        rel(var(name), op, num(rational(span[side])))
        for name, span in box.items()
        for side, op in ((0, ">="), (1, "<="))
        if span[side] != whole[name][side]
    )
