"""Each rule proves a true claim, and fails on a false one that differs in what a side condition guards."""

import pytest

from boundcalc.kernel.certificate import Judgement, Step
from boundcalc.kernel.checker import replay
from boundcalc.kernel.errors import Rejected, Undecided, UnknownRule
from boundcalc.kernel.ground import holds
from boundcalc.kernel.rules import RULES
from boundcalc.kernel.terms import FALSE, INF, TRUE, make, var

from .proofs import claim, point, proved

X0, X1, XY, N1 = {"x": 0}, {"x": 1}, {"x": 1, "y": 1}, {"n": 1}
UP, STRICTLY_UP = ("monotone", "x >= 0"), ("strictly_monotone", "x > 0")
ARCH = ("concave", "x >= 0", "x <= 1", "1")
STRICT_ARCH = ("strictly_concave", "x > 0", "x < 1", "1")
SQUARES, HALVING = "sum(1/k^2, k, 1, n)", "sum(1/2^k, k, 1, inf)"
EITHER = "x <= -1 or x >= 1"
HALVES = ("boxes", "0", "64", "x <= 1/2", TRUE, TRUE)
TANGENT = ("lemma", "u >= 0", "exp(u) >= 1 + u")

# fmt: off
# (rule, claim, an admissible point, the steps that are not evident)
USES = [
    ("evident", "x^2 + 1 > 0", X0),
    ("both", "1 + x <= exp(x) <= exp(x) + 1 | x >= 0", X0, ("both",), UP),
    ("either", "x > 0 or x < 1", X0, ("either", "x > 0")),
    ("every", "sum(0*sqrt(exp(k) - k), k, 1, n) == 0 | n >= 1", N1, ("every",), ("monotone", "k >= 1")),
    ("cases", "abs(x) >= x", X0, ("cases", "x >= 0")),
    ("branches", f"x^2 >= 1 | {EITHER}", X1, ("branches", EITHER)),
    ("have", "exp(x) > x | x >= 0", X0, ("have", "exp(x) >= 1 + x"), UP),
    ("drop", "exp(x) >= 1 + x | x >= 0 | y >= 1", XY, ("drop", "y - 1 >= 0"), UP),
    ("contrapose", "x <= 1 | x + exp(x) <= 2", X0, ("contrapose", lambda s: s.context.hypotheses[-1])),
    ("lemma", "exp(x^2) >= 1 + x^2", X0, (*TANGENT, "u == x^2"), ("monotone", "u >= 0")),
    ("recall", "floor(x) <= x", X0, ("recall", "floor(x)")),
    ("reduce", "exp(x)/y >= (1 + x)/y | x >= 0 | y > 0", XY, ("reduce",), UP),
    ("divide", "1 >= (1 + x)*exp(-x) | x >= 0", X0, ("divide", "exp(-x)"), UP),
    ("product", "x*exp(x) >= x + x^2 | x >= 0", X0, ("product", "x >= 0", "exp(x) >= 1 + x"), UP),
    ("split", "exp(x) + y^2 > x | x >= 0", XY, ("split", "exp(x) >= 1 + x"), UP),
    ("compare", "x >= log(1 + x) | x >= 0", X0, ("compare", "exp(x)"), UP),
    ("forget", "exp(x) >= 1 + x | 0 <= y | y <= x", XY, ("forget", "y"), UP),
    ("substitute", "exp(x) >= 1 + y | y == x | x >= 0", XY, ("substitute", "y == x"), UP),
    ("name", "exp(x^2) >= 1 + x^2", X0, ("name", "u == x^2", "u >= 0"), ("monotone", "u >= 0")),
    ("monotone", "exp(x) >= 1 + x | x >= 0", X0, UP),
    ("monotone", "log(1 + 1/x) <= 1/x | x > 0", X1, ("monotone", "x < inf")),
    ("strictly_monotone", "exp(x) > 1 + x | x > 0", X1, STRICTLY_UP),
    ("concave", "log(1 + x) >= x*log(2) | 0 <= x <= 1", X0, ARCH),
    ("strictly_concave", "log(1 + x) > x*log(2) | 0 < x < 1", {"x": "1/2"}, STRICT_ARCH),
    ("boxes", "exp(x) > x + 0.4 | 0 <= x <= 1", X0, HALVES),
    ("induct", "2^n >= n + 1 | n >= 0", N1, ("induct", "n >= 0")),
    ("cut", f"{SQUARES} >= 1 | n >= 1", N1, ("cut", SQUARES, "2")),
    ("sum_at_most", f"{SQUARES} <= 2 - 2/(n + 1) | n >= 1", N1, ("sum_at_most", SQUARES, "2/k")),
    ("sum_at_least", f"{SQUARES} >= 1 - 1/(n + 1) | n >= 1", N1, ("sum_at_least", SQUARES, "1/k")),
    ("converges", "sum(1/(k^2 + k), k, 1, inf) >= 0", {}, ("converges", "k", "1", "1/k")),
]

