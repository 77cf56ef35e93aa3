import json

import numpy as np
import pytest

import boundcalc as bc

WIDTH = bc.Bound("sqrt(log(1/delta)/(2*n))", conditions=["n >= 1", "0 < delta < 1"], integers="n")


def test_values_are_those_of_numpy():
    n = np.arange(1, 100_000)
    result = bc.sweep(WIDTH, {"n": n}, given={"delta": 0.05})
    np.testing.assert_allclose(result.values, np.sqrt(np.log(20) / (2 * n)), rtol=1e-14)
    assert result.masked == 0
    assert "floating point" in repr(result)


def test_inadmissible_points_are_masked_and_counted():
    result = bc.sweep(WIDTH, {"n": [0, 1.5, 2, 8], "δ": [0.1, 0.1, 2, 0.1]})
    assert result.values.mask.tolist() == [True, True, True, False]
    assert result.masked == 3
    assert all(f"1 point, where {why} fails" in repr(result) for why in ("n >= 1", "delta < 1"))


def test_a_point_with_no_value_is_masked():
    assert bc.sweep("log(x)/x", {"x": range(-1, 2)}).values.tolist() == [None, None, 0]


def test_a_grid_takes_every_combination():
    ranges = {"n": [1, 2, 3], "delta": [0.1, 0.5]}
    assert bc.sweep(WIDTH, ranges, grid=True).values.shape == (3, 2)
    with pytest.raises(bc.InputError, match="grid=True"):
        bc.sweep(WIDTH, ranges)


def test_each_bound_takes_the_numbers_that_it_uses():
    result = bc.sweep({"a": "c/n", "b": "n", "c": "2"}, {"n": [1, 2]}, given={"c": 4})
    assert result.values.tolist() == [[4, 2], [1, 2], [2, 2]]


def test_a_catalogue_bound_with_a_list_agrees_with_evaluate():
    given = {"gaps": [0, 0.1, 0.3]}
    exact = bc.evaluate("ucb_delta.regret", given=given | {"delta": 0.05}).value
    assert bc.sweep("ucb_delta.regret", {"delta": [0.05]}, given=given).values[0] == pytest.approx(
        float(exact)
    )


def test_a_bound_with_no_formula_is_swept_point_by_point():
    result = bc.sweep("ucb_delta.count_exact", {"delta": [0.05, 7]}, given={"d": 10, "Delta": 0.1})
    assert result.values.tolist() == [8247, None]


def test_vacuous_points_are_marked_and_their_edge_certified():
    result = bc.sweep(WIDTH, {"n": range(1, 9)}, given={"delta": 0.001}, trivial=1)
    assert result.vacuous.tolist() == [True] * 3 + [False] * 5  # log(1000)/2 = 3.45
    assert result.compare().crossover == 4
    assert "n <= 3: it is vacuous" in repr(result.compare())


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1..1e3:4", [1, 10, 100, 1000]),
        ("1..1000:4:lin", [1, 334, 667, 1000]),
        ("0..1", [k / 10 for k in range(11)]),
        ("1/2, 2^3", [0.5, 8]),
    ],
)
def test_ranges_in_text(text, values):
    assert bc.sweep("x", {"x": text}, points=None).points["x"].tolist() == pytest.approx(values)


@pytest.mark.parametrize(
    ("over", "given", "message"),
    [
        ({"n": "1..2:1e9"}, {"delta": 0.1}, "too many points"),
        ({"n": range(10**30)}, {"delta": 0.1}, "too many points"),
        ({"n": "0..9:5:log"}, {"delta": 0.1}, "positive"),
        ({"n": ["one"]}, {"delta": 0.1}, "not a number"),
        ({"n": []}, {"delta": 0.1}, "none"),
        ({"n": [1]}, {}, "needs a value or a range for delta"),
        ({"n": [1]}, {"delat": 0.1}, "did you mean delta"),
        ({"n": [1]}, {"delta": 3}, "0 < delta < 1"),
    ],
)
def test_bad_sweeps_are_refused(over, given, message):
    with pytest.raises(bc.InputError, match=message):
        bc.sweep(WIDTH, over, given=given)


