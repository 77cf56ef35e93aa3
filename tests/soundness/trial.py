"""Puts one generated claim to the search, and holds the verdict against what is known."""

from contextlib import suppress
from typing import NamedTuple
from unittest import mock

import numpy as np

from boundcalc import search
from boundcalc.kernel.ball import watched
from boundcalc.kernel.certificate import Certificate
from boundcalc.kernel.checker import obligations, replay
from boundcalc.search.budget import Budget, OutOfBudget
from boundcalc.search.engine import graph
from boundcalc.search.engine.prover import Prover

from . import oracle

SECONDS = 2.0


class Finding(NamedTuple):
    verdict: str
    wrong: bool = False
    unconfirmed: bool = False  # the oracle could not tell whether the witness is one


def by_search(case, work):
    """The verdict that a user would get. Its certificate must also replay from its JSON form."""
    outcome = search.decide(case.claim, Budget(SECONDS, work))
    if outcome.judgement:
        replay(*Certificate.loads(Certificate((outcome.judgement,)).dumps()).judgements)
    if outcome.witness is None:
        return Finding(outcome.verdict, _contradicts(case, outcome.verdict))
    try:
        point = {name: oracle.value(term) for name, term in outcome.witness.items()}
        expected = "false" if outcome.verdict == "refuted" else "undefined"
        right = (
            oracle.admissible(case.claim, point) and oracle.standing(case.claim.statement, point) == expected
        )
    except oracle.Unsure:
        return Finding(outcome.verdict, case.truth == "true", unconfirmed=True)
    return Finding(outcome.verdict, case.truth == "true" or not right)


def by_rules_alone(case, steps):
    """Leaves only the kernel to stop a proof: no hunt, and no goal is dropped for looking false."""
    budget = Budget(SECONDS)

    def watch():
        if budget.exhausted:
            raise OutOfBudget

    with (
        mock.patch.object(graph, "looks_false", lambda goal: False),
        np.errstate(all="ignore"),
        watched(watch),
        suppress(OutOfBudget, *graph.FAILURES),
    ):
        if obligations("vacuous", case.claim, {})[0].evident:
            return Finding("vacuous", wrong=True)
        prover = Prover(
            graph.Graph((case.claim.statement, *case.claim.hypotheses)), obligations("proved", case.claim, {})
        )
        for _, proof in zip(range(steps), prover.slices(), strict=False):
            if proof:
                return Finding("proved", _contradicts(case, "proved"))
    return Finding("unknown")


def _contradicts(case, verdict):
    if verdict != "proved":
        return verdict == "vacuous"
    for point in case.spare:
        with suppress(oracle.Unsure):
            if oracle.standing(case.claim.statement, point) != "true":
                return True
    return case.truth == "false"
