"""The solver on claims with expectations, vectors and integrals."""

import pytest

import boundcalc as bc


@pytest.mark.parametrize(
    ("statement", "keywords", "value"),
    [
        ("E[X]^2 <= c*E[X^2]", {"random": "X"}, 1),
        ("inner(x, y) <= norm(x)^2/4 + c*norm(y)^2/3", {"vectors": "x, y"}, 3),
        ("integral(exp(-a*x^2), x, 0, 1) <= c", {"where": "a >= 0"}, 1),
    ],
)
def test_a_best_constant(statement, keywords, value):
    result = bc.best_constant(statement, "c", timeout=300, work=20000, **keywords)
    assert result.value == value and bc.verify(bc.Certificate.loads(result.certificate.dumps())).valid


@pytest.mark.parametrize(
    ("statement", "keywords", "change"),
    [
        ("P[X >= a] <= E[X]/a", {"random": "X", "where": "a > 0"}, "X >= 0"),
        ("integral(x^a, x, 0, 1) <= 1/(a + 2)", {"where": "a >= 0"}, "2/(a + 2)"),
    ],
)
def test_a_repair(statement, keywords, change):
    repair = bc.check(statement, timeout=60, **keywords).repair(timeout=60)[0]
    assert str(repair.changes[0][1]) == change and bc.verify(repair.certificate).valid


def test_solve_and_compare_say_what_they_cannot_take():
    with pytest.raises(bc.InputError, match="solve takes formulas in numbers only, and this has a random"):
        bc.solve("E[X]/a <= 1", "a")
    with pytest.raises(bc.InputError, match="this has an integral"):
        bc.compare("integral(x^a, x, 0, 1)", "1/2", where="a > 0")
