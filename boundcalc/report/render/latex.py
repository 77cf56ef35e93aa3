"""A report as LaTeX for a paper. It needs the packages in `PREAMBLE` and nothing else."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from ... import syntax
from ...kernel.terms import Term
from ..model import Block, Fields, Items, Line, Math, Paragraph, Report, Section, Styled, Table, parts
from .text import plain_line

PREAMBLE = r"""\documentclass{article}
\usepackage[margin=1in]{geometry}
\usepackage{amsmath, amssymb, amsthm}
\newtheorem{lemma}{Lemma}
\sloppy
"""

_ESCAPES = {c: "\\" + c for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "[": "{[}",  # or it would be an optional argument after \\ and \item
    "]": "{]}",
    "*": "{*}",
}
_SYMBOLS = {"≤": "le", "≥": "ge", "≠": "ne", "∞": "infty", "∈": "in", "≈": "approx", "√": "surd"}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi "
    "chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_SYMBOLS |= dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK.split(), strict=True))
_ESCAPES |= {c: rf"\ensuremath{{\{name}}}" for c, name in _SYMBOLS.items()} | {"−": r"\ensuremath{-}"}
# What pdflatex sets with no further package: these characters, and Latin letters with these accents.
_KNOWN = frozenset("ßæÆœŒøØłŁ§°±×·–—‘’“”…")
_ACCENTS = frozenset("\u0300\u0301\u0302\u0303\u0308\u0327\u030a\u030c")
_FONTS = {"good": "textbf", "bad": "textbf", "warn": "textbf", "strong": "textbf", "code": "texttt"}
_COLUMN_LENGTH = 46  # characters that fit across one column of a two-column paper
_SMALL_COLUMN_LENGTH = 56  # the same, in the smallest type that is used
_ROWS_TOGETHER = 30  # a tabular cannot break across pages, so a longer table comes in parts


def latex(report: Report, *, standalone: bool = False) -> str:
    body = _blocks([Paragraph(report.title), *report.blocks])
    return f"{PREAMBLE}\\begin{{document}}\n{body}\n\\end{{document}}" if standalone else body


def latex_line(line: Line) -> str:
    return "".join(_text(run) if isinstance(run, Styled) else f"${run}$" for run in runs(line))


def runs(line: Line) -> Iterator[Styled | str]:
    """The line's text, and the LaTeX of each unbroken run of formulas: two dollar signs must not meet."""
    shown = (part for part in parts(line) if not isinstance(part, Styled) or part.text)
    for is_text, group in groupby(shown, lambda part: isinstance(part, Styled)):
        pieces = [
            syntax.latex(p) if isinstance(p, Term) else p.latex if isinstance(p, Math) else p for p in group
        ]
        yield from pieces if is_text else [" ".join(map(str, pieces))]


def _text(part: Styled) -> str:
    text = "".join(map(_character, unicodedata.normalize("NFC", part.text))).replace("--", "-{}-")
    return rf"\{_FONTS[part.tone]}{{{text}}}" if part.tone in _FONTS else text


def _character(c: str) -> str:
    letter, *marks = list(unicodedata.normalize("NFD", c))
    if c in _ESCAPES or c in _KNOWN or (letter.isascii() and c < "\u0180" and _ACCENTS.issuperset(marks)):
        return _ESCAPES.get(c, c)
    return f"{{[}}U+{ord(c):04X}{{]}}"


def _blocks(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def _block(block: Block) -> str:
    match block:
        case Paragraph(line):
            text = latex_line(line)
            return text and r"\noindent " + text
        case Fields():
            return _list("description", block.groups)
        case Items(lines, labels):
            return _list("itemize", zip_longest(labels, ([line] for line in lines)))
        case Table():
            return _table(block)
        case Section(title, blocks, ""):
            return f"\\subsubsection*{{{latex_line(title)}}}\n{_blocks(blocks)}"
        case Section(_, blocks, environment):
            return _environment(environment, _blocks(blocks).removeprefix(r"\noindent "))


def _list(kind: str, groups: Iterable[tuple[Line | None, list[Line]]]) -> str:
    items = []
    for label, lines in groups:
        mark = "" if label is None else f"[{{{latex_line(label)}}}]"
        items.append(rf"\item{mark} " + "\\newline\n".join(map(latex_line, lines)))
    return _environment(kind, "\n".join(items)) if items else ""


def _table(table: Table) -> str:
    """Plain tabulars, since longtable fails in two columns and a float would drift from its text."""
    return "\n".join(map(_tabulars, _narrow_parts(table)))


def _narrow_parts(table: Table) -> Iterator[Table]:
    """A table that is too wide even in small type comes in parts, each with its first column."""
    _, least = _lengths(table)
    groups = [[0]]
    for place in range(1, len(least)):
        if groups[-1][1:] and sum(least[i] for i in [*groups[-1], place]) > _SMALL_COLUMN_LENGTH:
            groups.append([0])
        groups[-1].append(place)
    for group in groups:
        rows = [[row[i] for i in group] for row in table.rows]
        yield Table([table.columns[i] for i in group], rows, "".join(table.alignment[i] for i in group))


def _lengths(table: Table) -> tuple[list[int], list[int]]:
    """The room that each column needs on one line, and when it is wrapped."""
    texts = [list(map(plain_line, column)) for column in zip(table.columns, *table.rows, strict=True)]
    full = [max(map(len, column)) + 2 for column in texts]
    return full, [max(map(len, " ".join(column).split()), default=0) + 2 for column in texts]


def _tabulars(table: Table) -> str:
    size, columns = _table_layout(table)
    # Justified text looks poor in a narrow cell, and \raggedright takes over the \\ that ends a row.
    ragged, end = (r"\raggedright ", r" \tabularnewline") if "p" in columns else ("", r" \\")
    rows = [table.columns, *table.rows]
    head, *body = (" & ".join(ragged + latex_line(cell) for cell in row) + end for row in rows)
    pieces = []
    for start in range(0, max(len(body), 1), _ROWS_TOGETHER):
        lines = [head, r"\hline"] if any(table.columns) else []
        lines += body[start : start + _ROWS_TOGETHER]
        tabular = "\n".join([rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}", *lines, r"\end{tabular}"])
        pieces.append(_environment("center", size + tabular))
    return "\n".join(pieces)


def _table_layout(table: Table) -> tuple[str, str]:
    """The type size and the column specification with which a table fits a narrow page.

    Each column gets room for its longest word, and those that can wrap share what is left.
    """
    full, least = _lengths(table)
    if sum(full) <= _COLUMN_LENGTH:
        return "", table.alignment
    size = r"\small" if sum(least) <= _COLUMN_LENGTH else r"\scriptsize"
    size += "\\setlength{\\tabcolsep}{3pt}\n"
    if least == full:
        return size, table.alignment
    spare = max(_COLUMN_LENGTH - sum(least), 0) / (sum(full) - sum(least))
    widths = [low + spare * (high - low) for low, high in zip(least, full, strict=True)]
    shares = (width / sum(widths) for width in widths)
    return size, "".join(rf"p{{\dimexpr{share:.3f}\linewidth-2\tabcolsep\relax}}" for share in shares)


def _environment(name: str, body: str) -> str:
    return f"\\begin{{{name}}}\n{body}\n\\end{{{name}}}"
