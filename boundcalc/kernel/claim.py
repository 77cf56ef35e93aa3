"""What a user asks about: a statement, its hypotheses, and which variables are integers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from .lazy import lazy
from .operators import OPERATORS
from .terms import Term, all_of, make, rel, stem, substitute, subterms, var


@dataclass(frozen=True)
class Claim:
    """At every point where all hypotheses are defined and true, the statement is defined and true.

    The statement and each hypothesis is a relation, or an `and` or `or` of them. A chain is an `and`.
    An `or` holds where one of its branches is defined and true.
    """

    statement: Term
    hypotheses: tuple[Term, ...] = ()
    integers: frozenset[str] = frozenset()
    # Each of these names a variable, or every member of a sequence by its `stem`.
    random: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    constants: frozenset[str] = frozenset()  # what the constant of an order may depend on

    @lazy
    def theories(self) -> frozenset[str]:
        """Those that it uses beyond the scalar one. A maximum over a real interval is an optimum."""
        found = {"probability"} if self.random else set()
        found |= {"vectors"} if self.vectors else set()
        for node in subterms(make("and", self.statement, *self.hypotheses), inside_binders=True):
            if node.op in ("maximum", "minimum", "supremum", "infimum"):
                found.add("optima" if node.args[2].op in ("open", "closed") else "sequences")
            elif node.op in OPERATORS:
                found.add(OPERATORS[node.op].theory)
        return frozenset(found - {"scalar", "proofs"})

    @lazy
    def stems(self) -> frozenset[str]:
        """Those of its sequences, functions and opaque terms."""
        nodes = subterms(make("and", self.statement, *self.hypotheses), inside_binders=True)
        return frozenset(stem(node) for node in nodes if node.op == "symbol")

    @property
    def names(self) -> frozenset[str]:
        return self.stems.union(self.variables)

    @property
    def variables(self) -> list[str]:
        return sorted(self.statement.free.union(*(h.free for h in self.hypotheses)))

    def admissible(self, point: Mapping[str, Term]) -> Term:
        """The formula that says that `point` meets the hypotheses and is whole where it must be."""
        whole = [is_whole(var(name)) for name in sorted(self.integers & set(point))]
        return substitute(all_of([*whole, *self.hypotheses]), point)


def is_whole(term: Term) -> Term:
    return rel(make("floor", term), "==", term)
