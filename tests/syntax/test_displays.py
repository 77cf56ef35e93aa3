"""The links of a display. Every relation sign outside brackets must give exactly one."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boundcalc.syntax.read.displays import read_display


def steps(text, environment="align"):
    """Each step as written, without spaces, with its conditions after a bar."""
    links = [link for link in read_display(text, environment) if link.role == "step"]
    assert not [link.error for link in links if link.error]
    shown = ("|".join([link.written, *(c.tree.spelt for c in link.conditions)]) for link in links)
    return [re.sub(r"\s", "", text).replace(r"\le", "≤").replace(r"\ge", "≥") for text in shown]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"a &\le b \\ &= c \\[2pt] &< d. \\", ["a≤b", "b=c", "c<d"]),
        (r"\lefteqn{a + b} \\ &\le c \\ &\quad - d \\ &\quad / f \le g", ["a+b≤c-d/f", "c-d/f≤g"]),
        (r"a &\le b + \\ & c", ["a≤b+c"]),
        (r"a &\le b \\ -c &\le d", ["a≤b", "-c≤d"]),
        (r"a &= b \\ c + d \\ &= f", ["a=b", "c+d=f"]),
        (r"a & \le & b \\ & \le & c", ["a≤b", "b≤c"]),
        (r"a &= b & c &= d \\ f &= g & h &= k", ["a=b", "c=d", "f=g", "h=k"]),
        (r"2a \le a \hspace{1cm} b \le 3ab", ["2a≤a", "b≤3ab"]),
        (r"a &\le \left( b \right. \\ &\quad \left. + c \right)", ["a≤(b+c)"]),
        (r"a \hiderel{\le} b \le c", ["a≤b", "b≤c"]),
        (r"\left\{\begin{array}{l} a = b \\ c = d \end{array}\right.", ["a=b", "c=d"]),
        (r"a &\le b && \text{since } x \le 1 \\ &\le c \quad (\text{Jensen})", ["a≤b", "b≤c"]),
        (r"a &\le b && x^* \text{ is feasible} \\ &\le c \text{ telescope}", ["a≤b", "b≤c"]),
        (r"a \le b \text{ (by Lemma 2) } + c", ["a≤b+c"]),
        (r"x \le 2x \quad \text{(Lemma 1)} \quad - 5x", ["x≤2x-5x"]),
        (r"a &\le b \\ \intertext{and so, as $x<1$,} &\le c", ["a≤b", "b≤c"]),
        (r"x &\le 2x \\ \text{(ii)} \quad 3x &\le x", ["x≤2x", "3x≤x"]),
        (r"x \le x+1 \quad\text{and hence}\quad x \le 0", ["x≤x+1", "x≤0"]),
        (r"x &\le 4x \quad \because x \ge 0 \\ \therefore y &\le x", ["x≤4x", "y≤x"]),
        (r"x \le 2 \qquad (3)", ["x≤2"]),
        (r"x \le 2x \quad \text{for } 0 \le x \le 1.", ["x≤2x|0≤x≤1"]),
        (r"x \le 2x \qquad \text{for any $x \ge 1$}", ["x≤2x|x≥1"]),
        (r"x \le 2x, \quad 0 \le x \le 1", ["x≤2x|0≤x≤1"]),
        (r"a_t \le 2b, \quad t = 1, \dots, T", [r"a_t≤2b|t=1,\dots,T"]),
        (r"x &\le 2x \\ &\le 3x, \quad \forall x \ge 1", ["x≤2x|x≥1", "2x≤3x|x≥1"]),
        (r"x &\le 2x \\ &\le 3x && \text{if } x > 1 \\ &\le 4x", ["x≤2x", "2x≤3x|x>1", "3x≤4x"]),
        (r"\forall x > 0, y > 0: \quad x \le x + y", ["x≤x+y|x>0,y>0"]),
        (r"\forall x > 0,\ & x \le 2x \\ \forall y > 1,\ & y \le 3y", ["x≤2x|x>0", "y≤3y|y>1"]),
        (r"\log(1+x) \le x \qquad -1 < x < 1", [r"\log(1+x)≤x|-1<x<1"]),
        (r"A &=& (a \le b)", ["A=(a≤b)"]),
        (r"x &\le x+1 & -x &\le 1-x", ["x≤x+1", "-x≤1-x"]),
        (r"x &\le 2x && (\text{if } x > 1) \\ &\le 3x && (\log x \le x)", ["x≤2x|x>1", "2x≤3x"]),
        (r"x &\le 2x, & x \ge 0 \\ &\le 3x", ["x≤2x|x≥0", "2x≤3x"]),
        (r"x \le 2x, \quad xy \le 3y^2 \quad \text{for } x \ge 0", ["x≤2x|x≥0", "xy≤3y^2|x≥0"]),
        (r"x &\le 2x \\ y &\le 3y \quad \text{for } x, y \ge 0", ["x≤2x|x,y≥0", "y≤3y|x,y≥0"]),
        (r"x &\le 2x \\ x &\le 3x \quad \text{for } x \ge 0", ["x≤2x", "x≤3x|x≥0"]),
        (r"x \ge 1 \implies x \ge 5 \implies 2x \ge 9", ["x≥5|x≥1", "2x≥9|x≥1|x≥5"]),
    ],
)
def test_steps(text, expected):
    assert steps(text) == expected


def test_a_multline_row_goes_on_after_a_minus():
    assert steps(r"x \le x+1 \\ - 5 \le 10", "multline") == ["x≤x+1-5", "x+1-5≤10"]


@pytest.mark.parametrize(
    "text",
    [
        r"x \le x \text{-} 1",
        r"a \le b \iff c \le d",
        r"2x \le y^2, \quad x \le 1/R",
        r"x \le 2x \quad \text{on the event } y > 0",
        r"\exists x > 0: \quad x \le x^2",
    ],
)
def test_a_layout_with_two_meanings_is_doubted(text):
    assert [bool(link.doubt) for link in read_display(text) if link.role == "step"] == [True]


def test_a_row_may_go_on_from_either_column():
    assert [bool(link.doubt) for link in read_display(r"a &= b & c &= d \\ &= f")] == [False, False, True]


def test_a_bracket_too_many_leaves_a_doubt_if_its_partner_could_change_the_value():
    (link,) = read_display(r"a \le E[2 M(1) + b)]")
    assert "closes nothing" in link.doubt and not link.error
    (link,) = read_display(r"a \le E[M(1))]")
    assert not link.doubt and not link.error


def test_notes_go_to_their_own_links():
    text = r"a &\le b \tag{3} \\ &\overset{\text{Jensen}}{\le} c \label{x} \\ &= d && \text{by symmetry}"
    notes = [(link.label, link.remarks) for link in read_display(text)]
    assert notes == [("3", []), ("x", [r"\text{Jensen}"]), ("", ["by symmetry"])]


def test_a_side_that_cannot_be_read_costs_only_its_own_links():
    links = read_display(r"a &= b \\ &= c) + 1 \\ &= d \\ &= f")
    assert [bool(link.error) for link in links] == [False, True, True, False]


def test_a_sign_is_not_lost_in_a_bracket_that_a_later_row_closes():
    assert [bool(link.error) for link in read_display(r"a &= (b \\ &= c) \\ &= d")] == [False, True, False]


PIECES = [
    r"x",
    r"y",
    r"2",
    r"+",
    r"-",
    r"\\",
    r"&",
    r",",
    r".",
    r"\quad",
    r"(x)",
    r"P(x<y)",
    r"\sum_{i=1}^n",
    r"\text{for}",
    r"\text{and}",
    r"\text{if}",
    r"\forall",
    r":",
    r"\dots",
    r"\text{so~that}",
    r"\text{by~Jensen}",
    r"\text{where}",
    r"\implies",
    r"\iff",
    r"\text{or}",
    r"\label{a}",
    r"\tag{1}",
    r"\exists",
]


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES, *[r"\le", "="] * 4]), max_size=14))
def test_every_sign_is_accounted_for(pieces):
    text = " ".join(pieces)
    signs = [match.start(1) for match in re.finditer(r"(?:^| )(\\le|=)(?= |$)", text)]
    assert [link.offset for link in read_display(text)] == signs
