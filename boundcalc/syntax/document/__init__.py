"""A LaTeX document as TeX would typeset it: files gathered, macros expanded, and nothing run.

>>> document = read_source(r"\\newcommand{\\half}{\\frac12} Let $x > 0$. \\[ \\half x \\le x \\]")
>>> [(formula.environment, formula.text) for formula in document.formulas]
[('', 'x > 0'), ('displaymath', '\\\\frac12x \\\\le x')]
"""

from .pieces import Begin, Directive, Document, End, Heading, Maths, Notice, Piece, Place, Prose
from .structure import read_document, read_source

__all__ = [
    "Begin",
    "Directive",
    "Document",
    "End",
    "Heading",
    "Maths",
    "Notice",
    "Piece",
    "Place",
    "Prose",
    "read_document",
    "read_source",
]
