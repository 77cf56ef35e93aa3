"""The outline of a proof for a template, such as a bound on every N at which some relation fails.

The worst case is where the implicit hypothesis is tight, so the claim moves to that face. There it is sharp
at one value of the integer, and has room on either side.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice

from ...kernel.claim import Claim
from ...kernel.context import assuming as context_of
from ...kernel.errors import Rejected, Undecided
from ...kernel.interval import RELATION
from ...kernel.rules import apply
from ...kernel.sequent import Sequent
from ...kernel.terms import Term, all_of, conjuncts, fresh, negate, rel, substitute, var
from ...numerics.space import WIDE, Space, ends_of, truths
from ...search.engine.goal import Plan
from ...search.outlines import cases, in_turn, lemma
from ...search.questions import assuming

_MOST_LISTED = 12  # small integers that are proved one by one


def template_outline(claim: Claim, extremum: Mapping[str, float]) -> Plan | None:
    """None unless, at the claim's extremum, one integer and one real lie inside their ranges."""
    ends = ends_of(claim.hypotheses)
    at_an_end = {name for (name, _), end in ends.items() if extremum.get(name) == float(end.number)}
    inside = [name for name in claim.variables if name not in at_an_end]
    whole = [name for name in inside if name in claim.integers and (name, -1) in ends]
    real = [name for name in inside if name not in claim.integers]
    if len(whole) != 1 or len(real) != 1 or not abs(extremum[whole[0]]) < 1e6:
        return None
    solved = context_of(claim.hypotheses, claim.integers).solved(real[0])
    limits = [limit for _, limit in solved if limit and limit.value.free]
    if len(limits) != 1:
        return None
    n, worst, edge = var(whole[0]), int(extremum[whole[0]]), fresh("edge", claim.variables)
    hypotheses = [h for h in conjuncts(all_of(claim.hypotheses)) if real[0] not in h.free or len(h.free) == 1]
    reaching = rel(var(real[0]), RELATION[limits[0].signs], edge)
    at_edge = substitute(claim.statement, {real[0]: edge})
    moving = Claim(claim.statement, (*hypotheses, reaching), claim.integers)

    first = int(ends[whole[0], -1].number.floor())
    starts = (
        k
        for k in range(first, first + _MOST_LISTED)
        if _seems_monotone(assuming(moving, rel(n, ">=", k)), reaching)
    )
    for start in islice(starts, 1):
        values: dict[str, Term] = {edge.value: limits[0].value.term}
        others = tuple(h for h in hypotheses if real[0] not in h.free)
        face = Claim(substitute(at_edge, values), (*others, rel(n, ">=", start)), claim.integers)
        around = cases(rel(n, "<", worst), None, cases(rel(n, ">", worst), None, None))
        sliding = Plan("reduce", (), (Plan("monotone", (reaching,)),))
        outline = in_turn(
            [lemma(face, by=around), lemma(assuming(moving, rel(n, ">=", start), at_edge), values, sliding)]
        )
        for k in reversed(range(first, start)):
            outline = cases(rel(n, "<=", k), None, outline)
        return outline
    return None


def _seems_monotone(claim: Claim, reaching: Term) -> bool:
    """Whether the statement, cleared of denominators, only gains as the variable moves in from the edge."""
    try:
        (cleared,) = apply(
            "reduce", Sequent(context_of(claim.hypotheses, claim.integers), claim.statement), ()
        )
        slope = apply("monotone", cleared, (reaching,))[-1].goal
    except (Rejected, Undecided):
        return False
    points = Space(claim.variables, claim.hypotheses, claim.integers).sample(4000, WIDE)
    return not truths(negate(slope), points).any()
