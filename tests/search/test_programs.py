"""The linear and semidefinite programs give exact answers, or none."""

from flint import fmpq

from boundcalc.search.programs import decomposition, multipliers, weighted_squares

GRAM = [[{frozenset((i, j)): 1} for j in range(3)] for i in range(3)]


def form(matrix):
    pairs = [(i, j) for i in range(3) for j in range(i, 3)]
    return {frozenset((i, j)): matrix[i][j] * (1 if i == j else 2) for i, j in pairs}


def matrix_of(squares):
    return [[sum(w * line[i] * line[j] for w, line in squares) for j in range(3)] for i in range(3)]


def test_weights_are_exact_where_doubles_are_not():
    assert multipliers({"x": 1}, [{"x": 10**6 + 3}]) == [fmpq(1, 10**6 + 3)]


def test_only_a_free_weight_may_be_negative():
    assert multipliers({"x": -1}, [{"x": 1}]) is None
    assert multipliers({"x": -1}, [{"x": 1}], free={0}) == [-1]


def test_a_target_missed_by_less_than_rounding_is_missed():
    assert multipliers({"x": 1, "y": 1 + fmpq(1, 10**30)}, [{"x": 1, "y": 1}]) is None


def test_a_strict_column_gets_weight():
    assert multipliers({}, [{"x": 1}, {"x": -1}], strict={0})[0] > 0
    assert multipliers({}, [{"x": 1}, {"y": -1}], strict={0}) is None


def test_a_singular_gram_matrix_is_recovered():
    singular = [[2, -1, -1], [-1, 2, -1], [-1, -1, 2]]
    (squares,), _ = decomposition(form(singular), [GRAM])
    assert matrix_of(squares) == singular == matrix_of(weighted_squares(singular))


def test_a_form_that_is_barely_indefinite_has_no_squares():
    indefinite = [[2 - fmpq(1, 10**20), -1, -1], [-1, 2, -1], [-1, -1, 2]]
    assert decomposition(form(indefinite), [GRAM]) is None
    assert weighted_squares(indefinite) is None
    assert weighted_squares([[0, 1], [1, 1]]) is None
