"""One claim for each kind of reasoning that the corpus has little of, and what an outcome reports."""

import gc

import numpy as np
import pytest

from boundcalc.kernel.checker import obligations, replay
from boundcalc.kernel.ground import holds
from boundcalc.kernel.terms import any_of, num, substitute
from boundcalc.search import Budget, decide, refute, shortened
from boundcalc.search.collector import fewer_collections
from boundcalc.search.survey import by_boxes
from boundcalc.syntax import plain, read_problem


def outcome(statement, where="", integers="", work=3000):
    hypotheses = [part for part in where.split(";") if part]
    claim = read_problem(statement, where=hypotheses, integers=integers.split()).claim
    return decide(claim, Budget(300, work))


@pytest.mark.parametrize(
    "claim",
    [
        ("sum(1/k^2, k, 1, inf) == pi^2/6",),
        ("sum(delta/(k*(k+1)), k, 1, inf) <= delta", "delta > 0"),
        ("sum(exp(-k^2), k, 1, inf) <= 0.39",),
        ("sum(g^k, k, 0, inf) == 1/(1-g)", "0 < g < 1"),
        ("sum(2*K/t^3, t, n+1, inf) <= K/n^2", "n >= 1; K > 0", "n"),
        ("sum(1/k^s, k, 1, inf) <= s/(s-1)", "s > 1"),
        ("sum(log(k+1) - log(k), k, 1, n) >= log(n)", "n >= 1", "n"),
        ("sum(k, k, 1, n) == n*(n+1)/2", "n >= 0", "n"),
        ("atan(x) + atan(1/x) == pi/2", "x > 0"),
        ("sin(2*x) == 2*sin(x)*cos(x)",),
        ("tan(x) >= x + x^3/3", "0 <= x < pi/2"),
        ("abs(sin(x) - sin(y)) <= abs(x - y)",),
        ("x != log(x)", "x > 0"),
        ("n^2 != 2", "", "n"),
        ("x^2 >= 1", "x <= -1 or x >= 1"),
        ("factorial(n) >= 2^(n-1)", "n >= 1", "n"),
        ("binomial(n,k) <= (e*n/k)^k", "1 <= k <= n", "n k"),
        ("n >= 40*ceil(log2(n))^2", "n >= 6760", "n"),
        ("W(x) <= log(x)", "x >= e"),
        ("(x+y+z)/3 >= (x*y*z)^(1/3)", "x > 0; y > 0; z > 0"),
        ("(a*b+c*d)^2 <= (a^2+c^2)*(b^2+d^2)",),
        ("(1+x)^r >= 1+r*x", "x >= -1; r >= 1"),
        ("9^(9^9) > 1",),
        ("erf(x) <= 2*x/sqrt(pi)", "x >= 0"),
        ("a/(b+c) + b/(a+c) + c/(a+b) >= 3/2", "a > 0; b > 0; c > 0"),
        ("a*(a-b)*(a-c) + b*(b-a)*(b-c) + c*(c-a)*(c-b) >= 0", "a >= 0; b >= 0; c >= 0"),
        ("1/a + 1/b + 1/c >= 9", "a > 0; b > 0; c > 0; a + b + c == 1"),
        ("a^2 + b^2 + c^2 >= a + b + c", "a > 0; b > 0; c > 0; a*b*c == 1"),
        ("(a*x + b*y + c*z)^2 <= (a^2 + b^2 + c^2)*(x^2 + y^2 + z^2)",),
        ("a*x + b*y + c*z <= sqrt(a^2 + b^2 + c^2)*sqrt(x^2 + y^2 + z^2)",),
        ("(a - b + c)^2 + (a*b - 2*c)^2 + (a + b*c - 1)^2 >= 0",),
        ("a + c + u + g <= b + d + f + h", "a <= b; c <= d; u <= f; g <= h"),
        ("3*(a*x + b*y + c*z) >= (a + b + c)*(x + y + z)", "a <= b <= c; x <= y <= z"),
        ("x*y + y*z + z*x >= -1/2", "x^2 + y^2 + z^2 == 1"),
        ("sin(x)^2 < x^2", "x != 0"),
        ("1/sin(x)^2 - 1/x^2 >= 1/3", "0 < x < 3"),
        ("abs(exp(x) - sum(x^k/k!, k, 0, 9)) <= 3e-17", "abs(x) <= 1/10"),
        ("exp(1/(x - 1)) + exp(1/(x + 1)) > 2*exp(1/x)", "x >= 2"),
        ("cos(x) - cos(y) == -2*sin((x + y)/2)*sin((x - y)/2)",),
        ("sin(x) + cos(x) <= sqrt(2)",),
        ("binomial(n, k) <= 2^n", "n >= 0", "n k"),
        ("x^n/n! <= exp(x)", "x >= 0; n >= 0", "n"),
        ("sum(x^k/k!, k, 0, n) <= exp(x)", "x >= 0; n >= 0", "n"),
        ("sum(x^k/k, k, 1, n) <= -log(1 - x)", "0 < x < 1; n >= 1", "n"),
        ("sum(k*binomial(n, k)*p^k*(1 - p)^(n - k), k, 0, n) == n*p", "n >= 1; 0 < p < 1", "n"),
        ("sum(binomial(n, i), i, 0, d) <= (e*n/d)^d", "1 <= d <= n", "n d"),
        ("u == v", "0 < v <= u; log(u) <= log(v)"),
        ("sum((1 - p)*p^j, j, m, m + n - 1) == (1 - p^n)*p^m", "0 < p <= 1; m >= 0; n >= 1", "m n"),
        ("1/sum(exp(-k/t), k, 0, t - 1) == (1 - exp(-1/t))/(1 - 1/e)", "t >= 1", "t"),
        ("sum(1/(k*(k + 1)), k, 1, n) == n/(n + 1)", "n >= 1", "n"),
        ("exp(-t)*cos(w*t) <= 1 - t/2", "0 <= t <= 1; w^2 == 2"),
        ("3*c + 4*s + x*exp(-x) <= 5.4", "s^2 + c^2 == 1; 0 <= x <= 2"),
        ("W(x) >= log(x) - log(log(x)) + log(log(x))/(2*log(x))", "x >= e"),
        ("Wm1(-exp(-x - 1)) > -1 - sqrt(2*x) - x", "x > 0"),
    ],
    ids=lambda claim: claim[0],
)
def test_it_is_proved(claim):
    assert outcome(*claim).verdict == "proved"


