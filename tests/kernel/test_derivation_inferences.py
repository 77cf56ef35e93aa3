"""The conclusions of a derivation: each is accepted, and rejected once it says more than its steps give."""

from dataclasses import replace
from functools import cache

import pytest

import boundcalc as bc
from boundcalc.kernel.certificate import Certificate, Judgement
from boundcalc.kernel.checker import replay
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.errors import Rejected
from boundcalc.kernel.inferences import INFERENCES
from boundcalc.kernel.terms import ONE, application, make, num, rel, substitute, var
from boundcalc.kernel.terms import replace as with_terms
from boundcalc.search import Budget, decide

from .proofs import claim

t = var("t")


@cache
def decided(text):
    return decide(claim(text), Budget(60)).judgement


def citing(inference, text, *cited):
    cites = tuple(map(decided, cited))
    return Judgement("proved", claim(text), inference=f"derivations.{inference}", cites=cites)


def rejects(judgement):
    with pytest.raises(Rejected):
        replay(judgement)


UP = ("x < 2*x | x > 0", "2*x <= 3*x | x > 0")


def test_a_chain():
    replay(citing("chain", "x < 3*x | x > 0", *UP, UP[0]))


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("x < 3*x", (*UP, UP[0])),
        ("x < 3*x | x >= 0", (*UP, UP[0])),
        ("x < x/2 | x > 0", (*UP, UP[0])),
        ("x > 3*x | x > 0", (*UP, UP[0])),
        ("2*x < 3*x | x > 0", (UP[1], UP[0])),
        ("2*x <= 2*x | x > 0", (*UP[::-1], UP[0])),
        ("x < x | x > 0", (UP[0], "2*x > x | x > 0", UP[0])),
        ("x < x | x > 0", (UP[0], "2*x <= x | x > 0", UP[0])),
        ("x < x | x > 0", (UP[0], "0 <= x | x > 0", UP[0])),
        ("x < 3*x | x > 0 | x < 0", (*UP, UP[0])),
        ("x < 3*x | x > 0", ()),
    ],
)
def test_a_chain_that_says_too_much(text, cited):
    rejects(citing("chain", text, *cited))


def test_a_chain_for_integers_is_none_for_reals():
    judgement = citing("chain", "1 <= n | n > 0", "1 <= n | n > 0", "1 <= n | n > 0")
    replay(judgement)
    rejects(replace(judgement, claim=replace(judgement.claim, integers=frozenset())))


def test_a_point_that_is_not_whole_admits_no_integer():
    judgement = citing("chain", "x < 1 | 0 < x < 1", "x < 1 | 0 < x < 1", "x < 1 | 0 < x < 1")
    replay(judgement)
    rejects(replace(judgement, claim=replace(judgement.claim, integers=frozenset("x"))))


def test_a_lemma_must_be_proved_under_the_same_hypotheses():
    helped = "x + 1 > 1 | y > 0 | x > 0"
    replay(citing("with_lemmas", "x + 1 > 1 | x > y | y > 0", "x > 0 | x > y | y > 0", f"{helped} | x > y"))
    rejects(citing("with_lemmas", "x + 1 > 1 | y > 0", "x > 0 | x > y | y > 0", helped))
    rejects(citing("with_lemmas", "x + 1 > 1 | y > 0", "x > 0 | y > 0", helped))
    rejects(citing("with_lemmas", "x + 1 > 1 | y > 0", helped))


@cache
def induction():
    derivation = bc.Derivation(where=["g_t <= 1/T", "t <= T", "T > 0"])
    derivation.induction("a_(t+1) <= a_t + g_t", start="a_0 <= 0", rate="a_t <= t/T")
    return derivation.conclusion.outcome.judgement


def test_an_induction_concludes_about_sequences():
    result = bc.verify(Certificate.loads(Certificate((induction(),)).dumps()))
    assert result.valid and result.claim.startswith("a[t] <= t/T for ")
    assert "forall(a[s + 1] <= a[s] + g[s], s, 0, t - 1)" in result.claim
    assert "By induction" in str(result.explain())


def test_an_induction_needs_each_hypothesis_and_each_citation():
    judgement = induction()
    hypotheses, cites = judgement.claim.hypotheses, judgement.cites
    for place in range(len(hypotheses)):
        fewer = hypotheses[:place] + hypotheses[place + 1 :]
        rejects(replace(judgement, claim=replace(judgement.claim, hypotheses=fewer)))
    for place in range(len(cites)):
        rejects(replace(judgement, cites=cites[:place] + cites[place + 1 :]))
    rejects(replace(judgement, cites=cites[::-1]))
    rejects(replace(judgement, claim=replace(judgement.claim, integers=frozenset())))


def test_an_induction_gives_no_other_rate():
    judgement = induction()
    member, bound = judgement.claim.statement.args
    for rate in (rel(member, "<", bound), rel(member, ">=", bound), rel(member, "<=", bound - 1)):
        rejects(replace(judgement, claim=replace(judgement.claim, statement=rate)))
    rejects(
        replace(
            judgement,
            claim=replace(judgement.claim, statement=substitute(judgement.claim.statement, {"t": t + 1})),
        )
    )


def test_an_induction_with_contradictory_hypotheses_is_not_proved():
    judgement = induction()
    for false in (rel(ONE, "<", 0), rel(application("a[#]", num(0)), ">", 0)):
        hypotheses = (*judgement.claim.hypotheses, false)
        rejects(replace(judgement, claim=replace(judgement.claim, hypotheses=hypotheses)))


def test_a_variable_stands_for_the_member_that_the_induction_needs():
    judgement = induction()
    swap = {application("a[#]", t): application("a[#]", t + 1)}
    index, first, recurrence, *naming = judgement.evidence
    rejects(replace(judgement, evidence=(index, first, recurrence, *(with_terms(e, swap) for e in naming))))
    rejects(replace(judgement, evidence=(index, first, recurrence)))
    rejects(replace(judgement, evidence=(index, ONE, recurrence, *naming)))
    rejects(replace(judgement, evidence=(index, first, make("==", *recurrence.args), *naming)))


def test_what_holds_almost_surely_is_no_hypothesis_under_another_measure(monkeypatch):
    monkeypatch.setitem(INFERENCES, "test.anything", lambda judgement: None)
    x = var("X")
    vanishes, null = rel(x, "==", 0), rel(make("expect", x**2), "==", 0)

    def valid(statement, *hypotheses):
        return Judgement("valid", Claim(statement, hypotheses, random=x.free), inference="test.anything")

    def concluding(statement):
        cites = valid(vanishes, null), valid(statement, null, vanishes)
        return replace(valid(statement, null), inference="derivations.with_lemmas", cites=cites)

    replay(concluding(rel(make("expect", x), "==", 0)))
    rejects(concluding(rel(make("expect", x, application("`_{Q}`")), "==", 0)))
