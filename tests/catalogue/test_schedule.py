import random

import pytest

import boundcalc as bc


def test_the_step_after_the_round_gives_the_printed_bound():
    result = bc.check_schedule("1/(H*t)")
    assert result.verdict == "proved" and result.leftover == 0 and bc.verify(result.certificate).valid
    given = {"G": 2, "H": 0.5, "T": 1000}
    assert str(result.bound(**given)) == str(bc.catalog.ogd.regret_harmonic(**given))
    assert str(result.closed_form(**given)) == str(bc.catalog.ogd.regret(**given))


def test_the_literal_index_leaves_a_term_over():
    result = bc.check_schedule(r"\frac{1}{Ht}", index="before")
    assert result.verdict == "refuted" and str(result.leftover) == "H*D^2/2" and "left over" in repr(result)
    given = {"G": 2, "H": 0.5, "T": 1000, "D": 8}
    assert str(result.bound(**given)) == str(bc.catalog.ogd.regret_literal(**given))


@pytest.mark.parametrize(
    ("step", "keywords", "verdict"),
    [
        ("c/(H*t)", {"where": "c >= 1"}, "proved"),
        ("c/(H*t)", {"where": "c > 0"}, "refuted"),
        ("1/(H*(t - 1))", {"index": "before"}, "proved"),
        ("1/(H*(t - 1))", {}, "undefined"),
        ("1/(H*(2*t - 1))", {"given": {"T": 1}}, "proved"),
        ("1/(H*(2*t - 1))", {"given": {"T": 2}}, "refuted"),
        ("1/(H*sqrt(t))", {}, "proved"),
    ],
)
def test_verdicts(step, keywords, verdict):
    assert bc.check_schedule(step, **keywords).verdict == verdict


def test_a_step_that_may_be_negative_has_no_bound():
    result = bc.check_schedule("c/t")
    assert (result.verdict, result.bound, result.leftover) == ("refuted", None, None)


@pytest.mark.parametrize("step", ["1/t", "1/(20*t)", "1/(10*t^2)", "1/(50*sqrt(t))", "1/100", "2/(t + 10)"])
def test_no_run_on_quadratics_passes_the_bound(step):
    """Costs (x - c)^2/2 on [-1, 1], so H = 1, G = 2 and D = 2."""
    result = bc.check_schedule(step, given={"H": 1, "G": 2, "D": 2, "T": 40})
    steps = [float(bc.evaluate(f"{step} + 0*t", {"t": t})) for t in range(1, 41)]
    for centres in [[1] * 40, [random.Random(t).choice((-1, 1)) for t in range(40)]]:
        x, regret, best = -1, 0, sum(centres) / 40
        for eta, centre in zip(steps, centres, strict=True):
            regret += ((x - centre) ** 2 - (best - centre) ** 2) / 2
            x = min(1, max(-1, x - eta * (x - centre)))
        assert regret <= float(result.bound()) <= float(result.closed_form()) * (1 + 1e-12)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"index": "during"}, "after"),
        ({"where": "t >= 2"}, "may not mention t"),
        ({"given": {"t": 2}}, "takes no value"),
        ({"given": {"H": -1}}, "H > 0"),
        ({"where": "H < 0"}, "no point"),
    ],
)
def test_bad_input(keywords, message):
    with pytest.raises(bc.InputError, match=message):
        bc.check_schedule("1/(H*t)", **keywords)


@pytest.mark.parametrize(("step", "where"), [("eta_t", "eta_t >= 1/H"), ("c_t/(H*t)", "c_t >= 1")])
def test_a_sequence_is_not_taken_for_a_constant(step, where):
    with pytest.raises(bc.InputError, match="changes with the round"):
        bc.check_schedule(step, where=where)


@pytest.mark.parametrize(("step", "where"), [("k/(H*t)", ["k in N", "k > 0"]), ("1/(H*t^2)", "T <= 1")])
def test_only_admissible_points_count(step, where):
    assert bc.check_schedule(step, where=where).verdict == "proved"
