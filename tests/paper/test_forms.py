"""Steps that are settled in another form than the written one, and repairs that are no evidence of a slip."""

import pytest

from boundcalc.syntax import plain

from .test_standings import CONFIRMED, proof, steps


def link(relation, before="We get"):
    """The finding on a relation that goes on from another."""
    return steps(proof(rf"{before} \[ L = {relation} \]"))[-1].finding


@pytest.mark.parametrize(
    "relation",
    [
        r"\langle u, X v \rangle = \langle X^\top u, v \rangle",
        r"\|X v\|^2 = v^\top X^\top X v",
        r"\langle g, w - v\rangle \le \|g\|_\infty (\|w\|_1 + \|v\|_1)",
        r"\|v\|_2 \le \|v\|_1",
        r"\mathrm{tr}(A^\top A) = \|A\|_F^2",
        r"\langle g, u \rangle - c = \sum_{i=1}^N u_i g_i - c",
    ],
)
def test_vectors_and_matrices_are_written_out_in_coordinates(relation):
    finding = link(relation)
    assert finding.standing in CONFIRMED
    assert "coordinates" in finding.reason or "multiplied out" in finding.reason


@pytest.mark.parametrize(
    "relation",
    [
        r"x^\top A y = y^\top A x",  # if A is symmetric
        r"\sum_{i=2}^d v_i^2 = \|v\|^2",
        r"\sum_{i \in S} v_i^2 \ge \|v\|^2",
        r"\sum_{i=1}^n r_i^2 + \|b\|_1 \le \|r\|^2 + \sqrt n \|b\|_2",  # b may have more than n coordinates
        r"\int f \, d\mu = \int f \, d\nu",
        r"\left(\int f \, d\mu\right)^2 \le \int f^2 \, d\mu",  # if the mass is 1
    ],
)
def test_what_needs_a_fact_about_them_relies_on_it(relation):
    assert link(relation).standing == "relies"


@pytest.mark.parametrize(
    "relation",
    [
        r"\int (f + g) \, d\mu = \int f \, d\mu + \int g \, d\mu",
        r"\int \max(p, q) = \int (p + q - \min(p, q))",
        r"\left\| \int c \, Z \, d\mu \right\|_q \le \int |c| \|Z\|_q \, d\mu",
        r"\prod_{i \in S} a_i = a_j \prod_{i \in S, i \ne j} a_i",
        r"\exp(2 \log \sum_x \sqrt{p_x q_x}) = \exp(2 \log \sum_x p_x \sqrt{q_x / p_x})",
        r"\lceil n/2 \rceil + \lfloor n/2 \rfloor = n",
        r"\max_{1 \le s \le n} \frac{a_s + 1}{e^{n (m \log m + (1 - m) \log(1 - m))}}"
        r"= \exp \max_{1 \le s \le n} \log \frac{a_s + 1}{e^{n (m \log m + (1 - m) \log(1 - m))}}",
    ],
)
def test_a_true_step_is_confirmed_as_it_was_written(relation):
    finding = link(relation)
    assert finding.standing in CONFIRMED
    assert r"\frac" not in plain(finding.statement)


@pytest.mark.parametrize(
    ("relation", "repair"),
    [
        (r"\sum_{i=1}^d v_i^2 = \|v\|_2", "sum(v[i]^2, i, 1, d) == norm(v)^2"),
        (r"\int_q^p (p - x) \, dx = \frac{(p - q)^2}{3}", "integral(p - x, x, q, p) == (p - q)^2/2"),
        (
            r"e^{t \sum_{i=1}^n x_i} = \sum_{i=1}^n e^{t x_i}",
            "exp(t*sum(x[i], i, 1, n)) == prod(exp(t*x[i]), i, 1, n)",
        ),
    ],
)
def test_a_slip_is_repaired(relation, repair):
    finding = link(relation)
    assert (finding.standing, plain(finding.repair.statement)) == ("suspect", repair)


@pytest.mark.parametrize("step", [r"h(y) \ge 0", r"c \, h(y) \le 2 c \, h(y)", r"z \ge 0"])
def test_a_condition_that_begs_the_question_confirms_nothing(step):
    *_, last = steps(proof(rf"Define $h(u) = -u^2$. Then \[ {step} \]"))
    assert last.finding.standing not in CONFIRMED


def test_a_value_that_was_not_put_in_excuses_nothing():
    finding = link(r"\frac{2x}{2t + 2d} = \frac{x}{t - d}", "If $d = 0$ this is known. Otherwise we get")
    assert finding.standing == "suspect"


@pytest.mark.parametrize(
    "relation",
    [
        r"\log(2^n) = n",
        r"\frac{\kappa - 1}{\kappa + 1} \le 1 - \frac1\kappa",
        r"G^2 + G \le 2 G^2",
        r"|\mu - \nu| = \mu - \nu",
        r"\sqrt{(x - 1)^2} = 1 - x",
        r"\mathbb E[e^{-\lambda X}] = \mathbb E[e^{\lambda X}]",
        r"x \le \frac{x}{2} + 1",
        r"\theta (1 - \theta) \operatorname{sign}(u) = \theta - \theta^2",
        r"R \, \mathbb P(\zeta > 0) = R/4",
        r"\sum_{i=1}^n p_i \log(2^{l_i}) = \sum_{i=1}^n p_i l_i",
        r"T(n) \le 2 T(n/2) + n",
        r"\sigma^2 a^2 = a^2",
        r"\mathbb E[X^2] = \mathbb E[X^3]",
        r"\frac{2}{\gamma - 1} \le \frac{1}{\gamma - 1}",
        r"\mathbb P(Z > \log(1/\delta)) \le \delta",
        r"\mathbb P(Z^2 \ge \epsilon) \le \exp(n (\log(1 - \epsilon) + \epsilon)/2)",
        r"1 - \epsilon - \delta < 1 - \mathbb P(A) - \mathbb P(B)",
    ],
)
def test_a_step_that_is_often_true_is_not_accused(relation):
    assert link(relation, "Let $Z \\ge Y$. We get").standing != "suspect"


@pytest.mark.parametrize(
    ("side", "read"),
    [
        (r"\frac1d y_1^2 + \dots + \frac1d y_d^2", "sum(1/d*y[i]^2, i, 1, d)"),
        (r"(x_2 - x_1) + \cdots + (x_n - x_{n-1})", "sum(x[i] - x[i - 1], i, 2, n)"),
        (r"1 + \frac12 + \dots + \frac1n", "sum(1/i, i, 1, n)"),
        (r"x_1 + 2x_2 + \dots + n x_n", "sum(i*x[i], i, 1, n)"),
        (r"1 + x + x^2 + \dots + x^n", "sum(x^i, i, 0, n)"),
        (r"a - x_0 - \dots - x_{i-1}", "a + sum(-x[j], j, 0, i - 1)"),
    ],
)
def test_dots_between_like_terms_are_a_sum(side, read):
    assert plain(link(side).statement.args[1]) == read


@pytest.mark.parametrize(
    "side",
    [
        r"1 + 3 + \dots + n",
        r"x_1 + x_3 + \dots + x_n",
        r"1 + x^2 + \dots + x^n",
        r"1 + \dots + 2^n",
        r"\frac12 + \frac14 + \dots + \frac1n",
        r"x_1 - x_2 + x_3 + \dots + x_n",
        r"x_s + \dots + x_t",
    ],
)
def test_dots_with_no_plain_rule_stay_opaque(side):
    assert r"\dots" in plain(link(side).statement.args[1])
