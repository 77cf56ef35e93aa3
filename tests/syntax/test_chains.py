"""Rows of an align block, and a paper's macros."""

import pytest

from boundcalc import InputError
from boundcalc.syntax import plain, require_formula
from boundcalc.syntax.elaborate.problem import read_together
from boundcalc.syntax.read.chains import read_rows
from boundcalc.syntax.read.macros import Macros


def readings(text):
    problems = read_together(read_rows(text, Macros()), require_formula, None, None, None, None, None)
    return [plain(problem.statement) for problem in problems]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"a &\le b \\ &= c \\[2pt] &< d. \\", ["a <= b", "b == c", "c < d"]),
        (r"\lefteqn{a + b} \\ &\le c \\ &\quad - d \\ &\qquad\times f \le g", ["a + b <= c - d*f <= g"]),
        (r"a &\le b + \\ & c", ["a <= b + c"]),
        (r"a &\le b \\ -c &\le d", ["a <= b", "-c <= d"]),
        (r"a & \le & b \\ & \le & \sum_{k=1}^n k", ["a <= b", "b <= sum(k, k, 1, n)"]),
        (r"a &\le \left( b \right. \\ &\quad \left. + \sum_{k=1}^n k \right)", ["a <= b + sum(k, k, 1, n)"]),
        (r"a &\le b && \text{since $x \le 1$} \\ &\le c \quad (\text{Jensen})", ["a <= b", "b <= c"]),
        (r"a &\le b, \qquad \text{for all } x > 0", ["a <= b"]),
        (r"a &\le b \text{ (by Lemma 2) } + c", ["a <= b + c"]),
        (r"\text{Reg} &\overset{\text{(i)}}{\le} 2 \text{Reg}_T", ["Reg <= 2*Reg_T"]),
        (r"a &\le b \\ \intertext{and so, as $x<1$,} &\le c", ["a <= b", "b <= c"]),
        ("a &\\le b % \\\\ &\\le 0\n\\\\ &\\le c", ["a <= b", "b <= c"]),
        (r"Let $x$ be. \[ a \le b \] Then \begin{alignat*}{2} &\le c \end{alignat*}", ["a <= b", "b <= c"]),
        ("a <= b\n  + c\n  <= d\n\n", ["a <= b + c", "b + c <= d"]),
        (r"\newcommand{\sq}[1]{\left(#1\right)^2} \def\eps{\epsilon} \sq{\eps+1} \ge \sq\eps", None),
        (r"\newcommand\lg[2][2]{\log_{#1}(#2)} \lg{x} \ge \lg[10]{x}", ["log2(x) >= log10(x)"]),
        (r"\DeclareMathOperator{\kl}{kl} \kl(p,q) \ge 0", ["kl(p, q) >= 0"]),
        (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert} \abs*{x} \le \abs[\big]{y}", ["abs(x) <= abs(y)"]),
    ],
)
def test_rows(text, expected):
    assert readings(text) == (expected or ["(epsilon + 1)^2 >= epsilon^2"])


def test_rows_know_their_line_label_and_remark():
    lines = ["% draft", r"\begin{align}", " a", r" &\le b \tag{3}\\", r" &\le c && \text{by Jensen}"]
    text = "\r\n".join([*lines, r"\end{align}"])
    rows = read_rows(text, Macros())
    assert [(row.line, row.label, row.remark) for row in rows] == [(3, "3", ""), (5, "", "by Jensen")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a &\\le b \\\\\n &\\approx c", "line 2: not an exact relation"),
        (r"&\le b", "missing operand: the left side"),
        (r"a &\le b \\ & c", "missing operator"),
        (r"\def\a{\a\a} \a \le 1", "expands without end"),
        (r"\begin{document} Let $a < b$. \end{document}", "no display"),
        ("\begin{align} a &\\le b", "eaten backslash"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        readings(text)


def test_a_remark_keeps_its_escaped_characters():
    (row,) = read_rows(r"x &\le 1 && \text{(collect \& round $x$, 100\%)}", Macros())
    assert row.remark == "collect & round x, 100%"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\newcommand{\c}{1} \[ \c \ge 2 \] \renewcommand{\c}{3} \[ \c \ge 2 \]", ["1 >= 2", "3 >= 2"]),
        (r"\newcommand{\s}{a+b} \[ \frac1\s \ge \frac\s2 \]", ["1/(a + b) >= (a + b)/2"]),
        (r"x &\le 2x \quad \text{(Lemma 1)} \quad - 5x", ["x <= 2*x - 5*x"]),
        (r"x \le 0 \quad\text{or}\quad x \ge 0", ["x <= 0 or x >= 0"]),
        (r"\begin{multline} x \le x+1 \\ - 5 \le 10 \end{multline}", ["x <= x + 1 - 5 <= 10"]),
    ],
)
def test_nothing_is_dropped_or_split(text, expected):
    assert readings(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"x \le x+1 \quad\text{and hence}\quad x \le 0", "a remark or a further step"),
        (r"\[ x \le 1 \] \begin{IEEEeqnarray}{rCl} x &\le& x-1 \end{IEEEeqnarray}", "would be skipped"),
    ],
)
def test_a_step_that_would_be_skipped_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        readings(text)
