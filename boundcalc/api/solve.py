"""`solve`: the threshold from which a relation holds, as a number or as a formula."""

from __future__ import annotations

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..kernel.certificate import Certificate
from ..kernel.claim import Claim
from ..kernel.errors import InputError
from ..numerics.precise import read_digits
from ..report import thresholds
from ..report.model import Report
from ..search import Budget
from ..search.questions import assuming
from ..solver.thresholds.answer import SIGNS, Threshold
from ..solver.thresholds.earlier import Stretch, earlier_stretches
from ..solver.thresholds.threshold import seems_to_hold_at_the_end, threshold
from ..syntax import Condition, Formula, Problem, match_name, read_name
from .answers import SolverResult
from .inputs import read_seconds
from .problems import problem

if TYPE_CHECKING:
    from ..solver.formulas.explicit import Derived

_EXTRA_SECONDS = 3.0  # for each thing that a numerical answer works out on demand
_BEYOND_SCALARS = {
    "asymptotics": "an order or a limit",
    "integrals": "an integral",
    "optima": "an optimum",
    "probability": "a random quantity",
    "sequences": "a sequence, an unknown function, a product or a definition by cases",
    "vectors": "a vector",
}


def solve(
    statement: Any,
    unknown: Any,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    given: Any = None,
    find: str = "smallest",
    digits: int = 15,
    timeout: float = 10.0,
    *,
    work: int | None = None,
) -> SolveResult:
    """Find the least `unknown` from which the relation holds at every larger admissible value.

    With a number in `given` for each other variable, the answer is `.value`. With parameters left, it is
    `.exact` and `.explicit`. `find="largest"` is the mirror image. The other arguments are as in `check`.

    >>> solve("n >= 8*log(n)", "n", where="n >= 1", integers="n").value
    27
    >>> solve("c1*x >= log(c2*x^alpha)", "x", where=["x, c1, c2 > 0", "alpha >= 1"]).exact
    -alpha/c1*Wm1(-c1/(alpha*c2^(1/alpha)))
    """
    started, seconds, digits = time.perf_counter(), read_seconds(timeout), read_digits(digits)
    asked = problem(statement, where, integers, let, given)
    require_scalar(asked.claim, "solve")
    name, find = read_unknown(unknown, asked), read_direction(find)
    if name not in asked.claim.statement.free:
        raise InputError(f"{name} does not occur in the statement, so there is nothing to solve for")
    budget = Budget(seconds, work)
    if asked.claim.variables != [name]:
        result = SolveResult(asked, name, find, None, asked, seconds, work)
        vars(result)["_explicit"] = result._derive("explicit", budget.share(0.6))
        vars(result)["_exact"] = result._derive("exact", budget)
    else:
        general = asked
        with suppress(InputError):
            general = problem(statement, where, integers, let) if asked.given else general
        found = threshold(asked.claim, name, find=find, digits=digits, budget=budget)
        result = SolveResult(asked, name, find, found, general, min(seconds, _EXTRA_SECONDS), work)
    result.seconds = time.perf_counter() - started
    return result


def read_unknown(unknown: Any, asked: Problem) -> str:
    if read_name(unknown) in asked.given:
        raise InputError(f"{read_name(unknown)} is to be found, so it cannot also be given")
    return match_name(unknown, asked.claim.variables, "a variable of this problem")


def require_scalar(claim: Claim, call: str) -> None:
    """Refuse what only `check`, `best_constant` and `repair` can take, and say what to do instead."""
    if claim.theories:
        kinds = " or ".join(_BEYOND_SCALARS[theory] for theory in sorted(claim.theories))
        raise InputError(
            f"{call} takes formulas in numbers only, and this has {kinds}. "
            "Put a variable of its own for each such part, or use check or best_constant."
        )


def read_direction(find: Any) -> str:
    if not isinstance(find, str) or find not in SIGNS:
        raise InputError(f'find must be "smallest" or "largest", not {find!r}')
    return find


