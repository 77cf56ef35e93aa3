"""The solver on its harder work: formulas, best constants with several variables, and repairs."""

from functools import partial
from statistics import median

import boundcalc as bc

from .cold import cold
from .corpus import chosen, entries
from .forking import cpu_seconds

WIDTH = "(1+N)/N^2*(1 + 2*log(d*sqrt(1+N)/delta))"
COUNTED = ["N >= 1", "d >= 2", "0 < delta <= 1", "Delta > 0"]
COUNT = "N <= A + B/Delta^2*log(2*d/(Delta*delta))"
UNSTOPPED = [*COUNTED, f"{WIDTH} >= Delta^2/4"]

FORMULAS = {
    "Lemma 18": ("c1*x >= log(c2*x^alpha)", "x", "x, c1, c2 > 0 and alpha >= 1"),
    "UCB(delta)'s count": (f"{WIDTH} <= Delta^2/4", "N", COUNTED),
    "rademacher.risk": ("rademacher.risk <= eps", "n"),
    "spo.generalization": ("spo.generalization <= emp + eps", "n", "eps > 0"),
    "ogd.regret": ("ogd.regret/T <= eps", "T", "eps > 0"),
}
CONSTANTS = {
    "the 2.4 of the lower bound": ("kl(d, 1 - d) >= log(1/(c*d))", "c", "0 < d < 1 and c > 0"),
    "Pinsker's 2": ("kl(p, q) >= c*(p - q)^2", "c", "0 <= p <= 1 and 0 < q < 1"),
    "the 3 of UCB(delta)": (COUNT, "A", UNSTOPPED, "N d", None, {"B": 16}),
    "the 16 of UCB(delta)": (COUNT, "B", UNSTOPPED, "N d", None, {"A": 3}),
}


def rows(options):
    jobs = {f"solve, {name}": partial(formula, question) for name, question in FORMULAS.items()}
    jobs |= {f"best, {name}": partial(constant, question) for name, question in CONSTANTS.items()}
    jobs["repair, each false claim"] = partial(repairs, options)
    for name, job in chosen(options, jobs.items()):
        yield {"case": name} | cold(job)


def formula(question):
    return {"result": bc.solve(*question, timeout=60).status}


def constant(question):
    return {"result": str(bc.best_constant(*question, timeout=120).value)}


def repairs(options):
    false = [question for row, question in entries(options, "claim") if row["expect"] == "refuted"]
    mended, times = 0, []
    for question in false:
        if (result := bc.check(**question, timeout=options.limit)).verdict == "refuted":
            started = cpu_seconds()
            mended += bool(result.repair())
            times.append(cpu_seconds() - started)
    return {"result": f"{mended} of {len(false)} mended, in a median {median(times or [0]):.2f} s"}
