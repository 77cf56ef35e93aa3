"""The outline of a proof. The solver knows the lemmas behind its formulas; the search fills in the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from ..kernel.certificate import Step
from ..kernel.claim import Claim, is_whole
from ..kernel.errors import Rejected, Undecided
from ..kernel.rules import apply, completed
from ..kernel.sequent import Sequent
from ..kernel.terms import Term, all_of, rel, var
from .evidence import assuming


@dataclass(frozen=True)
class Sketch:
    """One rule. `aside` outlines the proof of `fact`, or of the first case; `then` what is left after it."""

    rule: str
    args: tuple[Term, ...]
    fact: Term | None = None
    aside: Sketch | None = None
    then: Sketch | None = None

    def __call__(self, sequent: Sequent, fill: Callable[[Sequent], Step | None]) -> Step | None:
        try:
            args = completed(self.rule, sequent, self.args)
            left = apply(self.rule, sequent, args)
        except (Rejected, Undecided):
            return None
        aside = next((i for i, s in enumerate(left) if s.goal is self.fact), len(left) - 2)
        outlines = {aside: self.aside, len(left) - 1: self.then}
        steps = []
        for index, obligation in enumerate(left):
            outline = None if obligation.evident else outlines.get(index)
            if (step := outline(obligation, fill) if outline else fill(obligation)) is None:
                return None
            steps.append(step)
        return Step(self.rule, args, tuple(steps))


def lemma(claim: Claim, values: Mapping[str, Term] | None = None, by: Sketch | None = None) -> Sketch:
    """Prove a claim by itself, then use it with these terms for its variables."""
    wholes = [is_whole(var(name)) for name in claim.variables if name in claim.integers]
    equations = [rel(var(name), "==", value) for name, value in (values or {}).items()]
    return Sketch(
        "lemma", (all_of([*wholes, *claim.hypotheses]), claim.statement, *equations), claim.statement, by
    )


def concluding(claim: Claim, *facts: Term, by: Sketch | None = None) -> Sketch:
    """Derive the claim from facts already shown, with no other hypothesis in the way."""
    return lemma(assuming(claim, *facts), by=by)


def have(fact: Term, by: Sketch | None = None) -> Sketch:
    return Sketch("have", (fact,), fact, by)


def cases(test: Term, if_so: Sketch | None, if_not: Sketch | None) -> Sketch:
    return Sketch("cases", (test,), None, if_so, if_not)


def one_by_one(name: str, first: int, last: int) -> Sketch | None:
    """A case for each value of an integer from `first` to `last`, by halving."""
    if first >= last:
        return None
    middle = (first + last) // 2
    return cases(
        rel(var(name), "<=", middle), one_by_one(name, first, middle), one_by_one(name, middle + 1, last)
    )


def in_turn(steps: Iterable[Sketch]) -> Sketch | None:
    rest = None
    for step in reversed(list(steps)):
        rest = step if rest is None else replace(step, then=rest)
    return rest
