"""The ways to `refuted` and `undefined`: a point where the statement fails, or has no value."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from ..kernel.calculus import defined
from ..kernel.checker import obligations
from ..kernel.context import Context
from ..kernel.ground import holds
from ..kernel.sequent import Sequent
from ..kernel.terms import INF, PI, RELATIONS, Term, all_of, make, negate, rel, substitute, subterms
from .engine.goal import factors_of
from .engine.prover import Prover
from .inquiry import Inquiry, Task, guarded
from .proving import admissible_points
from .refute.hunt import Hunt
from .refute.minima import at_minima
from .refute.witness import Point


def refuting(inquiry: Inquiry, quick: bool) -> Task:
    tried: list[Point] = []
    for count, point in enumerate(inquiry.hunt.slices(quick=quick)):
        if point is not None and point not in tried:
            tried.append(point)
            yield from guarded(_refuted_at(inquiry, point))
        yield None
        if count == 4 and not quick:
            for point in guarded(at_minima(inquiry.hunt)):
                yield None if point is None else inquiry.checked("refuted", point)
        if count == 12:
            yield from _at_zeros(inquiry)
    if not quick and any(n.op == "sum" and n.args[3] is INF for n in subterms(inquiry.claim.statement)):
        for point in islice(filter(None, admissible_points(inquiry)), 5):
            if point not in tried:
                tried.append(point)
                yield from guarded(_refuted_at(inquiry, point))


def _refuted_at(inquiry: Inquiry, point: Point) -> Task:
    """Where evaluation cannot tell, as for most infinite sums, the failure is proved."""
    yield inquiry.checked("refuted", point)
    if holds(substitute(inquiry.claim.statement, point)) is None:
        prover = Prover(inquiry.graph, obligations("refuted", inquiry.claim, point))
        for proof in islice(guarded(prover.slices()), 300):
            yield None if proof is None else inquiry.checked("refuted", point, proof)


def _at_zeros(inquiry: Inquiry) -> Task:
    """Samples miss an equality, a lone admissible point and a narrow dip: places where a term vanishes."""
    claim = inquiry.claim
    edges = [node for node in subterms(claim.statement) if node.op in ("<", ">", "!=")]
    edges += [
        node for node in subterms(all_of(claim.hypotheses)) if node.op in ("<=", ">=") and node.size > 5
    ]
    sums = [rel(node, "==", 0) for node in subterms(claim.statement) if node.op == "add" and node.free]
    context = inquiry.hunt.context
    places = chain(
        *(guarded(_failing_places(context, make("!=", *tie.args))) for tie in edges[:4]),
        (place for zero in sums[:8] if not (place := context.assume(zero)).absurd),
    )
    for place in islice(places, 16):
        for point in guarded(Hunt(claim, place).slices(quick=True)):
            yield None if point is None else inquiry.checked("refuted", point)


def undefining(inquiry: Inquiry) -> Task:
    """Leaves its find in `inquiry.undefined`, since a refutation would be the better verdict."""
    claim = inquiry.claim
    for quick in (True, False):
        for condition in defined(claim.statement):
            context = inquiry.hunt.context
            while condition.op == "forall":
                context, condition, _ = context.within(condition)
            proof = inquiry.graph.node(Sequent(context, condition)).proof
            if proof or condition.op not in (*RELATIONS, "or"):
                continue
            broken = replace(claim, statement=condition)
            for place in guarded(_failing_places(context, condition)):
                for point in islice(guarded(Hunt(broken, place, claim.variables).slices(quick=quick)), 40):
                    inquiry.undefined = None if point is None else inquiry.checked("undefined", point)
                    if inquiry.undefined:
                        return
                    yield None


def _failing_places(context: Context, condition: Term) -> Iterator[Context]:
    """Where a condition fails. Sampling never lands on a zero, so each factor is solved for by itself."""
    if condition.op != "!=" or not context.fact(condition).poly:
        yield context.assume(negate(condition))
        return
    for part in factors_of(context.fact(condition).poly):
        zeros = [rel(part.term, "==", 0)]
        if part.term.op in ("sin", "cos"):
            quarters = range(-4 + (part.term.op == "cos"), 9, 2)
            zeros = [rel(part.term.args[0], "==", quarter * PI / 2) for quarter in quarters]
        yield from (place for zero in zeros if not (place := context.assume(zero)).absurd)
