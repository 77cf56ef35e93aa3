"""What one step of an iteration does to the norms and inner products that a claim speaks of.

From `x[t + 1] = x[t] - eta*g[t]`, or a projection's inequality in its place, and a claim that mentions
`norm(x[1] - u)`, this proposes the lemma that telescopes:
`norm(x[t + 1] - u)^2 <= norm(x[t] - u)^2 - 2*eta*inner(g[t], x[t] - u) + eta^2*norm(g[t])^2`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ....kernel.claim import Claim
from ....kernel.instances.folding import folded
from ....kernel.meaning.kinds import Kinds, label_of
from ....kernel.poly import quotient
from ....kernel.terms import ONE, RELATIONS, Term, all_of, conjuncts, make, num, rel, replace, subterms, total
from ....kernel.vectors.combinations import Combination, combination, scaled, spelled
from ..ranges import Ranges
from .norms import Linear, Use, occurrences


class Iteration(NamedTuple):
    """`after` is `before` plus `change`, or where it is not exact, no further from a point than that."""

    hypothesis: Term
    before: Term
    after: Term
    change: Combination
    is_exact: bool

    @property
    def ranges(self) -> Ranges:
        return (self.hypothesis.args[1:],)


def iterations(claim: Claim) -> Iterator[Iteration]:
    kinds = Kinds(claim)
    linear = Linear(kinds)
    for hypothesis in conjuncts(all_of(claim.hypotheses)):
        if hypothesis.op != "forall" or hypothesis.args[0].op not in RELATIONS:
            continue
        relation = hypothesis.args[0]
        is_exact = relation.op == "==" and any(map(kinds.is_vector, relation.args))
        products = [node.args[0] if node.op == "pow" else node for node, _ in occurrences(relation)]
        differences = [relation.args[0] - relation.args[1]] if is_exact else []
        differences += [side for node in products if node.op == "inner" for side in node.args[:2]]
        if [node.op for node in products] == ["norm", "norm"]:
            differences.append(products[0].args[0] - products[1].args[0])
        for vector in map(linear.vector, differences):
            if members := _consecutive(list(vector), hypothesis.args[1]):
                before, after = members
                vector[before] = vector[before] + vector[after]
                change = [
                    (linear.written(quotient(-c, vector[after])), v)
                    for v, c in vector.items()
                    if c and v is not after
                ]
                if change:
                    yield Iteration(hypothesis, before, after, change, is_exact)
                    break


def _consecutive(vectors: list[Term], index: Term) -> tuple[Term, Term] | None:
    for vector in vectors:
        if vector.op == "apply" and index in vector.args:
            if (after := replace(vector, {index: index + 1})) in vectors:
                return vector, after
            if (before := replace(vector, {index: index - 1})) in vectors:
                return before, vector
            if (before := replace(vector, {index: index + num(-1)})) in vectors:
                return before, vector
    return None


def potentials(claim: Claim, iteration: Iteration) -> list[Term]:
    """The claim's norms and inner products in one iterate and fixed vectors, each written at `before`."""
    head, index = iteration.before.args[0], iteration.hypothesis.args[1]
    found = []
    for node, ranges in occurrences(make("and", claim.statement, *claim.hypotheses)):
        node = node.args[0] if node.op == "pow" else node
        members = [part for part in subterms(node) if part.op == "apply" and part.args[0] is head]
        moving = [member for member in members if member.free] or members
        if len(moving) == 1:
            others = replace(node, {moving[0]: ONE}).free
            if others.isdisjoint({index.value, *(limits[0].value for limits in ranges)}):
                found.append(replace(node, {moving[0]: iteration.before}))
    return list(dict.fromkeys(found))


def step(potential: Term, iteration: Iteration, kinds: Kinds) -> Term | None:
    """The potential after the step, in terms of the one before it. A norm is squared."""
    moved = _moved(potential, iteration, kinds)
    if moved is None or label_of(potential) or (potential.op == "inner" and not iteration.is_exact):
        return None
    vector, change = moved
    after = replace(potential, {iteration.before: iteration.after})
    if potential.op == "inner":
        other = potential.args[potential.args[0] is vector]
        return rel(after, "==", potential + total(c * make("inner", part, other) for c, part in change))
    cross = total(2 * c * make("inner", part, vector) for c, part in change)
    square = make("norm", spelled(change)) ** 2
    if len(change) == 1:
        (c, part), *_ = change
        square = folded("mul", [_squared(c), make("norm", part) ** 2])
    return rel(after**2, "==" if iteration.is_exact else "<=", potential**2 + cross + square)


def increments(claim: Claim, iteration: Iteration) -> list[Term]:
    """Each product that holds x[t + 1] - x[t], as a smoothness bound does, with the step put for that."""
    before, after, change = iteration.before, iteration.after, iteration.change
    steps = {after - before: spelled(change), before - after: spelled(scaled(num(-1), change))}
    nodes = (node for node, _ in occurrences(make("and", claim.statement, *claim.hypotheses)))
    found = (rel(node, "==", replace(node, steps)) for node in nodes if iteration.is_exact)
    return list(dict.fromkeys(lemma for lemma in found if lemma.args[0] is not lemma.args[1]))


def triangle(potential: Term, iteration: Iteration, kinds: Kinds) -> Use | None:
    moved = _moved(potential, iteration, kinds)
    if moved is None or potential.op != "norm" or not iteration.is_exact:
        return None
    after = replace(potential, {iteration.before: iteration.after})
    return Use("triangle", (after, ONE, moved[0], *(t for pair in moved[1] for t in pair)), iteration.ranges)


def _moved(potential: Term, iteration: Iteration, kinds: Kinds) -> tuple[Term, Combination] | None:
    """The potential's vector that holds the iterate, and what the step adds to it."""
    sides = [
        side for side in potential.args[: 1 + (potential.op == "inner")] if iteration.before in subterms(side)
    ]
    factors = [c for side in sides for c, part in combination(side, kinds) if part is iteration.before]
    if len(sides) != 1 or len(factors) != 1:
        return None
    return sides[0], [(folded("mul", [factors[0], c]), part) for c, part in iteration.change]


def _squared(factor: Term) -> Term:
    """Without its sign."""
    if factor.op == "neg" or (factor.op == "mul" and factor.args[0] is num(-1)):
        factor = folded("mul", factor.args[factor.op == "mul" :])
    return folded("pow", [factor, num(2)])
