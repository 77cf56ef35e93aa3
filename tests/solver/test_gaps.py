"""Thresholds on domains with gaps, against a search through every candidate."""

import random
from fractions import Fraction

import pytest

import boundcalc as bc

SPAN = 60  # every random breakpoint is an integer within this of 0


def random_relation(draw, whole):
    """Its text, and the same in Python."""
    a, b, c = (draw.randint(-SPAN, SPAN) for _ in range(3))
    m = draw.randint(2, 7)
    relations = [
        (f"x >= {a}", lambda x: x >= a),
        (f"x > {a}", lambda x: x > a),
        (f"x != {a}", lambda x: x != a),
        (f"x <= {a} or x > {b}", lambda x: x <= a or x > b),
        (f"(x - {a})*(x - {b})*(x - {c}) >= 0", lambda x: (x - a) * (x - b) * (x - c) >= 0),
        (f"(x - {a})^2*(x - {b}) >= 0", lambda x: (x - a) ** 2 * (x - b) >= 0),
        (f"(x - {a})*(x - {b}) > 0", lambda x: (x - a) * (x - b) > 0),
        *[(f"floor(x/{m}) == x/{m}", lambda x: x % m == 0)] * whole,
    ]
    return draw.choice(relations)


def threshold_by_trial(statement, hypotheses, whole):
    """Truth is constant between integers, so a half stands for the open stretch that it lies in."""
    points = [Fraction(k, 2) for k in range(-6 * SPAN, 6 * SPAN, 1 + whole)]
    admissible = [x for x in points if all(holds(x) for holds in hypotheses)]
    failures = [x for x in admissible if not statement(x)]
    first = min(x for x in admissible if not failures or x > failures[-1])
    return (float("-inf"), False) if first < -2 * SPAN else (first // 1, first.denominator == 1)


@pytest.mark.parametrize("seed", range(60))
def test_a_solved_threshold_is_the_least(seed):
    draw, whole = random.Random(seed), seed % 2
    text, statement = random_relation(draw, False)
    where, hypotheses = zip(*(random_relation(draw, whole) for _ in range(draw.randint(1, 2))), strict=True)
    result = bc.solve(text, "x", where=list(where), integers=["x"] * whole, timeout=60, work=1500)
    value, attained = threshold_by_trial(statement, hypotheses, whole)
    assert result.status != "none"
    if result.status == "solved":
        assert result.value == pytest.approx(value, abs=1e-12) and result.attained in (attained, None)
    else:
        assert any("floor" in part or "^2" in part for part in where), "only lone points may hide"
