"""Summaries of the `claims` section."""

import math
from statistics import fmean, median

from .corpus import OTHER


def by_tool(rows):
    tools = {}
    for row in rows:
        tools.setdefault(row["tool"], {})[row["file"], row["case"]] = row
    return tools


def is_right(row):
    return row["verdict"] == row["expect"] and row["seconds"] <= row["limit"]


def mean_time(rows):
    """A miss counts as twice the limit."""
    return fmean(row["seconds"] if is_right(row) else 2 * row["limit"] for row in rows)


def median_ms(rows):
    return 1000 * median([row["seconds"] for row in rows] or [math.nan])


def scores(rows):
    return [score(tool, list(own.values())) for tool, own in by_tool(rows).items()]


def score(tool, rows):
    right = [row for row in rows if is_right(row)]
    return {
        "tool": tool,
        "claims": len(rows),
        **{word: sum(row["verdict"] == word for row in right) for word in ("proved", "refuted")},
        "wrong": sum(row["verdict"] not in (row["expect"], "unknown", "unsupported") for row in rows),
        "crashed": sum("error" in row for row in rows),
        "mean s, a miss twice the limit": mean_time(rows),
        "median ms when right": median_ms(right),
    }


def against_peers(rows):
    """Each peer beside boundcalc, on the claims that both were given."""
    tools, lines = by_tool(rows), []
    ours = tools.pop("boundcalc", {})
    tools.pop(OTHER, None)
    for peer, theirs in tools.items():
        if shared := [key for key in theirs if key in ours]:
            both = [key for key in shared if is_right(ours[key]) and is_right(theirs[key])]
            our_mean, its_mean = (mean_time(tool[key] for key in shared) for tool in (ours, theirs))
            our_median, its_median = (median_ms(tool[key] for key in both) for tool in (ours, theirs))
            line = {
                "peer": peer,
                "claims": len(shared),
                "our mean s": our_mean,
                "its mean / ours": its_mean / our_mean,
            }
            lines.append(
                line | {"both right": len(both), "our median ms": our_median, "its median ms": its_median}
            )
    return lines


def against_checkout(rows):
    """Both versions, on the claims that the other one decides. A lost one counts at its full time."""
    tools = by_tool(rows)
    decided = [key for key, row in tools.get(OTHER, {}).items() if is_right(row)]
    return [
        {
            "tool": tool,
            "claims that the other decides": len(decided),
            "lost": " ".join(key[1] for key in decided if not is_right(tools[tool][key])),
            "total s": sum(tools[tool][key]["seconds"] for key in decided),
            "median ms": median_ms(tools[tool][key] for key in decided),
        }
        for tool in (OTHER, "boundcalc")
        if decided and tool in tools
    ]


def replays(rows):
    rows = [row for row in by_tool(rows).get("boundcalc", {}).values() if "verify" in row]
    if not rows:
        return []
    line = {"certificates": len(rows), "valid": sum(row["valid"] for row in rows)}
    line["faster than the search"] = sum(row["verify"] < row["seconds"] for row in rows)
    times = [1000 * row["verify"] for row in rows]
    return [line | {"median ms": median(times), "longest ms": max(times)}]
