"""One use and one misuse of each first-order rule. A misuse would prove a false claim, if it went through."""

import numpy as np
import pytest

from boundcalc.kernel.certificate import EVIDENT, Judgement, Step
from boundcalc.kernel.checker import VALID, replay
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.errors import Rejected
from boundcalc.kernel.firstorder import apply, obligations
from boundcalc.kernel.firstorder.leaves import LEAVES
from boundcalc.kernel.firstorder.registry import RULES
from boundcalc.kernel.firstorder.sequent import opening
from boundcalc.kernel.terms import rel, var
from boundcalc.search import Budget
from boundcalc.search.structured.paths import PLAIN, TERMWISE, Allowance
from boundcalc.search.structured.searching import Round, Search
from boundcalc.syntax import read_back

A, B = "sum(a[t], t, 1, T)", "sum(b[t], t, 1, T)"
SERIES = "sum(a[t], t, 1, inf)"


def every(formula, high="T"):
    return f"forall({formula}, t, 1, {high})"


def claim_of(text):
    *hypotheses, statement = map(read_back, text.replace("|-", ";").strip("; ").split(";"))
    return Claim(statement, tuple(hypotheses), frozenset("TKkm"))


def goes_through(rule, text, *args):
    """Whether the rule applies to the claim, and the search then proves all that it leaves."""
    claim, args = claim_of(text), tuple(map(read_back, args))
    search = Search(claim, opening(claim), Budget(600, work=2000))
    search.begin(Round(0, 20, 1000, uses_models=False))
    *needs, main = obligations(claim)
    try:
        with np.errstate(all="ignore"):
            proofs = [search.prove(s, Allowance(TERMWISE)) for s in (*needs, *apply(rule, main, args))]
    except Rejected:
        return False
    if not all(proofs):
        return False
    steps = (*proofs[: len(needs)], Step(rule, args, tuple(proofs[len(needs) :])))
    replay(Judgement(VALID, claim, proof=steps, inference="firstorder.derived"))
    return True


SQUARE = "sum(x[t]^2, t, 1, T)"
TRIANGLE = "sum(sum(a[s], s, 1, t), t, 1, T)"
ZERO_AT_T = every("indicator(t == k)*a[t] == 0")
PICKED = "sum(indicator(t == k)*a[t], t, 1, T) == a[k]"
RISING = every("a[t + 1] >= a[t]")

