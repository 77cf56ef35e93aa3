"""Replay a saved certificate with no search, and print the claim that it establishes.

  boundcalc check "log(1+x) <= x" --where "x > -1" --certificate proof.json
  boundcalc verify proof.json

Exit status: 0 valid; 1 rejected; 2 not a certificate; 3 the replay ran out of time.
"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from .options import add_timeout

if TYPE_CHECKING:
    from ..report.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a certificate")
    parser.add_argument("--explain", action="store_true", help="tell the proof in numbered lines")
    parser.add_argument(
        "--reprove", metavar="NEW", help="prove its claims again, and save the new certificate"
    )
    add_timeout(parser, 60.0)


def run(args: argparse.Namespace) -> Result:
    from ..api.extended import Extended
    from ..api.verify import verify

    result = verify(args.file, args.timeout)
    if args.reprove:
        result = result.reprove(args.timeout)
        if result.valid:
            result.certificate.save(args.reprove)
    return Extended(result, {"proof": result.explain()} if args.explain and result.valid else {})
