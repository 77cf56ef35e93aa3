"""Side conditions, and the named formulas that bring them into a problem."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...kernel.lock import exclusive_methods
from ...kernel.terms import Term
from ..values import to_sympy
from ..write.latex import latex
from ..write.plain import plain


@exclusive_methods
@dataclass(frozen=True, repr=False)
class Condition:
    """A relation that must hold, where it comes from (printed, added, user or derived), and why.

    >>> from boundcalc.syntax import parse_formula
    >>> Condition(parse_formula("n >= 1"), "printed", "one sample at least")
    n >= 1  (printed: one sample at least)
    """

    term: Term
    origin: str = "user"
    reason: str = ""

    @property
    def expr(self) -> Any:
        return to_sympy(self.term)

    def __str__(self) -> str:
        return plain(self.term)

    def __repr__(self) -> str:
        return f"{self}  ({self.origin}{': ' if self.reason else ''}{self.reason})"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {latex(self.term)}$"


@dataclass(frozen=True)
class Definition:
    """What a catalogue id or a user's bound stands for in a formula.

    >>> from boundcalc.syntax import parse_term
    >>> Definition(parse_term("1/sqrt(n)"), ("n",), integers=frozenset("n")).parameters
    ('n',)
    """

    term: Term
    parameters: tuple[str, ...]
    conditions: tuple[Condition, ...] = ()
    integers: frozenset[str] = frozenset()
