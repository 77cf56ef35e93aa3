"""Check every step of a paper, from its LaTeX source.

  boundcalc review main.tex
  boundcalc review main.tex --html review.html
  boundcalc review main.tex --where "0 < delta < 1/2" --markdown

A comment in the paper helps with the next display, or with `throughout` with the rest of a proof or section:
  % boundcalc: assume $n \\ge 4$
  % boundcalc: throughout let $D(p \\| q) = \\operatorname{kl}(p, q)$
  % boundcalc: accept

Exit status: 1 if a step is suspect; 2 if the entry file cannot be read; otherwise 0.
"""

from __future__ import annotations

import argparse
import sys

from .options import add_let, add_timeout, assignments
from .output import save_certificate, show


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="FILE", help="the entry file of the paper")
    add("--where", action="append", default=[], metavar="COND", help="a hypothesis for the whole paper")
    add_let(parser)
    add_timeout(parser, 5.0)
    add("--jobs", type=int, metavar="N", help="steps to check at once (one for each core, up to 8)")
    add("--allow", action="append", default=[], metavar="FOLDER", help="also read inputs from this folder")
    add("--all", action="store_true", help="list every step, not only the suspects")
    add("--html", metavar="FILE", help="write a page of all steps with their evidence")
    add("--certificate", metavar="FILE", help="save the proofs and counterexamples, for `boundcalc verify`")


def run(args: argparse.Namespace) -> int:
    from ..api.review import review
    from ..kernel.files import check_target, write_whole

    for target in filter(None, (args.html, args.certificate)):
        check_target(target)
    lets = assignments(args.let)
    result = review(args.path, args.where, lets, args.timeout, args.jobs, allow=args.allow)
    for notice in result.notices if args.format == "json" else ():
        print(f"boundcalc: {notice.place}: {notice.message!r}", file=sys.stderr)
    if args.format != "json" or result.steps:
        show(result.in_full() if args.all else result, args.format)
    if args.html:
        write_whole(args.html, result.html())
    save_certificate(result.certificate if args.certificate else None, args.certificate)
    return result.exit_status
