"""A paper's entries, and what they have in common."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..syntax import Condition, parse_formula, parse_term
from .bound import Bound
from .procedures.base import Procedure


def printed(text: str, reason: str) -> Condition:
    """A condition that the paper states, or the natural range of the parameter."""
    return Condition(parse_formula(text), "printed", reason)


def added(text: str, reason: str) -> Condition:
    """A condition that the paper does not state."""
    return Condition(parse_formula(text), "added", reason)


@dataclass(repr=False)
class Paper:
    """One family of ids. Its bounds are attributes too, for tab completion."""

    family: str
    title: str
    reference: str
    integers: str = ""
    assumes: Sequence[str] = ()
    bounds: dict[str, Bound] = field(default_factory=dict)
    steps: dict[str, list[str]] = field(default_factory=dict)  # id -> names of steps
    headlines: list[str] = field(default_factory=list)  # the ids of its main results

    def add(
        self,
        name: str,
        title: str,
        formula: str | Procedure,
        conditions: Sequence[Condition] = (),
        *,
        steps: str = "",
        headline: bool = False,
        **details: Any,
    ) -> None:
        identifier = f"{self.family}.{name}"
        body = parse_term(formula) if isinstance(formula, str) else formula
        details.setdefault("assumes", self.assumes)
        bound = Bound(body, conditions=conditions, id=identifier, title=title, **details)
        bound.integers = bound.variables & frozenset(self.integers.split())
        self.bounds[name] = bound
        self.steps[identifier] = steps.split()
        if headline:
            self.headlines.append(identifier)

    def __getattr__(self, name: str) -> Bound:
        if name in vars(self).get("bounds", ()):
            return self.bounds[name]
        raise AttributeError(f"this paper has no bound {name!r}", name=name, obj=self)

    def __dir__(self) -> list[str]:
        return list(self.bounds)

    def __repr__(self) -> str:
        return "\n".join([self.title, *(f"  {bound.id}: {bound.title}" for bound in self.bounds.values())])
