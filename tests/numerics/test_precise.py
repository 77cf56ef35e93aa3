"""Every printed digit is right."""

import pickle
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx, fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from boundcalc import InputError, solve
from boundcalc.kernel.errors import Undecided, Undefined
from boundcalc.kernel.functions import FUNCTIONS
from boundcalc.kernel.terms import num, substitute
from boundcalc.numerics import precise
from boundcalc.numerics.multiprecision import approximate
from boundcalc.numerics.precise import certified, from_enclosure
from boundcalc.numerics.reals import round_each_way
from boundcalc.syntax import parse_term


def with_ends(result):
    return result.value, result.enclosure


def printed(text, digits=10, rounding="nearest"):
    return str(certified(parse_term(text), digits, rounding).value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pi", "3.141592654"),
        ("3/4", "0.75"),
        ("-2/3", "-0.6666666667"),
        ("log(1 + 1e-300)", "1.000000000e-300"),
        ("exp(pi*sqrt(163)) - 640320^3 - 744", "-7.499274028e-13"),
        ("sqrt(1e40 + 1) - 1e20", "5.000000000e-21"),
        ("1/(sqrt(1 + 1e-200) - 1)", "2.000000000e+200"),
        ("1 - exp(-100)", "1.000000000"),
        ("log(8) - 3*log(2)", "0"),
        ("log(8)/log(2)", "3"),
        ("log(8)/log(4)", "1.5"),
        ("sqrt(2)^2/20", "0.1"),
        ("ceil(log(8)/log(2))*e", "8.154845485"),
        ("floor(log2(2^31 - 1))", "30"),
        ("kl(0, 1/2)", "0.6931471806"),
        ("(-pi)^3", "-31.00627668"),
        ("sum(log(k), k, 1, 10)", "15.10441257"),
        ("sum(log(k), k, 1, 3000)", "21024.02485"),
        ("exp(1e30)", "4.027933523e+434294481903251827651128918916"),
        ("9^9^9", "4.281247732e+369693099"),
        ("10^5000", "1e+5000"),
    ],
)
def test_value(text, expected):
    assert printed(text) == expected


@pytest.mark.parametrize("name", FUNCTIONS)
def test_mpmath_and_arb_agree_on_each_function(name):
    special = {"factorial": "factorial(9)", "binomial": "binomial(9, 4)", "polygamma": "polygamma(1, 0.3)"}
    special["Wm1"] = "Wm1(-0.3)"
    call = special.get(name, f"{name}({'0.3' if FUNCTIONS[name].arity == 1 else '0.3, 0.6'})")
    value, (low, high) = with_ends(certified(parse_term(f"pi + {call}"), 60))
    assert low < value < high and len(str(value)) == 61


@pytest.mark.parametrize("wrong", ["3", "3.14159265359", "-3.141592653589793", "0", "inf", "nan"])
def test_a_disagreement_is_never_printed(monkeypatch, wrong):
    monkeypatch.setattr(precise, "approximate", lambda *_: mpmath.mpf(wrong)._mpf_)
    with pytest.raises(Undecided, match="do not agree"):
        printed("pi", 12)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.fractions(max_denominator=10**6), st.integers(-30, 30), st.integers(1, 12))
def test_rounding_is_to_the_nearest_and_outward(fraction, power, digits):
    true = fraction * Fraction(10) ** power
    value, ends = with_ends(certified(num(true.numerator, true.denominator), digits, real=True))
    shown, low, high = (Fraction(str(x)) for x in (value, *ends))
    assert low <= true <= high and ends.low <= value <= ends.high
    assert abs(shown - true) == min(true - low, high - true)
    assert high - low <= abs(true) * Fraction(10) ** (1 - digits)
    assert len(Decimal(str(value)).as_tuple().digits) <= digits


def test_an_exponent_longer_than_the_precision():
    value, ends = with_ends(certified(parse_term("exp(-1e60)"), 1))
    with mpmath.workdps(100):
        true = mpmath.exp(-(mpmath.mpf(10) ** 60))
        assert ends.low < true < ends.high and str(value).split("e") == mpmath.nstr(true, 1).split(".0e")


def test_mpmath_takes_only_plain_arithmetic_from_the_enclosure():
    term, wrong = parse_term("floor(log(x)) + sqrt(4*x)"), fmpq(100)
    parts = dict.fromkeys(term.args, wrong) | {parse_term("4*x"): fmpq(36)}
    assert approximate(term, {"x": fmpq(9)}, 64, parts) == mpmath.mpf(8)._mpf_


def test_directed_rounding_lands_on_the_safe_side():
    assert (printed("1 + exp(-999)", 3, "up"), printed("1 - exp(-99)", 3, "down")) == ("1.01", "0.999")
    assert printed("log(8)/log(4)", 5, "up") == "1.5"
    with mpmath.workdps(60):
        assert certified(parse_term("1/10"), 5, "up").value >= mpmath.mpf("0.1")


