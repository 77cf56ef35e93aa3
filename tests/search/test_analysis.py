"""Orders, limits, integrals and series, from the text that a user types to the text that they read."""

import tomllib
from pathlib import Path

import pytest

import boundcalc as bc
from boundcalc.search import Budget
from boundcalc.search.asymptotics.repairs import repairs
from boundcalc.search.integrals import seems_true
from boundcalc.syntax import read_problem

CORPUS = Path(__file__).parents[1] / "corpus"
FILES = [
    *sorted(CORPUS.glob("orders*.toml")),
    *sorted(CORPUS.glob("integrals*.toml")),
    CORPUS / "analysis_traps.toml",
]
ENTRIES = {
    entry["name"]: entry
    for path in FILES
    for entry in tomllib.loads(path.read_text("utf-8"))["claim"]
    if "product" not in entry.get("tags", ())
}
# True, but their explicit forms take the scalar search seconds, or are beyond it. The benchmark scores them.
OPEN = {"constant-may-depend", "sum-of-logs-over-t", "central-binomial-order"}
OPEN |= {"order-in-a-sum", "harmonic-expansion", "bernstein-expectation"}


def check(statement, where=None, work=3000, **keywords):
    return bc.check(statement, where, timeout=300, work=work, **keywords)


def checked(name, work=3000):
    entry = ENTRIES[name]
    keywords = {key: entry.get(key) for key in ("integers", "constants")}
    return check(entry["statement"], entry.get("where"), work, **keywords)


def shown(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize("name", sorted(ENTRIES.keys() - OPEN))
def test_a_claim_gets_its_verdict_an_argument_and_a_certificate(name):
    result = checked(name)
    assert result.verdict == ENTRIES[name]["expect"]
    assert str(result).startswith(result.verdict.upper())
    assert str(result.explain()).strip() and str(result.explain("latex")).strip()
    assert bc.verify(bc.Certificate.loads(result.certificate.dumps())).valid


@pytest.mark.parametrize("name", sorted(OPEN))
def test_an_open_claim_gets_no_wrong_verdict(name):
    assert checked(name, work=200).verdict in ("unknown", ENTRIES[name]["expect"])


@pytest.mark.parametrize(
    "statement, where, best",
    [
        ("sqrt(a*b) <~ a + b", "a > 0, b > 0", 1 / 2),
        ("(a + b)^4 = O(a^4 + b^4)", None, 8),
        ("700*x + 40 = O(x)", "x >= 1", 740),
        ("x^2*exp(-x) = O(1)", "x >= 0", 0.5414),
        ("log(1 + u) = u + O(u^2)", "u -> 0", 1 / 2),
    ],
)
def test_the_constant_is_within_a_factor_two_of_the_best(statement, where, best):
    assert best <= float(check(statement, where).constant) <= 2 * best


def test_a_refutation_shows_its_path():
    result = checked("burn-in-not-absorbed")
    assert {name: str(value) for name, value in result.witness.items()} == {"K": "s", "T": "2"}
    assert "K = s, T = 2, as the integer s grows" in shown(result)
    assert result.constant is None and "corner" not in shown(result)


@pytest.mark.parametrize("name, away", [("log-delta-near-one", "delta <= 1/2"), ("order-of-zero", "T >= 2")])
def test_a_corner_is_named_with_the_range_that_holds(name, away):
    assert f"only a corner spoils it: it is proved for {away}" in shown(checked(name))


def test_repair_gives_the_burn_in():
    first = checked("horizon-burn-in-too-short").repair(timeout=300)[0]
    burn_in = first.where[-1]
    where = ["H >= 1", "S >= 1", "A >= 1"]
    assert check("K >= H^3*S^3*A", [*where, burn_in]) and check(burn_in, [*where, "K >= H^3*S^3*A"])


def test_repair_does_not_bound_the_only_variable():
    assert not list(repairs(check("T*log(T) = O(T)", "T >= 2").outcome, Budget(300, 300)))


def test_the_threshold_says_what_it_may_depend_on():
    assert "T is large enough, which may depend on K and epsilon" in shown(checked("threshold-may-wait"))


@pytest.mark.parametrize(
    "statement, where, cause",
    [
        ("n >= O(n^2)", "n >= 1", "O bounds from above"),
        ("n^2 <= Omega(n)", "n >= 1", "Omega from below"),
        ("log(T) = o(T)", "T >= 1", "T -> inf"),
        ("n >= O(n^2)/2 + O(1)", "n >= 1", "O bounds from above"),
        ("sqrt(d/n) <~ eps", ["d, n >= 1", "eps > 0", "n >= O(d)/eps^2"], "O bounds from above"),
        ("n <= 2*d", ["d >= 1", "n >= O(d)"], "O bounds from above"),
    ],
)
def test_an_order_that_says_nothing_is_not_called_proved(statement, where, cause):
    result = check(statement, where)
    assert result.verdict == "unknown" and cause in shown(result)


@pytest.mark.parametrize("statement", ["x + O(1) <= 2*x", "O(x) - O(x) = 0", "x + O(1) = x"])
def test_an_order_with_two_readings_is_neither_proved_nor_refuted(statement):
    assert check(statement, "x >= 1", work=200).verdict == "unknown"


@pytest.mark.parametrize(
    "statement, where",
    [
        ("integral(1/f(t), t, 0, 1) >= 0", "forall(f(t) > 0, t in [0, 1])"),
        ("integral(f(t), t, 0, inf) >= 0", "forall(f(t) > 0, t in [0, inf))"),
    ],
)
def test_an_integral_of_an_unknown_function_may_diverge(statement, where):
    assert check(statement, where, work=300).verdict != "proved"


def test_a_limit_runs_through_the_reals_if_its_body_allows():
    assert check("lim(sum(1, k, 1, floor(x)) - x, x, inf) = 0", work=200).verdict in ("unknown", "undefined")


def test_infinity_is_shown_as_no_number():
    result = check("lim(a*n, n, inf) = inf", "a >= 0")
    assert result.verdict == "refuted" and "right" not in shown(result)
    assert "becomes" not in str(result.explain())


def test_a_soft_order_says_which_logarithms_it_hides():
    assert "that of 1 - gamma too" in shown(check("log(1/(1 - gamma)) = softO(1)", "1/2 < gamma < 1"))


def test_an_order_of_an_infimum():
    assert check(r"\inf_{x > 0} (a/x + x) \lesssim \sqrt a", "a >= 1").verdict == "proved"
    assert check(r"\inf_{x > 0} (a/x + x) \lesssim 1", "a >= 1", work=300).verdict in ("unknown", "refuted")


def test_nested_integrals_cost_little_work():
    assert check("\\int_0^1 " * 25 + "x " + "dx " * 25 + "\\ge 0", work=300).verdict == "proved"


def test_samples_give_an_opinion():
    true, false = (
        read_problem(f"integral(exp(-t^2), t, 0, x) <= {side}", "x > 0").claim for side in ("x", "x/2")
    )
    assert (seems_true(true), seems_true(false)) == (True, False)


def test_a_divergence_is_located():
    assert "diverges as x tends to 0" in shown(checked("pole-within-the-range"))
    assert "diverges as k tends to inf" in shown(checked("harmonic-series"))
