"""Best constants and templates."""

import math

import pytest

import boundcalc as bc


@pytest.mark.parametrize(
    ("statement", "where", "expected", "find", "attained"),
    [
        ("kl(d, 1-d) >= log(1/(c*d))", "0 < d < 1 and c > 0", 2.38246729029604, "smallest", True),
        ("kl(p, q) >= c*(p - q)^2", "0 <= p <= 1 and 0 < q < 1", 2, "largest", False),
        ("x >= a*log(x)", "a, x > 0 and x >= c*a*log(a)", math.e / (math.e - 1), "smallest", True),
        ("cosh(x) <= exp(c*x^2)", None, 0.5, "smallest", False),
        ("log(x) <= c*x^(1/100)", "x >= 1", 100 / math.e, "smallest", True),
        ("(1 + x)*log(1 + x) - x >= c*x^2", "0 < x <= 1", 2 * math.log(2) - 1, "largest", True),
        ("W(x) <= c*log(x)", "x >= 3", 1, "smallest", False),
        ("exp(c) >= 3", None, math.log(3), "smallest", None),
    ],
)
def test_best_constants(statement, where, expected, find, attained):
    result = bc.best_constant(statement, "c", where=where, timeout=60)
    low, high = result.enclosure
    assert low <= expected <= high and high - low <= 2e-10 * expected
    assert (result.find, result.attained) == (find, attained)
    assert len(str(result.safe)) <= 7 and (result.safe >= high if find == "smallest" else result.safe <= low)
    assert bc.verify(result.certificate).valid
    assert {judgement.verdict for judgement in result.certificate.judgements} == {"proved", "refuted"}


def test_the_extremal_point():
    result = bc.best_constant("kl(delta, 1-delta) >= log(1/(c*delta))", "c", where="0 < delta < 1 and c > 0")
    assert result.extremal_point["delta"] == pytest.approx(0.32326, abs=1e-5)


def test_a_template_over_all_parameters():
    hypotheses = [
        "N >= 1",
        "d >= 2",
        "0 < delta <= 1",
        "Delta > 0",
        "(1+N)/N^2*(1 + 2*log(d*sqrt(1+N)/delta)) >= Delta^2/4",
    ]
    template = "N + 1 <= A + B/Delta^2*log(2*d/(Delta*delta))"
    result = bc.best_constant(template, "B", hypotheses, "N, d", given={"A": 3}, timeout=120)
    assert (str(result.value), str(result.safe)) == ("17.393897009", "17.394")
    assert result.extremal_point["N"] == 5


def test_no_constant_is_enough():
    result = bc.best_constant("x <= c*log(x)", "c", where="x >= 2")
    assert (result.status, result.value, result.safe) == ("unknown", None, None)


def test_every_constant_will_do():
    assert bc.best_constant("c^2*x^2 >= 0", "c").status == "none"


def test_too_many_digits():
    with pytest.raises(bc.InputError, match="at most 13"):
        bc.best_constant("x*(1 - x) <= c", "c", digits=14)


def test_an_integer_constant():
    assert bc.best_constant("2^n >= n^3", "c", where="n >= c", integers="n, c").enclosure == (9, 10)


def test_a_coarse_enclosure_has_a_safe_value_but_no_best_one():
    result = bc.best_constant("sum(1/sqrt(k), k, 1, n) <= c*sqrt(n)", "c", where="n >= 1", integers="n")
    assert (result.status, result.value, str(result.safe)) == ("unknown", None, "2")


@pytest.mark.parametrize(
    ("statement", "where"), [("x/3 <= c*x", "-1 <= x <= 1"), ("exp(x/3) >= 1 + c*x", None)]
)
def test_a_lone_fraction_is_not_rounded_to_a_value_that_fails(statement, where):
    result = bc.best_constant(statement, "c", where=where, timeout=60)
    assert (result.status, result.value, result.safe) == ("unknown", None, None)
    assert "exactly c = 1/3" in result.record()["reason"]


