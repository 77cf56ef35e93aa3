"""A statement about every t fails if it fails for one, so that t is part of a counterexample."""

from __future__ import annotations

from dataclasses import replace

from ..claim import Claim
from ..meaning.kinds import Kinds
from ..terms import INF, Term, fresh, make, rel, stem, substitute


def opened(claim: Claim) -> Claim:
    """The claim with each leading `forall` of its statement made a variable, and its range a hypothesis."""
    while claim.statement.op == "forall":
        kinds = Kinds(claim)
        body, index, low, high = claim.statement.args
        if kinds.is_random(low) or kinds.is_random(high) or index.value in claim.vectors | kinds.random:
            break
        taken = {*claim.variables, *(stem(node) for node in kinds.nodes if node.op == "symbol")}
        name = fresh(index.value, taken | claim.vectors | kinds.random | claim.integers)
        is_counted = low.op not in ("set", "open", "closed")
        claim = replace(
            claim,
            statement=substitute(body, {index.value: name}),
            hypotheses=(*claim.hypotheses, *in_range(name, low, high)),
            integers=claim.integers | name.free if is_counted else claim.integers,
        )
    return claim


def in_range(index: Term, low: Term, high: Term) -> list[Term]:
    """What the limits of a binder say of its index, apart from its being whole."""
    if low.op == "set":
        return [make("member", index, low)]
    found = []
    for limit, strict, weak in ((low, ">", ">="), (high, "<", "<=")):
        end = limit.args[0] if limit.op in ("open", "closed") else limit
        if end is not INF and end is not -INF:
            found.append(rel(index, strict if limit.op == "open" else weak, end))
    return found
