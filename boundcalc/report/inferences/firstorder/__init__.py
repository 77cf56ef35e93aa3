"""A first-order proof in words. Line 1.2 proves something that line 1 cites, under what line 1 supposes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....kernel.firstorder import obligations
from ...model import Items, Line
from .notation import Spelling
from .tasks import Task
from .telling import Teller

if TYPE_CHECKING:
    from ....kernel.certificate import Judgement
    from ....kernel.meaning import Lowered
    from ....search import Outcome
    from ....syntax import Problem


def evidence(problem: Problem, outcome: Outcome) -> list[tuple[str, Line]]:
    return []


def outline(judgement: Judgement, lowered: Lowered | None = None) -> Items:
    """With `lowered`, the sums that stand for expectations, norms and inner products are written as those."""
    *needs, main = map(Task, obligations(judgement.claim), judgement.proof or ())
    teller = Teller("1", Spelling(judgement.claim, lowered))
    teller.begin(main)
    passages = list(teller.passage.with_cited())
    if needs := [need for need in needs if not need.is_plain]:
        teller = Teller("2", teller.spelt)
        teller.say("both sides have a value, since ", teller.listed(needs))
        passages += teller.passage.with_cited()
    return Items([each.sentences for each in passages], [f"{each.number}." for each in passages])
