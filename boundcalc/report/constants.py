"""What `best_constant` found, on screen and in a paper's words."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..solver.constants.best import Best
from ..syntax import Problem
from .claims import compared, definitions, point, sentence, stated
from .model import Fields, Line, Paragraph, Report, Section, Styled, joined, status


@dataclass(frozen=True)
class Shown:
    """The result, with its numbers as they print."""

    problem: Problem
    constant: str
    best: Best
    value: Any
    safe: Any
    fails: Any


def on_screen(shown: Shown) -> Report:
    best, name = shown.best, shown.constant
    rows = definitions(shown.problem)
    if best.status == "solved":
        sharp = "" if name in shown.problem.integers else f"; sharp to {best.digits} digits"
        rows.append((best.find, [compared(name, "=", shown.value), f"  (proved{sharp})"]))
    if best.estimate is not None and best.status != "solved":
        rows.append(
            ("conjecture", [compared(name, "~", f"{best.estimate:.11g}"), Styled("  (numerical)", "warn")])
        )
    if shown.safe is not None and str(shown.safe) != str(shown.value):
        rows.append(("safe", [compared(name, "=", shown.safe), "  (proved)"]))
    if shown.fails is not None:
        rows.append(("fails for", _failure(shown)))
    if best.location:
        rows.append(("attained" if best.attained else "approached", _location(best)))
    if best.reason:
        rows.append(("why", best.reason))
    return Report([status(best.status.upper()), "  ", stated(shown.problem)], [Fields(rows)])


def for_paper(shown: Shown) -> Report:
    if shown.best.status != "solved" or shown.best.safe is None:
        return on_screen(shown)
    claim = sentence(replace(shown.problem, given={**shown.problem.given, shown.constant: shown.best.safe}))
    holds = compared(shown.constant, "=", shown.value)
    sharp: Line = [" This holds for ", holds, ", and fails for ", _failure(shown), "."]
    return Report("", [Section("Lemma", [Paragraph([claim, sharp])], "lemma")])


def _failure(shown: Shown) -> Line:
    witness = shown.best.witness
    return [compared(shown.constant, "=", shown.fails), [" at ", point(witness)] if witness else ""]


def _location(best: Best) -> Line:
    places = [compared(name, "=", f"{x:.6g}") for name, x in best.location.items()]
    return ["near ", joined(places), "  (numerical)"]
