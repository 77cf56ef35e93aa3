"""Find the best choice of a free parameter, and prove that no other does better.

  boundcalc minimize "D^2/(2*eta) + eta*G^2*T/2" --over eta --where "eta, D, G, T > 0"
  boundcalc minimize "m*Delta + n*Delta*exp(-m*Delta^2/4)" --over m n=10000 Delta=0.2 \\
      --where "m >= 0" --integers m

Exit status: 0 solved; 1 no choice is best; 2 bad input; 3 unknown.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING

from .options import add_digits, add_problem, problem_keywords
from .output import save_certificate

if TYPE_CHECKING:
    from ..api.minimize import OptimumResult


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("formula", metavar="FORMULA", help="a bound, or any other expression")
    add("--over", action="append", required=True, metavar="x,y", help="the one or two variables to choose")
    add_problem(parser)
    add_digits(parser, 15, "significant digits, if every other variable has a number")
    add("--certificate", metavar="FILE", help="save the certificate, for `boundcalc verify`")


def run(args: argparse.Namespace) -> OptimumResult:
    from ..api.minimize import minimize

    return answered(minimize, args)


def answered(call: Callable[..., OptimumResult], args: argparse.Namespace) -> OptimumResult:
    result = call(args.formula, args.over, digits=args.digits, **problem_keywords(args))
    save_certificate(result.certificate, args.certificate)
    return result