# For each rule: a use, and then misuses.
CASES = {
    "plain": [("T >= 0 |- sum(2, t, 1, T) == 2*T",), ("|- sum(2, t, 1, T) == 2*T",)],
    "restate": [("a[1] > 0 |- 2*a[1] > a[1]",), ("a[1] >= 0 |- 2*a[1] > a[1]",)],
    "both": [("a[1] <= 0; a[1] >= 0 |- a[1] == 0",), ("a[1] <= 0 |- a[1] == 0",)],
    "either": [("|- a[1] > 0 or a[1] < 1", "a[1] < 1"), ("|- a[1] > 1 or a[1] < 1", "a[1] < 1")],
    "every": [
        (f"{every('a[t] > 1')} |- {every('a[t] > 0')}", "s"),
        (f"a[k] > 0 |- {every('a[t] > 0')}", "k"),
    ],
    "instance": [
        (f"T >= 1; {every('a[t] > 0')} |- a[T] > 0", every("a[t] > 0"), "T"),
        (f"{every('a[t] > 0')} |- a[T] > 0", every("a[t] > 0"), "T"),
        (f"T >= 2; {every('a[t] > 0')} |- a[3/2] > 0", every("a[t] > 0"), "3/2"),
        ("forall(f(x) > 0, x in (0, 1]) |- f(0) > 0", "forall(f(x) > 0, x in (0, 1])", "0"),
    ],
    "have": [("a[1] > 1 |- a[1] > 0", "a[1] > 1/2"), ("|- a[1] != 0", "a[1]/a[1] == 1")],
    "cases": [
        (f"|- indicator({every('a[t] > 0')}) <= 1", every("a[t] > 0")),
        ("|- a[1] != 0", "1/a[1] > 0"),
    ],
    "branches": [
        ("a[1] > 1 or a[1] > 2 |- a[1] > 0", "a[1] > 1 or a[1] > 2"),
        ("|- a[1] > 0", "a[1] > 1 or a[1] > 2"),
    ],
    "evaluate": [
        ("|- indicator(a[1] > 0)*a[1] >= 0", "indicator(a[1] > 0)"),
        ("|- indicator(a[1] >= 0)*a[1] + indicator(a[1] < 0) > 0", "indicator(a[1] >= 0)"),
    ],
    "unfold": [
        (f"{every('a[t] == b[t]')} |- {A} == {B}", every("a[t] == b[t]")),
        (f"{every('a[t] == b[t]', 'T - 1')} |- {A} == {B}", every("a[t] == b[t]", "T - 1")),
        (f"{every('a[1] == b[1]')} |- a[1] == b[1]", every("a[1] == b[1]")),
    ],
    "congruence": [
        ("x == y |- f(x) == f(y)", "f(x)", "f(y)"),
        ("x <= y |- f(x) == f(y)", "f(x)", "f(y)"),
        ("|- f(x) == g(x)", "f(x)", "g(x)"),
    ],
    "subtract": [
        (f"{A} >= 1; c >= 0 |- c*{A} >= c", f"{A} >= 1", "c"),
        (f"{A} >= 1 |- c*{A} >= c", f"{A} >= 1", "c"),
        (f"{A} > 1; c >= 0 |- c*{A} > c", f"{A} > 1", "c"),
        (f"{A} >= 1 |- {A} == 1", f"{A} >= 1", "1"),
    ],
    "induct": [
        (f"{RISING} |- forall(a[t] >= a[1], t, 1, T + 1)", "m"),
        (f"{RISING} |- forall(a[t] >= a[1], t, 1, T + 2)", "m"),
        (f"{RISING} |- forall(a[t] >= 0, t, 1, T)", "m"),
        ("forall(a[t + 1] >= a[t], t, 0, T) |- forall(a[t] >= 0, t, 1/2, T)", "m"),
    ],
    "induct_downwards": [
        (f"{RISING} |- forall(a[t] <= a[T], t, 1, T)", "m"),
        (f"{RISING} |- forall(a[t] <= a[T], t, 0, T)", "m"),
    ],
    "add_up": [
        (f"T >= 1; {every('a[t] < b[t]')} |- {A} < {B}", every("a[t] < b[t]")),
        (f"{every('a[t] < b[t]')} |- {A} < {B}", every("a[t] < b[t]")),
        (f"{every('a[t] != b[t]')} |- {A} != {B}", every("a[t] != b[t]")),
    ],
    "multiply_up": [
        (
            f"{every('0 <= a[t] <= b[t]')} |- prod(a[t], t, 1, T) <= prod(b[t], t, 1, T)",
            every("a[t] <= b[t]"),
        ),
        (f"{every('a[t] <= b[t]')} |- prod(a[t], t, 1, T) <= prod(b[t], t, 1, T)", every("a[t] <= b[t]")),
        ("|- floor(x) == x", every("1 <= 2", "x")),
    ],
    "relimit": [
        (f"T >= 0 |- sum(a[t], t, 1, T + 1) == {A} + a[T + 1]", "sum(a[t], t, 1, T + 1)", "1", "T"),
        (f"|- sum(a[t], t, 1, T + 1) == {A} + a[T + 1]", "sum(a[t], t, 1, T + 1)", "1", "T"),
        (f"T >= 1; {every('a[t] > 0')} |- a[0] != 0", "sum(1/a[t], t, 1, T)", "0", "T"),
    ],
    "split": [
        (f"1 <= k <= T |- {A} == sum(a[t], t, 1, k - 1) + sum(a[t], t, k, T)", A, "k"),
        (f"1 <= k |- {A} == sum(a[t], t, 1, k - 1) + sum(a[t], t, k, T)", A, "k"),
        ("T >= 1 |- T >= 2", "maximum(a[t], t, 1, T)", "2"),
    ],
    "single_out": [
        (f"1 <= k <= T |- {PICKED}", ZERO_AT_T, "k"),
        (f"1 <= k |- {PICKED}", ZERO_AT_T, "k"),
        (f"1 <= t <= T |- {A} >= a[t]", every("a[t] >= 0"), "t"),
    ],
    "exchange": [
        (f"|- {TRIANGLE} == sum(sum(a[s], t, s, T), s, 1, T)", TRIANGLE),
        (
            "|- sum(sum(a[s], s, 0, t), t, 1, T) == sum(sum(a[s], t, s, T), s, 0, T)",
            "sum(sum(a[s], s, 0, t), t, 1, T)",
        ),
        (
            "|- sum(sum(a[s], s, 1, 2*t), t, 1, T) == sum(sum(a[s], t, s - 1, T), s, 1, T + 1)",
            "sum(sum(a[s], s, 1, 2*t), t, 1, T)",
        ),
    ],
    "holder": [
        (
            f"T >= 1 |- sum(x[t], t, 1, T)^2 <= T*{SQUARE}",
            "sum(x[t], t, 1, T)",
            SQUARE,
            "sum(1, t, 1, T)",
            "1/2",
        ),
        (
            f"T >= 1 |- sum(x[t], t, 1, T)^2 <= {SQUARE}",
            "sum(x[t], t, 1, T)",
            SQUARE,
            "sum(1, t, 1, 1)",
            "1/2",
        ),
        (f"|- {A} >= 0", "sum(0, t, 1, T)", A, "sum(0, t, 1, T)", "1/2"),
    ],
    "triangle": [
        (
            f"|- sqrt(sum((x[t] + y[t])^2, t, 1, T)) <= sqrt({SQUARE}) + sqrt(sum(y[t]^2, t, 1, T))",
            "sum((x[t] + y[t])^2, t, 1, T)",
        ),
        ("|- sum(w[t]*x[t]^2, t, 1, T) >= 0", "sum(w[t]*(x[t] + y[t])^2, t, 1, T)"),
    ],
    "attained": [
        ("T >= 1 |- maximum(a[t], t, 1, T) >= a[T]", "maximum(a[t], t, 1, T)", "s"),
        ("1 <= k <= T |- maximum(a[t], t, 1, T) == a[k]", "maximum(a[t], t, 1, T)", "k"),
        ("|- T >= 1", "maximum(a[t], t, 1, T)", "s"),
    ],
    "logarithm": [
        (f"{every('a[t] > 0')} |- prod(a[t], t, 1, T) > 0", "prod(a[t], t, 1, T)"),
        (f"{every('a[t] >= 0')} |- prod(a[t], t, 1, T) > 0", "prod(a[t], t, 1, T)"),
    ],
    "combine": [
        (f"{SERIES} <= 1 |- sum(3*a[t], t, 1, inf) <= 3", SERIES, "2", SERIES),
        (f"{SERIES} == 0; t == 1 |- sum(a[s] + s*a[s], s, 1, inf) == 0", SERIES, "t", SERIES),
    ],
}
MISUSES = [(rule, case) for rule, (_, *cases) in CASES.items() for case in cases]


