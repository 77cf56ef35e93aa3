"""Tables and plots show the right value where doubles alone would not."""

import numpy as np
import pytest

import boundcalc as bc
from boundcalc.numerics import mended


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("ceil(0.07*x)", [99, 100, 200]),
        ("floor(x/0.1)", [0.3, 0.35, 0.7]),
        ("ceil(log(x)/log(5))", [124, 125, 126]),
        ("4*(2*e*x/100)^100*exp(-x/800)", [1e6, 8e5]),
        ("log(Phi(x))", [-50, 0, 8, 9]),
        ("exp(x) - 1 - x", [1e-9, -1e-5, 1]),
        ("sqrt(x + 1) - sqrt(x)", [1, 1e15, 1e30]),
        ("(1 + 1/x)^x", [10, 1e12, 1e20]),
        ("log(1 + exp(x))", [-40, 1000]),
        ("exp(x)/(1 + exp(x))", [0, 1000]),
        ("x*1e-400*1e390", [3, 4]),
        ("binomial(x, 2)", [5, 1e6]),
        ("binomial(2*x, x)/4^x", [10, 1000]),
        ("kl(1/2, 1/2 + x)", [0.1, 1e-12]),
        ("sin(x)", [1e22, 3.141592653589793]),
        ("sum((-x)^k/k!, k, 0, 200)", [1, 40]),
        ("sum(1/k^x, k, 1, inf)", [2, 3]),
        ("W(x)", [-0.36787944117144, 1]),
    ],
)
def test_a_sweep_agrees_with_certified_values(formula, values):
    expected = [float(bc.evaluate(formula, given={"x": repr(x)}, digits=20).value) for x in values]
    assert bc.sweep(formula, {"x": values}).values.tolist() == pytest.approx(expected, rel=1e-10, abs=0)


@pytest.mark.parametrize(
    ("formula", "values", "expected"),
    [
        ("floor(3*x)", "1/3,2/3", [1, 2]),
        ("ceil(log2(1/x))", 2.0 ** np.array([-70, -30, 60]), [70, 30, -60]),
        ("ceil(10*x)", np.array([0.1], np.float32), [1]),
    ],
)
def test_a_point_is_the_simple_number_that_was_meant(formula, values, expected):
    assert bc.sweep(formula, {"x": values}).values.tolist() == expected


def test_a_spoilt_point_is_found_among_many():
    n = np.arange(1, 100_001)
    assert bc.sweep("ceil(0.07*n)", {"n": n}).values.tolist() == (-(-7 * n // 100)).tolist()


@pytest.mark.parametrize(
    "formula", ["sqrt(log(20)/(2*n))", "floor(n/2)", "1/(1 + exp(n))", "exp(n)", "sum(1/k, k, 1, n)"]
)
def test_a_clean_sweep_needs_no_arb(monkeypatch, formula):
    monkeypatch.setattr(mended, "_enclosed", None)
    assert bc.sweep(formula, {"n": np.arange(1, 5000)}).values[0] >= 0


def test_conditions_and_vacuity_are_right_at_a_tie():
    assert bc.sweep("n", {"n": [100, 101]}, where="0.07*n <= 7").values.tolist() == [100, None]
    assert bc.sweep("0.29*n", {"n": [99, 100]}, trivial=29).vacuous.tolist() == [False, True]
    assert bc.sweep("1/(0.07*n - 7)", {"n": [100]}).masked == 1


def test_what_a_double_cannot_hold_is_named():
    text = repr(bc.sweep("exp(x)", {"x": [-1000, 0, 1000]}))
    assert "~0" in text and "1 point, where it is beyond the range of floats" in text


def test_a_point_that_time_leaves_unmended_is_masked(monkeypatch):
    monkeypatch.setattr("boundcalc.api.sweep.MENDING_SECONDS", -1)
    result = bc.sweep("ceil(0.07*n)", {"n": [99, 100]})
    assert result.values.tolist() == [7, None] and "needs more than doubles" in repr(result)


def test_both_panels_of_a_claim_have_one_axis():
    top, bottom = bc.check("n >= 8*log(n)").plot({"n": "1..1000"}).axes
    assert top.get_xscale() == bottom.get_xscale() == "log" and top.get_xlim() == bottom.get_xlim()


@pytest.mark.parametrize(
    ("statement", "span"),
    [("log(1 + exp(-x)) > 0", "0..1000:50"), ("exp(x) >= 1 + x + x^2/2 + x^3/6", "-1e-4..1e-4:50")],
)
@pytest.mark.parametrize("false_elsewhere", ["", " and x < 2000"])
def test_rounding_paints_nothing_red(statement, span, false_elsewhere):
    figure = bc.check(statement + false_elsewhere, timeout=300).plot({"x": span})
    assert not any(axes.patches for axes in figure.axes)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("prod(1 - 1/k^2, k, 2, n)", [2 / 3, 11 / 20]), ("integral(1/t^2, t, n, inf)", [1 / 3, 1 / 10])],
)
def test_products_and_integrals_are_swept(formula, expected):
    assert bc.sweep(formula, {"n": [3, 10]}).values.tolist() == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("formula", "count", "cause"),
    [("n*E[X]", 2, "no numerical value"), ("integral(exp(-t^2), t, 0, n)", 10**5, "limited to 10,000")],
)
def test_what_cannot_be_swept_says_why(formula, count, cause):
    with pytest.raises(bc.InputError, match=cause):
        bc.sweep(formula, {"n": range(count)})


def test_a_claim_with_a_product_is_drawn_over_a_given_range():
    result = bc.check("prod(1 + 1/k, k, 1, n) <= 10", where="n >= 1", integers="n", work=50)
    failing, _, _ = result.plot({"n": range(8, 12)}).axes[0].patches[0].get_data()
    assert failing.tolist() == [False, False, True, True]
    with pytest.raises(bc.InputError, match="give a range"):
        result.plot()
