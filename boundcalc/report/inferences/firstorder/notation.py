"""First-order terms in the user's notation: with their indices, expectations, norms and inner products."""

from __future__ import annotations

import re
from contextlib import suppress

from ....kernel.claim import Claim, is_whole
from ....kernel.context import EMPTY
from ....kernel.errors import Undecided
from ....kernel.firstorder.formulas import RESERVED, body_at
from ....kernel.firstorder.normal import Normaliser
from ....kernel.firstorder.order import Order, is_linear
from ....kernel.meaning import Lowered
from ....kernel.poly import factor
from ....kernel.sorts import scalar_sort
from ....kernel.terms import (
    BINDERS,
    FALSE,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    application,
    fresh,
    make,
    num,
    product,
    rel,
    replace,
    stem,
    subterms,
    total,
    var,
)
from ...explain.notation import Notation, formula, summands, turned
from ...explain.tasks import Product
from ...model import Math

_SPARE_INDICES = "ikstn"
_SUBSCRIPTED = re.compile(r"\w+\[#(,#)*\]")


class Spelling:
    def __init__(self, claim: Claim, lowered: Lowered | None, hides_outcomes: bool = False) -> None:
        """If it `hides_outcomes`, p[omega]*X[omega] <= p[omega]*b is written X <= b."""
        self.lowered, self.algebra = lowered, Normaliser(Order())
        self.outcomes = lowered.outcomes if lowered and hides_outcomes else None
        whole = make("and", claim.statement, *claim.hypotheses)
        self.written = set(subterms(whole, inside_binders=True))
        self.binders = [node for node in subterms(whole, inside_binders=True) if node.op in BINDERS]

    def __call__(self, term: Term) -> Math:
        return formula(self.term(term))

    def term(self, term: Term, beside: frozenset[str] = frozenset()) -> Term:
        """No index gets the name of a variable that stands `beside` it."""
        found = self._lifted(self._tidied(term, term.free | beside))
        if not self.outcomes:
            return found
        index, _, weight = self.outcomes
        if found.op in RELATIONS and set(found.args) != {weight, ZERO}:
            left, right = (ZERO if side is ZERO else _without_factor(side, weight) for side in found.args)
            found = make(found.op, left, right) if left and right else found
        elif found.op == "forall" and self.is_over_outcomes(found):
            return found
        found = _without_index(found, index, ("expect", "prob", "variance")) or found
        return found if term in self.written else _with_square_completed(found)

    def is_over_outcomes(self, binder: Term) -> bool:
        """Whether its range is the outcomes, and those are hidden."""
        return bool(self.outcomes and binder.args[2:] == (ONE, self.outcomes[1]))

    def is_hidden(self, fact: Term) -> bool:
        """Whether it only says that an outcome has a positive probability, or is one of them."""
        if not self.outcomes:
            return False
        index, count, weight = self.outcomes
        ranges = (rel(ONE, "<=", index), rel(index, "<=", count), rel(count, ">=", 1))
        return fact in (rel(weight, ">", 0), *ranges, is_whole(index), is_whole(count))

    def _tidied(self, node: Term, taken: frozenset[str]) -> Term:
        """With a[m + 2] for a[m + 1 + 1], and an index of the user's for each one of the normal form."""
        if node in self.written or not node.args:
            return node
        if node.op == "apply":
            return make(node.op, node.args[0], *(self._place(arg, taken) for arg in node.args[1:]))
        if node.op == "indicator" and node.args[0].op in RELATIONS and turned(node.args[0]) in self.written:
            return make(node.op, turned(node.args[0]))
        if node.op not in BINDERS:
            return _without_zeros(node.op, [self._tidied(arg, taken) for arg in node.args])
        low, high = (self._place(end, taken) for end in node.args[2:])
        if low is high and node.op != "forall":
            return self._tidied(body_at(node, low), taken)
        index = node.args[1] if not node.args[1].value.startswith(RESERVED) else self._index(node, taken)
        return make(node.op, self._tidied(body_at(node, index), taken | index.free), index, low, high)

    def _place(self, node: Term, taken: frozenset[str]) -> Term:
        with suppress(Undecided):
            if node.op in ("add", "neg") and is_linear(poly := self.algebra.normal(node)):
                return poly.term
        return self._tidied(node, taken)

    def _index(self, binder: Term, taken: frozenset[str]) -> Term:
        alike = sorted(self.binders, key=lambda other: other.args[3].free.isdisjoint(binder.args[3].free))
        names = [*(other.args[1].value for other in alike), *_SPARE_INDICES]
        return next((var(name) for name in names if name not in taken), fresh("i", taken))

    def _lifted(self, node: Term) -> Term:
        lowered = self.lowered
        if lowered is None or not node.args:
            return node
        if node in lowered.originals and node.free <= lowered.claim.statement.free.union(
            *(h.free for h in lowered.claim.hypotheses)
        ):
            return lowered.originals[node]
        node = make(node.op, *map(self._lifted, node.args))
        if node.op == "sqrt" and (square := node.args[0]).op == "pow" and square.args[0].op == "norm":
            return square.args[0] if square.args[1] is num(2) else node
        if node.op == "sum" and lowered.outcomes and node.args[2:] == (ONE, lowered.outcomes[1]):
            return _expectation(node, lowered.outcomes[2].args[0]) or node
        if node.op == "sum" and lowered.coordinates and node.args[2:] == (ONE, lowered.coordinates[1]):
            if (body := node.args[0]).op == "apply" and body.args[0].value == lowered.coordinates[2]:
                return (
                    _without_index(body.args[2], node.args[1], ("norm", "inner")) or node
                )  # the code of a vector
            return _inner_product(node) or node
        return node


