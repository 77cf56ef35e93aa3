"""A report laid out in columns of text. Plain and coloured output share this one layout."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from ... import syntax
from ...kernel.terms import Term
from ..model import Block, Fields, Items, Line, Math, Paragraph, Report, Section, Styled, Table, parts, toned

Row: TypeAlias = list[Styled]

WIDTH = 80
_INDENT = 2
_GAP = 2
_NARROWEST_PROSE = 16


def plain(report: Report, width: int = WIDTH) -> str:
    return "\n".join("".join(span.text for span in row).rstrip() for row in layout(report, width))


def plain_line(line: Line) -> str:
    return "".join(span.text for span, _ in _spans(line))


def layout(report: Report, width: int) -> list[Row]:
    title = _wrap(report.title, width, hang=2 * _INDENT)
    if not _length(title[0]):
        return _blocks(report.blocks, width)
    if report.blocks and isinstance(report.blocks[0], Table | Section):
        title.append([])
    return title + _indented(_blocks(report.blocks, width - _INDENT), _INDENT)


def _blocks(blocks: Sequence[Block], width: int) -> list[Row]:
    rows: list[Row] = []
    set_off = False
    for block in blocks:
        stands_apart = isinstance(block, Table | Section)
        if rows and (stands_apart or set_off):
            rows.append([])
        rows += _block(block, width)
        set_off = stands_apart
    return rows


def _block(block: Block, width: int) -> list[Row]:
    match block:
        case Paragraph(line):
            return _wrap(line, width)
        case Fields(rows):
            return _labelled([(toned(label, "dim"), line) for label, line in rows], width, _GAP)
        case Items(lines, labels):
            return _labelled(list(zip(labels or "-" * len(lines), lines, strict=True)), width, 1)
        case Table():
            return _table(block, width)
        case Section(title, blocks):
            heading = _wrap(toned(title, "strong"), width, hang=2 * _INDENT)
            return heading + _indented(_blocks(blocks, width - _INDENT), _INDENT)


def _labelled(rows: Sequence[tuple[Line, Line]], width: int, gap: int) -> list[Row]:
    label_width = max((len(plain_line(label)) for label, _ in rows), default=0)
    widths = [label_width, max(width - label_width - gap, _NARROWEST_PROSE)]
    return [row for cells in rows for row in _side_by_side(cells, widths, "ll", gap)]


def _table(table: Table, width: int) -> list[Row]:
    headed = any(table.columns)
    rows = [[Styled(name, "dim") for name in table.columns], *table.rows] if headed else table.rows
    columns = [[plain_line(cell) for cell in column] for column in zip(*rows, strict=True)]
    widths = [max(map(len, column)) for column in columns]
    longest_words = [max(map(len, " ".join(column).split()), default=0) for column in columns]
    for _ in range(sum(widths) + _GAP * (len(widths) - 1) - width):
        can_shrink = [i for i, word in enumerate(longest_words) if widths[i] > max(word, _NARROWEST_PROSE)]
        if not can_shrink:
            break
        widths[max(can_shrink, key=widths.__getitem__)] -= 1
    return [row for cells in rows for row in _side_by_side(cells, widths, table.alignment, _GAP)]


def _side_by_side(cells: Sequence[Line], widths: Sequence[int], align: str, gap: int) -> Iterator[Row]:
    wrapped = [_wrap(cell, width) for cell, width in zip(cells, widths, strict=True)]
    for index in range(max(map(len, wrapped))):
        row: Row = []
        for cell, width, side in zip(wrapped, widths, align, strict=True):
            spans = cell[index] if index < len(cell) else []
            padding = Styled(" " * (width - _length(spans)))
            row += [padding, *spans] if side == "r" else [*spans, padding]
            row.append(Styled(" " * gap))
        yield _trimmed(row)


def _wrap(line: Line, width: int, hang: int = 0) -> list[Row]:
    """Break at spaces only, and not inside a formula that fits a row: both are there to be copied."""
    rows: list[Row] = [[]]
    used = 0
    for space, word in _words(line, width - hang):
        length = _length(word)
        if rows[-1] and used + len(space) + length > width:
            rows.append([])
            used, space = 0, " " * hang
        rows[-1] += [Styled(space), *word]
        used += len(space) + length
    return rows


def _words(line: Line, width: int) -> Iterator[tuple[str, Row]]:
    """Each run that must stay on one row, with the spaces before it."""
    space = ""
    word: Row = []
    for span, whole in _spans(line):
        # Indented code is an excerpt or the marks under one, and must stay aligned.
        unbroken = whole and (len(span.text) < width or span.text.startswith("  "))
        for piece in [span.text] if unbroken else re.findall(" +|[^ ]+", span.text):
            if piece.strip(" "):
                word.append(Styled(piece, span.tone))
            elif word:
                yield space, word
                space, word = piece, []
            else:
                space += piece
    if word:
        yield space, word


def _spans(line: Line) -> Iterator[tuple[Styled, bool]]:
    for part in parts(line):
        if isinstance(part, Term):
            yield Styled(syntax.plain(part)), True
        elif isinstance(part, Math):
            yield Styled(part.plain), True
        else:
            yield part, part.tone == "code"


def _length(row: Row) -> int:
    return sum(len(span.text) for span in row)


def _trimmed(row: Row) -> Row:
    while row and not row[-1].text.strip():
        row.pop()
    return row


def _indented(rows: list[Row], depth: int) -> list[Row]:
    return [[Styled(" " * depth), *row] if row else row for row in rows]
