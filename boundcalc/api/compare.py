"""`compare`: where each of two bounds is the smaller, with certified crossovers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..kernel.certificate import Certificate
from ..kernel.claim import Claim
from ..kernel.errors import InputError, Undecided
from ..kernel.terms import Term, any_of, num, rel
from ..numerics.precise import certified, read_digits
from ..report import comparisons
from ..report.model import Line, Report
from ..report.render.text import plain_line
from ..report.sweeps import caption
from ..search import Budget
from ..solver.thresholds.crossings import Stretch, crossovers, stretches
from ..syntax import plain, read_name
from .answers import SolverResult
from .curves import Curve, CurveReader
from .inputs import read_seconds
from .solve import require_scalar

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def compare(
    first: Any,
    second: Any = None,
    over: Any = None,
    *,
    given: Any = None,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    digits: int = 10,
    timeout: float = 10.0,
) -> Comparison:
    """Prove where each of two bounds or formulas is the smaller, as the one free variable `over` varies.

    With no `second`, a bound is compared with its trivial value, which shows where it is vacuous.

    >>> result = compare("n", "8*log(n)", where="n >= 1", integers="n")
    >>> result.crossovers, result.crossover
    ([2, 27], 27)
    """
    reader = CurveReader([] if over is None else [read_name(over)], where, integers, let, given)
    curves = reader.curves([first] if second is None else [first, second])
    return compare_curves(curves, reader.given, digits, timeout)


def compare_curves(
    curves: Sequence[Curve], given: Mapping[str, Any], digits: int, timeout: float, *limits: Term
) -> Comparison:
    """Two curves with each other, or one with its trivial value."""
    seconds, digits = read_seconds(timeout), read_digits(digits)
    claims = []
    for curve in curves:
        if curve.problem is None:
            raise InputError(f"{curve.label} has no formula to prove things about; sweep it instead")
        claims.append(curve.problem.claim)
    other = claims[1].statement if curves[1:] else curves[0].trivial
    if other is None:
        raise InputError(f"{curves[0].label} has no known trivial value: give a second bound or a number")
    hypotheses = tuple(dict.fromkeys(h for claim in claims for h in claim.hypotheses))
    claim = Claim(rel(claims[0].statement, "<", other), hypotheses + limits)
    require_scalar(claim, "compare")
    if len(claim.variables) != 1:
        free = f"{', '.join(claim.variables)} are" if claim.variables else "none is"
        raise InputError(f"a comparison needs exactly one variable without a value, and {free} free")
    (name,) = claim.variables
    claim = replace(claim, integers=frozenset({name}) & (curves[0].integers | curves[-1].integers))
    names = curves[0].name, curves[1].name if curves[1:] else other
    result = Comparison(names, claim, given, digits, vacuous_side="" if curves[1:] else curves[0].side)
    try:
        found, gaps = stretches(claim, name, digits, Budget(seconds))
    except Undecided as error:
        return replace(result, reason=str(error))
    reason = f"the scan found no point for {plain(any_of(gaps))}, but there may be one" if gaps else ""
    return replace(result, stretches=tuple(found), reason=reason)


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(SolverResult):
    """Each of `stretches` has the `order` of the first to the second, and a `judgement` if it is proved."""

    names: tuple[Line, Line]
    claim: Claim
    given: Mapping[str, Any]
    digits: int
    vacuous_side: str = ""  # the side of the first, if the second is its trivial value
    stretches: tuple[Stretch, ...] = ()
    reason: str = ""

    @property
    def variable(self) -> str:
        return self.claim.variables[0]

    @property
    def status(self) -> str:
        """Solved when every stretch is proved and they leave nothing out, and otherwise unknown."""
        return "unknown" if self.reason or not all(s.judgement for s in self.stretches) else "solved"

    @property
    def crossovers(self) -> list[Any]:
        """Each value from which the other one is proved the smaller. A real one is rounded up."""
        starts: list[Term] = [num(after.position) for _, after in crossovers(self.stretches)]
        return [certified(start, self.digits, "up").value for start in starts]

    @property
    def crossover(self) -> Any:
        """The last crossover. None if there is none, or if the status is unknown."""
        return self.crossovers[-1] if self.status == "solved" and self.crossovers else None

    @property
    def certificate(self) -> Certificate | None:
        judgements = tuple(stretch.judgement for stretch in self.stretches if stretch.judgement)
        return Certificate(judgements) if judgements else None

    def plot(self) -> Figure:
        """Both, over a range that takes in the crossovers."""
        from ..report.plots.claims import draw_comparison

        labels = [plain_line(name) for name in self.names]
        return draw_comparison(self.claim, labels, [float(x) for x in self.crossovers], caption(self.given))

    @property
    def exit_status(self) -> int:
        return 0 if self.status == "solved" else 3

    def report(self) -> Report:
        view = comparisons.View(self.names, self.claim, self.digits, self.vacuous_side)
        return view.report(self.stretches, caption(self.given), self.reason, self.status == "solved")

    def record(self) -> Mapping[str, Any]:
        rows = [
            {"order": s.order, "range": s.limits(self.variable), "proved": s.judgement is not None}
            for s in self.stretches
        ]
        names = dict(zip(("first", "second"), map(plain_line, self.names), strict=True))
        return {**names, "status": self.status, "crossovers": self.crossovers, "stretches": rows}
