"""A claim about sequences, proved by the first-order rules."""

from __future__ import annotations

from ..ball import pulse
from ..certificate import Judgement, Step
from ..checker import VALID, replay_steps
from ..errors import require
from ..firstorder import Sequent, apply, obligations
from ..firstorder.leaves import LEAVES, leaf
from . import inference


@inference
def derived(judgement: Judgement) -> None:
    """The statement is defined and true wherever the hypotheses are. That may be nowhere."""
    require(judgement.verdict == VALID, "the first-order rules show only that a claim is valid")
    waiting = _paired(obligations(judgement.claim), judgement.proof or ())
    while waiting:
        pulse()
        sequent, step = waiting.pop()
        if step.rule in LEAVES:
            replay_steps([leaf(step.rule, sequent, step.args)[0]], step.children)
        else:
            waiting += _paired(apply(step.rule, sequent, step.args), step.children)


def _paired(sequents: list[Sequent], steps: tuple[Step, ...]) -> list[tuple[Sequent, Step]]:
    require(len(sequents) == len(steps), "a step has too few or too many branches")
    return list(zip(sequents, steps, strict=True))
