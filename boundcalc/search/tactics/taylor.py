"""Goals in one variable by Taylor models, which see through cancellation and tiny margins."""

from __future__ import annotations

from collections.abc import Iterator
from math import lcm
from typing import NamedTuple

from flint import arb, ctx

from ...kernel.ball import Point, rational
from ...kernel.certificate import EVIDENT, Step
from ...kernel.errors import Undecided, Undefined
from ...kernel.interval import LINE, NEGATIVE, NONZERO, POSITIVE, Interval
from ...kernel.poly import Poly
from ...kernel.rules.taylor import halves, vanishing
from ...kernel.sequent import Sequent
from ...kernel.taylor import Quotient, coefficients
from ...kernel.terms import HALF, ONE, PI, TRUE, ZERO, Term, num, rel, subterms, var
from ...numerics.short import dyadic
from ..engine.goal import Attempt, Deferred, Goal, Tactic, tactic
from ..engine.tiles import middle
from ..engine.weights import WEIGHTS

_ORDER, _PRECISION = 12, 192
_HIGHEST_MULTIPLICITY = 24
_MOST_PIECES, _MAX_DEPTH = 2000, 40
_NODES_PER_SLICE = 600  # of f, summed over the pieces examined
_FAR = (1, 2, 4, 8, 32)  # where to try cutting off an infinite end
_ANGLES = [PI / 2, PI / 3, PI / 4, PI / 6, PI]


class Contact(NamedTuple):
    """A zero of f. Near it f is about `leading` * (x - place)^multiplicity."""

    place: Term
    multiplicity: int
    leading: arb


def tactics(goal: Goal) -> Iterator[Tactic | Deferred | Attempt]:
    """Takes out the zero of f, if it has one, and bounds what is left on pieces of the range.

    x^2 - sin(x)^2 has a fourfold zero at 0, so that no box there can show its sign; its quotient by x^4 is
    near 1/3. Denominators are cleared first if they vanish, and several zeros are cut apart.
    """
    (name,) = goal.names
    span, sequent = goal.context.ranges.get(name, LINE), goal.sequent
    with ctx.workprec(_PRECISION):
        contacts = _contacts(goal, sequent.fact.poly)
        if None in contacts:
            sequent = Sequent(goal.context, goal.context.signs.reduced(sequent.fact).formula)
            contacts = _contacts(goal, sequent.fact.poly)
        zeros = [contact for contact in contacts if contact]
        places = sorted(rational(arb(Point({}).value(zero.place))) for zero in zeros)
    powers = (
        node.args[1] for node in subterms(goal.poly.term) if node.op == "pow" and node.args[0] is var(name)
    )
    root = lcm(*(int(power.value.q) for power in powers if power.op == "num"))
    if span.low == 0 and root > 1:
        x, u = var(name), goal.new_variable("u")
        definition, sign = rel(u, "==", x ** num(1, root)), rel(u, ">" if span.low_open else ">=", 0)
        yield tactic(goal.size * WEIGHTS.name_root, "name", definition, sign, rel(x, "==", u**root))
    elif not span.bounded:
        yield from _towards_infinity(goal, span, places)
    elif len(zeros) > 1:
        low, high = places[:2]
        cut = num(dyadic((2 * low + high) / 3, (low + 2 * high) / 3))
        yield tactic(
            goal.size * WEIGHTS.between_zeros,
            "cases",
            rel(var(name), "<=", cut),
            penalty=WEIGHTS.between_zeros_penalty,
        )
    elif sequent.fact.poly.free:
        contact = zeros[0] if zeros else Contact(ZERO, 0, arb(1))
        yield Attempt(
            "taylor",
            _modelled(sequent, contact, reduced=sequent is not goal.sequent),
            goal.size * WEIGHTS.taylor_model,
        )


