"""Whatever a user hands over as a formula, a number or a name."""

from __future__ import annotations

import math
import numbers
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from typing import Any

from flint import arb, fmpq, fmpz

from ..kernel.errors import InputError
from ..kernel.lock import exclusive_methods
from ..kernel.terms import PI, E, Term, num
from .elaborate.formulas import require_term
from .elaborate.names import twin_key
from .elaborate.reading import parse_any, parse_name
from .limits import MAX_EXPONENT
from .numerals import binary_value, decimal_value
from .write.latex import latex
from .write.plain import plain


def to_sympy(term: Term) -> Any:
    """The sympy form of a term, left unevaluated wherever sympy would lose part of the domain.

    >>> to_sympy(parse_any("2*x/x")), to_sympy(parse_any("x + x"))
    ((2*x)/x, 2*x)
    """
    from .write import symbolic

    return symbolic.to_sympy(term)


def from_sympy(expr: Any) -> Term:
    """The term for a sympy expression or relation.

    >>> import sympy
    >>> plain(from_sympy(sympy.sqrt(sympy.Symbol("n")) / 2))
    'sqrt(n)/2'
    """
    from .write import from_symbolic

    return from_symbolic.from_sympy(expr)


def is_sympy(value: object) -> bool:
    return "sympy" in sys.modules and isinstance(value, sys.modules["sympy"].Basic)


@exclusive_methods
@dataclass(frozen=True, eq=False, repr=False)
class Formula:
    r"""A term or relation. `str()` is plain syntax that reads back the same, and `.expr` is sympy.

    >>> half = Formula(read_any(r"\frac{x}{2}"))
    >>> half, half.expr, half.latex()
    (x/2, x/2, '\\frac{x}{2}')
    """

    term: Term

    @property
    def expr(self) -> Any:
        return to_sympy(self.term)

    def latex(self) -> str:
        return latex(self.term)

    def __repr__(self) -> str:
        return plain(self.term)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"

    def _sympy_(self) -> Any:
        return self.expr

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Formula):
            return str(self) == str(other)
        if isinstance(other, numbers.Real) and self.term.op == "num":
            return bool(Fraction(int(self.term.value.p), int(self.term.value.q)) == other)
        return NotImplemented

    def __hash__(self) -> int:
        try:
            return hash(Fraction(str(self)))
        except (ValueError, ZeroDivisionError):
            return hash(str(self))

    def __float__(self) -> float:
        from ..kernel.ground import enclose

        if self.term.free:
            raise TypeError(f"{self} has no value until {', '.join(sorted(self.term.free))} is given")
        return float(enclose(require_term(self.term), 64))


def read_any(value: object) -> Term:
    """A term or formula from text, a number, sympy or a `Formula`.

    >>> plain(read_any("n log n >= 1"))
    'n*log(n) >= 1'
    """
    if isinstance(value, str):
        return parse_any(value)
    if isinstance(value, Term):
        return value
    if (number := plain_rational(value)) is not None:
        return num(number)
    if isinstance(term := getattr(value, "term", None), Term):
        return term
    if is_sympy(value):
        return from_sympy(value)
    if isinstance(value, bool) or type(value).__name__ == "bool":
        raise InputError(
            f"got {value} where a formula should be: Python has already made the comparison;"
            " put the formula in quotes, or use sympy's Eq and Ne"
        )
    return _read_number(value)


def plain_rational(value: object) -> fmpq | None:
    """The commonest kinds of number, read without the slower tests and without building a term.

    >>> plain_rational(0.1), plain_rational("0.1")
    (1/10, None)
    """
    if type(value) is int or type(value) is Fraction:
        return fmpq(*value.as_integer_ratio())
    if type(value) is float and math.isfinite(value):
        return fmpq(*Decimal(repr(value)).as_integer_ratio())
    return None


def _read_number(value: Any) -> Term:
    if isinstance(value, fmpq | fmpz):
        return num(value)
    if isinstance(value, numbers.Rational):
        return num(int(value.numerator), int(value.denominator))
    if getattr(value, "shape", None) == () and not isinstance(value, numbers.Number):
        return read_any(value.item())
    if isinstance(value, arb):
        if not (value.is_exact() and value.is_finite()):
            raise InputError(
                f"expected an exact number, not the ball {value}; give its formula, or a range in `where`"
            )
        mantissa, exponent = value.man_exp()
        if abs(exponent) > 4 * MAX_EXPONENT:
            raise InputError(f"too large: the exponent of a number may be at most {MAX_EXPONENT:,} in size")
        return num(mantissa * fmpq(2) ** int(exponent))
    if hasattr(value, "_mpf_") and hasattr(
        value, "func"
    ):  # one of mpmath's constants, which have no last digit
        constant = {"pi": PI, "e = exp(1)": E}.get(value.name)
        if constant is None:
            raise InputError(f"unsupported: mpmath's constant {value.name}; write its formula as text")
        return constant
    if hasattr(value, "_mpf_"):
        return binary_value(value._mpf_)
    if not isinstance(value, numbers.Real | Decimal):
        raise InputError(f"expected a number or a formula, not {type(value).__name__} {value!r:.60}")
    text = str(value)  # the shortest decimal that gives this float: the one that was typed
    if not text[-1].isdigit() or "nan" in text.lower():
        raise InputError(f"expected a finite number, not {text}")
    return decimal_value(text)


def read_value(value: object) -> Term:
    """A term from text or any kind of number. A float is the decimal that was typed.

    >>> read_value(0.1), read_value("1e-3")
    (1/10, 1/1000)
    """
    return require_term(read_any(value))


def read_name(name: object) -> str:
    r"""The one spelling of a variable's name, from text or a sympy symbol.

    >>> read_name(r"\hat\mu_1"), read_name("δ")
    ('mu_hat_1', 'delta')
    """
    if isinstance(name, Formula) or is_sympy(name):
        name = str(name)
    if not isinstance(name, str):
        raise InputError(f"expected the name of a variable, not {name!r}")
    return parse_name(name)


def match_name(name: object, known: Iterable[str], what: str) -> str:
    """The one of `known` that `name` spells in any of its ways.

    >>> match_name("ε", ["n", "eps"], "a parameter")
    'eps'
    """
    names, spelling = list(known), read_name(name)
    twins = [other for other in names if twin_key(other) == twin_key(spelling)]
    if twins:
        return spelling if spelling in twins else twins[0]
    raise InputError(f"{spelling} is not {what}{suggestion(spelling, names)}")


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a name that is not among `known`."""
    names = sorted(known)
    close = [other for other in names if other.lower() == name.lower()] or get_close_matches(name, names, n=1)
    if close:
        return f"; did you mean {close[0]}?"
    return f"; there {'are' if names[1:] else 'is only'} {', '.join(names)}" if names else ""
