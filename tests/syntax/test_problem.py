"""A statement read together with its hypotheses, definitions and given numbers."""

from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from boundcalc import InputError
from boundcalc.kernel.terms import num
from boundcalc.syntax import Condition, Definition, Formula, parse_any, plain, read_problem, read_value

WIDTH = Definition(
    parse_any("eps/sqrt(n)"),
    ("eps", "n"),
    (Condition(parse_any("0 < eps <= 1"), "printed", "it is a probability"),),
    frozenset("n"),
)


def read(statement, **arguments):
    claim = read_problem(statement, resolve={"my.width": WIDTH}.get, **arguments).claim
    return " ; ".join([plain(claim.statement), *map(plain, claim.hypotheses), *sorted(claim.integers)])


@pytest.mark.parametrize(
    ("statement", "arguments", "claim"),
    [
        ("∀ x > 0, log x ≤ x", {}, "log(x) <= x ; x > 0"),
        ("for all x > 0, y > 0: x*y > 0", {}, "x*y > 0 ; x > 0 ; y > 0"),
        ("$x^2 > x$ for any $x > 1$", {"where": r"\forall x < 5"}, "x^2 > x ; x > 1 ; x < 5"),
        ("x >= log(x) for x > 0", {}, "x >= log(x) ; x > 0"),
        (r"x > 1 \implies x^2 > x", {}, "x^2 > x ; x > 1"),
        (r"n^2 \ge n \quad \text{for all } n \in \mathbb N", {}, "n^2 >= n ; n >= 0 ; n"),
        ("k <= n", {"integers": "n, k", "given": {"k": 2.0}, "where": "1 <= k <= n"}, "2 <= n ; 2 <= n ; n"),
        ("x > 0", {"where": "x > c > 1", "given": "c = 0.5"}, "x > 0 ; x > 1/2 > 1"),
        ("y > 0", {"let": {"x": "a + 1", "y": "x^2"}, "where": "x > 0"}, "(a + 1)^2 > 0 ; a + 1 > 0"),
        ("m > 0", {"let": {"m": "n/2"}, "integers": "m"}, "n/2 > 0 ; n/2 is an integer"),
        ("h(1 - p) >= h(u)", {"let": {"h(u)": "u*log(u)"}}, "(1 - p)*log(1 - p) >= u*log(u)"),
        ("g(y, x) > 0", {"let": {"x": "2", "g(x, y)": "x - y"}}, "y - 2 > 0"),
        ("sum(eta, t, 1, T) > 0", {"let": {"eta": "1/t"}}, "sum(1/t, t, 1, T) > 0"),
        ("f(k) > 0", {"let": {"f(n)": "sum(n, k, 1, 3)"}}, "sum(k, k2, 1, 3) > 0"),
        (r"\eta_{t+1} \le \eta_1", {"let": {r"\eta_t": "eta_0/t"}}, "eta_0/(t + 1) <= eta_0/1"),
        (r"\sum_{s=1}^T \eta_s > 0", {"let": {"eta_t": "1/t"}}, "sum(1/s, s, 1, T) > 0"),
        ("sum(Delta_min, i, 1, n) > 0", {}, "sum(Delta_min, i, 1, n) > 0"),
        (r"\mathbb{E}[R_{T}] \le 2\|x\|^2", {"let": {"R": r"\mathbb E[R_T]", "r": r"\|x\|"}}, "R <= 2*r^2"),
        ("f(x_t) - f(y) <= 1", {"let": {"a": "f(x_t)", "b": "f(y)"}}, "a - b <= 1"),
        (r"N_a(t-1) \ge 1", {"let": {"N": "N_a(t-1)"}}, "N >= 1"),
        ("H(t + 1) > 0", {"where": "H > 0"}, "H*(t + 1) > 0 ; H > 0"),
        ("ab <= a + b", {"where": "ab in R"}, "ab <= a + b"),
        ("my.width <= ε", {}, "epsilon/sqrt(n) <= epsilon ; 0 < epsilon <= 1 ; n"),
        ("my.width(n=4*k) <= 1", {"given": {"eps": 1}}, "1/sqrt(4*k) <= 1 ; 4*k is an integer"),
    ],
)
def test_claim(statement, arguments, claim):
    assert read(statement, **arguments) == claim


