"""The values of lim, limsup and liminf. A limit is taken within the domain of its body."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from ..claim import Claim
from ..context import Context
from ..errors import Undecided, Undefined
from ..ground import holds
from ..sorts import scalar_sort
from ..terms import FALSE, INF, RELATIONS, ZERO, Term, fresh, make, num, rel, replace, substitute, subterms
from .approach import sides_of
from .germs import Germs, approaching
from .orders import BOTH, UPPER, uses
from .setting import restated
from .totals import converges

LIMITS = ("lim", "limsup", "liminf")
_INFINITIES = {INF: 1, -INF: -1}
_AS_RELATION = {"lesssim": "<=", "gtrsim": ">=", "asymp": "=="}  # where one side is infinite


def limits_in(claim: Claim) -> list[Term]:
    """Those that no other binder encloses."""
    return [node for node in subterms(make("and", claim.statement, *claim.hypotheses)) if node.op in LIMITS]


def counts(context: Context, node: Term, integers: frozenset[str]) -> bool:
    """Whether a limit at infinity runs through the integers: its body has a value only there, as n! has."""
    body, index, point, _ = node.args

    def needs_whole(part: Term) -> bool:
        places = {"sum": part.args[2:], "factorial": part.args, "binomial": part.args}.get(part.op, ())
        if part.op == "pow" and _is_negative(context, part.args[0], index):
            places = part.args[1:]
        return any(map(is_unrounded, places))

    def is_unrounded(part: Term) -> bool:
        """floor(x)! has a value at every large x."""
        return part is index or (part.op not in ("floor", "ceil") and any(map(is_unrounded, part.args)))

    return point is INF and (index.value in integers or any(map(needs_whole, subterms(body))))


def _is_negative(context: Context, base: Term, index: Term) -> bool:
    return (
        index.value not in base.free and bool(scalar_sort(base)) and context.plainly_true(rel(base, "<", 0))
    )


def views(context: Context, node: Term, integers: frozenset[str]) -> list[tuple[Germs, Term]]:
    """The body as a term in a variable that grows, for each side on which it has values."""
    body, index, point, side = node.args
    s = fresh("s", context.variables | node.free | body.free)
    germs = Germs(context, s.value, counts(context, node, integers))
    if point not in _INFINITIES:
        germs.parameter(point)
    found = []
    for direction in sides_of(point, side):
        there = substitute(body, {index.value: approaching(point, direction, s)})
        try:
            germs.check_defined(there)
            found.append((germs, there))
        except Undefined:
            continue
    if not found:
        raise Undefined(node, FALSE)
    return found


def _limit(germs: Germs, there: Term) -> Term:
    """The expansion of a sum or an integral up to s does not know its constant term, which is the whole."""
    if there.op in ("sum", "integral") and there.args[3] is germs.s:
        body, index, low, _ = there.args
        if germs.name not in body.free | low.free and index.value not in germs.context.variables:
            with suppress(Undecided):
                if converges(germs.another(index.value, there.op == "sum"), body, there.op):
                    return make(there.op, body, index, low, INF)
    return germs.limit(there)


def value_of(context: Context, node: Term, integers: frozenset[str] = frozenset()) -> Term:
    """A term, `INF` or `-INF`, at each point of the context. Raises `Undefined` if there is none at any."""
    first, *others = dict.fromkeys(_limit(*view) for view in views(context, node, integers))
    if not others:
        return first
    ranks = [_INFINITIES.get(value, 0) for value in (first, others[0])]
    if node.op != "lim":
        if not any(ranks):
            return make("max" if node.op == "limsup" else "min", first, others[0])
        return first if (ranks[0] > ranks[1]) == (node.op == "limsup") else others[0]
    if any(ranks) or context.plainly_true(rel(first, "!=", others[0])):
        raise Undefined(node, FALSE)
    raise Undecided("the limits from the two sides may differ")


def with_values(claim: Claim, values: Mapping[Term, Term]) -> Claim:
    """An infinite value can only be compared, and that is settled here: as g == g or g != g, for a side g."""

    def written(formula: Term) -> Term:
        if formula.op in ("and", "or"):
            return make(formula.op, *map(written, formula.args))
        sides, op = (
            [values.get(side, side) for side in formula.args],
            _AS_RELATION.get(formula.op, formula.op),
        )
        if op not in RELATIONS or not any(side in _INFINITIES for side in sides):
            return finite(formula)
        left, right = (num(_INFINITIES.get(side, 0)) for side in sides)
        other = next((finite(side) for side in sides if side not in _INFINITIES), ZERO)
        is_true = holds(rel(left, op, right))
        if other.op in UPPER | BOTH and not is_true:  # whatever the constant, it is finite
            other = other.args[0]
        if uses(other) or (op != formula.op and left is right):
            raise Undecided("an infinite limit is compared with an order")
        return rel(other, "==" if is_true else "!=", other)

    def finite(term: Term) -> Term:
        if any(values.get(node) in _INFINITIES for node in subterms(term, inside_binders=True)):
            raise Undecided("an infinite limit is used as a number")
        return replace(term, values)

    return restated(claim, written(claim.statement), map(written, claim.hypotheses))
