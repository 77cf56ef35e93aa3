"""Draw bounds over a range, or both sides of a claim and the region where it fails.

  boundcalc plot "sqrt(log(2/delta)/(2*n))" n=10..1e6 delta=0.1,0.001 -o width.png
  boundcalc plot "log(1+x) >= x - x^2/2" --where "x > -1" -o failure.pdf

A range is LOW..HIGH, optionally followed by :COUNT and :log or :lin, or a list
such as 10,20,50. For a claim, ranges only set the axes, and may be left out;
the exit status is that of `check`.
"""

from __future__ import annotations

import argparse
import sys
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from .options import RELATION, hypothesis_keywords
from .sweeping import add_sweep, certify, run_sweep, split_arguments

if TYPE_CHECKING:
    from ..report.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    add_sweep(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="a .png, .pdf or .svg file (a new plot.png)")


def run(args: argparse.Namespace) -> Result:
    from ..api.check import check
    from ..api.ranges import PLOT_POINTS
    from ..report.plots.claims import mark_crossovers
    from ..report.plots.figures import picture_format, save_figure

    path = args.output or _unused_name()
    picture_format(path)
    formulas, ranges, given = split_arguments(args.arguments)
    result: Result
    if len(formulas) == 1 and RELATION.search(formulas[0]):
        result = check(formulas[0], given=given, timeout=args.timeout, **hypothesis_keywords(args))
        figure = result.plot(ranges)
    else:
        result = swept = run_sweep(args, points=PLOT_POINTS)
        figure = swept.plot()
        if (comparison := certify(swept, args.timeout)) is not None:
            result = comparison
            mark_crossovers(figure.axes[0], comparison.variable, [float(x) for x in comparison.crossovers])
    save_figure(figure, path)
    print(f"saved {path}", file=sys.stderr)
    return result


def _unused_name() -> str:
    names = (f"plot-{number}.png" if number > 1 else "plot.png" for number in count(1))
    return next(name for name in names if not Path(name).exists())
