"""Decides every claim about sequences, expectations and vectors, with 5 s for each. From the checkout:

python -m tests.benchmarks.structured
"""

import statistics
import time
import tomllib
from pathlib import Path

import boundcalc as bc

CORPUS = Path(__file__).parents[1] / "corpus"
ARGUMENTS = ("where", "integers", "let", "random", "vectors")


def decided(entry):
    start = time.process_time()
    verdict = bc.check(
        entry["statement"], **{k: entry[k] for k in ARGUMENTS if k in entry}, timeout=5
    ).verdict
    return verdict, time.process_time() - start


def main():
    bc.check("E[X]^2 <= E[X^2] + 1")  # loads the provers
    for path in sorted(CORPUS.glob("structured*.toml")):
        rows = [(entry, *decided(entry)) for entry in tomllib.loads(path.read_text("utf-8"))["claim"]]
        print(f"{path.name}: median {1000 * statistics.median(row[2] for row in rows):.0f} ms of CPU")
        for label in ("proved", "refuted"):
            verdicts = [verdict for entry, verdict, _ in rows if entry["expect"] == label]
            print(f"  {label} {verdicts.count(label)} of {len(verdicts)}")
        for entry, verdict, _ in rows:
            if verdict != entry["expect"]:
                print(f"  {verdict}: {entry['name']}")


if __name__ == "__main__":
    main()
