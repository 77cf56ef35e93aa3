"""Evaluate a catalogue entry or a formula. Every digit that is printed is certified.

  boundcalc eval ucb_delta.count_exact d=10 Delta=0.1 delta=0.05
  boundcalc eval bai.characteristic_time family=bernoulli means=0.5,0.45,0.43
  boundcalc eval "sqrt(log(1/delta)/(2*n))" n=1e40 delta=1e-300 --digits 50
  boundcalc eval "integral(sqrt(log(3/u)), u, 0, r)" r=0.1

A list has commas between its entries, and a table has semicolons between its rows.
Numbers that break a side condition are bad input (status 2).
"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from .options import add_digits, add_given, add_let, add_timeout, assignments

if TYPE_CHECKING:
    from ..report.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("subject", metavar="ID_OR_FORMULA", help="an id from `boundcalc list`, or a formula")
    add_given(parser, "a number, list or family for a parameter")
    add_digits(parser, 15, "significant digits")
    add_let(parser)
    add_timeout(parser, 60.0)


def run(args: argparse.Namespace) -> Result:
    from ..api.evaluate import evaluate

    return evaluate(
        args.subject, assignments(args.given), args.digits, let=assignments(args.let), timeout=args.timeout
    )
