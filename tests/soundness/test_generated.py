import random
from fractions import Fraction
from unittest import mock

import pytest

from boundcalc.kernel.context import Context
from boundcalc.kernel.functions import FUNCTIONS
from boundcalc.kernel.instances.unrolling import Unrolling
from boundcalc.syntax import parse_formula

from . import oracle
from .claims import case
from .forgery import forged
from .tally import StructuredTally, Tally


@pytest.mark.parametrize("first", [0, 100, 200])
def test_no_verdict_is_wrong_and_nothing_crashes(first):
    tally = Tally()
    faults = [fault for seed in range(first, first + 100) if (fault := tally.run(seed))]
    assert not faults
    assert {"proved", "refuted", "unknown"} <= {key[-1] for key in tally.verdicts}


def test_a_kernel_that_ignored_strictness_would_be_caught():
    def lax(context, fact):
        return not context.sign(fact.poly) & ~(fact.signs | 2)

    tally = Tally()
    with mock.patch.object(Context, "shows", lax):
        blind = (seed for seed in range(1, 600, 3) if case(seed).truth == "false")
        assert any("WRONG proved" in (tally.run(seed) or "") for seed in blind)


def test_rules_with_arbitrary_arguments_prove_no_false_claim():
    accepted = set()
    for seed in range(80):
        if (known := case(seed)).truth == "false":
            used, proof = forged(random.Random(seed), known.claim)
            assert proof is None, seed
            accepted.update(used)
    assert len(accepted) >= 12


def test_a_seed_fixes_its_claim():
    assert all(case(seed).claim == case(seed).claim for seed in range(20))


def test_the_oracle_knows_every_function():
    assert set(FUNCTIONS) <= set(oracle.OPERATIONS)


@pytest.mark.parametrize(
    ("text", "standing"),
    [
        ("exp(x) > 1 + x + 1e-60", "false"),
        ("x^x == 1", "true"),
        ("0*log(x) < 1", "undefined"),
        ("(x - 8)^(1/3) < 0", "undefined"),
        ("1/x > 0 or x < 1", "true"),
        ("kl(x, 1/2) < 0.694", "true"),
        ("kl(1/2, x) > 0", "undefined"),
        ("sum(1/x, k, 1, 0) == binomial(2, 3)", "true"),
    ],
)
def test_the_oracle_follows_the_stated_meaning(text, standing):
    assert oracle.standing(parse_formula(text), {"x": Fraction(0)}) == standing


def test_the_oracle_does_not_guess_at_a_tie():
    with pytest.raises(oracle.Unsure):
        oracle.standing(parse_formula("log(8) < 3*log(2)"))


def test_no_verdict_on_sequences_expectations_or_vectors_is_wrong():
    tally = StructuredTally()
    assert not [fault for seed in range(80) if (fault := tally.run(seed))]
    assert {"proved", "refuted", "undefined", "unknown"} <= {key[-1] for key in tally.verdicts}


def test_a_kernel_that_dropped_the_last_term_of_each_range_would_be_caught():
    tally, over = StructuredTally(), Unrolling.over
    with mock.patch.object(Unrolling, "over", lambda self, node, place, ks: over(self, node, place, ks[:-1])):
        assert any("WRONG" in (tally.run(seed) or "") for seed in range(100))
