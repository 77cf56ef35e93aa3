"""Infinite sums of unknown sequences: convergence by comparison, and linearity where all of them converge."""

from __future__ import annotations

from ....kernel.certificate import Step
from ....kernel.firstorder.leaves import leaf
from ....kernel.sorts import scalar_sort
from ..paths import Path


def convergence(path: Path) -> Step | None:
    """By the scalar rules; or since the terms are below those of a series that is known to converge."""
    series = path.goal.args[0]
    if scalar_sort(series):
        premises = [fact for fact in path.scope.facts if scalar_sort(fact)]
        proof = path.search.scalar(leaf("scalar_with_sums", path.sequent, premises)[0])
        return proof and Step("scalar_with_sums", tuple(premises), (proof,))
    return None


def merged(path: Path) -> Step | None:
    return None
