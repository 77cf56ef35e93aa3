"""From the text of a derivation to its steps: nothing is dropped, and a condition stays with its formula."""

import json
import pickle

import pytest
import sympy

import boundcalc as bc
from boundcalc.cli import main
from boundcalc.paper.derivations import workings
from boundcalc.syntax import plain

TRUE = "\\[ \\log(1+x) \\le x \\]\n"


@pytest.fixture
def check(tmp_path, capsys):
    def run(text, *options):
        (tmp_path / "p.tex").write_text(text, encoding="utf-8")
        status = main(["check", str(tmp_path / "p.tex"), *options])
        return status, " ".join("".join(capsys.readouterr()).split())

    return run


def readings(text, **arguments):
    return [plain(step.problem.statement) for step in bc.Derivation(text, **arguments).steps]


@pytest.mark.parametrize(
    "false",
    [
        r"\newcommand{\beq}{\begin{equation}}\newcommand{\eeq}{\end{equation}} \beq x \le x/2 \eeq",
        r"\newcommand{\al}[1]{\begin{align}#1\end{align}} \al{x &\le x/2}",
        r"\newenvironment{eq}{\[}{\]} \begin{eq} x \le x/2 \end{eq}",
        r"\begin {align} x \le x/2 \end {align}",
        r"\begin{IEEEeqnarray}{rCl} x &\le& x/2 \end{IEEEeqnarray}",
        r"\begin{equation}\begin{split} x &\le 2x \\ &\le x \end{split}\end{equation}",
        r"\begin{align*} x &\le 2x \\ \text{(ii)} \quad 3x &\le x \end{align*}",
        r"\[ x \le 2x \quad\text{and hence}\quad x \le x/2 \]",
        r"\[ x \le 2x \hspace{1cm} 3x \le 2x \]",
        r"\[ x \le 2x, \qquad 3x \le 2x \]",
        r"$$ x \le x/2 $$",
    ],
)
def test_a_false_display_is_found_however_it_is_set(check, false):
    status, output = check(TRUE + false, "--where", "x > 0")
    assert status == 1 and "(line 2) fails" in output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\[ x \le x/2", "never closed"),
        (r"and so $x \le x/2 \[ x \le 2x \]", "never closed"),
        (r"\[ x \le x \iflong + 1 \else - 1 \fi \]", "whose outcome is not known"),
        (r"\[ x \le x \iftoggle{long}{+ 1}{- 1} \]", "whose outcome is not known"),
        (r"\begin{myequation} x = x/2 \end{myequation}", "would be skipped"),
        (r"\[ x \le 2x \] \display{x \le x/2}", "would be skipped"),
        (r"\[ x \approx x/2 \]", "not an exact relation"),
        (r"\[ x \le \lgo(x) \]", ""),
        (r"\[ x \le 2x \iff x \le 1 \]", "ambiguous"),
        (r"\[ x + y := 1 \]", "expected a name"),
        (r"\def\a{\a\a} \[ \a \le 1 \]", "without end"),
        (r"\begin{align*} x &\le 2x \\ \text{total regret} &\le 3x \end{align*}", ""),
    ],
)
def test_what_cannot_be_read_is_refused_at_its_line(check, text, message):
    status, output = check(TRUE + text, "--where", "x > 0")
    assert status == 2 and "p.tex, line 2: " in output and message in output


@pytest.mark.parametrize(
    "hidden",
    [
        r"\iffalse \[ x \le x/2 \] \fi",
        r"% \[ x \le x/2 \]",
        r"\begin{verbatim} \[ x \le x/2 \] \end{verbatim}",
        r"\end{document} \[ x \le x/2 \]",
    ],
)
def test_what_is_never_typeset_is_not_checked(check, hidden):
    status, output = check("\\begin{document}\n" + TRUE + hidden, "--where", "x > 0")
    assert status == 0 and "1 step" in output


@pytest.mark.parametrize(
    "display",
    [
        r"\sqrt x \le x \quad \text{for } x \ge 1.",
        r"\sqrt x \le x \qquad \text{for any $x \ge 1$}",
        r"\sqrt x \le x, \quad \forall x \ge 1",
        r"\sqrt x \le x, \quad x \ge 1",
        r"\sqrt x \le x \quad \text{if } x \ge 1",
        r"\forall x \ge 1: \quad \sqrt x \le x",
        r"x \ge 1 \implies \sqrt x \le x",
        r"\sqrt x \le x \quad (x \ge 1)",
        r"\sqrt x \le x \quad \text{(for $x \ge 1$)}",
        r"\sqrt x \le x \tag{for $x \ge 1$}",
        r"\text{if $x \ge 1$, then } \sqrt x \le x",
    ],
)
def test_a_condition_is_a_hypothesis_of_its_formula_alone(check, display):
    status, output = check(f"\\[ {display} \\]\n")
    assert status == 0 and "sqrt(x) <= x for x >= 1" in output
    status, output = check(f"\\[ {display} \\]\n\\[ x \\le x^2 \\]")
    assert status == 1 and "step 2 (line 2) fails" in output


