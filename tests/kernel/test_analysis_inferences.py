"""Each inference for orders, limits, integrals and series rejects a misuse."""

from dataclasses import replace
from functools import cache

import pytest

import boundcalc as bc
from boundcalc.kernel.asymptotics.readings import Reading
from boundcalc.kernel.asymptotics.setting import Setting
from boundcalc.kernel.certificate import Judgement, with_citations
from boundcalc.kernel.checker import replay
from boundcalc.kernel.errors import Rejected
from boundcalc.kernel.inferences import INFERENCES, look_up
from boundcalc.kernel.inferences.reductions import remainder
from boundcalc.kernel.inferences.series import by_domination
from boundcalc.kernel.integration.ranges import Range
from boundcalc.kernel.terms import INF, ONE, make, num, var
from boundcalc.search import Budget, decide
from boundcalc.syntax import parse_term, read_problem

# For each inference: a claim that uses it, and another to which its evidence must not carry over.
CASES = {
    "orders.constant": (("x = O(x^2)", "x >= 1"), ("x = O(x^2)", "x > 0")),
    "orders.eventually": (("log(x) = o(x)", "x -> inf"), ("log(x) = o(x)", "x -> 0+")),
    "orders.path": (("x^2 = O(x)", "x >= 1"), ("x^2 = O(x)", "1 <= x <= 5")),
    "orders.special": (
        ("sum(a[t], t, 1, T) = O(1)", ["T >= 1", "0 <= a[t] <= 1"]),
        ("sum(a[t], t, 1, T) = O(1)", ["T >= 1", "0 <= a[t] <= 1/t^2"]),
    ),
    "orders.degenerate": (("x = O(1)", "x > 2, x < 1"), ("x = O(1)", "x > 0, x < 1")),
    "limits.values": (("lim(c + 1/n, n, inf) = c", None), ("lim(c + n, n, inf) = c", None)),
    "limits.missing": (("lim(abs(x)/x, x, 0) = 1", None), ('lim(abs(x)/x, x, 0, "+") = 1', None)),
    "reductions.instance": (
        ("integral(t, t, 0, x) <= x", "x > 0"),
        ("integral(t, t, 0, x) <= x", "0 < x < 1"),
    ),
    "reductions.negation": (("integral(x^x, x, 0, 1) <= 0.7", None), ("integral(x^x, x, 0, 1) <= 0.8", None)),
    "reductions.addition": (None, ("2*a + 1 <= 3*a^2", "a >= 0")),
    "reductions.cases": (("integral(2*t, t, 0, x) = x^2", None), ("integral(2*t, t, 0, x) = x", None)),
    "integrals.antiderivative": (
        ("integral(1/t^2, t, 1, x) <= 1", "x > 1"),
        ("integral(1/t^2, t, 1, x) <= 1", "x < 0"),
    ),
    "integrals.comparison": (
        ("integral(exp(t^2), t, 0, x) <= x*exp(x^2)", "x > 0"),
        ("integral(exp(t^2), t, 0, x) <= x*exp(x^2)", "x < 0"),
    ),
    "integrals.numerical": (("integral(x^x, x, 0, 1) <= 0.8", None), ("integral(x^x, x, 0, 1) <= 0.7", None)),
    "integrals.gamma": (
        ("integral(t^p*exp(-t), t, 0, inf) > 0", "p > 0"),
        ("integral(t^p*exp(-t), t, 0, inf) > 0", "p > -2"),
    ),
    "integrals.beta": (
        ("integral(t^p*(1 - t)^q, t, 0, 1) > 0", "p > 0, q > 0"),
        ("integral(t^p*(1 - t)^q, t, 0, 1) > 0", "p > 0, q > -2"),
    ),
    "series.domination": (
        ("sum(x^k/k^2, k, 1, inf) <= 2*x", "0 <= x <= 1"),
        ("sum(x^k/k^2, k, 1, inf) <= 2*x", "0 <= x <= 2"),
    ),
    "series.integral_test": (
        ("sum(exp(-a*k^2), k, 1, inf) <= sqrt(pi/a)/2", "a > 0"),
        ("sum(exp(-a*k^2), k, 0, inf) <= sqrt(pi/a)/2", "a > 0"),
    ),
    "integrals.cut": (
        ("integral(abs(t), t, -1, x) >= 1/2", "x > 0"),
        ("integral(abs(t), t, -1, x) >= 1/2", "x > -1"),
    ),
    "integrals.reversal": (
        ("integral(t^2, t, x, 0) <= 0", "x > 0"),
        ("integral(t^2, t, x, 0) >= 0", "x > 0"),
    ),
    "integrals.scaling": (
        ("integral(sqrt(log(1 + R/u)), u, 0, R) <= 2*R", "R > 0"),
        ("integral(sqrt(log(1 + R/u)), u, 0, R) <= 2*R", "R < 0"),
    ),
    "integrals.linearity": (
        ("integral(c*x^x, x, 0, 1) <= 0.8*c", "c > 0"),
        ("integral(c*x^x, x, 0, 1) <= 0.8*c", "c < 0"),
    ),
    "integrals.staircase": (
        ("sum(1/log(k), k, 3, n) <= integral(1/log(t), t, 2, n)", "n >= 3"),
        ("sum(1/log(k), k, 3, n) >= integral(1/log(t), t, 2, n)", "n >= 3"),
    ),
    "integrals.divergent": (
        ("integral(1/x, x, 0, 1) >= 0", None),
        ("integral(1/x, x, 0, 1) >= 0 or 1 > 0", None),
    ),
    "series.standard": (
        ("sum(x^k, k, 0, inf) = 1/(1 - x)", "-1 < x < 1"),
        ("sum(x^k, k, 0, inf) = 1/(1 - x)", "-2 < x < 1"),
    ),
}


