"""Integrals that samples cannot see: of unknown functions and vectors, or within a sum."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count

from ...kernel.context import EMPTY
from ...kernel.inferences import integrals as rules
from ...kernel.integration.ranges import Range
from ...kernel.operators import OPERATORS
from ...kernel.poly import NOUGHT, Poly, coefficient, quotient
from ...kernel.terms import (
    INF,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    conjuncts,
    make,
    rel,
    replace,
    substitute,
    subterms,
    total,
    var,
)
from ..reducing import FAILURES
from .antiderivatives import Integrator
from .integrands import inside_of
from .steps import Move


def _is_foreign(node: Term) -> bool:
    row = OPERATORS.get(node.op)
    return row is not None and row.theory != "scalar" and row.gives == "t"


class Abstraction:
    """A variable for each largest term that the scalar rules do not know, and the way back."""

    def __init__(self, *terms: Term) -> None:
        self.names: dict[Term, Term] = {}
        taken = frozenset().union(*(term.free for term in terms))
        self._fresh = (var(f"z{k}") for k in count() if f"z{k}" not in taken)

    def hide(self, term: Term) -> Term:
        if _is_foreign(term) or term.op == "sum":
            return self.names.setdefault(term, self.names.get(term) or next(self._fresh))
        return make(term.op, *map(self.hide, term.args)) if term.args else term

    def restore(self, term: Term) -> Term:
        return replace(term, {name: hidden for hidden, name in self.names.items()})


def primitive_of(on: Range, body: Term) -> Term | None:
    """An antiderivative, if what is not scalar in the body is free of x."""
    hidden = Abstraction(on.claim.statement, body, *on.claim.hypotheses)
    plain = hidden.hide(body)
    if any(on.x.value in term.free for term in hidden.names):
        return None
    found = Integrator(inside_of(on), on.x).primitive(plain)
    return None if found is None else hidden.restore(found)


class Linear:
    """A relation as a combination of integrals and a rest. Raises `Undecided` if it cannot be normalised."""

    def __init__(self, relation: Term) -> None:
        self.hidden = Abstraction(relation)
        self.gap = EMPTY.normal(self.hidden.hide(relation.args[0] - relation.args[1]))
        self.op = relation.op

    def weight(self, node: Term) -> Poly:
        return coefficient(self.gap, self.hidden.names[node]) if node in self.hidden.names else NOUGHT

    def ratio(self, top: Poly, node: Term) -> Term:
        return self.hidden.restore(quotient(-top, self.weight(node)).term)


def matters(statement: Term, node: Term) -> bool:
    """False if the integral cancels."""
    with suppress(*FAILURES):
        return statement.op not in RELATIONS or bool(Linear(statement).weight(node))
    return True


def blind_moves(on: Range, others: Iterable[Term]) -> Iterator[Move]:
    """Integrals over one range are merged. One that is left alone is compared pointwise."""
    statement = on.claim.statement
    if (primitive := primitive_of(on, on.body)) is not None:
        yield Move("integrals.antiderivative", rules.by_antiderivative, (primitive,))
        return
    if not matters(statement, on.node):
        yield Move("integrals.comparison", rules.by_comparison, (-INF, INF))
        return
    if statement.op not in RELATIONS:
        return
    line = Linear(statement)
    peers = [n for n in others if n is not on.node and n.args[2:] == on.node.args[2:] and line.weight(n)]
    if peers:
        weights = [line.ratio(line.weight(peer), on.node) for peer in peers]
        bodies = [substitute(peer.args[0], {peer.args[1].value: on.x}) for peer in peers]
        rest = on.body - total(b if w is ONE else w * b for w, b in zip(weights, bodies, strict=True))
        yield Move(
            "integrals.linearity",
            rules.by_linearity,
            (make("tuple", *weights, ONE), make("tuple", *bodies, rest)),
        )
        return
    name = line.hidden.names[on.node]
    bound = line.ratio(line.gap - line.weight(on.node) * EMPTY.normal(name), on.node)
    for primitive in dict.fromkeys(_primitives(on, bound)):
        if statement.op == "==":
            yield Move("integrals.antiderivative", rules.by_antiderivative, (primitive,))
            continue
        pairs = [(-INF, primitive), (primitive, INF)] if on.is_proper else [(ZERO, primitive)]
        yield from (Move("integrals.comparison", rules.by_comparison, pair) for pair in pairs)


def _primitives(on: Range, bound: Term) -> Iterator[Term]:
    """From bounds on the unknown functions among the hypotheses; or the claimed value, spread out."""
    for hypothesis in (h for h in on.setting.plain if h.op == "forall"):
        for relation in conjuncts(substitute(hypothesis.args[0], {hypothesis.args[1].value: on.x})):
            for one, other in (relation.args, relation.args[::-1]) if relation.op in RELATIONS else ():
                if (
                    _is_foreign(one)
                    and (found := primitive_of(on, replace(on.body, {one: other}))) is not None
                ):
                    yield found
    if len(on.finite) == 2:
        share = on.simplified((on.x - on.low) / (on.high - on.low))
        yield from (ZERO,) if bound is ZERO else (bound * share, bound * share**2)


def within_sum(on: Range) -> Iterator[Move]:
    """For a sum whose terms hold integrals: those in closed form, which the condition of the move proves."""
    values = {}
    for node in (node for node in subterms(on.body) if node.op == "integral"):
        body, x, low, high = node.args
        context = inside_of(on).assume(
            *(rel(x, op, end) for op, end in ((">", low), ("<", high)) if end not in (INF, -INF))
        )
        if (
            INF in subterms(make("tuple", low, high))
            or (primitive := Integrator(context, x).primitive(body)) is None
        ):
            return
        values[node] = substitute(primitive, {x.value: high}) - substitute(primitive, {x.value: low})
    if values:
        yield Move(
            "integrals.linearity",
            rules.by_linearity,
            (make("tuple", ONE), make("tuple", replace(on.body, values))),
        )
