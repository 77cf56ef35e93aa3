"""What `minimize` and `maximize` found, on screen and in a paper's words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..kernel.claim import is_whole
from ..kernel.terms import INF, Term, all_of, var
from ..search.optima.closed import Exact
from ..search.optima.task import Task
from ..solver.optima.absent import Absent
from ..solver.optima.factor import NearOptimal
from ..solver.optima.tune import Tuned
from ..syntax import Problem
from .abbreviations import abbreviated
from .claims import compared, definitions, equation, listing, point, stated
from .enclosures import decimal
from .model import Fields, Line, Math, Paragraph, Report, Section, Styled, joined, status
from .thresholds import supposing

Row = tuple[str, Line]

_LONGEST_CHOICE = 6  # nodes; a longer choice is not put into the formula, but given under it


@dataclass(frozen=True)
class Shown:
    """The result, with its numbers as they print if it has no parameters."""

    problem: Problem
    task: Task
    tuned: Tuned
    conditions: Sequence[Term]  # all that were derived
    value: Any
    numbers: Mapping[str, Any]

    @property
    def optimum(self) -> str:
        return "minimum" if self.task.sign > 0 else "maximum"

    @property
    def bound(self) -> str:
        """The word for an optimum that is not proved to be attained."""
        return "infimum" if self.task.sign > 0 else "supremum"

    @property
    def variables(self) -> Line:
        return listing([var(name) for name in self.task.over])


def on_screen(shown: Shown) -> Report:
    tuned, rows = shown.tuned, definitions(shown.problem)
    if shown.value is not None:
        is_rough = tuned.enclosed and tuned.enclosed.limit is not tuned.enclosed.reached
        proved = f"  (proved to {tuned.digits} digits)" if is_rough else "  (proved)"
        rows += [(shown.bound if is_rough else shown.optimum, [decimal(str(shown.value)), proved])]
        rows += [("at", [_numbers(shown), "  (to that accuracy)" if is_rough else ""])]
        rows += [("exact", tuned.exact.value)] if tuned.exact and tuned.exact.value.op != "num" else []
    elif tuned.exact:
        rows += _exact(shown, tuned.exact)
    rows += _near(shown, tuned.near) if tuned.near else []
    rows += [("why", _absence(shown, tuned.absent))] if tuned.absent else []
    rows += [("if", joined(shown.conditions))] if shown.conditions else []
    if tuned.conjecture:
        rows.append(("conjecture", ["near ", _numbers(shown), Styled("  (numerical)", "warn")]))
    if tuned.status == "unknown":
        rows.append(("why", _advice(shown)))
    lead: Line = [f"{shown.optimum} over ", shown.variables, " of "]
    return Report([status(tuned.status.upper()), "  ", lead, stated(shown.problem)], [Fields(rows)])


def _advice(shown: Shown) -> str:
    if shown.task.parameters:
        return (
            f"no formula was proved; give numbers for {', '.join(shown.task.parameters)}, or more hypotheses"
        )
    if shown.tuned.conjecture:
        return "it is not proved that no other choice does better"
    return f"no {shown.optimum} was found; there may be none in this range"


def _numbers(shown: Shown) -> Line:
    return joined(compared(name, "=", number) for name, number in shown.numbers.items())


def _choice(at: Mapping[str, Term]) -> Line:
    (name, first), *_ = at.items()
    if first.op == "piecewise":
        return [
            "the better of ",
            equation(var(name), first.args[1]),
            " and ",
            equation(var(name), first.args[2]),
        ]
    return point(at)


def _with_names(label: str, term: Term, shown: Shown) -> Iterator[Row]:
    short, names = abbreviated(term, [*shown.task.parameters, *shown.task.over])
    yield label, short
    yield from [("  where", names)] if names else []


def _exact(shown: Shown, exact: Exact) -> Iterator[Row]:
    for case in exact.cases:
        yield from _with_names(shown.optimum, case.value, shown)
        yield "  at", _choice(case.at)
        yield from [("  when", all_of(case.tests))] if case.tests else []


def _near(shown: Shown, near: NearOptimal) -> Iterator[Row]:
    is_long = any(choice.size > _LONGEST_CHOICE for choice in near.at.values())
    yield "explicit", shown.task.objective if is_long else near.value
    yield "  at", point(near.at)
    yield "  within", ["a factor ", near.factor, " of every other choice  (proved)"]


def _absence(shown: Shown, absent: Absent) -> Line:
    if absent.end is None:
        return "no point meets the hypotheses"
    end = {INF: Math("inf", r"\infty"), -INF: Math("-inf", r"-\infty")}.get(absent.end, absent.end)
    towards: Line = [" as ", shown.variables, " tends to ", end]
    if absent.limit is None:
        return ["it ", "falls" if shown.task.sign > 0 else "grows", " without bound", towards]
    return [
        "it approaches ",
        absent.limit,
        towards,
        ", and is always ",
        "larger" if shown.task.sign > 0 else "smaller",
    ]


def for_paper(shown: Shown) -> Report:
    task, tuned, problem = shown.task, shown.tuned, shown.problem
    if tuned.status != "solved":
        return on_screen(shown)
    free = [c for c in problem.conditions if not c.term.free.isdisjoint(task.over)]
    parts = [part for c in free for part in (c.term.args if c.term.op == "and" else [c.term])]
    fixed = [part for part in parts if part.free.isdisjoint(task.over)]
    limits = [*(part for part in parts if part not in fixed), *tuned.domain]
    limits += [is_whole(var(name)) for name in task.over if name in task.integers]
    setting = replace(
        problem,
        conditions=tuple(c for c in problem.conditions if c not in free),
        claim=replace(problem.claim, integers=problem.integers - set(task.over)),
    )
    over: Line = [" over ", shown.variables, [" with ", listing(limits)] if limits else ""]
    subject: Line = [" of ", problem.statement, over]
    lemmas = []
    for conditions, line in _statements(shown, subject):
        lemmas.append(
            Section("Lemma", [Paragraph([supposing(setting, [*fixed, *conditions], "Here "), line])], "lemma")
        )
    return Report("", lemmas)


def _statements(shown: Shown, subject: Line) -> Iterator[tuple[Sequence[Term], Line]]:
    tuned, best = shown.tuned, shown.bound
    for case in tuned.exact.cases if tuned.exact else ():
        assert tuned.exact
        yield (
            (*tuned.exact.conditions, *case.tests),
            [f"the {shown.optimum}", subject, " is ", case.value, ", at ", _choice(case.at), "."],
        )
    if found := tuned.enclosed:
        low, high = (found.limit, found.reached)[:: shown.task.sign]
        size: Line = [" is ", low] if low is high else [" lies between ", low, " and ", high]
        yield (
            (),
            [
                f"the {best}",
                subject,
                size,
                ". The choice ",
                point(found.at),
                " achieves ",
                found.reached,
                " or better.",
            ],
        )
    if near := tuned.near:
        achieves: Line = [", which ", point(near.at), " achieves."]
        yield (
            near.conditions,
            [f"the {best}", subject, " is within a factor ", near.factor, " of ", near.value, achieves],
        )
