"""Times boundcalc, and its peers on the same claims. Run it from the checkout:

    python -m tests.benchmarks                      every section
    python -m tests.benchmarks values start         two of them
    python -m tests.benchmarks claims --tools boundcalc z3 --out new.jsonl
    python -m tests.benchmarks claims --tools boundcalc --against ../last-release
    python -m tests.benchmarks --show old.jsonl new.jsonl

Times are CPU seconds, those of child processes included.
"""

import argparse
import json
import os
import sys
from importlib import import_module
from pathlib import Path

from .corpus import FILES, PEERS
from .tables import show

SECTIONS = (
    "claims",
    "inversions",
    "solver",
    "integrals",
    "session",
    "start",
    "values",
    "features",
    "growth",
    "refusals",
    "simulations",
)


def read_options(arguments):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add, tools = parser.add_argument, [*PEERS, "boundcalc"]
    add("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    add("--only", default="", metavar="PATTERN", help="the cases whose names match")
    add("--tools", nargs="+", choices=tools, default=tools, help="who decides the claims")
    add("--against", type=Path, metavar="DIRECTORY", help="another checkout, which decides the claims too")
    add("--files", nargs="+", type=Path, default=FILES, help="claim files in place of the corpus")
    add("--every", type=int, default=1, metavar="K", help="every K-th entry of the files")
    add("--limit", type=float, default=5.0, help="CPU seconds for each claim (default 5)")
    add("--out", default=os.devnull, help="write each row to this file as a JSON line")
    add("--show", nargs="+", type=Path, metavar="FILE", help="print the tables of saved rows; run nothing")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"no section {unknown[0]}; there are {', '.join(SECTIONS)}")
    return options


def measured(options):
    with open(options.out, "w", encoding="utf-8") as out:
        for section in options.sections or SECTIONS:
            for row in import_module(f".{section}", __package__).rows(options):
                row = {"section": section} | row
                print(json.dumps(row), file=out, flush=True)
                print(f"{row.get('tool', section)}: {row['case']}", file=sys.stderr)
                yield row


def main(arguments=None):
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    options = read_options(arguments)
    if options.show:
        show([json.loads(line) for path in options.show for line in path.read_text("utf-8").splitlines()])
    else:
        show(list(measured(options)))


if __name__ == "__main__":
    main()
