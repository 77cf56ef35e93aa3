"""Repairs of false and undefined claims."""

import pytest

import boundcalc as bc


def repairs(statement, where, integers=None):
    found = bc.check(statement, where, integers).repair(timeout=15)
    for repair in found:
        assert bc.verify(repair.certificate).valid
    return found


@pytest.mark.parametrize(
    ("statement", "where", "integers", "expected"),
    [
        ("sum(1/t, t, 1, T + 1) <= 1 + log(T)", "T >= 2", "T", "T >= 3"),
        ("kl(p, q) >= kl(d, 1 - d)", "0 < d < 1 and 1 - d <= p <= 1 and 0 < q <= d", None, "d <= 1/2"),
        ("x*exp(-x) > 0", "x >= 0", None, "x > 0"),
        ("abs(a - b)/n <= 1/n", "0 <= a <= 1 and -1 <= b <= 1 and n >= 1", None, "2/n"),
        ("min(1, z) <= 1.44*log(1 + z)", "z >= 0", None, "1.45*log(1 + z)"),
        ("(x^2 - 1)/(x - 1) <= 4", "0 <= x <= 2", None, "x != 1"),
        ("x^2 <= x*y", "x, y > 0", None, "x <= y"),
        ("log(log(x)) <= 7", "x >= 3", None, "x <= 1.826e476"),
    ],
)
def test_the_expected_repair_is_offered(statement, where, integers, expected):
    assert expected in [
        str(new) for repair in repairs(statement, where, integers) for _, new in repair.changes
    ]


def test_a_new_boundary_is_within_one_percent():
    (best,) = [r for r in repairs("log(1 + z) >= z - z^2", "z >= -0.9") if r.kind == "range"]
    assert -0.6838027 < float(bc.Formula(best.changes[0][1].term.args[1])) < -0.6838026 * 0.99
    assert bc.check(best.statement, best.where, best.integers)


def test_the_goal_is_never_offered_as_a_hypothesis():
    assert [r.kind for r in repairs("2*x >= 1", "x >= 1/4") if r.kind != "constant"] == []


def test_a_claim_that_is_undefined_and_false_gets_both_changes():
    found = repairs("sqrt(x) <= x", "x <= 4")
    assert any(str(repair.changes[-1][1]) == "x >= 1" or len(repair.changes) == 2 for repair in found)


def test_the_two_of_root_two_never_becomes_a_decimal():
    found = repairs("x/sqrt(2) <= 0.6*x", "1 <= x <= 2")
    assert found and all("sqrt(2)" in str(repair.statement) for repair in found)


def test_the_two_of_two_pi_never_becomes_a_decimal():
    found = repairs("sqrt(2*pi*x) <= 2.5*sqrt(x)", "1 <= x <= 2")
    assert found and all("2*pi" in str(repair.statement) for repair in found)
