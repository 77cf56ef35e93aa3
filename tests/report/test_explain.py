"""A printed proof is true as printed, and says what a reader needs."""

from pathlib import Path
from runpy import run_path

import pytest

import boundcalc as bc
from boundcalc.kernel.rules import RULES
from boundcalc.report.explain.passage import WORDINGS
from boundcalc.search import shortened

HERE = Path(__file__).parent
REFEREE = run_path(str(HERE / "referee.py"))
referee, FalseStatement = REFEREE["referee"], REFEREE["FalseStatement"]
CORPUS = REFEREE["corpus"]()
TEXTBOOK = (HERE / "textbook.txt").read_text().splitlines()
# Between them, their proofs use the rarer rules.
SAMPLE = """
    klucb-below-hoeffding sum-inverse-squares pessimism-count-lower serfling-variance-sum suffix-averaging
    renyi-randomised-response lambert-pade stirling-e-form effective-horizon chatzigeorgiou-lower
    weighted-majority mathlib-lt-tan
""".split()  # noqa: SIM905


def proof_of(line):
    statement, _, where = line.partition(" ; ")
    return bc.check(statement, where=where or None, work=3000, timeout=300)


def words(line):
    return " ".join(proof_of(line).explain().split())


@pytest.mark.parametrize("line", TEXTBOOK)
def test_each_statement_of_a_textbook_proof_is_true(line):
    assert referee(shortened(proof_of(line).outcome.judgement))["checks"]


@pytest.mark.parametrize("name", SAMPLE)
def test_each_statement_of_a_harder_proof_is_true(name):
    assert referee(bc.check(**CORPUS[name], work=3000, timeout=300).outcome.judgement)["checks"]


@pytest.mark.parametrize(
    "line",
    [
        "sin(x)^2 < x^2 ; x != 0",
        "binomial(n, k) <= 2^n ; 0 <= k <= n, n, k in Z",
        "sum(x^k/k!, k, 0, n) <= exp(x) ; x >= 0, n >= 0, n in Z",
        "sum(binomial(n, k), k, 0, n) == 2^n ; n >= 0, n in Z",
        "sin(a + b) <= sin(a) + sin(b) ; 0 <= a <= pi, 0 <= b <= pi",
        "abs(a + b) <= abs(a) + abs(b)",
        "a^2 + b^2 + c^2 >= a*b + b*c + c*a",
        "a/(b + c) + b/(a + c) + c/(a + b) >= 3/2 ; a, b, c > 0",
    ],
)
def test_each_statement_of_a_proof_by_identities_is_true(line):
    assert referee(proof_of(line).outcome.judgement)["checks"]


def test_every_rule_has_a_wording():
    assert RULES.keys() - WORDINGS.keys() == {"drop", "forget"}


TRUE_PROOF = (
    "After multiplying by «(1 + x)*exp(x) > 0», it suffices to show «f(x) >= 0», "
    "where «f(x) = exp(x) - x - 1». For «x > 0» we have «f'(x) = exp(x) - 1 >= 0». "
    "As «x -> 0», «f(x)» tends to «0». Since «x >= 0», this gives «f(x) >= f(0) = 0»."
)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("After multiplying by «(1 + x)*exp(x) > 0», it", "It"),
        ("(1 + x)*exp(x)", "exp(x)"),
        ("= exp(x) - 1 >=", "= exp(x) >="),
        ("For «x > 0»", "For «x > -1»"),
        ("tends to «0»", "tends to «1»"),
        ("f(0) = 0", "f(1) = 0"),
    ],
)
def test_the_referee_catches_a_false_statement(right, wrong):
    judgement = proof_of("exp(-x) <= 1/(1 + x) ; x >= 0").outcome.judgement
    referee(judgement, {"1": TRUE_PROOF})
    with pytest.raises(FalseStatement):
        referee(judgement, {"1": TRUE_PROOF.replace(right, wrong)})


def test_a_proof_names_its_function_and_shows_the_derivative():
    text = words("sin(x) <= x ; x >= 0")
    assert "f(x) = x - sin(x)" in text and "f'(x) = 1 - cos(x) >= 0" in text and "f(0) = 0" in text


def test_a_plain_step_gives_its_reason():
    assert "(a - b)^2 >= 0" in words("(a + b)^2 <= 2*a^2 + 2*b^2")


def test_a_vacuous_claim_and_a_counterexample_are_told():
    assert "Suppose that the hypotheses hold" in words("x <= 0 ; x > 0, log(x) >= x")
    assert "the statement is false" in words("x^2 >= x")
