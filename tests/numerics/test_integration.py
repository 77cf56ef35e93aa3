"""`evaluate` on integrals, series, products and limits, against closed forms."""

import pytest

import boundcalc as bc


@pytest.mark.parametrize(
    "formula, closed",
    [
        ("integral(exp(x)*cos(x), x, 0, pi)", "-(exp(pi) + 1)/2"),
        ("integral(1/x, x, 3, 2)", "log(2/3)"),
        ("integral(exp(-x^2/2), x, 20, inf)", "sqrt(pi/2)*erfc(20/sqrt(2))"),
        ("integral(1/(1 + x^2), x, -inf, inf)", "pi"),
        ("integral(exp(x), x, -inf, 1)", "e"),
        ("integral(sqrt(log(1/x)), x, 0, 1)", "sqrt(pi)/2"),
        ("integral(sqrt(1 - x^2), x, -1, 1)", "pi/2"),
        ("integral(sqrt(1 - x^2), x, 1, 0)", "-pi/4"),
        ("integral(log(1 - x)/x, x, 0, 1)", "-pi^2/6"),
        ("integral(x/(exp(x) - 1), x, 0, inf)", "pi^2/6"),
        ("integral(1/(x*log(x)^2), x, 3, inf)", "1/log(3)"),
        ("integral(min(1, 10*exp(-x)), x, 0, inf)", "1 + log(10)"),
        ("integral(sqrt(abs(x)), x, -1, 2)", "2/3*(1 + sqrt(8))"),
        ("integral(floor(x)*x, x, 0, e)", "3/2 + e^2 - 4"),
        ("integral(x^x, x, 0, 1)", "-sum((-k)^(-k), k, 1, 40)"),
        ("sum(1/(k^2 + 1), k, 0, inf)", "(1 + pi/tanh(pi))/2"),
        ("sum(2^k/factorial(k), k, 0, inf)", "e^2"),
        ("sum((-1)^k/sqrt(k), k, 1, inf)", "(sqrt(2) - 1)*zeta(1/2)"),
        ("sum(integral(1/x, x, k, k + 1), k, 1, 3)", "log(4)"),
        ("maximum(k*(7 - k), k, 0, 7)/minimum(log(k), k, 2, 5)", "12/log(2)"),
        ("sum(piecewise(k > 0, log(k), indicator(k == 0)), k, -1, 3)", "1 + log(6)"),
        ("prod(1 + 1/k^2, k, 1, inf)", "sinh(pi)/pi"),
        ("prod(1 - 1/k^2, k, 2, 99)", "50/99"),
        ("lim((1 + 2/n)^n, n, inf)", "e^2"),
    ],
)
def test_thirty_digits_are_right(formula, closed):
    assert str(bc.evaluate(formula, digits=30).value) == str(bc.evaluate(closed, digits=30).value)


def test_a_slow_series():
    assert str(bc.evaluate("sum(1/(k*log(k)^2), k, 3, inf)", digits=8).value) == "1.0690583"


def test_given_numbers_reach_the_integrand_and_the_ends():
    result = bc.evaluate(r"\int_0^r \frac{c}{1 + t}\,dt", given={"r": 3, "c": 2})
    assert str(result.value) == str(bc.evaluate("log(16)").value)


@pytest.mark.parametrize(
    "formula, value", [("integral(x^3, x, -1, 1)", 0), ("lim(sin(x)/x, x, 0)", 1), ("prod(k, k, 1, 5)", 120)]
)
def test_a_whole_value_is_exact(formula, value):
    assert type(bc.evaluate(formula).value) is int and bc.evaluate(formula).value == value


@pytest.mark.parametrize(
    "formula, cause",
    [
        ("integral(1/x, x, 0, 1)", "diverges as x tends to 0 from above"),
        ("integral(1/x^2, x, -1, 1)", "diverges as x tends to 0"),
        ("integral(x, x, -inf, inf)", "diverges"),
        ("integral(log(x), x, -1, 1)", "has no real value"),
        ("integral(sin(1/x)*0 + sqrt(x - 1/3), x, 0, 1)", "has no real value"),
        ("sum(1/k, k, 1, inf)", "diverges as k tends to inf"),
        ("sum(1/(k - 5)^2, k, 1, inf)", "has no real value"),
        ("lim(abs(x)/x, x, 0)", "does not exist"),
        ("sum((-1)^k, k, 0, inf)", "diverges"),
    ],
)
def test_no_value_is_an_error_that_says_why(formula, cause):
    with pytest.raises(bc.InputError, match=cause):
        bc.evaluate(formula)


def test_a_timeout_stops_the_work():
    with pytest.raises(bc.InputError, match="timeout"):
        bc.evaluate("sum(log(k)*sin(k), k, 1, 900000)", timeout=1e-9)
