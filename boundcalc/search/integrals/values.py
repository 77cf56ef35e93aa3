"""The value of a term with integrals, series, products or limits, for `evaluate`."""

from __future__ import annotations

from contextlib import suppress
from itertools import chain

from ...kernel.asymptotics.setting import Setting
from ...kernel.claim import Claim
from ...kernel.errors import InputError
from ...kernel.integration.ranges import Range
from ...kernel.terms import INF, Term, rel, replace
from ...syntax import plain
from ..budget import Budget, OutOfBudget
from ..reducing import FAILURES
from .closed import find_fault
from .deciding import exact_moves, from_sympy
from .series import standard_moves
from .steps import carried_out, totals

_WORK = 1500


def refuse_faults(term: Term) -> None:
    """Raises `InputError` if an integral or a series in a term is seen to have no value."""
    for node in totals(Claim(rel(term, "==", term))):
        if fault := find_fault(node):
            point, side, kind = fault
            way = "" if point in (INF, -INF) else " from above" if side > 0 else " from below"
            cause = (
                f"{plain(node)} diverges"
                if kind == "diverges"
                else f"{plain(node.args[0])} has no real value"
            )
            raise InputError(f"{cause} as {plain(node.args[1])} tends to {plain(point)}{way}")


def in_closed_form(term: Term, seconds: float) -> Term:
    """With a proved value for each integral or series that has one. Balls cannot show that one is 0."""
    budget, values = Budget(seconds, _WORK), {}
    for node in totals(Claim(rel(term, "==", term))):
        with suppress(OutOfBudget, *FAILURES):
            on = Range(Setting(Claim(rel(node, "==", node))), node)
            moves = standard_moves(on) if node.op == "sum" else chain(exact_moves(on), from_sympy(on, budget))
            for move in moves:
                found = carried_out(on, move, budget)
                if found and found.verdict == "proved":
                    values[node] = found.cites[0].claim.statement.args[0]
                    break
    return replace(term, values)
