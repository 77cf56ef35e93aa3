"""From the text of a paper to the standing of each step."""

import pytest

from boundcalc.paper.review.collecting import collect
from boundcalc.paper.review.rounds import WORK_PER_SECOND, Rounds
from boundcalc.search import Budget
from boundcalc.syntax import plain
from boundcalc.syntax.document import read_source

CONFIRMED = ("proved", "conditional")


def steps(text, **help_):
    rounds = Rounds(collect(read_source(text), **help_).entries)
    for how, questions in rounds:
        for number, question in questions.items():
            rounds.record(how, number, how(question, Budget(120, 5 * WORK_PER_SECOND)))
    return rounds.steps()


def standings(text, **help_):
    return [step.finding.standing for step in steps(text, **help_)]


def proof(body):
    return rf"\begin{{proof}} {body} \end{{proof}}"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Let $x \\ge 1$.\nThen \\[ x \\le x^2. \\]", 1),
        ("We have\n\\[ x \\le x^2, \\]\nwhere $x \\ge 1$.", 3),
        ("We have\n\\[ x \\le x^2 \\quad \\text{for all } x \\ge 1. \\]", 2),
        ("Pick a radius $x \\ge 1$.\n\nThen \\[ x \\le x^2. \\]", 1),
        ("\\begin{lemma} Assume $x \\ge 1$. \\end{lemma}\n" + proof(r"\[ x \le x^2 \]"), 1),
        ("Define\n\\[ y := x^2 + 1. \\]\nThen \\[ 2x \\le y. \\]", 2),
        (
            r"\begin{equation}\label{a} u \le v \end{equation} \section{B} By \eqref{a}, \[ 2u \le 2v. \]",
            1,
        ),
        ("Let $\\eta_t = 1/t$ for $t \\ge 1$. Then\n\\[ \\frac1{\\eta_{t+1}} - \\frac1{\\eta_t} = 1. \\]", 1),
    ],
)
def test_a_proof_names_the_line_that_it_used(text, line):
    finding = [step.finding for step in steps(text) if step.finding.standing != "assumed"][-1]
    assert finding.standing in CONFIRMED
    assert line in {fact.place.line for fact in finding.used}


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{lemma} Let $u \le v$. \end{lemma} \begin{lemma} \end{lemma}" + proof(r"\[ 2u \le 2v \]"),
        r"\begin{lemma} We have \[ u \le v. \] \end{lemma}" + proof(r"\[ 2u \le 2v \]"),
        proof(r"If $u \le v$, we are done. Otherwise \[ 2u \le 2v \]"),
        proof(r"We want to show that $u \le v$. We have \[ 2u \le 2v \]"),
        proof(r"Otherwise we are done, as $u \le v$. In all cases \[ 2u \le 2v \]"),
        r"Summing from $u = 1$ to $u = v$, we have \[ 2u \le 2v \]",
        "Taking $u = v - 1$ ends that.\n\nNext we have \\[ 2u \\le 2v \\]",
        r"Define $u = v - 1$. \begin{lemma} Fix $u > 0$. \end{lemma}" + proof(r"\[ 2u \le 2v \]"),
        r"\section{A} Let $u \le v$. \section{B} We have \[ 2u \le 2v \]",
        "% Let $u \\le v$.\n\\iffalse Let $u \\le v$. \\fi We have \\[ 2u \\le 2v \\]",
    ],
)
def test_a_fact_out_of_scope_proves_nothing(text):
    assert standings(text)[-1] == "relies"


def test_ordinary_conditions_are_listed():
    (step,) = steps(r"We have \[ \sqrt{a + b} \le \sqrt a + \sqrt b. \]")
    assert step.finding.standing == "conditional"
    assert {"a > 0", "b > 0"} <= set(map(plain, step.finding.added))


def test_a_supremum_is_proved_only_for_finite_sets():
    (step,) = steps(
        r"We have \[ \sup_{x \in X} (f(x) + g(x)) \le \sup_{x \in X} f(x) + \sup_{x \in X} g(x). \]"
    )
    assert (step.finding.standing, "finite" in step.finding.reason) == ("conditional", True)


