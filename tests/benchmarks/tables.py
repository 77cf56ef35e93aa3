"""Prints rows as tables. Sections with a row for each entry of a corpus are summarised."""

from statistics import fmean, median

from rich import box
from rich.console import Console
from rich.table import Table

from .scores import against_checkout, against_peers, replays, scores


def show(rows):
    console = Console(markup=False, width=None if Console().is_terminal else 160)
    for section in dict.fromkeys(row["section"] for row in rows):
        own = [row for row in rows if row["section"] == section]
        for lines in SUMMARIES.get(section, lambda own: [own])(own):
            if lines:
                console.print(table(section, lines))


def table(title, lines):
    columns = [key for key in dict.fromkeys(key for line in lines for key in line) if key != "section"]
    grid = Table(*columns, title=title, box=box.MARKDOWN)
    for line in lines:
        grid.add_row(*(cell(line.get(column, "")) for column in columns))
    return grid


def cell(value):
    if isinstance(value, float):
        return f"{value:.3g}" if value < 100 else f"{value:,.0f}"
    return f"{value:,}" if type(value) is int else str(value)


def claims(rows):
    with_faults = [row | {"seconds": row.get("with page faults", row["seconds"])} for row in rows]
    counted = (
        [{"fork's page faults": "counted"} | line for line in summary(with_faults)]
        for summary in (scores, against_peers)
    )
    return [scores(rows), against_peers(rows), *counted, against_checkout(rows), replays(rows)]


def inversions(rows):
    times = [row["seconds"] for row in rows]
    line = {"inversions": len(rows), "right": sum(row["right"] for row in rows)}
    line |= {"median s": median(times), "mean s": fmean(times), "longest s": max(times)}
    return [[line], [r for r in rows if not r["right"]]]


def values(rows):
    failed, rows = ([row for row in rows if ("error" in row) is flag] for flag in (True, False))
    line = {f"median {key}": median(row[key] for row in rows) for key in ("seconds", "sympy", "speed-up")}
    twice = sum(row["speed-up"] >= 2 for row in rows)
    return [[{"bounds": len(rows)} | line | {"at least twice as fast": twice}], failed]


SUMMARIES = {
    "claims": claims,
    "inversions": inversions,
    "values": values,
}
