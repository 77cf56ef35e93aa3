"""A formula with the conditions under which it may be used."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from flint import fmpq

from ..kernel.errors import InputError
from ..kernel.lazy import lazy
from ..kernel.lock import exclusive_methods
from ..kernel.terms import INF, Term, all_of, conjuncts, num, substitute, var
from ..syntax import (
    Condition,
    Definition,
    Formula,
    latex,
    match_name,
    plain,
    read_any,
    read_expression,
    read_name,
    read_value,
    to_sympy,
)
from .checking import refuse_broken
from .inputs import MEANINGS, as_terms, read_scalar, read_structured
from .procedures.balls import compare
from .procedures.base import Answer, Procedure
from .source import Source
from .values import DIGITS, Values, certify


@exclusive_methods
class Bound:
    """A formula, the side conditions that each use checks, and the assumptions that no number can check.

    `expr` and each condition is text or sympy. `conditions` is one, a list, or a dict from reason to
    condition. Called with every parameter, a bound gives its value; called with some, another bound.
    `trivial` is the value that holds for free, such as 1 for a risk; sweeps mark what passes it as vacuous.

    >>> hoeffding = Bound(
    ...     "sqrt(log(1/delta)/(2*n))",
    ...     conditions={"the sample is not empty": "n >= 1", "delta is a probability": "0 < delta < 1"},
    ...     integers="n",
    ...     assumes="independent samples with values in [0, 1]",
    ...     source="Hoeffding (1963), Theorem 1",
    ... )
    >>> print(hoeffding(n=1000, delta=0.05))
    0.0387022756020495
    >>> hoeffding(delta=0.05).parameters
    ('n',)
    >>> hoeffding(n=1000, delta=2)
    Traceback (most recent call last):
    boundcalc.kernel.errors.InputError: the bound needs 0 < delta < 1, which fails at delta = 2 (user: delta is a probability)
    """  # noqa: E501

    def __init__(
        self,
        expr: Any,
        *,
        conditions: Any = (),
        integers: Any = (),
        side: str = "upper",
        assumes: str | Iterable[str] = (),
        source: Source | str | None = None,
        let: Any = None,
        id: str = "",
        title: str = "",
        notes: str | Iterable[str] = (),
        infinite_at: Mapping[str, int] | None = None,
        trivial: Any = None,
        solves: tuple[str, str] | None = None,
    ) -> None:
        if side not in ("upper", "lower"):
            raise InputError(f"side is 'upper' or 'lower', not {side!r}")
        self.id, self.title, self.side = id, title, side
        self.assumes, self.notes = _texts(assumes), _texts(notes)
        self.source = Source(source) if isinstance(source, str) else source
        self.infinite_at = {name: num(value) for name, value in (infinite_at or {}).items()}
        self.solves = solves  # a relation, and the unknown whose threshold this bound is printed for
        self._trivial = None if trivial is None else read_value(trivial)
        self.filled: dict[str, Any] = {}  # `given`, with an `fmpq` for each rational
        if isinstance(expr, Term | Procedure):  # the catalogue's own entries, which are read already
            self.body: Term | Procedure = expr
            self._stated, self.integers = tuple(conditions), frozenset(integers)
        else:
            from .registry import resolve

            problem = read_expression(expr, _with_reasons(conditions), integers, let, resolve=resolve)
            self.body, self._stated, self.integers = problem.term, problem.conditions, problem.integers

    @property
    def name(self) -> str:
        return self.id or "the bound"

    @lazy
    def given(self) -> dict[str, Any]:
        """The values put in so far: a closed term for each number."""
        return as_terms(self.filled)

    @lazy
    def variables(self) -> frozenset[str]:
        """Every scalar of the formula and its conditions, filled in or not."""
        own = self.body.free if isinstance(self.body, Term) else self.body.scalars
        return own.union(*(condition.term.free for condition in self._stated))

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names that still need a value."""
        return tuple([name for name in self._inputs() if name not in self.filled])

    @property
    def stated_conditions(self) -> list[Condition]:
        """Every condition as it is stated, those that the given values have met included."""
        waived = self._infinite()
        stated = [c for c in self._stated if waived.isdisjoint(c.term.free)] if waived else list(self._stated)
        return stated + ([] if isinstance(self.body, Term) else self.body.requires(self.given))

    @property
    def conditions(self) -> list[Condition]:
        """The conditions that are still open, with the given numbers put in."""
        filled = [(stated, substitute(stated.term, self._numbers())) for stated in self.stated_conditions]
        return [
            replace(stated, term=all_of(part for part in conjuncts(term) if part.free))
            for stated, term in filled
            if term.free
        ]

    @property
    def closed_form(self) -> Term | None:
        """The formula with the given values put in, unless it awaits a list or is defined by an equation."""
        if isinstance(self.body, Term):
            return substitute(self.body, self._numbers())
        ready = all(name in self.given for name in self.body.structured)
        term = self.body.expand(self.given) if ready else None
        return term and substitute(term, self._numbers())

    @property
    def term(self) -> Term:
        if (term := self.closed_form) is not None:
            return term
        assert isinstance(self.body, Procedure)
        if type(self.body).expand is Procedure.expand:
            raise InputError(
                f"{self.name} is not a formula but {self.formula}. Evaluate it alone, as in "
                f"`boundcalc eval {self.id} {' '.join(f'{name}=...' for name in self.parameters)}`."
            )
        missing = [name for name in self.body.structured if name not in self.given]
        raise InputError(
            f"{self.name} is a formula only once it has {' and '.join(missing)}. In Python, pass "
            f"let={{'B': catalog[{self.id!r}]({', '.join(f'{name}=...' for name in missing)})}}."
        )

    @property
    def trivial(self) -> Term | None:
        """The value that holds for free, beyond which the bound is vacuous."""
        if self._trivial is None:
            return None
        implied = {} if isinstance(self.body, Term) else self.body.extremes(self.given)
        return substitute(self._trivial, self._numbers() | implied)

    @property
    def definition(self) -> Definition:
        """What the bound stands for in a claim."""
        parameters = self.parameters
        return Definition(self.term, parameters, tuple(self.conditions), self.integers & set(parameters))

    @property
    def unfilled_words(self) -> list[str | Term]:
        """The formula, or the definition in words and formulas, before any value is put in."""
        return [self.body] if isinstance(self.body, Term) else list(self.body.words)

    @property
    def words(self) -> list[str | Term]:
        return [self.term] if isinstance(self.body, Term) else self.unfilled_words

    @property
    def formula(self) -> str:
        """The formula in plain syntax, or the definition in words."""
        return "".join(part if isinstance(part, str) else plain(part) for part in self.words)

    @property
    def expr(self) -> Any:
        """The sympy expression. An entry that is defined by a relation gives that relation."""
        if (term := self.closed_form) is not None:
            return to_sympy(term)
        assert isinstance(self.body, Procedure)
        values = {to_sympy(var(name)): to_sympy(value) for name, value in self._numbers().items()}
        return self.body.symbolic().xreplace(values)

    def __call__(self, /, **values: Any) -> Any:
        bound = self.fill(values)
        return bound if bound.parameters else bound.values().value

    def fill(self, values: Mapping[Any, Any]) -> Bound:
        """The bound with these values put in. Raises InputError if they break a condition."""
        filled, inputs, structured = self.filled.copy(), self._inputs(), self._structured()
        for key, value in values.items():
            name = key if type(key) is str and key in inputs else self._parameter(key, inputs)
            if name in filled:
                raise InputError(f"{name} is given twice")
            filled[name] = (read_structured if name in structured else read_scalar)(name, value)
        bound = object.__new__(type(self))
        bound.__dict__ = vars(self).copy()
        bound.filled = filled
        vars(bound).pop("given", None)
        refuse_broken(bound.name, bound.integers, bound.stated_conditions, bound._scalars())
        return bound

    def values(self, digits: int = DIGITS) -> Values:
        """The certified value. Raises InputError if a parameter has none."""
        if missing := self.parameters:
            hints = "".join(
                f"\n  {name} is {MEANINGS[name]}" for name in missing if name in self._structured()
            )
            raise InputError(f"{self.name} needs a value for {', '.join(missing)}{hints}")
        return certify(self._answer, digits)

    def _answer(self) -> Answer:
        if self._infinite():
            return Answer(INF)
        if isinstance(self.body, Term):
            return Answer(self.body, at=self.filled)
        return self.body.compute(self.given | self._numbers())

    def _structured(self) -> Sequence[str]:
        return () if isinstance(self.body, Term) else self.body.structured

    @lazy
    def _alphabetical(self) -> list[str]:
        return sorted(self.variables, key=lambda name: (name.lower(), name))

    def _inputs(self) -> list[str]:
        return self._alphabetical if isinstance(self.body, Term) else self.body.parameters(self.given)

    def _parameter(self, key: Any, inputs: list[str]) -> str:
        if isinstance(self.body, Procedure) and self.body.arms == read_name(key):
            raise InputError(
                f"{self.name} takes {key} from the length of {self.body.structured[0]}; leave it out"
            )
        if not inputs:
            raise InputError(f"{self.name} has no parameters, but {key} is given")
        return match_name(key, inputs, f"a parameter of {self.name}")

    def _scalars(self) -> dict[str, Any]:
        """Those of `filled` that are one number, and the number of arms."""
        if isinstance(self.body, Term):
            return self.filled
        scalars = {name: value for name, value in self.filled.items() if name not in self.body.structured}
        if self.body.arms and self.body.structured[0] in self.filled:
            scalars[self.body.arms] = fmpq(len(self.filled[self.body.structured[0]]))
        return scalars

    def _numbers(self) -> dict[str, Term]:
        return as_terms(self._scalars())

    def _infinite(self) -> set[str]:
        """The names whose value makes the bound infinite. Only a whole evaluation may have any."""
        if not self.infinite_at or self.parameters:
            return set()
        return {name for name, at in self.infinite_at.items() if _equals(self.filled.get(name), at)}

    def __repr__(self) -> str:
        heading = ": ".join(part for part in (self.id or f"{self.side} bound", self.title) if part)
        rows = [heading, f"  {self.formula}"]
        if self.given:
            rows.append(f"  at {', '.join(f'{name} = {spelled(v)}' for name, v in self.given.items())}")
        rows += [f"  where {condition!r}" for condition in self.conditions]
        if integers := sorted(self.integers & set(self.parameters)):
            rows.append(f"  integers {', '.join(integers)}")
        return "\n".join(rows + [f"  from {self.source}"] * bool(self.source))

    def __rich__(self) -> Any:
        from rich.text import Text

        text = Text(repr(self))
        text.stylize("bold", 0, text.plain.index("\n"))
        return text

    def _repr_latex_(self) -> str | None:
        if not isinstance(self.body, Term):
            return None
        conditions = r",\quad ".join(latex(condition.term) for condition in self.conditions)
        return rf"$\displaystyle {latex(self.term)}" + (
            rf"\qquad\text{{for }} {conditions}$" if conditions else "$"
        )


def spelled(value: Any, longest: int = 12) -> str:
    """A given value as text, with a long list cut short."""
    if isinstance(value, tuple):
        rest = [f"... ({len(value)} in all)"] * (len(value) > longest)
        return f"[{', '.join([*map(spelled, value[:longest]), *rest])}]"
    return value if isinstance(value, str) else str(Formula(value))


def _equals(scalar: Any, number: Term) -> bool:
    return not compare(scalar, number) if isinstance(scalar, Term) else bool(scalar == number.value)


def _texts(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _with_reasons(conditions: Any) -> Any:
    if not isinstance(conditions, Mapping):
        return conditions
    return [Condition(read_any(formula), "user", str(reason)) for reason, formula in conditions.items()]
