"""`evaluate` and `characteristic_time`: values whose every printed digit is certified."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..catalogue import Bound, catalog
from ..catalogue.inputs import as_terms
from ..catalogue.procedures.base import Answer
from ..catalogue.registry import FAMILIES
from ..catalogue.values import DIGITS, Values, certify
from ..kernel.ball import watched
from ..kernel.errors import InputError
from ..kernel.sorts import scalar_sort
from ..kernel.terms import INF, Term, conjuncts, num, substitute, subterms
from ..report.bounds import evaluation_report
from ..report.model import Report
from ..report.result import Result
from ..syntax import Condition, Problem, plain, read_expression
from ..syntax.elaborate.lets import assignments
from ..syntax.values import plain_rational
from .inputs import read_seconds
from .problems import resolve

TIMEOUT = 60.0

_ID = re.compile(r"[A-Za-z_]\w*\.\w+")


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Result):
    """`value` is an `int` if it is exactly whole, else an `mpf` that prints its certified digits.

    The true value lies in `enclosure`, a pair of decimals. `conditions` were all checked. `weights` is the
    optimal allocation, in the order of the means, for the entries that have one.
    """

    subject: Bound | Term
    filled: Mapping[str, Any]  # `given`, but a rational may be an `fmpq`
    conditions: list[Condition]
    values: Values
    lets: tuple[tuple[Term, Term], ...] = ()

    @property
    def given(self) -> dict[str, Any]:
        return as_terms(self.filled)

    @property
    def value(self) -> Any:
        return self.values.value

    @property
    def enclosure(self) -> Any:
        return self.values.enclosure

    @property
    def weights(self) -> list[Any] | None:
        return self.values.weights

    def __float__(self) -> float:
        return float(self.value)

    def report(self) -> Report:
        return evaluation_report(self.subject, self.given, self.conditions, self.values, self.lets)

    def record(self) -> Mapping[str, Any]:
        subject = self.subject
        return {
            "name": plain(subject) if isinstance(subject, Term) else subject.id or subject.formula,
            "value": self.value,
            "enclosure": self.enclosure,
            **({} if self.weights is None else {"weights": self.weights}),
            "given": self.given,
            "conditions": [condition_record(condition) for condition in self.conditions],
        }


def condition_record(condition: Condition) -> dict[str, str]:
    return {"condition": str(condition), "origin": condition.origin, "reason": condition.reason}


def evaluate(
    id_or_formula: Any,
    given: Any = None,
    digits: int = DIGITS,
    *,
    let: Any = None,
    where: Any = None,
    timeout: float = TIMEOUT,
) -> Evaluation:
    """The value of a catalogue entry, a `Bound` or a formula, to `digits` certified significant digits.

    Numbers that break a side condition are an `InputError` that says why the condition is there. So is an
    integral or a series that diverges, and a value that takes more than `timeout` seconds.

    >>> evaluate("ucb_delta.regret", given={"gaps": [0, 0.1, 0.2, 0.5], "delta": 0.05}, digits=25).value
    1902.196635395294512011133
    >>> evaluate("ceil(log(8)/log(2))").value
    3
    >>> evaluate("log(1 + x) - x", given={"x": 1e-40}, digits=5).value
    -5.0000e-81
    >>> evaluate("sum(1/(k*log(k)^2), k, 3, inf)", digits=8).value
    1.0690583
    """
    seconds = timeout if timeout is TIMEOUT else read_seconds(timeout)
    deadline = time.monotonic() + seconds

    def watch() -> None:
        if time.monotonic() > deadline:
            raise InputError(
                f"no value within the timeout of {seconds:g} s: raise it, or ask for fewer digits"
            )

    with watched(watch):
        return _evaluate(id_or_formula, given, digits, let, where, seconds)


def _evaluate(subject: Any, given: Any, digits: int, let: Any, where: Any, seconds: float) -> Evaluation:
    if not let and not where:
        known = _recognised(subject) if isinstance(subject, str) else subject
        if isinstance(known, Bound):
            return _evaluate_bound(known, given, digits)
        if isinstance(known, Problem) and (at := _rationals(given, known.term.free)) is not None:
            return Evaluation(
                known.statement, at, [], certify(lambda: _answer(known.term, seconds, at), digits)
            )
    if isinstance(subject, str) and subject.strip() in FAMILIES and not given:
        raise InputError(f"{subject} is a family of bounds; `boundcalc list {subject.strip()}` shows its ids")

    problem = read_expression(subject, where, let=let, given=given, resolve=resolve)
    if missing := problem.claim.variables:
        raise InputError(f"{plain(problem.statement)} needs a value for {', '.join(missing)}")
    refuse_unmet(problem)
    values = certify(lambda: _answer(problem.term, seconds), digits)
    return Evaluation(problem.statement, problem.given, list(problem.conditions), values, problem.lets)


def _answer(term: Term, seconds: float, at: Mapping[str, Any] | None = None) -> Answer:
    if _is_elementary(term):
        return Answer(term, at=at)
    from .quantities import quantity

    return Answer(quantity(substitute(term, {name: num(x) for name, x in (at or {}).items()}), seconds))


@lru_cache(maxsize=128)
def _is_elementary(term: Term) -> bool:
    return bool(scalar_sort(term)) and INF not in subterms(term, inside_binders=True)


def characteristic_time(
    means: Any, family: str = "bernoulli", sigma2: Any = None, digits: int = DIGITS
) -> Evaluation:
    """The characteristic time T* of a bandit as `.value`, and its optimal allocation w* as `.weights`.

    `family` is bernoulli, gaussian (of variance `sigma2`, by default 1), poisson or exponential.
    With a tie for the best arm, T* is infinite and there are no weights.

    >>> result = characteristic_time([0.5, 0.45, 0.43, 0.4], digits=6)
    >>> result.value, result.weights
    (989.792, [0.416524, 0.390264, 0.136223, 0.0569890])
    """
    given = {"means": means, "family": family} | ({} if sigma2 is None else {"sigma2": sigma2})
    return evaluate("bai.characteristic_time", given, digits)


def refuse_unmet(problem: Problem) -> None:
    """Reading drops each hypothesis that the given numbers meet, so one with no variable left is not met."""
    closed = {part for term in problem.claim.hypotheses for part in conjuncts(term) if not part.free}
    for condition in problem.conditions:
        if not closed.isdisjoint(conjuncts(substitute(condition.term, problem.given))):
            raise InputError(f"the given numbers do not meet the condition {condition}")
    if closed:
        raise InputError("the given numbers are not whole where they must be")


def _evaluate_bound(bound: Bound, given: Any, digits: int) -> Evaluation:
    bound = bound.fill(given if type(given) is dict else dict(assignments(given, "given")))
    if not isinstance(bound.body, Term):
        defaults = bound.body.defaults(bound.given)
        if assumed := {name: defaults[name] for name in bound.parameters if name in defaults}:
            bound = bound.fill(assumed)
    return Evaluation(bound, bound.filled, bound.stated_conditions, bound.values(digits))


@lru_cache(maxsize=128)
def _recognised(text: str) -> Bound | Problem | None:
    """The bound of an id, or a reading of a formula that serves for any numbers.

    None if the formula brings conditions, or cannot be read until it is known which names are given.
    """
    if _ID.fullmatch(text.strip()):
        return catalog[text]
    try:
        problem = read_expression(text, resolve=resolve)
    except InputError:
        return None
    return None if problem.conditions or problem.integers else problem


def _rationals(given: Any, names: frozenset[str]) -> dict[str, Any] | None:
    """`given` as `fmpq`s, in the usual case that it has just these names and a plain number for each."""
    given = {} if given is None else given
    if type(given) is not dict or given.keys() != names:
        return None
    at = {name: number for name, value in given.items() if (number := plain_rational(value)) is not None}
    return at if len(at) == len(names) else None
