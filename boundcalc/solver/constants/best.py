"""The best value of a constant.

`edge` finds a place at which the claim turns from false to true. That is the best value only once
`exchange` has proved that no value beyond it works.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ...kernel.claim import Claim
from ...kernel.terms import Term, rel, var
from ...search import Budget, decide
from ...search.budget import OutOfBudget
from ...search.questions import on_the_clock
from ...syntax import plain
from .answer import Best
from .edge import edge
from .exchange import any_that_works
from .trial import by_trial

_OPPOSITE = {"smallest": "largest", "largest": "smallest"}
_MOST_STRETCHES = 4  # of values that work, passed on the way to the best one


def best(claim: Claim, name: str, *, find: str | None = None, digits: int = 11, budget: Budget) -> Best:
    """With no `find`, the direction is the one in which counterexamples run out.

    >>> from boundcalc.syntax import read_problem
    >>> best(read_problem("x*(1 - x) <= c").claim, "c", budget=Budget()).safe
    1/4
    """
    if claim.theories:
        return by_trial(claim, name, find, digits, budget)
    with suppress(OutOfBudget), on_the_clock(budget):
        return _Search(claim, name, digits, budget).best(find)
    return Best("unknown", find or "smallest", reason="the time ran out")


class _Search:
    def __init__(self, claim: Claim, name: str, digits: int, budget: Budget) -> None:
        self.claim, self.name, self.digits, self.budget = claim, name, digits, budget

    def best(self, find: str | None) -> Best:
        found = self._edge(find)
        if found.holds is None and found.estimate is None:
            return self._from_inside(find, found)
        return self._outermost(found)

    def _edge(self, find: str | None, *within: Term) -> Best:
        return edge(self.claim, self.name, find, within, self.digits, self.budget.share(0.85))

    def _up_to(self, value: Term, find: str) -> Term:
        """The constant is this value, or a better one."""
        return rel(var(self.name), "<=" if find == "smallest" else ">=", value)

    def _from_inside(self, find: str | None, edgeless: Best) -> Best:
        """The claim holds at neither far end, or at both. Look for a value that works, and go from there."""
        inside = any_that_works(self.claim, self.name, (), (), self.budget.share(0.3))
        if inside is None or inside.value is None:
            return self._everywhere() or edgeless
        sides = [find] if find else list(_OPPOSITE)
        for direction in sides:
            found = self._outermost(self._edge(direction, self._up_to(inside.value, direction)))
            if found.holds is not None:
                opposite = _OPPOSITE[direction]
                return _with_other_end(found, self._edge(opposite, self._up_to(inside.value, opposite)))
        reason = f"it is proved at exactly {self.name} = {plain(inside.value)}, but no best value was found"
        return self._everywhere() or replace(
            edgeless, also=inside.value, judgements=(inside.judgement,), reason=reason
        )

    def _everywhere(self) -> Best | None:
        outcome = decide(self.claim, self.budget.share(0.5))
        if outcome.judgement is None or outcome.verdict not in ("proved", "vacuous"):
            return None
        reason = "every admissible value will do" if outcome.verdict == "proved" else "no point is admissible"
        return Best("none", judgements=(outcome.judgement,), reason=reason)

    def _outermost(self, found: Best) -> Best:
        """Move on to each better value that works, until none is proved to be left."""
        for _ in range(_MOST_STRETCHES):
            if found.status != "solved" or found.fails is None:
                return found
            find, beyond = found.find, self._up_to(found.fails, found.find)
            better = any_that_works(self.claim, self.name, [beyond], [found.witness], self.budget.share(0.4))
            if better is None:
                break
            judgements = (*found.judgements, better.judgement)
            if better.value is None:
                return replace(found, judgements=judgements)
            further = self._edge(find, self._up_to(better.value, find))
            if further.holds is None:
                reason = f"a {find[:-3]}er value works too; a hypothesis on {self.name} can pick one range"
                found = replace(
                    found, status="unknown", also=better.value, judgements=judgements, reason=reason
                )
                back = self._up_to(better.value, _OPPOSITE[find])
                return _with_other_end(found, self._edge(_OPPOSITE[find], back, beyond))
            found = further
        return replace(
            found, status="unknown", reason=f"it is not proved that no {found.find[:-3]}er value works"
        )


def _with_other_end(found: Best, other: Best) -> Best:
    if other.status != "solved":
        return found
    return replace(found, other_end=other, also=None, judgements=(*found.judgements, *other.judgements))
