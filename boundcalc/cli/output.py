"""Prints results and saves certificates."""

from __future__ import annotations

import argparse
import os
import sys
from io import TextIOWrapper
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..kernel.certificate import Certificate
    from ..report.result import Result


def add_formats(parser: argparse.ArgumentParser) -> None:
    formats = parser.add_argument_group("output").add_mutually_exclusive_group()
    for name, text in (("json", "one JSON object a line"), ("latex", "LaTeX"), ("markdown", "Markdown")):
        formats.add_argument(
            f"--{name}", dest="format", action="store_const", const=name, help=f"print {text}"
        )


def show(result: Result, format: str | None) -> None:
    if format:
        if isinstance(sys.stdout, TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # as `export` writes it
        print(getattr(result, format)())
    elif sys.stdout.isatty() or os.environ.get("FORCE_COLOR"):
        from rich.console import Console

        Console().print(result, crop=False)
    else:
        print(repr(result))


def save_certificate(certificate: Certificate | None, path: str | None) -> None:
    if path and certificate:
        certificate.save(path)
    elif path:
        print(f"boundcalc: {path} is not written, since nothing was certified", file=sys.stderr)
