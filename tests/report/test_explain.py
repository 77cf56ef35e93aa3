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


def told(statement, where=None, **kinds):
    return " ".join(bc.check(statement, where=where, work=3000, timeout=300, **kinds).explain().split())


def test_a_proof_gives_no_second_meaning_to_a_name():
    text = told("exp(f(x)) >= 1 + f(x)", "f(0) == 1, f(x) >= 0")
    assert "g(0) = 0" in text and "f(0) = 0" not in text
    assert "h(I) = exp(I) - 1 - I" in told("exp(inner(f, g)) >= 1 + inner(f, g)", vectors="f, g")


def test_each_piece_of_an_integral_has_its_own_range():
    text = told("integral(min(1, 2*exp(-n*t)), t, 0, inf) <= (1 + log(2))/n", "n > 0")
    assert "For 0 < t < log(2)/n, min(1, 2*exp(-n*t)) has the antiderivative t," in text
    assert "For t > log(2)/n, min(1, 2*exp(-n*t)) has the antiderivative -2*exp(-n*t)/n," in text


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        (
            "(1 - p)^n <= exp(-n*p) ; 0 <= p < 1, n >= 1",
            "1. After taking logarithms, it suffices to show n*log",
        ),
        ("abs(sqrt(a) - sqrt(b)) <= sqrt(abs(a - b)) ; a, b >= 0", "Exchanging a and b turns one into"),
        ("2*exp(-n*c) <= d ; c > 0, 0 < d < 1, n >= log(2/d)/c", "f(n) >= f(log(2/d)/c) = 0"),
        ("(a + b)^p <= a^p + b^p ; a, b > 0, 0 < p <= 1", "p*a^(p - 1) - p*(a + b)^(p - 1)"),
        ("abs(log(a) - log(b)) <= abs(a - b)/min(a, b) ; a, b > 0", "Exchanging a and b turns one into"),
        ("sum(1/t^(3/2), t, 1, T) <= 3 ; T >= 1, T in Z", "= zeta(3/2) - sum(1/t^(3/2), t, 1, T)"),
        ("log(cosh(x)) <= abs(x)", "Recall that cosh(x) = exp(x)/2 + exp(-x)/2."),
        ("sum(2^(k/2), k, 0, m) <= 4*2^(m/2) ; m >= 0, m in Z", "2^(k/2) = F(k + 1) - F(k)"),
        (
            "sum(sqrt(t), t, 1, T) >= 2/3*T^(3/2) ; T >= 1, T in Z",
            "t = 1. The difference of the sides is 1/3",
        ),
        ("sqrt(n + 1) - sqrt(n) = O(1/sqrt(n)) ; n >= 1", "<= 1/(2*sqrt(n))"),
    ],
)
def test_a_step_is_worded_as_in_print(line, phrase):
    assert phrase in words(line)


def test_a_square_is_shown_with_an_index_of_its_own():
    assert "(sum(a[i], i, 1, T) - a[t]*T)^2/T >= 0" in told(
        "sum(a[t], t, 1, T)^2 <= T*sum(a[t]^2, t, 1, T)", "T >= 1", integers="T"
    )


def test_symmetry_is_not_claimed_where_a_hypothesis_breaks_it():
    text = words("abs(sqrt(a) - sqrt(b)) <= sqrt(abs(a - b)) ; a >= 0, b >= 1")
    assert "Exchanging" not in text and "symmetry" not in text


def test_a_proof_about_expectations_speaks_of_random_variables():
    text = told("P[abs(X - E[X]) >= a] <= Var[X]/a^2", "a > 0", random="X")
    assert "indicator(a <= abs(X - E[X])) <= (X - E[X])^2/a^2 almost surely" in text
    text = told("E[exp(-X)] <= 1 - E[X] + E[X^2]/2", "X >= 0", random="X")
    assert "f'(X) = X^2*exp(X)" in text and "omega" not in text
