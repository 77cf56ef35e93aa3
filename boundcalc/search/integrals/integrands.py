"""What is known of an integrand within its range."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.context import Context, assuming
from ...kernel.integration.ranges import Range
from ...kernel.sorts import scalar_sort
from ...kernel.terms import Term, rel, replace, subterms
from ..sampling import can_sample, sampled


def inside_of(on: Range) -> Context:
    claim = on.inside()
    return assuming(filter(scalar_sort, claim.hypotheses), claim.integers.intersection(claim.variables))


def kinks_of(on: Range) -> Iterator[tuple[Term, Term, Term]]:
    """`(node, a, b)` for each node that is the larger or the smaller of a and b."""
    for node in subterms(on.body):
        if node.op in ("abs", "min", "max") and on.x.value in node.free:
            yield node, node.args[0], -node.args[0] if node.op == "abs" else node.args[1]


def on_one_branch(on: Range) -> Term:
    """The integrand, with the branch for each kink that samples show to be the only one in the range."""
    kinks, chosen = list(kinks_of(on)), {}
    samples = (
        sampled(on.inside(rel(on.body, "==", on.body)), 4, 200) if kinks and can_sample(on.body) else None
    )
    for node, *branches in kinks if samples else ():
        assert samples
        for branch in branches:
            if not samples.fails(rel(node, "==", branch)).any():
                chosen[node] = branch
    return replace(on.body, chosen)
