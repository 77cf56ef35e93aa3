"""The wording of case splits, cited facts and changes of variable."""

from __future__ import annotations

from ...kernel.calculus import defined
from ...kernel.context import EMPTY, Context
from ...kernel.functions import FUNCTIONS
from ...kernel.interval import NIL
from ...kernel.terms import (
    FALSE,
    RELATIONS,
    TRUE,
    Term,
    conjuncts,
    make,
    negate,
    rel,
    substitute,
    subterms,
    var,
)
from ..claims import listing
from ..model import Line
from .calculus import bounded_at_once, least_between_cases
from .notation import formula
from .passage import Goal, Passage, wording
from .symmetry import exchanges, maps
from .tasks import Task, pinned


@wording("cases", "branches")
def cases(passage: Passage, goal: Goal) -> None:
    if least_between_cases(passage, goal):
        return
    passage.state(goal)
    task, test = goal.task, goal.task.step.args[0]
    tests = test.args if task.step.rule == "branches" else (test, negate(test))
    passage.provided(task.left[: -len(tests)])
    if _one_case_by_symmetry(passage, goal):
        return
    told: list[Line] = []
    for test, case in zip(tests, task.left[-len(tests) :], strict=True):
        condition = formula(_solved(passage, test, task.context))
        line = passage.branch()
        line.say("suppose that ", condition)
        if case.is_plain and case.sequent.given.absurd:
            line.say("no point meets these conditions")
        else:
            _case(line, case, goal)
        told.append([condition, f" (see {line.number})"])
    passage.say("we distinguish the cases ", listing(told))


def _case(passage: Passage, case: Task, goal: Goal) -> None:
    if _kinks(passage.statement(case)) < _kinks(goal.shown):
        passage.reduce_to(case, "in this case")
    else:
        passage.prove(Goal(case, goal.shown))


def _one_case_by_symmetry(passage: Passage, goal: Goal) -> bool:
    """Of the cases a >= b and a < b of a symmetric goal, tell the first. Says whether it did."""
    task, test = goal.task, goal.task.step.args[0]
    if task.step.rule != "cases" or test.op not in ("<", "<=", ">", ">="):
        return False
    closed, case = (test, task.left[-2]) if "=" in test.op else (negate(test), task.left[-1])
    for swap in exchanges(passage.notation, task):
        if maps(swap, closed, make(closed.op, *closed.args[::-1])) and maps(swap, goal.shown, goal.shown):
            condition = formula(passage.notation.statement(closed, EMPTY))
            passage.say("we may suppose that ", condition, ", by symmetry in ", listing(list(swap)))
            _case(passage, case, goal)
            return True
    return False


def _solved(passage: Passage, test: Term, context: Context) -> Term:
    """A test on one variable, solved for it: n*log(2) > 1 is n >= 2 for an integer, and may leave n = 2."""
    shown = passage.notation.statement(test, context)
    if len(test.free) == 1 and (point := pinned(context.assume(test), test.free)):
        ((name, value),) = point.items()
        if EMPTY.plainly_true(substitute(test, point)):
            return rel(var(name), "==", value)
    if len(test.free) == 1 and shown.op in RELATIONS and shown.args[0].op != "var":
        (name,) = test.free
        news = [limit for fact, limit in context.assume(test).solved(name) if fact not in context.facts]
        if len(news) == 1 and (limit := news[0]) and context.fact(test).signs != NIL:
            return min(shown, passage.notation.statement(limit.formula(name), EMPTY), key=lambda f: f.size)
    return shown


def _kinks(formula: Term) -> int:
    """A case that resolves one of these has a goal that is worth stating again."""
    return sum(node.op in ("abs", "min", "max") for node in subterms(formula))


