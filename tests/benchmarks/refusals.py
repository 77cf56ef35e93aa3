"""Input past the stated limits, under a memory cap. Each should be answered or refused within a second."""

import resource
from functools import partial

import boundcalc as bc

from .cold import cold
from .corpus import chosen

CAP = 2 * 2**30
DOUBLING = {"a0": "x"} | {f"a{k}": f"a{k - 1}*a{k - 1} + 1" for k in range(1, 60)}

CASES = {
    "9^9^9 as an integer": lambda: bc.evaluate("floor(9^9^9/7)"),
    "9^9^9^9": lambda: bc.evaluate("9^9^9^9"),
    "factorial(10^12)": lambda: bc.evaluate("factorial(10^12)"),
    "10,000 brackets": lambda: bc.check("(" * 10_000 + "x" + ")" * 10_000 + " > 0"),
    "a megabyte of formula": lambda: bc.check("x + " * 250_000 + "1 > 0"),
    "1e9 digits": lambda: bc.evaluate("pi", digits=1e9),
    "1e999999999": lambda: bc.check("x < 1e999999999"),
    "a sum of 1e9 terms": lambda: bc.evaluate("sum(log(k)/k, k, 1, 10^9)"),
    "nested sums of 1e9 terms": lambda: bc.evaluate("sum(sum(1/(j + k), j, 1, 1000), k, 1, 10^6)"),
    "lets that double": lambda: bc.check("a59 > 0", let=DOUBLING),
    "a sweep of 1e10 points": lambda: bc.sweep("1/n", {"n": range(1, 10**10)}),
}
# Each would run for minutes or more inside one step, unless the timeout reached into it.
SLOW_STEPS = {
    "nested sums": (
        "sum(sum(sum(sum(sin(i*j*k*l*x), i, 1, 39), j, 1, 39), k, 1, 39), l, 1, 39) < x",
        "x > 1",
    ),
    "huge binomials": ("sum(binomial(10^5, k), k, 0, 10^5) == 2^(10^5)",),
    "many zetas": ("sum(zeta(1 + 1/k), k, 1, 5000)*x > 1", "x > 1"),
    "close roots": ("x^39 - 10^250*x^2 + 2*10^125*x - 1 < 0", "0 < x < 1"),
    "a tie of zetas": ("zeta(1/3)*zeta(1/5) == zeta(1/3)*zeta(1/5)*(atan(1/2) + atan(1/3))*4/pi",),
    "a tie of polygammas": ("polygamma(1, 1/4) + polygamma(1, 3/4) == 2*pi^2",),
}
CASES |= {
    f"timeout=0.2, {name}": partial(bc.check, *claim, timeout=0.2) for name, claim in SLOW_STEPS.items()
}


def rows(options):
    for name, call in chosen(options, CASES.items()):
        yield {"case": name} | cold(partial(capped, call), limit=10)


def capped(call):
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    try:
        return {"result": str(call()).partition("\n")[0][:70]}
    except bc.InputError as error:
        return {"result": f"refused: {str(error).splitlines()[0][:61]}"}
