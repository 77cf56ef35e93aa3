"""Small documents, each with what a review may say of it."""

import tomllib
from pathlib import Path

import pytest

from boundcalc.syntax import plain

from .test_standings import CONFIRMED, proof, standings, steps

DOCUMENTS = tomllib.loads((Path(__file__).parent / "documents.toml").read_text("utf-8"))


@pytest.mark.parametrize("text", DOCUMENTS["unconfirmed"])
def test_a_last_step_that_does_not_follow_is_not_confirmed(text):
    assert standings(text)[-1] not in CONFIRMED


@pytest.mark.parametrize("text", DOCUMENTS["confirmed"])
def test_a_last_step_that_follows_is_confirmed(text):
    assert standings(text)[-1] in CONFIRMED


@pytest.mark.parametrize("text", DOCUMENTS["unaccused"])
def test_a_step_that_the_words_account_for_is_not_accused(text):
    assert "suspect" not in standings(text)


@pytest.mark.parametrize("text", DOCUMENTS["accused"])
def test_ordinary_words_hide_no_error(text):
    assert "suspect" in standings(text)


@pytest.mark.parametrize(
    "display",
    [r"(a < b)", r"\underline{a < b}", r"\begin{matrix} a < b \end{matrix}", r"\neg (a^2 \ge 0)"],
)
def test_a_relation_that_is_wholly_enclosed_is_reported(display):
    assert standings(rf"So \[ {display} \]") == ["unread"]


@pytest.mark.parametrize(
    "aside", [r"&& \text{(by Lemma 2)}", r"&& \text{since } x \le 1", r"\quad \forall a > 0"]
)
def test_a_side_goes_on_past_the_words_at_the_end_of_its_row(aside):
    found = steps(rf"So \begin{{align}} a &\le a + 1 {aside} \\ & \quad - 2 \\ &\le a \end{{align}}")
    read = [plain(step.finding.statement) for step in found]
    assert (read[0], read[-1]) == ("a <= a + 1 - 2", "a + 1 - 2 <= a")


def test_an_arrow_is_checked_in_the_directions_that_it_points():
    assert standings(r"So \[ x \ge 1 \Leftarrow x \ge 0 \]") == ["relies", "assumed"]
    assert standings(r"So \[ x \ge 1 \Leftarrow x \ge 2 \]") == ["proved", "assumed"]
    assert standings(r"So \[ x^2 \le x \iff x \le 1 \]") == ["assumed", "conditional"]


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        (
            r"\begin{lemma} Let $x \le 1$. Then \begin{equation}\label{e} f(x) \le 1. \end{equation}"
            r"\end{lemma} \section{B} By \eqref{e}, \[ 2f(x) \le 2 \]",
            "x <= 1",
        ),
        (
            r"\begin{lemma} We have $f(x) \le 3$. Moreover, if $x \le 1$ then $f(x) \le 2$. \end{lemma}"
            + proof(r"We have \[ 2x \le 2 \]"),
            "x <= 1",
        ),
        (proof(r"We have \[ u \le v \] whenever $w \le v$. Next \[ 2u \le 2v \]"), "w <= v"),
        (proof(r"We have $u \le v$ when the arm is bad. For the best, \[ 2u \le 2v \]"), "u <= v"),
        (proof(r"For $n$ large enough, \[ u \le v. \] For small $n$, \[ 2u \le 2v \]"), "u <= v"),
        (proof(r"Note that $u \le v$ implies $w \le v$. So \[ 2w \le 2v \]"), "u <= v"),
        (r"\begin{assumption} If $y \le 1$ then $x \le 1$. \end{assumption} So \[ 2x \le 2 \]", "y <= 1"),
    ],
)
def test_a_fact_brings_the_conditions_that_it_was_stated_under(text, condition):
    finding = steps(text)[-1].finding
    assert (finding.standing, list(map(plain, finding.added))) == ("conditional", [condition])


def test_a_condition_in_words_is_kept_under_a_sum():
    total = r"\[ \sum_{t=1}^T a_t \le \sum_{t=1}^T b_t \]"
    text = proof(rf"Let $T \ge 1$. For all $t \le T$ we have $a_t \le b_t$ when the arm is bad. So {total}")
    finding = steps(text)[-1].finding
    assert finding.standing == "conditional" and "a[t] <= b[t]" in map(plain, finding.added)


def test_a_step_and_its_reason_do_not_prove_each_other():
    assert standings(proof(r"We have \[ 2u \le 2v, \] since $u \le v$.")) == ["proved", "relies"]


def test_a_reason_that_is_suspect_proves_nothing():
    text = r"We have \[ c + (a + b)^2 \le c + a^2 + b^2, \] since $(a + b)^2 \le a^2 + b^2$."
    for first, second in (standings(text), standings(proof(text))):
        assert (first in CONFIRMED, second) == (False, "suspect")


def test_an_inline_relation_is_no_link_of_the_chain_around_it():
    text = proof(r"So \[ a \le b \] and then $2u \le 3u$, so that \[ \le c. \] So \[ 4u \le 2c \]")
    assert standings(text)[-1] == "relies"


LAYOUT = r"""
\displaybreak[3] \allowdisplaybreaks[4] \pagebreak[2] \MoveEqLeft[3] \vskip2pt \mspace{3mu} \raisetag{2pt}
\noalign{\vskip2pt} \penalty-100 \setlength{\jot}{2pt} \fontsize{9}{9}\selectfont \footnotemark[1] \smallskip
\footnote[2]{a} \citep[p.~3]{a} \kern\arraycolsep \hskip2pt\,\qquad(3) \quad(*) ,\qquad(a) &&(4) \hfill(ii).
\quad\cdots(1) \quad(\ast\ast) \quad(\mathrm{I}) \checkmark \quad\square
"""


@pytest.mark.parametrize("layout", LAYOUT.split())
@pytest.mark.parametrize("row_end", [r"\\", r"\\[\jot]", r"\\ [1ex]"])
def test_what_ends_a_row_is_no_part_of_either_step(layout, row_end):
    found = steps(rf"So \begin{{align}} a &\le b + c {layout} {row_end} &\le d \end{{align}}")
    assert [plain(step.finding.statement) for step in found] == ["a <= b + c", "b + c <= d"]


def test_an_extremum_says_what_it_took_for_its_domain():
    (step,) = steps(r"So \[ \min_{x} \|x - y\|^2 = 0 \]")
    assert (step.finding.standing, step.finding.reason) == (
        "conditional",
        "for an extremum over the whole space",
    )
    assert standings(r"So \[ \min_{x \in \mathbb{R}^d} \|x - y\|^2 = 0 \]") == ["proved"]
    assert standings(r"So \[ \min_{x} \|x - y\|^2 = 0 \quad \text{s.t. } Ax = b \]")[0] == "unread"


@pytest.mark.parametrize(
    ("display", "standing"),
    [
        (r"\sum_{i=1}^n (x_i - \mu) = \sum_{i=1}^n x_i - \mu", "unknown"),
        (r"\prod_{i=1}^n (x_i - \mu) = \prod_{i=1}^n x_i - \mu", "unknown"),
        (r"\sum_{i=1}^n (x_i - \mu) = \sum_{i=1}^n x_i - n \mu", "proved"),
        (r"\sum_{i=1}^n (x_i - y_i) = \sum_{i=1}^n x_i - y_i", "proved"),
    ],
)
def test_only_brackets_or_its_index_put_a_term_inside_a_sum(display, standing):
    assert standings(proof(rf"Let $n \ge 2$. Then \[ {display} \]")) == [standing]
