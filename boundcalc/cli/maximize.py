"""Find the choice of a free parameter that makes a formula greatest, and prove that no other does better.

  boundcalc maximize "l*t - l^2*v/2" --over l --where "v > 0"

Exit status: 0 solved; 1 no choice is best; 2 bad input; 3 unknown.
"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from .minimize import answered
from .minimize import configure as configure

if TYPE_CHECKING:
    from ..api.minimize import OptimumResult


def run(args: argparse.Namespace) -> OptimumResult:
    from ..api.minimize import maximize

    return answered(maximize, args)
