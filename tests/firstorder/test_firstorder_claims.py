"""From the text of a claim to its verdict, its certificate and its proof in words."""

import re
import tomllib
from pathlib import Path

import pytest

import boundcalc as bc
from boundcalc.api.problems import problem
from boundcalc.kernel.certificate import Certificate
from boundcalc.kernel.checker import replay
from boundcalc.report.model import parts
from boundcalc.report.verdicts import proof_outline
from boundcalc.search import Budget, decide
from boundcalc.search.structured import valid
from boundcalc.search.structured.repairs import proposals
from boundcalc.search.structured.searching import Search
from boundcalc.syntax import plain

CORPUS = Path(__file__).parents[1] / "corpus"
ENTRIES = {
    entry["name"]: entry
    for path in CORPUS.glob("structured*.toml")
    for entry in tomllib.loads(path.read_text("utf-8"))["claim"]
}
EASY = [
    name for name, entry in ENTRIES.items() if "easy" in entry.get("tags", ()) and entry["expect"] == "proved"
]
# One for each method. tests/benchmarks/structured.py runs them all.
HARDER = [
    "adagrad-sqrt-sum",
    "abel-decreasing-steps",
    "momentum-double-sum",
    "geometric-with-noise",
    "cauchy-schwarz-visits",
    "holder-span",
    "gibbs",
    "jensen-exponential",
    "popoviciu",
    "change-of-measure",
    "hedge-step-second-order",
    "subgaussian-maximum",
    "power-two-thirds",
    "value-difference-recursion",
    "max-is-nonexpansive",
    "self-normalised-square",
    "discounted-return-infinite",
    "split-a-deviation",
    "small-loss-jensen",
    "weierstrass-product",
]
EACH = "for t in [T]"
RECURRENCE = f"Q[t+1] <= Q[t] - 2*eta[t]*r[t] + eta[t]^2*G^2 {EACH}"
STEPS = [
    ("sum(a[T + 1 - t], t, 1, T) == sum(a[t], t, 1, T)", []),
    ("sum(a[t], t, 1, T) == sum(a[t], t, 1, K) + sum(a[t], t, K + 1, T)", ["1 <= K <= T"]),
    ("sum(indicator(K == t)*a[t], t, 1, T) == a[K]", ["1 <= K <= T"]),
    ("sum(indicator(K == t), t, 1, T) <= 1", ["T >= 1"]),
    (
        "sum(piecewise(d[t] > 0, n[t]*d[t], 0), t, 1, T) <= sum(piecewise(d[t] > 0, 1/d[t], 0), t, 1, T)",
        ["n[t]*d[t]^2 <= 1"],
    ),
    ("a[T] <= a[K]", ["1 <= K <= T", f"a[t+1] <= a[t] {EACH}"]),
    ("sum(a[t] + 2*b[t], t, 1, inf) <= 3", ["sum(a[t], t, 1, inf) <= 1", "sum(b[t], t, 1, inf) <= 1"]),
    ("sum(a[t], t, 1, inf) <= 2", ["0 <= a[t] <= 1/t^2"]),
    ("sum(a[t], t, 1, T) <= 1", ["T >= 1", "sum(a[t], t, 1, inf) <= 1", "forall(a[t] >= 0, t, 1, inf)"]),
    ("sum(indicator(K == i)*a[i], i in S) == a[K]", ["K in S"]),
    ("maximum(a[t], t, 1, T) == exp(maximum(log(a[t]), t, 1, T))", ["T >= 1", "a[t] > 0"]),
    ("E[norm(X - E[X])^2] == E[norm(X)^2] - norm(E[X])^2", []),
    ("-sum(p[t]*log(p[t]), t, 1, T) <= log(T)", ["p[t] > 0", "sum(p[t], t, 1, T) == 1"]),
    ("E[a[T]] <= c^T*E[a[0]]", ["T >= 0, c >= 0", "forall(E[a[t + 1]] <= c*E[a[t]], t, 0, inf)"]),
    ("E[X] <= E[Y]", ["E[X | F] <= Y", "E[E[X | F]] == E[X]"]),
    ("P[X == Y] == 1", ["E[(X - Y)^2] == 0"]),
    (
        r"\sum_{t=K+1}^T (\mathbb E_t[X] - \mathbb E_{t-1}[X]) = \mathbb E_T[X] - \mathbb E_K[X]",
        ["K <= T"],
    ),
    (
        r"\frac\eta2 \sum_{t=1}^T \|\nabla f(x_t)\|^2 \le f(x_1) - f(x_{T+1})",
        [
            r"x_{t+1} = x_t - \eta \nabla f(x_t)",
            r"f(z) \le f(y) + \langle \nabla f(y), z - y\rangle + \frac L2 \|z - y\|^2 \text{ for all } y, z",
            r"T \ge 1, 0 < \eta \le 1/L",
        ],
    ),
    ("prod(1 - 1/t^2, t, 2, T) >= 1/2", ["T >= 2"]),
    ("prod(1 + 1/t^2, t, 1, T) <= 4", ["T >= 1"]),
    ("prod((2*t - 1)/(2*t), t, 1, T) <= 1/sqrt(3*T + 1)", ["T >= 1"]),
    ("prod(1 - t/T, t, 1, K - 1) <= exp(-K*(K - 1)/(2*T))", ["1 <= K <= T"]),
    (
        "sum(r[t] - Q[t]/2, t, 1, T) <= G^2*(1 + log(T))/2",
        ["T >= 1", f"eta[t] == 1/t {EACH}", RECURRENCE, "Q[T + 1] >= 0"],
    ),
]
WORK = 3000