def test_real_crossovers_are_certified():
    result = bc.compare("x", "8*log(x)", where="x > 0", digits=8)
    assert [str(x) for x in result.crossovers] == ["1.1553709", "26.093486"]  # -8*W(-1/8), on each branch
    assert [stretch.order for stretch in result.stretches] == [">", "<", ">"]
    assert bc.verify(result.certificate).valid


def test_an_exact_crossover_is_a_tie():
    record = json.loads(bc.compare("x^2", "x/3", where="x > 0").json())
    assert [(row["order"], row["range"]) for row in record["stretches"]] == [
        ("<", "x < 1/3"),
        ("==", "x == 1/3"),
        (">", "1/3 < x"),
    ]


def test_touching_is_not_crossing():
    result = bc.compare("log(1 + x)", "x", where="x > -1")
    assert (result.status, result.crossovers) == ("solved", [])


def test_a_pole_is_not_a_crossover():
    assert bc.compare("1/x", "0").crossovers == []


def test_a_dip_between_the_points_of_the_scan_is_found():
    assert bc.compare("(n - 123456)^2", "5", integers="n").crossovers == [123454, 123459]


def test_a_comparison_needs_one_free_variable():
    with pytest.raises(bc.InputError, match="delta, n are free"):
        bc.compare(WIDTH, "1/n")


def test_a_refuted_claim_plots_both_sides_and_the_failing_region(tmp_path):
    figure = bc.check("log(1 + x) >= x - x^2/2", where="x > -1").plot()
    sides = figure.axes[0]
    labels = [text.get_text() for text in sides.get_legend().get_texts()]
    assert labels[:2] == ["log(1 + x)", "x - x^2/2"]
    failing, edges, _ = sides.patches[0].get_data()
    shaded = edges[:-1][failing > 0]
    assert (shaded.min(), shaded.max()) == pytest.approx((-1, 0), abs=0.02)
    figure.savefig(tmp_path / "claim.pdf")
    assert (tmp_path / "claim.pdf").read_bytes().startswith(b"%PDF")


def test_a_sweep_plots_a_curve_for_each_value_of_the_second_variable():
    figure = bc.sweep({"$w_$": WIDTH}, {"n": "1..1e6", "delta": [0.1, 0.01]}, grid=True).plot()
    assert len(figure.axes[0].lines) == 2
    assert figure.axes[0].get_xscale() == "log"
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_integers_sweep_as_the_same_floats_do():
    whole = np.array([0, 3, 2**40])
    one, other = (bc.sweep("n^2", {"n": n}, where="n >= 1", integers="n") for n in (whole, whole * 1.0))
    assert one.values.tolist() == other.values.tolist() == [None, 9, 2.0**80]
    assert repr(one) == repr(other) and one.points["n"].dtype == float


def test_a_range_with_equal_ends_has_one_point():
    assert bc.sweep("1/n", {"n": "5..5"}).values.tolist() == [0.2]


def test_an_unknown_comparison_has_no_truth_value():
    result = bc.compare("sin(x)", "0", where="x > 0", timeout=0.5)
    assert result.status == "unknown" and result.exit_status == 3
    with pytest.raises(TypeError):
        bool(result)


def test_a_comparison_leaves_out_no_part_of_the_range():
    result = bc.compare("x", "5", where="x < 1 or x > 10 or abs(x - 7.123) < 1e-6")
    covered = any(s.order == ">" and (s.low is None or s.low.position < 8) for s in result.stretches)
    assert covered or result.status == "unknown"
    hidden = bc.compare(
        "(x - 1)*(20 - x)", "0*sqrt(sin(x)^2 - 0.999999 + max(0, 3 - x))", where="0 < x < 30", timeout=3
    )
    assert hidden.crossover != 1
    assert bc.compare("x", "5", where="x < 1 or x > 10").status == "solved"
