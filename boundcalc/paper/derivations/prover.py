"""Checking one step with the help of those before it, and joining a chain of steps."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce

from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.errors import Rejected
from ...kernel.inferences.derivations import composed
from ...kernel.meaning.kinds import Kinds
from ...kernel.terms import ZERO, Term, make, rel
from ...search import Budget, Outcome, decide
from ...search.inquiry import accepted
from ...syntax import Problem
from .steps import CheckedStep, Concluded

_RESTRICTS = re.compile(
    r"^\S+ ?(?:[<>]|\\[lg]e|\\in\b)|(?:^|[,(] ?)(?:and |only |valid )?"
    r"(?:for(?! (?:the|example|instance)\b)|if|when(?:ever)?|unless|provided|assuming|with prob\w*|w\.p)\b",
    re.IGNORECASE,
)
_KINDS = ("integers", "random", "vectors", "constants")


def narrowed(claim: Claim) -> Claim:
    """Without the kinds of the names that it lacks, so that a scalar step stays scalar."""
    names, bound = claim.names, Kinds(claim).variables  # a `forall` may bind a vector
    kinds = {kind: getattr(claim, kind) & (names | bound if kind == "vectors" else names) for kind in _KINDS}
    return replace(claim, **kinds)


def pooled(statement: Term, claims: Sequence[Claim], more: Iterable[Term] = ()) -> Claim:
    """A statement under all that these claims assume."""
    hypotheses = dict.fromkeys([*(h for claim in claims for h in claim.hypotheses), *more])
    kinds = (frozenset[str]().union(*(getattr(claim, kind) for claim in claims)) for kind in _KINDS)
    return Claim(statement, tuple(hypotheses), *kinds)


def inferred(name: str, claim: Claim, cites: Sequence[Outcome], evidence: Sequence[Term] = ()) -> Outcome:
    """The claim as proved by an inference of `kernel.inferences.derivations`, if the checker agrees."""
    cited = tuple(outcome.judgement for outcome in cites if outcome.judgement)
    with suppress(Rejected):
        return accepted(Judgement("proved", claim, {}, None, f"derivations.{name}", tuple(evidence), cited))
    return Outcome(claim)


def unless_restricted(outcome: Outcome, remarks: Iterable[str]) -> Outcome:
    """A counterexample is none if it may break a condition in words, such as "for x large enough"."""
    remark = next(filter(_RESTRICTS.search, remarks), None)
    if remark is None or outcome.verdict not in ("refuted", "undefined"):
        return outcome
    reason = f"it fails without the condition '{remark}', which was not read; write that as a relation"
    return Outcome(outcome.claim, reason=reason)


@dataclass
class Prover:
    """Decides claims with the help of earlier steps, and remembers each answer."""

    seconds: float
    _known: dict[Claim, tuple[Outcome, float]] = field(default_factory=dict)

    def check(self, problem: Problem, earlier: Sequence[CheckedStep]) -> CheckedStep:
        """By itself; failing that, with the last step that bears on it, and then with all that do."""
        claim = problem.claim
        has_lemmas = next(_lemmas(claim, earlier), None) is not None
        outcome, seconds = self._decide(claim, self.seconds / 2 if has_lemmas else self.seconds)
        if outcome.verdict != "unknown" or not has_lemmas:
            return CheckedStep(problem, outcome, seconds)
        lemmas = list(_lemmas(claim, earlier))[::-1]
        for chosen in (lemmas[-1:], lemmas) if lemmas[1:] else (lemmas,):
            claims = [claim, *(step.problem.claim for step in chosen)]
            helped = pooled(claim.statement, claims, (step.problem.term for step in chosen))
            answer, more = self._decide(helped, self.seconds / (4 if lemmas[1:] else 2))
            seconds += more
            if answer.verdict == "proved":
                cites = [*(step.outcome for step in chosen), answer]
                answer = inferred("with_lemmas", pooled(claim.statement, claims), cites)
            if answer.verdict != "unknown":
                return CheckedStep(problem, answer, seconds, uses=tuple(step.number for step in chosen))
        return CheckedStep(problem, outcome, seconds)

    def conclude(self, chain: Sequence[CheckedStep], earlier: Sequence[CheckedStep]) -> Concluded:
        """By transitivity if possible, bridging any steps that are not proved; or else by itself."""
        if len(chain) == 1:
            return Concluded(chain[0].problem, chain[0].outcome, tuple(chain), chain[0].verdict == "proved")
        problem = _end_to_end(chain)
        for links in self._bridged(chain):
            if (outcome := self._joined(problem.claim, links)).verdict == "proved":
                return Concluded(problem, outcome, tuple(chain), len(links) == len(chain))
        outcome = unless_restricted(self.check(problem, earlier).outcome, [step.remark for step in chain])
        return Concluded(problem, outcome, tuple(chain), False)

    def _bridged(self, chain: Sequence[CheckedStep]) -> Iterator[list[Outcome]]:
        """The links, with one relation in the place of each stretch that holds all the unproved ones."""
        links = [step.outcome for step in chain]
        gaps = [place for place, step in enumerate(chain) if step.verdict != "proved"]
        if not gaps:
            yield links
        for stop in dict.fromkeys([gaps[-1] + 1, len(chain)] if gaps else []):
            if 1 < stop - gaps[0] < len(chain):
                bridge, _ = self._decide(_end_to_end(chain[gaps[0] : stop]).claim, self.seconds / 4)
                if bridge.verdict == "proved":
                    yield [*links[: gaps[0]], bridge, *links[stop:]]

    def _joined(self, claim: Claim, links: list[Outcome]) -> Outcome:
        """Conditions beside different links may contradict each other, so some point must meet them all."""
        admissible = next((link for link in links if {*link.claim.hypotheses} == {*claim.hypotheses}), None)
        if admissible is None:
            trivial = narrowed(replace(claim, statement=rel(ZERO, "<=", ZERO)))
            admissible, _ = self._decide(trivial, self.seconds / 4)
        return inferred("chain", claim, [*links, admissible]) if admissible.judgement else Outcome(claim)

    def _decide(self, claim: Claim, seconds: float) -> tuple[Outcome, float]:
        if claim not in self._known:
            started = time.perf_counter()
            self._known[claim] = decide(claim, Budget(seconds)), time.perf_counter() - started
        return self._known[claim]


def _lemmas(claim: Claim, earlier: Sequence[CheckedStep]) -> Iterator[CheckedStep]:
    """Latest first, the steps that share a name with the claim, and were proved under what it assumes."""
    hypotheses = set(claim.hypotheses)
    for step in reversed(earlier):
        other = step.problem.claim
        if step.verdict != "proved" or "asymptotics" in claim.theories | other.theories:
            continue
        is_related = other.statement.free & claim.statement.free or other.stems & claim.stems
        if (
            is_related
            and {*other.hypotheses} <= hypotheses
            and other.integers & claim.names <= claim.integers
        ):
            yield step


def _end_to_end(chain: Sequence[CheckedStep]) -> Problem:
    """The relation between the first side and the last, under the hypotheses of every step."""
    problems = [step.problem for step in chain]
    first, last = problems[0], problems[-1]
    op = reduce(composed, (problem.term.op for problem in problems))
    claims = [step.outcome.claim if step.verdict == "proved" else step.problem.claim for step in chain]
    return replace(
        first,
        claim=pooled(make(op, first.term.args[0], last.term.args[1]), claims),
        statement=make(op, first.statement.args[0], last.statement.args[1]),
        where=tuple(dict.fromkeys(h for problem in problems for h in problem.where)),
    )
