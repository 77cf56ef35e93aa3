"""The sizes of an instance: the lengths of its sequences, and its outcomes, dimension and sets."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ....kernel.claim import Claim
from ....kernel.meaning.kinds import MEASURES, Kinds
from ....kernel.sorts import scalar_sort
from ....kernel.terms import BINDERS, Term, conjuncts, num, stem, subterms
from ....numerics.batch import as_float, satisfied

OUTCOMES, DIMENSION = "#outcomes", "#dimension"  # no variable has such a name, nor that of a set: "#S"

# A wish gives each size a rank: 0 for its least admissible positive value, 1 for the next, and so on.
# The negative ranks ask for the edge cases.
Wish = Mapping[str, int]
EMPTY, NEGATIVE, FRACTION = -1, -2, -3

_POSITIVE = [
    num(k) for k in (*range(1, 131), 150, 200, 256, 300, 500, 1000, 1024, *(10**k for k in range(4, 13)))
]
_EDGES = {
    EMPTY: [num(0)],
    NEGATIVE: [num(-1), num(-2)],
    FRACTION: [num(1, 2), num(3, 2), num(1, 4), num(1, 10)],
}
_CANDIDATES = [*_POSITIVE, *itertools.chain(*_EDGES.values())]
_AS_FLOATS = np.array([as_float(candidate.value) for candidate in _CANDIDATES])
_IS_WHOLE = np.array([candidate.value.q == 1 for candidate in _CANDIDATES])
_LONGEST_SUM = 300
_MOST_TRIES = 200  # of one variable's value, in looking for lengths that meet the hypotheses together


class Shape(NamedTuple):
    values: tuple[tuple[str, Term], ...]  # of the variables that are lengths or indices
    sizes: tuple[tuple[str, int], ...]  # of the outcomes, the dimension and each set


class Shapes:
    """Turns wishes into shapes. The hypotheses `near` bear on the statement, and those `far` do not."""

    def __init__(self, claim: Claim, kinds: Kinds) -> None:
        self.claim, self.kinds = claim, kinds
        self.fixed = self._lengths_and_indices()
        parts = [part for hypothesis in claim.hypotheses for part in conjuncts(hypothesis)]
        self.on_sizes = [part for part in parts if part.free.issubset(self.fixed) and scalar_sort(part)]
        names = {part: self._names(part) for part in parts if part not in self.on_sizes}
        reached = self._names(claim.statement)
        self.near: list[Term] = []
        while found := [
            part for part in names if not reached.isdisjoint(names[part] - {*self.fixed, DIMENSION})
        ]:
            self.near += found
            reached = reached.union(*map(names.pop, found))
        self.near.sort(key=parts.index)
        self.far = list(names)
        everywhere = reached.union(*names.values())
        self.counted = sorted(name for name in everywhere if name.startswith("#"))
        self.axes = [name for name in (*self.fixed, *self.counted) if name in reached]

    def _lengths_and_indices(self) -> list[str]:
        lengths: set[str] = set()
        indices: set[str] = set()
        for node in self.kinds.nodes:
            if node.op in BINDERS:
                lengths.update(*map(_outermost, node.args[2:]))
            elif node.op in ("apply", "set"):
                found = set().union(*map(_outermost, node.args[1:]))
                is_sequence = "[#" in node.args[0].value and "(#" not in node.args[0].value
                indices |= found if is_sequence else found & self.claim.integers
        free = set(self.claim.variables) - self.kinds.random - self.kinds.vectors
        return sorted(lengths & free) + sorted((indices - lengths) & free)

    def _names(self, formula: Term) -> set[str]:
        """Its variables and functions, and the sizes that it depends on."""
        names = set(formula.free)
        for node in subterms(formula, inside_binders=True):
            if node.op in ("apply", "set"):
                names.add(stem(node.args[0]))
            if node.op == "set":
                names.add(set_axis(node))
            if node.op in MEASURES:
                names.add(OUTCOMES)
        return names if names.isdisjoint(self.kinds.vectors) else names | {DIMENSION}

    def shape(self, wish: Wish, otherwise: int = 0) -> Shape | None:
        values = next(self._assignments({}, wish, otherwise, iter(range(_MOST_TRIES))), None)
        if values is None:
            return None
        sizes = []
        for name in self.counted:
            rank = wish.get(name, otherwise)
            is_empty = rank == EMPTY and name not in (OUTCOMES, DIMENSION)
            sizes.append((name, 0 if is_empty else max(rank, 0) + 1))
        return Shape(tuple(values.items()), tuple(sizes))

    def _assignments(
        self, values: dict[str, Term], wish: Wish, otherwise: int, tries: Iterator[int]
    ) -> Iterator[dict[str, Term]]:
        if len(values) == len(self.fixed):
            yield values
            return
        name = self.fixed[len(values)]
        known = {other: as_float(value.value) for other, value in values.items()} | {name: _AS_FLOATS}
        allowed = _IS_WHOLE | (name not in self.claim.integers)
        for part in self.on_sizes:
            if name in part.free and part.free.issubset(known):
                allowed = allowed & _met(part, known, name)
        for value in _by_preference(np.flatnonzero(allowed).tolist(), wish.get(name, otherwise)):
            if next(tries, None) is None:
                return
            yield from self._assignments(values | {name: value}, wish, otherwise, tries)


def _met(hypothesis: Term, known: dict[str, Any], name: str) -> Any:
    """At which candidates for that name. A sum is added up only for short lengths."""
    if all(node.op not in BINDERS for node in subterms(hypothesis)):
        return satisfied(hypothesis, known)
    is_short = _AS_FLOATS <= _LONGEST_SUM
    if any(value > _LONGEST_SUM for other, value in known.items() if other in hypothesis.free - {name}):
        return False
    return is_short & satisfied(hypothesis, known | {name: np.where(is_short, _AS_FLOATS, 1.0)})


def set_axis(named_set: Term) -> str:
    return f"#set {named_set.args[0].value}"


def _outermost(term: Term) -> set[str]:
    """The variables of a limit or an index, apart from those inside an unknown function or an interval."""
    if term.op in ("apply", "set", "open", "closed", *MEASURES, *BINDERS):
        return set()
    return set(term.free) if term.op == "var" else set().union(*map(_outermost, term.args))


def _by_preference(allowed: list[int], rank: int) -> Iterable[Term]:
    positive = [_CANDIDATES[place] for place in allowed if place < len(_POSITIVE)]
    edges = [_CANDIDATES[place] for place in allowed if place >= len(_POSITIVE)]
    if rank < 0:
        return [*(value for value in _EDGES[rank] if value in edges), *positive, *edges]
    return [*positive[rank:], *reversed(positive[:rank]), *edges]
