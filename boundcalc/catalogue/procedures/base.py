"""What a bound needs to know about an entry that is more than one formula."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from ...kernel.terms import Term
from ...syntax import Condition
from .balls import descending

Given: TypeAlias = Mapping[str, Any]  # a closed term for a number; see inputs.py for the rest
Enclosure: TypeAlias = Callable[[int], Any]  # bits -> a ball with that many relative bits right
Quantity: TypeAlias = Term | Enclosure  # the term INF is infinity


class Answer(NamedTuple):
    value: Quantity | None  # None where the weights are the answer
    weights: Sequence[Quantity] | None = None
    at: Mapping[str, Any] | None = None  # an `fmpq` or a closed term for each variable of `value`


def numbers(given: Given) -> dict[str, Term]:
    return {name: value for name, value in given.items() if isinstance(value, Term)}


class Procedure(ABC):
    """It overrides `expand` if the lists and the family make it a formula, and `compute` if they do not."""

    words: Sequence[str | Term]  # its definition
    structured: Sequence[str] = ()  # its inputs that are no single number
    scalars: frozenset[str] = frozenset()
    arms: str = ""  # the variable that stands for the length of its first list

    @abstractmethod
    def symbolic(self) -> Any:
        """Its sympy expression, or its defining relation."""

    def parameters(self, given: Given) -> list[str]:
        return [*self.structured, *sorted(self.scalars - {self.arms})]

    def defaults(self, given: Given) -> dict[str, Term]:
        """Values that `evaluate` assumes, and shows, where the user gives none."""
        return {}

    def extremes(self, given: Given) -> dict[str, Term]:
        """`largest_gap`, for the bound's trivial value, once the arms are given."""
        if "gaps" in given:
            return {"largest_gap": descending(given["gaps"])[0]}
        means = descending(given.get("means", ()))
        return {"largest_gap": means[0] - means[-1]} if means else {}

    def requires(self, given: Given) -> list[Condition]:
        """Conditions that depend on the lists and the family given so far. May raise InputError."""
        return []

    def expand(self, given: Given) -> Term | None:
        """Its formula in the scalars, once every structured input is given."""
        return None

    def compute(self, given: Given) -> Answer:
        """Its value, once every input is given and every condition holds."""
        term = self.expand(given)
        assert term is not None
        return Answer(term, at={n: v.value if v.op == "num" else v for n, v in numbers(given).items()})
