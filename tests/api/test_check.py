import json
import pickle
from dataclasses import replace

import pytest
import sympy

import boundcalc as bc
from boundcalc.syntax import read_problem


def unknown():
    return bc.check("zeta(s) > 1 + 2^(-s) + sin(exp(exp(s)))^2/5^s", where="s > 1", timeout=0.05)


def test_a_refutation_shows_its_witness_and_both_sides():
    result = bc.check("log(1 + x) >= x - x^2/2", where="x == -1/2")
    assert repr(result).splitlines() == [
        "REFUTED  log(1 + x) >= x - x^2/2  for x == -1/2",
        "  at     x = -1/2",
        "  left   in [-0.693148, -0.693147]",
        "  right  = -5/8",
    ]
    assert result.witness["x"].expr == sympy.Rational(-1, 2)
    assert not result


def test_sides_that_look_alike_come_with_their_difference():
    assert "left - right  in [1.92874e-22, 1.92875e-22]" in repr(bc.check("pi + exp(-50) <= pi"))


def test_the_failing_link_of_a_chain_is_named():
    assert "fails  x <= x^2" in repr(bc.check("0 <= x <= x^2", where="0 < x < 1"))


def test_a_refutation_names_unconstrained_variables():
    assert "no hypothesis constrains y" in repr(bc.check("x + y >= 0", where="x > 0"))


def test_undefined_names_the_subterm_and_the_mend():
    result = bc.check("log(x) <= x", where="x >= 0")
    record = json.loads(result.json())
    assert (result.verdict, record["undefined"], record["needs"]) == ("undefined", "log(x)", "x > 0")
    assert record["witness"] == {"x": "0"}


def test_unknown_has_no_truth_value_and_says_what_is_left():
    result = unknown()
    assert (result.verdict, result.certificate, result.exit_status) == ("unknown", None, 3)
    assert "left open" in repr(result)
    with pytest.raises(TypeError, match="no truth value"):
        bool(result)
    with pytest.raises(bc.InputError, match="no certificate"):
        bc.verify(result.certificate)


def test_the_echo_has_definitions_numbers_and_integers():
    text = repr(bc.check("w <= c", where="n >= 1", integers="n", let={"w": "1/n"}, given={"c": 1}))
    assert text.splitlines() == [
        "PROVED  w <= c  for n >= 1 and n is an integer",
        "  let    w = 1/n",
        "  given  c = 1",
    ]


def test_a_proof_is_told_in_text_and_latex():
    result = bc.check("log(1 + x) <= x", where="x > -1")
    assert result.explain().startswith("1.")
    assert r"\item[{1.}]" in result.explain("latex")
    assert result.latex().startswith("\\begin{lemma}\nIf $x > -1$, then $")
    assert r"\begin{proof}" in result.latex()


def test_a_false_claim_is_never_exported_as_a_lemma():
    source = bc.check("x^2 >= x").latex()
    assert "lemma" not in source
    assert "Counterexample" in source


def test_export_chooses_the_format_by_name(tmp_path):
    result = bc.check("x^2 >= 0")
    result.export(tmp_path / "lemma.md")
    assert (tmp_path / "lemma.md").read_text() == result.markdown() + "\n"
    for path in (tmp_path / "lemma.docx", tmp_path / "absent" / "lemma.tex"):
        with pytest.raises(bc.InputError):
            result.export(path)
    assert [path.name for path in tmp_path.iterdir()] == ["lemma.md"]


def test_results_pickle():
    result = bc.check("x^2 >= x")
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "soon", None, True])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(bc.InputError, match="timeout"):
        bc.check("x^2 >= 0", timeout=timeout)


def test_a_verified_claim_reads_back_as_the_same_claim(tmp_path):
    result = bc.check("n^2 >= n*x", where=["x < 0 or x == 1", "n >= k >= 0"], integers="n, k")
    result.certificate.save(tmp_path / "proof.json")
    verified = bc.verify(tmp_path / "proof.json")
    again = read_problem(verified.claim).claim
    assert verified.valid
    assert (again.statement, again.integers) == (result.problem.claim.statement, {"n", "k"})
    assert bc.check(verified.claim).verdict == "proved"


def test_a_valid_refutation_is_shown_as_one():
    verified = bc.verify(bc.check("x^2 >= x"))
    assert (verified.valid, verified.verdict) == (True, "refuted")
    assert "REFUTED  x^2 >= x" in repr(verified)


def test_a_certificate_for_another_claim_is_invalid():
    honest = bc.check("exp(x) >= 1 + x").certificate.judgements[0]
    forged = bc.Certificate((replace(honest, claim=read_problem("exp(x) >= 2 + x").claim),))
    verified = bc.verify(forged)
    assert (verified.valid, verified.exit_status) == (False, 1)
    assert "PROVED" not in repr(verified)
    assert "gives refuted" in verified.reprove().reason


@pytest.mark.parametrize("name", ["δx", "π", "varepsilon"])
def test_a_certificate_cannot_use_a_name_that_reads_as_something_else(name):
    text = bc.check("u^2 >= 0").certificate.dumps().replace('"u"', f'"{name}"')
    with pytest.raises(bc.InputError, match="name|reads as something else"):
        bc.verify(bc.Certificate.loads(text))
