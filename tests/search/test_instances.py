"""Counterexamples for sequences, expectations and vectors, from the text typed to the text read."""

import json

import pytest

import boundcalc as bc
from boundcalc.api.problems import problem
from boundcalc.cli import main
from boundcalc.search import Budget
from boundcalc.search.structured import seems_true
from boundcalc.search.structured.repairs import proposals
from boundcalc.syntax import plain

LIMITS = {"work": 3000, "timeout": 120}
ABEL = {
    "statement": r"\sum_{t=1}^T \frac{a_t - a_{t+1}}{\eta_t} \le \frac{D^2}{\eta_T}",
    "where": ["T >= 1", r"0 \le a_t \le D^2 \text{ for } t \in [T+1]", r"\eta_t > 0"],
    "integers": "T",
}


def checked(statement, where=(), **kinds):
    result = bc.check(statement, list(where), **kinds, **LIMITS)
    assert bc.verify(bc.Certificate.loads(result.certificate.dumps())).valid
    assert str(result.explain()) and result.latex()
    return result


def text(result):
    return " ".join(repr(result).split())


@pytest.mark.parametrize(
    ("statement", "where", "length"),
    [
        (r"(\sum_{t=1}^T a_t)^2 \le 2 \sum_{t=1}^T a_t^2", [], 3),
        (r"(\sum_{t=1}^T a_t)^2 \le 6 \sum_{t=1}^T a_t^2", [], 7),
        (r"\sum_{t=1}^T \frac{|g_t|}{\sqrt t} \le 2 \sqrt{\sum_{t=1}^T g_t^2}", [], 31),
        (r"a_{T+1} \le 10", ["a_1 = 1", r"a_{t+1} = 2 a_t \text{ for } t \in [T]"], 4),
        (r"\sum_{t=1}^T a_t \le T/2", ["T >= 1000", "a_t <= 1"], 1000),
        (r"\sum_{t=1}^T \eta_t \le \sqrt T", [r"\forall t \ge 1: \eta_t = 1/\sqrt t"], 2),
    ],
)
def test_the_sequence_is_as_short_as_can_be(statement, where, length):
    assert checked(statement, ["T >= 1", *where], integers="T").witness["T"] == length


def test_the_numbers_are_small_and_the_members_are_named():
    result = checked(**ABEL)
    assert set(result.witness) == {"T", "D", "a_1", "a_2", "a_3", "eta_1", "eta_2"}
    assert all(len(str(value)) <= 3 for value in result.witness.values())
    assert "sequences a[t], eta[t] at T = 2, " in text(result) and "does not follow" not in text(result)


@pytest.mark.parametrize(
    ("statement", "where", "count"),
    [
        (r"\sqrt{\mathbb E[X^2]} \le \mathbb E[|X|]", [], 2),
        (r"\mathbb E[X^4] \le 3", [r"\mathbb E[X] = 0", r"\mathbb E[X^2] = 1"], 2),
        (r"\mathbb P(X \ge 0) \ge 1/2", [r"\mathbb E[X] = 0", r"\mathbb E[X^3] = 0"], 3),
    ],
)
def test_a_distribution_has_the_fewest_outcomes(statement, where, count):
    result = checked(statement, where, random="X")
    record = json.loads(result.json())
    assert len(record["witness"]["X"]) == len(record["witness"]["probabilities"]) == count
    assert record["random"] == ["X"] and " with probabilities " in text(result)


@pytest.mark.parametrize(
    ("statement", "where", "dimension"),
    [
        (r"\langle g, v\rangle \ge 0", [r"\langle g, m\rangle > 0", r"\langle m, v\rangle > 0"], 2),
        (r"\|g + v\| \le \|g\|", [], 1),
        (r"\langle g, v\rangle \le 1/2", [r"\|g\| = 1", r"\|v\| = 1", r"g \ne v"], 2),
    ],
)
def test_vectors_have_the_lowest_dimension(statement, where, dimension):
    assert len(json.loads(checked(statement, where).json())["witness"]["g"]) == dimension


@pytest.mark.parametrize(
    ("statement", "kinds"),
    [
        (r"\operatorname{tr}(A) \le \operatorname{tr}(B)", {}),
        (r"\|x\|_1 \le \|x\|_2", {}),
        (r"\mathbb E_t[X] \le \mathbb E[X]", {"random": "X"}),
        ("R <= 1", {"let": {"R": r"\operatorname{tr}(A)"}}),
    ],
)
def test_a_claim_about_an_opaque_term_is_not_called_false(statement, kinds):
    result = checked(statement, **kinds)
    assert result.verdict == "refuted" and "does not follow from the hypotheses" in text(result)
    assert "False" not in result.latex() and json.loads(result.json())["does_not_follow"]