def claim_of(statement, where=None, **keywords):
    return read_problem(statement, where, "n" if "k, 3, n" in statement else None, **keywords).claim


def added_up():
    """Built by hand, since the search takes a sum apart only when it must."""
    claim, part = claim_of("2*a + 1 <= 3*a^2", "a >= 1"), claim_of("2*a <= 2*a^2", "a >= 1")
    cites = [decide(c, Budget(300, 500)).judgement for c in (remainder(claim, [part.statement]), part)]
    replay(judgement := Judgement("proved", claim, inference="reductions.addition", cites=tuple(cites)))
    return judgement


@cache
def use_of(inference):
    if inference == "reductions.addition":
        return added_up()
    statement, where = CASES[inference][0]
    result = bc.check(statement, where, "n" if "k, 3, n" in statement else None, timeout=300, work=3000)
    return next(j for j in with_citations(result.certificate.judgements) if j.inference == inference)


def rejected(judgement, **changes):
    with pytest.raises(Rejected):
        replay(replace(judgement, **changes))
    return True


def test_every_inference_has_a_case():
    for name in CASES:
        look_up(name)
    families = {name.partition(".")[0] for name in CASES}
    assert {name for name in INFERENCES if name.partition(".")[0] in families} == set(CASES)


@pytest.mark.parametrize("inference", CASES)
def test_its_evidence_does_not_serve_another_claim(inference):
    assert rejected(use_of(inference), claim=claim_of(*CASES[inference][1]))


@pytest.mark.parametrize("inference", CASES)
def test_it_gives_no_other_verdict(inference):
    judgement = use_of(inference)
    for verdict in {"proved", "refuted", "undefined", "vacuous", "valid"} - {judgement.verdict}:
        assert rejected(judgement, verdict=verdict)


@pytest.mark.parametrize("inference", CASES)
def test_no_citation_can_be_left_out(inference):
    judgement = use_of(inference)
    is_for_show = inference == "orders.path"
    for place in range(0 if is_for_show else len(judgement.cites)):
        assert rejected(judgement, cites=judgement.cites[:place] + judgement.cites[place + 1 :])
    assert rejected(judgement, evidence=(*judgement.evidence, ONE)) if judgement.evidence else judgement.cites


def test_a_constant_may_depend_only_on_the_constants():
    honest = bc.check("a*x = O(x)", "a > 0, x > 0", constants="a", work=500).outcome.judgement
    assert honest.verdict == "proved" and rejected(honest, claim=replace(honest.claim, constants=frozenset()))


def test_a_path_may_not_move_a_constant():
    honest = bc.check("a*x = O(x)", "a > 0, x > 0", work=500).outcome.judgement
    assert honest.verdict == "refuted" and rejected(
        honest, claim=replace(honest.claim, constants=frozenset("a"))
    )


@pytest.mark.parametrize(
    "statement, where, keywords, path",
    [
        ("K = o(T)", "K >= 1, T -> inf", {}, {"K": "s", "T": "s"}),  # K is held
        ("1/T = o(1)", "T -> inf", {}, {"T": "2"}),  # T does not grow
        ("x = O(x^2)", "x > 0", {"integers": "x"}, {"x": "1/s"}),  # x is not whole
        ("x*log(x) = softO(x)", "x >= 2", {}, {"x": "s"}),  # a logarithm is absorbed
        ("-x <~ -3*x", "x > 0", {}, {"x": "s"}),  # a small constant serves
        ("5000*x = O(x)", "x > 0", {}, {"x": "s"}),  # a large one does
    ],
)
def test_a_path_refutes_no_true_claim(statement, where, keywords, path):
    claim, point = (
        read_problem(statement, where, **keywords).claim,
        {n: parse_term(v) for n, v in path.items()},
    )
    assert rejected(Judgement("refuted", claim, point, None, "orders.path", (num(2), num(1, 1000))))


@pytest.mark.parametrize(
    "statement", ["(S - 1)^2 >= 1/2", "S*S - 2*S >= -1/2", "S != 1", "S < 1/2 or S > 3/2"]
)
def test_two_bounds_settle_only_a_linear_statement(statement):
    """Each is true of the bounds 0 and 2, and false of the sum, which is 1."""
    series = parse_term("sum(1/2^k, k, 1, inf)")
    on = Range(Setting(claim_of(statement.replace("S", "sum(1/2^k, k, 1, inf)"))), series)
    with pytest.raises(Rejected, match="not linear"):
        by_domination(on, parse_term("2/2^k"))


def test_a_small_constant_does_not_turn_the_range_of_an_order_inside_out():
    reading = Reading(Setting(claim_of("0 = 1/(Theta(1) - 1)")))
    assert decide(reading.explicit(num(1, 2), ONE, num(0), ()), Budget(300, 100)).verdict != "proved"


def test_an_enclosure_must_hold_the_value():
    honest = use_of("integrals.numerical")
    node, low, _, precision = honest.evidence
    left = bc.check("I <= 0.8", f"I >= {low.value}, I <= {low.value}").outcome.judgement
    assert rejected(honest, evidence=(node, low, low, precision), cites=(left,))


@pytest.mark.parametrize(
    "text, point, side", [("1/x^2", INF, 0), ("1/(x - 1/2)", num(1, 2), 1), ("1/(x - 1)^(1/2)", ONE, 1)]
)
def test_a_convergent_integral_is_not_called_divergent(text, point, side):
    node = make("integral", parse_term(text), var("x"), ONE, INF if point is INF else num(2))
    claim = replace(claim_of("1 > 0"), statement=make(">=", node, num(0)))
    assert rejected(use_of("integrals.divergent"), claim=claim, evidence=(node, point, num(side)))
