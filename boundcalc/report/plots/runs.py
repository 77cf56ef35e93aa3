"""The band of an experiment's runs, drawn with its bounds."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...experiments.study import Chart

_BAND_COLOURS = ("tab:blue", "tab:cyan")
_LINE_COLOURS = ("tab:red", "tab:orange", "tab:purple", "tab:green", "tab:brown")
_LINE_STYLES = ("-", "--", "-.", ":")


def draw_runs(axes: Any, chart: Chart, title: str) -> None:
    means = []
    for (name, runs), colour in zip(chart.bands.items(), _BAND_COLOURS, strict=False):
        mean = runs.mean(axis=0)
        least, low, high, most = np.quantile(runs, [0, 0.05, 0.95, 1], axis=0)
        if len(runs) > 1:
            axes.fill_between(chart.x, least, most, color=colour, alpha=0.12, linewidth=0)
            axes.fill_between(chart.x, low, high, color=colour, alpha=0.3, linewidth=0)
        label = f"{name}: mean, 90% and all" if len(runs) > 1 else name
        axes.plot(chart.x, mean, color=colour, label=label, marker="o" if len(chart.x) == 1 else "")
        means.append(mean)

    ends, highest = [mean[-1] for mean in means], 0.0
    for place, (name, compute) in enumerate(chart.lines.items()):
        values = compute()
        known = np.isfinite(values)
        style = {"color": _LINE_COLOURS[place % 5], "linestyle": _LINE_STYLES[place % 4]}
        marker = "_" if known.sum() == 1 else ""
        axes.plot(chart.x[known], values[known], marker=marker, label=" " + name.replace("$", r"\$"), **style)
        ends += [end for end in values[known][-1:] if end > 0]
        highest = max(highest, values[known].max(initial=0))

    if chart.x[-1] >= 100 * chart.x[0]:
        axes.set_xscale("log")
    # A loose bound would flatten the runs against the axis.
    if (typical := np.abs(means).max()) > 0 and highest > 4 * typical:
        visible = np.array(means)[np.array(means) > 1e-6 * typical]
        if min(ends) > 0:
            axes.set_yscale("log")
            axes.set_ylim(visible.min(initial=min(ends)) / 2, highest * 2)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label, title=title)
    axes.grid(alpha=0.25)
    axes.legend(fontsize="small", frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=2)
