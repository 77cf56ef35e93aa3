"""What `table` and `plot` share."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .options import add_hypotheses, add_timeout, assignments, hypothesis_keywords

if TYPE_CHECKING:
    from ..api.compare import Comparison
    from ..api.sweep import Sweep

_ASSIGNMENT = re.compile(r"\s*[\w\\{}']+\s*=[^=]*")


def add_sweep(parser: argparse.ArgumentParser) -> None:
    what = "catalogue ids or formulas, then name=RANGE and name=value"
    parser.add_argument("arguments", nargs="+", metavar="BOUND|name=RANGE", help=what)
    add_hypotheses(parser)
    parser.add_argument("--trivial", metavar="EXPR", help="the value beyond which a bound is vacuous")
    add_timeout(parser)


def split_arguments(arguments: Sequence[str]) -> tuple[list[str], dict[str, str], dict[str, str]]:
    """The formulas, the ranges, and the given values."""
    from ..catalogue.inputs import MEANINGS

    formulas = [argument for argument in arguments if not _ASSIGNMENT.fullmatch(argument)]
    values = assignments(argument for argument in arguments if argument not in formulas)
    has_bound = any("." in formula for formula in formulas)
    ranges = {
        name: text
        for name, text in values.items()
        if ".." in text or ("," in text and "(" not in text and not (has_bound and name in MEANINGS))
    }
    return formulas, ranges, {name: text for name, text in values.items() if name not in ranges}


def run_sweep(args: argparse.Namespace, points: int | None = None) -> Sweep:
    from ..api.sweep import sweep

    formulas, ranges, given = split_arguments(args.arguments)
    keywords = hypothesis_keywords(args)
    return sweep(formulas, ranges, given=given, trivial=args.trivial, grid=True, points=points, **keywords)


def certify(result: Sweep, timeout: float) -> Comparison | None:
    """The comparison that goes with a sweep over one range, if there is one to make."""
    from ..numerics.mended import suits_doubles

    pair = len(result.curves) == 2
    vacuous = len(result.curves) == 1 and result.vacuous.any()
    has_formulas = all(curve.problem and suits_doubles(curve.problem.term) for curve in result.curves)
    return (
        result.compare(timeout=timeout)
        if len(result.points) == 1 and has_formulas and (pair or vacuous)
        else None
    )
