from unittest import mock

import pytest

from boundcalc.kernel.asymptotics.expansions import Arithmetic, Expansion

from .analysis import (
    Wrong,
    compared_series,
    euler_integral,
    expansion,
    integral,
    limit,
    optimum,
    order,
    run,
    series,
)


@pytest.mark.parametrize(
    "kind, count, outcomes",
    [
        (order, 15, {"proved", "refuted"}),
        (expansion, 150, {"expanded", "undefined"}),
        (integral, 6, {"proved", "refuted"}),
        (series, 5, {"proved"}),
        (limit, 15, {"proved", "refuted"}),
        (euler_integral, 3, {"proved"}),
        (compared_series, 4, {"proved"}),
        (optimum, 4, {"solved"}),
    ],
)
def test_no_verdict_is_wrong(kind, count, outcomes):
    assert outcomes <= {run(kind, seed) for seed in range(count)}


def test_an_expansion_that_lost_its_small_terms_would_be_caught():
    def careless(self, coefficients, small):
        return Expansion(((frozenset(), next(filter(None, coefficients))),))

    with mock.patch.object(Arithmetic, "taylor", careless), pytest.raises(Wrong):
        for seed in range(150):
            run(expansion, seed)