@pytest.mark.parametrize(
    ("statement", "arguments", "message"),
    [
        ("h(1 - p) >= 0", {"where": "0 < p < 1"}, "unknown function: h"),
        ("h(1 - p) >= 0", {"where": "h(1 - p) < 1"}, "unknown function: h"),
        ("h(1 - p) >= 0", {"let": {"h": "u*log(u)"}}, "unknown function: h"),
        ("W(1 + x) >= 0", {"where": "W > 0"}, "ambiguous: W"),
        ("W(1 + x) >= 0", {"let": {"W": "2"}}, "ambiguous: W"),
        ("n*ln2 > 0", {}, "ambiguous: ln2"),
        ("c_1 > 0", {"where": "c1 > 0"}, "near twins: c1 and c_1"),
        (r"\varepsilon > 0", {"given": {"eps": 1}}, "near twins: eps and epsilon"),
        ("delta > 0", {"given": {"Delta": 1}}, "occurs nowhere; did you mean delta"),
        ("n > 0", {"integers": "m"}, "`integers` names m, which occurs nowhere"),
        ("2ab <= a^2 + b^2", {}, "ambiguous: ab"),
        ("nlogn >= n", {"where": "n > 3"}, "ambiguous: nlogn"),
        (r"\frac{dN}{2} > 0", {"where": "dN > 0"}, "ambiguous: dN"),
        ("log(pi) < 0", {"where": "0 < pi < 1"}, "pi is always the constant"),
        ("e > 0", {"given": {"e": 1}}, "e is always the constant"),
        ("a_(t+1) > 0", {"let": {"a_t": "a_(t-1) + t"}}, "unknown sequence"),
        ("y > 0", {"let": {"y": "lgo(x)"}}, "unknown function: lgo"),
        ("x > 0", {"let": {"x": "y + 1", "y": "x"}}, "circular definition: x uses y uses x"),
        ("x > 0", {"let": {"x": "y"}, "given": {"x": 1}}, "both given and defined"),
        ("x > 0", {"given": {"x": "abc"}}, "is not a number"),
        ("x > 0", {"given": {"x": float("nan")}}, "finite number"),
        ("n > 0", {"given": {"n": 2.5}, "integers": "n"}, "n is an integer, but"),
        (
            "my.width > 0",
            {"given": {"eps": 2}},
            r"needs 0 < eps <= 1, which fails at eps = 2 \(printed: it is",
        ),
        ("my.width(n=1/2) > 0", {}, "needs n is an integer|needs n to be an integer"),
        ("my.width(m=2) > 0", {}, "m is not a parameter of my.width"),
        ("sum(my.width, n, 1, 9) > 0", {"where": "eps > 0"}, "in a sum"),
        ("your.width > 0", {}, "unknown name: your.width"),
        ("x + 1", {}, "missing relation"),
        (r"\sum_{a=1}^n N_{sat} > 0", {}, "N_sat changes with a"),
        ("sum(ak, k, 1, n) > 0", {"where": "ak > 0"}, "ak changes with k"),
        ("p*q > 0", {"where": "delta <= p, q <= 1 - delta"}, "ambiguous: 'delta <= p <= 1 - delta and"),
        (r"\frac{d}{dx} x^2 = 2x", {}, "a derivative"),
        ("n!=n*(n - 1)!", {}, "a factorial and '='"),
        ("x > 0", {"where": [True]}, "Python has already made the comparison"),
        (sympy.log(1 + sympy.exp(-100)) > sympy.exp(-101), {}, "sympy has already turned"),
        (sympy.Symbol("e") > 1, {}, "always the constant"),
        ("x40 > 0", {"let": {f"x{i + 1}": f"x{i}*x{i}" for i in range(40)}}, "too large"),
        (
            "f9(x) > 0",
            {"let": {"f0(u)": "u*u"} | {f"f{i + 1}(u)": f"f{i}(f{i}(u))" for i in range(9)}},
            "too large",
        ),
        ("x900 > 0", {"let": {f"x{i + 1}": f"x{i}" for i in range(900)}}, "too deep"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusal(statement, arguments, message):
    with pytest.raises(InputError, match=message):
        read(statement, **arguments)


def test_sympy_assumptions_become_hypotheses():
    n, p = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol(r"\delta", nonnegative=True)
    assert read(n * p >= sympy.Float(0.1), where=[n > 0, p < 1]) == (
        "delta*n >= 0.1 ; delta >= 0 ; n > 0 ; delta < 1 ; n"
    )


def test_the_echo_keeps_what_was_written():
    problem = read_problem("h(x) >= y", where="x in N", let={"h(u)": "u^2", "y": "x"}, given={"x": 3})
    assert plain(problem.statement) == "h(x) >= y"
    assert [(plain(head), plain(value)) for head, value in problem.lets] == [("h(u)", "u^2"), ("y", "x")]
    assert [str(condition) for condition in problem.conditions] == ["x >= 0"]


TENTHS = [
    0.1,
    "0.1",
    "1e-1",
    Fraction(1, 10),
    Decimal("0.1"),
    np.float64(0.1),
    np.float32(0.1),
    np.array(0.1),
]


@pytest.mark.parametrize(
    "tenth", [*TENTHS, mpmath.mpf("0.1"), sympy.Float(0.1), sympy.Rational(1, 10)], ids=repr
)
def test_a_float_is_the_decimal_that_was_typed(tenth):
    assert read_value(tenth) is num(1, 10)


def test_a_float_keeps_all_its_digits():
    assert read_value(mpmath.mpf(0.1 + 0.2)) is read_value(0.1 + 0.2) is read_value("0.30000000000000004")
    with mpmath.workdps(50):
        long = 1 + mpmath.mpf(10) ** -40
    assert read_value(long).value > 1


def test_formula_behaves_as_its_value():
    half = Formula(num(-1, 2))
    assert (str(half), float(half), half.expr) == ("-1/2", -0.5, sympy.Rational(-1, 2))
    assert half == Fraction(-1, 2) and hash(half) == hash(Fraction(-1, 2))
    assert float(Formula(parse_any("sqrt(2)"))) == 2**0.5


@pytest.mark.parametrize("name", ["T_mix", "c_min", "xi", "eps_noise"])
def test_a_usual_word_does_not_change_with_an_index(name):
    assert read_problem(f"sum({name}/i, i, 1, 9) > 0").claim.variables == [name]


def test_a_parameter_hides_a_given_number_as_it_does_a_definition():
    definitions = {"f(u)": "u*a", "a": "u"}
    defined = read_problem("f(2) == 6", let=definitions | {"u": "3"})
    assert read_problem("f(2) == 6", let=definitions, given={"u": 3}).claim == defined.claim


def test_a_sequence_follows_its_definition_when_the_index_is_defined_too():
    assert plain(read_problem("a_(t+1) > 0", let={"a_t": "1/t", "t": "n"}).claim.statement) == "1/(n + 1) > 0"


def test_an_assumption_that_is_declared_false_is_a_hypothesis():
    hypotheses = read_problem(sympy.Symbol("y", negative=False) > -1).claim.hypotheses
    assert list(map(plain, hypotheses)) == ["y >= 0"]
