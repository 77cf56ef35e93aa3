"""`minimize` and `maximize`."""

import json
import pickle
import tomllib
from pathlib import Path

import pytest

import boundcalc as bc
from boundcalc.cli import main

CORPUS = Path(__file__).parents[1] / "corpus"
MINIMA = [
    entry
    for path in sorted(CORPUS.glob("minima*.toml"))
    for entry in tomllib.loads(path.read_text("utf-8"))["minimum"]
    if entry["name"] != "discounted-window"  # it takes seconds, and is left to the benchmark
]
BUDGET = {"timeout": 300, "work": 8000}


def at(formula, point):
    used = {name: value for name, value in point.items() if name in formula.term.free}
    return float(bc.evaluate(str(formula), given=used).value)


def claims(result):
    verification = bc.verify(bc.Certificate.loads(result.certificate.dumps()))
    assert verification.valid
    return [claim for _, claim in verification.claims]


@pytest.mark.parametrize("entry", MINIMA, ids=lambda entry: entry["name"])
def test_the_corpus(entry):
    question, least = (entry["formula"], entry["over"], entry["where"]), float(entry["minimum"])
    assert float(bc.minimize(*question, given=entry["point"], **BUDGET).value) == pytest.approx(
        least, rel=1e-11
    )
    result = bc.minimize(*question, **BUDGET)
    if entry["closed_form"]:
        assert at(result.exact, entry["point"]) == pytest.approx(least, rel=1e-11)
    else:
        assert 1 <= at(result.explicit, entry["point"]) / least <= result.factor <= 2
    assert claims(result)


def test_the_certificate_says_that_nothing_is_better_and_that_the_choice_achieves_it():
    bound, achieved = claims(bc.minimize("a/x + x", "x", where="x, a > 0", **BUDGET))
    assert bound == "a/x + x >= 2*sqrt(a) for x > 0 and a > 0"
    assert achieved == "sqrt(a) > 0 and a/sqrt(a) + sqrt(a) == 2*sqrt(a) for a > 0"


def test_a_cap_gives_cases():
    result = bc.minimize("A/eta + B*eta", "eta", where="0 < eta <= 1/L and A, B, L > 0", **BUDGET)
    assert [(str(case.when[0]), str(case.exact)) for case in result.cases] == [
        ("sqrt(A/B) <= 1/L", "2*sqrt(A*B)"),
        ("sqrt(A/B) > 1/L", "B/L + A*L"),
    ]
    assert [at(result.exact, {"A": 4, "B": 1, "L": L}) for L in ("0.1", "1")] == [4, 5]


@pytest.mark.parametrize(
    ("formula", "where", "derived"),
    [
        ("a*x^2 + b*x", None, ["a > 0"]),
        ("x*log(x)", None, ["x > 0"]),
        ("r*exp(-x) + v*x", "x, r, v > 0", ["r > v"]),
    ],
)
def test_what_an_answer_assumes_is_listed(formula, where, derived):
    result = bc.minimize(formula, "x", where=where, **BUDGET)
    assert [str(c) for c in result.conditions if c.origin == "derived"] == derived
    assert all(condition in repr(result) for condition in derived)


@pytest.mark.parametrize(
    ("formula", "where", "limit", "why"),
    [
        ("1/x", "x > 0", "0", "approaches 0 as x tends to inf"),
        ("1/x + x", None, "None", "falls without bound"),
        ("x", "1 < x < 0", "None", "no point meets"),
    ],
)
def test_no_choice_is_best(formula, where, limit, why):
    result = bc.minimize(formula, "x", where=where, **BUDGET)
    assert (result.status, result.value, result.exact, str(result.limit)) == ("none", None, None, limit)
    assert why in repr(result) and claims(result)


def test_a_constraint_with_the_variable_on_both_sides_is_no_end_of_a_ray():
    result = bc.minimize("x", "x", where="x > x^2", timeout=300, work=400)
    assert "without bound" not in repr(result)


@pytest.mark.parametrize(("formula", "where"), [("x", "x > 1/x and x > 0"), ("floor(x) + 1/x", "x > 0")])
def test_a_value_that_is_only_approached_is_not_called_a_minimum(formula, where):
    result = bc.minimize(formula, "x", where=where, **BUDGET)
    assert float(result.value) == pytest.approx(1) and "\n  infimum" in repr(result)
    assert (
        bc.check(f"{where} and {formula} <= 1.000001", given={"x": str(result.at["x"])}).verdict == "proved"
    )


def test_a_local_minimum_is_not_taken_for_the_least():
    result = bc.minimize("x^4 - 2*x^2 + x/2", "x", digits=20, **BUDGET)
    assert str(result.value) == "-1.5147536412757055993" and result.at["x"] < 0


@pytest.mark.filterwarnings("error")
def test_a_domain_that_samples_miss_gives_no_warning():
    result = bc.minimize("a/x + x", "x", where="x > 0 and sin(a) > 1 - 1e-12", timeout=300, work=300)
    assert result.status != "none"


def test_an_integer():
    result = bc.minimize("m/5 + 2000*exp(-m/100)", "m", where="m >= 1", integers="m", **BUDGET)
    assert result.at == {"m": 461}
    general = bc.minimize("a/m + m", "m", where="m > 0 and a >= 1", integers="m", **BUDGET)
    for a in (1, 2, 7, 30):
        assert at(general.exact, {"a": a}) == pytest.approx(min(a / m + m for m in range(1, 9)))


def test_a_constraint_that_couples_two_variables():
    assert str(bc.minimize("x + y", "x, y", where=["x*y >= a", "x, y, a > 0"], **BUDGET).exact) == "2*sqrt(a)"


def test_maximize():
    result = bc.maximize("l*t - l^2*v/2", "l", where="v > 0", **BUDGET)
    assert (str(result.exact), str(result.at["l"])) == ("t^2/(2*v)", "t/v")
    assert "maximum of" in result.latex() and pickle.loads(pickle.dumps(result)).exact == result.exact
    low, high = bc.maximize("sin(x) - x^2", "x", **BUDGET).enclosure
    assert low <= 0.23246557515821564 <= high and high - low < 1e-14


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"over": "z"}, "z is not a variable"),
        ({"over": "x", "given": {"x": 1}}, "cannot also be given"),
        ({"over": "x, y, a"}, "one variable or two"),
        ({"over": "k", "where": "k > 0"}, "nothing to choose"),
        ({"over": "x", "where": "E[Z] <= a"}, "a random quantity"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(bc.InputError, match=message):
        bc.minimize("x^2 + y^2 + a", **arguments)


def test_the_command(capsys, tmp_path):
    path = str(tmp_path / "step.json")
    assert (
        main(
            ["minimize", "a/x + x", "--over", "x", "a=9", "--where", "x > 0", "--json", "--certificate", path]
        )
        == 0
    )
    record = json.loads(capsys.readouterr().out)
    assert (record["value"], record["at"]) == (6, {"x": 3}) and bc.verify(path).valid
    assert main(["maximize", "x", "--over", "x"]) == 1


def test_a_claim_file(tmp_path):
    entry = '[[{}]]\nformula = "x*(1 - x)"\nover = "x"\nwhere = "0 <= x <= 1"\nexpect = "0.25"\n'
    (tmp_path / "tuning.toml").write_text(entry.format("maximum") + entry.format("minimum"))
    assert [r.standing for r in bc.check_file(tmp_path / "tuning.toml", timeout=60)] == [
        "met",
        "contradicted",
    ]
