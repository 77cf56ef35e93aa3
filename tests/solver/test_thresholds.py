"""Thresholds with every parameter given."""

import pickle
import tomllib
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boundcalc as bc
from boundcalc.catalogue.steps import PAPERS

CORPUS = Path(__file__).parents[1] / "corpus"
INVERSIONS = [
    entry
    for path in (CORPUS / "literature.toml", CORPUS / "traps.toml", PAPERS)
    for entry in tomllib.loads(path.read_text("utf-8"))["inversion"]
]


@pytest.mark.parametrize("entry", INVERSIONS, ids=lambda entry: entry["name"])
def test_corpus(entry):
    question = {key: entry.get(key) for key in ("statement", "unknown", "where", "integers", "given")}
    result = bc.solve(**question, digits=40, timeout=30)
    assert result.status == ("none" if entry["expect"] == "none" else "solved")
    if entry.get("integers") and result.status == "solved":
        assert result.value == int(entry["expect"])
    elif result.status == "solved":
        assert abs(Fraction(str(result.value)) / Fraction(entry["expect"]) - 1) < Fraction(2, 10**39)
    assert bc.verify(bc.Certificate.loads(result.certificate.dumps())).valid


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(3, 10**30), st.integers(1, 4), st.integers(0, 10**6), st.integers(1, 10**6))
def test_an_integer_threshold_fails_just_before_and_holds_after(a, power, b, later):
    n = bc.solve(f"n >= {a}*log(n)^{power} + {b}", "n", where="n >= 2", integers="n", timeout=30).value
    with mpmath.workdps(90):
        margins = [k - a * mpmath.log(k) ** power - b for k in (n - 1, n, n + 1, n + later, n * later)]
    assert margins[0] < 0 <= min(margins[1:])


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(1, 999), st.integers(4, 300), st.integers(5, 60))
def test_a_real_threshold_fails_just_before_and_holds_after(rate, exponent, digits):
    result = bc.solve(f"x*exp(-{rate}*x) <= 1e-{exponent}", "x", where="x > 0", digits=digits, timeout=30)
    with mpmath.workdps(100):
        x, unit = mpmath.mpf(str(result.value)), mpmath.mpf(10) ** (1 - digits)
        crossing = -mpmath.lambertw(-rate * mpmath.mpf(10) ** -exponent, -1).real / rate
        assert x * (1 - unit) < crossing <= x


@pytest.mark.parametrize(
    ("statement", "where", "value", "attained"),
    [
        ("x^2 > 4", None, "2", False),
        ("x^2 >= 4", None, "2", True),
        ("x^2 > 2", None, "1.41421356237310", False),
        ("(x - 1)^2 > 0", None, "1", False),
        ("x^3 >= 0", None, "0", True),
        ("floor(x) >= 3", None, "3", True),
        ("ceil(x) >= 3", None, "2", False),
        ("floor(3*x) >= 1", None, "0.333333333333334", True),
        ("1/(x - 3) > 0", None, "3", False),
        ("sqrt(x - pi) >= 0", None, "3.14159265358980", True),
        ("exp(x) > 1", "x > e", "2.71828182845905", False),
        ("exp(x) > 1", "x^3 + x >= 2", "1", True),
        ("x >= 3", "x <= 1 or x >= 5", "5", True),
        ("x + 10*sin(x) >= 100", None, "106.151565682340", True),
        ("log(x) >= -1000", None, "5.07595889754946e-435", True),
        ("x^2 >= 0", None, "-inf", False),
    ],
)
def test_ties_jumps_and_edges(statement, where, value, attained):
    result = bc.solve(statement, "x", where=where)
    assert (str(result.value), result.attained) == (value, attained)


def test_the_certificate_has_each_part_that_is_shown():
    holds, fails, also = bc.solve("n >= 8*log(n)", "n", where="n >= 1", integers="n").certificate.judgements
    assert (also.verdict, str(bc.Formula(also.claim.hypotheses[-1]))) == ("proved", "n <= 1")
    assert (holds.verdict, str(bc.Formula(holds.claim.hypotheses[-1]))) == ("proved", "n >= 27")
    assert (fails.verdict, bc.Formula(fails.point["n"])) == ("refuted", 26)


def test_largest_rounds_down():
    result = bc.solve("x + x^2 <= 1", "x", where="x > 0", find="largest", digits=30)
    assert str(result.value) == "0.618033988749894848204586834365"


