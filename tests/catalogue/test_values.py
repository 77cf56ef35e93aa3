"""The reference values and allocations, to all of their 40 digits."""

import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

import boundcalc as bc

REFERENCE = tomllib.loads((Path(__file__).parents[1] / "corpus" / "values.toml").read_text("utf-8"))


def test_the_reference_covers_the_catalogue():
    assert (len(REFERENCE["value"]), len(REFERENCE["allocation"]), len(bc.catalog)) == (203, 19, 81)
    uncovered = set(bc.catalog) - {case["id"] for case in REFERENCE["value"]}
    assert uncovered == {"bai.characteristic_time", "tas.proportions", "rademacher.symmetrization"}


@pytest.mark.parametrize("case", REFERENCE["value"], ids=lambda case: case["id"])
def test_value(case):
    result = bc.evaluate(case["id"], given=case["given"], digits=40)
    assert Decimal(str(result.value)) == Decimal(case["expect"])
    low, high = (Decimal(str(end)) for end in result.enclosure)
    assert low <= Decimal(case["expect"]) <= high


@pytest.mark.parametrize("case", REFERENCE["allocation"], ids=lambda case: f"{case['family']}{case['means']}")
def test_allocation(case):
    result = bc.characteristic_time(case["means"], case["family"], case.get("sigma2"), digits=40)
    assert Decimal(str(result.value)) == Decimal(case["T"])
    assert [Decimal(str(weight)) for weight in result.weights] == list(map(Decimal, case["w"]))
