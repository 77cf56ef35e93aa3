"""Run an algorithm many times, and set what it did beside the catalogue's bounds.

  boundcalc simulate ucb means=0.5,0.4,0.1 horizon=10000 --plot regret.png
  boundcalc simulate ucb means=0.6,0.3 counts=15,4
  boundcalc simulate track_and_stop means=0.5,0.3 delta=0.01 tracking=C
  boundcalc simulate klucb means=0.9,0.8 "bound=2*log(n)"

Each algorithm takes runs, seed and bound (a formula of yours to compare), and:
  ucb_delta       means family sigma2 noise horizon delta counts
  ucb             means family sigma2 horizon schedule delta c counts
  klucb           means horizon counts
  track_and_stop  means family sigma2 delta tracking threshold horizon
  ogd             costs domain dimension radius start H G step horizon
  rademacher      table probabilities centre n delta
  spo             vertices costs predictions probabilities oracle n delta

A table is written "1,0;0,1", or is the path of a .csv or .npy file.
Exit status: 0 consistent; 1 violated; 2 bad input; 3 no bound applies.
"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, Any

from ..kernel.errors import InputError
from .options import add_given, assignments

if TYPE_CHECKING:
    from ..report.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("algorithm", metavar="ALGORITHM", help="one of the seven above")
    add_given(parser, "a setting of the experiment")
    add = parser.add_argument
    add("--seed", metavar="N", help="the seed of every random draw (0)")
    add("--jobs", metavar="N", help="processes that share the runs (1)")
    add("--plot", metavar="FILE", help="draw the runs and the bounds in a .png, .pdf or .svg file")


def run(args: argparse.Namespace) -> Result:
    from ..api.simulate import simulate
    from ..report.plots.figures import new_axes, picture_format

    options = [f"{name}={value}" for name in ("seed", "jobs") if (value := getattr(args, name)) is not None]
    settings: dict[str, Any] = assignments([*args.given, *options])
    if reserved := settings.keys() & {"algorithm", "executor", "progress"}:
        raise InputError(f"{reserved.pop()} is not a setting on the command line")
    axes = picture_format(args.plot) and new_axes() if args.plot else None  # fails before the long work
    result = simulate(args.algorithm, **settings)
    if args.plot:
        result.plot(args.plot, ax=axes)
    return result
