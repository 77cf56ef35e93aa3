"""A claim about sequences, proved by the first-order rules."""

from __future__ import annotations

from typing import Any

from ..ball import pulse
from ..certificate import Judgement
from ..checker import VALID, paired
from ..errors import require
from ..firstorder import Sequent, apply, obligations
from ..firstorder.leaves import LEAVES, leaf
from ..rules import apply as apply_scalar
from ..terms import Term
from . import inference


@inference
def derived(judgement: Judgement) -> None:
    """The statement is defined and true wherever the hypotheses are. That may be nowhere."""
    require(judgement.verdict == VALID, "the first-order rules show only that a claim is valid")
    roots: list[Any] = obligations(judgement.claim)
    waiting = paired(roots, judgement.proof or ())
    while waiting:
        pulse()
        sequent, step = waiting.pop()
        waiting += paired(_left(step.rule, sequent, step.args), step.children)


def _left(rule: str, sequent: Any, args: tuple[Term, ...]) -> list[Any]:
    """Below a leaf, every sequent and every rule is scalar."""
    if not isinstance(sequent, Sequent):
        return apply_scalar(rule, sequent, args)
    return [leaf(rule, sequent, args)[0]] if rule in LEAVES else apply(rule, sequent, args)
