"""Input past a limit is refused, or handled without being written out."""

import json

import pytest

from boundcalc.kernel.ball import value, watched
from boundcalc.kernel.certificate import Certificate, Judgement, Step
from boundcalc.kernel.checker import replay
from boundcalc.kernel.errors import InputError, TooLarge
from boundcalc.kernel.ground import holds
from boundcalc.kernel.storage import MAX_CHARACTERS, MAX_ROWS
from boundcalc.kernel.terms import TRUE, make
from boundcalc.search import Budget, decide
from boundcalc.syntax import parse_formula, parse_term

from .proofs import claim, point, proved


def with_terms(terms):
    tables = {"judgements": [], "terms": terms, "steps": []}
    return json.dumps({"format": "boundcalc certificate", "version": 1, **tables})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lambda: " " * (MAX_CHARACTERS + 1), "at most"),
        (lambda: with_terms([["var", "x"], *(["add", i, i] for i in range(100))]), "size limit"),
        (lambda: with_terms([["var", "x"], *(["neg", i] for i in range(10_000))]), "size limit"),
        (lambda: with_terms([["e"]] * (MAX_ROWS + 1)), "size limit"),
        (lambda: "[" * 1_000_000, "not a whole"),
    ],
    ids=["long", "doubling", "deep", "rows", "brackets"],
)
def test_an_outsize_certificate_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Certificate.loads(text())


def test_a_proof_that_doubles_at_each_step_can_be_stopped():
    step = Step("evident")
    for _ in range(200):
        step = Step("have", (make("and", TRUE, TRUE),), (step, step))
    pulses = iter(range(1000))
    with watched(lambda: next(pulses)), pytest.raises(StopIteration):
        replay(Judgement("proved", claim("x^2 >= 0"), point(x=0), (step,)))


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("9^9^9 > 10^369693099", True),
        ("9^9^9 > 10^369693100", False),
        ("factorial(10^12) > 10^(11*10^12)", True),
        ("factorial(10^12) > 10^(12*10^12)", False),
        ("binomial(10^12, 10^6) < 10^(7*10^6)", True),
        ("sum(1/k, k, 1, 10^30) < 70", True),
        ("sum(1/k, k, 1, 10^30) < 69.6", False),
    ],
)
def test_huge_numbers_are_compared_by_enclosure(text, truth):
    assert holds(parse_formula(text)) is truth


def test_a_long_sum_with_no_closed_form_is_refused():
    with pytest.raises(TooLarge, match="1,000,000 terms"):
        value(parse_term("sum(sin(k), k, 1, 10^9)"))


def test_a_huge_power_is_not_expanded():
    replay(proved("(1 + x + y)^(10^9) >= 1 | x >= 0 | y >= 0", {"x": 0, "y": 0}))


@pytest.mark.parametrize(
    "text",
    [
        "sum(sum(sum(sum(sin(i*j*k*l*x), i, 1, 39), j, 1, 39), k, 1, 39), l, 1, 39) < 39^4*x | x > 1",
        "sum(binomial(10^5, k), k, 0, 10^5) == 2^(10^5)",
    ],
)
def test_the_timeout_reaches_into_a_step_that_would_run_for_hours(text):
    assert decide(claim(text), Budget(0.01)).reason == "the time ran out"