def test_a_step_says_that_it_is_about_integers():
    assert repr(bc.Derivation().step(r"n \le n^2 \quad \forall n \in \mathbb Z")).endswith(
        "for n is an integer"
    )


def test_a_step_for_all_integers_is_about_integers():
    assert bc.Derivation(r"n \le n^2 \quad \text{for all integers } n \ge 0").verdict == "proved"


def test_a_reason_is_no_hypothesis():
    assert bc.Derivation(r"x &\le x^2 && \text{since $x \ge 1$}").verdict == "refuted"


@pytest.mark.parametrize(
    "words", [r"\text{for $x$ large enough}", r"\text{unless $0 < x < 1$}", r"\tag{$x \ge 1$}"]
)
def test_no_step_is_refuted_under_a_condition_that_was_not_read(words):
    d = bc.Derivation(rf"x &\le x \\ &\le x^2 \quad {words}")
    assert [d.verdict, d.conclusion.verdict] == ["unknown", "unknown"]
    assert "which was not read" in " ".join(repr(d).split())
    assert d.assume("x >= 1").verdict == "proved"


def test_a_conclusion_in_the_words_of_a_display_is_a_step():
    assert bc.Derivation(r"x \le x + 1 \quad \text{so $x \le x - 1$}").verdict == "refuted"


def test_a_conclusion_has_the_conditions_of_all_its_steps():
    d = bc.Derivation(["x <= x^2 for x >= 1", "<= 2*x for 0 <= x <= 2"])
    assert "x <= 2*x for x >= 1 and 0 <= x <= 2, by steps 1 and 2" in " ".join(repr(d.conclusion).split())
    assert bc.verify(d.conclusion).valid
    assert bc.Derivation(["x < 1 for x < 0", "< x for x > 2"]).conclusion.verdict == "vacuous"


def test_what_is_no_step_is_mentioned(check):
    text = "\\[ x \\le 2x \\] and so $x \\le x/2$, whence \\[ x \\le 3x \\]\n\\[ x^2 \\]\n\\input{absent}"
    status, output = check(text, "--where", "x >= 1")
    assert status == 0 and "1 inline relation (line 1)" in output
    assert "line 2: a display that states no relation" in output and "line 3: absent is missing" in output