def _contacts(goal: Goal, f: Poly) -> list[Contact | None]:
    """The zeros of f among the ends of the range and the likely places in it. None stands for a pole."""
    (name,) = goal.names
    span = goal.context.ranges.get(name, LINE)
    stated = (limit.value.term for _, limit in goal.context.solved(name) if limit and not limit.value.free)
    excluded = (
        fact.poly.line for fact in goal.context.facts if fact.signs == NONZERO and name in fact.poly.free
    )
    waves = any(atom.op in ("sin", "cos") for atom in f.atoms)
    likely = [ZERO, ONE, HALF, *(_ANGLES if waves else ())]
    seen: list[arb] = []
    found: list[Contact | None] = []
    for place in dict.fromkeys([*stated, *(num(-b / a) for a, b in filter(None, excluded)), *likely]):
        ball = arb(Point({}).value(place))
        if ball < span.low or ball > span.high or any(ball.overlaps(other) for other in seen):
            continue
        seen.append(ball)
        try:
            series = coefficients(f.term, name, ball, 1)
            series = (
                coefficients(f.term, name, ball, _HIGHEST_MULTIPLICITY) if series[0].contains(0) else series
            )
        except (Undecided, Undefined):
            found.append(None)
            continue
        count = next((k for k, c in enumerate(series) if not c.contains(0)), None)
        if count != 0:
            found.append(Contact(place, count, series[count]) if count else None)
    return found


def _towards_infinity(goal: Goal, span: Interval, zeros: list[arb]) -> Iterator[Tactic]:
    """Cuts off an infinite end beyond the zeros; or, if it is clear of 0, brings it in as u = 1/x."""
    x, side = var(goal.names[0]), -1 if span.high.is_finite() else 1
    outward = ">=" if side > 0 else "<="
    if zeros:
        start = max(side * zero for zero in zeros).floor()
        tests = [rel(x, outward, num(side * (start + distance))) for distance in _FAR]
        plain = next((test for test in tests if goal.given(test).sequent.evident), None)
        yield tactic(
            goal.size * (WEIGHTS.evident_tail if plain else WEIGHTS.other_tail),
            "cases",
            plain or tests[1],
            penalty=WEIGHTS.evident_tail_penalty if plain else 1,
        )
    elif span.low > 0 and x.value not in goal.context.integers:
        u = goal.new_variable("u")
        yield tactic(
            goal.size * WEIGHTS.name_reciprocal,
            "name",
            rel(u, "==", 1 / x),
            rel(u, ">", 0),
            rel(x, "==", 1 / u),
        )


def _modelled(sequent: Sequent, contact: Contact, reduced: bool) -> Iterator[Step | float]:
    f, (name,) = sequent.fact.poly.term, sequent.fact.poly.free
    wanted = POSITIVE if contact.leading > 0 else NEGATIVE
    sizes = contact.multiplicity, 1 if wanted == POSITIVE else -1, _ORDER, _PRECISION
    args = [rel(var(name), "==", contact.place), *map(num, sizes)]
    with ctx.workprec(_PRECISION):
        g = Quotient(f, name, contact.place, contact.multiplicity, _ORDER)
    waiting, done = [(sequent.context.ranges[name], 0)], 0
    while waiting:
        piece, depth = waiting.pop()
        with ctx.workprec(_PRECISION):
            signs = g.signs(piece)
            if signs == wanted:
                args.append(TRUE)
            elif (
                not signs & wanted
                or depth > _MAX_DEPTH
                or len(args) > _MOST_PIECES
                or not piece.low < piece.high
            ):
                return
            else:
                args.append(num(middle(piece, whole=False)))
                waiting += [(half, depth + 1) for half in reversed(halves(piece, args[-1]))]
        if waiting and (done := done + f.size + 50) > _NODES_PER_SLICE:
            done = 0
            yield 1 - sum(0.5**depth for _, depth in waiting)
    left = vanishing(sequent, *args[:3])
    if all(need.evident for need in left):
        proof = Step("taylor", tuple(args), (EVIDENT,) * len(left))
        yield Step("reduce", (), (proof,)) if reduced else proof
