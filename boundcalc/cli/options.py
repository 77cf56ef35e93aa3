"""The options that several commands share."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterable
from typing import Any

from ..kernel.errors import InputError

# Tells a claim from a path or an expression. A lone = in brackets is a bound's argument or a sum's limit.
RELATION = re.compile(r"[<>≤≥≠⩽⩾]|[=!]=|\\(?:[lg]eq?(?:slant)?|[lg]t|neq?)(?![a-z])|\s=\s(?![^(]*\))")

KINDS = {
    "random": ("X,Y", "the names that are random"),
    "vectors": ("g,x", "the names that are vectors"),
    "constants": ("d,K", "the names on which the constant of an order may depend"),
}


def add_given(parser: argparse.ArgumentParser, help: str = "a number for a variable") -> None:
    """Trailing name=value arguments, in `args.given`. Add them after the other positional arguments."""
    parser.add_argument("given", nargs="*", default=[], metavar="name=value", help=help)


def add_hypotheses(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--where", action="append", default=[], metavar="COND", help="a hypothesis; may be repeated")
    add("--integers", action="append", default=[], metavar="n,k", help="the variables that are integers")
    add_let(parser)


def add_kinds(parser: argparse.ArgumentParser) -> None:
    """--random, --vectors and --constants. `kind_keywords` reads them."""
    for kind, (example, help) in KINDS.items():
        parser.add_argument(f"--{kind}", action="append", default=[], metavar=example, help=help)


def kind_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """Only those that were given: the kinds of the other names are inferred."""
    return {kind: _names(getattr(args, kind)) for kind in KINDS if getattr(args, kind)}


def _names(lists: Iterable[str]) -> list[str]:
    return [name.strip() for names in lists for name in names.split(",") if name.strip()]


def add_let(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--let", action="append", default=[], metavar="x=EXPR", help="a definition; may be repeated")


def add_digits(parser: argparse.ArgumentParser, default: int, help: str) -> None:
    parser.add_argument("--digits", type=number, default=default, metavar="N", help=f"{help} (%(default)d)")


def number(text: str) -> float:
    """An int where it is whole, so that 1e3 digits is accepted and echoed as typed."""
    value = float(text)
    return int(value) if value.is_integer() and value < 1e15 else value


def add_timeout(parser: argparse.ArgumentParser, default: float = 10.0) -> None:
    parser.add_argument("--timeout", type=float, default=default, metavar="S", help="seconds (%(default)g)")


def add_problem(parser: argparse.ArgumentParser) -> None:
    """name=value, --where, --integers, --let and --timeout. `problem_keywords` reads them."""
    add_given(parser)
    add_hypotheses(parser)
    add_timeout(parser)


def hypothesis_keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {"where": args.where, "integers": _names(args.integers), "let": assignments(args.let)}


def problem_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """`where`, `integers`, `let`, `given` and `timeout`, as the public calls take them."""
    return hypothesis_keywords(args) | {"given": assignments(args.given), "timeout": args.timeout}


def assignments(arguments: Iterable[str]) -> dict[str, str]:
    """Arguments of the form name=value, in order. The values stay text."""
    values: dict[str, str] = {}
    for argument in arguments:
        name, equals, value = (piece.strip() for piece in argument.partition("="))
        if not (name and equals and value) or name[-1] in "<>!" or value[0] == "=":
            raise InputError(
                f"expected name=value, not {argument.strip()!r}. "
                "A formula with spaces needs quotes, and each hypothesis its own --where."
            )
        if name in values:
            raise InputError(f"{name} is set twice: to {values[name]} and to {value}")
        values[name] = value
    return values
