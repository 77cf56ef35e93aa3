"""Scores the files of orders, integrals and minima: 5 s for a claim, 10 s for an optimum. In the checkout:

    python -m tests.benchmarks.analysis             every such file of the corpus
    python -m tests.benchmarks.analysis FILE ...    these files

An optimum is asked for twice: as a value at the entry's point, and as a formula in its parameters.
"""

import math
import statistics
import sys
import time
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import boundcalc as bc

CORPUS = Path(__file__).parents[1] / "corpus"
FILES = [path for kind in ("orders", "integrals", "minima") for path in sorted(CORPUS.glob(f"{kind}*.toml"))]
TOLERANCE = 1e-10  # the labels have 12 digits


def verdict(entry):
    keywords = {key: entry.get(key) for key in ("where", "integers", "constants")}
    found = bc.check(entry["statement"], **keywords, timeout=5).verdict
    return "right" if found == entry["expect"] else "unknown" if found == "unknown" else "wrong"


def minimized(entry, **keywords):
    return bc.minimize(entry["formula"], entry["over"], entry["where"], timeout=10, **keywords)


def against_the_label(number, entry, factor=1):
    ratio = float(number) / float(entry["minimum"])
    return "right" if 1 - TOLERANCE <= ratio <= float(factor) + TOLERANCE else "wrong"


def at_the_point(formula, entry):
    given = {name: value for name, value in entry["point"].items() if name in formula.term.free}
    return bc.evaluate(str(formula), given).value


def value(entry):
    found = minimized(entry, given=entry["point"]).value
    return "unknown" if found is None else against_the_label(found, entry)


def formula(entry):
    result = minimized(entry)
    if result.exact is not None:
        return against_the_label(at_the_point(result.exact, entry), entry)
    if entry["closed_form"] or result.factor is None:
        return "unknown"
    return against_the_label(at_the_point(result.explicit, entry), entry, result.factor)


def score(path):
    entries, rows = tomllib.loads(path.read_text("utf-8")), defaultdict(list)
    for table, ask in (("claim", verdict), ("minimum", value), ("minimum", formula)):
        for entry in entries.get(table, ()):
            start = time.process_time()
            try:
                outcome = ask(entry)
            except bc.InputError:
                outcome = "refused"
            rows[ask.__name__].append((entry["name"], outcome, time.process_time() - start))
    for kind, found in rows.items():
        counts, seconds = Counter(row[1] for row in found), [row[2] for row in found]
        print(
            f"{path.name}: {counts['right']} of {len(found)} {kind}s, {counts['wrong']} wrong;"
            f" median {math.ceil(1000 * statistics.median(seconds))} ms of CPU, most {max(seconds):.1f} s"
        )
        for name, outcome, _ in found:
            if outcome != "right":
                print(f"  {outcome}: {name}", flush=True)


def main(arguments):
    bc.check("integral(exp(-t), t, 0, x) = O(1)", "x > 0")  # loads the provers
    for path in map(Path, arguments or FILES):
        score(path)


if __name__ == "__main__":
    main(sys.argv[1:])