@dataclass(repr=False, eq=False)
class SolveResult(SolverResult):
    """A threshold with its evidence. What is not proved is None here, and a conjecture in the report.

    >>> result = solve("x^2 > 4", "x")
    >>> result.status, result.value, result.attained
    ('solved', 2, False)
    """

    problem: Problem
    unknown: str
    find: str
    threshold: Threshold | None  # None if parameters are left
    general: Problem  # with the given names still in it, if it can be read so
    timeout: float
    work: int | None
    seconds: float = field(default=0.0, init=False)
    shows_latex: bool = field(default=False, init=False)  # the report spells each formula in LaTeX too

    @property
    def status(self) -> str:
        """One of solved, none and unknown."""
        if self.threshold:
            return self.threshold.status
        return "unknown" if self.exact is None and self.explicit is None else "solved"

    @cached_property
    def value(self) -> Any:
        """An `int`, or an `mpf` rounded to the safe side; -inf if nothing fails and the range has no end."""
        return self.threshold and self.threshold.value

    @cached_property
    def attained(self) -> bool | None:
        """Whether the relation holds at the threshold itself."""
        if self.threshold:
            return self.threshold.attained
        if self._exact is None or not self._exact.judgements:
            return None
        from ..solver.formulas.explicit import attained

        return attained(self.general.claim, self.unknown, self._exact, Budget(self.timeout, self.work))

    @property
    def exact(self) -> Formula | None:
        """The last crossing in closed form, under `conditions`."""
        return _formula(self._exact)

    @property
    def explicit(self) -> Formula | None:
        """An elementary formula that is proved to be enough, under `conditions`."""
        return _formula(self._explicit)

    @property
    def conditions(self) -> list[Condition]:
        """The hypotheses, then the derived conditions of `exact` and `explicit`."""
        users: dict[Any, list[str]] = {}
        for label, derived in self._formulas.items():
            for term in derived.conditions if derived.judgements else ():
                users.setdefault(term, []).append(label)
        added = [
            Condition(term, "derived", f"for the {' and '.join(u)} formula") for term, u in users.items()
        ]
        domain = self.threshold.domain if self.threshold else ()
        needed = [Condition(term, "derived", "for the relation to have a value") for term in domain]
        return [*self.problem.conditions, *needed, *added]

    @cached_property
    def earlier(self) -> list[Stretch]:
        """Ranges before the threshold on which the relation is proved too, each with `.low` and `.high`."""
        if self.threshold is None or self.threshold.fails is None:
            return []
        claim = assuming(self.problem.claim, *self.threshold.domain)
        return earlier_stretches(claim, self.unknown, self.find, Budget(self.timeout, self.work))

    @cached_property
    def certificate(self) -> Certificate | None:
        """That it holds from the threshold on, fails just before, and holds on each earlier stretch.

        With parameters, it is for each formula.
        """
        if self.threshold:
            own = self.threshold.certificate
            return own and Certificate((*own.judgements, *(stretch.judgement for stretch in self.earlier)))
        judgements = {j.claim: j for derived in self._formulas.values() for j in derived.judgements}
        return Certificate(tuple(judgements.values())) if judgements else None

    @cached_property
    def _exact(self) -> Derived | None:
        return self._derive("exact", Budget(self.timeout, self.work))

    @cached_property
    def _explicit(self) -> Derived | None:
        return self._derive("explicit", Budget(self.timeout, self.work))

    @property
    def _formulas(self) -> dict[str, Derived]:
        """Those worth showing. Bare numbers need no formula."""
        if self.threshold and not (self.problem.given and self.status == "solved"):
            return {}
        return {label: d for label, d in (("exact", self._exact), ("explicit", self._explicit)) if d}

    def _derive(self, kind: str, budget: Budget) -> Derived | None:
        from ..solver.formulas import explicit as formulas

        derived: Derived | None = getattr(formulas, kind)(self.general.claim, self.unknown, self.find, budget)
        return derived

    def _solution(self) -> thresholds.Solution:
        from .printed import printed_thresholds

        other = next(direction for direction in SIGNS if direction != self.find)
        mirrored = self.status == "none" and seems_to_hold_at_the_end(self.problem.claim, self.unknown, other)
        printed = printed_thresholds(self.general.claim, self.unknown) if self._formulas else []
        return thresholds.Solution(
            self.problem, self.unknown, self.status, self.threshold, self.earlier, self._formulas, printed,
            other if mirrored else None, self.general,
        )  # fmt: skip

    def report(self) -> Report:
        return thresholds.on_screen(self._solution(), with_latex=self.shows_latex)

    def write_up(self) -> Report:
        return thresholds.for_paper(self._solution())

    def record(self) -> Mapping[str, Any]:
        record = {"name": None, "status": self.status, "value": self.value, "seconds": round(self.seconds, 4)}
        record |= {"unknown": self.unknown, "find": self.find, "attained": self.attained}
        if "_exact" in vars(self):  # otherwise nobody has asked for the formulas
            for label, formula in (("exact", self.exact), ("explicit", self.explicit)):
                record |= {label: formula, f"{label}_latex": formula and formula.latex()}
            record["conditions"] = [c.term for c in self.conditions if c.origin == "derived"]
        elif self.threshold and self.threshold.domain:
            record["conditions"] = list(self.threshold.domain)
        if self.threshold and self.threshold.reason:
            record["reason"] = self.threshold.reason
        return record


def _formula(derived: Derived | None) -> Formula | None:
    return Formula(derived.bound) if derived and derived.judgements else None
