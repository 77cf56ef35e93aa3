"""`check`: one claim in, one of five verdicts out."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..kernel.certificate import Certificate
from ..kernel.errors import InputError
from ..kernel.terms import Term
from ..report import verdicts
from ..report.claims import kinds, uninterpreted
from ..report.model import Report
from ..report.result import Result, Text
from ..search import Budget, Outcome, decide, shortened
from ..syntax import Condition, Formula, Problem
from .answers import VerdictResult
from .inputs import read_seconds
from .problems import problem

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def check(
    statement: Any,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    given: Any = None,
    timeout: float = 10.0,
    *,
    random: Any = None,
    vectors: Any = None,
    constants: Any = None,
    work: int | None = None,
) -> CheckResult:
    """Prove or refute a relation at every point that meets the hypotheses in `where`.

    A formula is text (plain, Python, Unicode or LaTeX) or a sympy object. `where` and `integers` take one
    or a list; `let` maps names to formulas, and `given` maps names to numbers. `timeout` is in seconds, and
    `work` is a budget that is the same on every machine, in units of a millisecond or two.

    `random` and `vectors` list the names that are such, where the formulas leave a doubt. `constants`
    lists those on which the constant of an order may depend.

    >>> check("log(1 + x) <= x", where="x > -1")
    PROVED  log(1 + x) <= x  for x > -1
    >>> check("log(1 + x) >= x - x^2/2", where="x > -1").witness
    {'x': -1/2}
    """
    started, seconds = time.perf_counter(), read_seconds(timeout)
    asked = problem(
        statement,
        where,
        integers,
        let,
        given,
        random=random,
        vectors=vectors,
        constants=constants,
        coinciding=True,
    )
    outcome = decide(asked.claim, Budget(max(seconds - (time.perf_counter() - started), seconds / 2), work))
    return CheckResult(asked, outcome, time.perf_counter() - started)


@dataclass(frozen=True, repr=False, eq=False)
class CheckResult(VerdictResult):
    """A verdict with its evidence. It is true if proved, and has no truth value if unknown.

    >>> result = check("sqrt(x) <= x", where="x >= 0")
    >>> result.verdict, bool(result), result.certificate is not None
    ('refuted', False, True)
    """

    problem: Problem
    outcome: Outcome
    seconds: float

    @property
    def verdict(self) -> str:
        """One of proved, refuted, undefined, vacuous and unknown."""
        return self.outcome.verdict

    @property
    def witness(self) -> dict[str, Formula] | None:
        """The exact point at which the claim is false or undefined.

        A member of a sequence has a name such as "a_1". A vector is a tuple, and so is a random name,
        with one value for each of the "probabilities".
        """
        point = verdicts.witness_of(self.outcome)
        return None if point is None else {name: Formula(value) for name, value in point.items()}

    @property
    def constant(self) -> Formula | None:
        """For a proved claim about orders, the constant with which it was proved."""
        if "asymptotics" not in self.problem.claim.theories or self.outcome.judgement is None:
            return None
        from ..kernel.inferences.orders import proved_constant

        constant = proved_constant(self.outcome.judgement)
        return None if constant is None else Formula(constant)

    @cached_property
    def certificate(self) -> Certificate | None:
        """What `verify` replays. Every verdict but unknown has one."""
        return None if self.outcome.judgement is None else Certificate((self.outcome.judgement,))

    @cached_property
    def _told(self) -> Outcome:
        """The outcome with the proof that reads best. The certificate keeps the first one found."""
        judgement = self.outcome.judgement
        return replace(self.outcome, judgement=shortened(judgement)) if judgement else self.outcome

    @property
    def conditions(self) -> list[Condition]:
        """The user's hypotheses, and those that the bounds in the claim bring along."""
        return list(self.problem.conditions)

    def explain(self, format: str = "text") -> Text:
        """The argument in numbered lines, as "text", "latex" or "markdown"."""
        if self._told.judgement is None:
            return Text(self.report(), format)
        return Text(Report("", [verdicts.proof_outline(self._told.judgement)]), format)

    def repair(self, timeout: float = 10.0) -> Result:
        """For a claim that fails: true claims near it, each one proved."""
        from .repair import repair

        self._require("repair", "refuted", "undefined")
        return repair(self.problem, self.outcome, read_seconds(timeout))

    def hypotheses(self, timeout: float = 10.0) -> Result:
        """For a proved claim: which hypotheses can be dropped, with a witness for each that cannot."""
        from .hypotheses import needed_hypotheses

        self._require("hypotheses", "proved")
        return needed_hypotheses(self.problem.claim, read_seconds(timeout))

    def plot(self, over: Any = None) -> Figure:
        """Both sides and the failing region, through the witness. `over` gives axes: names or ranges."""
        from .claim_plot import plot_claim

        return plot_claim(self.problem, self.outcome, over)

    def _require(self, method: str, *allowed: str) -> None:
        if self.verdict not in allowed:
            raise InputError(
                f"{method} is for a claim that is {' or '.join(allowed)}; this is {self.verdict}"
            )

    def report(self) -> Report:
        return verdicts.on_screen(self.problem, self.outcome)

    def write_up(self) -> Report:
        return verdicts.for_paper(self.problem, self._told)

    def record(self) -> Mapping[str, Any]:
        outcome, claim = self.outcome, self.problem.claim
        witness = verdicts.witness_of(outcome)
        record: dict[str, Any] = {
            "name": None,
            "verdict": self.verdict,
            "witness": witness and {name: _nested(value) for name, value in witness.items()},
            "seconds": round(self.seconds, 4),
            "statement": claim.statement,
            "where": claim.hypotheses,
            "integers": sorted(claim.integers),
        }
        record |= {kind.replace(" ", "_"): names for kind, names in kinds(claim).items() if names}
        if self.verdict == "refuted" and uninterpreted(self.problem):
            record["does_not_follow"] = True
        if (constant := self.constant) is not None:
            record["constant"] = constant.term
        if outcome.fault:
            record |= dict(zip(("undefined", "needs"), outcome.fault, strict=True))
        if self.verdict == "unknown":
            closest = outcome.closest and dict(zip(("margin", "point"), outcome.closest, strict=True))
            record |= {"reason": outcome.reason, "settled": outcome.settled, "left": outcome.left}
            record["closest"] = closest
        return record


def _nested(value: Term) -> Any:
    return [_nested(part) for part in value.args] if value.op == "tuple" else value
