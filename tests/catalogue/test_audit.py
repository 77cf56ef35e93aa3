import json
from dataclasses import replace

import pytest

import boundcalc as bc
from boundcalc.api.audit import Plan
from boundcalc.catalogue.findings import FINDINGS, KINDS
from boundcalc.catalogue.registry import papers
from boundcalc.catalogue.steps import step_notes
from boundcalc.cli import main


@pytest.fixture(scope="module")
def whole():
    return bc.audit()


def flowing(result):
    return " ".join(repr(result).split())


def test_each_step_belongs_to_a_bound_and_each_finding_to_real_ones():
    assert {name for paper in papers() for names in paper.steps.values() for name in names} == set(
        step_notes()
    )
    assert all(identifier in bc.catalog for finding in FINDINGS for identifier in finding.bounds)


def test_no_verdict_contradicts_the_catalogue(whole):
    assert len(whole) == len(step_notes()) and whole.exit_status == 0
    assert all(step.standing == "met" or step.verdict == "unknown" for step in whole)
    assert not [step.failure for step in whole if step.failure]


@pytest.mark.parametrize(
    "words",
    [
        "is 8247, beside the printed 13273.5",
        "x = 1495.64, and the exact crossing is 1416.36",
        "kl(delta, 1 - delta) >= log(1/(2.4*delta)) is proved",
        "The best constant is 2.3824673",
        "fail for delta > 1/2",
        "fails to telescope",
        "The scores are 1.49 and 2.03",
        "the 8 can be 4.5",
        "the arguments that join them are not",
        "not refereed",
        "were not opened",
    ],
)
def test_the_overview_shows(whole, words):
    assert words in flowing(whole)


def test_the_overview_fits_two_screens_and_keeps_the_kinds_apart(whole):
    lines = repr(whole).splitlines()
    assert len(lines) <= 75 and max(map(len, lines)) <= 80
    assert [line.strip().lower() for line in lines if line.strip().lower() in KINDS] == list(KINDS)
    assert "(unknown in this run)" not in flowing(whole)


def test_witnesses_come_with_certificates_that_replay(whole):
    refuted = [step for step in whole if step.verdict == "refuted"]
    assert len(refuted) > 20 and all(bc.verify(step.result.certificate).valid for step in refuted)
    assert float(whole["bai-data-processing-printed"].witness["delta"]) > 1 / 2


def test_json_has_a_line_for_each_step_and_finding(whole):
    rows = [json.loads(line) for line in whole.json().splitlines()]
    assert len(rows) == len(whole) + len(FINDINGS)
    assert {row["name"]: row for row in rows}["ucb-delta-count"]["value"] == 8247


def test_a_family_shows_its_bounds_conditions_steps_and_findings(capsys):
    assert main(["audit", "spo", "--work", "50"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    for words in (
        "spo.linear",
        "added n >= 1",
        "REFUTED spo-square-oracle",
        "fails at",
        "Our own argument",
    ):
        assert words in text


def audit_with(change):
    plan = Plan("rademacher", work=50)
    plan.entries = [change(entry) if entry.name == "bm-one-term-quarter" else entry for entry in plan.entries]
    return plan.run(jobs=1)


def test_a_contradiction_is_shown_and_sets_the_exit_status():
    result = audit_with(lambda entry: replace(entry, question={"statement": "1 < 0"}))
    assert result.exit_status == 1 and "CONTRADICTS the catalogue" in flowing(result)
    assert "NOT CONFIRMED" in flowing(result.findings[0])


def test_an_unknown_step_is_counted_and_its_finding_says_so():
    hard = {"statement": "x^3 + y^3 != z^3", "where": "x, y, z >= 1", "integers": "x, y, z"}
    result = audit_with(lambda entry: replace(entry, question=hard))
    assert result.exit_status == 0 and result["bm-one-term-quarter"].verdict == "unknown"
    assert "UNKNOWN in this run: bm-one-term-quarter" in flowing(result) and "--work 500" in flowing(result)


def test_whole_arguments_are_checked(whole):
    proved = ["ogd-regret", "ls-theorem72-split", "massart-jensen", "massart-maximum", "gk-lemma18-limit"]
    assert [whole[name].verdict for name in proved] == ["proved"] * 5
    assert whole["ogd-telescoping-sum-literal"].witness["T"] == 1
