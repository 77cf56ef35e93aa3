"""`best_constant`: the least or greatest constant for which a claim is true."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..kernel.certificate import Certificate
from ..kernel.errors import InputError
from ..kernel.terms import Term
from ..numerics.precise import Enclosure, certified, read_digits
from ..report import constants as wording
from ..report.model import Report
from ..search import Budget
from ..solver.constants.answer import MAX_DIGITS, Best
from ..solver.constants.best import best
from ..syntax import Condition, Formula, Problem
from .answers import SolverResult
from .inputs import read_seconds
from .problems import problem
from .solve import read_direction, read_unknown


def best_constant(
    statement: Any,
    constant: Any,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    given: Any = None,
    find: str | None = None,
    digits: int = 11,
    timeout: float = 30.0,
    *,
    random: Any = None,
    vectors: Any = None,
    constants: Any = None,
    work: int | None = None,
) -> BestResult:
    """Find the best value of `constant` for which the claim holds at every admissible point.

    The constant may stand in the statement or in a hypothesis. `given` fixes a template's other constants.
    `find` is "smallest" or "largest"; by default it is whichever exists. The rest is as in `check`.

    >>> result = best_constant("kl(d, 1 - d) >= log(1/(c*d))", "c", where=["0 < d < 1", "c > 0"])
    >>> result.value, result.safe
    (2.3824672903, 2.3825)
    """
    started, seconds, digits = time.perf_counter(), read_seconds(timeout), read_digits(digits)
    if digits > MAX_DIGITS:
        raise InputError(f"a best constant has at most {MAX_DIGITS} digits, not {digits}")
    asked = problem(
        statement, where, integers, let, given, random=random, vectors=vectors, constants=constants
    )
    name, direction = read_unknown(constant, asked), None if find is None else read_direction(find)
    if name in asked.claim.random | asked.claim.vectors:
        raise InputError(f"{name} is to be a constant, but here it is random or a vector")
    found = best(asked.claim, name, find=direction, digits=digits, budget=Budget(seconds, work))
    return BestResult(asked, name, found, digits, time.perf_counter() - started)


@dataclass(frozen=True, repr=False, eq=False)
class BestResult(SolverResult):
    """The claim is proved at one end of `enclosure`, and refuted at the other.

    >>> result = best_constant("x*(1 - x) <= c", "c")
    >>> result.enclosure, result.extremal_point, result.attained
    ([0.24999999999, 0.25], {'x': 0.5}, True)
    """

    problem: Problem
    constant: str
    best: Best
    wanted_digits: int
    seconds: float

    @property
    def status(self) -> str:
        """solved; none if every value will do; or unknown."""
        return self.best.status

    @property
    def find(self) -> str:
        """Whether the best constant is the smallest or the largest that works."""
        return self.best.find

    @property
    def digits(self) -> int:
        """How many digits the enclosure settles, give or take one in the last."""
        return self.best.digits

    @property
    def value(self) -> Any:
        """The end of the enclosure at which the claim is proved."""
        if self.status != "solved":
            return None
        value = self._number(self.best.holds)
        return (
            value if isinstance(value, int) or self.best.holds is self.best.safe else value.as_approximation()
        )

    @property
    def enclosure(self) -> Enclosure | None:
        """Certified ends. If the status is unknown they are far apart, or missing."""
        if self.best.holds is None or self.best.fails is None:
            return None
        ends = self._number(self.best.fails, safe_side=False), self._number(self.best.holds)
        return Enclosure(*(ends if self.find == "smallest" else ends[::-1]))

    @property
    def safe(self) -> Any:
        """A short decimal at which the claim is proved."""
        return self._number(self.best.safe)

    @property
    def extremal_point(self) -> dict[str, float] | None:
        """Where the best constant is attained or approached. It is numerical; `witness` is exact."""
        return {
            name: int(x) if name in self.problem.integers and abs(x) < 1e15 else float(f"{x:.6g}")
            for name, x in self.best.location.items()
        } or None

    @property
    def attained(self) -> bool | None:
        """False if `extremal_point` seems to be only a limit."""
        return self.best.attained

    @property
    def witness(self) -> dict[str, Formula] | None:
        """A counterexample at the unsafe end of the enclosure."""
        return {name: Formula(value) for name, value in self.best.witness.items()} or None

    @property
    def other_end(self) -> Any:
        """A proved value at which the values that work stop, if the search came upon one."""
        return None if self.best.other_end is None else replace(self, best=self.best.other_end).value

    @property
    def conditions(self) -> list[Condition]:
        return list(self.problem.conditions)

    @cached_property
    def certificate(self) -> Certificate | None:
        return Certificate(self.best.judgements) if self.best.judgements else None

    def _number(self, term: Term | None, *, safe_side: bool = True) -> Any:
        if term is None:
            return None
        up = (self.find == "smallest") == safe_side
        whole = self.constant in self.problem.integers
        return certified(term, self.wanted_digits, "up" if up else "down", real=not whole).value

    def _shown(self) -> wording.Shown:
        holds, fails = self._number(self.best.holds), self._number(self.best.fails, safe_side=False)
        other = None if self.best.other_end is None else replace(self, best=self.best.other_end)._shown()
        return wording.Shown(self.problem, self.constant, self.best, holds, self.safe, fails, other)

    def report(self) -> Report:
        return wording.on_screen(self._shown())

    def write_up(self) -> Report:
        return wording.for_paper(self._shown())

    def record(self) -> Mapping[str, Any]:
        record = {"name": None, "status": self.status, "value": self.value, "seconds": round(self.seconds, 4)}
        fields = ("constant", "find", "enclosure", "digits", "safe", "extremal_point", "attained", "witness")
        record |= {name: getattr(self, name) for name in fields}
        record |= {"other_end": self.other_end} if self.best.other_end else {}
        return record | ({"reason": self.best.reason} if self.best.reason else {})
