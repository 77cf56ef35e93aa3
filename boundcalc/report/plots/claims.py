"""Pictures of a claim: both sides, and the region in which it fails."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...kernel.claim import Claim
from ...kernel.errors import InputError
from ...kernel.terms import RELATIONS, TRUE, Term
from ...numerics.mended import Mender
from ...numerics.slices import MENDING_SECONDS, Floats, regions, window, window_around
from ...syntax import Problem, plain
from .figures import new_figure
from .sweeps import axis_scale, drawable, legend_text, scale, set_scales, title

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FAILS, _FAILING_REGION, _HOLDS = "tab:red", "#ec9d9e", "#dbe9f6"
_MAP_POINTS = 300


def draw_claim(
    problem: Problem,
    heading: str,
    point: Mapping[str, float],
    ranges: Mapping[str, Floats | None],
    verdict: str,
) -> Figure:
    """Slices through `point`, which is marked if it is a witness. `ranges` are the user's axes."""
    marked = verdict in ("refuted", "undefined")
    # What is proved fails nowhere, so no point of it needs testing.
    claim = replace(problem.claim, statement=TRUE) if verdict == "proved" else problem.claim
    variables = problem.claim.variables
    windows = {name: window(claim, point, name) for name in variables if ranges.get(name) is None}
    windows |= {name: values for name, values in ranges.items() if values is not None}
    interest = {
        n: (n in problem.claim.statement.free, _balance(claim, point, n, windows[n])) for n in variables
    }
    by_interest = sorted(interest, key=interest.__getitem__, reverse=True)
    names = [name for name in dict.fromkeys([*ranges, *by_interest]) if len(windows[name]) > 1][:2]
    if not names:
        raise InputError("there is nothing to draw: no variable can move alone from the point found")

    figure: Figure = new_figure(width=6.4 if len(names) == 1 else 10.5, height=5.2)
    layout = [["sides", "map"][: len(names)], ["gap", "map"][: len(names)]]
    panels: Any = figure.subplot_mosaic(layout, height_ratios=[2, 1])  # type: ignore[arg-type]
    _slice(panels["sides"], panels["gap"], problem, claim, point, names[0], windows[names[0]], marked)
    if names[1:]:
        _map(panels["map"], claim, point, {name: windows[name] for name in names}, marked)
    figure.suptitle(title(heading), fontsize="medium")
    return figure


def draw_comparison(claim: Claim, labels: Sequence[str], crossovers: Sequence[float], caption: str) -> Figure:
    (name,) = claim.variables
    x = window_around(claim, crossovers)
    if not x.size:
        raise InputError("there is nothing to draw within the range of floats")
    figure: Figure = new_figure()
    axes = figure.subplots()
    _sides(axes, claim.statement.args, labels, {name: x}, name, regions(claim, {name: x})[0])
    mark_crossovers(axes, name, crossovers)
    axes.set(xlabel=name)
    figure.suptitle(title(caption, "curves in floating point"), fontsize="medium")
    return figure


def mark_crossovers(axes: Any, name: str, crossovers: Sequence[float]) -> None:
    for value in crossovers:
        axes.axvline(value, color="0.4", linewidth=0.9, label=f"certified crossover, {name} = {value:.7g}")
    axes.legend(fontsize="small")


def _balance(claim: Claim, point: Mapping[str, float], name: str, values: Floats) -> float:
    """A good axis shows the claim both holding and failing."""
    admissible, failing = regions(claim, {**point, name: values})
    return float(min(failing.mean(), (admissible & ~failing).mean()))


