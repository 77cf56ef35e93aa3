"""Bringing the two sides of a step together where the provers' normal form does not."""

from __future__ import annotations

from collections import Counter

from ...kernel.meaning.kinds import MEASURES
from ...kernel.terms import BINDERS, RELATIONS, Term, make, substitute, subterms
from ...search.layers import peeled, shape, summands
from .quantities import has_means, magnitudes
from .rewriting import replaced

_ENCLOSING = (*BINDERS, "apply", "expect", "variance", "norm", "abs")


def with_indices_shifted(step: Term) -> Term:
    """With a sum on the right over the range of one on the left that has as many terms.

    The normal form shifts subscripts by itself, but not an index that is also used as a number.
    """
    if step.op not in RELATIONS:
        return step
    left, right = (_counting_sums(side) for side in step.args)
    alike = {_length(total): total for total in left}
    moved = {}
    for total in (total for total in right if total.args[2:] not in {other.args[2:] for other in left}):
        body, index, low, high = total.args
        other, names = alike.get(_length(total)), (step.free | low.free | high.free) - index.free
        if other and other.args[2].free | other.args[3].free <= names:
            first = other.args[2]
            place = (
                high + first - index if _counts_down(other) != _counts_down(total) else index - first + low
            )
            moved[total] = make("sum", substitute(body, {index.value: place}), index, *other.args[2:])
    return make(step.op, step.args[0], replaced(step.args[1], moved)) if moved else step


def _counting_sums(side: Term) -> list[Term]:
    sums = (node for node in subterms(side, inside_binders=True) if node.op == "sum")
    finite = (total for total in sums if total.args[3].op not in ("set", "inf"))
    return [total for total in finite if total.args[1].value in magnitudes(total.args[0])]


def _counts_down(total: Term) -> bool:
    return -total.args[1] in subterms(total.args[0], inside_binders=True)


def _length(total: Term) -> frozenset[tuple[Term | None, object]]:
    """The same for two sums whose limits plainly differ by as much."""
    terms: Counter[Term | None] = Counter()
    for sign, part in summands(total.args[3] - total.args[2]):
        terms[None if part.op == "num" else shape(part)] += sign * (part.value if part.op == "num" else 1)
    return frozenset(item for item in terms.items() if item[1])


def differing_parts(step: Term) -> tuple[Term, frozenset[str]] | None:
    """The equation between the only parts in which the sides of one differ, and the indices bound round it.

    None unless those parts stand under an operator. Nor may they hold a mean, as it would be unclear what is
    random in them.
    """
    bound: set[str] = set()
    is_enclosed = False
    while step.op == "==":
        left, right = step.args
        is_alike = left.op == right.op and len(left.args) == len(right.args)
        pairs = zip(left.args, right.args, strict=True) if is_alike else ()
        differing = [pair for pair in pairs if pair[0] is not pair[1]]
        if left.op in _ENCLOSING and len(differing) == 1 and differing[0][0] in _operands(left):
            bound |= left.args[1].free if left.op in BINDERS else set()
            step, is_enclosed = make("==", *differing[0]), True
        elif (layer := peeled(step)) and left.op not in (*BINDERS, *MEASURES):
            step = layer.inner
        else:
            break
    return (step, frozenset(bound)) if is_enclosed and not has_means(step) else None


def _operands(node: Term) -> tuple[Term, ...]:
    return node.args[1:] if node.op == "apply" else node.args[:1]