def test_each_number_shown_has_a_judgement_of_its_own():
    result = bc.best_constant("x - sin(x) <= c*x^3", "c", where="x >= 0", timeout=60)
    claims = {claim: verdict for verdict, claim in bc.verify(result.certificate).claims}
    for number, verdict in (
        (result.value, "proved"),
        (result.safe, "proved"),
        (result.enclosure.low, "refuted"),
    ):
        assert claims[f"x - sin(x) <= {number}*x^3 for x >= 0"] == verdict


def test_no_format_pads_a_best_constant():
    assert f"{bc.best_constant('x <= c', 'c', where='x^2 <= 2').value:.30f}" == "1.4142135624"


def test_a_gap_in_the_range_of_the_constant_is_not_called_sharp():
    result = bc.best_constant("c >= 1", "c", where="c <= 0 or c >= 2")
    assert (result.status, result.value, result.safe) == ("unknown", None, 2)


@pytest.mark.parametrize(
    ("statement", "where", "value"),
    [
        ("exp(-n/2) <= c", "n >= 100", "1.928749848e-22"),
        ("c*n <= 1e-20", "1 <= n <= 10", "1e-21"),
        ("1e-40*x*(1 - x) <= c", None, "2.5e-41"),
        ("exp(-n) <= c", "n >= 1000 and c > 0", "5.0759588976e-435"),
        ("exp(-n) >= c", "0 <= n <= 1000", "5.0759588975e-435"),
        ("exp(n) >= c", "n >= 800", "2.7263745721e+347"),
        ("exp(n) <= c", "n <= 1000", "1.9700711141e+434"),
    ],
)
def test_a_constant_of_any_size_has_significant_digits(statement, where, value):
    result = bc.best_constant(statement, "c", where=where, timeout=60)
    assert (str(result.value), result.digits) == (value, 11)


@pytest.mark.parametrize(("statement", "where"), [("exp(-n) >= c", "n >= 0"), ("-(x - 1/3)^2 <= c", None)])
def test_zero_is_sharp_in_decimal_places_only(statement, where):
    result = bc.best_constant(statement, "c", where=where, timeout=60)
    assert result.value == 0 and "sharp to 11 decimal places" in repr(result)


@pytest.mark.parametrize(
    ("statement", "where", "other_end"),
    [
        ("c*x + 1/(c*x) >= 3", "1 <= x <= 2 and c > 0", "0.19098300562"),
        ("c + 1/c >= 3", "c > 0", "0.38196601125"),
    ],
)
def test_no_value_is_smallest_while_a_smaller_one_works(statement, where, other_end):
    result = bc.best_constant(statement, "c", where=where, timeout=60)
    assert (result.status, result.value, str(result.other_end)) == ("unknown", None, other_end)
    assert "smallest" not in repr(result)


def test_the_smallest_value_lies_in_the_first_stretch_that_works():
    result = bc.best_constant("(c - 1)*(c - 2)*(c - 3) >= x/10", "c", where="0 <= x <= 1", timeout=60)
    assert str(result.value) == "1.0543507261"
    assert bc.verify(result.certificate).claims[-1] == (
        "proved",
        "(c - 1)*(c - 2)*(c - 3) < 1/10 for c <= 1.054350726",
    )


@pytest.mark.parametrize(
    ("find", "ends"),
    [(None, ("1.3678300944", "1.4621699056")), ("largest", ("1.4621699056", "1.3678300944"))],
)
def test_a_constant_that_works_in_a_window(find, ends):
    result = bc.best_constant("x/c + c <= 2.83", "c", where="0 <= x <= 2 and c > 0", find=find, timeout=60)
    assert (str(result.value), str(result.other_end)) == ends
    assert bc.verify(bc.Certificate.loads(result.certificate.dumps())).valid


def test_a_point_on_a_curve():
    result = bc.best_constant("x + y <= c", "c", where="x^2 + y^2 == 2", timeout=60)
    assert result.value == 2
