"""Decides generated claims whose truth is known, and counts verdicts, wrong verdicts and crashes."""

import argparse
import sys

from .tally import StructuredTally, Tally


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.soundness", description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=1000, help="how many claims (default 1000)")
    parser.add_argument("--first", type=int, default=0, help="the first seed; each seed gives one claim")
    parser.add_argument("--effort", type=float, default=1.0, help="multiplies the work spent on each")
    parser.add_argument("--structured", action="store_true", help="sequences, expectations and vectors")
    options = parser.parse_args()
    tally = (StructuredTally if options.structured else Tally)(options.effort)
    for done in range(1, options.count + 1):
        if fault := tally.run(options.first + done - 1):
            print(fault, flush=True)
        if done % 1000 == 0 or done == options.count:
            print(tally, flush=True)
        if done % 10_000 == 0 or done == options.count:
            print(tally.table(), flush=True)
    return 1 if tally.wrong or tally.crashes else 0


if __name__ == "__main__":
    sys.exit(main())
