"""`boundcalc solve` and `boundcalc best`."""

import json

import pytest

import boundcalc as bc
from boundcalc.cli import main


def run(capsys, *arguments):
    status = main(arguments)
    captured = capsys.readouterr()
    return status, captured.out + captured.err


def test_solve_prints_json_and_saves_a_certificate(capsys, tmp_path):
    path = str(tmp_path / "threshold.json")
    arguments = "--for", "n", "c=10^18", "--where", "n >= 2", "--integers", "n", "--certificate", path
    status, output = run(capsys, "solve", "n >= c*log(n)", *arguments, "--json")
    assert (status, json.loads(output)["value"]) == (0, "45258931710426509740")
    assert bc.verify(path).valid


def test_a_formula_comes_in_plain_syntax_and_latex(capsys):
    _, output = run(capsys, "solve", "a/sqrt(n) <= eps", "--for", "n", "--where", "a, n, eps > 0")
    assert "n >= a^2/eps^2" in output and r"n \ge \frac{a^{2}}" in output


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["solve", "x <= 5", "--for", "x"], 1, "--largest"),
        (["solve", "x <= 5", "--for", "x", "--largest"], 0, "x <= 5"),
        (["solve", "x <= 5"], 2, "--for"),
        (["solve", "x^2 >= 2", "--for", "x", "--latex"], 0, r"\begin{lemma}"),
        (["best", "x*(1 - x) <= c", "--for", "c"], 0, "c = 0.25"),
        (["best", "x*(1 - x) <= c", "--for", "c", "--json"], 0, '"safe": "0.25"'),
        (["best", "x*(1 - x) <= c", "--for", "c", "--latex"], 0, r"\begin{lemma}"),
        (["check", "log(x) <= x", "--repair"], 1, "assume x > 0"),
    ],
)
def test_statuses(capsys, arguments, status, text):
    found, output = run(capsys, *arguments)
    assert found == status and text in output