@wording("both")
def both(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    told: list[Line] = []
    for part in goal.task.left:
        line = passage.branch()
        line.show(part)
        told.append([formula(passage.statement(part)), f" (see {line.number})"])
    passage.say("this amounts to ", listing(told))


@wording("each_branch")
def each_branch(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    piece = goal.task.step.args[0]
    branches = (piece.args[0], -piece.args[0]) if piece.op == "abs" else piece.args
    whole, first, second = (passage.notation.term(part, goal.task.context) for part in (piece, *branches))
    shown = [passage.statement(task) for task in goal.task.left]
    swaps = exchanges(passage.notation, goal.task) if len(shown) == 2 else ()
    if not goal.task.left[0].is_plain and (swap := next((s for s in swaps if maps(s, *shown)), None)):
        passage.say("as ", whole, " is ", first, " or ", second, ", there are two inequalities to prove")
        passage.say("exchanging ", listing(list(swap)), " turns one into the other")
        passage.show(goal.task.left[0])
        return
    goals = listing([passage.fact(task) for task in goal.task.left])
    passage.say("as ", whole, " is ", first, " or ", second, ", it is enough that ", goals)


@wording("either")
def either(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    others = (negate(part) for part in goal.task.sequent.goal.args if part is not goal.task.step.args[0])
    passage.say("we may suppose that ", listing([formula(other) for other in others]))
    passage.show(goal.task.left[-1])


@wording("contrapose")
def contrapose(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    hypothesis = formula(passage.notation.statement(goal.task.step.args[0], EMPTY))
    if goal.shown is not FALSE:
        passage.say("suppose instead that ", formula(negate(goal.shown)))
    passage.reduce_to(goal.task.left[-1], ["to contradict ", hypothesis])


@wording("have")
def have(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    claim = goal.task.step.args[0]
    *needs, fact, rest = goal.task.left
    passage.provided(needs)
    if claim is FALSE:
        passage.say("the hypotheses contradict each other", passage.cite(fact))
    else:
        passage.say("we have ", passage.fact(fact))
        passage.resume(rest, goal)


@wording("lemma")
def lemma(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    task = goal.task
    hypotheses, statement, *values = task.step.args
    variables = [var(name) for name in sorted(hypotheses.free | statement.free)]
    span = passage.each_of(variables, conjuncts(hypotheses)) if variables else ""
    own = len(defined(statement))  # the tasks that say that the lemma's statement has a value
    passage.provided(task.left[:own], span)
    passage.say(["for ", span, " "] if span else "", "we have ", passage.fact(task.left[own], span))
    passage.provided(task.left[own + 1 : -1])
    instance = substitute(statement, {value.args[0].value: value.args[1] for value in values})
    if instance is not statement:
        passage.say("in particular, ", formula(passage.notation.statement(instance, task.context)))
    passage.resume(task.left[-1], goal, instance)


_SOURCES = {
    "loggamma": "by Stirling's series",
    "polygamma": "by Stirling's series",
    "zeta": "by comparison with an integral",
}


@wording("recall")
def recall(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    task, term = goal.task, goal.task.step.args[0]
    passage.provided(task.left[:-1])
    laws = (
        passage.notation.statement(law, task.context) for law in FUNCTIONS[term.op].laws(term, *term.args)
    )
    if told := [formula(law) for law in laws]:
        passage.say(_SOURCES.get(term.op, "by definition"), ", ", listing(told))
    passage.resume(task.left[-1], goal)


@wording("substitute")
def substitution(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    *needs, rest = goal.task.left
    passage.provided(needs)
    passage.reduce_to(rest, ["since ", _equation(passage, goal.task.step.args[0])])


@wording("name")
def name(passage: Passage, goal: Goal) -> None:
    passage.state(goal)
    definition, facts, *inverses = goal.task.step.args
    *needs, rest = goal.task.left
    is_bare = not inverses and all(need.is_plain for need in needs)
    if is_bare and bounded_at_once(passage, rest, definition, goal.latest):
        return
    known: list[Line] = [_equation(passage, inverse) for inverse in inverses]
    known += [formula(passage.notation.statement(f, EMPTY)) for f in conjuncts(facts) if f is not TRUE]
    passage.provided(needs)
    passage.say("put ", _equation(passage, definition), [", so that ", listing(known)] if known else "")
    passage.reduce_to(rest, "in these terms")


def _equation(passage: Passage, definition: Term) -> Line:
    variable, term = definition.args
    return formula(variable, "=", passage.notation.term(term, EMPTY))