def test_rounding_never_leaves_the_range():
    result = bc.solve("2*kl(0.9, q) >= log(6000)", "q", where="0.9 <= q < 1")
    assert Fraction("0.999999999999999999995") < Fraction(str(result.value)) < 1


def test_earlier_stretches():
    (stretch,) = bc.solve("2^n >= n^2", "n", where="n >= 0", integers="n").earlier
    assert (stretch.low.value, stretch.high.value) == (0, 2)


@pytest.mark.parametrize("statement", ["x <= 5", "log(5 - x) >= 0"])
def test_none_hints_at_the_other_direction(statement):
    result = bc.solve(statement, "x")
    assert (result.status, result.value, result.exit_status) == ("none", None, 1)
    assert 'find="largest"' in repr(result)


def test_a_failure_beyond_the_scan_is_never_a_threshold():
    assert bc.solve("log(log(x)) <= 20", "x", where="x >= 3", timeout=1).status != "solved"


def test_a_crossing_beyond_the_scan_is_never_none():
    result = bc.solve("log(log(x)) >= 20", "x", where="x >= 3", timeout=1)
    assert result.status == "unknown"
    with pytest.raises(TypeError):
        bool(result)


def test_results_pickle():
    assert pickle.loads(pickle.dumps(bc.solve("x^2 >= a", "x", given={"a": 2}))).attained


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"unknown": "y"}, "y is not a variable"),
        ({"unknown": "x", "given": {"x": 1}}, "cannot also be given"),
        ({"unknown": "x", "find": "biggest"}, "smallest"),
        ({"unknown": "k", "where": "k > 0"}, "does not occur"),
        ({"unknown": "x", "digits": 0}, "digits"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(bc.InputError, match=message):
        bc.solve("x >= 1", **arguments)


def test_a_threshold_of_a_thousand_digits():
    n = bc.solve("n >= 1e1000*log(n)", "n", where="n >= 1", integers="n").value
    with mpmath.workdps(1100):
        scale = mpmath.mpf(10) ** 1000
        assert n >= scale * mpmath.log(n) and n - 1 < scale * mpmath.log(n - 1)


@pytest.mark.parametrize(
    ("statement", "where", "integers", "value", "attained"),
    [
        ("x >= 700", "x >= 1 and floor(x/3) == x/3", "x", "702", True),
        ("x >= -1", "sqrt(x^2 - 25) > 3 or x == 0", "x", "0", True),
        ("x >= 10", "x <= 3 or x >= 10^6", "x", "1000000", True),
        ("x >= 1", "x*(x - 5.2)*(x - 5.3)*(x - 10) >= 0", None, "5.2", True),
        ("x >= 0", "(x - 3)^2*(x - 10) >= 0", None, "3", True),
        ("x >= 2", "0 < x < 1 or x > 5", None, "5", False),
        ("x >= 0", "x + exp(x) > 3", None, "0.792059968430678", None),
        ("x^2 >= 0", "x != 3", None, "-inf", False),
        ("x^2 >= 0", "sin(x) > 0.99", None, "None", None),
        ("x^2 >= 0", "floor(x/3) == x/3", "x", "None", None),
    ],
)
def test_gaps_in_the_hypotheses_hide_no_earlier_threshold(statement, where, integers, value, attained):
    result = bc.solve(statement, "x", where=where, integers=integers, timeout=60, work=1500)
    assert (str(result.value), result.attained) == (value, attained)


@pytest.mark.parametrize(("where", "attained"), [("x, a > 0", True), ("x != a", None)])
def test_a_formula_is_attained_only_where_it_is_admissible(where, attained):
    assert bc.solve("x >= a", "x", where=where).attained is attained


def test_a_stretch_that_begins_where_the_relation_has_a_value():
    result = bc.solve("sqrt(x + 6) > x", "x", find="largest")
    assert (result.value, result.attained, str(result.conditions[-1])) == (3, False, "x >= -6")


@pytest.mark.parametrize(
    ("where", "value", "last"), [("floor(n/37) == n/37", 74, 37), ("sin(n) > 0.999", 77, 33)]
)
def test_a_gap_of_integers_is_in_the_certificate(where, value, last):
    result = bc.solve("n >= 50", "n", where=where, integers="n", timeout=60)
    verdict, gap = bc.verify(result.certificate).claims[-1]
    assert (result.value, verdict) == (value, "proved")
    assert gap.startswith("n < 50 for") and f"n >= {last} and n < {value}" in gap
