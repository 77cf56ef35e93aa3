"""Probabilities as unknown numbers, for a step that only adds up bounds on them.

Events with nothing in common can have any probabilities, so nothing is lost. A few outcomes could not give
each of them a small one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...kernel.terms import ONE, Term, make, negate, rel, subterms
from .ordinary import for_all, parts_of
from .quantities import magnitudes, members
from .rewriting import named


def are_unrelated(formulas: Sequence[Term]) -> bool:
    """Whether there are probabilities and no means, and each event has a quantity that nothing else has."""
    placed = [pair for formula in formulas for pair in parts_of(formula, (), closed="prob")]
    parts = [node for node, _ in placed]
    chances = {_of_the_event(node) for node in parts if node.op == "prob"}
    outside = frozenset().union(*(magnitudes(n) for n in parts if n.op in ("var", "apply")))
    if len(chances) < 2 or any(node.op in ("expect", "variance") for node in parts):
        return False
    own = [magnitudes(chance) - outside for chance in chances]
    is_plain = all(_is_simple(node.args[0], binders) for node, binders in placed if node.op == "prob")
    return is_plain and all(own) and all(one.isdisjoint(other) for one, other in combinations(own, 2))


def with_chances_named(node: Term) -> Term:
    if node.op == "prob":
        return _name(node) if _of_the_event(node) is node else ONE - _name(_of_the_event(node))
    return make(node.op, *map(with_chances_named, node.args)) if node.args and node.op != "apply" else node


def chance_ranges(formula: Term) -> Iterator[Term]:
    for node, binders in parts_of(formula, (), closed="prob"):
        if node.op == "prob":
            name = _name(_of_the_event(node))
            yield from (for_all(rel(name, op, end), binders) for op, end in ((">=", 0), ("<=", 1)))


def _is_simple(event: Term, binders: Sequence[Term]) -> bool:
    """Whether it is one condition, with a quantity of its own for each index. `X == k` has not."""
    indices = event.free & {binder.args[1].value for binder in binders}
    has_own = not indices or any(indices <= member.free for member in members(event))
    return has_own and not any(node.op in ("and", "or", "prob") for node in subterms(event))


def _of_the_event(chance: Term) -> Term:
    return make("prob", negate(chance.args[0]), *chance.args[1:]) if chance.args[0].op == "fails" else chance


def _name(chance: Term) -> Term:
    return named(chance, sorted(chance.free))
