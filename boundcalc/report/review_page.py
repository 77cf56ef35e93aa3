"""A review as one page that needs nothing else. It has no script: the filters are checkboxes and CSS."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING

from ..paper.review.findings import STANDINGS
from .model import Fields, Line
from .render.html import html_line, typeset
from .review import evidence

if TYPE_CHECKING:
    from ..paper.review.findings import Step
    from ..syntax.document import Notice

_MEANINGS = {
    "proved": "follows from the hypotheses and definitions that were found",
    "conditional": "proved after adding ordinary signs or ranges",
    "suspect": "probably an error: it has a certified counterexample",
    "relies": "needs a fact from outside",
    "assumed": "a definition, an assumption, or the statement of a result",
    "unknown": "read, but not decided",
    "unread": "not understood",
}
_HUES = {"proved": 140, "conditional": 95, "suspect": 0, "relies": 215, "unknown": 40, "unread": 285}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }
body { max-width: 64rem; margin: 0 auto; padding: 0 1rem 4rem }
h1 { font-size: 1.4rem; overflow-wrap: anywhere }
h2 { font-size: 1.05rem; margin-top: 2rem; overflow-wrap: anywhere }
nav { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap;
  gap: .4rem; padding: .6rem 0; background: Canvas }
[data-standing] { --mark: hsl(var(--hue, 0) var(--colour, 0%) 45%);
  --tint: hsl(var(--hue, 0) var(--colour, 0%) 50% / .12) }
label { padding: .2rem .6rem; border-radius: .3rem; background: var(--tint);
  cursor: pointer; white-space: nowrap }
details { margin: .4rem 0; border-left: .25rem solid var(--mark); padding: .3rem .7rem }
details[open] { background: var(--tint) }
summary { display: grid; grid-template-columns: 6.5rem 1fr; gap: .7rem; align-items: center; cursor: pointer }
summary b { display: block; color: var(--mark) } summary small, dt, .dim { opacity: .7 }
summary > div, dd { min-width: 0; overflow: auto hidden; padding: .3rem 0 }
dl { display: grid; grid-template-columns: 6.5rem 1fr; gap: 0 .7rem; margin: .4rem 0; align-items: baseline }
dd { grid-column: 2; margin: 0 } code, .code { font-family: ui-monospace, monospace; overflow-wrap: anywhere }
math { font-size: 1.1em; font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math }
"""


def page(title: str, steps: Sequence[Step], notices: Sequence[Notice], summary: Line) -> str:
    tally = Counter(step.finding.standing for step in steps)
    filters = "".join(
        f'<label data-standing="{name}" title="{_MEANINGS[name]}">'
        f'<input type="checkbox" id="{name}" checked> {tally[name]} {name}</label>'
        for name in STANDINGS
    )
    rules = [f"[data-standing={name}] {{ --hue: {hue}; --colour: 65% }}" for name, hue in _HUES.items()]
    rules += [
        f"body:has(#{name}:not(:checked)) details[data-standing={name}] {{ display: none }}"
        for name in STANDINGS
    ]
    suspects = [step for step in steps if step.finding.standing == "suspect"]
    body = ["<h2>Suspects</h2>", *(_step(step, str(step.place)) for step in suspects)] if suspects else []
    for file, group in groupby((s for s in steps if s.finding.standing != "suspect"), lambda s: s.place.file):
        body += [f"<h2>{escape(file)}</h2>", *(_step(step, f"line {step.place.line}") for step in group)]
    if notices:
        body += ["<h2>Left out</h2>", *(f"<p>{escape(f'{n.place}: {n.message}')}</p>" for n in notices)]
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>Review of {escape(title)}</title><style>{_STYLE}{' '.join(rules)}</style></head><body>",
            f"<h1>Review of {escape(title)}</h1>",
            f"<p>{html_line(summary)}. Open a step to see its evidence.</p>",
            f"<nav>{filters}</nav>",
            *body,
            "</body></html>\n",
        ]
    )


def _step(step: Step, place: str) -> str:
    standing, statement = step.finding.standing, step.finding.statement
    rows = Fields([*([("read as", statement)] if statement else []), *evidence(step)]).groups
    items = "".join(
        f"<dt>{html_line(label)}</dt>" + "".join(f"<dd>{html_line(line)}</dd>" for line in lines)
        for label, lines in rows
    )
    is_suspect = standing == "suspect"
    where = f"<dt>at</dt><dd><code>{escape(place)}</code></dd>" if is_suspect else ""
    return (
        f'<details data-standing="{standing}"{" open" * is_suspect}><summary>'
        f"<span><b>{standing}</b><small>line {step.place.line}</small></span>"
        f"<div>{typeset(step.written, step.written, display=True)}</div></summary>"
        f"<dl>{where}{items}</dl></details>"
    )
