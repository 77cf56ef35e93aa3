"""The catalogue's formulas, and the user's, at an experiment's parameters."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..catalogue import Bound, catalog
from ..kernel.errors import InputError, Undecided, Undefined
from ..kernel.terms import Term
from ..numerics.batch import evaluate
from ..syntax import Definition, plain, read_expression, read_value
from ..syntax.values import suggestion
from .arrays import Array
from .comparisons import Limit

_TABULATED = 1 << 20


def in_floats(term: Term, **values: Any) -> Array:
    """The term over arrays that broadcast together."""
    return evaluate(term, values)


@dataclass(frozen=True)
class OfCount:
    """A term as a function of the count `name`. Values up to `largest` are computed once and looked up."""

    term: Term
    name: str
    largest: int = 0

    @cached_property
    def _table(self) -> Array:
        return in_floats(self.term, **{self.name: np.arange(min(self.largest, _TABULATED) + 1)})

    def __call__(self, counts: Array) -> Array:
        try:
            return self._table.take(counts.astype(np.intp, copy=False))
        except IndexError:
            return in_floats(self.term, **{self.name: counts})

    def __reduce__(self) -> tuple[Any, ...]:
        return OfCount, (self.term, self.name, self.largest)  # without the table


@dataclass(frozen=True)
class Scope:
    """The values of the names that an experiment's bounds may use. A bound is an id, or a `Bound`."""

    values: Mapping[str, Any]

    def fill(self, bound: str | Bound, free: Collection[str] = (), **values: Any) -> Bound:
        bound, known = catalog[bound] if isinstance(bound, str) else bound, {**self.values, **values}
        needed = [name for name in bound.parameters if name not in free]
        if unknown := [name for name in needed if name not in known]:
            hint = suggestion(unknown[0], [*known, *free])
            raise InputError(f"{bound.name} uses {unknown[0]}, which has no value in this experiment{hint}")
        return bound.fill({name: known[name] for name in needed})

    def uses(self, bound: str | Bound, name: str) -> bool:
        return name in self.fill(bound, [name]).parameters

    def value(self, bound: str | Bound, **values: Any) -> float:
        filled = self.fill(bound, **values)
        try:
            return float(filled())
        except (Undefined, Undecided) as error:
            raise InputError(f"cannot evaluate {filled.name} in this experiment: {error}") from None
        except OverflowError:
            return np.inf

    def limit(self, bound: str | Bound, **values: Any) -> Limit:
        bound = catalog[bound] if isinstance(bound, str) else bound
        return Limit(bound.name, self.value(bound, **values), "lower" if bound.side == "lower" else "upper")

    def of_count(self, bound: str | Bound, name: str, largest: int = 0, **values: Any) -> OfCount:
        return OfCount(self.fill(bound, [name], **values).term, name, largest)

    def curves(self, bounds: Iterable[str | Bound], **arrays: Array) -> dict[str, Callable[[], Array]]:
        """Each bound along these arrays, by name, to be computed only if it is drawn."""
        filled = [self.fill(bound, arrays) for bound in bounds]
        return {bound.name: partial(_sweep, bound, arrays) for bound in filled}

    def read(self, formula: Any) -> Bound:
        """A user's bound or formula. An id in it stands for that bound at this experiment's lists."""
        if isinstance(formula, Bound):
            return formula
        if isinstance(formula, str) and re.fullmatch(r"[a-z_]+\.\w+", formula.strip()):
            return catalog[formula]
        problem = read_expression(formula, resolve=self._definition)
        name = formula.strip() if isinstance(formula, str) else plain(problem.term)
        return Bound(problem.term, conditions=problem.conditions, integers=problem.integers, id=name)

    def _definition(self, name: str) -> Definition | None:
        if "." not in name:
            return None
        bound = self.fill(name, free=catalog[name].variables)
        if bound.closed_form is None:
            return Definition(read_value(self.value(name)), ())
        return bound.definition


def _sweep(bound: Bound, arrays: Mapping[str, Array]) -> Array:
    if (term := bound.closed_form) is not None:
        return in_floats(term, **arrays)
    # Each value is a certified search, so a few are computed and the rest are left out.
    values = np.full(len(next(iter(arrays.values()))), np.nan)
    places = np.linspace(0, len(values) - 1, 12).astype(int) if bound.parameters else [slice(None)]
    for place in places:
        values[place] = float(bound(**{name: arrays[name][place] for name in bound.parameters}))
    return values
