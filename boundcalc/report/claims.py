"""A claim in words: the echo of how the input was read, and the sentence for a paper."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from ..kernel.claim import Claim, is_whole
from ..kernel.terms import Term, rel, var
from ..syntax import Problem, latex, plain
from .enclosures import decimal
from .model import Line, Math, Styled, joined


def as_problem(claim: Claim) -> Problem:
    """For a claim that has no written form but its own, as in a certificate."""
    return Problem(claim, claim.statement, claim.hypotheses)


def stated(problem: Problem) -> Line:
    """The statement and the user's hypotheses. As plain text it reads back as the same claim."""
    names = [var(name) for name in sorted(problem.integers)]
    whole = Math(f"{', '.join(map(plain, names))} in Z", rf"{', '.join(map(latex, names))} \in \mathbb{{Z}}")
    hypotheses: list[Term | Math] = [*problem.where, *([whole] if names[1:] else map(is_whole, names))]
    conjunction = joined((bracketed(h, len(hypotheses)) for h in hypotheses), " and ")
    return [problem.statement, ["  for ", conjunction] if hypotheses else ""]


def definitions(problem: Problem) -> list[tuple[str, Line]]:
    """The rest of the echo: definitions, given numbers, and the conditions that bounds bring along."""
    lets: list[Line] = [equation(head, value) for head, value in problem.lets]
    lets += [[var(name), " stands for ", Styled(text, "code")] for name, text in problem.opaque.items()]
    rows = labelled("let", lets)
    rows += labelled("given", [point(problem.given)] if problem.given else [])
    return rows + labelled("assuming", [joined(taken)] if (taken := _taken_over(problem)) else [])


def sentence(problem: Problem) -> Line:
    """As in: Let n be an integer and c = 8. If n >= 27, then n >= c*log(n)."""
    names = [var(name) for name in sorted(problem.integers)]
    setting: list[Line] = (
        [[listing(names), " be integers" if names[1:] else " be an integer"]] if names else []
    )
    setting += [[var(name), " stand for ", Styled(text, "code")] for name, text in problem.opaque.items()]
    setting += [equation(var(name), value) for name, value in problem.given.items()]
    setting += [equation(head, value) for head, value in problem.lets]
    hypotheses = [*problem.where, *_taken_over(problem)]
    if hypotheses:
        lead: Line = ["If ", listing([bracketed(h, len(hypotheses)) for h in hypotheses]), ", then "]
    elif reals := [var(name) for name in problem.claim.variables if name not in problem.integers]:
        lead = ["For all real ", listing(reals), " we have "]
    else:
        lead = "Then " if setting else "We have "
    return [["Let ", listing(setting), ". "] if setting else "", lead, problem.statement, "."]


def equation(name: Term, value: Term) -> Line:
    return Math(f"{plain(name)} = {plain(value)}", latex(rel(name, "==", value)))


def compared(name: str, op: str, number: object) -> Math:
    """`x >= 1.5e-7`, with the digits as the number prints them."""
    shown = decimal(plain(number) if isinstance(number, Term) else str(number))
    sign = {">=": r"\ge", "<=": r"\le", "~": r"\approx"}.get(op, op)
    return Math(f"{plain(var(name))} {op} {shown.plain}", f"{latex(var(name))} {sign} {shown.latex}")


def point(values: Mapping[str, Term]) -> Line:
    return joined(equation(var(name), value) for name, value in values.items())


def labelled(label: str, lines: Iterable[Line]) -> list[tuple[str, Line]]:
    """Rows for `Fields`, with the label on the first alone."""
    return [("" if index else label, line) for index, line in enumerate(lines)]


def listing(lines: Sequence[Line]) -> Line:
    """As in: a, b and c."""
    return [joined(lines[:-1]), " and " * (len(lines) > 1), lines[-1:]]


def _taken_over(problem: Problem) -> list[Term]:
    return [condition.term for condition in problem.conditions if condition.origin != "user"]


def bracketed(hypothesis: Line, among: int) -> Line:
    """Among several hypotheses, one with `or` needs brackets."""
    is_choice = isinstance(hypothesis, Term) and hypothesis.op == "or"
    return ["(", hypothesis, ")"] if is_choice and among > 1 else hypothesis
