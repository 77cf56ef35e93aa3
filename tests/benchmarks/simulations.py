"""The simulators through `simulate`, on one core, reading of the catalogue's bounds included."""

from functools import cache, partial
from importlib.util import find_spec

import numpy as np

import boundcalc as bc
from boundcalc.experiments.algorithms.allocation import optimal_proportions
from boundcalc.experiments.algorithms.families import Family

from .cold import quickest
from .corpus import chosen
from .forking import in_child

TEN_ARMS = [0.1, *[0.05] * 3, *[0.02] * 3, *[0.01] * 3]  # Garivier and Cappé (2011)
MANY_ARMS = np.linspace(0.1, 0.9, 1000).round(4)
TABLE_1 = {4052: [0.5, 0.45, 0.43, 0.4], 1406: [0.3, 0.21, 0.2, 0.19, 0.18]}  # by published mean
POLICIES = {
    "ucb_delta": ("ucb_delta", {}),
    **{f"ucb {name}": ("ucb", {"schedule": name}) for name in ("fixed", "horizon", "anytime", "log")},
    "klucb": ("klucb", {}),
}
SIZES = {
    "1,000 runs": {"means": TEN_ARMS, "horizon": 10**4, "runs": 1000},
    "a million rounds": {"means": TEN_ARMS, "horizon": 10**6, "runs": 1},
    "1,000 arms": {"means": MANY_ARMS, "horizon": 2 * 10**4, "runs": 50},
}
PEER_RUNS = {  # enough to time each loop
    "ucb": {"1,000 runs": 2000, "a million rounds": 10, "1,000 arms": 20},
    "klucb": {"1,000 runs": 100, "a million rounds": 1, "1,000 arms": 1},
}


def bandit(algorithm, settings):
    result = bc.simulate(algorithm, family="bernoulli", **settings)
    return {"pulls": int(result.counts.sum()), "mean regret": round(result.regret.mean(), 1)}


def search(published):
    result = bc.simulate("track_and_stop", means=TABLE_1[published], threshold="heuristic", runs=3000)
    times = result.stopping_times
    error = round(times.std() / len(times) ** 0.5)
    return {"pulls": int(times.sum()), "mean time": round(times.mean()), "standard error": error}


def proportions(solves=2000):
    family, means = Family("bernoulli"), np.array(TABLE_1[1406])
    return {"solves": len([optimal_proportions(family, means) for _ in range(solves)])}


def other(algorithm, **settings):
    return {"verdict": bc.simulate(algorithm, **settings).verdict}


def numba_loop(name, size):
    from .peers import loops

    loop, means, runs = getattr(loops, name), np.array(SIZES[size]["means"]), PEER_RUNS[name][size]
    loop(means, 1, 1)  # compiles it
    return quickest(lambda: {"pulls": int(loop(means, SIZES[size]["horizon"], runs).sum())})


def scipy_weights():
    from .peers import loops

    return quickest(lambda: {"solves": len([loops.optimal_weights(TABLE_1[1406]) for _ in range(300)])})


def rate(row):
    """Takes the count out of a row, and gives its name and its number a second."""
    return {f"{unit}/s": round(row.pop(unit) / row["seconds"]) for unit in ("pulls", "solves") if unit in row}


@cache
def peer_rate(measure, *arguments):
    """In a child, since importing numba here would add to the memory of every later case."""
    row = in_child(lambda: rate(measure(*arguments)))
    return row.get("pulls/s") or row["solves/s"]


PEERS = {"w*, five arms": ("scipy brentq", scipy_weights)} | {
    f"{policy}, {size}": (f"numba {loop}", numba_loop, loop, size)
    for size in SIZES
    for policy in POLICIES
    for loop in ["klucb" if policy == "klucb" else "ucb"]
}


def cases():
    for size, shape in SIZES.items():
        for policy, (algorithm, settings) in POLICIES.items():
            yield f"{policy}, {size}", partial(bandit, algorithm, shape | settings)
    yield "w*, five arms", proportions
    for published in TABLE_1:
        yield f"track_and_stop, 3,000 runs, published mean {published}", partial(search, published)
    yield "ogd, 1,000 runs of 1,000 rounds", partial(other, "ogd", runs=1000)
    yield "ogd, one run of 100,000 rounds", partial(other, "ogd", runs=1, horizon=10**5)
    table = np.random.default_rng(0).random((100, 200))
    yield "rademacher, 100 functions, 200 points", partial(other, "rademacher", table=table)
    yield "spo, 32 predictors, 20 points", partial(other, "spo")


def rows(options):
    for name, job in chosen(options, cases()):
        row = quickest(job)
        rates = rate(row)
        if rates and name in PEERS and find_spec("numba") and find_spec("scipy"):
            (ours,), theirs = rates.values(), peer_rate(*PEERS[name][1:])
            rates |= {"peer": PEERS[name][0], "its rate": theirs, "ratio": round(ours / theirs, 2)}
        yield {"case": name} | row | rates
