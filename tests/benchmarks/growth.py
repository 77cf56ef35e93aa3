"""The same job at ten times the size: how much longer it takes, and its peak memory."""

import random
import tempfile
from functools import partial

import numpy as np
from flint import arb, ctx

import boundcalc as bc

from .cold import quickest
from .corpus import chosen
from .features import CONFIDENCE, WIDTH
from .start import claim_file


def means(arms):
    draw = random.Random(0).random
    return [round(draw(), 9) for _ in range(arms)]


def logarithms(terms):
    return " + ".join(f"{k}*log(x + {k})" for k in range(1, terms + 1))


def proved(result):
    if not result:
        raise AssertionError("not proved")


def claims_in_a_file(count):
    with tempfile.TemporaryDirectory() as folder:
        proved(bc.check_file(claim_file(folder, count)))


def derivation(steps):
    proved(bc.Derivation(["log(1 + x) <= x", *(f"<= {k}*x + x^2" for k in range(2, steps + 1))], "x > 0"))


def over_gaps(name, arms):
    bc.evaluate(name, {"gaps": [0, *means(arms - 1)], "delta": 0.05})


def bare_logarithms(count, digits):
    """The yardstick for digits: Arb's log alone, of numbers as long as the precision."""
    with ctx.workdps(digits):
        for k in range(count):
            (arb(k + 2) + arb(1) / 7).log()


CASES = [  # name, the smaller size, the job
    ("digits of a formula", 1000, lambda n: bc.evaluate(WIDTH, CONFIDENCE | {"N": 100}, n)),
    ("digits of a formula, to the limit", 10_000, lambda n: bc.evaluate(WIDTH, CONFIDENCE | {"N": 100}, n)),
    ("digits of one log in Arb", 10_000, partial(bare_logarithms, 1)),
    ("digits of T*", 500, lambda n: bc.characteristic_time([0.5, 0.45, 0.43, 0.4], digits=n)),
    ("digits of 1,000 logs in Arb", 500, partial(bare_logarithms, 1000)),
    ("digits of a threshold", 100, lambda n: str(bc.solve("x >= 8*log(x)", "x", "x > 1", digits=n).value)),
    ("claims in a file", 100, claims_in_a_file),
    ("steps of a derivation", 10, derivation),
    ("terms, parse and print", 400, lambda n: str(bc.parse(logarithms(n)))),
    ("terms, evaluate", 400, lambda n: bc.evaluate(logarithms(n), {"x": 0.5})),
    ("terms, check a sign", 50, lambda n: proved(bc.check(f"{logarithms(n)} > 0", "x > 0"))),
    ("terms, check by slopes", 10, lambda n: proved(bc.check(f"{logarithms(n)} <= {n}*x + {n}^3", "x > 0"))),
    ("terms of a sum, evaluate", 10_000, lambda n: bc.evaluate(f"sum(log(k)/k, k, 1, {n})")),
    ("arms, T*", 100, lambda n: bc.characteristic_time(means(n))),
    ("arms, ucb_delta.regret", 100, partial(over_gaps, "ucb_delta.regret")),
    ("arms, ucb_delta.regret_exact", 100, partial(over_gaps, "ucb_delta.regret_exact")),
    ("arms, klucb.regret", 100, lambda n: bc.evaluate("klucb.regret", {"means": means(n), "n": 10**6})),
    (
        "points of a sweep",
        10**6,
        lambda n: bc.sweep("ucb_delta.width", {"N": np.arange(1.0, n + 1)}, given=CONFIDENCE),
    ),
]


def rows(options):
    for name, size, job in chosen(options, CASES):
        small, large = (quickest(partial(run, job, n)) for n in (size, 10 * size))
        row = {"case": name, "size": size, "seconds": small["seconds"], "at ten times": large["seconds"]}
        row |= {"ratio": large["seconds"] / small["seconds"]}
        row |= {"megabytes": f"{small['megabytes']} to {large['megabytes']}"}
        yield row | ({"error": error} if (error := small.get("error") or large.get("error")) else {})


def run(job, size):
    job(size)
