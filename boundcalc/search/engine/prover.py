"""Proving a list of sequents, a piece at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...kernel.certificate import Step
from ...kernel.sequent import Sequent
from .graph import Graph

_NODES_PER_SLICE = 800  # a step on long formulas counts as several slices, so that work stays near time

Fill = Callable[[Sequent], Step | None]
# Proves a sequent by applying rules of its own choice, and hands what they leave to the search.
Guide = Callable[[Sequent, Fill], Step | None]


class Prover:
    def __init__(self, graph: Graph, sequents: list[Sequent]) -> None:
        self.graph = graph
        self.roots = [graph.node(sequent) for sequent in sequents]

    def slices(self) -> Iterator[tuple[Step, ...] | None]:
        """Yields None after each piece of work, and then the proofs if it finds them."""
        for root in self.roots:
            while root.proof is None:
                if any(node.dead for node in self.roots):
                    return
                before = self.graph.handled
                self.graph.advance(root)
                yield from [None] * (
                    1 + (root.proof is None) * (self.graph.handled - before) // _NODES_PER_SLICE
                )
        yield tuple(root.proof for root in self.roots if root.proof)
