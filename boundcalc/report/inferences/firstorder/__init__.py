"""A first-order proof in words. Line 1.2 proves something that line 1 cites, under what line 1 supposes."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ....kernel.firstorder import obligations
from ....kernel.terms import stem
from ....syntax import plain
from ...model import Items, Line, Math, Styled, parts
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
    return _told(judgement, Spelling(judgement.claim, lowered))


def outline_without_outcomes(judgement: Judgement, lowered: Lowered) -> Items | None:
    """The proof in terms of random variables, unless some step needs the outcomes themselves."""
    assert lowered.outcomes
    index, count, weight = lowered.outcomes
    told = _told(judgement, Spelling(judgement.claim, lowered, hides_outcomes=True))
    names = "|".join(map(re.escape, (index.value, count.value, stem(weight.args[0]))))
    trace = re.compile(rf"(?<![^\W_])({names})(?![^\W_])")
    formulas = (part for part in parts(told.lines) if not isinstance(part, Styled))
    return None if any(trace.search(f.plain if isinstance(f, Math) else plain(f)) for f in formulas) else told


def _told(judgement: Judgement, spelling: Spelling) -> Items:
    *needs, main = map(Task, obligations(judgement.claim), judgement.proof or ())
    teller = Teller("1", spelling)
    teller.begin(main)
    passages = list(teller.passage.with_cited())
    if needs := [need for need in needs if not need.is_routine]:
        teller = Teller("2", teller.spelt)
        teller.say("both sides have a value, since ", teller.listed(needs))
        passages += teller.passage.with_cited()
    return Items([each.sentences for each in passages], [f"{each.number}." for each in passages])
