"""Proofs about vectors that use no coordinates."""

import numpy as np
import pytest

from boundcalc.api.problems import problem
from boundcalc.kernel.checker import replay
from boundcalc.report.render.text import plain_line
from boundcalc.report.verdicts import proof_outline
from boundcalc.search import Budget
from boundcalc.search.structured import vectors
from boundcalc.search.structured.deciding import as_sums

DESCENT = [r"y = x - \eta g", r"f_1 \le f_0 + \langle g, y - x\rangle + \frac L2 \|y - x\|^2", "L > 0"]
COCOERCIVE = [r"\langle g - h, x - y\rangle \ge \frac1L \|g - h\|^2", "L > 0"]
ITERATION = ["T >= 1", r"\eta > 0", r"x_{t+1} = x_t - \eta g_t \text{ for } t \in [T]"]


def proof(statement, where, work=1500):
    claim = problem(statement, where, "T" if "T" in statement else None).claim
    with np.errstate(all="ignore"):
        found = next(filter(None, vectors.proofs(claim, Budget(120, work), as_sums)), None)
    if found:
        replay(found)
    return found


@pytest.mark.parametrize(
    ("statement", "where"),
    [
        (r"\|x + y\|^2 + \|x - y\|^2 = 2\|x\|^2 + 2\|y\|^2", []),
        (r"\|x + y\|^2 \le (1 + c)\|x\|^2 + (1 + 1/c)\|y\|^2", ["c > 0"]),
        (r"f_1 \le f_0 - \frac\eta2 \|g\|^2", [*DESCENT, r"0 < \eta \le 1/L"]),
        (r"\|(x - \eta g) - (y - \eta h)\| \le \|x - y\|", [*COCOERCIVE, r"0 \le \eta \le 2/L"]),
        (
            r"\|p - q\| \le \|x - y\|",
            [r"\langle x - p, q - p\rangle \le 0", r"\langle y - q, p - q\rangle \le 0"],
        ),
        (r"\langle g, x - u\rangle \le 2 G R", [r"\|g\| \le G", r"\|x\| \le R", r"\|u\| \le R"]),
        (r"\|x - y\|_\infty \ge \|x\|_\infty - \|y\|_\infty", []),
        (r"\|\sum_{t=1}^T x_t\|_1 \le \sum_{t=1}^T \|x_t\|_1", ["T >= 1"]),
        (r"\|x_{T+1} - x_1\| \le \eta G T", [*ITERATION, r"\|g_t\| \le G \text{ for } t \in [T]"]),
        (
            r"\sum_{t=1}^T \langle g_t, x_t - u\rangle \le \frac{\|x_1 - u\|^2}{2\eta}"
            r" + \frac\eta2 \sum_{t=1}^T \|g_t\|^2",
            ITERATION,
        ),
    ],
)
def test_it_is_proved_and_told(statement, where):
    assert all(map(plain_line, proof_outline(proof(statement, where)).lines))


def test_a_proof_shows_its_multipliers():
    lines = proof_outline(proof(r"2\langle x, y\rangle \le c\|x\|^2 + \|y\|^2/c", ["c > 0"])).lines
    assert "the difference of the sides is c*norm(x - y/c)^2 >= 0" in plain_line(lines[-1])


@pytest.mark.parametrize(
    ("statement", "where"),
    [
        (r"f_1 \le f_0 - \frac\eta2 \|g\|^2", [*DESCENT, r"0 < \eta \le 2/L"]),
        (r"\|x + y\|_1^2 + \|x - y\|_1^2 = 2\|x\|_1^2 + 2\|y\|_1^2", []),
        (r"\|x + c y\| \le \|x\| + c \|y\|", []),
        (r"\|x/c + y\|^2 \ge 0", []),
    ],
)
def test_a_false_one_is_not(statement, where):
    assert proof(statement, where, work=10_000) is None