@pytest.mark.parametrize(
    "display",
    [
        r"\sup_{w \in W} \langle w, a + b\rangle = \sup_{w \in W} \langle w, b + a\rangle",
        r"\sup_{f \in F} (f(x) - f(y)) \le \sup_{f \in F} f(x) + \sup_{f \in F} (-f(y))",
    ],
)
def test_a_supremum_over_vectors_or_functions(display):
    assert standings(rf"We have \[ {display}. \]") == ["conditional"]


def test_a_function_that_is_bound_is_no_factor():
    assert standings(r"So \[ \sup_{f \in F} (f(x) + f(y)) = \sup_{f \in F} (x + y) f. \]") != ["conditional"]


def test_an_operator_that_is_not_understood_introduces_no_name():
    assert standings(r"So \[ \operatorname{tr}(A B) = c. \] \[ L(w) = d + 1. \]") == ["relies", "assumed"]


def test_an_outside_fact_is_shown_without_what_the_sides_share():
    (step,) = steps(r"By Lemma 3, \[ c + 2 \sum_{t=1}^T r_t \le c + 2 \sum_{t=1}^T b_t. \]")
    assert (step.finding.standing, plain(step.finding.needs)) == ("relies", "r[t] <= b[t]")


@pytest.mark.parametrize(
    ("display", "repaired"),
    [
        (r"\frac{n}{(n/2 + 1)^2} \le \frac{1}{n}", "4/n"),
        (r"\|x - \eta g\|^2 = \|x\|^2 + 2\eta \langle g, x\rangle + \eta^2 \|g\|^2", "- 2*eta*inner(g, x)"),
        (r"\langle g, x\rangle \le \|g\| \|x\|^2", "norm(g)*norm(x)"),
        (r"\mathbb E \sqrt X \ge \sqrt{\mathbb E X}", "<= sqrt(E[X])"),
        (r"x^\top (A + \lambda I) x = x^\top A x - \lambda \|x\|^2", "+ lambda*norm(x)^2"),
        (r"\sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_T", "a[T + 1]"),
        (r"e^{\epsilon_1} e^{\epsilon_2} = e^{\epsilon_1 \epsilon_2}", "epsilon[1] + epsilon[2]"),
        (r"\mathbb E[(X - \mu)^2] = \mathbb E[X^2] - \mu \mathbb E[X] + \mu^2", "2"),
        (r"\int_0^1 \beta \theta \|y\|^2 d\theta = \frac{\beta}{3} \|y\|^2", "beta/2"),
        (r"\sum_{t=1}^T \frac{c}{K} = \frac{c}{K} \cdot 2 T", "c/K*T"),
    ],
)
def test_a_slip_comes_with_a_counterexample_and_a_proved_repair(display, repaired):
    (step,) = steps(proof(rf"We have \[ {display}. \]"))
    finding = step.finding
    assert (finding.standing, finding.outcome.verdict) == ("suspect", "refuted")
    assert finding.repair.outcome.verdict == "proved"
    assert repaired in plain(finding.repair.statement)


@pytest.mark.parametrize(
    "body",
    [
        r"By independence, \[ \mathbb E[XY] = \mathbb E[X] \mathbb E[Y]. \]",
        r"Hence \[ \mathbb E[(X + Y)^2] = \mathbb E[X^2] + \mathbb E[Y^2]. \]",
        r"Hence \[ \|a + b\|^2 = \|a\|^2 + \|b\|^2. \]",
        r"Hence \[ \sum_{i=1}^n p_i (v - q_i) = v - \sum_{i=1}^n p_i q_i. \]",
        r"Hence \[ \eta - \frac{L \eta^2}{2} \ge \frac{\eta}{2}. \]",
        r"Hence \[ \mathbb E[X^2] \le \mathbb E[X]. \]",
        r"Hence \[ \mathrm{Var}[X] = \mathbb E[X^2]. \]",
        r"Hence \[ \sum_{t=1}^T \eta_{t+1} \le \sum_{t=1}^T \eta_t. \]",
        r"Hence \[ f(y) \ge f(x) + \langle \nabla f(x), y - x\rangle. \]",
        r"Note that $\mathbb E[-X] = \mathbb E[X]$.",
        r"Hence \[ \log n + 5 \le \sqrt n. \]",
        r"Up to constants, \[ (a + b)^2 \le a^2 + b^2. \]",
        r"The diameter is \[ |C| = 2C. \]",
        r"Hence \[ \|y\|^2 \le \|y + \epsilon (x - y)\|^2. \]",
        r"Hence \[ \max_{a \in A} f_a \le f_b \quad \text{for } b \in A. \]",
        r"So \[ F(w) + f(w) - (F(v) + f(v)) \ge \frac{c}{2} \|w - v\|^2 + F(w) - F(v). \]",
        r"Suppose that \[ 2x \le x. \]",
        r"We solve \[ x^2 + x = 2 x. \]",
        r"Hence \[ \log(1 + x)^2 = 2 \log(1 + x). \]",
        r"Hence \[ x^2 \le x, \] as long as $x$ stays in $[0, 1]$.",
    ],
)
def test_a_step_that_an_outside_fact_can_make_true_is_not_accused(body):
    assert "suspect" not in standings(proof(body))


