"""A paper's formulas: every usual reading, likeliest first, and an opaque term for the rest."""

import pytest

from boundcalc import InputError
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.sorts import sort_of
from boundcalc.syntax import plain, read_back
from boundcalc.syntax.elaborate.paper import (
    Notation,
    claim_of,
    flatten,
    infer_notation,
    joint_readings,
    readings,
)
from boundcalc.syntax.read.parser import parse

READINGS = r"""
H(t+1)  ->  H*(t + 1) ¦ H(t + 1)
p(1-p)  ->  p*(1 - p)
1/2x  ->  1/(2*x) ¦ x/2
\log(1+x)^2  ->  log(1 + x)^2 ¦ log((1 + x)^2)
\sum_{i=1}^n a_i - b_i  ->  sum(a[i] - b[i], i, 1, n) ¦ sum(a[i], i, 1, n) - b[i]
\sum_{i=1}^n a_i - b  ->  sum(a[i], i, 1, n) - b ¦ sum(a[i] - b, i, 1, n)
\sum_{i=1}^n a_i - \sum_{i=1}^n b_i  ->  sum(a[i], i, 1, n) - sum(b[i], i, 1, n)
\sum_{\Delta_k > 0} \Delta_k  ->  sum(piecewise(Delta[k] > 0, Delta[k], 0), k in all_k)
x^T y  ->  inner(x, y) ¦ x^T*y
\sqrt{2\pi}  ->  sqrt(2*pi) ¦ sqrt(2*pi_var)
\sum_{e \in E} w_e  ->  sum(w[e_var], e_var in E)
x^{(k+1)}  ->  `x^{(#)}`(k + 1)
V_t^\pi(s)  ->  `V_{#}^{#} (#)`(t, pi_var, s)
\Phi(x)  ->  `\Phi (#)`(x)
\mathbf A(2\mathbf B + \mathbf C)\cdot 3  ->  2*3*`# #`(A_bf, B_bf) + 3*`# #`(A_bf, C_bf) ¦ A_bf(2*B_bf + C_bf)*3
\nabla f(x_t)^\top (y - x_t)  ->  inner(`\nabla f (#)`(x[t]), y - x[t])
\mathbf I_n + \mathbb 1_A  ->  I_bf[n] + indicator(occurs(A))
\arg\max_a Q_a  ->  `\arg\max_{a} #`(Q[a_any])
2 + a_1 + \dots + a_n  ->  2 + sum(a[i], i, 1, n)
\int_X c \,d\mu + 1  ->  abs(`\mathrm{d}#, #`(mu, X))*E[c; `#, #`(mu, X)] + 1
\sum_{\substack{x, y \\ p_x > q_y}} p_x  ->  sum(sum(piecewise(p[x] > q[y], p[x], 0), y in all_y), x in all_x)
\sum_{\substack{i \in S : \\ a_i > 0}} a_i  ->  sum(piecewise(a[i] > 0, a[i], 0), i in S)
\sum_{\underset{i \ne j}{i = 0}}^n a_i  ->  sum(piecewise(i != j, a[i], 0), i, 0, n)
\sum_{\stackrel{i = 0}{i \ne j}}^n a_i  ->  sum(piecewise(i != j, a[i], 0), i, 0, n)
\sum_{i = 0 \atop i \ne j}^n a_i  ->  sum(piecewise(i != j, a[i], 0), i, 0, n)
\mathbf 1_{\xi_n^c}  ->  indicator(fails(xi[n]))
\nabla f(x - g)  ->  `\nabla f (#)`(x - g)
\mathrm{KL}(P \| Q)  ->  `\mathrm{KL} (# \| #)`(P, Q)
x^{{}^{1}{/}_{2}}  ->  sqrt(x)
\int_X 2 f(x)\,d\mu(x)  ->  sum(2*f(x)*abs(`\mathrm{d}# (#)`(mu, x)), x in X)
\mathbb E^p[\sum_{i=1}^n x_i]  ->  `\mathbb{E}^{#} [#]`(p, sum(x[i], i, 1, n))
x^\top G^{-1} y  ->  inner(x, `# #`(`(#)^{#}`(G, -1), y))
{\lVert v \rVert}_2 + \|x\|_M^2  ->  norm(v) + norm(x; `#`(M))^2 ¦ norm(v) + inner(x, `# #`(M, x))
\min_{w \in S} g(w) + g(w_t)  ->  minimum(g(w), w in S) + g(w[t]) ¦ minimum(g(w) + g(w[t]), w in S)
(J^T J)^{-1} J^T J x  ->  x ¦ J^T*J*x/(J^T*J)
\sup_{\|\tilde y\| \le 1} \tilde y  ->  supremum(y_tilde, y_tilde in `\lVert \tilde{y}\rVert \le 1`)
(f + g)(x)  ->  `(#) (#)`(f + g, x) ¦ (f + g)*x
t = 1, \dots, T  ->  t is an integer and 1 <= t <= T
"""  # noqa: E501


def tree(text):
    return parse(text, True)


@pytest.mark.parametrize("row", READINGS.strip().splitlines())
def test_readings(row):
    text, expected = row.split("  ->  ")
    found = readings(tree(text), Notation())
    assert " ¦ ".join(map(plain, found)) == expected
    assert all(sort_of(term) and plain(read_back(plain(term))) == plain(term) for term in found)


def test_a_broken_formula_has_no_reading():
    with pytest.raises(InputError, match="unbalanced bracket"):
        readings(tree(r"\log(1 + x"), Notation())


def test_doubts_are_settled_alike_in_all_formulas():
    found = joint_readings([tree("H(t+1)"), tree("H(t+2)")], Notation())
    assert [list(map(plain, terms)) for terms in found] == [
        ["H*(t + 1)", "H*(t + 2)"],
        ["H(t + 1)", "H(t + 2)"],
    ]


def test_the_notation_settles_what_one_formula_cannot():
    texts = ["N(t) > 0", r"\eta > 0", r"A \in \mathbb R^{n \times n}", r"B \in \mathbb R^{n \times n}"]
    notation = infer_notation(
        map(tree, [*texts, r"\epsilon < \varepsilon", r"\sum_{t=1}^T X_t", r"X \sim P"])
    )
    first = readings(tree(r"N(t-1) + \eta(t-1) + BA + \varepsilon"), notation)[0]
    assert plain(first) == "N(t - 1) + eta*(t - 1) + `# #`(B, A) + epsilon_var"
    claim = claim_of(readings(tree(r"\mathbb E[X_T] \le X_1 + T"), notation)[0], [], notation)
    assert (claim.integers, claim.random) == ({"T"}, {"X"})


@pytest.mark.parametrize(
    ("text", "flat"),
    [
        ("a[t + 1] <= a[t]*t", "a_(t+1) <= a_t*t"),
        ("f(x) <= f(y)", "f_x <= f_y"),
        ("f(x) <= f(y) + x - y", "f(x) <= f(y) + x - y"),
        ("sum(a[t], t, 1, T) <= a[T] + b[T]", "sum(a[t], t, 1, T) <= a[T] + b_T"),
    ],
)
def test_flattening_loses_nothing(text, flat):
    assert plain(flatten(Claim(read_back(text))).statement) == flat
