"""Each feature of the Python interface, on a small input and a large one, from cold caches."""

from functools import partial

import boundcalc as bc

from .cold import quickest
from .corpus import chosen

WIDTH = "sqrt((1 + N)/N^2*(1 + 2*log(d*sqrt(1 + N)/delta)))"
INVERSION = {"statement": "x >= a*log(x)", "where": ["a > 0", "x > 0", "x >= 2*a*log(a)"]}
FALSE = {"statement": "log(1 + x) >= x - x^2/2", "where": "x > -1"}
PINSKER = {"statement": "kl(p, q) >= 2*(p - q)^2", "where": ["0 < p < 1", "0 < q < 1"]}
HOEFFDING = {"statement": "sqrt(log(2/delta)/(2*n)) <= eps", "where": ["n > 0", "eps > 0", "0 < delta < 1"]}
CONFIDENCE = {"d": 10, "delta": 0.05}

CASES = {
    "parse": lambda: bc.parse(WIDTH),
    "parse LaTeX": lambda: bc.parse(r"\sqrt{\frac{1+N}{N^2}\left(1+2\log\frac{d\sqrt{1+N}}{\delta}\right)}"),
    "check, one variable": lambda: bc.check("log(1 + x) <= x", where="x > -1"),
    "check, Pinsker": lambda: bc.check(**PINSKER),
    "check, a false claim": lambda: bc.check(**FALSE),
    "check and explain": lambda: bc.check(**INVERSION).explain("latex"),
    "check and hypotheses": lambda: bc.check(**INVERSION).hypotheses(),
    "check and repair": lambda: bc.check(**FALSE).repair(),
    "solve": lambda: bc.solve("n >= 8*log(n)", "n", where="n >= 1", integers="n"),
    "solve, a formula": lambda: bc.solve(**HOEFFDING, unknown="n"),
    "solve, a formula with W": lambda: bc.solve("x >= a*log(x)", "x", where=["a > e", "x > 1"]),
    "best_constant": lambda: bc.best_constant("log(x) <= c*sqrt(x)", "c", where="x > 0"),
    "best_constant, two variables": lambda: bc.best_constant(
        "x >= a*log(x)", "c", where=["a, x > 0", "x >= c*a*log(a)"]
    ),
    "evaluate, a formula": lambda: bc.evaluate(WIDTH, CONFIDENCE | {"N": 100}, 50),
    "characteristic_time": lambda: bc.characteristic_time([0.5, 0.45, 0.43, 0.4]),
    "compare": lambda: bc.compare("x", "8*log(x)", where="x > 0"),
    "sweep": lambda: bc.sweep("ucb_delta.width", {"N": range(1, 1001)}, given=CONFIDENCE),
    "check_schedule": lambda: bc.check_schedule("1/(H*t)"),
    "show": lambda: bc.show("tas.lemma18"),
    "audit, one paper": lambda: bc.audit("ogd", jobs=1),
}


def rows(options):
    for name, call in chosen(options, CASES.items()):
        yield {"case": name} | quickest(partial(printed, call), paged_in=True)


def printed(call):
    """Printing is timed too. The first line shows whether the time bought an answer."""
    return {"result": str(call()).partition("\n")[0][:40]}
