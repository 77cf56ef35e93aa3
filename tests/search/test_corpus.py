"""Every labelled claim, under a budget of work so that the results do not depend on the machine."""

import tomllib
from pathlib import Path

import pytest

from boundcalc.catalogue.steps import PAPERS
from boundcalc.kernel.certificate import Certificate
from boundcalc.kernel.checker import replay
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.terms import substitute, var
from boundcalc.search import Budget, decide
from boundcalc.syntax import read_problem

CORPUS = Path(__file__).parents[1] / "corpus"
FILES = [PAPERS, CORPUS / "literature.toml", CORPUS / "traps.toml", *sorted(CORPUS.glob("topics/*.toml"))]
ENTRIES = {
    entry["name"]: entry for path in FILES for entry in tomllib.loads(path.read_text("utf-8"))["claim"]
}
# Not decided within the budget. Any of them may get its verdict, but none a wrong one.
OPEN = set((Path(__file__).parent / "open_claims.txt").read_text().split())
WORK = 3000
# Enough for every kind of tactic and of hunt to have had a turn, and for nineteen in twenty other verdicts.
OPEN_WORK = 450


def claim_of(name):
    entry = ENTRIES[name]
    keywords = {key: entry.get(key) for key in ("where", "integers", "let")}
    return read_problem(entry["statement"], **keywords).claim


@pytest.mark.parametrize("name", sorted(ENTRIES.keys() - OPEN))
def test_a_claim_gets_its_verdict_and_a_certificate_that_replays(name):
    outcome = decide(claim_of(name), Budget(300, WORK))
    assert outcome.verdict == ENTRIES[name]["expect"]
    (judgement,) = Certificate.loads(Certificate((outcome.judgement,)).dumps()).judgements
    assert judgement.claim == outcome.claim
    replay(judgement)


@pytest.mark.parametrize("name", sorted(OPEN))
def test_an_open_claim_gets_no_wrong_verdict(name):
    assert decide(claim_of(name), Budget(300, OPEN_WORK)).verdict in ("unknown", ENTRIES[name]["expect"])


@pytest.mark.parametrize(
    "name", ["gk-lemma18", "pinsker-bernoulli", "hoeffding-lemma", "harmonic-log", "ssbd-a1", "ayps-pulls"]
)
def test_names_and_the_order_of_hypotheses_do_not_matter(name):
    claim = claim_of(name)
    names = {old: f"z{99 - i}" for i, old in enumerate(claim.variables)}
    renaming = {old: var(new) for old, new in names.items()}
    disguised = Claim(
        substitute(claim.statement, renaming),
        tuple(substitute(h, renaming) for h in reversed(claim.hypotheses)),
        frozenset(names[n] for n in claim.integers),
    )
    assert decide(disguised, Budget(300, WORK)).verdict == ENTRIES[name]["expect"]
