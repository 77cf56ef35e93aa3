"""A report as Markdown with typeset formulas, which is also what a notebook shows."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..model import (
    Block,
    Fields,
    Items,
    Line,
    Paragraph,
    Report,
    Section,
    Styled,
    Table,
    toned,
)
from .latex import runs

# MathJax reads the page after the Markdown is rendered; only an element boundary hides a delimiter from it.
_ESCAPES = str.maketrans(
    {c: "\\" + c for c in "`*_[]|#~"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": r"<span>\$</span>", "\\": r"<span>\\</span>"}
)
_LIST_MARK = re.compile(r"^(\d*)([-+.)])(?= )")


def markdown(report: Report) -> str:
    return _blocks([Paragraph(report.title), *report.blocks], level=4)


def markdown_line(line: Line) -> str:
    text = "".join(_text(run) if isinstance(run, Styled) else _math(run) for run in runs(line))
    return _LIST_MARK.sub(r"\1\\\2", text.strip())


def _math(source: str) -> str:
    if source.count(r"\frac") > 1:  # nested fractions are too small to read at text size
        source = rf"\displaystyle {source}"
    # A bar would end a table cell, and an angle bracket could open a tag.
    for sign, name in ((r"\|", r"\Vert "), ("|", r"\vert "), ("<", r"\lt "), (">", r"\gt ")):
        source = source.replace(sign, name)
    return f"${' '.join(source.split())}$"


def _text(part: Styled) -> str:
    if part.tone == "code" and part.text and not set(part.text) & set("`|"):
        return f"`{part.text}`"
    text = part.text.translate(_ESCAPES)
    if part.tone in ("good", "bad", "warn", "strong") and text.strip():
        return text.replace(text.strip(), f"**{text.strip()}**", 1)
    return text


def _blocks(blocks: Sequence[Block], level: int) -> str:
    return "\n\n".join(filter(None, (_block(block, level) for block in blocks)))


def _block(block: Block, level: int) -> str:
    match block:
        case Paragraph(line):
            return markdown_line(line)
        case Fields():
            items = ([[toned(label, "strong"), " ", first], *rest] for label, (first, *rest) in block.groups)
            return "\n".join("- " + "  \n  ".join(map(markdown_line, item)) for item in items)
        case Items(lines, ()):
            return "\n".join(f"- {markdown_line(line)}" for line in lines)
        case Items(lines, labels):
            return "\n\n".join(markdown_line([a, " ", b]) for a, b in zip(labels, lines, strict=True))
        case Table(columns, rows):
            head, *body = ([markdown_line(cell) for cell in row] for row in [columns, *rows])
            rule = ["--:" if side == "r" else ":--" for side in block.alignment]
            return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])
        case Section(title, blocks):
            return f"{'#' * level} {markdown_line(title)}\n\n{_blocks(blocks, min(level + 1, 6))}"
    raise TypeError(f"not a block: {block!r}")
