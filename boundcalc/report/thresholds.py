"""What `solve` found, on screen and in a paper's words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..kernel.errors import Undecided, Undefined
from ..kernel.ground import holds
from ..kernel.terms import Term, all_of, make, rel, substitute, var
from ..numerics.precise import certified
from ..solver.thresholds.answer import Threshold
from ..solver.thresholds.earlier import Stretch
from ..syntax import Problem, latex, plain
from .abbreviations import abbreviated
from .claims import bracketed, compared, definitions, equation, labelled, listing, stated
from .model import Block, Fields, Line, Paragraph, Report, Section, Styled, Table, joined, status

if TYPE_CHECKING:
    from ..catalogue import Bound
    from ..solver.formulas.explicit import Derived


@dataclass(frozen=True)
class Solution:
    problem: Problem
    unknown: str
    status: str
    threshold: Threshold | None
    earlier: Sequence[Stretch]
    formulas: Mapping[str, Derived]
    printed: Sequence[Bound]
    mirrored: str | None  # the other direction, if a threshold seems to exist there
    general: Problem  # the one that the formulas are proved for


def on_screen(solution: Solution, *, with_latex: bool = False) -> Report:
    rows = definitions(solution.problem)
    rows += _numerical(solution, solution.threshold) if solution.threshold else []
    formulas = dict(solution.formulas)
    if len({(d.bound, d.conditions, bool(d.judgements)) for d in formulas.values()}) < len(formulas):
        del formulas["explicit"]  # the closed form is elementary already
    for label, derived in formulas.items():
        rows += _derived(label, derived, solution.general.claim.variables)
        if with_latex and derived.judgements:
            rows.append(("  LaTeX", Styled(latex(derived.holds), "code")))
    if not solution.threshold:
        rows += [("printed", [bound.term, f"  ({bound.id})"]) for bound in solution.printed]
        if not solution.formulas:
            others = ", ".join(n for n in solution.problem.claim.variables if n != solution.unknown)
            rows.append(("why", f"no formula was found; give numbers for {others} to get the threshold"))
    blocks: list[Block] = [Fields(rows), *_side_by_side(solution)]
    return Report([status(solution.status.upper()), "  ", stated(solution.problem)], blocks)


def _range(name: str, found: Threshold) -> Line:
    if found.edge is None:
        return ["every ", var(name)]
    strictly = found.attained is False and (found.holds is None or "=" not in found.holds.op)
    op = (">" if found.find == "smallest" else "<") + ("" if strictly else "=")
    return compared(name, op, found.edge if found.digits is None else found.number)


def _numerical(solution: Solution, found: Threshold) -> Iterator[tuple[str, Line]]:
    name = solution.unknown
    if found.status == "solved":
        whole_range = found.fails is None and found.edge is not None
        yield "holds for", [_range(name, found), ", the whole admissible range" * whole_range]
        if found.domain:
            yield "  if", [joined(found.domain), ", without which it has no value"]
        if found.fails is not None:
            yield "fails at", _failure(name, found)
    elif found.status == "none":
        yield ("why", found.reason) if found.fails is None else ("fails for", found.fails)
    else:
        if found.edge is not None:
            yield "conjecture", _range(name, found)
        yield "why", found.reason
    earlier = [_stretch(var(name), stretch) for stretch in solution.earlier]
    yield from labelled("also holds" if found.status == "solved" else "holds for", earlier)
    if found.status == "none" and solution.problem.term.op == "==":
        yield "hint", "a threshold is where an inequality starts to hold: to find a root, write >= or <="
    if solution.mirrored:
        option = "with --largest" if solution.mirrored == "largest" else "without --largest"
        yield "hint", f'it seems to hold at the other end: try find="{solution.mirrored}" ({option})'


def _failure(name: str, found: Threshold) -> Line:
    assert found.fails is not None
    if found.digits is None or len(plain(found.fails)) < found.digits + 12:
        return equation(var(name), found.fails)
    return compared(name, "~", certified(found.fails, found.digits + 3).value)


def _stretch(x: Term, stretch: Stretch) -> Line:
    low, high = stretch.low, stretch.high
    if low is not None and low is high:
        return equation(x, low)
    if high is None and low is not None:
        return rel(x, ">=", low)
    return all_of(rel(a, "<=", b) for a, b in ((low, x), (x, high)) if a is not None and b is not None)


def _derived(label: str, derived: Derived, taken: Sequence[str]) -> Iterator[tuple[str, Line]]:
    holds, names = abbreviated(derived.holds, taken)
    if derived.judgements:
        yield label, holds
    else:
        yield "conjecture", [holds, Styled(f"  ({label}, not proved)", "warn")]
    if names:
        yield "  where", names
    if derived.conditions:
        yield "  if", joined(derived.conditions)
    if derived.otherwise:
        case, always = derived.otherwise
        yield "  else", ["for ", case, " it holds at every value" if always else " it never holds"]


def _side_by_side(solution: Solution) -> Iterator[Block]:
    found, given = solution.threshold, solution.problem.given
    if found is None or found.edge is None or not solution.formulas:
        return
    explicit = solution.formulas.get("explicit")
    rivals = (
        [("explicit", explicit.bound, list(explicit.conditions))] if explicit and explicit.judgements else []
    )
    rivals += [(f"printed ({b.id})", b.term, [c.term for c in b.conditions]) for b in solution.printed]
    rows: list[list[Line]] = []
    for label, term, conditions in rivals:
        with suppress(Undecided, Undefined):
            if not holds(substitute(all_of(conditions), given)):
                rows.append([label, "outside its conditions", ""])
                continue
            number = substitute(term, given)
            excess = float(certified(100 * (number / found.edge - 1), 4).value)
            inwards = make("ceil" if found.find == "smallest" else "floor", number)
            if found.digits is None and holds(rel(inwards, "==", found.edge)):
                excess = 0  # for an integer, n >= 26.3 is n >= 27
            rows.append([label, str(certified(number, 6).value), f"{excess:+.1f}%"])
    if rows:
        exact = plain(found.edge) if found.digits is None else str(certified(found.edge, 6).value)
        yield Table(["", solution.unknown, "excess"], [["exact", exact, ""], *rows], "lrr")


def for_paper(solution: Solution) -> Report:
    if solution.status != "solved":
        return on_screen(solution)
    blocks = []
    if found := solution.threshold:
        before = [" It fails at ", _failure(solution.unknown, found), "."] if found.fails is not None else []
        blocks.append(_lemma(solution.problem, found.domain, _range(solution.unknown, found), before))
    for derived in {d.bound: d for d in reversed(list(solution.formulas.values())) if d.judgements}.values():
        before = [" It fails for ", derived.fails, "."] if derived.fails is not None else []
        holds, names = abbreviated(derived.holds, solution.general.claim.variables)
        named: Line = [holds, ", where ", names] if names else holds
        blocks.append(_lemma(solution.general, derived.conditions, named, before))
    return Report("", blocks)


def _lemma(problem: Problem, conditions: Sequence[Term], holds: Line, more: Line) -> Section:
    lead = supposing(problem, conditions, "We have ")
    return Section("Lemma", [Paragraph([lead, problem.statement, " for ", holds, ".", more])], "lemma")


def supposing(problem: Problem, conditions: Sequence[Term], otherwise: str) -> Line:
    """The opening of a lemma, up to its conclusion."""
    every: list[Line] = [condition.term for condition in problem.conditions]
    every += [[var(name), " is an integer"] for name in sorted(problem.integers)]
    every += [equation(head, value) for head, value in problem.lets]
    every += [equation(var(name), value) for name, value in problem.given.items()]
    every += conditions
    supposed = listing([bracketed(hypothesis, len(every)) for hypothesis in every])
    return ["Suppose that ", supposed, ". Then "] if every else otherwise
