"""`evaluate` of an integral at 30 certified digits, beside `mpmath.quad` at 30 digits, which certifies none.

Each repeat has a fresh parameter, so that neither answers from a cache of results. "first" is the first
call in a process that has loaded both, when mpmath has yet to compute its nodes.
"""

import re
import statistics
from fractions import Fraction
from functools import partial

import boundcalc as bc

from .cold import cold
from .values import seconds

REPEATS, DIGITS = 9, 30
CASES = {
    "logarithmic integral": ("c/log(x)", "2", "10"),
    "oscillating": ("exp(c*x)*cos(x)", "0", "pi"),
    "bounded Gaussian": ("exp(-c*x^2)/(1 + x)", "0", "3"),
    "Gaussian": ("exp(-c*x^2)", "0", "inf"),
    "Gaussian tail": ("exp(-c*x^2/2)", "3", "inf"),
    "Bernstein tail": ("exp(-x^2/(2*(c + x)))", "0", "inf"),
    "stretched exponential": ("exp(-c*sqrt(x))", "0", "inf"),
    "power tail": ("log(x)/(c + x^2)", "1", "inf"),
    "maximum of Gaussians": ("min(1, 10*c*exp(-x^2/2))", "0", "inf"),
    "Dudley": ("sqrt(log(3*c/x))", "0", "1"),
    "power of itself": ("x^(c*x)", "0", "1"),
    "root at an end": ("exp(c*x)/sqrt(x)", "0", "1"),
}


def rows(options):
    for name, case in CASES.items():
        if re.search(options.only, name):
            yield {"case": name} | cold(partial(beside_mpmath, *case))


def beside_mpmath(body, low, high):
    import mpmath

    bc.evaluate("integral(x*c, x, 0, 1)", {"c": 1})
    mpmath.mp.dps, names = DIGITS, vars(mpmath) | {"min": min}
    function = eval(f"lambda c, x: {body.replace('^', '**')}", names)
    text, ends, ours, theirs = f"integral({body}, x, {low}, {high})", eval(f"[{low}, {high}]", names), [], []
    for step in range(REPEATS):
        c = 1 + Fraction(step, 1000)
        ours.append(seconds(bc.evaluate, text, {"c": c}, DIGITS))
        theirs.append(seconds(mpmath.quad, partial(function, mpmath.mpf(c.numerator) / c.denominator), ends))
    first, (ours, theirs) = theirs[0] / ours[0], map(statistics.median, (ours, theirs))
    return {"seconds": ours, "mpmath": theirs, "speed-up": theirs / ours, "first speed-up": first}
