"""Chooses the point and the axes for a picture of a checked claim."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..kernel.errors import InputError
from ..kernel.terms import make
from ..numerics.batch import Floats
from ..report.plots.claims import draw_claim
from ..report.render.text import plain_line
from ..report.verdicts import headline
from ..search import Outcome
from ..syntax import Problem, match_name
from ..syntax.elaborate.lets import assignments, listed
from .curves import require_numbers
from .ranges import PLOT_POINTS, read_float, read_range

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot_claim(problem: Problem, outcome: Outcome, over: Any) -> Figure:
    claim = problem.claim
    if not claim.variables:
        raise InputError("there is nothing to draw: the claim has no variable")
    require_numbers(make("and", claim.statement, *claim.hypotheses), "drawn")
    if claim.random or claim.vectors:
        raise InputError("a claim about random variables or vectors cannot be drawn: its sides are no curves")
    ranges: dict[str, Floats | None] = {}
    for item in listed(over):
        is_name = isinstance(item, str) and "=" not in item
        for key, values in [(item, None)] if is_name else assignments(item, "over"):
            name = match_name(key, claim.variables, "a variable of the claim")
            whole = name in claim.integers
            ranges[name] = (
                None if is_name else read_range(name, values, whole=whole, count=PLOT_POINTS).astype(float)
            )
    if len(ranges) > 2:
        raise InputError("a plot takes one range or two")
    heading = plain_line(headline(outcome.verdict, problem))
    if not claim.theories:
        return draw_claim(problem, heading, _centre(outcome), ranges, outcome.verdict)
    # Each point is dear, so no range is searched for; and the evidence may hold no point to mark.
    name, *others = claim.variables
    if others or (values := ranges.get(name)) is None:
        raise InputError(
            "a claim with a product, an integral or a limit is drawn along one variable: "
            f"give a range such as {name}=1..10" + ", and a number for each other variable" * bool(others)
        )
    verdict = "proved" if outcome.verdict == "proved" else "unknown"
    return draw_claim(problem, heading, {name: float(values[0])}, ranges, verdict)


def _centre(outcome: Outcome) -> dict[str, float]:
    """The witness, or else some admissible point."""
    if outcome.judgement is None or outcome.verdict == "vacuous":
        if outcome.closest is None:
            raise InputError("there is nothing to draw: no point was found that meets the hypotheses")
        return dict(outcome.closest[1])
    try:
        return {name: read_float(value) for name, value in outcome.judgement.point.items()}
    except InputError as error:
        raise InputError(f"cannot draw the point found: {error}") from None
