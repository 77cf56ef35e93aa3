"""Prove or refute a claim, or check every entry of a claim file.

  boundcalc check "log(1+x) <= x" --where "x > -1" --explain
  boundcalc check "n >= c*log(n)" c=8 --where "n >= 27" --integers n
  boundcalc check "P[X >= a] <= E[X]/a" --where "X >= 0" --where "a > 0" --random X
  boundcalc check paper.toml --jobs 2
  boundcalc check steps.tex --where "0 < delta < 1"

Exit status: 0 proved; 1 refuted, undefined or vacuous; 2 bad input; 3 unknown.
For a file, 0 means that every entry is as it expects.
"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..kernel.errors import InputError
from .options import KINDS, RELATION, add_kinds, add_problem, kind_keywords, problem_keywords
from .output import save_certificate, show

if TYPE_CHECKING:
    from ..api.batch.file_results import EntryResult
    from ..report.result import Result

_FOR_ONE_CLAIM = ("explain", "repair", "hypotheses")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "statement", metavar="STATEMENT", help="a relation, a claim file, or a .tex derivation"
    )
    add_problem(parser)
    add_kinds(parser)
    add = parser.add_argument
    add("--certificate", metavar="FILE", help="save the certificate, for `boundcalc verify`")
    add("--explain", action="store_true", help="tell the proof in numbered lines")
    add("--repair", action="store_true", help="if the claim fails, look for a true one near it")
    add("--hypotheses", action="store_true", help="if it is proved, say which hypotheses it needs")
    add("--jobs", type=int, default=1, metavar="N", help="entries of a file to run at once (1)")


def run(args: argparse.Namespace) -> Result | int:
    argument = args.statement
    if argument.lower().endswith(".tex"):
        return _check_derivation(args)
    if argument.lower().endswith(".toml") or (not RELATION.search(argument) and os.path.exists(argument)):
        return _check_file(args)
    return _check_claim(args)


def _check_derivation(args: argparse.Namespace) -> Result:
    from ..api.derivation import check_tex

    _refuse(args, _FOR_ONE_CLAIM, "a derivation")
    result = check_tex(args.statement, **problem_keywords(args), **kind_keywords(args))
    save_certificate(result.certificate, args.certificate)
    return result


def _check_claim(args: argparse.Namespace) -> Result:
    from ..api.check import check
    from ..api.extended import Extended
    from ..report.result import Text

    result = check(args.statement, **problem_keywords(args), **kind_keywords(args))
    save_certificate(result.certificate, args.certificate)
    extras: dict[str, Result | Text] = {}
    if args.explain and result.certificate:
        extras["proof"] = result.explain()
    if args.repair and result.verdict in ("refuted", "undefined"):
        extras["repairs"] = result.repair(args.timeout)
    if args.hypotheses and result.verdict == "proved":
        extras["hypotheses"] = result.hypotheses(args.timeout)
    return Extended(result, extras)


def _check_file(args: argparse.Namespace) -> int:
    from ..api.batch.entries import read_entries
    from ..api.batch.files import run_entries
    from ..report.progress import items_done

    _refuse(
        args, ("given", "where", "integers", "let", "certificate", *KINDS, *_FOR_ONE_CLAIM), "a claim file"
    )
    entries = read_entries(args.statement)
    streams = args.format == "json"

    with items_done("checking", len(entries), shown=not streams) as advance:

        def finished(result: EntryResult) -> None:
            advance(result.name)
            if streams:
                print(result.json(), flush=True)
            if result.standing == "bad" and (args.format or not sys.stdout.isatty()):
                print(f"boundcalc: {result.name}: {result.failure}", file=sys.stderr)

        results = run_entries(args.statement, entries, args.timeout, args.jobs, finished=finished)
    if not streams:
        show(results, args.format)
    return results.exit_status


def _refuse(args: argparse.Namespace, options: Iterable[str], subject: str) -> None:
    for option in options:
        if getattr(args, option):
            raise InputError(
                f"{'name=value' if option == 'given' else '--' + option} does not apply to {subject}"
            )
