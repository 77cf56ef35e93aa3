import pickle
import subprocess
import sys
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

import boundcalc as bc
from boundcalc.kernel.ball import COMPARE
from boundcalc.syntax import Condition


def hoeffding(**changes):
    conditions = {"the sample is not empty": "n >= 1", "a probability": "0 < delta < 1"}
    return bc.Bound("sqrt(log(1/delta)/(2*n))", **{"conditions": conditions, "integers": "n", **changes})


def test_a_bound_from_sympy_equals_one_from_text():
    n, delta = sympy.symbols("n delta")
    bound = bc.Bound(
        sympy.sqrt(sympy.log(1 / delta) / (2 * n)),
        conditions={"sample size": n >= 1, "confidence": (delta > 0) & (delta < 1)},
        source=bc.Source("Hoeffding (1963)", at="Theorem 1"),
    )
    assert str(bound(n=1000, delta=0.05)) == str(hoeffding()(n=1000, delta=0.05)) == "0.0387022756020495"
    assert (bound.conditions[0].expr, bound.conditions[0].reason) == (n >= 1, "sample size")
    with pytest.raises(bc.InputError, match="confidence"):
        bound(n=1, delta=1)


def test_assumptions_on_symbols_become_conditions():
    n = sympy.Symbol("n", positive=True, integer=True)
    bound = bc.Bound(1 / n**2)
    assert bound.integers == {"n"}
    with pytest.raises(bc.InputError, match="n = -2"):
        bound(n=-2)


def test_filling_in_part_keeps_the_open_conditions_and_leaves_the_original():
    lemma = bc.catalog["tas.lemma18"]
    partly = lemma(alpha=1, c_1=1)
    assert partly.parameters == ("c2",) and lemma.parameters == ("alpha", "c1", "c2")
    assert [condition.origin for condition in partly.conditions] == ["printed", "added", "added"]
    assert partly(c2=100) == lemma(alpha=1, c1=1, c2=100)
    with pytest.raises(bc.InputError, match="x <= 0"):
        partly(c2=1.2)
    with pytest.raises(bc.InputError, match="alpha = 3"):
        lemma(alpha=3)


def test_a_users_bound_may_build_on_an_id_and_inherits_its_conditions():
    doubled = bc.Bound("2*bai.lower_bound")
    assert float(doubled(T=8, delta=0.1)) == pytest.approx(
        2 * float(bc.catalog.bai.lower_bound(T=8, delta=0.1))
    )
    with pytest.raises(bc.InputError, match="false for delta > 1/2"):
        doubled(T=8, delta=0.9)


def test_a_list_entry_is_a_formula_once_it_has_its_list():
    regret = bc.catalog["ucb.regret_gap"](gaps=[0, 0.5, 0.5])
    assert regret.parameters == ("n",) and regret.expr.free_symbols == {sympy.Symbol("n")}
    assert bc.evaluate("B - 3", let={"B": regret}, given={"n": 1}).value == 0


@pytest.mark.parametrize("identifier", bc.catalog)
def test_every_entry_is_complete(identifier):
    bound = bc.catalog[identifier]
    assert isinstance(bound.expr, sympy.Basic)
    assert bound.source.standing in ("restated", "recalled", "derived")
    for condition in bound.conditions:
        assert isinstance(condition, Condition) and isinstance(condition.expr, sympy.logic.boolalg.Boolean)
        assert condition.origin in ("printed", "added") and condition.reason
    assert bound.title in " ".join(repr(bc.show(identifier)).split()) and identifier in repr(bound)


def test_the_sympy_sum_over_gaps_has_the_entrys_value():
    expr = bc.catalog["ucb_delta.regret"].expr.subs({"d": 3, "delta": sympy.Rational(1, 20)}).doit()
    gaps = dict(
        zip((sympy.IndexedBase("gaps")[sympy.Integer(i)] for i in range(3)), (0, 0.1, 0.3), strict=True)
    )
    expected = bc.catalog["ucb_delta.regret"](gaps=[0, 0.1, 0.3], delta=0.05)
    assert float(expr.subs(gaps)) == pytest.approx(float(expected))


@pytest.mark.parametrize(
    "gaps",
    ["0,0.1,0.3", "[0, 1/10, 0.3]", "(0, 0.1, 0.3,)", "[0.  0.1 0.3]", "0, min(0.1, 1), 0.3"]
    + [(0, 0.1, Fraction(3, 10)), np.array([0, 0.1, 0.3]), sympy.Matrix([0, 0.1, 0.3])],
    ids=str,
)
def test_lists_as_people_write_them(gaps):
    assert str(bc.evaluate("ucb_delta.regret", {"gaps": gaps, "δ": 0.05}).value) == "1455.15706956993"


@pytest.mark.parametrize(
    "table",
    ["1,0,1;0,1,1", "[[1, 0, 1], [0, 1, 1]]", "[1 0 1; 0 1 1]", np.array([[1, 0, 1], [0, 1, 1]])],
    ids=str,
)
def test_tables_as_people_write_them(table):
    assert bc.evaluate("rademacher.empirical_signed", {"table": table}).values.exact * 6 == 1


