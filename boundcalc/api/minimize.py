"""`minimize` and `maximize`: the best choice of a free parameter, such as a step size."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ..kernel.certificate import Certificate
from ..kernel.errors import InputError
from ..kernel.terms import ONE, Term
from ..numerics.precise import Enclosure, certified, read_digits
from ..report import optima
from ..report.model import Report
from ..search import Budget
from ..search.optima.numeric import SPARE_DIGITS
from ..search.optima.task import Task
from ..solver.optima.tune import Tuned, is_elementary, tune
from ..syntax import Condition, Formula, Problem, read_expression
from ..syntax.elaborate.problem import read_integers
from .answers import SolverResult
from .inputs import read_seconds
from .problems import resolve
from .solve import read_unknown, require_scalar

MAX_VARIABLES, MAX_DIGITS = 2, 1000


def minimize(
    formula: Any,
    over: Any,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    given: Any = None,
    digits: int = 15,
    timeout: float = 10.0,
    *,
    work: int | None = None,
) -> OptimumResult:
    """Find the least value of a formula over one variable or two, within the hypotheses.

    With a number in `given` for each other variable, the answer is `.value`. With parameters left it is
    `.exact` or, failing a closed form, `.explicit` and `.factor`. The other arguments are as in `check`.

    >>> result = minimize("D^2/(2*eta) + eta*G^2*T/2", "eta", where="eta, D, G, T > 0")
    >>> result.exact, result.at
    (D*G*sqrt(T), {'eta': D/(G*sqrt(T))})
    """
    return _optimum(1, formula, over, where, integers, let, given, digits, timeout, work)


def maximize(
    formula: Any,
    over: Any,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    given: Any = None,
    digits: int = 15,
    timeout: float = 10.0,
    *,
    work: int | None = None,
) -> OptimumResult:
    """As `minimize`, for the greatest value.

    >>> maximize("l*t - l^2/2", "l", given={"t": 3}).value
    4.5
    """
    return _optimum(-1, formula, over, where, integers, let, given, digits, timeout, work)


def _optimum(
    sign: int,
    formula: Any,
    over: Any,
    where: Any,
    integers: Any,
    let: Any,
    given: Any,
    digits: Any,
    timeout: Any,
    work: int | None,
) -> OptimumResult:
    started, seconds, digits = time.perf_counter(), read_seconds(timeout), read_digits(digits)
    if digits > MAX_DIGITS:
        raise InputError(f"an optimum has at most {MAX_DIGITS:,} digits, not {digits:,}")
    try:
        asked = read_expression(
            formula, where=where, integers=integers, let=let, given=given, resolve=resolve
        )
    except InputError as error:
        raise error.with_traceback(None) from None
    require_scalar(asked.claim, "minimize" if sign > 0 else "maximize")
    names = tuple(dict.fromkeys(read_unknown(name, asked) for name in read_integers(over)))
    if not 1 <= len(names) <= MAX_VARIABLES:
        raise InputError(f"`over` must name one variable or two, and it names {len(names)}")
    for name in names:
        if name not in asked.term.free and not (
            names[1:] and any(name in h.free for h in asked.claim.hypotheses)
        ):
            raise InputError(f"{name} does not occur in the formula, so there is nothing to choose")
    task = Task(asked.term, names, asked.claim.hypotheses, asked.integers, sign)
    found = tune(task, digits, Budget(seconds, work))
    return OptimumResult(asked, task, found, digits, time.perf_counter() - started)


class Case(NamedTuple):
    """Where the conditions in `when` hold, the optimum is `exact`, at `at`."""

    when: list[Formula]
    at: dict[str, Formula]
    exact: Formula


@dataclass(frozen=True, repr=False, eq=False)
class OptimumResult(SolverResult):
    """An optimum with its evidence. What is not proved is None.

    >>> result = minimize("a/x + x", "x", where="0 < x <= 1 and a > 0")
    >>> result.at, [case.exact for case in result.cases]
    ({'x': min(sqrt(a), 1)}, [2*sqrt(a), 1 + a])
    """

    problem: Problem
    task: Task
    tuned: Tuned
    wanted_digits: int
    seconds: float

    @property
    def status(self) -> str:
        """solved; none if it is proved that no choice is best; or unknown."""
        return self.tuned.status

    @property
    def at(self) -> dict[str, Any] | None:
        """The best choice by name, in numbers if there are no parameters. Failing that, `choice`."""
        found = self.tuned.exact or self.tuned.enclosed or self.tuned.near
        if found is None:
            return None
        return _formulas(found.at) if self.task.parameters else self._numbers(found.at)

    @property
    def digits(self) -> int:
        """How many digits of `value` are certified, give or take one in the last."""
        return 0 if self.value is None else self.tuned.digits or self.wanted_digits

    @cached_property
    def value(self) -> Any:
        """The optimum, if there are no parameters."""
        if (ends := self._ends) is None:
            return None
        middle = ends[0] if ends[0] is ends[1] else (ends[0] + ends[1]) / 2
        return certified(middle, self.tuned.digits or self.wanted_digits, real=ends[0] is not ends[1]).value

    @property
    def enclosure(self) -> Enclosure | None:
        """Two decimals between which the optimum certainly lies."""
        if (ends := self._ends) is None:
            return None
        return Enclosure(
            certified(ends[0], self.digits, "down").value, certified(ends[1], self.digits, "up").value
        )

    @property
    def exact(self) -> Formula | None:
        """The optimum as one formula, under `conditions`."""
        if found := self.tuned.enclosed:
            return Formula(found.limit) if found.limit is found.reached else None
        return Formula(self.tuned.exact.value) if self.tuned.exact else None

    @property
    def cases(self) -> list[Case]:
        """`exact` in simpler form: one case for each cap that may bind, and one for none."""
        found = self.tuned.exact.cases if self.tuned.exact else ()
        return [Case(list(map(Formula, c.tests)), _formulas(c.at), Formula(c.value)) for c in found]

    @property
    def explicit(self) -> Formula | None:
        """An elementary bound that `choice` achieves. It is `exact`, if that is elementary."""
        return Formula(self._simple[1]) if self._simple else None

    @property
    def choice(self) -> dict[str, Formula] | None:
        return _formulas(self._simple[0]) if self._simple else None

    @property
    def factor(self) -> Any:
        """`explicit` is proved to be within this factor of the optimum."""
        return certified(self._simple[2], 6, "up").value if self._simple else None

    @property
    def limit(self) -> Formula | None:
        """The infimum or supremum, if it is finite but no choice attains it."""
        absent = self.tuned.absent
        return Formula(absent.limit) if absent and absent.limit else None

    @property
    def conditions(self) -> list[Condition]:
        """The hypotheses, then those that were derived."""
        tuned = self.tuned
        needed = [Condition(term, "derived", "for the formula to have a value") for term in tuned.domain]
        answers = (part for part in (tuned.exact, tuned.near, tuned.absent) if part)
        assumed = dict.fromkeys(term for part in answers for term in part.conditions)
        return [
            *self.problem.conditions,
            *needed,
            *(Condition(t, "derived", "for this answer") for t in assumed),
        ]

    @cached_property
    def certificate(self) -> Certificate | None:
        """That no choice does better, and that the one given is admissible and achieves the value."""
        return Certificate(self.tuned.judgements) if self.tuned.judgements else None

    @property
    def _simple(self) -> tuple[Mapping[str, Term], Term, Term] | None:
        exact, near = self.tuned.exact, self.tuned.near
        if near:
            return near.at, near.value, near.factor
        return (exact.at, exact.value, ONE) if exact and is_elementary(exact) else None

    @property
    def _ends(self) -> tuple[Term, Term] | None:
        if found := self.tuned.enclosed:
            return (found.limit, found.reached) if self.task.sign > 0 else (found.reached, found.limit)
        exact = self.tuned.exact
        return (exact.value, exact.value) if exact and not self.task.parameters else None

    def _numbers(self, point: Mapping[str, Term]) -> dict[str, Any]:
        """With more digits, if rounding would move a proved choice out of range or make it worse."""
        digits, found = self.wanted_digits, self.tuned.enclosed
        if found and not found.survives_rounding(self.task, digits):
            digits += SPARE_DIGITS
        return {name: certified(term, digits).value for name, term in point.items()}

    def _shown(self) -> optima.Shown:
        derived = [condition.term for condition in self.conditions[len(self.problem.conditions) :]]
        numbers = {} if self.task.parameters else self.at or self._numbers(self.tuned.conjecture or {})
        return optima.Shown(self.problem, self.task, self.tuned, derived, self.value, numbers)

    def report(self) -> Report:
        return optima.on_screen(self._shown())

    def write_up(self) -> Report:
        return optima.for_paper(self._shown())

    def record(self) -> Mapping[str, Any]:
        record = {"name": None, "status": self.status, "value": self.value, "seconds": round(self.seconds, 4)}
        record |= {"find": "minimum" if self.task.sign > 0 else "maximum", "over": list(self.task.over)}
        fields = ("at", "enclosure", "digits", "exact", "explicit", "choice", "factor", "limit")
        record |= {name: getattr(self, name) for name in fields}
        record |= {f"{name}_latex": record[name] and record[name].latex() for name in ("exact", "explicit")}
        record["cases"] = [case._asdict() for case in self.cases]
        return record | {"conditions": self._shown().conditions}


def _formulas(point: Mapping[str, Term]) -> dict[str, Formula]:
    return {name: Formula(term) for name, term in point.items()}