def _slice(
    top: Any,
    bottom: Any,
    problem: Problem,
    claim: Claim,
    point: Mapping[str, float],
    name: str,
    x: Floats,
    marked: bool,
) -> None:
    """The sides of the problem's statement, shaded where `claim` fails."""
    from matplotlib.patches import StepPatch

    margin = np.ptp(x) / len(x)
    x = np.unique([*x, point[name]]) if x.min() - margin <= point[name] <= x.max() + margin else x
    values = {other: np.full(x.shape, value) for other, value in point.items()} | {name: x}
    admissible, failing = regions(claim, values)
    at_point = {other: np.array([value]) for other, value in point.items()}
    relations = zip(_relations(problem.claim.statement), _relations(problem.statement), strict=True)
    relation, written = min(
        relations, key=lambda pair: bool(Mender(MENDING_SECONDS).truth(pair[0], at_point)[0].all())
    )
    bottom.sharex(top)  # before either has a scale or limits of its own
    _sides(top, relation.args, list(map(plain, written.args)), values, name, admissible)

    difference = _curve(relation.args[0] - relation.args[1], values, admissible)
    bottom.plot(x, difference, color="0.2", marker="." if len(x) <= 60 else "")
    bottom.axhline(0, color="0.6", linewidth=0.8)
    gap = np.nan_to_num(np.abs(difference))
    if 0 < (depth := gap[failing].max(initial=0)) < gap.max() / 20:  # too slight to see at full scale
        bottom.set_ylim(-5 * depth, 5 * depth)
    for axes in (top, bottom):
        if failing.any():
            shading: Any = {"color": _FAILS, "alpha": 0.15, "linewidth": 0, "label": "fails"}
            edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
            axes.add_artist(StepPatch(failing, edges, transform=axes.get_xaxis_transform(), **shading))
        if marked and point[name] in x:
            axes.axvline(point[name], color=_FAILS, linewidth=1, linestyle="--", label="certified witness")
    bottom.set(xlabel=name, ylabel="left - right")
    top.tick_params(labelbottom=False)
    top.legend(fontsize="small")
    top.set_title(_fixed(point, [name]), fontsize="small")


def _relations(formula: Term) -> list[Term]:
    return [formula] if formula.op in RELATIONS else [r for part in formula.args for r in _relations(part)]


def _sides(
    axes: Any,
    sides: Sequence[Term],
    labels: Sequence[str],
    values: Mapping[str, Floats],
    name: str,
    shown: Any,
) -> None:
    x = values[name]
    curves = [_curve(side, values, shown) for side in sides]
    for y, label, dashes in zip(curves, labels, ("-", "--"), strict=True):
        axes.plot(x, y, linestyle=dashes, marker="." if len(x) <= 60 else "", label=legend_text(label))
    set_scales(axes, axis_scale(x), scale(*curves) if axis_scale(x) == "log" else "linear")
    axes.grid(alpha=0.25)


def _curve(term: Term, values: Mapping[str, Floats], shown: Any) -> Floats:
    found = Mender(MENDING_SECONDS).values(term, values, shown).numbers
    return drawable(np.where(shown, found, np.nan))


def _map(
    axes: Any, claim: Claim, point: Mapping[str, float], ranges: Mapping[str, Floats], marked: bool
) -> None:
    from matplotlib.colors import ListedColormap

    x_name, y_name = ranges
    x, y = np.meshgrid(*(values[:: 1 + len(values) // _MAP_POINTS] for values in ranges.values()))
    admissible, failing = regions(claim, {**point, x_name: x, y_name: y})
    colours = ListedColormap([_HOLDS, _FAILING_REGION])
    axes.pcolormesh(
        x, y, np.ma.array(failing, mask=~admissible), cmap=colours, vmin=0, vmax=1, rasterized=True
    )
    if marked:
        axes.plot(point[x_name], point[y_name], "x", color="black", clip_on=False)
    axes.set(xlabel=x_name, ylabel=y_name)
    set_scales(axes, axis_scale(x), axis_scale(y))
    axes.set(xlim=(x.min(), x.max()), ylim=(y.min(), y.max()))
    key = "red: fails; blue: holds; white: outside the hypotheses"
    axes.set_title("\n".join(filter(None, [key, _fixed(point, list(ranges))])), fontsize="small")


def _fixed(point: Mapping[str, float], moving: Sequence[str]) -> str:
    fixed = ", ".join(f"{name} = {value:.6g}" for name, value in point.items() if name not in moving)
    return title(fixed and f"at {fixed}")
