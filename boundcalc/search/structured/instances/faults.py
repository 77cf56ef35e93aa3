"""Which part of a statement is undefined in an instance."""

from __future__ import annotations

from contextlib import suppress

from ....kernel.certificate import Judgement
from ....kernel.claim import is_whole
from ....kernel.errors import Undecided, Undefined
from ....kernel.functions import FUNCTIONS, domain
from ....kernel.instances.evaluation import Evaluation
from ....kernel.instances.instance import Instance
from ....kernel.instances.opening import opened
from ....kernel.instances.unrolling import Place
from ....kernel.terms import BINDERS, Term, all_of, make, rel, substitute


class _Watching(Evaluation):
    """Arguments are written out before the term that uses them, so the first fault is an innermost one."""

    fault: tuple[Term, Term] | None = None

    def at(self, node: Term, place: Place) -> Term:
        result = super().at(node, place)
        if self.fault is None and node.op in (*FUNCTIONS, "div", "pow", *BINDERS) and node.op != "forall":
            try:
                self.settled(self.equal(result, result))
            except Undefined:
                culprit = substitute(node, place.indices)
                self.fault = culprit, _needs(culprit)
        return result


def fault_of(judgement: Judgement) -> tuple[Term, Term] | None:
    """The subterm that has no value, and the condition that it lacks."""
    claim = opened(judgement.claim)
    evaluation = _Watching(claim, judgement.point, Instance.read(judgement.evidence))
    with suppress(Undecided, Undefined):
        evaluation.surely(claim.statement)
    return evaluation.fault


def _needs(node: Term) -> Term:
    if node.op not in BINDERS:
        return domain(node)
    low, high = node.args[2:]
    if low.op == "set":
        return rel(make("size", low), ">=", 1)
    whole = [is_whole(limit) for limit in (low, high) if limit.op not in ("num", "inf")]
    return all_of(whole + ([rel(low, "<=", high)] if node.op in ("maximum", "minimum") else []))
