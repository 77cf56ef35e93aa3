"""Closed forms and explicit bounds."""

import pytest

import boundcalc as bc

LEMMA_18 = "c1*x >= log(c2*x^alpha)"
UCB = "(1+N)/N^2*(1 + 2*log(d*sqrt(1+N)/delta)) <= Delta^2/4"


def at(formula, point):
    used = {name: value for name, value in point.items() if name in formula.term.free}
    return bc.evaluate(str(formula), given=used).value


def numbers(text):
    return dict(pair.split("=") for pair in text.split())


@pytest.mark.parametrize(
    ("statement", "unknown", "where", "points", "excess"),
    [
        (
            LEMMA_18,
            "x",
            "x, c1, c2 > 0 and alpha >= 1",
            ["alpha=1 c1=0.01 c2=1000", "alpha=1.2 c1=0.001 c2=1e6", "alpha=1.359 c1=1e-6 c2=1e30"],
            0.05,
        ),
        (
            UCB,
            "N",
            "N, d >= 1 and 0 < delta <= 1 and Delta > 0",
            ["d=10 Delta=0.1 delta=0.05", "d=1e6 Delta=1e-6 delta=1e-12"],
            0.05,
        ),
        ("rademacher.risk <= eps", "n", None, ["delta=0.05 eps=0.3 emp=0.1 R=0.1"], 1e-9),
        (
            "spo.generalization <= emp + eps",
            "n",
            "eps > 0",
            ["omega=1 dN=200 V=70 delta=0.05 eps=0.1 emp=0"],
            0.1,
        ),
        ("ogd.regret/T <= eps", "T", "eps > 0", ["G=2 H=0.5 eps=0.001"], 0.05),
        ("x >= a*log(x)^2", "x", "x >= 1 and a > 0", ["a=10", "a=1e6"], 0.1),
        ("x >= a*log(x)^3 + b*log(x) + c", "x", "x >= 1 and a, b, c > 0", ["a=10 b=100 c=1000"], 0.25),
        (
            "t/T >= log((log(t) + 1)/delta)",
            "t",
            "t >= 1 and T > 0 and 0 < delta < 1",
            ["T=30 delta=0.1"],
            0.1,
        ),
        ("x*exp(-c*x) <= eps", "x", "x, c, eps > 0", ["c=0.1 eps=0.001"], 0.05),
        ("x^a >= c*log(x)", "x", "x, a, c > 0", ["a=0.5 c=100"], 0.1),
        ("x*exp(x) >= c", "x", "x, c > 0", ["c=100"], 0.05),
        ("x >= a*sqrt(x) + b*log(x)", "x", "x >= 1 and a, b > 0", ["a=10 b=100", "a=30 b=5"], 0.15),
        ("a/n^(1/3) + b/sqrt(n) <= eps", "n", "n, a, b, eps > 0", ["a=1 b=4 eps=0.05"], 0.25),
        ("x*log(x) >= c", "x", "x >= 1 and c > 0", ["c=100"], 0.15),
        ("2*exp(-a*n) + exp(-b*n) <= d", "n", "n, a, b > 0 and 0 < d < 1", ["a=0.1 b=0.01 d=0.01"], 0.25),
        ("n >= c*floor(log2(n))", "n", "n, c >= 1", ["c=1000"], 0.25),
    ],
)
def test_explicit_bounds_are_proved_short_and_close(statement, unknown, where, points, excess):
    result = bc.solve(statement, unknown, where=where, timeout=60)
    assert len(str(result.explicit)) <= 170 and "W" not in str(result.explicit)
    assert bc.verify(result.certificate).valid
    for point in map(numbers, points):
        exact = bc.solve(statement, unknown, where=where, given=point, timeout=30).value
        assert exact - 1 <= at(result.explicit, point) <= exact * (1 + excess)


def test_lemma_18_takes_the_lower_branch():
    result = bc.solve(LEMMA_18, "x", where=["x, c1, c2 > 0", "alpha >= 1"], timeout=60)
    assert str(result.exact) == "-alpha/c1*Wm1(-c1/(alpha*c2^(1/alpha)))"
    derived = [(str(c), c.reason) for c in result.conditions if c.origin == "derived"]
    assert derived == [("alpha*c2^(1/alpha)/c1 > e", "for the exact formula")]
    assert "it holds at every value" in " ".join(repr(result).split())
    assert len(result.certificate.judgements) == 6


