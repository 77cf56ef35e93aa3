"""`solve` on each inversion of the corpus, in a fresh fork."""

from fractions import Fraction
from functools import partial

import boundcalc as bc

from .cold import cold
from .corpus import entries


def rows(options):
    for row, question in entries(options, "inversion"):
        job = partial(solve, question, row["expect"], options.limit)
        yield row | {"right": False} | cold(job, paged_in=True)


def solve(question, expect, limit):
    """Right means the same integer, or the same 38 digits of a real."""
    result = bc.solve(**question, digits=40, timeout=limit)
    if result.value is None or expect == "none":
        return {"right": result.status == expect}
    error = abs(Fraction(str(result.value)) - Fraction(expect))
    return {
        "right": error
        <= (0 if question["unknown"] in question.get("integers", ()) else abs(Fraction(expect)) / 10**38)
    }
