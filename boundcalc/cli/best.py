"""Find the best constant in an inequality, and prove a short safe one.

  boundcalc best "kl(delta, 1-delta) >= log(1/(c*delta))" --for c --where "0 < delta < 1" --where "c > 0"
  boundcalc best "x >= a*log(x)" --for c --where "a, x > 0" --where "x >= c*a*log(a)"

name=value fixes a template's other constants.
Exit status: 0 solved; 1 every value will do; 2 bad input; 3 unknown.
"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from .options import (
    add_digits,
    add_given,
    add_hypotheses,
    add_kinds,
    add_timeout,
    kind_keywords,
    problem_keywords,
)
from .output import save_certificate

if TYPE_CHECKING:
    from ..report.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("statement", metavar="STATEMENT", help="a relation")
    add("--for", dest="constant", required=True, metavar="NAME", help="the constant to find")
    add_given(parser)
    add_hypotheses(parser)
    add_kinds(parser)
    add_timeout(parser, 30.0)
    direction = parser.add_mutually_exclusive_group()
    for find in ("smallest", "largest"):
        explanation = f"find the {find} constant that works (by default, whichever exists)"
        direction.add_argument(f"--{find}", dest="find", action="store_const", const=find, help=explanation)
    add_digits(parser, 11, "significant digits, up to 13")
    add("--certificate", metavar="FILE", help="save the certificate, for `boundcalc verify`")


def run(args: argparse.Namespace) -> Result:
    from ..api.best import best_constant

    keywords = problem_keywords(args) | kind_keywords(args)
    result = best_constant(args.statement, args.constant, find=args.find, digits=args.digits, **keywords)
    save_certificate(result.certificate, args.certificate)
    return result
