"""Finds the command, runs it, and turns the outcome into an exit status.

Each command is the module of its name, with `configure(parser)` and `run(args)`. `run` returns a result to
print, or an exit status if it has printed already. It imports what it needs itself, so that help is quick.
"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from ..kernel.errors import InputError
from ..kernel.files import one_command
from .options import RELATION
from .output import add_formats, show

COMMANDS = {
    "review": "check every step of a paper, from its LaTeX source",
    "check": "prove or refute a claim, or every entry of a claim file",
    "solve": "find the threshold from which an inequality holds",
    "best": "find the best constant in an inequality",
    "minimize": "find the best choice of a free parameter, such as a step size",
    "maximize": "the same, for the greatest value",
    "eval": "evaluate a bound or formula to certified digits",
    "table": "tabulate bounds over a range, and compare them",
    "plot": "draw bounds over a range, or where a claim fails",
    "audit": "check the proof steps of the catalogue's papers",
    "list": "list the catalogue",
    "show": "show one bound with its conditions and source",
    "schedule": "check a step schedule of online gradient descent",
    "simulate": "run an algorithm against its bound",
    "verify": "replay a saved certificate, with no search",
    "parse": "show how a formula is read",
}
BAD_INPUT, UNKNOWN, FAILED, INTERRUPTED, BROKEN_PIPE = 2, 3, 4, 130, 141

_OVERVIEW = """usage: boundcalc COMMAND [ARGUMENTS]

Prove, refute and invert the bounds in learning-theory papers.

commands:
{commands}

examples:
  boundcalc check "log(1+x) <= x" --where "x > -1"
  boundcalc solve "n >= 8*log(n)" --for n --where "n >= 1" --integers n
  boundcalc audit

exit status:
  0 proved or solved    1 refuted, undefined, vacuous or no threshold
  2 bad input           3 unknown
  4 the run itself failed: a full disk, no memory, or a fault of ours

`boundcalc COMMAND --help` lists a command's options; --version gives ours."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\nSee `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Whatever goes wrong, the status is never 1, which says that a claim is false."""
    try:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a code page may lack a letter of a name
        with one_command():
            status = _run(list(sys.argv[1:] if argv is None else argv))
        print(end="", flush=True)
        return status
    except InputError as error:
        return _stopped(BAD_INPUT, str(error))
    except ChildProcessError as error:
        return _stopped(UNKNOWN, f"a worker gave no answer: {error}")
    except KeyboardInterrupt:
        return _stopped(INTERRUPTED, "interrupted")
    except BrokenPipeError:
        return _stopped(BROKEN_PIPE, "")
    except OSError as error:
        return _stopped(FAILED, f"input or output failed: {error}")
    except MemoryError:
        return _stopped(FAILED, "out of memory")
    except Exception as error:
        from traceback import extract_tb

        frame = extract_tb(error.__traceback__)[-1]
        place = f"{os.path.basename(frame.filename)}, line {frame.lineno}"
        return _stopped(FAILED, f"internal error, so no verdict: {type(error).__name__}: {error} ({place})")


def _stopped(status: int, message: str) -> int:
    for stream, text in ((sys.stdout, ""), (sys.stderr, message and f"boundcalc: {message}\n")):
        try:
            print(text, end="", file=stream, flush=True)
        except (OSError, ValueError):
            # Python flushes again as it exits, and would change the status if that failed.
            with suppress(OSError, ValueError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return status


def _run(argv: list[str]) -> int:
    name, *arguments = argv or ["--help"]
    if name == "help" and arguments and arguments[0] in COMMANDS:
        name, arguments = arguments[0], ["--help"]
    if name in ("-h", "--help", "help"):
        print(_OVERVIEW.format(commands="\n".join(f"  {n:<10}{text}" for n, text in COMMANDS.items())))
        return 0 if argv else BAD_INPUT
    if name == "--version":
        from .. import __version__

        print(f"boundcalc {__version__}")
        return 0
    if name not in COMMANDS:
        from difflib import get_close_matches

        close = get_close_matches(name, COMMANDS, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"The commands are {', '.join(COMMANDS)}."
        hint = "To check a claim, put `check` before it." if RELATION.search(name) else hint
        raise InputError(f"there is no command {name!r}. {hint}")

    command = import_module(f"{__package__}.{name}")
    parser = _Parser(
        prog=f"boundcalc {name}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.configure(parser)
    add_formats(parser)
    args = parser.parse_intermixed_args([_shield(argument) for argument in arguments])
    result = command.run(args)
    if isinstance(result, int):
        return result
    show(result, args.format)
    return int(result.exit_status)


def _shield(argument: str) -> str:
    """Keep argparse from taking a formula such as -1<x<1 for an option."""
    is_formula = argument.startswith("-") and not argument.startswith("--") and argument not in ("-h", "-o")
    return " " + argument if is_formula else argument