def _without_zeros(op: str, args: list[Term]) -> Term:
    """A law that is used at an end 0 leaves terms such as (0 + b)*x - 0*b."""
    if op in ("mul", "neg") and ZERO in args:
        return ZERO
    return total(arg for arg in args if arg is not ZERO) if op == "add" and ZERO in args else make(op, *args)


def _with_square_completed(relation: Term) -> Term:
    """The same gap, with an indicator alone on the smaller side if that leaves a square on the larger."""
    if relation.op not in ("<=", "<"):
        return relation
    small = summands(relation.args[0])
    alone = [part for part in small if any(node.op == "indicator" for node in subterms(part))]
    rest = relation.args[1] - total(part for part in small if part not in alone)
    if not alone or len(alone) == len(small):
        return relation
    unknown = [node for node in subterms(rest) if node.op in ("expect", "prob", "variance", "apply", "sum")]
    names = {node: fresh(f"z{place}", rest.free) for place, node in enumerate(unknown)}
    scalar = replace(rest, names)
    if not scalar_sort(scalar):
        return relation
    with suppress(Undecided):
        content, powers = factor(EMPTY.normal(scalar))
        if any(atom.op == "add" and power == 2 for atom, power in powers):
            square = Notation(Claim(FALSE), stays_whole=False).product(Product(content, powers))
            return rel(total(alone), relation.op, replace(square, {new: old for old, new in names.items()}))
    return relation


def _expectation(node: Term, weights: Term) -> Term | None:
    body, index = node.args[:2]
    rest = _without_factor(body, make("apply", weights, index))
    value = rest and _without_index(rest, index, ("expect", "prob", "variance"))
    if value is None or any(part is weights for part in subterms(value, inside_binders=True)):
        return None
    return make("prob", value.args[0]) if value.op == "indicator" else make("expect", value)


def _inner_product(node: Term) -> Term | None:
    body, index = node.args[:2]
    is_square = body.op == "pow" and body.args[1] is num(2)
    parts = body.args[:1] if is_square else body.args if body.op == "mul" and len(body.args) == 2 else ()
    vectors = [
        _is_linear_in(part, index) and _without_index(part, index, ("norm", "inner")) for part in parts
    ]
    found = [vector for vector in vectors if isinstance(vector, Term)]
    if not found or len(found) < len(parts):
        return None
    return make("norm", *found) ** 2 if is_square else make("inner", *found)


def _is_linear_in(node: Term, index: Term) -> bool:
    """Whether it is a coordinate of a vector that can be written down."""
    moving = [arg for arg in node.args if index.value in arg.free]
    if node.op == "apply":
        return moving == [index] and node.args[-1] is index
    if node.op in ("add", "neg"):
        return all(_is_linear_in(arg, index) for arg in node.args)
    is_scaled = node.op == "mul" or (node.op in ("div", "sum", "expect") and node.args[0] in moving)
    return is_scaled and len(moving) == 1 and _is_linear_in(moving[0], index)


def _without_factor(node: Term, factor: Term) -> Term | None:
    if node is factor:
        return ONE
    if node.op in ("add", "neg"):
        rests = [rest for arg in node.args if (rest := _without_factor(arg, factor))]
        return make(node.op, *rests) if len(rests) == len(node.args) else None
    for place, arg in enumerate(node.args if node.op == "mul" else node.args[:1] * (node.op == "div")):
        if rest := _without_factor(arg, factor):
            others = [*node.args[:place], *([] if rest is ONE else [rest]), *node.args[place + 1 :]]
            return product(others) if node.op == "mul" else rest / node.args[1]
    return None


def _without_index(node: Term, index: Term, closed: tuple[str, ...]) -> Term | None:
    """X[t] for X[t, omega]. Under one of the `closed` operators, that would be taken for something else."""
    if index.value not in node.free:
        return node
    if node is index or node.op in closed:
        return None
    is_own = node.op == "apply" and node.args[-1] is index and _SUBSCRIPTED.fullmatch(node.args[0].value)
    args = [_without_index(arg, index, closed) for arg in (node.args[1:-1] if is_own else node.args)]
    found = [arg for arg in args if arg]
    if len(found) < len(args):
        return None
    if not is_own:
        return make(node.op, *found)
    name = stem(node.args[0])
    return application(f"{name}[{','.join('#' * len(found))}]", *found) if found else var(name)
