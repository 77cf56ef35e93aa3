"""A claim about sequences, proved by the first-order rules."""

from __future__ import annotations

from ..ball import pulse
from ..certificate import Judgement
from ..checker import VALID, paired, replay_steps
from ..errors import require
from ..firstorder import apply, obligations
from ..firstorder.leaves import LEAVES, leaf
from . import inference


@inference
def derived(judgement: Judgement) -> None:
    """The statement is defined and true wherever the hypotheses are. That may be nowhere."""
    require(judgement.verdict == VALID, "the first-order rules show only that a claim is valid")
    waiting = paired(obligations(judgement.claim), judgement.proof or ())
    while waiting:
        pulse()
        sequent, step = waiting.pop()
        if step.rule in LEAVES:
            replay_steps([leaf(step.rule, sequent, step.args)[0]], step.children)
        else:
            waiting += paired(apply(step.rule, sequent, step.args), step.children)