# Each claim is false, or undefined somewhere.
MISUSES = [
    ("evident", "x^2 > 0", X1),
    ("evident", "x/x == 1", X1),
    ("evident", "sqrt(x^2) == x", X1),
    ("evident", "log(x*y) == log(x) + log(y) | x*y > 0", XY),
    ("evident", "x >= 1 | x > 0", X1),
    ("evident", "sum(1, k, 1, n) == n", N1),
    ("both", "x < x", X0, ("both",)),
    ("both", "x <= exp(x) <= 1 + x | x >= 0", X0, ("both",), UP, UP),
    ("either", "x > 0 or x < 0", X1, ("either", "x > 0")),
    ("either", "x > 1 or x < 0", {"x": 2}, ("either", "x == x")),
    ("every", "sum(0/(k - 50), k, 1, n) == 0 | n >= 1", N1, ("every",)),
    ("cases", "x != 0", X1, ("cases", "1/x > 0")),
    ("branches", "x^2 >= 1", X1, ("branches", EITHER)),
    ("branches", "x > 0 | 1/x > 0 or x == 0", X1, ("branches", "1/x > 0 or x == 0")),
    ("have", "x != 0", X1, ("have", "1/x^2 > 0")),
    ("have", "x > 0", X1, ("have", FALSE)),
    ("drop", "x > 1 | x >= 1", {"x": 2}, ("drop", "x - 1 >= 0")),
    ("contrapose", "x <= 1", X0, ("contrapose", "x <= 0")),
    ("lemma", "x >= 0", X0, ("lemma", TRUE, "u >= 0", "u == x")),
    ("lemma", "x >= 0", X0, ("lemma", "u >= 0", "u >= 0", "u == x")),
    ("lemma", "x > 0", X1, ("lemma", TRUE, "u^2 >= 0", "u == log(x)")),
    ("recall", "x > 0", X1, ("recall", "loggamma(x)")),
    ("recall", "zeta(x) < x/(x - 1) | x < 1", X0, ("recall", "zeta(x)")),
    ("reduce", "x*exp(x) > x | x >= 0", X1, ("reduce",), UP),
    ("divide", "x*exp(x) >= x*(1 + x)", X1, ("divide", "x"), UP),
    ("divide", "x^2 > 0", X1, ("divide", "x^2")),
    ("product", "x*exp(x) > x | x >= 0", X1, ("product", "x >= 0", "exp(x) >= 1")),
    ("product", "x >= 1 | x >= 0", X1, ("product", "x >= 0", "1 > 0")),
    ("split", "x >= 0", X0, ("split", "x >= 0")),
    ("split", "exp(x) > 1 + x | x >= 0", X1, ("split", "exp(x) >= 1 + x"), UP),
    ("split", "x^2 == 0", X0, ("split", "x^2 >= 0")),
    ("compare", "x >= 2 | 0 < x <= 1", X1, ("compare", "x^(-1)")),
    ("compare", "x >= 2 | x <= -1", {"x": -1}, ("compare", "log(x)")),
    ("compare", "x >= 1 | x <= 1", X1, ("compare", "erfc(x)")),
    ("compare", "x >= 1 | x <= -1", {"x": -1}, ("compare", "x^2")),
    ("compare", "x == -1 | x == 1", X1, ("compare", "x^2")),
    ("forget", "y >= 1 | x <= y | x >= 0", XY, ("forget", "y")),
    ("substitute", "x >= 1 | x <= 1", X1, ("substitute", "x == 1")),
    ("name", "x >= 0", X0, ("name", "u == x", "u >= 0")),
    ("name", "x >= 0", X1, ("name", "u == x^2", "u >= 0", "x == sqrt(u)")),
    ("name", "y >= 0", {"y": 1}, ("name", "y == x^2", "y >= 0")),
    ("name", "x > 0", X1, ("name", "u == log(x)", TRUE, "x == exp(u)")),
    ("monotone", "x != 1 | x >= 0", X0, UP),
    ("monotone", "x == 0 | x >= 0", X0, UP),
    ("monotone", "x*y > 0 | x > 0 | y >= 0", XY, ("monotone", "x > 0")),
    ("monotone", "x^3 + x >= 0", X1, UP),
    ("monotone", "1/(1 - x) >= 1 | x >= 0 | x != 1", X0, UP),
    ("monotone", "x - 2*floor(x) >= 0 | x >= 0", X0, UP),
    ("monotone", "0^x >= 1 | x >= 0", X0, UP),
    ("monotone", "exp(x) > 1 + x | x >= 0", X1, UP),
    ("monotone", "log(x) >= 0 | x > 0", X1, ("monotone", "x > 0")),
    ("monotone", "1/x >= 1/10^400 | x > 0", X1, ("monotone", "x < inf")),
    ("monotone", "sin(pi*n) + n^2 - 3*n >= 0 | n >= 0", {"n": 0}, ("monotone", "n >= 0")),
    ("strictly_monotone", "exp(x) > 1 + x | x >= 0", X1, ("strictly_monotone", "x >= 0")),
    ("strictly_monotone", "exp(x) > 1 + x | x >= 0", X1, STRICTLY_UP),
    ("strictly_monotone", "x*y > 0 | x > 0 | y >= 0", XY, STRICTLY_UP),
    ("concave", "x*(1 - x) >= 0 | x >= 0", X0, ("concave", "x >= 0", "x >= 0", "1")),
    ("concave", "log(1 + x) >= x*log(2) | 0 <= x <= 2", X0, ARCH),
    ("concave", "x^2 >= x | 0 <= x <= 1", X0, ("concave", "x >= 0", "x <= 1", "-1")),
    ("concave", "abs(x - 1/2) >= 1/2 | 0 <= x <= 1", X0, ARCH),
    ("concave", "x*(1 - x) == 0 | 0 <= x <= 1", X0, ARCH),
    ("strictly_concave", "x*(1 - x) > 0 | 0 <= x < 1", X0, ("strictly_concave", "x >= 0", "x < 1", "1")),
    ("boxes", "exp(x) > x + 1.1 | 0 <= x <= 1", X0, HALVES),
    ("boxes", "x < 0.6 | 0 <= x <= 1", X0, ("boxes", "0", "64", "x <= 1/2", TRUE)),
    ("boxes", "(x - 1/2)^2 > 0 | 0 <= x <= 1", X0, ("boxes", "3", "64", "x <= 1/2", TRUE, TRUE)),
    ("boxes", "-1/x >= 0 | -1 <= x <= 1 | x != 0", X1, ("boxes", "2", "64", TRUE)),
    ("induct", "n^2 != 1 | n >= 1", N1, ("induct", "n >= 1/2")),
    ("induct", "x^2 >= x | x >= 0", X0, ("induct", "x >= 0")),
    ("induct", "n >= 1 | n >= 0", N1, ("induct", "n >= 1")),
    ("induct", "n^2 >= 4 | n >= 1", N1, ("induct", "n >= 1")),
    ("cut", f"{SQUARES} >= 5 | n >= 1", N1, ("cut", SQUARES, "3/2")),
    ("cut", "sum(2^k, k, 1, n) >= 3 | n >= 1", N1, ("cut", "sum(2^k, k, 1, n)", "0"),
     ("cut", "sum(2^k, k, 0, n)", "2")),
    ("cut", f"{SQUARES} >= 1 | n >= 0", N1, ("cut", SQUARES, "2")),
    ("sum_at_most", "floor(x) == x | x >= 0", X0, ("sum_at_most", "sum(0, k, 1, x)", "0")),
    ("sum_at_most", f"{SQUARES} <= 1 | n >= 1", N1, ("sum_at_most", SQUARES, "1/k")),
    ("sum_at_most", "sum(1, k, 1, n) <= n | n >= -5", N1, ("sum_at_most", "sum(1, k, 1, n)", "-k")),
    ("sum_at_least", f"{HALVING} >= 2", {}, ("sum_at_least", HALVING, "1 + 2/2^k")),
    ("converges", "sum(1/k, k, 1, inf) >= 0", {}, ("converges", "k", "1", "-k")),
    ("converges", "sum(-1/k, k, 1, inf) <= 0", {}, ("converges", "k", "1", "1/k")),
]
# fmt: on


