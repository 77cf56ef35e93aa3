"""The inequalities that hold of any vectors. Each gives a formula, and a premise under which it holds."""

from __future__ import annotations

from collections.abc import Callable

from ..errors import require
from ..meaning.kinds import label_of, may_be_undefined
from ..terms import Term, all_of, make, num, product, rel, total

Law = tuple[Term, Term]


def square(vector: Term) -> Law:
    return rel(make("norm", vector) ** 2, ">=", 0), _defined(vector)


def cauchy_schwarz(left: Term, right: Term) -> Law:
    inner, bound = make("inner", left, right), make("norm", left) * make("norm", right)
    return all_of([rel(inner, "<=", bound), rel(-inner, "<=", bound)]), _defined(left, right)


def triangle(norm: Term, *pairs: Term) -> Law:
    """For any norm: if v = c*x + d*y, then norm(v) <= |c|*norm(x) + |d|*norm(y). Equal, with one term."""
    require(norm.op == "norm", "that is no norm")
    vector, *label = norm.args
    terms = list(zip(pairs[::2], pairs[1::2], strict=True))
    bound = total(_size(c) * make("norm", part, *label) for c, part in terms)
    premise = all_of([rel(vector, "==", total(c * part for c, part in terms)), _defined(*label)])
    return rel(norm, "==" if len(terms) <= 1 else "<=", bound), premise


def convexity(norm: Term) -> Law:
    """The norm of a finite sum is at most the sum of the norms, and likewise for an expectation."""
    require(norm.op == "norm" and norm.args[0].op in ("sum", "expect"), "that is no norm of a total")
    (vector, *rest), label = norm.args[0].args, label_of(norm)
    is_finite = all(part.op != "inf" and part.args[:1] != (make("inf"),) for part in rest)
    is_captured = norm.args[0].op == "sum" and label is not None and rest[0].value in label.free
    require(is_finite and not is_captured, "the norm cannot be moved inside")
    inside = make("norm", vector, *norm.args[1:])
    return rel(norm, "<=", make(norm.args[0].op, inside, *rest)), _defined(norm.args[0])


def _size(factor: Term) -> Term:
    if factor.op == "mul" and factor.args[0] is num(-1):
        factor = product(factor.args[1:])
    return num(abs(factor.value)) if factor.op == "num" else make("abs", factor)


def _defined(*terms: Term) -> Term:
    return all_of(rel(term, "==", term) for term in terms if may_be_undefined(term))


LAWS: dict[str, Callable[..., Law]] = {
    law.__name__: law for law in (square, cauchy_schwarz, triangle, convexity)
}
