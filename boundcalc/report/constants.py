"""What `best_constant` found, on screen and in a paper's words."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..kernel.terms import num, var
from ..numerics.precise import certified
from ..solver.constants.answer import ENOUGH_DIGITS, Best
from ..syntax import Problem
from .claims import compared, definitions, equation, point, sentence, stated
from .model import Fields, Line, Paragraph, Report, Section, Styled, joined, status
from .witnesses import Witness


@dataclass(frozen=True)
class Shown:
    """The result, with its numbers as they print."""

    problem: Problem
    constant: str
    best: Best
    holds: Any
    safe: Any
    fails: Any
    other_end: Shown | None


def on_screen(shown: Shown) -> Report:
    best, name = shown.best, shown.constant
    rows = definitions(shown.problem)
    if best.status == "solved":
        unit = "decimal places" if best.touches_zero else "digits"
        sharp = "" if name in shown.problem.integers else f"; sharp to {best.digits} {unit}"
        rows.append((best.find, [compared(name, "=", shown.holds), f"  (proved{sharp})"]))
    elif best.digits >= ENOUGH_DIGITS:
        rows.append(("holds for", [compared(name, "=", shown.holds), "  (proved)"]))
    elif best.estimate is not None:
        estimate = certified(num(best.estimate), 11, real=True).value
        rows.append(("conjecture", [compared(name, "~", estimate), Styled("  (numerical)", "warn")]))
    is_shown = best.status == "solved" or best.digits >= ENOUGH_DIGITS
    if shown.safe is not None and not (is_shown and str(shown.safe) == str(shown.holds)):
        rows.append(("safe", [compared(name, "=", shown.safe), "  (proved)"]))
    if shown.fails is not None:
        rows.append(("fails for", _failure(shown)))
    if best.location:
        rows.append(("attained" if best.attained else "approached", _location(best)))
    if best.also is not None:
        rows.append(
            (
                "holds for" if best.holds is None else "also holds",
                [equation(var(name), best.also), "  (proved)"],
            )
        )
    if other := shown.other_end:
        rows.append(("also holds", [compared(name, "=", other.holds), "  (proved)"]))
        rows.append(("fails for", _failure(other)))
    if best.reason:
        rows.append(("why", best.reason))
    return Report([status(best.status.upper()), "  ", stated(shown.problem)], [Fields(rows)])


def for_paper(shown: Shown) -> Report:
    if shown.best.status != "solved" or shown.best.safe is None:
        return on_screen(shown)
    claim = sentence(replace(shown.problem, given={**shown.problem.given, shown.constant: shown.best.safe}))
    holds = compared(shown.constant, "=", shown.holds)
    beyond = f", and for every {shown.best.find[:-3]}er admissible value."
    sharp: Line = [" This holds for ", holds, ". It fails for ", _failure(shown), beyond]
    return Report("", [Section("Lemma", [Paragraph([claim, sharp])], "lemma")])


def _failure(shown: Shown) -> Line:
    witness, failure = shown.best.witness, shown.best.counterexample
    if failure and failure.inference.startswith("instances."):
        return [compared(shown.constant, "=", shown.fails), " at ", joined(Witness(failure).lines())]
    return [compared(shown.constant, "=", shown.fails), [" at ", point(witness)] if witness else ""]


def _location(best: Best) -> Line:
    places = [compared(name, "=", f"{x:.6g}") for name, x in best.location.items()]
    return ["near ", joined(places), "  (numerical)"]
