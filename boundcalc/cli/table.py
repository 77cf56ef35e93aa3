"""Tabulate bounds or formulas over ranges, in floating point.

  boundcalc table "sqrt(log(2/delta)/(2*n))" n=10..1e6 delta=0.05
  boundcalc table "n" "8*log(n)" n=1..40 --integers n

A range is LOW..HIGH, optionally followed by :COUNT and :log or :lin, or a list
such as 10,20,50. Several ranges form a grid. Over one range, the crossovers
of two bounds, or the edge of a vacuous bound, are certified as well.
"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from .sweeping import add_sweep, certify, run_sweep

if TYPE_CHECKING:
    from ..report.result import Result

configure = add_sweep


def run(args: argparse.Namespace) -> Result:
    from dataclasses import replace

    from ..api.extended import Extended

    result = run_sweep(args)
    comparison = certify(result, args.timeout)
    return Extended(
        replace(result, rows_shown=10_000), {} if comparison is None else {"comparison": comparison}
    )
