"""Richter's theorem needs finitely many expectations. This checks that a formula has no more."""

from __future__ import annotations

from ..terms import BINDERS, Term
from .kinds import MEASURES, Kinds, Meaningless


def check_finite(formula: Term, kinds: Kinds, *, is_statement: bool) -> None:
    """Raises `Meaningless` if an expectation depends on an index that takes infinitely many values.

    `E[X_t] <= 1 for t >= 1` is refused as a hypothesis. As a statement it is not, since it fails
    only if it fails for one t. A random range counts as infinite, because it need not be bounded.
    """
    if is_statement and formula.op == "and":
        for part in formula.args:
            check_finite(part, kinds, is_statement=True)
    elif is_statement and formula.op == "forall" and not any(map(kinds.is_random, formula.args[2:])):
        check_finite(formula.args[0], kinds, is_statement=True)
        for limit in formula.args[2:]:
            _visit(limit, frozenset(), kinds, set())
    else:
        _visit(formula, frozenset(), kinds, set())


def _visit(node: Term, endless: frozenset[str], kinds: Kinds, seen: set[tuple[Term, frozenset[str]]]) -> None:
    if not node.args or (node, endless) in seen:
        return
    seen.add((node, endless))
    if node.op in MEASURES and node.free & endless:
        raise Meaningless("it speaks of infinitely many expectations")
    inside = endless
    if node.op in BINDERS and not all(_is_finite(limit, endless, kinds) for limit in node.args[2:]):
        inside = endless | node.args[1].free
    for place, arg in enumerate(node.args):
        _visit(arg, endless if place else inside, kinds, seen)


def _is_finite(limit: Term, endless: frozenset[str], kinds: Kinds) -> bool:
    end = limit.args[0] if limit.op == "neg" else limit
    return end.op not in ("inf", "open", "closed") and not limit.free & endless and not kinds.is_random(limit)
