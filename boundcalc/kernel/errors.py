"""The ways in which work on a formula can stop short."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the command line imports this module before it needs FLINT
    from .terms import Term


class InputError(ValueError):
    """Bad input. The message names the cause and, where it can, points at the place.

    >>> issubclass(InputError, ValueError)
    True
    """


class Undefined(ArithmeticError):
    """`term` has no real value, because `condition` is false."""

    def __init__(self, term: Term, condition: Term) -> None:
        super().__init__(term, condition)
        self.term, self.condition = term, condition


class Undecided(ArithmeticError):
    """The precision or the methods at hand cannot tell."""


class TooLarge(Undecided):
    """The computation would pass a stated limit."""


class Unsupported(Undecided):
    """The operator has no meaning in this arithmetic, as an expectation has none in the scalar one."""

    def __init__(self, op: str) -> None:
        super().__init__(op)

    def __str__(self) -> str:
        return f"the scalar rules do not know the operator {self.args[0]!r}"


class Rejected(Exception):
    """The checker does not accept a step of a certificate."""


class UnknownRule(Rejected):
    """The certificate uses a rule that this version does not have."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)
