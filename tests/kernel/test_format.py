"""A certificate is valid by its content alone, and those of format 1 stay valid.

Never regenerate the files in format1/. The release that wrote them stands for what users have saved.
"""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boundcalc as bc
from boundcalc.kernel import checker
from boundcalc.kernel.certificate import Certificate, Judgement, with_citations
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.digest import digest, portable_digest
from boundcalc.kernel.errors import Rejected
from boundcalc.kernel.inferences import INFERENCES
from boundcalc.kernel.rules import RULES
from boundcalc.kernel.sequent import Sequent
from boundcalc.kernel.terms import ONE, application, make, num, rel, var

from .proofs import proved

FOLDER = Path(__file__).with_name("format1")
SAVED = sorted(FOLDER.glob("*.json"))
RULES_IN_FORMAT_1 = 29


def test_the_saved_files_use_every_rule_and_verdict():
    contents = [json.loads(path.read_text()) for path in SAVED]
    assert {content["version"] for content in contents} == {1}
    assert len({step[0] for content in contents for step in content["steps"]}) == RULES_IN_FORMAT_1
    assert {j["verdict"] for content in contents for j in content["judgements"]} == set(checker.VERDICTS)


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_format_1_verifies_whole_and_migrates(path):
    old, result = Certificate.loads(path.read_text()), bc.verify(path)
    assert result.valid and len(result.claims) == len(json.loads(path.read_text())["judgements"])
    new = Certificate.loads(result.certificate.dumps())
    assert new.version == 2 and [j.claim for j in new.judgements] == [j.claim for j in old.judgements]
    assert Certificate.loads(old.dumps()) == old and bc.verify(new).valid


def test_a_stronger_evident_rejects_nothing(monkeypatch):
    certificates = [bc.verify(path).certificate for path in SAVED]
    monkeypatch.setattr(Sequent, "evident", True)
    assert all(bc.verify(each).valid for each in (*certificates, *SAVED))


def test_no_rule_asks_what_is_evident(monkeypatch):
    certificates = [bc.verify(path).certificate for path in SAVED]
    monkeypatch.setitem(RULES, "evident", (lambda sequent: [], (), None))
    monkeypatch.setattr(Sequent, "evident", property(lambda _: pytest.fail("a rule asked")))
    assert all(bc.verify(each).valid for each in certificates)


def test_a_step_says_whether_it_takes_a_limit():
    judgement = proved("(exp(x) - 1)/x >= 1 | x > 0", {"x": 1}, ("monotone", "x > 0"), search=True)
    checker.replay(judgement)
    *definedness, step = judgement.proof
    end, approached = step.args
    silent = replace(judgement, proof=(*definedness, step._replace(args=(end,))))
    assert approached is end
    assert not bc.verify(Certificate((silent,))).valid and bc.verify(Certificate((silent,), version=1)).valid


@settings(derandomize=True, database=None)
@given(st.tuples(st.integers(), st.integers(-(2**63), 2**63)))
def test_the_fast_digest_is_the_portable_one(pair):
    assert digest(pair) == portable_digest(pair)


def test_another_hash_function_rejects_nothing():
    script = """if True:
        import builtins, pathlib, sys, flint
        native = hash
        builtins.hash = lambda value: native((value, 32)) % 2**31
        from boundcalc.kernel import certificate, checker, digest, migration
        assert digest.digest is digest.portable_digest
        for path in sys.argv[1:]:
            old = certificate.Certificate.loads(pathlib.Path(path).read_text())
            checker.replay(*migration.migrated(old).judgements)
    """
    run = subprocess.run([sys.executable, "-c", script, *map(str, SAVED)], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.fixture
def replayed(monkeypatch):
    """The judgements that reach an inference which accepts them all."""
    seen = []
    monkeypatch.setitem(INFERENCES, "test.anything", seen.append)
    return seen


def citing(number, *cites):
    return Judgement("proved", Claim(rel(var("x"), "<", num(number))), inference="test.anything", cites=cites)


def test_every_field_is_saved(replayed):
    a, opaque = application("a[#]", var("t")), application(r"`\operatorname{tr} A`")
    kinds = map(frozenset, (["T"], ["a", opaque.args[0].value], ["x"], ["d"]))
    claim = Claim(
        rel(make("expect", a), "<=", opaque), (make("forall", rel(a, ">", 0), var("t"), ONE, ONE),), *kinds
    )
    judgement = replace(citing(0, citing(1)), claim=claim, evidence=(make("tuple", a, a.args[0]),))
    assert Certificate.loads(Certificate((judgement,)).dumps()).judgements == (judgement,)


def test_a_shared_citation_is_stored_and_replayed_once(replayed):
    top = citing(0)
    for number in range(1, 3 * sys.getrecursionlimit()):
        top = citing(number, top, top)
    text = Certificate((top,)).dumps()
    loaded = Certificate.loads(text)
    assert bc.verify(loaded).valid
    assert len(json.loads(text)["judgements"]) == len(replayed) == number + 1
    assert [j.claim for j in replayed] == [j.claim for j in with_citations([top])]


def test_a_false_citation_spoils_the_judgement(replayed):
    false = Judgement("proved", Claim(rel(ONE, "<", ONE)))
    assert not bc.verify(Certificate((citing(0, citing(1, false)),))).valid and not replayed


def test_verify_takes_nothing_on_trust(replayed):
    top = citing(0, citing(1))
    checker.replay(top)
    assert bc.verify(Certificate((top,))).valid and len(replayed) == 4


def test_a_lemma_with_no_admissible_point_is_no_verdict():
    lemma = replace(proved("x < 0 | x < x", {}), verdict="valid")
    checker.replay(lemma)
    assert not bc.verify(Certificate((lemma,))).valid


def test_a_judgement_cannot_cite_itself(replayed):
    content = json.loads(Certificate((citing(0, citing(1)),)).dumps())
    content["judgements"][0]["cites"] = [1]
    with pytest.raises(bc.InputError, match="points nowhere"):
        Certificate.loads(json.dumps(content))


@pytest.mark.parametrize(
    "change",
    [
        {"claim": Claim(rel(application("a[#]"), "<", 1))},
        {"claim": Claim(rel(make("curl", ONE), "<", 1))},
        {"evidence": (make("log"),)},
    ],
)
def test_no_inference_sees_what_is_malformed(replayed, change):
    with pytest.raises(Rejected, match="malformed"):
        checker.replay(replace(citing(0), **change))