def test_an_input_is_followed_and_never_overwritten(check, tmp_path):
    (tmp_path / "part.tex").write_text("\n\\[ x \\le x/2 \\]")
    status, output = check(TRUE + r"\input{part}", "--where", "x > 0")
    assert status == 1 and "part.tex, line 2) fails" in output
    status, output = check(TRUE + r"\input{part}", "--where", "x > 0", "--json")
    assert '"file": ' + json.dumps(str(tmp_path / "part.tex")) in output
    assert check(r"\input{part}", "--certificate", str(tmp_path / "part.tex"))[0] == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"a &\le b \\ &= c \\[2pt] &< d. \\", ["a <= b", "b == c", "c < d"]),
        (
            r"\lefteqn{a + b} \\ &\le c \\ &\quad - d \\ &\qquad\times f \le g",
            ["a + b <= c - d*f", "c - d*f <= g"],
        ),
        (r"a &\le b + \\ & c", ["a <= b + c"]),
        (r"a &\le b \\ -c &\le d", ["a <= b", "-c <= d"]),
        (r"a & \le & b \\ & \le & \sum_{k=1}^2 k", ["a <= b", "b <= sum(k, k, 1, 2)"]),
        (r"a &\le \left( b \right. \\ &\quad \left. + c \right)", ["a <= b + c"]),
        (r"a &\le b && \text{since $x \le 1$} \\ &\le c \quad (\text{Jensen})", ["a <= b", "b <= c"]),
        (r"a &\le b \text{ (by Lemma 2) } + c", ["a <= b + c"]),
        (r"\text{Reg} &\overset{\text{(i)}}{\le} 2 \text{Reg}_T", ["Reg <= 2*Reg_T"]),
        (r"a &\le b \\ \intertext{and so, as $x<1$,} &\le c", ["a <= b", "b <= c"]),
        ("a &\\le b % \\\\ &\\le 0\n\\\\ &\\le c", ["a <= b", "b <= c"]),
        (r"Let $x$ be. \[ a \le b \] Then \begin{alignat*}{2} &\le c \end{alignat*}", ["a <= b", "b <= c"]),
        ("a <= b\n  + c\n  <= d\n\n", ["a <= b + c", "b + c <= d"]),
        ("w := 2*a\nw <= b", ["w <= b"]),
        (r"a \le 2b =: u", ["a <= 2*b"]),
        (r"$a < b$", ["a < b"]),
        (r"\newcommand{\sq}[1]{\left(#1\right)^2} \def\eps{\epsilon} \sq{\eps+1} \ge \sq\eps", None),
        (r"\newcommand\lg[2][2]{\log_{#1}(#2)} \lg{x} \ge \lg[10]{x}", ["log2(x) >= log10(x)"]),
        (r"\DeclareMathOperator{\kl}{kl} \kl(p,q) \ge 0", ["kl(p, q) >= 0"]),
        (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert} \abs*{x} \le \abs[\big]{y}", ["abs(x) <= abs(y)"]),
        (r"\newcommand{\c}{1} \[ \c \ge 2 \] \renewcommand{\c}{3} \[ \c \ge 2 \]", ["1 >= 2", "3 >= 2"]),
        (r"\newcommand{\s}{a+b} \[ \frac1\s \ge \frac\s2 \]", ["1/(a + b) >= (a + b)/2"]),
        (r"x &\le 2x \quad \text{(Lemma 1)} \quad - 5x", ["x <= 2*x - 5*x"]),
        (r"x \le 0 \quad\text{or}\quad x \ge 0", ["x <= 0 or x >= 0"]),
        (r"\begin{multline} x \le x+1 \\ - 5 \le 10 \end{multline}", ["x <= x + 1 - 5", "x + 1 - 5 <= 10"]),
    ],
)
def test_rows(text, expected):
    assert readings(text) == (expected or ["(epsilon + 1)^2 >= epsilon^2"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"&\le b", "missing operand: the left side"),
        ("<= b", "missing operand: the left side"),
        (r"a &\le b \\ &\ge c", "mixed chain"),
        ("a <= b\n<= c +\nd d d(", "line 2: "),
        (r"\begin{document} Let $a < b$. \end{document}", "no display"),
        ("\begin{align} a &\\le b", "eaten backslash"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(bc.InputError, match=message):
        bc.Derivation(text)


def test_steps_know_their_line_label_and_remark():
    lines = [
        "% draft",
        r"\begin{align}",
        r" a &\le b \tag{3}\\",
        r" &\le c && \text{(round \& use $x$, 100\%)}",
    ]
    steps = bc.Derivation("\r\n".join([*lines, r"\end{align}"])).steps
    assert [(s.line, s.label, s.remark) for s in steps] == [(3, "3", ""), (4, "", "round & use x, 100%")]


def test_a_step_goes_on_from_a_side_in_any_notation():
    x = sympy.Symbol("x", positive=True)
    d = bc.Derivation([sympy.log(x) <= x / 2 + x / 3, r"\le \frac{2x}{2}", "< 2*x", r"< 3x \le 4x"])
    assert repr(d.conclusion) == "PROVED  log(x) < 4*x, by steps 1 to 5"
    assert len(d.undo().steps) == 3 and d.step("< 5*x").continues


def test_adding_a_step_reads_and_checks_little_else(monkeypatch):
    d, counts, read = bc.Derivation("x <= 2*x", where="x > 0"), [], workings.read_together

    def counted(statements, *arguments, **keywords):
        counts.append(len(statements))
        return read(statements, *arguments, **keywords)

    monkeypatch.setattr(workings, "read_together", counted)
    first = d.steps[0]
    for k in range(3, 40):
        d.step(f"<= {k}*x")
    assert set(counts) == {3} and d.steps[0] is first and d.conclusion.follows


@pytest.mark.parametrize(
    ("steps", "arguments"),
    [
        (
            ["a_1 <= a_1 + a_2", "a_1 + a_2 <= sum(a_t, t, 1, T)"],
            {"where": "a_t >= 0, T >= 2", "integers": "T"},
        ),
        (["x <= x + 1", "<= x + 1 + y^2", "y < y + 1"], {}),
    ],
)
def test_steps_added_one_by_one_read_as_they_do_together(steps, arguments):
    d = bc.Derivation(**arguments)
    for step in steps:
        d.step(step)
    assert [s.problem.claim for s in d] == [s.problem.claim for s in bc.Derivation(steps, **arguments)]


def test_a_derivation_goes_on_in_another_process_with_its_macros():
    d = pickle.loads(pickle.dumps(bc.Derivation(r"\newcommand{\half}{\frac12} \[ x < x + \half \]")))
    assert d.assume(r"x \ge \half").step(r"\le 2x").verdict == "proved"