def test_a_ball_round_a_tie_ends():
    def quarter(bits):
        with ctx.workprec(bits + 8):
            return arb(fmpq(1, 4), arb(2) ** (-bits - 4))

    assert str(from_enclosure(quarter, 1).value) in ("0.2", "0.3")


def test_the_value_is_an_mpf_that_ignores_the_global_precision():
    before = mpmath.mp.prec, ctx.prec
    value = certified(parse_term("sqrt(2)"), 30).value
    assert (mpmath.mp.prec, ctx.prec) == before
    assert isinstance(value, mpmath.mpf) and f"{value}" == "1.41421356237309504880168872421"
    assert (f"{value:.3f}", float(value)) == ("1.414", 2**0.5)
    assert repr(pickle.loads(pickle.dumps(value))) == repr(value)
    with mpmath.workdps(40):
        assert abs(value**2 - 2) < 1e-30


def test_refusals():
    with pytest.raises(Undefined):
        printed("log(log(8) - 3*log(2))")
    for digits in (0, 1e9, 2.5, "many", True, 10**400):
        with pytest.raises(InputError, match="digits"):
            printed("pi", digits)


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("sqrt(log(2/x))", "1/20"),
        ("log(1 + x) - x", "1e-40"),
        ("ceil(log(x)/log(2))", "8"),
        ("log(x)/log(4)", "8"),
        ("(-2)^x + pi", "3"),
        ("x*log(x)", "sqrt(2)"),
        ("x + sum(log(x), x, 1, 5)", "7"),
        ("sum(log(k + x), k, 1, 3000)", "1/3"),
    ],
)
def test_a_value_at_a_point_is_that_of_the_closed_term(text, x):
    term, at = parse_term(text), {"x": parse_term(x)}
    expected = repr(with_ends(certified(substitute(term, at), 30)))
    assert repr(with_ends(certified(term, 30, at=at))) == expected
    if at["x"].op == "num":
        assert repr(with_ends(certified(term, 30, at={"x": at["x"].value}))) == expected


def test_a_fault_at_a_point_is_named_with_its_numbers():
    with pytest.raises(Undefined) as caught:
        certified(parse_term("log(x - 2)"), at={"x": num(1)})
    assert caught.value.term is parse_term("log(1 - 2)")


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.integers(-1100, 1100), st.integers(-3, 3), st.integers(0, 3), st.integers(-5000, 5000))
def test_rounding_a_ball_agrees_with_decimal_near_ties_and_carries(halves, nudge, width, power):
    assume(abs(halves) >= 20)
    ends = [Decimal(halves) / 2 + Decimal(nudge + side * width) / 1000 for side in (-1, 1)]
    with ctx.workprec(100):
        low, high = (arb(str(end)) for end in ends)
        ball = (low - 1e-9).union(high + 1e-9) * arb(10) ** power
        rounded = round_each_way(ball, 2)
    low, high = (ends[0] - Decimal("1e-9")).scaleb(power), (ends[1] + Decimal("1e-9")).scaleb(power)
    ways = [(ROUND_FLOOR, low), (ROUND_CEILING, high), (ROUND_HALF_EVEN, low), (ROUND_HALF_EVEN, high)]
    found = [Decimal(decimal.text()) for decimal in (rounded.down, rounded.up, *rounded.nearest)]
    assert found == [Context(2, way).plus(end) for way, end in ways]


@pytest.mark.parametrize("rounding", ["nearest", "up", "down"])
@pytest.mark.parametrize("number", [2, -3, 0.5, 0.375, 2**-10, 10**40, -7 * 10**100])
def test_a_value_that_binary_can_hold_equals_what_it_prints(number, rounding):
    value, ends = with_ends(certified(parse_term(str(number)), rounding=rounding, real=True))
    assert value == ends.low == ends.high == number


def test_a_threshold_equals_the_number_that_it_prints():
    assert solve("x^2 >= 4", "x").value == 2
    assert certified(parse_term("sqrt(2)"), 2, "up").value == 1.5


@pytest.mark.parametrize(
    "formula, spec, shown",
    [
        ("sqrt(2)", ".60f", "1.4142"),
        ("sqrt(2)", ">10.9e", " 1.4142e+0"),
        ("sqrt(2)/1000", ".20f", "0.0014142"),
        ("sqrt(2)*10^9", ".0f", "1.4142e+9"),
        ("sqrt(2)", ".8%", "141.42%"),
        ("1/4", ".8f", "0.25000000"),
    ],
)
def test_a_format_adds_no_uncertified_zeros(formula, spec, shown):
    assert format(certified(parse_term(formula), 5).value, spec) == shown
