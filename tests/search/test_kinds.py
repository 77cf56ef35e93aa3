"""One claim for each kind of reasoning that the corpus has little of, and what an outcome reports."""

import pytest

from boundcalc.kernel.ground import holds
from boundcalc.kernel.terms import any_of, num, substitute
from boundcalc.search import Budget, decide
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


def test_a_failure_at_an_isolated_integer_is_found():
    witness = outcome("n^2 - n + 41 != 41*m", "n >= 2; m >= 2", "n m").witness
    n, m = witness["n"].value, witness["m"].value
    assert n * n - n + 41 == 41 * m


def test_an_unknown_says_which_part_is_left():
    entropy = "(-{0}*log({0}) - (1 - {0})*log(1 - {0}))"
    statement = f"{entropy.format('x^2')} >= (1 + sqrt(5))/2*x*{entropy.format('x')}"
    result = outcome(statement, "0 < x < 1", work=1500)
    assert result.verdict == "unknown"
    contact, elsewhere = {"x": num(618034, 10**6)}, {"x": num(1, 3)}
    assert holds(substitute(any_of(result.left), contact))
    assert holds(substitute(any_of(result.settled), elsewhere))
    assert result.closest[0] < 1e-6


def test_the_root_of_a_negated_logarithm_can_be_named():
    statement = "sqrt((V + r)*log((V + r)/(r*delta^2))) <= sqrt(2*V*log(2*V/r)) + 2*sqrt(V*log(1/delta))"
    assert outcome(statement, "0 < r <= V; 0 < delta < 1", work=300).verdict in ("proved", "unknown")
