import io
import json
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from markdown_it import MarkdownIt
from rich.console import Console

import boundcalc as bc
from boundcalc.api.problems import problem
from boundcalc.kernel.terms import negate
from boundcalc.report.enclosures import enclosure
from boundcalc.report.model import Fields, Items, Math, Paragraph, Report, Section, Styled, Table, status
from boundcalc.report.render.latex import latex
from boundcalc.report.render.markdown import markdown
from boundcalc.report.render.records import json_line
from boundcalc.report.render.terminal import Coloured
from boundcalc.report.render.text import plain, plain_line
from boundcalc.report.verdicts import on_screen
from boundcalc.search import Outcome
from boundcalc.syntax import parse_formula, parse_term

AWKWARD = r"[bold]a_b[/] <script>x</script> $5 & 100% \input{f} #1 *c* |d| ^^5c ~ Szepesvári δ≤ 漢"


def report_of(text):
    formula = parse_formula("abs(x) < 1")
    blocks = [
        Paragraph([text, Styled(text, "code")]),
        Fields([(text[:20], text), ("", formula)]),
        Items([text]),
        Items([text], ["1."]),
        Table([text, "b"], [[text, formula]] * 2),
        Section(text, [Paragraph(text)]),
    ]
    return Report([status("PROVED"), "  ", text], blocks)


def in_colour(report, width):
    console = Console(file=io.StringIO(), width=width, force_terminal=True, record=True)
    console.print(Coloured(report), crop=False)
    return console


def test_colour_adds_nothing_to_the_text():
    console = in_colour(report_of(AWKWARD), 80)
    assert "\x1b[1;32mPROVED" in console.file.getvalue()
    assert console.export_text().rstrip() == plain(report_of(AWKWARD))
    assert "[bold]a_b[/]" in plain(report_of(AWKWARD))


@pytest.mark.parametrize("width", [50, 80, 120])
def test_text_fits_the_width(width):
    assert max(map(len, plain(report_of("some words " * 20), width).splitlines())) <= width


def test_numbers_and_short_formulas_are_not_broken():
    text = plain(Report(["word " * 14, parse_formula("x + y <= 2*x*y"), " ", "7" * 200]))
    assert [line.strip() for line in text.splitlines()[1:]] == ["x + y <= 2*x*y", "7" * 200]


def test_control_characters_never_reach_the_terminal():
    assert plain(Report("a\x1b[2Jb\nc")) == "a?[2Jb c"


def test_text_stays_text_in_markdown():
    html = MarkdownIt("commonmark").enable("table").render(markdown(report_of(AWKWARD)))
    assert not any(tag in html for tag in ("<script", "<em>", "<a "))
    assert html.count("<td") == 4
    assert "<span>$</span>5" in html


def test_neighbouring_formulas_share_their_dollar_signs():
    report = Report([parse_term("x"), "", Math(" < ", "<"), parse_term("1")])
    assert (markdown(report), latex(report)) == (r"$x \lt 1$", r"\noindent $x < 1$")


def test_text_stays_text_in_latex():
    source = latex(report_of(AWKWARD))
    assert r"\input" not in source
    assert r"\$5 \& 100\% \textbackslash{}input\{f\} \#1" in source


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
def test_exports_compile(tmp_path, columns):
    results = [
        bc.check(r"\log(1 + \hat\mu_1) \le \hat\mu_1", where=r"\hat\mu_1 > -1"),
        bc.check("0 <= h(n) <= c", integers="n", let={"h(u)": "u^2 + exp(-u)"}, given={"c": 2}),
        bc.check("(x^2 - 1)/(x - 1) <= 4", where="0 <= x <= 2"),
        bc.check("x < 1", where=["x > 2", "x < 1"]),
        bc.solve("n >= 8*log(n)", "n", where="n >= 1", integers="n"),
        bc.evaluate("ogd.regret", given={"G": 1, "H": 1, "T": 100}),
        bc.sweep({AWKWARD: "1/n"}, {"n": [0, 1, 1e12]}, trivial=1),
        bc.sweep(["exp(-n)", "1/n", "log(n)/n", "pi*n^3", "pi/n^3"], {"n": "1..1e6:25"}),
        bc.compare("x", "8*log(x)", where="x > 0"),
    ]
    start, end = latex(report_of(AWKWARD), standalone=True).split(r"\end{document}")
    start = start.replace("{article}", f"[{columns}]{{article}}")
    body = "\n\n".join(result.latex() for result in results)
    (tmp_path / "paper.tex").write_text(f"{start}\n{body}\n\\end{{document}}{end}", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-2000:]


def test_a_notebook_is_offered_markdown_alone():
    """VS Code would prefer LaTeX, and read a whole report as one formula."""
    result = bc.check("x^2 >= x")
    assert [name for name in dir(result) if name.startswith("_repr_")] == ["_repr_markdown_"]


def test_json_keeps_what_a_double_cannot_hold_as_text():
    record = {"a": 2**53, "b": 2**53 + 1, "c": float("inf"), "d": Fraction(1, 3), "e": np.array([1, np.nan])}
    expected = {"a": 2**53, "b": "9007199254740993", "c": "inf", "d": "1/3", "e": [1, "nan"]}
    assert json.loads(json_line(record)) == expected


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("log(1/2)", "in [-0.693148, -0.693147]"),
        ("-1/2 - 1/8", "= -5/8"),
        ("exp(-1000)", "in [5.07595e-435, 5.07596e-435]"),
        ("log(8) - 3*log(2)", "= 0"),
    ],
)
def test_enclosures_round_outward(formula, shown):
    assert plain_line(enclosure(parse_term(formula))) == shown


def test_an_unknown_marks_its_regions_as_unchecked():
    asked, half = problem("x <= x^2", where="x > 1"), parse_formula("x > 2")
    shown = plain(on_screen(asked, Outcome(asked.claim, None, None, "", [half], [negate(half)])))
    assert "seems true on  x > 2  (not checked)" in shown and "holds" not in shown


def test_a_threshold_s_lemma_brackets_a_choice_among_its_hypotheses():
    lemma = plain(bc.solve("x >= c^2", "x", where=["x > 0", "c < -1 or c > 5"], given={"c": 6}).write_up())
    assert "x > 0, (c < -1 or c > 5) and c = 6" in lemma