def claim_of(name):
    keywords = {key: ENTRIES[name].get(key) for key in ("where", "integers", "let", "random", "vectors")}
    return problem(ENTRIES[name]["statement"], **keywords).claim


def step(statement, where):
    return problem(statement, where, [name for name in "TK" if name in statement]).claim


def words(judgement):
    pieces = (part for line in proof_outline(judgement).lines for part in parts([line, " "]))
    return "".join(
        getattr(p, "text", None) or getattr(p, "plain", None) or (plain(p) if hasattr(p, "op") else "")
        for p in pieces
    )


def is_proved_and_told(claim):
    outcome = decide(claim, Budget(600, WORK))
    assert outcome.verdict == "proved"
    (judgement,) = Certificate.loads(Certificate((outcome.judgement,)).dumps()).judgements
    replay(judgement)
    assert not re.search(r"(?<!\w)_", words(judgement)), "a name of the kernel's shows"
    return judgement.claim == claim


@pytest.mark.parametrize("name", EASY + HARDER)
def test_a_true_claim_is_proved(name):
    assert is_proved_and_told(claim_of(name))


@pytest.mark.parametrize(("statement", "where"), STEPS)
def test_a_step_is_proved(statement, where):
    assert is_proved_and_told(step(statement, where))


@pytest.mark.parametrize("name", [name for name, entry in ENTRIES.items() if entry["expect"] == "refuted"])
def test_the_rules_prove_no_false_claim_when_no_sample_warns_them(name, monkeypatch):
    monkeypatch.setattr(Search, "models", None)
    assert valid(claim_of(name), Budget(600, 25)) is None


def test_a_step_that_does_not_follow_is_given_up_long_before_the_budget_ends():
    budget = Budget(600, 10_000)
    assert (
        valid(step("sum(a[t], t, 1, T) <= sum(b[t], t, 1, T) + T", ["T >= 1", "b[t] >= 0"]), budget) is None
    )
    assert budget.work > 9_800


def test_a_proof_is_told_in_the_claims_own_notation():
    told = " ".join(str(bc.check("P[X >= a] <= E[X]/a", where="X >= 0, a > 0", random="X").explain()).split())
    assert "indicator(X >= a) <= X/a almost surely" in told and "omega" not in told
    assert "Taking expectations and rearranging gives the claim." in told


def test_a_proof_leaves_out_the_hypotheses_that_it_does_not_use():
    claim = step(
        "sum(a[t]^2, t, 1, T) <= sum(a[t], t, 1, T)", ["0 <= a[t] <= 1", f"a[t] != z {EACH}", "w > z"]
    )
    assert not re.search(r"\b[wz]\b", words(decide(claim, Budget(600, WORK)).judgement))


CONVEX = r"f(z) \ge f(y) + \langle \nabla f(y), z - y\rangle + \frac\mu2 \|z - y\|^2 \text{ for all } y, z"


@pytest.mark.parametrize(("factor", "verdict"), [("2", "proved"), ("3", "refuted")])
def test_a_hypothesis_about_all_vectors_is_used_and_met(factor, verdict):
    statement = rf"f(x) - f(u) \le \frac{{1}}{{{factor}\mu}} \|\nabla f(x)\|^2"
    assert bc.check(statement, where=[CONVEX, "mu > 0"], work=WORK).verdict == verdict


def test_what_a_random_name_defines_is_random():
    assert bc.check("E[Y^2] == E[Y]^2", where="Y == 2*X", random="X", work=WORK).verdict == "refuted"
    steps = ["w[t + 1] == w[t] - g[t]", "T >= 1"]
    with pytest.raises(bc.InputError, match="makes w depend on g"):
        bc.check("E[w[T + 1]^2] == (w[1] - sum(E[g[t]], t, 1, T))^2", where=steps, integers="T")


def test_a_test_over_all_reals_is_no_crash():
    assert bc.check(r"\forall x > 0 \exists y: y > x", work=50).verdict in ("proved", "unknown")


def test_a_refutation_shows_the_range_that_a_hypothesis_was_given():
    result = bc.check("sum(a[t] - a[t + 1], t, 1, T) <= a[1]", where="T >= 1, a[t] >= 0", integers="T")
    assert "assuming   forall(a[t] >= 0, t, 1, T)" in str(result)


def test_a_limit_that_is_not_whole_is_mended():
    claim = problem("sum(a[t], t, 1, T) >= 0", "a[t] >= 0").claim
    assert next(proposals(claim, Budget(600, WORK))).claim.integers == {"T"}
