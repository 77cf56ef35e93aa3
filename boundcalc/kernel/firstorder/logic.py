"""Rules for connectives, quantifiers, equations and induction."""

from __future__ import annotations

from ..claim import is_whole
from ..errors import require
from ..operators import FORMULA, INDEX, TERM
from ..terms import INF, ONE, RELATIONS, ZERO, Term, make, rel
from .formulas import body_at, gap, in_range, is_real, upright
from .normal import Definition
from .registry import rule
from .sequent import Sequent, defined, each, fully


@rule()
def plain(sequent: Sequent) -> list[Sequent]:
    require(sequent.plain, "a step that is marked plain is not")
    return []


@rule()
def restate(sequent: Sequent) -> list[Sequent]:
    require(sequent.goal.op in RELATIONS, "the goal is not a relation")
    scope, goal = sequent.scope, sequent.goal
    return [Sequent(scope, scope.algebra.normal(gap(goal)).compared(upright(goal)))]


@rule()
def both(sequent: Sequent) -> list[Sequent]:
    goal = sequent.goal
    require(goal.op in ("and", "=="), "the goal has no parts")
    parts = goal.args if goal.op == "and" else [rel(goal.args[0], op, goal.args[1]) for op in ("<=", ">=")]
    return each(sequent.scope, parts)


@rule(FORMULA)
def either(sequent: Sequent, branch: Term) -> list[Sequent]:
    goal = sequent.goal
    require(goal.op == "or" and branch in goal.args, "that is not a branch of the goal")
    return [Sequent(sequent.scope.denying(make("or", *(b for b in goal.args if b is not branch))), branch)]


@rule(INDEX)
def every(sequent: Sequent, index: Term) -> list[Sequent]:
    require(sequent.goal.op == "forall", "the goal is not about every index")
    return [Sequent(sequent.scope.entering(sequent.goal, index), body_at(sequent.goal, index))]


@rule(FORMULA, TERM)
def instance(sequent: Sequent, fact: Term, value: Term) -> list[Sequent]:
    require(fact.op == "forall" and sequent.scope.knows(fact), "that is not a fact about every index")
    needs, scope = defined(sequent.scope, value)
    return [
        *needs,
        *fully(scope, *in_range(fact, value)),
        Sequent(scope.assume(body_at(fact, value)), sequent.goal),
    ]


@rule(FORMULA)
def have(sequent: Sequent, formula: Term) -> list[Sequent]:
    return [*fully(sequent.scope, formula), Sequent(sequent.scope.assume(formula), sequent.goal)]


@rule(FORMULA)
def cases(sequent: Sequent, test: Term) -> list[Sequent]:
    needs, scope = defined(sequent.scope, test)
    return [*needs, Sequent(scope.assume(test), sequent.goal), Sequent(scope.denying(test), sequent.goal)]


@rule(FORMULA)
def branches(sequent: Sequent, choice: Term) -> list[Sequent]:
    require(choice.op == "or" and sequent.scope.knows(choice), "that is not a known choice")
    return [Sequent(sequent.scope.assume(branch), sequent.goal) for branch in choice.args]


@rule(TERM)
def evaluate(sequent: Sequent, node: Term) -> list[Sequent]:
    """The two cases of an indicator or a piecewise term, with its value put for it in each."""
    require(node.op in ("indicator", "piecewise"), "that term has no cases")
    needs, scope = defined(sequent.scope, node)
    scopes = scope.assume(node.args[0]), scope.denying(node.args[0])
    pairs = zip(scopes, node.args[1:] or (ONE, ZERO), strict=True)
    return [*needs, *(Sequent(case.rewriting(node, value), sequent.goal) for case, value in pairs)]


@rule(FORMULA)
def unfold(sequent: Sequent, fact: Term) -> list[Sequent]:
    """From here on, the normal form replaces the left side of an equation, which may be quantified."""
    scope, equation, quantifiers = sequent.scope, fact, []
    while equation.op == "forall":
        quantifiers.append(equation)
        equation = equation.args[0]
    require(equation.op == "==" and scope.knows(fact), "that is not a known equation")
    left, right = equation.args
    if not quantifiers:
        return [Sequent(scope.rewriting(left, right), sequent.goal)]
    indices = [quantifier.args[1] for quantifier in quantifiers]
    names = {index.value for index in indices}
    require(left.op == "apply" and set(indices) <= set(left.args), "the left side does not show each index")
    require(len(names) == len(indices) and not names & fact.free, "an index hides another name")
    places = (arg if arg.free & names else scope.algebra.normal(arg).term for arg in left.args[1:])
    definition = Definition(tuple(quantifiers), make("apply", left.args[0], *places), right)
    return [Sequent(scope.defining(definition), sequent.goal)]


@rule(TERM, TERM)
def congruence(sequent: Sequent, left: Term, right: Term) -> list[Sequent]:
    """a[s] == a[t], given s == t."""
    alike = (
        left.op == right.op == "apply" and left.args[0] is right.args[0] and len(left.args) == len(right.args)
    )
    require(alike, "those are not two values of one function")
    equal = [rel(a, "==", b) for a, b in zip(left.args[1:], right.args[1:], strict=True)]
    return [
        *fully(sequent.scope, *equal),
        Sequent(sequent.scope.assume(rel(left, "==", right)), sequent.goal),
    ]


@rule(FORMULA, TERM)
def subtract(sequent: Sequent, fact: Term, multiplier: Term) -> list[Sequent]:
    """Take a multiple of a fact from the goal. It must not be negative, unless the fact is an equation."""
    goal = sequent.goal
    require(fact.op in RELATIONS and sequent.scope.knows(fact), "that is not a known relation")
    is_equation = fact.op == "=="
    require(
        goal.op in RELATIONS and (is_equation or not {goal.op, fact.op} & {"==", "!="}), "they do not add up"
    )
    needs, scope = defined(sequent.scope, multiplier)
    is_strict = upright(fact) == upright(goal) == ">"
    needs += [] if is_equation else [Sequent(scope, rel(multiplier, ">" if is_strict else ">=", 0))]
    rest = scope.algebra.normal(gap(goal) - multiplier * gap(fact))
    return [*needs, Sequent(scope, rest.compared(">=" if is_strict else upright(goal)))]


def _induction(sequent: Sequent, index: Term, step: int) -> list[Sequent]:
    goal = sequent.goal
    require(goal.op == "forall" and not is_real(goal), "the goal is not about every integer of a range")
    start, following = goal.args[2 if step > 0 else 3], index + 1 if step > 0 else index - 1
    require(start is not INF, "the range has no last member")
    needs, scope = defined(sequent.scope, goal)
    needs.append(Sequent(scope, is_whole(start)))
    first = Sequent(scope.assume(*in_range(goal, start)), body_at(goal, start))
    later = scope.entering(goal, index).assume(*in_range(goal, following)[1:], body_at(goal, index))
    return [*needs, first, Sequent(later, body_at(goal, following))]


@rule(INDEX)
def induct(sequent: Sequent, index: Term) -> list[Sequent]:
    return _induction(sequent, index, 1)


@rule(INDEX)
def induct_downwards(sequent: Sequent, index: Term) -> list[Sequent]:
    return _induction(sequent, index, -1)