def _rules(steps):
    return {rule for step in steps for rule in (step.rule, *_rules(step.children))}


def _ids(rows):
    return [f"{row[0]}: {row[1]}" for row in rows]


def test_every_rule_has_a_use_and_a_misuse():
    modules = ("logic", "algebra", "analysis", "sums", "variables")  # the others have tests of their own
    rules = {name for name, (function, *_) in RULES.items() if function.__module__.endswith(modules)}
    assert {row[0] for row in USES} == {row[0] for row in MISUSES} == rules


@pytest.mark.parametrize("row", USES, ids=_ids(USES))
def test_a_right_use_is_accepted(row):
    judgement = proved(*row[1:])
    replay(judgement)
    assert row[0] in _rules(judgement.proof)


@pytest.mark.parametrize("row", MISUSES, ids=_ids(MISUSES))
def test_a_misuse_is_rejected_however_the_proof_goes_on(row):
    _, text, at, *plan = row
    assert holds(claim(text).admissible(point(**at)))
    with pytest.raises((Rejected, Undecided)):
        replay(proved(text, at, *plan, search=True))


@pytest.mark.parametrize(
    "step",
    [
        Step("cases"),
        Step("cases", (var("x"),)),
        Step("divide", (INF,)),
        Step("divide", (make("log"),)),
        Step("reduce", (var("x"),)),
        Step("have", (make("forall", FALSE, var("k"), var("x"), INF),)),
    ],
)
def test_arguments_of_the_wrong_kind_are_rejected(step):
    with pytest.raises(Rejected, match="do not suit"):
        replay(Judgement("proved", claim("x >= 0"), point(x=0), (step,)))


@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        (("every",), "not about every index"),
        (("converges", "k", "1", "1/k"), "not that a sum converges"),
        (("cut", SQUARES, "1"), "not in the goal"),
        (("recall", "x + 1"), "not a function"),
        (("compare", "x"), "does not rise"),
        (("forget", "x"), "depends on that variable"),
        (("name", "u == x", TRUE, "u == x"), "gives the new variable"),
        (("boxes", "1000", "64", TRUE), "past the limits"),
        (("boxes", "0", "10000000", TRUE), "past the limits"),
        (("boxes", "0", "64", "y <= 1", TRUE, TRUE), "names no variable"),
        ((*HALVES, TRUE), "more cuts than boxes"),
    ],
)
def test_a_step_that_does_not_fit_its_goal_says_why(step, complaint):
    with pytest.raises(Rejected, match=complaint):
        proved("exp(x) > x + 0.4 | 0 <= x <= 1", X0, step)


def test_a_rule_that_does_not_exist_is_named():
    with pytest.raises(UnknownRule, match="sorry"):
        replay(Judgement("proved", claim("x >= 0"), point(x=0), (Step("sorry"),)))
