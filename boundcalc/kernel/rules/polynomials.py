"""Rules that read a sign off a rewriting of `f`, the goal's larger side minus its smaller side."""

from __future__ import annotations

from functools import reduce

from ..calculus import defined
from ..errors import require
from ..interval import ANY, NIL, NONNEGATIVE, NONZERO, POSITIVE, SIGNS, mirrored, sign_of_product
from ..poly import NOUGHT
from ..sequent import Sequent, each, fully
from ..signs import Fact
from ..terms import FALSE, TRUE, ZERO, Term, conjuncts, fold, rel
from .registry import is_relation, is_term, rule


def _is_signs(node: Term) -> bool:
    """Relations joined by `and`, each with 0 on its right."""
    return all(is_relation(part) and part.args[1] is ZERO for part in conjuncts(node))


def written_signs(term: Term, facts: Term) -> int:
    """The signs that a term may take, by the rules of signs for sums, products and powers alone."""
    known: dict[Term, int] = {}
    for fact in conjuncts(facts):
        known[fact.args[0]] = known.get(fact.args[0], ANY) & SIGNS[fact.op]
    return fold(term, lambda node, args: _signs_of_node(node, args) & known.get(node, ANY))


def _signs_of_node(node: Term, args: list[int]) -> int:
    if node.op == "num":
        return NIL if not node.value else POSITIVE if node.value > 0 else mirrored(POSITIVE)
    if node.op == "neg":
        return mirrored(args[0])
    if node.op == "mul":
        return reduce(lambda a, b: NIL if NIL in (a, b) else sign_of_product(a, b), args)
    if node.op == "div":
        return sign_of_product(args[0], args[1] & NONZERO) if args[1] & NONZERO else ANY
    if node.op == "add":
        return reduce(
            lambda a, b: ANY if (a | b) & NONZERO == NONZERO else (a | b) & NONZERO | a & b & NIL, args
        )
    if node.op == "pow" and node.args[1].op == "num" and node.args[1].value > 0:
        power = node.args[1].value
        return args[0] if power.q == 1 and power.p % 2 else (args[0] | mirrored(args[0])) & NONNEGATIVE
    return ANY


@rule(is_term, is_term, _is_signs)
def combination(sequent: Sequent, multiplier: Term, total: Term, facts: Term) -> list[Sequent]:
    """A positive multiple of f is a sum of products of squares and of terms whose signs are shown.

    For a^2 + b^2 >= 2*a*b the total is (a - b)^2. A goal `false` counts as 0 > 0.
    """
    context = sequent.context
    f, signs = Fact(NOUGHT, POSITIVE) if sequent.goal is FALSE else sequent.fact
    require(written_signs(multiplier, facts) == POSITIVE, "the multiplier is not positive as written")
    require(not written_signs(total, facts) & ~signs, "the total does not have the goal's sign as written")
    return [
        *each(context, defined(multiplier, total)),
        Sequent(context, rel(multiplier * f.term, "==", total)),
        *fully(context, *conjuncts(facts)),
    ]


def _is_group_or_cut(node: Term) -> bool:
    return is_term(node) and _is_cut(node) or _is_signs(node)


def _is_cut(node: Term) -> bool:
    return node.op == "add" and len(node.args) == 2 and all(arg.op == "num" for arg in node.args)


@rule(_is_signs, more=_is_group_or_cut)
def coefficients(sequent: Sequent, facts: Term, *rest: Term) -> list[Sequent]:
    """Cut the domain, depth first, into cones on which f has no negative coefficient, or a fact fails.

    The groups of coordinates come first. Then `i + j` compares the coordinates in those places, counted
    from 0, and an empty `and` leaves a cone whole.
    """
    from ..cones import whole_cone

    context = sequent.context
    count = next((n for n, node in enumerate(rest) if node is TRUE or _is_cut(node)), len(rest))
    groups = [conjuncts(group) for group in rest[:count]]
    sides = [side for group in groups for side in group]
    waiting = [
        whole_cone(
            sequent.fact,
            [[context.fact(side) for side in group] for group in groups],
            [context.fact(fact) for fact in conjuncts(facts)],
        )
    ]
    for cut in rest[count:]:
        require(waiting, "there are more cuts than cones")
        cone = waiting.pop()
        if cut is TRUE:
            require(cone.settled, "a coefficient is negative on one of the cones")
            continue
        require(_is_cut(cut), "a group comes after a cut")
        i, j = (arg.value for arg in cut.args)
        require(
            i != j and all(k.q == 1 and 0 <= k < len(sides) for k in (i, j)), "a cut names no coordinates"
        )
        waiting += reversed(cone.halves(int(i), int(j)))
    require(not waiting, "a cone is left over")
    return fully(context, *sides, *conjuncts(facts))
