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
\usepackage{amsmath, amssymb, amsthm, longtable}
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
_ROW_LENGTH = 90  # characters that fit across the page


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
    rows = [table.columns, *table.rows]
    lengths = [max(len(plain_line(cell)) for cell in column) + 3 for column in zip(*rows, strict=True)]
    columns = table.alignment
    if sum(lengths) > _ROW_LENGTH:
        shares = [min(length, _ROW_LENGTH // 2) for length in lengths]
        columns = "".join(rf"p{{\dimexpr{n / sum(shares):.3f}\linewidth-2\tabcolsep\relax}}" for n in shares)
    head, *body = (" & ".join(map(latex_line, row)) + r" \\" for row in rows)
    lines = [head, r"\hline", *body] if any(table.columns) else body
    return "\n".join([rf"\begin{{longtable}}{{{columns}}}", *lines, r"\end{longtable}"])


def _environment(name: str, body: str) -> str:
    return f"\\begin{{{name}}}\n{body}\n\\end{{{name}}}"
