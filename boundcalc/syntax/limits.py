"""How large a formula may be. Each limit is far above what a paper needs."""

from __future__ import annotations

from ..kernel.errors import InputError
from ..kernel.terms import Term

MAX_LENGTH = 100_000  # characters in one formula
MAX_NAME = 200  # characters in one name
MAX_NESTING = 60  # brackets, powers and functions inside one another
MAX_DEPTH = 150  # operations inside one another, once definitions are put in
MAX_SIZE = 200_000  # operations in all, once definitions are put in
MAX_EXPONENT = 100_000  # the power of ten in a number such as 1e-300
MAX_NUMERALS = 2_000_000  # digits in all the numbers of one formula, written out


def within_limits(term: Term, what: str = "the formula") -> Term:
    if term.depth > MAX_DEPTH:
        raise InputError(f"too deep: {what} nests {term.depth:,} operations, and the limit is {MAX_DEPTH}")
    if term.size > MAX_SIZE:
        raise InputError(f"too large: {what} grows to {term.size:,} symbols, and the limit is {MAX_SIZE:,}")
    return term