def test_every_rule_is_tried():
    assert CASES.keys() | {"dominated"} == RULES.keys()


@pytest.mark.parametrize("rule", CASES)
def test_a_use(rule):
    assert goes_through(rule, *CASES[rule][0])


@pytest.mark.parametrize(("rule", "case"), MISUSES)
def test_a_misuse(rule, case):
    assert not goes_through(rule, *case)


@pytest.mark.parametrize(("bound", "is_enough"), [("abs(b[t]) <= a[t]", True), ("b[t] <= a[t]", False)])
def test_a_series_converges_if_it_is_dominated_in_size(bound, is_enough):
    claim = claim_of(f"{SERIES} <= 1; {every(bound, 'inf')} |- sum(b[t], t, 1, inf) <= 1")
    (convergence,) = (need for need in obligations(claim) if need.goal.op == "converges")
    left = apply("dominated", convergence, [read_back(SERIES)])
    assert all(sequent.plain for sequent in left) == is_enough


def derived(claim, *steps):
    return Judgement(VALID, claim, proof=steps, inference="firstorder.derived")


@pytest.mark.parametrize("rule", LEAVES)
def test_a_leaf_takes_only_known_premises(rule):
    step = Step(rule, (read_back("a[1] > 1"),), (EVIDENT,))
    replay(derived(claim_of("a[1] > 1 |- a[1] > 0"), step))
    with pytest.raises(Rejected):
        replay(derived(claim_of("a[2] > 1 |- a[1] > 0"), step))


def test_a_leaf_gives_no_unknown_the_name_of_a_variable():
    with pytest.raises(Rejected):
        replay(derived(claim_of("a_1 > 0 |- a[1] > 0"), Step("scalar", (read_back("a_1 > 0"),), (EVIDENT,))))


def test_a_name_of_the_normal_form_may_not_be_free():
    claim = Claim(rel(var("_1"), "==", var("_1")))
    with pytest.raises(Rejected):
        replay(derived(claim, PLAIN))


def test_a_branch_is_defined_only_where_it_is_chosen():
    claim = claim_of("|- piecewise(x > 0, 1/x, 0)*0 == 0")
    assert [need.goal for need in obligations(claim)[:-1]] == [read_back("x <= 0 or x != 0")]


@pytest.mark.parametrize(
    "text",
    [
        "indicator(forall(a[t] > 0, t, 1, T/2)) == 1 |- floor(T/2) == T/2",
        "indicator(x <= 0 or log(x) > 1) == 1 |- x > 0",
    ],
)
def test_a_hypothesis_shows_only_the_conditions_that_it_needs(text):
    with pytest.raises(Rejected):
        replay(derived(claim_of(text), PLAIN))


def test_the_rules_give_no_verdict_but_valid():
    claim = claim_of("|- a[1] == a[1]")
    replay(derived(claim, PLAIN))
    with pytest.raises(Rejected):
        replay(Judgement("proved", claim, proof=(PLAIN,), inference="firstorder.derived"))
