"""The values of lim, limsup and liminf. A limit is taken within the domain of its body."""

from __future__ import annotations

from collections.abc import Mapping

from ..claim import Claim
from ..context import Context
from ..errors import Undecided, Undefined
from ..ground import holds
from ..terms import FALSE, INF, RELATIONS, ZERO, Term, fresh, make, num, rel, replace, substitute, subterms
from .approach import sides_of
from .germs import Germs, approaching
from .setting import restated

LIMITS = ("lim", "limsup", "liminf")
_INFINITIES = {INF: 1, -INF: -1}


def limits_in(claim: Claim) -> list[Term]:
    """Those that no other binder encloses."""
    return [node for node in subterms(make("and", claim.statement, *claim.hypotheses)) if node.op in LIMITS]


def counts(node: Term, integers: frozenset[str]) -> bool:
    """Whether a limit at infinity runs through the integers: its body has a value only there, as n! has."""
    body, index, point, _ = node.args

    def needs_whole(part: Term) -> bool:
        if part.op == "pow":
            return index.value in part.args[1].free and not part.args[0].free and _is_negative(part.args[0])
        places = {"sum": part.args[2:], "factorial": part.args, "binomial": part.args}.get(part.op, ())
        return any(index.value in place.free for place in places)

    return point is INF and (index.value in integers or any(map(needs_whole, subterms(body))))


def _is_negative(number: Term) -> bool:
    return bool(holds(rel(number, "<", 0)))


def views(context: Context, node: Term, integers: frozenset[str]) -> list[tuple[Germs, Term]]:
    """The body as a term in a variable that grows, for each side on which it has values."""
    body, index, point, side = node.args
    s = fresh("s", context.variables | node.free | body.free)
    germs = Germs(context, s.value, counts(node, integers))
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


def value_of(context: Context, node: Term, integers: frozenset[str] = frozenset()) -> Term:
    """A term, `INF` or `-INF`, at each point of the context. Raises `Undefined` if there is none at any."""
    first, *others = dict.fromkeys(germs.limit(there) for germs, there in views(context, node, integers))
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
    """An infinite value can only be compared, and that is settled here."""

    def written(formula: Term) -> Term:
        if formula.op in ("and", "or"):
            return make(formula.op, *map(written, formula.args))
        sides = [values.get(side, side) for side in formula.args]
        if formula.op in RELATIONS and any(side in _INFINITIES for side in sides):
            other = next((finite(side) for side in sides if side not in _INFINITIES), ZERO)
            left, right = (other + num(_INFINITIES[side]) if side in _INFINITIES else other for side in sides)
            return rel(left, formula.op, right)
        return finite(formula)

    def finite(term: Term) -> Term:
        if any(values.get(node) in _INFINITIES for node in subterms(term, inside_binders=True)):
            raise Undecided("an infinite limit is used as a number")
        return replace(term, values)

    return restated(claim, written(claim.statement), map(written, claim.hypotheses))