@pytest.mark.parametrize("statement", ["sum(exp(-k^2), k, 1, inf) <= 0.38", "exp(exp(exp(100))) < 1"])
def test_a_value_that_cannot_be_computed_can_still_refute(statement):
    assert outcome(statement).verdict == "refuted"


@pytest.mark.parametrize(
    ("statement", "where", "value"),
    [
        ("log(1+x) >= x - x^2/2", "x > -1", "-1/2"),
        ("x*exp(-x) > 0", "x >= 0", "0"),
        ("tan(x)^2 >= 0", "0 <= x <= 2", "pi/2"),
    ],
)
def test_a_witness_is_short_and_exact(statement, where, value):
    assert plain(outcome(statement, where).witness["x"]) == value


@pytest.mark.parametrize(
    "claim",
    [
        ("log(x) + 1e-30 <= 2*(sqrt(x) - 1)", "0 < x <= 1000"),
        ("log(x) + 1e-30 <= x - 1", "x > 0; x != 1"),
        ("x*log(x) + 1/e >= 1e-40", "x > 0"),
        ("exp(x - 3/7) >= 1 + x - 3/7 + 1e-50",),
    ],
    ids=lambda claim: claim[0],
)
def test_a_failure_too_shallow_for_doubles_is_found(claim):
    assert outcome(*claim).verdict == "refuted"


def rules_of(step):
    return {step.rule}.union(*map(rules_of, step.children))


@pytest.mark.parametrize(
    "claim", [("tanh(x) <= x", "x >= 0"), ("sin(x) >= 2*x/pi", "0 <= x <= pi/2"), ("cos(x) >= 1 - x^2/2",)]
)
def test_a_proof_to_be_told_uses_calculus(claim):
    told = shortened(outcome(*claim).judgement)
    replay(told)
    assert rules_of(told.proof[-1]) <= {"reduce", "monotone", "concave", "cases", "evident"}


def test_searches_that_overlap_leave_the_collector_as_it_was():
    before, first, second = gc.get_threshold(), fewer_collections(), fewer_collections()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert gc.get_threshold() != before
    second.__exit__(None, None, None)
    assert gc.get_threshold() == before


@pytest.mark.parametrize("claim", [("x/0 >= 0",), ("x/(n - 1) >= 0", "n == 1; x > 0")])
def test_a_denominator_that_is_always_zero_is_undefined(claim):
    assert outcome(*claim).verdict == "undefined"


def test_a_failure_at_an_isolated_integer_is_found():
    witness = outcome("n^2 - n + 41 != 41*m", "n >= 2; m >= 2", "n m").witness
    n, m = witness["n"].value, witness["m"].value
    assert n * n - n + 41 == 41 * m


def test_boxes_say_which_part_of_the_domain_they_leave():
    entropy = "(-{0}*log({0}) - (1 - {0})*log(1 - {0}))"
    statement = f"{entropy.format('x^2')} >= (1 + sqrt(5))/2*x*{entropy.format('x')}"
    claim = read_problem(statement, where="0 < x < 1").claim
    with np.errstate(all="ignore"):
        *_, (settled, left) = by_boxes(obligations("proved", claim, {})[-1])
    contact, elsewhere = {"x": num(618034, 10**6)}, {"x": num(1, 3)}
    assert holds(substitute(any_of(left), contact))
    assert holds(substitute(any_of(settled), elsewhere))


def test_with_no_verdict_the_closest_call_is_reported():
    claim = read_problem("exp(x) >= 1 + x").claim
    margin, point = refute(claim, Budget(300, 30)).closest
    assert margin < 1e-6 and abs(point["x"]) < 1e-2


def test_the_root_of_a_negated_logarithm_can_be_named():
    statement = "sqrt((V + r)*log((V + r)/(r*delta^2))) <= sqrt(2*V*log(2*V/r)) + 2*sqrt(V*log(1/delta))"
    assert outcome(statement, "0 < r <= V; 0 < delta < 1", work=300).verdict in ("proved", "unknown")


def test_rounding_does_not_hide_that_a_domain_is_empty():
    assert outcome("x > y", "r < abs(x + y); r >= 2*abs(x); r >= 2*abs(y)").verdict == "vacuous"
