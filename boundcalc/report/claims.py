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
    rows += labelled("assuming", [joined(taken)] if (taken := _taken_over(problem)) else [])
    return rows + [(kind, joined(names)) for kind, names in kinds(problem.claim).items() if names]


def kinds(claim: Claim) -> dict[str, list[Term]]:
    """The names that were taken to be no plain numbers, each as it first occurs."""
    if not claim.theories:
        return {}
    from ..kernel.meaning.kinds import Kinds, labels, name_of

    known = Kinds(claim)
    first: dict[Term, Term] = {}
    for node in known.nodes:
        if node.op in ("var", "apply", "set"):
            first.setdefault(node.args[0] if node.args else node, node)
    tags = {label.args[0] for label in labels(known.nodes)}
    names = [node for head, node in first.items() if head not in tags]
    applied = [node for node in names if node.op == "apply"]
    opaque = [node for node in applied if name_of(node).startswith("`")]
    return {
        "sequences": [node for node in applied if node not in opaque and "[#" in node.args[0].value],
        "functions": [node for node in applied if node not in opaque and "[#" not in node.args[0].value],
        "opaque": opaque,
        "finite sets": [node for node in names if node.op == "set"],
        "random": [node for node in names if name_of(node) in known.random],
        "vectors": [node for node in names if name_of(node) in known.vectors],
        "constants": [var(name) for name in sorted(claim.constants)],
    }


def uninterpreted(problem: Problem) -> list[Line]:
    """What a counterexample is free to choose, though its author means something by it."""
    claim = problem.claim
    found: list[Line] = [var(name) for name in problem.opaque if name in claim.variables]
    if claim.theories:
        from ..kernel.meaning.kinds import Kinds, labels

        named = kinds(claim)
        built = [
            node for node in named["finite sets"] if node.args[0].value.startswith("`")
        ]  # such as a union
        found += [*named["opaque"], *built, *labels(Kinds(claim).nodes).values()]
    return found


def sentence(problem: Problem) -> Line:
    """As in: Let n be an integer and c = 8. If n >= 27, then n >= c*log(n)."""
    names = [var(name) for name in sorted(problem.integers)]
    setting: list[Line] = (
        [[listing(names), " be integers" if names[1:] else " be an integer"]] if names else []
    )
    setting += [[var(name), " stand for ", Styled(text, "code")] for name, text in problem.opaque.items()]
    setting += [equation(var(name), value) for name, value in problem.given.items()]
    setting += [equation(head, value) for head, value in problem.lets]
    for kind, noun in (("random", "random"), ("vectors", "Euclidean vectors")):
        if found := kinds(problem.claim).get(kind):
            setting.append(
                [listing(found), f" be {noun if found[1:] or kind == 'random' else 'a Euclidean vector'}"]
            )
    hypotheses = [*problem.where, *_taken_over(problem)]
    if hypotheses:
        lead: Line = ["If ", listing([bracketed(h, len(hypotheses)) for h in hypotheses]), ", then "]
    elif reals := [var(name) for name in problem.claim.variables if name not in _not_real(problem.claim)]:
        lead = ["For all real ", listing(reals), " we have "]
    else:
        lead = "Then " if setting else "We have "
    return [["Let ", listing(setting), ". "] if setting else "", lead, problem.statement, "."]


def _not_real(claim: Claim) -> frozenset[str]:
    return claim.integers | claim.random | claim.vectors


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