@pytest.mark.parametrize(
    ("statement", "where", "find", "point"),
    [
        ("x >= a + b*sqrt(x)", "x, a, b >= 0", "smallest", "a=3 b=2"),
        ("x <= a + b*sqrt(x)", "x, a, b >= 0", "largest", "a=3 b=2"),
        ("sqrt(2*v/x) + b/(3*x) <= eps", "x, v, b, eps > 0", "smallest", "v=1 b=2 eps=0.1"),
        ("2*exp(-2*x*eps^2) <= delta", None, "smallest", "eps=0.01 delta=0.05"),
        ("(1 - p)^x <= delta", "0 < p < 1 and 0 < delta < 1", "smallest", "p=0.01 delta=0.05"),
        ("a*x + b > log(x)", "a, x > 0", "smallest", "a=0.01 b=-2"),
        ("x*exp(x) >= c", "x, c > 0", "smallest", "c=100"),
        ("x*log(1/x) <= eps", "0 < x < 1 and eps > 0", "largest", "eps=0.01"),
        ("log(log(x)) >= a", "x >= 3", "smallest", "a=2"),
    ],
)
def test_closed_forms_agree_with_the_numbers(statement, where, find, point):
    result = bc.solve(statement, "x", where=where, find=find, given=numbers(point), timeout=60)
    assert float(at(result.exact, numbers(point))) == pytest.approx(float(result.value), rel=1e-12)


def test_an_unproved_formula_is_only_a_conjecture():
    result = bc.solve(LEMMA_18, "x", where=["x, c1, c2 > 0", "alpha >= 1"], work=12)
    assert (result.status, result.explicit, result.exact, result.certificate) == ("unknown", None, None, None)
    assert "conjecture" in repr(result)


def test_a_relation_of_no_known_kind_is_unknown():
    result = bc.solve("erf(x) + sin(x)/x >= b", "x")
    assert result.status == "unknown" and "give numbers for b" in repr(result)


def test_exact_explicit_and_printed_stand_side_by_side():
    given = {"d": 10, "Delta": 0.1, "delta": 0.05}
    report = repr(bc.solve("ucb_delta.width <= Delta/2", "N", given=given, timeout=60))
    rows = [line.split() for line in report.splitlines()[-3:]]
    assert [row[0] for row in rows] == ["exact", "explicit", "printed"]
    assert rows[0][1] == "8247" and rows[2][-2:] == ["13273.5", "+60.9%"]


def test_a_formula_that_admits_the_same_integers_has_no_excess():
    result = bc.solve("n >= c*log(n)", "n", where="n >= 1", integers="n", given={"c": 8}, timeout=60)
    assert repr(result).split()[-3:] == ["explicit", "26.2524", "+0.0%"]


@pytest.mark.parametrize(
    ("statement", "keywords", "needed"),
    [
        (
            "x*(k^2 - k + 1/8) >= 1",
            {"where": "k, x > 0", "integers": "k", "given": {"k": 3}},
            "is an integer",
        ),
        ("x >= c(1 + log(x))", {"where": "x >= 1", "given": {"c": 8}}, "c = 8"),
        ("x >= a*c", {"where": "x, a > 0", "given": {"c": 8}}, "c = 8"),
    ],
)
def test_the_lemma_of_a_formula_has_every_hypothesis_of_its_proof(statement, keywords, needed):
    assert needed in str(bc.solve(statement, "x", **keywords).latex()).split("Suppose")[-1]


@pytest.mark.parametrize(
    ("statement", "where", "needed"),
    [("log(x) >= a/b", "x > 0", "b != 0"), ("x >= 1/(a - b)", None, "a - b != 0")],
)
def test_a_formula_has_a_value_under_its_conditions(statement, where, needed):
    result = bc.solve(statement, "x", where=where, timeout=60)
    assert needed in map(str, result.conditions)


@pytest.mark.parametrize(
    ("statement", "unknown", "where"),
    [(LEMMA_18, "x", "x, c1, c2 > 0 and alpha >= 1"), ("ucb_delta.width <= Delta/2", "N", None)],
)
def test_the_certificate_of_a_formula_reads_back(statement, unknown, where):
    text = bc.solve(statement, unknown, where=where, timeout=60).certificate.dumps()
    assert "'" not in text and bc.verify(bc.Certificate.loads(text)).valid


def test_a_long_bound_names_its_repeated_part():
    result = bc.solve(LEMMA_18, "x", where="x, c1, c2 > 0 and alpha >= 1", timeout=60)
    text = " ".join(repr(result).split())
    assert "x >= alpha/c1*(L + log(8/5*L)) where L = max(1, log(alpha*c2^(1/alpha)/c1))" in text
    assert "where $L = " in " ".join(result.latex().split())