@pytest.mark.parametrize(
    ("statement", "where", "kinds", "shown"),
    [
        (r"\sum_{i \in S} a_i \le |S|", ["a_i <= 2"], {}, "S = {1}, a_1 = 2"),
        (
            r"\forall t \in [T]: a_t \le a_1",
            ["T >= 1", r"a_s > 0 \text{ for } s \in [T]"],
            {},
            "a_1 = 1, a_2 = 2",
        ),
        ("f(x) <= f(y)", ["x <= y", "f(x) >= 0"], {}, "f(0) = "),
        (r"\mathbb E[\sum_{t=1}^\tau X_t] \le \mathbb E[X_1]", ["tau >= 1"], {"random": "X, tau"}, "tau = 2"),
        (r"a_{T+1} \le a_1/2", [r"\forall t \ge 1: 0 < a_{t+1} \le a_t", "T >= 1"], {}, "elsewhere"),
    ],
)
def test_other_kinds_of_instance(statement, where, kinds, shown):
    result = checked(statement, where, **kinds)
    assert result.verdict == "refuted" and shown in text(result)


def test_unrelated_hypotheses_are_met_too():
    others = [rf"\sum_{{i=1}}^K {c}_i = 1" for c in "pqrs"] + ["K >= 3", r"\|g\| \le G", r"0 < \delta < 1"]
    result = checked(r"\sum_{t=1}^T a_t \le a_1", ["T >= 1", *others], integers="T, K")
    assert (result.witness["T"], result.witness["K"]) == (2, 3)


def test_undefined_names_the_member():
    result = checked(r"\sum_{t=1}^T \log a_t \le \sum_{t=1}^T a_t", ["T >= 1"], integers="T")
    assert result.verdict == "undefined" and "log(a[1]) has no real value" in text(result)


def test_contradictory_hypotheses_prove_nothing():
    assert checked(r"\mathbb E[X] \ge 5", ["X >= 1", r"\mathbb E[X] \le 0"], random="X").verdict == "vacuous"


@pytest.mark.parametrize(
    ("statement", "where", "kinds"),
    [
        (
            r"\sum_{t=1}^T \mathbb E[X_t] \le T",
            [r"\forall t \ge 1: \mathbb E[X_t] \le 1", "T >= 1"],
            {"integers": "T"},
        ),
        ("E[exp(2*X)] <= exp(2)", ["forall(E[exp(s*X)] <= exp(s^2/2), s in (-inf, inf))"], {"random": "X"}),
        (r"a_j \le \sum_{i \in S} a_i", [r"a_i \ge 0 \text{ for } i \in S", r"j \in S"], {}),
        (r"\mathbb E_t[X]^2 \le \mathbb E_t[X^2]", [], {"random": "X"}),
    ],
)
def test_a_proof_comes_with_an_instance_of_its_hypotheses(statement, where, kinds):
    assert checked(statement, where, **kinds).verdict == "proved"


def test_the_screen_tells_three_cases_apart():
    def screened(*where):
        return seems_true(problem(r"\sum_{t=1}^T a_t \ge 0", ["T >= 1", *where], "T").claim)

    assert (screened("a_t >= 0"), screened("a_t >= -1"), screened("1 < a_t < 0")) == (True, False, None)


def test_a_missing_monotonicity_is_the_first_repair():
    first = next(proposals(problem(**ABEL).claim, Budget(120)))
    assert plain(first.new) == "forall(eta[t + 1] <= eta[t], t, 1, T - 1)"


def test_each_needed_hypothesis_has_a_witness():
    rows = checked("P[X >= a] <= E[X]/a", ["X >= 0", "a > 0", "X <= 5"], random="X").hypotheses(60).rows
    assert [row.standing for row in rows] == ["needed", "needed", "droppable"] and "X" in rows[0].witness


def test_the_command_and_a_claim_file_take_the_kinds(tmp_path, capsys):
    assert main(["check", "E[X*Y] == E[X]*Y", "--random", "X"]) == 0
    assert main(["check", "E[X*Y] == E[X]*Y", "--random", "X,Y"]) == 1
    path = tmp_path / "claims.toml"
    path.write_text('[[claim]]\nstatement = "x + y == y + x"\nvectors = ["x", "y"]\n')
    assert main(["check", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["vectors"] == ["x", "y"]


def test_members_agree_where_their_indices_do():
    assert checked(r"\forall t \in [T]: a_t \le a_1", ["T = 1"], integers="T").verdict == "proved"


def test_a_series_is_refuted_by_a_sequence_that_ends():
    where = [r"0 < \gamma < 1", r"0 \le r_t \le 1 \text{ for } t \ge 0"]
    assert "r[t] = 0 elsewhere" in text(checked(r"\sum_{t=0}^\infty \gamma^t r_t \le 1", where))


def test_hypotheses_that_the_statement_does_not_need_may_be_contradictory():
    where = ["T >= 1", "forall(a[t] > 0, t, 1, T)", "sum(a[t], t, 1, T) <= 0"]
    assert checked("x <= -1", where, integers="T").verdict == "vacuous"
