"""Which hypotheses a proved claim needs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..kernel.certificate import Certificate
from ..kernel.claim import Claim, is_whole
from ..kernel.terms import Term, conjuncts, var
from ..report.claims import as_problem, listing, uninterpreted
from ..report.model import Block, Line, Paragraph, Report, Styled, Table, Tone
from ..report.result import Result
from ..report.verdicts import witness_line, witness_of
from ..search import Budget, Outcome, decide
from ..syntax import Formula

_STANDING = {"proved": "droppable", "refuted": "needed", "undefined": "needed"}
_TONES: dict[str, Tone] = {"droppable": "good", "needed": "strong", "unknown": "warn"}


class Hypothesis(NamedTuple):
    """One hypothesis, and what becomes of the claim without it and with all the others."""

    hypothesis: Formula
    standing: str  # needed, droppable or unknown
    witness: dict[str, Formula] | None  # where the claim then fails or is undefined


@dataclass(frozen=True, repr=False, eq=False)
class Hypotheses(Result):
    """For each hypothesis, whether it can be dropped. Each half of `0 < x < 1` counts as one.

    >>> import boundcalc as bc
    >>> result = bc.check("log(1 + x) <= x", where="-1 < x < 5").hypotheses()
    >>> [(row.hypothesis, row.standing) for row in result.rows]
    [(-1 < x, 'needed'), (x < 5, 'droppable')]
    """

    claim: Claim
    outcomes: Mapping[Term, Outcome]  # of the claim without each hypothesis
    together: tuple[Term, ...]
    weakest: Outcome | None  # of the claim without all of `together`

    @property
    def rows(self) -> list[Hypothesis]:
        return [
            Hypothesis(
                Formula(hypothesis),
                _STANDING.get(outcome.verdict, "unknown"),
                None if (found := witness_of(outcome)) is None else {n: Formula(v) for n, v in found.items()},
            )
            for hypothesis, outcome in self.outcomes.items()
        ]

    @property
    def droppable_together(self) -> list[Formula]:
        """Hypotheses without all of which the claim is proved. Each of two may be droppable, but not both."""
        return list(map(Formula, self.together))

    @property
    def certificate(self) -> Certificate | None:
        """A judgement for each row that is not unknown, and one for those dropped together."""
        outcomes = [*self.outcomes.values(), *([self.weakest] if self.weakest and self.together[1:] else [])]
        judgements = tuple(outcome.judgement for outcome in outcomes if outcome.judgement is not None)
        return Certificate(judgements) if judgements else None

    def report(self) -> Report:
        rows = self.rows
        if not rows:
            return Report([self.claim.statement, " has no hypotheses"])
        lines: list[list[Line]] = [
            [hypothesis, Styled(row.standing, _TONES[row.standing]), _without_it(outcome)]
            for row, (hypothesis, outcome) in zip(rows, self.outcomes.items(), strict=True)
        ]
        blocks: list[Block] = [Table(["hypothesis", "is", "without it"], lines)]
        if sum(row.standing == "droppable" for row in rows) > 1:
            all_at_once = [listing(self.together), " can be dropped together."]
            only_one: Line = ["Once ", self.together[0], " is dropped, no other was proved droppable."]
            blocks.append(Paragraph(all_at_once if self.together[1:] else only_one))
        return Report(["Hypotheses of ", self.claim.statement], blocks)

    def record(self) -> Mapping[str, Any]:
        return {"hypotheses": [row._asdict() for row in self.rows], "droppable_together": self.together}


def _without_it(outcome: Outcome) -> Line:
    if outcome.witness is None:
        return "still proved" if outcome.verdict == "proved" else "neither proved nor refuted"
    failure = "does not follow" if uninterpreted(as_problem(outcome.claim)) else "false"
    place = witness_line(outcome)
    return [failure if outcome.verdict == "refuted" else "undefined", " at " * bool(place), place]


def needed_hypotheses(claim: Claim, timeout: float = 10.0) -> Hypotheses:
    """Check the claim without each hypothesis in turn, all within `timeout` seconds."""
    parts = [part for hypothesis in claim.hypotheses for part in conjuncts(hypothesis)]
    whole = [is_whole(var(name)) for name in sorted(claim.integers & set(claim.variables))]
    parts = list(dict.fromkeys([*parts, *whole]))
    budget = Budget(timeout)

    def without(dropped: Sequence[Term], checks_left: int) -> Outcome:
        weaker = replace(claim, hypotheses=tuple(part for part in parts if part not in [*dropped, *whole]))
        gone = set(claim.variables) - set(weaker.variables)
        integers = frozenset(name for name in claim.integers - gone if is_whole(var(name)) not in dropped)
        return decide(replace(weaker, integers=integers), budget.share(1 / checks_left))

    outcomes = {part: without([part], len(parts) - place + 1) for place, part in enumerate(parts)}
    droppable = [part for part in parts if outcomes[part].verdict == "proved"]
    together, weakest = droppable[:1], outcomes[droppable[0]] if droppable else None
    for place, part in enumerate(droppable[1:], 1):
        if (outcome := without([*together, part], len(droppable) - place)).verdict == "proved":
            together, weakest = [*together, part], outcome
    return Hypotheses(claim, outcomes, tuple(together), weakest)