def test_a_suspect_is_no_hypothesis():
    text = proof(r"We have \[ \frac{a}{2} + \frac{a}{2} = 3a. \] So \[ a + b = 3a + b. \]")
    first, second = standings(text)
    assert first == "suspect"
    assert second not in CONFIRMED


def test_hypotheses_that_contradict_each_other_prove_nothing():
    assert standings(r"Let $x > 1$ and $x < 0$. Then \[ x^2 \le 5. \]")[-1] not in CONFIRMED


@pytest.mark.parametrize(("end", "survives"), [("9 (a^2 + b^2)", True), ("a^2 + b^2 + 1", False)])
def test_whether_the_conclusion_of_a_chain_survives(end, survives):
    found = steps(proof(rf"We have \[ (a + b)^2 \le a^2 + b^2 \le {end}. \]"))
    assert found[0].finding.standing == "suspect"
    assert (found[0].finding.conclusion.standing in CONFIRMED) == survives


@pytest.mark.parametrize("formula", [r"\[ \log(1 + x) RELATION x. \]", r"$\log(1 + x) RELATION x$."])
def test_a_lemma_about_numbers_is_checked_as_stated(formula):
    lemma = rf"\begin{{lemma}} For all $x > 0$ we have {formula} \end{{lemma}}"
    assert standings(lemma.replace("RELATION", r"\le")) == ["proved"]
    assert standings(lemma.replace("RELATION", r"\ge")) == ["suspect"]


def test_each_sign_is_one_step_at_its_own_line():
    text = "\\begin{align}\n a &:= b \\\\\n &\\approx c\n \\le \\frac{ \n\\end{align}\n\\[ 1 \n< 2 \\]"
    assert [step.place.line for step in steps(text)] == [2, 3, 4, 7]
    assert standings(text)[-1] == "proved"


def test_inline_relations_are_checked_in_proofs_and_counted_if_unread():
    paper = collect(read_source(r"So $1 < 2$." + proof(r"So $2 < 3$, and so $(a \le b$.")))
    assert [entry.step.written for entry in paper.entries] == ["2 < 3"]
    assert paper.inline_unread == 1


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        (r"assume $D(p \| q) \ge 1$ and $p \le 1$ and $p \ge 0$ and $q \ge 0$ and $q \le 1/2$", "proved"),
        (r"let $D(p \| q) = \operatorname{kl}(p, q)$", "conditional"),
        ("accept", "assumed"),
    ],
)
def test_a_comment_helps_with_the_next_display_or_throughout(comment, expected):
    display = "Hence \\[ D(p \\| q) \\ge 2 (p - q)^2 / 2. \\]\n"
    other = display.replace("/ 2", "/ 3").replace("Hence", r"\subsection{B} Hence")
    assert standings(f"% boundcalc: {comment}\n{display}")[0] == expected
    assert standings(f"\\subsection{{A}}\n% boundcalc: {comment}\n{display}{other}")[1] != expected
    assert standings(f"\\section{{A}}\n% boundcalc: throughout {comment}\n\\subsection{{B}}{other}") == [
        expected
    ]


def test_a_comment_that_cannot_be_used_is_reported():
    paper = collect(read_source("% boundcalc: asume $x > 0$\n\\[ x \\le 2x \\]\n% boundcalc: accept\n"))
    assert [notice.place.line for notice in paper.notices] == [1, 3]


def test_where_and_let_hold_for_the_whole_paper():
    assert standings(r"So \[ u \le w. \]", where="u <= v", let={"w": "v + 1"}) == ["proved"]
