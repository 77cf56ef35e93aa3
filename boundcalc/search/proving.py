"""The way to `proved` and `vacuous`: a proof, and for the first a point that meets the hypotheses."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from ..kernel.certificate import Step
from ..kernel.checker import obligations
from ..kernel.ground import holds
from ..kernel.interval import NIL
from ..kernel.sequent import Sequent
from ..kernel.terms import FALSE, rel, var
from .engine.graph import FAILURES
from .engine.prover import Guide, Prover
from .inquiry import Inquiry, Task, guarded
from .refute.hunt import Hunt
from .refute.witness import Point


def proving(inquiry: Inquiry, guide: Guide | None) -> Task:
    points = admissible_points(inquiry)
    point = next((p for p in islice(points, 4) if p is not None), None)
    if point is None:
        empty = Prover(inquiry.graph, obligations("vacuous", inquiry.claim, {})).slices()
        for turn, proof in enumerate(guarded(empty)):
            yield None if proof is None else inquiry.checked("vacuous", {}, proof)
            if turn % 4 == 3 and (point := next(points, None)) is not None:
                break
    inquiry.prover = prover = Prover(inquiry.graph, obligations("proved", inquiry.claim, {}))
    if guide and not (main := prover.roots[-1]).proof:
        main.proof = guide(main.goal.sequent, partial(_fill, inquiry))
        if not main.proof:
            return
    for proof in prover.slices():
        if proof is None:
            yield None
            continue
        inquiry.unwitnessed = point is None
        for found in points if point is None else [point]:
            yield None if found is None else inquiry.checked("proved", found, proof)


def _fill(inquiry: Inquiry, sequent: Sequent) -> Step | None:
    for proof in Prover(inquiry.graph, [sequent]).slices():
        if proof:
            return proof[0]
        inquiry.spend()
    return None


def admissible_points(inquiry: Inquiry) -> Iterator[Point | None]:
    """None stands for a slice of work that found no point."""
    for point in guarded(_candidates(inquiry)):
        with suppress(*FAILURES):
            yield point if point is not None and holds(inquiry.claim.admissible(point)) else None


def _candidates(inquiry: Inquiry) -> Iterator[Point | None]:
    yield inquiry.hunt.short.first_admissible()
    claim, context = replace(inquiry.claim, statement=FALSE), inquiry.hunt.context
    names = inquiry.claim.variables
    # An equation such as a^2 = 3 gives a variable only once its sign is chosen.
    unsolved = [
        name for name in names if any(fact.signs == NIL and not limit for fact, limit in context.solved(name))
    ]
    for op in (">=", "<=") if unsolved else ():
        for chosen in dict.fromkeys([tuple(unsolved), *((name,) for name in unsolved)]):
            if not (place := context.assume(*(rel(var(name), op, 0) for name in chosen))).absurd:
                yield from Hunt(claim, place, names).slices(quick=True)
    yield from Hunt(claim, names=names).slices()
