"""A comparison of two bounds, stretch by stretch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..kernel.claim import Claim, is_whole
from ..kernel.terms import num, var
from ..numerics.precise import certified
from ..solver.thresholds.crossings import End, Stretch, crossovers
from .claims import labelled
from .enclosures import decimal, interval
from .model import Fields, Line, Math, Report, Styled, joined, status

_AT_MOST = Math(" <= ", r"\le")
_BELOW = Math(" < ", "<")
_AT_LEAST = Math(" >= ", r"\ge")
_ABOVE = Math(" > ", ">")
_EQUALS = Math(" = ", "=")


@dataclass(frozen=True)
class View:
    names: tuple[Line, Line]
    claim: Claim
    digits: int
    vacuous_side: str

    def report(self, stretches: Sequence[Stretch], given: str, reason: str, proved: bool) -> Report:
        against = " against its trivial value " if self.vacuous_side else "  against  "
        title: Line = [status("PROVED" if proved else "UNKNOWN"), "  ", self.names[0], against, self.names[1]]
        setting = [*self.claim.hypotheses, *(is_whole(var(name)) for name in self.claim.integers)]
        rows = labelled("given", [given] if given else [])
        rows += labelled("assuming", [joined(setting)] if setting else [])
        rows += labelled("for", map(self._finding, stretches))
        rows += labelled("crossover", [self._crossover(*ends) for ends in crossovers(stretches)])
        return Report(title, [Fields(rows + labelled("because", [reason] if reason else []))])

    def _finding(self, stretch: Stretch) -> Line:
        doubt = "" if stretch.judgement else Styled("  (suggested by a scan, not proved)", "warn")
        if self.vacuous_side:
            informative = stretch.order == ("<" if self.vacuous_side == "upper" else ">")
            finding: Line = "it says more" if informative else Styled("it is vacuous", "warn")
        elif stretch.order == "==":
            finding = "they are equal"
        else:
            finding = [self.names[stretch.order == ">"], " is smaller"]
        return [self._range(stretch.low, stretch.high), ": ", finding, doubt]

    def _range(self, low: End | None, high: End | None) -> Line:
        x = var(self.claim.variables[0])
        if low and high and low.position == high.position:
            return [x, _EQUALS, self._number(low)]
        if low and not high:
            return [x, _AT_LEAST if low.included else _ABOVE, self._number(low)]
        above = [self._number(low), _AT_MOST if low.included else _BELOW] if low else []
        below = [_AT_MOST if high.included else _BELOW, self._number(high)] if high else []
        return [above, x, below] if high else ["every admissible ", x]

    def _crossover(self, before: End, after: End) -> Line:
        x = var(self.claim.variables[0])
        if before.position == after.position:
            return [x, _EQUALS, self._number(after)]
        if self.claim.integers:
            return ["between ", x, _EQUALS, self._number(before), " and ", self._number(after)]
        return [x, " ", interval(self._decimal(before), self._decimal(after))]

    def _number(self, end: End) -> Line:
        return num(end.position) if end.exact else decimal(self._decimal(end))

    def _decimal(self, end: End) -> str:
        return str(certified(num(end.position), self.digits, real=True).value)
