"""Solving a relation for one of its unknowns."""

from __future__ import annotations

from ....kernel.instances.folding import folded
from ....kernel.terms import BINDERS, ONE, ZERO, Term, fold, num

_NONE: frozenset[str] = frozenset()


def curved(term: Term, memo: dict[Term, frozenset[str]]) -> frozenset[str]:
    """The variables in which a term is not plainly affine, the others being fixed."""

    def visit(node: Term, args: list[frozenset[str]]) -> frozenset[str]:
        if node.op in ("add", "neg"):
            return _NONE.union(*args)
        if node.op == "div":
            return args[0] | node.args[1].free
        if node.op != "mul":
            return node.free if node.args else _NONE
        found, seen = _NONE.union(*args), _NONE
        for factor in node.args:
            found, seen = found | (seen & factor.free), seen | factor.free
        return found

    return fold(term, visit, memo)


def slope_and_rest(
    term: Term, name: str, memo: dict[Term, tuple[Term, Term]] | None = None
) -> tuple[Term, Term]:
    """`(a, b)` with term = a*name + b, for a term that is affine in that variable."""
    if name not in term.free:
        return ZERO, term
    if term.op == "var":
        return ONE, ZERO
    memo = {} if memo is None else memo
    if term not in memo:
        pairs = [slope_and_rest(arg, name, memo) for arg in term.args]
        rests = [rest for _, rest in pairs]
        slopes = [
            a if term.op == "add" or name in arg.free else arg
            for arg, (a, _) in zip(term.args, pairs, strict=True)
        ]
        is_zero = term.op == "mul" and ZERO in rests
        memo[term] = folded(term.op, slopes), ZERO if is_zero else folded(term.op, rests)
    return memo[term]


def root(slope: Term, rest: Term) -> Term:
    """Where slope*x + rest is 0."""
    if slope is num(-1):
        return rest
    opposite = rest.args[0] if rest.op == "neg" else folded("neg", [rest])
    return opposite if slope is ONE else folded("div", [opposite, slope])


def inverted(side: Term, other: Term, name: str) -> Term | None:
    """A solution of side = other for a variable that occurs just once, in `side`.

    For `sqrt(x^2 + y^2) = 1` this gives `x = (1 - y^2)^(1/2)`.
    """
    while side.op != "var":
        holding = [arg for arg in side.args if name in arg.free]
        if len(holding) != 1 or side.op in BINDERS:
            return None
        others = [arg for arg in side.args if name not in arg.free]
        if side.op == "add":
            other = folded("add", [other, folded("neg", [folded("add", others)])])
        elif side.op == "mul":
            other = folded("div", [other, folded("mul", others)])
        elif side.op == "div":
            other = (
                folded("mul", [other, *others])
                if holding[0] is side.args[0]
                else folded("div", [*others, other])
            )
        elif side.op == "pow" and holding[0] is side.args[0]:
            other = folded("pow", [other, folded("div", [ONE, *others])])
        elif side.op == "sqrt":
            other = folded("pow", [other, num(2)])
        elif side.op in _INVERSES:
            other = other if side.op == "abs" else folded(_INVERSES[side.op], [other])
        else:
            return None
        side = holding[0]
    return other


_INVERSES = {"neg": "neg", "exp": "log", "log": "exp", "abs": ""}