@pytest.mark.parametrize(
    ("subject", "given", "message"),
    [
        ("bai.lower_bound", {"T": 8, "delta": 0.9}, "Theorem 1 is false for delta > 1/2"),
        ("bai.lower_bond", {}, "Did you mean bai.lower_bound"),
        ("ogd", {}, "family of bounds"),
        ("ogd.step", {"H": 1}, "needs a value for t"),
        ("ogd.step", {"H": 1, "T": 1}, "did you mean t"),
        ("ogd.step", {"H": 1, "t": 1.5}, "t is an integer"),
        ("ogd.step", {"H": "x", "t": 1}, "must be a number"),
        ("ogd.step", {"H": "log(-1)", "t": 1}, "no real value"),
        ("ogd.step", {"H": float("nan"), "t": 1}, "finite"),
        ("ogd.step", {"H": [1, 2], "t": 1}, "value of H"),
        ("tas.lemma18", {"c1": 1, "c_1": 2}, "given twice"),
        ("ucb_delta.regret", {"gaps": [0.1, 0.2], "delta": 0.1}, "has no 0"),
        ("ucb_delta.regret", {"gaps": [0, -0.2], "delta": 0.1}, "negative"),
        ("ucb_delta.regret", {"gaps": 0.1, "delta": 0.1}, "must be a list"),
        ("ucb_delta.regret", {"gaps": "0,,1", "delta": 0.1}, "value of gaps"),
        ("ucb_delta.regret", {"gaps": [0, 1], "delta": 0.1, "d": 5}, "length of gaps"),
        ("klucb.regret_margin", {"gaps": [0, 0.9], "margin": 0.1}, "means lie in"),
        ("klucb.asymptotic", {"means": [0.5, 2]}, "but one is 2"),
        ("bai.characteristic_time", {"means": [0.5], "family": "bernoulli"}, "two arms"),
        ("bai.characteristic_time", {"means": [1, 0], "family": "poisson"}, "mu > 0"),
        ("bai.characteristic_time", {"means": [1, 0], "family": "gausian"}, "did you mean gaussian"),
        ("bai.characteristic_time", {"sigma2": 1, "family": "poisson"}, "belongs to the gaussian"),
        ("bai.characteristic_time", {"family": "poisson", "sigma2": 1}, "belongs to the gaussian"),
        ("bai.transport_cost", {"means": [1, 0], "w": [1], "family": "gaussian"}, "2 means but 1 weights"),
        ("tas.proportions", {"means": [1, 1], "family": "gaussian"}, "tie"),
        ("rademacher.empirical_abs", {"table": [[1, 0], [1]]}, "differ in length"),
        ("rademacher.empirical_abs", {"table": [[1] * 60]}, "too large"),
        ("rademacher.empirical_abs", {"table": [["pi"]]}, "rational"),
        ("2*klucb.upper", {}, "not a formula"),
        ("log(x)", {"x": 0}, "no real value"),
        ("x + y", {"x": 0}, "needs a value for y"),
        ("x <= 1", {"x": 0}, "relation"),
    ],
)
def test_bad_input_names_its_cause(subject, given, message):
    with pytest.raises(bc.InputError, match=message):
        bc.evaluate(subject, given)


@pytest.mark.parametrize("op", ["<", "<=", ">", ">=", "==", "!="])
@pytest.mark.parametrize("form", ["x {} 1/3", "1/3 {} x", "3*x {} 1"])
@pytest.mark.parametrize("nudge", [-1, 0, 1])
def test_a_condition_is_checked_exactly_at_its_edge(op, form, nudge):
    bound, x = bc.Bound("3*x", conditions=form.format(op)), Fraction(1, 3) + Fraction(nudge, 10**80)
    if COMPARE[op](-nudge if form.endswith("x") else nudge, 0):
        assert bound(x=x) == pytest.approx(1)
    else:
        with pytest.raises(bc.InputError, match="which fails"):
            bound(x=x)


def test_a_formula_that_was_read_before_takes_new_numbers_and_keeps_its_refusals():
    assert [bc.evaluate("x^2/y", {"x": x, "y": 0.25}).value for x in (1, 2, "sqrt(3)")] == [4, 16, 12]
    for given, message in [
        ({"x": 1, "y": 0}, "no real value"),
        ({"x": 1}, "needs a value for y"),
        ({"x": 1, "y": 1, "z": 1}, "occurs nowhere"),
        ({"x": 1, "y": True}, "value of y"),
    ]:
        with pytest.raises(bc.InputError, match=message):
            bc.evaluate("x^2/y", given)
    assert bc.evaluate("2*ogd.step", {"H": 1, "t": 1}).value == 2
    with pytest.raises(bc.InputError, match="H > 0"):
        bc.evaluate("2*ogd.step", {"H": -1, "t": 1})


def test_a_result_and_a_filled_bound_survive_pickling():
    result = bc.evaluate(hoeffding()(delta=0.05), {"n": 10}, 30)
    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == repr(result) and copy.enclosure == result.enclosure


def test_infinity_only_where_the_catalogue_says_so():
    assert bc.catalog.ucb.index(mean=0, N=0, delta=0.1) == mpmath.inf
    assert bc.catalog.bai.divergence(family="bernoulli", a=0.5, b=1) == mpmath.inf
    with pytest.raises(bc.InputError, match="delta"):
        bc.catalog.ucb.index(mean=0, N=0, delta=2)
    with pytest.raises(bc.InputError, match="N >= 1"):
        bc.catalog.klucb.index(p=0.5, N=0, t=2)


def test_the_catalogue_is_a_mapping_that_completes():
    assert "ogd.regret" in bc.catalog and "ogd.nothing" not in bc.catalog and bc.catalog.get(3) is None
    assert "lemma18" in dir(bc.catalog.tas) and "tas" in dir(bc.catalog)
    assert pickle.loads(pickle.dumps(hoeffding()))(n=4, delta=0.5) == hoeffding()(n=4, delta=0.5)


def test_neither_listing_nor_evaluating_imports_sympy():
    script = (
        "import sys, boundcalc as bc; [repr(bc.show(name)) for name in bc.catalog];"
        "repr(bc.characteristic_time([0.5, 0.4])); bc.catalog.ucb.regret_gap(gaps=[0, 1], n=9);"
        "bc.Bound('1/n', conditions='n >= 1')(n=2); sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
